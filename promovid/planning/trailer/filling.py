"""A take for each open slot, by the trellis, with wide shots in their share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

import numpy as np

from promovid.analysis.film.refine import Take
from promovid.arrays import Floats
from promovid.planning.trailer.costs import Excerpt, Judge
from promovid.planning.trailer.rules import is_empty
from promovid.planning.trailer.slots import Act, Slot
from promovid.planning.trailer.trellis import cheapest_path

# A variant pays this for each earlier variant that used the take, and this to open as one did.
REUSE_COST, SAME_OPENING_COST = 0.7, 50.0
# The seed shakes costs by about this much: enough to change near ties and nothing else.
SEED_COST = 0.12
# In editors' trailers 40 to 55% of the shots are wide. A price on wide shots is sought that gives
# about the middle of that, in steps that start at this size.
WIDE_SHARES, WIDE_PRICE_STEP, WIDE_TRIES = (0.45, 0.52), 1.0, 5
# How much of that price each act pays. A wide shot takes time to read, which the flurry lacks.
WIDE_URGES: dict[Act, float] = {"set-up": 1, "turn": 1, "climax": 0.5}


@dataclass
class History:
    """What earlier variants used."""

    takes: list[Take] = field(default_factory=list)
    openings: list[Take] = field(default_factory=list)


def fill(
    slots: Sequence[Slot],
    pool: Sequence[Take],
    fixed: Mapping[int, Excerpt],
    judge: Judge,
    *,
    seed: tuple[int, ...],
    history: History,
    mixes_scales: bool = False,
) -> dict[int, Excerpt] | None:
    """An excerpt for each open slot, by the slot's number, with those that are `fixed`."""
    free = [number for number, slot in enumerate(slots) if slot.is_open]
    if not free:
        return dict(fixed)
    costs = judge.costs(pool, [slots[number] for number in free])
    costs += np.random.default_rng(seed).normal(0, SEED_COST, len(pool)) * any(seed)
    costs += [REUSE_COST * history.takes.count(take) for take in pool]
    costs[0] += [SAME_OPENING_COST * history.openings.count(take) for take in pool]

    def excerpt(row: int, column: int) -> Excerpt:
        return judge.excerpt(pool[column], slots[free[row]].frames)

    for row, column in np.argwhere(np.isfinite(costs)).tolist():
        if before := fixed.get(free[row] - 1):
            costs[row, column] += judge.cut_cost(before, excerpt(row, column))
        if after := fixed.get(free[row] + 1):
            costs[row, column] += judge.cut_cost(excerpt(row, column), after)
    in_story = np.array([slots[number].act not in ("cold open", "button") for number in free])
    costs += in_story[:, None] * _reversals(free, pool, fixed, slots, judge)

    @cache
    def edge(row: int, before: int, after: int) -> float:
        if free[row] != free[row - 1] + 1:
            return 0.0
        return judge.cut_cost(excerpt(row - 1, before), excerpt(row, after))

    wide, clashes = np.array([take.is_wide for take in pool]), judge.reversals(pool, pool)
    urges = [WIDE_URGES.get(slots[number].act, 0) for number in free]
    is_priced = wide & ~np.array([is_empty(take) for take in pool])  # scenery is never sought
    price, step, best = 0.0, WIDE_PRICE_STEP, None
    for _ in range(WIDE_TRIES):
        path = cheapest_path(
            costs + price * np.outer(urges, is_priced), edge, clashes=clashes, heeding=in_story
        )
        if path is None:
            break
        share = np.mean([*wide[path], *(known.take.is_wide for known in fixed.values())])
        miss = float(share - np.clip(share, *WIDE_SHARES)) * mixes_scales
        best = min(best or (abs(miss), path), (abs(miss), path), key=lambda tried: tried[0])
        if not miss or wide.all() or not wide.any():
            break
        step /= 2 if miss * price < 0 or step < WIDE_PRICE_STEP else 1
        price += step * np.sign(miss)
    if best is None:
        return None
    history.takes += [pool[column] for column in best[1]]
    history.openings.append(pool[best[1][0]])
    return {free[row]: excerpt(row, column) for row, column in enumerate(best[1])} | dict(fixed)


def fixed_excerpts(slots: Sequence[Slot], fps: Fraction) -> dict[int, Excerpt]:
    found = {}
    for number, slot in enumerate(slots):
        if (fixture := slot.fixture) and (take := fixture.take):
            seconds = float(slot.frames / fps)
            found[number] = Excerpt.of(take, fixture.film_start(seconds), seconds)
    return found


def _reversals(
    free: Sequence[int],
    pool: Sequence[Take],
    fixed: Mapping[int, Excerpt],
    slots: Sequence[Slot],
    judge: Judge,
) -> Floats:
    """Shape (free slots, pool): the cost of being out of order with the shots that are fixed."""
    numbers = [number for number in fixed if slots[number].act != "button"]
    known = [fixed[number].take for number in numbers]
    is_later = np.array(free)[:, None] > np.array(numbers)
    after, before = judge.reversals(known, pool), judge.reversals(pool, known).T
    return np.asarray(is_later @ after + ~is_later @ before)
