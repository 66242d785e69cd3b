"""A file's identity by content."""

import hashlib
from functools import lru_cache
from pathlib import Path

from promovid.errors import InputError

# Hashing all of a feature film would take longer than analysing it. Any re-encode or edit of
# compressed video changes its size or the blocks that are sampled.
WHOLE_FILE_BYTES = 64 << 20
SAMPLED_BLOCKS = 512
BLOCK_BYTES = 32 << 10


def file_digest(path: Path) -> str:
    try:
        status = path.stat()
        return _digest(path.absolute(), status.st_size, (status.st_mtime_ns, status.st_ctime_ns))
    except OSError as error:
        raise InputError(f"{path}: cannot read ({error.strerror}). Check the path.") from error


def file_key(path: Path) -> str:
    """For the analysis cache. With a sampled file's time, so that no edit meets an old analysis."""
    digest, status = file_digest(path), path.stat()
    return f"{digest}-{status.st_mtime_ns}" if status.st_size > WHOLE_FILE_BYTES else digest


@lru_cache(maxsize=4096)
def _digest(path: Path, size: int, times_ns: tuple[int, int]) -> str:
    with path.open("rb") as file:
        if size <= WHOLE_FILE_BYTES:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
        digest = hashlib.sha256(str(size).encode())
        for block in range(SAMPLED_BLOCKS):
            file.seek((size - BLOCK_BYTES) * block // (SAMPLED_BLOCKS - 1))
            digest.update(file.read(BLOCK_BYTES))
        return digest.hexdigest()[:32]
