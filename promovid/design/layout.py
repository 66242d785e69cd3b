"""Dividing the frame: one picture, two side by side, or a picture beside its words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.items import Item
from promovid.geometry import WHOLE, Box
from promovid.planning.promo.framing import Picture, Room, Size, find_room
from promovid.planning.promo.words import Block
from promovid.planning.target import Target

GUTTER, INSET = 0.008, 0.04  # of the frame's shorter side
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


class Pane(NamedTuple):
    item: Item
    picture: Picture
    box: Box
    room: Room | None
    """None fits the whole picture in the box."""

    @property
    def size_on_screen(self) -> float:
        """The frame's width that the source's width covers."""
        return self.box.width / self.room.preferred if self.room else 0

    @property
    def coverage(self) -> float:
        """The share of its box that the subject takes up."""
        return self.picture.aim.area / self.room.settled.area if self.room else 1


@dataclass(frozen=True)
class Layout:
    panes: tuple[Pane, ...]
    words_area: Box | None = None
    has_panel: bool = False


def pixels(box: Box, target: Target) -> Size:
    return box.width * target.width, box.height * target.height


def pane(item: Item, picture: Picture, box: Box, target: Target, stage: Box = WHOLE) -> Pane | None:
    room = find_room(picture, pixels(box, target), stage)
    return Pane(item, picture, box, room) if room else None


def lenient(picture: Picture) -> Picture:
    """For a source too small for the frame, where a soft picture is better than none."""
    return replace(picture, max_enlargement=math.inf)


def split(
    share: float, target: Target, *, side_by_side: bool, swap: bool = False
) -> tuple[Box, Box]:
    """Two boxes with a gutter between them, of which the first takes `share` of the frame."""
    at = 1 - share if swap else share
    gutter = GUTTER * min(target.width, target.height) / 2
    if side_by_side:
        half = gutter / target.width
        boxes = Box(0, 0, at - half, 1), Box(at + half, 0, 1, 1)
    else:
        half = gutter / target.height
        boxes = Box(0, 0, 1, at - half), Box(0, at + half, 1, 1)
    return boxes[::-1] if swap else boxes


def halves(target: Target) -> tuple[Box, Box]:
    return split(0.5, target, side_by_side=target.ratio >= 1)


def splits(
    item: Item, picture: Picture, target: Target, shares: Sequence[float], *, swap: bool
) -> Iterator[tuple[Pane, Box]]:
    """Each way to hold the picture in a part of the frame, with the part that is left."""
    side_by_side = target.ratio >= 1
    for share in shares:
        for direction in (side_by_side, not side_by_side):
            box, rest = split(share, target, side_by_side=direction, swap=swap)
            if found := pane(item, picture, box, target):
                yield found, rest


def with_words(
    item: Item, picture: Picture, block: Block, target: Target, *, may_overlay: bool
) -> Layout:
    """The layout that shows the product largest with the block clear of it, in the safe area."""
    zones = _zones(block, target)
    for candidate in (picture, lenient(picture)):
        options: list[tuple[float, Layout]] = []
        for rank, (area, rest) in enumerate(zones):
            preference = TOP_PREFERENCE if rank == 0 else 1
            if may_overlay and (over := pane(item, candidate, WHOLE, target, rest)):
                worth = over.size_on_screen * preference * OVERLAY_PREFERENCE
                options.append((worth, Layout((over,), area)))
            if beside := _beside_panel(item, candidate, area, rest, target):
                options.append((beside.panes[0].size_on_screen * preference, beside))
        if options:
            return max(options, key=lambda option: option[0])[1]
    area, rest = zones[0]
    return Layout((_inset(item, lenient(picture), rest, target),), area, has_panel=True)


def _inset(item: Item, picture: Picture, rest: Box, target: Target) -> Pane:
    """The picture as a card on the panel, for when no crop of `rest`'s shape holds the product."""
    margin = INSET * min(target.width, target.height)
    inner = Box.around(
        *rest.centre,
        rest.width - 2 * margin / target.width,
        rest.height - 2 * margin / target.height,
    )
    content = picture.content
    box = inner.narrowed(
        content.width * picture.size[0] / (content.height * picture.size[1]) / target.ratio
    )
    return pane(item, picture, box, target) or Pane(item, picture, box, None)


def _zones(block: Block, target: Target) -> list[tuple[Box, Box]]:
    """Places for the block, each with the rest of the frame."""
    safe = target.safe_area
    column = (safe._replace(right=TEXT_COLUMN - 2 * TEXT_CLEARANCE), Box(TEXT_COLUMN, 0, 1, 1))
    if target.is_wide:
        return [column]
    side = max(safe.left, 1 - safe.right)  # centred words look wrong between unequal margins
    height = min(block.height(1 - 2 * side, target), MAX_TEXT_SHARE)
    top = Box(side, safe.top, 1 - side, safe.top + height)
    bottom = Box(side, safe.bottom - height, 1 - side, safe.bottom)
    return [
        (top, Box(0, top.bottom + TEXT_CLEARANCE, 1, 1)),
        (bottom, Box(0, 0, 1, bottom.top - 2 * TEXT_CLEARANCE)),
        *([column] if target.ratio >= MIN_COLUMN_RATIO else []),
    ]


def _beside_panel(
    item: Item, picture: Picture, area: Box, rest: Box, target: Target
) -> Layout | None:
    """The picture takes as much of `rest` as holds the product; the panel takes the remainder."""
    far_edge = Box(float(rest.left > 0), float(rest.top > 0), 1, float(rest.bottom == 1))
    for given_up in np.linspace(0, 0.6, 13):
        box = rest.toward(far_edge, float(given_up))
        if found := pane(item, picture, box, target):
            # The words stay in the middle of the panel as it grows.
            dx, dy = (a - b for a, b in zip(box.centre, rest.centre, strict=True))
            moved = Box.around(
                area.centre[0] + dx / 2, area.centre[1] + dy, area.width, area.height
            )
            return Layout((found,), moved.moved_into(target.safe_area), has_panel=True)
    return None
