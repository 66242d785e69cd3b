"""A plan's sound as tracks: the stems that play, and their sources with the mix's levels."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from promovid.arrays import Floats
from promovid.export.keyframes import Keyframes, key_places
from promovid.export.media import Media, heard_channels
from promovid.export.tracks import Event, Track, one_line
from promovid.formats.plan import Envelope, Music, Plan, Sound
from promovid.media.video import TIME_SLACK
from promovid.render.mix import DUCKED_ROLES
from promovid.render.stems import STEM_OF_ROLE, STEMS, Stems

SILENT_DB = -96.0
# Programs join key frames in decibels or in gain. Either way they stay this close to the mix,
# down to this far under a sound's loudest.
MAX_STRAY_DB, MAX_STRAY_SHARE, AUDIBLE_DB = 0.5, 0.03, 60


class _Heard(NamedTuple):
    sound: Sound
    start: int
    end: int
    gain_db: Callable[[Floats], Floats]
    """At seconds of the video."""


def whole_track(name: str, path: Path, plan: Plan) -> Track:
    """A stem, or the mix."""
    media = Media(path, plan.fps, plan.frames, channels=2, is_rendered=True)
    event = Event(one_line(path.name), media, 0, 0, plan.frames, channels=(1, 2), is_stereo=True)
    return Track(name.capitalize(), [event])


def source_tracks(plan: Plan, stems: Stems, media: Callable[[Path], Media]) -> list[Track]:
    """Not enabled, since the stems hold the same sound."""
    channels_of = cache(heard_channels)

    def events(sounds: Iterable[_Heard]) -> Iterator[Event]:
        for sound, start, end, gain_db in sorted(sounds, key=lambda heard: heard.start):
            if not sound.source:
                continue
            file, first = media(sound.source), max(start, 0)
            seconds = sound.source_start + plan.seconds(first - start)
            left = math.floor(round((file.frames / file.rate - seconds) * plan.fps, 2))
            if (frames := min(end - first, plan.frames - first, left)) > 0:
                channels, is_stereo = channels_of(sound.source, sound.track)
                times = np.arange(first, first + frames + 1) / float(plan.fps)
                yield Event(
                    one_line(sound.source.name),
                    file,
                    file.frame_at(seconds),
                    first,
                    frames,
                    why=one_line(sound.text or ""),
                    channels=channels,
                    is_stereo=is_stereo,
                    levels_db=_keyed(gain_db(times) + stems.master_db),
                )

    heard = [*_passages(plan), *_sounds(plan, stems.sounds_db)]
    return [
        Track(f"{stem.capitalize()} source {number}", track, is_enabled=False)
        for stem in STEMS
        for own in [[each for each in heard if STEM_OF_ROLE[each.sound.role] == stem]]
        for number, track in enumerate(_laid(events(own)), 1)
    ]


def _passages(plan: Plan) -> Iterator[_Heard]:
    """The music as timed sounds. A passage takes over on the next frame, and stays in time."""
    if not (music := plan.music):
        return
    passages = music.sourced_passages()
    edges = [*(math.ceil((p.at - TIME_SLACK) * plan.fps) for _, p in passages), plan.frames]
    for (source, passage), (first, end) in zip(passages, pairwise(edges), strict=True):
        late = max(plan.seconds(first) - passage.at, 0)
        sound = Sound(role="music", source=source, source_start=passage.start + late)
        yield _Heard(sound, first, end, partial(_music_db, plan, music))


def _music_db(plan: Plan, music: Music, times: Floats) -> Floats:
    levels = _along(music.gain_db, times) + _along(plan.ducking(), times)
    if music.fade_out:
        left = np.clip((plan.duration - times) / min(music.fade_out, plan.duration), 1e-6, 1)
        levels += 40 * np.log10(np.sin(np.pi / 2 * left))
    for stop in music.stops:
        until = stop.until or math.inf
        levels[(times >= stop.at - TIME_SLACK) & (times < until - TIME_SLACK)] = -math.inf
    return levels


def _sounds(plan: Plan, gains_db: list[float]) -> Iterator[_Heard]:
    for (sound, start, end), gain_db in zip(plan.timed_sounds(), gains_db, strict=True):
        ducking = plan.ducking() if sound.role in DUCKED_ROLES else ()
        curve = partial(_sound_db, sound.gain_db, plan.seconds(start), ducking, gain_db)
        yield _Heard(sound, start, end, curve)


def _sound_db(own: Envelope, start: float, duck: Envelope, gain_db: float, times: Floats) -> Floats:
    return gain_db + _along(own, times - start) + _along(duck, times)


def _along(envelope: Envelope, times: Floats) -> Floats:
    points = np.array(sorted(envelope, key=lambda point: point[0]) or [(0, 0)])
    return np.asarray(np.interp(times, *points.T))


def _keyed(levels_db: Floats) -> Keyframes[float]:
    levels = np.maximum(levels_db, SILENT_DB)
    relative = np.maximum(levels - levels.max(), -AUDIBLE_DB)
    rows = np.column_stack([relative / MAX_STRAY_DB, 10 ** (relative / 20) / MAX_STRAY_SHARE])
    return tuple((place, round(float(levels[place]), 2)) for place in key_places(rows))


def _laid(events: Iterable[Event]) -> list[list[Event]]:
    """On as few tracks as their overlaps and channels allow."""
    tracks: list[list[Event]] = []
    for event in events:
        if free := next((track for track in tracks if _can_follow(track[-1], event)), None):
            free.append(event)
        else:
            tracks.append([event])
    return tracks


def _can_follow(last: Event, event: Event) -> bool:
    is_alike = (len(last.channels), last.is_stereo) == (len(event.channels), event.is_stereo)
    return is_alike and last.end_frame <= event.start_frame
