"""Passages of a track that is not edited: one stretch, which fades out."""

import math
from typing import Literal

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.planning.rhythm.merit import LULL_COST
from promovid.planning.rhythm.passage import Length, Passage

# The last chord rings for about this long. What follows it is a tail with nothing to cut on.
RING_SECONDS = 3.0
# Merit lost by ending a second or more from a bar line.
OFF_BAR_COST = 0.1
# Short music ends a video early, but one shorter than this has no room for a shot and a fade.
MIN_VIDEO_SECONDS = 2.0

MIN_FADE_SECONDS = 0.75
MAX_FADE_SECONDS = 2.0


EndOn = Literal["bars", "beats"] | None


def stretches(
    music: MusicFeatures, length: Length, end_on: EndOn, music_start: float | None
) -> dict[Passage, float]:
    """Each with the merit that it loses by its end. Short music gives all that there is."""
    if _is_short(music, length, music_start):
        return {_all_there_is(music, length, music_start): 0}
    ends = _ends(music, end_on) if end_on and not length.exact else np.empty(0)
    starts = _starts(music, length.wanted) if music_start is None else [music_start]
    return _priced(music, [_passage_from(start, ends, length) for start in starts])


def whole_stretches(
    music: MusicFeatures, length: Length, music_start: float | None
) -> dict[Passage, float]:
    """Those of just this length."""
    # The last chord may stop short of the length by the rounding of a frame.
    roomy = length.seconds - 1 / length.fps
    starts = _starts(music, roomy) if music_start is None else [music_start]
    passages = (Passage(start, length.frames(length.seconds), length.fps) for start in starts)
    return _priced(music, [p for p in passages if p.start + roomy <= music.duration])


def is_cut_short(
    music: MusicFeatures, length: Length, passage: Passage, start: float | None
) -> bool:
    """Whether the video ends early because the music does."""
    return (
        not passage.close
        and _is_short(music, length, start)
        and _all_there_is(music, length, start).frames
        == passage.frames
        < length.frames(length.wanted)
    )


def fade_seconds(music: MusicFeatures, passage: Passage) -> float:
    """The fade runs from the last bar line, or else beat, that leaves it a natural length."""
    fade = (MIN_FADE_SECONDS + MAX_FADE_SECONDS) / 2
    for marks in (music.beats, music.bar_starts):
        left = passage.end - marks
        fitting = left[(left >= MIN_FADE_SECONDS) & (left <= MAX_FADE_SECONDS + 0.05)]
        fade = float(fitting[-1]) if len(fitting) else fade
    return min(fade, passage.seconds / 4)


def _sound_end(music: MusicFeatures) -> float:
    return music.duration if music.silent else music.audible_end


def _is_short(music: MusicFeatures, length: Length, music_start: float | None) -> bool:
    start = _starts(music, length.wanted)[0] if music_start is None else music_start
    return start + length.wanted > _sound_end(music) + 0.5 / length.fps


def _starts(music: MusicFeatures, seconds: float) -> list[float]:
    """Downbeats that leave room; failing those, beats, accents, or the first sound."""
    for marks in (music.bar_starts, music.beats, music.peaks):
        if len(roomy := marks[marks + seconds <= _sound_end(music)]):
            return [float(start) for start in roomy]
    return [music.audible_start]


def _bar_lines(music: MusicFeatures) -> Floats:
    return music.bar_starts if music.tempo else music.peaks


def _ends(music: MusicFeatures, end_on: str) -> Floats:
    marks = music.beats if end_on == "beats" and music.tempo else _bar_lines(music)
    return np.empty(0) if music.silent else np.append(marks, [_last_chord_end(music)])


def _last_chord_end(music: MusicFeatures) -> float:
    rung_out = float(music.beats[-1]) + RING_SECONDS if music.tempo else math.inf
    return min(rung_out, _sound_end(music))


def _passage_from(start: float, ends: Floats, length: Length) -> Passage:
    spans = ends[np.abs(ends - start - length.wanted) <= length.reach] - start
    spans = spans[(spans >= length.min_seconds) & (spans <= length.max_seconds)]
    seconds = spans[np.abs(spans - length.wanted).argmin()] if len(spans) else length.wanted
    return Passage(start, length.frames(float(seconds)), length.fps)


def _all_there_is(music: MusicFeatures, length: Length, music_start: float | None) -> Passage:
    """The passage when the sound is shorter than wanted. Silence around it may make up the rest."""
    least = max(length.min_seconds, min(MIN_VIDEO_SECONDS, length.wanted))
    needed = length.seconds if length.exact else least
    start = music_start
    if start is None:
        start = max(min(music.audible_start, music.duration - needed), 0.0)
    if music.duration - start + 0.5 / length.fps < needed:
        remedies = ["longer music"]
        remedies += ["an earlier --music-start"] if start else []
        remedies += ["a shorter video" if needed > MIN_VIDEO_SECONDS else "--music none"]
        raise InputError(
            f"{music.name}: lasts {music.duration - start:.2f} s"
            f"{f' from {start:g} s on' if start else ''}, but the video needs {needed:g} s. "
            f"Use {', '.join(remedies[:-1])} or {remedies[-1]}."
        )
    # A start after the last sound still gets what is left of the file.
    end = _sound_end(music) if start < _sound_end(music) else music.duration
    heard = float(math.floor((end - start) * length.fps) / length.fps)
    return Passage(start, length.frames(min(max(heard, needed), length.wanted)), length.fps)


def _priced(music: MusicFeatures, passages: list[Passage]) -> dict[Passage, float]:
    lines, last = _bar_lines(music), _last_chord_end(music)
    return {
        passage: OFF_BAR_COST * float(np.abs(lines - passage.end).min(initial=1))
        + LULL_COST * max(passage.end - last, 0) / passage.seconds
        for passage in passages
    }
