"""From a product's stock of shots and its music to a timed storyline."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from promovid.errors import InputError
from promovid.planning.promo.pacing import paced, plan_timeline, with_enough_footage
from promovid.planning.promo.schedule import (
    Booking,
    book_run,
    run_slots,
)
from promovid.planning.promo.script import (
    middle_lines,
    with_words,
)
from promovid.planning.promo.sequence import choose_middle, rank_openers
from promovid.planning.promo.stock import Take
from promovid.planning.promo.supply import Brief, Supply, gather_supply
from promovid.planning.rhythm.montage import Timeline
from promovid.planning.storyline import CLOSE_UP


@dataclass(frozen=True)
class Edit:
    bookings: list[Booking]
    timeline: Timeline


def make_edit(brief: Brief, opening: Take | None, variant: int) -> Edit:
    supply = gather_supply(brief, opening)
    timeline = plan_timeline(brief, supply, variant)
    bookings = _book(brief, supply, timeline, variant)
    bookings = with_enough_footage(brief, supply, bookings, timeline.cuts[-1])
    bookings = _in_filmed_order(
        bookings, keeps_opening=bool(variant or brief.choices.first), brief=brief
    )
    bookings = with_words(bookings, brief.settings, brief.choices)
    return Edit(paced(brief, bookings, timeline), timeline)


def _book(brief: Brief, supply: Supply, timeline: Timeline, variant: int) -> list[Booking]:
    slots = len(timeline.slots)
    opening = supply.opening
    closing = supply.closing if slots > bool(opening) else None
    free = slots - bool(opening) - bool(closing)
    if not free and closing is opening and not brief.choices.last:  # or it would cut to itself
        others = rank_openers([take.item for take in supply.views], brief.stock)
        closing = brief.stock.views[others[0]] if others else closing
    required = [take for take in supply.views if take.item in brief.choices.required]
    if len(required) > free:
        raise InputError(
            f"{len(required)} included or captioned files do not fit between the opening and the "
            f"closing shot of {float(timeline.cuts[-1] / brief.target.fps):.1f} s. "
            "Give a longer --duration, or name fewer."
        )
    reserved = max(len(required), len(middle_lines(brief.settings, brief.choices)))
    spare = len(supply.views) + len(supply.close_ups)
    affordable = max(min(free - reserved, free // 2), free - spare, 0)
    for_run = min(run_slots(len(supply.colours)), affordable)
    free -= for_run
    # Real photos come first. Close-ups fill what is left, and give a listing of whole views detail.
    lacks_detail = free > len(required) + 2 and not any(
        brief.stock.is_detail(t.item) for t in supply.views
    )
    close_ups = supply.close_ups[: max(free - len(supply.views), 2 * lacks_detail)]
    seed = brief.settings.seed
    middle = choose_middle(
        [*supply.views, *close_ups],
        free,
        brief.curve,
        after=opening,
        required=required,
        rng=np.random.default_rng([seed, variant]) if seed or variant else None,
    )
    cuts = timeline.cuts
    shots = [(opening, "opening")] if opening else []
    shots += [(take, CLOSE_UP if take.spots else "shot") for take in middle]
    bookings = [Booking(*shot, cuts[i], cuts[i + 1]) for i, shot in enumerate(shots)]
    if for_run:
        span = cuts[len(shots)], cuts[len(shots) + for_run]
        bookings += book_run(supply.colours, *span, timeline, brief.target.fps)
    return bookings + ([Booking(closing, "closing", cuts[-2], cuts[-1])] if closing else [])


def _in_filmed_order(
    bookings: list[Booking], *, keeps_opening: bool, brief: Brief
) -> list[Booking]:
    """The windows of one clip swap places so that its time runs forward."""
    ordered = list(bookings)
    movable = range(keeps_opening, len(bookings) - bool(brief.choices.last))
    places: dict[Path, list[int]] = {}
    for index in movable:
        if bookings[index].take.item.features.window:
            places.setdefault(bookings[index].take.item.source, []).append(index)
    for own in places.values():
        takes = sorted(
            (bookings[index].take for index in own), key=lambda t: t.item.features.best_time
        )
        for index, take in zip(own, takes, strict=True):
            ordered[index] = replace(bookings[index], take=take)
    return ordered
