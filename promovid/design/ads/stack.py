"""A draft in its colours and in motion: a clip's layers, from the bottom up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from promovid.analysis.picture.swatches import Swatch
from promovid.design.ads import colours
from promovid.design.ads.animation import Animator
from promovid.design.ads.block import SetRow
from promovid.design.ads.colours import PLATE_CONTRAST, readable
from promovid.design.ads.decor import SOFT_FORMS, decor_shape, glow_in
from promovid.design.ads.drafts import GAP, Draft
from promovid.design.ads.photos import photo_layer
from promovid.design.ads.pointers import STICKER_WORDS, callout
from promovid.design.ads.sheet import is_beside, opposite
from promovid.design.ads.views import Placed
from promovid.design.palette import VISIBLE, Paints, Palette, contrast
from promovid.files.validation import Strict
from promovid.formats.layers import (
    Edge,
    Fade,
    Key,
    Layer,
    Mask,
    Picture,
    Shape,
    Text,
)
from promovid.formats.layouts import Decor, Moves
from promovid.formats.settings import PromoSettings
from promovid.geometry import Box

S = TypeVar("S", bound=Strict)

# The seconds between a text's words or lines, and the most that all of them may take.
PART_SECONDS, MAX_PARTS_SECONDS = 0.07, 0.3
SCRIM_DEPTH = 0.3
PATTERN_BLEED = 0.2
LINE_WIDTH, CASING = 0.006, 0.003
LINE_DELAY_SECONDS, RING_DELAYS = 0.15, 2.5
# Beats nearer than this would make colours flash, and those further apart leave a grid waiting.
MIN_SWAP_SECONDS, MAX_ARRIVAL_SECONDS = 0.34, 0.33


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
        words = [self._row(row, number) for number, row in enumerate(draft.block.rows)]
        between = [*words, *pictures] if draft.overlaps else [*pictures, *self._scrim(), *words]
        return [*self._decor(), *self._cells(), *between, *self._callout(), *self._sticker()]

    @cached_property
    def _grounds(self) -> tuple[str, ...]:
        """Every colour that may lie under the words."""
        layout, ground = self.draft.layout, self.paints.ground
        if layout.picture == "full":
            return tuple(
                colours.mixed(under, ground, layout.scrim) for under in ("#000000", "#ffffff")
            )
        soft = (decor for decor in layout.decor if decor.form in SOFT_FORMS)
        return ground, *(colours.mixed(ground, self._paint(d), self._strength(d)) for d in soft)

    def _strength(self, decor: Decor) -> float:
        """Its greatest opacity under the words."""
        draft = self.draft
        if decor.form != "glow" or not (draft.placed and draft.block.rows):
            return decor.opacity
        return decor.opacity * glow_in(draft.block.box, decor, draft.placed[0], draft.room)

    def _paint(self, decor: Decor) -> str:
        colour: str = getattr(self.paints, decor.paint)
        if decor.form in ("pattern", "ring") or not self.draft.placed:
            return colour
        lit = colours.glowing if decor.form == "glow" else colours.behind
        return lit(colour, self.draft.placed[0].view.subject.swatches)

    def _decor(self) -> Iterator[Layer]:
        draft, sheet = self.draft, self.draft.room.sheet
        for decor in draft.layout.decor:
            layer: Layer
            if decor.form != "pattern" and draft.placed:
                layer = decor_shape(decor, draft.placed[0], draft.room, self._paint(decor))
            elif decor.form == "pattern" and self.pattern:
                wider = sheet.frame.grown(PATTERN_BLEED)._replace(top=0, bottom=sheet.frame.bottom)
                size = min(self.pattern.size * decor.size, 1)
                layer = _changed(self.pattern, box=sheet.fractions(wider), size=size)
                layer = _changed(layer, colour=self._paint(decor))
            else:
                continue
            if decor.opacity < 1:  # as a solid colour it is quicker to draw
                layer = _changed(
                    layer, colour=colours.mixed(self.paints.ground, layer.colour, decor.opacity)
                )
            yield _changed(layer, **self.animator.timed(decor))

    def _cells(self) -> Iterator[Shape]:
        """Behind each colour of a line-up, a tint of it."""
        look, sheet = self.animator.look, self.draft.room.sheet
        for one in self.draft.placed:
            if one.cell:
                tint = colours.tint_for(
                    one.view.subject.swatches, self.paints.shape, self._siblings
                )
                box = one.cell.grown(-look.spacing.gutter * bool(self.draft.layout.mask))
                yield Shape(box=sheet.fractions(box), colour=tint, mask=self.draft.layout.mask)

    @property
    def _siblings(self) -> list[Sequence[Swatch]]:
        return [one.view.subject.swatches for one in self.draft.placed]

    def _pictures(self) -> Iterator[Picture]:
        draft, animator = self.draft, self.animator
        if draft.layout.picture == "swap":
            yield from self._swaps()
            return
        stagger = animator.look.spacing.stagger * animator.fps
        for number, one in enumerate(draft.placed):
            if one.is_cutout:
                layer = self._cutout(one)
            else:
                layer = photo_layer(one, draft, self.paints, animator, self.settings, number)
            # Two come at once, so that half of the frame never waits for its picture.
            delay = max(number - 1, 0) * self._arrival_frames or number * stagger
            yield _changed(layer, **self._timed(one, delay))

    def _swaps(self) -> Iterator[Picture]:
        """A colour to a beat, round and round, all on the first one's path."""
        placed, booking = self.draft.placed, self.animator.booking
        starts = [0]
        for beat in booking.beats:
            if (
                min(beat - starts[-1], booking.frames - beat)
                >= MIN_SWAP_SECONDS * self.animator.fps
            ):
                starts.append(beat)
        if len(starts) < len(placed):
            starts = sorted(
                {number * booking.frames // len(placed) for number in range(len(placed))}
            )
        timed = self._timed(placed[0], 0)
        for number, (start, end) in enumerate(pairwise([*starts, 0])):
            keys = tuple(
                key.model_copy(update={"frame": key.frame - start}) for key in timed["keys"]
            )
            span = {"start_frame": start, "frames": end - start if end else None, "keys": keys}
            if not start and end:  # it also shows under the transition before it
                lead = round(self.animator.fps)
                keys = tuple(key.model_copy(update={"frame": key.frame + lead}) for key in keys)
                span = {"start_frame": -lead, "frames": end + lead, "keys": keys}
            yield _changed(self._cutout(placed[number % len(placed)]), **timed | span)

    @property
    def _arrival_frames(self) -> float:
        """A beat, or an even part of one."""
        beats, most = self.animator.booking.beats, MAX_ARRIVAL_SECONDS * self.animator.fps
        step = float(beats[1]) if len(beats) > 1 else most
        while step > most:
            step /= 2
        return step

    def _timed(self, one: Placed, delay: float) -> dict[str, Any]:
        """A callout's picture holds still. A cut edge never comes into the frame."""
        layout, animator = self.draft.layout, self.animator
        moves: Moves = Moves(enter=layout.enter) if self._pointer else layout
        cuts = one.view.cut_sides if one.is_cutout else set()
        timed = animator.timed(moves, delay=delay, tilt=one.tilt)
        return timed | {"keys": tuple(_outward(key, cuts) for key in timed["keys"])}

    def _cutout(self, one: Placed) -> Picture:
        cutout = one.view.cutout
        return Picture(
            source=one.view.item.source,
            box=self.draft.room.sheet.fractions(one.box),
            crop=one.crop,
            outline=cutout and cutout.outline,
            shadow=None if cutout and cutout.has_shadow else self.draft.layout.shadow,
        )

    def _scrim(self) -> Iterator[Shape]:
        draft, side, sheet = self.draft, self.draft.room.side, self.draft.room.sheet
        if side and draft.layout.picture == "full" and draft.layout.scrim:
            edge = opposite(side)
            box = sheet.frame._replace(**{edge: getattr(draft.block.box.grown(SCRIM_DEPTH), edge)})
            depth = SCRIM_DEPTH / (box.width if is_beside(side) else box.height)
            yield Shape(
                box=sheet.fractions(box),
                colour=self.paints.ground,
                fades=(Fade(edge=edge, depth=round(depth, 3)),),
                keys=(Key(frame=0, opacity=draft.layout.scrim),),
            )

    def _row(self, row: SetRow, number: int) -> Layer:
        (place, style, content), animator = row.wording, self.animator
        delay = (place.delay + number * animator.look.spacing.stagger) * animator.fps
        timed = animator.timed(style, delay=delay, tilt=style.tilt, em=row.em)
        box = self.draft.room.sheet.fractions(row.box)
        if row.text:
            return _changed(self._inked(row, row.text), box=box, **timed)
        layout = self.draft.layout
        is_on_picture = layout.picture == "full" and not layout.scrim
        plate = self.palette.logo_plate(
            Path(content), None if is_on_picture else self.paints.ground
        )
        align = next((other.text.align for other in self.draft.block.rows if other.text), "centre")
        return Picture(source=Path(content), logo=True, box=box, align=align, plate=plate, **timed)

    def _inked(self, row: SetRow, text: Text) -> Text:
        style, paints = row.wording.style, self.paints
        if text.stagger and row.measured:
            seconds = min(PART_SECONDS, MAX_PARTS_SECONDS / len(row.measured.parts))
            frames = round(seconds * self.animator.fps, 2)
            stagger = None if self.animator.is_poster else _changed(text.stagger, frames=frames)
            text = _changed(text, stagger=stagger)
        if text.plate:
            plate = self._plate(style.paint)
            return _changed(text, plate=plate, colour=self._on(plate))
        emphasis = text.emphasis and _changed(
            text.emphasis, colour=readable(paints.emphasis, self._grounds)
        )
        ink = readable(getattr(paints, style.paint), self._grounds)
        return _changed(text, colour=ink, emphasis=emphasis)

    def _plate(self, paint: str) -> str:
        plate = self.paints.emphasis if paint == "emphasis" else self.paints.plate
        is_on_picture = self.draft.layout.picture == "full" and not self.draft.layout.scrim
        return plate if is_on_picture else readable(plate, self._grounds[:1], PLATE_CONTRAST)

    def _on(self, plate: str) -> str:
        """The scheme's own colour that reads best on a plate."""
        own = (self.paints.ink, self.paints.ground, self.paints.plate, self.paints.shape)
        return readable(max(own, key=lambda colour: contrast(colour, plate)), (plate,))

    def _sticker(self) -> Iterator[Layer]:
        if not ((row := self.draft.sticker) and row.text and (form := row.wording.style.sticker)):
            return
        style, sheet, animator = row.wording.style, self.draft.room.sheet, self.animator
        timed = animator.timed(style, delay=2 * self._arrival_frames, tilt=style.tilt)
        paints, decor = self.paints, self.draft.layout.decor
        under = [paints.ground, *(self._paint(d) for d in decor if d.form not in SOFT_FORMS)]
        own = (self._plate(style.paint), paints.emphasis, paints.plate, paints.ink)
        plate = next((c for c in own if min(contrast(c, u) for u in under) > VISIBLE), own[0])
        words = Box.around(*row.box.centre, *(row.box.width * share for share in STICKER_WORDS))
        yield Shape(box=sheet.fractions(row.box), colour=plate, mask=Mask(form=form), **timed)
        yield _changed(row.text, box=sheet.fractions(words), colour=self._on(plate), **timed)

    @cached_property
    def _pointer(self) -> tuple[list[tuple[float, float]], Box] | None:
        return callout(self.draft) if self.animator.booking.scene.points else None

    def _callout(self) -> Iterator[Shape]:
        if not self._pointer:
            return
        (points, ring), sheet, animator = self._pointer, self.draft.room.sheet, self.animator
        colour = readable(self.paints.ink, self._grounds)
        span = ring.grown(GAP)
        for point in points:
            span = span.union(Box(*point, *point).grown(GAP))
        line = tuple(Box(*point, *point).relative_to(span)[:2] for point in points)
        delay = LINE_DELAY_SECONDS * animator.fps
        # In its casing the line shows on a product of any colour.
        for paint, edge in ((self.paints.ground, CASING), (colour, 0)):
            yield Shape(
                box=sheet.fractions(span),
                colour=paint,
                line=tuple((round(x, 4), round(y, 4)) for x, y in line),
                line_width=LINE_WIDTH + 2 * edge,
                **animator.timed(Moves(enter="draw"), delay=delay),
            )
            yield Shape(
                box=sheet.fractions(ring.grown(edge)),
                colour=paint,
                mask=Mask(form="ellipse", stroke=LINE_WIDTH + 2 * edge),
                **animator.timed(Moves(enter="mark", beat="ping"), delay=RING_DELAYS * delay),
            )


def _outward(key: Key, cuts: set[Edge]) -> Key:
    """The key, without what would draw a cut-out away from the edges that it stands against."""
    if not cuts:
        return key
    values: dict[str, float] = {"rotation": 0} if key.rotation else {}
    values |= {"scale": max(key.scale, 1)} if key.scale is not None else {}
    for name, (low, high) in {"x": ("left", "right"), "y": ("top", "bottom")}.items():
        if (shift := getattr(key, name)) and not cuts.isdisjoint((low, high)):
            values[name] = max(shift, 0) * (1 if high in cuts else -1)
    return key.model_copy(update=values)


def _changed(part: S, **values: Any) -> S:
    """Validated, so that boxes are rounded as a plan's file has them."""
    return part.model_validate(vars(part) | values)
