"""A crop that follows a planted track, read back through the renderer's own camera."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from promovid.analysis.picture.items import Item
from promovid.design.follow import follow
from promovid.formats.layers import Picture
from promovid.formats.storyboard import Shot
from promovid.geometry import WHOLE, Box
from promovid.render.artwork import Moment
from promovid.render.camera import Camera
from tests.simulated_products import designed, listing

SIZE, FRAMES, TIMES = (1920, 1080), 90, np.linspace(0, 8, 33)
WAYS = {
    "still": lambda time: 0.3,
    "crossing": lambda time: 0.15 + 0.09 * time,
    "turning": lambda time: 0.5 + 0.25 * np.sin(1.5 * time),
}


def box_at(way, time, width=0.2):
    return Box.around(WAYS[way](time), 0.6, width, 0.4)


def track(way, width=0.2):
    trembles = np.random.default_rng(0).uniform(-0.004, 0.004, (len(TIMES), 4))
    return tuple(
        (t, Box(*(box_at(way, t, width) + d))) for t, d in zip(TIMES, trembles, strict=True)
    )


def crops(picture, frames, window=(1080, 1920)):
    camera = Camera.of(picture, SIZE, window)
    return [camera.at(Moment(frame, 0, 0, frames - 1)) for frame in range(frames)]


def followed(way, stage=WHOLE, width=0.2):
    course = follow(
        track(way, width), SIZE, WHOLE, 9 / 16, stage, source_start=2, frames=FRAMES, fps=30
    )
    picture = Picture(
        source=Path("a.mp4"), crop=course.crop, crop_end=course.crop_end, path=course.path
    )
    return course, crops(picture, FRAMES)


@pytest.mark.parametrize("width", [0.2, 0.314])
def test_the_crop_is_still_if_the_product_only_trembles(width):
    course, shown = followed("still", width=width)
    assert course.holds_product and len(set(shown)) == 1
    assert shown[0].centre[0] == pytest.approx(0.3, abs=0.005)
    assert shown[0].height == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize("way", ["crossing", "turning"])
@pytest.mark.parametrize("stage", [WHOLE, Box(0, 0.45, 1, 1)])
def test_a_moving_product_stays_in_its_place_without_a_jolt(way, stage):
    course, shown = followed(way, stage)
    assert course.holds_product
    for frame, crop in enumerate(shown):
        assert WHOLE.contains(crop)
        assert stage.within(crop).contains(box_at(way, 2 + frame / 30), slack=0.015)
    middles = [crop.centre[0] for crop in shown]
    assert np.abs(np.diff(middles, 2)).max() * SIZE[0] < 3  # pixels a frame, from one to the next
    assert np.sum(np.diff(np.sign(np.diff(middles))) != 0) <= (way == "turning")


def test_a_product_too_wide_for_the_window_is_told():
    assert not followed("crossing", width=0.5)[0].holds_product


@pytest.mark.parametrize("text", [(), ("Soft",)])
def test_a_wide_clip_fills_a_tall_frame_if_the_product_fits(text):
    ((item, subject),) = listing(0, 0, [7]).items()
    item = Item(
        item.source, replace(item.features, width=1920, height=1080, backdrop=None, person=0)
    )
    subject = replace(subject, box=Box(0.1, 0.4, 0.95, 0.8), track=track("crossing"))
    shot = Shot(source=item.source, start=2, seconds=3, text=text, scene="claim")
    (clip,) = designed({item: subject}, [shot], look="plain").plan.clips
    (picture,) = clip.pictures
    assert (picture.box, picture.fill) == (WHOLE, "solid")
    for frame, crop in enumerate(crops(picture, clip.frames)):
        product = box_at("crossing", 2 + frame / 30)
        assert WHOLE.contains(crop) and crop.contains(product, slack=0.015)
        assert all(
            words.box.intersection(product.relative_to(crop)).area == 0 for words in clip.texts
        )
