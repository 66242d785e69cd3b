"""Bars are found, and a product before a smooth backdrop is not taken for them."""

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from promovid.checks.padding import find_bars
from promovid.checks.report import check
from promovid.geometry import WHOLE
from promovid.render.video import render_plan
from tests import generated_plans as plans

WIDTH, HEIGHT = 480, 270


def texture(seed, width=WIDTH, height=HEIGHT):
    random = np.random.default_rng(seed)
    shapes = cv2.resize(random.integers(40, 200, (5, 7, 3), np.uint8), (width, height))
    return shapes + random.integers(0, 40, shapes.shape, np.uint8)


def flat(*colour):
    return np.full((HEIGHT, WIDTH, 3), colour, np.uint8)


BACKDROPS = {
    "unfocused": cv2.GaussianBlur(texture(1), (0, 0), 9),
    "sky": np.linspace(flat(90, 150, 240)[0], flat(220, 235, 255)[0], HEIGHT).astype(np.uint8),
    "studio": flat(250, 250, 250),
    "dark": flat(5, 5, 5),
}


def with_bottle(backdrop):
    """Its sides are straight and centred, and it reaches from the top to the bottom."""
    picture, label = backdrop.copy(), texture(2)
    picture[40:, 170:310], picture[:40, 220:260] = label[40:, 170:310], label[:40, 220:260]
    return picture


def with_inset(backdrop, left, top):
    picture = backdrop.copy()
    picture[top : HEIGHT - top, left : WIDTH - left] = texture(
        2, WIDTH - 2 * left, HEIGHT - 2 * top
    )
    return picture


@pytest.fixture
def bars(tmp_path):
    def found_in(picture, **framing):
        Image.fromarray(picture).save(tmp_path / "photo.png")
        shot = plans.clip(6, plans.picture(tmp_path / "photo.png", **framing))
        render_plan(plans.plan_of(shot, size=(WIDTH, HEIGHT), fps=25), tmp_path / "out.mp4")
        rules = check(tmp_path / "out.mp4", "amazon-ads").rules
        return next(rule.found for rule in rules if rule.name == "bars").split()[0]

    return found_in


@pytest.mark.parametrize("backdrop", BACKDROPS)
def test_a_product_before_a_smooth_backdrop_has_no_bars(bars, backdrop):
    assert bars(with_bottle(BACKDROPS[backdrop])) == "none"


def test_nor_has_a_close_up_of_a_can(bars):
    shading = np.clip((120 - np.abs(np.arange(WIDTH) - 239.5)) / 6, 0, 1)[:, None]
    assert bars((250 * (1 - shading) + texture(2) * shading).astype(np.uint8)) == "none"


@pytest.mark.parametrize(
    ("kind", "backdrop", "left", "top"),
    [
        ("black", "dark", 105, 0),
        ("coloured", "studio", 0, 35),
        ("coloured", "studio", 30, 20),
        ("blurred", "unfocused", 160, 0),
    ],
)
def test_a_picture_set_on_one_has(bars, kind, backdrop, left, top):
    assert bars(with_inset(BACKDROPS[backdrop], left, top)) == kind


def window(photo, box=(0.12, 0.14, 0.88, 0.86), **more):
    shape = (box[2] - box[0]) / (box[3] - box[1])
    return plans.picture(photo, box=box, crop=WHOLE.narrowed(shape), **more)


@pytest.mark.parametrize(("ground", "kind"), [("#efe6da", "coloured"), ("#0b0a0e", "black")])
def test_a_designed_frame_has_no_bars_though_a_bare_window_has(tmp_path, ground, kind):
    photo = plans.write_photo(tmp_path / "photo.png", texture(2))
    glow = plans.shape("#8a1040", box=(-0.8, 0.1, 1.8, 0.9), fades=[{"edge": "round"}])
    layouts = [
        [window(photo)],
        [glow, window(photo, (0.3, 0.3, 0.7, 0.7))],
        [window(photo, mask={"radius": 0.04})],
        [window(photo, mask={"form": "arch"})],
        [window(photo, (0.12, 0.14, 0.49, 0.86)), window(photo, (0.51, 0.14, 0.88, 0.86))],
        [window(photo), plans.text("Thrown by hand", box=(0, 0, 1, 0.13), colour="grey")],
    ]
    clips = (plans.clip(1, *layers, background=ground) for layers in layouts)
    render_plan(plans.plan_of(*clips, size=(WIDTH, HEIGHT)), tmp_path / "out.mp4")
    with av.open(tmp_path / "out.mp4") as mp4:
        found = [find_bars(frame.to_ndarray(format="rgb24")) for frame in mp4.decode(video=0)]
    assert [bars and bars.kind for bars in found] == [kind, *[None] * 5]


def test_a_window_of_its_own_shape_is_bars_only_on_black():
    assert find_bars(with_inset(flat(240, 230, 220), 66, 16)) is None
    assert find_bars(with_inset(flat(0, 0, 0), 66, 16)).kind == "black"


def test_our_own_blurred_fill_is_bars_even_where_the_picture_is_dark(bars):
    photo = texture(3, 270, 270)
    photo[:120] //= 16
    assert bars(photo, fill="blur") == "blurred"


@pytest.mark.parametrize("shift", [-1, 1])
def test_bars_may_differ_by_two_pixels(bars, shift):
    assert bars(np.roll(with_inset(flat(0, 90, 200), 105, 0), shift, axis=1)) == "coloured"


def test_a_caption_does_not_hide_a_bar(bars):
    picture = with_inset(flat(250, 220, 0), 0, 50)
    cv2.putText(picture, "Shop now", (170, 255), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
    assert bars(picture) == "coloured"
