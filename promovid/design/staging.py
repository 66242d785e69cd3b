"""Each booked shot's layout, camera move and layers."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from promovid.analysis.picture.items import Item
from promovid.analysis.picture.sample import PERSON
from promovid.geometry import WHOLE, Box
from promovid.planning.promo import layout
from promovid.planning.promo.casting import TEXT_PANEL
from promovid.planning.promo.framing import Picture
from promovid.planning.promo.layout import Layout, Pane
from promovid.planning.promo.palette import Palette
from promovid.planning.promo.schedule import Booking
from promovid.planning.promo.stock import Spot, Stock, Take
from promovid.planning.promo.words import Block
from promovid.values import to_hex

GUTTER_COLOUR = "#ffffff"
# A product that covers less of the frame than this looks lost, and sometimes gets a companion.
SPARSE_COVERAGE = 0.24
# A companion may make it this much smaller.
MAX_PAIRING_LOSS = 0.8
# Beside the whole product, a detail must be plainly closer: it shows at most this much of it.
MAX_COMPANION_SHARE = 0.4


class Stager:
    """Lays out one storyline, remembering what it has shown so that companions vary."""

    def __init__(
        self, stock: Stock, items: list[Item], bookings: list[Booking], palette: Palette
    ) -> None:
        self._stock, self._target, self._palette = stock, stock.target, palette
        self._photos = [i for i in items if not i.features.window and i.features.text < TEXT_PANEL]
        self._spots = stock.spots(items)
        takes = [booking.take for booking in bookings]
        self._shown: Counter[Item | Spot] = Counter(
            shown for take in takes for shown in take.spots or [take.item]
        )
        self._splits = self._sparse = 0
        self._pairs: set[frozenset[Item]] = set()

    def lay_out(self, booking: Booking, block: Block, neighbours: list[Item]) -> Layout:
        take, target = booking.take, self._target
        item, picture = take.item, self._stock.whole(take.item)
        if block:
            return self._with_words(take, picture, block, is_end=booking.role == "closing")
        if take.panes:
            return Layout(take.panes)
        alone = layout.pane(item, picture, WHOLE, target)
        if item.features.text >= TEXT_PANEL:
            return Layout((alone,)) if alone else self._last_resort(item, picture)
        if (
            alone
            and booking.role == "shot"
            and item.features.backdrop
            and alone.coverage < SPARSE_COVERAGE
        ):
            self._sparse += 1
            least = MAX_PAIRING_LOSS * alone.size_on_screen
            if self._sparse % 2 and (pair := self._pair(item, picture, neighbours, least)):
                return Layout(pair)
        if alone:
            return Layout((alone,))
        self._splits += booking.role != "colourway"
        is_even = self._splits % 2 == 0
        pair = self._pair(item, picture, neighbours) if is_even and booking.role == "shot" else None
        pair = pair or self._with_companion(
            item, picture, layout.SHARES, swap=self._splits % 4 == 3
        )
        if pair:
            return Layout(pair)
        return self._last_resort(item, picture)

    def backdrop(self, item: Item) -> str | None:
        """The flat colour round the product, if the item has one."""
        if item.features.is_cutout:
            return self._palette.cutout_backdrop
        return to_hex(item.features.backdrop.colour) if item.features.backdrop else None

    def background(self, laid: Layout) -> str:
        """The colour of a panel, or of the gutter between two pictures."""
        grounds = {self.backdrop(pane.item) for pane in laid.panes}
        is_whole = all(
            pane.room and pane.room.settled.contains(self._stock.subjects[pane.item].box)
            for pane in laid.panes
        )
        if laid.has_panel or (None not in grounds and not is_whole):
            return self._palette.accent  # a cut edge needs a line, or the product seems to float
        return (len(grounds) == 1 and grounds.pop()) or GUTTER_COLOUR

    def layer(
        self, pane: Pane, crops: tuple[Box, Box] | None, *, has_panel: bool
    ) -> dict[str, Any]:
        features = pane.item.features
        layer = {"source": pane.item.source, "box": pane.box, "content": features.content}
        if crops is None:
            backdrop = self.backdrop(pane.item)
            return layer | {
                "backdrop": backdrop,
                "fill": "solid" if backdrop or has_panel else "blur",
            }
        extends = not features.is_cutout and not features.content.contains(crops[0].union(crops[1]))
        return layer | {
            "crop": crops[0],
            "crop_end": None if crops[0] == crops[1] else crops[1],
            "backdrop": self.backdrop(pane.item),
            "fill": "blend" if extends else "solid",
        }

    def _with_words(self, take: Take, picture: Picture, block: Block, *, is_end: bool) -> Layout:
        item, target = take.item, self._target
        if take.spots:
            picture = take.panes[0].picture
        is_studio = item.features.backdrop is not None
        # In a scene, a model reaches beyond the product's box, and an end card needs a calm ground.
        is_clear = is_studio or not (is_end or item.features.person > PERSON)
        may_overlay = is_clear and not take.spots and not self._stock.is_cropped(item)
        return layout.with_words(item, picture, block, target, may_overlay=may_overlay)

    def _pair(
        self, item: Item, picture: Picture, neighbours: list[Item], least_size: float = 0
    ) -> tuple[Pane, Pane] | None:
        """Two whole views, of equal size."""
        is_studio = item.features.backdrop is not None
        others = [
            other
            for other in self._photos
            if other is not item
            and frozenset((item, other)) not in self._pairs
            and self._stock.is_whole_photo(other)
            and (other.features.backdrop is not None) == is_studio
        ]
        others.sort(key=lambda other: (other in neighbours, self._shown[other]))
        for main, rest in layout.splits(item, picture, self._target, (0.5,), swap=False):
            for other in others if main.size_on_screen >= least_size else ():
                if second := layout.pane(other, self._stock.whole(other), rest, self._target):
                    self._shown[other] += 1
                    self._pairs.add(frozenset((item, other)))
                    return main, second
        return None

    def _with_companion(
        self, item: Item, picture: Picture, shares: tuple[float, ...], *, swap: bool
    ) -> tuple[Pane, Pane] | None:
        """The whole product, and beside it one of its details or, failing that, another photo."""
        for main, rest in layout.splits(item, picture, self._target, shares, swap=swap):
            for shown, second in self._companions(item, rest):
                self._shown[shown] += 1
                return main, second
        return None

    def _companions(self, item: Item, box: Box) -> Iterator[tuple[Item | Spot, Pane]]:
        """The photo's own details, other photos whole, then their details; unseen ones first."""
        choices: list[Item | Spot] = [spot for spot in self._spots if spot.item is item]
        choices += [other for other in self._photos if other is not item]
        choices += [spot for spot in self._spots if spot.item is not item]

        def cost(choice: Item | Spot) -> float:
            return self._shown[choice] + 2 * (isinstance(choice, Spot) and choice.item is not item)

        for choice in sorted(choices, key=cost):
            if isinstance(choice, Spot):
                found = self._stock.close_pane(choice, box, MAX_COMPANION_SHARE)
            else:
                found = layout.pane(choice, self._stock.whole(choice), box, self._target)
            if found:
                yield choice, found

    def _last_resort(self, item: Item, picture: Picture) -> Layout:
        target, soft = self._target, layout.lenient(picture)
        if alone := layout.pane(item, soft, WHOLE, target):
            return Layout((alone,))
        if not (target.platform and target.platform.bars_banned):
            return Layout((Pane(item, picture, WHOLE, None),))
        shares = layout.SHARES + layout.THIN_SHARES
        if pair := self._with_companion(item, soft, shares, swap=False):
            return Layout(pair)
        # With nothing to put beside it, the picture is paired with its own middle.
        middle = layout.lenient(self._stock.middle(item))
        for main, rest in layout.splits(item, soft, target, shares, swap=False):
            if second := layout.pane(item, middle, rest, target):
                return Layout((main, second))
        return Layout(
            (layout.pane(item, middle, WHOLE, target) or Pane(item, picture, WHOLE, None),)
        )
