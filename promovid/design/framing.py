"""Crops that keep what matters in view through a whole camera move.

Every limit on a crop is linear, so all crops between two that keep the product whole keep it too.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from promovid.geometry import WHOLE, Box

Pair = tuple[float, float]

# Air between the product and an edge of the frame, where the backdrop can be extended.
MARGIN = 0.03


@dataclass(frozen=True)
class Framing:
    """A source as framing sees it. Boxes are fractions of the source."""

    size: Pair
    content: Box
    keep: Box
    """What must stay in view."""
    aim: Box
    """What to centre on, and to size the shot by."""
    fill: float
    """The share of the stage that `aim` should take up."""
    walls: tuple[bool, bool, bool, bool]
    """The sides (left, top, right, bottom) beyond which nothing may show."""
    comfortable_enlargement: float
    max_enlargement: float


class _Axis(NamedTuple):
    """One dimension of the problem; each pair is its low and its high end."""

    content: tuple[float, ...]
    keep: tuple[float, ...]
    aim: tuple[float, ...]
    walls: tuple[bool, ...]
    stage: tuple[float, ...]

    def extents(self) -> tuple[float, float]:
        """The least and the most that a crop can span."""
        (low, high), (keep_low, keep_high), (start, end) = self.content, self.keep, self.stage
        most = [high - low if all(self.walls) else math.inf]
        if self.walls[0] and start > 0:
            most.append((keep_low - low) / start)
        if self.walls[1] and end < 1:
            most.append((high - keep_high) / (1 - end))
        return (keep_high - keep_low) / (end - start), min(most)

    def place(self, extent: float, shift: float, travel: float = 0) -> float:
        """The crop's low edge: centred on the aim if it may be, then shifted within `travel`."""
        least, most = self.keep[1] - self.stage[1] * extent, self.keep[0] - self.stage[0] * extent
        least = max(least, self.content[0]) if self.walls[0] else least
        most = min(most, self.content[1] - extent) if self.walls[1] else most
        reach = min(travel * extent, max(most - least, 0)) / 2
        centred = (sum(self.aim) - sum(self.stage) * extent) / 2
        return min(max(centred, least + reach), most - reach) + shift * reach


@dataclass(frozen=True)
class Crops:
    """All the crops that suit a picture in a box, by their widths as fractions of the source."""

    across: _Axis
    down: _Axis
    shape: float
    least: float
    most: float
    preferred: float

    def crop(self, width: float, shift: float = 0, travel: Pair = (0, 0)) -> Box:
        height = width / self.shape
        left = self.across.place(width, shift, travel[0])
        top = self.down.place(height, shift, travel[1])
        return Box(left, top, left + width, top + height)

    @property
    def settled(self) -> Box:
        return self.crop(self.preferred)

    def move(self, kind: str, amount: float, *, reverse: bool = False) -> tuple[Box, Box]:
        """The first and last crops of a push, pull, pan or hold of strength `amount`."""
        if kind == "hold" or not amount:
            return self.settled, self.settled
        tight = max(min(self.preferred * (1 + 0.7 * amount), self.most) / (1 + amount), self.least)
        wide = min(tight * (1 + amount), self.most)
        zoom = wide / tight - 1
        if kind == "pan" or zoom < amount / 3:
            # Pans look faster than zooms, and a tall frame makes a vertical one longer.
            width = (tight + wide) / 2
            pans = [
                (self.crop(width, -1, travel), self.crop(width, 1, travel))
                for travel in ((0.7 * amount, 0), (0, 0.5 * amount))
            ]
            first, last = max(pans, key=lambda pan: _distance(*pan))
            if _distance(first, last) > min(zoom, amount) / 3:
                return (last, first) if reverse else (first, last)
        ends = self.crop(wide), self.crop(tight)
        return ends[::-1] if kind == "pull" else ends


def find_crops(framing: Framing, box: Pair, stage: Box = WHOLE) -> Crops | None:
    """The crops that fill a box of so many pixels with `keep` inside `stage`, a part of the box."""
    inner = Box(MARGIN, MARGIN, 1 - MARGIN, 1 - MARGIN).intersection(stage)
    edges = [s if wall else i for s, i, wall in zip(stage, inner, framing.walls, strict=True)]
    across, down = (
        _Axis(
            framing.content[axis::2],
            framing.keep[axis::2],
            framing.aim[axis::2],
            framing.walls[axis::2],
            tuple(edges[axis::2]),
        )
        for axis in (0, 1)
    )
    shape = box[0] / box[1] * framing.size[1] / framing.size[0]
    native = box[0] / framing.size[0]  # the crop width at which pixels keep their size
    (least_x, most_x), (least_y, most_y) = across.extents(), down.extents()
    least = max(least_x, least_y * shape, native / framing.max_enlargement, 0.01)
    most = min(most_x, most_y * shape)
    if least > most + 1e-9:
        return None
    filled = max(framing.aim.width / stage.width, framing.aim.height / stage.height * shape)
    preferred = max(filled / framing.fill, native / framing.comfortable_enlargement)
    return Crops(across, down, shape, least, most, min(max(preferred, least), most))


def _distance(first: Box, last: Box) -> float:
    return abs(first.left - last.left) / first.width + abs(first.top - last.top) / first.height
