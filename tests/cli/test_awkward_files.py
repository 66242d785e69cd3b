"""The shared awkward files, through the commands, judged by what those print and render."""

from pathlib import Path

import numpy as np
import pytest

from promovid.media.audio import RATE
from tests.commands import promovid, render
from tests.measure import barcode, colour_error, of_kind, onsets

# The file's own tolerance, and this much for the H.264 of the output.
ENCODING_LEVELS = 2
PINK = (255, 170, 200)


def fitted(frame, answer):
    """The part of the frame that a picture fills when it is shown whole."""
    height, width, _ = frame.shape
    scale = min(width / answer["width"], height / answer["height"])
    left = round((width - answer["width"] * scale) / 2)
    top = round((height - answer["height"] * scale) / 2)
    return frame[top : height - top, left : width - left]


def probes_on(backdrop, answer):
    return [{**probe, "rgb": probe["rgb"] or backdrop} for probe in answer["probes"]]


def photo_tolerance(answer):
    """In a picture that is or is shown a few pixels wide, every probe lies on an edge."""
    sides = answer["width"], answer["height"]
    is_narrow = min(sides) * min(320 / max(sides), 1) < 40
    return 20 if is_narrow else answer["tolerance"] + ENCODING_LEVELS


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def test_photos_render_upright_in_their_colours(awkward, tmp_path):
    stills = list(of_kind(awkward, "still"))
    clips = [{"source": path, "frames": 1, "background": "#ffaac8"} for path, _ in stills]
    frames, _ = render(tmp_path, clips, height=320)
    for (path, answer), frame in zip(stills, frames, strict=True):
        error = colour_error(fitted(frame, answer), probes_on(PINK, answer))
        assert error <= photo_tolerance(answer), path.name


def test_logos_render_upright_in_their_colours(awkward, tmp_path):
    stills = list(of_kind(awkward, "still"))
    shown = {"frames": 1, "box": [0, 0, 1, 1], "enter": "none", "leave": "none"}
    logos = [{"source": path, "start_frame": n, **shown} for n, (path, _) in enumerate(stills)]
    clips = [{"source": None, "frames": 1}] * len(stills)
    frames, _ = render(tmp_path, clips, logos=logos, height=320)
    for (path, answer), frame in zip(stills, frames, strict=True):
        error = colour_error(fitted(frame, answer), answer["probes"])
        assert error <= photo_tolerance(answer), path.name


def test_segment_finds_every_cut(awkward):
    for path, answer in of_kind(awkward, "video"):
        result = promovid("segment", "--json", "--", path)
        cuts = [shot["start"] for shot in result.json["shots"][1:]]
        assert cuts == pytest.approx(answer["cuts"], abs=0.003), path.name
        if answer.get("truncated"):
            assert "breaks off at 1.6 s of 3.0 s" in result.err, path.name
        else:
            assert not result.err, path.name


def test_clips_render_the_right_frames(awkward, tmp_path):
    """Each video's first frame, then the frames on either side of its first cut."""
    videos = list(of_kind(awkward, "video"))
    clips = [
        {"source": path, "source_start": start, "frames": 1}
        for path, answer in videos
        for start in (0, answer["cuts"][0] - 0.005, answer["cuts"][0])
    ]
    frames, _ = render(tmp_path, clips, height=320)
    for index, (path, answer) in enumerate(videos):
        first, before, after = (fitted(frame, answer) for frame in frames[3 * index :][:3])
        tolerance = answer["tolerance"] + ENCODING_LEVELS
        assert colour_error(first, answer["probes"]) <= tolerance, path.name
        assert answer["first_barcode"] in (None, barcode(first)), path.name
        assert colour_error(before, answer["probes"]) <= tolerance, path.name
        assert colour_error(after, answer["probes"]) > 100, path.name
        if answer["first_barcode"] is not None:
            assert barcode(after) == barcode(before) + 1, path.name


def test_a_clip_s_own_sound_renders_in_step(awkward, tmp_path):
    videos = [(path, answer) for path, answer in of_kind(awkward, "video") if answer["beeps"]]
    sounds = [
        {"source": path, "source_start": a["beeps"][1] - 0.1, "start_frame": 10 * n, "frames": 10}
        for n, (path, a) in enumerate(videos)
    ]
    _, sound = render(tmp_path, [{"source": None, "frames": 10 * len(videos)}], sounds=sounds)
    for index, (path, answer) in enumerate(videos):
        slot = sound[index * RATE * 2 // 5 :][: RATE * 2 // 5]
        tolerance = answer.get("time_tolerance", 0.004)
        assert onsets(slot, RATE) == pytest.approx([0.1], abs=tolerance), path.name
        assert pitch(slot) == pytest.approx(answer["beep_hz"], abs=20), path.name


def test_music_renders_on_time(awkward, tmp_path):
    inside_video = [(p, a) for p, a in of_kind(awkward, "video") if p.name == "surround.mkv"]
    for path, answer in [*of_kind(awkward, "audio"), *inside_video]:
        clips, music = [{"source": None, "frames": 65}], {"source": path, "start": 0.25}
        _, sound = render(tmp_path, clips, music=music, width=16, height=16)
        wanted = [beep for beep in answer["beeps"] if beep < 2.8]
        tolerance = answer.get("time_tolerance", 0.003)
        assert 0.25 + onsets(sound, RATE) == pytest.approx(wanted, abs=tolerance), path.name


def test_segment_hears_every_track(awkward):
    for path, answer in of_kind(awkward, "audio"):
        result = promovid("segment", path, "--json")
        assert result.json["duration"] == pytest.approx(answer["duration"], abs=0.07), path.name
        assert "breaks off" not in result.err and "damaged" not in result.err, path.name


def test_score_takes_photos_and_each_shot_of_a_clip(awkward, tmp_path):
    names = ("商品 写真.jpg", "cutout.webp", "ten_bit.heic", "animated.gif")
    for path in awkward:
        if path.name in names:
            (tmp_path / path.name).symlink_to(path)
    items = promovid("score", tmp_path, "--music", "none", "--json").json["items"]
    found = {(Path(item["source"]).name, item["start"]) for item in items}
    assert found == {(n, None) for n in names[:3]} | {("animated.gif", t) for t in (0, 1, 2)}


def test_an_unreadable_video_is_named_by_every_command(awkward, tmp_path):
    (path,) = (path for path, answer in awkward.items() if answer.get("unreadable"))
    for command in (["segment"], ["score"], ["trailer", "-o", tmp_path / "out.mp4"]):
        result = promovid(*command, path)
        assert result.code == 2
        assert f"{path}: cannot be read" in result.err
    assert not list(tmp_path.iterdir())
