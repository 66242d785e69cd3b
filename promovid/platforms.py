"""The delivery rules of shops and ad platforms, read from dated data."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from promovid.errors import InputError, did_you_mean
from promovid.files.documents import read_yaml
from promovid.files.validation import Strict, validated
from promovid.geometry import Box
from promovid.settings import AspectText
from promovid.values import DATA

# Sides are rounded to even pixels, so a ratio is rarely exact.
ASPECT_TOLERANCE = 0.01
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


class Platform(Strict):
    name: str
    read: str
    source: str
    aspect: AspectText
    """The frame to make when none is asked for."""
    aspects: tuple[AspectText, ...] = ()
    min_aspect: float | None = None
    max_aspect: float | None = None
    heights: tuple[int, ...] = ()
    min_short_side: int | None = None
    max_short_side: int | None = None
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
    h264_high_aac: bool = False
    closed_gop: bool = False
    fast_start: bool = False
    edit_lists_banned: bool = False
    bars_banned: bool = False
    """Coloured or blurred ones too: black bars fail the check on every platform."""
    offers_banned: bool = False
    sound_removed: bool = False
    safe_margins: tuple[float, float, float, float] = DEFAULT_MARGINS
    untestable: tuple[str, ...] = ()

    def frame_rules(self, width: int, height: int) -> Iterator[Rule]:
        ratio, found = width / height, f"{width}x{height}"
        if self.aspects:
            ok = any(abs(ratio / aspect.ratio - 1) <= ASPECT_TOLERANCE for aspect in self.aspects)
            yield Rule("aspect", ok, found, " or ".join(map(str, self.aspects)))
        yield from within("aspect", ratio, self.min_aspect, self.max_aspect, ":1")
        if self.heights:
            wanted = " or ".join(f"{allowed}p" for allowed in self.heights)
            yield Rule("resolution", height in self.heights, found, wanted)
        shorter = min(width, height)
        yield from within("resolution", shorter, self.min_short_side, self.max_short_side, "p")

    def rate_rules(self, fps: float) -> Iterator[Rule]:
        return within("frame rate", fps, self.min_fps, self.max_fps, " fps")

    def length_rules(self, seconds: float) -> Iterator[Rule]:
        return within("duration", round(seconds, 3), self.min_seconds, self.max_seconds, " s")


def safe_area(platform: Platform | None) -> Box:
    """The part of the frame in which text and logos may stand."""
    left, top, right, bottom = platform.safe_margins if platform else DEFAULT_MARGINS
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
