"""A dressed scene's layers, from the bottom up: its wash or scrim, its lights and its words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from promovid.design import motion
from promovid.design.ads.block import Rows, SetRow
from promovid.design.ads.sheet import Sheet
from promovid.design.cards.inks import BLACK, SCRIM_OPACITY, CardInks
from promovid.design.cards.rows import ink_box, set_rows
from promovid.design.palette import Palette
from promovid.design.scenes import Booking
from promovid.formats.dressings import Dressing, Light
from promovid.formats.layers import MIN_BOX_SIDE, Fade, Key, Layer, Picture, Shape, Text, Wash
from promovid.formats.look import Look, Motion
from promovid.geometry import Box
from promovid.planning.target import Target

# A wash shows the frame this far into its shot, which is clear of the cut even in a short one.
WASH_LEAD_SECONDS = 0.2
# However many lines or words come in turn, and however late a row is meant to come, all have
# begun by this share of the shot.
ARRIVAL_SHARE = 0.4
LINE_SECONDS = 0.3
# A scrim thins out over this length above the words.
SCRIM_DEPTH = 0.4
# A soft light over the whole frame is this much larger, so that it reaches the corners.
BLOOM_SCALE = 1.4
# Of the frame's side. A plan holds no thinner box, once it is rounded.
MIN_LIGHT_SHARE = 2 * MIN_BOX_SIDE
# A shorter card has no such light, so that a run of cards stays under three flashes a second.
MIN_FLASHED_SECONDS = 0.5


@dataclass(frozen=True)
class Dresser:
    look: Look
    target: Target
    palette: Palette
    font: Path | None
    booking: Booking
    dressing: Dressing
    ground: str | None
    """None if a picture is."""
    stays: bool
    """Whether its words are still there on its last frame."""

    def layers(self) -> list[Layer]:
        if not self.booking.wordings:
            return [*self._wash()]
        words = [self._row(number, row) for number, row in enumerate(self._rows.rows)]
        if not self.ground:
            return [*self._scrim(), *words]
        lights = (layer for light in self.dressing.lights for layer in self._light(light))
        return [*self._wash(), *lights, *words]

    @cached_property
    def _sheet(self) -> Sheet:
        return Sheet(self.target)

    @cached_property
    def _inks(self) -> CardInks:
        return CardInks(self.palette, self.ground, self.dressing.wash)

    @cached_property
    def _rows(self) -> Rows:
        setting = self.dressing, self._sheet, self.look.spacing, self.font
        return set_rows(self.booking.wordings, *setting, is_low=not self.ground)

    def _motion(self, name: str | None) -> Motion | None:
        return self.look.motions.get(name or "")

    def _wash(self) -> Iterator[Shape]:
        shot, grade = self.booking.scenery, self._inks.wash
        if grade and self.ground and shot and shot.source:
            at = round((shot.start or 0) + WASH_LEAD_SECONDS, 3)
            yield Shape(colour=self.ground, wash=Wash(source=shot.source, at=at, **dict(grade)))

    def _scrim(self) -> Iterator[Shape]:
        """From the frame's foot, and at full strength wherever there are bare words."""
        bare = [ink_box(row) for row in self._rows.rows if row.text and not row.text.plate]
        if bare:
            box = self._sheet.frame._replace(top=bare[0].top - SCRIM_DEPTH)
            yield Shape(
                box=self._sheet.fractions(box),
                colour=BLACK,
                fades=(Fade(edge="top", depth=round(SCRIM_DEPTH / box.height, 4)),),
                keys=(Key(frame=0, opacity=SCRIM_OPACITY),),
            )

    def _light(self, light: Light) -> Iterator[Shape]:
        if not (box := self._place_of(light)):
            return
        start = self._start(1) if light.at == "between" else 0
        enter, frames = self._motion(light.enter), self.booking.frames - start
        leave = self._leave(self._rows.rows[0]) if light.opacity else None
        keys = motion.keys(enter, leave, frames=frames, target=self.target, opacity=light.opacity)
        drift = motion.drifted(self._motion(light.drift), keys, target=self.target)
        yield Shape(
            box=self._sheet.fractions(box),
            colour=self._inks.light(light.colour),
            fades=(Fade(edge="round"),) * light.soft,
            start_frame=start,
            keys=(*keys, *drift, *(() if light.at == "frame" else self._camera(start))),
        )

    def _place_of(self, light: Light) -> Box | None:
        rows, frame = self._rows.rows, self._sheet.frame
        if light.at == "frame":
            if self.booking.frames < MIN_FLASHED_SECONDS * self.target.fps:
                return None
            return frame.scaled(BLOOM_SCALE) if light.soft else frame
        if light.at == "between" and not rows[1:]:
            return None
        first = ink_box(rows[0])
        gap = ink_box(rows[1]).top - first.bottom if rows[1:] else self.dressing.gap
        y = first.top - gap / 2 if light.at == "above" else first.bottom + gap / 2
        width = min(max(light.width, MIN_LIGHT_SHARE * frame.width), 2 * frame.width)
        return Box.around(
            frame.centre[0], y, width, max(light.height, MIN_LIGHT_SHARE * frame.height)
        )

    def _row(self, number: int, row: SetRow) -> Layer:
        box, timed = self._sheet.fractions(row.box), self._timed(number, row)
        if row.text:
            return self._inked(row, row.text).checked(box=box, **timed)
        logo = Path(row.wording.content)
        plate = self._inks.logo_plate(logo)
        return Picture(source=logo, logo=True, box=box, plate=plate, **timed)

    def _inked(self, row: SetRow, text: Text) -> Text:
        style, inks = row.wording.style, self._inks
        colour = inks.accent() if style.paint == "emphasis" else inks.ink
        if text.stagger:
            text = text.changed(stagger=text.stagger.changed(frames=self._step(row)))
        if text.plate:
            return text.changed(plate=colour, colour=inks.on(colour))
        return text.changed(
            colour=colour,
            emphasis=text.emphasis and text.emphasis.changed(colour=inks.accent()),
            sheen=inks.accent(style.sheen) if style.sheen and inks.is_as_designed else None,
            shadow=text.shadow and inks.glow(text.shadow),
        )

    def _timed(self, number: int, row: SetRow) -> dict[str, Any]:
        style, start, frames = row.wording.style, self._start(number), self.booking.frames
        enter, leave = self._motion(style.enter), self._leave(row)
        keys = motion.keys(enter, leave, frames=frames - start, target=self.target)
        return {
            "start_frame": start,
            "keys": (*keys, *self._camera(start)),
            "motion": style.enter,
        }

    def _start(self, number: int) -> int:
        """A row's delay counts from the last line or word of the first. No card starts bare."""
        rows = self._rows.rows
        if self.ground and not number:
            return 0
        delay = rows[number].wording.row.delay * float(self.target.fps)
        wait = self._arrival(rows[0]) if number else 0
        return int(min(wait + delay, ARRIVAL_SHARE * self.booking.frames))

    def _leave(self, row: SetRow) -> Motion | None:
        return None if self.stays else self._motion(row.wording.style.leave)

    def _camera(self, start: int) -> tuple[Key, ...]:
        kick = self._motion(self.dressing.beat)
        return motion.pushed(self.booking, kick, start=start, fps=float(self.target.fps))

    def _arrival(self, row: SetRow) -> float:
        """The frame at which its last line or word begins to enter."""
        measured = row.measured if row.wording.style.stagger else None
        return self._step(row) * (len(measured.parts) - 1) if measured else 0

    def _step(self, row: SetRow) -> float:
        """Frames from part to part. Words come on beats, or on halves or quarters of beats."""
        beats, parts = self.booking.beats, len(row.measured.parts) if row.measured else 1
        room = ARRIVAL_SHARE * self.booking.frames / max(parts - 1, 1)
        if row.wording.style.stagger == "line" or not beats[1:]:
            return round(min(LINE_SECONDS * float(self.target.fps), room), 2)
        step = beats[-1] / (len(beats) - 1)
        while step > room:
            step /= 2
        return round(step, 2)
