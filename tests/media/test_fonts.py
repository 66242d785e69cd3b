import json

import pytest

import promovid as api
from promovid.errors import InputError
from promovid.formats.layers import Text
from promovid.lettering import letter
from promovid.media import fonts
from promovid.media.fonts import BUNDLED, EMOJI, check_glyphs, find_font, fonts_for
from promovid.values import BUILTIN_FONTS
from tests.generated_fonts import needs_chinese, write_variable_font
from tests.tiny_product import SAMPLES

ANTON = BUILTIN_FONTS["anton"]


@pytest.mark.parametrize("suffix", ["ttf", "woff", "woff2"])
@pytest.mark.parametrize(("weight", "pixels"), [("regular", 8), ("bold", 14)])
def test_a_variable_font_takes_the_weight(tmp_path, suffix, weight, pixels):
    font = find_font(write_variable_font(tmp_path / f"brand.{suffix}"))
    image, _ = letter(Text(text="I", font=font, weight=weight, size=1, leading=0), (99, 99), 100)
    assert image.getchannel("A").point(lambda level: level > 128).getbbox() == (0, 0, pixels, 70)


def test_five_scripts_and_emoji_need_no_installed_font(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", lambda weight: [])
    check_glyphs(["✅ Größe ₹5", "Лёгкие", "καφές", "נעלי ₪", "حذاء", "जूते", "รองเท้า ฿"], ANTON)


def test_a_font_that_lacks_letters_gives_way_whole_but_not_for_a_sign():
    assert set(fonts_for("Air Лёгкие", ANTON, "bold", mixed=False)) == {BUNDLED["bold"]}
    assert fonts_for("A★✅", ANTON, "bold", mixed=False) == [ANTON, BUNDLED["bold"], EMOJI]


def test_a_sign_is_an_emoji_only_where_it_is_typed_as_one():
    assert EMOJI not in fonts_for("™ © 1 #", None, "bold")
    assert set(fonts_for("©\ufe0f", None, "bold")) == {EMOJI}


@needs_chinese
def test_a_script_that_no_bundled_font_has_uses_an_installed_one():
    latin, _, chinese = fonts_for("S 夏", None, "bold")
    assert latin == BUNDLED["bold"] and chinese in fonts._installed("bold")


def test_an_installed_font_is_found_by_its_family(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", lambda weight: list(BUILTIN_FONTS.values()))
    assert find_font("space grotesk") == BUILTIN_FONTS["space-grotesk"]


@pytest.mark.parametrize("content", ["not a font", "wOF2 but broken", ""])
def test_a_missing_glyph_or_font_is_an_error_that_names_the_option(tmp_path, content):
    with pytest.raises(InputError, match=r"U\+10FFFD.*--font"):
        check_glyphs(["Sale \U0010fffd"], None)
    (tmp_path / "broken.ttf").write_text(content)
    with pytest.raises(InputError, match=r"broken\.ttf.*--font"):
        find_font(tmp_path / "broken.ttf")


def test_a_plan_names_a_bundled_font_the_same_on_every_machine(tmp_path):
    options = {"title": "Dress", "size": "64x80", "music": "none", "duration": 4}
    (plan,) = api.make_plans(SAMPLES / "dress", font="builtin:anton", **options)
    api.save_plan(plan, path := tmp_path / "plan.json")
    assert '"font": "builtin:anton"' in path.read_text() and ANTON.name not in path.read_text()
    assert "anton" not in json.dumps(json.loads(path.read_text())["fingerprints"])
    assert api.load_plan(path).clips[-1].texts[0].font == ANTON
    with pytest.raises(InputError, match=r"no bundled font 'antn'.*'anton'"):
        api.make_plans(SAMPLES / "dress", font="builtin:antn", **options)
