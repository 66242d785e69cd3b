"""One cut of a trailer: a timeline that the footage can fill, and a take for each slot."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from functools import partial

import numpy as np

from promovid.analysis.film.refine import Take
from promovid.analysis.music.features import MusicFeatures
from promovid.formats.settings import TrailerSettings
from promovid.planning.rhythm.choice import Playing, caveat
from promovid.planning.rhythm.montage import Timeline, trailer_timeline
from promovid.planning.rhythm.pacing import title_seconds
from promovid.planning.target import Target
from promovid.planning.trailer.costs import Excerpt, Judge
from promovid.planning.trailer.rules import CONCESSIONS, TWIN, Bounds, Leniency, leniencies, sift
from promovid.planning.trailer.slots import Fixture, Slot, Slotting
from promovid.planning.trailer.trellis import cheapest_path
from promovid.span import OVERLAP_SLACK

# No rule yields for a trailer that has this share of its length.
ENOUGH_OF_WANTED = 0.75
# Nor does one that keeps this share of the shots. Shots are compared, not lengths, which go in
# steps of whole bars: the music would tip the choice.
ENOUGH_OF_SHOTS = 0.85
MIN_DISTINCT_SHOTS, MAX_TWINS_A_SHOT = 3, 3
# A trailer that lacks shots may lose this much of its pace, and is then shortened step by step.
MIN_PACE_SHARE, SHORTENING = 0.8, 0.88
MIN_TRAILER_SECONDS = 2.0
# Of look-alikes the longer is worth more, because it fits more slots.
LENGTH_APPEAL_A_SECOND = 0.25
# A variant pays this for each earlier variant that used the take, and this to open as one did.
REUSE_COST, SAME_OPENING_COST = 0.7, 50.0
# The seed shakes costs by about this much: enough to change near ties and nothing else.
SEED_COST = 0.12


class PaceLoss(IntEnum):
    """What becomes of the pace where the length is binding."""

    KEPT = 0
    SLOWED = 1
    EVEN = 2


# Each loss is tried with the rules up to that leniency. Look-alikes show more than a slower pace.
RETREATS = (
    (PaceLoss.KEPT, Leniency.SCENERY),
    (PaceLoss.SLOWED, Leniency.SCENERY),
    *((pace_loss, Leniency.CAPTIONS) for pace_loss in PaceLoss),
)
PACE_NOTICES = {
    PaceLoss.SLOWED: "The film has few shots for this length, so the cut holds each for longer.",
    PaceLoss.EVEN: "The film has few shots for this length, so the pace does not quicken.",
}


@dataclass(frozen=True)
class Cut:
    timeline: Timeline
    slots: list[Slot]  # before the title
    pool: list[Take]
    dropped: dict[Take, str]
    leniency: Leniency
    pace_loss: PaceLoss
    shortened: bool  # for want of shots, not of music


@dataclass
class History:
    """What earlier variants used."""

    takes: list[Take] = field(default_factory=list)
    openings: list[Take] = field(default_factory=list)


@dataclass(frozen=True)
class Brief:
    """All that one cut is made from."""

    takes: Sequence[Take]
    fixtures: Sequence[Fixture]
    bounds: Bounds
    judge: Judge
    music: MusicFeatures | None
    settings: TrailerSettings
    target: Target
    variant: int


def lay_out(brief: Brief) -> Cut | None:
    """The longest cut that the footage fills, under the strictest rules that leave enough."""
    target = brief.target
    frames = _timeline(brief, target.seconds, target.seconds)().cuts[-1]
    seconds = float(frames / target.fps)
    # A length that is not binding yields before the pace does.
    retreats = RETREATS if target.exact else RETREATS[-len(PaceLoss) :]
    return next(filter(None, (_strictest_cut(brief, *step, seconds) for step in retreats)), None)


def title_length(settings: TrailerSettings, seconds: float) -> float:
    if settings.title_at:
        return min(settings.title_at[1] - settings.title_at[0], seconds / 2)
    return title_seconds(seconds, has_cta=bool(settings.cta))


def concessions(brief: Brief, cut: Cut, film_name: str) -> list[str]:
    """A notice for each way in which the cut is less than was asked for."""
    target, frames = brief.target, cut.timeline.cuts[-1]
    notices = [
        caveat(brief.music, target, cut.timeline.passage, brief.settings.music_start),
        CONCESSIONS.get(cut.leniency),
        PACE_NOTICES.get(cut.pace_loss),
    ]
    if cut.shortened:
        notices.append(
            f"{film_name} has good, different shots for a trailer of only "
            f"{float(frames / target.fps):.0f} s at this pace. "
            "A longer --duration may be filled with slower, weaker or similar shots."
        )
    return [notice for notice in notices if notice]


def by_appeal(takes: Sequence[Take], judge: Judge) -> list[Take]:
    return sorted(
        takes, key=lambda t: -judge.appeal(t) - LENGTH_APPEAL_A_SECOND * min(t.seconds, 4)
    )


def fill(
    slots: Sequence[Slot],
    pool: Sequence[Take],
    fixed: Mapping[int, Excerpt],
    judge: Judge,
    *,
    seed: tuple[int, ...],
    history: History,
) -> dict[int, Excerpt] | None:
    """An excerpt for each slot that has no fixture, by the slot's number, with those `fixed`."""
    free = [number for number, slot in enumerate(slots) if slot.fixture is None]
    if not free:
        return dict(fixed)
    costs = judge.costs(pool, [slots[number] for number in free])
    costs += np.random.default_rng(seed).normal(0, SEED_COST, len(pool)) * any(seed)
    costs += [REUSE_COST * history.takes.count(take) for take in pool]
    costs[0] += [SAME_OPENING_COST * history.openings.count(take) for take in pool]

    def excerpt(row: int, column: int) -> Excerpt:
        return judge.excerpt(pool[column], slots[free[row]].frames)

    for row, column in np.argwhere(np.isfinite(costs)).tolist():
        if before := fixed.get(free[row] - 1):
            costs[row, column] += judge.cut_cost(before, excerpt(row, column))
        if after := fixed.get(free[row] + 1):
            costs[row, column] += judge.cut_cost(excerpt(row, column), after)

    def edge(row: int, before: int, after: int) -> float:
        if free[row] != free[row - 1] + 1:
            return 0.0
        return judge.cut_cost(excerpt(row - 1, before), excerpt(row, after))

    path = cheapest_path(costs, edge)
    if path is None:
        return None
    history.takes += [pool[column] for column in path]
    history.openings.append(pool[path[0]])
    return {free[row]: excerpt(row, column) for row, column in enumerate(path)} | dict(fixed)


