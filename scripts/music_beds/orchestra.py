"""Orchestral instruments, called as those in `instruments` are.

A section is several players, each reading one band-limited cycle at a pitch that wanders.
"""

from functools import cache
from itertools import cycle

import numpy as np
from scipy import signal

from .instruments import (
    RATE,
    envelope,
    filtered,
    glide,
    harmonics,
    hertz,
    noise,
    sine,
    string,
    times,
)

CYCLE_SAMPLES = 2**16  # Long enough to be read without interpolation.
# Gain in dB against frequency. Strings: wood, a dip where they would be nasal, the bridge's hill.
STRING_BODY = {60: -5, 190: 0, 290: 2, 480: 1, 800: 0, 1400: -4, 2500: 1, 4000: -5, 12_000: -24}
BRASS_BELL = {60: -12, 200: -3, 500: 2, 1200: 6, 2500: 3, 5000: -9, 12_000: -36}


def in_turn(instrument):
    """Rotate through five takes, because one take repeated sounds like a machine."""
    takes = cycle(range(5))
    return lambda pitch, held: instrument(pitch, held, next(takes))


def coloured(samples, response_db):
    """Fixed resonances, across which vibrato moves each partial."""
    grid = np.linspace(0, RATE / 2, 513)
    gains = 10 ** (np.interp(grid, list(response_db), list(response_db.values())) / 20)
    taps = signal.minimum_phase(signal.firwin2(1023, grid, gains**2, nfreqs=1025, fs=RATE))
    return signal.oaconvolve(samples, taps[None], axes=1)[:, : samples.shape[1]]


def wander(t, rng):
    """A slow random curve of about unit size."""
    return sum(sine(rng.uniform(0.3, 2.5), t, rng.uniform(0, 6.28)) for _ in range(3)) / 1.5


def player(pitch, cents, brightness, rng):
    """A rough saw whose upper partials come and go with `brightness` (0 to 1)."""
    k = np.array(harmonics(hertz(pitch), 90))
    partials = rng.lognormal(0, 0.3, len(k)) * np.exp(2j * np.pi * rng.random(len(k))) / k
    turns = np.cumsum(hertz(pitch) * 2 ** (cents / 1200)) / RATE
    position = (turns * CYCLE_SAMPLES).astype(int) % CYCLE_SAMPLES
    low, middle = (np.exp(-(k - 1) * hertz(pitch) / corner_hz) for corner_hz in (450, 1800))
    return sum(
        np.fft.irfft(np.r_[0, partials * band], CYCLE_SAMPLES, norm="forward")[position] * weight
        for band, weight in [(low, 1), (middle - low, brightness), (1 - middle, brightness**3)]
    )


def section(pitch, t, brightness, *, players, vibrato_cents, scoop_cents=0, take=0):
    """Players seated from left to right, each with a tuning and a vibrato of their own."""
    rng, out = np.random.default_rng([pitch, players, take]), np.zeros((2, len(t)))
    for angle in np.linspace(0.3, np.pi / 2 - 0.3, players):
        vibrato = sine(rng.uniform(4.8, 6.4), t, rng.uniform(0, 6.28) + wander(t, rng))
        cents = rng.uniform(-6, 6) + 3 * wander(t, rng)
        cents = cents + vibrato_cents * vibrato * np.minimum(0.3 + t / 0.4, 1)
        cents = cents - scoop_cents * rng.uniform(0.4, 1.4) * np.exp(-t / 0.03)
        tone = player(pitch, cents.astype(float), brightness, rng) * (1 + 0.1 * wander(t, rng))
        out += np.outer([np.cos(angle), np.sin(angle)], tone)
    # Players cancel each other by chance, which would make some notes of a tune drop out.
    return out / out.std()


def bowed(pitch, t, level, *, scratch, **playing):
    tone = section(pitch, t, 0.55 + 0.45 * level, **playing)
    rosin = noise(t, 1200, 7000, seed=[pitch, playing.get("take", 0)])
    return coloured((tone + scratch * rosin) * level, STRING_BODY)


@cache
def strings(pitch, held):
    t = times(held + 0.3)
    level = envelope(t, 0.1, 0.4) * (0.8 + 0.2 * np.sin(np.pi * t / t[-1]))
    return bowed(pitch, t, level, scratch=0.08, players=10, vibrato_cents=16, scoop_cents=15)


@cache
def staccato(pitch, held, take=0):
    t = times(min(held, 0.2) + 0.15)
    level = envelope(t, 0.008, 0.12) * np.exp(-t / 0.085)
    scratch = 0.08 + 0.6 * np.exp(-t / 0.015)
    return bowed(
        pitch, t, level, scratch=scratch, players=6, vibrato_cents=8, scoop_cents=-20, take=take
    )


@cache
def sforzando_strings(pitch, held):
    t = times(held)
    level = envelope(t, 0.01, 0.5) * (0.5 * np.exp(-t / 0.25) + 0.5 * np.exp(-t / 1.5))
    return bowed(pitch, t, level, scratch=0.1, players=10, vibrato_cents=14)


