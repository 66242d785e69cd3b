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
EDGE_FRAMES = 5  # those whose flux sees past an end of the file
BLOCK_FRAMES = 256  # a block's spectrum stays in the processor's cache

# Bands this narrow show a change of note that is no louder than the last, as in legato playing.
MEL_BANDS = 120
# Loudness is summed over groups of bands about as wide as the ear's critical bands.
BANDS_PER_GROUP = 3
BASS_GROUPS = 4  # up to about 250 Hz
# Bands are compressed logarithmically from this fraction of the loudest one upwards.
KNEE = 0.01
# Stevens' law: loudness grows as this power of sound pressure.
LOUDNESS_EXPONENT = 0.6

# Low semitones are told apart only in a long window (0.2 s), which needs few samples and frames.
PITCH_DECIMATION = 3
PITCH_WINDOW = 1440
PITCH_STRIDE = 7  # in frames
PITCHES = np.arange(36, 96)  # MIDI notes: five octaves from C2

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
    chroma: Floats  # (frames, 12), from C
    bass_onsets: Floats  # the onsets of the bass alone


def hear(samples: Samples) -> Hearing:
    bass, loudness = np.empty((2, len(samples) // HOP + 1), np.float32)
    loudest = 0.0
    with Spool(MEL_BANDS) as all_bands:
        for frames, bands in _mel_spectra(samples):
            all_bands.write(frames.start, bands.T)
            groups = np.sum([bands[:, n::BANDS_PER_GROUP] for n in range(BANDS_PER_GROUP)], axis=0)
            bass[frames] = groups[:, :BASS_GROUPS].sum(axis=1)
            loudness[frames] = (groups**LOUDNESS_EXPONENT).sum(axis=1)
            loudest = max(loudest, float(bands.max()))
        flux = np.hstack(list(_flux(all_bands, KNEE * loudest + 1e-12)))
    chroma = np.repeat(np.vstack(list(_chroma(samples))), PITCH_STRIDE, axis=0)[: len(bass)]
    return Hearing(_onsets(flux[0]), bass, loudness, chroma, _onsets(flux[1]))


def smooth(curve: Floats, *, seconds: float) -> Floats:
    """A Gaussian filter whose standard deviation is `seconds`."""
    row = np.asarray(curve, np.float32)[None]
    return np.ravel(cv2.GaussianBlur(row, (0, 1), seconds * CURVE_RATE)).astype(np.float32)


def levelled(curve: Floats, *, seconds: float) -> Floats:
    """The curve against its local level, so that a quiet passage counts as much as a loud one."""
    level = np.sqrt(smooth(curve**2, seconds=seconds))
    return np.asarray(curve / (level + 0.2 * level.mean() + 1e-9), np.float32)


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


def _mel_spectra(samples: Samples) -> Iterator[tuple[slice, Floats]]:
    """Blocks of frames, with the mel bands of each frame."""
    filters = _mel_filters(np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)).T.astype(np.float32)
    taper = np.hanning(WINDOW).astype(np.float32)
    count = len(samples) // HOP + 1
    for first in range(0, count, BLOCK_FRAMES):
        stop = min(first + BLOCK_FRAMES, count)
        part = excerpt(samples, first * HOP - WINDOW // 2, (stop - 1) * HOP + WINDOW // 2)
        frames = sliding_window_view(part, WINDOW)[::HOP] * taper
        yield slice(first, stop), np.abs(np.fft.rfft(frames, norm="forward")) @ filters


def _flux(all_bands: Spool, knee: float) -> Iterator[Floats]:
    """How far the compressed bands have risen over two frames: all, and those of the bass."""
    level = np.zeros((MEL_BANDS, 2), np.float32)
    for first in range(0, len(all_bands), BLOCK_FRAMES):
        bands = all_bands[first : first + BLOCK_FRAMES]
        level = np.hstack([level[:, -2:], np.log1p(bands / knee)])
        rise = np.maximum(level[:, 2:] - level[:, :-2], 0)
        yield np.array([rise.mean(axis=0), rise[: BASS_GROUPS * BANDS_PER_GROUP].mean(axis=0)])


def _onsets(flux: Floats) -> Floats:
    # Sound that is cut off at either end of the file must not outweigh the notes within it.
    if len(inside := flux[EDGE_FRAMES:-EDGE_FRAMES]):
        flux = np.minimum(flux, inside.max())
    onsets: Floats = np.maximum(flux - smooth(flux, seconds=0.2), 0)
    return onsets


def _chroma(samples: Samples) -> Iterator[Floats]:
    """Blocks of pitch classes, one row for the middle of every PITCH_STRIDE frames."""
    filters = _pitch_filters(np.fft.rfftfreq(PITCH_WINDOW, PITCH_DECIMATION / SAMPLE_RATE))
    taper = np.hanning(PITCH_WINDOW).astype(np.float32)
    step, span = PITCH_STRIDE * HOP, PITCH_WINDOW * PITCH_DECIMATION
    count = len(samples) // step + 1
    for first in range(0, count, BLOCK_FRAMES):
        start = first * step + PITCH_STRIDE // 2 * HOP - span // 2
        part = excerpt(samples, start, start + (min(BLOCK_FRAMES, count - first) - 1) * step + span)
        low = np.sum([part[n::PITCH_DECIMATION] for n in range(PITCH_DECIMATION)], axis=0)
        frames = sliding_window_view(low, PITCH_WINDOW)[:: step // PITCH_DECIMATION] * taper
        notes = np.sqrt(np.abs(np.fft.rfft(frames, norm="forward")) ** 2 @ filters)
        yield notes.reshape(len(notes), -1, 12).sum(axis=1)


def _mel_filters(hertz: Floats) -> Floats:
    edges = np.geomspace(700 + 25, 700 + 10_000, MEL_BANDS + 2) - 700
    filters = np.array([np.interp(hertz, e, [0, 1, 0]) for e in sliding_window_view(edges, 3)])
    normalised: Floats = filters / filters.sum(axis=1, keepdims=True)
    return normalised


def _pitch_filters(hertz: Floats) -> Floats:
    notes = 69 + 12 * np.log2(np.maximum(hertz, 1) / 440)
    return np.asarray(np.maximum(1 - np.abs(notes[:, None] - PITCHES), 0), np.float32)
