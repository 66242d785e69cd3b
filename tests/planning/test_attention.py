import numpy as np
import pytest

from promovid.analysis.picture.saliency import divergence
from promovid.planning.attention import (
    AttentionModel,
    Parameters,
    TrainingShot,
    intensity,
    loss,
    shot_feature,
)
from promovid.training.shipped import load_attention
from tests.planted_gaze import moving_spot


def paper_model(*shots):
    return AttentionModel(gamma=1, nearest=shots)


def test_intensity_rises_with_time_and_is_corrected_by_change():
    times, changed = np.array([0, 1, 5.0]), np.array([0, 0, 2.0])
    assert np.log(intensity(Parameters(0.1, 0.5), 2, times, changed)) == pytest.approx([0, 0.2, 0])
    capped = intensity(Parameters(0.1, 0, log_level=1, rise_seconds=3), 2, times, changed)
    assert np.log(capped) == pytest.approx([1, 1.2, 1.6])


def test_loss_is_the_integral_from_the_entropy_or_from_the_cut():
    model = paper_model(TrainingShot(feature=(), alpha=0.1, beta=1))
    still, before = moving_spot(speed=0), moving_spot(speed=0, start=0.8)
    across = divergence(before.maps[-1], still.maps[0])
    for previous, initial in ((None, still.entropy), (before, across)):
        rate = 0.1 * initial
        assert loss(model, still, 2, previous) == pytest.approx(np.expm1(2 * rate) / rate, 1e-3)


def test_a_shot_takes_the_parameters_of_the_nearest_training_shot():
    still, moving = moving_spot(speed=0), moving_spot(speed=0.2)
    model = paper_model(
        TrainingShot(feature=tuple(shot_feature(still)), alpha=0.1, beta=0),
        TrainingShot(feature=tuple(shot_feature(moving)), alpha=0, beta=0),
    )
    assert loss(model, moving, 2, None) == pytest.approx(2)
    assert loss(model, still, 2, None) > 3


@pytest.mark.parametrize("source", ["regression", "nearest"])
def test_shipped_models_give_a_loss_that_grows_with_time(source):
    model, shot = load_attention(source), moving_spot(speed=0.1, clutter=40)
    assert 0 < loss(model, shot, 1, shot) < loss(model, shot, 2, shot) < 100
    assert np.isfinite(loss(model, shot.window(0, 0), 3600, None))
    assert model.card.held_out[0].method == source
    assert "Xu, Jiang" in model.card.credit
