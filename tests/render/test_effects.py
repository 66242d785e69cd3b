"""Fades, lines, reveals, clipping, staggered words and camera paths: known answers."""

import math

import numpy as np
import pytest

from promovid.render.compositor import Compositor, pictures_at
from tests.generated_plans import clip, picture, plan_of, shape, text, write_photo
from tests.render.test_compositor import MIDDLE, SIZE, extent_of, held, ink, middle_of


def eased(easing, **ranges):
    first, last = ({name: pair[end] for name, pair in ranges.items()} for end in (0, 1))
    return [{"frame": 0, **first}, {"frame": 10, "easing": easing, **last}]


def test_a_box_may_reach_beyond_the_frame_and_bring_that_part_in(tmp_path):
    halves = write_photo(tmp_path / "a.png", np.repeat([[0] * 300 + [255] * 100], 100, axis=0))
    wide = picture(halves, box=(-1, 0, 1, 1))
    assert extent_of(ink(wide)) == (100, 0, 200, 100)
    outside = shape("white", box=(1.1, -0.2, 1.3, 0.2), keys=eased("linear", x=(0, -0.5)))
    assert not ink(outside).any()
    assert extent_of(ink(outside, at=10)) == (120, 0, 160, 20)


def test_a_fade_runs_along_an_s_curve_from_its_edge():
    cover = ink(shape("white", fades=[{"edge": "right", "depth": 0.5}, {"edge": "top"}]))
    across, down = np.clip((199.5 - np.arange(200)) / 100, 0, 1), (np.arange(100) + 0.5) / 100
    wanted = np.outer(*(3 * t**2 - 2 * t**3 for t in (down, across)))
    assert cover == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize("keys", [[], held(scale=1.25)])
