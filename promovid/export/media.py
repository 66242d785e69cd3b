"""The files that a timeline refers to, as an editing program counts them."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path

from av.container import InputContainer
from opentimelineio import opentime

from promovid import progress
from promovid.formats.plan import Plan
from promovid.media.audio import mono_blocks
from promovid.media.container import open_container, picture_stream
from promovid.media.convert import has_alpha
from promovid.media.stills import is_still, read_still, still_size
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
# A photo is read this small, only to learn whether it has transparency.
GLANCE_SIDE = 64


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
    has_alpha: bool = False
    is_rendered: bool = False
    """Whether it is promovid's own, in the folder beside the timeline."""

    @property
    def url(self) -> str:
        return (self.path.parent.resolve() / self.path.name).as_uri()

    def frame_at(self, seconds: float) -> float:
        """A video's frame on screen; a track has no frames, and may start between the plan's."""
        if self.own_rate is None:
            return round(seconds * self.rate, 6)
        return min(math.floor((seconds + TIME_SLACK) * self.rate), self.frames - 1)


def describe(path: Path, plan: Plan) -> Media:
    if is_still(path):  # long enough for any clip with both its handles
        is_clear = read_still(path, longest_side=GLANCE_SIDE).alpha is not None
        return Media(path, plan.fps, 2 * plan.frames, still_size(path), has_alpha=is_clear)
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
        is_clear = any(has_alpha(frame.image) for frame in islice(video.frames(0), 1))
        return Media(path, rate or plan.fps, frames, size, own_rate, channels, *origin, is_clear)


def _channel_streams(container: InputContainer) -> list[int]:
    """For each channel of sound in a file, the index of its stream."""
    readable = (stream for stream in container.streams.audio if stream.codec_context)
    return [stream.index for stream in readable for _ in range(stream.codec_context.channels)]


def heard_channels(path: Path, wanted: str | None) -> tuple[tuple[int, ...], bool]:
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
