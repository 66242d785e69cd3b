"""What each kind of shot must keep in view: a whole product, a detail photo, or a close-up."""

from dataclasses import replace

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import PERSON
from promovid.geometry import Box
from promovid.planning.promo.casting import TEXT_PANEL
from promovid.planning.promo.framing import (
    MAX_ENLARGEMENT,
    MAX_WHOLE_ENLARGEMENT,
    Picture,
    Size,
    find_room,
)

ALL_WALLS, NO_WALLS = (True, True, True, True), (False, False, False, False)
# A detail photo may be cropped freely, so a whole view must not be taken for one: the model must
# be sure, or fairly sure of a picture that the product fills or runs out of.
SURE_DETAIL, LIKELY_DETAIL, FILLED_SHARE = 0.85, 0.55, 0.75
# What already runs off the photo may lose this much more, which leaves the camera room to move.
BLEED = 0.03
STUDIO_FILL, SCENE_FILL = 0.9, 0.7
STUDIO_ENLARGEMENT, SCENE_ENLARGEMENT = 2.2, 1.6
# A close-up spans this share of the product's mean side.
CLOSE_UP_SPAN = 0.45
# Measured from the top of a standing figure, as a share of its width: down to below the chin.
HEAD_SHARE = 0.52
HEADROOM = 0.02
# As shares of a figure's height: a crop this tall that starts above the chest is no detail, but a
# body without its head.
BODY_SHARE, CHEST_SHARE = 0.4, 0.3
FOCUS_SIDE = 0.06


def is_detail(item: Item, subject: Subject) -> bool:
    detail, filled = item.features.detail, subject.box.area / item.features.content.area
    edges = zip(subject.box, item.features.content, strict=True)
    runs_off = sum(abs(edge - limit) < 0.01 for edge, limit in edges) >= 3
    return detail > SURE_DETAIL or (detail > LIKELY_DETAIL and (filled > FILLED_SHARE or runs_off))


def whole_view(item: Item, subject: Subject) -> Picture:
    features = item.features
    content, box, walls = features.content, subject.box, _walls(item)
    meets = [
        wall and abs(e - limit) < 0.01 for e, limit, wall in zip(box, content, walls, strict=True)
    ]
    # A scene's product may only touch an edge, and the camera can zoom about one edge.
    bleeds = [
        met and (bool(features.backdrop) or meets[side - 2]) for side, met in enumerate(meets)
    ]
    edges = [
        edge + inward * BLEED * bleed
        for edge, inward, bleed in zip(box, (1, 1, -1, -1), bleeds, strict=True)
    ]
    if features.person > PERSON and not features.backdrop:
        edges[1] = content.top  # the head is somewhere above the product
    keep = Box(*edges) if Box(*edges).area else box
    is_studio = features.backdrop is not None
    picture = Picture(
        size=(features.width, features.height),
        content=content,
        keep=keep,
        aim=box,
        fill=STUDIO_FILL if is_studio else SCENE_FILL,
        walls=walls,
        comfortable_enlargement=STUDIO_ENLARGEMENT if is_studio else SCENE_ENLARGEMENT,
        max_enlargement=MAX_WHOLE_ENLARGEMENT,
    )
    if features.text >= TEXT_PANEL:  # every word must show
        keep = box if is_studio else content
        return replace(
            picture, keep=keep, aim=keep, fill=1, walls=NO_WALLS if is_studio else ALL_WALLS
        )
    if is_detail(item, subject):
        point = Box.around(*(subject.details[0] if subject.details else box).centre, 0.1, 0.1)
        point = point.toward(box.scaled(0.1), 0.4).moved_into(content)
        aim = Box.around(*point.centre, content.width, content.height)
        return replace(picture, keep=point, aim=aim, fill=1, walls=ALL_WALLS)
    return picture


def focused(picture: Picture, focus: tuple[float, float], *, keeps_product: bool) -> Picture:
    point = Box.around(*focus, FOCUS_SIDE, FOCUS_SIDE).moved_into(picture.content)
    if keeps_product:
        return replace(picture, keep=picture.keep.union(point), aim=picture.aim.union(point))
    aim = Box.around(*point.centre, picture.aim.width, picture.aim.height)
    return replace(picture, keep=point, aim=aim)


def close_up(
    item: Item, subject: Subject, point: Box, box: Size, max_share: float
) -> Picture | None:
    """A close-up for a box of so many pixels, if one can show under `max_share` of the product."""
    features = item.features
    width, height = features.width, features.height
    span = CLOSE_UP_SPAN * (subject.box.area * width * height) ** 0.5
    scale = span / (box[0] * box[1]) ** 0.5
    aim = Box.around(*point.centre, box[0] * scale / width, box[1] * scale / height)
    keep = aim.scaled(0.3).intersection(features.content)
    picture = Picture(
        (width, height),
        features.content,
        keep,
        aim,
        1,
        _walls(item),
        MAX_ENLARGEMENT,
        MAX_ENLARGEMENT,
    )
    room = find_room(picture, box)
    if room:  # fill the shot with product, not with what lies beside the point
        on_product = room.settled.moved_into(subject.box).toward(room.settled, 0.15)
        picture = replace(picture, aim=Box.around(*on_product.centre, aim.width, aim.height))
        room = find_room(picture, box)
    if room and features.person > PERSON and features.backdrop and not picture.walls[1]:
        picture = _clear_of_the_face(picture, subject.box, room.settled)
        room = find_room(picture, box)
    if room and room.settled.intersection(subject.box).area <= max_share * subject.box.area:
        return picture
    return None


def _walls(item: Item) -> tuple[bool, bool, bool, bool]:
    return item.features.backdrop.cut_sides if item.features.backdrop else ALL_WALLS


def _clear_of_the_face(picture: Picture, figure: Box, crop: Box) -> Picture:
    """Show a model's head whole or not at all."""
    chin = figure.top + HEAD_SHARE * figure.width * picture.size[0] / picture.size[1]
    keep, top = picture.keep, figure.top - HEADROOM
    is_body = (
        crop.height > BODY_SHARE * figure.height
        and crop.top < figure.top + CHEST_SHARE * figure.height
    )
    has_room = crop.top < (top + chin) / 2 and keep.bottom - top < crop.height
    if keep.top < chin or is_body or has_room:
        middle = figure.centre[0]
        head = Box(middle - figure.width / 4, top, middle + figure.width / 4, chin)
        # Making room for the head must not push the point of the shot to the very edge.
        bottom = min(keep.bottom + keep.height * is_body, figure.bottom)
        return replace(picture, keep=keep._replace(bottom=bottom).union(head))
    left, _, right, bottom = picture.walls
    return replace(
        picture, content=picture.content._replace(top=chin), walls=(left, True, right, bottom)
    )
