"""The ways in which a layout can divide a frame between words and picture, and the best of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from bidi import get_base_level

from promovid.design.ads.block import BlockSetter, Rows, SetRow
from promovid.design.ads.decor import figure_box
from promovid.design.ads.placing import SWELL, Room, fitted, place
from promovid.design.ads.sheet import Sheet, is_beside, opposite
from promovid.design.ads.views import Placed, View
from promovid.design.scenes import Wording
from promovid.formats.layers import Align, Edge
from promovid.formats.layouts import Layout
from promovid.geometry import Box

CUT_OUT = ("cutout", "lineup", "swap")
TYPE_SCALES = (1, 0.85, 0.72, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2)
WIDE_SCALE = 1.25  # a wide frame is seen smaller on a phone
# The width of words beside a picture, as shares of the safe area.
COLUMNS = (0.3, 0.35, 0.42, 0.52)
GAP, PHOTO_GAP = 0.04, 0.065
# A cut-out rises this far into the last line, in its ems, if it hides no more than these shares of
# the words and of any letter.
OVERLAPS, MAX_HIDDEN, MAX_HIDDEN_LETTER = (0.5, 0.3, 0.15), 0.07, 0.25
CROWN_SHARE, SOLID_CROWN, SOLID_BODY = 0.15, 0.22, 0.4
# A camera move brings the product this much nearer to words on its picture.
CAMERA_ROOM, MAX_COVERED = 0.03, 0.01
# Of the room that is left over, this share goes between words and picture.
BREATH = 0.12
# The least length of the product: in the first and the last shot, and in any other.
HERO_LENGTH, LEAST_LENGTH = 0.63, 0.5
# A hero this many times as tall as it is wide looks small below this share of the frame's height.
SLENDER, SLENDER_STATURE = 1.8, 0.6
# Beyond this, as the side of a square, a larger product is no better.
AMPLE_PRODUCT = 0.8
# Words that take more than this many times the product's area dwarf it.
MAX_WORDS_SHARE = 1.2
# A line-up spans this share of the frame both ways.
LINEUP_SPAN = 0.62
# How far down a figure that stands on the frame's edge the middle of its garment is.
GARMENT_DEPTH = 0.4
MAX_BARE_SHARE, PAPER_AIR, MOUNT_SHARE = 0.4, 0.2, 0.15
# A detail photo loses nothing if this share of it shows; and the cost of showing less.
AMPLE_SHARE, CROPPED = 0.8, 1.5
# A draft gains by the logarithms of its type's size and its product's, with these weights.
WEIGHT, HERO_WEIGHT, OVERLAP_GAIN = 0.6, 0.8, 0.15
# What each fault costs, by how far it goes.
SMALL_TYPE, SMALL_HERO, SMALL_PRODUCT, UNSAFE_HERO, UNSAFE_PRODUCT, BARE = 8, 12, 1.5, 30, 1.5, 3


@dataclass(frozen=True)
class Draft:
    room: Room
    block: Rows
    placed: Sequence[Placed]
    overlaps: bool = False
    sticker: SetRow | None = None

    @property
    def layout(self) -> Layout:
        return self.room.layout


@dataclass(frozen=True)
class Drafter:
    """For one shot."""

    sheet: Sheet
    setter: BlockSetter
    views: Sequence[View]
    is_hero: bool

    def best(self, layout: Layout, wordings: Sequence[Wording]) -> Draft | None:
        """To keep its size, a hero gives up its tilt, and then the rows that are optional."""
        level, needed = layout.changed(tilt=0), [w for w in wordings if not w.row.optional]
        found = []
        for own, said in ((layout, wordings), (level, wordings), (level, needed or wordings)):
            best = max(self._drafts(own, said), key=self.merit, default=None)
            if not (best and self.is_hero) or best.placed[0].length >= HERO_LENGTH:
                return best
            found.append(best)
        return max(found, key=self.merit)

    def last_resort(self, layout: Layout, wordings: Sequence[Wording]) -> Draft:
        """Words alone, or above the whole picture. Too many words are set too small."""
        sheet, safe = self.sheet, self.sheet.centred
        area = safe._replace(bottom=safe.centre[1]) if self.views else safe
        block = self.setter.squeezed(wordings, area)
        window = layout.model_copy(update={"picture": "window", "mask": None})
        if not self.views:
            block = block.moved(0, (area.bottom - block.box.bottom) / 2) if wordings else block
            return Draft(Room(sheet, window, sheet.frame, None), block, [])
        box = sheet.frame._replace(top=block.box.bottom + GAP) if wordings else sheet.frame
        room = Room(sheet, window, box, "top" if wordings else None)
        return Draft(room, block, [fitted(self.views[0], room.inner)])

    def merit(self, draft: Draft) -> float:
        rows = [row for row in draft.block.rows if row.text]
        sizes = [row.wording.style.size for row in rows]
        merit = sum(
            WEIGHT * size / sum(sizes) * math.log(row.em / size)
            - SMALL_TYPE * max(math.log(self.setter.least(row.wording) / row.em) - 0.01, 0)
            for row, size in zip(rows, sizes, strict=True)
        )
        return merit + self._picture_merit(draft) + OVERLAP_GAIN * draft.overlaps

    def _picture_merit(self, draft: Draft) -> float:
        first, kind, safe = draft.placed[0], draft.layout.picture, self.sheet.safe
        product = first.product if first.view.is_whole else first.box.scaled(0.7)
        if kind in ("grid", "lineup"):
            product = product.scaled(math.sqrt(len(draft.placed)))
        length, (x, y) = max(product.width, product.height, 0.01), product.centre
        side = _clamp(math.sqrt(product.area), 0.01, AMPLE_PRODUCT)
        merit = (HERO_WEIGHT if self.is_hero else WEIGHT) * math.log(side)
        if first.is_cutout and first.view.is_worn and "bottom" in first.view.cut_sides:
            y = product.top + GARMENT_DEPTH * product.height
        if kind == "lineup":
            row = reduce(Box.union, (one.body for one in draft.placed)).relative_to(
                self.sheet.frame
            )
            merit -= BARE * max(LINEUP_SPAN - min(row.width, row.height), 0)
        if draft.block.rows and first.view.is_whole:
            merit -= WEIGHT * max(math.log(draft.block.box.area / side**2 / MAX_WORDS_SHARE), 0)
        outside = max(safe.left - x, x - safe.right, safe.top - y, y - safe.bottom, -0.02) + 0.02
        if self.is_hero:
            merit -= SMALL_HERO * max(math.log(HERO_LENGTH / length), 0) + UNSAFE_HERO * outside
            if product.height > SLENDER * product.width:
                stature = product.height / self.sheet.frame.height
                merit -= SMALL_PRODUCT * max(math.log(SLENDER_STATURE / stature), 0)
        else:
            merit -= SMALL_PRODUCT * max(math.log(LEAST_LENGTH / length), 0)
            merit -= UNSAFE_PRODUCT * outside * first.view.is_whole
        if not (first.view.is_whole or first.view.is_close_up):  # a detail that its maker framed
            seen = first.crop.area / first.view.item.features.content.area
            merit += CROPPED * math.log(min(seen / AMPLE_SHARE, 1))
        is_dressed = draft.block.rows or any(
            d.form not in ("pattern", "flood") for d in draft.layout.decor
        )
        if first.cell or not (first.is_cutout and is_dressed):
            used = sum(map(_filled_area, draft.placed))
            is_mounted = kind == "window"  # its margins are meant, and frame it
            used += MOUNT_SHARE * (self.sheet.frame.area - first.box.area) * is_mounted
            used += 2 * draft.block.box.area if draft.block.rows else 0
            merit -= BARE * max(1 - used / self.sheet.frame.area - MAX_BARE_SHARE, 0)
        return merit

    def _drafts(self, layout: Layout, wordings: Sequence[Wording]) -> Iterator[Draft]:
        sheet = self.sheet
        if not wordings:
            room = Room(sheet, layout, sheet.frame, None)
            if placed := place(self.views, room):
                yield self._gathered(Draft(room, Rows(), placed))
            return
        is_cutout = layout.picture in CUT_OUT
        cuts = self.views[0].cut_sides if is_cutout else set()
        for side in sheet.sides(layout.words):
            side = opposite(side) if side in cuts else side
            for block in self._blocks(layout, wordings, side):
                drafts = (
                    self._draft(layout, block, side, gap) for gap in _gaps(layout, block, side)
                )
                if draft := next(filter(None, drafts), None):
                    yield draft

    def _blocks(self, layout: Layout, wordings: Sequence[Wording], side: Edge) -> Iterator[Rows]:
        """At each size, against that side of the safe area."""
        safe = self.sheet.safe
        align: Align = "left" if is_beside(side) else layout.align or "centre"
        is_reversed = any(get_base_level(str(w.content)) for w in wordings if w.row.shows != "logo")
        align = "right" if align == "left" and is_reversed else align
        areas = [self.sheet.centred if align == "centre" else safe]
        if is_beside(side):
            areas = [safe._replace(right=safe.left + share * safe.width) for share in COLUMNS]
        scales = (WIDE_SCALE, *TYPE_SCALES) if self.sheet.target.is_wide else TYPE_SCALES
        for area in areas:
            blocks = (self.setter.block(wordings, area, scale, align) for scale in scales)
            for box, block in {block.box: block for block in blocks}.items():
                spare = safe.bottom - box.bottom
                down = {"top": 0, "bottom": spare}.get(side, spare / 2)
                if spare >= 0:
                    across = getattr(safe, side) - getattr(box, side) if is_beside(side) else 0
                    yield block.moved(across, down)

    def _draft(self, layout: Layout, block: Rows, side: Edge, gap: float) -> Draft | None:
        edge = getattr(block.box.grown(gap), opposite(side))
        room = Room(self.sheet, layout, self.sheet.frame._replace(**{side: edge}), side)
        if not (placed := place(self.views, room)):
            return None
        draft = self._gathered(Draft(room, block, placed, overlaps=gap < 0))
        if draft.overlaps and not _is_legible(draft.block.rows[-1], draft.placed[0]):
            return None
        rows = (row.box.grown(CAMERA_ROOM) for row in draft.block.rows if layout.picture == "full")
        return None if any(placed[0].covered(box) > MAX_COVERED for box in rows) else draft

    def _gathered(self, draft: Draft) -> Draft:
        """Words and picture drawn together, and the two centred as one."""
        room, placed, sheet = draft.room, draft.placed, self.sheet
        side, kind = room.side, room.layout.picture
        if kind in ("full", "grid"):
            return draft
        figure = reduce(Box.union, (one.cell or figure_box(one, room) for one in placed))
        is_panel = kind in ("bleed", "lineup")
        fixed = placed[0].view.cut_sides if placed[0].is_cutout else set()
        rise = 0.0
        if not is_panel and fixed.isdisjoint(("top", "bottom")):
            rise = _clamp(sheet.middle - figure.centre[1], room.inner.top - figure.top, 0)
        if side is None:
            return replace(draft, placed=[one.moved(0, rise) for one in placed])
        axis, toward = (0 if is_beside(side) else 1), (1 if side in ("left", "top") else -1)
        words, safe = draft.block.box, sheet.safe
        slack = max(toward * (getattr(figure, side) - getattr(room.box, side)), 0)
        closing = toward * slack * (1 if draft.overlaps else 1 - 2 * BREATH)
        if is_panel:
            middle = (getattr(sheet.frame, side) + getattr(figure, side)) / 2
            shift, closing = middle - words.centre[axis], 0
        elif opposite(side) in fixed:
            shift, closing = closing, 0
        else:
            ends = getattr(words, side), getattr(figure, opposite(side)) - closing
            shift = (sheet.frame.centre[0], sheet.middle)[axis] - sum(ends) / 2
            spare = toward * (getattr(room.inner, opposite(side)) - ends[1])
            shift = toward * min(toward * shift, max(spare, 0))
        shift = _clamp(shift, safe[axis] - words[axis], safe[axis + 2] - words[axis + 2])
        carried = 0 if is_panel or opposite(side) in fixed else shift - closing
        if axis:
            return replace(
                draft,
                block=draft.block.moved(0, shift),
                placed=[p.moved(0, carried) for p in placed],
            )
        return replace(
            draft,
            block=draft.block.moved(shift, 0),
            placed=[p.moved(carried, rise) for p in placed],
        )


def _filled_area(placed: Placed) -> float:
    """A studio's paper is as bare as a panel, beyond some air round the product."""
    is_on_paper = placed.view.is_studio and placed.view.is_whole and not placed.is_cutout
    return (
        placed.product.grown(PAPER_AIR).intersection(placed.box).area
        if is_on_paper
        else placed.body.area
    )


