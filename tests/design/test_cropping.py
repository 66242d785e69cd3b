"""Tall and square crops of shots whose faces are planted, and the captions over them."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.analysis.film.focus import Focus
from promovid.cue import Cue
from promovid.design.cropping import PANELS, Cropper
from promovid.design.designer import Materials, design
from promovid.design.film import FilmFile, FilmStager
from promovid.design.palette import film_palette
from promovid.design.sound import Soundtrack
from promovid.formats.look import load_look
from promovid.formats.plan_file import revalidated
from promovid.formats.platforms import safe_area
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import Line, Shot
from promovid.geometry import WHOLE
from promovid.planning.target import Target
from tests.planted_faces import RATIO, face, look
from tests.tiny_product import SAMPLES

TALL, FPS = 9 / 16, 24
LEFT, RIGHT = face(0.35), face(0.62, 0.075)
FILM = SAMPLES / "film.mp4"


def views(looks, seconds=3, ratio=TALL, mouths=(), **more):
    focus = Focus(tuple(looks), mouths)
    return Cropper(focus, ratio, round(seconds * FPS), FPS, range(0, 99, 11), **more).views()


def shown(view, frame, *faces):
    """The share of each face that the view shows."""
    crop = view.crop_at(frame)
    return [round(crop.intersection(f.box).area / f.box.area, 1) for f in faces]


def test_a_long_two_shot_is_cut_in_two_on_a_beat():
    one, other = views([look(LEFT, RIGHT)] * 5)
    assert [*one.crops, *other.crops] == [0, 32, 33, 71]
    assert shown(one, 0, LEFT, RIGHT) == [1, 0] and shown(other, 71, LEFT, RIGHT) == [0, 1]


@pytest.mark.parametrize("case", [{"seconds": 1}, {"line_end": 30, "mouths": (0.02, 0.02)}])
def test_a_short_two_shot_or_one_whose_speaker_is_unknown_is_stacked(case):
    top, bottom = views([look(RIGHT, LEFT)] * 3, **case)
    assert (top.box, bottom.box) == PANELS
    assert shown(top, 0, LEFT, RIGHT) == [1, 0] and shown(bottom, 0, LEFT, RIGHT) == [0, 1]


def test_the_speaker_is_held_until_the_line_is_over():
    looks, mouths = [look(LEFT, RIGHT)] * 5, (0.004, 0.02)
    (whole,) = views(looks, mouths=mouths, line_end=70)
    speaking, listening = views(looks, mouths=mouths, line_end=40)
    assert shown(whole, 0, LEFT, RIGHT) == shown(speaking, 0, LEFT, RIGHT) == [0, 1]
    assert min(listening.crops) == 44


def test_a_square_holds_both_and_a_minor_face_makes_no_two_shot():
    (square,) = views([look(LEFT, RIGHT)] * 3, ratio=1)
    assert shown(square, 0, LEFT, RIGHT) == [1, 1]
    extra = face(0.47, 0.03)
    (tall,) = views([look(LEFT, extra)] * 3)
    assert shown(tall, 0, LEFT, extra) in ([1, 0], [1, 1])


def test_an_edge_keeps_off_a_figure_whose_face_was_missed():
    seen = look(face(0.4, 0.05))
    seen.attention[:, 8] *= 5  # from 0.5 to 0.56, where a centred crop would end
    (view,) = views([seen] * 2)
    assert not 0.5 < view.crop_at(0).right < 0.56


def test_a_brief_shot_neither_pans_nor_splits():
    (view,) = views([look(LEFT, RIGHT), look(face(0.45), face(0.72))], seconds=0.4)
    assert len(set(view.crops.values())) == 1


def test_a_wide_face_gets_a_wider_crop_unless_bars_are_banned():
    wide = face(0.5, 0.36)
    (view,) = views([look(wide)] * 2)
    assert shown(view, 0, wide) == [1] and view.crop_at(0).height > 1
    (bare,) = views([look(wide)] * 2, may_fill=False)
    assert WHOLE.contains(bare.crop_at(0))


@pytest.mark.parametrize("shape", [TALL, 1])
def test_a_faceless_shot_is_as_wide_as_it_needs_to_be_recognised(shape):
    (view,) = Cropper(Focus((look(),) * 2, needs_square=shape == 1), TALL, 24, FPS).views()
    assert RATIO * view.crop_at(0).width == pytest.approx(shape)


def test_a_face_is_followed_there_and_back_but_not_as_it_sways():
    places = [0.3, 0.4, 0.5, 0.6, 0.5, 0.4, 0.3]
    (view,) = views([look(face(x)) for x in places])
    for frame, x in zip(np.linspace(0, 71, 7), places, strict=True):
        assert shown(view, frame, face(x)) == [1]
    assert view.crop_at(0).height == pytest.approx(1)
    (still,) = views([look(face(x)) for x in (0.49, 0.51, 0.5, 0.52)])
    assert len(set(still.crops.values())) == 1


def test_a_tall_film_in_a_wide_frame_keeps_its_face():
    high = face(0.5, 0.06, y=0.15)
    (view,) = views([look(high, ratio=TALL)] * 2, ratio=16 / 9)
    assert shown(view, 0, high) == [1] and view.crop_at(0).width == pytest.approx(1)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.floats(0.1, 0.4),
    st.floats(0.02, 0.25),
    st.floats(0.04, 0.15),
    st.sampled_from([0.3, 1, 3]),
    st.sampled_from([TALL, 0.8, 1]),
)
def test_neither_of_two_faces_is_halved(x, gap, width, seconds, ratio):
    faces = face(x, width), face(x + width + gap, width)
    for view in views([look(*faces)] * 3, seconds, ratio):
        crop, shares = view.crop_at(0), shown(view, 0, *faces)
        assert max(shares) >= 0.9 and all(share <= 0.1 or share >= 0.9 for share in shares)
        shape = ratio * view.box.width / view.box.height
        assert RATIO * crop.width / crop.height == pytest.approx(shape)


def designed(faces, size=(1080, 1920), focus=None, **given):
    """A shot of 3 s with a line, whose speaker is the last of the faces."""
    seen = Focus((look(*faces),) * 3, (*[0.001] * len(faces[1:]), 0.02))
    stager = FilmStager(
        {FILM: FilmFile((960, 400), WHOLE, 60)},
        {},
        lambda path, windows: {},
        lambda path, watches: dict.fromkeys(watches, seen),
    )
    line = Line(start=10.2, end=11.2, text="Run")
    shot = Shot(source=FILM, start=10, seconds=3, line=line, focus=focus)
    chosen, plain = TrailerSettings(**given), load_look("plain")[0]
    length = Fraction(FPS), 3, True, 0, 9
    target = Target(*length, width=size[0], height=size[1])
    heard = Soundtrack(FILM, time_words=lambda span, text: [Cue(*span, text)])
    palette = film_palette(chosen, target, plain.colours, {})
    plan, _ = design([shot], chosen, plain, target, Materials(stager, palette, soundtrack=heard))
    assert revalidated(plan).clips[0].pictures == plan.clips[0].pictures
    return plan.clips[0]


def test_a_tall_or_square_trailer_has_captions_unless_told_not():
    assert designed([LEFT]).texts and designed([LEFT], (1080, 1080)).texts
    assert not designed([LEFT], burn_captions=False).texts
    assert not designed([LEFT], (1920, 800)).texts


@pytest.mark.parametrize("level", [0.2, 0.5, 0.72, 0.85])
@pytest.mark.parametrize("focus", [None, (0.35, 0.5)])
def test_captions_keep_off_faces_and_within_the_safe_area(level, focus):
    planted = face(0.35, 0.12, y=level)
    clip = designed([planted], focus=focus)
    (picture,), (caption,) = clip.pictures, clip.texts
    assert not caption.box.intersection(planted.box.relative_to(picture.crop)).area
    assert safe_area(None).contains(caption.box)


def test_a_storyboard_s_focus_wins_over_the_speaker():
    held, chosen = (designed([LEFT, RIGHT], focus=at).pictures[0] for at in (None, (0.2, 0.5)))
    assert held.crop.contains(RIGHT.box)
    assert chosen.crop.centre == pytest.approx((0.2, 0.5), abs=1e-4)
