"""Finding bars of any kind in a finished frame: black, coloured or blurred."""

import cv2
import numpy as np

from promovid.analysis.bars import content_box
from promovid.arrays import Floats, Pixels

MIN_BAR_SHARE, MAX_BAR_SHARE = 0.025, 0.42
# A bar ends in a straight edge. A product on a plain backdrop has an outline instead.
EDGE_LEVELS, MIN_EDGE_SHARE = 8, 0.7
# A bar has under this much fine detail, in levels: a blur has none, where a photo has grain.
MAX_BAR_DETAIL = 0.6
MAX_FLAT_SPREAD = 3.0
SLACK_PIXELS = 2


def bar_kind(picture: Pixels) -> str | None:
    """'black', 'coloured' or 'blurred' if the picture lies between a pair of bars."""
    if content_box([picture]).area < 1 - MIN_BAR_SHARE:
        return "black"
    levels = picture.astype(np.float32)
    return _between(levels) or _between(np.ascontiguousarray(levels.swapaxes(0, 1)))


def _between(picture: Floats) -> str | None:
    height = len(picture)
    steps = (np.abs(picture[2:] - picture[:-2]).max(axis=2) > EDGE_LEVELS).mean(axis=1)
    mirrored = cv2.dilate(steps[::-1].copy(), np.ones((2 * SLACK_PIXELS + 1, 1))).ravel()
    edges = np.flatnonzero(np.minimum(steps, mirrored) >= MIN_EDGE_SHARE)
    edges = edges[(edges >= MIN_BAR_SHARE * height) & (edges <= MAX_BAR_SHARE * height)]
    if not len(edges):
        return None
    depth = max(int(edges[0]) - SLACK_PIXELS, 1)
    bars = picture[:depth], picture[-depth:]
    if max(float(bar.std(axis=(0, 1)).max()) for bar in bars) <= MAX_FLAT_SPREAD:
        return "coloured"
    detail = max(float(np.abs(bar - cv2.blur(bar, (3, 3))).mean()) for bar in bars)
    return "blurred" if detail <= MAX_BAR_DETAIL else None