def fixed_excerpts(slots: Sequence[Slot], fps: Fraction) -> dict[int, Excerpt]:
    """The part of each fixture's take that is centred on its line or moment."""
    found = {}
    for number, slot in enumerate(slots):
        if (fixture := slot.fixture) and (take := fixture.take):
            cue, seconds = fixture.cue, float(slot.frames / fps)
            middle = (cue.start + cue.end) / 2 if cue else fixture.moment or sum(take.span) / 2
            start = max(min(middle - seconds / 2, take.end - seconds), take.start)
            found[number] = Excerpt.of(take, round(start, 6), seconds)
    return found


def _is_monotonous(cut: Cut) -> bool:
    """Whether the film is about one long shot, so that a shorter trailer would be no remedy."""
    twins = sum(why.startswith(TWIN) for why in cut.dropped.values())
    return len(cut.pool) < MIN_DISTINCT_SHOTS or twins > MAX_TWINS_A_SHOT * len(cut.pool)


def _strictest_cut(
    brief: Brief, pace_loss: PaceLoss, most: Leniency, full_seconds: float
) -> Cut | None:
    """`full_seconds` is how long the trailer would be with shots to spare."""
    best = cut = None
    for leniency in leniencies(brief.takes):
        if leniency > most or (cut and leniency > Leniency.SCENERY and not _is_monotonous(cut)):
            break
        cut = _longest_cut(brief, leniency, pace_loss, full_seconds)
        if cut and (best is None or _is_worth_a_rule(cut, best)):
            best = cut
        if best and best.timeline.cuts[-1] >= ENOUGH_OF_WANTED * full_seconds * brief.target.fps:
            break
    return best


