"""Layers, keys, alpha, masks and shadows: known answers, and golden frames.

To accept a deliberate change, run with UPDATE_GOLDEN=1 and look at tests/data/golden.
"""

import math
import os

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from promovid.media.fonts import BUNDLED
from promovid.render.compositor import pictures_at
from tests.conftest import ROOT
from tests.edited_headers import write_planes
from tests.generated_plans import clip, picture, plan_of, shape, text, write_photo
from tests.generated_video import scene, write_video

SIZE = (200, 100)
# 40 by 20 pixels, in the middle.
MIDDLE = (0.4, 0.4, 0.6, 0.6)
RED, BLUE, WHITE = (200, 40, 40), (40, 70, 200), (255, 255, 255)
DISSOLVE, SLIDE = ({"kind": kind, "frames": 8} for kind in ("dissolve", "slide"))


def drawn(*layers, at=0, frames=11, size=SIZE, **more):
    (frame,) = pictures_at(plan_of(clip(frames, *layers, **more), size=size), [at])
    return frame.astype(float)


def ink(*layers, **more):
    """How much of each pixel white layers cover."""
    return drawn(*layers, **more)[..., 1] / 255


def middle_of(cover):
    rows, columns = np.indices(cover.shape) + 0.5
    return np.average(columns, weights=cover), np.average(rows, weights=cover)


def extent_of(cover):
    left, top, width, height = cv2.boundingRect((cover > 0.5).astype(np.uint8))
    return left, top, left + width, top + height


def held(**values):
    return [{"frame": 0, **values}]


