"""Selling points on their shots: where each is shown, and else on a view of the whole product."""

from collections.abc import Iterator, Mapping, Sequence

from promovid.analysis.picture.items import Item
from promovid.formats.storyboard import CALLOUT, CLAIM, COLOURWAYS, DETAIL, Shot
from promovid.planning.promo import sights
from promovid.planning.promo.claims import PlaceClaims, Placement
from promovid.planning.promo.sights import Spot, Subjects

# A third line to a third part makes an ad a diagram.
MAX_CALLOUTS = 2
_ORDINARY = (None, CLAIM, DETAIL, CALLOUT)


def scenes_for(
    placements: Sequence[Placement], subjects: Subjects, short_side: int
) -> Iterator[str | None]:
    """A callout or a close-up where a point names a part, and its photo allows; else None."""
    callouts = 0
    for placement in placements:
        item, point = placement.item, placement.point
        if not (item and point and sights.is_whole_photo(item, subjects[item])):
            yield None
        elif placement.is_pinpointed and callouts < MAX_CALLOUTS:
            callouts += 1
            yield CALLOUT
        else:
            is_sharp = sights.sharp_region(Spot(item, point), subjects[item], short_side)
            yield DETAIL if is_sharp else None


def spread(shots: Sequence[Shot], points: Sequence[str], wholes: set[int]) -> tuple[Shot, ...]:
    """The points, evenly over the middle shots; if they can, on `wholes`, which are of whole views.

    A close-up that must take one opens out to its whole photo.
    """
    found = list(shots)
    middle = [n for n, s in enumerate(shots[1:-1], 1) if s.source and s.scene in _ORDINARY]

    def cost(number: int, aim: float) -> tuple[bool, int, bool, float]:
        shot = found[number]
        is_close = shot.scene in (DETAIL, CALLOUT)
        is_unfit = number not in wholes or (is_close and bool(shot.text))
        return is_unfit, len(shot.text) + bool(shot.caption), is_close, abs(number - aim)

    for index, point in enumerate(points):
        aim = 1 + index * (len(shots) - 2) // len(points)
        number = min((cost(number, aim), number) for number in middle)[1] if middle else 0
        shot = found[number]
        if shot.scene == DETAIL and not shot.text and number in wholes:
            shot = shot.changed(scene=None, focus=None)
        found[number] = shot.changed(text=(*shot.text, point))
    return tuple(found)


def reworded(
    shots: Sequence[Shot],
    points: Sequence[str],
    items: Mapping[Shot, Item],
    subjects: Subjects,
    place: PlaceClaims,
    short_side: int,
) -> tuple[Shot, ...]:
    """Kept shots with other selling points. Their files, their order and their wishes stay."""
    found = [_without_points(shot) for shot in shots]
    shown = {
        number: items[shot]
        for number, shot in enumerate(shots[1:-1], 1)
        if shot.source and shot.scene in _ORDINARY
    }
    points = [point for point in points if point.strip()]
    placements = place(points, list(dict.fromkeys(shown.values())), subjects) if shown else []
    colours = [number for number, shot in enumerate(shots) if shot.scene == COLOURWAYS]
    for placement, scene in zip(
        placements, scenes_for(placements, subjects, short_side), strict=True
    ):
        own = [n for n, item in shown.items() if item is placement.item and not found[n].text]
        if placement.is_about_colours and colours:
            number, changes = colours[0], {}
        elif own:
            number = min((found[n].scene != scene, n) for n in own)[1]
            is_reframed = scene or found[number].scene == DETAIL
            changes = {"scene": scene, "focus": placement.point} if is_reframed else {}
        else:
            continue
        found[number] = found[number].changed(text=(*found[number].text, placement.text), **changes)
        points.remove(placement.text)
    wholes = {n for n, item in shown.items() if not sights.is_detail(item, subjects[item])}
    return spread(found, points, wholes)


def _without_points(shot: Shot) -> Shot:
    """A callout's line belongs to its words."""
    bare = shot.changed(text=())
    return bare.changed(scene=None, focus=None) if shot.scene == CALLOUT else bare
