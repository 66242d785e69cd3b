"""Dividing the frame: one picture, two side by side, or a picture beside its words."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.items import Item
from promovid.design.framing import Crops, Framing, Pair, find_crops
from promovid.geometry import WHOLE, Box
from promovid.planning.target import Target

INSET = 0.04  # of the frame's shorter side
# The shares of the frame that the main picture may take beside another, best first.
SHARES = (0.62, 0.56, 0.5, 0.44, 0.38, 0.31)
# Only for a platform that bans blurred bars.
THIN_SHARES = (0.25, 0.2, 0.15, 0.1)
TEXT_COLUMN, MIN_COLUMN_RATIO = 0.44, 0.9
MAX_TEXT_SHARE = 0.38
TEXT_CLEARANCE = 0.015
# Words over the picture's own empty space look better than a panel, so they may cost this much of
# the product's size.
OVERLAY_PREFERENCE = 1.25
TOP_PREFERENCE = 1.08

# From the width of a block of words to its height, as fractions of the frame.
Height = Callable[[float], float]


class Pane(NamedTuple):
    item: Item
    framing: Framing
    box: Box
    crops: Crops | None
    """None fits the whole picture in the box."""
    stage: Box = WHOLE
    """The part of the box in which the product stays."""

    @property
    def size_on_screen(self) -> float:
        """The frame's width that the source's width covers."""
        return self.box.width / self.crops.preferred if self.crops else 0

    @property
    def coverage(self) -> float:
        """The share of its box that the subject takes up."""
        return self.framing.aim.area / self.crops.settled.area if self.crops else 1


@dataclass(frozen=True)
class Arrangement:
    panes: tuple[Pane, ...]
    words_area: Box | None = None
    has_panel: bool = False


def pixels(box: Box, target: Target) -> Pair:
    return box.width * target.width, box.height * target.height


def pane(item: Item, framing: Framing, box: Box, target: Target, stage: Box = WHOLE) -> Pane | None:
    crops = find_crops(framing, pixels(box, target), stage)
    return Pane(item, framing, box, crops, stage) if crops else None


def lenient(framing: Framing) -> Framing:
    """For a source too small for the frame, where a soft picture is better than none."""
    return replace(framing, max_enlargement=math.inf)


def split(
    share: float, target: Target, gutter: float, *, side_by_side: bool, swap: bool = False
) -> tuple[Box, Box]:
    """Two boxes with a gutter between them, of which the first takes `share` of the frame."""
    at = 1 - share if swap else share
    gutter *= target.short_side / 2
    if side_by_side:
        half = gutter / target.width
        boxes = Box(0, 0, at - half, 1), Box(at + half, 0, 1, 1)
    else:
        half = gutter / target.height
        boxes = Box(0, 0, 1, at - half), Box(0, at + half, 1, 1)
    return boxes[::-1] if swap else boxes


def halves(target: Target, gutter: float) -> tuple[Box, Box]:
    return split(0.5, target, gutter, side_by_side=target.ratio >= 1)


def splits(
    item: Item,
    framing: Framing,
    target: Target,
    gutter: float,
    shares: Sequence[float],
    *,
    swap: bool,
) -> Iterator[tuple[Pane, Box]]:
    """Each way to hold the picture in a part of the frame, with the part that is left."""
    side_by_side = target.ratio >= 1
    for share in shares:
        for direction in (side_by_side, not side_by_side):
            box, rest = split(share, target, gutter, side_by_side=direction, swap=swap)
            if found := pane(item, framing, box, target):
                yield found, rest


def fitted(item: Item, framing: Framing, box: Box, target: Target, stage: Box = WHOLE) -> Pane:
    """A crop if any holds the product, however soft; else the whole picture."""
    found = (pane(item, own, box, target, stage) for own in (framing, lenient(framing)))
    return next(filter(None, found), Pane(item, framing, stage.within(box), None))


def grid(
    framings: Sequence[tuple[Item, Framing]], height: Height | None, target: Target, gutter: float
) -> Arrangement:
    """The rows and columns that show the pictures largest, beside a panel if there are words."""
    area, rest = _zones(height, target)[0] if height else (None, WHOLE)
    options = [
        tuple(
            fitted(*framed, cell, target)
            for framed, cell in zip(
                framings, _cells(len(framings), columns, rest, target, gutter), strict=True
            )
        )
        for columns in range(1, len(framings) + 1)
    ]
    panes = max(options, key=lambda panes: sorted(pane.size_on_screen for pane in panes))
    return Arrangement(panes, area, has_panel=bool(area))


def _cells(count: int, columns: int, outer: Box, target: Target, gutter: float) -> Iterator[Box]:
    """Row by row. A short last row has wider cells."""
    rows = math.ceil(count / columns)
    x, y = (gutter * target.short_side / 2 / side for side in (target.width, target.height))
    padded = Box(outer.left - x, outer.top - y, outer.right + x, outer.bottom + y)
    for row, column in (divmod(number, columns) for number in range(count)):
        across = min(columns, count - row * columns)
        cell = Box(column / across, row / rows, (column + 1) / across, (row + 1) / rows)
        left, top, right, bottom = cell.within(padded)
        yield Box(left + x, top + y, right - x, bottom - y)


def with_words(
    item: Item, framing: Framing, height: Height, target: Target, *, may_overlay: bool
) -> Arrangement:
    """The layout that shows the product largest with the block clear of it, in the safe area."""
    zones = _zones(height, target)
    for candidate in (framing, lenient(framing)):
        options: list[tuple[float, Arrangement]] = []
        for rank, (area, rest) in enumerate(zones):
            preference = TOP_PREFERENCE if rank == 0 else 1
            if may_overlay and (over := pane(item, candidate, WHOLE, target, rest)):
                worth = over.size_on_screen * preference * OVERLAY_PREFERENCE
                options.append((worth, Arrangement((over,), area)))
            if beside := _beside_panel(item, candidate, area, rest, target):
                options.append((beside.panes[0].size_on_screen * preference, beside))
        if options:
            return max(options, key=lambda option: option[0])[1]
    area, rest = zones[0]
    return Arrangement((_inset(item, lenient(framing), rest, target),), area, has_panel=True)


def _inset(item: Item, framing: Framing, rest: Box, target: Target) -> Pane:
    """The picture as a card on the panel, for when no crop of `rest`'s shape holds the product."""
    margin = INSET * target.short_side
    inner = Box.around(
        *rest.centre,
        rest.width - 2 * margin / target.width,
        rest.height - 2 * margin / target.height,
    )
    content = framing.content
    box = inner.narrowed(
        content.width * framing.size[0] / (content.height * framing.size[1]) / target.ratio
    )
    return pane(item, framing, box, target) or Pane(item, framing, box, None)


