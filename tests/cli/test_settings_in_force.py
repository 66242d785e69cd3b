"""A setting takes effect, or the user hears why not; and a plan finds its files after a move."""

import json
import shutil
import unicodedata
from pathlib import Path

import pytest
from PIL import Image

from promovid import load_plan
from promovid.media import fonts
from promovid.values import builtin_music
from tests.commands import promovid
from tests.tiny_product import PHOTOS, SAMPLES, TINY, write_product


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shown(plan, key):
    return [layer[key] for clip in plan["clips"] for layer in clip["layers"] if key in layer]


def test_settings_in_a_subfolder_that_is_read_are_refused():
    write_product(Path("lamp/photos"), 0, settings="title: Lamp")
    result = promovid("plan", "lamp", *TINY)
    assert result.code == 2
    assert "promovid.yaml: would not be read" in result.err
    write_product(Path("lamp"), 3)
    assert promovid("plan", "lamp", "--exclude", "photos", *TINY).code == 0


@pytest.mark.parametrize(
    ("source", "settings", "notice"),
    [
        ("lamp", "backdrop: red", "backdrop has no effect"),
        ("lamp/1.jpg", "title: Lamp", "promovid.yaml: is not read for one file"),
    ],
)
def test_a_setting_without_effect_is_named(source, settings, notice):
    write_product(Path("lamp"), 0, settings=settings)
    result = promovid("plan", source, *TINY)
    assert (result.code, notice in result.err) == (0, True)


def test_excludes_add_up_and_a_preset_s_need_not_match():
    Path("brand.yaml").write_text("exclude: [drafts]")
    write_product(Path("lamp"), 0, 1, 3, settings="exclude: [2.jpg]\npreset: ../brand.yaml")
    result = promovid("plan", "lamp", "--exclude", "3.jpg", "--json", *TINY)
    assert set(shown(result.json, "source")) == {"lamp/1.jpg"}
    assert "has no file 'drafts'" in result.err


@pytest.mark.parametrize("name", ["promovid.yaml.TXT", ".promovid.yaml", "a/promovid.yaml.yaml"])
def test_settings_under_nearly_the_right_name_are_refused(name):
    write_product(Path("lamp"), 0).joinpath("a").mkdir()
    Path("lamp", name).write_text("title: Lamp")
    result = promovid("plan", "lamp", *TINY)
    assert result.code == 2
    assert "would not be read" in result.err


def test_an_ordinary_promo_has_no_notice():
    assert promovid("plan", write_product(Path("lamp"), 0, 3), "--preset", "clothing").err == ""


def test_a_thumbnail_is_said_to_be_enlarged():
    Path("lamp").mkdir()
    Image.effect_mandelbrot((150, 150), (-2, -1.5, 1, 1.5), 60).save("lamp/thumb.jpg")
    result = promovid("plan", "lamp", "--music", "none", "--duration", "2")
    assert "thumb.jpg: has only 150x150 pixels, so it is enlarged about" in result.err


@pytest.mark.parametrize(
    ("encoding", "options"), [("utf-16", ()), ("cp1252", ("--encoding", "cp1252"))]
)
def test_a_product_s_settings_may_be_in_another_encoding(encoding, options):
    write_product(Path("lamp"), 0).joinpath("promovid.yaml").write_text("price: 9 €", encoding)
    plan = promovid("plan", "lamp", "--json", *TINY, *options).json
    assert shown(plan, "text") == ["9 €"]


def test_files_are_found_as_they_were_named_on_another_system():
    settings = "logo: ..\\Brand\\café.png\npreset: ../BRAND/Shop.yaml\nexclude: ['[old] *']"
    write_product(Path("lamp"), 0, settings=settings)
    shutil.copy(PHOTOS[3], "lamp/[old] side.jpg")
    Path("brand").mkdir()
    Path("brand/shop.yaml").write_text("cta: Buy")
    logo = shutil.copy(SAMPLES / "logo.png", unicodedata.normalize("NFD", "brand/Café.PNG"))
    plan = promovid("plan", "lamp", "--json", *TINY).json
    assert (set(shown(plan, "source")), shown(plan, "text")) == ({"lamp/1.jpg", logo}, ["Buy"])


def test_a_moved_plan_keeps_its_installed_font_and_its_library_s_music(tmp_path, monkeypatch):
    for name in ("library", "fonts", "elsewhere/deeper"):
        Path(name).mkdir(parents=True)
    track = shutil.copy(builtin_music()["calm"], tmp_path / "library")
    font = shutil.copy(fonts.BUNDLED["bold"], tmp_path / "fonts")
    write_product(Path("job/lamp"), 0)
    logo = shutil.copy(SAMPLES / "logo.png", tmp_path / "job")
    options = ("--music", track, "--font", font, "--logo", logo, "--title", "Lamp", *TINY[:2])
    assert promovid("plan", tmp_path / "job/lamp", "-o", "job/a.json", *options).code == 0
    assert "logo.png" in shown(json.loads(Path("job/a.json").read_text()), "source")
    moved = Path(shutil.move("job", "elsewhere/deeper")) / "a.json"
    assert all(path.is_file() for path in load_plan(moved).sources())
    installed = Path(shutil.move("fonts", "another machine's fonts")) / Path(font).name
    monkeypatch.setattr(fonts, "_installed", lambda weight: [installed])
    assert load_plan(moved).clips[-1].texts[0].font == installed
