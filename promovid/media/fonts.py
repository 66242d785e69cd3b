"""Which font draws which character: the user's, the bundled one, or an installed one."""

import logging
import os
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from pathlib import Path, PureWindowsPath

from PIL import ImageFont, features

from promovid.errors import InputError, did_you_mean
from promovid.values import BUILTIN_FONTS

BUNDLED = {"bold": BUILTIN_FONTS["inter"], "regular": BUILTIN_FONTS["inter-medium"]}
FONT_FOLDERS = (
    "~/.local/share/fonts",
    "~/.fonts",
    "~/Library/Fonts",
    "~/AppData/Local/Microsoft/Windows/Fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    os.environ.get("WINDIR", "C:/Windows") + "/Fonts",
)
# From Hebrew to Myanmar, and Khmer: letters join or change order, which takes a shaping engine.
SHAPED_SCRIPTS = (range(0x0590, 0x0E00), range(0x0F00, 0x10A0), range(0x1780, 0x1800))


def find_font(choice: Path | str | None) -> Path | None:
    """A font file, or an installed font by its family name."""
    if isinstance(choice, str):
        families = {_family(path): path for path in reversed(_installed("bold"))}
        if choice.strip().lower() not in families:
            hint = did_you_mean(choice, families) if families else ""
            raise InputError(
                f"no font '{choice}' is installed. Give --font a font file. {hint[:200]}"
            )
        return families[choice.strip().lower()]
    if choice and not _characters(choice):
        raise InputError(
            f"{choice}: is missing, or is not a font. Give --font a .ttf or .otf file."
        )
    return choice


def installed_namesake(font: Path) -> Path | None:
    name = PureWindowsPath(font).name.lower()  # with either slash
    return next((path for path in _installed("bold") if path.name.lower() == name), None)


def drawable(text: str) -> str:
    """The text without characters that have no ink of their own and would show as boxes."""
    text = unicodedata.normalize("NFC", text).replace("\t", " ")
    return "".join(
        c
        for c in text
        if c in "\n\u200c\u200d"  # joiners change the shape of their neighbours
        or (unicodedata.category(c) not in ("Cc", "Cf") and not "\ufe00" <= c <= "\ufe0f")
    )


def check_glyphs(texts: Iterable[str | None], font: Path | None) -> None:
    for text in texts:
        fonts_for(drawable(text or ""), font, "bold")


def fonts_for(text: str, font: Path | None, weight: str) -> dict[str, Path]:
    """The font for each character of the text."""
    first = font or BUNDLED[weight]
    letters = {c for c in text if not c.isspace() and unicodedata.category(c) != "Cf"}
    if not font and text.isascii():
        return dict.fromkeys(text, first)
    is_shaped = any(ord(c) in script for c in letters for script in SHAPED_SCRIPTS)
    if is_shaped and not features.check("raqm"):
        raise InputError(f"'{text}' needs text shaping. Install the FriBiDi library (libfribidi).")
    if is_shaped and (whole := _covering(letters, [first], weight)):
        return dict.fromkeys(text, whole)  # one font, so that a line's direction holds
    chosen = dict.fromkeys(text, first)
    missing = {c for c in letters if ord(c) not in _characters(first)}
    common = _covering(missing, [BUNDLED[weight]], weight) if missing else None
    for letter in sorted(missing):
        found = common or _covering({letter}, [BUNDLED[weight]], weight)
        if found is None:
            raise InputError(
                f"no font here can draw '{letter}' (U+{ord(letter):04X}) in '{text[:60]}'. "
                "Give --font a font that has it, or install one."
            )
        chosen[letter] = found
    return chosen


def runs(line: str, fonts: dict[str, Path]) -> list[tuple[Path, str]]:
    return [(path, "".join(part)) for path, part in groupby(line, fonts.__getitem__)]


def _covering(letters: set[str], preferred: list[Path], weight: str) -> Path | None:
    codes = set(map(ord, letters))
    found = next((path for path in preferred if codes <= _characters(path)), None)
    return found or next((p for p in _installed(weight) if codes <= _characters(p)), None)


@cache
def _installed(weight: str) -> list[Path]:
    """Upright sans-serif fonts of the wanted weight first, to match the bundled font."""

    def unlikeness(path: Path) -> tuple[object, ...]:
        name = path.stem.lower()
        odd = any(word in name for word in ("italic", "oblique", "mono", "condensed", "light"))
        return odd, "sans" not in name, ("bold" in name) != (weight == "bold"), len(name), name

    files = (
        p for folder in FONT_FOLDERS for p in Path(folder).expanduser().rglob("*.[otOT][tT][fcFC]")
    )
    return sorted((p for p in files if not p.stem.startswith("LastResort")), key=unlikeness)


@cache
def _characters(path: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    try:
        ImageFont.truetype(path, 37)  # bitmap-only fonts, such as colour emoji, refuse a size
        with TTFont(path, fontNumber=0, lazy=True) as font:
            return frozenset(font.getBestCmap() or ())
    except Exception:  # fontTools raises every kind of error on a broken font
        return frozenset()


def _family(path: Path) -> str:
    try:
        return (ImageFont.truetype(path, 37).getname()[0] or "").lower()
    except OSError:
        return ""
