"""The storyboard: what is shown and said, in order, whatever the frame, the look or the music."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from promovid import limits
from promovid.errors import InputError
from promovid.files.validation import Strict
from promovid.formats.settings import Kind, Many, Point, PromoSettings, Settings
from promovid.span import Span
from promovid.values import File, Seconds, Words, parse_seconds

VERSION = 1
MIN_WISH_SECONDS = 0.1
# A shot without a wish is taken to show a line that starts this soon.
USUAL_LEAD_SECONDS = 3.0

# The scenes that promovid itself asks of a look. A storyboard may name any other that it has.
HOOK, CLAIM, DETAIL, COLOURWAYS, END_CARD = "hook", "claim", "detail", "colourways", "end card"
CALLOUT, GRID, OFFER = "callout", "grid", "offer"
FILM, TITLE, OWN_TITLE = "film", "title", "own title"
QUOTE, BUTTON, SLATE = "quote", "button", "slate"
CARD, LOGO = "card", "logo"
# The scenes that show further photos beside a shot's own, and how many at most.
MOST_BESIDE = {GRID: 3, COLOURWAYS: 5}
# The reasons of shots that the user asked for by name.
ASKED, PINNED = "asked for with --include", "pinned"


def scene_name(name: object) -> str:
    return " ".join(str(name).lower().replace("_", " ").replace("-", " ").split())


SceneName = Annotated[str, BeforeValidator(scene_name)]
Wish = Annotated[
    float, Field(ge=MIN_WISH_SECONDS, le=limits.MAX_OUTPUT_SECONDS), BeforeValidator(parse_seconds)
]


class Line(Strict):
    """Speech in the film, heard from its shot on."""

    start: Seconds
    end: Seconds
    text: Words | None = None

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.end <= self.start:
            raise ValueError("should end after it starts")
        return self


class Shot(Strict):
    source: File | None = None
    beside: Many[File] = ()
    card: Words | None = None
    by: Words | None = None
    logo: File | None = None
    start: Seconds | None = None
    seconds: Wish | None = None
    scene: SceneName | None = None
    focus: Point | None = None
    topic: Annotated[int, Field(ge=0)] | None = None
    text: Many[Words] = ()
    caption: Words | None = None
    line: Line | None = None

    # These are not keys of the file.
    why: Annotated[str | None, Field(exclude=True)] = None
    loss: Annotated[float | None, Field(exclude=True)] = None
    place: Annotated[str | None, Field(exclude=True)] = None
    """The file and the line that it was read from."""

    @property
    def pictures(self) -> tuple[Path, ...]:
        """Every photo or video that it shows, its own first."""
        return (self.source, *self.beside) if self.source else ()

    @property
    def words(self) -> list[str]:
        """Its own, whatever its scene adds."""
        return [*filter(None, [self.card, self.by, self.caption]), *self.text]

    @property
    def span(self) -> Span:
        """The stretch of a video that is wished for."""
        return self.start or 0, (self.start or 0) + (self.seconds or MIN_WISH_SECONDS)

    @property
    def line_origin(self) -> float:
        """The time in the film that is heard as it starts: its own, if it shows the line's."""
        start, line = self.start or 0, self.line
        shown = start + (self.seconds or USUAL_LEAD_SECONDS)
        return (
            start
            if not line or (self.source and line.start < shown and start < line.end)
            else line.start
        )

    @property
    def line_seconds(self) -> Span:
        """When its line starts and ends, from its own start."""
        line, origin = self.line, self.line_origin
        return (line.start - origin, line.end - origin) if line else (0, 0)

    @property
    def name(self) -> str:
        file = self.source or self.logo
        at = f" at {self.start:g} s" if self.start is not None else ""
        return f"{file.name}{at}" if file else f"'{self.card}'"

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place or self.name}: {message}")


@dataclass(frozen=True)
class Storyboard:
    source: Path | None
    """The product's folder, or the film."""
    settings: Settings
    """Only those that the user gave, in the class of the job."""
    shots: tuple[Shot, ...]
    places: Mapping[str, str] = field(default_factory=dict)
    """The file and the line of each setting, if it was read."""

    @property
    def kind(self) -> Kind:
        return "promo" if isinstance(self.settings, PromoSettings) else "trailer"


def wish(frames: int, fps: float) -> float:
    """Seconds, with just enough decimals to give these frames again."""
    return round(frames / fps, 2 if fps <= 60 else 3)
