"""Frames, rates and lengths under each platform's rules."""

from fractions import Fraction

import pytest

from promovid.errors import InputError
from promovid.formats.preset import gather
from promovid.planning.target import targets

NTSC_FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)


@pytest.fixture
def target(tmp_path):
    def only(platform, own_fps=30, **options):
        request = gather(tmp_path, "promo", {"platform": platform, **options})
        try:
            (found,) = targets(request, size=(1080, 1920), fps=Fraction(own_fps))
        except InputError as error:
            return str(error)
        return found

    return only


@pytest.mark.parametrize(
    ("platform", "options"),
    [
        ("amazon-ads", {"aspect": "9:16"}),
        ("amazon-ads", {"size": "720x1280"}),
        ("amazon-ads", {"fps": 30}),
        ("amazon-ads", {"fps": "23.98"}),
        ("amazon-online-video", {"aspect": "9:16", "duration": 120}),
        ("tiktok", {"size": "640x640"}),
        ("tiktok", {"size": "960x540"}),
        ("shorts", {"duration": 180}),
        ("reels", {"duration": 900, "size": "1440x2560"}),
    ],
)
def test_what_a_platform_allows_is_made(target, platform, options):
    assert not isinstance(target(platform, **options), str)


@pytest.mark.parametrize(
    ("platform", "options", "rule"),
    [
        ("amazon-ads", {"fps": 60}, "23.976, 24, 25, 29.97 or 30 fps"),
        ("amazon-ads", {"fps": 27}, "23.976, 24, 25, 29.97 or 30 fps"),
        ("amazon-ads", {"size": "900x1600"}, "720p, 1080p or 2160p"),
        ("amazon-online-video", {"fps": 30}, "25 or 29.97 fps"),
        ("amazon-online-video", {"size": "1280x720"}, "at least 1080p"),
        ("tiktok", {"size": "600x600"}, "at least 640p"),
        ("shorts", {"duration": 181}, "at most 180 s"),
        ("reels", {"duration": 901}, "at most 900 s"),
        ("reels", {"size": "2160x3840"}, "at most 1920 pixels"),
    ],
)
def test_what_it_forbids_is_refused(target, platform, options, rule):
    assert rule in str(target(platform, **options))


@pytest.mark.parametrize(
    ("platform", "own", "made"),
    [
        ("amazon-ads", NTSC_FILM, NTSC_FILM),
        ("amazon-ads", 25, 25),
        ("amazon-ads", 30, NTSC),  # online video does not take 30
        ("amazon-ads", 48, 24),
        ("amazon-ads", 50, 25),
        ("amazon-ads", 2 * NTSC, NTSC),
        ("amazon-ads", 60, NTSC),
        ("amazon-ads", 12, 24),
        ("reels", 15, 30),
        ("reels", 100, 50),
        ("reels", 45, 45),
        ("youtube", 60, 60),
    ],
)
def test_a_film_gets_the_allowed_rate_that_keeps_its_motion_even(target, platform, own, made):
    assert target(platform, own).fps == made


@pytest.mark.parametrize("platform", ["tiktok", "shorts"])
def test_the_safe_area_follows_the_frame_on_the_screen(target, platform):
    """A square plays in the middle of the screen: above the caption, but under the buttons."""
    assert target(platform).safe_area == pytest.approx((0.06, 0.08, 0.86, 0.77))
    square = getattr(target(platform, aspect="1:1"), "safe_area", None)
    assert square == pytest.approx((0.06, 0.07, 0.86, 0.92))
