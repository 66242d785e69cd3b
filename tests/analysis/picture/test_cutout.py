"""Drawn products with a known alpha, and a matte that is as coarse as a real one."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from promovid.analysis.picture.backdrop import Backdrop
from promovid.analysis.picture.cutout import find_cutout
from promovid.analysis.picture.items import Item
from promovid.analysis.picture.masks import grown, overlap, resized
from promovid.analysis.picture.subject import Subject
from promovid.geometry import WHOLE, Box
from promovid.media.cutouts import Outline, read_cutout

SIDE, FINE = 800, 3
WHITE, NAVY, DARK_RED = (255, 255, 255), (30, 40, 90), (110, 12, 28)
UNCUT = (False,) * 4


def drawn(draw, *points, **more):
    """The cover of one of OpenCV's drawings, in the photo's pixels."""
    fine = np.zeros((FINE * SIDE,) * 2, np.uint8)
    draw(fine, *(np.multiply(each, FINE).astype(np.int32) for each in points), color=255, **more)
    return resized(fine, (SIDE, SIDE)) / 255


def block(left, top, right, bottom):
    return drawn(cv2.rectangle, (left, top), (right, bottom), thickness=-1)


def disc(x, y, radius):
    return drawn(cv2.circle, (x, y), radius, thickness=-1)


def line(start, end, width):
    return drawn(cv2.line, start, end, thickness=round(FINE * width))


def painted(ground, *coats):
    photo = np.broadcast_to(np.float32(ground), (SIDE, SIDE, 3))
    for cover, colour in coats:
        photo = photo + cover[..., None] * (colour - photo)
    return photo


def mottled(low, high):
    blots = np.random.default_rng(0).uniform(low, high, (50, 50, 3))
    return resized(blots, (SIDE, SIDE))


@pytest.fixture
def cut(tmp_path):
    """From a photo and its rough mask to the RGBA of the whole photo, or the doubt."""

    def run(photo, rough, *, paper=WHITE, cut_sides=UNCUT, face=None, enlarge=1):
        path, side = tmp_path / "a.jpg", SIDE * enlarge
        Image.fromarray(np.uint8(photo)).resize((side, side)).save(path, quality=92)
        features = SimpleNamespace(width=side, height=side, content=WHOLE, window=None)
        features.is_cutout, features.backdrop = False, paper and Backdrop(paper, cut_sides)
        matte = np.uint8(255 * resized(resized(rough, (110, 110)), (384, 384)))
        found = find_cutout(
            Item(path, features), Subject(WHOLE, (), (), matte, None, cut_sides, face)
        )
        if isinstance(found, str):
            return found
        outline = Outline.parse(found.outline)
        still = read_cutout(path, outline, longest_side=SIDE)
        left, top, *_ = outline.region.pixels(SIDE, SIDE)
        place = np.s_[top : top + len(still.rgb), left : left + still.rgb.shape[1]]
        alpha, shown = np.zeros((SIDE, SIDE)), painted(DARK_RED).copy()
        alpha[place], shown[place] = still.alpha / 255, still.on(DARK_RED)
        return SimpleNamespace(alpha=alpha, shown=shown, box=found.box, steps=outline.steps)

    return run


def test_in_a_scene_a_misplaced_matte_moves_to_the_edge_and_keeps_its_hole(cut):
    ring = disc(400, 400, 300) - disc(400, 400, 120)
    rough = np.roll(ring, (4, -3), (0, 1))
    found = cut(painted(mottled(120, 250), (ring, NAVY)), rough, paper=None)
    assert overlap(rough, ring) < 0.97
    assert overlap(found.alpha, ring) > 0.99
    assert found.box == pytest.approx((0.125, 0.125, 0.875, 0.875), abs=0.003)
    assert found.shown[..., 1].max() < NAVY[1] + 25


def test_a_chain_that_the_matte_lacks_is_kept_but_not_a_watermark(cut):
    body, chain = block(200, 100, 600, 700), line((600, 300), (625, 420), 2)
    mark = block(176, 500, 184, 560)
    found = cut(painted(WHITE, (body, NAVY), (chain, NAVY), (mark, NAVY)), body)
    beside = np.s_[330:410, 603:]
    assert found.alpha[beside].sum() == pytest.approx(chain[beside].sum(), rel=0.3)
    assert not found.alpha[mark > 0].any()
    assert found.shown[..., 1].max() < NAVY[1] + 25


def test_gaps_are_opened_but_not_print_or_a_highlight(cut):
    body, eyelet = block(150, 100, 650, 700), disc(175, 130, 7)
    slit = drawn(cv2.fillConvexPoly, [(625, 400), (630, 500), (625, 600), (620, 500)])
    letters = sum(block(x, 300, x + 8, 340) for x in range(165, 400, 14))
    shine = np.minimum(cv2.GaussianBlur(block(175, 450, 185, 620), (0, 0), 7) * 2.3, 1)
    marks = (eyelet, slit, letters, disc(400, 500, 40), shine)
    found = cut(painted(WHITE, (body, NAVY), *((mark, WHITE) for mark in marks)), body)
    kept = [found.alpha[mark > 0.99].mean() for mark in marks]
    assert kept == pytest.approx([0, 0, 1, 1, 1], abs=0.1)


@pytest.mark.parametrize("colour", [NAVY, (240, 240, 238)], ids=["dark", "white"])
def test_the_floors_shadow_is_dropped_and_the_product_is_whole(cut, colour):
    body = np.maximum(block(250, 300, 550, 690), disc(400, 300, 200))
    shadow = 0.4 * cv2.GaussianBlur(block(230, 670, 570, 705), (0, 0), 10)
    found = cut(painted(WHITE, (shadow, (0, 0, 0)), (body, colour)), grown(body > 0.5, 3))
    assert found.alpha[~grown(body < 1, 3)].min() == 1
    assert found.alpha[~grown(body > 0, 4)].max() == 0


def test_loose_hair_has_no_white_fringe(cut):
    head, hair, rim = disc(400, 400, 330), (60, 40, 25), disc(400, 400, 336)
    photo = painted(WHITE, (0.15 * rim, hair), (head, hair))
    found = cut(photo, rim, face=Box(0.1, 0.1, 0.9, 1.2))
    assert found.alpha[head == 1].mean() > 0.995
    assert found.shown[rim - head == 1, 1].mean() < 60  # left opaque, it is 223


@pytest.mark.parametrize("paper", [WHITE, None], ids=["studio", "scene"])
def test_where_it_runs_off_the_photo_its_edge_is_hard(cut, paper):
    body, rough = block(200, 200, 600, SIDE), block(200, 200, 600, SIDE - 5)
    photo = painted(paper or mottled(120, 250), (body, NAVY))
    found = cut(photo, rough, paper=paper, cut_sides=(False, False, False, True))
    assert found.box.bottom == 1
    assert found.alpha[-1, 203:597].min() == 1


def test_a_large_photo_is_refined_at_a_bounded_size(cut):
    body = disc(400, 400, 300)
    found = cut(painted(WHITE, (body, NAVY)), body, enlarge=5)
    assert max(found.steps.shape) == pytest.approx(2046, abs=2)
    assert overlap(found.alpha, body) > 0.99


def test_what_is_tiny_or_has_no_edge_is_doubted(cut):
    dot, body = disc(400, 400, 60), disc(400, 400, 300)
    assert cut(painted(WHITE, (dot, NAVY)), dot) == "it is less than 200 pixels long"
    dark = painted(mottled(120, 250), (block(0, 350, SIDE, SIDE), NAVY), (body, NAVY))
    assert "edge cannot be seen" in cut(dark, body, paper=None)


@pytest.mark.parametrize(("shadow", "bottom"), [(0, 0.625), (0.3, 0.8)])
def test_a_transparent_picture_is_taken_as_it_is(tmp_path, shadow, bottom):
    body = disc(400, 300, 200)
    alpha = body + shadow * block(250, 600, 550, 640)
    pixels = np.dstack([painted((0, 0, 0), (body, NAVY)), 255 * alpha])
    Image.fromarray(np.uint8(pixels)).save(path := tmp_path / "a.png")
    item = Item(path, SimpleNamespace(window=None, is_cutout=True))
    found = find_cutout(item, SimpleNamespace(doubt="it shows only a detail"))
    assert (found.outline, found.has_shadow) == (None, bool(shadow))
    assert found.box == pytest.approx((0.25, 0.125, 0.75, bottom), abs=0.004)
