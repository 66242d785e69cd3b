"""A card's rows, one below another. The first takes all the room that the others leave."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from promovid.design.ads.block import BlockSetter, Rows, SetRow
from promovid.design.ads.sheet import Sheet
from promovid.design.scenes import Wording
from promovid.formats.dressings import Dressing
from promovid.formats.look import Spacing
from promovid.geometry import Box
from promovid.lettering.shaping import bounds

# Sizes are meant for this frame. A wider one has so little height that its type grows.
USUAL_RATIO, MAX_GROWTH = 16 / 9, 1.2
# Of the height, the most that one lesser row may take, that all may, and that the gaps may.
LESSER_ROW_SHARE, LESSER_ROWS_SHARE, GAPS_SHARE = 0.2, 0.45, 0.32
# What is centred exactly seems to sag, so the rows stand this share of the way down their slack.
OPTICAL_MIDDLE = 0.48


def set_rows(
    wordings: Sequence[Wording],
    dressing: Dressing,
    sheet: Sheet,
    spacing: Spacing,
    font: Path | None,
    *,
    is_low: bool,
) -> Rows:
    """In the sheet's units, across the middle of the safe area or, if `is_low`, at its foot."""
    safe, setter = sheet.centred, BlockSetter(sheet, spacing, font)
    scale = min(max(math.sqrt(sheet.target.ratio / USUAL_RATIO), 1), MAX_GROWTH)
    width, height = min(dressing.width * scale, safe.width), dressing.height * safe.height
    first, *others = wordings
    count = max(len(others), 1)
    gap = min(dressing.gap, GAPS_SHARE * height / count)
    lesser_share = min(LESSER_ROW_SHARE, LESSER_ROWS_SHARE / count)
    each = (height - count * gap) / len(wordings) if is_low else height * lesser_share
    lesser = [_row(setter, wording, width, each, scale) for wording in others]
    left = height - sum(row.box.height + gap for row in lesser)
    rows = _stacked([_row(setter, first, width, left, scale), *lesser], gap)
    box = rows.box
    top = safe.bottom - box.height if is_low else _middle_top(box.height, sheet)
    return rows.moved(sheet.frame.centre[0], top - box.top)


def ink_box(row: SetRow) -> Box:
    """A text's box without the room that it keeps for its glow."""
    if not (row.text and row.measured) or row.text.plate:
        return row.box
    ink = bounds(row.measured.letters).relative_to(Box(0, 0, *row.measured.size))
    return ink.within(row.box)


def _row(
    setter: BlockSetter, wording: Wording, width: float, height: float, scale: float
) -> SetRow:
    row = setter.row(wording, width, height, scale, "centre")
    return replace(row, box=row.box._replace(bottom=min(row.box.bottom, height)))


def _stacked(rows: Sequence[SetRow], gap: float) -> Rows:
    """Centred on x = 0, with `gap` from the ink of each to that of the next."""
    found, top = [], 0.0
    for row in rows:
        ink = ink_box(row)
        found.append(row.moved(-row.box.centre[0], top - ink.top))
        top += ink.height + gap
    return Rows(tuple(found))


def _middle_top(height: float, sheet: Sheet) -> float:
    """In the middle of the frame, as far as the safe area lets it be."""
    top = OPTICAL_MIDDLE * (sheet.frame.height - height)
    return max(min(top, sheet.safe.bottom - height), sheet.safe.top)
