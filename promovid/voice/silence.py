"""Where a voice's sound begins and ends."""

import numpy as np

from promovid.arrays import Flags, Floats
from promovid.media.audio import RATE

EDGE_SECONDS = 0.03
STEP = RATE // 200
SILENCE_DB = -45


def audible(sound: Floats) -> Flags:
    power = np.square(np.pad(sound, (0, -len(sound) % STEP))).reshape(-1, STEP).mean(axis=1)
    return power >= power.max() * 10 ** (SILENCE_DB / 10)


def trimmed(sound: Floats) -> tuple[Floats, float]:
    edge = round(EDGE_SECONDS * RATE)
    heard = np.flatnonzero(audible(sound))
    start, stop = heard[0] * STEP, (heard[-1] + 1) * STEP
    return np.pad(sound, edge)[start : stop + 2 * edge], (start - edge) / RATE
