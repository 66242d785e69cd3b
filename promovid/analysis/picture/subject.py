"""Where the product is in a photo, and which parts of it deserve a close-up."""

from collections.abc import Sequence

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import (
    WORKING_PIXELS,
    mask_box,
    padded,
    separate,
    shrink,
)
from promovid.analysis.picture.perception import PATCH_GRID, DinoFeatures
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import WHOLE, Box

GRID = (PATCH_GRID, PATCH_GRID)
MAX_COMPARED = 8  # further photos add work but no evidence
# Patches count as the same stuff when their cosine is within about this of 1.
LIKENESS_SPREAD = 0.15
# A separate region this large beside the largest is part of the product: the other shoe.
PART_SHARE = 0.3
MIN_EVIDENCE = 0.5  # as a share of the strongest; props and stands get less
BOX_MARGIN = 0.5 / PATCH_GRID  # thin ends, such as a strap, may not show in their patch

# The neighbourhood that is judged, and the least distance between points, as shares of the
# subject's mean side.
DETAIL_WINDOW = 0.06
DETAIL_SPACING = 0.3
FRAMING_REACH = 0.28  # about what a close-up shows round its point
# Likewise the widest gap that counts as narrow, and the distance to keep from one.
GAP_WIDTH = 0.06
GAP_CLEARANCE = 0.3
GAP_WEIGHT = 0.15  # a logo beside a gap still wins; a crease does not
# A point with less than this share of the best one's score shows nothing worth a shot.
MIN_DETAIL_SHARE = 0.15
MIN_DETAIL_LEVELS = 0.05  # below this there is only rounding noise
OUTLINE_PIXELS = 6
MIDDLE_SIGMA = 0.25  # of the subject's width and height
PRODUCT_LIKENESS = 0.7  # this share of the greatest likeness to the middle counts in full
# An enclosed patch of backdrop colour below this share of the subject is print or a highlight;
# a larger one is a gap, as between legs or under a handle.
MAX_PRINT_SHARE = 0.01
# Skin of every tone in YCrCb (Chai and Ngan 1999), narrowed to leave out greys and vivid oranges.
SKIN_RANGE = ((40, 138, 95), (245, 170, 125))
# Where most of the subject's middle has that colour, it is leather, wood or clay.
MAX_SKIN_SHARE = 0.5
SKIN_WEIGHT = 0.1


def locate_product(dinos: Sequence[DinoFeatures]) -> list[Box]:
    """A box round the product in each of its photos, a little too large rather than too small.

    The product is what draws DINOv2's attention and, given several photos, recurs in the others.
    """
    patches = [_vectors(dino) for dino in dinos]
    salience = [_salience(dino) for dino in dinos]
    salient = [own[_upper_class(weight)] for own, weight in zip(patches, salience, strict=True)]
    boxes = []
    for index, (own, evidence) in enumerate(zip(patches, salience, strict=True)):
        steps = range(1, min(len(dinos), MAX_COMPARED + 1))
        others = [salient[(index + step) % len(dinos)] for step in steps]
        if others:
            recurrence = np.mean([(own @ other.T).max(axis=1) for other in others], axis=0)
            evidence = _stretch(recurrence) * (1 + evidence) / 2
        boxes.append(_enclose(evidence.reshape(GRID)))
    return boxes


def detail_points(
    picture: Pixels, dino: DinoFeatures, subject: Box, count: int
) -> list[tuple[float, float]]:
    """Up to `count` centres (x, y) for close-ups, best first; fewer if the product is plain."""
    small = shrink(picture, WORKING_PIXELS)
    rows, columns = small.shape[:2]
    side = max((subject.area * rows * columns) ** 0.5, 1.0)
    silhouette = _silhouette(small)
    inside = _interior(silhouette, subject)
    product = _product_weight(small, dino, subject, inside)
    on_product = product * inside
    score = _blur(_fine_detail(small) * on_product, DETAIL_WINDOW * side)
    score = score * on_product * _clearance(silhouette, side)
    floor = max(MIN_DETAIL_SHARE * float(score.max()), MIN_DETAIL_LEVELS)
    points: list[tuple[float, float]] = []
    y, x = np.ogrid[:rows, :columns]
    while len(points) < count and score.max() > floor:
        row, column = divmod(int(score.argmax()), columns)
        distance = np.hypot(x - column, y - row) / side
        # A detail at the product's edge is framed from further in, or the shot is half scenery.
        near = cv2.moments(on_product * (distance <= FRAMING_REACH))
        points.append(
            ((near["m10"] / near["m00"] + 0.5) / columns, (near["m01"] / near["m00"] + 0.5) / rows)
        )
        score[distance <= DETAIL_SPACING] = 0
    return points


def _vectors(dino: DinoFeatures) -> Floats:
    return dino.patches.reshape(PATCH_GRID**2, -1).astype(np.float32)


def _salience(dino: DinoFeatures) -> Floats:
    # The root tames the few background patches on which attention piles up.
    return _stretch(_spread(np.sqrt(dino.attention.ravel()), _vectors(dino)))


