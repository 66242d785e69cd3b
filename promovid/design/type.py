"""A shot's words and logo as one block: its size, and then its overlays. Nothing is invented."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from promovid.formats.plan import Logo, Span, Text
from promovid.geometry import Box
from promovid.planning.promo.palette import DARK, LIGHT, VISIBLE, Palette, contrast
from promovid.planning.target import Target

Style = Literal["title", "point", "caption", "price", "cta"]
# From a text, its weight and a width in ems to the lines that it takes.
LineCounter = Callable[[str, str, float], int]

# Type sizes and other lengths here are fractions of the frame's shorter side.
SIZES: dict[Style, float] = {
    "title": 0.088,
    "point": 0.074,
    "caption": 0.052,
    "price": 0.074,
    "cta": 0.054,
}
MIN_SIZE = 0.03
# A column beside the picture has the height for more.
MAX_LINES, MAX_COLUMN_LINES = 3, 6
COLUMN_WIDTH = 0.5
LOGO_HEIGHT = 0.105
MAX_LOGO_WIDTH = 0.5
GAP = 0.026
LINE_EMS, PLATE_EMS = 1.22, 0.6
# Rounding to pixels can break a line that only just fits.
WIDTH_SLACK = 0.985
STAGGER_SECONDS = 0.1
# A square frame has less room to spare than a tall one.
SQUARE_SCALE = 0.78


class Line(NamedTuple):
    text: str
    style: Style

    @property
    def weight(self) -> str:
        return "regular" if self.style in ("caption", "price") else "bold"


class Mark(NamedTuple):
    """A logo, with the dark and the light colour along its outline if it has transparency."""

    source: Path
    inks: tuple[str, ...]

    def plate_on(self, ground: str | None) -> str | None:
        """The colour to put behind it where a part would be lost. None is a picture."""

        def visibility(colour: str) -> float:
            return min(contrast(ink, colour) for ink in self.inks)

        if not self.inks or (ground and visibility(ground) >= VISIBLE):
            return None
        plate = max(LIGHT, DARK, key=visibility)
        return None if ground and visibility(ground) >= visibility(plate) else plate


@dataclass(frozen=True)
class Block:
    lines: tuple[Line, ...]
    mark: Mark | None
    count_lines: LineCounter

    def __bool__(self) -> bool:
        return bool(self.lines or self.mark)

    def height(self, width: float, target: Target) -> float:
        """As a fraction of the frame, for a block of that width."""
        return sum(height for _, height in self._rows(width, target, plated=True))

    def overlays(
        self,
        area: Box,
        ground: str | None,
        span: Span,
        palette: Palette,
        target: Target,
        *,
        stays: bool,
    ) -> list[Text | Logo]:
        """`ground` is the flat colour behind `area`; on a picture (None) each row gets a plate."""
        rows = self._rows(area.width, target, plated=ground is None)
        total = sum(height for _, height in rows)
        squeeze = min(area.height / total, 1)
        top = area.centre[1] - total * squeeze / 2
        align = "left" if _is_column(area) else "centre"
        found: list[Text | Logo] = []
        for index, (part, (size, height)) in enumerate(zip(self._parts(), rows, strict=True)):
            box = Box(area.left, top, area.right, top + height * squeeze)
            top = box.bottom
            delay = min(round(index * STAGGER_SECONDS * target.fps), span.frames // 3)
            common = {
                "start_frame": span.start_frame + delay,
                "frames": span.frames - delay,
                "align": align,
                "anchor": "top",
                "enter": "rise",
                "leave": "none" if stays else "fade",
            }
            if isinstance(part, Mark):
                found.append(Logo.model_validate(common | _logo(part, box, ground, target)))
            else:
                look = _colours(part.style, ground, palette)
                words = {
                    "text": part.text,
                    "box": box,
                    "size": round(size, 4),
                    "weight": part.weight,
                }
                found.append(Text.model_validate(common | look | words))
        return found

    def _parts(self) -> list[Mark | Line]:
        return [*([self.mark] if self.mark else []), *self.lines]

    def _rows(self, width: float, target: Target, *, plated: bool) -> list[tuple[float, float]]:
        """Each part's type size, and its height as a fraction of the frame."""
        short = min(target.width, target.height)
        scale = 1 if target.is_wide or target.ratio < 0.7 else SQUARE_SCALE
        across = width * target.width / short
        most = MAX_COLUMN_LINES if width < COLUMN_WIDTH else MAX_LINES
        rows = []
        for part in self._parts():
            if isinstance(part, Mark):
                size, height = 0.0, LOGO_HEIGHT * scale
            else:
                pad = PLATE_EMS if plated or part.style == "cta" else 0.12
                size, count = _set(part, scale, across, pad, most, self.count_lines)
                height = size * (count * LINE_EMS + pad)
            rows.append((size, (height + GAP * scale) * short / target.height))
        return rows


def lines(style: Style, texts: Sequence[str | None]) -> tuple[Line, ...]:
    return tuple(Line(text, style) for text in texts if text and text.strip())


def _is_column(area: Box) -> bool:
    return area.width < COLUMN_WIDTH


def _set(
    line: Line, scale: float, width: float, pad: float, most: int, count_lines: LineCounter
) -> tuple[float, int]:
    """A type size, and the lines that the text then takes. The renderer makes sure that it fits."""
    size = SIZES[line.style] * scale
    while True:
        count = count_lines(line.text, line.weight, WIDTH_SLACK * width / size - 2 * pad)
        if count <= most or size <= MIN_SIZE:
            return size, count
        size *= 0.92


def _colours(style: Style, ground: str | None, palette: Palette) -> dict[str, object]:
    if ground is None:
        return {"plate": palette.accent, "colour": palette.ink(palette.accent)}
    if style == "cta":
        button = palette.button(ground)
        return {"plate": button, "colour": palette.ink(button)}
    return {"colour": palette.ink(ground)}


def _logo(mark: Mark, row: Box, ground: str | None, target: Target) -> dict[str, object]:
    short = min(target.width, target.height)
    width = min(MAX_LOGO_WIDTH * short / target.width, row.width)
    left = row.left if _is_column(row) else row.centre[0] - width / 2
    box = Box(left, row.top, left + width, row.top + row.height * LOGO_HEIGHT / (LOGO_HEIGHT + GAP))
    return {"source": mark.source, "box": box, "plate": mark.plate_on(ground)}
