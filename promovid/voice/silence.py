"""Where a voice's sound begins and ends, and how loud it is."""

import numpy as np

from promovid.arrays import Flags, Floats
from promovid.media.audio import RATE

EDGE_SECONDS = 0.03
STEP_SAMPLES = RATE // 200
# Below the loudest moment. The voices' hiss lies at -45 dB and under, and an "f" at about -30.
SILENCE_DB = -40
# Sentences come out of the model up to 10 dB apart. This leaves room for their peaks.
SPEECH_RMS = 0.1
MAX_PEAK = 0.95


def heard_between(sound: Floats, start: float, end: float) -> tuple[float, float]:
    """These seconds without the silence at either end, or as they are if all is silent."""
    moments = np.flatnonzero(_audible(sound)) * STEP_SAMPLES / RATE
    within = moments[(moments >= start) & (moments < end)]
    if not len(within):
        return start, end
    return float(within[0]), min(float(within[-1]) + STEP_SAMPLES / RATE, end)


def quietest(sound: Floats, start: float, end: float) -> float:
    first, last = (int(second * RATE / STEP_SAMPLES) for second in (start, end))
    return (first + int(_power(sound)[first : last + 1].argmin())) * STEP_SAMPLES / RATE


def cut_out(sound: Floats, start: float, end: float) -> Floats:
    """With `EDGE_SECONDS` more at each end, whose outer half fades so that hiss does not click."""
    edge = round(EDGE_SECONDS * RATE)
    kept = np.pad(sound, edge)[round(start * RATE) : round(end * RATE) + 2 * edge]
    ramp = np.linspace(0, 1, edge // 2, dtype=np.float32)
    kept[: len(ramp)] *= ramp
    kept[-len(ramp) :] *= ramp[::-1]
    return kept


def levelled(sound: Floats) -> Floats:
    rms = np.sqrt(_power(sound)[_audible(sound)].mean())
    return np.asarray(sound * min(SPEECH_RMS / rms, MAX_PEAK / np.abs(sound).max()), np.float32)


def _audible(sound: Floats) -> Flags:
    power = _power(sound)
    return np.asarray(power >= power.max() * 10 ** (SILENCE_DB / 10))


def _power(sound: Floats) -> Floats:
    steps = np.pad(sound, (0, -len(sound) % STEP_SAMPLES)).reshape(-1, STEP_SAMPLES)
    return np.asarray(np.square(steps).mean(axis=1))
