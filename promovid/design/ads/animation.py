"""A layer's key frames, from a look's motions and the shot's beats."""

import math
from dataclasses import dataclass
from typing import Any

from promovid.design.motion import REST
from promovid.design.scenes import Booking
from promovid.formats.layers import BOX_DECIMALS, Easing, Key
from promovid.formats.layouts import Moves
from promovid.formats.look import Look, Motion
from promovid.planning.target import Target

# What comes with the cut is under way by then, so that no frame shows a bare ground.
LEAD_SECONDS = 0.05
# A beat's kick peaks this soon after it.
ATTACK_SECONDS = 0.06
# A drift runs on under the transition that follows.
RUN_ON_SECONDS = 0.3
# However late a layer is meant to come, it shows for the rest of its shot.
MAX_DELAY_SHARE = 0.45
MAX_STEP_SECONDS = 0.33

Offsets = dict[str, float]


@dataclass(frozen=True)
class Animator:
    look: Look
    target: Target
    booking: Booking

    @property
    def fps(self) -> float:
        return float(self.target.fps)

    @property
    def is_poster(self) -> bool:
        """The first frame is the thumbnail, so nothing enters there."""
        return self.booking.start_frame == 0

    @property
    def accents(self) -> tuple[int, ...]:
        """The strong beats within the shot; or else its middle beat."""
        later = self.booking.beats[1:]
        middle = later[(len(later) - 1) // 2 :][:1]
        return tuple(beat for beat in self.booking.strong_beats if beat) or middle

    @property
    def step(self) -> float:
        """The frames of a beat, or of an even part of one, between things that arrive in turn."""
        beats, most = self.booking.beats, MAX_STEP_SECONDS * self.fps
        step = float(beats[1]) if len(beats) > 1 else most
        while step > most:
            step /= 2
        return step

    def timed(
        self,
        moves: Moves,
        *,
        delay: float = 0,
        cue: int | None = None,
        tilt: float = 0,
        em: float = 1,
        scales: tuple[float, float] = (0, math.inf),
    ) -> dict[str, Any]:
        """The keys of a layer that moves so, and what goes with them.

        It enters after a `delay` in frames, or at a `cue`, which holds on a poster too. Its drift
        keeps within `scales`.
        """
        enter, drift, beat = (
            self.look.motions.get(name or "") for name in (moves.enter, moves.drift, moves.beat)
        )
        if self.is_poster and not cue:
            enter, delay = None, 0
        start = cue or int(min(delay + 0.5, MAX_DELAY_SHARE * self.booking.frames))
        end = self.booking.frames + RUN_ON_SECONDS * self.fps - start
        marks: list[tuple[float, Offsets, Easing]] = [(0, {}, "linear")]
        if enter:
            first = -1 if start else -LEAD_SECONDS * self.fps
            away = self._offsets(enter, em if enter.clipped else 1)
            marks = [(first, away, "linear"), (first + enter.seconds * self.fps, {}, enter.easing)]
        for at in (accent - start for accent in self.accents):
            if beat and at - 1 >= marks[-1][0] and at + beat.seconds * self.fps < end:
                peak = at - 1 + min(ATTACK_SECONDS, beat.seconds / 2) * self.fps
                marks += [(at - 1, {}, "linear"), (peak, self._offsets(beat), "snap")]
                marks += [(at - 1 + beat.seconds * self.fps, {}, beat.easing)]
        travel = self._offsets(drift) if drift else {}
        last = min(1 + travel.get("scale", 0), scales[1])
        origin = max(last - travel.get("scale", 0), scales[0])
        travel |= {"scale": last - origin} if "scale" in travel else {}
        if travel and end > marks[-1][0]:
            marks.append((end, {}, "linear"))
        rest = {**REST, "reveal": 1, "rotation": tilt, "scale": origin}
        names = {*travel, *["rotation"] * bool(tilt)}.union(*(pose for _, pose, _ in marks))

        def key(frame: float, pose: Offsets, easing: Easing) -> Key:
            gone = max(frame, 0) / end
            values: dict[str, Any] = {
                name: _bounded(name, rest[name] + pose.get(name, 0) + gone * travel.get(name, 0))
                for name in names
            }
            return Key(frame=round(frame, 2), easing=easing, **values)

        return {
            "start_frame": start,
            "motion": moves.enter if enter else None,
            "keys": tuple(key(*mark) for mark in marks) if names else (),
            "clipped": bool(enter and enter.clipped and not (beat or drift or tilt)),
            "reveal_from": (enter and enter.reveal) or "left",
            "stepped": names.isdisjoint({"scale", "rotation"}) and not travel,
        }

    def _offsets(self, motion: Motion, unit: float = 1) -> Offsets:
        """How far each value that the motion names is from rest."""
        target = self.target
        units = {"x": target.short_side / target.width, "y": target.short_side / target.height}
        return {
            name: value * unit * units[name] if name in units else value - rest
            for name, rest in REST.items()
            if (value := getattr(motion, name)) is not None
        } | ({"reveal": -1} if motion.reveal else {})


def _bounded(name: str, value: float) -> float:
    value = min(value, 1) if name in ("opacity", "reveal") else value
    return round(value if name in ("x", "y", "rotation") else max(value, 0), BOX_DECIMALS)