def disc(side=120, colour=WHITE, hidden=(0, 0, 0)):
    """RGBA, with another colour where it is clear."""
    alpha = cv2.circle(np.zeros((side, side), np.uint8), (side // 2,) * 2, side // 3, 255, -1)
    return np.dstack([np.where(alpha[..., None], colour, hidden), alpha]).astype(np.uint8)


@pytest.mark.parametrize(
    ("easing", "share"), [("linear", 0.2), ("smooth", 0.1424), ("out", 0.4016), ("snap", 0.488)]
)
def test_a_layer_moves_between_keys_by_fractions_of_a_pixel(easing, share):
    keys = [{"frame": 2, "x": 0, "y": 0}, {"frame": 7, "x": 0.103, "y": -0.21, "easing": easing}]
    for at, done in ((0, 0), (3, share), (10, 1)):
        cover = ink(shape("white", box=MIDDLE, keys=keys), at=at)
        assert middle_of(cover) == pytest.approx((100 + 20.6 * done, 50 - 21 * done), abs=0.03)
        assert cover.sum() == pytest.approx(800, rel=0.005)


def test_each_value_follows_its_own_keys_from_the_layers_start_and_end():
    keys = [
        {"frame": 0, "from_end": True, "opacity": 0},
        {"frame": -4, "from_end": True, "opacity": 1},
        {"frame": 0, "x": 0},
        {"frame": 5, "x": 0.05},
    ]
    covers = [
        ink(shape("white", box=MIDDLE, start_frame=2, frames=6, keys=keys), at=n) for n in range(9)
    ]
    assert [c.max() for c in covers] == pytest.approx([0, 0, 1, 1, 1, 0.75, 0.5, 0.25, 0], abs=0.01)
    assert [middle_of(c)[0] for c in covers[2:8]] == pytest.approx(range(100, 112, 2))


@pytest.mark.parametrize("scale", [0.1, 0.55, 1.5, 4])
def test_scale_is_about_the_middle(scale):
    cover = ink(shape("white", box=MIDDLE, keys=held(scale=scale)))
    assert cover.sum() == pytest.approx(800 * scale**2, rel=0.03)
    assert middle_of(cover) == pytest.approx((100, 50), abs=0.05)


@pytest.mark.parametrize("pose", [{"scale": 0}, {"x": 100}, {"y": -0.7, "rotation": 5}])
def test_a_layer_may_vanish_or_leave_the_frame(pose):
    assert ink(shape("white", box=MIDDLE, keys=held(**pose))).max() == 0


def test_rotation_is_clockwise_and_keeps_the_shape(tmp_path):
    halves = write_photo(tmp_path / "a.png", np.repeat([[RED] * 20 + [BLUE] * 20], 20, axis=0))
    frame = drawn(picture(halves, box=MIDDLE, keys=held(rotation=90)))
    assert frame[[40, 60], 100] == pytest.approx(np.array([RED, BLUE]), abs=3)
    assert extent_of(frame.max(axis=2) / 200) == (90, 30, 110, 70)


def test_a_text_turns_about_its_own_middle_and_stays_sharp_as_it_grows():
    word = {"size": 0.15, "align": "left", "box": (0.3, 0, 1, 1)}
    rest, grown = (ink(text("HH", **word, keys=held(scale=scale))) for scale in (1, 3))
    assert middle_of(grown) == pytest.approx(middle_of(rest), abs=2)
    assert grown.sum() == pytest.approx(9 * rest.sum(), rel=0.1)
    assert (grown > 0.9).sum() > 0.7 * grown.sum()


def test_fine_detail_does_not_alias_as_it_shrinks(tmp_path):
    stripes = write_photo(tmp_path / "a.png", np.tile([0, 255], (100, 100)))
    cover = ink(picture(stripes, keys=held(scale=0.21)))[45:55, 85:115]
    assert np.abs(cover - 0.5).max() < 0.1


def test_a_confined_text_keeps_to_its_box_and_a_stepped_one_to_whole_pixels():
    def word(**more):
        return ink(text("H", size=0.2, box=(0, 0.2, 1, 0.6), **more))

    rest = word()
    assert np.array_equal(word(keys=held(y=0.3), confined=True), word(anchor="bottom"))
    assert np.array_equal(word(keys=held(y=0.055), stepped=True), np.roll(rest, 4, axis=0))
    assert np.array_equal(word(keys=held(y=0.3)), np.roll(rest, 30, axis=0))


def test_each_text_has_its_own_font():
    light = text("Hi", size=0.4, box=(0.5, 0, 1, 1), font=BUNDLED["regular"])
    cover = ink(text("Hi", size=0.4, box=(0, 0, 0.5, 1)), light)
    assert cover[:, 100:].sum() < 0.85 * cover[:, :100].sum()


def test_what_lies_beneath_shows_through_alpha_and_beyond_the_content(tmp_path):
    pixels = np.full((100, 100, 4), (*WHITE, 0))
    pixels[:, 30:, 3], pixels[:, 60:, 3] = 102, 255
    frame = drawn(shape("#c82828"), picture(write_photo(tmp_path / "a.png", pixels)))
    wanted = np.array([RED, RED, (222, 126, 126), WHITE, RED])
    assert frame[50, [20, 60, 95, 130, 180]] == pytest.approx(wanted, abs=2)


@pytest.mark.parametrize("side", [30, 100, 700])
@pytest.mark.parametrize(
    "move",
    [{}, {"keys": held(x=0.013, scale=0.9, rotation=20)}, {"crop_end": (0.1, 0.1, 0.9, 0.9)}],
)
@pytest.mark.parametrize("by_matte", [False, True])
def test_a_cut_out_has_no_fringe(tmp_path, side, move, by_matte):
    rgba = disc(side, (230, 220, 120), hidden=(0, 0, 60))
    matte = {"matte": write_photo(tmp_path / "matte.png", rgba[..., 3])} if by_matte else {}
    photo = write_photo(tmp_path / "a.png", rgba[..., :3] if by_matte else rgba)
    on_its_own_colour = drawn(shape("#e6dc78"), picture(photo, **matte, **move), at=5)
    error = on_its_own_colour - (230, 220, 120)
    # A large photo is reduced by a filter that sharpens every edge a little.
    assert error.min() >= -6 and error.max() <= (16 if side == 700 else 6)
    on_blue = drawn(shape("#2846c8"), picture(photo, **matte, **move), at=5)
    assert on_blue[[50, 5], [100, 60]] == pytest.approx(np.array([(230, 220, 120), BLUE]), abs=4)


def test_a_matte_follows_the_crop_and_uncovers_the_backdrop(tmp_path):
    photo = write_photo(tmp_path / "a.png", np.full((1100, 1100, 3), WHITE))
    matte = write_photo(tmp_path / "m.png", np.tile([255] * 60 + [0] * 40, (100, 1)))
    frame = drawn(picture(photo, matte=matte, crop=(0.5, 0.4, 0.7, 0.5), backdrop="#2846c8"))
    assert frame[50, [90, 110]] == pytest.approx(np.array([WHITE, BLUE]), abs=3)


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mov", "png", "rgba"),
        ("a.webm", "libvpx-vp9", "yuva420p"),
        ("a.mp4", "libx264", "yuv420p"),
    ],
)
def test_a_video_shows_what_lies_beneath_its_alpha_or_its_matte(tmp_path, name, codec, pixels):
    image = av.VideoFrame.from_ndarray(disc(), "rgba").reformat(format=pixels)
    video = write_planes(tmp_path / name, image, codec=codec)
    matte = write_photo(tmp_path / "m.png", disc()[..., 3]) if pixels == "yuv420p" else None
    frame = drawn(shape("#c82828"), picture(video, matte=matte), frames=1)
    assert frame[[50, 5, 50], [100, 55, 10]] == pytest.approx(np.array([WHITE, RED, RED]), abs=4)
    assert (frame[..., 1] > 147).sum() == pytest.approx(math.pi * (100 / 3) ** 2, rel=0.03)


