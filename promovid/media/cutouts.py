"""A product's outline as compact code, and the cut-out that it makes of a photo.

The code is `left,top,right,bottom:data`: a region of the photo, as fractions, and a lossless WebP
in base64 that covers it with the product's opacity, from 0 to `OPAQUE`.
"""

import base64
import io
import math
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import WHOLE, Box
from promovid.media.stills import DECODER_ERRORS, Still, read_still

# Enough steps for hair, once they are smoothed, and few enough to compress well.
OPAQUE = 5
SMOOTHING = 0.55  # pixels
MAX_SIDE = 2048
MAX_CHARACTERS = 200_000
# JPEG spreads colour over this many pixels, so what lies nearer the edge is not pure.
BLEED = 2


@dataclass(frozen=True)
class Outline:
    region: Box  # of the photo; beyond it all is clear
    steps: Pixels  # opacity over the region, from 0 to OPAQUE

    @classmethod
    def of(cls, region: Box, alpha: Floats) -> "Outline":
        return cls(region, np.rint(alpha * OPAQUE).astype(np.uint8))

    @classmethod
    def parse(cls, code: str) -> "Outline":
        """Raises ValueError with the cause."""
        if len(code) > MAX_CHARACTERS:
            raise ValueError(f"is longer than {MAX_CHARACTERS:,} characters")
        try:
            edges, data = code.split(":")
            region = Box(*map(float, edges.split(",")))
            image = Image.open(io.BytesIO(base64.b64decode(data, validate=True)), formats=["WEBP"])
            steps = np.asarray(image.getchannel(0)) if max(image.size) <= MAX_SIDE else None
        except (*DECODER_ERRORS, Image.DecompressionBombError):
            raise ValueError("is damaged") from None
        if steps is None:
            raise ValueError(f"is more than {MAX_SIDE} pixels long")
        if not (region.area > 0 and WHOLE.contains(region, slack=0) and steps.max() <= OPAQUE):
            raise ValueError("is damaged")
        return cls(region, steps)

    @property
    def code(self) -> str:
        file = io.BytesIO()
        Image.fromarray(self.steps).save(file, "WEBP", lossless=True, quality=50, method=2)
        edges = ",".join(f"{edge:.6g}" for edge in self.region)
        return f"{edges}:{base64.b64encode(file.getvalue()).decode()}"

    @property
    def alpha(self) -> Floats:
        return blurred(self.steps.astype(np.float32) / OPAQUE, SMOOTHING)

    @property
    def photo_side(self) -> int:
        """The longest side at which a photo is as fine as the outline."""
        rows, columns = self.steps.shape
        return math.ceil(max(columns / self.region.width, rows / self.region.height))


def read_cutout(path: Path, outline: Outline, *, longest_side: int | None = None) -> Still:
    """The outline's region of a photo, transparent round the product; scaled as by `read_still`.

    Where a pixel is part product and part backdrop, the backdrop's colour is taken out of it
    (Forte and Pitié 2021, eq. 4). Opaque pixels are left as they are.
    """
    still = read_still(path, longest_side=longest_side, region=outline.region)
    coarse, (rows, columns) = outline.alpha, still.rgb.shape[:2]
    small = np.asarray(cv2.resize(still.rgb, coarse.shape[::-1], interpolation=cv2.INTER_AREA))
    method = cv2.INTER_AREA if columns < coarse.shape[1] else cv2.INTER_LINEAR
    alpha = np.asarray(
        cv2.resize(cv2.convertScaleAbs(coarse, alpha=255), (columns, rows), interpolation=method)
    )
    y, x = np.nonzero((alpha > 0) & (alpha < 255))
    at = y * coarse.shape[0] // rows, x * coarse.shape[1] // columns
    front, back = nearby(small, coarse**8)[at], nearby(small, shrunk(coarse == 0, BLEED))[at]
    share = alpha[y, x, None] / np.float32(255)
    mixed = share * front + (1 - share) * back
    rgb = still.rgb.copy()
    rgb[y, x] = np.rint(front + share * (rgb[y, x] - mixed)).clip(0, 255)
    if still.alpha is not None:
        alpha = np.minimum(alpha, still.alpha)
    return replace(still, rgb=rgb, alpha=alpha)


def nearby(picture: Pixels | Floats, known: Floats) -> Floats:
    """The picture's colours where `known` is 1, carried smoothly into where it is 0."""
    weighted = np.dstack([picture * known[..., None], known]).astype(np.float32, copy=False)
    filled = _filled(weighted)
    return np.asarray(filled[..., :3] / np.maximum(filled[..., 3:], 1e-6))


def _filled(weighted: Floats) -> Floats:
    """Each gap takes what a coarser copy has there (Gortler et al. 1996)."""
    if max(weighted.shape[:2]) == 1:
        return weighted
    coarser = np.asarray(cv2.pyrDown(weighted))
    coarser *= 4 / np.maximum(4 * coarser[..., 3:], 1)
    finer = cv2.resize(_filled(coarser), weighted.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return np.asarray(weighted + (1 - weighted[..., 3:]) * finer)


def blurred(plane: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(np.asarray(plane, np.float32), (0, 0), sigma))


def shrunk(mask: Flags, pixels: int) -> Floats:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pixels + 1,) * 2)
    return np.asarray(cv2.erode(mask.astype(np.uint8), disc), np.float32)
