"""Choosing a text's lines and their sizes for a box."""

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from promovid.formats.layers import Text
from promovid.lettering.breaking import Letters, balanced, filled
from promovid.lettering.column import ABOVE, BELOW, Column
from promovid.lettering.quoting import quoted
from promovid.lettering.shaping import Shaper, shaper_of
from promovid.lettering.words import capitalised
from promovid.media.fonts import drawable, fonts_for, has_letters

# A text with none of these is set as stored plans expect: in full lines, at whole pixels.
DISPLAY_KEYS = (
    *("capitals", "most_lines", "least_size", "stacked", "tiled", "struck", "stroke"),
    *("emphasis", "plate_hugs"),
)
SHRINK_STEP, MIN_PIXELS = 0.93, 2
# There, a word is broken only if it fits neither at this share of the wanted size nor at the
# size, as a share of the frame's shorter side, that is still easy to read on a phone.
WHOLE_WORD_SHARE, LEGIBLE_SIZE = 0.4, 0.03
EVENING_SHARES = (0.6, 0.7, 0.8, 0.9)
# A prior, in the unit of a break's cost: type shrinks by about a tenth to save a line.
LINE_COST = 0.1
# More lines than this are tried only while they would let the type grow, and never over the most.
USUAL_LINES, MOST_WRAPS = 5, 30
# A box within this many pixels of some lines' size was made for them.
ROUNDING = 3


class Fitting(NamedTuple):
    column: Column
    ems: list[float]
    emphasis_from: int
    """The index of the first character that has the emphasis."""
    cost: float = 0

    @property
    def merit(self) -> float:
        """The logarithm of a length, so that it weighs against costs alike in every frame."""
        area = sum(em**2 * width for em, width in zip(self.ems, self.column.widths, strict=True))
        return math.log(area / sum(self.column.widths)) / 2 - self.cost

    def is_snug(self, box: tuple[int, int]) -> bool:
        width, height = self.column.size(self.ems)
        slack = ROUNDING * (width + height)  # a pixel off one side takes more off a longer one
        return (box[0] - width) * height <= slack and (box[1] - height) * width <= slack


def fit(text: Text, box: tuple[int, int], short_side: int) -> Fitting:
    words = drawable(text.text).strip()
    if text.capitals and text.role != "code":
        words = capitalised(words)
    if text.quoted:
        words = quoted(words)
    if text.leading is None and not any(getattr(text, key) for key in DISPLAY_KEYS):
        return _fit_plain(text, words, box, short_side)
    if text.tiled:
        words = " ".join(words.split())
    shaper = shaper_of(words, _fonts(words, text.font, text.weight), text.weight, text.tracking)
    most, least = text.size * short_side, text.least_size * short_side
    if text.tiled:
        column, start = _column(text, shaper, ((0, len(words)),))
        return Fitting(column, [most], start)
    return _best(_fits(text, shaper, box, most, min(least, most)), box, min(least, most))


def _fits(
    text: Text, shaper: Shaper, box: tuple[int, int], most: float, least: float
) -> list[Fitting]:
    """One for each number of lines."""
    typed, fits = sum(found.is_typed for found in shaper.breaks), []
    for count in range(typed, min(len(shaper.breaks), typed + MOST_WRAPS) + 1):
        spans, cost = balanced(shaper, count)
        column, start = _column(text, shaper, spans)
        ems = column.largest(box, most, least)
        fits.append(Fitting(column, ems, start, cost + LINE_COST * count))
        width, height = column.size(ems)
        if count >= USUAL_LINES and width < box[0] - ROUNDING * (1 + width / max(height, 1)):
            break
    return fits


def _best(fits: list[Fitting], box: tuple[int, int], least: float) -> Fitting:
    def excess(one: Fitting) -> int:
        return max(len(one.ems) - (one.column.text.most_lines or len(one.ems)), 0)

    # In a box that was made for some lines, rounding must not tip the least size against them.
    snug = [one for one in fits if one.is_snug(box)]
    doubt = ROUNDING / min(box) if snug else 0
    limits = (least * (1 - doubt if one in snug else 1 + doubt) for one in fits)
    if legible := [one for one, limit in zip(fits, limits, strict=True) if min(one.ems) >= limit]:
        fewest = min(map(excess, legible))
        fits = [one for one in legible if excess(one) == fewest]
    return max(fits, key=lambda one: (one in snug, one.merit))


def _column(text: Text, shaper: Shaper, spans: tuple[Letters, ...]) -> tuple[Column, int]:
    """The lines with their emphasis, and where that starts."""
    words, start = shaper.text, spans[-1][0]
    if len(spans) == 1:
        starts = (found.at for found in shaper.breaks if found.ends_word)
        start = max((at for at in starts if any(map(str.isalnum, words[at:]))), default=0)
    font = text.emphasis.font if text.emphasis else None
    if font and has_letters(font, words):
        usual, other = (_fonts(words, choice, text.weight) for choice in (text.font, font))
        shaper = shaper_of(words, usual[:start] + other[start:], text.weight, text.tracking)
    return Column(text, shaper, spans), start


@lru_cache(maxsize=256)
def _fonts(words: str, font: Path | None, weight: str, *, mixed: bool = False) -> tuple[Path, ...]:
    return tuple(fonts_for(words, font, weight, mixed=mixed))


def _fit_plain(text: Text, words: str, box: tuple[int, int], short_side: int) -> Fitting:
    """The largest type at which the text fits, in lines of about equal length."""
    fonts = _fonts(words, text.font, text.weight, mixed=True)
    shaper = shaper_of(words, fonts, text.weight, text.tracking)
    across, down = Column(text, shaper, ((0, 0),)).padding
    tallest = int(box[1] / (ABOVE + BELOW + 2 * down))
    pixels = max(min(round(text.size * short_side), tallest), MIN_PIXELS)
    least_whole = min(WHOLE_WORD_SHARE * pixels, LEGIBLE_SIZE * short_side)
    while True:
        limit = box[0] / pixels - 2 * across
        break_over = limit if pixels < least_whole else math.inf
        spans = filled(shaper, limit, break_over=break_over)
        width, height = Column(text, shaper, spans).size([pixels] * len(spans))
        if pixels <= MIN_PIXELS or (width <= box[0] and height <= box[1]):
            break
        pixels = max(int(pixels * SHRINK_STEP), MIN_PIXELS)
    narrower = (filled(shaper, limit * share, break_over=break_over) for share in EVENING_SHARES)
    even = next((other for other in narrower if len(other) == len(spans)), spans)
    return Fitting(Column(text, shaper, even), [pixels] * len(spans), len(words))
