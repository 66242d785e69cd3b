import numpy as np
import pytest

from promovid.training.comparisons import _recurrent
from promovid.training.curve import Rated
from promovid.training.held_out import spearman
from tests.planted_curves import storyline


def test_a_recurrent_baseline_learns_from_the_last_shot():
    pytest.importorskip("torch")
    rng = np.random.default_rng(0)
    storylines = [storyline(rng) for _ in range(40)]
    values, kept = np.array([runs[-1][-1, 1] for runs in storylines]), np.arange(40) < 30
    predicted = _recurrent(Rated(storylines, values, np.ones(40)), "RNN", kept)
    assert spearman(predicted, values[~kept]) > 0.9
