"""A sequence of shots as the Wundt curve sees it, for `plan`, `score` and `fit` alike."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.items import Item
from promovid.arrays import Floats, Pixels
from promovid.formats.plan import Clip
from promovid.geometry import WHOLE, Box
from promovid.planning.dissimilarity import dissimilarities, glimpse

CLOSE_UP = "close-up"


class Sight(NamedTuple):
    """What one shot shows: a region of an item, as fractions of its source."""

    item: Item
    topic: int
    region: Box | None = None

    @classmethod
    def of(cls, clip: Clip, item: Item, topic: int) -> "Sight":
        return cls(item, topic, clip.crop if clip.role == CLOSE_UP else None)

    @property
    def merits(self) -> tuple[float, float]:
        return self.item.features.aesthetics, self.item.features.arousal

    def glimpse(self) -> Pixels:
        features = self.item.features
        region = self.region.relative_to(features.content) if self.region else WHOLE
        return glimpse(features.thumbnail, region)


def topic_runs(scenes: Sequence[Sight]) -> list[Floats]:
    """For each run of one topic, rows of dissimilarity, aesthetics and arousal.

    Equation 1 scores each run alone, so a run's first shot has nothing to differ from.
    """
    runs: list[Floats] = []
    for _, group in groupby(scenes, key=lambda scene: scene.topic):
        run = list(group)
        glimpses = [scene.glimpse() for scene in run]
        novelty = [dissimilarities(glimpses[i : i + 2])[0, 1] for i in range(len(run) - 1)]
        runs.append(np.column_stack([[0, *novelty], [scene.merits for scene in run]]))
    return runs
