"""A video's shots: the stretches between its cuts, dissolves, fades and wipes."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2

from promovid import progress
from promovid.analysis.cache import cached
from promovid.analysis.film import gradual
from promovid.analysis.film.hard_cuts import FLASH_SECONDS, MAX_LIKENESS, find_cuts
from promovid.analysis.film.opinion import Opinion
from promovid.analysis.film.skim import Skim
from promovid.analysis.film.thumbnails import WIDTH, Thumbnails
from promovid.arrays import Pixels
from promovid.files.digest import file_key
from promovid.media.convert import Size
from promovid.media.video import Video

VERSION = 5
# Frames are judged a block at a time, with enough on each side to hold a whole transition.
BLOCK_FRAMES = 2000
MAX_FPS = 240  # a variable rate can claim far more
MARGIN_SECONDS = 1.5 * gradual.LONGEST_SECONDS
# Fewer frames than this between two transitions are part of them: a blended field, a white frame.
MIN_SHOT_FRAMES = 3
# Even in fast motion, the pictures round a flash differ by half of what unrelated ones do.
MAX_FLASH_RESIDUAL = 0.5


class SourceShot(NamedTuple):
    """Seconds from the first frame; `end` is exclusive."""

    start: float
    end: float


@dataclass(frozen=True)
class Shots:
    """A dissolve, a wipe, or a fade with its black, belongs to no shot: it leaves a gap."""

    duration: float
    shots: tuple[SourceShot, ...]


def find_shots(path: Path) -> Shots:
    """A file's shots, found once for each content. Cuts are exact to the frame."""
    return cached(Shots, (file_key(path), VERSION), lambda: _read_shots(path))


def thumbnail_size(video: Video) -> Size:
    """The size of picture that `ShotDetector.push` wants."""
    return video.size_within(WIDTH)


class ShotDetector:
    """Push a stretch's frames in order, all of one size, then ask for its shots.

    A fade or dissolve that the stretch begins or ends in is left out of them too.
    """

    def __init__(self, fps: float | Fraction) -> None:
        self._shortest = min((MIN_SHOT_FRAMES - 0.5) / float(fps), FLASH_SECONDS)
        self._block_seconds = BLOCK_FRAMES / min(float(fps), MAX_FPS)
        self._times: list[float] = []
        self._thumbnails: list[Pixels] = []
        self._start = math.inf
        self._judged_until = -math.inf
        self._gaps: list[tuple[float, float]] = []
        # For callers that leave frames out: the hard cuts, and the frame pushed before each edge.
        self.cuts: set[float] = set()
        self.frame_before: dict[float, float] = {}

    def push(self, time: float, small_rgb: Pixels) -> None:
        if self._times and time <= self._times[-1]:
            return
        self._start = min(self._start, time)
        self._times.append(time)
        self._thumbnails.append(small_rgb)
        until = time - MARGIN_SECONDS
        if until > max(self._judged_until, self._start) + self._block_seconds:
            self._gaps += self._judge(until)
            self._judged_until = until
            stale = max(bisect_left(self._times, until - MARGIN_SECONDS) - 1, 0)
            del self._times[:stale], self._thumbnails[:stale]

    def shots(self, end: float) -> list[SourceShot]:
        """`end` is when the last frame leaves the screen."""
        if not self._times:
            return []
        found, start = [], self._start
        for gap_start, gap_end in sorted([*self._gaps, *self._judge(math.inf), (end, end)]):
            is_whole = (start, gap_start) == (self._start, end)
            if min(gap_start, end) - start > (0 if is_whole else self._shortest):
                found.append(SourceShot(start, min(gap_start, end)))
            start = max(start, gap_end)
        return found

    def _judge(self, until: float) -> list[tuple[float, float]]:
        """The transitions that reach into the frames not yet judged. A cut has no length."""
        reel, times = Thumbnails(self._times, self._thumbnails), [*self._times, math.inf]
        first, stop = bisect_left(times, self._judged_until), bisect_left(times, until)
        cuts, spans = _transitions(reel, opens=first == 0, closes=until == math.inf)
        self.cuts.update(times[cut] for cut in cuts if first <= cut <= stop)
        spans = [span for span in spans if span.stop >= first and span.start <= stop]
        edges = [i for span in spans for i in (span.start, span.stop) if 0 < i < len(reel)]
        self.frame_before.update((times[i], times[i - 1]) for i in edges)
        # Black that runs to the end of the block is taken up again by the next.
        last = len(reel) - (until < math.inf)
        return [(times[span.start], times[min(span.stop, last)]) for span in spans]


