"""Where a voice is heard, by the Silero detector that faster-whisper ships."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid.arrays import Floats
from promovid.models import infer
from promovid.models.registry import SILERO

VOICE_RATE = 16_000
# The detector takes steps of 32 ms, each with the end of the step before.
STEP, CONTEXT = 512, 64
STATE_SHAPE = (1, 1, 128)


def voice_chances(samples: Floats) -> Floats:
    """For each whole `STEP` of mono samples at `VOICE_RATE`, the chance that a voice is in it."""
    steps = sliding_window_view(np.pad(samples, (CONTEXT, 0)), CONTEXT + STEP)[::STEP]
    state = np.zeros(STATE_SHAPE, np.float32)
    return np.ravel(infer(SILERO, input=steps.astype(np.float32), h=state, c=state)[0])
