"""What DINOv2's patches say about where a product is. It is too coarse to be more than a hint."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from promovid.analysis.picture.masks import grown, piece_sums, pieces, resized
from promovid.analysis.picture.perception import PATCH_GRID, DinoFeatures, unit
from promovid.arrays import Flags, Floats, Ints
from promovid.geometry import WHOLE, Box

GRID = (PATCH_GRID, PATCH_GRID)
# Patches count as the same stuff when their cosine is within about this of 1.
LIKENESS_SPREAD = 0.15
# A separate region this large beside the largest is part of the product: the other shoe.
PART_SHARE = 0.3
MIN_EVIDENCE = 0.5  # as a share of the strongest; props and stands get less
KINDS_OF_STUFF = (3, 8)  # into which a picture is split, for whole things and for small ones
MAX_REGIONS = 10
CENTRE_SIGMA = 0.4  # a prior for a lone photo: sellers put the product near the middle
RIM_DISCOUNT = 0.5
STRONG_EVIDENCE = 0.6
REACH_CELLS = 7  # to a patch


def salience(dino: DinoFeatures) -> Floats:
    """From 0 to 1 for each patch: how much it draws attention."""
    # The root tames the few background patches on which attention piles up.
    return _stretch(spread(np.sqrt(dino.attention), dino))


def salient_patches(dino: DinoFeatures) -> Floats:
    return dino.patches[_upper_class(salience(dino))].astype(np.float32)


def product_evidence(
    dino: DinoFeatures, elsewhere: Sequence[Floats], likely: Box = WHOLE
) -> Floats:
    """The product draws attention, and recurs among the `salient_patches` of its other photos.

    Without any, it is probably near the middle of `likely`.
    """
    if not elsewhere:
        return salience(dino) * nearness(likely, CENTRE_SIGMA)
    recurrence = np.mean([(_vectors(dino) @ other.T).max(axis=1) for other in elsewhere], axis=0)
    # A table or a carpet recurs too, if all the photos were taken on it; but it reaches the rim.
    rim = np.pad(np.zeros((PATCH_GRID - 2,) * 2), 1, constant_values=1)
    inward = 1 - RIM_DISCOUNT * np.clip(spread(rim, dino) / rim.mean(), 0, 1)
    return np.asarray(_stretch(recurrence).reshape(GRID) * inward * (1 + salience(dino)) / 2)


def nearness(box: Box, sigma: float) -> Floats:
    """1 at a box's centre, and a bell curve round it whose width is a share of the box's."""
    centres = (np.arange(PATCH_GRID) + 0.5) / PATCH_GRID
    across = (centres - box.centre[0]) / max(box.width, 1 / PATCH_GRID)
    down = (centres - box.centre[1]) / max(box.height, 1 / PATCH_GRID)
    return np.asarray(np.exp(-(across**2 + down[:, None] ** 2) / (2 * sigma**2)))


def core_of(evidence: Floats) -> Flags:
    """The patches with strong evidence, without strays; all of them if there is none."""
    mask = _upper_class(evidence) & (evidence >= MIN_EVIDENCE * evidence.max())
    mass = piece_sums(mask, evidence)
    return np.asarray(mass >= PART_SHARE * mass.max())


def fit(mask: Flags, evidence: Floats) -> float:
    """From 0 to 1: the evidence within a mask, times the share of the strong evidence it reaches.

    Evidence spills a patch beyond a product, and a strap fills little of its patches, so the two
    cannot be compared by overlap.
    """
    cover, strong = resized(mask, GRID) ** 2, core_of(evidence) * evidence**3
    within = (cover * evidence).sum() / max(float(cover.sum() * evidence.max()), 1e-6)
    return float(within * (strong * _reach(mask)).sum() / max(float(strong.sum()), 1e-6))


def unreached(mask: Flags, evidence: Floats) -> Flags:
    """Strong evidence that goes on from a mask to well beyond it, as an aerial's would."""
    near, core = _reach(mask), core_of(evidence)
    joined = piece_sums(core, near) > 0
    return np.asarray(joined & (evidence > STRONG_EVIDENCE * evidence.max()) & ~grown(near, 1))


def _reach(mask: Flags) -> Flags:
    """The patches that a mask touches or comes near."""
    cells = resized(mask, (REACH_CELLS * PATCH_GRID,) * 2) > 0.2
    return resized(grown(cells, REACH_CELLS // 2), GRID) > 0


def appearance(dino: DinoFeatures, mask: Flags) -> Floats:
    """The mean of the patches under a mask, of unit length."""
    return unit(resized(mask, GRID).ravel() @ _vectors(dino))


def likely_regions(dino: DinoFeatures) -> list[Flags]:
    """Connected patches of one kind of stuff, the most salient first."""

    def regions() -> Iterator[Flags]:
        for count in KINDS_OF_STUFF:
            kinds = clusters(_vectors(dino), count).reshape(GRID)
            for labels in (pieces(kinds == kind) for kind in range(count)):
                yield from (labels == label for label in range(1, labels.max() + 1))

    weight = salience(dino)
    found = {region.tobytes(): region for region in regions() if region.sum() > 1}
    return sorted(found.values(), key=lambda region: -weight[region].mean())[:MAX_REGIONS]


def clusters(points: Floats, count: int) -> Ints:
    """Each point's cluster by k-means, the same on every run."""
    if len(points) <= count:
        return np.arange(len(points))
    cv2.setRNGSeed(0)
    stop = (cv2.TERM_CRITERIA_MAX_ITER, 12, 0)
    return np.ravel(cv2.kmeans(points, count, np.empty(0), stop, 1, cv2.KMEANS_PP_CENTERS)[1])


def spread(values: Floats, dino: DinoFeatures) -> Floats:
    """Average each patch's value over the patches like it, so that a part speaks for the whole."""
    patches = _vectors(dino)
    likeness = np.exp((patches @ patches.T - 1) / LIKENESS_SPREAD)
    return np.asarray(likeness @ values.ravel() / likeness.sum(axis=1)).reshape(GRID)


def _vectors(dino: DinoFeatures) -> Floats:
    return dino.patches.reshape(PATCH_GRID**2, -1).astype(np.float32)


def _stretch(values: Floats) -> Floats:
    low, high = np.percentile(values, [5, 98])
    return np.asarray(np.clip((values - low) / max(high - low, 1e-6), 0, 1))


def _upper_class(values: Floats) -> Flags:
    """Otsu's split of values from 0 to 1; never empty."""
    levels = np.rint(values * 255).astype(np.uint8)
    threshold, _ = cv2.threshold(levels, 0, 255, cv2.THRESH_OTSU)
    return np.asarray((levels > threshold) | (levels == levels.max()))
