"""A simulation: can `fit curve` recover a planted curve from noisy ratings?

python -m benchmarks.planted_curves [--ratings 40] [--noise 0.3] [--seeds 20]

It checks the fitting, and says nothing of whether real viewers follow such a curve.
"""

import argparse

import numpy as np

from promovid.planning.wundt import PRIOR, storyline_score
from promovid.training.curve import Rated, fit_curve, hold_out_curve
from promovid.training.held_out import spearman
from tests.planted_curves import planned_storyline, planted_curve, rated_storylines

TARGET = 0.85
UNSEEN, PRODUCTS = 300, 20


def trial(seed, count, noise):
    rng = np.random.default_rng(seed)
    planted = planted_curve(rng)
    rated = rated_storylines(rng, planted, count, noise=noise)
    unseen = rated_storylines(rng, planted, UNSEEN, noise=0)
    shuffled = Rated(rated.storylines, rng.permutation(rated.values), rated.weights)
    fitted = fit_curve(rated).curve
    ranks = [spearman(unseen.scores(curve), unseen.values) for curve in (fitted, PRIOR)]
    plans = [
        np.mean([storyline_score(planned_storyline(n, curve), planted) for n in range(PRODUCTS)])
        for curve in (fitted, PRIOR, planted)
    ]
    cards = [hold_out_curve(r, np.arange(count)).card(data="", unit="") for r in (rated, shuffled)]
    return *ranks, *plans, *(card.gain for card in cards)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, default=40)
    parser.add_argument("--noise", type=float, default=0.3, help="of the true scores' deviation")
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    seeds = options.seeds
    trials = np.array([trial(seed, options.ratings, options.noise) for seed in range(seeds)])
    rank, prior_rank, plans, prior_plans, best_plans, gain, false_gain = trials.T
    verdict = "met" if np.median(rank) >= TARGET else "MISSED"
    print(f"Simulation: {options.ratings} ratings, noise {options.noise}, {seeds} planted curves")
    print(f"Spearman on unseen storylines, median  {np.median(rank):.2f}  {TARGET}: {verdict}")
    print(f"  least; the prior's median            {rank.min():.2f}; {np.median(prior_rank):.2f}")
    print(f"Planted score of plans: fitted {plans.mean():.2f}, prior {prior_plans.mean():.2f},")
    print(f"  planted {best_plans.mean():.2f}; fitted above prior {(plans > prior_plans).sum()}")
    print(f"Gain reported: true ratings {gain.sum():.0f}, shuffled {false_gain.sum():.0f}")


if __name__ == "__main__":
    main()
