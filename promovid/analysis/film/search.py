"""An index of a whole film: what every shot shows, at several moments if it is long."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, pairwise
from pathlib import Path

import cv2
import numpy as np

from promovid import progress
from promovid.analysis import cache
from promovid.analysis.film.frame_condition import PICTURE_SIDE, frame_condition, inside
from promovid.analysis.film.shots import find_shots
from promovid.analysis.film.survey import Survey
from promovid.analysis.picture.perception import PERCEPTION_VERSION, chance, picture_meaning
from promovid.arrays import Flags, Floats, Pixels
from promovid.files.digest import file_key
from promovid.media.sampling import map_spans
from promovid.media.video import Frame, Video
from promovid.span import Span

VERSION = 1
# One picture stands for about this much of a shot. Credits are long, and seldom searched.
STRETCH_SECONDS, CREDITS_STRETCH_SECONDS = 3.0, 15.0
# A key frame decodes alone, so it is taken if it lies this share of a stretch from the middle.
KEY_REACH = 0.3
# Motion is the change over this time, at this size, as a share of the contrast plus some noise.
MOTION_SECONDS, MOTION_SIZE, NOISE_LEVELS = 0.15, (64, 36), 8
# How sure the model must be of a title or credits, without and with a line of type in sight.
TEXT_CHANCES = (0.9, 0.3)
# Moments are cached this many at a time, so that a search that was stopped goes on from there.
BLOCK_MOMENTS = 128


@dataclass(frozen=True)
class PictureIndex:
    """What a search compares, with a row for each picture."""

    meanings: Floats  # (n, 768) SigLIP's vectors
    motion: Floats  # (n,)
    lettered: Flags  # (n,): a title card or credits


@dataclass(frozen=True)
class FilmIndex(PictureIndex):
    """A row for each moment, in order of time. Blank pictures have none."""

    times: Floats  # (n,)
    stretches: Floats  # (n, 2): the part of its shot that a moment stands for
    shots: Floats  # (n, 2)

    def covering(self, time: float) -> Flags:
        return (self.stretches[:, 0] <= time) & (time < self.stretches[:, 1])


@dataclass(frozen=True)
class Moment:
    meaning: Floats  # float16
    motion: float
    lettered: bool


@dataclass(frozen=True)
class _Moments:
    moments: tuple[Moment | None, ...]


def index_film(path: Path, survey: Survey) -> FilmIndex:
    """Made once for each content. A moment costs one call of SigLIP's picture tower."""
    parts = [(part, shot) for shot in find_shots(path).shots for part in _stretches(shot, survey)]
    glimpses = [_glimpse(stretch, survey.index.keys) for stretch, _ in parts]
    found = _read_moments(path, survey, glimpses)
    seen = [row for row, moment in enumerate(found) if moment]
    moments = [moment for moment in found if moment]
    stretches, shots = np.reshape(parts, (-1, 2, 2))[seen].swapaxes(0, 1)
    return FilmIndex(
        times=np.array([glimpses[row][0] for row in seen]),
        stretches=stretches,
        shots=shots,
        meanings=np.array([moment.meaning for moment in moments], np.float32).reshape(-1, 768),
        motion=np.array([moment.motion for moment in moments]),
        lettered=np.array([moment.lettered for moment in moments], bool),
    )


def moment_at(path: Path, survey: Survey, time: float) -> Moment | None:
    """The frame on screen at a time, unless it is blank."""
    times = survey.index.times
    start = float(times[max(int(times.searchsorted(time, "right")) - 1, 0)])
    return _read_block(path, survey, ((start, start + MOTION_SECONDS),), lambda _: None)[0]


def _stretches(shot: Span, survey: Survey) -> list[Span]:
    start, end = shot
    length = CREDITS_STRETCH_SECONDS if start >= survey.story_end else STRETCH_SECONDS
    edges = np.linspace(start, end, max(round((end - start) / length), 1) + 1)
    return list(pairwise(edges.tolist()))


def _glimpse(stretch: Span, keys: Floats) -> Span:
    """The few frames that are decoded for a stretch."""
    start, end = stretch
    middle = (start + end) / 2
    near = keys[abs(keys - middle) <= KEY_REACH * (end - start)].tolist()
    time = min(near, key=lambda key: abs(key - middle), default=middle)
    return round(time, 6), round(min(time + MOTION_SECONDS, end), 6)


def _read_moments(path: Path, survey: Survey, glimpses: Sequence[Span]) -> list[Moment | None]:
    with progress.task("Indexing the film", len(glimpses)) as advance:
        blocks = batched(glimpses, BLOCK_MOMENTS, strict=False)
        return [moment for block in blocks for moment in _read_block(path, survey, block, advance)]


def _read_block(
    path: Path, survey: Survey, block: tuple[Span, ...], advance: progress.Advance
) -> tuple[Moment | None, ...]:
    def look(video: Video, _: Span, frames: Iterator[Frame]) -> Moment | None:
        advance(1)
        shown, size = list(frames), video.size_within(PICTURE_SIDE)
        ends = (video.convert.rgb(frame.image, size) for frame in shown[:1] + shown[-1:])
        return _moment(*(inside(picture, survey.content) for picture in ends)) if shown else None

    key = file_key(path), VERSION, PERCEPTION_VERSION, survey.content, block
    if found := cache.load(_Moments, key):
        advance(len(block))
    else:
        found = _Moments(tuple(map_spans(path, survey.index, block, look)))
        cache.store(key, found)
    return found.moments


def _moment(picture: Pixels, later: Pixels) -> Moment | None:
    condition = frame_condition(picture)
    if condition.blank:
        return None
    meaning = picture_meaning(picture)
    small = [cv2.resize(p, MOTION_SIZE, interpolation=cv2.INTER_AREA) for p in (picture, later)]
    motion = float(cv2.absdiff(*small).mean()) / (condition.contrast + NOISE_LEVELS)
    lettered = chance(meaning, "text") > TEXT_CHANCES[bool(condition.lines)]
    return Moment(meaning.astype(np.float16), motion, lettered)
