"""A draft in its colours and in motion: a clip's layers, from the bottom up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from promovid.design.ads import callouts, cutouts
from promovid.design.ads.animation import Animator
from promovid.design.ads.block import SetRow
from promovid.design.ads.decor import decor_shape
from promovid.design.ads.drafts import Draft
from promovid.design.ads.inks import Inks
from promovid.design.ads.photos import photo_layer
from promovid.design.ads.stickers import STICKER_WORDS
from promovid.design.palette import Paints, Palette
from promovid.formats.layers import Layer, Mask, Picture, Shape, Text
from promovid.formats.layouts import Moves
from promovid.formats.settings import PromoSettings
from promovid.geometry import Box

# The seconds between a text's words or lines, and the most that all of them may take.
PART_SECONDS, MAX_PARTS_SECONDS = 0.07, 0.3
PATTERN_BLEED = 0.2
OUTLINE_WIDTH = 0.004


@dataclass(frozen=True)
class Stack:
    draft: Draft
    paints: Paints
    animator: Animator
    settings: PromoSettings
    palette: Palette
    pattern: Text | None
    """The product's name, to repeat behind it."""

    def layers(self) -> list[Layer]:
        draft, pictures = self.draft, [*self._pictures()]
        words = [layer for pair in enumerate(draft.block.rows) for layer in self._row(*pair)]
        between = [*words, *pictures] if draft.overlaps else [*pictures, *words]
        pointer = self._callout.layers(self._inks, self.animator) if self._callout else ()
        return [*self._decor(), *between, *pointer, *self._sticker()]

    @cached_property
    def _inks(self) -> Inks:
        return Inks(self.draft, self.paints)

    @cached_property
    def _callout(self) -> callouts.Callout | None:
        return callouts.callout(self.draft) if self.animator.booking.scene.points else None

    def _decor(self) -> Iterator[Layer]:
        draft, sheet, animator = self.draft, self.draft.room.sheet, self.animator
        for decor in draft.layout.decor:
            colour = self._inks.of(decor)
            if decor.cued and not animator.accents:
                continue
            timed = animator.timed(decor, cue=animator.accents[0] if decor.cued else None)
            if decor.form == "pattern" and self.pattern:
                wider = sheet.frame.grown(PATTERN_BLEED)._replace(top=0, bottom=sheet.frame.bottom)
                size, box = min(self.pattern.size * decor.size, 1), sheet.fractions(wider)
                yield self.pattern.checked(box=box, size=size, colour=colour, **timed)
            elif decor.form != "pattern" and draft.placed:
                yield decor_shape(decor, draft.placed[0], draft.room, colour).checked(**timed)

    def _pictures(self) -> Iterator[Layer]:
        draft, animator, layout = self.draft, self.animator, self.draft.layout
        if layout.picture == "swap":
            yield from cutouts.swaps(draft, self._inks, animator)
            return
        if layout.picture == "lineup":
            yield from cutouts.tint_cells(draft, self._inks, animator.look.spacing.gutter)
        moves = Moves(enter=layout.enter) if self._callout else layout  # a line needs it still
        is_grid = layout.picture == "grid"
        turns = sorted(draft.placed, key=lambda one: -round(one.box.area, 3) * is_grid)
        for number, one in enumerate(draft.placed):
            # A grid's largest comes first and the next at once, so that no half of the frame waits.
            turn, stagger = turns.index(one), animator.look.spacing.stagger * animator.fps
            delay = turn * stagger * (not is_grid) if turn < 2 else (turn - 1) * animator.step
            if one.is_cutout:
                yield cutouts.cutout_layer(
                    one, draft, cutouts.cutout_timing(one, moves, animator, delay)
                )
            else:
                is_there = is_grid and not turn
                photo = photo_layer(one, draft, self.paints, animator, self.settings, number)
                yield photo.checked(**animator.timed(Moves() if is_there else moves, delay=delay))

    def _row(self, number: int, row: SetRow) -> Iterator[Layer]:
        (place, style, content), animator, inks = row.wording, self.animator, self._inks
        delay = (place.delay + number * animator.look.spacing.stagger) * animator.fps
        timed = animator.timed(style, delay=delay, tilt=style.tilt, em=row.em)
        box = self.draft.room.sheet.fractions(row.box)
        if not row.text:
            ground = None if inks.is_on_picture else self.paints.ground
            align = next((own.text.align for own in self.draft.block.rows if own.text), "centre")
            plate = self.palette.logo_plate(Path(content), ground)
            yield Picture(
                source=Path(content), logo=True, box=box, align=align, plate=plate, **timed
            )
            return
        text = self._inked(row, row.text).checked(box=box, **timed)
        yield text
        if style.outlined:
            mask = Mask(radius=min(style.plate_radius * row.em, 1), stroke=OUTLINE_WIDTH)
            yield Shape(box=box, colour=text.colour, mask=mask, **timed)

    def _inked(self, row: SetRow, text: Text) -> Text:
        style, inks = row.wording.style, self._inks
        if text.stagger and row.measured:
            seconds = min(PART_SECONDS, MAX_PARTS_SECONDS / max(len(row.measured.parts), 1))
            text = text.changed(
                stagger=text.stagger.changed(frames=round(seconds * self.animator.fps, 2))
            )
        if style.outlined:
            return text.changed(plate=self.paints.ground, colour=inks.words(style.paint))
        if text.plate:
            plate = inks.plate(style.paint)
            return text.changed(plate=plate, colour=inks.on(plate))
        emphasis = text.emphasis and text.emphasis.changed(colour=inks.words("emphasis"))
        return text.changed(colour=inks.words(style.paint), emphasis=emphasis)

    def _sticker(self) -> Iterator[Layer]:
        if not ((row := self.draft.sticker) and row.text and (form := row.wording.style.sticker)):
            return
        style, sheet, animator = row.wording.style, self.draft.room.sheet, self.animator
        timed = animator.timed(style, delay=2 * animator.step, tilt=style.tilt)
        plate = self._inks.plate(style.paint, over_decor=True)
        words = Box.around(*row.box.centre, *(row.box.width * share for share in STICKER_WORDS))
        yield Shape(box=sheet.fractions(row.box), colour=plate, mask=Mask(form=form), **timed)
        yield row.text.checked(box=sheet.fractions(words), colour=self._inks.on(plate), **timed)
