"""A product's own colours."""

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels

Swatch = tuple[tuple[int, int, int], float]  # sRGB, and its share of the product

COUNT = 6
MAX_PIXELS = 6000
# Folds and shade spread one dye over many lightnesses, which must not use up the swatches.
LIGHTNESS_WEIGHT = 0.35
FINE_CLUSTERS = 20
# Colours this near in weighted OKLab are one. It is about twice what can just be seen.
SAME_COLOUR = 0.035
MIN_SHARE = 0.004
# Ottosson's OKLab: linear sRGB to cone responses, and their cube roots to L, a and b.
TO_CONES = np.array(
    [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]]
)
TO_OKLAB = np.array(
    [[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80868]]
)


def oklab(colours: Pixels) -> Floats:
    levels = np.arange(256) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.cbrt(linear[colours] @ TO_CONES.T) @ TO_OKLAB.T, np.float32)


def find_swatches(colours: Pixels) -> tuple[Swatch, ...]:
    """The main colours among (n, 3) pixels, largest first.

    Fine clusters are merged nearest first, whatever their size, so that a small accent survives.
    """
    if not len(colours):
        return ()
    colours = colours[:: -(-len(colours) // MAX_PIXELS)]
    points = oklab(colours) * np.float32([LIGHTNESS_WEIGHT, 1, 1])
    cv2.setRNGSeed(0)
    stop = (cv2.TERM_CRITERIA_MAX_ITER, 12, 0)
    count = min(FINE_CLUSTERS, len(points))
    labels = cv2.kmeans(points, count, None, stop, 1, cv2.KMEANS_PP_CENTERS)[1].ravel()  # type: ignore[call-overload]
    groups = [np.flatnonzero(labels == label) for label in range(count)]
    groups = [group for group in groups if len(group) >= MIN_SHARE * len(points)]
    while len(groups) > 1:
        centres = np.array([points[group].mean(axis=0) for group in groups])
        apart = np.linalg.norm(centres[:, None] - centres, axis=2) + np.eye(len(groups))
        one, other = divmod(int(apart.argmin()), len(groups))
        if len(groups) <= COUNT and apart[one, other] > SAME_COLOUR:
            break
        groups[one] = np.concatenate([groups[one], groups.pop(other)])
    groups.sort(key=len, reverse=True)
    total = sum(map(len, groups))
    return tuple((_median(colours[group]), len(group) / total) for group in groups)


def _median(colours: Pixels) -> tuple[int, int, int]:
    red, green, blue = (round(level) for level in np.median(colours, axis=0))
    return red, green, blue
