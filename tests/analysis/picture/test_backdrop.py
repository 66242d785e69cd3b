import cv2
import numpy as np
import pytest

from promovid.analysis.picture.backdrop import find_backdrop

RED = (180, 30, 40)


def paper(colour=(255, 255, 255)):
    return np.full((800, 1000, 3), colour, np.uint8)


def with_ball(picture, colour=RED, radius=200):
    return cv2.circle(picture, (500, 400), radius, colour, -1)


@pytest.mark.parametrize(
    ("backdrop", "ball"), [((255,) * 3, RED), ((255,) * 3, (247,) * 3), ((20, 60, 120), RED)]
)
def test_finds_the_colour(backdrop, ball):
    found = find_backdrop(with_ball(paper(backdrop), ball))
    assert found.colour == backdrop
    assert not any(found.cut_sides)


def test_shaded_noisy_paper_is_a_backdrop():
    noise = np.random.default_rng(0).normal(0, 2, (800, 1000, 3))
    picture = (np.linspace(190, 215, 800)[:, None, None] + noise).astype(np.uint8)
    assert find_backdrop(with_ball(picture)).colour == pytest.approx((202,) * 3, abs=3)


@pytest.mark.parametrize(("turns", "side"), [(0, 3), (1, 2), (2, 1), (3, 0)])
def test_knows_which_side_is_cut(turns, side):
    picture = cv2.rectangle(with_ball(paper()), (400, 500), (600, 800), RED, -1)
    found = find_backdrop(np.rot90(picture, turns))
    assert found.cut_sides == tuple(index == side for index in range(4))


def test_a_shadow_that_reaches_the_edge_is_not_a_cut():
    picture = with_ball(cv2.rectangle(paper(), (350, 550), (650, 800), (247,) * 3, -1))
    assert not any(find_backdrop(picture).cut_sides)


def test_a_tight_crop_is_not_a_cut():
    assert not any(find_backdrop(with_ball(paper(), radius=400)[:, 100:900]).cut_sides)


@pytest.mark.parametrize(
    "region",
    [np.s_[:, :], np.s_[15:-15, 15:-15], np.s_[100:-100], np.s_[600:]],
    ids=["full bleed", "thin margin", "bars", "table"],
)
def test_other_pictures_have_no_backdrop(region):
    texture = np.random.default_rng(0).integers(0, 200, (40, 50, 3), np.uint8)
    picture = paper()
    picture[region] = cv2.resize(texture, (1000, 800))[region]
    assert find_backdrop(picture) is None


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (300, 300)])
def test_a_blank_picture_has_no_subject(shape):
    assert find_backdrop(np.zeros((*shape, 3), np.uint8)) is None
