"""What is heard in each hundredth of a second of music, and exactly when its notes start."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid.arrays import Floats
from promovid.media.spool import Spool

Samples = Floats | Spool

SAMPLE_RATE = 22050
HOP = 225
CURVE_RATE = SAMPLE_RATE // HOP  # point i of any curve is centred on i / CURVE_RATE seconds
WINDOW = 1024
BLOCK_FRAMES = 256  # a block's spectrum stays in the processor's cache

MEL_BANDS = 40
BASS_BANDS = 4  # up to about 250 Hz
# Beats are carried by kick drum and bass, off-beats by cymbals, which fill far more bands.
BASS_WEIGHT = 0.6
# Bands are compressed logarithmically from this fraction of the loudest one upwards.
KNEE = 0.003
# Stevens' law: loudness grows as this power of sound pressure.
LOUDNESS_EXPONENT = 0.6

# A spectrum sees a note as soon as it enters the window, about this long before it starts.
FLUX_LEAD_SECONDS = 0.004
ATTACK_REACH = round(0.03 * SAMPLE_RATE)
ATTACK_SPAN = round(0.006 * SAMPLE_RATE)
# Power that rises less steeply than this (5 dB) has no instant at which it starts.
SHARP_ATTACK = 3.0


@dataclass(frozen=True)
class Hearing:
    """Curves at CURVE_RATE."""

    onsets: Floats  # spectral flux above its local mean
    bass: Floats
    loudness: Floats
    chroma: Floats  # (frames, 12)


def hear(samples: Samples) -> Hearing:
    chroma = np.empty((len(samples) // HOP + 1, 12), np.float32)
    bass, loudness = np.empty((2, len(chroma)), np.float32)
    loudest = 0.0
    with Spool(MEL_BANDS) as all_bands:
        for frames, bands, pitches in _spectra(samples):
            all_bands.write(frames.start, bands.T)
            chroma[frames] = pitches
            bass[frames] = bands[:, :BASS_BANDS].sum(axis=1)
            loudness[frames] = (bands**LOUDNESS_EXPONENT).sum(axis=1)
            loudest = max(loudest, float(bands.max()))
        flux = np.concatenate(list(_flux(all_bands, KNEE * loudest + 1e-12)))
    return Hearing(np.maximum(flux - smooth(flux, seconds=0.2), 0), bass, loudness, chroma)


def smooth(curve: Floats, *, seconds: float) -> Floats:
    """A Gaussian filter whose standard deviation is `seconds`."""
    row = np.asarray(curve, np.float32)[None]
    return np.ravel(cv2.GaussianBlur(row, (0, 1), seconds * CURVE_RATE)).astype(np.float32)


def highest_near(curve: Floats, times: Floats, *, before: float, after: float) -> Floats:
    """The curve's maximum from `before` seconds ahead of each time to `after` seconds past it."""
    steps = np.arange(-round(before * CURVE_RATE), round(after * CURVE_RATE) + 1)
    frames = np.round(times * CURVE_RATE).astype(int)[:, None] + steps
    highest: Floats = curve.take(frames, mode="clip").max(axis=1)
    return highest


def excerpt(samples: Samples, start: int, stop: int) -> Floats:
    """`samples[start:stop]`, with silence beyond both ends."""
    part = np.zeros(stop - start, np.float32)
    inside = samples[max(start, 0) : max(stop, 0)]
    part[max(-start, 0) :][: len(inside)] = inside
    return part


def attack_time(samples: Samples, flux_time: float) -> float:
    """When the note behind a peak of the onset curve starts, from the samples themselves.

    The peak leads the note by an amount that depends on its loudness, so no constant removes it.
    """
    guess = flux_time + FLUX_LEAD_SECONDS
    centre, reach = round(guess * SAMPLE_RATE), ATTACK_REACH + ATTACK_SPAN
    slope = np.diff(excerpt(samples, centre - reach - 1, centre + reach))
    total = np.r_[0.0, np.cumsum(np.square(slope, dtype=float))]
    power = total[ATTACK_SPAN:] - total[:-ATTACK_SPAN]
    steepness = power[ATTACK_SPAN:] / (power[:-ATTACK_SPAN] + 0.05 * power.max() + 1e-20)
    if steepness.max() < SHARP_ATTACK:
        return guess
    return max(centre - ATTACK_REACH + int(steepness.argmax()), 0) / SAMPLE_RATE


def _spectra(samples: Samples) -> Iterator[tuple[slice, Floats, Floats]]:
    """Blocks of frames, with the mel bands and pitch classes of each frame."""
    hertz = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
    filters = np.vstack([_mel_filters(hertz), _pitch_filters(hertz)]).T.astype(np.float32)
    taper = np.hanning(WINDOW).astype(np.float32)
    count = len(samples) // HOP + 1
    for first in range(0, count, BLOCK_FRAMES):
        stop = min(first + BLOCK_FRAMES, count)
        part = excerpt(samples, first * HOP - WINDOW // 2, (stop - 1) * HOP + WINDOW // 2)
        frames = sliding_window_view(part, WINDOW)[::HOP] * taper
        block = np.abs(np.fft.rfft(frames, norm="forward")) @ filters
        yield slice(first, stop), block[:, :MEL_BANDS], block[:, MEL_BANDS:]


def _flux(all_bands: Spool, knee: float) -> Iterator[Floats]:
    """How far the compressed bands have risen over two frames."""
    level = np.zeros((MEL_BANDS, 2), np.float32)
    for bands in all_bands.blocks():
        level = np.hstack([level[:, -2:], np.log1p(bands / knee)])
        rise = np.maximum(level[:, 2:] - level[:, :-2], 0)
        yield (1 - BASS_WEIGHT) * rise.mean(axis=0) + BASS_WEIGHT * rise[:BASS_BANDS].mean(axis=0)


def _mel_filters(hertz: Floats) -> Floats:
    edges = np.geomspace(700 + 25, 700 + 10_000, MEL_BANDS + 2) - 700
    filters = np.array([np.interp(hertz, e, [0, 1, 0]) for e in sliding_window_view(edges, 3)])
    normalised: Floats = filters / filters.sum(axis=1, keepdims=True)
    return normalised


def _pitch_filters(hertz: Floats) -> Floats:
    pitched = (hertz > 150) & (hertz < 2000)
    semitone = np.round(12 * np.log2(np.maximum(hertz, 1) / 440)) % 12
    return np.array([pitched & (semitone == pitch) for pitch in range(12)], float)
