import numpy as np
import pytest

from promovid.planning.wundt import PRIOR, persuasiveness, storyline_score
from promovid.training.curve import Rated, curve_at, fit_curve, hold_out_curve, intensities
from promovid.training.held_out import spearman
from tests.planted_curves import planned_storyline, planted_curve, rated_storylines


@pytest.fixture(scope="module")
def planted():
    return planted_curve(np.random.default_rng(3))


@pytest.fixture(scope="module")
def rated(planted):
    return rated_storylines(np.random.default_rng(0), planted, 40, noise=0.3)


def test_the_fit_scores_storylines_as_the_planner_does(rated):
    assert rated.scores(PRIOR) == pytest.approx(
        [storyline_score(s, PRIOR) for s in rated.storylines]
    )


def test_no_steps_is_the_prior(rated):
    assert rated.scores(curve_at(np.zeros(11))) == pytest.approx(rated.scores(PRIOR))


def test_a_planted_curve_is_recovered_and_makes_better_plans(planted, rated):
    fitted = fit_curve(rated).curve
    unseen = rated_storylines(np.random.default_rng(1), planted, 200, noise=0)
    assert spearman(unseen.scores(fitted), unseen.values) > 0.9
    ours, priors = (
        sum(storyline_score(planned_storyline(seed, curve), planted) for seed in range(10))
        for curve in (fitted, PRIOR)
    )
    assert ours > priors


def test_true_ratings_show_a_gain_and_shuffled_ones_none(rated):
    values = np.random.default_rng(0).permutation(rated.values)
    both = rated, Rated(rated.storylines, values, rated.weights)
    gains = [hold_out_curve(r, np.arange(40)).card(data="", unit="").gain for r in both]
    assert gains == [True, False]


def test_the_scale_of_the_ratings_does_not_matter(rated):
    percent = Rated(rated.storylines, rated.values * 20 - 7, rated.weights)
    expected = rated.predicted(fit_curve(rated)) * 20 - 7
    assert percent.predicted(fit_curve(percent)) == pytest.approx(expected, abs=0.05)


def test_a_wild_rating_without_evidence_changes_little(rated):
    wild = Rated(rated.storylines, np.r_[50, rated.values[1:]], np.r_[1e-6, rated.weights[1:]])
    assert spearman(rated.predicted(fit_curve(wild)), rated.values) > 0.85


@pytest.mark.parametrize("sign", [1, -1])
def test_the_curve_stays_a_bell_when_the_ratings_only_rise_or_fall(rated, sign):
    values = np.array([sign * np.concatenate(s).sum() for s in rated.storylines])
    curve = fit_curve(Rated(rated.storylines, values, rated.weights)).curve
    worth = persuasiveness(intensities(curve), curve)
    peak, slack = worth.argmax(), 0.01 * np.ptp(worth)
    assert 0 < peak < len(worth) - 1
    assert (np.maximum.accumulate(worth[:peak]) - worth[:peak]).max() <= slack
    assert (worth[peak:] - np.minimum.accumulate(worth[peak:])).max() <= slack
