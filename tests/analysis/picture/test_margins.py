import cv2
import numpy as np
import pytest

from promovid.analysis.picture.margins import inside_margins
from promovid.geometry import WHOLE, Box
from tests.generated_video import scene

SIDE = 600


def on_white(box):
    left, top, right, bottom = box.pixels(SIDE, SIDE)
    picture = np.full((SIDE, SIDE, 3), 255, np.uint8)
    picture[top:bottom, left:right] = scene(0, 1, size=(right - left, bottom - top))[0]
    return picture


def saved(picture):
    return cv2.imdecode(cv2.imencode(".jpg", picture)[1], cv2.IMREAD_COLOR)


@pytest.mark.parametrize(
    "box", [Box(0.01, 0.01, 0.99, 0.99), Box(0.12, 0, 0.88, 1), Box(0, 0.22, 1, 0.78)]
)
def test_a_keyline_or_padding_is_cut_away(box):
    found = inside_margins(saved(on_white(box)))
    assert box.contains(found)
    assert found == pytest.approx(box, abs=0.01)


def test_a_keyline_goes_on_beside_a_white_corner_of_the_photo():
    picture = on_white(Box(0.01, 0.01, 0.99, 0.99))
    picture[:30, 200:] = 255
    assert inside_margins(saved(picture)).top >= 0.01


@pytest.mark.parametrize("box", [Box(0.06, 0.06, 0.94, 0.94), Box(0.3, 0.02, 0.7, 0.98), WHOLE])
def test_a_boxy_product_keeps_its_backdrop(box):
    assert inside_margins(saved(on_white(box))) == WHOLE


def test_a_sky_that_fades_from_white_is_no_margin():
    picture = on_white(Box(0, 0.4, 1, 1))
    picture[:240] = np.linspace(255, 200, 240)[:, None, None]
    assert inside_margins(saved(picture)) == WHOLE
