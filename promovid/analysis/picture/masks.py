"""Measures of masks: arrays of flags over a picture."""

import cv2
import numpy as np

from promovid.arrays import Flags, Floats, Ints, Pixels

CRUMB_SHARE = 0.003  # of a mask


def resized(plane: Floats | Flags | Ints, shape: tuple[int, ...]) -> Floats:
    """At so many rows and columns. A shrunken mask holds the share of each cell that it covers."""
    method = cv2.INTER_AREA if shape[0] < len(plane) else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(plane.astype(np.float32), shape[1::-1], interpolation=method))


def grown(mask: Flags, pixels: int) -> Flags:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pixels + 1,) * 2)
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc) > 0)


def thick(mask: Flags, pixels: int) -> Flags:
    """Without what is thinner than twice so many pixels."""
    return grown(~grown(~mask, pixels), pixels)


def depth(mask: Flags) -> Floats:
    """How far each pixel is from the mask's outline or the picture's edge."""
    return distance_to(~np.pad(mask, 1))[1:-1, 1:-1]


def distance_to(mask: Flags) -> Floats:
    """How far each pixel is from the nearest of the mask's."""
    return np.asarray(cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3))


def greatest(plane: Floats, pixels: int) -> Floats:
    """The highest value within so many rows and columns."""
    return np.asarray(cv2.dilate(plane, np.ones((2 * pixels + 1,) * 2)))


def pieces(mask: Flags) -> Ints:
    """A number from 1 for each connected piece, and 0 outside the mask."""
    return np.asarray(cv2.connectedComponents(mask.astype(np.uint8))[1], np.intp)


def piece_sums(mask: Flags, values: Floats | Flags) -> Floats:
    """For each pixel of the mask, the sum of the values over its piece; 0 outside."""
    labels = pieces(mask)
    return np.asarray(np.bincount(labels.ravel(), (values * mask).ravel())[labels])


def steepness(plane: Floats | Pixels, pixels: int = 3) -> Floats:
    """The greatest change of level within so many pixels."""
    change = cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, np.ones((pixels, pixels)))
    return np.asarray(np.atleast_3d(change).max(axis=2), np.float32)


def holes(mask: Flags) -> Flags:
    """What the mask encloses."""
    outside = pieces(np.pad(~mask, 1, constant_values=True))
    return np.asarray(outside[1:-1, 1:-1] > 1)


def tidied(mask: Flags) -> Flags:
    """Without crumbs and pinholes."""
    least, gaps = CRUMB_SHARE * mask.sum(), holes(mask)
    return np.asarray((piece_sums(mask, mask) > least) | gaps & (piece_sums(gaps, gaps) < least))


def overlap(one: Flags | Floats, other: Flags | Floats) -> float:
    """Intersection over union."""
    return float(np.minimum(one, other).sum() / max(np.maximum(one, other).sum(), 1e-6))
