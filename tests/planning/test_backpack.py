from itertools import pairwise, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.metrics import structural_similarity

from promovid.planning.backpack import backpack, best_runs
from promovid.planning.dissimilarity import SIDE, dissimilarities
from promovid.planning.wundt import PRIOR, Sigmoid, WundtCurve, persuasiveness, storyline_score


def rows(order, merits, table):
    novelty = [0, *(table[a, b] for a, b in pairwise(order))]
    return np.column_stack([novelty, merits[list(order)]])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.lists(st.integers(1, 3), min_size=1, max_size=3), st.data())
def test_backpacking_equals_brute_force(seed, sizes, data):
    rng = np.random.default_rng(seed)
    count = sum(sizes)
    slots = data.draw(st.integers(1, count))
    merits, table = rng.random((count, 2)), rng.random((count, count))
    curve = WundtCurve(
        reward=Sigmoid(height=1, slope=rng.uniform(2, 9), midpoint=rng.uniform(0.2, 0.8)),
        punishment=Sigmoid(height=1, slope=rng.uniform(2, 9), midpoint=rng.uniform(0.8, 1.5)),
        weights=rng.random(3).tolist(),
        memory=rng.random(3).tolist(),
    )
    clusters = [part.tolist() for part in np.split(np.arange(count), np.cumsum(sizes)[:-1])]

    def value(storyline):
        return storyline_score([rows(run, merits, table) for run in storyline if run], curve)

    every = [[p for n in range(len(c) + 1) for p in permutations(c, n)] for c in clusters]
    best = max(value(s) for s in product(*every) if sum(map(len, s)) == slots)
    found = backpack([best_runs(c, merits, table, curve, longest=slots) for c in clusters], slots)
    assert sum(len(run.items) for run in found) == slots
    assert value([run.items for run in found]) == pytest.approx(best)


def test_a_run_continues_its_lead_and_keeps_what_is_required():
    rng = np.random.default_rng(0)
    merits, table = rng.random((13, 2)), rng.random((13, 13))
    merits[5] = 0
    runs = best_runs(range(12), merits, table, PRIOR, longest=3, lead=12)
    assert 5 not in runs[2].items
    expected = storyline_score([rows([12, *runs[3].items], merits, table)], PRIOR)
    assert runs[3].value == pytest.approx(expected)
    assert 5 in best_runs(range(12), merits, table, PRIOR, longest=2, required=[5])[2].items


def test_the_prior_is_a_bell():
    values = persuasiveness(np.linspace(0, 4, 200), PRIOR)
    peak = values.argmax()
    assert (np.diff(values[: peak + 1]) > 0).all() and (np.diff(values[peak:]) < 0).all()
    assert max(values[0], values[-1]) < 0.1 * values[peak]


def test_dissimilarity_is_one_minus_the_reference_ssim():
    rng = np.random.default_rng(0)
    base = rng.integers(60, 190, (SIDE, SIDE))
    pictures = [(base + rng.integers(-n, n + 1, base.shape)).astype(np.uint8) for n in (0, 9, 60)]
    reference = [[1 - structural_similarity(a, b) for a in pictures] for b in pictures]
    assert dissimilarities(pictures) == pytest.approx(np.array(reference), abs=1e-9)
