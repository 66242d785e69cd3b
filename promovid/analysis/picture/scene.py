"""A matte in a scene: DINOv2's evidence chooses among SAM's objects, and SAM looks again closer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from promovid.analysis.picture.backdrop import mask_box
from promovid.analysis.picture.evidence import GRID, appearance, core_of, fit, unreached
from promovid.analysis.picture.masks import (
    depth,
    grown,
    overlap,
    piece_sums,
    resized,
    thick,
    tidied,
)
from promovid.analysis.picture.matte import INCOMPLETE, UNCLEAR, UNSURE, Matte
from promovid.analysis.picture.perception import DinoFeatures
from promovid.analysis.picture.segments import SURE_LOGIT, Segment, Segmenter, with_context
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import WHOLE, Box, size_within
from promovid.models.registry import SAM_CELLS

MATTE_PIXELS = 512
MIN_FIT = 0.5  # mattes of the right object fit the evidence by 0.7 or more
PART_GAIN = 0.15  # a twin that improves the fit this much is the other shoe
TWIN_LIKENESS = 0.7  # cosine
MAX_REACH = 2.2  # how much larger than the rest of a product its thin parts make its box
# IoU of the outlines from the whole picture and from close by: for one object, and for trust.
SAME_THING, MIN_REPEATABILITY = 0.5, 0.75
MIN_EXPECTED_IOU = 0.95
# Along a clean outline SAM hesitates for a cell or two; at grass, or in the dark, for more.
VAGUE_CELLS, MAX_VAGUE_SHARE = 1.5, 0.16  # of the outline; fitted
STRAP_CELLS = 5  # half the width under which a part is never certain, and is not judged
LOOSE_SHARE = 0.03  # a piece this small that floats beside the product has lost its stem
EDGE_CELLS = 2  # SAM fades out in these at a picture's edge, even where the product runs on


def choose(candidates: Sequence[Segment], evidence: Floats, dino: DinoFeatures) -> Flags:
    """The candidate, or the pair, that best fits the evidence; failing that, the evidence."""
    core = resized(core_of(evidence), (SAM_CELLS, SAM_CELLS)) >= 0.5
    if not candidates:
        return core
    best = max(candidates, key=lambda each: each.confidence * fit(each.mask, evidence))
    mask, alone = best.mask, fit(best.mask, evidence)
    look = appearance(dino, mask)
    twins = [each for each in candidates if appearance(dino, each.mask) @ look >= TWIN_LIKENESS]
    gains = [(fit(mask | each.mask, evidence) - alone) * each.confidence for each in twins]
    if max(gains, default=0) > PART_GAIN:
        mask = mask | twins[int(np.argmax(gains))].mask
    return tidied(mask) if fit(mask, evidence) >= MIN_FIT else core


def closer_matte(picture: Pixels, rough: Flags, salient: Flags) -> Matte:
    """A closer look at a rough mask, which is clearer for a small product, and a second opinion.

    Thin parts that the rough mask lacks are sought as far as the `salient` patches go.
    """
    rows, columns = picture.shape[:2]
    box, touched = mask_box(rough), resized(rough, GRID) > 0
    far = mask_box((piece_sums(salient, touched) > 0) | touched).intersection(box.scaled(MAX_REACH))
    left, top, right, bottom = with_context(box.union(far), picture.shape)
    window = np.s_[max(top, 0) : bottom, max(left, 0) : right]
    shown = Box(left / columns, top / rows, right / columns, bottom / rows).intersection(WHOLE)
    extents = [box.toward(far, share).relative_to(shown) for share in (0.5, 1)]
    expected = resized(rough, picture.shape)[window] >= 0.5
    segment = Segmenter(picture[window]).outline(expected, extents)
    inner = segment.logits[EDGE_CELLS:-EDGE_CELLS, EDGE_CELLS:-EDGE_CELLS]
    found = tidied(resized(np.pad(inner, EDGE_CELLS, "edge"), expected.shape) > 0)
    repeatability = overlap(found, expected)
    whole, unseen = np.zeros((rows, columns), bool), np.ones((rows, columns), bool)
    whole[window], unseen[window] = found if repeatability >= SAME_THING else expected, False
    doubt = UNSURE if repeatability < MIN_REPEATABILITY else _flaw(segment, found)
    if (whole & grown(unseen, 1)).any():
        doubt = INCOMPLETE
    return Matte.of(resized(whole, size_within((rows, columns), MATTE_PIXELS)), doubt)


def checked(matte: Matte, evidence: Floats) -> Matte:
    """Doubted, and with a larger box, where the evidence says that there is more to the product."""
    if fit(matte.mask, evidence) < MIN_FIT:
        return replace(matte, doubt=UNSURE, missed=mask_box(core_of(evidence)))
    if (missed := unreached(matte.mask, evidence)).any():
        return replace(matte, doubt=matte.doubt or INCOMPLETE, missed=mask_box(missed))
    return matte


def _flaw(segment: Segment, mask: Flags) -> str | None:
    outline, body = segment.mask & grown(~segment.mask, 1), thick(segment.mask, STRAP_CELLS)
    if body.any():
        outline &= grown(body, 3)
    vague = outline & (depth(abs(segment.logits) < SURE_LOGIT) > VAGUE_CELLS)
    if segment.expected_iou < MIN_EXPECTED_IOU or vague.sum() > MAX_VAGUE_SHARE * outline.sum():
        return UNCLEAR
    return INCOMPLETE if piece_sums(mask, mask)[mask].min() < LOOSE_SHARE * mask.sum() else None
