"""The one settings model behind presets, promovid.yaml, catalogue columns and options."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import BeforeValidator, Field, PlainValidator, ValidationInfo, field_validator

from promovid import limits
from promovid.files.text import parse_encoding
from promovid.files.validation import Strict
from promovid.values import (
    Colour,
    File,
    Number,
    Rate,
    Seconds,
    TimeRange,
    Words,
    parse_number,
    parse_seconds,
    resolve_path,
)

T = TypeVar("T")

MAX_ELONGATION = 4


class Aspect(NamedTuple):
    width: float
    height: float

    @property
    def ratio(self) -> float:
        return self.width / self.height

    def __str__(self) -> str:
        return f"{self.width:g}:{self.height:g}"


def _pair(value: Any, separators: str, wanted: str) -> tuple[float, float]:
    text = separators[0].join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    found = re.fullmatch(rf"\s*(\d*\.?\d+)\s*[{separators}]\s*(\d*\.?\d+)\s*", text.lower())
    if not found:
        raise ValueError(f"'{value}' is not {wanted}")
    return float(found[1]), float(found[2])


def _aspect(value: Any) -> Aspect:
    # A spreadsheet takes 9:16 for a time of day, and saves it as 09:16:00.
    text = re.sub(r"^(\d+:\d+):00( AM)?$", r"\1", value) if isinstance(value, str) else value
    aspect = Aspect(*_pair(text, ":x\u00d7/", "an aspect. Write WIDTH:HEIGHT, such as 9:16"))
    if not 0 < max(aspect) <= MAX_ELONGATION * min(aspect):
        raise ValueError(f"should be from 1:{MAX_ELONGATION} to {MAX_ELONGATION}:1, not '{value}'")
    return aspect


def _aspects(value: Any) -> Any:
    """The comma of 1,91:1 is a decimal one, since no aspect ends before it."""
    decimal = r"^(\s*\d+),(\d+\s*:\s*\d+\s*)$"
    return _comma_listed(
        [re.sub(decimal, r"\1.\2", v) if isinstance(v, str) else v for v in _listed(value)]
    )


def _size(value: Any) -> tuple[int, int]:
    width, height = _pair(value, "x\u00d7", "a size. Write WIDTHxHEIGHT, such as 1080x1920")
    least, most = limits.MIN_OUTPUT_SIDE, limits.MAX_OUTPUT_SIDE
    if not all(least <= side <= most and side % 2 == 0 for side in (width, height)):
        raise ValueError(f"each side should be an even number from {least} to {most}: '{value}'")
    return int(width), int(height)


def _point(value: Any) -> tuple[float, float]:
    text = value.replace(",", ".") if isinstance(value, str) and ";" in value else value
    x, y = _pair(text, ",; ", "a point. Write X, Y as fractions, such as 0.5, 0.3")
    if max(x, y) > 1:
        raise ValueError(f"'{value}' should be fractions of the photo, from 0 to 1")
    return x, y


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) and not isinstance(value, Aspect) else [value]


def _comma_listed(value: Any) -> Any:
    parts = (re.split("[,|]", v) if isinstance(v, str) else [v] for v in _listed(value))
    return list(dict.fromkeys(_choice(part) for group in parts for part in group))


def _choice(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _file_or(*words: str) -> PlainValidator:
    def parse(value: Any, info: ValidationInfo) -> Path | str:
        return str(_choice(value)) if _choice(value) in words else resolve_path(value, info)

    return PlainValidator(parse)


def _font(value: Any, info: ValidationInfo) -> Path | str:
    is_file = Path(str(value)).suffix.lower() in (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
    return resolve_path(value, info) if is_file else str(value)


def _text(value: Any) -> Any:
    return str(value) if isinstance(value, int | Path) and not isinstance(value, bool) else value


AspectText = Annotated[Aspect, PlainValidator(_aspect)]
Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]
Several = Annotated[tuple[T, ...], BeforeValidator(_comma_listed)]
Choice = Annotated[T, BeforeValidator(_choice)]
Name = Annotated[str, BeforeValidator(_text)]
Length = Annotated[float, Field(ge=1, le=limits.MAX_OUTPUT_SECONDS), BeforeValidator(parse_seconds)]
ShotLength = Annotated[float, Field(ge=0.4, le=10), BeforeValidator(parse_seconds)]
Move = Choice[Literal["push", "pull", "pan", "hold"]]

ONLY_FOR = {
    "promo": (
        *("points", "price", "backdrop", "first", "last", "focus", "captions", "skip_unreadable"),
        *("shot_seconds", "topics", "max_shots", "storyline", "motion", "moves", "transition"),
        *("curve", "taste"),
    ),
    "trailer": (
        *("attention", "opening_shot_seconds", "climax_shot_seconds", "spoiler_guard", "title_at"),
        *("cards", "film_audio", "audio_track", "subtitles", "keep"),
    ),
}


class Settings(Strict):
    description: str = ""
    kind: Choice[Literal["promo", "trailer"]] | None = None

    # The file
    duration: Length | None = None
    aspect: Annotated[tuple[AspectText, ...], BeforeValidator(_aspects)] = ()
    size: Annotated[tuple[int, int], BeforeValidator(_size)] | None = None
    fps: Rate | None = None
    platform: Several[str] = ()
    quality: Choice[Literal["draft", "standard", "high"]] = "standard"
    variants: Annotated[int, Field(ge=1, le=limits.MAX_VARIANTS)] = 1
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    poster: Choice[bool] = False
    encoding: Annotated[str, BeforeValidator(parse_encoding)] | None = None

    # Music
    music: Annotated[Path | Literal["none"], _file_or("none")] | None = None
    default_music: File | None = None
    music_start: Seconds | None = None
    bpm: Annotated[Number, Field(ge=30, le=300)] | None = None
    montage: Choice[Literal["beats", "peaks", "even"]] = "beats"

    # Words and brand
    title: Words | None = None
    points: Many[Words] = ()
    price: Words | None = None
    cta: Words | None = None
    logo: File | None = None
    colour: Colour | None = None
    text_colour: Colour | None = None
    backdrop: Colour | None = None
    font: Annotated[Path | str, PlainValidator(_font)] | None = None

    # Pace, for both kinds
    target_seconds: Length = 15
    exclude: Many[Name] = ()
    """A promo's file names or patterns; a trailer's time ranges."""
    include: Many[Name] = ()

    # Promos
    first: Name | None = None
    last: Name | None = None
    focus: dict[str, Annotated[tuple[float, float], BeforeValidator(_point)]] = Field(
        default_factory=dict
    )
    captions: dict[str, Words] = Field(default_factory=dict)
    skip_unreadable: Choice[bool] = False
    shot_seconds: ShotLength = 1.8
    topics: Annotated[int, Field(ge=1, le=12)] = 3
    max_shots: Annotated[int, Field(ge=1, le=1000)] | None = None
    storyline: Choice[Literal["edited", "paper"]] = "edited"
    motion: Annotated[Number, Field(ge=0, le=0.4)] = 0.08
    moves: Annotated[Several[Move], Field(min_length=1)] = ("push", "pan", "pull")
    transition: Choice[Literal["cut", "dissolve", "slide"]] = "dissolve"
    curve: File | None = None
    taste: Many[File] = ()

    # Trailers
    attention: Annotated[
        Path | Literal["regression", "nearest"], _file_or("regression", "nearest")
    ] = "regression"
    opening_shot_seconds: ShotLength = 3.0
    climax_shot_seconds: ShotLength = 0.8
    spoiler_guard: Annotated[Number, Field(ge=0, le=0.9)] = 0.15
    title_at: TimeRange | None = None
    cards: Many[Words] = ()
    film_audio: Choice[Literal["off", "dialogue", "mix"]] = "dialogue"
    audio_track: Name | None = None
    subtitles: Annotated[Path | Literal["none"], _file_or("none")] | None = None
    keep: File | None = None

    @field_validator("spoiler_guard", "motion", mode="before")
    @classmethod
    def _percentage(cls, value: Any) -> Any:
        if isinstance(value, str) and value.strip().endswith("%"):
            return float(parse_number(value.strip()[:-1])) / 100
        return value

    @property
    def paths(self) -> list[Path]:
        values = (v for _, value in self for v in (value if isinstance(value, tuple) else [value]))
        return [value for value in values if isinstance(value, Path)]

    def overlaid(self, later: "Settings") -> "Settings":
        """These settings with those that `later` gives. `size` and `aspect` replace each other.

        `exclude` adds up, so that leaving out one more file never lets another in.
        """
        given = {name: getattr(later, name) for name in later.model_fields_set}
        if given.keys() & {"size", "aspect"}:
            given = {"size": None, "aspect": (), **given}
        if later.exclude:
            given["exclude"] = tuple(dict.fromkeys((*self.exclude, *later.exclude)))
        return self.model_copy(update=given)
