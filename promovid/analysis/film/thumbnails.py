"""A run of thumbnails, and the measures on them that the searches for transitions share."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from promovid.analysis.picture.bars import content_box
from promovid.arrays import Flags, Floats, Pixels

# Thumbnails of any shape are stretched to this. Levels below are of 255.
WIDTH, HEIGHT = 64, 36
TILE_WIDTH, TILE_HEIGHT = 16, 12
# Stands in for noise wherever a measure is divided by contrast, or by the square of a gradient.
CONTRAST_FLOOR = 8
ENERGY_FLOOR = 1.0


class Change(NamedTuple):
    """How one thumbnail differs from another once motion is taken out."""

    residual: float  # mean difference, as a share of the pictures' contrast
    likeness: float  # correlation of their fine detail, which lighting leaves alone


class Thumbnails:
    def __init__(self, times: Sequence[float], thumbnails: Sequence[Pixels]) -> None:
        self.times = np.array(times)
        self.rgb = _without_bars(np.stack(thumbnails))
        # OpenCV takes the thumbnails as one tall picture.
        self._tall = self.rgb.reshape(-1, WIDTH, 3)
        self.grey = np.asarray(cv2.cvtColor(self._tall, cv2.COLOR_RGB2GRAY), np.uint8).reshape(
            -1, HEIGHT, WIDTH
        )
        self._changes: dict[tuple[int, int], Change] = {}

    def __len__(self) -> int:
        return len(self.times)

    def around(self, index: int, seconds: float) -> range:
        """The frames within `seconds` of one."""
        time = self.times[index]
        first, stop = np.searchsorted(self.times, [time - seconds, time + seconds + 1e-4])
        return range(first, stop)

    @cached_property
    def coarse(self) -> Floats:
        """Each picture as a vector, at half the size: shape (frames, values)."""
        half = cv2.resize(self._tall, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return half.reshape(len(self), -1).astype(np.float32)

    @cached_property
    def contrast(self) -> Floats:
        return np.asarray(self.grey.reshape(len(self), -1).std(axis=1, dtype=np.float32))

    @cached_property
    def steps(self) -> Floats:
        """Each frame's mean difference from the one before it."""
        rows = self.rgb.reshape(len(self), -1)
        steps = np.zeros(len(self))
        if len(self) > 1:
            sums = cv2.reduce(cv2.absdiff(rows[1:], rows[:-1]), 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
            steps[1:] = sums[:, 0] / rows.shape[1]
        return steps

    @cached_property
    def tile_energy(self) -> Floats:
        """Mean squared gradient, shape (frames, tiles). Motion keeps it and mixing lowers it."""
        grey = self.grey.astype(np.float32)
        energy = np.zeros_like(grey)
        energy[:, :, 1:] = np.square(np.diff(grey, axis=2))
        energy[:, 1:] += np.square(np.diff(grey, axis=1))
        size = WIDTH // TILE_WIDTH, len(self) * HEIGHT // TILE_HEIGHT
        tiles = cv2.resize(energy.reshape(-1, WIDTH), size, interpolation=cv2.INTER_AREA)
        return np.asarray(tiles, np.float32).reshape(len(self), -1) + ENERGY_FLOOR

    def change(self, first: int, second: int) -> Change:
        if (first, second) not in self._changes:
            self._changes[first, second] = self.compare(self.rgb[first], self.rgb[second])
        return self._changes[first, second]

    def compare(self, source: Pixels, target: Pixels) -> Change:
        """Costs an optical flow: ask only about frames that cheaper measures single out."""
        old, new = (cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for rgb in (source, target))
        x, y = cv2.split(self._flow.calc(new, old, None) + GRID)  # type: ignore[call-overload]
        moved = cv2.remap(source, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        # The flow can go astray where the lighting changes, so no motion at all is tried too.
        versions, detail = (np.asarray(moved, np.uint8), source), _detail(target)
        residual = min(cv2.norm(version, target, cv2.NORM_L1) for version in versions) / target.size
        likeness = max(float(np.vdot(_detail(version), detail)) for version in versions)
        contrast = (cv2.meanStdDev(old)[1] + cv2.meanStdDev(new)[1]).item() / 2
        return Change(residual / (contrast + CONTRAST_FLOOR), likeness)

    @cached_property
    def _flow(self) -> cv2.DISOpticalFlow:
        flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        flow.setFinestScale(0)
        flow.setPatchSize(12)
        flow.setPatchStride(6)
        return flow


GRID = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32)


def runs(flags: Flags) -> list[list[int]]:
    """The start and stop of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return [edges[index : index + 2] for index in range(0, len(edges), 2)]


def _without_bars(thumbnails: Pixels) -> Pixels:
    """Bars would make all pictures look alike."""
    _, height, width, _ = thumbnails.shape
    # The mean, because errors drift into the bars of frames that were not deblocked.
    mean = thumbnails.mean(axis=0, dtype=np.float32).astype(np.uint8)
    left, top, right, bottom = content_box([mean]).pixels(width, height)
    inside = thumbnails[:, top:bottom, left:right]
    if inside.shape[1:3] == (HEIGHT, WIDTH):
        return np.ascontiguousarray(inside)
    return np.array([cv2.resize(picture, (WIDTH, HEIGHT)) for picture in inside], np.uint8)


def _detail(rgb: Pixels) -> Floats:
    """Fine detail as a unit vector, evened out so that no single strong edge rules it."""
    picture = rgb.astype(np.float32)
    detail = picture - cv2.blur(picture, (5, 5))
    detail /= cv2.blur(np.abs(detail), (7, 7)) + 1
    return np.asarray(detail / (np.linalg.norm(detail) + 1))