def _spread(values: Floats, patches: Floats) -> Floats:
    """Average each patch's value over the patches like it, so that a part speaks for the whole."""
    likeness = np.exp((patches @ patches.T - 1) / LIKENESS_SPREAD)
    return np.asarray(likeness @ values / likeness.sum(axis=1))


def _stretch(values: Floats) -> Floats:
    low, high = np.percentile(values, [5, 98])
    return np.asarray(np.clip((values - low) / max(high - low, 1e-6), 0, 1))


def _upper_class(values: Floats) -> Flags:
    """Otsu's split of values from 0 to 1; never empty."""
    levels = np.rint(values * 255).astype(np.uint8)
    threshold, _ = cv2.threshold(levels, 0, 255, cv2.THRESH_OTSU)
    return np.asarray((levels > threshold) | (levels == levels.max()))


def _enclose(evidence: Floats) -> Box:
    mask = _upper_class(evidence) & (evidence >= MIN_EVIDENCE * evidence.max())
    labels = np.asarray(cv2.connectedComponents(mask.astype(np.uint8))[1], np.int64)
    mass = np.bincount(labels.ravel(), (evidence * mask).ravel())
    if not mass.any():
        return WHOLE
    return padded(mask_box((mass >= PART_SHARE * mass.max())[labels]), BOX_MARGIN)


def _blur(plane: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(plane.astype(np.float32), (0, 0), sigma))


def _fine_detail(picture: Pixels) -> Floats:
    """Contrast at the scale of a few pixels, in levels: absent from whatever is out of focus."""
    luma = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    return np.abs(_blur(luma, 0.6) - _blur(luma, 1.5))


def _silhouette(picture: Pixels) -> Flags:
    """All that is not plain backdrop, white print and highlights included."""
    found = separate(picture)
    if found is None:
        return np.ones(picture.shape[:2], bool)
    mask = found[1]
    _, labels, stats, _ = cv2.connectedComponentsWithStats((~mask).astype(np.uint8))
    printed = stats[:, cv2.CC_STAT_AREA] < MAX_PRINT_SHARE * mask.sum()
    return np.asarray(mask | printed[labels])


def _interior(silhouette: Flags, subject: Box) -> Flags:
    """The subject without its outline, which is sharp but no detail."""
    left, top, right, bottom = subject.intersection(WHOLE).pixels(*silhouette.shape[::-1])
    inside = np.zeros(silhouette.shape, np.uint8)
    inside[top:bottom, left:right] = silhouette[top:bottom, left:right]
    return cv2.erode(inside, np.ones((2 * OUTLINE_PIXELS + 1,) * 2), borderValue=0) > 0


def _clearance(silhouette: Flags, side: float) -> Floats:
    """Low beside a narrow gap and 1 far from any: creases gather at a crotch or an armpit."""
    reach = np.ones((2 * round(GAP_WIDTH * side / 2) + 1,) * 2)
    closed = cv2.morphologyEx(silhouette.astype(np.uint8), cv2.MORPH_CLOSE, reach)
    slivers = (closed > 0) & ~silhouette
    gaps = cv2.morphologyEx(slivers.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2)))
    distance = cv2.distanceTransform((gaps == 0).astype(np.uint8), cv2.DIST_L2, 3)
    return np.asarray(
        np.interp(distance / side, (GAP_CLEARANCE / 2, GAP_CLEARANCE), (GAP_WEIGHT, 1))
    )


def _product_weight(picture: Pixels, dino: DinoFeatures, subject: Box, inside: Flags) -> Floats:
    """For each pixel, from 0 to 1, how like the stuff in the middle of the subject it is.

    That is the product even when a model wears it; face, hair and background are unlike it.
    """
    patches = _vectors(dino)
    centres = (np.arange(PATCH_GRID) + 0.5) / PATCH_GRID
    across = (centres - subject.centre[0]) / max(subject.width, 1 / PATCH_GRID)
    down = (centres - subject.centre[1]) / max(subject.height, 1 / PATCH_GRID)
    middle = np.exp(-(across**2 + down[:, None] ** 2) / (2 * MIDDLE_SIGMA**2)).ravel() * _on_grid(
        inside
    )
    colours = cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb)
    skin = _on_grid(cv2.inRange(colours, *map(np.array, SKIN_RANGE)) > 0)
    cloth = np.ones_like(skin)
    if skin @ middle < MAX_SKIN_SHARE * middle.sum():
        cloth = np.clip(1 - 2 * _spread(skin, patches), SKIN_WEIGHT, 1)
    likeness = _spread(middle * cloth, patches) * (1 + _salience(dino))
    weight = np.clip(likeness / max(PRODUCT_LIKENESS * float(likeness.max()), 1e-6), 0, 1) * cloth
    # Patches beside the product resemble it too, so its rim counts for less.
    grid = weight.reshape(GRID).astype(np.float32)
    grid *= cv2.blur(grid, (3, 3))
    grid /= max(grid.max(), 1e-6)
    return np.asarray(cv2.resize(grid, picture.shape[1::-1], interpolation=cv2.INTER_LINEAR))


def _on_grid(mask: Flags) -> Floats:
    """The share of each patch that `mask` covers."""
    return np.ravel(cv2.resize(mask.astype(np.float32), GRID, interpolation=cv2.INTER_AREA))
