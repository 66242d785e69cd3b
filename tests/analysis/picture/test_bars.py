import cv2
import numpy as np
import pytest

from promovid.analysis.picture.bars import content_box
from promovid.geometry import WHOLE, Box
from promovid.media.stills import read_still
from tests.generated_video import scene

WIDTH, HEIGHT = 480, 360


def framed(box, *, seed=0, black=0, gain=1.0):
    """A picture inside bars, softened and compressed as real ones are."""
    left, top, right, bottom = box.pixels(WIDTH, HEIGHT)
    picture = np.full((HEIGHT, WIDTH, 3), black, np.uint8)
    picture[top:bottom, left:right] = scene(seed, 1, size=(right - left, bottom - top))[0] * gain
    return cv2.imdecode(cv2.imencode(".jpg", cv2.blur(picture, (3, 3)))[1], cv2.IMREAD_COLOR)


@pytest.mark.parametrize("black", [0, 16])
@pytest.mark.parametrize(
    "box",
    [
        Box(0, 0.125, 1, 0.875),
        Box(0.3, 0, 0.7, 1),
        Box(0.1, 0.1, 0.9, 0.9),
        Box(0, 0.08, 1, 0.75),
    ],
)
def test_the_box_is_just_inside_the_bars(box, black):
    found = content_box([framed(box, black=black)])
    assert box.contains(found)
    assert found == pytest.approx(box, abs=0.02)


def test_dark_frames_do_not_shrink_a_video_s_box():
    box = Box(0, 0.125, 1, 0.875)
    night = framed(Box(0.2, 0.4, 0.8, 0.6))
    frames = [night, framed(box, gain=0), framed(box, seed=1, gain=0.3)]
    assert content_box(frames) == pytest.approx(box, abs=0.02)


def test_one_frame_that_fills_the_screen_means_no_bars():
    assert content_box([framed(Box(0, 0.125, 1, 0.875)), framed(WHOLE)]) == WHOLE


def test_a_product_on_black_is_not_cut_into():
    plate = cv2.circle(np.zeros((HEIGHT, WIDTH, 3), np.uint8), (240, 180), 178, (200, 90, 40), -1)
    assert content_box([plate]) == WHOLE
    assert content_box([framed(Box(0.3, 0.1, 0.7, 0.9))]) == WHOLE


def test_a_scene_that_falls_into_shadow_is_not_cut_into():
    across = np.linspace(-1, 1, WIDTH)[None] ** 2 + 2 * np.linspace(-1, 1, HEIGHT)[:, None] ** 2
    lit = framed(WHOLE) * (1.1 - across).clip(0, 1)[..., None]
    assert content_box([lit.astype(np.uint8)]) == WHOLE
    assert content_box([framed(Box(0, 0, 1, 0.8))]) == WHOLE


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (90, 160)])
def test_a_black_picture_is_whole(shape):
    assert content_box([np.zeros((*shape, 3), np.uint8)]) == WHOLE


def test_real_photos(shared_media):
    def box(name):
        return content_box([read_still(shared_media / "products" / name, longest_side=512).rgb])

    assert box("sunglasses/04.jpg") == pytest.approx((0, 0.08, 1, 0.77), abs=0.01)
    assert box("teapot/03.jpg") == WHOLE
