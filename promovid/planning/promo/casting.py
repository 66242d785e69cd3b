"""Which items may appear: the seller's own choices, and then what is unfit or a copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path

import cv2
import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.arrays import Floats
from promovid.errors import InputError, did_you_mean
from promovid.files.names import matches
from promovid.formats.settings import PromoSettings
from promovid.planning.promo.colours import one_of_each_colour
from promovid.planning.promo.strays import LIKELY, STRAY, ReadTitle, find_graphics, find_strays
from promovid.planning.promo.strays import TEXT_PANEL as TEXT_PANEL
from promovid.planning.rhythm.pacing import MAX_COLOURS

# As the paper's table 2 weighs emotion against attractiveness.
AROUSAL_SHARE = 0.25
POOR = "blurred, badly exposed or too small"
MAX_NAMED = 12
# A photo with less than this share of the best one's condition would let the video down.
MIN_CONDITION_SHARE = 0.4
# DINOv2 alone leaves a thin margin between recolours and other views, so edges must agree too.
SAME_EMBEDDING, SAME_EDGES = 0.86, 0.88
# Compression and resizing move a thumbnail by less than this; a new colour moves it by more.
SAME_LEVELS = 16
# Of the pixels of a copy, and of the cells of a recolour.
SAME_SHARE, RECOLOURED_SHARE = 0.98, 0.05
# A copy that is only darker or paler is a fault, not a colourway.
MIN_COLOURWAY_CONDITION_SHARE = 0.75
EDGE_GRID, COLOUR_GRID = 32, (8, 8)
MAX_LOOKALIKES = 8
# The backpack chooses among this many items for each slot; more would only be slower.
CANDIDATES_A_SLOT = 3


@dataclass(frozen=True)
class Choices:
    first: Item | None
    last: Item | None
    required: tuple[Item, ...]
    captions: dict[Item, str]
    focus: dict[Path, tuple[float, float]]

    @property
    def pinned(self) -> list[Item]:
        return list(dict.fromkeys(item for item in (self.first, self.last, *self.required) if item))


@dataclass
class Cast:
    items: list[Item]
    colourways: dict[Item, list[Item]] = field(default_factory=dict)
    """For an item that stands for its recolours: itself, then they."""
    dropped: dict[Item, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def merit(item: Item) -> float:
    return (1 - AROUSAL_SHARE) * item.features.aesthetics + AROUSAL_SHARE * item.features.arousal


def read_choices(items: Sequence[Item], folder: Path, settings: PromoSettings) -> Choices:
    """A name stands for a photo, or for a clip's best window."""
    best: dict[Path, Item] = {}
    for item in items:
        if item.features.aesthetics >= best.setdefault(item.source, item).features.aesthetics:
            best[item.source] = item

    def named(name: str, key: str) -> list[Item]:
        found = [item for path, item in best.items() if matches(name, path, folder)]
        if not found:
            hint = did_you_mean(name, [path.name for path in best][:30])
            raise InputError(f"{folder}: {key}: no usable file is called '{name}'. {hint}")
        return found

    def one(name: str | None, key: str) -> Item | None:
        found = named(name, key) if name else []
        if len(found) > 1:
            paths = " and ".join(item.source.relative_to(folder).as_posix() for item in found[:2])
            raise InputError(f"{folder}: {key}: '{name}' could be {paths}. Give the whole path.")
        return found[0] if found else None

    captions = {
        i: text for name, text in settings.captions.items() for i in named(name, "captions")
    }
    included = [item for name in settings.include for item in named(name, "include")]
    return Choices(
        first=one(settings.first, "first"),
        last=one(settings.last, "last"),
        required=tuple(dict.fromkeys([*included, *captions])),
        captions=captions,
        focus={i.source: at for name, at in settings.focus.items() for i in named(name, "focus")},
    )


