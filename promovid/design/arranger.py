"""Each shot of a product gets its layout: alone, beside a companion, or clear of its words."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import PERSON
from promovid.design import layout
from promovid.design.framing import Framing
from promovid.design.layout import Layout, Pane
from promovid.design.pictures import close_up, focused, whole_view
from promovid.design.scenes import Booking
from promovid.design.stage import Staged
from promovid.design.type import Typesetter
from promovid.formats.layers import Picture
from promovid.formats.storyboard import CLAIM
from promovid.geometry import WHOLE, Box
from promovid.planning.promo import sights
from promovid.planning.promo.casting import TEXT_PANEL
from promovid.planning.promo.sights import Spot
from promovid.values import to_hex

# A product that covers less of the frame than this looks lost, and sometimes gets a companion.
SPARSE_COVERAGE = 0.24
# A companion may make it this much smaller.
MAX_PAIRING_LOSS = 0.8
# Beside the whole product, a detail must be plainly closer: it shows at most this much of it.
MAX_COMPANION_SHARE = 0.4


class Arranger:
    """Lays out one storyline, remembering what it has shown so that companions vary."""

    def __init__(
        self,
        shown: Mapping[Booking, Item],
        subjects: Mapping[Item, Subject],
        typesetter: Typesetter,
    ) -> None:
        self._items, self._subjects, self._typesetter = shown, subjects, typesetter
        self._target, self._palette = typesetter.target, typesetter.palette
        self._gutter = typesetter.look.spacing.gutter
        items = list(dict.fromkeys(item for b, item in shown.items() if not b.is_colour))
        self._photos = [i for i in items if not i.features.window and i.features.text < TEXT_PANEL]
        self._spots = sights.spots(items, subjects, {})
        self._details = {b: self._spot(b) for b in shown if b.scene.picture == "detail"}
        self._shown = Counter[Item | Spot](i for b, i in shown.items() if b not in self._details)
        for detail in self._details.values():
            self._shown.update(spot for spot in self._spots if self._is_same(spot, detail))
        self._splits = self._sparse = 0
        self._pairs: set[frozenset[Item]] = set()

    def lay_out(self, booking: Booking, neighbours: list[Item]) -> Layout:
        item, target = self._items[booking], self._target
        close = self._close_panes(self._details[booking]) if booking in self._details else ()
        framing = close[0].framing if close else self._whole(item, booking.shot.focus)
        if booking.scene.picture == "whole":
            content = item.features.content
            framing = replace(framing, keep=content, aim=content, fill=1)
        if booking.block:
            # In a scene a model reaches beyond the product's box, and a crop may hold it anywhere.
            is_clear = item.features.backdrop or not (
                booking.scene.calm or item.features.person > PERSON
            )
            is_cropped = close or framing.keep.area < self._subjects[item].box.area / 2
            height = partial(self._typesetter.height, booking.block)
            return layout.with_words(
                item, framing, height, target, may_overlay=bool(is_clear and not is_cropped)
            )
        if close:
            return Layout(close)
        alone, is_claim = layout.pane(item, framing, WHOLE, target), booking.scene_name == CLAIM
        if item.features.text >= TEXT_PANEL:
            return Layout((alone,)) if alone else self._last_resort(item, framing)
        if alone and is_claim and item.features.backdrop and alone.coverage < SPARSE_COVERAGE:
            self._sparse += 1
            least = MAX_PAIRING_LOSS * alone.size_on_screen
            if self._sparse % 2 and (pair := self._pair(item, framing, neighbours, least)):
                return Layout(pair)
        if alone:
            return Layout((alone,))
        self._splits += not booking.is_colour
        pair = self._pair(item, framing, neighbours) if is_claim and self._splits % 2 == 0 else None
        pair = pair or self._with_companion(
            item, framing, layout.SHARES, swap=self._splits % 4 == 3
        )
        return Layout(pair) if pair else self._last_resort(item, framing)

    def staged(
        self, booking: Booking, laid: Layout, moves: list[tuple[Box, Box] | None], topic: int
    ) -> Staged:
        item, background = self._items[booking], self._background(laid)
        pictures = []
        for pane, ends in zip(laid.panes, moves, strict=True):
            features, backdrop = pane.item.features, self._backdrop(pane.item)
            extends = (
                ends
                and not features.is_cutout
                and not features.content.contains(ends[0].union(ends[1]))
            )
            is_blurred = not (ends or backdrop or laid.has_panel)
            picture = Picture(
                source=pane.item.source,
                source_start=booking.source_start if pane.item is item else 0,
                box=pane.box,
                content=features.content,
                crop=ends and ends[0],
                crop_end=ends[1] if ends and ends[0] != ends[1] else None,
                easing=booking.scene.easing,
                backdrop=backdrop or background,
                fill="blend" if extends else "blur" if is_blurred else "solid",
            )
            pictures.append(picture)
        is_plain = laid.words_area and not laid.has_panel
        ground = (
            self._backdrop(item) if is_plain else self._palette.accent if laid.has_panel else None
        )
        spot = self._details.get(booking)
        region = spot and self._region(spot)
        return Staged(pictures, background, laid.words_area, ground, laid.has_panel, topic, region)

    def _backdrop(self, item: Item) -> str | None:
        """The flat colour round the product, if the item has one."""
        if item.features.is_cutout:
            return self._palette.cutout_backdrop
        return to_hex(item.features.backdrop.colour) if item.features.backdrop else None

    def _background(self, laid: Layout) -> str:
        """The colour of a panel, or of the gutter between two pictures."""
        grounds = {self._backdrop(pane.item) for pane in laid.panes}
        is_whole = all(
            pane.crops and pane.crops.settled.contains(self._subjects[pane.item].box)
            for pane in laid.panes
        )
        if laid.has_panel or (None not in grounds and not is_whole):
            return self._palette.accent  # a cut edge needs a line, or the product seems to float
        return (len(grounds) == 1 and grounds.pop()) or self._palette.colours.gutter

    def _whole(self, item: Item, focus: tuple[float, float] | None = None) -> Framing:
        """A focus point joins the product if one crop holds both, and otherwise takes its place."""
        framing = whole_view(item, self._subjects[item])
        if not focus:
            return framing
        both = focused(framing, focus, keeps_product=True)
        is_detail = sights.is_detail(item, self._subjects[item])
        fits = not is_detail and layout.pane(item, both, WHOLE, self._target)
        return both if fits else focused(framing, focus, keeps_product=False)

    def _spot(self, booking: Booking) -> Spot:
        item = self._items[booking]
        points = [*self._subjects[item].details, self._subjects[item].box]
        return Spot(item, booking.shot.focus or points[0].centre)

    def _region(self, spot: Spot) -> Box:
        return sights.close_up_region(spot, self._subjects[spot.item], self._target.short_side)

    def _is_same(self, one: Spot, other: Spot) -> bool:
        return one.item is other.item and sights.is_same_close_up(
            self._region(one), self._region(other)
        )

    def _close_pane(
        self,
        spot: Spot,
        box: Box,
        share: float = sights.MAX_CLOSE_UP_SHARE,
        enlargement: float = sights.MAX_ENLARGEMENT,
    ) -> Pane | None:
        size = layout.pixels(box, self._target)
        framing = close_up(spot, self._subjects[spot.item], size, share, enlargement)
        return layout.pane(spot.item, framing, box, self._target) if framing else None

    def _close_panes(self, spot: Spot) -> tuple[Pane, ...]:
        """A close-up too small for the frame stands beside another, or beside its whole photo."""
        if alone := self._close_pane(spot, WHOLE):
            return (alone,)
        halves = layout.halves(self._target, self._gutter)
        others = (
            other
            for other in self._spots
            if not self._shown[other] and not self._is_same(other, spot)
        )
        for other in others:
            # The higher part comes first: a hem stacked over a collar reads as one broken picture.
            own, rest = halves if spot.point[1] <= other.point[1] else halves[::-1]
            if (first := self._close_pane(spot, own)) and (second := self._close_pane(other, rest)):
                self._shown.update(same for same in self._spots if self._is_same(same, other))
                return first, second
        whole = not spot.item.features.window and layout.pane(
            spot.item, self._whole(spot.item), halves[1], self._target
        )
        if whole and (first := self._close_pane(spot, halves[0], 1)):
            return first, whole
        alone = self._close_pane(spot, WHOLE, 1) or self._close_pane(spot, WHOLE, 1, math.inf)
        return (alone,) if alone else ()

    def _pair(
        self, item: Item, framing: Framing, neighbours: list[Item], least_size: float = 0
    ) -> tuple[Pane, Pane] | None:
        """Two whole views, of equal size."""
        others = [
            other
            for other in self._photos
            if other is not item
            and frozenset((item, other)) not in self._pairs
            and sights.is_whole_photo(other, self._subjects[other])
            and bool(other.features.backdrop) == bool(item.features.backdrop)
        ]
        others.sort(key=lambda other: (other in neighbours, self._shown[other]))
        for main, rest in layout.splits(
            item, framing, self._target, self._gutter, (0.5,), swap=False
        ):
            for other in others if main.size_on_screen >= least_size else ():
                if second := layout.pane(other, self._whole(other), rest, self._target):
                    self._shown[other] += 1
                    self._pairs.add(frozenset((item, other)))
                    return main, second
        return None

    def _with_companion(
        self, item: Item, framing: Framing, shares: tuple[float, ...], *, swap: bool
    ) -> tuple[Pane, Pane] | None:
        """The whole product, and beside it one of its details or, failing that, another photo."""
        for main, rest in layout.splits(
            item, framing, self._target, self._gutter, shares, swap=swap
        ):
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
                found = self._close_pane(choice, box, MAX_COMPANION_SHARE)
            else:
                found = layout.pane(choice, self._whole(choice), box, self._target)
            if found:
                yield choice, found

    def _last_resort(self, item: Item, framing: Framing) -> Layout:
        target, soft, fitted = (
            self._target,
            layout.lenient(framing),
            Pane(item, framing, WHOLE, None),
        )
        if alone := layout.pane(item, soft, WHOLE, target):
            return Layout((alone,))
        if not (target.platform and target.platform.bars_banned):
            return Layout((fitted,))
        shares = layout.SHARES + layout.THIN_SHARES
        if pair := self._with_companion(item, soft, shares, swap=False):
            return Layout(pair)
        # With nothing to put beside it, the picture is paired with its own middle.
        subject = self._subjects[item]
        middle = layout.lenient(
            focused(whole_view(item, subject), subject.box.centre, keeps_product=False)
        )
        for main, rest in layout.splits(item, soft, target, self._gutter, shares, swap=False):
            if second := layout.pane(item, middle, rest, target):
                return Layout((main, second))
        return Layout((layout.pane(item, middle, WHOLE, target) or fitted,))
