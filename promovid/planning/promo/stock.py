"""All the shots that a product's items can give in one frame: whole views and close-ups."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.geometry import WHOLE, Box
from promovid.planning.promo.casting import TEXT_PANEL, merit
from promovid.planning.promo.choices import Choices
from promovid.planning.promo.framing import Picture
from promovid.planning.promo.layout import Pane, halves, pane, pixels
from promovid.planning.promo.pictures import close_up, focused, is_detail, whole_view
from promovid.planning.storyline import Sight
from promovid.planning.target import Target

# Two close-ups of one photo that share more than this of a crop are the same shot.
MAX_OVERLAP = 0.55
# In units of merit: for being a photo's next best point, and for showing the same part again.
RANK_COST, REPETITION_COST = 0.08, 1.5
# A crop that shows more of the product than this looks like a mistake, not like a close-up.
MAX_CLOSE_UP_SHARE = 0.6


class Spot(NamedTuple):
    """A point on a photo that deserves a close-up."""

    item: Item
    point: Box


@dataclass(frozen=True, eq=False)
class Take:
    """A shot that a storyline may use. A close-up has its panes; a whole view is laid out later."""

    scene: Sight
    spots: tuple[Spot, ...] = ()
    panes: tuple[Pane, ...] = ()

    @property
    def item(self) -> Item:
        return self.scene.item


class Stock:
    def __init__(
        self,
        subjects: dict[Item, Subject],
        topics: dict[Item, int],
        choices: Choices,
        target: Target,
    ) -> None:
        self.subjects, self.target = subjects, target
        self._focus = choices.focus
        self.views = {item: Take(Sight(item, topics[item])) for item in subjects}
        details = [topics[item] for item in subjects if self.is_detail(item)]
        self._close_up_topic = max(details) if details else max(topics.values()) + 1

    def is_detail(self, item: Item) -> bool:
        return is_detail(item, self.subjects[item])

    def is_whole_photo(self, item: Item) -> bool:
        return not (
            item.features.window or self.is_detail(item) or item.features.text >= TEXT_PANEL
        )

    def whole(self, item: Item) -> Picture:
        """A focus point joins the product if one crop holds both, and otherwise takes its place."""
        picture = whole_view(item, self.subjects[item])
        if not (focus := self._focus.get(item.source)):
            return picture
        both = focused(picture, focus, keeps_product=True)
        fits = not self.is_detail(item) and pane(item, both, WHOLE, self.target)
        return both if fits else focused(picture, focus, keeps_product=False)

    def fills_frame(self, item: Item) -> bool:
        return pane(item, self.whole(item), WHOLE, self.target) is not None

    def middle(self, item: Item) -> Picture:
        subject = self.subjects[item]
        return focused(whole_view(item, subject), subject.box.centre, keeps_product=False)

    def is_cropped(self, item: Item) -> bool:
        """Whether the product may lie anywhere in the item's shot, leaving no place for words."""
        return self.whole(item).keep.area < self.subjects[item].box.area / 2

    def close_pane(
        self, spot: Spot, box: Box, max_share: float = MAX_CLOSE_UP_SHARE
    ) -> Pane | None:
        size = pixels(box, self.target)
        picture = close_up(spot.item, self.subjects[spot.item], spot.point, size, max_share)
        return pane(spot.item, picture, box, self.target) if picture else None

    def spots(self, items: list[Item]) -> list[Spot]:
        """The user's focus points; then sharp points on good photos, each unlike the others."""
        photos = [item for item in items if self.is_whole_photo(item)]
        chosen = [
            Spot(i, Box.around(*self._focus[i.source], 0, 0))
            for i in photos
            if i.source in self._focus
        ]
        found = [
            (Spot(item, point), self.subjects[item].textures[rank], merit(item) - RANK_COST * rank)
            for item in photos
            for rank, point in enumerate(self.subjects[item].details)
        ]
        textures = np.array([texture for _, texture, _ in found])
        worth = np.array([own for *_, own in found])
        likeness = np.zeros(len(found))
        for _ in found:
            best = int(np.argmax(worth - REPETITION_COST * likeness))
            chosen.append(found[best][0])
            worth[best], likeness = -np.inf, np.maximum(likeness, textures @ textures[best])
        return chosen

    def close_ups(self, items: list[Item]) -> list[Take]:
        """Distinct close-ups, best first. Those too small to fill the frame go in pairs."""
        first, second = halves(self.target)
        alone: list[Take] = []
        halved: list[Spot] = []
        seen: list[Pane] = []
        for spot in self.spots(items):
            found = self.close_pane(spot, WHOLE) or self.close_pane(spot, first)
            if found and not any(_overlaps(found, other) for other in seen):
                seen.append(found)
                if found.box == WHOLE:
                    alone.append(self._take([spot], [WHOLE]))
                else:
                    halved.append(spot)
        # The higher part comes first: a hem stacked over a collar reads as one broken picture.
        pairs = (
            sorted(halved[index : index + 2], key=lambda spot: spot.point.top)
            for index in range(0, len(halved), 2)
        )
        return alone + [
            take for pair in pairs if len((take := self._take(pair, [first, second])).panes) == 2
        ]

    def _take(self, spots: list[Spot], boxes: list[Box]) -> Take:
        found = [self.close_pane(spot, box) for spot, box in zip(spots, boxes, strict=False)]
        if len(spots) < len(boxes):  # a close-up without a partner stands beside its whole photo
            item = spots[0].item
            found.append(pane(item, self.whole(item), boxes[-1], self.target))
        panes = [each for each in found if each]
        region = panes[0].room.settled if panes[0].room else None
        return Take(Sight(spots[0].item, self._close_up_topic, region), tuple(spots), tuple(panes))


def _overlaps(one: Pane, other: Pane) -> bool:
    if one.item is not other.item or not one.room or not other.room:
        return False
    a, b = one.room.settled, other.room.settled
    return a.intersection(b).area > MAX_OVERLAP * min(a.area, b.area)
