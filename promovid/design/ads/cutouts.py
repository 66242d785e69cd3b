"""Cut-outs as layers: one, several side by side, or each in turn."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from promovid.design.ads import colours
from promovid.design.ads.animation import Animator
from promovid.design.ads.drafts import HERO_LENGTH, Draft
from promovid.design.ads.inks import Inks
from promovid.design.ads.views import Placed
from promovid.formats.layers import BOX_DECIMALS, Key, Layer, Mask, Picture, Shape
from promovid.formats.layouts import Moves
from promovid.geometry import Box

# Beats nearer than this would make the colours flash.
MIN_SWAP_SECONDS = 0.34
# A cut-out drifts up to this scale, and starts from no less than that in the thumbnail.
DRIFT_SCALE, POSTER_SCALE = 1.03, 0.96
DOT_SIDE, DOT_STEP, DOT_RIM = 0.062, 0.092, 0.011


def cutout_layer(placed: Placed, draft: Draft, timed: dict[str, Any]) -> Picture:
    cutout, box = placed.view.cutout, draft.room.sheet.fractions(placed.box)
    return Picture(
        source=placed.view.item.source,
        box=box,
        crop=placed.crop,
        outline=cutout and cutout.outline,
        shadow=None if cutout and cutout.has_shadow else draft.layout.shadow,
        **timed | {"keys": tuple(_outward(key, placed, box) for key in timed["keys"])},
    )


def cutout_timing(placed: Placed, moves: Moves, animator: Animator, delay: float) -> dict[str, Any]:
    """It grows into its place, and hardly beyond. On a poster it starts no smaller than a hero."""
    least = min(max(HERO_LENGTH / placed.length, POSTER_SCALE), 1) if animator.is_poster else 0
    return animator.timed(moves, delay=delay, tilt=placed.tilt, scales=(least, DRIFT_SCALE))


def tint_cells(draft: Draft, inks: Inks, gutter: float) -> Iterator[Shape]:
    """Behind each colour of a line-up, a tint of it; unless they stand in front of each other."""
    placed, mask = draft.placed, draft.layout.mask
    if all(one.cell and one.cell.contains(one.body, slack=2 * gutter + 0.01) for one in placed):
        tints = colours.tints_for([one.view.subject.swatches for one in placed], inks.paints.shape)
        cells = (one.cell.grown(-gutter * bool(mask)) for one in placed if one.cell)
        for cell, tint in zip(cells, tints, strict=True):
            yield Shape(box=draft.room.sheet.fractions(cell), colour=tint, mask=mask)


def swaps(draft: Draft, inks: Inks, animator: Animator) -> Iterator[Layer]:
    """A colour to a beat, round and round on one path, beside a dot for each."""
    placed, timed = draft.placed, cutout_timing(draft.placed[0], draft.layout, animator, 0)
    dots, ink = _dots(draft), inks.words("ink")
    for number, (start, end) in enumerate(pairwise([*_swap_frames(len(placed), animator), None])):
        start = start or -round(animator.fps)  # the first shows under the transition too
        keys = tuple(key.changed(frame=key.frame - start) for key in timed["keys"])
        span: dict[str, Any] = {"start_frame": start, "frames": end and end - start}
        yield cutout_layer(placed[number % len(placed)], draft, timed | span | {"keys": keys})
        if dots:
            box = draft.room.sheet.fractions(dots[number % len(dots)].grown(DOT_RIM))
            yield Shape(box=box, colour=ink, mask=Mask(form="ellipse", stroke=DOT_RIM / 2), **span)
    dyes = colours.dyes([one.view.subject.swatches for one in placed])
    for dot, dye in zip(dots, dyes, strict=False):
        for box, colour in ((dot.grown(DOT_RIM / 2), ink), (dot, dye)):
            yield Shape(
                box=draft.room.sheet.fractions(box), colour=colour, mask=Mask(form="ellipse")
            )


def _swap_frames(count: int, animator: Animator) -> list[int]:
    booking, starts = animator.booking, [0]
    for beat in booking.beats:
        if min(beat - starts[-1], booking.frames - beat) >= MIN_SWAP_SECONDS * animator.fps:
            starts.append(beat)
    even = sorted({number * booking.frames // count for number in range(count)})
    return starts if len(starts) >= count else even


def _dots(draft: Draft) -> list[Box]:
    """In a column at an edge of the safe area, where that is free."""
    safe, placed = draft.room.sheet.safe, draft.placed
    if not all(one.view.subject.swatches for one in placed):
        return []
    height = DOT_STEP * len(placed)
    for y in (placed[0].body.centre[1], placed[0].body.top + height / 2):
        for x in (safe.right, safe.left):
            column = Box.around(x, y, DOT_STEP, height).moved_into(safe)
            is_taken = any(row.box.intersection(column).area for row in draft.block.rows)
            if not (is_taken or any(one.covered(column) for one in placed)):
                middles = (column.top + (n + 0.5) * DOT_STEP for n in range(len(placed)))
                return [Box.around(column.centre[0], at, DOT_SIDE, DOT_SIDE) for at in middles]
    return []


def _outward(key: Key, placed: Placed, box: Box) -> Key:
    """The key, changed so that no edge at which the photo cuts the product comes into the frame."""
    cuts = placed.view.cut_sides
    values: dict[str, float] = {"rotation": 0} if cuts and key.rotation else {}
    shrinkage = max(1 - key.scale, 0) / 2 if key.scale is not None else 0
    for name, low, high, extent in (
        ("x", "left", "right", box.width),
        ("y", "top", "bottom", box.height),
    ):
        if not cuts.isdisjoint((low, high)):
            shift = max(getattr(key, name) or 0, 0) + shrinkage * extent
            values[name] = round(shift * (1 if high in cuts else -1), BOX_DECIMALS)
    return key.changed(**values)
