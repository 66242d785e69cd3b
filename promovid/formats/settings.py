"""Each job's settings, from which come options, keywords, catalogue columns and the reference.

A field's docstring is its help. After a change, run scripts/write_settings.py.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar, cast

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    ValidationInfo,
    WrapSerializer,
    model_validator,
)
from pydantic.fields import FieldInfo

from promovid import limits
from promovid.errors import InputError, did_you_mean
from promovid.files.text import parse_encoding
from promovid.files.validation import Strict
from promovid.values import (
    BUILTIN,
    Colour,
    File,
    Number,
    Rate,
    Seconds,
    Words,
    parse_number,
    parse_preset,
    parse_range,
    parse_seconds,
    resolve_path,
    write_path,
)

Kind = Literal["promo", "trailer"]

MAX_ELONGATION = 4
FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")


@dataclass(frozen=True)
class Usage:
    """How a setting is offered to people."""

    heading: str
    metavar: str | None = ""
    """What follows its option: by default its choices, or nothing. None if it has no option."""
    spellings: tuple[str, ...] = ()
    """Other names for it. A list's singular comes first, and is its option."""
    of_shots: bool = False
    """Whether it only chooses or words shots, which a storyboard states through its shots."""
    steers: bool = False
    """Whether it mainly steers the planner, and so may do nothing to shots that are chosen."""


class Aspect(NamedTuple):
    width: float
    height: float

    @property
    def ratio(self) -> float:
        return self.width / self.height

    def __str__(self) -> str:
        return _joined(":", self)


def _pair(value: Any, separators: str, wanted: str) -> tuple[float, float]:
    text = separators[0].join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    number = r"\s*(\d*\.?\d+(?:e-\d\d)?)\s*"
    found = re.fullmatch(f"{number}[{separators}]{number}", text.lower())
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


def _text(value: Any) -> Any:
    return str(value) if isinstance(value, int | Path) and not isinstance(value, bool) else value


def _lines(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r".*\w\.(md|docx?|odt|rtf|pdf|srt|pages)", value):
        raise ValueError(f"'{value}' is not plain text. Save it as a .txt file")
    if isinstance(value, list | tuple) and all(isinstance(line, str) for line in value):
        return "\n".join(value)
    return value


def _switch(value: Any) -> Any:
    """YAML reads a bare on or off as true or false."""
    return ("on" if value else "off") if isinstance(value, bool) else value


