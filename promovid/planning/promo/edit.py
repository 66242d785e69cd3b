"""From a product's stock of shots and its music to a timed storyline."""

import math
from dataclasses import dataclass

import numpy as np

from promovid.analysis.items import Item
from promovid.analysis.music import Music
from promovid.errors import InputError
from promovid.planning.montage import Timeline, promo_timeline
from promovid.planning.promo.casting import Cast
from promovid.planning.promo.choices import Choices
from promovid.planning.promo.schedule import (
    Booking,
    available_frames,
    book_run,
    fit_footage,
    run_slots,
)
from promovid.planning.promo.sequence import choose_middle, rank_openers
from promovid.planning.promo.stock import Stock, Take
from promovid.planning.promo.words import LineCounter, Mark
from promovid.planning.storyline import CLOSE_UP
from promovid.planning.target import Target
from promovid.planning.wundt import WundtCurve
from promovid.settings import Settings

# With few shots each is held this much longer than the preset's pace; then the video ends sooner.
LONGEST_HOLD = 1.4
MIN_SECONDS = 4.0
# Details take less time to see than overviews: a late shot's length as a share of an early one's.
QUICKENING = 0.6
END_CARD_SECONDS, CLOSING_SECONDS = 3.0, 2.0
# Time to find a line, then to read it.
GLANCE_SECONDS, LETTERS_PER_SECOND, MAX_READING_SECONDS = 0.7, 22, 3.5


@dataclass(frozen=True)
class Brief:
    """All that the variants of one promo share."""

    cast: Cast
    stock: Stock
    choices: Choices
    music: Music | None
    settings: Settings
    curve: WundtCurve
    mark: Mark | None
    count_lines: LineCounter

    @property
    def target(self) -> Target:
        return self.stock.target

    @property
    def is_paper(self) -> bool:
        return self.settings.storyline == "paper"


@dataclass(frozen=True)
class Edit:
    bookings: list[Booking]
    timeline: Timeline


@dataclass(frozen=True)
class _Supply:
    opening: Take | None
    closing: Take | None
    views: list[Take]
    close_ups: list[Take]
    colours: list[Take]

    @property
    def takes(self) -> list[Take]:
        ends = [take for take in (self.opening, self.closing) if take]
        return [*ends, *self.views, *self.close_ups]

    @property
    def slots(self) -> int:
        return len(self.takes) + run_slots(len(self.colours))


def openings(brief: Brief) -> list[Take]:
    """The shots that a variant may open on, best first."""
    views = [brief.stock.views[item] for item in rank_openers(brief.cast.items, brief.stock)]
    if brief.is_paper:
        return views
    recolours = [item for group in brief.cast.colourways.values() for item in group[1:]]
    return (
        views + [brief.stock.views[i] for i in recolours] + brief.stock.close_ups(brief.cast.items)
    )


def make_edit(brief: Brief, opening: Take | None, variant: int) -> Edit:
    """Windows of footage too short for any slot are left out, and the rest is planned again."""
    items = list(brief.cast.items)
    shorter = 1.0
    while True:
        supply = _supply(brief, items, opening)
        timeline = _timeline(brief, supply, variant, shorter)
        booked = fit_footage(_book(brief, supply, timeline, variant), timeline, brief.target.fps)
        if isinstance(booked, list):
            return Edit(booked, timeline)
        if all(item.features.window for item in items) or booked.item in brief.choices.pinned:
            shorter *= 0.9
            if shorter < 0.2:
                raise InputError(
                    f"{booked.item.source}: has too little footage to fill "
                    f"{brief.target.seconds:g} s. Add photos or clips, or ask for less time."
                )
        else:
            items.remove(booked.item)
            opening = None if booked is opening else opening


