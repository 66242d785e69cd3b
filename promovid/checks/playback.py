"""Whether ordinary players decode a finished file."""

from collections.abc import Iterator

from promovid.formats.platforms import (
    PLAYABLE_AUDIO_CODECS,
    PLAYABLE_VIDEO_CODECS,
    Platform,
    Rule,
    among,
)
from promovid.media.delivery import Delivery
from promovid.render.levels import MAX_PLAYABLE_LEVEL, lowest_level

PLAYABLE_H264_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")
EIGHT_BIT_420 = ("yuv420p", "yuvj420p", "yuva420p")
# A camera's variable rate runs a little over the one that its level was chosen for.
FPS_SLACK = 1.02


def playback_rules(file: Delivery, fps: float, platform: Platform | None) -> Iterator[Rule]:
    video_codecs = platform.video_codecs if platform else PLAYABLE_VIDEO_CODECS
    yield among("video codec", file.video_codec, video_codecs)
    if file.video_codec == "h264":
        yield among("profile", file.profile or "unknown", PLAYABLE_H264_PROFILES)
        yield _level_rule(file, fps)
    pixels = file.pixel_format or "unknown"
    yield Rule("pixel format", pixels in EIGHT_BIT_420, pixels, "8-bit 4:2:0 (yuv420p)")
    if file.audio_codec and not (platform and platform.sound_removed):
        audio_codecs = platform.audio_codecs if platform else PLAYABLE_AUDIO_CODECS
        # FFmpeg names PCM by its sample format, as in pcm_s16le.
        yield among("audio codec", file.audio_codec.partition("_")[0], audio_codecs)


def _level_rule(file: Delivery, fps: float) -> Rule:
    """A file may declare too high a level, or a lower one than its size and rate need."""
    declared = max((file.level or 0) / 10, 1.0)  # level 1b is written as 9
    needed = lowest_level(file.coded_size, fps / FPS_SLACK).number
    found = f"{declared}" if declared >= needed else f"{declared}, but needs {needed}"
    return Rule(
        "level", needed <= declared <= MAX_PLAYABLE_LEVEL, found, f"at most {MAX_PLAYABLE_LEVEL}"
    )
