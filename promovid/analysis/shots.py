"""A video's shots: the stretches between its cuts, dissolves and fades."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import cv2

from promovid import progress
from promovid.analysis.cache import cached
from promovid.arrays import Pixels
from promovid.files.digest import file_digest
from promovid.media.convert import Size
from promovid.media.video import Video

VERSION = 0
THUMBNAIL_SIDE = 64
BLACK_LEVEL = 10
MIN_CUT_CHANGE = 12
MIN_CUT_RATIO = 3


class Shot(NamedTuple):
    """Seconds from the first frame; `end` is exclusive."""

    start: float
    end: float


@dataclass(frozen=True)
class Shots:
    """A dissolve, or a fade with its black, belongs to no shot: it leaves a gap."""

    duration: float
    shots: tuple[Shot, ...]


def find_shots(path: Path) -> Shots:
    return cached(Shots, (file_digest(path), VERSION), lambda: _read_shots(path))


def thumbnail_size(video: Video) -> Size:
    """The size of picture that `ShotDetector.push` wants."""
    return video.size_within(THUMBNAIL_SIDE)


class ShotDetector:
    """Push a stretch's frames in order, then ask for its shots."""

    def __init__(self, fps: float | Fraction) -> None:
        self._period = 1 / float(fps)
        self._last: Pixels | None = None
        self._frames: list[tuple[float, float, bool]] = []

    def push(self, time: float, small_rgb: Pixels) -> None:
        last = small_rgb if self._last is None else self._last
        change = cv2.norm(small_rgb, last, cv2.NORM_L1) / small_rgb.size
        self._frames.append((time, change, bool(small_rgb.max() < BLACK_LEVEL)))
        self._last = small_rgb

    def shots(self, end: float) -> list[Shot]:
        found, start = [], None
        for index, (time, change, black) in enumerate(self._frames):
            near = [f[1] for f in self._frames[max(index - 2, 0) : index + 3] if f[0] != time]
            is_cut = change > MIN_CUT_CHANGE and (
                self._period > 0.3 or change > MIN_CUT_RATIO * sum(near) / len(near)
            )
            if start is not None and (is_cut or black):
                found.append(Shot(start, time))
                start = None
            if start is None and not black:
                start = time
        return found if start is None else [*found, Shot(start, end)]


def _read_shots(path: Path) -> Shots:
    with Video(path) as video, progress.task("Finding shots", video.duration) as advance:
        detector, size, done = ShotDetector(video.fps), thumbnail_size(video), 0.0
        for frame in video.frames():
            detector.push(frame.time, video.convert.rgb(frame.image, size))
            advance(frame.time - done)
            done = frame.time
        return Shots(video.duration, tuple(detector.shots(video.duration)))
