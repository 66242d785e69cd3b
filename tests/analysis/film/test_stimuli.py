import numpy as np
import pytest

from promovid.analysis import cache
from promovid.analysis.film.stimuli import Stimuli
from promovid.analysis.picture.saliency import divergence, entropy, saliency_map, scatter
from tests.planted_gaze import moving_spot, spot


def test_saliency_peaks_on_a_lone_object():
    shares = saliency_map(spot(0.75, 0.25))
    row, column = np.unravel_index(shares.argmax(), shares.shape)
    assert (column / 32, row / 24) == pytest.approx((0.75, 0.25), abs=0.07)
    assert shares.sum() == pytest.approx(1)


@pytest.mark.parametrize("level", [0, 128])
def test_a_blank_picture_draws_the_eye_nowhere(level):
    shares = saliency_map(np.full((72, 128, 3), level, np.uint8))
    assert entropy(shares) == pytest.approx(np.log(shares.size))
    assert scatter(shares) == pytest.approx(np.log(1 / 144), abs=1e-4)


def test_divergence_is_kullback_leibler_in_the_order_given():
    before, after = np.array([0.5, 0.5]), np.array([0.9, 0.1])
    assert divergence(before, after) == pytest.approx(0.5 * np.log(5 / 9) + 0.5 * np.log(5))


def test_motion_does_not_depend_on_the_spacing_of_samples():
    slow, fast = (moving_spot(speed=0.1, fps=fps).motion for fps in (25 / 4, 30 / 3))
    assert slow == pytest.approx(fast, rel=0.1)
    assert slow > 0
    assert moving_spot(speed=0).motion == 0


def test_a_window_holds_its_own_samples_and_changes():
    whole = moving_spot(speed=0.1)
    window = whole.window(0.5, 1)
    assert window.times.tolist() == [0.5, 0.625, 0.75, 0.875]
    assert window.accumulated()[-1] == pytest.approx(whole.divergences[4:7].sum())
    assert whole.window(9, 10).times.tolist() == [whole.times[-1]]
    assert whole.window(9, 10).motion == 0


def test_stimuli_survive_the_cache():
    stored = moving_spot(speed=0.1)
    cache.store(("spot",), stored)
    loaded = cache.load(Stimuli, ("spot",))
    assert np.array_equal(loaded.accumulated(), stored.accumulated())
    assert np.array_equal(loaded.patches.values, stored.patches.values)
