"""Choosing and ordering a promo's sights: the ends are reserved, and the rest is backpacked."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.perception import grade
from promovid.analysis.picture.sample import LIKELY_DETAIL
from promovid.analysis.picture.swatches import oklab
from promovid.formats.storyboard import GRID
from promovid.planning.backpack import Run, backpack, best_runs
from promovid.planning.dissimilarity import dissimilarities
from promovid.planning.promo.casting import merit
from promovid.planning.promo.sights import (
    ELONGATION,
    Subjects,
    dimness,
    is_whole_photo,
    shows_detail,
)
from promovid.planning.promo.supply import Pick
from promovid.planning.storyline import Sight
from promovid.planning.wundt import WundtCurve

# Sellers say which view matters: by a file's name, and by listing it first.
MAIN_NAME = re.compile(r"(^|[^a-z])(main|front|hero|cover)([^a-z]|$)")
MINOR_NAME = re.compile(r"(^|[^a-z])(side|alt|alternate|detail|size)([^a-z]|$)")
NO_HERO_NAME = re.compile(r"(^|[^a-z])(back|rear|inside|bottom|contents?|packaging)([^a-z]|$)")
# Above these grades, SigLIP takes a photo for a back view, or for the contents of a box.
NO_HERO_GRADES = {"back": 0.8, "kit": 0.7}
# For the left, top, right and bottom. A figure that ends at the bottom edge looks natural.
CUT_WEIGHTS = (0.3, 0.15, 0.3, 0.05)
CUT_OUT_WEIGHT, PIXELS_WEIGHT = 0.25, 0.15
# The hook is also the thumbnail, which must be bright and stand out in a feed.
DIM_WEIGHT, VIVID_WEIGHT = 0.5, 0.2
VIVID_CHROMA = 0.12  # in Oklab: a clear orange or blue
# A product this many pixels long fills an ad's frame without looking soft.
AMPLE_PIXELS = 900
# What an order costs for: the same picture in the same way twice running; a grid at either
# end; two details, two shots of several photos, the same photo, or two whole views running; each
# shot before the first point; a point that is late or out of turn; and a shot that overtakes one.
SAME_SHOT_COST, OUTER_GRID_COST = 20, 8
DETAILS_COST, SEVERAL_COST, SAME_PHOTO_COST, WHOLES_COST = 3, 2, 3, 1
LATE_POINT_COST, POINT_ORDER_COST, OVERTAKING_COST = 2, 0.4, 0.1
# Orders that are kept at each step, and shots that may come next. Any usual ad is solved exactly.
ORDERS, NEXT_SHOTS = 200, 16
NAME_WEIGHT, FIRST_LISTED_WEIGHT, CONDITION_WEIGHT, SIZE_WEIGHT = 0.2, 0.05, 0.5, 0.15
DETAIL_WEIGHT, FULL_FRAME_WEIGHT = 0.4, 0.1
# A product that cannot be moved from the foot of its photo lies under an app's caption.
LOW_FROM, LOW_WEIGHT = 0.6, 1.5
# How far a variant or a seed moves the items' merits, so that near ties fall differently.
JITTER = 0.12


def appeals(items: Sequence[Item], subjects: Subjects, *, cuts_out: bool) -> dict[Item, float]:
    """How well each item would open or close a promo, the best first.

    Those that can be its hero come before the others. `cuts_out` is for a look that does.
    """

    def appeal(item: Item) -> float:
        name, features, subject = item.source.stem.lower(), item.features, subjects[item]
        width, height = subject.box.width * features.width, subject.box.height * features.height
        tall = features.content.height * features.height / ELONGATION
        as_cut_out = CUT_OUT_WEIGHT * (subject.doubt is None)
        as_cut_out += PIXELS_WEIGHT * min(max(width, height) / AMPLE_PIXELS, 1)
        as_cut_out += VIVID_WEIGHT * _vividness(subject)
        is_fixed = subject.doubt and not features.backdrop
        as_cut_out -= LOW_WEIGHT * max(subject.box.centre[1] - LOW_FROM, 0) * bool(is_fixed)
        return (
            merit(item)
            + NAME_WEIGHT * (bool(MAIN_NAME.search(name)) - bool(MINOR_NAME.search(name)))
            + FIRST_LISTED_WEIGHT * (item is items[0])
            - DETAIL_WEIGHT * features.detail
            + FULL_FRAME_WEIGHT * (bool(features.backdrop) or width <= tall)
            + CONDITION_WEIGHT * features.condition
            + SIZE_WEIGHT * min(subject.box.area * 4, 1)
            - float(np.dot(CUT_WEIGHTS, subject.cut_sides))
            - DIM_WEIGHT * dimness(item)
            + as_cut_out * cuts_out
        )

    found = {item: appeal(item) for item in items}
    ranks = {item: (*standing(item, subjects[item]), found[item]) for item in items}
    return {item: found[item] for item in sorted(items, key=ranks.__getitem__, reverse=True)}


def _vividness(subject: Subject) -> float:
    """From 0 for a white, grey or black product to 1."""
    chroma = sum(
        share * float(np.hypot(*oklab(np.array([rgb], np.uint8))[0, 1:]))
        for rgb, share in subject.swatches
    )
    return min(chroma / VIVID_CHROMA, 1)


def standing(item: Item, subject: Subject) -> tuple[bool, bool]:
    """Whether it is a photo of the whole product, and whether it shows what a buyer looks for."""
    is_minor = NO_HERO_NAME.search(item.source.stem.lower()) or any(
        grade(item.features.meaning, scale) > most for scale, most in NO_HERO_GRADES.items()
    )
    return is_whole_photo(item, subject), not (is_minor or item.features.detail > LIKELY_DETAIL)


def choose_middle(
    sights: Sequence[Sight],
    slots: int,
    curve: WundtCurve,
    *,
    after: Sight | None,
    required: Collection[Sight],
    rng: np.random.Generator | None,
) -> list[Sight]:
    """The most persuasive `slots` sights: the opening's topic first, then overview to detail."""
    everything = [*sights, *([after] if after else [])]
    if not sights or slots < 1:
        return []
    merits = np.array([sight.merits for sight in everything])
    dissimilarity = dissimilarities([sight.glimpse() for sight in everything])
    if rng:
        merits = merits + rng.normal(0, JITTER, merits.shape)
        dissimilarity = dissimilarity + rng.normal(0, JITTER, dissimilarity.shape)
    opening_topic = after.topic if after else None
    topics = sorted({sight.topic for sight in sights}, key=lambda t: (t != opening_topic, t))
    clusters: list[list[Run]] = [
        best_runs(
            [index for index, sight in enumerate(sights) if sight.topic == topic],
            merits,
            dissimilarity,
            curve,
            longest=slots,
            lead=len(sights) if topic == opening_topic else None,
            required=[index for index, sight in enumerate(sights) if sight in required],
        )
        for topic in topics
    ]
    return [sights[index] for run in backpack(clusters, slots) for index in run.items]