def cast_items(items: Sequence[Item], choices: Choices, title: ReadTitle | None = None) -> Cast:
    pinned = set(choices.pinned)
    cast = Cast([], dropped=_foreign(items, choices, title))
    pictures = [item for item in items if item not in cast.dropped]
    least = MIN_CONDITION_SHARE * max(item.features.condition for item in pictures)
    for item in items:
        is_shown_or_stray = cast.dropped.get(item) in (None, STRAY)  # blur hides any likeness
        if item.features.condition < least and item not in pinned and is_shown_or_stray:
            cast.dropped[item] = POOR
    cast.notices = _notices(cast.dropped, items)
    photos = [i for i in pictures if i not in cast.dropped and not i.features.window]
    _merge_copies(sorted(photos, key=lambda item: (item not in pinned, -merit(item))), pinned, cast)
    recolours = {item for group in cast.colourways.values() for item in group[1:]}
    cast.items = [item for item in pictures if item not in cast.dropped and item not in recolours]
    return cast


def shortlist(cast: Cast, topics: dict[Item, int], choices: Choices, slots: int) -> Cast:
    """The best of each topic, in turn. Only these are searched for the product and planned with."""
    best_first = sorted(cast.items, key=merit, reverse=True)
    by_topic = (
        [i for i in best_first if topics[i] == topic] for topic in sorted(set(topics.values()))
    )
    in_turn = [item for item in chain.from_iterable(zip_longest(*by_topic)) if item]
    run = max(cast.colourways.values(), key=len, default=[])[: MAX_COLOURS + 1]
    kept = {*choices.pinned, *run[:1], *in_turn[: CANDIDATES_A_SLOT * slots]}
    # Short windows fill less than a slot each, so clips alone need them all.
    kept |= set(cast.items) if all(item.features.window for item in cast.items) else set()
    dropped = {item: "its topic has better items" for item in cast.items if item not in kept}
    for leader, group in cast.colourways.items():
        dropped |= {i: f"another colour of {leader.source.name}" for i in group[1:] if i not in run}
    items = [item for item in cast.items if item in kept]
    return Cast(items, {run[0]: run} if run else {}, cast.dropped | dropped, cast.notices)


def colour_range(cast: Cast, subjects: Mapping[Item, Subject]) -> list[Item]:
    """A photo of each colour that the product comes in, for a claim about them; or none.

    Unlike `colourways`, they need not be recolours of one photo.
    """
    if cast.colourways:
        return max(cast.colourways.values(), key=len)[:MAX_COLOURS]
    views = [i for i in cast.items if not i.features.window and i.features.detail < LIKELY]
    return one_of_each_colour(sorted(views, key=merit, reverse=True), subjects)[:MAX_COLOURS]


def _foreign(items: Sequence[Item], choices: Choices, title: ReadTitle | None) -> dict[Item, str]:
    """A clip that the user names is of the product, though its title cards are still no footage."""
    pinned = set(choices.pinned)
    named = {item.source for item in pinned} | set(choices.focus)
    graphics = find_graphics(items)
    strays = find_strays([item for item in items if item not in graphics], title)
    return {item: STRAY for item in strays if item.source not in named} | {
        item: kind
        for item, kind in graphics.items()
        if item not in pinned and (item.features.window or item.source not in named)
    }


def _notices(dropped: Mapping[Item, str], items: Sequence[Item]) -> list[str]:
    """One for each reason. Of a clip that is partly used, the times are given."""
    used = {item.source for item in items if item not in dropped}
    names: dict[str, dict[str, None]] = {}
    for item in items:
        if (why := dropped.get(item, POOR)) != POOR:
            span = item.source in used and item.features.window
            at = f" ({span.start:.1f} to {span.end:.1f} s)" if span else ""
            names.setdefault(why, {})[item.source.name + at] = None
    notices = []
    for why, (*found,) in names.items():
        more = f" and {len(found) - MAX_NAMED} more" * (len(found) > MAX_NAMED)
        notices.append(
            f"Left out as {why}: {', '.join(found[:MAX_NAMED])}{more}. "
            "To use a file anyway, name it with --include."
        )
    return notices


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
    vectors = np.array([item.features.embedding for item in items])
    edges = np.array([_edges(item) for item in items])
    pairs = []
    for later in range(1, len(items)):
        alike = np.flatnonzero(vectors[:later] @ vectors[later] >= SAME_EMBEDDING)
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
