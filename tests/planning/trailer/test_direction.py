import numpy as np
import pytest

from promovid.planning.trailer.direction import Direction, Wish

# One long shot in four stretches, two short shots, a fade, and a last shot.
STRETCHES = np.array([(0, 3), (3, 6), (6, 9), (9, 12), (12, 14), (14, 15), (16, 19)], float)
SHOTS = np.array([(0, 12)] * 4 + [(12, 14), (14, 15), (16, 19)], float)
CHASE = Wish("'a chase'", np.array([0.95, 0.9, 0.1, 0.85, 0.7, 0.1, 0.2]))
BIRD = Wish("'a bird'", np.array([0, 0, 0, 0, 0, 0.8, 0.7]))
RABBIT = Wish("'a rabbit'", np.array([0.9, 0, 0.9, 0, 0, 0, 0]))


def test_no_direction_asks_for_nothing():
    none = Direction()
    assert (none.favour((1, 2)), none.wanted(3), none.why((1, 2))) == (0, [], None)


@pytest.mark.parametrize(
    ("span", "favour"),
    [((3, 5), 1), ((4, 4), 1), ((7, 8), -1), ((0, 2), -1), ((14, 15), 0), ((15.2, 15.8), 0)],
)
def test_favour_follows_the_matches_and_a_less_wins(span, favour):
    direction = Direction(STRETCHES, SHOTS, more=(CHASE,), less=(RABBIT,))
    assert direction.favour(span) == favour
    assert direction.why(span) == ("matches 'a chase'" if favour == 1 else None)


def test_favour_is_shared_by_the_seconds_that_match():
    assert Direction(STRETCHES, SHOTS, more=(CHASE,)).favour((5, 9)) == pytest.approx(0.25)


def test_wishes_take_turns_and_each_shot_comes_before_a_second_window():
    direction = Direction(STRETCHES, SHOTS, more=(CHASE, BIRD))
    assert direction.wanted(9) == [(0, 4.5), (14, 15), (12, 14), (16, 19), (7.5, 12)]
    assert direction.wanted(2) == [(0, 4.5), (14, 15)]
    assert direction.why((14, 15)) == "matches 'a bird'"


def test_what_is_also_unwanted_has_no_window():
    direction = Direction(STRETCHES, SHOTS, more=(CHASE,), less=(RABBIT,))
    assert direction.wanted(1)[0][0] > 2
