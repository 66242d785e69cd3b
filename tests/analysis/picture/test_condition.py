import cv2
import numpy as np
import pytest

from promovid.analysis.picture.condition import measure_condition

SIZE = (1600, 1200)


def scene():
    rng = np.random.default_rng(0)
    picture = np.full((480, 640, 3), 130, np.uint8)
    for _ in range(150):
        centre, colour = rng.integers(0, 640, 2).tolist(), rng.integers(10, 245, 3).tolist()
        cv2.circle(picture, centre, int(rng.integers(8, 50)), colour, -1)
    return picture


def product(colour, *, on):
    picture = np.full((480, 640, 3), on, np.uint8)
    return cv2.circle(picture, (320, 240), 120, colour, -1)


def judge(picture, size=SIZE):
    return measure_condition(picture, source_size=size)


def test_a_sound_picture_loses_little():
    assert judge(scene()).factor > 0.85


def test_sharpness_falls_with_blur():
    found = [judge(cv2.GaussianBlur(scene(), (0, 0), sigma)).sharpness for sigma in (0.5, 1.5, 3)]
    assert found[0] > 0.75 > found[1] > 0.25 > found[2]


@pytest.mark.parametrize("gain", [0.3, 2.5])
def test_bad_exposure_is_not_taken_for_blur(gain):
    quality = judge(cv2.convertScaleAbs(scene(), alpha=gain))
    assert quality.exposure < 0.5
    assert quality.sharpness > 0.85


def test_resolution_is_the_files_and_not_the_copys():
    assert judge(scene(), (160, 120)).factor < judge(scene()).factor / 3


def test_a_shallow_depth_of_field_is_sharp():
    picture = cv2.GaussianBlur(scene(), (0, 0), 8)
    picture[180:300, 260:380] = scene()[180:300, 260:380]
    assert judge(picture).sharpness > 0.85


def test_black_bars_do_not_hide_a_blur():
    picture = cv2.GaussianBlur(scene(), (0, 0), 4)
    picture[:70] = picture[-70:] = 0
    assert judge(picture).sharpness < 0.2


def test_white_on_white_and_a_dark_still_life_lose_little():
    assert judge(product((205, 205, 205), on=255)).exposure > 0.8
    assert judge(product((200, 140, 90), on=14)).exposure > 0.9


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (300, 400)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_is_worthless(shape, level):
    assert 0 < judge(np.full((*shape, 3), level, np.uint8)).factor < 0.05
