"""The model folder: filled on first use, safe for many processes, and mended after damage.

The first of a model's files ends with a checksum of them all, so a set that is cut short, corrupted
or half replaced is never run.
"""

import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import platformdirs

from promovid import progress
from promovid.errors import PromovidError
from promovid.files.atomic import PARTIAL_SUFFIX, atomic_write
from promovid.models.registry import MODELS, Model

# Protobuf's key and length for an 8-byte ModelProto.doc_string: the sealed file is still ONNX.
SEAL_PREFIX = b"\x32\x08"
SEAL_BYTES = len(SEAL_PREFIX) + 8
READ_BYTES = 1 << 20


def folder() -> Path:
    default = platformdirs.user_cache_path("promovid") / "models"
    return Path(os.environ.get("PROMOVID_MODELS") or default)


def prepare_models() -> list[Path]:
    """Fetch and convert the models that are missing or damaged; return all their files."""
    return [path for model in MODELS for path in prepare(model).values()]


def prepare(model: Model) -> dict[str, Path]:
    """A model's files by their endings. Once they are whole, this needs no network or writing."""
    paths = {ending: folder() / model.file_name(ending) for ending in model.kept}
    keep_whole([*paths.values()], partial(_built, model), "promovid setup")
    return paths


def keep_whole(paths: Sequence[Path], fetch: Callable[[], Sequence[bytes]], command: str) -> None:
    """Unless they are whole, write the files that `fetch` gives, as the user's `command` would."""
    if not _is_whole(*paths):
        with _sole_writer(paths[0], command):
            if not _is_whole(*paths):  # else another process made them meanwhile
                _make(fetch, *paths)


def _seal(head: bytes, others: Sequence[Path]) -> bytes:
    checksum = zlib.crc32(head)
    for path in others:
        with path.open("rb") as file:
            while block := file.read(READ_BYTES):
                checksum = zlib.crc32(block, checksum)
    return SEAL_PREFIX + b"%08x" % checksum


def _is_whole(first: Path, *others: Path) -> bool:
    try:
        sealed = first.read_bytes()
        return sealed[-SEAL_BYTES:] == _seal(sealed[:-SEAL_BYTES], others)
    except OSError:
        return False


@contextmanager
def _sole_writer(path: Path, command: str) -> Iterator[None]:
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path.parent / ".lock").acquire()
    except OSError as error:
        raise PromovidError(
            f"{path}: is missing or damaged, and its folder cannot be written ({error.strerror})."
            f" Run `{command}` as its owner, or set PROMOVID_MODELS to another folder."
        ) from error
    with held:
        yield


def _built(model: Model) -> list[bytes]:
    from pkgutil import resolve_name

    from promovid.models.download import download

    fetched = download(model)
    files = {"seal": b"", **fetched.companions, **resolve_name(model.builder)(model, fetched)}
    return [files[ending] for ending in model.kept]


def _make(fetch: Callable[[], Sequence[bytes]], first: Path, *others: Path) -> None:
    if first.exists():
        progress.notice(f"{first}: is damaged, so it is being fetched again.")
    head, *contents = fetch()
    for abandoned in first.parent.glob(f".*{PARTIAL_SUFFIX}"):  # by a writer that was killed
        abandoned.unlink(missing_ok=True)
    for path, content in zip(others, contents, strict=True):
        with atomic_write(path) as aside:
            aside.write_bytes(content)
    with atomic_write(first) as aside:
        aside.write_bytes(head + _seal(head, others))
