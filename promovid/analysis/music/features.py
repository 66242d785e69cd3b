"""A track's beats, bars, accents and energy, its ending, and where it can be cut."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from promovid.analysis.cache import cached
from promovid.analysis.music.beats import find_bar_starts, track_beats
from promovid.analysis.music.ending import Ending, find_ending
from promovid.analysis.music.onsets import (
    CURVE_RATE,
    HOP,
    SAMPLE_RATE,
    Samples,
    excerpt,
    hear,
    highest_near,
    smooth,
)
from promovid.analysis.music.seams import Seams, find_seams
from promovid.arrays import Flags, Floats
from promovid.errors import InputError
from promovid.files.digest import file_key
from promovid.media.audio import mono_blocks
from promovid.media.spool import Spool

__all__ = [
    "CURVE_RATE",
    "SAMPLE_RATE",
    "MusicFeatures",
    "analyse_music",
    "audible_frames",
    "describe_music",
]

VERSION = 6
MIN_BPM, MAX_BPM = 30, 300

# Silence is 50 dB below the track's loudest moment, or -70 dBFS, where dither lies.
SILENT_FRACTION = 10 ** (-50 / 20)
SILENT_LEVEL = 10 ** (-70 / 20)

SALIENCY_SECONDS = 0.025
# The transform runs on 21 s at a time (a fast DCT length), less margins that hide its edges.
SALIENCY_BLOCK_FRAMES = 2048
SALIENCY_MARGIN_FRAMES = 64
# Peaks closer than this are heard as one accent.
PEAK_SPACING_SECONDS = 0.2
ENERGY_SECONDS = 0.4
# Less sound than this is a click, and no music to repeat.
MIN_SEAMED_SECONDS = 0.5


@dataclass(frozen=True)
class MusicFeatures:
    """Times are seconds. Curves are sampled at CURVE_RATE; they and saliencies run from 0 to 1."""

    duration: float
    tempo: float | None  # beats a minute, the median where it changes; None without a pulse
    beats: Floats
    bar_starts: Floats
    beat_saliency: Floats
    peaks: Floats
    peak_saliency: Floats
    saliency: Floats
    energy: Floats
    audible_start: float
    audible_end: float
    ending: Ending | None = None
    seams: Seams | None = None  # None for silence
    name: str = "the music"  # what errors and notices call it

    @property
    def silent(self) -> bool:
        return self.audible_end <= self.audible_start

    def energy_between(self, start: float, end: float) -> float:
        """Mean energy; that of the nearest moment if the span is empty or outside the track."""
        first = min(max(round(start * CURVE_RATE), 0), len(self.energy) - 1)
        return float(self.energy[first : max(round(end * CURVE_RATE), first + 1)].mean())


def analyse_music(path: Path, *, bpm: float | None = None) -> MusicFeatures:
    """Describe the sound of any file that has some, once for each content."""
    key = (file_key(path), VERSION, bpm and float(bpm))
    music = cached(MusicFeatures, key, lambda: _describe_file(path, bpm))
    return replace(music, name=str(path))  # after the cache, which copies of a track share


def describe_music(samples: Samples, *, bpm: float | None = None) -> MusicFeatures:
    """Describe mono samples at SAMPLE_RATE. `bpm` overrides the tempo estimate."""
    if bpm is not None and not MIN_BPM <= bpm <= MAX_BPM:
        raise InputError(f"a tempo of {bpm:g} is out of range. Give --bpm {MIN_BPM} to {MAX_BPM}.")
    duration = len(samples) / SAMPLE_RATE
    with ThreadPoolExecutor(1) as beside:
        signature = beside.submit(_saliency, samples)
        hearing, audible = hear(samples), audible_frames(samples)
        beats = track_beats(samples, hearing, audible, bpm=bpm)
    heard = np.flatnonzero(audible) / CURVE_RATE
    saliency = _to_unit(np.sqrt(signature.result()) * audible)
    beats = beats[beats < duration]
    beat_saliency = highest_near(saliency, beats, before=0.02, after=0.06)
    peaks, bar_starts = _peaks(saliency), find_bar_starts(beats, hearing, beat_saliency)
    start, end = (heard[0], min(heard[-1] + 1 / CURVE_RATE, duration)) if len(heard) else (0, 0)
    ending = find_ending(samples, hearing, beats) if end - start >= MIN_SEAMED_SECONDS else None
    if ending and ending.chord - start < MIN_SEAMED_SECONDS:
        ending = None  # one chord is all there is
    played = start, ending.chord if ending else end
    return MusicFeatures(
        duration=duration,
        tempo=float(bpm or _tempo(beats)) if len(beats) else None,
        beats=beats,
        bar_starts=bar_starts,
        beat_saliency=beat_saliency,
        peaks=np.flatnonzero(peaks) / CURVE_RATE,
        peak_saliency=saliency[peaks],
        saliency=saliency,
        energy=_to_unit(smooth(hearing.loudness * audible, seconds=ENERGY_SECONDS)),
        audible_start=float(start),
        audible_end=float(end),
        ending=ending,
        seams=find_seams(samples, hearing, beats, bar_starts, played)
        if end - start >= MIN_SEAMED_SECONDS
        else None,
    )


def audible_frames(samples: Samples) -> Flags:
    level = np.zeros(len(samples) // HOP + 1)
    for first in range(0, len(level) - 1, SALIENCY_BLOCK_FRAMES):
        stop = min(first + SALIENCY_BLOCK_FRAMES, len(level) - 1)
        hops = samples[first * HOP : stop * HOP].reshape(-1, HOP)
        level[first:stop] = np.ptp(hops, axis=1) / 2  # a constant offset makes no sound
    audible: Flags = level > max(SILENT_FRACTION * level.max(), SILENT_LEVEL)
    return audible


def _describe_file(path: Path, bpm: float | None) -> MusicFeatures:
    with Spool() as samples:
        samples.extend(mono_blocks(path, rate=SAMPLE_RATE))
        return describe_music(samples, bpm=bpm)


def _saliency(samples: Samples) -> Floats:
    """G(idct(sign(dct(m)))^2) (Xu et al. 2015, eq. 2), block by block."""
    frames = len(samples) // HOP + 1
    kept = SALIENCY_BLOCK_FRAMES - 2 * SALIENCY_MARGIN_FRAMES
    curve = np.empty(frames, np.float32)
    for wanted in range(0, frames, kept):
        # Every block comes out equally strong, so the last must not be mostly padding.
        first = max(min(wanted, frames - kept), 0)
        start = (first - SALIENCY_MARGIN_FRAMES) * HOP - HOP // 2
        block = excerpt(samples, start, start + SALIENCY_BLOCK_FRAMES * HOP)
        signature = _signature(block)
        power = np.square(signature).reshape(-1, HOP).mean(axis=1)
        curve[first : first + kept] = power[SALIENCY_MARGIN_FRAMES:][: min(kept, frames)]
    return smooth(curve, seconds=SALIENCY_SECONDS)


def _signature(block: Floats) -> Floats:
    """idct(sign(dct(block))), by the FFT of its mirror image: four times as fast as OpenCV's."""
    turn = _half_sample_turn(len(block))
    cosines = (np.fft.rfft(np.concatenate([block, block[::-1]])) * turn.conj()).real
    return np.fft.irfft(np.sign(cosines) * turn, norm="ortho")[: len(block)]


@cache
def _half_sample_turn(count: int) -> NDArray[np.complex64]:
    return np.asarray(np.exp(0.5j * np.pi * np.arange(count + 1) / count), np.complex64)


def _peaks(saliency: Floats) -> Flags:
    reach = round(PEAK_SPACING_SECONDS * CURVE_RATE)
    around = sliding_window_view(np.pad(saliency, reach), 2 * reach + 1)
    peaks: Flags = (saliency > around[:, :reach].max(axis=1)) & (saliency >= around.max(axis=1))
    return peaks


def _tempo(beats: Floats) -> float:
    span = min(4, len(beats) - 1)  # over a bar, the rounding of single beats matters less
    return float(60 * span / np.median(beats[span:] - beats[:-span]))


def _to_unit(curve: Floats) -> Floats:
    return curve / curve.max() if curve.any() else curve
