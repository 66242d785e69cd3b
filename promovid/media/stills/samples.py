"""Pixels that Pillow has no mode for: deep ones, blended ones, and CMYK or Lab with alpha."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from promovid.arrays import Floats, Pixels
from promovid.media.stills import colour as colours
from promovid.media.stills.colour import DEEP_PEAK, STRIP_PIXELS, Colour
from promovid.media.stills.photo import Decoded

CHANNELS = {"L": 1, "RGB": 3, "CMYK": 4, "LAB": 3}
NEUTRAL = 128 / 255  # of Lab's a and b


@dataclass(frozen=True)
class Samples:
    levels: NDArray[Any]  # (height, width, channels), from 0 to `peak`; for CMYK, 0 is no ink
    peak: float
    space: str
    alpha: NDArray[Any] | None = None
    matte: tuple[float, ...] | None = None
    """The colour, from 0 to 1, with which partly clear pixels are already blended."""

    @classmethod
    def of(cls, array: NDArray[Any], peak: float | None = None) -> Samples:
        """From grey or RGB, with or without alpha."""
        array = np.atleast_3d(array)
        peak = peak or (1 if array.dtype.kind == "f" else np.iinfo(array.dtype).max)
        space = "L" if array.shape[2] < 3 else "RGB"
        count = CHANNELS[space]
        alpha = array[..., count] if array.shape[2] > count else None
        return cls(array[..., :count], peak, space, alpha)

    def decoded(self, colour: Colour | None, longest_side: int) -> Decoded:
        """In sRGB, and reduced by a whole factor if that leaves twice `longest_side`."""
        height, width = self.levels.shape[:2]
        factor = max(max(width, height) // (2 * longest_side), 1)
        rows = factor * max(STRIP_PIXELS // (width * factor), 1)
        if self.space == "LAB":
            colour = colours.lab()
        strips = []
        for top in range(0, height, rows):
            levels, alpha = self._strip(slice(top, top + rows), factor)
            rgb = _srgb(levels, self.space, colour)
            strips.append(rgb if alpha is None else np.dstack([rgb, _bytes(alpha)]))
        return Decoded(Image.fromarray(np.concatenate(strips)))

    def _strip(self, rows: slice, factor: int) -> tuple[Floats, Floats | None]:
        """Unblended colour, and alpha, from 0 to 1."""
        levels = self._shares(self.levels[rows])
        if self.alpha is None:
            return _reduced(levels, factor), None
        alpha = self._shares(self.alpha[rows, :, None])
        matte = np.asarray(self.matte or 0, np.float32)
        # Weighted by alpha, so that what hides in clear pixels does not seep into the edge.
        weighted = _reduced(levels - matte if self.matte else levels * alpha, factor)
        alpha = _reduced(alpha, factor)
        return np.clip(matte + weighted / np.maximum(alpha, 1 / DEEP_PEAK), 0, 1), alpha

    def _shares(self, levels: NDArray[Any]) -> Floats:
        shares = levels.astype(np.float32) / np.float32(self.peak)
        return shares if levels.dtype.kind == "u" else np.nan_to_num(shares).clip(0, 1)


def _reduced(levels: Floats, factor: int) -> Floats:
    if factor == 1:
        return levels
    size = -(-levels.shape[1] // factor), -(-levels.shape[0] // factor)
    return np.atleast_3d(np.asarray(cv2.resize(levels, size, interpolation=cv2.INTER_AREA), "f4"))


def _srgb(levels: Floats, space: str, colour: Colour | None) -> Pixels:
    if (
        colour
        and colours.applies(colour, space)
        and (space == "LAB" or colours.needs_depth(colour))
    ):
        deep = np.rint(levels * DEEP_PEAK).astype(np.uint16, order="C")
        return colour.convert_deep(deep if colour.space == space else deep.repeat(3, axis=2))
    image = Image.frombytes(space, levels.shape[1::-1], _bytes(levels).tobytes())
    return np.asarray(colours.to_srgb(image, colour))


def _bytes(shares: Floats) -> Pixels:
    return np.asarray(np.rint(shares * 255).astype(np.uint8))
