import math
import shutil
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image

from promovid.analysis.picture import segments
from promovid.analysis.picture.items import analyse_file, find_subjects
from promovid.analysis.picture.masks import overlap, resized
from promovid.geometry import Box
from promovid.models.registry import SAM_ENCODER

RED, BLUE, MINT = (180, 30, 40), (40, 70, 150), (140, 235, 200)
BALL = Box(0.3, 0.25, 0.7, 0.75)


def paper(colour=(255, 255, 255)):
    return np.full((800, 1000, len(colour)), colour, np.uint8)


def with_ball(picture, colour=RED):
    return cv2.circle(picture, (500, 400), 200, colour, -1)


def truth():
    return with_ball(paper((0, 0, 0)), (1, 1, 1))[..., 0] > 0


def iou(subject, mask):
    return overlap(resized(subject.matte, mask.shape) > 127, mask)


@pytest.fixture
def subject_of(tmp_path):
    def find(picture):
        Image.fromarray(picture).save(path := tmp_path / "photo.png")
        (subject,) = find_subjects(analyse_file(path)).values()
        return subject

    return find


@pytest.fixture
def encoded(monkeypatch):
    """The pictures that SAM's encoder is given."""
    pictures, infer = [], segments.infer

    def counting(model, **inputs):
        pictures.extend([inputs["pixels"]] if model is SAM_ENCODER else [])
        return infer(model, **inputs)

    monkeypatch.setattr(segments, "infer", counting)
    return pictures


@pytest.fixture(scope="module")
def product(shared_media):
    @cache
    def subjects(name):
        paths = sorted((shared_media / "products" / name).glob("*.jpg"))
        found = find_subjects([item for path in paths for item in analyse_file(path)])
        return {item.source.stem: subject for item, subject in found.items()}

    return subjects


@pytest.mark.parametrize("backdrop", [(255, 255, 255), (20, 160, 120)])
def test_pixels_alone_find_a_product_on_paper(subject_of, encoded, backdrop):
    subject = subject_of(with_ball(paper(backdrop)))
    assert iou(subject, truth()) > 0.98
    assert subject.box == pytest.approx(BALL, abs=0.012)
    assert (subject.doubt, subject.face, subject.track) == (None, None, ())
    assert subject.swatches == ((RED, 1),)
    assert subject.details == ()
    assert not encoded


def test_white_on_white_is_found(subject_of):
    assert iou(subject_of(with_ball(paper(), (244,) * 3)), truth()) > 0.97


def test_a_white_label_is_kept_and_a_hole_is_not(subject_of):
    labelled = cv2.rectangle(with_ball(paper()), (400, 340), (600, 460), (255,) * 3, -1)
    cv2.putText(labelled, "BRAND", (420, 410), cv2.FONT_HERSHEY_SIMPLEX, 1.4, (0, 0, 0), 3)
    assert iou(subject_of(labelled), truth()) > 0.98
    ring = cv2.circle(with_ball(paper()), (500, 400), 110, (255,) * 3, -1)
    assert iou(subject_of(ring), ring[..., 1] < 255) > 0.97


def test_a_soft_shadow_is_no_part_of_the_product(subject_of):
    floor = cv2.ellipse(paper(), (560, 610), (260, 45), 0, 0, 360, (170,) * 3, -1)
    subject = subject_of(with_ball(cv2.GaussianBlur(floor, (0, 0), 22)))
    assert iou(subject, truth()) > 0.97
    assert subject.box == pytest.approx(BALL, abs=0.015)


def test_the_box_holds_a_thin_strap_but_no_dust(subject_of):
    picture = cv2.line(with_ball(paper()), (500, 200), (500, 60), (90, 90, 90), 2)
    picture[700:703, 50:53] = 0
    assert subject_of(picture).box == pytest.approx(BALL._replace(top=0.075), abs=0.012)


