"""Setting a text in its box: wrap, shrink to fit, and draw."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from promovid.formats.layers import Text
from promovid.media.fonts import drawable, fonts_for, runs
from promovid.outlines import filled
from promovid.values import to_rgb

LINE_HEIGHT = 1.2
# The baseline's depth in a line, in ems; it centres capitals.
BASELINE = 0.96
PLATE_PADDING = (0.6, 0.28)
PLATE_RADIUS = 0.45
BARE_PADDING = (0.04, 0.06)
# The room kept for a shadow, in sigmas of its blur. Beyond that it can hardly be seen.
SHADOW_ROOM = 2
SHRINK_STEP = 0.93
# A word is broken only if it fits neither at this share of the wanted size nor at the size, as a
# share of the frame's shorter side, that is still easy to read on a phone.
WHOLE_WORD_SHARE, LEGIBLE_SIZE = 0.4, 0.03
MIN_PIXELS, MEASURING_PIXELS = 2, 80
ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0, "top": 0.0, "middle": 0.5, "bottom": 1.0}

# Chinese and Japanese may break after any character, but not before closing punctuation.
_CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING = "\u3001\u3002\uff01\uff09\uff0c\uff0e\uff1a\uff1b\uff1f\u300d\u300f\u3011\u30fc"
_PIECE = re.compile(f"(?:[{_CJK}]|[^ {_CJK}]+)[{_CLOSING}]* *")


@lru_cache(maxsize=64)
def _face(path: Path, pixels: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, pixels)


@dataclass(frozen=True)
class _Type:
    fonts: dict[str, Path]
    pixels: float
    tracking: float

    def pieces(self, line: str) -> list[tuple[ImageFont.FreeTypeFont, str, float]]:
        """Each piece to draw, with its advance. Only Latin letters can be spaced one by one."""
        spaced = self.tracking if all(c < "\u0300" for c in line) else 0
        parts = [(self.fonts[c], c) for c in line] if spaced else runs(line, self.fonts)
        faces = [(_face(path, self.pixels), part) for path, part in parts]
        return [(face, part, face.getlength(part) + spaced * self.pixels) for face, part in faces]

    def width(self, line: str) -> float:
        return sum(advance for *_, advance in self.pieces(line.rstrip()))

    def wrap(self, text: str, limit: float, *, break_over: float) -> list[str]:
        """Lines of at most `limit`, in which only words wider than `break_over` are broken."""
        lines = []
        for paragraph in text.split("\n"):
            lines.append("")
            for word in _PIECE.findall(paragraph):
                for part in word if self.width(word) > break_over else [word]:
                    if lines[-1] and self.width(lines[-1] + part) > limit:
                        lines.append("")
                    lines[-1] += part
        return [line.rstrip() for line in lines]


def letter(
    text: Text, box: tuple[int, int], short_side: int, zoom: float = 1
) -> tuple[Image.Image, float]:
    """The text on its plate, as RGBA that fits `box` until it is zoomed, and its em in pixels."""
    words = drawable(text.text).strip()
    fonts = fonts_for(words, text.font, text.weight)
    room = text.shadow.reach(SHADOW_ROOM) if text.shadow else 0
    across, down = PLATE_PADDING if text.plate else BARE_PADDING
    padding = (across + room, down + room) if text.plate else (max(across, room), max(down, room))
    fitted, lines = _fit(words, fonts, text, box, short_side, padding)
    face = _Type(fonts, fitted.pixels * zoom, text.tracking)
    pad_x, pad_y = (share * face.pixels for share in padding)
    widest = max(map(face.width, lines))
    wanted = widest + 2 * pad_x, len(lines) * LINE_HEIGHT * face.pixels + 2 * pad_y
    width, height = (max(min(round(a), int(b * zoom)), 1) for a, b in zip(wanted, box, strict=True))
    ink = Image.new("L", (width, height))
    draw = ImageDraw.Draw(ink)
    for number, line in enumerate(lines):
        x = pad_x + ALIGNMENTS[text.align] * (widest - face.width(line))
        baseline = pad_y + (number * LINE_HEIGHT + BASELINE) * face.pixels
        for part_face, part, advance in face.pieces(line):
            draw.text((x, baseline), part, 255, part_face, anchor="ls")
            x += advance
    image = _tinted(text.colour, ink)
    if text.plate:
        under = plate(ink.size, text.plate, PLATE_RADIUS * face.pixels, room * face.pixels)
        image = Image.alpha_composite(under, image)
    return image, face.pixels


def count_lines(text: str, weight: str, width_ems: float, *, font: Path | None) -> int:
    """How many lines the text takes at a width, so that a planner can leave room for it."""
    words = drawable(text).strip()
    face = _Type(fonts_for(words, font, weight), MEASURING_PIXELS, 0)
    limit = width_ems * MEASURING_PIXELS
    return len(face.wrap(words, limit, break_over=limit))


def plate(size: tuple[int, int], colour: str, radius: float, inset: float = 0) -> Image.Image:
    return _tinted(colour, filled(size, "rectangle", radius + inset, inset))


def _tinted(colour: str, alpha: Image.Image) -> Image.Image:
    image = Image.new("RGBA", alpha.size, to_rgb(colour))
    image.putalpha(alpha)
    return image


def _fit(
    words: str,
    fonts: dict[str, Path],
    text: Text,
    box: tuple[int, int],
    short_side: int,
    padding: tuple[float, float],
) -> tuple[_Type, list[str]]:
    """The largest type at which the text fits, in lines of about equal length."""
    wanted = round(text.size * short_side)
    pixels = max(min(wanted, int(box[1] / (LINE_HEIGHT + 2 * padding[1]))), MIN_PIXELS)
    least_whole = min(WHOLE_WORD_SHARE * pixels, LEGIBLE_SIZE * short_side)
    while True:
        face = _Type(fonts, pixels, text.tracking)
        limit = box[0] - 2 * padding[0] * pixels
        break_over = limit if pixels < least_whole else math.inf
        lines = face.wrap(words, limit, break_over=break_over)
        height = (len(lines) * LINE_HEIGHT + 2 * padding[1]) * pixels
        if pixels <= MIN_PIXELS or (height <= box[1] and max(map(face.width, lines)) <= limit):
            break
        pixels = max(int(pixels * SHRINK_STEP), MIN_PIXELS)
    for share in (0.6, 0.7, 0.8, 0.9) if len(lines) > 1 else ():
        even = face.wrap(words, limit * share, break_over=break_over)
        if len(even) == len(lines):
            return face, even
    return face, lines