def blown(pitch, t, level, *, force):
    """Brass brightens as it gets louder, more than any other family."""
    tone = section(pitch, t, force * level, players=5, vibrato_cents=4, scoop_cents=45)
    breath = 0.04 * noise(t, 500, 2500, seed=pitch)
    return coloured((tone + breath) * level, BRASS_BELL)


@cache
def horns(pitch, held):
    t = times(held + 0.12)
    return blown(pitch, t, envelope(t, 0.045, 0.17) * (0.82 + 0.18 * np.exp(-t / 0.2)), force=0.8)


@cache
def brass_swell(pitch, held):
    t = times(held + 0.1)
    return blown(pitch, t, envelope(t, 0.05, 0.25) * (0.4 + 0.6 * (t / t[-1]) ** 1.3), force=1)


@cache
def sforzando_brass(pitch, held):
    t = times(held + 0.1)
    level = envelope(t, 0.015, 0.2) * (0.4 * np.exp(-t / 0.3) + 0.6 * np.exp(-t / 1.6))
    return blown(pitch, t, level, force=1.05)


@cache
def drone(pitch, held):
    """One steady voice: a section's beating would make the lowest octave come and go."""
    t = times(held + 0.1)
    tone = sum(sine(k * hertz(pitch), t) / k**1.4 for k in range(1, 9))
    return tone * envelope(t, 0.03, 0.15)


@cache
def felt_piano(pitch, held):
    """Pedalled, with a soundboard that rings behind the strings."""
    t = times(held + 0.5)
    tone = string(pitch, t, struck_at=0.12, tilt=1.35, decay=3, stiffness=2e-4)
    tone += 0.25 * noise(t, 120, 1400, seed=pitch) * np.exp(-t / 0.014)
    tone = filtered(tone * envelope(t, 0.002, 0.5), "lowpass", 3200)
    board = noise(t[:4800], 150, 3500, seed=7) * np.exp(-t[:4800] / 0.02)
    wood = signal.oaconvolve(tone, board / np.linalg.norm(board[0]), axes=1)[:, : len(t)]
    return (tone + 0.12 * wood) * envelope(t, 0.001, 0.05)


def taiko(frequency, decay):
    """Three drummers a few milliseconds apart, with the overtones of a round skin."""
    t, rng = times(5 * decay), np.random.default_rng(frequency)
    out = np.zeros((2, len(t)))
    for lag, size, sides in [(0, 1, [1, 1]), (190, 1.19, [0.7, 0.2]), (370, 1.37, [0.2, 0.7])]:
        sweep = frequency * size * (1 + 0.45 * np.exp(-t / 0.03))
        skin = sum(
            glide(ratio * sweep) * np.exp(-t * ratio / decay) / ratio
            for ratio in (1, 1.59, 2.14, 2.65, 3.16, 4.06, 5.13)
        )
        slap = 2.5 * noise(t, 180, 900, seed=rng) * np.exp(-t / (0.25 * decay))
        stick = 0.6 * noise(t, 1000, 4500, seed=rng) * np.exp(-t / 0.012)
        stroke = np.tanh(0.7 * (skin + slap + stick)) * envelope(t, 0.001, decay)
        out[:, lag:] += np.c_[sides] * stroke[:, : len(t) - lag]
    return out


def boom():
    t = times(3)
    sub = glide(36 + 25 * np.exp(-t / 0.2) + 70 * np.exp(-t / 0.02)) * np.exp(-t / 0.5)
    thud = 2 * noise(t, 120, 600, seed=8) * np.exp(-t / 0.09)
    return np.tanh(1.3 * sub + thud) * envelope(t, 0.002, 1)


def clock(frequency):
    t = times(0.08)
    wood = (sine(frequency, t) + 0.5 * sine(2.3 * frequency, t)) * np.exp(-t / 0.006)
    return (wood + noise(t, 2000, 7000, seed=9) * np.exp(-t / 0.005)) * envelope(t, 0.0005, 0.03)


def bronze(t):
    """A cymbal's wash: noise, and hundreds of unrelated modes that make it metal."""
    rng = np.random.default_rng(10)
    spectrum = np.zeros((2, len(t) // 2 + 1), complex)
    for side in spectrum:
        modes = (rng.uniform(400, 10_000, 500) * len(t) / RATE).astype(int)
        side[modes] = np.exp(2j * np.pi * rng.random(500))
    metal, wash = np.fft.irfft(spectrum, len(t)), noise(t, 2000, 10_000, seed=10)
    return filtered(metal / metal.std() + wash / wash.std(), "lowpass", 8000)


def crash():
    t = times(4)
    metal = bronze(t)
    ring = 0.6 * metal * np.exp(-t / 0.35) + filtered(metal, "lowpass", 4000) * np.exp(-t / 0.9)
    return ring * envelope(t, 0.002, 1)


def cymbal_swell(seconds):
    """A roll with soft sticks, which brightens as it grows."""
    t = times(seconds)
    metal, growth = bronze(t), t / t[-1]
    roll = filtered(metal, "lowpass", 2500) * growth**2 + 0.6 * metal * growth**5
    return roll * envelope(t, 0.1, 0.04)
