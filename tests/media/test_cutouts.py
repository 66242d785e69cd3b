"""An outline's code, and the cut-out that it makes, also as the renderer draws it."""

import base64
import io

import cv2
import numpy as np
import pytest
from PIL import Image

from promovid.errors import InputError
from promovid.geometry import Box
from promovid.media import cutouts
from promovid.media.cutouts import Outline, read_cutout
from promovid.render.compositor import pictures_at
from tests.generated_plans import clip, picture, plan_of, shape
from tests.generated_video import scene, write_video

BROWN, DARK_RED = (70, 40, 20), (110, 12, 28)
REGION = Box(0.25, 0.0, 1.0, 0.75)


def disc(side, radius=0.25, softness=0.002):
    """Opacity over a square photo, round (0.6, 0.35)."""
    y, x = (np.indices((side, side)) + 0.5) / side
    return np.clip(0.5 + (radius - np.hypot(x - 0.6, y - 0.35)) / softness / 2, 0, 1)


def photo_on_white(path, alpha, colour=BROWN):
    Image.fromarray(np.uint8(np.rint(255 + alpha[..., None] * np.subtract(colour, 255)))).save(path)
    return path


def outline_of(alpha):
    left, top, right, bottom = REGION.pixels(*alpha.shape)
    return Outline.of(REGION, alpha[top:bottom, left:right])


def webp(pixels):
    Image.fromarray(np.uint8(pixels)).save(file := io.BytesIO(), "WEBP", lossless=True)
    return base64.b64encode(file.getvalue()).decode()


def test_a_code_is_short_and_comes_back_exactly():
    outline = outline_of(disc(2400, softness=0.0005))
    parsed = Outline.parse(outline.code)
    assert parsed.region == REGION
    assert np.array_equal(parsed.steps, outline.steps)
    assert len(outline.code) < 10_000


@pytest.mark.parametrize("side", [100, 400, 800])
def test_an_outline_fits_the_photo_at_any_size(tmp_path, side):
    path = photo_on_white(tmp_path / "a.png", disc(800))
    still = read_cutout(path, outline_of(disc(400)), longest_side=side)
    moments = cv2.moments(still.alpha)
    assert still.alpha.shape == (0.75 * side,) * 2
    assert moments["m00"] / 255 == pytest.approx(np.pi * (side / 4) ** 2, rel=0.01)
    assert moments["m10"] / moments["m00"] + 0.5 == pytest.approx(0.35 * side, abs=0.2)


@pytest.mark.parametrize(("softness", "radius"), [(0.002, 0.25), (0.03, 0.25), (0.002, 0.2525)])
def test_no_white_is_left_in_a_sharp_edge_a_soft_one_or_a_wide_outline(tmp_path, softness, radius):
    path = photo_on_white(tmp_path / "a.png", disc(400, softness=softness))
    shown = read_cutout(path, outline_of(disc(400, radius, softness))).on(DARK_RED)
    assert shown[..., 1].max() < BROWN[1] + 25  # unmixed with nothing, it comes to 80 or more


def test_opaque_pixels_are_the_photos_own(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (400, 400, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    still = read_cutout(tmp_path / "a.png", outline_of(disc(400)))
    inside = disc(400, radius=0.24)[:300, 100:] > 0
    assert (still.alpha[inside] == 255).all()
    assert np.array_equal(still.rgb[inside], pixels[:300, 100:][inside])


def test_layers_of_any_size_draw_one_cutout_on_what_lies_beneath(tmp_path, monkeypatch):
    path, calls = photo_on_white(tmp_path / "a.png", disc(400)), []
    unmixed = cutouts._unmixed
    monkeypatch.setattr(cutouts, "_unmixed", lambda *a: calls.append(1) or unmixed(*a))
    cut = {"outline": outline_of(disc(400)).code, "crop": (0.35, 0.1, 0.85, 0.6)}
    turned = [{"frame": 0, "rotation": 30, "scale": 0.5}]
    layers = (
        picture(path, box=(0, 0, 0.5, 1), **cut),
        picture(path, box=(0.5, 0, 1, 1), keys=turned, **cut),
    )
    (frame,) = pictures_at(plan_of(clip(2, shape("#0000c8"), *layers), size=(320, 160)), [0])
    cover = frame[..., 1] / BROWN[1]
    assert cover[:, :160].sum() == pytest.approx(np.pi * 80**2, rel=0.05)
    assert cover[:, 160:].sum() == pytest.approx(np.pi * 40**2, rel=0.1)
    assert frame[..., 1].max() < BROWN[1] + 20
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("", "is damaged"),
        ("a circle", "is damaged"),
        (outline_of(disc(100)).code[:-40], "is damaged"),
        ("0,0,1:" + webp(np.ones((8, 8))), "is damaged"),
        ("0,0,2,1:" + webp(np.ones((8, 8))), "is damaged"),
        ("0,0,nan,1:" + webp(np.ones((8, 8))), "is damaged"),
        ("0,0,1,1:" + webp(np.full((8, 8), 200)), "is damaged"),
        ("0,0,1e-9,1:" + webp(np.ones((8, 8))), "covers less than a pixel"),
        ("0,0,1,1:" + webp(np.ones((1, 9000))), "is more than 2048 pixels long"),
        ("0,0,1,1:" + "A" * 300_000, "is longer than 200,000 characters"),
    ],
    ids=range(10),
)
def test_a_bad_code_is_refused_with_its_cause(tmp_path, code, cause):
    layer = picture(photo_on_white(tmp_path / "a.png", disc(100)), outline=code)
    with pytest.raises(InputError, match=f"a.png: its 'outline' {cause}. Plan again"):
        pictures_at(plan_of(clip(2, layer)), [0])


def test_a_video_takes_no_outline(tmp_path):
    write_video(path := tmp_path / "a.mp4", scene(0, 3))
    with pytest.raises(InputError, match="Remove its layer's 'outline'"):
        pictures_at(plan_of(clip(2, picture(path, outline=outline_of(disc(100)).code))), [0])
