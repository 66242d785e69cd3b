"""A plan as an editor sees it: tracks of events, counted in their files' own frames."""

from dataclasses import dataclass

from promovid.export.html import legible
from promovid.export.keyframes import Keyframes
from promovid.export.media import Media
from promovid.export.placement import Placement
from promovid.formats.plan import Plan
from promovid.geometry import WHOLE


@dataclass(frozen=True)
class Event:
    """Key frames count from its first frame, and may reach into a dissolve's handles."""

    name: str
    media: Media | None
    """None for black."""
    source_frame: float
    """At the media's rate, from its first frame."""
    start_frame: int
    frames: int
    handle: int = 0
    """Half the frames of the dissolve from the event before."""
    why: str = ""
    placements: Keyframes[Placement] = ()
    """A rendered movie has none: it fills the frame."""
    opacity: Keyframes[float] = ()
    channels: tuple[int, ...] = ()
    """Those that are heard, counted from 1 through all of the file's sound tracks."""
    is_stereo: bool = False
    levels_db: Keyframes[float] = ()

    @property
    def end_frame(self) -> int:
        return self.start_frame + self.frames

    @property
    def file_name(self) -> str:
        return one_line(self.media.path.name) if self.media else self.name

    @property
    def is_reframed(self) -> bool:
        """Whether it shows otherwise than whole, and fitted into the middle of the frame."""
        return not all(place.is_fitted for _, place in self.placements)

    @property
    def margins(self) -> dict[str, Keyframes[float]]:
        """The share of the source that is cropped from each edge; nothing if it is whole."""
        if all(place.kept.contains(WHOLE) for _, place in self.placements):
            return {}
        edges = self.placements[0][1].margins
        return {e: tuple((at, p.margins[e]) for at, p in self.placements) for e in edges}


@dataclass(frozen=True)
class Track:
    name: str
    events: list[Event]
    """Those of sound have one layout of channels."""
    is_enabled: bool = True


@dataclass(frozen=True)
class Tracks:
    name: str
    plan: Plan
    picture: list[Track]
    """The lowest has no gap. Over it lie further pictures, overlays and drawn transitions."""
    sound: list[Track]
    """What plays, and then the sources that it was mixed from, which are not enabled."""

    @property
    def events(self) -> list[Event]:
        return [event for track in (*self.picture, *self.sound) for event in track.events]

    @property
    def media(self) -> list[Media]:
        return list(dict.fromkeys(event.media for event in self.events if event.media))


def one_line(text: object) -> str:
    """A line break would start an event in an EDL, and XML forbids control characters."""
    return legible(" ".join(str(text).split()))