def _zones(height_at: Height, target: Target) -> list[tuple[Box, Box]]:
    """Places for the block, each with the rest of the frame."""
    safe = target.safe_area
    column = (safe._replace(right=TEXT_COLUMN - 2 * TEXT_CLEARANCE), Box(TEXT_COLUMN, 0, 1, 1))
    if target.is_wide:
        return [column]
    side = max(safe.left, 1 - safe.right)  # centred words look wrong between unequal margins
    height = min(height_at(1 - 2 * side), MAX_TEXT_SHARE)
    top = Box(side, safe.top, 1 - side, safe.top + height)
    bottom = Box(side, safe.bottom - height, 1 - side, safe.bottom)
    return [
        (top, Box(0, top.bottom + TEXT_CLEARANCE, 1, 1)),
        (bottom, Box(0, 0, 1, bottom.top - 2 * TEXT_CLEARANCE)),
        *([column] if target.ratio >= MIN_COLUMN_RATIO else []),
    ]


def _beside_panel(
    item: Item, framing: Framing, area: Box, rest: Box, target: Target
) -> Arrangement | None:
    """The picture takes as much of `rest` as holds the product; the panel takes the remainder."""
    far_edge = Box(float(rest.left > 0), float(rest.top > 0), 1, float(rest.bottom == 1))
    for given_up in np.linspace(0, 0.6, 13):
        box = rest.toward(far_edge, float(given_up))
        if found := pane(item, framing, box, target):
            # The words stay in the middle of the panel as it grows.
            dx, dy = (a - b for a, b in zip(box.centre, rest.centre, strict=True))
            moved = Box.around(
                area.centre[0] + dx / 2, area.centre[1] + dy, area.width, area.height
            )
            return Arrangement((found,), moved.moved_into(target.safe_area), has_panel=True)
    return None
