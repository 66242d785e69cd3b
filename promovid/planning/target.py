"""What a planner is asked to fill: a frame, a rate and a length, within a platform's rules."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from promovid import limits
from promovid.errors import InputError
from promovid.formats.platforms import ASPECT_TOLERANCE, Platform, Rule, find_platform, safe_area
from promovid.formats.preset import Request
from promovid.formats.settings import Aspect, Settings
from promovid.geometry import Box
from promovid.planning.rhythm.passage import Length
from promovid.values import NTSC_RATES

SHORT_SIDE = 1080
USUAL_RATES = (*map(Fraction, (24, 25, 30, 50, 60)), *NTSC_RATES)


@dataclass(frozen=True, kw_only=True)
class Target(Length):
    width: int
    height: int
    platform: Platform | None = None
    label: str = ""
    """What sets this target apart from the others of its job, for the file's name."""
    caption_height: float = 0
    """The foot of the safe area that is kept for captions, as a share of the shorter side."""

    @property
    def short_side(self) -> int:
        return min(self.width, self.height)

    @property
    def ratio(self) -> float:
        return self.width / self.height

    @property
    def is_wide(self) -> bool:
        """Whether words go beside the picture, rather than above or below it."""
        return self.ratio > 1.2

    @property
    def safe_area(self) -> Box:
        return safe_area(self.platform, self.ratio)._replace(bottom=self.caption_area.top)

    @property
    def caption_area(self) -> Box:
        safe = safe_area(self.platform, self.ratio)
        return safe._replace(top=safe.bottom - self.caption_height * self.short_side / self.height)


def targets[S: Settings](
    request: Request[S], *, size: tuple[int, int], fps: Fraction
) -> list[Target]:
    """One target for each platform and aspect asked for.

    `size` and `fps` apply when nothing is asked for.
    A platform overrides presets and promovid.yaml; an option that breaks its rules is an error.
    """
    settings = request.settings
    found = []
    platforms: list[Platform | None] = [find_platform(name) for name in settings.platform]
    for platform in platforms or [None]:
        frames = _frames(request, platform, size)
        rate = _rate(request, platform, fps)
        for aspect, (width, height) in frames.items():
            varying = [platform.name] if platform and len(settings.platform) > 1 else []
            varying += [str(aspect).replace(":", "x")] if len(frames) > 1 else []
            length, label = vars(_length(request, platform, rate)), "-".join(varying)
            found.append(
                Target(width=width, height=height, platform=platform, label=label, **length)
            )
    return found


def _frames[S: Settings](
    request: Request[S], platform: Platform | None, default: tuple[int, int]
) -> dict[Aspect, tuple[int, int]]:
    size, aspects = request.settings.size, request.settings.aspect
    frames = {aspect: _frame(aspect) for aspect in aspects}
    if size:
        for aspect in aspects:
            if abs(size[0] / size[1] / aspect.ratio - 1) > ASPECT_TOLERANCE:
                raise InputError(f"size {size[0]}x{size[1]} is not {aspect}. Give one of the two.")
        frames = {Aspect(*size): size}
    if platform is None:
        return frames or {Aspect(*default): default}
    is_option = request.options.size or request.options.aspect
    allowed = {
        aspect: frame
        for aspect, frame in frames.items()
        if _allows(platform, platform.frame_rules(*frame), is_option)
    }
    return allowed or {platform.aspect: _frame(platform.aspect)}


def _frame(aspect: Aspect) -> tuple[int, int]:
    scale = min(SHORT_SIDE / min(aspect), limits.MAX_OUTPUT_SIDE / max(aspect))
    return 2 * round(aspect.width * scale / 2), 2 * round(aspect.height * scale / 2)


def _rate[S: Settings](
    request: Request[S], platform: Platform | None, default: Fraction
) -> Fraction:
    asked = request.settings.fps
    if platform is None:
        return asked or default
    if asked and _allows(platform, platform.rate_rules(float(asked)), request.options.fps):
        return asked
    wanted = asked or default
    allowed = [
        rate
        for rate in (wanted, *USUAL_RATES)
        if all(rule.ok for met in platform.with_sister for rule in met.rate_rules(float(rate)))
    ]
    return min(allowed, key=lambda rate: _judder(wanted, rate))


def _judder(source: Fraction, rate: Fraction) -> tuple[Fraction, Fraction]:
    """Motion stays even if every nth frame is kept, or each is shown n times. A small n is best."""
    step = max(source / rate, rate / source)
    return abs(step / round(step) - 1), step


def _length[S: Settings](request: Request[S], platform: Platform | None, fps: Fraction) -> Length:
    settings = request.settings
    wanted = settings.duration or settings.target_seconds
    if platform is None:
        return Length(fps, wanted, settings.duration is not None, 0, limits.MAX_OUTPUT_SECONDS)
    # Whole frames, so that rounding cannot carry the video past a bound.
    least = float(math.ceil((platform.min_seconds or 0) * fps) / fps)
    most = float(math.floor((platform.max_seconds or limits.MAX_OUTPUT_SECONDS) * fps) / fps)
    if settings.duration and _allows(
        platform, platform.length_rules(wanted), request.options.duration
    ):
        return Length(fps, min(max(wanted, least), most), True, least, most)
    most = platform.advised_max_seconds or most
    seconds = min(max(wanted, platform.advised_min_seconds or least), most)
    return Length(fps, seconds, False, least, most)


def _allows(platform: Platform, rules: Iterable[Rule], is_option: object) -> bool:
    broken = next((rule for rule in rules if not rule.ok), None)
    if broken and is_option:
        raise InputError(
            f"{platform.name} wants the {broken.name} to be {broken.wanted}, not {broken.found}. "
            "Leave that option out, or choose another platform."
        )
    return broken is None
