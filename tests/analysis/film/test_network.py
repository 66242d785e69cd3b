import numpy as np
import pytest

from promovid.analysis.film import network
from scripts.transitions import fitting
from scripts.transitions.examples import examples
from scripts.transitions.footage import Stretch
from scripts.transitions.programme import KINDS
from tests.generated_video import scene

SMALL = (64, 36)


def test_gradients_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    weights = {name: values.astype(float) for name, values in fitting.initial(5, rng).items()}
    inputs, truth = rng.normal(size=(2, 20, 5)), rng.integers(3, size=(2, 20))

    def loss(weights):
        chances = network.softmax(network.layers(weights, inputs)[-1] @ weights["out"])
        return -np.log(np.take_along_axis(chances, truth[..., None], 2)).mean()

    slopes = fitting.gradients(weights, inputs, truth)
    for name, values in weights.items():
        nudge = 1e-8 * rng.normal(size=values.shape)
        rise = loss(weights | {name: values + nudge}) - loss(weights)
        assert rise == pytest.approx(np.vdot(slopes[name], nudge), rel=1e-3, abs=1e-14), name


@pytest.mark.parametrize("kind", [name for name, kind in KINDS.items() if kind.longest > 1])
def test_a_simulated_transition_leads_from_one_picture_to_the_other(kind):
    old, new = (scene(seed, 1, size=SMALL)[0] for seed in (1, 2))
    effect = KINDS[kind].effect(np.random.default_rng(0), SMALL)
    apart = np.abs(old.astype(int) - new).mean()
    for share, wanted in ((0.001, old), (0.999, new)):
        assert np.abs(effect(old, new, share).astype(int) - wanted).mean() < 0.1 * apart


def test_the_shipped_weights_fit_the_measures_and_the_simulation():
    footage = [Stretch(np.array(scene(seed, 40)), 25, 1) for seed in range(8)]
    measures, truth = examples(footage, np.random.default_rng(0))
    guessed = network.chances(measures).argmax(axis=-1)
    is_gradual = truth == network.GRADUAL
    assert (guessed == truth)[is_gradual].mean() > 0.5
    assert (guessed == truth)[~is_gradual].mean() > 0.9
