"""Gathering a trailer's footage: survey, shortlist, refine."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from promovid.analysis.film.refine import Take, clear_of_transitions
from promovid.analysis.film.survey import Survey
from promovid.cue import Cue
from promovid.errors import InputError
from promovid.formats.settings import TrailerSettings
from promovid.planning.trailer import rules, speakers
from promovid.planning.trailer.dialogue import Dialogue, line_at
from promovid.planning.trailer.direction import Direction
from promovid.planning.trailer.fixtures import Fixture
from promovid.planning.trailer.rules import MIN_TAKE_SECONDS, Bounds, Leniency
from promovid.planning.trailer.shortlist import (
    LONG_FILM_SECONDS,
    WINDOW_SECONDS,
    action_windows,
    shortlist,
    window_count,
)
from promovid.span import Span, overlaps

# Up to this length every shot counts, and finding them all exactly costs little.
SHORT_FILM_SECONDS = 300
# Key frames that come more seldom than this are not all of a film's cuts.
MAX_MEAN_SHOT_SECONDS = 8
# A short film needs every shot of a window; a long one has other windows.
TAKES_A_WINDOW = 4
# With fewer usable takes than this for each second of trailer, the shortlist is lengthened once.
TAKES_A_SECOND, SECOND_LOOK = 0.5, 1.35
# For each second of trailer: windows on peaks of action, on what follows an action, and on what
# --more asks for.
ACTIONS_A_SECOND, REACTIONS_A_SECOND, WANTED_A_SECOND = 0.3, 0.1, 0.4
REACTION_SECONDS = 2.0
# In a long film those fill the flurry, and the shortlist need serve only this share of the trailer.
STORY_SHARE = 0.8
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
    dialogue: Dialogue = field(default_factory=Dialogue)
    direction: Direction = field(default_factory=Direction)

    def bounds(self, settings: TrailerSettings) -> Bounds:
        survey, talk = self.survey, tuple(self.dialogue.talk)
        keys = survey.scene_keys.tolist()
        are_cuts = SHORT_FILM_SECONDS < survey.duration <= MAX_MEAN_SHOT_SECONDS * len(keys)
        return replace(film_bounds(survey, settings), talk=talk, cuts=tuple(keys * are_cuts))


@dataclass(frozen=True)
class Finds:
    takes: list[Take]
    included: list[Fixture]
    speakers: dict[Cue, Take | None]

    @property
    def every_take(self) -> list[Take]:
        included = (fixture.take for fixture in self.included)
        return [*self.takes, *filter(None, [*included, *self.speakers.values()])]


def film_bounds(survey: Survey, settings: TrailerSettings) -> Bounds:
    spoiler_start = survey.story_end * (1 - settings.spoiler_guard)
    excluded = tuple((start, min(end, survey.duration)) for start, end in settings.exclude)
    return Bounds(survey.story_end, spoiler_start, excluded, settings.title_at)


def gather_footage(
    film: Film, settings: TrailerSettings, *, seconds: float, lines: Sequence[Cue] = ()
) -> Finds:
    survey, bounds = film.survey, film.bounds(settings)
    spans = ((start, min(end, survey.duration)) for start, end in settings.include)
    included: list[Fixture] = []
    for span in spans:
        shown = [
            f.take.span
            for f in included
            if f.take and not overlaps(f.take.span, (span[0], span[1] + 0.01))
        ]
        included.append(_included(film, span, bounds, shown))
    is_shared = settings.flurry and survey.duration > LONG_FILM_SECONDS
    takes = _shortlisted(film, settings, bounds, seconds * (STORY_SHARE if is_shared else 1))
    limit = rules.text_limit(takes)

    def takes_in(windows: Sequence[Span], most: int) -> list[list[Take]]:
        found = film.refine(windows, most=most, min_seconds=MIN_TAKE_SECONDS)
        return [[rules.with_text_marked(take, limit) for take in window] for window in found]

    def add(windows: Sequence[Span]) -> None:
        fresh = [w for w in windows if not any(overlaps(w, take.span) for take in takes)]
        found = takes_in([window for window in fresh if bounds.has_room_in(window)], most=1)
        takes.extend(part for own in found for take in own for part in _parts(take, bounds))

    add(film.direction.wanted(math.ceil(WANTED_A_SECOND * seconds)))
    if settings.flurry and survey.duration > SHORT_FILM_SECONDS:
        barred = [*bounds.barred, *bounds.talk, *(take.span for take in takes)]
        add(action_windows(survey, count=round(ACTIONS_A_SECOND * seconds), barred=barred))
        add(_reaction_windows(takes, round(REACTIONS_A_SECOND * seconds)))
    speaking = takes_in([speakers.window_of(cue) for cue in lines], most=2)
    heard = {
        cue: speakers.speaker_of(cue, own, bounds) for cue, own in zip(lines, speaking, strict=True)
    }
    spoken = [take.span for take in heard.values() if take]
    takes += [part for take in takes for part in rules.parts_outside(take, spoken)]
    return Finds(takes, _without_repeats(included), heard)


def _shortlisted(
    film: Film, settings: TrailerSettings, bounds: Bounds, seconds: float
) -> list[Take]:
    survey, count = film.survey, window_count(seconds, settings.variants)
    length = max(WINDOW_SECONDS, OPENING_SPREAD * settings.opening_shot_seconds)
    # A shorter film repeats its set-ups more, so it gets the longer shortlist at once.
    is_long = survey.duration > LONG_FILM_SECONDS
    most = 1 if is_long else TAKES_A_WINDOW
    shots = None
    if survey.duration <= SHORT_FILM_SECONDS:
        shots = clear_of_transitions(film.find_shots(), (0, survey.duration))
    for wanted in [count] * is_long + [round(SECOND_LOOK * count)]:
        windows = shortlist(
            survey,
            count=wanted,
            barred=bounds.barred,
            talk=bounds.talk,
            seconds=length,
            shots=shots,
        )
        found = film.refine(windows, most=most, min_seconds=MIN_TAKE_SECONDS)
        takes = [part for own in found for take in own for part in _parts(take, bounds)]
        limit = rules.text_limit(takes)
        takes = [rules.with_text_marked(take, limit) for take in takes]
        if len(rules.sift(takes, bounds, Leniency.NONE)[0]) >= TAKES_A_SECOND * seconds:
            break
    return takes


def _parts(take: Take, bounds: Bounds) -> list[Take]:
    """Its quiet part, and the whole for a film that has too few such."""
    whole = bounds.trimmed(take)
    return list(dict.fromkeys([bounds.quiet(whole), whole]))


def _reaction_windows(takes: Sequence[Take], count: int) -> list[Span]:
    """What comes just after the liveliest takes."""
    lively = sorted((t for t in takes if not rules.flaw(t)), key=lambda t: -t.stimuli.motion)
    return [(take.end, round(take.end + REACTION_SECONDS, 6)) for take in lively[:count]]


def _included(film: Film, span: Span, bounds: Bounds, shown: Sequence[Span]) -> Fixture:
    """The shot at a moment, or the longest shot of a range, whatever the rules say of it.

    It keeps clear of the footage that is `shown` for other moments.
    """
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
    own = Bounds(math.inf, math.inf, bounds.excluded, talk=bounds.talk)
    take, cue = own.trimmed(take), line_at(film.dialogue, span)
    parts = (p for p in rules.parts_outside(take, shown) if p.start <= middle < p.end)
    take = next(parts, take)
    cue = cue if cue and not own.reason(cue[:2]) else None
    moment = middle if is_moment else sum(take.span) / 2
    if is_moment:  # of a range, all is wanted
        part = (speakers.with_other_talk_barred(own, cue) if cue else own).quiet(take, near=around)
        take = part if part.start <= moment < part.end else take
    best = min(take.seconds, MOMENT_SECONDS) if is_moment else take.seconds
    seconds = (max(best / 2, MIN_INCLUDED_SECONDS), best, take.seconds)
    place = min(middle / bounds.spoiler_start, 1)
    return Fixture(place, seconds, take=take, cue=cue, moment=moment)


def _without_repeats(included: Sequence[Fixture]) -> list[Fixture]:
    """No footage twice, and no line."""
    kept: list[Fixture] = []
    for new in included:
        if not any(
            new.take and old.take and overlaps(new.take.span, old.take.span) for old in kept
        ):
            is_said = any(old.cue == new.cue for old in kept)
            kept.append(replace(new, cue=None) if is_said else new)
    return kept