@pytest.mark.parametrize(
    ("mask", "area"),
    [
        ({"form": "ellipse"}, math.pi * 30 * 40),
        ({"radius": 0.2}, 60 * 80 - (4 - math.pi) * 20**2),
        ({"radius": 1}, 60 * 80 - (4 - math.pi) * 30**2),
        ({"form": "arch"}, 60 * 50 + math.pi * 30**2 / 2),
        ({"stroke": 0.05}, 60 * 80 - 50 * 70),
        ({"form": "arch", "stroke": 0.05}, 60 * 50 - 50 * 45 + math.pi * (30**2 - 25**2) / 2),
    ],
)
def test_a_mask_leaves_its_form(tmp_path, mask, area):
    photo = write_photo(tmp_path / "a.png", np.full((80, 60, 3), WHITE))
    placed = {"box": (0.2, 0.1, 0.5, 0.9), "mask": mask}
    for layer in (shape("white", **placed), picture(photo, crop_end=MIDDLE, **placed)):
        cover = ink(layer, at=4)
        assert cover.sum() == pytest.approx(area, rel=0.01)
        assert extent_of(cover) == (40, 10, 100, 90)
        assert cover[:50].sum() <= cover[50:].sum() + 5


def test_a_shadow_has_its_offset_blur_colour_and_strength():
    shadow = {"x": 0.35, "y": 0.1, "blur": 0.04, "opacity": 0.6, "colour": "white"}
    cover = ink(shape("black", box=(0.1, 0.2, 0.2, 0.6), shadow=shadow))
    assert middle_of(cover) == pytest.approx((65, 50), abs=0.2)
    assert cover.sum() == pytest.approx(0.6 * 800, rel=0.03)
    spread = np.average((np.arange(200) + 0.5 - 65) ** 2, weights=cover.sum(axis=0))
    assert spread == pytest.approx(20**2 / 12 + 4**2, rel=0.05)


def test_a_layer_fades_as_one_with_its_shadow():
    layer = shape("white", box=MIDDLE, shadow={"opacity": 1}, keys=held(opacity=0.5))
    assert drawn(layer, background="white")[50, 100] == pytest.approx(WHITE, abs=1)


def test_a_shadow_follows_a_cut_out_under_a_moving_camera(tmp_path):
    photo, shadow = (
        write_photo(tmp_path / "a.png", disc(colour=(0, 0, 0))),
        {"colour": "white", "opacity": 1},
    )
    layer = picture(
        photo, box=(0, 0, 0.2, 0.4), crop_end=(-0.5, -0.5, 1.5, 1.5), shadow=shadow | {"x": 0.4}
    )
    first, last = pictures_at(plan_of(clip(5, layer), size=SIZE), [0, 4])
    assert first.sum() / last.sum() == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize("plate", [None, "white"])
def test_a_texts_shadow_stays_in_its_box(plate):
    shadow = {"blur": 0.12, "y": 0.1, "opacity": 1, "colour": "white"}
    cover = ink(text("Hg", size=1, box=(0.2, 0.2, 0.8, 0.8), shadow=shadow, plate=plate))
    inside, cover[20:80, 40:160] = cover.sum(), 0
    assert inside > 500 and cover.max() < 0.03


def test_only_a_floating_layer_stays_in_place_through_a_slide():
    def places(**more):
        plan = plan_of(
            clip(10, shape("white", box=MIDDLE, **more)), clip(10, transition=SLIDE), size=SIZE
        )
        return [extent_of(frame[..., 1] / 255)[2] for frame in pictures_at(plan, [5, 8, 9, 10])]

    assert places() == [120, 74, 38, 2]
    assert places(floating=True) == [120, 120, 120, 0]


