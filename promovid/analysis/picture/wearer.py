"""Whoever wears or holds the product: their head, and which of a figure is the product itself."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import mask_box
from promovid.analysis.picture.evidence import (
    GRID,
    core_of,
    nearness,
    product_evidence,
    salience,
    spread,
)
from promovid.analysis.picture.masks import piece_sums, resized
from promovid.analysis.picture.perception import DinoFeatures
from promovid.analysis.picture.sample import PERSON, Sample
from promovid.analysis.picture.segments import Segment
from promovid.arrays import Flags, Floats
from promovid.geometry import WHOLE, Box

HEAD_VECTOR = Path(__file__).parents[2] / "data" / "head.npy"
# A patch's score estimates the share of it that is head. Where SigLIP sees no model, as in a
# close-up of an ear, only a clear one counts.
HEAD, CLEAR_HEAD = 0.5, 0.75
FAINT_HEAD = 0.25  # a doll or a toy animal scores this much
# Skin of every tone in YCrCb (Chai and Ngan 1999), narrowed to leave out greys and vivid oranges.
SKIN_RANGE = ((40, 138, 95), (245, 170, 125))
MAX_SKIN_SHARE = 0.5  # if more of the figure's middle has that colour, it is the garment's
MIDDLE_SIGMA = 0.25  # of the figure's width and height
PRODUCT_LIKENESS = 0.7  # this share of the greatest likeness counts in full
# A garment fills this much of the figure beside it; a bag or a necklace fills less.
GARMENT_SHARE = 0.7
HELD_SHARE = 0.8  # of the product, within a candidate that is the whole figure
SHOULDERS = 3  # the width of a figure, in heads
HEAD_COVER = 0.5  # a figure fills the patches of its head this much, beside its usual patch


def head_patches(sample: Sample) -> Flags:
    scores = head_scores(sample.models.dino)
    is_seen = scores.max() > (HEAD if sample.models.person > PERSON else CLEAR_HEAD)
    mass = piece_sums(scores > HEAD, scores)
    return np.asarray((mass > mass.max() / 3) & is_seen)


def find_face(sample: Sample, figure: Flags) -> Box | None:
    """The head, with its hair; trimmed to the figure if that holds it."""
    head = resized(head_patches(sample), figure.shape) > 0.2
    if not head.any():
        return None
    return mask_box(head & figure if has_head(sample, figure) else head)


def faint_head(sample: Sample, figure: Flags) -> Box | None:
    """Round what is most like a head on a figure, if anything is at all."""
    scores = head_scores(sample.models.dino) * (resized(figure, GRID) > 0)
    top = float(scores.max())
    return mask_box(scores > max(FAINT_HEAD, top / 2)) if top > FAINT_HEAD else None


def has_head(sample: Sample, mask: Flags) -> bool:
    """Whether a mask holds the head. A distant one fills little of its patches."""
    head, cover = head_patches(sample), resized(mask, GRID)
    return bool(
        head.any() and mask.any() and cover[head].mean() > HEAD_COVER * np.median(cover[cover > 0])
    )


def likely_place(sample: Sample) -> Box:
    """On whoever is seen, or else anywhere."""
    if not (head := head_patches(sample)).any():
        return WHOLE
    box = mask_box(head)
    return Box.around(box.centre[0], 0.5, min(SHOULDERS * box.width, 1), 1)


def is_worn(sample: Sample) -> bool:
    return sample.models.person > PERSON or bool(head_patches(sample).any())


def with_wearer(product: Flags, sample: Sample, candidates: Sequence[Segment]) -> Flags:
    """The whole figure, if the product is a garment on someone whose head is seen."""
    figures = [
        each
        for each in candidates
        if each.mask[product].mean() > HELD_SHARE and has_head(sample, each.mask)
    ]
    if not figures:
        return product
    figure = max(figures, key=lambda each: each.confidence * each.mask.mean() ** 0.1).mask
    is_garment = product.sum() > GARMENT_SHARE * figure[product.any(axis=1)].sum()
    return figure | product if is_garment else product


def product_weight(sample: Sample, figure: Flags, unworn: Sequence[Floats]) -> Floats:
    """From 0 to 1 for each pixel: how like the product it is, and unlike whoever wears it.

    The product is what its `unworn` photos show, or else the stuff in the middle of the figure.
    """
    if not is_worn(sample):
        return figure.astype(np.float32)
    dino, cover = sample.models.dino, resized(figure, GRID)
    middle = nearness(mask_box(figure), MIDDLE_SIGMA) * cover
    colours = cv2.cvtColor(sample.preview, cv2.COLOR_RGB2YCrCb)
    skin = cv2.inRange(colours, *map(np.array, SKIN_RANGE)) > 0
    body = np.clip(head_scores(dino) / HEAD, 0, 1)
    if (resized(skin, GRID) * middle).sum() < MAX_SKIN_SHARE * middle.sum():
        body = np.maximum(body, 2 * spread(resized(skin, GRID), dino))
    cloth = np.clip(1 - body, 0.01, 1)
    if unworn:
        evidence = product_evidence(dino, unworn)
        likeness = evidence * core_of(evidence * (cover > 0))
    else:
        likeness = spread(middle * cloth, dino) * (1 + salience(dino)) * cloth
    weight = np.clip(likeness / max(PRODUCT_LIKENESS * float(likeness.max()), 1e-6), 0, 1)
    return np.asarray(resized(weight, figure.shape) * figure)


def head_scores(dino: DinoFeatures) -> Floats:
    vector = _head_vector()
    return np.asarray(dino.patches.astype(np.float32) @ vector[:-1] + vector[-1])


@cache
def _head_vector() -> Floats:
    return np.asarray(np.load(HEAD_VECTOR))
