"""One onnxruntime session for each model in a process."""

import os
import threading
from functools import cache
from typing import Any

from promovid import cores
from promovid.analysis.models.catalogue import MODELS, Model
from promovid.analysis.models.store import prepare
from promovid.arrays import Floats, Pixels

# One picture's matrices are too small to share among more; further cores take further pictures.
MAX_THREADS_A_PICTURE = 4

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
    options.intra_op_num_threads = min(cores.available(), MAX_THREADS_A_PICTURE)
    # Spinning threads would take cores from the decoders and the encoder.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3  # errors only
    # Its fallback would only try the CPU again, after a banner on stdout that spoils --json.
    return onnxruntime.InferenceSession(
        prepare(model), options, ["CPUExecutionProvider"], enable_fallback=False
    )
