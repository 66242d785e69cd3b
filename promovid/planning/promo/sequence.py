"""Choosing and ordering a promo's sights: the ends are reserved, and the rest is backpacked."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from promovid.analysis.picture.items import Item
from promovid.planning.backpack import Run, backpack, best_runs
from promovid.planning.dissimilarity import dissimilarities
from promovid.planning.promo.casting import merit
from promovid.planning.promo.sights import ELONGATION, Subjects, is_whole_photo
from promovid.planning.storyline import Sight
from promovid.planning.wundt import WundtCurve

# Sellers say which view matters: by a file's name, and by listing it first.
MAIN_NAME = re.compile(r"(^|[^a-z])(main|front|hero|cover)([^a-z]|$)")
MINOR_NAME = re.compile(r"(^|[^a-z])(back|rear|side|alt|alternate|detail|size|inside)([^a-z]|$)")
NAME_WEIGHT, FIRST_LISTED_WEIGHT, CONDITION_WEIGHT, SIZE_WEIGHT = 0.2, 0.05, 0.5, 0.15
DETAIL_WEIGHT, FULL_FRAME_WEIGHT = 0.4, 0.1
# How far a variant or a seed moves the items' merits, so that near ties fall differently.
JITTER = 0.12


def rank_openers(items: Sequence[Item], subjects: Subjects) -> list[Item]:
    """The best views of the whole product first."""

    def appeal(item: Item) -> tuple[bool, float]:
        name, features, product = item.source.stem.lower(), item.features, subjects[item].box
        tall = features.content.height * features.height / ELONGATION
        fills_frame = bool(features.backdrop) or product.width * features.width <= tall
        worth = (
            merit(item)
            + NAME_WEIGHT * (bool(MAIN_NAME.search(name)) - bool(MINOR_NAME.search(name)))
            + FIRST_LISTED_WEIGHT * (item is items[0])
            - DETAIL_WEIGHT * features.detail
            + FULL_FRAME_WEIGHT * fills_frame
            + CONDITION_WEIGHT * features.condition
            + SIZE_WEIGHT * min(product.area * 4, 1)
        )
        return is_whole_photo(item, subjects[item]), worth

    return sorted(items, key=appeal, reverse=True)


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


def in_filmed_order(sights: Sequence[Sight], movable: range) -> list[Sight]:
    """The windows of one clip swap places so that its time runs forward."""
    ordered = list(sights)
    places: dict[Path, list[int]] = {}
    for index in movable:
        if sights[index].item.features.window:
            places.setdefault(sights[index].item.source, []).append(index)
    for own in places.values():
        by_time = sorted(own, key=lambda index: sights[index].item.features.best_time)
        for index, other in zip(own, by_time, strict=True):
            ordered[index] = sights[other]
    return ordered
