"""Which items may appear at all, and which are one photo in several colours."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from promovid.analysis.picture.items import Item
from promovid.arrays import Floats
from promovid.planning.promo.choices import Choices

# As the paper's table 2 weighs emotion against attractiveness.
AROUSAL_SHARE = 0.25
TEXT_PANEL = 0.5
# A photo with less than this share of the best one's condition would let the video down.
MIN_CONDITION_SHARE = 0.4
# DINOv2 alone leaves a thin margin between recolours and other views, so edges must agree too.
SAME_LOOK, SAME_EDGES = 0.86, 0.88
# Compression and resizing move a thumbnail by less than this; a new colour moves it by more.
SAME_LEVELS = 16
# Of the pixels of a copy, and of the cells of a recolour.
SAME_SHARE, RECOLOURED_SHARE = 0.98, 0.05
# A copy that is only darker or paler is a fault, not a colourway.
MIN_COLOURWAY_CONDITION_SHARE = 0.75
EDGE_GRID, COLOUR_GRID = 32, (8, 8)
MAX_LOOKALIKES = 8


@dataclass
class Cast:
    items: list[Item]
    colourways: dict[Item, list[Item]] = field(default_factory=dict)
    """For an item that stands for its recolours: itself, then they."""
    dropped: dict[Item, str] = field(default_factory=dict)


def merit(item: Item) -> float:
    return (1 - AROUSAL_SHARE) * item.features.aesthetics + AROUSAL_SHARE * item.features.arousal


def cast_items(items: Sequence[Item], choices: Choices) -> Cast:
    cast = Cast([])
    pinned = set(choices.pinned)
    pictures = [i for i in items if i in pinned or i.features.text < TEXT_PANEL] or list(items)
    cast.dropped = dict.fromkeys(set(items) - set(pictures), "a label, chart or other text panel")
    least = MIN_CONDITION_SHARE * max(item.features.condition for item in pictures)
    for item in pictures:
        if item.features.condition < least and item not in pinned:
            cast.dropped[item] = "blurred, badly exposed or too small"
    photos = [i for i in pictures if i not in cast.dropped and not i.features.window]
    _merge_copies(sorted(photos, key=lambda item: (item not in pinned, -merit(item))), pinned, cast)
    recolours = {item for group in cast.colourways.values() for item in group[1:]}
    cast.items = [item for item in pictures if item not in cast.dropped and item not in recolours]
    return cast


def _merge_copies(best_first: list[Item], pinned: set[Item], cast: Cast) -> None:
    groups = {item: [item] for item in best_first}
    for better, other in _lookalikes(best_first):
        if other in pinned or other in cast.dropped or better in cast.dropped:
            continue
        is_poorer = (
            other.features.condition < MIN_COLOURWAY_CONDITION_SHARE * better.features.condition
        )
        if is_poorer or _is_same(better, other):
            cast.dropped[other] = f"a {'poorer ' * is_poorer}copy of {better.source.name}"
    for better, other in _lookalikes([item for item in best_first if item not in cast.dropped]):
        one, two = groups[better], groups[other]
        if not pinned & {*two} and all(_differ_in_colour(a, b) for a in one for b in two):
            one += two
            groups |= dict.fromkeys(two, one)
    groups = {item: group for item, group in groups.items() if item is group[0]}
    for group in groups.values():
        others = [own[0].features.meaning for own in groups.values() if own is not group]
        if len(group) > 1 and others and group[0] not in pinned:
            # The colour that the other photos show stands for the group.
            theme = np.mean(others, axis=0)
            group.sort(key=lambda item: -float(item.features.meaning @ theme))
    cast.colourways = {group[0]: group for group in groups.values() if len(group) > 1}


def _lookalikes(items: list[Item]) -> list[tuple[Item, Item]]:
    """Pairs, each in the order of `items`, that may be one photo; the most alike first."""
    if not items:
        return []
    looks = np.array([item.features.embedding for item in items])
    edges = np.array([_edges(item) for item in items])
    pairs = []
    for later in range(1, len(items)):
        alike = np.flatnonzero(looks[:later] @ looks[later] >= SAME_LOOK)
        likeness = edges[alike] @ edges[later]
        # The earliest are the best, and the only ones sure to survive among many copies.
        found = np.flatnonzero(likeness >= SAME_EDGES)[:MAX_LOOKALIKES]
        pairs += [(-float(likeness[k]), int(alike[k]), later) for k in found]
    return [(items[first], items[second]) for _, first, second in sorted(pairs)]


def _edges(item: Item) -> Floats:
    """Where the picture's edges are, whatever their colour and nearly whatever their strength."""
    picture = item.features.thumbnail.astype(np.float32)
    across, down = (cv2.Sobel(picture, cv2.CV_32F, dx, 1 - dx) for dx in (1, 0))
    strength = np.sqrt(np.hypot(across, down).max(axis=2))
    grid = cv2.resize(strength, (EDGE_GRID, EDGE_GRID), interpolation=cv2.INTER_AREA).ravel()
    centred = grid - grid.mean()
    return np.asarray(centred / max(float(np.linalg.norm(centred)), 1e-6))


def _is_same(one: Item, other: Item) -> bool:
    gap = cv2.absdiff(one.features.thumbnail, other.features.thumbnail).max(axis=2)
    return bool(np.quantile(gap, SAME_SHARE) <= SAME_LEVELS)


def _differ_in_colour(one: Item, other: Item) -> bool:
    """On a coarse grid, where a print seen from another angle is still the same colour."""
    a, b = (
        cv2.resize(item.features.thumbnail, COLOUR_GRID, interpolation=cv2.INTER_AREA)
        for item in (one, other)
    )
    return bool(np.quantile(cv2.absdiff(a, b).max(axis=2), 1 - RECOLOURED_SHARE) > SAME_LEVELS)
