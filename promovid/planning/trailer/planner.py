"""The trellis, from a film to the shots of a trailer's variants."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from promovid.analysis.film.refine import Take
from promovid.analysis.music.features import MusicFeatures
from promovid.cue import Cue
from promovid.errors import InputError
from promovid.formats.plan import EXCLUDED, SPOILERS, Dropped
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import ASKED, TITLE, Line, Shot, wish
from promovid.limits import MAX_TEXT_CHARACTERS
from promovid.planning.attention import AttentionModel
from promovid.planning.proposal import Proposal
from promovid.planning.rhythm.cuts import MAX_TITLE_STRETCH
from promovid.planning.target import Target
from promovid.planning.trailer import dialogue
from promovid.planning.trailer.costs import Excerpt, Judge
from promovid.planning.trailer.cut import (
    Brief,
    Cut,
    History,
    by_appeal,
    concessions,
    fill,
    fixed_excerpts,
    lay_out,
    title_length,
)
from promovid.planning.trailer.footage import Film, film_bounds, gather_footage
from promovid.planning.trailer.rules import Bounds
from promovid.planning.trailer.shortlist import free_parts
from promovid.planning.trailer.slots import Slot, card_fixtures
from promovid.span import Span, overlaps

MAX_DROPPED_NOTES = 24
# An included range is lengthened by this, so that a single moment has some length.
MOMENT_SLACK_SECONDS = 0.01
# A film's length is printed to a tenth of a second, and users copy it into --title-at.
END_SLACK_SECONDS = 0.05


def is_included(span: Span, settings: TrailerSettings) -> bool:
    return any(
        overlaps(span, (start, end + MOMENT_SLACK_SECONDS)) for start, end in settings.include
    )


def check_ranges(film: Path, duration: float, settings: TrailerSettings) -> None:
    """Refuse at once the times that no analysis could make possible."""
    for option, spans in (("--exclude", settings.exclude), ("--include", settings.include)):
        if late := [start for start, _ in spans if start >= duration]:
            raise InputError(
                f"{film}: lasts {duration:.1f} s, so {option} {late[0]:g} is past its end."
            )
    if clashes := [span for span in settings.exclude if is_included(span, settings)]:
        start, end = clashes[0]
        raise InputError(f"--exclude {start:g}-{end:g} overlaps an --include. Give one of the two.")
    if settings.title_at and settings.title_at[1] > duration + END_SLACK_SECONDS:
        raise InputError(f"{film}: lasts {duration:.1f} s, so --title-at is past its end.")


def check_length(film: Path, duration: float, settings: TrailerSettings, target: Target) -> None:
    story = (0.0, duration * (1 - settings.spoiler_guard))
    usable = sum(end - start for start, end in free_parts(story, settings.exclude))
    least = target.seconds if target.exact else target.min_seconds
    drawn = sum(card.seconds[2] for card in card_fixtures(settings.cards))
    if least - drawn - MAX_TITLE_STRETCH * title_length(settings, least) > usable:
        raise InputError(
            f"{film}: is too short for a trailer of {least:g} s: only {usable:.0f} s of it "
            "may be shown. Give a shorter --duration, or none, or a lower --spoiler-guard."
        )


def plan_trailers(
    film: Film,
    music: MusicFeatures | None,
    settings: TrailerSettings,
    target: Target,
    model: AttentionModel,
    *,
    title: str,
    cues: Sequence[Cue],
) -> list[Proposal]:
    """`settings.variants` cuts that open on different shots."""
    found = gather_footage(film, settings, seconds=target.seconds, cues=cues)
    bounds, history = film_bounds(film.survey, settings), History()
    judge = Judge(found.every_take, model, target.fps)
    taken = [fixture.take for fixture in found.included if fixture.take]
    count = dialogue.line_count(min(target.seconds, bounds.spoiler_start / 2))
    proposals = []
    for variant in range(settings.variants):
        lines = dialogue.choose_lines(found.spoken, count, taken, variant)
        fixtures = [*found.included, *card_fixtures(settings.cards), *lines]
        brief = Brief(found.takes, fixtures, bounds, judge, music, settings, target, variant)
        cut, excerpts = lay_out(brief), None
        if cut:
            fixed, seed = fixed_excerpts(cut.slots, target.fps), (settings.seed, variant)
            excerpts = fill(cut.slots, cut.pool, fixed, judge, seed=seed, history=history)
        if not cut or not excerpts:
            raise InputError(_too_little(film.path, brief))
        shots = [shot_of(film, brief, slot, excerpts, n) for n, slot in enumerate(cut.slots)]
        shots.append(_title(film, brief, cut, title))
        notices = concessions(brief, cut, film.path.name)
        proposals.append(Proposal(tuple(shots), dropped(film, brief, cut.dropped), tuple(notices)))
    return proposals


def shot_of(
    film: Film, brief: Brief, slot: Slot, excerpts: Mapping[int, Excerpt], number: int
) -> Shot:
    fixture, seconds = slot.fixture, wish(slot.frames, float(brief.target.fps))
    if fixture and fixture.words is not None:
        return Shot(card=fixture.words, seconds=seconds)
    excerpt, cue = excerpts[number], fixture and fixture.cue
    line = cue and Line(
        start=cue.start, end=cue.end, text=" ".join(cue.text.split())[:MAX_TEXT_CHARACTERS]
    )
    return Shot(
        source=film.path,
        start=round(excerpt.start, 3),
        seconds=seconds,
        line=line,
        loss=round(brief.judge.loss(excerpt, excerpts.get(number - 1)), 4),
        why=f"says: {line.text}" if line else ASKED if fixture else brief.judge.why(excerpt, slot),
    )


def own_title(film: Path, span: Span, seconds: float) -> Shot:
    """The middle of the film's own title."""
    seconds = min(seconds, round(span[1] - span[0], 3))
    start = round(max((sum(span) - seconds) / 2, span[0]), 3)
    return Shot(source=film, start=start, seconds=seconds, scene=TITLE, why="the film's own title")


