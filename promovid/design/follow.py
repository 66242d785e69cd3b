"""A crop that follows the product through a clip, as calmly as keeping it in view allows."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.tracking import TimedBoxes
from promovid.arrays import Floats
from promovid.formats.layers import Waypoint
from promovid.geometry import WHOLE, Box

WAYPOINT_SECONDS = 0.25
# Of the crop. A tracked box trembles by about this much, and so may reach this far out of place.
TREMBLE = 0.02
# Beside a cost of 1 for being off centre: for the camera's speed, and for a change of it.
SPEED_COST, JOLT_COST = 4, 200
# The largest crop is the sharpest, but a smaller one has more room to put the product in its place.
ZOOMS = (1, 0.9, 0.8, 0.7)


class Course(NamedTuple):
    """A camera's way, in the keys of a `Picture`."""

    crop: Box
    crop_end: Box | None = None
    path: tuple[Waypoint, ...] = ()
    holds_product: bool = True
    """False if the product leaves its place at times, because no crop of this shape can help it."""

    @property
    def swept(self) -> Box:
        """All that it shows."""
        crops = (*(point.crop for point in self.path), self.crop_end or self.crop)
        return reduce(Box.union, crops, self.crop)


def follow(
    track: TimedBoxes,
    size: tuple[float, float],
    content: Box,
    shape: float,
    stage: Box = WHOLE,
    *,
    source_start: float,
    frames: int,
    fps: float,
) -> Course:
    """For a window `shape` times as wide as high, in whose part `stage` the product should stay.

    `size` is the source's, in pixels. The crop is the largest in `content` that serves.
    """
    marks, boxes = _sampled(track, source_start, frames, fps)
    largest, (x, y) = content.narrowed(shape * size[1] / size[0]), Box(*boxes.mean(axis=0)).centre
    courses = []
    for crop in map(largest.scaled, ZOOMS):
        across, down = (0.5 - middle for middle in stage.centre)
        at = Box.around(x + across * crop.width, y + down * crop.height, crop.width, crop.height)
        courses.append(_course(marks, boxes, content, stage, at))
        if courses[-1].holds_product:
            return courses[-1]
    return courses[0]


def follow_from(
    track: TimedBoxes,
    resting: Box,
    content: Box,
    stage: Box = WHOLE,
    *,
    source_start: float,
    frames: int,
    fps: float,
) -> Course:
    """As `follow`, with a crop that is chosen already: the one that suits `usual_box`."""
    return _course(*_sampled(track, source_start, frames, fps), content, stage, resting)


def usual_box(track: TimedBoxes, *, source_start: float, frames: int, fps: float) -> Box:
    """The product at its largest in this stretch, at its mean place."""
    _, boxes = _sampled(track, source_start, frames, fps)
    width, height = (boxes[:, 2:] - boxes[:, :2]).max(axis=0).tolist()
    return Box.around(*Box(*boxes.mean(axis=0).tolist()).centre, width, height)


def _sampled(track: TimedBoxes, start: float, frames: int, fps: float) -> tuple[Floats, Floats]:
    """Frames from the clip's first to its last, and the product's box at each."""
    count = min(math.ceil(frames / fps / WAYPOINT_SECONDS) + 1, frames)
    marks, times = np.linspace(0, frames - 1, count).round(), [time for time, _ in track]
    edges = np.array([box for _, box in track]).T
    return marks, np.column_stack([np.interp(start + marks / fps, times, edge) for edge in edges])


def _course(marks: Floats, boxes: Floats, content: Box, stage: Box, resting: Box) -> Course:
    (lefts, fits_across), (tops, fits_down) = (
        _edges(boxes[:, axis::2], content[axis::2], stage[axis::2], resting[axis::2])
        for axis in (0, 1)
    )
    first, *rest = crops = [
        Box(left, top, left + resting.width, top + resting.height)
        for left, top in zip(lefts.tolist(), tops.tolist(), strict=True)
    ]
    if len(set(crops)) == 1:
        return Course(first, holds_product=fits_across and fits_down)
    between = zip(marks[1:-1], rest[:-1], strict=True)
    path = tuple(Waypoint(frame=int(frame), crop=crop) for frame, crop in between)
    return Course(first, rest[-1], path, fits_across and fits_down)


def _edges(
    product: Floats, content: Sequence[float], stage: Sequence[float], resting: Sequence[float]
) -> tuple[Floats, bool]:
    """On one axis, the crop's low edge at each moment, and whether the product stays in place."""
    extent, middles = resting[1] - resting[0], product.mean(axis=1)
    walls, tremble = (content[0], max(content[1] - extent, content[0])), TREMBLE * extent
    low, high = product[:, 1] - stage[1] * extent, product[:, 0] - stage[0] * extent
    fits = bool((np.maximum(low - tremble, walls[0]) <= np.minimum(high + tremble, walls[1])).all())
    # A product too large for its place need only cover it.
    low, high = np.minimum(low, high), np.maximum(low, high)
    latest, earliest = np.clip([low.max(), high.min()], *walls)
    if latest <= earliest + 2 * tremble:
        still = (
            np.clip(resting[0], latest, earliest) if latest <= earliest else (latest + earliest) / 2
        )
        return np.full(len(product), still), fits
    slack = np.maximum(tremble - (high - low) / 2, 0)
    bounds = np.clip([low - slack, high + slack], *walls)
    return _calmest(resting[0] + middles - middles.mean(), *bounds), fits


def _calmest(wanted: Floats, low: Floats, high: Floats) -> Floats:
    """The path within the bounds that keeps near `wanted` with the least speed and jolting."""
    from scipy.optimize import lsq_linear

    places = np.eye(len(wanted))
    speeds, jolts = np.diff(places, axis=0), np.diff(places, 2, axis=0)
    terms = np.vstack([places, math.sqrt(SPEED_COST) * speeds, math.sqrt(JOLT_COST) * jolts])
    aims = np.r_[wanted, np.zeros(len(speeds) + len(jolts))]
    return np.asarray(lsq_linear(terms, aims, (low, high + 1e-9), method="bvls").x)
