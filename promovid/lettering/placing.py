"""Where each glyph, plate and strike of a fitted text lies, in pixels of its image."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from promovid.geometry import Box
from promovid.lettering.column import STRIKE_OVERHANG
from promovid.lettering.fitting import Fitting
from promovid.lettering.shaping import Glyph, bounds, mapped

ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0, "top": 0.0, "middle": 0.5, "bottom": 1.0}
# Ems. A strike rises a little, so that it is not taken for a bar of the digits.
STRIKE_THICKNESS, STRIKE_RISE = 0.065, 0.26
TILE_GAP = 0.3
# Plates of two lines whose edges are nearer than this are made flush.
LEAST_LEDGE = 0.3
# However small its type, a pattern has about this many ems along its longer side at most.
MAX_TILED_EMS = 100
ARC_POINTS = 24

Polygon = list[tuple[float, float]]


class SetGlyph(NamedTuple):
    """A glyph whose line starts at `x` on the baseline `y`."""

    glyph: Glyph
    x: float
    y: float
    em: float
    part: int

    @property
    def ink(self) -> Box:
        return mapped(self.glyph.ink, self.x, self.y, self.em)


class Patch(NamedTuple):
    points: Polygon
    part: int

    @property
    def ink(self) -> Box:
        xs, ys = zip(*self.points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))


class _Origin(NamedTuple):
    line: int
    x: float
    y: float
    em: float
    row: int


@dataclass(frozen=True)
class Measure:
    """A text as it is set in a box. Boxes are in pixels of its image."""

    fit: Fitting
    box: tuple[int, int]

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The size before it is rounded."""
        column = self.fit.column
        width, height = self.box if column.text.tiled else column.size(self.fit.ems)
        return min(width, self.box[0]), min(height, self.box[1])

    @property
    def size(self) -> tuple[int, int]:
        return self.zoomed_size(1)

    def zoomed_size(self, zoom: float) -> tuple[int, int]:
        whole: Callable[[float], int] = round if self.fit.column.text.leading is None else math.ceil
        width, height = (
            max(min(whole(side * zoom), int(most * zoom)), 1)
            for side, most in zip(self.extent, self.box, strict=True)
        )
        return width, height

    @property
    def em(self) -> float:
        """The pixels of the smallest line's type."""
        is_tiled = self.fit.column.text.tiled
        return max(min(self.fit.ems), is_tiled * max(self.box) / MAX_TILED_EMS)

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(line.text for line in self.fit.column.lines)

    @cached_property
    def letters(self) -> tuple[Box, ...]:
        """The ink of each glyph."""
        return tuple(placed.ink for placed in self.glyphs)

    @cached_property
    def parts(self) -> tuple[Box, ...]:
        """Each line, or each word if the text is staggered so, with all that goes with it."""
        reach = self.fit.column.stroke * self.em + 0.5  # a baseline may move to a whole pixel
        inks: dict[int, list[Box]] = {}
        marks: list[SetGlyph | Patch] = [*self.glyphs, *self.strikes]
        for mark in marks:
            inks.setdefault(mark.part, []).append(mark.ink.grown(reach))
        for patch in self.plates:
            inks.setdefault(patch.part, []).append(patch.ink)
        whole = Box(0, 0, *self.size)
        found = [bounds(inks[part]).intersection(whole) for part in sorted(inks)] or [whole]
        return tuple(Box(*whole_pixels(box)) for box in found)

    @cached_property
    def glyphs(self) -> list[SetGlyph]:
        return [placed for line in self._glyphs_by_origin for placed in line]

    @cached_property
    def _glyphs_by_origin(self) -> list[list[SetGlyph]]:
        """Parts are numbered in reading order, without those that have no ink."""
        column, whole = self.fit.column, Box(0, 0, *self.size)
        text, ends = column.text, [found.at for found in column.shaper.breaks if found.ends_word]
        by_word = text.stagger is not None and text.stagger.by == "word" and not text.tiled
        lines = [
            [
                ((row, by_word * bisect_right(ends, glyph.character)), SetGlyph(glyph, x, y, em, 0))
                for glyph in column.lines[line].glyphs
                if mapped(glyph.ink, x, y, em).intersection(whole).area
            ]
            for line, x, y, em, row in self._origins
        ]
        numbers = {key: n for n, key in enumerate(sorted({k for line in lines for k, _ in line}))}
        return [[placed._replace(part=numbers[key]) for key, placed in line] for line in lines]

    @cached_property
    def _origins(self) -> list[_Origin]:
        column, ems = self.fit.column, self.fit.ems
        if column.text.tiled:
            return self._tiles()
        margin, share = column.padding[0] * self.em, ALIGNMENTS[column.text.align]
        span = column.size(ems)[0] - 2 * margin
        lines = zip(column.lefts, column.widths, column.baselines(ems), ems, strict=True)
        return [
            _Origin(row, margin + share * (span - width * em) - left * em, y, em, row)
            for row, (left, width, y, em) in enumerate(lines)
        ]

    def _tiles(self) -> list[_Origin]:
        """Rows like courses of bricks, of which one is centred."""
        column, em, (width, height) = self.fit.column, self.em, self.box
        across, down = (column.widths[0] + TILE_GAP) * em, column.pitch * em
        x = (width - column.widths[0] * em) / 2 - column.lefts[0] * em
        y = (height + column.shaper.cap_height * em) / 2
        rows, columns = math.ceil(height / down / 2) + 1, math.ceil(width / across / 2) + 1
        return [
            _Origin(0, x + (place + row % 2 / 2) * across, y + row * down, em, row)
            for row in range(-rows, rows + 1)
            for place in range(-columns, columns + 1)
        ]

    @cached_property
    def strikes(self) -> list[Patch]:
        """A line's strike comes with its last part."""
        column, found = self.fit.column, []
        for glyphs in filter(None, self._glyphs_by_origin) if column.text.struck else ():
            ink, (_, _, y, em, _) = bounds(placed.ink for placed in glyphs), glyphs[0]
            left, right = (
                ink.left - STRIKE_OVERHANG * self.em,
                ink.right + STRIKE_OVERHANG * self.em,
            )
            middle = y - column.shaper.cap_height * em / 2
            half, rise = STRIKE_THICKNESS * em / 2, STRIKE_RISE * em / 2
            top = [(left, middle + rise - half), (right, middle - rise - half)]
            bottom = [(right, middle - rise + half), (left, middle + rise + half)]
            found.append(Patch(top + bottom, max(placed.part for placed in glyphs)))
        return found

    @cached_property
    def plates(self) -> list[Patch]:
        """A plate comes with the first part that stands on it."""
        column, inset = self.fit.column, self.fit.column.room * self.em
        whole = Box(inset, inset, self.extent[0] - inset, self.extent[1] - inset)
        radius = column.text.plate_radius * self.em
        if not column.hugs or column.text.tiled:
            return [Patch(_rounded(whole, radius, None, None), 0)] if column.text.plate else []
        boxes = [None, *self._hugging(whole), None]
        return [
            Patch(_rounded(box, radius, above, below), min(placed.part for placed in glyphs))
            for above, box, below, glyphs in zip(
                boxes, boxes[1:], boxes[2:], self._glyphs_by_origin, strict=False
            )
            if box
        ]

    def _hugging(self, whole: Box) -> list[Box | None]:
        """Each line's plate. They meet on whole pixels, halfway between the lines."""
        column, origins = self.fit.column, self._origins
        margin, cap = (column.padding[0] - column.room) * self.em, column.shaper.cap_height
        seams = [round((a.y + b.y - cap * b.em) / 2) for a, b in pairwise(origins)]
        levels = pairwise([whole.top, *seams, whole.bottom])
        lefts = [x + column.lefts[line] * em - margin for line, x, _, em, _ in origins]
        rights = [
            left + width * origin.em + 2 * margin
            for left, width, origin in zip(lefts, column.widths, origins, strict=True)
        ]
        for a, b in 2 * list(pairwise(range(len(origins)))):
            for edges, outer in ((lefts, min), (rights, max)):
                if abs(edges[a] - edges[b]) < LEAST_LEDGE * self.em:
                    edges[a] = edges[b] = outer(edges[a], edges[b])
        return [
            Box(left, top, right, bottom) if glyphs else None
            for left, right, (top, bottom), glyphs in zip(
                lefts, rights, levels, self._glyphs_by_origin, strict=True
            )
        ]


def whole_pixels(box: Box) -> tuple[int, int, int, int]:
    return math.floor(box.left), math.floor(box.top), math.ceil(box.right), math.ceil(box.bottom)


def _rounded(box: Box, radius: float, above: Box | None, below: Box | None) -> Polygon:
    """The box's outline. A corner curves outwards where a wider box lies above or below it."""
    points: Polygon = []
    for inward, down, other in ((1, 1, above), (-1, 1, above), (-1, -1, below), (1, -1, below)):
        side, y = (0 if inward > 0 else 2), (box.top if down > 0 else box.bottom)
        ledge = (other[side] - box[side]) * inward if other else math.inf
        bend = min(radius, abs(ledge) / 2, box.height / 2, box.width / 2)
        across = math.copysign(bend, ledge) * inward
        angles = [step * math.pi / 2 / ARC_POINTS for step in range(ARC_POINTS + 1)]
        points += [
            (box[side] + across * (1 - math.cos(angle)), y + down * bend * (1 - math.sin(angle)))
            for angle in angles[:: inward * down]
        ]
    return points
