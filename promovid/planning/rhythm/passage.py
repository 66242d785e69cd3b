"""How long a video should be, and which parts of a track it plays."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from promovid.analysis.music.features import CURVE_RATE, MusicFeatures
from promovid.arrays import Floats
from promovid.planning.rhythm.routes import Jump

# A bar line further than this from the wanted end is in another part of the music.
REACH_SECONDS, REACH_SHARE = 2.5, 0.15
# A mark this near a jump or the close is that very one.
SAME_MARK_SECONDS = 0.1


@dataclass(frozen=True)
class Length:
    """How long a video should be."""

    fps: Fraction
    seconds: float
    exact: bool
    """Whether `seconds` holds to the frame, or may bend to the music and the material."""
    min_seconds: float = 0
    max_seconds: float = math.inf

    @property
    def wanted(self) -> float:
        if self.exact:
            return self.seconds
        return min(max(self.seconds, self.min_seconds), self.max_seconds)

    @property
    def reach(self) -> float:
        """How far a length that is not exact may bend."""
        return min(max(REACH_SECONDS, REACH_SHARE * self.wanted), self.wanted / 2)

    def frames(self, seconds: float) -> int:
        """The nearest whole frames that the limits allow."""
        frames = round(seconds * self.fps)
        if not self.exact:
            frames += frames / self.fps < self.min_seconds
            frames -= frames / self.fps > self.max_seconds
        return max(frames, 1)


class Close(NamedTuple):
    """The last thing that is struck."""

    at: float
    """Seconds into the passage."""
    is_own: bool
    """Whether it is the track's final chord, or a downbeat on which the music is stopped."""


@dataclass(frozen=True)
class Passage:
    start: float
    frames: int
    fps: Fraction
    jumps: tuple[Jump, ...] = ()
    close: Close | None = None
    """None where the music just fades out."""

    @property
    def seconds(self) -> float:
        return float(self.frames / self.fps)

    @property
    def end(self) -> float:
        return self.start + self.seconds

    @property
    def close_frame(self) -> int | None:
        return self.close and round(self.close.at * self.fps)

    def heard(self, music: MusicFeatures) -> MusicFeatures:
        """The track as if it went on from `start` as this passage does."""
        if not (self.jumps or self.close):
            return music
        beats, beat_saliency = self._marks(music.beats, music.beat_saliency)
        peaks, peak_saliency = self._marks(music.peaks, music.peak_saliency)
        return replace(
            music,
            duration=self.end,
            audible_end=self.end,
            beats=beats,
            beat_saliency=beat_saliency,
            bar_starts=self._marks(music.bar_starts, music.bar_starts)[0],
            peaks=peaks,
            peak_saliency=peak_saliency,
            saliency=self._curve(music.saliency),
            energy=self._curve(music.energy),
        )

    def _pieces(self) -> list[tuple[float, float, float]]:
        """Each stretch's start and end as it is heard, and how much later it lies in the track."""
        edges = pairwise([0, *(self.start + jump.at for jump in self.jumps), self.end])
        shifts = [0, *(jump.to - self.start - jump.at for jump in self.jumps)]
        return [(*edge, shift) for edge, shift in zip(edges, shifts, strict=True)]

    def _curve(self, curve: Floats) -> Floats:
        parts = []
        for piece in self._pieces():
            first, last, shift = (round(seconds * CURVE_RATE) for seconds in piece)
            part = curve[max(first + shift, 0) : last + shift]
            parts += [part, np.zeros(max(last - first - len(part), 0), curve.dtype)]
        return np.concatenate(parts)

    def _marks(self, times: Floats, values: Floats) -> tuple[Floats, Floats]:
        """The close is the last mark, and as strong as any."""
        close = self.start + self.close.at if self.close else math.inf
        found = []
        for first, last, shift in self._pieces():
            edges = np.array([first, min(last, close)]) + shift - SAME_MARK_SECONDS
            own = slice(*np.searchsorted(times, edges))
            found.append((times[own] - shift, values[own]))
        if self.close and len(times):
            found.append((np.array([close]), values.max(keepdims=True)))
        return np.concatenate([t for t, _ in found]), np.concatenate([v for _, v in found])
