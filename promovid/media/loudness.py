"""Loudness and true peak, as ITU-R BS.1770 defines them."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain

import av
import av.filter
import numpy as np

from promovid.arrays import Floats
from promovid.media.audio import RATE, Audio
from promovid.media.container import drain

SILENT_LUFS = -70.0
OVERSAMPLING = 4
# The meter's windows last 0.4 s and start each 0.1 s. A shorter sound than this fills none, or
# only one that misses its end, so it is measured as a loop of a few seconds.
SHORT_SAMPLES, LOOP_SAMPLES = RATE // 2, 4 * RATE


def audio_frames(blocks: Iterable[Floats]) -> Iterator[av.AudioFrame]:
    position = 0
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(
            np.ascontiguousarray(block, np.float32), "fltp", "stereo"
        )
        frame.sample_rate, frame.pts = RATE, position
        position += frame.samples
        yield frame


def loudness_lufs(blocks: Iterable[Floats]) -> float:
    """Integrated loudness of stereo blocks at `RATE`; `SILENT_LUFS` for silence."""
    return float(_meter(blocks, "").get("lavfi.r128.I", SILENT_LUFS))


def measure_track(sound: Audio) -> tuple[float, float]:
    """A whole track's loudness in LUFS and its true peak in dBTP, in flat memory."""
    found = _meter(sound.blocks(0, RATE), ":peak=true")
    peak = float(found.get("lavfi.r128.true_peak", 0))
    return float(found.get("lavfi.r128.I", SILENT_LUFS)), decibels(peak)


def _meter(blocks: Iterable[Floats], options: str) -> dict[str, str]:
    """What FFmpeg's `ebur128` last reported."""
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=RATE, format="fltp", layout="stereo"),
        graph.add("ebur128", f"metadata=1{options}"),
        graph.add("abuffersink"),
    ).configure()
    found: dict[str, str] = {}
    for frame in chain(audio_frames(_looped_if_short(iter(blocks))), [None]):
        graph.push(frame)
        for measured in drain(graph):
            found |= measured.metadata
    return found


def _looped_if_short(blocks: Iterator[Floats]) -> Iterable[Floats]:
    head = np.empty((2, 0), np.float32)
    for block in blocks:
        head = np.hstack([head, block])
        if head.shape[1] >= SHORT_SAMPLES:
            return chain([head], blocks)
    return [np.tile(head, LOOP_SAMPLES // head.shape[1])] if head.size else []


def true_peaks(blocks: Iterable[Floats]) -> Floats:
    """The highest level of either channel in each millisecond, between the samples too."""
    resampler = av.AudioResampler("fltp", "stereo", RATE * OVERSAMPLING)
    span = RATE * OVERSAMPLING // 1000
    peaks, levels = [], np.empty(0, np.float32)
    for frame in chain(audio_frames(blocks), [None]):
        for fine in resampler.resample(frame):
            levels = np.concatenate([levels, np.abs(fine.to_ndarray()).max(axis=0)])
            whole = len(levels) // span * span
            peaks.append(levels[:whole].reshape(-1, span).max(axis=1))
            levels = levels[whole:]
    return np.concatenate([*peaks, levels.max(initial=0, keepdims=True)])


def decibels(level: float) -> float:
    return 20 * math.log10(max(level, 1e-9))


def gain(db: float) -> float:
    return float(10 ** (db / 20))
