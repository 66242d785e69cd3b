import numpy as np
import pytest

from promovid.analysis.film.stimuli import Patches
from promovid.planning.attention import Parameters, intensity, loss
from promovid.training.attention import (
    GazeFrame,
    WatchedShot,
    fit_attention,
    fit_gaze,
    hold_out_attention,
    solve,
)
from promovid.training.gaze import Fixations
from tests.planted_gaze import moving_spot


@pytest.fixture(scope="module")
def shots():
    """Gaze spreads with time, gathers with change, and is wider on a larger subject."""
    made = []
    for index in range(24):
        side = 2 + index // 2
        seen = moving_spot(speed=0.06 * (index % 4), side=side)
        planted = Parameters(0.08, 0.3, 2 * np.log(side) - 12)
        variance = intensity(planted, seen.entropy, seen.times, seen.accumulated())
        variance[0] = np.nan
        frames = (GazeFrame(seen.patches, seen.patches.values[:, 0] / side**2),)
        made.append(WatchedShot(seen, None, variance, frames))
    return made


def test_fixation_variance_is_the_determinant_of_the_covariance():
    points = np.array([[0.2, 0.5], [0.8, 0.5], [0.5, 0.4], [0.5, 0.6], [0.5, 0.5]])
    fixations = Fixations(np.arange(5), np.zeros(5), np.array([1, 2, 2, 2, 2]), points)
    assert fixations.variance(0.5) == pytest.approx(0.18 / 4 * 0.02 / 4)
    assert np.isnan(fixations.variance(1.5))
    assert fixations.dwell(0, 3).reshape(16, 16)[8, 3] == 1


def test_the_solver_recovers_an_exact_process(shots):
    drives = [
        np.column_stack([s.stimuli.entropy * s.stimuli.times, -s.stimuli.accumulated()])[1:]
        for s in shots
    ]
    design = np.hstack([np.repeat(np.eye(len(shots)), 15, axis=0), np.vstack(drives)])
    theta, gamma = solve(design, shots, np.zeros(len(shots) + 2), rates=2)
    assert theta[-2:] == pytest.approx([0.08, 0.3], rel=0.05)
    assert gamma == pytest.approx(max(np.nanmax(s.variance) for s in shots), rel=0.05)


def test_the_regression_predicts_shots_that_it_has_not_seen(shots):
    card = hold_out_attention(shots, np.arange(24) % 6, "regression").card(data="", unit="")
    assert [result.method for result in card.held_out] == ["regression", "nearest", "constant"]
    assert card.held_out[0].spearman > 0.8
    assert card.held_out[2].beaten


@pytest.mark.parametrize("source", ["regression", "nearest"])
def test_an_average_shot_loses_one_a_second(shots, source):
    model = fit_attention(shots, source)
    losses = [loss(model, s.stimuli, 2, shots[i - 1].stimuli) for i, s in enumerate(shots)]
    assert np.mean(losses) == pytest.approx(2)


def test_the_gaze_map_finds_what_viewers_look_at():
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.05, (8, 256, 387))
    values[np.arange(8), np.arange(8) * 30, 5] = 1
    frames = [GazeFrame(Patches(v), (v[:, 5] == 1).astype(float)) for v in values]
    assert (values[7] @ fit_gaze(frames[:7])).argmax() == 210
