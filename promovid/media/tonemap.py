"""HDR and wide-gamut signals to SDR BT.709."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from promovid.arrays import Floats

# Code points of ITU-T H.273.
SRGB, PQ, HLG = 13, 16, 18
BT709, BT2020, DISPLAY_P3 = 1, 9, 12

TO_BT709 = {
    BT2020: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    DISPLAY_P3: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]],
}
BT2020_LUMA = (0.2627, 0.6780, 0.0593)
PAPER_WHITE_NITS = 203  # ITU-R BT.2408
HLG_PEAK_NITS = 1000
DISPLAY_GAMMA = 2.4
# Light below this share of paper white is left alone; highlights roll off above it.
KNEE = 0.6
HALD_LEVEL = 8


def needs_mapping(transfer: int, primaries: int) -> bool:
    return transfer in (PQ, HLG) or primaries in TO_BT709


def to_sdr(signal: Floats, transfer: int, primaries: int) -> Floats:
    """Map R'G'B' from 0 to 1, shape (..., 3), keeping hue."""
    light = _display_light(signal, transfer)
    if primaries != BT709:
        light = np.maximum(light @ np.transpose(TO_BT709.get(primaries, TO_BT709[BT2020])), 0)
    if transfer in (PQ, HLG):
        brightest = np.maximum(light.max(axis=-1, keepdims=True), KNEE)
        excess = brightest - KNEE
        light *= (KNEE + excess / (1 + excess / (1 - KNEE))) / brightest
    light = np.minimum(light, 1)
    if transfer == SRGB:
        return np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    return np.asarray(light ** (1 / DISPLAY_GAMMA))


@cache
def hald_table(transfer: int, primaries: int) -> NDArray[np.uint16]:
    """`to_sdr` as the square picture that FFmpeg's `haldclut` takes, which needs no file."""
    steps = np.linspace(0, 1, HALD_LEVEL**2, dtype=np.float32)
    blue, green, red = np.meshgrid(steps, steps, steps, indexing="ij")
    mapped = to_sdr(np.stack([red, green, blue], axis=-1), transfer, primaries)
    return np.rint(mapped * 65535).astype(np.uint16).reshape(HALD_LEVEL**3, -1, 3)


@cache
def grey_curve(transfer: int, primaries: int) -> NDArray[np.int16]:
    """For each 10-bit luma level of a grey, its 8-bit level after `to_sdr`; both limited range."""
    signal = np.clip((np.arange(1024) - 64) / 876, 0, 1)
    mapped = to_sdr(np.repeat(signal[:, None], 3, axis=1), transfer, primaries)[:, 1]
    return np.asarray(np.rint(16 + 219 * mapped), np.int16)


def _display_light(signal: Floats, transfer: int) -> Floats:
    """Linear light in which 1 is paper white (ITU-R BT.2100, tables 4 and 5)."""
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
        return np.asarray(ratio ** (1 / 0.1593017578125) * (10_000 / PAPER_WHITE_NITS))
    if transfer == HLG:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signal > 0.5, upper, signal**2 / 3)
        system_gain = (scene @ BT2020_LUMA)[..., None] ** 0.2
        return np.asarray(scene * system_gain * (HLG_PEAK_NITS / PAPER_WHITE_NITS))
    if transfer == SRGB:
        return np.where(signal > 0.04045, ((signal + 0.055) / 1.055) ** 2.4, signal / 12.92)
    return signal**DISPLAY_GAMMA
