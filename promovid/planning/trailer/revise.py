"""Revising a trailer: only the shots that an exclusion or an inclusion touches are chosen anew."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from promovid.analysis.film.refine import Take
from promovid.errors import InputError
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import ASKED, BUTTON, QUOTE, SLATE, TITLE, Shot
from promovid.planning.attention import AttentionModel
from promovid.planning.proposal import Proposal
from promovid.planning.rhythm.flurry import QUICK_SECONDS
from promovid.planning.rhythm.pacing import TITLE_SECONDS
from promovid.planning.target import Target
from promovid.planning.trailer.costs import Excerpt, Judge, fits
from promovid.planning.trailer.cut import Brief, by_appeal
from promovid.planning.trailer.filling import History, fill, fixed_excerpts
from promovid.planning.trailer.fixtures import Fixture, quotation
from promovid.planning.trailer.footage import MOMENT_SECONDS, Film, gather_footage
from promovid.planning.trailer.overhearing import line_of, lines_in_the_way, with_room_for_new_lines
from promovid.planning.trailer.planner import dropped, own_title, shot_of
from promovid.planning.trailer.rules import flaw, leniencies, sift
from promovid.planning.trailer.slots import Act, Slot
from promovid.span import Span, overlaps

KEPT = Fixture(0, (0, 0, 0), card=Shot(card=""))
# A shot is replaced for --less if it matches this well. For --more, up to this share of them are.
UNWANTED_FAVOUR, REDIRECTED_SHARE = -0.5, 0.25


def reworded(
    shots: Sequence[Shot],
    film: Path,
    settings: TrailerSettings,
    options: TrailerSettings,
    barred: Sequence[Span],
) -> tuple[tuple[Shot, ...], tuple[str, ...]]:
    """The shots with the title and the cards that are asked for and no `barred` line; notices."""
    changed, title, notices = list(shots), settings.title, []
    if title is not None and all(shot.scene != TITLE for shot in shots):
        changed.append(Shot(card=title, scene=TITLE))
    cards = [n for n, shot in enumerate(changed) if shot.card is not None]
    quotes = [n for n in cards if changed[n].by or changed[n].scene == QUOTE]
    taglines = [n for n in cards if n not in quotes and changed[n].scene not in (TITLE, SLATE)]
    for name, numbers, typed in (
        ("card", taglines, options.cards),
        ("quote", quotes, options.quotes),
    ):
        if typed and len(typed) != len(numbers):
            raise InputError(
                f"--{name} is given {len(typed)} times, but the cut has {len(numbers)} {name}s to "
                f"reword. Add or delete a {name} in its storyboard."
            )
        for number, words in zip(numbers, typed, strict=False):
            new = quotation(words) if name == "quote" else changed[number].changed(card=words)
            changed[number] = changed[number].changed(card=new.card, by=new.by, scene=new.scene)
    for number, shot in enumerate(changed):
        if shot.line and any(overlaps((shot.line.start, shot.line.end), s) for s in barred):
            changed[number] = shot = shot.changed(line=None)
            notices.append(f"{shot.place or shot.name}: its line is excluded, and is not heard.")
        if shot.scene == TITLE and options.title_at:
            changed[number] = own_title(film, options.title_at, shot.seconds or TITLE_SECONDS)
        elif shot.scene in (TITLE, SLATE) and title is not None and not shot.source:
            changed[number] = shot.changed(card=title)
    return tuple(changed), tuple(notices)


def struck_shots(
    shots: Sequence[Shot],
    old: Sequence[Shot],
    film: Film,
    barred: Sequence[Span],
    settings: TrailerSettings,
) -> set[int]:
    """Those that show what is `barred`, or a line that they had as `old` and have lost.

    Only an exclusion strikes a shot that was asked for.
    """
    lost = [
        (was.line.start, was.line.end)
        for was, shot in zip(old, shots, strict=False)
        if was.line and not shot.line
    ]
    return {
        number
        for number, span in _shown(shots, film).items()
        for other in (settings.exclude if shots[number].why == ASKED else [*barred, *lost])
        if overlaps(span, other)
    }


def revise(
    shots: Sequence[Shot],
    struck: Collection[int],
    film: Film,
    settings: TrailerSettings,
    target: Target,
    model: AttentionModel,
    *,
    ratio: float,
    is_directed: bool,
) -> list[Proposal]:
    """Each variant keeps the lengths and the words. The shots name the film as `film.path`."""
    frames = [max(round((shot.seconds or MOMENT_SECONDS) * target.fps), 1) for shot in shots]
    found = gather_footage(film, settings, seconds=float(sum(frames) / target.fps))
    judge = Judge(found.every_take, model, target.fps, direction=film.direction, ratio=ratio)
    bounds = film.bounds(settings)
    brief = Brief(found.takes, found.included, bounds, judge, None, settings, target, 0)
    slots, shown, history = [], _shown(shots, film), History()
    struck = {*struck, *(_misdirected(shots, shown, film, found.takes) if is_directed else ())}
    for number, end in enumerate(accumulate(frames)):
        place, fixture = number / len(shots), None if number in struck else KEPT
        act = _act_of(shots[number], is_first=number == min(shown, default=0))
        slots.append(Slot(end - frames[number], frames[number], place, place, fixture, act))
    old, shots = shots, list(shots)
    for included in found.included:
        _make_room(included, shots, slots, shown, target)
    kept = {number: span for number, span in shown.items() if slots[number].fixture is KEPT}
    fixed = fixed_excerpts(slots, target.fps)
    fixed |= {n: known for n, span in kept.items() if (known := _excerpt_of(span, found.takes))}
    proposals = []
    for _ in range(settings.variants):
        excerpts, barred = _refill(slots, fixed, list(kept.values()), brief, history)
        revised = [
            shot
            if slot.fixture is KEPT
            else _in_place_of(shot, shot_of(film, brief, slot, excerpts, n))
            for n, (shot, slot) in enumerate(zip(shots, slots, strict=True))
        ]
        heard = tuple(with_room_for_new_lines(revised, old))
        said = {shot.line.text for shot in heard if shot.line}
        notices = (
            f"{shot.place or shot.name}: its line makes way for --include, and is not heard."
            for shot in old
            if shot.line and shot.line.text not in said
        )
        proposals.append(Proposal(heard, dropped(film, brief, barred), tuple(notices)))
    return proposals


def _act_of(shot: Shot, *, is_first: bool) -> Act:
    if shot.scene == BUTTON:
        return "button"
    is_quick = (shot.seconds or MOMENT_SECONDS) < QUICK_SECONDS
    return "establishing" if is_first else "climax" if is_quick else "set-up"


def _misdirected(
    shots: Sequence[Shot], shown: dict[int, Span], film: Film, takes: Sequence[Take]
) -> list[int]:
    """The shots that --less matches, and for --more as many others as there are new matches."""
    favour = film.direction.favour
    free = [n for n in shown if shots[n].why != ASKED]
    unwanted = [n for n in free if favour(shown[n]) <= UNWANTED_FAVOUR]
    bland = [n for n in free[1:] if abs(favour(shown[n])) < -UNWANTED_FAVOUR and not shots[n].line]
    matches = [take for take in takes if favour(take.span) >= -UNWANTED_FAVOUR and not flaw(take)]
    unused = [take for take in matches if not any(overlaps(take.span, s) for s in shown.values())]
    for take in unused[: round(REDIRECTED_SHARE * len(shown))]:
        fitting = (
            n for n in bland if n not in unwanted and shown[n][1] - shown[n][0] <= take.seconds
        )
        unwanted += sorted(fitting, key=lambda n: abs(shown[n][0] - take.start))[:1]
    return unwanted


def _in_place_of(old: Shot, new: Shot) -> Shot:
    """Its words stay. So does its line, which is then heard over the new picture."""
    return new.changed(text=old.text, caption=old.caption, line=new.line or old.line)


def _shown(shots: Sequence[Shot], film: Film) -> dict[int, Span]:
    return {n: s.span for n, s in enumerate(shots) if s.source == film.path and s.scene != TITLE}


def _refill(
    slots: Sequence[Slot],
    fixed: dict[int, Excerpt],
    kept: Sequence[Span],
    brief: Brief,
    history: History,
) -> tuple[dict[int, Excerpt], dict[Take, str]]:
    unused = [take for take in brief.takes if not any(overlaps(take.span, s) for s in kept)]
    taken = [excerpt.take for excerpt in fixed.values()]
    for leniency in leniencies(brief.takes):
        pool, barred = sift(
            by_appeal(unused, brief.judge), brief.bounds, leniency, taken, brief.judge.ratio
        )
        seed = (brief.settings.seed, 0)
        if (found := fill(slots, pool, fixed, brief.judge, seed=seed, history=history)) is not None:
            return found, barred
    raise InputError(
        "the film has no unused shots long enough for the excluded ones. "
        "Exclude less, or plan the film again."
    )


def _make_room(
    fixture: Fixture,
    shots: list[Shot],
    slots: list[Slot],
    shown: dict[int, Span],
    target: Target,
) -> None:
    """Use a slot of the same shot, else an emptied one, else the one nearest in the story.

    A range that is wanted whole first asks for one of the longer slots.
    """
    take, moment = fixture.take, fixture.moment
    assert take and moment is not None
    for number, (start, end) in shown.items():
        if start <= moment < end and slots[number].fixture is KEPT:
            line = line_of(fixture.cue) if fixture.cue else shots[number].line
            shots[number] = shots[number].changed(why=ASKED, line=line)
            return
    options = [
        (
            -round(slots[n].frames / target.fps) if fixture.seconds[1] > MOMENT_SECONDS else 0,
            slots[n].act in ("climax", "button"),
            not overlaps(shown[n], take.span),
            lines_in_the_way(shots, n, fixture.cue),
            slots[n].fixture is KEPT,
            abs(shown[n][0] - take.start),
            n,
        )
        for n in shown
        if slots[n].fixture in (None, KEPT) and fits(take, slots[n].frames, target.fps)
        if shots[n].why != ASKED or slots[n].fixture is None
    ]
    if not options:
        raise InputError(
            f"the shot at {moment:.1f} s lasts {take.seconds:.1f} s, less than any slot. "
            "Include a longer one, or plan the film again."
        )
    best = min(options)[-1]
    slots[best] = replace(slots[best], fixture=fixture)
    shots[best] = shots[best].changed(line=fixture.cue and line_of(fixture.cue))
    # Any other slot with this shot in it would now show it twice.
    for number in shown:
        if overlaps(shown[number], take.span) and slots[number].fixture is KEPT:
            slots[number] = replace(slots[number], fixture=None)


def _excerpt_of(span: Span, takes: Sequence[Take]) -> Excerpt | None:
    take = next((take for take in takes if overlaps(take.span, span)), None)
    return Excerpt.of(take, span[0], span[1] - span[0]) if take else None
