"""Bringing a mix to its loudness, with its peaks limited."""

from collections.abc import Iterator

import cv2
import numpy as np

from promovid.arrays import Floats
from promovid.media.audio import RATE
from promovid.media.loudness import SILENT_LUFS, decibels, gain, loudness_lufs, true_peaks
from promovid.media.spool import Spool

TARGET_LUFS = -14.0
LOUDNESS_TOLERANCE = 0.2
# AAC overshoots a little, and the file must stay under -1 dBTP.
CEILING_DB = -1.8
# More gain than this raises only noise, and more limiting is heard as distortion.
MAX_GAIN_DB, MAX_LIMITING_DB = 45.0, 12.0
LIMITER_REACH_MILLISECONDS = 12

PlacedBlocks = Iterator[tuple[int, Floats]]


def master(samples: Spool) -> Floats:
    """Gives the gain that each millisecond took."""
    measured = loudness_lufs(samples.blocks())
    peaks = true_peaks(samples.blocks())
    headroom_db = CEILING_DB - decibels(float(peaks.max()))
    most_db = min(MAX_GAIN_DB, headroom_db + MAX_LIMITING_DB)
    gain_db = min(TARGET_LUFS - measured if measured > SILENT_LUFS else 0, most_db)
    if gain_db <= headroom_db:
        for position, block in samples.placed_blocks():
            samples.write(position, block * gain(gain_db))
        return np.full(len(peaks), gain(gain_db), np.float32)
    for _ in range(4):  # limiting costs some loudness, which the next round makes up
        gains = _limiter(peaks, gain(gain_db))
        shortfall = TARGET_LUFS - loudness_lufs(block for _, block in _limited(samples, gains))
        if shortfall < LOUDNESS_TOLERANCE or gain_db >= most_db:
            break
        gain_db = min(gain_db + 1.2 * shortfall, most_db)
    apply_gains(samples, gains)
    return gains


def apply_gains(samples: Spool, gains: Floats) -> None:
    """`gains` has one for each millisecond."""
    for position, block in _limited(samples, gains):
        samples.write(position, block)


def dip(samples: Spool, peaks: Floats) -> None:
    """Lower the sound only round those of `peaks`, one for each millisecond, that are too high."""
    apply_gains(samples, _limiter(peaks, 1))


def _limiter(peaks: Floats, wanted: float) -> Floats:
    """Each millisecond's gain: `wanted`, dipping smoothly round peaks above the ceiling."""
    allowed = np.minimum(gain(CEILING_DB) / np.maximum(peaks, 1e-9), wanted)[None]
    width = 2 * LIMITER_REACH_MILLISECONDS + 1
    held = cv2.erode(allowed, np.ones((1, width + 2), np.uint8))
    return np.asarray(cv2.blur(held, (width, 1))[0], np.float32)


def _limited(samples: Spool, gains: Floats) -> PlacedBlocks:
    for position, block in samples.placed_blocks():
        milliseconds = np.arange(position, position + block.shape[1]) / (RATE / 1000) - 0.5
        near = np.arange(int(milliseconds[0]), min(int(milliseconds[-1]) + 2, len(gains)))
        yield position, block * np.interp(milliseconds, near, gains[near]).astype(np.float32)
