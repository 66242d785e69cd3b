"""HDR, wide-gamut and linear signals to SDR BT.709."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from promovid.arrays import Floats
from promovid.media import colorimetry
from promovid.media.colorimetry import HDR_TRANSFERS, HLG, Primaries

# BT.601's primaries lie so near to BT.709's that players show them unconverted.
SD_PRIMARIES = (5, 6, 7)
WIDE_PRIMARIES = colorimetry.PRIMARIES.keys() - {colorimetry.BT709, *SD_PRIMARIES}
SCREEN_TRANSFERS = (colorimetry.GAMMA_22, colorimetry.SRGB)
DISPLAY_GAMMA = 2.4
# Light below this share of paper white is left alone; highlights roll off above it.
KNEE = 0.6
# A table has the square of this many steps. Linear light needs more, for its shadows.
HALD_LEVEL, LINEAR_HALD_LEVEL = 8, 12


def needs_mapping(transfer: int, primaries: int) -> bool:
    if primaries in WIDE_PRIMARIES:
        return True
    if transfer == colorimetry.GAMMA_28:  # PAL video is tagged so, but made for ordinary screens
        return primaries == colorimetry.BT709
    return transfer in colorimetry.OWN_CURVES and transfer not in SCREEN_TRANSFERS


def to_sdr(signal: Floats, transfer: int, primaries: int) -> Floats:
    """Map video's R'G'B' from 0 to 1, shape (..., 3), keeping hue."""
    has_own_curve = transfer in colorimetry.OWN_CURVES
    light = colorimetry.decoded(signal, transfer) if has_own_curve else signal**DISPLAY_GAMMA
    light = sdr_light(light, transfer, colorimetry.primaries_of(primaries, transfer))
    if has_own_curve and transfer not in HDR_TRANSFERS:
        return colorimetry.srgb_encoded(light)  # as a player draws it on a computer's screen
    return np.asarray(light ** (1 / DISPLAY_GAMMA))


def sdr_light(light: Floats, transfer: int, primaries: Primaries) -> Floats:
    """From what `colorimetry.decoded` gives to linear BT.709 from 0 to 1."""
    if transfer == HLG:
        light = colorimetry.hlg_display_light(light)
    light = np.maximum(light @ colorimetry.matrix_to_bt709(primaries).T.astype(light.dtype), 0)
    if transfer in HDR_TRANSFERS:
        red, green, blue = np.moveaxis(light, -1, 0)  # many times faster than a maximum by axis
        brightest = np.maximum(np.maximum(red, green), np.maximum(blue, KNEE))[..., None]
        excess = brightest - KNEE
        light *= (KNEE + excess / (1 + excess / (1 - KNEE))) / brightest
    return np.asarray(np.minimum(light, 1))


@cache
def hald_table(transfer: int, primaries: int) -> NDArray[np.uint16]:
    """`to_sdr` as the square picture that FFmpeg's `haldclut` takes, which needs no file."""
    level = LINEAR_HALD_LEVEL if transfer == colorimetry.LINEAR else HALD_LEVEL
    steps = np.linspace(0, 1, level**2, dtype=np.float32)
    blue, green, red = np.meshgrid(steps, steps, steps, indexing="ij")
    mapped = to_sdr(np.stack([red, green, blue], axis=-1), transfer, primaries)
    return np.asarray(np.rint(mapped * 65535).astype(np.uint16).reshape(level**3, -1, 3))


@cache
def grey_curve(transfer: int, primaries: int) -> NDArray[np.int16]:
    """For each 10-bit luma level of a grey, its 8-bit level after `to_sdr`; both limited range."""
    signal = np.clip((np.arange(1024) - 64) / 876, 0, 1)
    mapped = to_sdr(np.repeat(signal[:, None], 3, axis=1), transfer, primaries)[:, 1]
    return np.asarray(np.rint(16 + 219 * mapped), np.int16)
