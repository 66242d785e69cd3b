"""An edit as a CMX 3600 list.

OpenTimelineIO's adapter reads these lists but does not write them here: it leaves out sound, and
writes every 29.97 fps timecode as drop-frame, which misplaces a non-drop source by 3.6 s an hour.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from opentimelineio import opentime

from promovid.export.tracks import Event, Media, Tracks

Channels = tuple[int, ...]

# A list has four channels of sound. The third and fourth are named on a line of their own.
MONO_CHANNELS, PAIRED_CHANNELS = ((1,), (2,), (3,), (4,)), ((1, 2), (3, 4))
CHANNEL_FIELDS = {(): "V", (1,): "A", (2,): "A2", (1, 2): "AA"}
CHANNEL_NOTES = {(3,): "AUD  3", (4,): "AUD       4", (3, 4): "AUD  3    4"}
MAX_EVENTS = 999
MAX_TITLE_CHARACTERS = 70


def edl_text(edit: Tracks) -> str:
    fps = edit.plan.fps
    writer = _Writer(fps, any(_drops(media, fps) for media in edit.media))
    lines = [f"TITLE: {edit.name[:MAX_TITLE_CHARACTERS]}", _mode(writer.record_drops)]
    mode = lines[-1]
    for number, (channels, before, event, after) in enumerate(edl_events(edit), 1):
        channel = CHANNEL_FIELDS.get(channels, "NONE")
        lines.append("")
        for shown, line in writer.lines(channel, before, event, after):
            if (wanted := _mode(_drops(shown.media, fps))) != mode:
                lines.append(mode := wanted)
            lines.append(f"{number:03}  {line}")
        lines += [CHANNEL_NOTES[channels]] if channels in CHANNEL_NOTES else []
        lines += _comments(before, event)
    return "\n".join([*lines, ""])


def edl_sound(edit: Tracks) -> dict[Channels, list[Event]]:
    """The tracks that there is room for, by their channels in the list."""
    placed: dict[Channels, list[Event]] = {}
    for track in edit.sound:
        taken = {number for channels in placed for number in channels}
        choices = MONO_CHANNELS if len(track[0].channels) == 1 else PAIRED_CHANNELS
        if free := next((channels for channels in choices if taken.isdisjoint(channels)), None):
            placed[free] = track
    return placed


def edl_events(edit: Tracks) -> Iterator[tuple[Channels, Event | None, Event, int]]:
    """Each event's sound channels, what it dissolves from, itself, and the next event's handle."""
    for channels, track in [((), edit.picture[0]), *edl_sound(edit).items()]:
        for index, event in enumerate(track):
            after = track[index + 1].handle if index + 1 < len(track) else 0
            yield channels, track[index - 1] if event.handle else None, event, after


@dataclass(frozen=True)
class _Writer:
    fps: Fraction
    record_drops: bool

    def lines(
        self, channel: str, before: Event | None, event: Event, after: int
    ) -> Iterator[tuple[Event, str]]:
        """A dissolve belongs to the incoming event, which therefore starts a handle early."""
        start, end = event.start_frame - event.handle, event.end_frame - after
        if before:
            yield before, self._line(before, channel, "C", start, start)
        kind = f"D    {2 * event.handle:03}" if before else "C"
        yield event, self._line(event, channel, kind, start, end)

    def _line(self, event: Event, channel: str, kind: str, start: int, end: int) -> str:
        first = max(self._source_frame(event) + start - event.start_frame, 0)
        drops = _drops(event.media, self.fps)
        source = (_timecode(frame, self.fps, drops) for frame in (first, first + end - start))
        record = (_timecode(frame, self.fps, self.record_drops) for frame in (start, end))
        reel = "AX" if event.media else "BL"
        return f"{reel:8} {channel:5} {kind:8} {' '.join([*source, *record])}"

    def _source_frame(self, event: Event) -> int:
        """A list has one rate. A source at another keeps its timecode's hours to seconds."""
        if not (media := event.media):
            return event.handle
        frame = media.origin + round(event.source_frame)
        if media.rate == self.fps:
            return frame
        label = _timecode(frame, media.rate, media.drop_frame)
        hours, minutes, seconds, frames = map(int, re.split("[:;]", label))
        whole = (hours * 60 + minutes) * 60 + seconds
        return round((whole + Fraction(frames, math.ceil(media.rate))) * math.ceil(self.fps))


def _comments(before: Event | None, event: Event) -> Iterator[str]:
    side = "TO" if before else "FROM"
    if before:
        yield f"* FROM CLIP NAME: {before.name}"
    yield f"* {side} CLIP NAME: {event.name}"
    if event.media:
        yield f"* OTIO REFERENCE {side}: {event.media.url}"


def _drops(media: Media | None, fps: Fraction) -> bool:
    return media is not None and media.drop_frame and media.rate == fps


def _mode(drops: bool) -> str:
    return f"FCM: {'' if drops else 'NON-'}DROP FRAME"


def _timecode(frame: int, rate: Fraction, drops: bool) -> str:
    return str(opentime.to_timecode(opentime.RationalTime(frame, float(rate)), float(rate), drops))