def out_of_bounds(film: Film, bounds: Bounds) -> tuple[Dropped, ...]:
    survey = film.survey
    ranges = [(*span, EXCLUDED) for span in bounds.excluded]
    ranges += [(bounds.spoiler_start, survey.story_end, SPOILERS)]
    return _notes(film, [*ranges, (survey.story_end, survey.duration, "credits")])


def dropped(film: Film, brief: Brief, barred: Mapping[Take, str]) -> tuple[Dropped, ...]:
    """The ranges that were out of bounds, and the best takes that a rule kept out."""
    notable = by_appeal(
        [take for take in barred if not brief.bounds.reason(take.span)], brief.judge
    )
    takes = _notes(film, [(*take.span, barred[take]) for take in notable[:MAX_DROPPED_NOTES]])
    return tuple(
        sorted([*out_of_bounds(film, brief.bounds), *takes], key=lambda note: note.start or 0)
    )


def _notes(film: Film, ranges: Sequence[tuple[float, float, str]]) -> tuple[Dropped, ...]:
    return tuple(
        Dropped(source=film.path, start=round(start, 3), end=round(end, 3), why=why)
        for start, end, why in ranges
        if end > start
    )


def _title(film: Film, brief: Brief, cut: Cut, title: str) -> Shot:
    seconds = wish(cut.timeline.cuts[-1] - cut.slots[-1].end_frame, float(brief.target.fps))
    if brief.settings.title_at:
        return own_title(film.path, brief.settings.title_at, seconds)
    return Shot(card=title, scene=TITLE, seconds=seconds)


def _too_little(film: Path, brief: Brief) -> str:
    settings, target = brief.settings, brief.target
    if settings.cards or settings.include:
        return (
            f"{film}: its trailer has too little room or footage for all of --card and --include. "
            "Give fewer of them, or another --duration."
        )
    if target.exact:
        return (
            f"{film}: has too few usable shots for a trailer of {target.seconds:g} s. "
            "Give a shorter --duration, or none."
        )
    return (
        f"{film}: has too few usable shots for a trailer. 'promovid score' says why of each shot."
    )
