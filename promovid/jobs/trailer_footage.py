"""Gathering a trailer's footage: survey, shortlist, refine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from promovid.analysis.film.refine import Take, clear_of_transitions, refine
from promovid.analysis.film.shots import find_shots
from promovid.analysis.film.survey import Survey
from promovid.cue import Cue
from promovid.errors import InputError
from promovid.formats.settings import Settings
from promovid.planning.trailer import dialogue, rules
from promovid.planning.trailer.revise import MOMENT_SECONDS
from promovid.planning.trailer.rules import MIN_TAKE_SECONDS, Bounds, Leniency, overlaps
from promovid.planning.trailer.shortlist import (
    LONG_FILM_SECONDS,
    WINDOW_SECONDS,
    shortlist,
    window_count,
)
from promovid.planning.trailer.slots import Fixture
from promovid.span import Span
from promovid.values import parse_range, parse_seconds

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


@dataclass(frozen=True)
class Footage:
    takes: list[Take]
    included: list[Fixture]
    spoken: list[tuple[Cue, Take]]


def excluded_ranges(film: Path, settings: Settings, duration: float) -> list[Span]:
    return [_range(film, "--exclude", text, duration) for text in settings.exclude]


def included_ranges(film: Path, settings: Settings, duration: float) -> list[Span]:
    """A single time is a range of no length."""
    ranges = [_range(film, "--include", text, duration) for text in settings.include]
    for text, (start, end) in zip(settings.include, ranges, strict=True):
        for span in excluded_ranges(film, settings, duration):
            if overlaps(span, (start, max(end, start + 0.01))):
                raise InputError(f"--include {text} overlaps an --exclude. Give one of the two.")
    return list(dict.fromkeys(ranges))


def film_bounds(survey: Survey, settings: Settings, excluded: Sequence[Span]) -> Bounds:
    spoiler_start = survey.story_end * (1 - settings.spoiler_guard)
    return Bounds(
        survey.story_end, spoiler_start, tuple(dict.fromkeys(excluded)), settings.title_at
    )


def gather_footage(
    film: Path,
    survey: Survey,
    settings: Settings,
    bounds: Bounds,
    *,
    seconds: float,
    cues: Sequence[Cue],
) -> Footage:
    spans = included_ranges(film, settings, survey.duration)
    included = [_included(film, survey, span, bounds) for span in spans]
    count = window_count(seconds, settings.variants)
    length = max(WINDOW_SECONDS, OPENING_SPREAD * settings.opening_shot_seconds)
    # A shorter film repeats its set-ups more, so it gets the longer shortlist at once.
    is_long = survey.duration > LONG_FILM_SECONDS
    most = 1 if is_long else TAKES_A_WINDOW
    shots = None
    if survey.duration <= SHORT_FILM_SECONDS:
        shots = clear_of_transitions(find_shots(film).shots, (0, survey.duration))
    for wanted in [count] * is_long + [round(SECOND_LOOK * count)]:
        windows = shortlist(survey, count=wanted, barred=bounds.barred, seconds=length, shots=shots)
        found = refine(film, survey, windows, most=most, min_seconds=MIN_TAKE_SECONDS)
        takes = [bounds.trimmed(take) for window in found for take in window]
        limit = rules.text_limit(takes)
        takes = [rules.with_text_marked(take, limit) for take in takes]
        if len(rules.sift(takes, bounds, Leniency.NONE)[0]) >= TAKES_A_SECOND * seconds:
            break
    lines = dialogue.promising_lines(cues, bounds, dialogue.line_count(seconds))
    windows = [dialogue.window_of(cue) for cue in lines]
    found = refine(film, survey, windows, most=1, min_seconds=dialogue.MIN_LINE_SECONDS)
    spoken = [
        (cue, rules.with_text_marked(take, limit))
        for cue, window in zip(lines, found, strict=True)
        for take in window
    ]
    return Footage(takes, _without_repeats(included), spoken)


def _range(film: Path, option: str, text: str, duration: float) -> Span:
    is_moment = option == "--include" and not set(text) & set("-\u2013")
    try:
        start, end = [parse_seconds(text)] * 2 if is_moment else parse_range(text)
    except ValueError as error:
        raise InputError(f"{option}: {error}.") from None
    if start >= duration:
        raise InputError(f"{film}: lasts {duration:.1f} s, so {option} {text} is past its end.")
    return start, min(end, duration)


def _included(film: Path, survey: Survey, span: Span, bounds: Bounds) -> Fixture:
    """The shot at a moment, or the longest shot of a range, whatever the rules say of it."""
    middle, is_moment = sum(span) / 2, span[0] == span[1]
    half = MOMENT_SECONDS if is_moment else min(span[1] - span[0], MAX_INCLUDED_SECONDS) / 2
    reach = max(half, MIN_TAKE_SECONDS)
    window = round(max(middle - reach, 0), 3), round(middle + reach, 3)
    around = (middle - 0.01, middle + 0.05) if is_moment else span
    look = partial(
        refine, film, survey, [window], most=TAKES_A_WINDOW, min_seconds=MIN_INCLUDED_SECONDS
    )
    for cuts_only in (False, True):  # fast motion can pass for a dissolve
        (found,) = look(cuts_only=cuts_only)
        if takes := [t for t in found if overlaps(t.span, around) and not t.condition.blank]:
            break
    else:
        raise InputError(
            f"{film}: has no shot to include at {middle:.1f} s, only a fade, black or a flash. "
            "Give another time; 'promovid segment' lists the shots."
        )
    take = max(takes, key=lambda t: t.start <= middle + 0.001 < t.end if is_moment else t.seconds)
    take = Bounds(math.inf, math.inf, bounds.excluded).trimmed(take)
    best = min(take.seconds, MOMENT_SECONDS) if is_moment else take.seconds
    seconds = (max(best / 2, MIN_INCLUDED_SECONDS), best, take.seconds)
    place = min(middle / bounds.spoiler_start, 1)
    moment = middle if is_moment else sum(take.span) / 2
    return Fixture("included", place, seconds, take=take, moment=moment)


def _without_repeats(included: Sequence[Fixture]) -> list[Fixture]:
    kept: list[Fixture] = []
    for new in included:
        if not any(
            new.take and old.take and overlaps(new.take.span, old.take.span) for old in kept
        ):
            kept.append(new)
    return kept
