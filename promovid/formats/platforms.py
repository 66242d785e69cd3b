"""The delivery rules of shops and ad platforms, read from dated data."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from promovid.errors import InputError, did_you_mean
from promovid.files.documents import read_yaml
from promovid.files.validation import Strict, validated
from promovid.formats.settings import AspectText
from promovid.geometry import Box
from promovid.values import DATA, Rate

# Sides are rounded to even pixels, so a ratio is rarely exact.
ASPECT_TOLERANCE = 0.01
# Takes 23.98 and 29.98 for the NTSC rates, and still tells 23.976 from 24.
FPS_TOLERANCE = 0.012
# What browsers and phones decode, by FFmpeg's names.
PLAYABLE_VIDEO_CODECS = ("h264", "hevc", "vp8", "vp9", "av1")
PLAYABLE_AUDIO_CODECS = ("aac", "mp3", "opus", "vorbis", "flac")
DEFAULT_MARGINS = (0.06, 0.07, 0.06, 0.08)


class Rule(NamedTuple):
    name: str
    ok: bool
    found: str
    wanted: str


def within(
    name: str, found: float, least: float | None, most: float | None, unit: str
) -> Iterator[Rule]:
    """The rule that a figure lies between bounds, if it has any."""
    bounds = [
        f"{word} {b:g}" for word, b in (("at least", least), ("at most", most)) if b is not None
    ]
    if bounds:
        ok = (least is None or found >= least) and (most is None or found <= most)
        yield Rule(name, ok, f"{round(found, 2):g}{unit}", " and ".join(bounds) + unit)


def among(name: str, found: str, allowed: Sequence[str]) -> Rule:
    return Rule(name, found in allowed, found, _any_of(allowed))


def _any_of(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


class Platform(Strict):
    name: str
    read: str
    source: str
    aspect: AspectText
    """The frame to make when none is asked for."""
    aspects: tuple[AspectText, ...] = ()
    min_aspect: float | None = None
    max_aspect: float | None = None
    short_sides: tuple[int, ...] = ()
    min_short_side: int | None = None
    min_square_side: int | None = None
    max_short_side: int | None = None
    max_width: int | None = None
    frame_rates: tuple[Rate, ...] = ()
    min_fps: float | None = None
    max_fps: float | None = None
    min_seconds: float | None = None
    max_seconds: float | None = None
    advised_min_seconds: float | None = None
    advised_max_seconds: float | None = None
    max_megabytes: float | None = None
    min_video_kbps: int | None = None
    max_video_kbps: int | None = None
    advised_video_kbps: int | None = None
    """At 1080p."""
    min_audio_kbps: int | None = None
    also_meets: str | None = None
    """A sister platform, whose frame rates and least bit rates the default keeps to as well."""
    video_codecs: tuple[str, ...] = PLAYABLE_VIDEO_CODECS
    audio_codecs: tuple[str, ...] = PLAYABLE_AUDIO_CODECS
    h264_high_aac: bool = False
    closed_gop: bool = False
    fast_start: bool = False
    edit_lists_banned: bool = False
    bars_banned: bool = False
    """Coloured or blurred ones too: black bars fail the check on every platform."""
    offers_banned: bool = False
    sound_removed: bool = False
    safe_margins: tuple[float, float, float, float] = DEFAULT_MARGINS
    margins_of_screen: bool = False
    """Whether they belong to a screen of shape `aspect`, in whose middle other shapes play."""
    untestable: tuple[str, ...] = ()

    @property
    def with_sister(self) -> list[Platform]:
        return [self, find_platform(self.also_meets)] if self.also_meets else [self]

    def frame_rules(self, width: int, height: int) -> Iterator[Rule]:
        ratio, found = width / height, f"{width}x{height}"
        if self.aspects:
            ok = any(abs(ratio / aspect.ratio - 1) <= ASPECT_TOLERANCE for aspect in self.aspects)
            yield Rule("aspect", ok, found, _any_of([str(aspect) for aspect in self.aspects]))
        yield from within("aspect", ratio, self.min_aspect, self.max_aspect, ":1")
        shorter = min(width, height)
        if self.short_sides:
            yield among("resolution", f"{shorter}p", [f"{side}p" for side in self.short_sides])
        is_square = abs(ratio - 1) <= ASPECT_TOLERANCE
        least = (self.min_square_side if is_square else None) or self.min_short_side
        yield from within("resolution", shorter, least, self.max_short_side, "p")
        yield from within("width", width, None, self.max_width, " pixels")

    def rate_rules(self, fps: float) -> Iterator[Rule]:
        if self.frame_rates:
            ok = any(abs(fps - rate) <= FPS_TOLERANCE for rate in self.frame_rates)
            wanted = _any_of([f"{float(rate):.5g}" for rate in self.frame_rates])
            yield Rule("frame rate", ok, f"{fps:.5g} fps", f"{wanted} fps")
        yield from within("frame rate", fps, self.min_fps, self.max_fps, " fps")

    def length_rules(self, seconds: float) -> Iterator[Rule]:
        return within("duration", round(seconds, 3), self.min_seconds, self.max_seconds, " s")


class Kbps(NamedTuple):
    video: int
    audio: int


def least_kbps(platform: Platform | None) -> Kbps:
    """What a file that is made for the platform gets."""
    met = platform.with_sister if platform else []
    return Kbps(
        max((each.min_video_kbps or 0 for each in met), default=0),
        max((each.min_audio_kbps or 0 for each in met), default=0),
    )


def safe_area(platform: Platform | None, ratio: float = 1) -> Box:
    """The part of a frame of this ratio in which text and logos may stand."""
    if platform is None:
        return _inside(DEFAULT_MARGINS)
    area = _inside(platform.safe_margins)
    widening = ratio / platform.aspect.ratio
    if not platform.margins_of_screen or abs(widening - 1) <= ASPECT_TOLERANCE:
        return area
    on_screen = Box.around(0.5, 0.5, min(widening, 1), min(1 / widening, 1))
    return area.relative_to(on_screen).intersection(_inside(DEFAULT_MARGINS))


def _inside(margins: tuple[float, float, float, float]) -> Box:
    left, top, right, bottom = margins
    return Box(left, top, 1 - right, 1 - bottom)


@cache
def platforms() -> dict[str, Platform]:
    path = DATA / "platforms.yaml"
    return {
        name: validated(Platform, {"name": name, **rules}, origin=path)
        for name, rules in read_yaml(path).items()
    }


def find_platform(name: str) -> Platform:
    known = platforms()
    if name.strip().lower() not in known:
        raise InputError(f"there is no platform '{name}'. {did_you_mean(name, known)}")
    return known[name.strip().lower()]
