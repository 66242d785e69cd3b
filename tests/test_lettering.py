import numpy as np
import pytest

from promovid.errors import InputError
from promovid.formats.layers import Text
from promovid.lettering import count_lines, letter
from promovid.media.fonts import BUNDLED, check_glyphs, find_font, fonts_for

BOX = (600, 300)
CHINESE = "夏季连衣裙限时特惠" * 4


def ink(words, **more):
    text = Text(text=words, **more)
    return np.asarray(letter(text, BOX, 1080)[0])[..., 3]


def has_chinese_font():
    try:
        check_glyphs([CHINESE], None)
    except InputError:
        return False
    return True


needs_chinese = pytest.mark.skipif(not has_chinese_font(), reason="needs a Chinese font")


@pytest.mark.parametrize(
    "words",
    [
        "50% off {x} <b> it's",
        "Åjg " * 50,
        "W" * 200,
        "two\nlines",
        pytest.param(CHINESE, marks=needs_chinese),
    ],
)
def test_text_fits_without_being_clipped(words):
    alpha = ink(words)
    assert alpha.shape[0] <= BOX[1] and alpha.shape[1] <= BOX[0]
    assert alpha.max() == 255
    assert not (alpha[[0, -1]] > 128).any() and not (alpha[:, [0, -1]] > 128).any()


def test_markup_is_drawn_as_typed():
    typed = "50% off {x} <b> it's"
    pieces = sum(int(ink(character, size=0.04).sum()) for character in typed.replace(" ", ""))
    assert ink(typed, size=0.04).sum() == pytest.approx(pieces, rel=0.03)


@needs_chinese
def test_a_script_that_the_bundled_font_lacks_uses_an_installed_one():
    fonts = fonts_for("Sale 夏", None, "bold")
    assert fonts["S"] == BUNDLED["bold"] != fonts["夏"]
    assert not np.array_equal(ink("夏"), ink("裙"))


def test_a_missing_glyph_or_font_is_an_error_that_names_the_option(tmp_path):
    with pytest.raises(InputError, match=r"U\+10FFFD.*--font"):
        check_glyphs(["Sale \U0010fffd"], None)
    (tmp_path / "broken.ttf").write_text("not a font")
    with pytest.raises(InputError, match=r"broken\.ttf.*--font"):
        find_font(tmp_path / "broken.ttf")


def test_lines_are_counted_as_they_are_drawn():
    words, pixels = "The everyday classic, in three colours", round(0.07 * 1080)
    lines = count_lines(words, "bold", BOX[0] / pixels, font=None)
    assert lines == round(len(ink(words)) / pixels / 1.2) == 3


def test_a_long_word_shrinks_before_it_breaks():
    rows = ink("Die Weihnachtsgeschichte", size=0.2) > 0
    first_line = rows[: len(rows) // 2].any(axis=0)
    assert np.ptp(np.flatnonzero(first_line)) < rows.shape[1] / 4
