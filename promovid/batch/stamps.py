"""A file's content, remembered by its size and times so that it is read only after a change."""

import hashlib
import stat
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    size: int
    modified_ns: int
    changed_ns: int
    """Unlike the time of modification, no tool can set this back."""
    digest: str
    """Of every byte: `file_digest` only samples a large file."""


# For what is missing, unreadable or not a plain file. It compares like any content.
ABSENT = Stamp(-1, 0, 0, "")


def stamp(path: Path, known: Stamp = ABSENT) -> Stamp:
    try:
        status = path.stat()
        marks = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if marks == known[:3]:
            return known
        return Stamp(*marks, _digest(path, marks)) if stat.S_ISREG(status.st_mode) else ABSENT
    except OSError:
        return ABSENT


@lru_cache(maxsize=256)  # for the track or the film that many jobs share
def _digest(path: Path, marks: tuple[int, int, int]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
