"""Where a picture draws the eye: the image signature of Hou, Harel and Koch (2012)."""

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels

SIGNATURE_SIZE = (64, 48)  # the scale at which the signature was found to work best
BLUR_PIXELS = 0.045 * SIGNATURE_SIZE[0]
MAP_SIZE = (32, 24)  # after the blur, half the size loses nothing
# An even share of attention everywhere, which keeps the divergence from a blank frame finite.
FLOOR_SHARE = 0.01
# Below this a coefficient is rounding error, and its sign would be noise.
NEGLIGIBLE_COEFFICIENT = 0.01


def saliency_map(picture: Pixels) -> Floats:
    """G(idct2(sign(dct2(f)))^2) over the colour channels, summing to 1 (Xu et al. 2015, eq. 4)."""
    small = cv2.resize(picture, SIGNATURE_SIZE, interpolation=cv2.INTER_AREA).astype(np.float64)
    energy = np.zeros(SIGNATURE_SIZE[::-1])
    for channel in cv2.split(small):
        spectrum = cv2.dct(channel)
        energy += cv2.idct(np.sign(spectrum) * (abs(spectrum) > NEGLIGIBLE_COEFFICIENT)) ** 2
    blurred = cv2.GaussianBlur(energy, (0, 0), BLUR_PIXELS)
    shares = cv2.resize(blurred, MAP_SIZE, interpolation=cv2.INTER_AREA)
    shares = shares + FLOOR_SHARE * (shares.mean() or 1)
    return np.asarray(shares / shares.sum(), np.float32)


def entropy(shares: Floats) -> float:
    """In nats, of a map that sums to 1."""
    return float(-np.vdot(shares, np.log(np.maximum(shares, 1e-12))))


def divergence(before: Floats, after: Floats) -> float:
    """Kullback-Leibler D(before || after) in nats."""
    return max(float(np.vdot(before, np.log(before / after))), 0.0)


def scatter(shares: Floats) -> float:
    """The log of a map's det(cov(x, y)), as in eq. 1, in fractions of the picture's sides."""
    rows, columns = shares.shape
    y, x = np.meshgrid(*((np.arange(n) + 0.5) / n - 0.5 for n in (rows, columns)), indexing="ij")
    points, weights = np.stack([x.ravel(), y.ravel()]), shares.ravel().astype(np.float64)
    centre = points @ weights
    within_cell = np.diag([1 / columns**2, 1 / rows**2]) / 12
    covariance = (points * weights) @ points.T - np.outer(centre, centre) + within_cell
    return float(np.log(np.linalg.det(covariance)))
