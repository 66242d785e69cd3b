"""The trellis, from a film to the shots of a trailer's variants."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from promovid.analysis.film.refine import Take
from promovid.analysis.music.features import MusicFeatures
from promovid.errors import InputError
from promovid.formats.plan import EXCLUDED, SPOILERS, Dropped
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import ASKED, BUTTON, SLATE, TITLE, Shot, wish
from promovid.planning.attention import AttentionModel
from promovid.planning.proposal import Proposal
from promovid.planning.rhythm.cuts import MAX_TITLE_STRETCH
from promovid.planning.target import Target
from promovid.planning.trailer.costs import Excerpt, Judge
from promovid.planning.trailer.cut import Brief, by_appeal, concessions, lay_out
from promovid.planning.trailer.dialogue import Spoken, spine
from promovid.planning.trailer.ending import ending_of
from promovid.planning.trailer.filling import History, fill, fixed_excerpts
from promovid.planning.trailer.fixtures import Fixture, card_fixtures
from promovid.planning.trailer.footage import Film, Finds, gather_footage
from promovid.planning.trailer.overhearing import line_of, with_talk_heard
from promovid.planning.trailer.rules import Bounds, Leniency, sift
from promovid.planning.trailer.slots import Slot
from promovid.planning.trailer.speakers import line_fixtures
from promovid.span import Span, free_parts, overlaps

MAX_DROPPED_NOTES = 24
# With fewer other shots than this for each line, every speaker is needed on screen.
SHOTS_A_LINE = 2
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
    drawn = sum(card.seconds[2] for card in card_fixtures(settings))
    if (
        least - drawn - MAX_TITLE_STRETCH * ending_of(settings, least, has_title=True).seconds
        > usable
    ):
        raise InputError(
            f"{film}: is too short for a trailer of {least:g} s: only {usable:.0f} s of it "
            "may be shown. Give a shorter --duration, or none, or a lower --spoiler-guard."
        )


def speech_seconds(settings: TrailerSettings, seconds: float, bounds: Bounds) -> float:
    """How much of a trailer's time lines should take. A recording would talk over them."""
    likely = min(seconds, bounds.spoiler_start)
    return 0 if isinstance(settings.voice, Path) else settings.dialogue_share * likely


def plan_trailers(
    film: Film,
    music: MusicFeatures | None,
    settings: TrailerSettings,
    target: Target,
    model: AttentionModel,
    *,
    title: str,
    ratio: float,
) -> list[Proposal]:
    """`settings.variants` cuts that open on different shots, for frames as narrow as `ratio`."""
    bounds, history = film.bounds(settings), History()
    seconds = speech_seconds(settings, target.seconds, bounds)
    spines = [
        spine(film.dialogue, seconds=seconds, bounds=bounds, variant=variant) if seconds else []
        for variant in range(settings.variants)
    ]
    cues = list(dict.fromkeys(line.cue for lines in spines for line in lines))
    found = gather_footage(film, settings, seconds=target.seconds, lines=cues)
    judge = Judge(found.every_take, model, target.fps, direction=film.direction, ratio=ratio)
    proposals = []
    for variant, lines in enumerate(spines):
        spoken, closing = _spoken(lines, found, bounds)
        fixtures = [*found.included, *card_fixtures(settings), *spoken]
        brief = Brief(
            found.takes, fixtures, bounds, judge, music, settings, target, variant, title, closing
        )
        cut, excerpts = lay_out(brief), None
        if cut:
            excerpts = fill(
                cut.slots,
                cut.pool,
                fixed_excerpts(cut.slots, target.fps),
                judge,
                seed=(settings.seed, variant),
                history=history,
                mixes_scales=ratio > 1 and not (settings.more or settings.less),
            )
        if not cut or not excerpts:
            raise InputError(_too_little(film.path, brief))
        shots = [shot_of(film, brief, slot, excerpts, n) for n, slot in enumerate(cut.slots)]
        shots = with_talk_heard(shots, film.dialogue, bounds) if seconds else shots
        notices = [*film.direction.notices, *concessions(brief, cut, film.path.name)]
        proposals.append(Proposal(tuple(shots), dropped(film, brief, cut.dropped), tuple(notices)))
    return proposals


def shot_of(
    film: Film, brief: Brief, slot: Slot, excerpts: Mapping[int, Excerpt], number: int
) -> Shot:
    fixture, seconds = slot.fixture, wish(slot.frames, float(brief.target.fps))
    if fixture and (card := fixture.card):
        if card.scene == TITLE and brief.settings.title_at:
            return own_title(film.path, brief.settings.title_at, seconds)
        words = {"card": brief.title} if card.scene in (TITLE, SLATE) else {}
        return card.changed(seconds=seconds, **words)
    excerpt, before, cue = excerpts[number], excerpts.get(number - 1), fixture and fixture.cue
    line = cue and line_of(cue)
    why = f"says: {line.text}" if line else brief.judge.why(excerpt, slot, before)
    return Shot(
        source=film.path,
        start=round(excerpt.start, 3),
        seconds=seconds,
        scene=BUTTON if slot.act == "button" else None,
        line=line,
        loss=round(brief.judge.loss(excerpt, before), 4),
        why=ASKED if fixture and fixture.is_asked_for else why,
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


def _spoken(
    lines: Sequence[Spoken], found: Finds, bounds: Bounds
) -> tuple[list[Fixture], Fixture | None]:
    """The story's lines, but for those that are included already, and the closing one."""
    said = [fixture.cue[:2] for fixture in found.included if fixture.cue]
    lines = [line for line in lines if not any(overlaps(line.cue[:2], span) for span in said)]
    taken = [fixture.take for fixture in found.included if fixture.take]
    others = len(sift(found.takes, bounds, Leniency.NONE)[0])
    fixtures = line_fixtures(
        lines, found.speakers, taken, is_choosy=others >= SHOTS_A_LINE * len(lines)
    )
    has_closing = lines and lines[-1].role == "closing"
    return (fixtures[:-1], fixtures[-1]) if has_closing else (fixtures, None)


def _too_little(film: Path, brief: Brief) -> str:
    settings, target = brief.settings, brief.target
    if settings.cards or settings.quotes or settings.include:
        return (
            f"{film}: its trailer has too little room or footage for all of --card, --quote "
            "and --include. Give fewer of them, or another --duration."
        )
    if target.exact:
        return (
            f"{film}: has too few usable shots for a trailer of {target.seconds:g} s. "
            "Give a shorter --duration, or none."
        )
    return (
        f"{film}: has too few usable shots for a trailer. 'promovid score' says why of each shot."
    )
