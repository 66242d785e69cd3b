"""Checking a plan's files before any frame is drawn."""

from pathlib import Path

from promovid import progress
from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.formats.plan import Plan
from promovid.formats.platforms import find_platform
from promovid.media.audio import Audio
from promovid.media.fonts import check_glyphs, find_font
from promovid.media.stills import is_still, still_size
from promovid.media.video import Video

# A plan written by hand may run a little past a video's end; its last frame is then held.
OVERRUN_SECONDS = 0.05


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
    for logo in plan.logos:
        still_size(logo.source)
    tracks = [(sound.source, sound.track) for sound in plan.sounds]
    for source, track in dict.fromkeys(
        tracks + ([(plan.music.source, None)] if plan.music else [])
    ):
        with Audio(source, track):
            pass
    check_glyphs((text.text for text in plan.texts), find_font(plan.font))
    durations: dict[Path, float | None] = {}
    footage_frames = 0
    for index, clip in enumerate(plan.clips):
        for layer in clip.pictures:
            if layer.source is None:
                continue
            if layer.source not in durations:
                durations[layer.source] = _duration(layer.source)
            if (duration := durations[layer.source]) is None:
                continue
            footage_frames += clip.frames
            needed = layer.source_start + plan.seconds(clip.frames - 1)
            if needed > duration + OVERRUN_SECONDS:
                raise InputError(
                    f"{layer.source}: ends at {duration:.2f} s, but clips[{index}] runs to "
                    f"{needed:.2f} s. Shorten the clip, or start it earlier."
                )
    return footage_frames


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