def _share(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(parse_number(value.strip()[:-1])) / 100
    return parse_number(value)


def _moment_or_range(value: Any) -> Any:
    """A moment is a range that ends where it starts."""
    if isinstance(value, list | tuple) and len(value) == 2 and value[0] == value[1]:
        value = value[0]
    is_range = isinstance(value, list | tuple) or set(str(value)) & set("-\u2013")
    return parse_range(value) if is_range else (parse_seconds(value),) * 2


def _pairs(value: Any) -> Any:
    """Options and cells give FILE=VALUE, where YAML has a mapping."""
    if isinstance(value, Mapping):
        return value
    pairs = [str(entry).partition("=") for entry in _listed(value)]
    for name, sign, _ in pairs:
        if not sign:
            raise ValueError(f"write FILE=VALUE, not '{name[:40]}'")
    return {name.strip(): text.strip() for name, _, text in pairs}


def _joined(separator: str, numbers: Iterable[float]) -> str:
    return separator.join(f"{Decimal(str(number)).normalize():f}" for number in numbers)


def _looks_like_file(value: Any) -> bool:
    return isinstance(value, Path) or bool(re.search(r"[/\\]|\.\w+$", str(value).strip()))


def _file_or(*words: str) -> PlainValidator:
    return _file_if(lambda value: _choice(value) not in words)


def _file_if(
    is_file: Callable[[Any], bool], word: Callable[[str], str] = _choice
) -> PlainValidator:
    def parse(value: Any, info: ValidationInfo) -> Path | str:
        is_word = isinstance(value, str) and not is_file(value)
        return word(value) if is_word else resolve_path(value, info)

    return PlainValidator(parse)


def _preset(value: Any, info: ValidationInfo) -> Path | str:
    return parse_preset(value, Path(info.context or ""))


def _write_file_or_word(value: Path | str, info: SerializationInfo) -> str:
    if isinstance(value, str):
        return value
    text = write_path(value, info)
    return text if _looks_like_file(text) or text.startswith(BUILTIN) else f"./{text}"


def _write_one_alone(values: Any, write: Callable[[Any], Any]) -> Any:
    return write(values)[0] if len(values) == 1 else write(values)


_written = partial(PlainSerializer, when_used="json")
_FILE_OR_WORD = _written(_write_file_or_word)
_ONE_ALONE = WrapSerializer(_write_one_alone, when_used="json")
_SPAN = _written(lambda span: _joined("-", dict.fromkeys(span)))

# Not `type` statements: the command line reads these annotations, and would see only a name.
T = TypeVar("T")
Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]
Several = Annotated[tuple[T, ...], BeforeValidator(_comma_listed), _ONE_ALONE]
Choice = Annotated[T, BeforeValidator(_choice)]
ByFile = Annotated[dict[str, T], BeforeValidator(_pairs)]
Name = Annotated[str, BeforeValidator(_text)]
TextOrTime = Annotated[Words, BeforeValidator(lambda v: str(v) if type(v) in (int, float) else v)]
AspectText = Annotated[Aspect, PlainValidator(_aspect), _written(lambda aspect: str(aspect))]
Aspects = Annotated[tuple[AspectText, ...], BeforeValidator(_aspects), _ONE_ALONE]
FrameSize = Annotated[tuple[int, int], BeforeValidator(_size), _written(lambda s: _joined("x", s))]
Point = Annotated[
    tuple[float, float], BeforeValidator(_point), _written(lambda p: _joined(", ", p))
]
VideoLength = Annotated[
    float, Field(ge=1, le=limits.MAX_OUTPUT_SECONDS), BeforeValidator(parse_seconds)
]
ShotLength = Annotated[float, Field(ge=0.4, le=10), BeforeValidator(parse_seconds)]
Move = Choice[Literal["push", "pull", "pan", "hold"]]
Percentage = Annotated[float, Field(ge=0), BeforeValidator(_share)]
TimeRange = Annotated[tuple[Seconds, Seconds], BeforeValidator(parse_range), _SPAN]
MomentOrRange = Annotated[tuple[Seconds, Seconds], BeforeValidator(_moment_or_range), _SPAN]
FileOrNone = Annotated[Path | Literal["none"], _file_or("none"), _FILE_OR_WORD]
PresetChoice = Annotated[Path | str, PlainValidator(_preset), _FILE_OR_WORD]
LookChoice = Annotated[Path | str, _file_if(_looks_like_file), _FILE_OR_WORD]
VoiceChoice = Annotated[Path | str, _file_if(_looks_like_file, str.strip), _FILE_OR_WORD]
Script = Annotated[
    Path | str,
    _file_if(lambda text: text.lower().endswith(".txt"), str),
    BeforeValidator(_lines),
    _FILE_OR_WORD,
]
FontChoice = Annotated[
    Path | str,
    _file_if(lambda name: name.startswith(BUILTIN) or name.lower().endswith(FONT_SUFFIXES), str),
    _FILE_OR_WORD,
]
AttentionChoice = Annotated[
    Path | Literal["regression", "nearest"], _file_or("regression", "nearest"), _FILE_OR_WORD
]

_general = partial(Usage, "Presets and files")
_video = partial(Usage, "The video")
_music = partial(Usage, "Music")
_voice = partial(Usage, "Voice and captions")
_brand = partial(Usage, "Words and brand")
_shots = partial(Usage, "Choice of shots")
_pace = partial(Usage, "Pace and motion")
_sound = partial(Usage, "The film's sound")
_models = partial(Usage, "Fitted models")


