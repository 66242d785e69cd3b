"""What a shot shows, and where a picture of it lies on the sheet."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from promovid.analysis.picture.cutout import Cutout
from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import PERSON
from promovid.design.ads.sheet import EDGES
from promovid.design.framing import Crops, Framing, Pair, find_crops
from promovid.design.pictures import close_up, focused, whole_view
from promovid.formats.layers import Edge
from promovid.geometry import WHOLE, Box
from promovid.planning.promo.sights import MAX_CLOSE_UP_SHARE, Spot, is_detail

# Footage whose subject spans this much of it shows a scene, of which the middle is enough.
SCENERY_SHARE, SCENERY_KEPT = 0.8, 0.5
FACE_KEPT = 0.7  # the rest of a head's box is hair


@dataclass(frozen=True, eq=False)
class View:
    item: Item
    subject: Subject
    cutout: Cutout | None = None
    focus: tuple[float, float] | None = None
    is_close_up: bool = False
    is_spare: bool = False
    """Whether it only stands by, to fill a grid."""

    @cached_property
    def is_whole(self) -> bool:
        return not (self.is_close_up or is_detail(self.item, self.subject))

    @property
    def is_worn(self) -> bool:
        return bool(self.subject.face) or self.item.features.person > PERSON

    @property
    def is_studio(self) -> bool:
        return self.item.features.backdrop is not None

    @cached_property
    def cut_sides(self) -> set[Edge]:
        return {side for side, cut in zip(EDGES, self.subject.cut_sides, strict=True) if cut}

    def crops(self, pixels: Pair, stage: Box = WHOLE) -> Crops | None:
        """Those for a box of that size, with the product in `stage`, a part of the box."""
        if self.is_close_up and self.focus:
            spot = Spot(self.item, self.focus)
            framing = close_up(spot, self.subject, pixels, MAX_CLOSE_UP_SHARE)
            return find_crops(framing, pixels, stage) if framing else None
        return find_crops(self._framing, pixels, stage)

    @cached_property
    def _framing(self) -> Framing:
        framing, content = whole_view(self.item, self.subject), self.item.features.content
        if self.item.features.window and framing.keep.width > SCENERY_SHARE * content.width:
            framing = replace(framing, keep=framing.keep.scaled(SCENERY_KEPT))
        if (face := self.subject.face) and self.is_whole and face.area > self.subject.box.area:
            # A crop round an earring would leave a slice of the face.
            framing = replace(framing, keep=framing.keep.union(face.scaled(FACE_KEPT)))
        return focused(framing, self.focus, keeps_product=self.is_whole) if self.focus else framing


@dataclass(frozen=True)
class Placed:
    """`crop`, a part of the source, fills `box`, a part of the sheet."""

    view: View
    box: Box
    crop: Box
    crops: Crops | None = None
    """Among which a camera may move."""
    stage: Box = WHOLE
    """The part of its box to which the product keeps."""
    is_cutout: bool = False
    tilt: float = 0
    cell: Box | None = None
    """Its own part of the room, if it shares that with others."""

    @cached_property
    def product(self) -> Box:
        return self.onto(self.view.subject.box).intersection(self.box)

    @property
    def length(self) -> float:
        """The product's longer side."""
        return max(self.product.width, self.product.height)

    @property
    def body(self) -> Box:
        """What the eye takes for the picture: its box, less a cut-out's own shadow."""
        cutout = self.view.cutout
        return self.product if self.is_cutout and cutout and cutout.has_shadow else self.box

    def onto(self, part: Box) -> Box:
        """Where a part of the source lies on the sheet."""
        return part.relative_to(self.crop).within(self.box)

    def moved(self, x: float, y: float) -> Placed:
        return replace(self, box=self.box.moved(x, y))

    def covered(self, area: Box) -> float:
        """The share of an area of the sheet in which the product lies; 1 if a face does."""
        angle, (x, y) = math.radians(-self.tilt), self.box.centre
        across, down = area.centre[0] - x, area.centre[1] - y
        x += across * math.cos(angle) - down * math.sin(angle)
        y += across * math.sin(angle) + down * math.cos(angle)
        seen = Box.around(x, y, area.width, area.height).intersection(self.box)
        if not seen.area:
            return 0
        part, subject = seen.relative_to(self.box).within(self.crop), self.view.subject
        if subject.face and not self.is_cutout and subject.face.intersection(part).area:
            return 1
        inside = part.intersection(WHOLE)
        left, top, right, bottom = inside.pixels(*subject.matte.shape[::-1])
        under = subject.matte[top : bottom + 1, left : right + 1]
        if not (inside.area and under.size):
            return 0
        return float(under.mean()) / 255 * inside.area / part.area * seen.area / area.area
