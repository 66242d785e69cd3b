"""A simulated shop: a hidden Wundt curve, storylines, and noisy ratings of them."""

import numpy as np

from promovid.planning.backpack import backpack, best_runs
from promovid.planning.wundt import Sigmoid, WundtCurve, storyline_score
from promovid.training.curve import Rated

TOPICS = 3


def planted_curve(rng):
    """Drawn from ranges of its own, not from the fit's prior."""
    midpoint, slope = rng.uniform(0.3, 1.0), rng.uniform(3, 7)
    return WundtCurve(
        reward=Sigmoid(height=1, slope=slope, midpoint=midpoint),
        punishment=Sigmoid(
            height=rng.uniform(0.7, 1.3),
            slope=slope * rng.uniform(0.8, 1.2),
            midpoint=midpoint + rng.uniform(0.4, 1.2),
        ),
        weights=tuple(rng.dirichlet([2, 2, 2])),
        memory=tuple(rng.uniform(0.3, 0.9, 3)),
    )


def storyline(rng):
    """Always the same number of topics, since counting them would rank storylines by itself."""
    runs = [rng.uniform(0.1, 0.9, (rng.integers(1, 7), 3)) for _ in range(TOPICS)]
    for run in runs:
        run[0, 0] = 0
    return runs


def rated_storylines(rng, curve, count, *, noise):
    """`noise` is the ratings' error, as a share of the deviation of the true scores."""
    storylines = [storyline(rng) for _ in range(count)]
    scores = np.array([storyline_score(runs, curve) for runs in storylines])
    standard = (scores - scores.mean()) / scores.std()
    return Rated(storylines, 3 + standard + rng.normal(0, noise, count), np.ones(count))


def planned_storyline(seed, curve, *, photos=15, slots=8):
    """What backpacking with `curve` makes of the simulated product that `seed` stands for."""
    rng = np.random.default_rng(seed)
    merits = rng.uniform(0.1, 0.9, (photos, 2))
    unlike = np.triu(rng.uniform(0.1, 0.9, (photos, photos)), 1)
    unlike += unlike.T
    topics = np.array_split(np.arange(photos), TOPICS)
    chosen = backpack([best_runs(t, merits, unlike, curve, longest=slots) for t in topics], slots)
    orders = [list(run.items) for run in chosen if run.items]
    return [np.column_stack([[0, *unlike[o[:-1], o[1:]]], merits[o]]) for o in orders]
