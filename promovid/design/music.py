"""A passage as the plan's music: its joins, its close, and its shape under picture and speech."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.analysis.music.onsets import LOUDNESS_EXPONENT
from promovid.design.timing import Timing
from promovid.formats.plan import DUCK_DB, DUCK_RELEASE_SECONDS, Envelope, Music, MusicPassage, Stop
from promovid.formats.scoring import Arc
from promovid.planning.rhythm.passage import Passage
from promovid.planning.rhythm.uncut import fade_seconds
from promovid.span import Span

# A join on a beat is over as the beat is struck, so that its attack is whole. Music without a
# pulse is blended.
JOIN_SECONDS, BLEND_SECONDS = 0.024, 0.6
# The accent that a trailer's title lands on is heard at full level.
MAX_FADED_TITLE_SHARE = 0.75
# A chord that still rings at the end is faded over this share of its time.
RING_FADE_SHARE = 0.6
# A stop on a downbeat plays this share of the beat, at most this long, and then rings.
STOP_BEAT_SHARE, MAX_STOP_SECONDS, CLOSING_RING_SECONDS = 0.85, 0.45, 2.8
PAUSE_RING_SECONDS = 0.6
# The opening is held for the first share of the time before the title, and the climax is reached
# at the second.
OPENING_SHARE, CLIMAX_SHARE = 0.2, 0.8
# The music stops only for a line this short, and then plays on for this long before the title.
MAX_STOPPED_LINE_SECONDS, MIN_RESUMED_SECONDS = 4.0, 2.0
# A shorter run-up than this has no room for a shape.
MIN_SHAPED_SECONDS = 6.0
MAX_DUCK_DB = -24.0
# A final chord has died down after this long.
CLOSE_SECONDS = 2.0
# A film's line is this far under the music that it replaces, but never so quiet as to be lost.
LINE_UNDER_DB, LINE_DB, CLOSING_LINE_DB = 1.0, (-10.0, 3.0), -3.0
# A trailer's music comes back at once after a line, or it would leave a hole.
TRAILER_RELEASE_SECONDS = 0.12


def scored(
    track: Path, music: MusicFeatures, timing: Timing, arc: Arc | None, speech: Mapping[Span, float]
) -> Music:
    """`speech` is when someone speaks, in order, and how loudly.

    Without an `arc` the track is left as it is."""
    passage = timing.timeline.passage
    heard, title = passage.heard(music), title_time(timing)
    is_blended = not (music.seams and music.seams.on_beats)
    is_shaped = title is None or title >= MIN_SHAPED_SECONDS
    arc = arc if is_shaped else None
    gain_db = _rise(heard, passage, title or passage.seconds, arc.rise_db) if arc else ()
    stops = [*_pauses(timing, title, arc, list(speech))] if arc and title else []
    if passage.close and not passage.close.is_own:
        played = min(STOP_BEAT_SHARE * 60 / (music.tempo or 1), MAX_STOP_SECONDS)
        stops.append(Stop(at=round(passage.close.at + played, 3), ring=CLOSING_RING_SECONDS))
    silences = [(stop.at, stop.until or math.inf) for stop in stops]
    silences += [(passage.close.at + CLOSE_SECONDS, math.inf)] if title and passage.close else []
    over_music = {
        span: level
        for span, level in speech.items()
        if not any(a <= span[0] < b for a, b in silences)
    }
    return Music(
        source=track,
        start=round(passage.start, 6),
        passages=tuple(_joins(passage, is_blended=is_blended)),
        stops=tuple(stop for stop in stops if stop.at < passage.seconds),
        fade_out=round(_fade_seconds(music, timing), 3),
        gain_db=gain_db,
        duck_db=_duck_db(heard, passage, gain_db, over_music),
        duck_release=TRAILER_RELEASE_SECONDS if title else DUCK_RELEASE_SECONDS,
    )


def line_level_db(music: MusicFeatures, timing: Timing, arc: Arc, span: Span) -> float:
    """A film's line takes the music's place at about its level, and so keeps the build."""
    title, passage = title_time(timing), timing.timeline.passage
    if not title or title < MIN_SHAPED_SECONDS or music.silent:
        return 0.0
    heard = passage.heard(music)
    local = _local_db(heard, passage, _rise(heard, passage, title, arc.rise_db), span)
    level = local - LINE_UNDER_DB if span[0] < title else CLOSING_LINE_DB
    return round(float(np.clip(level, *LINE_DB)), 1)


def title_time(timing: Timing) -> float | None:
    titles = [booking.start_frame for booking in timing.bookings if booking.is_title]
    return float(titles[-1] / timing.timeline.passage.fps) if titles else None


def _joins(passage: Passage, *, is_blended: bool) -> Iterator[MusicPassage]:
    gaps = np.diff([0, *(jump.at for jump in passage.jumps), passage.seconds])
    for jump, *around in zip(passage.jumps, gaps, gaps[1:], strict=False):
        crossfade = round(min(BLEND_SECONDS, *around), 3) if is_blended else JOIN_SECONDS
        early = 0 if is_blended else min(crossfade / 2, jump.to)
        at, start = round(jump.at - early, 6), round(jump.to - early, 6)
        yield MusicPassage(at=at, start=start, crossfade=crossfade)


def _fade_seconds(music: MusicFeatures, timing: Timing) -> float:
    passage, last = timing.timeline.passage, timing.bookings[-1]
    if passage.close:
        return RING_FADE_SHARE * (passage.seconds - passage.close.at)
    most = MAX_FADED_TITLE_SHARE * last.frames / passage.fps if last.is_title else math.inf
    return min(fade_seconds(music, passage), most)


def _level_db(heard: MusicFeatures, passage: Passage, span: Span) -> float:
    energy = heard.energy_between(passage.start + span[0], passage.start + span[1])
    return 20 / LOUDNESS_EXPONENT * math.log10(max(energy, 1e-3))


def _rise(heard: MusicFeatures, passage: Passage, end: float, wanted_db: float) -> Envelope:
    """Only what the track's own build lacks."""
    opening, climax = OPENING_SHARE * end, CLIMAX_SHARE * end
    own = _level_db(heard, passage, (climax, end)) - _level_db(heard, passage, (0, opening))
    lacking = round(min(wanted_db - own, wanted_db), 1)
    return ((round(opening, 3), -lacking), (round(climax, 3), 0.0)) if lacking > 0 else ()


