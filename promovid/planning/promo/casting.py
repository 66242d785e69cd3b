"""Which items may appear at all, and which are one photo in several colours."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from promovid.analysis.items import Item
from promovid.arrays import Floats
from promovid.planning.promo.choices import Choices

TEXT_PANEL = 0.5
# A photo with less than this share of the best one's soundness would let the video down.
MIN_SOUNDNESS_SHARE = 0.4
# DINOv2 alone leaves a thin margin between recolours and other views, so edges must agree too.
SAME_LOOK, SAME_EDGES = 0.86, 0.88
# Two copies differ in colour if a twentieth of their pixels differ by this many levels.
RECOLOUR_LEVELS, RECOLOUR_PERCENTILE = 24, 95
# A copy that is only darker or paler is a fault, not a colourway.
MIN_COLOURWAY_SOUNDNESS_SHARE = 0.75
EDGE_GRID = 32


@dataclass
class Cast:
    items: list[Item]
    colourways: dict[Item, list[Item]] = field(default_factory=dict)
    """For an item that stands for its recolours: itself, then they."""
    dropped: dict[Item, str] = field(default_factory=dict)


def merit(item: Item) -> float:
    return 0.75 * item.features.aesthetics + 0.25 * item.features.arousal


def cast_items(items: Sequence[Item], choices: Choices) -> Cast:
    cast = Cast([])
    pinned = set(choices.pinned)
    pictures = [i for i in items if i in pinned or i.features.text < TEXT_PANEL] or list(items)
    cast.dropped = dict.fromkeys(set(items) - set(pictures), "a label, chart or other text panel")
    least = MIN_SOUNDNESS_SHARE * max(item.features.soundness for item in pictures)
    for item in pictures:
        if item.features.soundness < least and item not in pinned:
            cast.dropped[item] = "blurred, badly exposed or too small"
    photos = [i for i in pictures if i not in cast.dropped and not i.features.window]
    _merge_copies(sorted(photos, key=lambda item: (item not in pinned, -merit(item))), pinned, cast)
    recolours = {item for group in cast.colourways.values() for item in group[1:]}
    cast.items = [item for item in pictures if item not in cast.dropped and item not in recolours]
    return cast


def _merge_copies(best_first: list[Item], pinned: set[Item], cast: Cast) -> None:
    if not best_first:
        return
    looks = np.array([item.features.embedding for item in best_first])
    edges = np.array([_edges(item) for item in best_first])
    alike = (looks @ looks.T >= SAME_LOOK) & (edges @ edges.T >= SAME_EDGES)
    groups: dict[int, list[Item]] = {}
    for index, item in enumerate(best_first):
        leader = next(
            (i for i in np.flatnonzero(alike[index, :index]).tolist() if i in groups), None
        )
        if leader is None or item in pinned:
            groups[index] = [item]
            continue
        group = groups[leader]
        twin = next((other for other in group if not _differ_in_colour(item, other)), None)
        if twin:
            cast.dropped[item] = f"a copy of {twin.source.name}"
        elif item.features.soundness < MIN_COLOURWAY_SOUNDNESS_SHARE * group[0].features.soundness:
            cast.dropped[item] = f"a poorer copy of {group[0].source.name}"
        else:
            group.append(item)
    cast.colourways = {group[0]: group for group in groups.values() if len(group) > 1}


def _edges(item: Item) -> Floats:
    """Where the picture's edges are, whatever their colour and nearly whatever their strength."""
    picture = item.features.thumbnail.astype(np.float32)
    across, down = (cv2.Sobel(picture, cv2.CV_32F, dx, 1 - dx) for dx in (1, 0))
    strength = np.sqrt(np.hypot(across, down).max(axis=2))
    grid = cv2.resize(strength, (EDGE_GRID, EDGE_GRID), interpolation=cv2.INTER_AREA).ravel()
    centred = grid - grid.mean()
    return np.asarray(centred / max(float(np.linalg.norm(centred)), 1e-6))


def _differ_in_colour(one: Item, other: Item) -> bool:
    gap = cv2.absdiff(one.features.thumbnail, other.features.thumbnail).max(axis=2)
    return bool(np.percentile(gap, RECOLOUR_PERCENTILE) > RECOLOUR_LEVELS)
