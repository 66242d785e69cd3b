"""Sound effects for cuts and titles. Noise and glides only, so that they sit in any key."""

import numpy as np
from scipy import signal

from . import mixing
from .instruments import RATE, envelope, filtered, glide, noise, times

PEAK_DBTP = -3  # Leaves room for the overshoot of Opus.


def at_peak(audio):
    return audio * 10 ** (PEAK_DBTP / 20) / mixing.true_peaks(audio).max()


def air(t, centre_hz, *, octaves, seed):
    """Noise of unit power in a band, `octaves` wide on each side, whose centre moves."""
    transform = signal.ShortTimeFFT.from_window("hann", RATE, 1024, 768)
    spectrum = transform.stft(noise(t, 40, 14_000, seed=seed))
    centres = np.interp(transform.t(len(t)), t, centre_hz)
    band = np.exp(-0.5 * (np.log2((transform.f[:, None] + 1) / centres) / octaves) ** 2)
    out = transform.istft(spectrum * band / np.linalg.norm(band, axis=0), k1=len(t))
    return out / out.std()


def hit():
    """An impact on the first sample: a sub drop, a body that a phone can play, a dark tail."""
    t = times(3)
    sub = glide(30 + 42 * np.exp(-t / 0.35) + 130 * np.exp(-t / 0.025)) * np.exp(-t / 0.5)
    body = air(t, 200 + 450 * np.exp(-t / 0.08), octaves=0.9, seed=11) * np.exp(-t / 0.17)
    crack = noise(t, 900, 6000, seed=12) * np.exp(-t / 0.018)
    strike = np.tanh(0.9 * sub + 0.6 * body + 0.8 * crack) * (0.65 + 0.35 * np.exp(-t / 0.08))
    tail = air(t, 170 + 380 * np.exp(-t / 0.7), octaves=0.9, seed=13) * np.exp(-t / 0.9)
    room = filtered(mixing.hall(strike, 3), "lowpass", 2500)
    out = filtered(strike + 0.08 * tail + 0.5 * room, "highpass", 25)
    return at_peak(out * envelope(t, 0.0008, 0.9))


def riser():
    """Climbs in pitch, level and flutter to its last sample."""
    t = times(2)
    climb = t / t[-1]
    rush = air(t, 300 * 11 ** (climb**1.4), octaves=0.9, seed=21)
    whistle = air(t, 250 * 7 ** (climb**1.6), octaves=0.13, seed=22)
    rumble = air(t, 90 * 3**climb, octaves=0.6, seed=23)
    flutter = 1 + 0.6 * (1 - climb) * glide(5 + 18 * climb**2)
    swell = 10 ** (-26 / 20 * (1 - climb**1.3)) * (1 + 0.4 * climb**24)
    return at_peak(
        (rush * flutter + 0.5 * whistle + 0.5 * rumble) * swell * envelope(t, 0.3, 0.008)
    )


def whoosh():
    """Air that passes from left to right, nearest at 0.3 s."""
    t = times(0.6)
    nearness = 1 / (1 + ((t - 0.3) / 0.075) ** 2)
    breath = air(t, 450 + 1100 * nearness, octaves=0.75, seed=31)
    breath += 0.4 * air(t, 380 - 300 * t, octaves=0.5, seed=32)
    angle = np.pi / 4 + 0.6 * np.tanh((t - 0.3) / 0.1)
    pan = np.stack([np.cos(angle), np.sin(angle)])
    return at_peak(breath * pan * nearness * envelope(t, 0.2, 0.2))


def tick():
    """A rounded pop, which falls too fast to have a pitch."""
    t = times(0.15)
    pop = glide(240 + 750 * np.exp(-t / 0.011)) * np.exp(-t / 0.013)
    touch = 0.3 * noise(t, 700, 3000, seed=41) * np.exp(-t / 0.006)
    return at_peak((pop + touch) * envelope(t, 0.001, 0.08))
