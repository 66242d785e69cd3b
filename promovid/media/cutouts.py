"""A product's outline as compact code, and the cut-out that it makes of a photo.

The code is `left,top,right,bottom:data`: a region of the photo, as fractions, and a lossless WebP
in base64 that covers it with the product's opacity, from 0 to `OPAQUE`.
"""

import base64
import io
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from promovid.arrays import Flags, Floats, Pixels
from promovid.errors import InputError
from promovid.geometry import WHOLE, Box, size_within
from promovid.media.stills import DECODER_ERRORS, Still, read_still

# Enough steps for hair, once they are smoothed, and few enough to compress well.
OPAQUE = 5
SMOOTHING = 0.55  # pixels
MAX_SIDE = 2048
MAX_CHARACTERS = 200_000
# JPEG spreads colour over this many pixels, so what lies nearer the edge is not pure.
BLEED_PIXELS = 2
THIN_WEIGHT = 0.3
COLOUR_SIDE = 1024  # the colours beside an edge are sampled at up to this size
SAME_LEVELS = 12  # a product and a backdrop this alike cannot be unmixed, and need not be


@dataclass(frozen=True)
class Outline:
    region: Box  # of the photo; beyond it all is clear
    steps: Pixels  # opacity over the region, from 0 to OPAQUE

    @classmethod
    def of(cls, region: Box, alpha: Floats) -> Outline:
        return cls(region, np.rint(alpha * OPAQUE).astype(np.uint8))

    @classmethod
    def parse(cls, code: str) -> Outline:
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
        rows, columns = map(int, self.steps.shape)
        return math.ceil(max(columns / self.region.width, rows / self.region.height))


def read_cutout(path: Path, outline: Outline, *, longest_side: int | None = None) -> Still:
    """The outline's region of a photo, transparent round the product; scaled as by `read_still`."""
    still = read_still(path, longest_side=longest_side, region=outline.region)
    if not still.rgb.size:
        raise InputError(f"{path}: its 'outline' covers less than a pixel. Plan again.")
    coarse = outline.alpha
    alpha = _scaled(np.rint(255 * coarse).astype(np.uint8), still.rgb.shape[1::-1])
    rgb = _unmixed(still.rgb, alpha, coarse)
    return replace(
        still, rgb=rgb, alpha=alpha if still.alpha is None else alpha.clip(0, still.alpha)
    )


def _unmixed(rgb: Pixels, alpha: Pixels, coarse: Floats) -> Pixels:
    """Without the backdrop's colour in the pixels that are partly clear. The rest are unchanged.

    This is eq. 4 of Forte and Pitié 2021, but each pixel's own colour says how much backdrop it
    holds, so that an outline a little too wide leaves no halo.
    """
    size = size_within(coarse.shape[::-1], COLOUR_SIDE)
    small, y, x = _scaled(rgb, size), *np.nonzero((alpha > 0) & (alpha < 255))
    at = y * size[1] // rgb.shape[0], x * size[0] // rgb.shape[1]
    # A thin part has no pure pixels, so its least mixed ones count a little.
    pure = np.maximum(_clear_of(coarse < 0.9), THIN_WEIGHT * coarse**4)
    front, back = (
        nearby(small, _scaled(known, size) ** 2)[at] for known in (pure, _clear_of(coarse > 0.1))
    )
    toward, offset = back - front, rgb[y, x] - front
    held = (offset * toward).sum(axis=1) / ((toward**2).sum(axis=1) + SAME_LEVELS**2)
    own = offset - held.clip(0, 1)[:, None] * toward
    unmixed = rgb.copy()
    unmixed[y, x] = np.rint(front + alpha[y, x, None] / 255 * own).clip(0, 255)
    return unmixed


def nearby(picture: Pixels | Floats, known: Floats) -> Floats:
    """The picture's colours where `known` is 1, carried smoothly into where it is 0."""
    weighted = np.dstack([picture * known[..., None], known]).astype(np.float32, copy=False)
    filled = _filled(weighted)
    return np.asarray(filled[..., :3] / np.maximum(filled[..., 3:], 1e-6))


def _filled(weighted: Floats) -> Floats:
    """Each gap takes what a coarser copy has there (Gortler et al. 1996)."""
    if max(weighted.shape[:2]) == 1:
        return weighted
    coarser = np.asarray(cv2.pyrDown(weighted), np.float32)
    coarser *= 4 / np.maximum(4 * coarser[..., 3:], 1)
    finer = _scaled(_filled(coarser), weighted.shape[1::-1])
    return np.asarray(weighted + (1 - weighted[..., 3:]) * finer)


def blurred(plane: Floats | Flags, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(np.asarray(plane, np.float32), (0, 0), sigma))


def _clear_of(mask: Flags) -> Floats:
    """1 where no colour can have bled from the mask's pixels, and else 0."""
    reached = cv2.dilate(mask.astype(np.uint8), np.ones((2 * BLEED_PIXELS + 1,) * 2))
    return np.asarray(reached == 0, np.float32)


def _scaled[T: np.generic](picture: NDArray[T], size: tuple[int, ...]) -> NDArray[T]:
    method = cv2.INTER_AREA if size[0] < picture.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(cast(Any, picture), size, interpolation=method))
