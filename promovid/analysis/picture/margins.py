"""White margins round a photo: a marketplace's keyline, or padding that made it square."""

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import find_backdrop
from promovid.arrays import Pixels
from promovid.geometry import WHOLE, Box

# Ringing beside the picture darkens a white margin to about this.
MIN_MARGIN_LEVEL = 230
MAX_STRAY_SHARE = 0.02
# Within a few lines, most of a margin's length meets something darker; a pale sky fades instead.
SOFT_LINES, MIN_EDGE_SHARE, MAX_EDGE_LEVEL = 2, 0.6, 220
# Anything wider, if it goes all round, may be the backdrop of a book or a box.
MAX_KEYLINE_SHARE = 0.03
MIN_FILLED_SHARE = 0.9


def inside_margins(picture: Pixels) -> Box:
    """The photo inside its white margins. A studio photo keeps its backdrop."""
    luma = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)
    sides = [_margin(side) for side in (luma.T, luma, luma.T[::-1], luma[::-1])]
    # A keyline goes on where the photo beside it happens to be white too.
    margins = [share * (is_straight or share <= MAX_KEYLINE_SHARE) for share, is_straight in sides]
    is_object = min(margins) > MAX_KEYLINE_SHARE
    if not any(is_straight for _, is_straight in sides) or is_object:
        return WHOLE
    left, top, right, bottom = margins
    # Upright and as narrow, it might be a book or a phone that was padded to a square.
    is_landscape = top and bottom and not (left or right) and _fills(luma, top, bottom)
    if not is_landscape and find_backdrop(picture):
        return WHOLE
    return Box(left, top, 1 - right, 1 - bottom)


def _fills(luma: Pixels, top: float, bottom: float) -> bool:
    """Whether a picture runs the whole width, just inside one margin; the other may meet sky."""
    rows = luma[[round(top * len(luma)), -1 - round(bottom * len(luma))]]
    return bool((rows <= MIN_MARGIN_LEVEL).mean(axis=1).max() >= MIN_FILLED_SHARE)


def _margin(lines: Pixels) -> tuple[float, bool]:
    """The share of the lines that is white from the first on, and whether it ends straight."""
    covered = (lines[: len(lines) // 3] < MIN_MARGIN_LEVEL).mean(axis=1)
    inked = np.flatnonzero(covered > MAX_STRAY_SHARE)
    if not len(inked) or inked[0] == 0:
        return 0.0, False
    end = int(inked[0]) + SOFT_LINES
    return end / len(lines), bool((lines[end] <= MAX_EDGE_LEVEL).mean() >= MIN_EDGE_SHARE)
