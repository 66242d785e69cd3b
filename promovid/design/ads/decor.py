"""What stands behind a picture: a disc, an arch, a glow, or a second ground."""

import math
from functools import reduce

from promovid.design.ads.placing import Room
from promovid.design.ads.sheet import is_beside
from promovid.design.ads.views import Placed
from promovid.formats.layers import Fade, Mask, Shape
from promovid.formats.layouts import Decor
from promovid.geometry import Box

SOFT_FORMS = ("glow", "pattern", "flood")
RING_STROKE, CARD_RADIUS = 0.006, 0.05
# A disc is this much wider than the product's longer side, and at least this wide.
DISC_SHARE, LEAST_DISC, MAX_DISC_COVER = 1.08, 0.7, 0.76
# The bounds of an arch's or a card's width, as a share of its height.
PANEL_SHAPES = (0.68, 0.85)
MASKS = {
    "disc": Mask(form="ellipse"),
    "ring": Mask(form="ellipse", stroke=RING_STROKE),
    "burst": Mask(form="burst"),
    "arch": Mask(form="arch"),
    "card": Mask(radius=CARD_RADIUS),
}


def figure_box(placed: Placed, room: Room) -> Box:
    """A picture with the solid decor round it."""
    solid = (decor for decor in room.layout.decor if decor.form not in SOFT_FORMS)
    boxes = (_box(decor, placed, room).intersection(room.inner) for decor in solid)
    return reduce(Box.union, boxes, placed.body)


def decor_shape(decor: Decor, placed: Placed, room: Room, colour: str) -> Shape:
    if decor.form == "flood":
        return Shape(colour=colour)
    box = room.sheet.fractions(_box(decor, placed, room))
    if decor.form == "glow":
        return Shape(box=box, colour=colour, fades=(Fade(edge="round"),))
    is_hung = decor.form == "arch" and placed.is_cutout and "top" in placed.view.cut_sides
    return Shape(box=box, colour=colour, mask=MASKS["card" if is_hung else decor.form])


def glow_in(area: Box, decor: Decor, placed: Placed, room: Room) -> float:
    """How strong a glow is where the area comes nearest to its middle."""
    glow = _box(decor, placed, room)
    nearest = Box.around(*glow.centre, 0, 0).moved_into(area).centre
    depth = max(1 - 2 * math.dist(nearest, glow.centre) / glow.width, 0)
    return max(depth, depth * depth * (3 - 2 * depth))


def _box(decor: Decor, placed: Placed, room: Room) -> Box:
    """A solid form keeps to the picture's room, and so clear of the words."""
    picture, inner, fill = placed.body, room.inner, room.layout.fill
    cuts = placed.view.cut_sides if placed.is_cutout else set()
    if decor.form in ("arch", "card"):
        width = min(max(picture.width, PANEL_SHAPES[0] * picture.height) / fill, inner.width)
        height = min(max(picture.height / fill, width / PANEL_SHAPES[1]), inner.height)
        box = Box.around(*picture.centre, width, height).scaled(min(decor.size, 1))
        if decor.form == "arch":
            box = box.narrowed(min(box.width / box.height, 1))
        for side in cuts:
            inward = getattr(inner, side) - getattr(box, side)
            box = box.moved(*((inward, 0) if is_beside(side) else (0, inward)))
            box = box._replace(**{side: getattr(room.sheet.frame.grown(CARD_RADIUS), side)})
        return box
    diameter = max(DISC_SHARE * max(picture.width, picture.height) / fill, LEAST_DISC)
    if decor.form == "glow":
        diameter = min(
            decor.size * diameter, 2 * min(room.sheet.frame.width, room.sheet.frame.height)
        )
        return Box.around(*picture.centre, diameter, diameter)
    diameter = min(decor.size, 1) * min(diameter, inner.width, inner.height)
    disc = Box.around(*picture.centre, diameter, diameter)
    disc = disc.moved_into(inner) if cuts else disc
    # One that a stout product would all but hide grows, away from the words and off the frame.
    disc = disc.scaled(max(min(picture.width, picture.height) / MAX_DISC_COVER / diameter, 1))
    return (
        disc.moved_into(disc.grown(1)._replace(**{room.side: getattr(inner, room.side)}))
        if room.side
        else disc
    )
