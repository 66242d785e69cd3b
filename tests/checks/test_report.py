"""Each rule has a file that fails it."""

import av
import cv2
import numpy as np
import pytest

from promovid.checks import report as checking
from promovid.checks.report import check
from promovid.formats.platforms import platforms
from promovid.media.loudness import audio_frames
from tests.generated_video import scene

SIZE = (320, 180)
SOUND_FILE = {"movflags": "+faststart+negative_cts_offsets", "use_editlist": "0"}


def write(
    path,
    *,
    size=SIZE,
    fps=24,
    edit=None,
    x264="",
    muxer=SOUND_FILE,
    level=0.2,
    click=0,
    aac=128_000,
    codec="libx264",
    pixels="yuv420p",
    sound="aac",
):
    pictures = scene(0, fps, size=size)
    pictures = edit(pictures) if edit else pictures
    tone = np.tile(level * np.sin(np.arange(48000) * 2 * np.pi / 48), (2, 1))
    tone[:, 24000:24040] += click
    with av.open(str(path), "w", container_options=muxer) as mp4:
        options = {"preset": "veryfast", "x264-params": x264} if codec == "libx264" else {}
        video = mp4.add_stream(codec, fps, options)
        video.codec_context.width, video.codec_context.height, video.codec_context.pix_fmt = (
            *size,
            pixels,
        )
        audio = mp4.add_stream(sound, 48000, layout="stereo", bit_rate=aac)
        for picture in pictures:
            mp4.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        for frame in audio_frames([tone]):
            mp4.mux(audio.encode(frame))
        mp4.mux(video.encode() + audio.encode())
    return path


def barred(paint):
    def edit(pictures):
        grain = np.random.default_rng(0).integers(0, 30, pictures[0].shape, np.uint8)
        sharp = [cv2.add(picture, grain) for picture in pictures]
        return [np.hstack([paint(p)[:, :60], p[:, 60:-60], paint(p)[:, -60:]]) for p in sharp]

    return edit


def failures(path, platform):
    return {rule.name: rule.found for rule in check(path, platform).rules if not rule.ok}


def test_a_sound_file_passes(tmp_path):
    assert check(write(tmp_path / "ok.mp4"), "youtube").ok


@pytest.mark.parametrize("x264", ["level=5.1", "8x8dct=0", "8x8dct=0:cabac=0:bframes=0:weightp=0"])
def test_what_players_decode_passes(tmp_path, x264):
    assert failures(write(tmp_path / "ok.mp4", x264=x264), None) == {}


@pytest.mark.parametrize(
    ("rule", "platform", "fault"),
    [
        ("aspect", "tiktok", {"size": (240, 180)}),
        ("aspect", "etsy", {"size": (320, 100)}),
        ("resolution", "taobao", {}),
        ("resolution", "amazon-ads", {}),
        ("frame rate", "reels", {"fps": 15}),
        ("frame rate", "amazon-ads", {"fps": 27}),
        ("duration", "etsy", {}),
        ("video bit rate", "amazon-ads", {}),
        ("audio bit rate", "amazon-ads", {"aac": 32_000}),
        ("codecs", "youtube", {"x264": "8x8dct=0"}),
        ("GOP", "youtube", {"x264": "open-gop=1:keyint=10:scenecut=0:bframes=3:b-adapt=0"}),
        ("fast start", "youtube", {"muxer": {"use_editlist": "0"}}),
        ("edit lists", "youtube", {"muxer": {"movflags": "+faststart"}}),
        ("level", None, {"x264": "level=5.2"}),
        ("level", "shopify", {"x264": "level=6.2"}),
        ("level", None, {"x264": "level=1.1"}),
        ("pixel format", None, {"pixels": "yuv420p10le"}),
        ("pixel format", None, {"pixels": "yuv422p"}),
        ("pixel format", "etsy", {"pixels": "yuv444p"}),
        ("profile", None, {"x264": "qp=0"}),
        ("video codec", None, {"codec": "mpeg4"}),
        ("audio codec", None, {"sound": "ac3"}),
        ("loudness", None, {"level": 0.02}),
        ("true peak", None, {"click": 0.95}),
        ("first frame", None, {"edit": lambda p: [p[0] * 0, *p[1:]]}),
        ("last frame", None, {"edit": lambda p: [*p[:-1], p[0] * 0]}),
        ("last frame", "amazon-ads", {"edit": lambda p: [*p[:-1], p[0] * 0 + 255]}),
        ("bars", None, {"edit": barred(lambda p: p * 0)}),
    ],
)
def test_a_fault_fails_its_rule(tmp_path, rule, platform, fault):
    assert rule in failures(write(tmp_path / "faulty.mp4", **fault), platform)


@pytest.mark.parametrize(
    ("kind", "paint"),
    [
        ("coloured", lambda p: p * 0 + np.uint8([250, 250, 0])),
        ("blurred", lambda p: cv2.GaussianBlur(p, (0, 0), 20) // 2),
    ],
)
def test_other_bars_fail_only_where_they_are_banned(tmp_path, kind, paint):
    path = write(tmp_path / "bars.mp4", edit=barred(paint))
    assert kind in failures(path, "amazon-ads")["bars"]
    assert "bars" not in failures(path, "youtube")


def test_a_file_over_the_size_limit_fails(tmp_path, monkeypatch):
    strict = platforms()["etsy"].model_copy(update={"max_megabytes": 0.001})
    monkeypatch.setattr(checking, "find_platform", lambda name: strict)
    assert "file size" in failures(write(tmp_path / "large.mp4"), "etsy")


def test_rules_that_cannot_be_tested_are_named(tmp_path):
    assert "no text at the lower right" in check(write(tmp_path / "a.mp4"), "amazon-ads").untested
