"""What the decoded file shows and sounds like."""

import gc
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from promovid.errors import InputError
from promovid.media.audio import RATE, Audio
from promovid.media.loudness import measure_track
from promovid.render.compositor import pictures_at
from promovid.render.sources import check_sources
from promovid.render.video import render_plan, render_poster
from tests.generated_music import band, clicks
from tests.generated_plans import clip, picture, plan_of, text, write_photo
from tests.generated_video import scene, write_video
from tests.measure import decoded, onsets, samples_at, shake

PATCHES = [(200, 40, 40), (40, 170, 60), (40, 70, 200), (250, 220, 0), (0, 0, 0), (255, 255, 255)]


def shot(source, frames, **more):
    return clip(frames, picture(source, **more))


def rendered(plan, folder):
    render_plan(plan, folder / "out.mp4")
    return decoded(folder / "out.mp4")


@pytest.mark.parametrize("move", [{}, {"crop": (0, 0, 1, 1), "crop_end": (0.02, 0.02, 0.98, 0.98)}])
def test_colours_survive_within_four_levels(tmp_path, move):
    photo = write_photo(
        tmp_path / "patches.png", np.kron(np.reshape(PATCHES, (2, 3, 3)), np.ones((150, 133, 1)))
    )
    frame = rendered(plan_of(shot(photo, 6, **move)), tmp_path)[3]
    assert np.abs(frame[60::120, 53::107].reshape(-1, 3).astype(int) - PATCHES).max() <= 4


@pytest.mark.parametrize(
    ("crop", "crop_end"),
    [((0, 0, 1, 1), (0.04, 0.04, 0.96, 0.96)), ((0, 0.03, 0.9, 0.93), (0.057, 0.05, 0.957, 0.95))],
)
def test_moves_do_not_shake(tmp_path, crop, crop_end):
    noise = np.random.default_rng(0).integers(0, 255, (80, 80, 3), np.uint8)
    photo = write_photo(
        tmp_path / "photo.png", cv2.resize(noise, (900, 900), interpolation=cv2.INTER_CUBIC)
    )
    moving = shot(photo, 50, crop=crop, crop_end=crop_end)
    frames = rendered(plan_of(moving, size=(720, 720)), tmp_path)
    assert np.abs(frames[0].astype(int) - frames[-1]).mean() > 20
    assert shake(frames) < 0.1


@pytest.mark.parametrize("move", [{}, {"crop": (0, 0, 1, 1), "crop_end": (0.2, 0.1, 0.8, 0.9)}])
def test_a_circle_stays_round_and_centred(tmp_path, move):
    disc = cv2.circle(np.zeros((301, 801, 3), np.uint8), (400, 150), 100, (255, 255, 255), -1)
    shown = shot(write_photo(tmp_path / "disc.png", disc), 5, **move)
    for frame in pictures_at(plan_of(shown, size=(360, 640)), [0, 2, 4]):
        rows, columns = np.nonzero(frame[..., 0] > 128)
        assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)
        assert (rows.mean(), columns.mean()) == pytest.approx((319.5, 179.5), abs=0.6)


def test_two_hundred_cuts_fall_on_their_frames(tmp_path):
    photos = [write_photo(tmp_path / f"{n}.png", np.full((16, 16, 3), 200 * n)) for n in (0, 1)]
    fps = Fraction(24000, 1001)
    cuts = [round(n * 0.137 * fps) for n in range(201)]
    clips = [shot(photos[n % 2], cuts[n + 1] - cuts[n]) for n in range(200)]
    levels = [frame.mean() for frame in rendered(plan_of(*clips, size=(32, 32), fps=fps), tmp_path)]
    assert (np.flatnonzero(np.abs(np.diff(levels)) > 100) + 1).tolist() == cuts[1:-1]
    assert len(levels) == cuts[-1]


def test_a_slot_shows_no_frame_of_a_neighbouring_shot(tmp_path):
    shots = [np.full((64, 64, 3), level, np.uint8) for level in (30, 130, 230) for _ in range(25)]
    film = write_video(tmp_path / "film.mkv", shots, fps=25)
    plan = plan_of(shot(film, 30, source_start=1.0), size=(64, 64))
    assert all(abs(f.mean() - 130) < 4 for f in rendered(plan, tmp_path))


@pytest.mark.parametrize("kind", ["dissolve", "slide"])
def test_a_transition_is_centred_on_its_cut(kind):
    dark = clip(10)
    light = {**dark, "background": "white", "transition": {"kind": kind, "frames": 8}}
    levels = np.array([f.mean() for f in pictures_at(plan_of(dark, light), list(range(20)))])
    assert levels[5] == 0 < levels[6] and levels[13] < 255 == levels[14]
    assert levels + levels[::-1] == pytest.approx(255, abs=3)


def test_a_shaded_backdrop_is_carried_on_without_a_seam(tmp_path):
    y, x = np.mgrid[-1:1:400j, -1:1:400j]
    paper = np.dstack([228 - 8 * (x**2 + y**2) + 5 * x] * 3).astype(np.uint8)
    photo = write_photo(
        tmp_path / "studio.png", cv2.circle(paper, (200, 200), 90, (150, 20, 20), -1)
    )
    wide = {"crop": (-0.5, -0.5, 1.5, 1.5), "backdrop": "#d9d9d9"}

    def steepest(fill):
        (frame,) = pictures_at(plan_of(shot(photo, 1, **wide, fill=fill), size=(400, 400)), [0])
        row = frame[200, 260:, 1].astype(int)
        return np.abs(row[6:] - row[:-6]).max()

    assert steepest("blend") <= 2 < steepest("solid")