@pytest.mark.parametrize(
    ("timing", "first"),
    [({}, 6), ({"start_frame": -2}, 8), ({"frames": 5}, 10), ({"start_frame": 1}, 11)],
)
def test_a_layer_without_times_of_its_own_shows_in_the_handles(timing, first):
    plan = plan_of(clip(10), clip(10, shape("white", **timing), transition=DISSOLVE), size=(16, 16))
    assert [frame.any() for frame in pictures_at(plan, list(range(12)))].index(True) == first


def test_a_fade_darkens_floating_layers_too():
    assert ink(shape("white", floating=True), at=1, fade_in=4) == pytest.approx(0.25, abs=0.01)


def test_a_video_is_drawn_backwards_and_far_ahead(tmp_path):
    film = write_video(
        tmp_path / "a.mp4", [np.full((16, 16, 3), n, np.uint8) for n in range(0, 250, 5)], fps=5
    )
    plan = plan_of(clip(45, picture(film, source_start=1)), size=(16, 16), fps=5)
    order = [25, 0, 44, 43, 1, 1, 30]
    levels = [frame.mean() for frame in pictures_at(plan, order)]
    assert levels == pytest.approx([25 + 5 * n for n in order], abs=2.4)


def golden_clips(folder):
    photo = write_photo(folder / "photo.png", scene(3, 1, size=(300, 300))[0])
    cutout = np.dstack([scene(5, 1, size=(200, 200))[0], disc(200)[..., 3]])
    cutout[90:110, :, 3] //= 3
    cutout = write_photo(folder / "cutout.png", cutout)
    turning = [
        {"frame": 0, "rotation": 0, "scale": 0.6},
        {"frame": 9, "rotation": 60, "scale": 1.3},
    ]
    shadow = {"blur": 0.03, "x": 0.02, "y": 0.04, "opacity": 0.7}
    badge = {"box": (0.6, 0.7, 1, 0.95), "size": 0.12, "colour": "black", "plate": "white"}
    return {
        "word-behind-cutout": [
            clip(
                10,
                shape("gold", box=(0.2, 0.05, 0.8, 0.95), mask={"form": "ellipse"}),
                text("BEHIND", size=0.4),
                picture(cutout, keys=turning, shadow=shadow),
                text("$79", **badge, keys=held(rotation=-10), shadow={"blur": 0.2, "y": 0.1}),
                background="teal",
            )
        ],
        "masks": [
            clip(
                10,
                picture(
                    photo,
                    box=(0.05, 0.1, 0.35, 0.9),
                    crop=MIDDLE,
                    crop_end=(0.3, 0.1, 0.7, 0.9),
                    mask={"form": "arch"},
                    shadow=shadow,
                ),
                shape("navy", box=(0.4, 0.1, 0.95, 0.45), mask={"radius": 0.1, "stroke": 0.02}),
                shape(
                    "crimson",
                    box=(0.3, 0.55, 0.7, 0.9),
                    mask={"form": "ellipse"},
                    keys=held(opacity=0.5),
                ),
                picture(cutout, box=(0.72, 0.55, 0.95, 0.9), logo=True, plate="black"),
                background="linen",
            )
        ],
        "slide-under-words": [
            clip(
                6,
                picture(photo, fill="blur"),
                text("Stays", size=0.3, floating=True, shadow={"blur": 0.12}),
            ),
            clip(
                6,
                text("Slides", size=0.2, align="left", anchor="top"),
                background="purple",
                transition=SLIDE,
            ),
        ],
    }


@pytest.mark.parametrize("name", ["word-behind-cutout", "masks", "slide-under-words"])
def test_golden_frames(tmp_path, name):
    (frame,) = pictures_at(plan_of(*golden_clips(tmp_path)[name], size=(240, 160)), [5])
    path = ROOT / "tests/data/golden" / f"{name}.png"
    if os.environ.get("UPDATE_GOLDEN"):
        write_photo(path, frame)
    error = cv2.absdiff(frame, np.asarray(Image.open(path)))
    # Releases of HarfBuzz may differ a little at the edges of letters.
    assert error.mean() < 0.5 and cv2.blur(error, (8, 8)).max() < 16
