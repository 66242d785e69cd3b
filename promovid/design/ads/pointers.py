"""What is put beside the product once it has its place: a sticker, and a callout's line."""

import math
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from promovid.design.ads.block import BlockSetter, SetRow
from promovid.design.ads.drafts import GAP, Draft
from promovid.design.ads.sheet import is_beside
from promovid.design.framing import Pair
from promovid.design.scenes import Wording
from promovid.geometry import Box

STICKER_SIDES, STICKER_STEP = (0.27, 0.235, 0.2), 0.03
# The part of a sticker that its words may take, and the product may not.
STICKER_WORDS, STICKER_CLEARANCE = (0.7, 0.5), 0.95
MAX_STICKER_COVER = 0.003
RING_RADIUS, LINE_GAP = 0.04, 0.02


def with_sticker(draft: Draft, wording: Wording, setter: BlockSetter) -> Draft | None:
    """As near as it can be to the product's upper right, clear of it and of the words."""
    safe, shown = draft.room.sheet.safe, draft.placed[0].product
    wanted = shown.right - 0.1 * shown.width, shown.top + 0.1 * shown.height
    for side in STICKER_SIDES:
        row = setter.row(wording, side * STICKER_WORDS[0], side * STICKER_WORDS[1], 1, "centre")
        if row.em < 0.99 * setter.least(wording):
            return None
        inner = safe.grown(-side / 2)
        spots = product(*(np.arange(inner[n], inner[n + 2], STICKER_STEP).tolist() for n in (0, 1)))
        for x, y in sorted(spots, key=lambda spot: math.dist(spot, wanted)):
            box = Box.around(x, y, side, side)
            if shown.grown(GAP).intersection(box).area and _is_free(box, draft):
                return replace(draft, sticker=replace(row, box=box))
    return None


def _is_free(box: Box, draft: Draft) -> bool:
    rows: tuple[SetRow, ...] = draft.block.rows
    return not any(row.box.grown(GAP / 3).intersection(box).area for row in rows) and all(
        one.covered(box.scaled(STICKER_CLEARANCE)) <= MAX_STICKER_COVER for one in draft.placed
    )


def callout(draft: Draft) -> tuple[list[Pair], Box] | None:
    """A line from the words, straight and then slanting, and the ring at which it ends."""
    placed, side = draft.placed[0], draft.room.side
    if not (side and placed.view.focus):
        return None
    end = placed.onto(Box.around(*placed.view.focus, 0, 0)).centre
    along, words = 0 if is_beside(side) else 1, draft.block.box
    across, toward = 1 - along, 1 if side in ("left", "top") else -1
    start = words.grown(LINE_GAP)[along + 1 + toward]
    # It runs past the product rather than over it, as far as the words reach.
    edge = min(placed.product.grown(GAP)[across::2], key=lambda edge: abs(edge - end[across]))
    lane = min(max(edge, words[across] + LINE_GAP), words[across + 2] - LINE_GAP)
    bend = toward * max(toward * end[along] - abs(lane - end[across]), toward * start)
    points = [(lane, at) if along else (at, lane) for at in dict.fromkeys((start, bend))]
    reach = math.dist(points[-1], end)
    if reach < 2 * RING_RADIUS:
        points = points[:1]
        reach = max(math.dist(points[0], end), RING_RADIUS)
    x, y = (b + (a - b) * RING_RADIUS / reach for a, b in zip(points[-1], end, strict=True))
    points.append((x, y))
    ring = Box.around(*end, 2 * RING_RADIUS, 2 * RING_RADIUS)
    face = placed.view.subject.face
    legs = (Box(*a, *a).union(Box(*b, *b)).grown(LINE_GAP / 4) for a, b in pairwise(points))
    crosses_face = face and any(placed.onto(face).intersection(leg).area for leg in legs)
    return None if crosses_face or not placed.box.contains(ring) else (points, ring)
