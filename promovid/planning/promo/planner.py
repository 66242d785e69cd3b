"""WundtBackpack, from analysed items to the plans of a promo's variants."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from pathlib import Path

from promovid.analysis.picture.items import Item
from promovid.errors import InputError
from promovid.formats.plan import Dropped, Logo, Music, Notes, Plan, Text
from promovid.planning.promo.assembly import assemble
from promovid.planning.promo.casting import Cast, merit
from promovid.planning.promo.choices import Choices
from promovid.planning.promo.edit import Edit, make_edit
from promovid.planning.promo.palette import choose_palette
from promovid.planning.promo.schedule import MAX_COLOURS
from promovid.planning.promo.stock import Take
from promovid.planning.promo.supply import Brief, openings
from promovid.planning.storyline import Sight, topic_runs
from promovid.planning.wundt import storyline_score

# The backpack chooses among this many items for each slot; more would only be slower.
CANDIDATES_PER_SLOT = 3


def shortlist(cast: Cast, topics: dict[Item, int], choices: Choices, slots: int) -> Cast:
    """The best of each topic, in turn. Only these are searched for the product and planned with."""
    best_first = sorted(cast.items, key=merit, reverse=True)
    by_topic = (
        [i for i in best_first if topics[i] == topic] for topic in sorted(set(topics.values()))
    )
    in_turn = [item for item in chain.from_iterable(zip_longest(*by_topic)) if item]
    run = max(cast.colourways.values(), key=len, default=[])[: MAX_COLOURS + 1]
    kept = {*choices.pinned, *run[:1], *in_turn[: CANDIDATES_PER_SLOT * slots]}
    # Short windows fill less than a slot each, so clips alone need them all.
    kept |= set(cast.items) if all(item.features.window for item in cast.items) else set()
    dropped = {item: "its topic has better items" for item in cast.items if item not in kept}
    for leader, group in cast.colourways.items():
        dropped |= {i: f"another colour of {leader.source.name}" for i in group[1:] if i not in run}
    items = [item for item in cast.items if item in kept]
    return Cast(items, {run[0]: run} if run else {}, cast.dropped | dropped)


def plan_variants(brief: Brief, *, track: Path | None, everything: Sequence[Item]) -> list[Plan]:
    """`settings.variants` plans that open on different shots, the most persuasive first."""
    count = brief.settings.variants
    candidates = openings(brief)
    if count > len(candidates) and not brief.choices.first:
        raise InputError(
            f"{everything[0].source.parent}: gives only {len(candidates)} different opening "
            f"shots, too few for {count} variants. Ask for fewer, or add photos."
        )
    hero = candidates[0].item
    palette = choose_palette(brief.cast.items, hero, brief.stock.subjects[hero], brief.settings)
    plans: list[Plan] = []
    used: list[Take] = []
    for variant in range(count):
        opening = next((take for take in candidates if take not in used), None)
        edit = make_edit(brief, None if brief.is_paper and not variant else opening, variant)
        used += [edit.bookings[0].take, *([opening] if opening and variant else [])]
        clips, overlays = assemble(brief, edit, palette, variant)
        scenes = [
            Sight.of(c, b.take.item, b.take.scene.topic)
            for c, b in zip(clips, edit.bookings, strict=True)
        ]
        notes = Notes(
            kind="promo",
            score=round(storyline_score(topic_runs(scenes), brief.curve), 4),
            dropped=_dropped(brief, edit, everything),
            model=brief.curve.model_dump(mode="json"),
        )
        timeline, target = edit.timeline, brief.target
        start, fade = round(timeline.music_start, 4), round(timeline.fade_out, 3)
        plans.append(
            Plan(
                version=1,
                fps=target.fps,
                width=target.width,
                height=target.height,
                music=Music(source=track, start=start, fade_out=fade) if track else None,
                clips=tuple(clips),
                texts=tuple(overlay for overlay in overlays if isinstance(overlay, Text)),
                logos=tuple(overlay for overlay in overlays if isinstance(overlay, Logo)),
                platform=target.platform.name if target.platform else None,
                notes=notes,
            )
        )
    return sorted(plans, key=lambda plan: -(plan.notes.score or 0))


def _dropped(brief: Brief, edit: Edit, everything: Sequence[Item]) -> tuple[Dropped, ...]:
    shown = {booking.take.item for booking in edit.bookings}
    usual = "the storyline scores higher without it, in the slots that the music gives"
    reasons = {
        item: "no time in the colourway run"
        for group in brief.cast.colourways.values()
        for item in group
    }
    reasons |= brief.cast.dropped
    return tuple(
        Dropped(
            source=item.source,
            start=item.features.window and round(item.features.window.start, 3),
            end=item.features.window and round(item.features.window.end, 3),
            why=reasons.get(item, usual),
        )
        for item in everything
        if item not in shown
    )
