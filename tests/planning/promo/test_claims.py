from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from promovid.analysis.picture.items import Item, analyse_file, find_subjects
from promovid.analysis.picture.patches import GRID, PatchMeanings
from promovid.analysis.picture.perception import examples, unit
from promovid.geometry import WHOLE, Box
from promovid.jobs import product
from promovid.planning.promo.casting import Cast, colour_range
from promovid.planning.promo.claims import Placement, place_claims
from promovid.planning.promo.colours import is_about_colours
from tests.simulated_products import simulated

DRESS = Path(__file__).parents[3] / "sample_assets" / "dress"
PARTS = examples("claim")["part"]
TEXTS = {"buckle": PARTS[0], "clasp": PARTS[0], "hood": PARTS[2]}
TEXTS["hidden buckle"] = PARTS[0]
TEXTS["free"] = examples("claim")["unseen"][0]
# Directions that only one of the two texts has a share in, and one that neither has.
BUCKLE, HOOD = np.linalg.pinv(PARTS[[0, 2]]).T
BLANK = np.zeros(768, np.float32)


def photo(name, meaning=BLANK, *, detail=0.0, **changes):
    item, subject = simulated(np.random.default_rng(0), name)
    features = replace(item.features, width=1000, height=1000, meaning=meaning, detail=detail)
    matte = np.full((50, 50), 255, np.uint8)
    subject = replace(subject, **{"box": WHOLE, "matte": matte, "face": None, **changes})
    return Item(item.source, features), subject


def placed(points, photos, planted=()):
    """Simulated patches: each of `planted` is a file's name, a place and what is seen there."""

    def read_patches(item, crop):
        steps = (np.arange(GRID) + 0.5) / GRID
        x, y = np.meshgrid(crop.left + steps * crop.width, crop.top + steps * crop.height)
        each = np.zeros((GRID, GRID, 768))
        for name, (at_x, at_y), seen in planted:
            each[(np.hypot(x - at_x, y - at_y) < 0.07) & (item.source.name == name)] = seen
        return PatchMeanings(each.mean(axis=(0, 1)), each)

    subjects = dict(photos)
    return place_claims(
        points, list(subjects), subjects, read_text=TEXTS.get, read_patches=read_patches
    )


def test_two_parts_of_one_photo_are_found_where_they_lie():
    planted = [("b", (0.25, 0.7), 0.1 * BUCKLE), ("b", (0.7, 0.2), 0.1 * HOOD)]
    buckle, free, hood = placed(["buckle", "free", "hood"], [photo("a"), photo("b")], planted)
    assert free == Placement("free", is_unseen=True)
    for placement, (name, point, _) in zip((buckle, hood), planted, strict=True):
        assert placement.item.source.name == name
        assert placement.point == pytest.approx(point, abs=0.02)
        assert placement.is_pinpointed


def test_a_detail_photo_is_cropped_round_the_part_that_is_named():
    close = photo("a", 0.1 * BUCKLE, detail=0.95)
    (buckle,) = placed(["buckle"], [close], [("a", (0.3, 0.15), 0.1 * BUCKLE)])
    assert (buckle.item, buckle.point) == (close[0], None)
    assert buckle.aim == pytest.approx((0.3, 0.15), abs=0.03)


def test_two_claims_never_get_the_same_view():
    both = placed(["buckle", "clasp"], [photo("a")], [("a", (0.3, 0.3), 0.1 * BUCKLE)])
    assert [placement.item is None for placement in both] == [False, True]


@pytest.mark.parametrize(
    ("strength", "changes"),
    [
        (0.03, {}),
        (0.1, {"face": Box(0.1, 0.1, 0.5, 0.5)}),
        (0.1, {"matte": np.tile(np.uint8([0] * 30 + [255] * 20), (50, 1))}),
    ],
    ids=["faint", "on a face", "beside the product"],
)
def test_no_point_is_given_for_a_doubtful_peak(strength, changes):
    planted = [("a", (0.3, 0.3), strength * BUCKLE)]
    (placement,) = placed(["buckle"], [photo("a", **changes)], planted)
    assert placement.point is None


def test_no_line_is_drawn_to_a_part_that_is_said_to_be_hidden():
    (placement,) = placed(["hidden buckle"], [photo("a")], [("a", (0.3, 0.3), 0.1 * BUCKLE)])
    assert placement.point is None


def test_a_detail_photo_beats_a_crop_but_only_for_its_own_part():
    photos = [photo("whole"), photo("close", 0.1 * BUCKLE + 0.02 * HOOD, detail=1)]
    planted = [(name, (0.5, 0.5), 0.1 * BUCKLE) for name in ("whole", "close")]
    (buckle,), (hood,) = (placed([text], photos, planted) for text in ("buckle", "hood"))
    assert (buckle.item.source.name, buckle.point) == ("close", None)
    assert hood.item.source.name == "whole"


def test_nothing_is_placed_on_a_picture_that_is_unlike_the_words():
    assert placed(["hood"], [photo("a", unit(-HOOD))]) == [Placement("hood")]


@pytest.mark.parametrize(
    "text",
    [
        *("Comes in three colours", "5 shades", "In drei Farben", "Fünf schöne Farben", "全3色"),
        *("Pick your colour", "Black or tan", "Also in navy", "Existe en 4 coloris", "12+ colors"),
    ],
)
def test_a_choice_of_colours_is_recognised(text):
    assert is_about_colours(text)
    assert placed([text], [photo("a")]) == [Placement(text, is_about_colours=True)]


@pytest.mark.parametrize(
    "text",
    [
        *("Colour-fast", "Full-colour screen", "Two-colour print", "16 million colours"),
        *("Colours that never fade", "Black and gold dial", "8 cores", "Three pockets"),
    ],
)
def test_other_talk_of_colour_is_no_choice(text):
    assert not is_about_colours(text)


def test_a_range_has_one_photo_of_each_colour_though_none_is_a_recolour():
    dyes = {"red": (200, 30, 40), "shaded red": (175, 25, 35), "green": (60, 150, 90)}
    subjects = dict(photo(name, swatches=((dye, 1.0),)) for name, dye in dyes.items())
    found = colour_range(Cast(list(subjects)), subjects)
    assert [item.source.name for item in found] == ["red", "green"]
    assert colour_range(Cast(list(subjects)[:2]), subjects) == []


def place_on(paths, points):
    items = [item for path in paths for item in analyse_file(path)]
    return product.place_claims(points, items, find_subjects(items))


def test_the_sample_dress_has_its_belt_on_the_photo_of_the_belt():
    paths = [DRESS / name for name in ("01_front.jpg", "05_belt.jpg", "06_print.jpg")]
    belt, shipping = place_on(paths, ["Belt with a gold buckle", "Free shipping"])
    assert (belt.item.source.name, shipping.item) == ("05_belt.jpg", None)


def test_a_real_strap_is_pinpointed(shared_media):
    paths = [shared_media / f"products/gym_bag/{name}.jpg" for name in ("528c608a", "d80a51d3")]
    (strap,) = place_on(paths, ["Detachable shoulder strap"])
    assert strap.item.source == paths[1]
    assert strap.point[0] < 0.15
    assert 0.45 < strap.point[1] < 0.85
