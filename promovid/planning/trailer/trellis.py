"""The cheapest way through the slots (Xu et al. 2015, eqs. 9, 10 and 12).

The paper takes the shortest path, which fills most slots with the same few shots. "No shot twice"
is a rule over the whole path, so a beam of partial paths is kept, each with the shots it has used.
"""

from collections.abc import Callable

import numpy as np

from promovid.arrays import Flags, Floats, Ints

BEAM_WIDTH = 64
# The paper's five candidates a slot; here each path has its own five, among the shots it has left.
CANDIDATES = 5
# Shots whose costs differ by less than this share the demand of a slot.
PRICE_SOFTNESS, PRICE_ROUNDS = 0.05, 200

Edge = Callable[[int, int, int], float]
"""What it adds to follow shot p with shot q in a slot: edge(slot, p, q)."""


def cheapest_path(
    costs: Floats,
    edge: Edge,
    *,
    distinct: bool = True,
    candidates: int = CANDIDATES,
    clashes: Floats | None = None,
    heeding: Flags | None = None,
) -> list[int] | None:
    """A shot for each slot, or None. `costs[slot, shot]` is infinite where it cannot go.

    Without `distinct`, this is the shortest path through each slot's cheapest `candidates`.
    `clashes[p, q]` is the cost of shot q at any time after shot p, in the slots `heeding` it.
    """
    slots, shots = costs.shape
    fits = np.isfinite(costs)
    if not fits.any(axis=1).all():
        return None
    prices = _prices(costs) if distinct else np.zeros(shots)
    paths, totals = np.zeros((1, 0), int), np.zeros(1)
    used = np.zeros((1, shots), bool)
    for slot in range(slots):
        offers = np.tile(costs[slot] + prices, (len(paths), 1))
        if clashes is not None and heeding is not None and heeding[slot]:
            offers += clashes[paths[:, heeding[:slot]]].sum(axis=1)
        if distinct:
            offers[used | _needed_later(used, fits[slot + 1 :])] = np.inf
        chosen = np.argsort(offers, axis=1, kind="stable")[:, :candidates]
        parents = np.repeat(np.arange(len(paths)), chosen.shape[1])
        possible = np.isfinite(offers[parents, chosen.ravel()])
        parents, picks = parents[possible], chosen.ravel()[possible]
        if not len(picks):
            return None
        totals = totals[parents] + offers[parents, picks]
        if slot:
            pairs = list(zip(paths[parents, -1].tolist(), picks.tolist(), strict=True))
            weights = {pair: edge(slot, *pair) for pair in set(pairs)}
            totals += [weights[pair] for pair in pairs]
        paths, used = np.c_[paths[parents], picks], used[parents]
        used[np.arange(len(picks)), picks] = distinct
        kept = _best_of_each_state(totals, picks, used)
        paths, totals, used = paths[kept], totals[kept], used[kept]
    best: list[int] = paths[np.argmin(totals - prices[paths].sum(axis=1))].tolist()
    return best


def _prices(costs: Floats) -> Floats:
    """What later slots lose when a shot is taken, so that the opening does not take all the best.

    These are the Lagrange multipliers of "each shot at most once", by Sinkhorn's iteration.
    """
    prices = np.zeros(costs.shape[1])
    for _ in range(PRICE_ROUNDS):
        offers = costs + prices
        wishes = np.exp((offers.min(axis=1, keepdims=True) - offers) / PRICE_SOFTNESS)
        demand = (wishes / wishes.sum(axis=1, keepdims=True)).sum(axis=0)
        prices = np.maximum(prices + PRICE_SOFTNESS * np.log(demand + 1e-12), 0)
    return prices


def _needed_later(used: Flags, later: Flags) -> Flags:
    """For each path, the shots that later slots cannot spare (Hall's condition).

    It is exact when each slot's shots include, or lie apart from, those of any choosier slot.
    """
    choices = later.astype(np.float32)
    rivals = ((1 - choices) @ choices.T == 0).sum(axis=1)
    tight = (~used).astype(np.float32) @ choices.T <= rivals
    return np.asarray(tight.astype(np.float32) @ choices > 0)


def _best_of_each_state(totals: Floats, picks: Ints, used: Flags) -> list[int]:
    """Paths that end on the same shot and have used the same ones have the same future."""
    best: dict[tuple[int, bytes], int] = {}
    for place in np.argsort(totals, kind="stable").tolist():
        best.setdefault((picks[place], used[place].tobytes()), place)
    return list(best.values())[:BEAM_WIDTH]
