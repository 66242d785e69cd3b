"""An edit as a CMX 3600 list.

OpenTimelineIO's adapter reads these lists but does not write them here: it leaves out sound, and
writes every 29.97 fps timecode as drop-frame, which misplaces a non-drop source by 3.6 s an hour.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from opentimelineio import opentime

from promovid.export.media import Media
from promovid.export.tracks import Event, Tracks
from promovid.geometry import Box

MAX_EVENTS = 999
MAX_TITLE_CHARACTERS = 70
PICTURE, STEREO = "V", "AA"


class Edit(NamedTuple):
    """A numbered event of the list. A dissolve belongs to the one that comes in."""

    channel: str
    event: Event
    start: int
    end: int
    before: Event | None = None
    """What it dissolves from, over its first `dissolve` frames."""
    dissolve: int = 0


def edl_text(edit: Tracks) -> str:
    fps = edit.plan.fps
    writer = _Writer(fps, any(_drops(media, fps) for media in edit.media))
    lines = [f"TITLE: {edit.name[:MAX_TITLE_CHARACTERS]}", _mode(writer.record_drops)]
    mode = lines[-1]
    for number, each in enumerate(edl_edits(edit), 1):
        lines.append("")
        for shown, line in writer.lines(each):
            if (wanted := _mode(_drops(shown.media, fps))) != mode:
                lines.append(mode := wanted)
            lines.append(f"{number:03}  {line}")
        lines += [*_names(each), *writer.remarks(each, edit)]
    return "\n".join([*lines, ""])


def edl_edits(edit: Tracks) -> Iterator[Edit]:
    """The lowest track of the picture, and then the mix."""
    shots = edit.picture[0].events
    for index, event in enumerate(shots):
        after = shots[index + 1].handle if index + 1 < len(shots) else 0
        start, end = event.start_frame - event.handle, event.end_frame - after
        rise, fall = edl_fades(event, after)
        black = Event("black", None, 0, end - fall, fall)
        if rise and not start:
            # OpenTimelineIO reads no list that opens on a dissolve, and this frame is black.
            yield Edit(PICTURE, black, 0, 1)
            start, rise = 1, rise - 1
        before = shots[index - 1] if event.handle else black if rise else None
        yield Edit(PICTURE, event, start, end - fall, before, 2 * event.handle or rise)
        if fall:
            yield Edit(PICTURE, black, end - fall, end, event, fall)
    for track in edit.sound:
        if track.is_enabled:
            yield from (Edit(STEREO, e, e.start_frame, e.end_frame) for e in track.events)


def edl_fades(event: Event, after: int) -> tuple[int, int]:
    """The frames of its dissolves from and to black. `after` is the next event's handle."""
    if len(keys := event.opacity) < 2:
        return 0, 0
    brightest = max(level for _, level in keys)
    full = [at for at, level in keys if level == brightest]
    rise = full[0] if keys[0][1] == 0 and not event.handle else 0
    fall = event.frames - 1 - full[-1] if keys[-1][1] == 0 and not after else 0
    fits = (event.handle or rise) + (after or fall) <= event.frames - bool(fall)
    return (rise, fall) if fits else (0, 0)


@dataclass(frozen=True)
class _Writer:
    fps: Fraction
    record_drops: bool

    def lines(self, edit: Edit) -> Iterator[tuple[Event, str]]:
        channel, event, start, end, before, dissolve = edit
        if before:
            yield before, self._line(before, channel, "C", start, start)
        yield (
            event,
            self._line(event, channel, f"D    {dissolve:03}" if before else "C", start, end),
        )

    def remarks(self, edit: Edit, tracks: Tracks) -> Iterator[str]:
        """What a list cannot say, for the person who conforms it. Times are the timeline's."""
        event = edit.event
        for at, place in event.placements if event.is_reframed else ():
            seen = place.window.relative_to(place.whole)
            yield (
                f"* FRAMING AT {self._record(event.start_frame + at)} IS "
                f"{_percents(seen)} OF THE SOURCE IN {_percents(place.window)} OF THE FRAME"
            )
        for track in tracks.picture[1:] if edit.channel == PICTURE else tracks.sound[1:]:
            for other in (e for e in track.events if edit.start <= e.start_frame < edit.end):
                yield f"* {track.name.upper()}: {self._whereabouts(other)}"
                for at, level in other.levels_db:
                    yield f"*   LEVEL AT {self._record(other.start_frame + at)} IS {level:.2f} DB"

    def _whereabouts(self, event: Event) -> str:
        source = _timecode(self._source_frame(event), self.fps, _drops(event.media, self.fps))
        record = f"{self._record(event.start_frame)} TO {self._record(event.end_frame)}"
        return f"{record} IS {event.file_name} FROM {source}"

    def _record(self, frame: int) -> str:
        return _timecode(max(frame, 0), self.fps, self.record_drops)

    def _line(self, event: Event, channel: str, kind: str, start: int, end: int) -> str:
        first = max(self._source_frame(event) + start - event.start_frame, 0)
        drops = _drops(event.media, self.fps)
        source = (_timecode(frame, self.fps, drops) for frame in (first, first + end - start))
        record = map(self._record, (start, end))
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


def _names(edit: Edit) -> Iterator[str]:
    """Programs link an event to the file of this name, so a card is not named by its words."""
    side = "TO" if edit.before else "FROM"
    if edit.before:
        yield f"* FROM CLIP NAME: {edit.before.file_name}"
    yield f"* {side} CLIP NAME: {edit.event.file_name}"
    if media := edit.event.media:
        yield f"* OTIO REFERENCE {side}: {media.url}"
        if edit.event.file_name != edit.event.name:
            yield f"* WORDS: {edit.event.name}"


def _percents(box: Box) -> str:
    return " ".join(f"{round(100 * edge, 1) + 0.0:g}%" for edge in box)


def _drops(media: Media | None, fps: Fraction) -> bool:
    return media is not None and media.drop_frame and media.rate == fps


def _mode(drops: bool) -> str:
    return f"FCM: {'' if drops else 'NON-'}DROP FRAME"


def _timecode(frame: int, rate: Fraction, drops: bool) -> str:
    return str(opentime.to_timecode(opentime.RationalTime(frame, float(rate)), float(rate), drops))
