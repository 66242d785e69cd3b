"""Gathering a trailer's footage: survey, shortlist, refine."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from promovid.analysis.film.refine import Take, clear_of_transitions
from promovid.analysis.film.survey import Survey
from promovid.cue import Cue
from promovid.errors import InputError
from promovid.formats.settings import TrailerSettings
from promovid.planning.trailer import dialogue, rules
from promovid.planning.trailer.rules import MIN_TAKE_SECONDS, Bounds, Leniency
from promovid.planning.trailer.shortlist import (
    LONG_FILM_SECONDS,
    WINDOW_SECONDS,
    shortlist,
    window_count,
)
from promovid.planning.trailer.slots import Fixture
from promovid.span import Span, overlaps

# Up to this length every shot counts, and finding them all exactly costs little.
SHORT_FILM_SECONDS = 300
# A short film needs every shot of a window; a long one has other windows.
TAKES_A_WINDOW = 4
# With fewer usable takes than this for each second of trailer, the shortlist is lengthened once.
TAKES_A_SECOND, SECOND_LOOK = 0.5, 1.35
# The longest opening slot is about this many times the wanted length.
OPENING_SPREAD = 1.25
MAX_INCLUDED_SECONDS = 10.0
MIN_INCLUDED_SECONDS = 0.35
# The length wanted for a shot that is included by a single time.
MOMENT_SECONDS = 2.0


@dataclass(frozen=True)
class Film:
    """What is known of a film, and the ways to have more of it analysed."""

    path: Path
    survey: Survey
    refine: Callable[..., list[tuple[Take, ...]]]
    find_shots: Callable[[], Sequence[Span]]


@dataclass(frozen=True)
class Finds:
    takes: list[Take]
    included: list[Fixture]
    spoken: list[tuple[Cue, Take]]

    @property
    def every_take(self) -> list[Take]:
        included = (fixture.take for fixture in self.included if fixture.take)
        return [*self.takes, *included, *(take for _, take in self.spoken)]


def film_bounds(survey: Survey, settings: TrailerSettings) -> Bounds:
    spoiler_start = survey.story_end * (1 - settings.spoiler_guard)
    excluded = tuple((start, min(end, survey.duration)) for start, end in settings.exclude)
    return Bounds(survey.story_end, spoiler_start, excluded, settings.title_at)


def gather_footage(
    film: Film, settings: TrailerSettings, *, seconds: float, cues: Sequence[Cue]
) -> Finds:
    survey, bounds = film.survey, film_bounds(film.survey, settings)
    spans = ((start, min(end, survey.duration)) for start, end in settings.include)
    included = [_included(film, span, bounds) for span in spans]
    count = window_count(seconds, settings.variants)
    length = max(WINDOW_SECONDS, OPENING_SPREAD * settings.opening_shot_seconds)
    # A shorter film repeats its set-ups more, so it gets the longer shortlist at once.
    is_long = survey.duration > LONG_FILM_SECONDS
    most = 1 if is_long else TAKES_A_WINDOW
    shots = None
    if survey.duration <= SHORT_FILM_SECONDS:
        shots = clear_of_transitions(film.find_shots(), (0, survey.duration))
    for wanted in [count] * is_long + [round(SECOND_LOOK * count)]:
        windows = shortlist(survey, count=wanted, barred=bounds.barred, seconds=length, shots=shots)
        found = film.refine(windows, most=most, min_seconds=MIN_TAKE_SECONDS)
        takes = [bounds.trimmed(take) for window in found for take in window]
        limit = rules.text_limit(takes)
        takes = [rules.with_text_marked(take, limit) for take in takes]
        if len(rules.sift(takes, bounds, Leniency.NONE)[0]) >= TAKES_A_SECOND * seconds:
            break
    lines = dialogue.promising_lines(cues, bounds, dialogue.line_count(seconds))
    windows = [dialogue.window_of(cue) for cue in lines]
    found = film.refine(windows, most=1, min_seconds=dialogue.MIN_LINE_SECONDS)
    spoken = [
        (cue, rules.with_text_marked(take, limit))
        for cue, window in zip(lines, found, strict=True)
        for take in window
    ]
    return Finds(takes, _without_repeats(included), spoken)


def _included(film: Film, span: Span, bounds: Bounds) -> Fixture:
    """The shot at a moment, or the longest shot of a range, whatever the rules say of it."""
    middle, is_moment = sum(span) / 2, span[0] == span[1]
    half = MOMENT_SECONDS if is_moment else min(span[1] - span[0], MAX_INCLUDED_SECONDS) / 2
    reach = max(half, MIN_TAKE_SECONDS)
    window = round(max(middle - reach, 0), 3), round(middle + reach, 3)
    around = (middle - 0.01, middle + 0.05) if is_moment else span
    for cuts_only in (False, True):  # fast motion can pass for a dissolve
        (found,) = film.refine(
            [window], most=TAKES_A_WINDOW, min_seconds=MIN_INCLUDED_SECONDS, cuts_only=cuts_only
        )
        if takes := [t for t in found if overlaps(t.span, around) and not t.condition.blank]:
            break
    else:
        raise InputError(
            f"{film.path}: has no shot to include at {middle:.1f} s, only a fade, black or a "
            "flash. Give another time; 'promovid segment' lists the shots."
        )
    take = max(takes, key=lambda t: t.start <= middle + 0.001 < t.end if is_moment else t.seconds)
    take = Bounds(math.inf, math.inf, bounds.excluded).trimmed(take)
    best = min(take.seconds, MOMENT_SECONDS) if is_moment else take.seconds
    seconds = (max(best / 2, MIN_INCLUDED_SECONDS), best, take.seconds)
    place = min(middle / bounds.spoiler_start, 1)
    moment = middle if is_moment else sum(take.span) / 2
    return Fixture(place, seconds, take=take, moment=moment)


def _without_repeats(included: Sequence[Fixture]) -> list[Fixture]:
    kept: list[Fixture] = []
    for new in included:
        if not any(
            new.take and old.take and overlaps(new.take.span, old.take.span) for old in kept
        ):
            kept.append(new)
    return kept
