"""What a product's items can show: whole views, and close-ups on points that deserve one."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.details import CLOSE_UP_SPAN
from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import LIKELY_DETAIL, SURE_DETAIL
from promovid.geometry import Box
from promovid.planning.promo.casting import TEXT_PANEL, merit
from promovid.planning.storyline import Sight

# A detail photo may be cropped freely, so a whole view must not be taken for one: the model must
# be sure, or fairly sure of a picture that the product fills or runs out of.
FILLED_SHARE = 0.75
# The most that source pixels are enlarged: beyond it a picture looks soft.
MAX_ENLARGEMENT = 2.5
# A close-up in an ad, or one that carries words, is enlarged no more than this.
SHARP_ENLARGEMENT = 2.0
# A crop that shows more of the product than this looks like a mistake, not like a close-up.
MAX_CLOSE_UP_SHARE = 0.6
# Two close-ups of one photo that share more than this of a crop are the same shot.
MAX_OVERLAP = 0.45
# In units of merit: for being a photo's next best point, and for showing the same part again.
RANK_COST, REPETITION_COST = 0.08, 1.5
# The most demanding usual frame, whose longer side is this many times its shorter.
ELONGATION = 16 / 9

# The mean level of a photo that is nearly black, and of one that is bright enough for a phone.
DIM_LEVELS = (20, 95)

Subjects = Mapping[Item, Subject]


class Spot(NamedTuple):
    """A point on a photo, as fractions of it."""

    item: Item
    point: tuple[float, float]


def is_detail(item: Item, subject: Subject) -> bool:
    detail, filled = item.features.detail, subject.box.area / item.features.content.area
    edges = zip(subject.box, item.features.content, strict=True)
    runs_off = sum(abs(edge - limit) < 0.01 for edge, limit in edges) >= 3
    return detail > SURE_DETAIL or (detail > LIKELY_DETAIL and (filled > FILLED_SHARE or runs_off))


def dimness(item: Item) -> float:
    """From 0 to 1. A dark product on a studio's paper is not dim."""
    features = item.features
    return (
        0 if features.backdrop else float(np.interp(features.thumbnail.mean(), DIM_LEVELS, (1, 0)))
    )


def shows_detail(sight: Sight, subjects: Subjects) -> bool:
    return bool(sight.region) or is_detail(sight.item, subjects[sight.item])


def is_whole_photo(item: Item, subject: Subject) -> bool:
    return not (
        item.features.window or is_detail(item, subject) or item.features.text >= TEXT_PANEL
    )


def spots(
    items: Iterable[Item], subjects: Subjects, focus: Mapping[Path, tuple[float, float]]
) -> list[Spot]:
    """The user's focus points; then sharp points on good photos, each unlike the others."""
    photos = [item for item in items if is_whole_photo(item, subjects[item])]
    chosen = [Spot(item, focus[item.source]) for item in photos if item.source in focus]
    found = [
        (Spot(item, (round(box.left, 3), round(box.top, 3))), texture, merit(item) - RANK_COST * n)
        for item in photos
        if item.features.detail <= LIKELY_DETAIL  # or it is a close-up already
        for n, (box, texture) in enumerate(
            zip(subjects[item].details, subjects[item].textures, strict=True)
        )
    ]
    textures = np.array([texture for _, texture, _ in found])
    worth = np.array([own for *_, own in found])
    likeness = np.zeros(len(found))
    for _ in found:
        best = int(np.argmax(worth - REPETITION_COST * likeness))
        chosen.append(found[best][0])
        worth[best], likeness = -np.inf, np.maximum(likeness, textures @ textures[best])
    return chosen


def close_up_pixels(item: Item, subject: Subject) -> float:
    """The side of a square that a close-up spans in the source."""
    return CLOSE_UP_SPAN * math.sqrt(subject.box.area * item.features.width * item.features.height)


def _shown(spot: Spot, subject: Subject, short_side: float, *, halved: bool = False) -> Box | None:
    """About what a close-up shows of its photo, whatever the frame's shape; None if it is too much.

    A `halved` one fills half the frame.
    """
    features, product = spot.item.features, subject.box
    least = short_side * math.sqrt(ELONGATION / (1 + halved)) / MAX_ENLARGEMENT
    side = max(close_up_pixels(spot.item, subject), least)
    square = Box.around(*spot.point, side / features.width, side / features.height)
    region = square.moved_into(product).intersection(features.content)
    return (
        region if region.intersection(product).area <= MAX_CLOSE_UP_SHARE * product.area else None
    )


def sharp_region(spot: Spot, subject: Subject, short_side: int) -> Box | None:
    """What a close-up shows of its photo, if that has the pixels for a sharp one."""
    return _shown(spot, subject, short_side * MAX_ENLARGEMENT / SHARP_ENLARGEMENT)


def close_up_region(spot: Spot, subject: Subject, short_side: int) -> Box:
    """The part of its photo by which a close-up is scored, and told from others."""
    regions = (_shown(spot, subject, short_side, halved=halved) for halved in (False, True))
    return next(filter(None, regions), subject.box)


def is_same_close_up(one: Box, other: Box) -> bool:
    return one.intersection(other).area > MAX_OVERLAP * min(one.area, other.area)


def is_same(one: Sight, other: Sight) -> bool:
    """Whether both are close-ups, and of the same part."""
    regions = one.region and other.region and (one.region, other.region)
    return bool(one.item is other.item and regions and is_same_close_up(*regions))


def close_ups(
    found: Sequence[Spot], subjects: Subjects, topic: int, short_side: int
) -> list[Sight]:
    """Distinct close-ups, best first.

    Design shows two in a shot where they are too small to fill it, so those give half as many.
    """
    large: list[Sight] = []
    small: list[Sight] = []
    for spot in found:
        whole = _shown(spot, subjects[spot.item], short_side)
        region = whole or _shown(spot, subjects[spot.item], short_side, halved=True)
        sight = Sight(spot.item, topic, region, spot.point)
        if region and not any(is_same(sight, other) for other in (*large, *small)):
            (large if whole else small).append(sight)
    return large + small[::2]
