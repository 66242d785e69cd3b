import numpy as np
import pytest

from promovid.errors import InputError
from promovid.geometry import Box
from promovid.media.audio import RATE, Audio, mono_blocks
from promovid.media.stills import is_still, read_still, still_size
from promovid.media.video import Video
from promovid.render.canvas import Canvas, fill
from tests.measure import barcode, colour_error, of_kind, onsets, samples_at


def test_stills_are_upright_and_srgb(awkward):
    for path, answer in of_kind(awkward, "still"):
        assert is_still(path), path.name
        assert still_size(path) == (answer["width"], answer["height"]), path.name
        for longest_side in (None, 150):
            still = read_still(path, longest_side=longest_side)
            assert (still.width > still.height) == (still.rgb.shape[1] > still.rgb.shape[0])
            assert colour_error(still.rgb, answer["probes"]) <= answer["tolerance"], path.name
            assert (still.alpha is not None) == ("cutout" in path.name), path.name


def test_videos_are_upright_and_srgb(awkward):
    for path, answer in of_kind(awkward, "video"):
        assert not is_still(path), path.name
        with Video(path) as video:
            assert (video.width, video.height) == (answer["width"], answer["height"]), path.name
            if answer.get("truncated"):
                assert 1 < video.duration < 2, path.name
            else:
                assert video.duration == pytest.approx(answer["duration"], abs=0.045), path.name
            first = next(video.frames())
            rgb = video.convert.rgb(first.image, (video.width, video.height))
        assert first.time == 0, path.name
        assert colour_error(rgb, answer["probes"]) <= answer["tolerance"], path.name
        assert answer["first_barcode"] in (None, barcode(rgb)), path.name


def test_a_seek_finds_the_frame_that_reading_through_finds(awkward):
    for path, _ in of_kind(awkward, "video"):
        with Video(path) as video:

            def picture(frame, video=video):
                return video.convert.rgb(frame.image, (64, 64)).astype(int)

            every = [(frame.time, picture(frame)) for frame in video.frames()]
            for start in (1.5, 0.21, 1.0, 2.49, 0.0, 0.97):
                time, wanted = [pair for pair in every if pair[0] <= start + 1e-3][-1]
                found = next(video.frames(start))
                assert found.time == pytest.approx(time, abs=1e-3), (path.name, start)
                if "interlaced" not in path.name:
                    assert np.abs(picture(found) - wanted).max() <= 2, (path.name, start)


def test_a_video_s_sound_is_in_step_with_its_picture(awkward):
    for path, answer in of_kind(awkward, "video"):
        if answer["beeps"]:
            with Audio(path) as sound:
                for start in (1.3, 0.0):
                    heard = start + onsets(samples_at(sound, start, 2 * RATE + 4800)[0], RATE)
                    wanted = [beep for beep in answer["beeps"] if beep > start]
                    tolerance = answer.get("time_tolerance", 0.004)
                    assert heard == pytest.approx(wanted, abs=tolerance), path.name


def test_music_is_on_time(awkward):
    for path, answer in of_kind(awkward, "audio"):
        wanted = pytest.approx(answer["beeps"], abs=answer.get("time_tolerance", 0.003))
        assert onsets(np.concatenate(list(mono_blocks(path, rate=22050))), 22050) == wanted, (
            path.name
        )
        with Audio(path) as sound:
            assert 0.25 + onsets(samples_at(sound, 0.25, 3 * RATE)[1], RATE) == wanted, path.name


def test_an_unreadable_video_is_named(awkward):
    (path,) = (path for path, answer in awkward.items() if answer.get("unreadable"))
    with pytest.raises(InputError, match=path.name):
        Video(path)


def test_a_region_in_yuv_matches_the_same_region_in_rgb(awkward):
    for path, answer in of_kind(awkward, "video"):
        with Video(path) as video:
            image = next(video.frames()).image
            whole = video.convert.rgb(image, (160, 160)).astype(int)
            canvas = Canvas(96, 64)
            fill(canvas.planes, video.convert.yuv(image, (96, 64), Box(0.1, 0.2, 0.7, 0.6)))
        error = np.abs(canvas.rgb() - whole[32:96, 16:112])
        assert np.median(error) <= 2 and error.mean() < 6, (path.name, answer["note"])
