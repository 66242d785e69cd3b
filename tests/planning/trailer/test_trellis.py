from itertools import pairwise, permutations, product

import numpy as np
import pytest

from promovid.planning.trailer.trellis import cheapest_path


def problem(seed, slots, shots):
    rng = np.random.default_rng(seed)
    costs, edges = rng.random((slots, shots)), rng.random((slots, shots, shots))

    def total(path):
        joins = (edges[slot, p, q] for slot, (p, q) in enumerate(pairwise(path), 1))
        return costs[np.arange(slots), path].sum() + sum(joins)

    return costs, lambda slot, p, q: edges[slot, p, q], total


@pytest.mark.parametrize("seed", range(8))
def test_without_the_rule_it_is_the_shortest_path(seed):
    costs, edge, total = problem(seed, 4, 5)
    best = min(product(range(5), repeat=4), key=total)
    assert cheapest_path(costs, edge, distinct=False) == list(best)


@pytest.mark.parametrize("seed", range(8))
def test_with_the_rule_a_small_case_is_solved_exactly(seed):
    costs, edge, total = problem(seed, 4, 5)
    assert cheapest_path(costs, edge) == list(min(permutations(range(5), 4), key=total))


@pytest.mark.parametrize("seed", range(8))
def test_long_shots_are_saved_for_the_slots_that_need_them(seed):
    costs, edge, _ = problem(seed, 25, 25)
    needs = np.random.default_rng(seed).permutation(25)
    costs -= np.arange(25)  # every slot would rather have a long one
    costs[np.arange(25) < needs[:, None]] = np.inf
    assert cheapest_path(costs, edge) == needs.tolist()


def test_the_opening_leaves_the_climax_its_best_shots():
    costs = np.zeros((20, 30))
    costs[:10, :10], costs[10:, :10] = -0.1, -1
    assert set(cheapest_path(costs, lambda *_: 0)[10:]) == set(range(10))


def test_too_few_shots_give_no_path():
    assert cheapest_path(np.ones((3, 2)), lambda *_: 0) is None


def test_a_clash_counts_between_shots_that_are_not_neighbours():
    costs = np.array([[0.1, 0, 9], [9, 9, 0], [0, 0.1, 9]])
    clashes = np.zeros((3, 3))
    clashes[1, 0] = 1
    paths = [
        cheapest_path(costs, lambda *_: 0, clashes=clashes, heeding=np.array(heeding))
        for heeding in ([True] * 3, [True, True, False])
    ]
    assert paths == [[0, 2, 1], [1, 2, 0]]
