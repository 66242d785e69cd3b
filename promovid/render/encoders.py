"""How the one H.264 encode is set up."""

from dataclasses import dataclass, replace
from fractions import Fraction

import av

from promovid import cores, progress
from promovid.formats.plan import Plan
from promovid.formats.platforms import Platform, least_kbps
from promovid.media.convert import BT709, LIMITED_RANGE
from promovid.render.aac import AAC_BITS_PER_SECOND
from promovid.render.levels import MAX_PLAYABLE_LEVEL, Level, LevelMeter, lowest_level
from promovid.render.rate_floors import RATE_MARGIN

KEY_FRAME_SECONDS = 4
# A platform that asks for this many bits gets them as picture quality before it gets padding.
GENEROUS_KBPS, GENEROUS_STEPS = 4000, 4
# x264 steers by estimates, and the container takes some bytes too.
SHARE_OF_LIMIT = 0.9
# The levels that allow less than this would starve even a small picture.
MIN_LEVEL_KBPS = 2000

# Slow moves over a photo are predicted almost perfectly, so searching harder buys nothing. More
# than three B-frames are smaller still, but their rounded motion shakes.
SLOW_MOVES = "b-adapt=0:bframes=3:weightp=0:partitions=none:aq-mode=0:no-deblock=1"


@dataclass(frozen=True)
class Tuning:
    preset: str
    quantiser: float
    parameters: str = ""
    rate_control: str = "crf"
    """A constant "qp" spares x264 its look ahead, which photos do not need, but has no limit."""

    def limited(self) -> Tuning:
        """As steady, but kept within the level, for a third more of the encoder's time."""
        return replace(self, rate_control="crf", parameters=f"{self.parameters}:qcomp=1")


DRAFT = Tuning("superfast", 28, SLOW_MOVES, "qp")
PHOTO_TUNINGS = {
    "draft": DRAFT,
    "standard": Tuning("superfast", 23, SLOW_MOVES, "qp"),
    "high": Tuning("faster", 17),
}
FOOTAGE_TUNINGS = {
    "draft": DRAFT,
    "standard": Tuning("veryfast", 20),
    "high": Tuning("faster", 17),
}


def add_picture_stream(
    container: av.container.OutputContainer,
    plan: Plan,
    size: tuple[int, int],
    tuning: Tuning,
    platform: Platform | None,
) -> av.VideoStream:
    level = _level(size, plan.fps, platform)
    _notice_unplayable(level, size, plan.fps)
    options = _x264_options(plan, tuning, level, platform)
    stream = container.add_stream("libx264", plan.fps, options)
    assert isinstance(stream, av.VideoStream)
    codec = stream.codec_context
    codec.width, codec.height = size
    codec.pix_fmt, codec.time_base = "yuv420p", 1 / plan.fps
    codec.sample_aspect_ratio = Fraction(1)
    codec.colorspace = codec.color_primaries = codec.color_trc = BT709
    codec.color_range = LIMITED_RANGE
    codec.thread_type = "FRAME"
    codec.thread_count = min(2 * cores.available(), 16)  # x264's threads wait on each other
    return stream


def level_meter(
    plan: Plan, size: tuple[int, int], tuning: Tuning, platform: Platform | None
) -> LevelMeter | None:
    """For a stream that x264 does not keep within its level."""
    if _rate_control(plan, tuning, platform) == "qp":
        return LevelMeter(_level(size, plan.fps, platform), size, float(plan.fps))
    return None


def _level(size: tuple[int, int], fps: Fraction, platform: Platform | None) -> Level:
    padded_kbps = least_kbps(platform).video * RATE_MARGIN / SHARE_OF_LIMIT
    return lowest_level(size, float(fps), max(padded_kbps, MIN_LEVEL_KBPS))


def _notice_unplayable(level: Level, size: tuple[int, int], fps: Fraction) -> None:
    if level.number > MAX_PLAYABLE_LEVEL:
        progress.notice(
            f"{size[0]}x{size[1]} at {float(fps):.5g} fps needs H.264 level {level.number}, and "
            f"Windows and many phones decode only up to {MAX_PLAYABLE_LEVEL}. "
            "A smaller --size or a lower --fps plays on them."
        )


def _rate_control(plan: Plan, tuning: Tuning, platform: Platform | None) -> str:
    return "crf" if _platform_caps(plan, platform) else tuning.rate_control


def _x264_options(
    plan: Plan, tuning: Tuning, level: Level, platform: Platform | None
) -> dict[str, str]:
    quantiser, rate_control = tuning.quantiser, _rate_control(plan, tuning, platform)
    advised_kbps = platform and platform.advised_video_kbps
    if max(least_kbps(platform).video, advised_kbps or 0) >= GENEROUS_KBPS:
        quantiser -= GENEROUS_STEPS
    parameters = [tuning.parameters, "scenecut=0", f"keyint={round(KEY_FRAME_SECONDS * plan.fps)}"]
    parameters.append(f"level={level.number}")
    if rate_control == "crf":
        kbps = round(SHARE_OF_LIMIT * min([level.kbps, *_platform_caps(plan, platform)]))
        parameters += [f"vbv-maxrate={kbps}", f"vbv-bufsize={kbps}"]
    return {
        "preset": tuning.preset,
        "profile": "high",
        "forced-idr": "1",
        rate_control: f"{quantiser:g}",
        "x264-params": ":".join(filter(None, parameters)),
    }


def _platform_caps(plan: Plan, platform: Platform | None) -> list[float]:
    """In kb/s. The stream may be a second's worth ahead of its rate, since that is its buffer."""
    budgets = []
    if platform and platform.max_video_kbps:
        budgets.append(platform.max_video_kbps * plan.duration)
    if platform and platform.max_megabytes:
        budgets.append(platform.max_megabytes * 8000 - AAC_BITS_PER_SECOND / 1000 * plan.duration)
    return [kilobits / (plan.duration + 1) for kilobits in budgets]