@pytest.mark.parametrize(("left", "end"), [(0, (20, 20, 20)), (30, (235, 235, 235))])
def test_a_long_product_keeps_both_ends(subject_of, left, end):
    picture = cv2.line(paper(), (left + 30, 400), (970 - left, 400), end, 60)
    picture[360:440, 200:700] = BLUE
    subject = subject_of(picture)
    assert subject.box.contains(Box(left / 1000, 0.45, 1 - left / 1000, 0.55), slack=0.004)


def test_a_product_that_runs_out_of_the_photo_is_doubted(subject_of):
    subject = subject_of(with_ball(paper())[:, :620])
    assert iou(subject, truth()[:, :620]) > 0.97
    assert subject.cut_sides == (False, False, True, False)
    assert subject.doubt


def test_a_transparent_picture_is_its_own_matte_without_its_shadow(subject_of, encoded):
    shadow = cv2.ellipse(paper((0, 0, 0, 0)), (500, 700), (300, 40), 0, 0, 360, (0, 0, 0, 130), -1)
    subject = subject_of(with_ball(cv2.GaussianBlur(shadow, (0, 0), 15), (*RED, 255)))
    assert iou(subject, truth()) > 0.98
    assert subject.box == pytest.approx(BALL, abs=0.012)
    assert not encoded


def test_the_matte_covers_the_bars_too(subject_of):
    picture = with_ball(paper())
    picture[:120] = picture[-60:] = 0
    assert iou(subject_of(picture), truth()) > 0.97


def test_a_small_accent_is_a_swatch_and_a_print_is_a_detail(subject_of):
    shading = np.linspace(0.6, 1.3, 1000)[:, None] * BLUE
    picture = np.where(truth()[..., None], shading, 255).astype(np.uint8)
    picture[480:520, 400:450] = MINT
    for row in (325, 355):
        cv2.putText(picture, "BRAND", (510, row), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255,) * 3, 2)
    subject = subject_of(picture)
    assert math.dist(subject.swatches[0][0], BLUE) < 35
    assert dict(subject.swatches)[MINT] == pytest.approx(0.016, abs=0.005)
    assert math.dist(subject.details[0].centre, (0.55, 0.41)) < 0.03


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (300, 300)])
def test_a_blank_picture_is_doubted(subject_of, shape):
    subject = subject_of(np.full((*shape, 3), 90, np.uint8))
    assert subject.doubt
    assert subject.box.area > 0
    assert subject.details == ()


def test_a_shoe_is_cut_from_the_street_but_not_from_the_grass(product):
    street, grass = product("sneaker")["00"], product("sneaker")["02"]
    assert street.box == pytest.approx(Box(0.13, 0.44, 0.66, 0.71), abs=0.025)  # model-labelled
    assert street.doubt is None
    assert street.details
    assert "hidden" in grass.doubt


def test_neither_glass_on_grey_nor_a_dark_bag_in_a_dark_wood_is_cut_out(product):
    assert "shows through" in product("sunglasses")["01"].doubt
    assert "too dark" in product("backpack")["05"].doubt
    assert product("backpack")["02"].doubt is None


def test_a_model_has_a_face_and_lends_no_colour(product):
    subject = product("dress")["image_22"]
    assert subject.doubt is None
    assert subject.face.contains(Box(0.47, 0.1, 0.52, 0.17))  # model-labelled
    assert subject.face.bottom < 0.32
    red, green, _ = subject.swatches[0][0]
    assert green > red
    assert all(point.top > subject.face.bottom for point in subject.details)


def test_fewer_photos_need_no_new_encoding(shared_media, tmp_path, monkeypatch, encoded):
    monkeypatch.setenv("PROMOVID_CACHE", str(tmp_path / "cache"))
    paths = [shared_media / f"products/sneaker/0{number}.jpg" for number in (0, 1, 3)]
    items = [item for path in paths for item in analyse_file(path)]
    every = find_subjects(items)
    assert len(encoded) == 2 * len(items)
    fewer = find_subjects(items[:2])
    assert len(encoded) == 2 * len(items)
    shutil.rmtree(tmp_path / "cache")
    for item, subject in find_subjects(items[:2]).items():
        assert np.array_equal(subject.matte, fewer[item].matte)
        assert subject.box == every[item].box
