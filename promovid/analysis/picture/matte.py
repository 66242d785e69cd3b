"""The one answer to where the product is: from a picture's alpha, its plain backdrop, or SAM."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import (
    mask_box,
    padded,
    separate,
    without_specks,
)
from promovid.analysis.picture.evidence import GRID, core_of, fit
from promovid.analysis.picture.masks import (
    depth,
    grown,
    holes,
    overlap,
    piece_sums,
    resized,
    steepness,
    thick,
    tidied,
)
from promovid.analysis.picture.segments import Segment, Segmenter
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import WHOLE, Box, size_within
from promovid.models.registry import SAM_CELLS

UNCLEAR = "its outline is unclear, or part of it is hidden"
UNSURE = "it cannot be told from what lies round it"
INCOMPLETE = "a thin part of it would be lost"
MERGED = "a reflection or a shadow merges with it"

MARGIN = 0.005  # of the picture, round a matte's box
# A product has an outline, where the level changes this much within three pixels. A floor's
# shading and a soft shadow change more slowly.
OUTLINE_LEVELS = 4
# What differs from the backdrop by less than this may be a shadow, a reflection or a pale product.
FAINT_LEVELS = 60
# Pixels alone decide unless this share of the product is faint, or enclosed and like the backdrop.
MAX_AMBIGUOUS_SHARE = 0.002
SURE_LOGIT = 2.5  # SAM gives more than nine chances in ten
# Of the product: what SAM leaves out, though it is solid and touches the product.
MAX_DISPUTED_SHARE = 0.04
CONTEXT = 1.3  # SAM is shown this much round a product, or it may outline the ground instead
MAX_REACH = 2.2  # how much larger than the rest of a product its thin parts make its box
PART_GAIN = 0.15  # a second object that improves the fit this much is the other shoe
MIN_FIT = 0.5
SCENE_MATTE_PIXELS = 512
MIN_REPEATABILITY = 0.75  # IoU of the outlines from the whole picture and from close by
MIN_EXPECTED_IOU = 0.95
MAX_VAGUE_SHARE = 0.04
LOOSE_SHARE = 0.03  # a piece this small that floats beside the product has lost its stem
EDGE_CELLS = 2


@dataclass(frozen=True)
class Matte:
    alpha: Pixels  # over a picture's content
    doubt: str | None = None
    missed: Box | None = None  # where there seems to be more of the product

    @property
    def mask(self) -> Flags:
        return self.alpha > 127

    @property
    def box(self) -> Box:
        own = padded(mask_box(self.alpha > self.alpha.max() // 8), MARGIN)
        return own.union(self.missed or own)


def studio_matte(picture: Pixels, *, quick: bool = False) -> Matte:
    """Whatever stands on a picture's plain backdrop. A `quick` one never asks SAM."""
    if not (found := separate(picture)):
        return Matte(np.full(picture.shape[:2], 255, np.uint8), UNSURE)
    _, unlike, contrast = found
    firm = unlike & (contrast > FAINT_LEVELS)
    sharp = without_specks(unlike & (steepness(picture) > OUTLINE_LEVELS))
    rough = unlike & (sharp | holes(sharp)) if sharp.any() else unlike
    # Faint parts that firm ones enclose are the product's own, and so is its blurred rim.
    ambiguous = thick(unlike & ~firm & ~holes(firm), 1) | holes(unlike)
    if quick or ambiguous.sum() <= MAX_AMBIGUOUS_SHARE * unlike.sum():
        return Matte(_alpha(_without_rim(rough, contrast)))
    outline = _on_paper(picture, found[0].colour, mask_box(rough))
    unlike = _without_rim(unlike, contrast)
    matte = _reconciled(outline(_without_pinholes(rough)), unlike, firm, contrast)
    if matte.doubt and firm.any():  # SAM may have been shown a pale floor as part of the product
        standing = _reconciled(outline(_without_pinholes(firm)), unlike, firm, contrast)
        dropped = thick(matte.mask & ~standing.mask, 2)
        if not standing.doubt and dropped.any() and mask_box(dropped).top > standing.box.centre[1]:
            return standing
    return matte


def choose(candidates: Sequence[Segment], evidence: Floats) -> Flags:
    """The candidate, or the pair, that best fits the evidence; failing that, the evidence."""
    core = resized(core_of(evidence), (SAM_CELLS, SAM_CELLS)) >= 0.5
    if not candidates:
        return core
    best = max(candidates, key=lambda each: each.confidence * fit(each.mask, evidence))
    mask, alone = best.mask, fit(best.mask, evidence)
    gains = [(fit(mask | each.mask, evidence) - alone) * each.confidence for each in candidates]
    if max(gains) > PART_GAIN:
        mask = mask | candidates[int(np.argmax(gains))].mask
    return tidied(mask) if fit(mask, evidence) >= MIN_FIT else core


