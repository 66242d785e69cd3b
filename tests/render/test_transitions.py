"""Transitions from a black clip to a white one, or between marked ones."""

import math

import numpy as np
import pytest

from promovid.render.compositor import pictures_at
from tests.generated_plans import clip, plan_of, shape
from tests.render.test_compositor import MIDDLE, SIZE, middle_of

# Quarter turns that bring each way to the left.
TURNS = {"left": 0, "top": 1, "right": 2, "bottom": 3}


def joined(kind, old=(), new=(), background="white", **more):
    """The eight frames of the transition, and one on each side."""
    transition = {"kind": kind, "frames": 8, **more}
    clips = clip(5, *old), clip(5, *new, background=background, transition=transition)
    return np.array(pictures_at(plan_of(*clips, size=SIZE), list(range(10)))) / 255


@pytest.mark.parametrize("towards", TURNS)
@pytest.mark.parametrize("kind", ["slide", "whip", "wipe"])
def test_the_new_clip_comes_from_the_far_side_and_is_half_in_at_the_cut(kind, towards):
    covers = np.rot90(joined(kind, towards=towards)[..., 1], TURNS[towards], axes=(1, 2))
    shares = covers.mean(axis=(1, 2))
    assert (shares[0], shares[-1]) == (0, 1) and np.diff(shares).min() >= 0
    assert shares + shares[::-1] == pytest.approx(1, abs=0.01)
    assert covers[4, :, 0].max() == 0 and covers[4, :, -1].min() == 1


def test_a_whip_blurs_along_its_way_as_much_as_it_moves():
    covers = joined("whip", old=[shape("white", box=(0, 0, 1, 0.2))])[..., 1]
    blurs = ((covers[:, 50] > 0.01) & (covers[:, 50] < 0.99)).sum(axis=1)
    speeds = np.gradient(covers[:, 50].sum(axis=1))
    assert blurs[3:7] == pytest.approx(0.6 * speeds[3:7], abs=3) and blurs[4] > 25
    assert covers[4, 19].min() == 1 and covers[4, 20, 0] == 0


def test_a_zoom_enlarges_each_clip_towards_the_cut_and_never_shows_both():
    frames = joined("zoom", [shape("red", box=MIDDLE)], [shape("lime", box=MIDDLE)], "black")
    old, new = frames[:5, ..., 0], frames[5:, ..., 1]
    assert frames[:5, ..., 1].max() < 0.3 and frames[5:, 50, 100] == pytest.approx(
        np.array([[0, 1, 0]] * 5), abs=0.02
    )
    assert np.diff(old.sum(axis=(1, 2)))[1:].min() > 0 > np.diff(new.sum(axis=(1, 2)))[:-1].max()
    assert old[4].sum() > 3 * 800 and new[0].sum() > 2 * 800
    assert middle_of(old[4]) == pytest.approx((100, 50), abs=0.1)
    assert ((old[4, 50] > 0.1) & (old[4, 50] < 0.9)).sum() >= 12


def test_a_wipes_edge_leans_and_is_smooth():
    edges = joined("wipe")[4, ..., 1].sum(axis=1)
    assert np.abs(np.diff(edges)) == pytest.approx(math.tan(math.radians(10)), abs=0.02)


def test_an_iris_is_a_circle_about_the_middle():
    cover = joined("iris")[3, ..., 1]
    radius = cover[50].sum() / 2
    assert 20 < radius < 50 and middle_of(cover) == pytest.approx((100, 50), abs=0.01)
    assert cover.sum() == pytest.approx(math.pi * radius**2, rel=0.005)


@pytest.mark.parametrize(("kind", "start"), [("wipe", 199), ("iris", 100)])
def test_a_colour_leads_the_new_clip(kind, start):
    frames = joined(kind, colour="red")
    row = [tuple(pixel) for pixel in frames[4, 50, start::-1].round()]
    runs = [colour for colour in dict.fromkeys(row) if row.count(colour) > 3]
    assert runs == [(1, 1, 1), (1, 0, 0), (0, 0, 0)]
    assert frames[-1].min() == 1