def _gaps(layout: Layout, block: Rows, side: Edge) -> list[float]:
    """Between words and picture, the boldest first. Only large words can spare a part."""
    last = block.rows[-1]
    is_headline = last.text and not last.text.plate and last.em > 2 * GAP
    overlaps = OVERLAPS if layout.overlap and side == "top" and is_headline else ()
    return [
        *(-share * last.em for share in overlaps),
        GAP if layout.picture in CUT_OUT else PHOTO_GAP,
    ]


def _is_legible(row: SetRow, placed: Placed) -> bool:
    if not (row.measured and placed.is_cutout):
        return False
    top = placed.body._replace(bottom=placed.body.top + CROWN_SHARE * placed.body.height)
    # A chain or a strap would tangle with the letters.
    if placed.covered(top) < SOLID_CROWN or placed.covered(placed.body) < SOLID_BODY:
        return False
    swollen = replace(placed, box=placed.box.scaled(SWELL))
    whole = Box(0, 0, *row.measured.size)
    letters = [letter.relative_to(whole).within(row.box) for letter in row.measured.letters]
    shares = [swollen.covered(letter) for letter in letters]
    hidden = sum(share * letter.area for share, letter in zip(shares, letters, strict=True))
    total = sum(letter.area for letter in letters)
    return max(shares, default=0) <= MAX_HIDDEN_LETTER and hidden <= MAX_HIDDEN * total


def _clamp(value: float, least: float, most: float) -> float:
    return max(min(value, most), least)
