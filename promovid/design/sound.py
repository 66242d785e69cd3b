"""The film's own sound in a trailer, and the music's way round it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from promovid.cue import Cue
from promovid.formats.plan import Clip, Envelope, Sound
from promovid.planning.trailer.dialogue import LEAD_SECONDS, TAIL_SECONDS
from promovid.planning.trailer.rules import overlaps

# Relative to the music at its full level. Speech stays clear about 10 dB above a bed.
LINE_DB, DUCK_DB = 0.0, -12.0
ATTACK_SECONDS, RELEASE_SECONDS = 0.25, 0.5
# Effects and ambience are felt at this level, and the score of the film is mostly masked.
UNDER_DB = -13.0
# Long enough to hide the jump in ambience at a cut.
SHOT_FADE_SECONDS = 0.08
FADED_DB = -30.0


@dataclass(frozen=True)
class Soundtrack:
    """What a trailer may take from the film's sound."""

    mode: Literal["off", "dialogue", "mix"] = "off"
    track: str | None = None
    cues: Sequence[Cue] = ()


def line_sound(clip: Clip, cue: Cue, fps: Fraction, track: str | None) -> Sound:
    """The line alone, in step with its picture. Its first breath may come before the cut."""
    assert clip.source
    first = round((cue.start - LEAD_SECONDS - clip.source_start) * fps)
    first = max(first, -clip.start_frame, -int(clip.source_start * fps))
    last = round((cue.end + TAIL_SECONDS - clip.source_start) * fps)
    return Sound(
        source=clip.source,
        source_start=round(clip.source_start + float(first / fps), 6),
        start_frame=clip.start_frame + first,
        frames=max(last - first, 1),
        track=track,
        level_db=LINE_DB,
        gain_db=_faded(float((last - first) / fps)),
    )


def shot_sound(clip: Clip, fps: Fraction, soundtrack: Soundtrack) -> list[Sound]:
    """A shot's sound under the music, unless subtitles show that a cut would chop its words."""
    seconds = float(clip.frames / fps)
    span = clip.source_start, clip.source_start + seconds
    if soundtrack.mode != "mix" or not clip.source:
        return []
    if any(overlaps(span, (cue.start, cue.end)) for cue in soundtrack.cues):
        return []
    sound = Sound(
        source=clip.source,
        source_start=clip.source_start,
        start_frame=clip.start_frame,
        frames=clip.frames,
        track=soundtrack.track,
        level_db=UNDER_DB,
        gain_db=_faded(seconds),
    )
    return [sound]


def ducking(sounds: Sequence[Sound], fps: Fraction) -> Envelope:
    """The music's gain: down for each line, and staying down between lines that come close."""
    spans: list[list[float]] = []
    for sound in sorted(sounds, key=lambda sound: sound.start_frame):
        start, end = float(sound.start_frame / fps), float(sound.end_frame / fps)
        if sound.level_db != LINE_DB:
            continue
        if spans and start - spans[-1][1] < 2 * (ATTACK_SECONDS + RELEASE_SECONDS):
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return tuple(
        (round(time, 3), level)
        for start, end in spans
        for time, level in (
            (start - ATTACK_SECONDS, 0.0),
            (start, DUCK_DB),
            (end, DUCK_DB),
            (end + RELEASE_SECONDS, 0.0),
        )
    )


def _faded(seconds: float) -> Envelope:
    fade = min(SHOT_FADE_SECONDS, seconds / 3)
    times = (0, fade, seconds - fade, seconds)
    return tuple(zip((round(time, 3) for time in times), (FADED_DB, 0, 0, FADED_DB), strict=True))
