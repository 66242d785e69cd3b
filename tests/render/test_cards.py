"""Washes, pushes, sheen and quotation marks: known answers."""

import numpy as np
import pytest

from promovid.lettering.quoting import quoted
from promovid.render.compositor import pictures_at
from tests.generated_plans import clip, plan_of, shape, text, write_photo
from tests.generated_video import write_video
from tests.render.test_compositor import extent_of, held, ink


def washed(source, ground, **wash):
    plan = plan_of(clip(1, shape(ground, wash={"source": source, "blur": 0.002, **wash})))
    assert plan.sources() == [source]
    return pictures_at(plan, [0])[0][..., 1]


@pytest.mark.parametrize("brightest", [90, 255])
def test_a_wash_is_levelled_whatever_it_shows_and_loses_its_bars(tmp_path, brightest):
    pixels = np.zeros((160, 160))
    pixels[20:140] = np.where(np.arange(160) < 80, 30, brightest)
    source = write_photo(tmp_path / "a.png", pixels)
    dark = washed(source, "#000000", colour="#646464")
    assert dark[[2, 120, -3], 40] == pytest.approx(15, abs=4)
    assert dark[[2, 120, -3], 280] == pytest.approx(100, abs=4)
    pale = washed(source, "#ffffff", colour="#9b9b9b")
    assert pale[120, [40, 280]] == pytest.approx([155, 240], abs=4)


def test_a_wash_shows_the_frame_at_its_time(tmp_path):
    halves = np.zeros((96, 128, 3), np.uint8) + 40
    halves[:, :64] = 220
    write_video(tmp_path / "a.mp4", [halves] * 10 + [halves[:, ::-1].copy()] * 10, fps=10)
    for at, lit in ((0.5, 0), (1.5, 1), (99, 1)):
        found = washed(tmp_path / "a.mp4", "#000000", colour="#646464", at=at)
        assert found[120, [40, 280]].argmax() == lit


def test_a_push_is_about_the_frames_middle():
    corner = shape("white", box=(0, 0, 0.2, 0.4), keys=held(push=0.5))
    assert extent_of(ink(corner)) == (50, 25, 70, 45)


def test_no_stagger_delays_a_push():
    keys = [{"frame": 0, "push": 0.5}, {"frame": 10, "push": 1}]
    whole = text("AB CD", size=0.4, keys=keys)
    apart = text("AB CD", size=0.4, keys=keys, stagger={"by": "word", "frames": 5})
    assert ink(apart, at=5) == pytest.approx(ink(whole, at=5), abs=0.02)


def test_each_line_shades_into_its_sheen():
    lines = text("I\nI", size=0.4, leading=0.3, sheen="#404040")
    column = pictures_at(plan_of(clip(1, lines)), [0])[0][:, 160, 0].astype(int)
    rows = np.flatnonzero(column > 30)
    for line in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
        assert column[line[[2, -2]]] == pytest.approx([255, 72], abs=10)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("It's grand!", "“It's grand!”"),
        ('"Grand"', "“Grand”"),
        ("★★★\nGrand,\nand true\n★", "★★★\n“Grand,\nand true”\n★"),
        ("最高の映画", "「最高の映画」"),
        ("נהדר", "”נהדר“"),
        *((own, own) for own in ("“Grand”", "«Grand»", "„Groß“", "'Grand'", "「最高」", "★★★")),
    ],
)
def test_quotation_marks_are_never_doubled(typed, shown):
    assert quoted(typed) == shown
