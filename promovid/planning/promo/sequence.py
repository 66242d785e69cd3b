"""Choosing and ordering a promo's shots: the ends are reserved, and the rest is backpacked."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from promovid.analysis.picture.items import Item
from promovid.planning.backpack import Run, backpack, best_runs
from promovid.planning.dissimilarity import dissimilarities
from promovid.planning.promo.casting import merit
from promovid.planning.promo.stock import Stock, Take
from promovid.planning.wundt import WundtCurve

# Sellers say which view matters: by a file's name, and by listing it first.
MAIN_NAME = re.compile(r"(^|[^a-z])(main|front|hero|cover)([^a-z]|$)")
MINOR_NAME = re.compile(r"(^|[^a-z])(back|rear|side|alt|alternate|detail|size|inside)([^a-z]|$)")
NAME_WEIGHT, FIRST_LISTED_WEIGHT, CONDITION_WEIGHT, SIZE_WEIGHT = 0.2, 0.05, 0.5, 0.15
DETAIL_WEIGHT, FULL_FRAME_WEIGHT = 0.4, 0.1
# How far a variant or a seed moves the items' merits, so that near ties fall differently.
JITTER = 0.12


def rank_openers(items: Sequence[Item], stock: Stock) -> list[Item]:
    """The best views of the whole product first."""

    def appeal(item: Item) -> tuple[bool, float]:
        name = item.source.stem.lower()
        worth = (
            merit(item)
            + NAME_WEIGHT * (bool(MAIN_NAME.search(name)) - bool(MINOR_NAME.search(name)))
            + FIRST_LISTED_WEIGHT * (item is items[0])
            - DETAIL_WEIGHT * item.features.detail
            + FULL_FRAME_WEIGHT * stock.fills_frame(item)
            + CONDITION_WEIGHT * item.features.condition
            + SIZE_WEIGHT * min(stock.subjects[item].box.area * 4, 1)
        )
        return stock.is_whole_photo(item), worth

    return sorted(items, key=appeal, reverse=True)


def choose_middle(
    takes: Sequence[Take],
    slots: int,
    curve: WundtCurve,
    *,
    after: Take | None,
    required: Collection[Take],
    rng: np.random.Generator | None,
) -> list[Take]:
    """The most persuasive `slots` takes: the opening's topic first, then overview to detail."""
    everything = [*takes, *([after] if after else [])]
    if not takes or slots < 1:
        return []
    merits = np.array([take.scene.merits for take in everything])
    dissimilarity = dissimilarities([take.scene.glimpse() for take in everything])
    if rng:
        merits = merits + rng.normal(0, JITTER, merits.shape)
        dissimilarity = dissimilarity + rng.normal(0, JITTER, dissimilarity.shape)
    opening_topic = after.scene.topic if after else None
    topics = sorted({take.scene.topic for take in takes}, key=lambda t: (t != opening_topic, t))
    clusters: list[list[Run]] = [
        best_runs(
            [index for index, take in enumerate(takes) if take.scene.topic == topic],
            merits,
            dissimilarity,
            curve,
            longest=slots,
            lead=len(takes) if topic == opening_topic else None,
            required=[index for index, take in enumerate(takes) if take in required],
        )
        for topic in topics
    ]
    return [takes[index] for run in backpack(clusters, slots) for index in run.items]
