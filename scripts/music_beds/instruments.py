"""Instruments. Pitched ones are sums of sines below Nyquist, so nothing aliases.

A pitched instrument maps (MIDI pitch, seconds held) to samples; a drum takes no arguments.
Samples are shaped (n,) or (2, n).
"""

from functools import cache

import numpy as np
from scipy import signal

RATE = 48_000
TOP_PARTIAL_HZ = 12_000  # Higher partials only add harshness under the cymbals.


def hertz(pitch):
    return 440 * 2 ** ((pitch - 69) / 12)


def times(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def filtered(samples, kind, corner_hz):
    return signal.sosfilt(signal.butter(2, corner_hz, kind, fs=RATE, output="sos"), samples)


def sine(frequency, t, phase=0.0):
    return np.sin((2 * np.pi * (frequency * t % 1) + phase).astype(np.float32))


def glide(frequencies):
    """A sine that follows one frequency for each sample."""
    return np.sin(2 * np.pi * np.cumsum(frequencies) / RATE)


def envelope(t, attack, release):
    """Start and end at zero, so that no note clicks."""
    ramps = np.minimum(t / attack, 1) * np.minimum((t[-1] - t) / release, 1)
    return np.sin(ramps * np.pi / 2) ** 2


def harmonics(frequency, most):
    return range(1, min(most, int(TOP_PARTIAL_HZ / frequency)) + 1)


def noise(t, low_hz, high_hz, *, seed):
    white = np.random.default_rng(seed).normal(size=(2, len(t)))
    return filtered(white + white.mean(axis=0), "bandpass", (low_hz, high_hz))


def detuned_saws(pitch, t, cutoff_hz):
    """Three saws a side through a low-pass whose cutoff may move."""
    rng = np.random.default_rng(pitch)
    out = np.zeros((2, len(t)))
    for k in harmonics(hertz(pitch), 28):
        frequency = k * hertz(pitch)
        gain = 1 / (k * np.sqrt(1 + (frequency / cutoff_hz) ** 4))
        centre = 1.5 * sine(frequency, t)
        for side, detunes in enumerate([(-11, 6), (-5, 12)]):
            voices = (sine(frequency * 2 ** (c / 1200), t, rng.uniform(0, 6.28)) for c in detunes)
            out[side] += gain * (centre + sum(voices))
    return out


@cache
def pad(pitch, held):
    t = times(held + 0.35)
    return detuned_saws(pitch, t, 1500) * envelope(t, 0.2, 0.5)


@cache
def saw_pluck(pitch, held):
    t = times(held + 0.12)
    saws = detuned_saws(pitch, t, 900 + 6000 * np.exp(-t / 0.11))
    return saws * np.exp(-t / 0.3) * envelope(t, 0.003, 0.12)


@cache
def saw_ring(pitch, held):
    """Struck like the pluck but as long as the pad, for a last chord."""
    t = times(held)
    saws = detuned_saws(pitch, t, 700 + 3500 * np.exp(-t / 0.4))
    return saws * np.exp(-t / 0.9) * envelope(t, 0.004, 0.3)


def string(pitch, t, *, struck_at, tilt, decay, stiffness):
    """A pair of stiff strings: stretched partials, the high ones dying first."""
    out = np.zeros((2, len(t)))
    for k in harmonics(hertz(pitch), 22):
        frequency = k * hertz(pitch) * np.sqrt(1 + stiffness * k * k)
        fall = np.exp(-t * (1 + frequency / 900) / decay)
        gain = abs(np.sin(np.pi * k * struck_at)) / k**tilt * (0.6 * fall**3 + 0.4 * fall)
        first, second = sine(frequency * 0.9994, t, k), sine(frequency * 1.0006, t, k)
        out += gain * np.stack([first + 0.35 * second, second + 0.35 * first])
    return out


@cache
def piano(pitch, held):
    t = times(held + 0.15)
    tone = string(pitch, t, struck_at=0.13, tilt=1.45, decay=2.2, stiffness=1.5e-4)
    hammer = 0.1 * noise(t, 200, 2500, seed=pitch) * np.exp(-t / 0.01)
    return (tone + hammer) * envelope(t, 0.002, 0.15)


@cache
def guitar(pitch, held):
    t = times(held + 0.3)
    tone = string(pitch, t, struck_at=0.21, tilt=1.3, decay=1.3, stiffness=3e-5)
    return tone * envelope(t, 0.003, 0.3)


@cache
def electric_piano(pitch, held):
    t, frequency = times(held + 0.15), hertz(pitch)
    bark = (0.5 + 1.2 * np.exp(-t / 0.3)) * sine(frequency, t)
    tone = sine(frequency, t, bark) + 0.07 * sine(8 * frequency, t) * np.exp(-t / 0.07)
    tremolo = 1 + 0.25 * np.outer([1, -1], sine(3.2, t))
    return tone * tremolo * np.exp(-t / 1.5) * envelope(t, 0.003, 0.15)


@cache
def mallet(pitch, held):
    t = times(held + 0.6)
    modes = [(1, 1, 0.5), (2, 0.3, 0.3), (3, 0.1, 0.15), (4, 0.25, 0.08), (8, 0.05, 0.03)]
    tone = sum(g * sine(k * hertz(pitch), t) * np.exp(-t / decay) for k, g, decay in modes)
    return tone * envelope(t, 0.002, 0.5)


def bass(pitch, held, cutoff_hz):
    """Keeps enough overtones to be heard on a phone."""
    t, root = times(held), hertz(pitch)
    cutoff = cutoff_hz * (0.45 + np.exp(-t / 0.09))
    tone = sum(
        sine(k * root, t) / (k * np.hypot(1, (k * root / cutoff) ** 2)) for k in range(1, 30)
    )
    return tone * np.exp(-t / 1.6) * envelope(t, 0.006, 0.04)


@cache
def round_bass(pitch, held):
    return bass(pitch, held, 400)


@cache
def saw_bass(pitch, held):
    return bass(pitch, held, 950)


def kick(*, punch=1.0):
    t = times(0.3)
    sweep = 50 + 110 * np.exp(-t / 0.025) + 350 * punch * np.exp(-t / 0.004)
    body = glide(sweep) * np.exp(-t / 0.085)
    beater = 0.2 * punch * noise(t, 1500, 6000, seed=1)[0] * np.exp(-t / 0.006)
    return (np.tanh(1.6 * body) + beater) * envelope(t, 0.0007, 0.1)


def tom(frequency):
    t = times(0.35)
    sweep = frequency * (1 + 0.5 * np.exp(-t / 0.04))
    shell = glide(sweep) * np.exp(-t / 0.09) + 0.5 * glide(1.6 * sweep) * np.exp(-t / 0.05)
    stick = 0.5 * noise(t, 500, 4000, seed=6) * np.exp(-t / 0.012)
    return (shell + stick) * envelope(t, 0.001, 0.1)


def clap():
    t = times(0.3)
    hands = sum((t >= at) * np.exp(-abs(t - at) / 0.004) for at in (0, 0.009, 0.018))
    room = 0.6 * (t >= 0.018) * np.exp(-t / 0.055)
    return noise(t, 900, 4500, seed=2) * (hands + room) * envelope(t, 0.0005, 0.1)


def snare():
    t = times(0.28)
    shell = (sine(190, t) + 0.5 * sine(335, t)) * np.exp(-t / 0.03)
    wires = noise(t, 1000, 6500, seed=3) * np.exp(-t / 0.05)
    return (0.7 * shell + wires) * envelope(t, 0.001, 0.1)


def snap():
    t = times(0.15)
    knock = 0.35 * (sine(880, t) + sine(1650, t)) * np.exp(-t / 0.008)
    return (knock + noise(t, 1500, 5000, seed=4) * np.exp(-t / 0.018)) * envelope(t, 0.0005, 0.05)


def cymbal(decay, *, low_hz=7000, attack=0.001):
    t = times(6 * decay)
    return noise(t, low_hz, 13_000, seed=5) * np.exp(-t / decay) * envelope(t, attack, decay)
