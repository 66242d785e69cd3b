"""Sound that may be too long to hold in memory."""

import math
import tempfile
import threading
from collections.abc import Iterable, Iterator

import numpy as np

from promovid.arrays import Floats
from promovid.errors import PromovidError

# About three minutes of a mix, or twelve of a track under analysis, never touch the disk.
MEMORY_BYTES = 64 << 20
# A whole number of milliseconds at 48 kHz, and small enough for the processor's cache.
BLOCK_LENGTH = 48_000


class Spool:
    """An array of shape (*rows, length), sliced along its last axis, which is time.

    A long one moves to a temporary file that has no name, and so cannot be left behind.
    """

    def __init__(self, *rows: int) -> None:
        self._rows, self._length = rows, 0
        self._step_bytes = 4 * math.prod(rows)
        self._file = tempfile.SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        self._lock = threading.Lock()

    def __enter__(self) -> Spool:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, span: slice) -> Floats:
        start, stop, _ = span.indices(self._length)
        steps = np.empty((max(stop - start, 0), *self._rows), np.float32)
        with self._lock:
            self._file.seek(start * self._step_bytes)
            self._file.readinto(steps.reshape(-1).data)
        return np.ascontiguousarray(steps.T)

    def write(self, start: int, block: Floats) -> None:
        try:
            with self._lock:
                self._file.seek(start * self._step_bytes)
                self._file.write(block.T.astype(np.float32, order="C").reshape(-1).data)
                self._file.flush()
        except OSError as error:
            raise PromovidError(
                f"{tempfile.gettempdir()}: cannot hold a long sound while it is worked on "
                f"({error.strerror}). Free some space there, or set TMPDIR to another folder."
            ) from error
        self._length = max(self._length, start + block.shape[-1])

    def extend(self, blocks: Iterable[Floats]) -> None:
        for block in blocks:
            self.write(self._length, block)

    def blocks(self, start: int = 0) -> Iterator[Floats]:
        return (block for _, block in self.placed_blocks(start))

    def placed_blocks(self, start: int = 0) -> Iterator[tuple[int, Floats]]:
        """Copies of all from `start` on, each with its position."""
        for position in range(start, self._length, BLOCK_LENGTH):
            yield position, self[position : position + BLOCK_LENGTH]
