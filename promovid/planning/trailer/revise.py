"""Revising a trailer: only the slots that an exclusion or an inclusion touches are filled anew."""

from collections.abc import Sequence
from dataclasses import replace

from promovid.analysis.film.refine import Take
from promovid.errors import InputError
from promovid.formats.plan import EXCLUDED, Clip, Plan
from promovid.planning.trailer import sound
from promovid.planning.trailer.assemble import Film, notes, shot_clip
from promovid.planning.trailer.costs import Excerpt, fits
from promovid.planning.trailer.cut import Brief, History, by_appeal, fill, fixed_excerpt
from promovid.planning.trailer.rules import leniencies, overlaps, sift
from promovid.planning.trailer.slots import Fixture, Slot
from promovid.span import Span

KEPT = Fixture("kept", 0, (0, 0, 0))
# The length wanted for a shot that is included by a single time.
MOMENT_SECONDS = 2.0


def excluded_before(plan: Plan) -> list[Span]:
    """An editor who has struck a shot out does not want it back in the next revision."""
    struck = (note for note in plan.notes.dropped if note.why == EXCLUDED)
    return [(n.start, n.end) for n in struck if n.start is not None and n.end is not None]


def revise(plan: Plan, film: Film, brief: Brief, history: History) -> Plan:
    """`plan` names the film as `film.path`. Its cuts, music and words stay as they are."""
    shown = {n: _span(clip, plan) for n, clip in enumerate(plan.clips) if clip.source == film.path}
    struck = {n for n in shown if any(overlaps(shown[n], span) for span in brief.bounds.excluded)}
    if plan.notes.settings and brief.settings.spoiler_guard > plan.notes.settings.spoiler_guard:
        late = {n for n in shown if shown[n][1] > brief.bounds.spoiler_start}
        struck |= {number for number in late if plan.clips[number].role != "included"}
    struck = {number for number in struck if plan.clips[number].role != "title"}
    slots = []
    for number, clip in enumerate(plan.clips):
        place, fixture = number / len(plan.clips), None if number in struck else KEPT
        slots.append(Slot(clip.start_frame, clip.frames, place, drive=place, fixture=fixture))
    for included in brief.fixtures:
        _make_room(included, plan, slots, shown)
    kept = {n: span for n, span in shown.items() if slots[n].fixture is KEPT}
    fixed = {
        n: fixed_excerpt(slot.fixture, slot.frames, plan.fps)
        for n, slot in enumerate(slots)
        if slot.fixture and slot.fixture.take
    }
    fixed |= {n: found for n, span in kept.items() if (found := _excerpt_of(span, brief.takes))}
    excerpts, dropped = _refill(slots, fixed, list(kept.values()), brief, history)
    clips, sounds = list(plan.clips), list(plan.sounds)
    for number, (slot, old) in enumerate(zip(slots, plan.clips, strict=True)):
        if slot.fixture is not KEPT:
            ratio, dip = plan.width / plan.height, old.fade_out
            clips[number] = shot_clip(
                film, ratio, brief.judge, slot, excerpts, number, fade_out=dip
            )
            middles = {s: s.start_frame + s.frames // 2 for s in sounds if s.source == film.path}
            sounds = [
                s for s in sounds if not old.start_frame <= middles.get(s, -1) < old.end_frame
            ]
            sounds += sound.shot_sound(clips[number], plan.fps, film.soundtrack)
    music = plan.music
    if music and music.gain_db == sound.ducking(plan.sounds, plan.fps):
        music = music.model_copy(update={"gain_db": sound.ducking(sounds, plan.fps)})
    changes = {"clips": tuple(clips), "sounds": tuple(sounds), "music": music}
    known = notes(film, clips, dropped, brief)
    return Plan.model_validate({**dict(plan), **changes, "notes": known})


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
        pool, dropped = sift(by_appeal(unused, brief.judge), brief.bounds, leniency, taken)
        seed = (brief.settings.seed, 0)
        if found := fill(slots, pool, fixed, brief.judge, seed=seed, history=history):
            return found, dropped
        if all(slot.fixture for slot in slots):
            return fixed, dropped
    raise InputError(
        f"{brief.settings.keep}: the film has no unused shots long enough for the excluded ones. "
        "Exclude less, or plan again without --keep."
    )


def _make_room(fixture: Fixture, plan: Plan, slots: list[Slot], shown: dict[int, Span]) -> None:
    """Use a slot of the same shot, else an emptied one, else the one nearest in the story.

    A range that is wanted whole first asks for one of the longer slots.
    """
    take, moment = fixture.take, fixture.moment
    assert take and moment is not None
    if any(start <= moment < end and slots[n].fixture is KEPT for n, (start, end) in shown.items()):
        return
    options = [
        (
            -round(plan.seconds(slots[n].frames)) if fixture.seconds[1] > MOMENT_SECONDS else 0,
            not overlaps(shown[n], take.span),
            slots[n].fixture is KEPT,
            plan.clips[n].role == "dialogue",
            abs(shown[n][0] - take.start),
            n,
        )
        for n in shown
        if slots[n].fixture in (None, KEPT) and fits(take, slots[n].frames, plan.fps)
        if plan.clips[n].role not in ("title", "included") or slots[n].fixture is None
    ]
    if not options:
        raise InputError(
            f"the shot at {moment:.1f} s lasts {take.seconds:.1f} s, less than any slot. "
            "Include a longer one, or plan again without --keep."
        )
    best = min(options)[-1]
    slots[best] = replace(slots[best], fixture=fixture)
    # Any other slot with this shot in it would now show it twice.
    for number in shown:
        if overlaps(shown[number], take.span) and slots[number].fixture is KEPT:
            slots[number] = replace(slots[number], fixture=None)


def _excerpt_of(span: Span, takes: Sequence[Take]) -> Excerpt | None:
    take = next((take for take in takes if overlaps(take.span, span)), None)
    return Excerpt.of(take, span[0], span[1] - span[0]) if take else None


def _span(clip: Clip, plan: Plan) -> Span:
    return clip.source_start, clip.source_start + plan.seconds(clip.frames)
