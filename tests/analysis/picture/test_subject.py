import math

import cv2
import numpy as np
import pytest

from promovid.analysis.picture.backdrop import find_backdrop
from promovid.analysis.picture.perception import DinoFeatures, dino_features
from promovid.analysis.picture.subject import detail_points, locate_product
from promovid.geometry import WHOLE, Box
from promovid.media.stills import read_still

BLUE, SKIN = (40, 70, 150), (224, 172, 140)


def planted(*things):
    """A look with (kind, cells) things that draw attention equally. Kind 0 is the background."""
    kinds = np.zeros((16, 16), int)
    for kind, cells in things:
        kinds[cells] = kind
    attention = 0.1 + (kinds > 0)
    return DinoFeatures(np.ones(8), np.eye(8, dtype=np.float16)[kinds], attention / attention.sum())


def test_one_photo_goes_by_attention():
    (box,) = locate_product([planted((1, np.s_[4:12, 2:8]))])
    product = Box(2 / 16, 4 / 16, 8 / 16, 12 / 16)
    assert box.contains(product)
    assert box.area < 1.5 * product.area


def test_several_photos_tell_the_product_from_props():
    dinos = [planted((1, np.s_[2:7, 2:7]), (prop, np.s_[9:15, 9:15])) for prop in (2, 3, 4)]
    for box in locate_product(dinos):
        assert box.contains(Box(2 / 16, 2 / 16, 7 / 16, 7 / 16))
        assert box.right < 0.5


def test_a_pair_is_one_product():
    (box,) = locate_product([planted((1, np.s_[4:12, 1:5]), (1, np.s_[4:12, 11:15]))])
    assert box.contains(Box(1 / 16, 4 / 16, 15 / 16, 12 / 16))


def test_without_evidence_the_box_is_the_whole_photo():
    assert locate_product([planted(), planted()]) == [WHOLE, WHOLE]
    assert locate_product([]) == []


def dressed_model():
    picture = np.full((640, 640, 3), 255, np.uint8)
    picture[40:200, 240:400] = SKIN
    picture[200:600, 160:480] = BLUE
    picture[80:160:8, 270:370] = 0  # a face has the sharpest detail of all
    return picture, planted((2, np.s_[1:5, 6:10]), (1, np.s_[5:15, 4:12]))


def test_close_ups_go_to_the_prints_best_first_and_not_to_the_face():
    picture, appearance = dressed_model()
    picture[290:350:8, 250:310] = 230
    picture[460:520:8, 330:390] = 160
    points = detail_points(picture, appearance, find_backdrop(picture).subject, 2)
    assert math.dist(points[0], (280 / 640, 320 / 640)) < 0.04
    assert math.dist(points[1], (360 / 640, 490 / 640)) < 0.04


def test_a_plain_product_has_no_detail():
    picture = cv2.circle(np.full((640, 640, 3), 255, np.uint8), (320, 320), 200, BLUE, -1)
    assert detail_points(picture, planted((1, np.s_[3:13, 3:13])), WHOLE, 3) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 900)])
def test_a_sliver_has_no_detail(shape):
    assert detail_points(np.zeros((*shape, 3), np.uint8), planted(), WHOLE, 3) == []


def test_finds_a_real_shoe_and_its_details(shared_media):
    paths = sorted((shared_media / "products" / "sneaker").iterdir())[:3]
    pictures = [read_still(path, longest_side=512).rgb for path in paths]
    dinos = dino_features(pictures)
    shoe = Box(0.13, 0.44, 0.66, 0.71)  # model-labelled
    box = locate_product(dinos)[0]
    assert box.contains(shoe)
    assert box.area < 0.4
    points = detail_points(pictures[0], dinos[0], box, 3)
    assert points
    assert all(shoe.contains(Box(x, y, x, y)) for x, y in points)
