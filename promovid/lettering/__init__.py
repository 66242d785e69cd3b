"""Setting a text in its box: shape, break, fit, place and draw."""

from pathlib import Path

from PIL import Image

from promovid.formats.layers import Text
from promovid.lettering.breaking import filled as filled_lines
from promovid.lettering.drawing import draw, tinted
from promovid.lettering.fitting import fit
from promovid.lettering.placing import ALIGNMENTS, Measure
from promovid.lettering.shaping import shaper_of
from promovid.media.fonts import drawable, fonts_for
from promovid.outlines import filled

__all__ = ["ALIGNMENTS", "Measure", "count_lines", "letter", "measure", "plate"]


def measure(text: Text, box: tuple[int, int], short_side: int) -> Measure:
    """What `letter` would give, without drawing. In a box of its `size` the text is set alike."""
    return Measure(fit(text, box, short_side), box)


def letter(
    text: Text, box: tuple[int, int], short_side: int, zoom: float = 1, part: int | None = None
) -> tuple[Image.Image, float]:
    """The text on its plate, as RGBA that fits `box` until it is zoomed, and its em in pixels.

    With `part`, only that one of the measure's parts is inked.
    """
    measured = measure(text, box, short_side)
    return draw(measured, zoom, part), measured.em * zoom


def count_lines(text: str, weight: str, width_ems: float, *, font: Path | None) -> int:
    """How many lines the text takes at a width, so that a planner can leave room for it."""
    words = drawable(text).strip()
    shaper = shaper_of(words, tuple(fonts_for(words, font, weight)), weight, 0)
    return len(filled_lines(shaper, width_ems, break_over=width_ems))


def plate(size: tuple[int, int], colour: str, radius: float) -> Image.Image:
    return tinted(colour, filled(size, "rectangle", radius, 0))
