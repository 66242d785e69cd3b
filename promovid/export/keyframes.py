"""A value for every frame, reduced to key frames that an editor joins with straight lines."""

import numpy as np

from promovid.arrays import Floats

type Keyframes[Value] = tuple[tuple[int, Value], ...]


def key_places(rows: Floats) -> list[int]:
    """The rows to keep, so that straight lines miss no value by more than 1 (Douglas-Peucker).

    Values that hold still need one.
    """
    if np.ptp(rows, axis=0).max() <= 1:
        return [0]
    kept, spans = {0, len(rows) - 1}, [(0, len(rows) - 1)]
    while spans:
        first, last = spans.pop()
        line = np.linspace(rows[first], rows[last], last - first + 1)
        misses = np.abs(rows[first : last + 1] - line).max(axis=1)
        if misses.max() > 1:
            worst = first + int(misses.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(kept)
