"""Cuts for a given row of shots: their shares of a length, and then the beats nearest those."""

from collections.abc import Sequence

import numpy as np

from promovid.arrays import Flags, Floats, Ints

# A cut looks this far for a mark. It falls between two marks, or on none, only if the footage
# leaves no other way: a shot twice as long as wanted costs about 0.5.
SEARCH_SECONDS = 2.5
BETWEEN_MARKS_COST, OFF_MARK_COST = 100.0, 300.0
HALF_BEAT_COST = 0.02
# A shot bends by about a fifth of its length to end on a strong beat.
STRONG_REWARD = 0.04
HALVINGS = 50


def shares(wanted: Floats, least: Floats, most: Floats, *, total: int) -> Ints:
    """Whole frames that sum to `total`, in proportion but for those held to their bounds."""
    low, high = 0.0, total / float(wanted.min())
    for _ in range(HALVINGS):
        scale = (low + high) / 2
        is_short = np.clip(scale * wanted, least, most).sum() < total
        low, high = (scale, high) if is_short else (low, scale)
    ends = np.floor(np.cumsum(np.clip(high * wanted, least, most)) + 0.5)
    return np.asarray(np.diff(ends, prepend=0), int)


def snapped(
    lengths: Ints,
    *,
    least: Floats,
    most: Floats,
    weights: Floats,
    marks: Floats,
    strong: Sequence[int] = (),
    fps: float,
    quick: Flags | None = None,
) -> list[int]:
    """The cuts, from 0 on, that lie on `marks` and best keep the `lengths`, all in frames.

    Between two `quick` shots, a cut may as well fall halfway between marks.
    """
    halves = (marks[1:] + marks[:-1]) // 2
    before, totals = np.zeros(1), np.zeros(1)
    steps = []
    for index, aim in enumerate(np.cumsum(lengths)):
        reach = SEARCH_SECONDS * fps if index + 1 < len(lengths) else -1
        near = [points[np.abs(points - aim) <= reach] for points in (marks, halves)]
        cuts = np.concatenate([*near, [aim]])
        is_flurry = quick is not None and quick[index : index + 2].all()
        between = HALF_BEAT_COST if is_flurry else BETWEEN_MARKS_COST
        prices = np.repeat([0, between, OFF_MARK_COST], [*map(len, near), 1])
        prices -= STRONG_REWARD * np.isin(cuts, strong)
        spans = cuts[:, None] - before
        costs = totals + weights[index] * np.log(np.maximum(spans, 1) / lengths[index]) ** 2
        costs[(spans < max(np.floor(least[index]), 1)) | (spans > most[index])] = np.inf
        steps.append((cuts, costs.argmin(axis=1)))
        before, totals = cuts, costs.min(axis=1) + prices
    ends, choice = [], 0
    for cuts, origins in reversed(steps):
        ends.append(int(cuts[choice]))
        choice = int(origins[choice])
    return [0, *reversed(ends)]
