"""How things move: words in and out, one clip into the next, and an act into black."""

from collections.abc import Sequence
from typing import Any

from promovid.design.scenes import Booking
from promovid.formats.layers import BOX_DECIMALS, Easing, Key
from promovid.formats.look import Look, Motion
from promovid.formats.plan import Transition
from promovid.formats.storyboard import CARD, FILM, QUOTE
from promovid.planning.target import Target

REST = {"x": 0, "y": 0, "scale": 1, "rotation": 0, "opacity": 1}
JOLTS = ((0, 0), (-0.5, 1), (0.6, -0.6), (-0.35, 0.3), (0.15, -0.15), (0, 0))
JOLT_SECONDS = 1 / 24
# A shot shorter than this many transitions is cut to, and cut from.
MIN_TRANSITIONS_A_SHOT = 3
# Where a trailer's acts end, as shares of it before its title.
ACT_ENDS, ACT_REACH = (0.3, 0.68), 0.1
MIN_SECONDS_FOR_ACTS, MIN_DIPPED_SECONDS = 25, 1.2


def keys(
    enter: Motion | None, leave: Motion | None, *, frames: int, target: Target, opacity: float = 1
) -> tuple[Key, ...]:
    """For a layer of so many frames. It has begun to enter on its first, and shows on its last.

    It rests at that `opacity`.
    """
    needed = sum(motion.seconds for motion in (enter, leave) if motion) * float(target.fps)
    rate = float(target.fps) * min(frames / (needed or 1), 1)
    found: list[Key] = []
    if enter:
        away, rest = _poses(enter, target, opacity)
        arrival = round(enter.seconds * rate - 1, 2)
        found += [Key(frame=-1, **away), Key(frame=arrival, easing=enter.easing, **rest)]
        found += _shaken(enter.shake, arrival, rate, target) if enter.shake else ()
    if leave:
        away, rest = _poses(leave, target, opacity)
        found.append(Key(frame=-round(leave.seconds * rate, 2), from_end=True, **rest))
        found.append(Key(frame=0, from_end=True, easing=leave.easing, **away))
    if opacity < 1 and all(key.opacity is None for key in found):
        found.append(Key(frame=0, opacity=opacity))
    return tuple(found)


def drifted(drift: Motion | None, others: Sequence[Key], *, target: Target) -> tuple[Key, ...]:
    """Keys that take a layer from rest, once its `others` have brought it there, to `drift`."""
    if not drift:
        return ()
    away, rest = _poses(drift.changed(opacity=None, reveal=None), target, 1)
    is_entered = {name for key in others for name in rest if getattr(key, name) is not None}
    start = Key(frame=0, **{name: rest[name] for name in rest if name not in is_entered})
    return start, Key(frame=0, from_end=True, easing=drift.easing, **away)


def pushed(booking: Booking, kick: Motion | None, *, start: int, fps: float) -> tuple[Key, ...]:
    """The scene's push and its kicks on beats, for a layer that starts so late in the shot.

    It never goes beyond the layer's box, and so keeps to the safe area.
    """
    push, frames = booking.scene.push, booking.frames
    peak = (kick and kick.scale) or 1
    marks: list[tuple[float, float, Easing]] = [(0, 1, "linear")]
    for beat, settled in ((b, b + kick.seconds * fps) for b in booking.beats[1:] if kick):
        if beat - 1 > marks[-1][0] and settled < frames:
            marks += [(beat - 1, 1, "linear"), (beat, peak, "linear"), (settled, 1, "snap")]
    most = (1 + push) * max(peak, 1)
    return tuple(
        Key(frame=round(at - start, 2), push=round(scale / most, BOX_DECIMALS), easing=easing)
        for at, kicked, easing in (*marks, (frames, 1, "linear"))
        if push or kick
        for scale in [kicked * (1 + push * at / frames)]
    )


def transitions(
    bookings: Sequence[Booking],
    wanted: Sequence[Transition | None],
    spare: Sequence[tuple[float, float]],
    *,
    in_a_row: bool,
) -> list[Transition | None]:
    """Into each shot: what is `wanted` after the one before, if there is time for it.

    `spare` are the frames that each shot's footage has before and after it. Transitions that mark
    topics do not come `in_a_row`, or they would mark nothing.
    """
    found: list[Transition | None] = [None]
    for one, join in enumerate(wanted):
        is_due = (
            join
            and (in_a_row or not found[-1])
            and min(b.frames for b in bookings[one : one + 2])
            >= MIN_TRANSITIONS_A_SHOT * join.frames
            and min(spare[one][1], spare[one + 1][0]) >= join.handle
        )
        found.append(join if is_due else None)
    return found


def dips(
    bookings: Sequence[Booking], bars: Sequence[int], look: Look, fps: float
) -> dict[Booking, int]:
    """The frames of fade for the shots that end an act: long ones, best on a bar line.

    The next act then cuts in on the beat. A card is a dip already.
    """
    titles = (booking.start_frame for booking in bookings if booking.is_title)
    body = max(titles, default=bookings[-1].end_frame)
    found = {}
    for share in ACT_ENDS if body >= MIN_SECONDS_FOR_ACTS * fps else ():
        near = [
            booking for booking in bookings if abs(booking.end_frame / body - share) <= ACT_REACH
        ]
        costs = {
            b: abs(b.end_frame / body - share) + ACT_REACH / 2 * (b.end_frame not in bars)
            for b in near
            if b.scene_name == FILM and not b.shot.line and b.frames >= MIN_DIPPED_SECONDS * fps
        }
        if costs and all(booking.scene_name not in (CARD, QUOTE) for booking in near):
            found[min(costs, key=costs.__getitem__)] = round(look.dip_seconds * fps)
    return found


def _shaken(reach: float, arrival: float, rate: float, target: Target) -> list[Key]:
    """Jolts that die away, from rest to rest. `rate` is frames a second."""
    x, y = (reach * target.short_side / side for side in (target.width, target.height))
    return [
        Key(
            frame=round(arrival + number * JOLT_SECONDS * rate, 2),
            x=round(across * x, BOX_DECIMALS),
            y=round(down * y, BOX_DECIMALS),
        )
        for number, (across, down) in enumerate(JOLTS)
    ]


def _poses(motion: Motion, target: Target, opacity: float) -> tuple[dict[str, Any], dict[str, Any]]:
    """The values that the motion names, away and at rest."""
    units = {"x": target.short_side / target.width, "y": target.short_side / target.height}
    given = {name: value for name in REST if (value := getattr(motion, name)) is not None}
    away = {name: round(value * units.get(name, 1), BOX_DECIMALS) for name, value in given.items()}
    return away, {name: (REST | {"opacity": opacity})[name] for name in away}
