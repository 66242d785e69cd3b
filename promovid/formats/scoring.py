"""How a look sounds: the shape of its music, and which effects go with what is seen."""

from typing import Annotated

from pydantic import Field

from promovid.files.validation import Strict
from promovid.formats.settings import Kind, Many
from promovid.formats.storyboard import SceneName
from promovid.values import File

Moment = Annotated[float, Field(ge=0, le=20)]


class Effect(Strict):
    source: File
    seconds: Annotated[Moment, Field(gt=0)]
    """How much of the file is played."""
    peak: Moment = 0
    """The time in the file that falls on what is seen."""
    level_db: Annotated[float, Field(ge=-60, le=20)] = -10
    """Against the music."""


class Arc(Strict):
    rise_db: Annotated[float, Field(ge=0, le=30)] = 0
    """The opening is made at least this much quieter than the climax."""
    stop_seconds: Annotated[float, Field(ge=0, le=5)] = 0
    """The music stops for about this long before a title."""
    stops_for_line: bool = False
    """Whether it stops for the last line before the title, rather than sink under it."""


class Scoring(Strict):
    arcs: dict[Kind, Arc]
    effects: dict[str, Effect]
    scenes: dict[SceneName, Many[str]] = Field(default={})
    """The effects on the cut to each scene."""
    transitions: dict[str, Many[str]] = Field(default={})
    motions: dict[str, Many[str]] = Field(default={})
    """Those of a layer that enters so."""

    @property
    def used(self) -> list[str]:
        events = (self.scenes, self.transitions, self.motions)
        return [name for event in events for names in event.values() for name in names]
