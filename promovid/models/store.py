"""The model folder: filled on first use, safe for many processes, and mended after damage.

A model is two files, NAME.onnx and NAME.weights. The graph ends with a checksum of both, so a pair
that is cut short, corrupted or half replaced is never run.
"""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from promovid import progress
from promovid.errors import PromovidError
from promovid.files.atomic import PARTIAL_SUFFIX, atomic_write
from promovid.models.registry import MODELS, Model

GRAPH_VERSION = 2  # raise it, and PERCEPTION_VERSION, when a graph changes
# Protobuf's key and length for an 8-byte ModelProto.doc_string: the sealed file is still ONNX.
SEAL_PREFIX = b"\x32\x08"
SEAL_BYTES = len(SEAL_PREFIX) + 8
READ_BYTES = 1 << 20


def folder() -> Path:
    default = platformdirs.user_cache_path("promovid") / "models"
    return Path(os.environ.get("PROMOVID_MODELS") or default)


def prepare_models() -> list[Path]:
    """Fetch and convert the models that are missing or damaged; return all their files."""
    graphs = [prepare(model) for model in MODELS]
    return [path for graph in graphs for path in (graph, _weights_path(graph))]


def prepare(model: Model) -> Path:
    """The path of a sound graph. Once there is one, this needs no network and writes nothing."""
    path = folder() / f"{model.name}-{model.revision[:8]}-v{GRAPH_VERSION}.onnx"
    if not _is_sound(path):
        with _sole_writer(path):
            if not _is_sound(path):  # else another process made it while this one waited
                _make(model, path)
    return path


def _weights_path(graph: Path) -> Path:
    return graph.with_suffix(".weights")


def _seal(graph: bytes, weights: Path) -> bytes:
    checksum = zlib.crc32(graph)
    with weights.open("rb") as file:
        while block := file.read(READ_BYTES):
            checksum = zlib.crc32(block, checksum)
    return SEAL_PREFIX + b"%08x" % checksum


def _is_sound(path: Path) -> bool:
    try:
        sealed = path.read_bytes()
        return sealed[-SEAL_BYTES:] == _seal(sealed[:-SEAL_BYTES], _weights_path(path))
    except OSError:
        return False


@contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path.parent / ".lock").acquire()
    except OSError as error:
        raise PromovidError(
            f"{path}: is missing or damaged, and its folder cannot be written ({error.strerror})."
            " Run `promovid setup` as its owner, or set PROMOVID_MODELS to another folder."
        ) from error
    with held:
        yield


def _make(model: Model, path: Path) -> None:
    from promovid.models.download import fetch_tensors
    from promovid.models.transformer import build

    if path.exists():
        progress.notice(f"{path}: is damaged, so it is being fetched again.")
    weights_path = _weights_path(path)
    graph, weights = build(model, fetch_tensors(model), weights_path.name)
    for abandoned in path.parent.glob(f".*{PARTIAL_SUFFIX}"):  # by a writer that was killed
        abandoned.unlink(missing_ok=True)
    with atomic_write(weights_path) as partial:
        partial.write_bytes(weights)
    with atomic_write(path) as partial:
        partial.write_bytes(graph + _seal(graph, weights_path))
