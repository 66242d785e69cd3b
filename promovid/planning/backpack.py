"""Clustering-based Backpacking (Liu et al. 2019, algorithm 1), after the clustering."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from promovid.arrays import Floats, Ints
from promovid.planning.wundt import WundtCurve, advance, intensity, persuasiveness

# Up to this many items, every order is tried; above it, a beam of the best partial orders.
EXHAUSTIVE_ITEMS = 8
BEAM_WIDTH = 600
# Worth more than any storyline, so a required item is left out only if it cannot fit.
REQUIRED_BONUS = 1000.0


class Run(NamedTuple):
    value: float
    items: tuple[int, ...]


def best_runs(
    cluster: Sequence[int],
    merits: Floats,
    dissimilarity: Floats,
    curve: WundtCurve,
    *,
    longest: int,
    lead: int | None = None,
    required: Collection[int] = (),
) -> list[Run]:
    """A cluster's best sequence of each length from 0 to `longest` (line 4).

    `merits` holds each item's aesthetics and arousal. `lead` is a shot already placed, which the
    sequence continues; it counts in the value and not in the length.
    """
    members = np.array(cluster, int)
    bonus = REQUIRED_BONUS * np.isin(members, list(required))
    orders: Ints = np.zeros((1, 0), int)
    earned = np.zeros(1)
    state: Floats = np.zeros((1, 3)) if lead is None else np.array([[0, *merits[lead]]])
    last = None if lead is None else np.array([lead])
    alone = 0 if lead is None else persuasiveness(intensity(state, curve), curve)[0]
    found = [Run(float(alone), ())]
    for _ in range(min(longest, len(members))):
        unused = np.ones((len(orders), len(members)), bool)
        np.put_along_axis(unused, orders, False, axis=1)
        parent, choice = np.nonzero(unused)
        item = members[choice]
        novelty = np.zeros(len(item)) if last is None else dissimilarity[last[parent], item]
        state = advance(state[parent], np.column_stack([novelty, merits[item]]), curve)
        earned = earned[parent] + bonus[choice]
        values = persuasiveness(intensity(state, curve), curve) + earned
        kept = np.argsort(-values, kind="stable")
        kept = kept if len(members) <= EXHAUSTIVE_ITEMS else kept[:BEAM_WIDTH]
        orders = np.column_stack([orders[parent[kept]], choice[kept]])
        state, earned, last = state[kept], earned[kept], item[kept]
        found.append(Run(float(values[kept[0]]), tuple(members[orders[0]].tolist())))
    return found


def backpack(clusters: Sequence[Sequence[Run]], slots: int) -> list[Run]:
    """One run from each cluster, of `slots` items in all and the greatest sum (eq. 7).

    The paper allows fewer items. Here the music has set their number, so there are fewer only if
    the clusters hold no more.
    """
    best: dict[int, tuple[float, list[Run]]] = {0: (0.0, [])}
    for runs in clusters:
        before, best = best, {}
        for used, (value, chosen) in before.items():
            for run in runs[: slots - used + 1]:
                total = used + len(run.items)
                if total not in best or value + run.value > best[total][0]:
                    best[total] = value + run.value, [*chosen, run]
    return best[max(best)][1]
