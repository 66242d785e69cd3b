"""Decoding chosen windows of a film into takes: stretches of one shot, measured and judged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from promovid import progress
from promovid.analysis import cache
from promovid.analysis.film import shots
from promovid.analysis.film.frame_condition import (
    PICTURE_SIDE,
    FrameCondition,
    frame_condition,
    inside,
    is_blank,
)
from promovid.analysis.film.lettering import is_in_scene, lines_of_type
from promovid.analysis.film.stimuli import (
    SAMPLE_FPS,
    SAMPLE_WIDTH,
    STIMULI_VERSION,
    Stimuli,
    stimuli,
)
from promovid.analysis.film.subjects import SUBJECTS_VERSION, Subjects, find_subjects
from promovid.analysis.film.survey import Survey
from promovid.analysis.picture.perception import (
    PERCEPTION_VERSION,
    chance,
    grade,
    perceive,
    picture_meaning,
)
from promovid.arrays import Floats, Pixels
from promovid.files.digest import file_key
from promovid.geometry import Box
from promovid.media.sampling import map_spans
from promovid.media.video import TIME_SLACK, Frame, Video
from promovid.span import Span

VERSION = 8
# One sample in this many is also kept large, for the models and to look for type.
LARGE_EVERY = 4
# A shot that loses this much of its contrast is blank for a time, or fades slower than a window.
FADED_SHARE = 0.6
# The last frames of a dissolve are too faint to detect, but a ghost of type still shows in them.
GHOST_SECONDS = 0.17
# Above this width a shot shows whole figures with room round them, or only a place.
WIDE = 0.22
MIN_CHARACTER_CHANCE = 0.5
# A film's title comes within this share of it, or this time.
TITLES_SHARE, TITLES_SECONDS = 0.15, 300


@dataclass(frozen=True, eq=False)
class Take:
    """Footage with no cut, dissolve or fade in it. The scores are of the frame at `moment`."""

    start: float
    end: float
    moment: float
    condition: FrameCondition
    lettered: bool  # type is laid over it, anywhere
    embedding: Floats
    meaning: Floats
    subjects: Subjects
    aesthetics: float
    arousal: float
    text: float
    overlaid_text: float  # the most of `text` in the frames judged, but for what is in the scene
    character: float
    stimuli: Stimuli

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @cached_property
    def width(self) -> float:
        """From 0 for an extreme close-up to 1 for a far view."""
        return grade(self.meaning, "width")

    @property
    def is_wide(self) -> bool:
        return self.width > WIDE

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(frozen=True)
class _Takes:
    takes: tuple[Take, ...]


class _Sample(NamedTuple):
    time: float
    small: Pixels
    large: Pixels | None


def refine(
    path: Path,
    survey: Survey,
    windows: Sequence[Span],
    *,
    most: int,
    min_seconds: float,
    cuts_only: bool = False,
) -> list[tuple[Take, ...]]:
    """For each window, its `most` longest takes. Each costs one call of the image models.

    With `cuts_only`, a take runs on through what seems a dissolve.
    """
    versions = (VERSION, shots.VERSION, STIMULI_VERSION, PERCEPTION_VERSION, SUBJECTS_VERSION)
    common = (file_key(path), versions, survey.content, most, min_seconds, cuts_only)
    found = {span: cache.load(_Takes, (common, span)) for span in windows}
    missing = [span for span, window in found.items() if window is None]

    titles_end = max(TITLES_SHARE * survey.duration, TITLES_SECONDS)

    def examine(video: Video, span: Span, frames: Iterator[Frame]) -> _Takes:
        stretches, samples = _read(video, span, frames, survey.content, cuts_only)
        lit = [_without_fades(stretch, samples) for stretch in stretches]
        lit = sorted(lit, key=lambda stretch: stretch[0] - stretch[1])[:most]
        takes = (
            _take(part, samples, titles_end)
            for part in sorted(lit)
            if part[1] - part[0] >= min_seconds
        )
        window = _Takes(tuple(take for take in takes if take))
        cache.store((common, span), window)
        advance(1)
        return window

    if missing:
        with progress.task("Looking at shots", len(missing)) as advance:
            found |= zip(missing, map_spans(path, survey.index, missing, examine), strict=True)
    return [window.takes if (window := found[span]) else () for span in windows]


def shots_around(path: Path, survey: Survey, windows: Mapping[float, Span]) -> dict[float, Span]:
    """For each time, as much of its shot as lies in its window. Those in a fade are left out."""

    def examine(video: Video, span: Span, frames: Iterator[Frame]) -> list[Span]:
        stretches, samples = _read(video, span, frames, survey.content, cuts_only=False)
        advance(1)
        return [_without_fades(stretch, samples) for stretch in stretches]

    spans = list(set(windows.values()))
    with progress.task("Finding the ends of shots", len(spans)) as advance:
        found = dict(zip(spans, map_spans(path, survey.index, spans, examine), strict=True))
    return {
        time: (start, end)
        for time, window in windows.items()
        for start, end in found[window]
        if start <= time + TIME_SLACK < end
    }


def clear_of_transitions(found: Sequence[Span], whole: Span) -> list[Span]:
    """Shots, less a margin wherever a gap shows that a dissolve or a fade adjoins them."""
    ends, starts = (
        [whole[0], *(end for _, end in found)],
        [*(start for start, _ in found), whole[1]],
    )
    margins = GHOST_SECONDS * (np.subtract(starts, ends) > TIME_SLACK)
    cleared = (np.array(found).reshape(-1, 2) + np.c_[margins[:-1], -margins[1:]]).round(6)
    return [(start, end) for start, end in cleared.tolist() if end > start]


def _read(
    video: Video, span: Span, frames: Iterator[Frame], content: Box, cuts_only: bool
) -> tuple[list[Span], list[_Sample]]:
    detector, thumbnail = shots.ShotDetector(video.fps), shots.thumbnail_size(video)
    sizes = video.size_within(2 * SAMPLE_WIDTH), video.size_within(PICTURE_SIDE)
    step, period = max(round(video.fps / SAMPLE_FPS), 1), float(1 / video.fps)
    samples: list[_Sample] = []
    times: list[float] = []
    for number, frame in enumerate(frames):
        times.append(frame.time)
        detector.push(frame.time, video.convert.thumbnail(frame.image, thumbnail))
        if number % step == 0:
            is_large = len(samples) % LARGE_EVERY == 0
            picture = inside(video.convert.rgb(frame.image, sizes[is_large]), content)
            height = max(round(SAMPLE_WIDTH * picture.shape[0] / picture.shape[1]), 1)
            small = cv2.resize(picture, (SAMPLE_WIDTH, height), interpolation=cv2.INTER_AREA)
            samples.append(_Sample(frame.time, np.asarray(small), picture if is_large else None))
    if not times:
        return [], []
    end = min(times[-1] + period, span[1])
    found = clear_of_transitions(detector.shots(end), (times[0], end))
    if cuts_only:
        found = list(pairwise(sorted({times[0], end, *(c for c in detector.cuts if c < end)})))
    return [part for shot in found for part in _unbroken(shot, times, period)], samples


def _unbroken(shot: Span, times: list[float], period: float) -> Iterator[Span]:
    """A shot's parts between places where frames are missing, as in a damaged file."""
    start, end = shot
    for before, after in pairwise(times):
        if start <= before and after < end and after - before > max(0.5, 4 * period):
            yield start, before + period
            start = after
    yield start, end