def test_transparency_shows_the_backdrop_and_not_what_lies_under_it(tmp_path):
    cutout = np.full((240, 320, 4), (255, 0, 255, 0))
    cutout[80:160, 100:220] = (255, 255, 255, 255)
    shown = shot(write_photo(tmp_path / "cutout.png", cutout), 1, backdrop="#208040")
    (frame,) = pictures_at(plan_of(shown, size=(160, 120)), [0])
    assert frame[5, 5] == pytest.approx((32, 128, 64), abs=2)
    assert (frame[..., 1].astype(int) >= frame[..., 0] - 12).all()


def test_sound_is_in_step_without_edit_lists(tmp_path):
    track = clicks(4, first_beat=0.5).write(tmp_path / "clicks.wav")
    plan = plan_of(clip(75), music={"source": track, "start": 0.25})
    render_plan(plan, tmp_path / "out.mp4")
    assert b"elst" not in (tmp_path / "out.mp4").read_bytes()
    with av.open(str(tmp_path / "out.mp4")) as mp4:
        assert [(s.start_time, s.duration * s.time_base) for s in mp4.streams] == [(0, 2.5)] * 2
        heard = np.hstack([frame.to_ndarray()[0] for frame in mp4.decode(audio=0)])
    assert onsets(heard, RATE) == pytest.approx(np.arange(0.25, 2.5, 0.5), abs=0.002)


@pytest.mark.parametrize("level", [0.02, 1.0])
def test_music_is_brought_to_loudness_and_fades(tmp_path, level):
    track = band(10).shaped([0, 10], [level, level]).write(tmp_path / "band.wav")
    plan = plan_of(clip(240), music={"source": track, "fade_out": 1})
    render_plan(plan, tmp_path / "out.mp4")
    with Audio(tmp_path / "out.mp4") as sound:
        lufs, peak_db = measure_track(sound)
        assert np.abs(samples_at(sound, 7.95, 2400)).max() < 0.02
    assert lufs == pytest.approx(-14, abs=0.5) and peak_db <= -1


def test_music_that_starts_after_its_end_is_refused(tmp_path):
    music = {"source": clicks(2).write(tmp_path / "clicks.wav"), "start": 5}
    with pytest.raises(InputError, match="ends before 5 s"):
        render_plan(plan_of(clip(5), music=music), tmp_path / "out.mp4")


def test_a_clip_longer_than_its_video_is_refused_and_leaves_nothing(tmp_path):
    film = write_video(tmp_path / "film.mp4", scene(0, 25), fps=25)
    with pytest.raises(InputError, match=r"film\.mp4: ends at 1\.00 s"):
        render_plan(plan_of(shot(film, 60)), tmp_path / "out.mp4")
    assert list(tmp_path.iterdir()) == [film]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_close_crop_of_a_large_turned_photo_shows_the_right_part(tmp_path, orientation):
    stored = Image.fromarray(scene(orientation, 1, size=(1400, 900))[0])
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored.save(tmp_path / "photo.jpg", exif=exif, quality=95)
    upright = ImageOps.exif_transpose(Image.open(tmp_path / "photo.jpg"))
    crop = (100 / upright.width, 200 / upright.height, 420 / upright.width, 440 / upright.height)
    (frame,) = pictures_at(plan_of(shot(tmp_path / "photo.jpg", 1, crop=crop)), [0])
    assert np.abs(frame.astype(int) - upright.crop((100, 200, 420, 440))).mean() < 2


def test_a_render_leaves_no_filter_graph_behind(tmp_path):
    video = write_video(tmp_path / "clip.mp4", scene(0, 10))
    gc.disable()
    try:
        render_plan(plan_of(shot(video, 5)), tmp_path / "out.mp4")
        assert not [found for found in gc.get_objects() if type(found) is av.filter.Graph]
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (lambda photo, film: picture(film, logo=True), "film.mp4: "),
        (lambda photo, film: picture(photo, matte=film), "film.mp4: "),
        (lambda photo, film: picture(photo, matte=film.with_name("gone.png")), "no such file"),
        (lambda photo, film: text("Hi", emphasis={"font": photo}), "is not a font"),
        (lambda photo, film: text("Hi", font=photo), "photo.png: is missing, or is not a font"),
    ],
)
def test_a_file_of_the_wrong_sort_is_refused_before_any_frame(tmp_path, layer, message):
    photo = write_photo(tmp_path / "photo.png", scene(0, 1)[0])
    film = write_video(tmp_path / "film.mp4", scene(0, 2))
    with pytest.raises(InputError, match=message):
        check_sources(plan_of(clip(1, layer(photo, film))))


def test_a_video_need_last_only_as_long_as_its_layer(tmp_path):
    film = write_video(tmp_path / "film.mp4", scene(0, 25), fps=25)
    assert check_sources(plan_of(clip(90, picture(film, start_frame=10, frames=20)))) == 20


def test_a_poster_shows_the_last_clip_before_it_fades(tmp_path):
    plan = plan_of(clip(30, background="red"), clip(12, background="white", fade_out=8))
    render_poster(plan, tmp_path / "poster.jpg", replace=True)
    assert np.min(Image.open(tmp_path / "poster.jpg")) > 250
