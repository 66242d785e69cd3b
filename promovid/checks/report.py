"""Testing any finished file against a platform's rules and against common faults."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid.arrays import Pixels
from promovid.checks.padding import barred_frames
from promovid.checks.playback import playback_rules
from promovid.formats.platforms import Platform, Rule, find_platform, within
from promovid.media.audio import Audio
from promovid.media.delivery import Delivery, inspect_delivery
from promovid.media.loudness import SILENT_LUFS, measure_track
from promovid.media.video import Video
from promovid.render.aac import MAX_TRUE_PEAK_DB
from promovid.render.master import TARGET_LUFS

ALLOWED_LU = 2.0
SAMPLED_FRAMES, SAMPLE_PIXELS = 24, 480
# A frame is black, or empty, if all but a few pixels are this near black, or to one colour.
BLACK_LEVEL, EMPTY_LEVELS, STRAY_SHARE = 24, 8, 0.001


@dataclass(frozen=True)
class Report:
    ok: bool
    rules: list[Rule]
    untested: list[str]
    """The platform's rules that only a person can judge."""


def check(video: Path | str, platform: str | None = None) -> Report:
    """Without a platform: what players decode, loudness, black end frames and black bars."""
    path = Path(video)
    rules_of = find_platform(platform) if platform else None
    with Video(path) as film:
        seconds = film.duration
        times = [0, *((np.arange(SAMPLED_FRAMES) + 0.5) * seconds / SAMPLED_FRAMES), seconds]
        size = film.size_within(SAMPLE_PIXELS)
        frames = (next(film.frames(float(time)), None) for time in times)
        pictures = [film.convert.rgb(frame.image, size) for frame in frames if frame]
    lufs, peak_db = SILENT_LUFS, SILENT_LUFS
    if film.has_sound:
        with Audio(path) as sound:
            lufs, peak_db = measure_track(sound)
    file = inspect_delivery(path, seconds)
    rules: list[Rule] = []
    if rules_of:
        rules += rules_of.frame_rules(film.width, film.height)
        rules += rules_of.rate_rules(float(film.fps))
        rules += rules_of.length_rules(seconds)
        rules += _file_rules(rules_of, file, lufs > SILENT_LUFS)
    rules += playback_rules(file, float(film.fps), rules_of)
    if not (rules_of and rules_of.sound_removed):
        rules += _sound_rules(lufs, peak_db)
    rules += _picture_rules(pictures, is_strict=bool(rules_of and rules_of.bars_banned))
    untested = list(rules_of.untestable) if rules_of else []
    return Report(all(rule.ok for rule in rules), rules, untested)


def _file_rules(platform: Platform, file: Delivery, is_audible: bool) -> Iterator[Rule]:
    yield from within("file size", file.megabytes, None, platform.max_megabytes, " MB")
    kbps = platform.min_video_kbps, platform.max_video_kbps
    yield from within("video bit rate", round(file.video_kbps), *kbps, " kb/s")
    if is_audible and file.audio_kbps is not None:
        yield from within(
            "audio bit rate", round(file.audio_kbps), platform.min_audio_kbps, None, " kb/s"
        )
    if platform.h264_high_aac:
        wanted = "h264 High, aac 48000 Hz"
        found = f"{file.video_codec} {file.profile or ''}".strip()
        found += f", {file.audio_codec} {file.sample_rate} Hz" if file.audio_codec else ""
        yield Rule("codecs", found in (wanted, "h264 High"), found, wanted)
    if platform.closed_gop:
        yield Rule(
            "GOP", not file.has_open_gop, "open" if file.has_open_gop else "closed", "closed"
        )
    if platform.fast_start:
        yield Rule("fast start", file.is_fast_start, "yes" if file.is_fast_start else "no", "yes")
    if platform.edit_lists_banned:
        yield Rule(
            "edit lists", not file.has_edit_list, "some" if file.has_edit_list else "none", "none"
        )


def _sound_rules(lufs: float, peak_db: float) -> Iterator[Rule]:
    wanted = f"{TARGET_LUFS:g} LUFS, within {ALLOWED_LU:g}; or silent"
    if lufs <= SILENT_LUFS:
        yield Rule("loudness", True, "silent", wanted)
        return
    yield Rule("loudness", abs(lufs - TARGET_LUFS) <= ALLOWED_LU, f"{lufs:.1f} LUFS", wanted)
    yield from within("true peak", round(peak_db, 1), None, MAX_TRUE_PEAK_DB, " dBTP")


def _picture_rules(pictures: list[Pixels], *, is_strict: bool) -> Iterator[Rule]:
    for name, picture in (("first frame", pictures[0]), ("last frame", pictures[-1])):
        found = _blankness(picture)
        ok = found is None or (found == "empty" and not is_strict)
        yield Rule(
            name, ok, found or "a picture", "not black or empty" if is_strict else "not black"
        )
    kinds = barred_frames(pictures[1:-1])
    banned = ("black", "coloured", "blurred") if is_strict else ("black",)
    seen = [kind for kind in banned if kinds[kind]]
    found = ", ".join(f"{kind} in {kinds[kind]} of {len(pictures) - 2} frames" for kind in seen)
    yield Rule("bars", not seen, found or "none", f"no {', '.join(banned)} bars")


def _blankness(picture: Pixels) -> str | None:
    if (picture.max(axis=2) > BLACK_LEVEL).mean() < STRAY_SHARE:
        return "black"
    offsets = np.abs(picture - np.median(picture, axis=(0, 1))).max(axis=2)
    return "empty" if (offsets > EMPTY_LEVELS).mean() < STRAY_SHARE else None
