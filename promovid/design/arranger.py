"""Each shot of a product gets its layout: alone, beside a companion, or clear of its words."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import PERSON
from promovid.design import arrangement
from promovid.design.arrangement import Arrangement, Pane
from promovid.design.follow import Course, usual_box
from promovid.design.framing import Framing
from promovid.design.pictures import close_up, focused, whole_view
from promovid.design.scenes import Booking
from promovid.design.stage import Staged
from promovid.design.type import Typesetter
from promovid.formats.layers import Picture
from promovid.formats.storyboard import CLAIM, COLOURWAYS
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
        items = list(dict.fromkeys(item for b, item in shown.items() if not b.shot.beside))
        self._photos = [i for i in items if not i.features.window and i.features.text < TEXT_PANEL]
        self._spots = sights.spots(items, subjects, {})
        self._details = {b: self._spot(b) for b in shown if b.scene.picture == "detail"}
        self._shown = Counter[Item | Spot](i for b, i in shown.items() if b not in self._details)
        for detail in self._details.values():
            self._shown.update(spot for spot in self._spots if self._is_same(spot, detail))
        self._splits = self._sparse = 0
        self._pairs: set[frozenset[Item]] = set()

    def lay_out_several(self, booking: Booking, items: Sequence[Item]) -> list[Arrangement]:
        """Colours take turns in one place if one can fill it. Other photos show all at once."""
        target = self._target
        height = partial(self._typesetter.height, booking.block) if booking.block else None
        if booking.shot.scene == COLOURWAYS:
            # They are framed alike, so that only the colour changes.
            box = reduce(Box.union, (self._subjects[item].box for item in items))
            first, *others = (
                (item, whole_view(item, replace(self._subjects[item], box=box))) for item in items
            )
            alone = arrangement.pane(*first, WHOLE, target)
            if laid := self._worded(booking, *first) if height else alone and Arrangement((alone,)):
                (own,) = laid.panes
                panes = (arrangement.fitted(*other, own.box, target, own.stage) for other in others)
                return [laid, *(replace(laid, panes=(pane,)) for pane in panes)]
        framings = [(item, self._whole(item)) for item in items]
        return [arrangement.grid(framings, height, target, self._gutter)]

    def lay_out(self, booking: Booking, neighbours: list[Item]) -> Arrangement:
        item, target = self._items[booking], self._target
        close = self._close_panes(self._details[booking]) if booking in self._details else ()
        framing = close[0].framing if close else self._own_view(booking)
        if booking.scene.picture == "whole":
            content = item.features.content
            framing = replace(framing, keep=content, aim=content, fill=1)
        if booking.block:
            return self._worded(booking, item, framing, is_close=bool(close))
        if close:
            return Arrangement(close)
        alone, is_claim = (
            arrangement.pane(item, framing, WHOLE, target),
            booking.scene_name == CLAIM,
        )
        if item.features.text >= TEXT_PANEL:
            return Arrangement((alone,)) if alone else self._last_resort(item, framing)
        if alone and is_claim and item.features.backdrop and alone.coverage < SPARSE_COVERAGE:
            self._sparse += 1
            least = MAX_PAIRING_LOSS * alone.size_on_screen
            if self._sparse % 2 and (pair := self._pair(item, framing, neighbours, least)):
                return Arrangement(pair)
        if alone:
            return Arrangement((alone,))
        self._splits += 1
        pair = self._pair(item, framing, neighbours) if is_claim and self._splits % 2 == 0 else None
        pair = pair or self._with_companion(
            item, framing, arrangement.SHARES, swap=self._splits % 4 == 3
        )
        return Arrangement(pair) if pair else self._last_resort(item, framing)

    def is_followed(self, booking: Booking) -> bool:
        """Whether its crop goes with the product, and so need not hold all the way that it goes."""
        item, subject = self._items[booking], self._subjects[self._items[booking]]
        is_aimed = booking.shot.focus or booking.shot.beside or booking.scene.picture != "subject"
        is_cropped = sights.is_detail(item, subject) or item.features.text >= TEXT_PANEL
        return bool(subject.track) and not (is_aimed or is_cropped)

    def pictures(
        self, booking: Booking, laid: Arrangement, courses: list[Course | None]
    ) -> list[Picture]:
        found = []
        for pane, course in zip(laid.panes, courses, strict=True):
            features, backdrop = pane.item.features, self._backdrop(pane.item)
            extends = (
                course and not features.is_cutout and not features.content.contains(course.swept)
            )
            is_blurred = not (course or backdrop or laid.has_panel)
            picture = Picture(
                source=pane.item.source,
                source_start=booking.source_start if pane.item is self._items[booking] else 0,
                box=pane.box,
                content=features.content,
                crop=course and course.crop,
                crop_end=course and course.crop_end,
                path=course.path if course else (),
                easing=booking.scene.easing,
                backdrop=backdrop or self._background(laid),
                fill="blend" if extends else "blur" if is_blurred else "solid",
            )
            found.append(picture)
        return found

    def staged(
        self, booking: Booking, laid: Arrangement, pictures: list[Picture], topic: int
    ) -> Staged:
        item, background = self._items[booking], self._background(laid)
        is_plain = laid.words_area and not laid.has_panel
        ground = (
            self._backdrop(item) if is_plain else self._palette.accent if laid.has_panel else None
        )
        spot = self._details.get(booking)
        region = spot and self._region(spot)
        return Staged(pictures, background, laid.words_area, ground, laid.has_panel, topic, region)

    def _worded(
        self, booking: Booking, item: Item, framing: Framing, *, is_close: bool = False
    ) -> Arrangement:
        # In a scene a model reaches beyond the product's box, and a crop may hold it anywhere.
        is_clear = item.features.backdrop or not (
            booking.scene.calm or item.features.person > PERSON
        )
        is_small = framing.keep.area < self._subjects[item].box.area / 2
        is_cropped = is_close or (is_small and not self.is_followed(booking))
        height, may_overlay = (
            partial(self._typesetter.height, booking.block),
            is_clear and not is_cropped,
        )
        return arrangement.with_words(
            item, framing, height, self._target, may_overlay=bool(may_overlay)
        )

    def _own_view(self, booking: Booking) -> Framing:
        item = self._items[booking]
        if not self.is_followed(booking):
            return self._whole(item, booking.shot.focus)
        subject, fps = self._subjects[item], float(self._target.fps)
        box = usual_box(
            subject.track, source_start=booking.source_start, frames=booking.frames, fps=fps
        )
        return whole_view(item, replace(subject, box=box.moved_into(item.features.content)))

    def _backdrop(self, item: Item) -> str | None:
        """The flat colour round the product, if the item has one."""
        if item.features.is_cutout:
            return self._palette.cutout_backdrop
        return to_hex(item.features.backdrop.colour) if item.features.backdrop else None

    def _background(self, laid: Arrangement) -> str:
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
        fits = not is_detail and arrangement.pane(item, both, WHOLE, self._target)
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
        size = arrangement.pixels(box, self._target)
        framing = close_up(spot, self._subjects[spot.item], size, share, enlargement)
        return arrangement.pane(spot.item, framing, box, self._target) if framing else None

    def _close_panes(self, spot: Spot) -> tuple[Pane, ...]:
        """A close-up too small for the frame stands beside another, or beside its whole photo."""
        if alone := self._close_pane(spot, WHOLE):
            return (alone,)
        halves = arrangement.halves(self._target, self._gutter)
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
        whole = not spot.item.features.window and arrangement.pane(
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
        for main, rest in arrangement.splits(
            item, framing, self._target, self._gutter, (0.5,), swap=False
        ):
            for other in others if main.size_on_screen >= least_size else ():
                if second := arrangement.pane(other, self._whole(other), rest, self._target):
                    self._shown[other] += 1
                    self._pairs.add(frozenset((item, other)))
                    return main, second
        return None

    def _with_companion(
        self, item: Item, framing: Framing, shares: tuple[float, ...], *, swap: bool
    ) -> tuple[Pane, Pane] | None:
        """The whole product, and beside it one of its details or, failing that, another photo."""
        for main, rest in arrangement.splits(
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
                found = arrangement.pane(choice, self._whole(choice), box, self._target)
            if found:
                yield choice, found

    def _last_resort(self, item: Item, framing: Framing) -> Arrangement:
        target, soft, fitted = (
            self._target,
            arrangement.lenient(framing),
            Pane(item, framing, WHOLE, None),
        )
        if alone := arrangement.pane(item, soft, WHOLE, target):
            return Arrangement((alone,))
        if not (target.platform and target.platform.bars_banned):
            return Arrangement((fitted,))
        shares = arrangement.SHARES + arrangement.THIN_SHARES
        if pair := self._with_companion(item, soft, shares, swap=False):
            return Arrangement(pair)
        # With nothing to put beside it, the picture is paired with its own middle.
        subject = self._subjects[item]
        middle = arrangement.lenient(
            focused(whole_view(item, subject), subject.box.centre, keeps_product=False)
        )
        for main, rest in arrangement.splits(item, soft, target, self._gutter, shares, swap=False):
            if second := arrangement.pane(item, middle, rest, target):
                return Arrangement((main, second))
        return Arrangement((arrangement.pane(item, middle, WHOLE, target) or fitted,))
