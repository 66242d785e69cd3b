"""Times, rates, colours and paths as people type them, for settings and plans."""

import os
import re
import unicodedata
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from PIL import ImageColor
from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    ValidationInfo,
    WithJsonSchema,
)

from promovid import limits
from promovid.errors import did_you_mean
from promovid.files.names import find_path

Rgb = tuple[int, int, int]

DATA = Path(__file__).parent / "data"
# Inside the package in a wheel, beside it in a checkout.
PRESETS = (DATA.parent if DATA.with_name("presets").is_dir() else DATA.parents[1]) / "presets"
BUILTIN = "builtin:"
BUILTIN_MUSIC = DATA / "music"
BUILTIN_EFFECTS = DATA / "effects"
BUILTIN_FONTS = {
    "anton": DATA / "fonts" / "Anton-Regular.ttf",
    "archivo-black": DATA / "fonts" / "ArchivoBlack-Regular.ttf",
    "dm-serif": DATA / "fonts" / "DMSerifDisplay-Regular.ttf",
    "dm-serif-italic": DATA / "fonts" / "DMSerifDisplay-Italic.ttf",
    "inter": DATA / "fonts" / "InterDisplay-Bold.otf",
    "inter-medium": DATA / "fonts" / "InterDisplay-Medium.otf",
    "montserrat": DATA / "fonts" / "Montserrat-Medium.ttf",
    "space-grotesk": DATA / "fonts" / "SpaceGrotesk-Bold.ttf",
    "space-grotesk-medium": DATA / "fonts" / "SpaceGrotesk-Medium.ttf",
}
NTSC_RATES = tuple(Fraction(n * 1000, 1001) for n in (24, 30, 48, 60, 120))


def parse_number(value: Any) -> Any:
    """Accept a decimal comma, unless it could also separate thousands."""
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not '{value}'")
    if isinstance(value, str):
        value = unicodedata.normalize("NFKC", value)  # as Japanese and Chinese keyboards type it
    if isinstance(value, str) and re.fullmatch(r"\s*[1-9]\d{0,2},\d{3}\s*", value):
        raise ValueError(f"'{value}' could have a decimal or a thousands comma. Use a point")
    return value.replace(",", ".").strip() if isinstance(value, str) else value


def parse_seconds(value: Any) -> Any:
    if not isinstance(value, str):
        return parse_number(value)
    clock = re.fullmatch(
        r"(?:(?:(\d+):)?(\d+):)?((?:\d+\.?\d*|\.\d+)(?:[Ee][-+]\d\d?)?) ?s?", parse_number(value)
    )
    if not clock:
        raise ValueError(f"'{value}' is not a time. Write seconds, such as 12.5, or HH:MM:SS")
    hours, minutes, seconds = (float(part or 0) for part in clock.groups())
    return hours * 3600 + minutes * 60 + seconds


def parse_range(value: Any) -> tuple[float, float]:
    ends = re.split(r"\s*[-\u2013]\s*", value.strip()) if isinstance(value, str) else value
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise ValueError(f"'{value}' is not a time range. Write START-END, such as 25-30")
    start, end = map(parse_seconds, ends)
    if end <= start:
        raise ValueError(f"the range '{value}' should end after it starts")
    return start, end


def parse_rate(value: Any) -> Fraction:
    text = str(parse_number(value))
    if not re.fullmatch(r"\d{1,9}(\.\d{1,17}|/[1-9]\d{0,8})?", text):
        raise ValueError(f"'{value}' is not a frame rate. Write 30, 29.97 or 30000/1001")
    rate = Fraction(text)
    if not 1 <= rate <= limits.MAX_FPS:
        raise ValueError(f"should be from 1 to {limits.MAX_FPS}, not '{value}'")
    near = (ntsc for ntsc in NTSC_RATES if abs(ntsc - rate) < 0.005)
    return next(near, rate.limit_denominator(1001))


