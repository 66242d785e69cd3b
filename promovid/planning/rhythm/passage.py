"""Which part of a track a video plays: where it starts, how long it lasts, how it fades."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from promovid.analysis.music.features import CURVE_RATE, MusicFeatures
from promovid.arrays import Floats
from promovid.errors import InputError

# A bar line further than this from the wanted end is in another part of the music.
END_REACH_SECONDS = 2.5
END_REACH_SHARE = 0.15
# The last chord rings for about this long. What follows it is a tail with nothing to cut on.
RING_SECONDS = 3.0
# Merit lost by missing the length by all of it, and by ending a second or more from a bar line.
LENGTH_COST = 0.5
OFF_BAR_COST = 0.1
# Merit lost by a passage that is all lull, or all tail.
LULL_COST = 2.0
# Two takes differ clearly when their starts are this share of their length apart.
DISTINCT_SHARE = 1 / 3
# Among equals the earlier passage wins: a theme's first statement is its plainest.
LATENESS_COST = 0.02
LULL_ENERGY = 0.1

# Priors for a promo, beside a weight of 1 for its mean energy: the first seconds decide whether a
# viewer stays.
OPENING_SECONDS, OPENING_WEIGHT, ENTRY_WEIGHT, FIRST_ACCENT_WEIGHT = 2.0, 0.5, 0.3, 0.1
# Priors for a trailer: the rise, and the seconds before the title, matter more than the level.
PEAK_SECONDS, PEAK_WEIGHT, RISE_WEIGHT, CLIMAX_WEIGHT = 3.0, 0.7, 0.7, 0.3
SAG_COST, TITLE_ACCENT_WEIGHT = 0.5, 0.2

# Short music ends a video early, but one shorter than this has no room for a shot and a fade.
MIN_VIDEO_SECONDS = 2.0

MIN_FADE_SECONDS = 0.75
MAX_FADE_SECONDS = 2.0


@dataclass(frozen=True)
class Length:
    """How long a video should be."""

    fps: Fraction
    seconds: float
    exact: bool
    """Whether `seconds` holds to the frame, or may bend to the music and the material."""
    min_seconds: float = 0
    max_seconds: float = math.inf

    @property
    def wanted(self) -> float:
        if self.exact:
            return self.seconds
        return min(max(self.seconds, self.min_seconds), self.max_seconds)

    def frames(self, seconds: float) -> int:
        """The nearest whole frames that the limits allow."""
        frames = round(seconds * self.fps)
        if not self.exact:
            frames += frames / self.fps < self.min_seconds
            frames -= frames / self.fps > self.max_seconds
        return max(frames, 1)


@dataclass(frozen=True)
class Passage:
    start: float
    frames: int
    fps: Fraction

    @property
    def seconds(self) -> float:
        return float(self.frames / self.fps)

    @property
    def end(self) -> float:
        return self.start + self.seconds


Merit = Callable[[MusicFeatures, Passage], float]


def caveat(
    music: MusicFeatures | None, length: Length, frames: int, music_start: float | None
) -> str | None:
    """What the music has cost a video of these frames, if anything."""
    if music is None:
        return None
    faults = ["is silent, so the cuts do not follow it"] if music.silent else []
    if _is_short(music, length, music_start) and (
        _all_there_is(music, length, music_start).frames == frames < length.frames(length.wanted)
    ):
        faults.append(
            f"is too short for {length.wanted:g} s, "
            f"so the video ends with it after {float(frames / length.fps):.1f} s"
        )
    return f"{music.name}: {', and '.join(faults)}." if faults else None


def choose_passage(
    music: MusicFeatures | None,
    length: Length,
    merit: Merit,
    *,
    end_on: Literal["bars", "beats"] | None = "bars",
    music_start: float | None = None,
    rank: int = 0,
) -> Passage:
    """The passage of highest merit, or the `rank`-th best that differs clearly from the better."""
    if music is None:
        return Passage(0.0, length.frames(length.wanted), length.fps)
    if music_start is not None and not 0 <= music_start < music.duration:
        raise InputError(
            f"{music.name}: lasts {music.duration:.1f} s, so it cannot start at {music_start:g} s. "
            "Give a --music-start inside it."
        )
    if _is_short(music, length, music_start):
        return _all_there_is(music, length, music_start)
    ends = _ends(music, end_on) if end_on and not length.exact else np.empty(0)
    starts = _starts(music, length.wanted) if music_start is None else [music_start]
    return _ranked(music, [_passage_from(s, ends, length) for s in starts], length, merit, rank)


def suiting_passage(
    music: MusicFeatures,
    length: Length,
    merit: Merit,
    suits: Callable[[Passage], bool],
    *,
    music_start: float | None,
    rank: int,
) -> Passage | None:
    """As `choose_passage`, among those of just this length that an edit `suits`, if any."""
    # The last chord may stop short of the length by the rounding of a frame.
    roomy = length.seconds - 1 / length.fps
    starts = _starts(music, roomy) if music_start is None else [music_start]
    passages = (Passage(start, length.frames(length.seconds), length.fps) for start in starts)
    found = [p for p in passages if p.start + roomy <= music.duration and suits(p)]
    return _ranked(music, found, length, merit, rank) if found else None


def strength(music: MusicFeatures, passage: Passage) -> float:
    """A promo's merit: energy throughout and at once, best where a new section enters."""
    opening = music.energy_between(passage.start, passage.start + OPENING_SECONDS)
    entry = opening - music.energy_between(passage.start - OPENING_SECONDS, passage.start)
    return (
        music.energy_between(passage.start, passage.end)
        + OPENING_WEIGHT * opening
        + ENTRY_WEIGHT * max(entry, 0)
        + FIRST_ACCENT_WEIGHT * _accent(music, passage.start - 0.05, passage.start + 0.1)
    )


