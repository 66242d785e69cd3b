"""A photo or a clip in its box: what lies under it, and how the camera moves over it."""

from typing import Any

import numpy as np

from promovid.design.ads import colours
from promovid.design.ads.animation import Animator
from promovid.design.ads.drafts import Draft
from promovid.design.ads.sheet import is_beside, opposite
from promovid.design.ads.views import Placed, View
from promovid.design.follow import follow_from
from promovid.design.palette import Paints, contrast
from promovid.formats.layers import Fade, Picture, Waypoint
from promovid.formats.settings import PromoSettings
from promovid.geometry import WHOLE, Box
from promovid.values import to_hex

PUNCH_SECONDS = 0.17
# A light photo that fades into the dark looks smeared, and is better left its edge.
MAX_MELT_CONTRAST, EDGE_SHARE = 1.8, 0.2
# A look with layouts moves its camera this much further than `motion`.
LIVELINESS = 1.4


def photo_layer(
    placed: Placed,
    draft: Draft,
    paints: Paints,
    animator: Animator,
    settings: PromoSettings,
    number: int,
) -> Picture:
    layout, side, view = draft.layout, draft.room.side, placed.view
    fades = []
    if side and layout.melt and melts_into(paints.ground, draft):
        extent = placed.box.width if is_beside(side) else placed.box.height
        fades = [Fade(edge=side, depth=round(min(layout.melt / extent, 1), 3))]
    return Picture(
        source=view.item.source,
        source_start=round(animator.booking.source_start, 6) if view.item.features.window else 0,
        box=draft.room.sheet.fractions(placed.box),
        content=view.item.features.content,
        mask=layout.mask if layout.picture in ("window", "grid") else None,
        fades=tuple(fades),
        easing="linear",
        **_paper(
            placed, paints.ground if fades else _shared_paper(draft) or paints.shape, settings
        ),
        **_camera(placed, draft, animator, settings, number),
    )


def melts_into(ground: str, draft: Draft) -> bool:
    """Whether the picture, on the words' side, is all about as light as the ground."""
    if not (draft.placed and (side := draft.room.side)):
        return False
    view, crop = draft.placed[0].view, draft.placed[0].crop
    if _is_papered(view):
        return True
    near, far = getattr(crop, side), getattr(crop, opposite(side))
    strip = crop._replace(**{opposite(side): near + EDGE_SHARE * (far - near)})
    thumbnail = view.item.features.thumbnail
    inside = strip.relative_to(view.item.features.content).moved_into(WHOLE).intersection(WHOLE)
    left, top, right, bottom = inside.pixels(*(length - 1 for length in thumbnail.shape[:2]))
    levels = np.percentile(thumbnail[top : bottom + 1, left : right + 1], (15, 85), axis=(0, 1))
    return all(contrast(to_hex(level), ground) < MAX_MELT_CONTRAST for level in levels)


def _shared_paper(draft: Draft) -> str | None:
    """Where one of a grid's photos must keep its paper, the others take the same."""
    kept = (one.view.item.features.backdrop for one in draft.placed if not _is_papered(one.view))
    papers = (to_hex(backdrop.colour) for backdrop in kept if backdrop)
    swatches = draft.placed[0].view.subject.swatches
    return next((paper for paper in papers if not colours.loses(paper, swatches)), None)


def _is_papered(view: View) -> bool:
    return view.item.features.is_cutout or bool(view.cutout and view.is_studio)


def _paper(placed: Placed, colour: str, settings: PromoSettings) -> dict[str, Any]:
    """A studio's paper gives way to the look's colour, wherever the product can be cut out."""
    view, features = placed.view, placed.view.item.features
    if _is_papered(view):
        given = settings.backdrop if features.is_cutout else None
        backdrop = given or colours.behind(colour, view.subject.swatches)
        return {"backdrop": backdrop, "outline": view.cutout and view.cutout.outline}
    return (
        {"backdrop": to_hex(features.backdrop.colour), "fill": "blend"} if features.backdrop else {}
    )


def _camera(
    placed: Placed, draft: Draft, animator: Animator, settings: PromoSettings, number: int
) -> dict[str, Any]:
    booking = animator.booking
    if placed.crops and (track := placed.view.subject.track):
        course = follow_from(
            track,
            placed.crop,
            placed.crop.union(placed.view.item.features.content),
            placed.stage,
            source_start=booking.source_start,
            frames=booking.frames,
            fps=animator.fps,
        )
        return {"crop": course.crop, "crop_end": course.crop_end, "path": course.path}
    if not placed.crops or placed.view.item.features.window or booking.scene.points:
        return {"crop": placed.crop}
    turn = booking.start_frame + number + settings.seed
    kind: str = settings.moves[turn % len(settings.moves)]
    if kind != "hold":
        kind = booking.scene.camera or ("push" if draft.layout.punch else kind)
    first, last = placed.crops.move(kind, LIVELINESS * settings.motion, reverse=turn % 2 == 1)
    if first == last:
        return {"crop": first}
    return {"crop": first, "crop_end": last, "path": _punches(first, last, draft, animator)}


def _punches(first: Box, last: Box, draft: Draft, animator: Animator) -> tuple[Waypoint, ...]:
    """Part of the move is made in steps, one on each strong beat."""
    frames, share = animator.booking.frames, draft.layout.punch
    length = max(round(PUNCH_SECONDS * animator.fps), 1)
    beats = [beat for beat in animator.accents if share and length < beat < frames - 2 * length]
    beats = [beat for last, beat in zip([0, *beats], beats, strict=False) if beat - last > length]
    return tuple(
        Waypoint(
            frame=frame,
            crop=first.toward(last, (1 - share) * frame / frames + share * steps / len(beats)),
        )
        for number, beat in enumerate(beats)
        for frame, steps in ((beat - 1, number), (beat - 1 + length, number + 1))
    )
