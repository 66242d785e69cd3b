"""Outputs appear whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from promovid.errors import InputError, PromovidError

PARTIAL_SUFFIX = ".promovid-partial"


_unfinished: set[Path] = set()


@contextmanager
def atomic_write(path: Path, *, replace: bool = True) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which takes its place only if the block succeeds.

    Without `replace`, a file that another run has put there meanwhile is left alone.
    """
    partial = path.with_name(f".{os.getpid()}-{os.urandom(4).hex()}{PARTIAL_SUFFIX}")
    _unfinished.add(partial)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
        yield partial
        claim_output(path, force=replace)
        partial.replace(path)
    except OSError as error:
        raise PromovidError(
            f"{path}: cannot write ({error.strerror or error}). Free some space or write elsewhere."
        ) from error
    finally:
        _discard(partial)


def discard_partials() -> None:
    """Remove what other threads are still writing, before the process ends without them."""
    for partial in list(_unfinished):
        _discard(partial)


def _discard(partial: Path) -> None:
    with suppress(OSError):
        partial.unlink()
    _unfinished.discard(partial)


def write_text(path: Path, text: str) -> None:
    with atomic_write(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def claim_output(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work, an output that would destroy a file or cannot be written."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Give a file name.")
    if path.exists():
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path}: is also an input. Choose another output with -o.")
        if not force:
            raise InputError(f"{path}: already exists. Replace it with --force, or choose another.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise PromovidError(f"{path}: cannot write in {folder}. Choose another output with -o.")