def build_up(music: MusicFeatures, passage: Passage, *, title_seconds: float) -> float:
    """A trailer's merit: energy that rises to a peak, and an accent there for the title."""
    title = max(passage.end - title_seconds, passage.start + passage.seconds / 2)
    third = (title - passage.start) / 3
    opening, middle, climax = (
        music.energy_between(title - back * third, title - (back - 1) * third) for back in (3, 2, 1)
    )
    peak = music.energy_between(title - PEAK_SECONDS, title + 0.5)
    sag = max(opening - middle, 0) + max(middle - climax, 0)
    accent = _accent(music, title - 0.5, title + 0.5)
    return (
        RISE_WEIGHT * (climax - opening)
        + CLIMAX_WEIGHT * climax
        + PEAK_WEIGHT * peak
        - SAG_COST * sag
        + TITLE_ACCENT_WEIGHT * accent
    )


def fade_seconds(music: MusicFeatures | None, passage: Passage) -> float:
    """The fade runs from the last bar line, or else beat, that leaves it a natural length."""
    if music is None:
        return 0.0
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
    reach = min(max(END_REACH_SECONDS, END_REACH_SHARE * length.wanted), length.wanted / 2)
    spans = ends[np.abs(ends - start - length.wanted) <= reach] - start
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


def _flaws(music: MusicFeatures, passage: Passage, length: Length) -> float:
    """Merit lost to a wrong length, an end between bar lines, lulls, a tail and a late start."""
    off_bar = np.abs(_bar_lines(music) - passage.end).min(initial=1)
    energy = music.energy[round(passage.start * CURVE_RATE) : round(passage.end * CURVE_RATE) + 1]
    lull = np.count_nonzero(energy < LULL_ENERGY) / max(len(energy), 1)
    tail = max(passage.end - _last_chord_end(music), 0) / passage.seconds
    return float(
        LENGTH_COST * abs(passage.seconds / length.wanted - 1)
        + OFF_BAR_COST * off_bar
        + LULL_COST * (lull + tail)
        + LATENESS_COST * passage.start / music.duration
    )


def _accent(music: MusicFeatures, start: float, end: float) -> float:
    span = music.saliency[max(round(start * CURVE_RATE), 0) : max(round(end * CURVE_RATE), 0)]
    return float(span.max(initial=0))


def _ranked(
    music: MusicFeatures, passages: list[Passage], length: Length, merit: Merit, rank: int
) -> Passage:
    distinct: list[Passage] = []
    for passage in sorted(passages, key=lambda p: _flaws(music, p, length) - merit(music, p)):
        if all(abs(passage.start - t.start) >= DISTINCT_SHARE * t.seconds for t in distinct):
            distinct.append(passage)
        if len(distinct) > rank:
            break
    return distinct[rank % len(distinct)]