def in_order(chosen: Iterable[Sight], picks: Sequence[Pick]) -> list[Pick]:
    """For each sight, the `picks` that show it, or else a plain one."""
    return [
        pick
        for sight in chosen
        for pick in [pick for pick in picks if pick.sight == sight] or [Pick.of(sight)]
    ]


def arranged(
    body: Sequence[Pick],
    before: Sequence[Pick],
    after: Sequence[Pick],
    claims: Sequence[Pick],
    subjects: Subjects,
) -> list[Pick]:
    """`body` in the order nearest its own in which each cut brings something new."""
    picks = [*body, *before[-1:], *after[:1]]
    joins = [[_join_cost(one, other, subjects) for other in picks] for one in picks]
    turns = {n: claims.index(pick) for n, pick in enumerate(body) if pick in claims}

    def cost(order: tuple[int, ...], rest: tuple[int, ...], choice: int) -> float:
        number, waiting = rest[choice], [turns[n] for n in rest if n in turns]
        total: float = joins[order[-1] if order else len(body)][number] if order or before else 0
        total += joins[number][-1] if after and len(rest) == 1 else 0
        total += (
            OUTER_GRID_COST * (body[number].scene == GRID) * (2 * (not order) + (len(rest) == 1))
        )
        total += LATE_POINT_COST * (0 in waiting) + POINT_ORDER_COST * len(waiting) / 2
        total += POINT_ORDER_COST * sum(turn < turns.get(number, 0) for turn in waiting)
        return total + OVERTAKING_COST * choice

    beam: list[tuple[float, tuple[int, ...], tuple[int, ...]]] = [(0, (), (*range(len(body)),))]
    for _ in body:
        steps = sorted(
            (total + cost(order, rest, n), (*order, rest[n]), rest[:n] + rest[n + 1 :])
            for total, order, rest in beam
            for n in range(min(len(rest), NEXT_SHOTS))
        )
        cheapest = {(step[1][-1], step[2]): step for step in reversed(steps)}
        beam = sorted(cheapest.values())[
            : max(ORDERS * NEXT_SHOTS // max(len(body), NEXT_SHOTS), 1)
        ]
    return [body[number] for number in beam[0][1]]


def _join_cost(one: Pick, other: Pick, subjects: Subjects) -> float:
    if one.beside or other.beside or GRID in (one.scene, other.scene):
        both = all(pick.beside or pick.scene == GRID for pick in (one, other))
        return SEVERAL_COST * both + WHOLES_COST * (not {*one.items}.isdisjoint(other.items)) / 2
    details = sum(shows_detail(pick.sight, subjects) for pick in (one, other))
    is_same_photo = one.sight.item is other.sight.item
    return (
        SAME_SHOT_COST * ((one.sight, one.scene) == (other.sight, other.scene))
        + SAME_PHOTO_COST * is_same_photo / (1 + details)
        + (WHOLES_COST, 0, DETAILS_COST)[details]
    )


def in_filmed_order(picks: Sequence[Pick], movable: range) -> list[Pick]:
    """The windows of one clip that carry no words swap places, so that its time runs forward."""
    ordered = list(picks)
    places: dict[Path, list[int]] = {}
    for index in movable:
        if picks[index].sight.item.features.window and not picks[index].text:
            places.setdefault(picks[index].sight.item.source, []).append(index)
    for own in places.values():
        by_time = sorted(own, key=lambda index: picks[index].sight.item.features.best_time)
        for index, other in zip(own, by_time, strict=True):
            ordered[index] = picks[index]._replace(sight=picks[other].sight)
    return ordered
