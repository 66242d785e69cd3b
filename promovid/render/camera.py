"""A layer's camera: which part of its source fills its box, and when."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from promovid.arrays import Floats
from promovid.formats.layers import Picture
from promovid.geometry import Box
from promovid.render.artwork import Moment
from promovid.render.motion import EASINGS


@dataclass(frozen=True)
class Camera:
    """`crops` are fractions of the source, and have the shape of the layer's box.

    They are the start, then a waypoint for each of `frames`, then the end.
    """

    crops: tuple[Box, ...]
    frames: tuple[int, ...]
    easing: str

    @classmethod
    def of(cls, layer: Picture, source: tuple[int, int], box: tuple[int, int]) -> Camera:
        shape = box[0] / box[1] * source[1] / source[0]
        crops = [layer.crop or layer.content, *(point.crop for point in layer.path)]
        widened = tuple(crop.widened(shape) for crop in (*crops, layer.crop_end or crops[-1]))
        return cls(widened, tuple(point.frame for point in layer.path), layer.easing)

    @property
    def start(self) -> Box:
        return self.crops[0]

    @cached_property
    def moves(self) -> bool:
        return len(set(self.crops)) > 1

    @cached_property
    def swept(self) -> Box:
        return reduce(Box.union, self.crops)

    @property
    def tightest_width(self) -> float:
        return min(crop.width for crop in self.crops)

    def relative_to(self, region: Box) -> Camera:
        crops = tuple(crop.relative_to(region) for crop in self.crops)
        return Camera(crops, self.frames, self.easing)

    def at(self, moment: Moment) -> Box:
        if not self.frames:
            return self.start.toward(self.crops[-1], EASINGS[self.easing](moment.progress))
        frames = min(moment.first, self.frames[0] - 1), *self.frames
        frames += (max(moment.last, frames[-1] + 1),)
        views = np.array([(*crop.centre, crop.width) for crop in self.crops])
        x, y, width = _curve(frames, views, moment.frame).tolist()
        height = width * self.start.height / self.start.width
        return Box.around(x, y, width, height).moved_into(self.swept)


def _curve(frames: tuple[int, ...], values: Floats, frame: int) -> Floats:
    """A cubic through the values that never overshoots them, by harmonic means of the slopes."""
    slopes = np.diff(values, axis=0) / np.diff(frames)[:, None]
    before, after = np.vstack([slopes[:1], slopes]), np.vstack([slopes, slopes[-1:]])
    agreed = before * after > 0
    speeds = np.divide(2 * before * after, before + after, out=np.zeros_like(before), where=agreed)
    leg = min(bisect_right(frames, frame), len(slopes)) - 1
    gone = frame - frames[leg]
    t, slope = gone / (frames[leg + 1] - frames[leg]), slopes[leg]
    bend = (1 - t) * ((1 - t) * (speeds[leg] - slope) - t * (speeds[leg + 1] - slope))
    return np.asarray(values[leg] + gone * (slope + bend))
