"""Faces in pictures that the probe was not fitted on, and planted ones in its scores."""

import cv2
import numpy as np
import pytest

from promovid.analysis import cache
from promovid.analysis.film.faces import Face, boxes_of, faces_in, tracks_of
from promovid.analysis.film.speaker import mouth_movement, speaker
from promovid.analysis.film.subjects import Subjects, crop_merit, subjects_of
from promovid.analysis.picture.perception import dino_features
from promovid.geometry import Box
from promovid.media.video import Video
from tests.planted_faces import face, look
from tests.tiny_product import SAMPLES

TALL = 9 / 16


def subjects_at(time):
    with Video(SAMPLES / "film.mp4", threads=1) as film:
        picture = film.convert.rgb(next(film.frames(time)).image, (film.width, film.height))
    return subjects_of(picture, dino_features([picture])[0])


def test_a_cartoon_s_face_is_found_and_a_forest_has_none():
    found = subjects_at(8)
    (fox,) = found.faces
    assert fox.box.centre == pytest.approx((0.63, 0.55), abs=0.06)
    assert not subjects_at(52).faces
    cache.store(("subjects",), found)
    assert cache.load(Subjects, ("subjects",)).faces == found.faces


def test_faces_that_touch_are_parted_and_a_faint_patch_is_none():
    patches = np.zeros((16, 16), np.float32)
    patches[4:10, 3:6] = patches[4:10, 7:10] = patches[6, 6] = 0.9
    patches[12, 13] = 0.3
    centres = [found.box.centre[0] for found in faces_in(patches, 0.28, 0.4)]
    assert centres == pytest.approx([4.5 / 16, 8.5 / 16], abs=0.025)


def test_a_face_that_is_missed_once_keeps_its_track():
    looks = [[face(0.2), face(0.7, 0.05)], [face(0.7, 0.05)], [face(0.7, 0.05), face(0.3)]]
    moving, small = tracks_of(looks)
    assert [box.centre[0] for box in boxes_of(moving)] == pytest.approx([0.2, 0.25, 0.3])
    assert all(small)


def test_a_crop_is_rated_by_what_it_can_keep():
    alone, wide, nobody = look(face(0.8)), look(face(0.5, 0.4)), look()
    row = look(*(Face(Box(x / 3, 0.1, (x + 1) / 3, 0.6), 0.9) for x in range(3)), face(0.5, 0.9))
    merits = [crop_merit(subjects, TALL) for subjects in (alone, wide, nobody, row)]
    assert merits == sorted(merits, reverse=True)
    assert merits[0] == 1 and merits[2] < 0.3
    assert crop_merit(nobody, 2.2) == 1


def drawn_face(nod, mouth):
    noise = np.random.default_rng(0).integers(0, 255, (120, 120), np.uint8)
    skin = cv2.GaussianBlur(noise, (0, 0), 2)
    cv2.ellipse(skin, (60, 78), (14, 2 + mouth), 0, 0, 360, 30, -1)
    return np.roll(skin, nod, axis=0)


def test_the_speaker_is_the_one_whose_mouth_moves_not_the_one_who_nods():
    boxes = [Box(0.2, 0.2, 0.8, 0.8)] * 8
    nods = mouth_movement([drawn_face(3 * (n % 2), 0) for n in range(8)], boxes)
    talks = mouth_movement([drawn_face(0, 3 * (n % 2)) for n in range(8)], boxes)
    assert speaker([nods, talks]) == 1
    assert speaker([talks, 0.9 * talks]) is speaker([nods]) is speaker([]) is None