def parse_colour(value: Any) -> str:
    text = str(value).strip()
    try:
        return to_hex(to_rgb(f"#{text}" if re.fullmatch("[0-9a-fA-F]{6}", text) else text))
    except ValueError:
        raise ValueError(f"'{value}' is not a colour. Write a name, or \"#rrggbb\"") from None


def to_rgb(colour: str) -> Rgb:
    red, green, blue = ImageColor.getrgb(colour)[:3]
    return red, green, blue


def to_hex(rgb: Any) -> str:
    return "#" + bytes(round(float(channel)) for channel in rgb).hex()


@cache
def builtin_music() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUILTIN_MUSIC.glob("*.opus"))}


@cache
def builtin_sounds() -> dict[str, Path]:
    return builtin_music() | {path.stem: path for path in sorted(BUILTIN_EFFECTS.glob("*.opus"))}


def builtin_name(path: Path) -> str | None:
    """What a bundled sound or font is called on every machine."""
    for name, own in (builtin_sounds() | BUILTIN_FONTS).items():
        if own.name == path.name and own.parent.resolve() == path.parent.resolve():
            return BUILTIN + name
    return None


@cache
def builtin_presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PRESETS.glob("*.yaml"))}


def parse_preset(value: Any, folder: Path) -> Path | str:
    """A bundled preset's name, or else a file relative to `folder`."""
    name = str(value)
    if isinstance(value, str) and (word := name.strip().lower() or "default") in builtin_presets():
        return word
    if (path := find_path(folder, name)).is_file():
        return path
    if Path(name).suffix:
        raise ValueError(f"{folder / name}: no such preset file. Check the path.")
    raise ValueError(f"there is no preset '{name}'. {did_you_mean(name, builtin_presets())}")


def resolve_path(value: Any, info: ValidationInfo) -> Path:
    """A path is relative to the file that names it, whose folder is the validation context."""
    if isinstance(value, Path) and not info.context:
        return value
    if not isinstance(value, str | Path) or not str(value) or "\0" in str(value):
        raise ValueError("should be a file name")
    text = str(value)
    if text.startswith(BUILTIN):
        name = text.removeprefix(BUILTIN)
        is_font = str(info.field_name).endswith("font")
        sounds = builtin_music() if str(info.field_name).endswith("music") else builtin_sounds()
        sort, known = ("font", BUILTIN_FONTS) if is_font else ("track", sounds)
        if name not in known:
            raise ValueError(f"there is no bundled {sort} '{name}'. {did_you_mean(name, known)}")
        return known[name]
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", text):
        raise ValueError(f"'{text}' is a URL. Download it: promovid reads only local files")
    return find_path(Path(info.context or ""), text)


def relative_path(path: Path, folder: Path) -> str:
    """The inverse of `resolve_path`. Links in folders are followed, since `..` follows them too."""
    if name := builtin_name(path):
        return name
    real = path.parent.resolve() / path.name
    same_drive = real.anchor == folder.resolve().anchor
    text = Path(os.path.relpath(real, folder.resolve()) if same_drive else real).as_posix()
    return f"./{text}" if text.startswith(("~", BUILTIN)) else text


def write_path(path: Path, info: SerializationInfo) -> str:
    return relative_path(path, info.context) if info.context else str(path)


_TEXT = WithJsonSchema({"type": "string"})

Number = Annotated[float, BeforeValidator(parse_number)]
Seconds = Annotated[
    float, Field(ge=0, le=limits.MAX_SOURCE_SECONDS), BeforeValidator(parse_seconds)
]
Colour = Annotated[str, BeforeValidator(parse_colour)]
Words = Annotated[str, Field(max_length=limits.MAX_TEXT_CHARACTERS)]
File = Annotated[
    Path, PlainValidator(resolve_path), PlainSerializer(write_path, when_used="json"), _TEXT
]
Rate = Annotated[
    Fraction,
    PlainValidator(parse_rate),
    PlainSerializer(lambda rate: f"{rate.numerator}/{rate.denominator}"),
    WithJsonSchema({"type": ["string", "number"]}),
]