def _pauses(timing: Timing, title: float, arc: Arc, speech: Sequence[Span]) -> Iterator[Stop]:
    """From one beat to another. The music comes back just before the beat is struck."""
    timeline = timing.timeline
    fps = float(timeline.passage.fps)
    beats, cuts = (np.array(frames) / fps for frames in (timeline.beats, timeline.cuts))
    early = 0.5 / fps + JOIN_SECONDS  # beats are rounded to frames

    def pause(start: float, end: float) -> Stop:
        at, until = round(start - early, 3), round(end - early, 3)
        return Stop(at=at, until=until, ring=PAUSE_RING_SECONDS)

    def beat_before(time: float) -> float:
        near = beats[(beats <= time) & (beats > time - 1)]
        return float(near[-1]) if len(near) else time

    breath = beat_before(title - arc.stop_seconds)
    for start, end in reversed(speech if arc.stops_for_line else ()):
        resumes = min((float(cut) for cut in cuts if cut >= end - 1 / fps), default=title)
        is_late = start > title / 3 and resumes + MIN_RESUMED_SECONDS <= breath
        if is_late and resumes - start <= MAX_STOPPED_LINE_SECONDS:
            yield pause(beat_before(start), resumes)
            break
    if arc.stop_seconds:
        yield pause(breath, title)


def _duck_db(
    heard: MusicFeatures, passage: Passage, gain_db: Envelope, speech: Mapping[Span, float]
) -> float:
    """Speech is levelled to the whole passage, so its loud parts must sink further."""
    excesses = (
        _local_db(heard, passage, gain_db, span) - level - LINE_UNDER_DB * bool(level)
        for span, level in speech.items()
    )
    return round(max(DUCK_DB - max([0, *excesses]), MAX_DUCK_DB), 1)


def _local_db(heard: MusicFeatures, passage: Passage, gain_db: Envelope, span: Span) -> float:
    """The music's level in that span, against that of the whole passage."""
    whole = _level_db(heard, passage, (0, passage.seconds))
    times, gains = zip(*gain_db or [(0, 0)], strict=True)
    return _level_db(heard, passage, span) + float(np.interp(span[1], times, gains)) - whole
