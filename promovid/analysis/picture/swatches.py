"""A product's own colours."""

import numpy as np

from promovid.analysis.picture.evidence import clusters
from promovid.analysis.picture.masks import depth
from promovid.arrays import Flags, Floats, Pixels

Swatch = tuple[tuple[int, int, int], float]  # sRGB, and its share of the product

COUNT = 6
MAX_PIXELS = 6000
# Folds and shade spread one dye over many lightnesses, which must not use up the swatches.
LIGHTNESS_WEIGHT = 0.35
FINE_CLUSTERS = 20
# Colours this near in weighted OKLab are one. It is about twice what can just be seen.
SAME_COLOUR = 0.035
MIN_SHARE = 0.004
RIM_PIXELS = 2  # these are mixed with the background
BIN_LEVELS = 16
MIN_WEIGHT = 0.65  # as a share of that of the product's most typical colour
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


def own_colours(picture: Pixels, figure: Flags, weight: Floats) -> Pixels:
    """The product's pixels, given a coarse weight for the product against its wearer.

    A colour that lies mostly where the weight is low is skin, hair or other clothes, even where it
    reaches into the product's patches.
    """
    inside = depth(figure)
    figure = inside > min(RIM_PIXELS, float(inside.max()) / 2)
    colours, weights = picture[figure], weight[figure]
    bins = (colours // BIN_LEVELS) @ np.array([1, 256, 256**2])
    bins = np.unique(bins, return_inverse=True)[1]
    typical = (np.bincount(bins, weights) / np.bincount(bins))[bins]
    return np.asarray(colours[np.minimum(weights, typical) >= MIN_WEIGHT * typical.max(initial=0)])


def find_swatches(colours: Pixels) -> tuple[Swatch, ...]:
    """The main colours among (n, 3) pixels, largest first.

    Fine clusters are merged nearest first, whatever their size, so that a small accent survives.
    """
    if not len(colours):
        return ()
    colours = colours[:: -(-len(colours) // MAX_PIXELS)]
    points = oklab(colours) * np.array([LIGHTNESS_WEIGHT, 1, 1], np.float32)
    labels = clusters(points, FINE_CLUSTERS)
    groups = [np.flatnonzero(labels == label) for label in range(FINE_CLUSTERS)]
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
