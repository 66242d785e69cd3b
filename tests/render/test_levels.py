"""A file declares the lowest level that it needs, and keeps to it and to its platform's caps."""

import av
import numpy as np
import pytest
from PIL import Image

from promovid.formats.platforms import platforms
from promovid.render.video import render_plan
from tests.generated_plans import clip, picture, plan_of


def rendered(folder, shot, quality="standard", *, size=(320, 180), fps=25, **plan):
    render_plan(plan_of(shot, size=size, fps=fps, **plan), folder / "out.mp4", quality=quality)
    with av.open(str(folder / "out.mp4")) as mp4:
        level = mp4.streams.video[0].codec_context.level
        return level, [8 * packet.size for packet in mp4.demux(video=0) if packet.size]


def plain(folder):
    Image.new("RGB", (64, 64), "teal").save(folder / "plain.png")
    return clip(1, picture(folder / "plain.png"))


def rushing_over_noise(folder, frames):
    """Nothing costs more bits: each frame is new."""
    noise = np.random.default_rng(0).integers(0, 2, (360, 640), np.uint8) * 255
    Image.fromarray(noise).save(folder / "noise.png")
    crops = {"crop": [0.25, 0.25, 0.75, 0.75], "crop_end": [0, 0, 1, 1]}
    return clip(frames, picture(folder / "noise.png", **crops))


@pytest.mark.parametrize("platform", [None, *platforms()])
def test_1080p30_is_level_4_on_every_platform(tmp_path, platform):
    frame = {"size": (1920, 1080), "fps": 30, "platform": platform}
    assert rendered(tmp_path, plain(tmp_path), **frame)[0] == 40


@pytest.mark.parametrize(
    ("width", "height", "fps", "quality", "level"),
    [
        (1080, 1920, 30, "draft", 30),
        (1280, 720, 30, "high", 31),
        (1080, 1080, 30, "standard", 32),
        (1080, 1920, 60, "standard", 42),
        (4096, 32, 25, "standard", 40),  # few pixels, but a long side
        (3840, 2160, 30, "standard", 51),
        (3840, 2160, 60, "standard", 52),
    ],
)
def test_the_level_follows_size_and_rate(tmp_path, caplog, width, height, fps, quality, level):
    frame = {"size": (width, height), "fps": fps, "platform": "shopify"}
    found, _ = rendered(tmp_path, plain(tmp_path), quality, **frame)
    assert (found, "only up to 5.1" in caplog.text) == (level, level > 51)


@pytest.mark.parametrize("quality", ["draft", "standard", "high"])
def test_a_dense_picture_keeps_to_its_level(tmp_path, quality):
    level, bits = rendered(tmp_path, rushing_over_noise(tmp_path, 75), quality)
    # The rate and the buffer of the High profile, in bits (H.264, tables ).
    rate, buffer = {12: (480e3, 1250e3), 13: (960e3, 2500e3), 20: (2500e3, 2500e3)}[level]
    owed = 0
    for size in bits:
        owed = max(owed - rate / 25, 0) + size
        assert owed <= buffer
    assert sum(bits) > rate * len(bits) / 25 / 2


def test_a_size_cap_holds_with_the_sound_in_it(tmp_path, monkeypatch):
    tight = platforms()["etsy"].model_copy(update={"max_megabytes": 0.25})
    monkeypatch.setitem(platforms(), "etsy", tight)
    shot = rushing_over_noise(tmp_path, 125)
    rendered(tmp_path, shot, platform="etsy", music={"source": "builtin:drive"})
    assert 0.2e6 < (tmp_path / "out.mp4").stat().st_size <= 0.25e6
