"""Where the product is in a photo, and which parts of it deserve a close-up."""

from collections.abc import Sequence

import cv2
import numpy as np

from promovid.analysis.backdrop import Backdrop, find_backdrop, mask_box, padded, separate, shrink
from promovid.analysis.perception import PATCH_GRID, Look
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import WHOLE, Box

__all__ = ["Backdrop", "detail_points", "find_backdrop", "locate_product"]

GRID = (PATCH_GRID, PATCH_GRID)
MAX_COMPARED = 8  # further photos add work but no evidence
# Patches count as the same stuff when their cosine is within about this of 1.
LIKENESS_SPREAD = 0.15
# A separate region this large beside the largest is part of the product: the other shoe.
PART_SHARE = 0.25
BOX_MARGIN = 0.6 / PATCH_GRID  # a patch that the product only enters reads as background

DETAIL_PIXELS = 384
# The neighbourhood that is judged, and the least distance between points, as shares of the
# subject's mean side.
DETAIL_WINDOW = 0.06
DETAIL_SPACING = 0.3
# A point with less than this share of the best one's score shows nothing worth a shot.
MIN_DETAIL_SHARE = 0.15
MIN_DETAIL_LEVELS = 0.5
# Skin of every tone in YCrCb (Chai and Ngan 1999), narrowed to leave out greys and vivid oranges.
SKIN_RANGE = ((40, 138, 95), (245, 170, 125))
# Where most of the subject's middle has that colour, it is leather, wood or clay.
MAX_SKIN_SHARE = 0.5


def locate_product(looks: Sequence[Look]) -> list[Box]:
    """A box round the product in each of its photos, a little too large rather than too small.

    The product is what draws DINOv2's attention and, given several photos, recurs in the others.
    """
    patches = [_vectors(look) for look in looks]
    salience = [
        _stretch(_spread(np.sqrt(look.attention.ravel()), own))
        for look, own in zip(looks, patches, strict=True)
    ]
    salient = [own[_upper_class(weight)] for own, weight in zip(patches, salience, strict=True)]
    boxes = []
    for index, (own, evidence) in enumerate(zip(patches, salience, strict=True)):
        steps = range(1, min(len(looks), MAX_COMPARED + 1))
        others = [salient[(index + step) % len(looks)] for step in steps]
        if others:
            recurrence = np.mean([(own @ other.T).max(axis=1) for other in others], axis=0)
            evidence = (evidence + 2 * _stretch(recurrence)) / 3
        boxes.append(_enclose(evidence.reshape(GRID)))
    return boxes


def detail_points(
    picture: Pixels, look: Look, subject: Box, count: int
) -> list[tuple[float, float]]:
    """Up to `count` centres (x, y) for close-ups, best first; fewer if the product is plain."""
    small = shrink(picture, DETAIL_PIXELS)
    rows, columns = small.shape[:2]
    side = (subject.area * rows * columns) ** 0.5
    window = max(DETAIL_WINDOW * side, 1.0)
    inside = _interior(small, subject)
    product = _product_weight(small, look, subject, inside)
    score = _blur(_fine_detail(small) * inside * product, window) * product * inside
    floor = max(MIN_DETAIL_SHARE * float(score.max()), MIN_DETAIL_LEVELS * 0.1)
    points: list[tuple[float, float]] = []
    y, x = np.ogrid[:rows, :columns]
    while len(points) < count and score.max() > floor:
        row, column = divmod(int(score.argmax()), columns)
        points.append(((column + 0.5) / columns, (row + 0.5) / rows))
        score[np.hypot(x - column, y - row) <= DETAIL_SPACING * side] = 0
    return points


def _vectors(look: Look) -> Floats:
    return look.patches.reshape(PATCH_GRID**2, -1).astype(np.float32)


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
    mask = _upper_class(evidence)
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


def _interior(picture: Pixels, subject: Box) -> Flags:
    """The subject without its outline, which is sharp but no detail."""
    rows, columns = picture.shape[:2]
    left, top, right, bottom = subject.intersection(WHOLE).pixels(columns, rows)
    inside = np.zeros((rows, columns), np.uint8)
    inside[top:bottom, left:right] = 1
    if found := separate(picture):
        # Closing takes back white print and highlights, which match a white backdrop.
        mask = cv2.morphologyEx(found[1].astype(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7)))
        inside &= cv2.erode(mask, np.ones((9, 9))).astype(np.uint8)
    return inside > 0


def _product_weight(picture: Pixels, look: Look, subject: Box, inside: Flags) -> Floats:
    """For each pixel, from 0 to 1, how like the stuff in the middle of the subject it is.

    That is the product even when a model wears it; face, hair and background are unlike it.
    """
    patches = _vectors(look)
    centres = (np.arange(PATCH_GRID) + 0.5) / PATCH_GRID
    across = (centres - subject.centre[0]) / max(subject.width, 1 / PATCH_GRID)
    down = (centres - subject.centre[1]) / max(subject.height, 1 / PATCH_GRID)
    middle = np.exp(-(across**2 + down[:, None] ** 2) / (2 * 0.25**2)).ravel() * _on_grid(inside)
    colours = cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb)
    skin = _on_grid(cv2.inRange(colours, *map(np.array, SKIN_RANGE)) > 0)
    cloth = np.ones_like(skin)
    if skin @ middle < MAX_SKIN_SHARE * middle.sum():
        cloth = np.clip(1 - 2 * _spread(skin, patches), 0, 1)
    likeness = _spread(middle * cloth, patches)
    weight = np.clip(likeness / max(0.6 * float(likeness.max()), 1e-6), 0, 1) * cloth
    grid = weight.reshape(GRID).astype(np.float32)
    return np.asarray(cv2.resize(grid, picture.shape[1::-1], interpolation=cv2.INTER_LINEAR))


def _on_grid(mask: Flags) -> Floats:
    """The share of each patch that `mask` covers."""
    return np.ravel(cv2.resize(mask.astype(np.float32), GRID, interpolation=cv2.INTER_AREA))
