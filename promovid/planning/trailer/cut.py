"""One cut of a trailer: a timeline that the footage can fill, and a take for each slot."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np

from promovid.analysis.film.refine import Take
from promovid.analysis.music import Music
from promovid.planning.montage import Timeline, trailer_timeline
from promovid.planning.target import Target
from promovid.planning.trailer.cards import title_seconds
from promovid.planning.trailer.costs import Excerpt, Judge
from promovid.planning.trailer.rules import OVERLAP_SLACK, TWIN, Bounds, Leniency, leniencies, sift
from promovid.planning.trailer.slots import Fixture, Layout, Slot
from promovid.planning.trailer.trellis import cheapest_path
from promovid.settings import Settings

# A rule yields only if keeping it leaves less than both of these shares: of the length that was
# asked for, and of the story.
ENOUGH_OF_WANTED, ENOUGH_OF_STORY = 0.6, 0.25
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


@dataclass(frozen=True)
class Cut:
    timeline: Timeline
    slots: list[Slot]  # before the title
    pool: list[Take]
    dropped: dict[Take, str]
    leniency: Leniency
    shortened: bool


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
    music: Music | None
    settings: Settings
    target: Target
    variant: int


def lay_out(brief: Brief) -> Cut | None:
    """The longest cut that the footage fills, under the strictest rules that leave enough."""
    target = brief.target
    enough = min(ENOUGH_OF_WANTED * target.seconds, ENOUGH_OF_STORY * brief.bounds.story_end)
    best = cut = None
    for leniency in leniencies(brief.takes):
        if cut and leniency > Leniency.SCENERY and not _is_monotonous(cut):
            break
        cut = _longest_cut(brief, leniency)
        if cut and (not cut.shortened or cut.timeline.cuts[-1] >= enough * target.fps):
            return cut
        if cut and (best is None or cut.timeline.cuts[-1] > best.timeline.cuts[-1]):
            best = cut
    return best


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


def fixed_excerpt(fixture: Fixture, frames: int, fps: Fraction) -> Excerpt:
    """The part of a fixture's take that is centred on its line or moment."""
    take, cue, seconds = fixture.take, fixture.cue, float(frames / fps)
    assert take
    middle = (cue.start + cue.end) / 2 if cue else fixture.moment or sum(take.span) / 2
    start = max(min(middle - seconds / 2, take.end - seconds), take.start)
    return Excerpt.of(take, round(start, 6), seconds)


def _is_monotonous(cut: Cut) -> bool:
    """Whether the film is about one long shot, so that a shorter trailer would be no remedy."""
    twins = sum(why.startswith(TWIN) for why in cut.dropped.values())
    return len(cut.pool) < MIN_DISTINCT_SHOTS or twins > MAX_TWINS_A_SHOT * len(cut.pool)


def _longest_cut(brief: Brief, leniency: Leniency) -> Cut | None:
    target = brief.target
    taken = [fixture.take for fixture in brief.fixtures if fixture.take]
    pool, dropped = sift(by_appeal(brief.takes, brief.judge), brief.bounds, leniency, taken)
    lengths = [math.floor((take.seconds + OVERLAP_SLACK / 2) * target.fps) for take in pool]
    room = sum(take.seconds for take in pool) + sum(f.seconds[2] for f in brief.fixtures)
    for seconds in _lengths(target):
        if seconds - 1.6 * title_seconds(brief.settings, seconds) > room:
            continue
        for timeline in _timelines(brief, seconds, len(pool)):
            if (layout := _layout(brief, timeline)) and layout.suit(lengths):
                shortened = seconds < target.seconds
                return Cut(timeline, layout.finished(), pool, dropped, leniency, shortened)
    return None


def _lengths(target: Target) -> Iterator[float]:
    seconds, least = target.seconds, max(target.min_seconds, MIN_TRAILER_SECONDS)
    yield seconds
    while not target.exact and seconds > least:
        seconds = max(seconds * SHORTENING, least)
        yield seconds


def _timelines(brief: Brief, seconds: float, takes: int) -> Iterator[Timeline]:
    """At the wanted pace, then a little slower; if the length is binding, as slow as need be."""
    settings, target = brief.settings, brief.target
    timeline = partial(
        trailer_timeline,
        brief.music,
        fps=target.fps,
        seconds=seconds,
        exact=target.exact,
        opening_shot_seconds=settings.opening_shot_seconds,
        climax_shot_seconds=settings.climax_shot_seconds,
        title_seconds=title_seconds(settings, seconds),
        min_seconds=target.min_seconds,
        max_seconds=target.max_seconds,
        montage=settings.montage,
        music_start=settings.music_start,
        take=brief.variant,
    )
    yield (wanted := timeline())
    most = takes + len(brief.fixtures) + 1
    is_binding = target.exact or seconds <= max(target.min_seconds, MIN_TRAILER_SECONDS)
    if most > 1 and (is_binding or most >= MIN_PACE_SHARE * len(wanted.slots)):
        yield timeline(max_slots=most)
    if most > 1 and is_binding:
        even = (settings.opening_shot_seconds + settings.climax_shot_seconds) / 2
        yield timeline(max_slots=most, opening_shot_seconds=even, climax_shot_seconds=even)


def _layout(brief: Brief, timeline: Timeline) -> Layout | None:
    if len(timeline.cuts) < 3:
        return None
    fps, own_title = brief.target.fps, brief.settings.title_at
    most = int((own_title[1] - own_title[0]) * fps + 1e-6) if own_title else timeline.cuts[-1]
    layout = Layout(timeline, fps, max_title_frames=max(most, 1))
    for fixture in brief.fixtures:
        # A line of dialogue is a bonus; cards and included shots were asked for.
        if not layout.reserve(fixture) and not fixture.cue:
            return None
    return layout
