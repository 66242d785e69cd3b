"""A plan as an editor sees it: tracks of events, counted in their files' own frames."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from pathlib import Path

from av.container import InputContainer
from opentimelineio import opentime

from promovid import progress
from promovid.export.html import legible
from promovid.formats.layers import Picture
from promovid.formats.plan import Plan, Sound
from promovid.media.audio import mono_blocks
from promovid.media.container import open_container, picture_stream
from promovid.media.stills import is_still, still_size
from promovid.media.tracks import choose_track
from promovid.media.video import TIME_SLACK, Video

TIMECODE_RATES = frozenset(
    [
        *map(Fraction, (24, 25, 30, 48, 50, 60)),
        *(Fraction(n * 1000, 1001) for n in (24, 30, 48, 60)),
    ]
)
# A track is decoded only to learn its length, which headers misstate.
COUNTING_RATE = 8000
BLACK = "#000000"


@dataclass(frozen=True)
class Media:
    """A file. Photos, tracks and videos at a rate without timecode count at the plan's rate."""

    path: Path
    rate: Fraction
    frames: int
    size: tuple[int, int] | None = None
    own_rate: Fraction | None = None
    """A video's; None for a photo or a track."""
    channels: int = 0
    """Of sound, in all its tracks."""
    origin: int = 0
    """The embedded timecode of the first frame."""
    drop_frame: bool = False

    @property
    def url(self) -> str:
        return (self.path.parent.resolve() / self.path.name).as_uri()

    def frame_at(self, seconds: float) -> float:
        """A video's frame on screen; a track has no frames, and may start between the plan's."""
        if self.own_rate is None:
            return round(seconds * self.rate, 6)
        return min(math.floor((seconds + TIME_SLACK) * self.rate), self.frames - 1)


@dataclass(frozen=True)
class Event:
    name: str
    media: Media | None
    """None for a card of one colour."""
    source_frame: float
    """At the media's rate, from its first frame."""
    start_frame: int
    frames: int
    handle: int = 0
    """Half the frames of the dissolve from the event before."""
    colour: str = BLACK
    why: str = ""
    channels: tuple[int, ...] = ()
    """Those that are heard, counted from 1 through all of the file's sound tracks."""
    is_stereo: bool = False

    @property
    def end_frame(self) -> int:
        return self.start_frame + self.frames


@dataclass(frozen=True)
class Tracks:
    name: str
    plan: Plan
    picture: list[list[Event]]
    """The clips without a gap, then a track for each further picture."""
    sound: list[list[Event]]
    """The music's passages, then the other sounds. A track's have one layout of channels."""

    @property
    def media(self) -> list[Media]:
        tracks = (*self.picture, *self.sound)
        return list(dict.fromkeys(e.media for track in tracks for e in track if e.media))


def tracks_of(plan: Plan, name: str) -> Tracks:
    heard = [
        sound.source for sound, _, _ in (*plan.timed_sounds(), *_passages(plan)) if sound.source
    ]
    seen = [picture.source for clip in plan.clips for picture in clip.pictures]
    media = {path: _describe(path, plan) for path in dict.fromkeys([*seen, *heard])}
    return Tracks(one_line(name), plan, _picture(plan, media), _sound(plan, media))


def one_line(text: object) -> str:
    """A line break would start an event in an EDL, and XML forbids control characters."""
    return legible(" ".join(str(text).split()))


def _describe(path: Path, plan: Plan) -> Media:
    if is_still(path):  # long enough for any clip with both its handles
        return Media(path, plan.fps, 2 * plan.frames, still_size(path))
    with open_container(path) as container:
        has_picture = picture_stream(container) is not None
        channels = len(_channel_streams(container))
    if not has_picture:
        seconds = Fraction(sum(map(len, mono_blocks(path, rate=COUNTING_RATE))), COUNTING_RATE)
        return Media(path, plan.fps, math.ceil(seconds * plan.fps), channels=channels)
    with Video(path, threads=1) as video:
        # Containers round 24000/1001 in ways of their own.
        rate = next((r for r in TIMECODE_RATES if abs(r - video.fps) < 0.005), None)
        own_rate = rate or video.fps
        frames = max(round(video.duration * (rate or plan.fps)), 1)
        size = video.width, video.height
        origin = _origin(video, own_rate)
        return Media(path, rate or plan.fps, frames, size, own_rate, channels, *origin)