def scene_matte(picture: Pixels, rough: Flags, salient: Flags) -> Matte:
    """A closer look at a rough mask, which is clearer for a small product, and a second opinion.

    Thin parts that the rough mask lacks are sought as far as the `salient` patches go.
    """
    box, touched = mask_box(rough), resized(rough, GRID) > 0
    far = mask_box((piece_sums(salient, touched) > 0) | touched).intersection(box.scaled(MAX_REACH))
    left, top, right, bottom = _around(box.union(far.scaled(0.9)), picture.shape)
    window = np.s_[max(top, 0) : bottom, max(left, 0) : right]
    expected = resized(rough, picture.shape)[window] >= 0.5
    rows, columns = picture.shape[:2]
    shown = Box(left / columns, top / rows, right / columns, bottom / rows).intersection(WHOLE)
    extents = [box.toward(far, share).relative_to(shown) for share in (0.5, 1)]
    segment = Segmenter(picture[window]).outline(expected, extents)
    shape = size_within(picture.shape[:2], SCENE_MATTE_PIXELS)
    # SAM fades out in the cells at a picture's edge, even where the product runs on.
    logits = np.pad(
        segment.logits[EDGE_CELLS:-EDGE_CELLS, EDGE_CELLS:-EDGE_CELLS], EDGE_CELLS, "edge"
    )
    found = tidied(resized(logits, expected.shape) > 0)
    repeatability = overlap(found, expected)
    whole = np.zeros(picture.shape[:2], bool)
    whole[window] = found if repeatability >= 0.5 else expected
    doubt = None
    if repeatability < MIN_REPEATABILITY:
        doubt = UNSURE
    elif segment.expected_iou < MIN_EXPECTED_IOU or _vague_share(segment) > MAX_VAGUE_SHARE:
        doubt = UNCLEAR
    elif (found & (piece_sums(found, found) < LOOSE_SHARE * found.sum())).any():
        doubt = INCOMPLETE
    return Matte(_alpha(resized(whole, shape)), doubt)


def _alpha(cover: Floats | Flags) -> Pixels:
    return np.asarray(np.rint(cover * 255), np.uint8)


def _around(box: Box, shape: tuple[int, ...]) -> tuple[int, int, int, int]:
    """In pixels, which may lie outside the picture."""
    left, top, right, bottom = box.scaled(CONTEXT).pixels(shape[1], shape[0])
    return left - 2, top - 2, right + 2, bottom + 2


def _without_rim(mask: Flags, contrast: Floats) -> Flags:
    """Without the pixels at the outline that are more backdrop than product."""
    strongest = cv2.dilate(contrast, np.ones((3, 3)))
    return np.asarray(mask & ~(grown(~mask, 1) & (contrast < strongest / 3)))


def _without_pinholes(mask: Flags) -> Flags:
    return mask | holes(mask) & ~thick(holes(mask), 2)


def _on_paper(picture: Pixels, colour: tuple[int, int, int], box: Box) -> Callable[[Flags], Floats]:
    """From a rough mask to SAM's logits for each pixel. The paper continues round a tight crop."""
    margin = max(picture.shape)
    paper = cv2.copyMakeBorder(
        picture, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=colour
    )
    left, top, right, bottom = (edge + margin for edge in _around(box, picture.shape))
    window = np.s_[top:bottom, left:right]
    segmenter = Segmenter(np.asarray(paper[window]))

    def outline(rough: Flags) -> Floats:
        segment = segmenter.outline(np.pad(rough, margin)[window])
        logits = np.full(paper.shape[:2], -2 * SURE_LOGIT, np.float32)
        logits[window] = resized(segment.logits, logits[window].shape)
        return logits[margin:-margin, margin:-margin]

    return outline


def _reconciled(logits: Floats, unlike: Flags, firm: Flags, contrast: Floats) -> Matte:
    """Pixels give the outline and the thin parts; SAM says which faint areas are the product's."""
    body = logits > 0
    paper = body & ~unlike
    filled = piece_sums(paper, logits - SURE_LOGIT) > 0
    # SAM drops straps, cables and loose parts, whose outlines are sharp. A shadow's is not.
    beyond = firm & unlike & ~body
    rim = beyond & grown(~firm, 1) & ~grown(body, 1)
    sharpness = steepness(contrast) - cv2.dilate(contrast, np.ones((7, 7))) / 2
    parts = beyond & (piece_sums(beyond, sharpness * rim) >= 0)
    mask = without_specks(unlike & (logits > -1) & grown(body, 1) | filled | parts)
    solid = thick(parts, 3)
    disputed = (piece_sums(solid, grown(body, 2)) > 0).sum() / max(mask.sum(), 1)
    vague = thick(unlike & ~firm & (abs(logits) < SURE_LOGIT), 2).sum() / max(mask.sum(), 1)
    doubt = (
        MERGED if disputed > MAX_DISPUTED_SHARE else UNCLEAR if vague > MAX_VAGUE_SHARE else None
    )
    return Matte(_alpha(mask), doubt) if mask.any() else Matte(_alpha(unlike), UNSURE)


def _vague_share(segment: Segment) -> float:
    """Along a clean outline SAM hesitates for a cell or two; at grass or in the dark, for more."""
    vague = depth(abs(segment.logits) < SURE_LOGIT) > 1.5
    return float(vague.sum() / max(segment.mask.sum(), 1))
