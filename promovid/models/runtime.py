"""One onnxruntime session for each model in a process."""

import os
import threading
from functools import cache
from typing import Any

from promovid import cores
from promovid.arrays import Floats, Pixels
from promovid.models.registry import MODELS, Model
from promovid.models.store import prepare

# Sharing one picture among threads wastes a sixth of their time, so callers run this many pictures
# side by side, and only further cores share.
PICTURES_AT_ONCE = 4

# Official builds of onnxruntime report to Microsoft unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_opening = {model: threading.Lock() for model in MODELS}


def infer(model: Model, pixels: Pixels) -> list[Floats]:
    """The model's outputs for one 224x224 RGB picture."""
    return [output[0] for output in _session(model).run(None, {"pixels": pixels})]


def _session(model: Model) -> Any:
    with _opening[model]:
        return _open(model)


@cache
def _open(model: Model) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = max(cores.available() // PICTURES_AT_ONCE, 1)
    # Spinning threads would take cores from the decoders and the encoder.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3  # errors only
    # Its fallback would only try the CPU again, after a banner on stdout that spoils --json.
    return onnxruntime.InferenceSession(
        prepare(model), options, ["CPUExecutionProvider"], enable_fallback=False
    )