def _channel_streams(container: InputContainer) -> list[int]:
    """For each channel of sound in a file, the index of its stream."""
    readable = (stream for stream in container.streams.audio if stream.codec_context)
    return [stream.index for stream in readable for _ in range(stream.codec_context.channels)]


def _heard(path: Path, wanted: str | None) -> tuple[tuple[int, ...], bool]:
    """The channels that the renderer plays, and whether they are a left and a right."""
    with open_container(path) as container:
        track, streams = choose_track(path, container, wanted), _channel_streams(container)
    played = {part.index for part in track.parts}
    channels = tuple(number for number, index in enumerate(streams, 1) if index in played)
    return channels, track.channels == len(channels) == 2


def _origin(video: Video, rate: Fraction) -> tuple[int, bool]:
    if not video.timecode:
        return 0, False
    try:
        start = opentime.from_timecode(video.timecode, float(rate))
    except ValueError:
        progress.notice(
            f"{video.path}: '{video.timecode}' is not a timecode at {float(rate):.5g} fps, so "
            "the timeline counts this file from 00:00:00:00."
        )
        return 0, False
    return round(start.value), ";" in video.timecode


def _picture(plan: Plan, media: dict[Path, Media]) -> list[list[Event]]:
    tracks: list[list[Event]] = []
    for index, (clip, cut) in enumerate(zip(plan.clips, plan.cuts, strict=False)):
        words = one_line(" / ".join(clip.words)) or "card"
        slot = cut, clip.frames, _handle(plan, index, media)
        card = Event(words, None, 0, *slot, clip.background, one_line(clip.why or ""))
        shots = [
            _shot(replace(card, handle=0) if level else card, picture, media[picture.source])
            for level, picture in enumerate(clip.pictures)
        ]
        tracks += [[] for _ in range(max(len(shots), 1) - len(tracks))]
        for track, event in zip(tracks, shots or [card], strict=False):
            track.append(event)
    return tracks


def _shot(slot: Event, picture: Picture, file: Media) -> Event:
    first = file.frame_at(picture.source_start) if file.own_rate else slot.handle
    return replace(slot, name=one_line(file.path.name), media=file, source_frame=first)


def _handle(plan: Plan, index: int, media: dict[Path, Media]) -> int:
    """The renderer holds a video's first or last frame through a transition. Editors refuse."""
    handle = plan.handles(index)[0]
    if not handle:
        return 0
    for clip, outgoing in ((plan.clips[index - 1], True), (plan.clips[index], False)):
        if clip.source and (file := media[clip.source]).own_rate:
            reach = (clip.frames + handle if outgoing else -handle) * file.rate / plan.fps
            edge = file.frame_at(clip.source_start) + reach
            if edge > file.frames if outgoing else edge < 0:
                return 0
    return handle


def _sound(plan: Plan, media: dict[Path, Media]) -> list[list[Event]]:
    heard, length = cache(_heard), plan.frames

    def events(sounds: Iterable[tuple[Sound, int, int]]) -> Iterator[Event]:
        for sound, start, end in sorted(sounds, key=lambda timed: timed[1]):
            if not sound.source:
                continue
            file, first = media[sound.source], max(start, 0)
            seconds = sound.source_start + plan.seconds(first - start)
            left = math.floor(round((file.frames / file.rate - seconds) * plan.fps, 2))
            if (frames := min(end - first, length - first, left)) > 0:
                channels, is_stereo = heard(sound.source, sound.track)
                slot = one_line(file.path.name), file, file.frame_at(seconds), first, frames
                yield Event(*slot, channels=channels, is_stereo=is_stereo)

    return [*_laid(events(_passages(plan))), *_laid(events(plan.timed_sounds()))]


def _passages(plan: Plan) -> Iterator[tuple[Sound, int, int]]:
    """The music as timed sounds. A passage takes over on the next frame, and stays in time."""
    passages = plan.music.sourced_passages() if plan.music else []
    edges = [*(math.ceil((p.at - TIME_SLACK) * plan.fps) for _, p in passages), plan.frames]
    for (source, passage), (first, end) in zip(passages, pairwise(edges), strict=True):
        late = max(plan.seconds(first) - passage.at, 0)
        yield Sound(source=source, source_start=passage.start + late), first, end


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
