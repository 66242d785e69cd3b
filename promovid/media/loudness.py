"""Loudness and true peak, as ITU-R BS.1770 defines them."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain

import av
import numpy as np

from promovid.arrays import Floats
from promovid.media.audio import RATE, Sound
from promovid.media.container import drain

SILENT_LUFS = -70.0
OVERSAMPLING = 4


def audio_frames(samples: Floats, block: int = RATE) -> Iterator[av.AudioFrame]:
    for start in range(0, samples.shape[1], block):
        part = np.ascontiguousarray(samples[:, start : start + block], np.float32)
        frame = av.AudioFrame.from_ndarray(part, "fltp", "stereo")
        frame.sample_rate, frame.pts = RATE, start
        yield frame


def loudness_lufs(samples: Floats) -> float:
    """Integrated loudness of stereo samples at `RATE`; `SILENT_LUFS` for silence."""
    return float(_meter([samples], "").get("lavfi.r128.I", SILENT_LUFS))


def measure_track(sound: Sound) -> tuple[float, float]:
    """A whole track's loudness in LUFS and its true peak in dBTP, in flat memory."""
    found = _meter((block for _, block in sound.blocks(0, RATE)), ":peak=true")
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
    for frame in chain(chain.from_iterable(map(audio_frames, blocks)), [None]):
        graph.push(frame)
        for measured in drain(graph):
            found |= measured.metadata
    return found


def true_peaks(samples: Floats) -> Floats:
    """For each sample, the highest level of either channel up to the next sample."""
    resampler = av.AudioResampler("fltp", "stereo", RATE * OVERSAMPLING)
    frames: Iterable[av.AudioFrame | None] = chain(audio_frames(samples), [None])
    peaks = np.abs(samples).max(axis=0)
    done = 0
    for frame in frames:
        for fine in resampler.resample(frame):
            levels = np.abs(fine.to_ndarray()).max(axis=0)
            for phase in range(OVERSAMPLING):
                part = levels[phase::OVERSAMPLING]
                into = peaks[(done + phase) // OVERSAMPLING :][: len(part)]
                np.maximum(into, part[: len(into)], out=into)
            done += len(levels)
    return np.asarray(peaks)


def decibels(level: float) -> float:
    return 20 * math.log10(max(level, 1e-9))


def gain(db: float) -> float:
    return float(10 ** (db / 20))
