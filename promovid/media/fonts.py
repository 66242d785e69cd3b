"""Which font draws which character: the user's, a bundled one, or an installed one."""

import io
import logging
import os
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from promovid.errors import InputError, did_you_mean
from promovid.values import BUILTIN_FONTS, DATA

if TYPE_CHECKING:
    from uharfbuzz import Face

BUNDLED = {"bold": BUILTIN_FONTS["inter"], "regular": BUILTIN_FONTS["inter-medium"]}
BUNDLED_SCRIPTS = ("Arabic", "Devanagari", "Hebrew", "Thai")
EMOJI = DATA / "fonts" / "NotoColorEmoji.ttf"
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
# From Hebrew to Khmer. Their spaces, digits and punctuation look wrong in a Latin font.
OWN_PUNCTUATION = range(0x0590, 0x1800)
AS_TEXT, AS_EMOJI = "\ufe0e", "\ufe0f"
OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}
FAMILY_NAMES = (16, 1)  # in the naming table: the typographic family, and else the plain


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
    """The text with one sort of newline, and without control characters."""
    text = "\n".join(unicodedata.normalize("NFC", text).replace("\t", " ").splitlines())
    return "".join(c for c in text if c == "\n" or unicodedata.category(c) not in ("Cc", "Cs"))


def check_glyphs(texts: Iterable[str | None], font: Path | None) -> None:
    for text in texts:
        fonts_for(drawable(text or ""), font, "bold")


def has_letters(font: Path, text: str) -> bool:
    return _letters(text) <= _characters(font)


def fonts_for(text: str, font: Path | None, weight: str, *, mixed: bool = True) -> list[Path]:
    """The font of each character. Unless they may be `mixed`, one font draws all the letters."""
    from icu4py.breakers import CharacterBreaker

    first, letters = font or BUNDLED[weight], _letters(text)
    lacking = letters - _characters(first)
    if lacking and (not mixed or any(code in OWN_PUNCTUATION for code in lacking)):
        first = _covering(letters, weight) or BUNDLED[weight]
        lacking = letters - _characters(first)
    second = _covering(lacking, weight) or BUNDLED[weight]
    chosen: list[Path] = []
    for cluster in CharacterBreaker(text, ""):
        codes = _inked(cluster)
        emoji = [] if AS_TEXT in cluster or not _looks_like_emoji(cluster) else [EMOJI]
        known = chain(emoji, (first, BUNDLED[weight], second, EMOJI), _spares(weight))
        found = next((path for path in known if codes <= _characters(path)), None)
        if found is None:
            raise InputError(
                f"no font here can draw '{cluster}' (U+{max(codes):04X}) in '{text[:60]}'. "
                "Give --font a font that has it, or install one."
            )
        chosen += [found] * len(cluster)
    return chosen


def open_face(path: Path) -> Face:
    import uharfbuzz as hb

    with path.open("rb") as file:
        is_packed = file.read(3) == b"wOF"
    if not is_packed:
        return hb.Face(hb.Blob.from_file_path(path))
    from fontTools.ttLib import TTFont

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    with TTFont(path, recalcBBoxes=False) as font:
        font.flavor = None
        font.save(unpacked := io.BytesIO())
    return hb.Face(unpacked.getvalue())


def _looks_like_emoji(cluster: str) -> bool:
    """Symbols that are emoji unless told otherwise are wide, or lie in the emoji's plane."""
    base = cluster[0]
    is_wide = unicodedata.category(base) == "So" and unicodedata.east_asian_width(base) == "W"
    return is_wide or base >= "\U0001f000" or any(c in cluster for c in (AS_EMOJI, "\u20e3"))


def _inked(text: str) -> set[int]:
    """Without spaces, joiners and variation selectors, which a font need not have."""
    return {
        ord(c)
        for c in text
        if not (c.isspace() or unicodedata.category(c) == "Cf")
        and not unicodedata.name(c, "").startswith("VARIATION SELECTOR")
    }


def _letters(text: str) -> set[int]:
    codes = _inked(text)
    return {c for c in codes if unicodedata.category(chr(c)) in ("Lu", "Ll", "Lo", "Mn", "Mc")}


def _spares(weight: str) -> Iterator[Path]:
    """The bundled fonts, and only then the installed, which take time to find."""
    yield BUNDLED[weight]
    style = "Bold" if weight == "bold" else "Medium"
    yield from (DATA / "fonts" / f"NotoSans{script}-{style}.ttf" for script in BUNDLED_SCRIPTS)
    yield from _installed(weight)


def _covering(codes: set[int], weight: str) -> Path | None:
    return next((path for path in _spares(weight) if codes <= _characters(path)), None)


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
    face = _usable_face(path)
    return frozenset(face.unicodes if face else ())


def _family(path: Path) -> str:
    face = _usable_face(path)
    names = (face.get_name(name, "en") for name in FAMILY_NAMES) if face else ()
    return next(filter(None, names), "").lower()


def _usable_face(path: Path) -> Face | None:
    try:
        face = open_face(path)
    except Exception:  # fontTools raises every kind of error on a broken font
        return None
    return face if OUTLINE_TABLES & set(face.table_tags) else None
