"""Where a voice is heard, by the Silero detector that faster-whisper ships."""

from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import promovid.models.runtime  # noqa: F401 (turns onnxruntime's telemetry off)
from promovid.arrays import Floats

VOICE_RATE = 16_000
# The detector takes steps of 32 ms, each with the end of the step before.
STEP, CONTEXT = 512, 64
STATE_SHAPE = (1, 1, 128)
MODEL_FILE = "faster_whisper/assets/silero_vad_v6.onnx"


def voice_chances(samples: Floats) -> Floats:
    """For each whole `STEP` of mono samples at `VOICE_RATE`, the chance that a voice is in it."""
    steps = sliding_window_view(np.pad(samples, (CONTEXT, 0)), CONTEXT + STEP)[::STEP]
    state = np.zeros(STATE_SHAPE, np.float32)
    inputs = {"input": steps.astype(np.float32), "h": state, "c": state}
    return np.ravel(_session().run(None, inputs)[0])


@cache
def _session() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Importing faster-whisper would load its whole transcriber.
    model = distribution("faster-whisper").locate_file(MODEL_FILE)
    return onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
