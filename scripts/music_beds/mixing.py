"""Rooms, echo, loudness (ITU-R BS.1770) and mastering, on arrays shaped (2, n)."""

import numpy as np
from scipy import ndimage, signal

from .instruments import RATE, envelope, filtered, times

TARGET_LUFS = -14
CEILING_DBTP = -3.5  # Opus overshoots by over a decibel, and the files must stay under -1.5.
DAMPING_DB = 22  # With its own decay, this takes a last chord down some 45 dB.
K_WEIGHTING = [
    [1.53512486, -2.69169619, 1.19839281, 1, -1.69065929, 0.73248077],
    [1, -2, 1, 1, -1.99004745, 0.99007225],
]
# Band in hertz, gain, and share of the decay time: air absorbs the treble.
HALL_BANDS = [
    ((120, 500), 0.9, 1),
    ((500, 1800), 1, 0.9),
    ((1800, 4500), 0.8, 0.6),
    ((4500, 10_000), 0.5, 0.35),
]


def loudness_lufs(audio):
    power = (signal.sosfilt(K_WEIGHTING, audio) ** 2).sum(axis=0)
    blocks = ndimage.uniform_filter1d(power, int(0.4 * RATE))[:: RATE // 10]
    blocks = blocks[blocks > 1e-7]
    return -0.691 + 10 * np.log10(blocks[blocks > blocks.mean() / 10].mean())


def at_loudness(audio, lufs):
    return audio * 10 ** ((lufs - loudness_lufs(audio)) / 20)


def reverb(audio, decay_seconds):
    """Convolve with decaying noise whose treble dies first."""
    t = times(decay_seconds)
    white = np.random.default_rng(0).normal(size=(2, len(t)))
    fall = 10 ** (-3 * t / decay_seconds)
    response = filtered(white, "bandpass", (250, 3000)) * fall
    response += 0.6 * filtered(white, "bandpass", (3000, 9000)) * fall**2
    response *= envelope(t, 0.04, 0.1)
    response *= 0.5 / np.linalg.norm(response[0])
    return signal.oaconvolve(audio, response, axes=1)[:, : audio.shape[1]]


def hall(audio, decay_seconds):
    """A larger, darker room than `reverb`: the walls answer late, and the bass rings too."""
    t, rng = times(decay_seconds), np.random.default_rng(1)
    response = np.zeros((2, len(t)))
    for band_hz, gain, life in HALL_BANDS:
        band = filtered(rng.normal(size=response.shape), "bandpass", band_hz)
        response += gain * band * 10 ** (-3 * t / (life * decay_seconds))
    response = np.pad(response * envelope(t, 0.05, 0.3), [(0, 0), (RATE // 50, 0)])
    response *= 0.5 / np.linalg.norm(response[0])
    return signal.oaconvolve(audio, response, axes=1)[:, : audio.shape[1]]


def echo(audio, delay_seconds):
    """Three darker repeats on alternate sides."""
    out, dark = np.zeros_like(audio), filtered(audio.mean(axis=0), "lowpass", 3000)
    for repeat in (1, 2, 3):
        lag = round(repeat * delay_seconds * RATE)
        out[repeat % 2, lag:] += 0.5 ** (repeat - 1) * dark[:-lag]
    return out


def sidechain(length, kick_samples):
    """From 0 to 1: how far other parts should give way to the kick."""
    t = times(0.26)
    dip, out = envelope(t, 0.006, 0.23), np.zeros(length)
    for start in kick_samples:
        span = out[start : start + len(t)]
        np.maximum(span, dip, out=span)
    return out


def ring_out(length, start):
    """A gain that lets the last chord speak, then damps it to silence at the last sample."""
    t = times((length - start) / RATE)
    damping = 10 ** (-DAMPING_DB / 20 * (t / t[-1]) ** 1.7) * np.minimum((t[-1] - t) / 0.25, 1)
    return np.concatenate([np.ones(start), damping])


def true_peaks(audio):
    """The highest level around each sample, found by oversampling."""
    return np.abs(signal.resample_poly(audio, 4, 1, axis=1)).max(axis=0).reshape(-1, 4).max(axis=1)


def limit(audio):
    """A look-ahead limiter on the peaks of the oversampled signal."""
    gain = 1 / np.maximum(1, true_peaks(audio) / 10 ** (CEILING_DBTP / 20))
    window = RATE // 100 + 1
    return audio * ndimage.uniform_filter1d(ndimage.minimum_filter1d(gain, 2 * window), window)


def master(audio):
    treble = signal.lfilter(*signal.butter(1, 2500, "highpass", fs=RATE), audio)
    audio = audio + 0.8 * treble  # A 5 dB shelf: the instruments are dark on their own.
    audio = filtered(audio, "highpass", 30) * envelope(times(audio.shape[1] / RATE), 0.001, 0.05)
    for _ in range(2):  # Limiting costs loudness; the second pass makes it up.
        audio = limit(at_loudness(audio, TARGET_LUFS))
    return audio