def test_a_dark_glow_darkens_outwards_without_rings(keys):
    glow = shape("#5a1030", box=(-0.5, 0, 1.5, 1), fades=[{"edge": "round"}], keys=keys)
    with Compositor(plan_of(clip(1, glow, background="#100810"), size=(400, 800)), 400, 800) as c:
        luma, _, red = (plane.astype(int) for plane in c.frame(0).planes)
    for plane in (luma, red):
        assert set(np.diff(plane[len(plane) // 2 :, plane.shape[1] // 2])) == {0, -1}
    halfway = 400 + round(200 * (keys[0]["scale"] if keys else 1))
    assert luma[[400, halfway], 200] == pytest.approx([45, (45 + 25) / 2], abs=1)


def test_a_burst_has_sixteen_points():
    cover = ink(shape("white", mask={"form": "burst"}), size=(200, 200))
    angles = np.linspace(0, 2 * math.pi, 400)
    ring = cover[(100 + 93 * np.sin(angles)).astype(int), (100 + 93 * np.cos(angles)).astype(int)]
    assert np.count_nonzero(np.diff(ring > 0.5)) == 32
    assert cover.sum() == pytest.approx(16 * 100 * 86 * math.sin(math.pi / 16), rel=0.002)


@pytest.mark.parametrize("share", [0.25, 0.75, 1])
def test_a_line_draws_itself_with_round_ends(share):
    corners = [(0, 0), (0.5, 0), (1, 1)]
    line = {"box": (0.15, 0.2, 0.6, 0.8), "line": corners, "line_width": 0.06}
    cover = ink(shape("white", **line, keys=held(reveal=share)))
    length = share * (45 + 75)
    tip = (30 + length, 20) if length < 45 else (75 + 0.6 * (length - 45), 20 + 0.8 * (length - 45))
    assert cover.sum() == pytest.approx(6 * length + math.pi * 9, rel=0.01)
    assert extent_of(cover) == pytest.approx((27, 17, tip[0] + 3, tip[1] + 3), abs=0.6)


@pytest.mark.parametrize(
    ("edge", "middle"),
    [
        ("left", (86.26, 50)),
        ("right", (113.74, 50)),
        ("top", (100, 43.13)),
        ("bottom", (100, 56.87)),
    ],
)
def test_a_layer_is_revealed_to_a_fraction_of_a_pixel(tmp_path, edge, middle):
    photo = write_photo(tmp_path / "a.png", np.full((20, 40), 255))
    shown = {"box": MIDDLE, "reveal_from": edge, "keys": held(reveal=0.313)}
    for layer in (shape("white", **shown), picture(photo, **shown)):
        assert ink(layer).sum() == pytest.approx(0.313 * 800, rel=0.005)
        assert middle_of(ink(layer)) == pytest.approx(middle, abs=0.03)


def test_only_what_is_revealed_casts_a_shadow():
    shadow = {"colour": "white", "opacity": 1, "blur": 0, "y": 0.3}
    layer = shape("black", box=MIDDLE, shadow=shadow, keys=eased("linear", reveal=(0, 1)))
    frames = pictures_at(plan_of(clip(11, layer), size=SIZE), [5, 10])
    assert [extent_of(f[..., 1] / 255) for f in frames] == [(80, 70, 100, 90), (80, 70, 120, 90)]


@pytest.mark.parametrize(("y", "area"), [(0.12, 320), (0.055, 580), (0.3, 0)])
def test_a_clipped_layer_shows_only_where_it_rests(y, area):
    cover = ink(shape("white", box=MIDDLE, clipped=True, keys=held(y=y)))
    assert cover.sum() == cover[40:60].sum() == pytest.approx(area, abs=1)


def test_in_starts_at_rest_and_back_overshoots_by_a_tenth():
    def places(easing):
        layer = shape("white", box=MIDDLE, keys=eased(easing, x=(0, 0.25)))
        return [(middle_of(ink(layer, at=n))[0] - 100) / 50 for n in (5, 6, 10)]

    assert places("in") == pytest.approx([0.125, 0.216, 1], abs=0.002)
    assert places("back")[1:] == pytest.approx([1.1, 1], abs=0.002)


@pytest.mark.parametrize("name", ["scale", "opacity", "reveal"])
def test_an_overshoot_stops_at_nothing(name):
    assert not ink(shape("white", box=MIDDLE, keys=eased("back", **{name: (1, 0)})), at=6).any()


def test_an_overshoot_stops_at_full_opacity():
    assert np.array_equal(
        ink(shape("grey", keys=eased("back", opacity=(0, 1))), at=6), ink(shape("grey"))
    )


def test_a_camera_passes_smoothly_through_its_waypoints_and_rests_at_the_last(tmp_path):
    post = np.zeros((100, 400))
    post[:, 198:202] = 255
    stops = {8: 0.2, 12: 0.4, 24: 0.1}
    path = [{"frame": frame, "crop": (left, 0, left + 0.5, 1)} for frame, left in stops.items()]
    layer = picture(write_photo(tmp_path / "a.png", post), crop=(0.05, 0, 0.55, 1), path=path)
    frames = pictures_at(plan_of(clip(30, layer), size=SIZE), list(range(30)))
    places = np.array([middle_of(frame[..., 1].astype(float))[0] for frame in frames])
    assert places[[0, 8, 12, 24, 29]] == pytest.approx([180, 120, 40, 160, 160], abs=0.1)
    assert places.min() > 39.9
    # Straight legs would change the speed by 30 pixels a frame at the turn.
    assert np.abs(np.diff(places, 2)).max() < 17


def test_a_still_ground_is_drawn_again_when_one_of_its_layers_changes():
    late = [{"frame": 4, "x": 0}, {"frame": 6, "x": 0.1}]
    layers = (
        shape("red", frames=9),
        shape("white", box=MIDDLE, keys=late),
        text("Hi", start_frame=2),
    )
    plan = plan_of(clip(12, *layers), size=SIZE)
    alone = [pictures_at(plan, [number])[0] for number in range(12)]
    order = [*range(12), 3, 3, 2, 8, 8, 0]
    assert np.array_equal(pictures_at(plan, order), [alone[number] for number in order])


def stack(**more):
    """Two lines, of which the second follows three frames late."""
    return text("HH\nHHHH", size=0.25, align="left", stagger={"frames": 3}, **more)


def test_staggered_lines_come_one_by_one_and_leave_together():
    keys = [
        *({"frame": frame, "opacity": frame / 4} for frame in (0, 4)),
        *({"frame": -frame, "from_end": True, "opacity": frame / 2} for frame in (0, 2)),
    ]
    covers = [ink(stack(keys=keys), at=n) for n in (2, 4, 7, 10)]
    found = [(cover[:50].max(), cover[50:].max()) for cover in covers]
    assert np.array(found) == pytest.approx(
        np.array([(0.5, 0), (1, 0.25), (1, 1), (0.5, 0.5)]), abs=0.01
    )
    assert np.array_equal(covers[2], ink(stack()))
    assert ink(stack(keys=keys), at=5, frames=6)[50:].max() == pytest.approx(0.5, abs=0.01)


def test_a_staggered_word_grows_about_its_own_middle():
    words = {"size": 0.3, "stagger": {"by": "word", "frames": 5}}
    rest = ink(text("HH HH", **words))
    cover = ink(text("HH HH", **words, keys=eased("linear", scale=(0.5, 1))), at=5)
    for half, scale in ((np.s_[:, :100], 0.75), (np.s_[:, 100:], 0.5)):
        assert middle_of(cover[half]) == pytest.approx(middle_of(rest[half]), abs=0.5)
        assert cover[half].sum() == pytest.approx(scale**2 * rest[half].sum(), rel=0.05)


def test_a_staggered_line_rises_from_behind_its_own_edge():
    rest = ink(stack())
    cover = ink(stack(clipped=True, keys=eased("linear", y=(0.2, 0))), at=7)
    for half, drop in ((np.s_[:50], 6), (np.s_[50:], 12)):
        left, top, right, bottom = extent_of(rest[half])
        assert extent_of(cover[half]) == pytest.approx((left, top + drop, right, bottom), abs=2)
