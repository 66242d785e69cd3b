"""A plan as an editor sees it: tracks of events, counted in their files' own frames."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

from av.container import InputContainer
from opentimelineio import opentime

from promovid import progress
from promovid.export.words import one_line, texts_over
from promovid.formats.plan import Layer, Plan, Sound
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
    colour: str = "#000000"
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
    """The clips without a gap, then a track for each further layer."""
    sound: list[list[Event]]
    """The music if there is any, then the other sounds. A track's have one layout of channels."""

    @property
    def media(self) -> list[Media]:
        tracks = (*self.picture, *self.sound)
        return list(dict.fromkeys(e.media for track in tracks for e in track if e.media))


def tracks_of(plan: Plan, name: str) -> Tracks:
    heard = [sound.source for sound in plan.sounds] + ([plan.music.source] if plan.music else [])
    seen = [layer.source for clip in plan.clips for layer in clip.pictures if layer.source]
    media = {path: _describe(path, plan) for path in dict.fromkeys([*seen, *heard])}
    return Tracks(one_line(name), plan, _picture(plan, media), _sound(plan, media))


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
    return [stream.index for stream in readable for _ in range(stream.channels)]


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
    tracks: list[list[Event]] = [[]]
    for index, clip in enumerate(plan.clips):
        tracks[0].append(_shot(plan, index, clip, media))
        for number, layer in enumerate((layer for layer in clip.layers if layer.source), 1):
            if number == len(tracks):
                tracks.append([])
            tracks[number].append(_shot(plan, index, layer, media))
    return tracks


def _shot(plan: Plan, index: int, layer: Layer, media: dict[Path, Media]) -> Event:
    clip = plan.clips[index]
    handle = _handle(plan, index, media) if layer is clip else 0
    slot, why = (clip.start_frame, clip.frames, handle), one_line(clip.why or "")
    if layer.source is None:
        words = (text.text for text in texts_over(plan, clip))
        name = one_line(" / ".join(words)) or "card"
        return Event(name, None, 0, *slot, layer.backdrop or clip.background, why)
    file = media[layer.source]
    first = file.frame_at(layer.source_start) if file.own_rate else handle
    return Event(one_line(file.path.name), file, first, *slot, why=why)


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
    heard = cache(_heard)

    def events(sound: Sound) -> list[Event]:
        file = media[sound.source]
        left = math.floor(round((file.frames / file.rate - sound.source_start) * plan.fps, 2))
        frames = min(sound.frames, plan.frames - sound.start_frame, left)
        first = file.frame_at(sound.source_start)
        channels, is_stereo = heard(sound.source, sound.track)
        slot = first, sound.start_frame, frames
        event = Event(one_line(file.path.name), file, *slot, channels=channels, is_stereo=is_stereo)
        return [event] if frames > 0 else []

    tracks: list[list[Event]] = []
    for sound in sorted(plan.sounds, key=lambda sound: sound.start_frame):
        for event in events(sound):
            free = next((t for t in tracks if _can_follow(t[-1], event)), None)
            if free:
                free.append(event)
            else:
                tracks.append([event])
    if music := plan.music:
        bed = Sound(
            source=music.source, source_start=music.start, start_frame=0, frames=plan.frames
        )
        tracks.insert(0, events(bed))
    return [track for track in tracks if track]


def _can_follow(last: Event, event: Event) -> bool:
    is_alike = (len(last.channels), last.is_stereo) == (len(event.channels), event.is_stereo)
    return is_alike and last.end_frame <= event.start_frame
