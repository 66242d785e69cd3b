"""Checking a plan's files before any frame is drawn."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path

from promovid import progress
from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.formats.layers import Picture
from promovid.formats.plan import Plan
from promovid.formats.platforms import find_platform
from promovid.media.audio import Audio
from promovid.media.fonts import check_glyphs, find_font
from promovid.media.stills import is_still, still_size
from promovid.media.video import Video

# A plan written by hand may run a little past a video's end; its last frame is then held.
OVERRUN_SECONDS = 0.05
# Another processor may speak a little more slowly. The pause after a sentence takes that up.
VOICE_OVERRUN_SECONDS = 0.15


def check_sources(plan: Plan) -> int:
    """Raise an InputError for a file that cannot serve; else count the frames that are footage."""
    _notice_broken_rules(plan)
    used = plan.sources()
    for path in used:
        if not path.is_file():
            raise InputError(f"{path}: no such file. Put it back, or correct the plan.")
    for known in plan.fingerprints:
        if known.source in used and file_digest(known.source) != known.digest:
            raise InputError(
                f"{known.source}: has changed since the plan was made. Plan again or, to use it "
                "as it is, delete its entry under 'fingerprints' in the plan."
            )
    sounds = [sound for clip in plan.clips for sound in clip.sounds]
    _check_voices(plan)
    tracks = [(sound.source, sound.track) for sound in sounds if sound.source]
    tracks += [(source, None) for source, _ in plan.music.sourced_passages()] if plan.music else []
    for source, track in dict.fromkeys(tracks):
        with Audio(source, track):
            pass
    for text in (text for clip in plan.clips for text in clip.texts):
        check_glyphs([text.text], find_font(text.font))
        find_font(text.emphasis.font if text.emphasis else None)
    durations = cache(_duration)
    return sum(
        _footage_frames(plan, index, layer, durations)
        for index, clip in enumerate(plan.clips)
        for layer in clip.layers
        if layer.kind == "picture"
    )


def _check_voices(plan: Plan) -> None:
    """A text that was changed by hand may no longer fit its time."""
    for sound, first, last in plan.timed_sounds():
        if sound.voice and sound.text:
            from promovid.voice.speaker import speak

            seconds = speak(sound.text, sound.voice, pace=sound.pace).seconds - sound.source_start
            room = min(last, plan.frames) - first
            if seconds > plan.seconds(room) + VOICE_OVERRUN_SECONDS:
                raise InputError(
                    f"'{sound.text[:40]}': takes {math.ceil(seconds * plan.fps)} frames to say, "
                    f"and has {room}. Lengthen its 'frames' and its clip, or plan again."
                )


def _footage_frames(
    plan: Plan, index: int, layer: Picture, durations: Callable[[Path], float | None]
) -> int:
    for still in (layer.matte, layer.source if layer.logo else None):
        if still:
            still_size(still)
    if (duration := durations(layer.source)) is None:
        return 0
    shown = plan.shown_frames(index, layer)
    end = min(shown.stop, plan.clips[index].frames)
    needed = layer.source_start + plan.seconds(end - 1)
    if needed > duration + OVERRUN_SECONDS:
        raise InputError(
            f"{layer.source}: ends at {duration:.2f} s, but clips[{index}] runs to "
            f"{needed:.2f} s. Shorten the clip, or start it earlier."
        )
    return max(end - max(shown.start, 0), 0)


def _notice_broken_rules(plan: Plan) -> None:
    """A planner keeps its platform's rules, but an edit by hand may not."""
    if plan.platform:
        platform = find_platform(plan.platform)
        rules = [
            *platform.frame_rules(plan.width, plan.height),
            *platform.length_rules(plan.duration),
        ]
        for rule in (*rules, *platform.rate_rules(float(plan.fps))):
            if not rule.ok:
                progress.notice(
                    f"{platform.name} wants the {rule.name} to be {rule.wanted}, not {rule.found}."
                )


def _duration(path: Path) -> float | None:
    if is_still(path):
        still_size(path)
        return None
    with Video(path, threads=1) as video:
        return video.duration