def _transitions(reel: Thumbnails, *, opens: bool, closes: bool) -> tuple[list[int], list[range]]:
    """The cuts, and every transition. Rules find plain ones exactly, and the network the rest."""
    opinion = Opinion(reel)
    cuts, fades = list(filter(opinion.allows_cut, find_cuts(reel))), gradual.find_fades(reel)
    mixed = _merged([*fades, *gradual.find_dissolves(reel, cuts, fades, opinion.may_be_mixed())])
    spans = [span for span in mixed if not _is_flash(reel, span)]
    spans += [range(cut, cut) for cut in cuts]
    spans += _unfinished(reel, _merged(spans), opens=opens, closes=closes)
    spans += [span for span in opinion.further_gradual(spans) if not _is_flash(reel, span)]
    further = list(opinion.further_cuts(spans))
    return [*cuts, *further], _merged([*spans, *(range(cut, cut) for cut in further)])


def _unfinished(reel: Thumbnails, spans: list[range], *, opens: bool, closes: bool) -> list[range]:
    head = range(spans[0].start if spans else len(reel))
    tail = range(spans[-1].stop if spans else 0, len(reel))
    ends = [(head, False)] * opens + [(tail, True)] * closes
    found = (gradual.unfinished(reel, clean, at_end=at_end) for clean, at_end in ends if clean)
    return list(filter(None, found))


def _merged(spans: Iterable[range]) -> list[range]:
    merged: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return merged


def _is_flash(reel: Thumbnails, span: range) -> bool:
    if span.start == 0 or span.stop == len(reel):
        return False
    if reel.times[span.stop] - reel.times[span.start] > 2 * FLASH_SECONDS:
        return False
    change = reel.change(span.start - 1, span.stop)
    return change.likeness > MAX_LIKENESS or change.residual < MAX_FLASH_RESIDUAL


def _read_shots(path: Path) -> Shots:
    with Video(path, rough=True) as video:
        duration, detector = video.duration, ShotDetector(video.fps)
        with progress.task("Finding shots", duration) as advance:
            skim, done, time = Skim(video, thumbnail_size(video)), 0.0, 0.0
            for time, thumbnail in skim.thumbnails():
                detector.push(time, thumbnail)
                if time > done + 1:
                    advance(time - done)
                    done = time
            # Timestamps that start again, in joined recordings, make the file seem shorter.
            duration = duration if time < duration else round(time + float(1 / video.fps), 6)
            shots = _to_the_frame(detector.shots(duration), detector, skim)
            advance(max(duration - done, 0))
    return Shots(duration, shots)


def _to_the_frame(
    shots: list[SourceShot], detector: ShotDetector, skim: Skim
) -> tuple[SourceShot, ...]:
    """Go back for the frames that were left out at a cut, and keep them out of a transition."""
    before = {edge: detector.frame_before.get(edge) for shot in shots for edge in shot}
    unsure = {
        edge: time
        for edge, time in before.items()
        if time is not None and skim.time_after(time) < edge
    }
    cuts = [edge for edge in unsure if edge in detector.cuts]
    exact = {}
    for cut, frames in zip(cuts, skim.in_full((unsure[cut], cut) for cut in cuts), strict=True):
        steps = [(cv2.norm(a, b, cv2.NORM_L1), time) for (_, a), (time, b) in pairwise(frames)]
        exact[cut] = max(steps, default=(0, cut))[1]
    ends = {edge: skim.time_after(time) for edge, time in unsure.items()} | exact
    return tuple(SourceShot(exact.get(start, start), ends.get(end, end)) for start, end in shots)