class Settings(Strict):
    """What both jobs share."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    preset: Annotated[PresetChoice | None, _general("NAME|FILE")] = None
    """A bundled preset (see 'promovid presets') or your own."""
    description: Annotated[str, _general(None)] = ""
    """What a preset is good for."""
    kind: Annotated[Choice[Kind] | None, _general(None)] = None
    """The job that a preset, a promovid.yaml or a catalogue's row is for."""
    encoding: Annotated[
        Annotated[str, BeforeValidator(parse_encoding)] | None, _general("NAME")
    ] = None
    """For text files that are not Unicode, such as windows-1252."""

    duration: Annotated[VideoLength | None, _video("TIME")] = None
    """The exact length, in seconds or HH:MM:SS."""
    target_seconds: Annotated[VideoLength, _video("TIME")] = 15
    """The length to aim for when there is no duration."""
    aspect: Annotated[Aspects, _video("W:H")] = ()
    """Such as 9:16, 4:5, 1:1 or 16:9. Each makes a video."""
    size: Annotated[FrameSize | None, _video("WxH")] = None
    """The frame in pixels."""
    fps: Annotated[Annotated[Rate, _written(lambda rate: str(rate))] | None, _video("RATE")] = None
    """The frame rate, such as 30, 29.97 or 24000/1001."""
    platform: Annotated[Several[str], _video("NAME")] = ()
    """Meet a platform's rules. Each makes a video."""
    quality: Annotated[Choice[Literal["draft", "standard", "high"]], _video()] = "standard"
    """A draft is a small, quick preview of the same plan."""
    poster: Annotated[Choice[bool], _video()] = False
    """Also write a JPEG of the last shot."""

    music: Annotated[FileOrNone | None, _music("TRACK|none")] = None
    """The track to cut to, in place of the folder's one track or the preset's."""
    default_music: Annotated[File | None, _music("TRACK")] = None
    """The track to use when neither music nor the folder gives one."""
    music_start: Annotated[Seconds | None, _music("TIME")] = None
    """Where in the track to start, in place of its best passage."""
    bpm: Annotated[Annotated[Number, Field(ge=30, le=300)] | None, _music("NUMBER")] = None
    """The music's tempo, if it is found wrongly."""
    montage: Annotated[Choice[Literal["beats", "peaks", "even"]], _music()] = "beats"
    """Cut on beats, on bare saliency peaks, or at even intervals."""
    uncut_music: Annotated[Choice[bool], _music()] = False
    """Play one stretch of the track as it is, and fade it out."""
    effects: Annotated[Choice[Literal["on", "off"]], BeforeValidator(_switch), _music()] = "on"
    """Whether the look's sound effects are heard."""

    voice: Annotated[VoiceChoice | None, _voice("FILE|NAME")] = None
    """A recording to lay over the music, or a voice to speak, such as en_US-kristin-medium."""
    script: Annotated[Script | None, _voice("TEXT|FILE.txt")] = None
    """What the voice says. Without it, a named voice says the video's own words."""
    burn_captions: Annotated[Choice[bool], _voice()] = False
    """Draw what is said, a few words at a time. A tall or square trailer does unless told not."""

    look: Annotated[LookChoice, _brand("NAME|FILE")] = "plain"
    """The layouts, type and colours: a bundled look or your own."""
    title: Annotated[Words | None, _brand("TEXT")] = None
    """The product's or the film's name."""
    cta: Annotated[Words | None, _brand("TEXT")] = None
    """A call to action for the end card."""
    logo: Annotated[File | None, _brand("FILE")] = None
    """A logo, best with transparency."""
    colour: Annotated[Colour | None, _brand("COLOUR", ("color",))] = None
    """The brand colour."""
    text_colour: Annotated[Colour | None, _brand("COLOUR", ("text_color",))] = None
    """The colour of words."""
    font: Annotated[FontChoice | None, _brand("FILE|NAME")] = None
    """A font file, an installed font's family, or builtin:NAME."""

    variants: Annotated[int, Field(ge=1, le=limits.MAX_VARIANTS), _shots("N", of_shots=True)] = 1
    """Make this many different storylines, best first."""
    seed: Annotated[int, Field(ge=0, lt=2**31), _shots("N")] = 0
    """Another seed gives another cut."""
    keep: Annotated[File | None, _shots("FILE", of_shots=True)] = None
    """Keep a storyboard's or a plan's shots and settings, but for what is changed."""

    @model_validator(mode="before")
    @classmethod
    def _for_this_job(cls, data: Any) -> Any:
        for name in data if isinstance(data, dict) else ():
            if name not in cls.model_fields and (kinds := kinds_with(name)):
                raise ValueError(f"{name}: is a setting for {kinds[0]}s only. Leave it out.")
        return data

    @property
    def given(self) -> dict[str, Any]:
        """The settings that were stated, by name."""
        return {name: getattr(self, name) for name in sorted(self.model_fields_set)}

    @property
    def has_voice(self) -> bool:
        return _choice(self.voice) not in (None, "", "none")

    @property
    def paths(self) -> list[Path]:
        values = (v for _, value in self for v in (value if isinstance(value, tuple) else [value]))
        return [value for value in values if isinstance(value, Path)]

    def without(self, *names: str) -> Self:
        """These settings as if those had never been stated."""
        if self.model_fields_set.isdisjoint(names):
            return self
        rest = {name: value for name, value in self.given.items() if name not in names}
        return cast(Self, self.model_construct(**rest))

    def overlaid(self, later: Settings) -> Self:
        """These settings with those that `later` gives. `size` and `aspect` replace each other.

        `exclude` adds up, so that leaving out one more file never lets another in.
        A start and a tempo belong to their track, and go when it does.
        """
        given = later.given
        stale = ["size", "aspect"] if given.keys() & {"size", "aspect"} else []
        has_timing = self.music_start is not None or self.bpm
        if has_timing and later.music and _real(later.music) != _real(self.music):
            stale += ["music_start", "bpm"]
        if given.get("exclude"):
            given["exclude"] = tuple(
                dict.fromkeys(self.given.get("exclude", ()) + given["exclude"])
            )
        return self.without(*stale).model_copy(update=given)