def _is_worth_a_rule(lenient: Cut, strict: Cut) -> bool:
    fuller, barer = ((cut.timeline.cuts[-1], len(cut.slots)) for cut in (lenient, strict))
    return fuller > barer and len(strict.pool) < ENOUGH_OF_SHOTS * len(lenient.pool)


def _longest_cut(
    brief: Brief, leniency: Leniency, pace_loss: PaceLoss, full_seconds: float
) -> Cut | None:
    target = brief.target
    taken = [fixture.take for fixture in brief.fixtures if fixture.take]
    pool, dropped = sift(by_appeal(brief.takes, brief.judge), brief.bounds, leniency, taken)
    lengths = [math.floor((take.seconds + OVERLAP_SLACK / 2) * target.fps) for take in pool]
    room = sum(take.seconds for take in pool) + sum(f.seconds[2] for f in brief.fixtures)
    tries = list(_lengths(target, full_seconds))
    for asked in tries if pace_loss == PaceLoss.KEPT else tries[-1:]:
        seconds = min(asked, full_seconds)
        if seconds - 1.6 * title_length(brief.settings, seconds) > room:
            continue
        for timeline in _timelines(brief, _timeline(brief, asked, seconds), pace_loss, len(pool)):
            if (slotting := _slotting(brief, timeline)) and slotting.suit(lengths):
                shortened = asked < target.seconds and timeline.cuts[-1] < round(
                    full_seconds * target.fps
                )
                return Cut(
                    timeline, slotting.finished(), pool, dropped, leniency, pace_loss, shortened
                )
    return None


def _lengths(target: Target, full_seconds: float) -> Iterator[float]:
    seconds, least = target.seconds, max(target.min_seconds, MIN_TRAILER_SECONDS)
    yield seconds
    while not target.exact and seconds > least:
        seconds = max(seconds * SHORTENING, least)
        if seconds < full_seconds:
            yield seconds


def _timeline(brief: Brief, asked: float, seconds: float) -> partial[Timeline]:
    """Short music gives fewer `seconds` than were `asked` for."""
    settings, target = brief.settings, brief.target
    return partial(
        trailer_timeline,
        brief.music,
        replace(target, seconds=asked),
        opening_shot_seconds=settings.opening_shot_seconds,
        climax_shot_seconds=settings.climax_shot_seconds,
        title_seconds=title_length(settings, seconds),
        montage=settings.montage,
        playing=Playing.of(settings, brief.variant),
    )


def _timelines(
    brief: Brief, timeline: partial[Timeline], pace_loss: PaceLoss, takes: int
) -> Iterator[Timeline]:
    """A pace that is kept may still be a little slower than wanted."""
    settings, most = brief.settings, takes + len(brief.fixtures) + 1
    if pace_loss == PaceLoss.KEPT:
        yield (wanted := timeline())
        if most > 1 and most >= MIN_PACE_SHARE * len(wanted.slots):
            yield timeline(max_slots=most)
    elif most > 1 and pace_loss == PaceLoss.SLOWED:
        yield timeline(max_slots=most)
    elif most > 1:
        even = (settings.opening_shot_seconds + settings.climax_shot_seconds) / 2
        yield timeline(max_slots=most, opening_shot_seconds=even, climax_shot_seconds=even)


def _slotting(brief: Brief, timeline: Timeline) -> Slotting | None:
    if len(timeline.cuts) < 3:
        return None
    fps, own_title = brief.target.fps, brief.settings.title_at
    most = int((own_title[1] - own_title[0]) * fps + 1e-6) if own_title else timeline.cuts[-1]
    slotting = Slotting(timeline, fps, max_title_frames=max(most, 1))
    for fixture in brief.fixtures:
        # A line of dialogue is a bonus; cards and included shots were asked for.
        if not slotting.reserve(fixture) and not fixture.cue:
            return None
    return slotting
