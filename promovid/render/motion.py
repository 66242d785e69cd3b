"""A layer's key frames: where it is, and how faint, in each frame."""

from bisect import bisect_right
from typing import NamedTuple

from promovid.formats.layers import Layer
from promovid.geometry import Box
from promovid.media.convert import Size
from promovid.render.camera import EASINGS


class Pose(NamedTuple):
    """`x` and `y` are pixels."""

    x: float = 0
    y: float = 0
    scale: float = 1
    rotation: float = 0
    opacity: float = 1


AT_REST = Pose()


class Animation:
    """`room` is how far a confined layer may go each way, in pixels of a frame of `size`."""

    def __init__(self, layer: Layer, clip_frames: int, size: Size, room: Box) -> None:
        self._is_stepped = layer.stepped
        end = clip_frames if layer.frames is None else layer.start_frame + layer.frames
        timed = [
            (key.frame + (end if key.from_end else layer.start_frame), key) for key in layer.keys
        ]
        self._tracks: dict[str, list[tuple[float, float, str]]] = {}
        for frame, key in sorted(timed, key=lambda pair: pair[0]):
            for axis, name in enumerate(Pose._fields):
                if (value := getattr(key, name)) is None:
                    continue
                if name in ("x", "y"):
                    value *= size[axis]
                    value = min(max(value, room[axis]), room[axis + 2]) if layer.confined else value
                self._tracks.setdefault(name, []).append((frame, value, key.easing))

    def at(self, frame: int) -> Pose:
        """`frame` counts from the clip's first."""
        pose = Pose(**{name: _value(track, frame) for name, track in self._tracks.items()})
        if self._is_stepped:
            return pose._replace(x=2 * int(pose.x / 2), y=2 * int(pose.y / 2))
        return pose


def _value(track: list[tuple[float, float, str]], frame: float) -> float:
    passed = bisect_right(track, frame, key=lambda key: key[0])
    if passed in (0, len(track)):
        return track[max(passed - 1, 0)][1]
    (start, first, _), (end, last, easing) = track[passed - 1 : passed + 1]
    return first + (last - first) * EASINGS[easing]((frame - start) / (end - start))
