"""A layer's key frames: where it is, and how faint, in each frame."""

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from promovid.arrays import Floats
from promovid.formats.layers import Layer
from promovid.geometry import Box
from promovid.media.convert import Size

# With this, "back" overshoots by a tenth.
BACK_PULL = 1.70158


def smoothstep[Progress: (float, Floats)](t: Progress) -> Progress:
    return t * t * (3 - 2 * t)


# "smooth" keeps some speed at both ends: a move that stops dead at each cut looks mechanical.
EASINGS: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "smooth": lambda t: 0.4 * t + 0.6 * smoothstep(t),
    "out": lambda t: 0.3 * t + 0.7 * (1 - (1 - t) ** 3),
    "snap": lambda t: 1 - (1 - t) ** 3,
    "in": lambda t: t**3,
    "back": lambda t: 1 + (1 - t) ** 2 * (BACK_PULL * t + t - 1),
}


class Pose(NamedTuple):
    """`x` and `y` are pixels."""

    x: float = 0
    y: float = 0
    scale: float = 1
    rotation: float = 0
    opacity: float = 1
    reveal: float = 1
    push: float = 1


AT_REST = Pose()
# The frame, value and easing of each key that names a value.
Keyed = list[tuple[float, float, str]]


class Animation:
    """`room` is how far a confined layer may go each way, in pixels of a frame of `size`."""

    def __init__(self, layer: Layer, clip_frames: int, size: Size, room: Box) -> None:
        self._layer, self._size = layer, size
        self._end = clip_frames if layer.frames is None else layer.start_frame + layer.frames
        self._bounds = {"opacity": (0.0, 1.0), "reveal": (0.0, 1.0)}
        self._bounds |= dict.fromkeys(("scale", "push"), (0, math.inf))
        if layer.confined:
            self._bounds |= {"x": (room.left, room.right), "y": (room.top, room.bottom)}
        self._tracks: dict[float, dict[str, Keyed]] = {}

    def at(self, frame: int, delay: float = 0) -> Pose:
        """`frame` counts from the clip's first. Keys come `delay` later, unless `from_end`."""
        if delay not in self._tracks:
            self._tracks[delay] = self._timed(self._layer.start_frame + delay)
        tracks = self._tracks[delay].items()
        pose = Pose(**{name: self._bounded(name, _value(track, frame)) for name, track in tracks})
        if self._layer.stepped:
            return pose._replace(x=2 * int(pose.x / 2), y=2 * int(pose.y / 2))
        return pose

    def _timed(self, start: float) -> dict[str, Keyed]:
        """A delayed key never passes the next one, so that a late word still leaves."""
        first, tracks = self._layer.start_frame, dict[str, Keyed]()
        keys = sorted(
            self._layer.keys, key=lambda k: k.frame + (self._end if k.from_end else first)
        )
        for key in reversed(keys):
            for axis, name in enumerate(Pose._fields):
                if (value := getattr(key, name)) is None:
                    continue
                origin = self._end if key.from_end else first if name == "push" else start
                frame = key.frame + origin
                value = self._bounded(
                    name, value * self._size[axis] if name in ("x", "y") else value
                )
                track = tracks.setdefault(name, [])
                track.insert(0, (min(frame, track[0][0]) if track else frame, value, key.easing))
        return tracks

    def _bounded(self, name: str, value: float) -> float:
        least, most = self._bounds.get(name, (value, value))
        return min(max(value, least), most)


def _value(track: Keyed, frame: float) -> float:
    passed = bisect_right(track, frame, key=lambda key: key[0])
    if passed in (0, len(track)):
        return track[max(passed - 1, 0)][1]
    (start, first, _), (end, last, easing) = track[passed - 1 : passed + 1]
    return first + (last - first) * EASINGS[easing]((frame - start) / (end - start))
