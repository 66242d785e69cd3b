"""One session for each model in a process."""

import os
import threading
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from promovid import cores
from promovid.arrays import Floats
from promovid.models.registry import WHISPER, Model, PackagedModel
from promovid.models.store import prepare

# Sharing one picture among threads wastes a sixth of their time, so callers run this many pictures
# side by side, and only further cores share.
PICTURES_AT_ONCE = 4
# CTranslate2's own default. The decoder's steps are too small to share among more.
MAX_WHISPER_THREADS = 4
WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"
# Protobuf's keys for ValueInfoProto.name, GraphProto.output and ModelProto.graph. Importing onnx
# to write them would take longer than opening the model.
OUTPUT_KEYS = b"\x0a\x62\x3a"

# Official builds of onnxruntime report to Microsoft unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_opening: dict[Model | PackagedModel, threading.Lock] = {}


def infer(model: Model | PackagedModel, /, **inputs: NDArray[Any]) -> list[Floats]:
    """The model's outputs, for inputs of the names, types and shapes that it declares."""
    with _opening.setdefault(model, threading.Lock()):
        session = _open(model)
    return list(session.run(None, inputs))


@cache
def _open(model: Model | PackagedModel) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = max(cores.available() // PICTURES_AT_ONCE, 1)
    # Spinning threads would take cores from the decoders and the encoder.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3  # errors only
    path = _graph_path(model)
    options.add_session_config_entry(WEIGHTS_FOLDER, str(path.parent))
    graph = path.read_bytes() + b"".join(map(_output, getattr(model, "taps", ())))
    # Its fallback would only try the CPU again, after a banner on stdout that spoils --json.
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], enable_fallback=False
    )


def _output(name: str) -> bytes:
    """A ModelProto that holds one output. Protobuf merges it into the model that it follows."""
    message = name.encode()
    for key in OUTPUT_KEYS:
        message = bytes([key, len(message)]) + message
    return message


def _graph_path(model: Model | PackagedModel) -> Path:
    if isinstance(model, Model):
        return prepare(model)["onnx"]
    from importlib.metadata import distribution

    return Path(str(distribution(model.package).locate_file(model.path)))


def whisper() -> Any:
    """faster-whisper's `WhisperModel`."""
    with _opening.setdefault(WHISPER, threading.Lock()):
        return _open_whisper()


@cache
def _open_whisper() -> Any:
    from faster_whisper import WhisperModel

    # Given the files themselves, it never asks the hub for anything.
    files = {ending: path.read_bytes() for ending, path in prepare(WHISPER).items()}
    threads = min(cores.available(), MAX_WHISPER_THREADS)
    return WhisperModel(WHISPER.name, "cpu", compute_type="int8", cpu_threads=threads, files=files)