class PromoSettings(Settings):
    points: Annotated[Many[Words], _brand("TEXT", ("point",), of_shots=True)] = ()
    """A selling point."""
    price: Annotated[Words | None, _brand("TEXT")] = None
    """The price, as it should be shown."""
    hook: Annotated[Words | None, _brand("TEXT")] = None
    """The opening headline. Without it, the title opens."""
    old_price: Annotated[Words | None, _brand("TEXT")] = None
    """The price before, which is struck out."""
    badge: Annotated[Words | None, _brand("TEXT")] = None
    """A word or two for the offer, such as New or 30% off."""
    code: Annotated[Words | None, _brand("TEXT")] = None
    """A discount code, as it should be shown."""
    small_print: Annotated[Words | None, _brand("TEXT")] = None
    """The offer's terms."""
    accent: Annotated[Colour | None, _brand("COLOUR")] = None
    """A second brand colour."""
    captions: Annotated[ByFile[Words], _brand("FILE=TEXT", ("caption",), of_shots=True)] = Field(
        default={}
    )
    """Words to show with a photo or a clip."""
    backdrop: Annotated[Colour | None, _brand("COLOUR")] = None
    """The colour behind transparent cut-outs."""

    exclude: Annotated[Many[Name], _shots("FILE")] = ()
    """Leave out a promo's file, or those that a pattern matches."""
    include: Annotated[Many[Name], _shots("FILE", of_shots=True)] = ()
    """Force a file into a promo."""
    first: Annotated[Name | None, _shots("FILE", of_shots=True)] = None
    """The file to open with."""
    last: Annotated[Name | None, _shots("FILE", of_shots=True)] = None
    """The file to end on."""
    focus: Annotated[ByFile[Point], _shots("FILE=X,Y", of_shots=True)] = Field(default={})
    """The point of a photo to keep in view, in fractions from its top left."""
    skip_unreadable: Annotated[Choice[bool], _shots()] = False
    """Go on without files that cannot be read."""
    topics: Annotated[int, Field(ge=1, le=12), _shots("N", steers=True)] = 3
    """How many clusters the pictures are sorted into."""
    storyline: Annotated[Choice[Literal["edited", "paper"]], _shots()] = "edited"
    """The paper's is backpacking alone, with no filter, close-ups, colourways or added ends."""

    shot_seconds: Annotated[ShotLength, _pace("TIME", steers=True)] = 1.8
    """The usual length of a shot."""
    max_shots: Annotated[Annotated[int, Field(ge=1, le=1000)] | None, _pace("N", steers=True)] = (
        None
    )
    """The most shots to make."""
    motion: Annotated[Percentage, Field(le=0.4), _pace("SHARE")] = 0.08
    """How far the camera moves over a photo."""
    moves: Annotated[Several[Move], Field(min_length=1), _pace()] = ("push", "pan", "pull")
    """The camera's moves, which it takes in turn."""
    transition: Annotated[Choice[Literal["cut", "dissolve", "slide"]], _pace()] = "dissolve"
    """What joins one topic to the next. Given, it replaces the look's own transitions."""

    curve: Annotated[File | None, _models("MODEL.json")] = None
    """A Wundt curve from 'promovid fit curve'."""
    taste: Annotated[Many[File], _models("MODEL.json")] = ()
    """A head from 'promovid fit taste', for aesthetics or for arousal."""


