"""A timed storyline becomes a plan: words, moves, transitions and reasons."""

from itertools import pairwise
from typing import Any

import numpy as np

from promovid.formats.plan import Clip, Logo, Span, Text, Transition
from promovid.planning.promo.casting import TEXT_PANEL
from promovid.planning.promo.edit import Edit
from promovid.planning.promo.layout import Layout
from promovid.planning.promo.palette import Palette
from promovid.planning.promo.schedule import Booking, available_frames
from promovid.planning.promo.staging import Stager
from promovid.planning.promo.supply import Brief
from promovid.planning.promo.words import Block

TRANSITION_SECONDS = 0.27
# A shot shorter than this many transitions is cut to, and cut from.
MIN_TRANSITIONS_PER_SHOT = 3
# Moves keep about one speed, so a long shot travels further; but only within these bounds.
MOVE_SECONDS, MOVE_SCALE_RANGE = 1.8, (0.5, 1.5)


def assemble(
    brief: Brief, edit: Edit, palette: Palette, variant: int
) -> tuple[list[Clip], list[Text | Logo]]:
    bookings, target = edit.bookings, brief.target
    stager = Stager(brief.stock, brief.cast.items, bookings, palette)
    transitions = _transitions(brief, bookings)
    handles = [transition.handle if transition else 0 for transition in (*transitions, None)]
    clips: list[Clip] = []
    overlays: list[Text | Logo] = []
    for index, booking in enumerate(bookings):
        mark = brief.mark if index in (0, len(bookings) - 1) else None
        block = Block(booking.lines, mark, brief.count_lines)
        neighbours = [other.take.item for other in bookings[max(index - 1, 0) : index + 2]]
        laid = stager.lay_out(booking, block, neighbours)
        first, *others = _layers(
            brief, bookings, index, laid, stager, index + variant + brief.settings.seed
        )
        before, after = handles[index : index + 2]
        details = {
            "start_frame": booking.start,
            "frames": booking.frames,
            "source_start": _source_start(booking, before, after, brief),
            "layers": others,
            "transition": transitions[index],
            "role": booking.role,
            "topic": booking.take.scene.topic,
            "why": _why(brief, booking),
        }
        if laid.has_panel or others:
            details["background"] = stager.background(laid)
        clips.append(Clip.model_validate(first | details))
        if laid.words_area:
            ground = palette.accent if laid.has_panel else stager.backdrop(booking.take.item)
            span = Span(start_frame=booking.start + before, frames=booking.frames - before - after)
            stays = (laid.has_panel and not after) or booking is bookings[-1]
            overlays += block.overlays(laid.words_area, ground, span, palette, target, stays=stays)
    return clips, overlays


def _transitions(brief: Brief, bookings: list[Booking]) -> list[Transition | None]:
    """Cuts within a topic, and the preset's transition between topics."""
    kind, fps = brief.settings.transition, brief.target.fps
    frames = 2 * max(round(TRANSITION_SECONDS * fps / 2), 1)

    def has_room(booking: Booking) -> bool:
        has_handles = booking.frames + frames <= available_frames(booking.take.item, fps)
        return has_handles and booking.frames >= MIN_TRANSITIONS_PER_SHOT * frames

    found: list[Transition | None] = [None]
    for before, after in pairwise(bookings):
        changes = before.take.scene.topic != after.take.scene.topic
        # One after another they stop marking anything.
        is_due = changes and not found[-1] and has_room(before) and has_room(after)
        found.append(Transition(kind=kind, frames=frames) if kind != "cut" and is_due else None)
    return found


def _layers(
    brief: Brief, bookings: list[Booking], index: int, laid: Layout, stager: Stager, turn: int
) -> list[dict[str, Any]]:
    booking, settings = bookings[index], brief.settings
    is_run = booking.role == "colourway"
    run = [other for other in bookings if other.role == "colourway"] if is_run else [booking]
    start, frames = run[0].start, run[-1].end - run[0].start
    amount = settings.motion * float(
        np.clip(float(frames / brief.target.fps) / MOVE_SECONDS, *MOVE_SCALE_RANGE)
    )
    layers = []
    for number, pane in enumerate(laid.panes):
        kind = settings.moves[(turn + number) % len(settings.moves)]
        if pane.item.features.window or pane.item.features.text >= TEXT_PANEL:
            kind = "hold"  # footage has its own motion, and print is read best at rest
        elif kind != "hold" and booking.role in ("opening", "colourway", "closing"):
            kind = "pull" if (booking.role == "closing") != (number > 0) else "push"
        crops = pane.room.move(kind, amount, reverse=turn // 2 % 2 == 1) if pane.room else None
        easing = "out" if booking.role == "closing" else "smooth"
        if crops and is_run:  # one unbroken move, under which only the colour changes
            first, last = (
                crops[0].toward(crops[1], (at - start) / frames)
                for at in (booking.start, booking.end - 1)
            )
            crops, easing = (first, last), "linear"
        layers.append(stager.layer(pane, crops, has_panel=laid.has_panel) | {"easing": easing})
    return layers


def _source_start(booking: Booking, before: int, after: int, brief: Brief) -> float:
    """Centred on a window's best frame, as far as the window and the handles allow."""
    features, fps = booking.take.item.features, float(brief.target.fps)
    if not features.window:
        return 0
    latest = features.window.end - (booking.frames + after) / fps
    centred = features.best_time - booking.frames / fps / 2
    return round(max(min(centred, latest), features.window.start + before / fps), 4)


def _why(brief: Brief, booking: Booking) -> str:
    item, choices = booking.take.item, brief.choices
    scores = f"aesthetics {item.features.aesthetics:.2f}, arousal {item.features.arousal:.2f}"
    if booking.take.spots:
        return "a close-up on sharp detail"
    if item in choices.pinned:
        return "pinned"
    if booking.role == "colourway":
        return "one of the same photo's colours"
    if booking.role == "opening":
        return f"opens on a strong view ({scores})"
    if booking.role == "closing":
        return "closes on the best view of the product"
    return f"in the most persuasive run of topic {booking.take.scene.topic} ({scores})"
