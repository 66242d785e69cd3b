"""A place for a sticker beside the product."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from promovid.design.ads.block import BlockSetter
from promovid.design.ads.drafts import GAP, Draft
from promovid.design.scenes import Wording
from promovid.geometry import Box

STICKER_SIDES, STICKER_STEP = (0.27, 0.235, 0.2, 0.17), 0.03
# The part of a sticker that its words may take, and the product may not.
STICKER_WORDS, STICKER_CLEARANCE = (0.74, 0.5), 1
MAX_STICKER_COVER = 0.003
AMID_SHARE = 0.8  # a free place in this part of a product is inside it, as in a necklace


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
            is_amid = shown.scaled(AMID_SHARE).contains(box.scaled(0))
            if shown.grown(GAP).intersection(box).area and not is_amid and _is_free(box, draft):
                return replace(draft, sticker=replace(row, box=box))
    return None


def _is_free(box: Box, draft: Draft) -> bool:
    return not any(
        row.box.grown(GAP / 3).intersection(box).area for row in draft.block.rows
    ) and all(
        one.covered(box.scaled(STICKER_CLEARANCE)) <= MAX_STICKER_COVER for one in draft.placed
    )
