"""A shot's rows, set tightly one below another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from pathlib import Path

from promovid.design.ads.sheet import Sheet
from promovid.design.scenes import Wording
from promovid.formats.layers import Align, Emphasis, Stagger, Text
from promovid.formats.look import Spacing
from promovid.geometry import Box
from promovid.lettering import ALIGNMENTS, Measure, measure

# Plans are written in fractions, which must not round a text's box below its size.
SPARE_PIXELS = 4
# A logo stands further off than a row of words, and rows on one line further apart.
LOGO_GAPS, JOIN_GAPS = 1.6, 1.4
# Below the first scale, type shrinks past its style's least; below the second, past the look's.
LEAST_SCALE, LEGIBLE_SCALE = 0.3, 0.15
MIN_SCALE, SQUEEZE = 0.01, 0.85
# A rounder plate would cut off the corners of several lines.
MAX_CORNER_EMS = 0.7
# Stands for the real colour, which changes no size.
ANY_COLOUR = "#000000"


@dataclass(frozen=True)
class SetRow:
    wording: Wording
    box: Box
    text: Text | None = None
    """Without its colours; None for a logo."""
    measured: Measure | None = None
    em: float = 0

    def moved(self, x: float, y: float) -> SetRow:
        return replace(self, box=self.box.moved(x, y))


@dataclass(frozen=True)
class Rows:
    rows: tuple[SetRow, ...] = ()

    @cached_property
    def box(self) -> Box:
        return reduce(Box.union, (row.box for row in self.rows))

    def moved(self, x: float, y: float) -> Rows:
        return Rows(tuple(row.moved(x, y) for row in self.rows))


class BlockSetter:
    def __init__(self, sheet: Sheet, spacing: Spacing, font: Path | None) -> None:
        self._pixels, self._spacing, self._font = sheet.target.short_side, spacing, font
        self._rows: dict[object, SetRow] = {}

    def least(self, wording: Wording) -> float:
        return min(wording.style.least or self._spacing.least_size, wording.style.size)

    def block(self, wordings: Sequence[Wording], area: Box, scale: float, align: Align) -> Rows:
        """From the top of `area`, with type `scale` times its size. It may be too high."""
        gap = self._spacing.gap * math.sqrt(scale)
        lines: list[list[SetRow]] = []
        for wording in wordings:
            row = self.row(wording, area.width, area.height, scale, align)
            last = lines[-1][-1] if lines else None
            left = last.box.right + JOIN_GAPS * gap if last else 0
            if (
                last
                and last.wording.row.shows in wording.row.joins
                and left + row.box.width <= area.width
            ):
                lines[-1].append(row.moved(left, 0))
            else:
                lines.append([row])
        rows, top = [], area.top
        for line in lines:
            height = max(row.box.height for row in line)
            left = area.left + ALIGNMENTS[align] * (area.width - line[-1].box.right)
            rows += [row.moved(left, top + (height - row.box.height) / 2) for row in line]
            top += height + gap * (1 if line[0].text else LOGO_GAPS)
        return Rows(tuple(rows))

    def squeezed(self, wordings: Sequence[Wording], area: Box) -> Rows:
        """Centred, and as large as fits, below the least sizes if it must be."""
        scale = 1.0
        while (block := self.block(wordings, area, scale, "centre")).rows:
            if block.box.height <= area.height or scale < MIN_SCALE:
                break
            scale *= SQUEEZE
        return block

    def row(
        self, wording: Wording, width: float, height: float, scale: float, align: Align
    ) -> SetRow:
        """At the sheet's corner, and no larger than it needs to be."""
        own = self.least(wording)
        legible = min(own, self._spacing.least_size) * min(scale / LEGIBLE_SCALE, 1)
        least = max(own * min(scale / LEAST_SCALE, 1), legible)
        size = round(max(wording.style.size * scale, least), 4)
        key = (wording, width, height, size, align)
        if key not in self._rows:
            self._rows[key] = self._set(wording, width, height, size, align)
        return self._rows[key]

    def _set(
        self, wording: Wording, width: float, height: float, size: float, align: Align
    ) -> SetRow:
        (row, style, content), unit = wording, self._pixels
        if isinstance(content, Path):
            return SetRow(wording, Box(0, 0, min(self._spacing.logo_width, width), size))
        is_capitals = style.capitals or content.isupper()
        text = Text(
            text=content,
            role=row.shows if row.shows != "logo" else None,
            font=self._font or style.font,
            size=size,
            least_size=min(self.least(wording), size),
            weight=style.weight,
            tracking=style.capitals_tracking * is_capitals,
            align=align,
            plate=ANY_COLOUR if style.button or style.outlined else None,
            plate_radius=style.plate_radius,
            plate_hugs=style.plate_hugs and style.button and not style.outlined,
            capitals=style.capitals,
            leading=style.leading,
            most_lines=style.lines,
            stacked=style.stacked and not style.button,
            struck=style.struck,
            quoted=row.quoted,
            shadow=style.glow,
            emphasis=Emphasis(font=None if self._font else style.emphasis_font)
            if style.two_tone and not style.button
            else None,
            stagger=style.stagger and Stagger(by=style.stagger, frames=0),
        )
        across, down = (max(int(side * unit) - SPARE_PIXELS, 1) for side in (width, height))
        measured = measure(text, (across, down), unit)
        if len(measured.lines) > 1:
            text = text.changed(plate_radius=min(text.plate_radius, MAX_CORNER_EMS))
        box = Box(0, 0, *((side + SPARE_PIXELS) / unit for side in measured.size))
        return SetRow(wording, box, text, measured, measured.em / unit)
