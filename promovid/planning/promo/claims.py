"""Which picture shows each selling point."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.patches import MAX_SEARCHED
from promovid.analysis.picture.perception import grade
from promovid.analysis.picture.sample import LIKELY_DETAIL
from promovid.analysis.picture.wording import claim_kind
from promovid.arrays import Floats
from promovid.geometry import Box
from promovid.planning.promo.casting import TEXT_PANEL
from promovid.planning.promo.colours import is_about_colours
from promovid.planning.promo.parts import FoundPart, PartFinder, ReadPatches
from promovid.planning.promo.sequence import NO_HERO_GRADES
from promovid.planning.promo.sights import dimness, is_detail

# Matches are SigLIP's cosines. Below the first, nothing in a picture is like the words. A detail
# photo needs the second: the wrong detail contradicts a claim, where a whole view only fails it.
MIN_MATCH, MIN_DETAIL_MATCH = 0.0, 0.04
# A crop is made to fit the words, so it must beat a real photo of a detail by this much.
CROP_COST = 0.02
# For another claim's photo, so that the shots vary where two photos would do.
SHARING_COST = 0.015
# For a photo that is nearly black: words that hardly tell photos apart get a brighter one.
DIM_COST = 0.04
# For a back view in which the part was not found: it shows the least.
BACK_COST = 0.02
DISTANT_COST = 0.02  # for a part of a product that is small in its photo, as an earring on an ear
CLOSER_LOOKS = 2  # the photos in which each part is looked for
# Close-ups nearer than this, in the product's mean sides, are the same view.
MIN_APART = 0.25
# The tower would find an inside pocket at the nearest outside one.
OUT_OF_SIGHT = re.compile(
    r"\b(hidden|concealed|secret|invisible|inside|inner|inter(nal|ior))\b", re.I
)


@dataclass(frozen=True)
class Placement:
    """Where a selling point belongs. Without an `item`, any picture suits it as well as another."""

    text: str
    item: Item | None = None
    point: tuple[float, float] | None = None
    """The small part that it names, as fractions of the source."""
    is_pinpointed: bool = False
    """The point is sure enough for a line to be drawn to it."""
    is_about_colours: bool = False
    aim: tuple[float, float] | None = None
    """What a crop must keep, in a photo that is a detail already."""
    is_unseen: bool = False
    """It speaks of nothing that can be seen, so not even a close-up contradicts it."""


PlaceClaims = Callable[[Sequence[str], Sequence[Item], Mapping[Item, Subject]], list[Placement]]


class _Offer(NamedTuple):
    """A view that a claim could have: all of an item, or a part of it."""

    match: float
    item: Item
    part: FoundPart | None = None


def place_claims(
    points: Sequence[str],
    items: Sequence[Item],
    subjects: Mapping[Item, Subject],
    *,
    read_text: Callable[[str], Floats],
    read_patches: ReadPatches,
) -> list[Placement]:
    """One placement for each point, in order."""
    placements = [Placement(text, is_about_colours=is_about_colours(text)) for text in points]
    texts = {
        number: read_text(own.text)
        for number, own in enumerate(placements)
        if items and own.text.strip() and not own.is_about_colours
    }
    kinds = {number: claim_kind(text) for number, text in texts.items()}
    parts = {
        number: text
        for number, text in texts.items()
        if kinds[number] == "part" and not OUT_OF_SIGHT.search(points[number])
    }
    finders = {
        item: PartFinder(item, subjects[item], read_patches)
        for item in _searched(items, parts.values())
    }
    details = {item for item in items if is_detail(item, subjects[item])}
    offers = {
        number: _offers(text, items, finders if number in parts else {}, details)
        for number, text in texts.items()
        if kinds[number] in ("part", "whole")
    }
    for number in (number for number, kind in kinds.items() if kind == "unseen"):
        placements[number] = Placement(points[number], is_unseen=True)
    for number, (_, item, part) in _assign(offers, finders).items():
        label = subjects[item].label
        if part and label and label.contains(Box.around(*part.point, 0, 0)):
            part = None  # the words only quote it
        point, is_pinpointed = (part.point, part.is_pinpointed) if part else (None, False)
        is_cropped = item in details and item.features.text < TEXT_PANEL
        is_aimed = is_cropped and item in finders and number in parts
        aim = finders[item].likeliest(parts[number]) if is_aimed else None
        placements[number] = Placement(points[number], item, point, is_pinpointed, aim=aim)
    return placements


def _searched(items: Sequence[Item], parts: Iterable[Floats]) -> list[Item]:
    """The photos that are searched for parts: those most like each part, in turn."""
    photos = [item for item in items if not item.features.window]
    ranked = [sorted(photos, key=lambda i: -float(i.features.meaning @ text)) for text in parts]
    return list(dict.fromkeys(chain.from_iterable(zip(*ranked, strict=True))))[:MAX_SEARCHED]


def _offers(
    text: Floats, items: Sequence[Item], finders: Mapping[Item, PartFinder], details: set[Item]
) -> list[_Offer]:
    """Best first. For a part, a picture counts half as a whole and half by its best patch."""
    matches = {item: float(item.features.meaning @ text) for item in items}
    if patches := {item: finder.best_patch(text) for item, finder in finders.items()}:
        least = min(patches.values())
        matches = {item: (own + patches.get(item, least)) / 2 for item, own in matches.items()}
    offers = {item: _Offer(match, item) for item, match in matches.items()}
    views = sorted((item for item in finders if item not in details), key=lambda i: -matches[i])
    for item in views[:CLOSER_LOOKS]:
        if part := finders[item].find(text):
            match = max(matches[item], part.match - CROP_COST)
            offers[item] = _Offer(match - DISTANT_COST * finders[item].is_distant, item, part)
    clear = [
        offer._replace(match=offer.match - _drawback(offer, item in details))
        for item, offer in offers.items()
        if offer.part or offer.match >= (MIN_DETAIL_MATCH if item in details else MIN_MATCH)
    ]
    return sorted(clear, key=lambda offer: -offer.match)


def _drawback(offer: _Offer, is_close: bool) -> float:
    is_back = grade(offer.item.features.meaning, "back") > NO_HERO_GRADES["back"]
    return DIM_COST * dimness(offer.item) + BACK_COST * (is_back and not (offer.part or is_close))


def _assign(
    offers: Mapping[int, list[_Offer]], finders: Mapping[Item, PartFinder]
) -> dict[int, _Offer]:
    """The claim that would lose most by going without its first choice chooses first.

    A crop is no good reason to give up a real photo of the detail, so it is no second choice.
    """
    taken: dict[int, _Offer] = {}

    def is_same_view(one: _Offer, other: _Offer) -> bool:
        if one.part and other.part:
            return finders[one.item].apart(one.part.point, other.part.point) < MIN_APART
        return not (one.part or other.part or one.item.features.detail > LIKELY_DETAIL)

    def left(number: int) -> list[_Offer]:
        free = []
        for offer in offers[number]:
            rivals = [other for other in taken.values() if other.item is offer.item]
            if not any(is_same_view(offer, rival) for rival in rivals):
                free.append(offer._replace(match=offer.match - SHARING_COST * len(rivals)))
        return sorted(free, key=lambda offer: -offer.match)

    def regret(free: list[_Offer]) -> float:
        best, *others = free
        return best.match - next((offer.match for offer in others if not offer.part), 0)

    while waiting := {n: free for n in offers if n not in taken and (free := left(n))}:
        number = max(waiting, key=lambda n: regret(waiting[n]))
        taken[number] = waiting[number][0]
    return taken
