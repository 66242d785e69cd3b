"""A sequence of shots as the Wundt curve sees it, for `plan`, `score` and `fit` alike."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.items import Item, item_at
from promovid.arrays import Floats, Pixels
from promovid.formats.plan import Clip, Plan
from promovid.geometry import WHOLE, Box
from promovid.planning.dissimilarity import dissimilarities, glimpse
from promovid.planning.topics import find_topics


class Sight(NamedTuple):
    """What one shot shows: an item, or a region of it round a point. Both are of the source."""

    item: Item
    topic: int
    region: Box | None = None
    point: tuple[float, float] | None = None

    @property
    def merits(self) -> tuple[float, float]:
        return self.item.features.aesthetics, self.item.features.arousal

    def glimpse(self) -> Pixels:
        features = self.item.features
        region = self.region.relative_to(features.content) if self.region else WHOLE
        return glimpse(features.thumbnail, region)


def clip_sights(
    plan: Plan, items: Mapping[Path, Sequence[Item]], count: int
) -> list[tuple[Clip, Sight]]:
    """Topics are the plan's own where every clip has one; else the clips get `count` clusters."""
    shown = [(c, item_at(items[c.source], c.source_start)) for c in plan.clips if c.source]
    topics = {}
    if any(clip.topic is None for clip, _ in shown):
        topics = find_topics(list(dict.fromkeys(item for _, item in shown)), count)
    return [
        (clip, Sight(item, topics.get(item, clip.topic or 0), clip.close_up))
        for clip, item in shown
    ]


def topic_runs(sights: Sequence[Sight]) -> list[Floats]:
    """For each run of one topic, rows of dissimilarity, aesthetics and arousal.

    Equation 1 scores each run alone, so a run's first shot has nothing to differ from.
    """
    runs: list[Floats] = []
    for _, group in groupby(sights, key=lambda sight: sight.topic):
        run = list(group)
        glimpses = [sight.glimpse() for sight in run]
        novelty = [dissimilarities(glimpses[i : i + 2])[0, 1] for i in range(len(run) - 1)]
        runs.append(np.column_stack([[0, *novelty], [sight.merits for sight in run]]).astype(float))
    return runs
