"""Structural dissimilarity (Wang et al. 2004), the paper's measure of new information."""

from collections.abc import Sequence

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels
from promovid.geometry import Box

SIDE = 32
WINDOW = 7
MEAN_FLOOR, VARIANCE_FLOOR = (0.01 * 255) ** 2, (0.03 * 255) ** 2


def glimpse(thumbnail: Pixels, region: Box) -> Pixels:
    """The small grey picture on which a region of an item is compared."""
    left, top, right, bottom = region.pixels(*thumbnail.shape[1::-1])
    left, top = (min(max(edge, 0), len(thumbnail) - 1) for edge in (left, top))
    part = thumbnail[top : max(bottom, top + 1), left : max(right, left + 1)]
    grey = cv2.cvtColor(part, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def dissimilarities(glimpses: Sequence[Pixels]) -> Floats:
    """1 - SSIM between every two, clipped to 0..1; shape (n, n)."""
    pictures = np.array(glimpses, np.float64).reshape(-1, SIDE, SIDE)
    unbiased = WINDOW**2 / (WINDOW**2 - 1)
    means = _local_means(pictures)
    variances = unbiased * (_local_means(pictures**2) - means**2)
    table = np.zeros((len(pictures), len(pictures)))
    for row in range(1, len(pictures)):
        products = means[row] * means[:row]
        covariances = unbiased * (_local_means(pictures[row] * pictures[:row]) - products)
        brightness = (2 * products + MEAN_FLOOR) / (means[row] ** 2 + means[:row] ** 2 + MEAN_FLOOR)
        structure = (2 * covariances + VARIANCE_FLOOR) / (
            variances[row] + variances[:row] + VARIANCE_FLOOR
        )
        table[row, :row] = 1 - (brightness * structure).mean(axis=(1, 2))
    return np.clip(table + table.T, 0, 1)


def _local_means(pictures: Floats) -> Floats:
    # Blurred as one tall picture; the rows that mix two pictures are the margin that is cut off.
    blurred = cv2.blur(pictures.reshape(-1, SIDE), (WINDOW, WINDOW)).reshape(pictures.shape)
    margin = WINDOW // 2
    return np.asarray(blurred[:, margin:-margin, margin:-margin])
