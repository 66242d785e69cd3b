import numpy as np
import pytest
from scipy.stats import spearmanr

from promovid.training.held_out import alike_groups, cross_validate, spearman


def test_spearman_agrees_with_scipy_on_ties():
    first, second = np.random.default_rng(0).integers(5, size=(2, 50))
    assert spearman(first, second) == pytest.approx(spearmanr(first, second).statistic)


def test_a_group_is_never_predicted_from_itself():
    groups = np.arange(30) // 3

    def leak(kept):
        return np.isin(groups[~kept], groups[kept]).astype(float)

    held_out = cross_validate(np.arange(30.0), {"leak": leak}, groups=groups, folds=4)
    assert not held_out.predictions["leak"].any()


def test_alike_pictures_share_a_group():
    groups = alike_groups(np.array([[1, 0.1, 0], [0, 1, 0], [1, 0, 0.1]]), cosine=0.5)
    assert groups[0] == groups[2] != groups[1]