class TrailerSettings(Settings):
    cards: Annotated[Many[Words], _brand("TEXT", ("card",), of_shots=True)] = ()
    """A tagline card."""
    quotes: Annotated[Many[Words], _brand("'TEXT -- SOURCE'", ("quote",), of_shots=True)] = ()
    """A card with a quotation, and who said it."""

    exclude: Annotated[Many[TimeRange], _shots("START-END")] = ()
    """Leave out a range of the film."""
    include: Annotated[Many[MomentOrRange], _shots("TIME|START-END", of_shots=True)] = ()
    """Force in the film's shot at a moment, or the longest of a range."""
    more: Annotated[Many[TextOrTime], _shots("TEXT|TIME", steers=True)] = ()
    """Favour the shots that match a description, or show the character who is seen at a time."""
    less: Annotated[Many[TextOrTime], _shots("TEXT|TIME", steers=True)] = ()
    """Avoid such shots."""
    synopsis: Annotated[Script | None, _shots("TEXT|FILE.txt", steers=True)] = None
    """What the film is about, which steers the choice of lines."""
    title_at: Annotated[TimeRange | None, _shots("START-END", of_shots=True)] = None
    """Use the film's own title shot."""
    spoiler_guard: Annotated[Percentage, Field(le=0.9), _shots("SHARE")] = 0.15
    """How much of the story's end to leave out."""

    opening_shot_seconds: Annotated[ShotLength, _pace("TIME", steers=True)] = 3.0
    """The length of a trailer's first shots."""
    climax_shot_seconds: Annotated[ShotLength, _pace("TIME", steers=True)] = 0.8
    """The length of its shots as the climax nears."""
    flurry: Annotated[Percentage, Field(le=0.6), _pace("SHARE", steers=True)] = 0.3
    """The share of the shots that flash by at the climax, on beats and half beats."""
    opening: Annotated[Choice[Literal["wide", "action", "any"]], _pace(steers=True)] = "wide"
    """Open on an establishing shot, cold on action, or on whatever suits the music."""
    ending: Annotated[Choice[Literal["button", "slate", "title"]], _pace(steers=True)] = "button"
    """What follows the title: a closing joke or sting and an end slate, a slate, or nothing."""

    film_audio: Annotated[Choice[Literal["off", "dialogue", "mix"]], _sound()] = "dialogue"
    """How much of the film's own sound to use."""
    dialogue_share: Annotated[Percentage, Field(le=0.7), _sound("SHARE", steers=True)] = 0.35
    """How much of a trailer's time its lines should take."""
    audio_track: Annotated[Name | None, _sound("N|LANGUAGE")] = None
    """The film's sound track, counted from 0."""
    subtitles: Annotated[FileOrNone | None, _sound("FILE|none", steers=True)] = None
    """Where lines of dialogue are, in place of the film's own subtitles."""

    attention: Annotated[AttentionChoice, _models("regression|nearest|FILE", steers=True)] = (
        "regression"
    )
    """Where a shot's parameters of attention come from."""


class EitherSettings(PromoSettings, TrailerSettings):
    """For a catalogue, whose jobs' kinds are not known yet. Time ranges stay text."""


SETTINGS: dict[Kind, type[PromoSettings | TrailerSettings]] = {
    "promo": PromoSettings,
    "trailer": TrailerSettings,
}


def kinds_with(name: str) -> list[Kind]:
    return [kind for kind, model in SETTINGS.items() if name in model.model_fields]


def usage_of(field: FieldInfo) -> Usage:
    return next(note for note in field.metadata if isinstance(note, Usage))


def _real(music: Path | str | None) -> Path | str | None:
    return music.resolve() if isinstance(music, Path) else music


_USAGES = {name: usage_of(field) for name, field in EitherSettings.model_fields.items()}
SHOT_SETTINGS = frozenset(name for name, usage in _USAGES.items() if usage.of_shots)
PLANNER_SETTINGS = frozenset(name for name, usage in _USAGES.items() if usage.steers)
SPELLINGS = {other: name for name, usage in _USAGES.items() for other in usage.spellings}
SPELLINGS["extends"] = "preset"

# The commands that make no video, and the settings that can change what they find.
USES = {
    "segment": ("preset", "encoding", "bpm", "montage", "shot_seconds"),
    "segment VIDEO": (),
    "segment --speech": ("audio_track",),
    "score": tuple(name for name in _USAGES if name not in ("quality", "poster")),
    "score FILM": ("preset", "exclude", "title_at", "spoiler_guard", "attention"),
    "score PLAN": ("preset", "encoding", "topics", "curve", "taste"),
    "cutout": ("preset", "encoding", "include", "exclude", "skip_unreadable"),
    "fit": ("encoding",),
    "fit curve": ("preset", "encoding", "topics", "taste"),
}


def check_use(options: Mapping[str, object], use: str) -> None:
    for name, value in options.items():
        if value is not None and name not in USES[use]:
            remedy = "Leave it out." if name in _USAGES else did_you_mean(name, _USAGES)
            raise InputError(f"{name}: is not a setting of 'promovid {use}'. {remedy}")
