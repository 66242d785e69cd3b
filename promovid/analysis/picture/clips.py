"""A product clip as windows: stretches of one shot, each with a few sampled frames."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from promovid import cores
from promovid.analysis.film.shots import SourceShot, find_shots
from promovid.analysis.picture.bars import content_box
from promovid.analysis.picture.sample import ANALYSIS_PIXELS, Sample, sample_of
from promovid.arrays import Pixels
from promovid.geometry import Box
from promovid.media.sampling import PacketIndex, index_packets, map_spans
from promovid.media.stills import Still
from promovid.media.video import Frame, Video
from promovid.span import Span

# Long enough for any slot and its transitions, short enough that a long take offers a choice.
WINDOW_SECONDS = 4.0
MIN_WINDOW_SECONDS = 0.7
# These cap the model calls that a clip gets, whatever its length.
MAX_WINDOWS = 30
# Where a window is sampled, for a clip of at most so many windows.
SAMPLES = {3: (0.2, 0.5, 0.8), 10: (0.3, 0.7), math.inf: (0.5,)}
KEY_FRAME_REACH = 0.12  # of the window, either way
MOTION_SECONDS = 0.13
MOTION_PIXELS = 96
# The mean change of level in MOTION_SECONDS at which footage counts as fully lively.
LIVELY_LEVELS = 6.0


@dataclass(frozen=True)
class Window:
    start: float
    end: float
    times: tuple[float, ...]
    samples: tuple[Sample, ...]
    motion: float  # 0 to 1


@dataclass(frozen=True)
class Footage:
    width: int
    height: int
    content: Box
    windows: tuple[Window, ...]


def sample_footage(path: Path, spans: list[SourceShot] | None = None) -> Footage:
    """Sample the given spans, or else windows from across the clip's shots."""
    spans = _windows(path) if spans is None else spans
    shares = next(shares for most, shares in SAMPLES.items() if len(spans) <= most)
    with Video(path, threads=1) as video:
        index = index_packets(video)
    times = [[_sample_time(span, share, index) for share in shares] for span in spans]
    moments = [
        (time, min(time + MOTION_SECONDS, span.end))
        for own, span in zip(times, spans, strict=True)
        for time in own
    ]
    found = iter(map_spans(path, index, moments, _sample))
    samples = [[next(found) for _ in own] for own in times]
    content = content_box([picture for own in samples for picture, _ in own])
    stills = ([Still(p, None, video.width, video.height) for p, _ in own] for own in samples)
    with ThreadPoolExecutor(cores.available()) as pool:
        measured = [pool.map(partial(sample_of, content=content), own) for own in stills]
        windows = [
            Window(*span, tuple(at), tuple(seen), float(np.mean([motion for _, motion in own])))
            for span, at, seen, own in zip(spans, times, measured, samples, strict=True)
        ]
    return Footage(video.width, video.height, content, tuple(windows))


def _windows(path: Path) -> list[SourceShot]:
    found = find_shots(path)
    shots = [shot for shot in found.shots if shot.end - shot.start >= MIN_WINDOW_SECONDS]
    windows = []
    for start, end in shots or [SourceShot(0, found.duration)]:
        edges = np.linspace(start, end, max(math.floor((end - start) / WINDOW_SECONDS), 1) + 1)
        windows += [SourceShot(float(a), float(b)) for a, b in pairwise(edges)]
    spread = np.linspace(0, len(windows) - 1, min(len(windows), MAX_WINDOWS))
    return [windows[round(index)] for index in spread]


def _sample_time(span: SourceShot, share: float, index: PacketIndex) -> float:
    """A key frame near that share of the span serves as well, and needs no run-up."""
    length = span.end - span.start
    time, reach = span.start + share * length, KEY_FRAME_REACH * length
    key = index.key_before(time + reach)
    return key if key > time - reach else time


def _sample(video: Video, moment: Span, appearing: Iterator[Frame]) -> tuple[Pixels, float]:
    frames = list(appearing)
    if not frames:  # one frame is held throughout, as in a screen recording
        with Video(video.path, threads=1) as again:
            frames = [next(again.frames(moment[0]), None) or next(again.frames())]
    size = video.size_within(MOTION_PIXELS)
    first, last = (video.convert.rgb(frame.image, size) for frame in (frames[0], frames[-1]))
    change = cv2.norm(first, last, cv2.NORM_L1) / first.size
    picture = video.convert.rgb(frames[0].image, video.size_within(ANALYSIS_PIXELS))
    return picture, min(change / LIVELY_LEVELS, 1.0)
