"""The typesetter: a shot's words and logo become layers, in promos and trailers alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from promovid.design.cards.dresser import Dresser
from promovid.design.motion import keys, pushed
from promovid.design.palette import Palette
from promovid.design.scenes import Booking, Wording
from promovid.formats.layers import Align, Anchor, Layer, Picture, Text
from promovid.formats.look import Look
from promovid.geometry import Box
from promovid.lettering import count_lines
from promovid.planning.target import Target

# A column beside the picture has the height for more.
MAX_LINES, MAX_COLUMN_LINES = 3, 6
COLUMN_WIDTH = 0.5
LINE_EMS, PLATE_EMS, MARGIN_EMS = 1.22, 0.6, 0.12
# Rounding to pixels can break a line that only just fits.
WIDTH_SLACK = 0.985
SHRINK_STEP = 0.92
# Words without a box stand in this share of the safe area, at its top or its bottom.
EDGE_SHARE = 0.25
MAX_TALL_RATIO = 0.7
MAX_TRACKED_CHARACTERS = 40
# However late a row is meant to come, it shows for the rest of its shot.
MAX_DELAY_SHARE = 1 / 3


@dataclass(frozen=True)
class Typesetter:
    look: Look
    target: Target
    palette: Palette
    font: Path | None

    @property
    def centred_area(self) -> Box:
        """The safe area, narrowed so that what is centred in it is centred across the frame."""
        safe = self.target.safe_area
        side = max(safe.left, 1 - safe.right)
        return Box(side, safe.top, 1 - side, safe.bottom)

    def height(self, block: Sequence[Wording], width: float) -> float:
        """As a fraction of the frame, for a block of that width."""
        return sum(height for _, height in self._measured(block, width, plated=True))

    def layers(
        self,
        booking: Booking,
        area: Box | None,
        ground: str | None,
        *,
        handles: tuple[int, int],
        stays: bool,
    ) -> list[Layer]:
        """`area` is for the block, and `ground` the one colour behind the words, if there is one.

        Words keep clear of the transitions' `handles`. Those that `stay` do not leave.
        """
        if dressing := self.look.dressings.get(booking.scene.dressing or ""):
            setting = self.look, self.target, self.palette, self.font
            return Dresser(*setting, booking, dressing, ground, stays).layers()
        fps, frames = float(self.target.fps), booking.frames - sum(handles)
        found: list[Layer] = []
        for wording, layer, delay in self._set(booking, area, ground):
            late = min(round(delay * fps), int(frames * MAX_DELAY_SHARE))
            enter, leave = wording.style.enter, None if stays else wording.style.leave
            motions = (self.look.motions.get(name or "") for name in (enter, leave))
            timed = {
                "start_frame": handles[0] + late,
                "frames": max(frames - late, 1) if handles[1] else None,
                "keys": (
                    *keys(*motions, frames=frames - late, target=self.target),
                    *pushed(booking, None, start=handles[0] + late, fps=fps),
                ),
                "motion": enter,
                "confined": True,  # its box is clear of the product, and in the safe area
                "stepped": True,
            }
            found.append(layer.model_copy(update=timed))
        return found

    def _set(
        self, booking: Booking, area: Box | None, ground: str | None
    ) -> list[tuple[Wording, Text | Picture, float]]:
        """Each wording's layer at rest, and its delay."""
        found, block = [], booking.block
        for wording in booking.wordings:
            row = wording.row
            if box := (row.tall_box if self.target.ratio < 1 else None) or row.box:
                layer = self._layer(
                    wording,
                    box.within(self.centred_area),
                    wording.style.size,
                    ground,
                    "centre",
                    row.anchor,
                )
                found.append((wording, layer, row.delay))
        if not block:
            return found
        area = area or self._free_area(booking)
        rows = self._measured(block, area.width, plated=ground is None)
        total = sum(height for _, height in rows)
        align: Align = "left" if area.width < COLUMN_WIDTH else "centre"
        squeeze = min(area.height / total, 1)
        top = area.centre[1] - total * squeeze / 2
        for index, (wording, (size, height)) in enumerate(zip(block, rows, strict=True)):
            box = Box(area.left, top, area.right, top + height * squeeze)
            top = box.bottom
            if isinstance(wording.content, Path):
                box = self._logo_box(box, wording.style.size, align)
            layer = self._layer(wording, box, round(size, 4), ground, align, "top")
            found.append((wording, layer, wording.row.delay + index * self.look.spacing.stagger))
        return found

    def _free_area(self, booking: Booking) -> Box:
        """In the middle of an empty card; else low, unless rows with their own boxes are."""
        area, boxes = self.centred_area, [w.row.box for w in booking.wordings if w.row.box]
        if not (boxes or booking.shot.source):
            return area
        height = min(
            self.height(booking.block, area.width), area.height * (EDGE_SHARE if boxes else 1)
        )
        is_taken = any(box.bottom > 1 - EDGE_SHARE for box in boxes)
        return (
            area._replace(bottom=area.top + height)
            if is_taken
            else area._replace(top=area.bottom - height)
        )

    def _layer(
        self,
        wording: Wording,
        box: Box,
        size: float,
        ground: str | None,
        align: Align,
        anchor: Anchor,
    ) -> Text | Picture:
        style, content, palette = wording.style, wording.content, self.palette
        if isinstance(content, Path):
            plate = palette.logo_plate(content, ground)
            return Picture(
                source=content, logo=True, box=box, align=align, anchor=anchor, plate=plate
            )
        plate, shadow = None, None
        if ground is None and style.on_picture == "shadow":
            shadow = self.look.shadow
        elif ground is None or style.button:
            plate = palette.button(ground) if ground else palette.accent
        behind = plate or ground
        return Text(
            text=content,
            role=wording.row.shows if wording.row.shows != "logo" else None,
            box=box,
            font=self.font or style.font,
            size=size,
            weight=style.weight,
            tracking=style.capitals_tracking
            * (content.isupper() and len(content) <= MAX_TRACKED_CHARACTERS),
            colour=palette.ink(behind) if behind else palette.text or self.look.colours.light,
            align=align,
            anchor=anchor,
            plate=plate,
            shadow=shadow,
            struck=style.struck,
            quoted=wording.row.quoted,
        )

    def _measured(
        self, block: Sequence[Wording], width: float, *, plated: bool
    ) -> list[tuple[float, float]]:
        """Each wording's type size, and its height as a fraction of the frame."""
        target, spacing = self.target, self.look.spacing
        scale = 1 if target.is_wide or target.ratio < MAX_TALL_RATIO else spacing.square_scale
        across = WIDTH_SLACK * width * target.width / target.short_side
        most = MAX_COLUMN_LINES if width < COLUMN_WIDTH else MAX_LINES
        rows = []
        for _, style, content in block:
            size = height = style.size * scale
            pad = PLATE_EMS if plated or style.button else MARGIN_EMS
            while isinstance(content, str):  # the renderer makes sure that it fits
                font = self.font or style.font
                count = count_lines(content, style.weight, across / size - 2 * pad, font=font)
                height = size * (count * LINE_EMS + pad)
                if count <= most or size <= spacing.least_size:
                    break
                size *= SHRINK_STEP
            rows.append((size, (height + spacing.gap * scale) * target.short_side / target.height))
        return rows

    def _logo_box(self, row: Box, height: float, align: Align) -> Box:
        target, spacing = self.target, self.look.spacing
        width = min(spacing.logo_width * target.short_side / target.width, row.width)
        left = row.left if align == "left" else row.centre[0] - width / 2
        return Box(
            left, row.top, left + width, row.top + row.height * height / (height + spacing.gap)
        )
