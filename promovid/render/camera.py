"""A layer's camera: which part of its source fills its box, and when."""

from collections.abc import Callable
from dataclasses import dataclass

from promovid.formats.layers import Picture
from promovid.geometry import Box

# "smooth" keeps some speed at both ends: a move that stops dead at each cut looks mechanical.
EASINGS: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "smooth": lambda t: 0.4 * t + 0.6 * t * t * (3 - 2 * t),
    "out": lambda t: 0.3 * t + 0.7 * (1 - (1 - t) ** 3),
    "snap": lambda t: 1 - (1 - t) ** 3,
}


@dataclass(frozen=True)
class Camera:
    """`start` and `end` are fractions of the source, and have the shape of the layer's box."""

    start: Box
    end: Box
    easing: str

    @classmethod
    def of(cls, layer: Picture, source: tuple[int, int], box: tuple[int, int]) -> "Camera":
        shape = box[0] / box[1] * source[1] / source[0]
        start = (layer.crop or layer.content).widened(shape)
        return cls(start, layer.crop_end.widened(shape) if layer.crop_end else start, layer.easing)

    @property
    def moves(self) -> bool:
        return self.start != self.end

    @property
    def swept(self) -> Box:
        return self.start.union(self.end)

    @property
    def tightest_width(self) -> float:
        return min(self.start.width, self.end.width)

    def relative_to(self, region: Box) -> "Camera":
        return Camera(self.start.relative_to(region), self.end.relative_to(region), self.easing)

    def at(self, progress: float) -> Box:
        return self.start.toward(self.end, EASINGS[self.easing](progress))
