"""What each kind of shot must keep in view: a whole product, a detail photo, or a close-up."""

from dataclasses import replace

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import PERSON
from promovid.design.framing import Framing, Pair, find_crops
from promovid.geometry import Box
from promovid.planning.promo.casting import TEXT_PANEL
from promovid.planning.promo.sights import MAX_ENLARGEMENT, Spot, close_up_pixels, is_detail

ALL_WALLS, NO_WALLS = (True, True, True, True), (False, False, False, False)
# A whole view may pass the limit on enlargement a little, or it would not fill the frame.
MAX_WHOLE_ENLARGEMENT = 2.75
# What already runs off the photo may lose this much more, which leaves the camera room to move.
BLEED = 0.03
STUDIO_FILL, SCENE_FILL = 0.9, 0.7
STUDIO_ENLARGEMENT, SCENE_ENLARGEMENT = 2.2, 1.6
# Measured from the top of a standing figure, as a share of its width: down to below the chin.
HEAD_SHARE = 0.52
HEADROOM = 0.02
# As shares of a figure's height: a crop this tall that starts above the chest is no detail, but a
# body without its head.
BODY_SHARE, CHEST_SHARE = 0.4, 0.3
LABEL_FILL, CAMERA_REACH = 0.85, 1.1
FOCUS_SIDE = 0.06


def whole_view(item: Item, subject: Subject) -> Framing:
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
    framing = Framing(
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
            framing, keep=keep, aim=keep, fill=1, walls=NO_WALLS if is_studio else ALL_WALLS
        )
    if is_detail(item, subject):
        point = Box.around(*(subject.details[0] if subject.details else box).centre, 0.1, 0.1)
        point = point.toward(box.scaled(0.1), 0.7).moved_into(content)
        aim = Box.around(*point.centre, content.width, content.height)
        return replace(framing, keep=point, aim=aim, fill=1, walls=ALL_WALLS)
    return framing


def focused(framing: Framing, focus: tuple[float, float], *, keeps_product: bool) -> Framing:
    point = Box.around(*focus, FOCUS_SIDE, FOCUS_SIDE).moved_into(framing.content)
    if keeps_product:
        return replace(framing, keep=framing.keep.union(point), aim=framing.aim.union(point))
    aim = Box.around(*point.centre, framing.aim.width, framing.aim.height)
    return replace(framing, keep=point, aim=aim)


def close_up(
    spot: Spot, subject: Subject, box: Pair, max_share: float, enlargement: float = MAX_ENLARGEMENT
) -> Framing | None:
    """A close-up for a box of so many pixels, if one can show under `max_share` of the product."""
    item, features = spot.item, spot.item.features
    width, height = features.width, features.height
    span = close_up_pixels(item, subject)
    scale = span / (box[0] * box[1]) ** 0.5
    aim = Box.around(*spot.point, box[0] * scale / width, box[1] * scale / height)
    keep = aim.scaled(0.3).moved_into(features.content).intersection(features.content)
    framing = Framing(
        (width, height),
        features.content,
        keep,
        aim,
        1,
        _walls(item),
        enlargement,
        enlargement,
    )
    crops = find_crops(framing, box)
    if crops:  # fill the shot with product, not with what lies beside the point
        on_product = crops.settled.moved_into(subject.box).toward(crops.settled, 0.15)
        framing = replace(framing, aim=Box.around(*on_product.centre, aim.width, aim.height))
        crops = find_crops(framing, box)
    if crops and features.person > PERSON and features.backdrop and not framing.walls[1]:
        framing = _clear_of_the_face(framing, subject.box, crops.settled)
        crops = find_crops(framing, box)
    if (
        crops
        and (label := subject.label)
        and label.intersection(crops.crop(crops.preferred * CAMERA_REACH)).area
    ):
        keep = framing.keep.union(label)  # print is shown whole, or it looks like a mistake
        framing = replace(framing, keep=keep, aim=keep, fill=LABEL_FILL)
        crops = find_crops(framing, box)
    if crops and crops.settled.intersection(subject.box).area <= max_share * subject.box.area:
        return framing
    return None


def _walls(item: Item) -> tuple[bool, bool, bool, bool]:
    return item.features.backdrop.cut_sides if item.features.backdrop else ALL_WALLS


def _clear_of_the_face(framing: Framing, figure: Box, crop: Box) -> Framing:
    """Show a model's head whole or not at all."""
    chin = figure.top + HEAD_SHARE * figure.width * framing.size[0] / framing.size[1]
    keep, top = framing.keep, figure.top - HEADROOM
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
        return replace(framing, keep=keep._replace(bottom=bottom).union(head))
    left, _, right, bottom = framing.walls
    return replace(
        framing, content=framing.content._replace(top=chin), walls=(left, True, right, bottom)
    )
