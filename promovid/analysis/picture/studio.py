"""A matte on a plain backdrop. The pixels decide, and SAM is asked only about what they cannot."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import SHADOW_LEVELS, mask_box, separate, without_specks
from promovid.analysis.picture.masks import (
    depth,
    grown,
    holes,
    piece_sums,
    resized,
    steepness,
    thick,
)
from promovid.analysis.picture.matte import MERGED, UNCLEAR, UNSURE, Matte
from promovid.analysis.picture.segments import SURE_LOGIT, Segmenter, with_context
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import Box

# A product has an outline, where the level changes this much within three pixels. A floor's
# shading and a soft shadow change more slowly.
OUTLINE_LEVELS = 4
STEP_SHARE = 0.5  # of the change within seven pixels; an even slope has a third
FADING_SHARE = 0.2  # of an area's rim; less is a gap in a pale product's outline
# What differs from the backdrop by less than this may be a shadow, a reflection or a pale product.
FAINT_LEVELS = 60
# Shares of the product. SAM is asked once this much is faint, or is enclosed and like the backdrop.
MAX_AMBIGUOUS_SHARE = 0.002
MAX_DISPUTED_SHARE = 0.04  # solid and touching the product, but left out by SAM
MAX_UNDECIDED_SHARE = 0.03  # faint, and neither in nor out for SAM
RIM_PIXELS = 6  # deeper in, indecision changes no outline


def studio_matte(picture: Pixels, *, quick: bool = False) -> Matte:
    """Whatever stands on a picture's plain backdrop. A `quick` one never asks SAM."""
    if not (found := separate(picture)):
        return Matte.of(np.ones(picture.shape[:2]), UNSURE)
    backdrop, unlike, contrast = found
    firm, edges = unlike & (contrast > FAINT_LEVELS), steepness(picture) * unlike
    rough = _without_shadows(unlike, edges, contrast)
    # Faint parts that firm ones enclose are the product's own, and so is its blurred rim.
    ambiguous = thick(unlike & ~firm & ~holes(firm), 1) | holes(unlike)
    if quick or ambiguous.sum() <= MAX_AMBIGUOUS_SHARE * unlike.sum():
        inner = depth(rough | holes(rough)) > 2 * RIM_PIXELS  # a pinhole this far in is white print
        matte = Matte.of(_without_rim(rough, contrast) | inner)
    else:
        outline = _on_paper(picture, backdrop.colour, mask_box(rough))
        matte = _reconciled(outline(rough), unlike, contrast)
        if matte.doubt and firm.any():
            matte = _off_the_floor(matte, _reconciled(outline(firm), unlike, contrast))
    distinct = without_specks(edges > 2 * SHADOW_LEVELS)
    return replace(matte, missed=mask_box(distinct) if distinct.any() else None)


def _without_shadows(unlike: Flags, edges: Floats, contrast: Floats) -> Flags:
    """Without the areas that fade into the paper, with no outline between."""
    outline = without_specks(
        (edges > OUTLINE_LEVELS) & (edges > STEP_SHARE * steepness(contrast, 7))
    )
    smooth = unlike & ~outline
    rim = smooth & grown(~smooth, 1)
    fading = piece_sums(smooth, rim * (grown(~unlike, 1) - FADING_SHARE)) > 0
    return unlike & ~fading if outline.any() else unlike


def _without_rim(mask: Flags, contrast: Floats) -> Flags:
    """Without the pixels at the outline that are mostly backdrop."""
    strongest = cv2.dilate(contrast, np.ones((3, 3)))
    return np.asarray(mask & ~(grown(~mask, 1) & (contrast < strongest / 3)))


def _on_paper(picture: Pixels, colour: tuple[int, int, int], box: Box) -> Callable[[Flags], Floats]:
    """From a rough mask to SAM's logits for each pixel. The paper continues round a tight crop."""
    margin = max(picture.shape)
    paper = np.full((*np.add(picture.shape[:2], 2 * margin), 3), colour, np.uint8)
    paper[margin:-margin, margin:-margin] = picture
    left, top, right, bottom = (edge + margin for edge in with_context(box, picture.shape))
    window = np.s_[top:bottom, left:right]
    segmenter = Segmenter(paper[window])

    def outline(rough: Flags) -> Floats:
        pinholes = holes(rough) & ~thick(holes(rough), 2)
        segment = segmenter.outline(np.pad(rough | pinholes, margin)[window])
        logits = np.full(paper.shape[:2], -2 * SURE_LOGIT, np.float32)
        logits[window] = resized(segment.logits, logits[window].shape)
        return logits[margin:-margin, margin:-margin]

    return outline


def _reconciled(logits: Floats, unlike: Flags, contrast: Floats) -> Matte:
    """Pixels give the outline and the thin parts; SAM says which faint areas are the product's."""
    unlike, body = _without_rim(unlike, contrast), logits > 0
    firm = unlike & (contrast > FAINT_LEVELS)
    printed = piece_sums(body & ~unlike, logits - SURE_LOGIT) > 0  # white on the product, no hole
    parts = _sharp_parts(firm, body, contrast)
    mask = without_specks(unlike & (logits > -1) & grown(body, 1) | printed | parts)
    if not mask.any():
        return Matte.of(unlike, UNSURE)
    if (piece_sums(thick(parts, 3), grown(body, 2)) > 0).sum() > MAX_DISPUTED_SHARE * mask.sum():
        return Matte.of(mask, MERGED)
    undecided = thick(unlike & ~firm & (logits > -1) & (logits < SURE_LOGIT), 2)
    undecided &= grown(~mask, RIM_PIXELS)
    return Matte.of(mask, UNCLEAR if undecided.sum() > MAX_UNDECIDED_SHARE * mask.sum() else None)


def _sharp_parts(firm: Flags, body: Flags, contrast: Floats) -> Flags:
    """Straps, cables and loose parts, which SAM drops. Unlike a shadow's, their rim is a step."""
    beyond = firm & ~body
    rim = grown(~firm, 1) & ~grown(body, 1)
    step = steepness(contrast) - cv2.dilate(contrast, np.ones((7, 7))) / 2
    return np.asarray(piece_sums(beyond, step * rim) > 0)


def _off_the_floor(whole: Matte, firm: Matte) -> Matte:
    """The matte of the firm pixels alone, if it is sound and all that it lacks lies low."""
    dropped = thick(whole.mask & ~firm.mask, 2)
    is_floor = not dropped.any() or mask_box(dropped).top > firm.box.centre[1]
    return firm if is_floor and not firm.doubt else whole