def _supply(brief: Brief, items: list[Item], opening: Take | None) -> _Supply:
    views, choices = brief.stock.views, brief.choices
    ranked = rank_openers(items, brief.stock)
    opening = views[choices.first] if choices.first else opening
    closing = views[choices.last] if choices.last else None
    if brief.is_paper:
        return _Supply(opening, closing, _others(views, items, opening, closing), [], [])
    opening = opening or views[ranked[0]]
    # Only a photo may be seen twice.
    unused = (i for i in ranked if not (i.features.window and i is opening.item))
    closing = closing or next((views[item] for item in unused), None)
    if closing is opening and opening.item.features.window:
        closing = None
    close_ups = [take for take in brief.stock.close_ups(items) if take.spots != opening.spots]
    group: list[Item] = max(brief.cast.colourways.values(), key=len, default=[])
    # The run leads into the closing shot, whose colour it need not show.
    colours = [views[item] for item in group if views[item] not in (opening, closing)]
    middle = _others(views, items, opening, closing)
    middle = [take for take in middle if take not in colours or take.item in choices.required]
    if closing is opening and not (middle or close_ups or colours):
        closing = None
    return _Supply(opening, closing, middle, close_ups, colours)


def _others(views: dict[Item, Take], items: list[Item], *used: Take | None) -> list[Take]:
    return [views[item] for item in items if views[item] not in used]


def _timeline(brief: Brief, supply: _Supply, variant: int, shorter: float) -> Timeline:
    settings, target = brief.settings, brief.target
    slots = min(supply.slots, settings.max_shots or supply.slots)
    longest = max(map(len, [*settings.points, *brief.choices.captions.values(), ""]))
    reading = min(GLANCE_SECONDS + longest / LETTERS_PER_SECOND, MAX_READING_SECONDS)
    pace = max(settings.shot_seconds, reading if longest else 0)
    has_card = settings.title or settings.price or settings.cta or settings.logo
    closing = END_CARD_SECONDS if has_card else 0 if brief.is_paper else CLOSING_SECONDS
    seconds = target.seconds
    lengths = [available_frames(take.item, target.fps) / target.fps for take in supply.takes]
    footage = float(sum(lengths))
    if not target.exact:
        hold = pace if brief.is_paper else LONGEST_HOLD * pace
        held = sum(min(length, hold) if math.isinf(length) else length for length in lengths)
        held += hold * (supply.slots - len(lengths))
        held = held if brief.is_paper else max(held + max(closing - hold, 0), MIN_SECONDS)
        seconds = max(min(seconds, float(held), footage * shorter), target.min_seconds)
    # More, shorter slots make room for pinned shots, and for footage that cannot be held.
    needed = len(brief.choices.pinned) + 2 if brief.choices.pinned else 1
    pace = min(pace, max((seconds - closing) / needed, 0.5), float(np.median(lengths))) * shorter
    return promo_timeline(
        brief.music,
        fps=target.fps,
        seconds=seconds,
        exact=target.exact or (seconds < MIN_SECONDS and math.isfinite(footage)),
        shot_seconds=pace,
        quickening=1 if longest or brief.is_paper else QUICKENING,
        max_slots=slots,
        closing_seconds=min(closing, seconds / 3, *lengths[1:2]),
        min_seconds=target.min_seconds,
        max_seconds=max(min(target.max_seconds, footage * shorter), seconds),
        montage=settings.montage,
        music_start=settings.music_start,
        take=variant + settings.seed,
    )


def _book(brief: Brief, supply: _Supply, timeline: Timeline, variant: int) -> list[Booking]:
    slots = len(timeline.slots)
    opening = supply.opening
    closing = supply.closing if slots > bool(opening) else None
    free = slots - bool(opening) - bool(closing)
    required = [take for take in supply.views if take.item in brief.choices.required]
    if len(required) > free:
        raise InputError(
            f"{len(required)} included or captioned files do not fit between the opening and the "
            f"closing shot of {float(timeline.cuts[-1] / brief.target.fps):.1f} s. "
            "Give a longer --duration, or name fewer."
        )
    spare = len(supply.views) + len(supply.close_ups)
    for_run = min(
        run_slots(len(supply.colours)), max(min(free - len(required), free // 2), free - spare)
    )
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