def _within(span: Span, samples: Sequence[_Sample]) -> list[_Sample]:
    return [s for s in samples if span[0] - TIME_SLACK <= s.time < span[1] - TIME_SLACK]


def _without_fades(span: Span, samples: Sequence[_Sample]) -> Span:
    own = _within(span, samples)
    if not own:
        return span[0], span[0]
    spreads = np.array([cv2.meanStdDev(sample.small)[1].max() for sample in own])
    good = (spreads >= FADED_SHARE * np.median(spreads)) & ~np.array(
        [is_blank(s.small) for s in own]
    )
    if good.all() or not good.any():
        return span
    bad = np.r_[-1, np.flatnonzero(~good), len(own)]
    widest = int(np.diff(bad).argmax())
    first, last = bad[widest] + 1, bad[widest + 1] - 1
    # The fade goes on for as long as the picture keeps gaining contrast.
    while 0 < first < last and spreads[first] < 0.97 * spreads[first + 1]:
        first += 1
    while first < last < len(own) - 1 and spreads[last] < 0.97 * spreads[last - 1]:
        last -= 1
    return own[first].time if first else span[0], own[last].time if last < len(own) - 1 else span[1]


def _take(span: Span, samples: Sequence[_Sample], titles_end: float) -> Take | None:
    own = _within(span, samples)
    large = [(sample.time, sample.large) for sample in own if sample.large is not None]
    if not own:
        return None
    large = large or [(own[0].time, own[0].small)]
    moment, picture = min(large, key=lambda pair: abs(pair[0] - sum(span) / 2))
    seen, perceived = frame_condition(picture), perceive([picture])[0]
    others = [other for _, other in (*large[:-1:2], large[-1]) if other is not picture]
    lined = [perceived.meaning] * bool(seen.lines)
    lined += [picture_meaning(other) for other in others if _has_type(other)]
    # A title fades in and out over scenery, in letters too large to be found as a line.
    may_be_titled = perceived.character < MIN_CHARACTER_CHANCE and span[0] < titles_end
    ends = [*others[:1], *others[1:][-1:]] * may_be_titled
    texts = [(perceived.meaning, perceived.text)]
    texts += [(meaning, chance(meaning, "text")) for meaning in map(picture_meaning, ends)]
    return Take(
        start=float(span[0]),
        end=float(span[1]),
        moment=moment,
        condition=seen,
        lettered=not all(map(is_in_scene, lined)),
        embedding=perceived.dino.embedding,
        meaning=perceived.meaning,
        subjects=find_subjects(picture, perceived),
        aesthetics=perceived.aesthetics,
        arousal=perceived.arousal,
        text=perceived.text,
        overlaid_text=max(0 if is_in_scene(meaning) else text for meaning, text in texts),
        character=perceived.character,
        stimuli=stimuli(np.array([s.time for s in own]), [s.small for s in own], perceived.dino),
    )


def _has_type(picture: Pixels) -> bool:
    return bool(lines_of_type(np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)))
