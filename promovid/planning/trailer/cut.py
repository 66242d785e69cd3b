"""One cut of a trailer: a timeline that the footage can fill, and a take for each slot."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction
from functools import partial

from promovid.analysis.film.refine import Take
from promovid.analysis.music.features import MusicFeatures
from promovid.formats.settings import TrailerSettings
from promovid.planning.rhythm.choice import Playing, caveat
from promovid.planning.rhythm.cuts import MAX_TITLE_STRETCH
from promovid.planning.rhythm.flurry import quick_share
from promovid.planning.rhythm.montage import Timeline, trailer_timeline
from promovid.planning.target import Target
from promovid.planning.trailer.costs import Judge
from promovid.planning.trailer.ending import (
    Ending,
    ending_of,
    ending_slots,
    line_seconds,
    longest_ending,
)
from promovid.planning.trailer.fixtures import LOGO_SECONDS, Fixture, logo_fixtures
from promovid.planning.trailer.rules import CONCESSIONS, TWIN, Bounds, Leniency, leniencies, sift
from promovid.planning.trailer.slots import Act, Slot, Slotting
from promovid.span import OVERLAP_SLACK, overlaps

# No rule yields for a trailer that has this share of its length.
ENOUGH_OF_WANTED = 0.75
# Nor does one that keeps this share of the shots. Shots are compared, not lengths, which go in
# steps of whole bars: the music would tip the choice.
ENOUGH_OF_SHOTS = 0.85
MIN_DISTINCT_SHOTS, MAX_TWINS_A_SHOT = 3, 3
# A trailer that lacks shots may lose this much of its pace, and is then shortened step by step.
MIN_PACE_SHARE, SHORTENING = 0.8, 0.88
# Nor may it lose more than the rest of its flurry.
MIN_FLURRY_SHARE = 0.6
# With fewer shots than this, none can be spared for a flash.
MIN_SHOTS_FOR_FLURRY = 8
MIN_TRAILER_SECONDS, MIN_LINES = 2.0, 3
# Of look-alikes the longer is worth more, because it fits more slots.
LENGTH_APPEAL_A_SECOND = 0.25
OPENINGS: dict[str, Act] = {"wide": "establishing", "action": "cold open", "any": "set-up"}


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
    slots: list[Slot]
    pool: list[Take]
    dropped: dict[Take, str]
    leniency: Leniency
    pace_loss: PaceLoss
    shortened: bool  # for want of shots, not of music

    @property
    def lines(self) -> int:
        return sum(bool(slot.fixture and slot.fixture.cue) for slot in self.slots)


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
    title: str = ""
    closing: Fixture | None = None
    """The last line, which comes after the title if there is room."""

    @property
    def every_fixture(self) -> list[Fixture]:
        return [*self.fixtures, *filter(None, [self.closing])]

    def ending(self, seconds: float) -> Ending:
        needed = line_seconds(self.closing)
        return ending_of(self.settings, seconds, has_title=bool(self.title), line_seconds=needed)


def lay_out(brief: Brief) -> Cut | None:
    """The longest cut that the footage fills, under the strictest rules that leave enough."""
    target = brief.target
    frames = _timeline(brief, target.seconds, brief.ending(target.seconds))().cuts[-1]
    seconds = float(frames / target.fps)
    # A length that is not binding yields before the pace does.
    retreats = RETREATS if target.exact else RETREATS[-len(PaceLoss) :]
    cut = next(filter(None, (_strictest_cut(brief, *step, seconds) for step in retreats)), None)
    lines = [fixture for fixture in brief.every_fixture if fixture.cue and not fixture.is_asked_for]
    if lines and not cut:
        others = [fixture for fixture in brief.fixtures if fixture not in lines]
        return lay_out(replace(brief, fixtures=others, closing=None))
    wanted = min(len(lines), MIN_LINES)
    if cut and cut.shortened and cut.lines < wanted:
        # A film that is nearly all talk has few shots to spare, and its lines matter more.
        plainer = (
            _longest_cut(brief, leniency, pace_loss, seconds)
            for leniency in (Leniency.SCENERY, Leniency.LOOK_ALIKES)
            for pace_loss in PaceLoss
        )
        return max([cut, *filter(None, plainer)], key=lambda each: min(each.lines, wanted))
    return cut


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
    taken = [fixture.take for fixture in brief.every_fixture if fixture.take]
    # A line that is heard elsewhere is not then seen unheard.
    said = [fixture.cue[:2] for fixture in brief.every_fixture if fixture.cue]
    takes = [take for take in brief.takes if not any(overlaps(take.span, span) for span in said)]
    pool, dropped = sift(
        by_appeal(takes, brief.judge), brief.bounds, leniency, taken, brief.judge.ratio
    )
    room = sum(take.seconds for take in pool) + sum(f.seconds[2] for f in brief.every_fixture)
    tries = list(_lengths(target, full_seconds))
    for asked in tries:
        seconds = min(asked, full_seconds)
        ending = brief.ending(seconds)
        if seconds - MAX_TITLE_STRETCH * ending.seconds - LOGO_SECONDS[2] > room:
            continue
        for timeline in _timelines(brief, _timeline(brief, asked, ending), pace_loss, len(pool)):
            if slots := _slots(brief, timeline, ending, pool):
                frames = round(full_seconds * target.fps)
                shortened = asked < target.seconds and timeline.cuts[-1] < frames
                return Cut(timeline, slots, pool, dropped, leniency, pace_loss, shortened)
    return None


def _lengths(target: Target, full_seconds: float) -> Iterator[float]:
    seconds, least = target.seconds, max(target.min_seconds, MIN_TRAILER_SECONDS)
    yield seconds
    while not target.exact and seconds > least:
        seconds = max(seconds * SHORTENING, least)
        if seconds < full_seconds:
            yield seconds


def _timeline(brief: Brief, asked: float, ending: Ending) -> partial[Timeline]:
    settings, target = brief.settings, brief.target
    return partial(
        trailer_timeline,
        brief.music,
        replace(target, seconds=asked),
        opening_shot_seconds=settings.opening_shot_seconds,
        climax_shot_seconds=settings.climax_shot_seconds,
        title_seconds=ending.seconds,
        montage=settings.montage,
        playing=Playing.of(settings, brief.variant),
    )


def _timelines(
    brief: Brief, timeline: partial[Timeline], pace_loss: PaceLoss, takes: int
) -> Iterator[Timeline]:
    """A pace that is kept may still be a little slower than wanted."""
    settings = brief.settings
    most = takes + sum(bool(fixture.take or fixture.card) for fixture in brief.fixtures) + 1
    flurry = settings.flurry * (most > MIN_SHOTS_FOR_FLURRY)
    if pace_loss == PaceLoss.KEPT:
        yield (wanted := timeline(flurry=flurry))
        if most >= MIN_PACE_SHARE * (1 - flurry / 4) * len(wanted.slots):
            # A button and the recutting for lines may need a shot or two more.
            counts = range(min(most, len(wanted.slots) - 1), max(most - 3, 1), -1)
            thinner = (timeline(max_slots=count, flurry=flurry) for count in counts)
            yield from (t for t in thinner if _quick(t) >= MIN_FLURRY_SHARE * _quick(wanted))
        return
    even = (settings.opening_shot_seconds + settings.climax_shot_seconds) / 2
    for count in range(most, max(most - 3, 1), -1):
        if pace_loss == PaceLoss.SLOWED:
            yield timeline(max_slots=count, flurry=flurry / 2)
            yield timeline(max_slots=count, flurry=0)
        else:
            yield timeline(
                max_slots=count, flurry=0, opening_shot_seconds=even, climax_shot_seconds=even
            )


def _slots(
    brief: Brief, timeline: Timeline, ending: Ending, pool: Sequence[Take]
) -> list[Slot] | None:
    """All of a trailer's slots, if what was asked for has room and the takes can fill the rest."""
    if len(timeline.cuts) < 3:
        return None
    settings, fps, total = brief.settings, brief.target.fps, timeline.cuts[-1]
    closing = brief.closing if ending.button >= line_seconds(brief.closing) else None
    most = longest_ending(ending, settings, closing)
    slotting = Slotting(
        timeline, fps, max_ending_frames=max(int(min(most.seconds * fps + 1e-6, total)), 1)
    )
    for logo in logo_fixtures(settings.logo, float(total / fps)):
        slotting.reserve(logo)
    for fixture in brief.fixtures if closing else brief.every_fixture:
        if not slotting.reserve(fixture) and fixture.is_asked_for:
            return None
    if settings.opening == "wide" and (wide := brief.judge.establishing(pool)):
        slotting.open_within(_frames_of(wide, fps))
    lengths = [_frames_of(take, fps) for take in pool]
    last = ending_slots(ending, most, timeline, slotting.title_frame, closing)
    if last and slotting.suit(lengths, others=[slot.frames for slot in last if slot.is_open]):
        return [*slotting.finished(OPENINGS[settings.opening]), *last]
    return None


def _quick(timeline: Timeline) -> float:
    return quick_share(timeline.cuts, float(timeline.passage.fps)) if timeline.flurry else 0


def _frames_of(take: Take, fps: Fraction) -> int:
    return math.floor((take.seconds + OVERLAP_SLACK / 2) * fps)
