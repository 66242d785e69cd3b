"""Characters to glyphs in the order in which they stand. Lengths are ems, and y points down."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb
from bidi import get_base_level, get_display

from promovid.geometry import Box
from promovid.lettering.words import SOFT_HYPHEN, breaks, language
from promovid.media.fonts import open_face

WEIGHTS = {"regular": 400, "bold": 700}
USUAL_CAP_HEIGHT = 0.7
# Space between letters would tear these scripts apart: from Hebrew to Mongolian.
UNTRACKED = re.compile("[\u0590-\u18af\ufb1d-\ufdff\ufe70-\ufeff]")
NOTHING = Box(0, 0, 0, 0)


class Glyph(NamedTuple):
    font: hb.Font
    number: int
    character: int
    """The index in the text of the first character that it draws."""
    x: float
    y: float
    ink: Box


class ShapedLine(NamedTuple):
    text: str
    glyphs: tuple[Glyph, ...]
    """Those with ink, from left to right."""
    advance: float
    ink: Box


class Shaper:
    """A text in its fonts, of which any stretch can be shaped as a line."""

    def __init__(self, text: str, fonts: tuple[Path, ...], weight: str, tracking: float) -> None:
        self.text, self.breaks, self._language = text, breaks(text), language(text)
        self._fonts = [_font(path, weight) for path in fonts]
        self._tracking = 0 if UNTRACKED.search(text) else tracking
        self._levels = [level for part in text.split("\n") for level in _levels(part + "\n")]
        self._scripts = _scripts(text)
        self._lines: dict[tuple[int, int], ShapedLine] = {}
        self.is_caseless = "Lo" in map(unicodedata.category, text)
        lettered = (font for font, c in zip(self._fonts, text, strict=True) if c.isalnum())
        self.cap_height = max(map(_cap_height, set(lettered)), default=USUAL_CAP_HEIGHT)

    def line(self, start: int, end: int) -> ShapedLine:
        if (start, end) not in self._lines:
            self._lines[start, end] = self._shaped(start, self.text[start:end].rstrip())
        return self._lines[start, end]

    def _shaped(self, start: int, words: str) -> ShapedLine:
        words = re.sub(f"{SOFT_HYPHEN}$", "-", words)
        glyphs, pen = [], 0.0
        for run in self._runs(start, start + len(words)):
            font = self._fonts[run[0]]
            buffer, em = self._buffer(words, start, run), font.face.upem
            previous = None
            for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                if pen and position.x_advance and info.cluster != previous:
                    pen += self._tracking
                x, y = pen + position.x_offset / em, -position.y_offset / em
                if ink := _ink(font, info.codepoint):
                    ink = mapped(ink, x, y)
                    glyphs.append(Glyph(font, info.codepoint, start + info.cluster, x, y, ink))
                pen, previous = pen + position.x_advance / em, info.cluster
        ink = bounds(glyph.ink for glyph in glyphs)
        return ShapedLine(words.replace(SOFT_HYPHEN, ""), tuple(glyphs), pen, ink)

    def _runs(self, start: int, end: int) -> list[list[int]]:
        """Characters of one font, script and direction, from left to right (UAX 9, rule L2)."""
        fonts, scripts, levels = self._fonts, self._scripts, self._levels
        alike = groupby(range(start, end), lambda i: (fonts[i], scripts[i], levels[i]))
        runs = [list(run) for _, run in alike]
        for level in range(max(levels[start:end], default=0), 0, -1):
            parts = groupby(runs, lambda run: levels[run[0]] >= level)  # noqa: B023
            runs = [run for turns, part in parts for run in list(part)[:: -1 if turns else 1]]
        return runs

    def _buffer(self, words: str, start: int, run: list[int]) -> hb.Buffer:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, words)), run[0] - start, len(run))
        buffer.direction = "rtl" if self._levels[run[0]] % 2 else "ltr"
        buffer.language = self._language  # or else HarfBuzz would ask the machine's locale
        buffer.guess_segment_properties()
        hb.shape(self._fonts[run[0]], buffer, {"liga": False} if self._tracking else None)
        return buffer


shaper_of = lru_cache(maxsize=256)(Shaper)


def bounds(boxes: Iterable[Box]) -> Box:
    return reduce(Box.union, list(boxes) or [NOTHING])


def mapped(box: Box, x: float, y: float, scale: float = 1) -> Box:
    return box.within(Box(x, y, x + scale, y + scale))


def _levels(paragraph: str) -> list[int]:
    """Each character's level of embedding; an odd one runs from right to left."""
    if not any(unicodedata.bidirectional(c) in ("R", "AL", "RLE", "RLO", "RLI") for c in paragraph):
        return [0] * len(paragraph)
    # The library tells the levels only in this report, and for each byte of UTF-8.
    report = get_display(paragraph, base_dir="LR"[get_base_level(paragraph)], debug=True)
    by_byte = re.findall(r"\d+", report.rpartition("levels:")[2])
    return [int(by_byte[end - 1]) for end in accumulate(len(c.encode()) for c in paragraph)]


def _scripts(text: str) -> list[str]:
    """Spaces, digits, punctuation and marks go with the letters before them."""
    if max(text, default="") < "\u0250":
        return ["Latn"] * len(text)
    from fontTools.unicodedata import script

    own = [None if (name := script(c)) in ("Zyyy", "Zinh") else str(name) for c in text]
    first = next(filter(None, own), "Latn")
    return list(accumulate(own, lambda before, name: name or before, initial=first))[1:]


@cache
def _font(path: Path, weight: str) -> hb.Font:
    font = hb.Font(open_face(path))
    font.set_variations({"wght": WEIGHTS[weight]})
    return font


@cache
def _ink(font: hb.Font, glyph: int) -> Box | None:
    """Glyph 0 is a font's box for what it lacks: here, only a space or a control."""
    extents, em = font.get_glyph_extents(glyph), font.face.upem
    if not (glyph and extents and extents.width and extents.height):
        return None
    left, top = extents.x_bearing / em, -extents.y_bearing / em
    return Box(left, top, left + extents.width / em, top - extents.height / em)


def _cap_height(font: hb.Font) -> float:
    ink = _ink(font, font.get_nominal_glyph(ord("H")) or 0)
    return -ink.top if ink else USUAL_CAP_HEIGHT
