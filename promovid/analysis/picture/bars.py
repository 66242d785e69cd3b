"""Black bars that were baked into a photo or a video."""

from collections.abc import Sequence

import numpy as np

from promovid.arrays import Flags, Pixels
from promovid.geometry import WHOLE, Box

# Of 255: video black that was never expanded from limited range is 16, before any noise.
MAX_BAR_LEVEL = 24
# A bar is flat: compression moves its pixels by less than this, except beside the picture.
BAR_NOISE = 6
# Specks and a logo may cover this much of a line of a bar.
MAX_STRAY_SHARE = 0.02
# A bar ends in a straight edge, along at least this share of its length. The outline of a product
# on black, or a shadow, comes out of the dark a little at a time.
MIN_EDGE_SHARE = 0.6
# The lines that scaling and ringing blur on each side of that edge, as a share of the picture.
SOFT_EDGE_SHARE = 0.004
MIN_SOFT_LINES = 2
# Ringing lights up to a block of the bar, so the edge is looked for that far in.
RINGING_LINES = 16
# Most bars centre the picture, to within a block of the codec.
MAX_OFF_CENTRE = 0.04
# Bars that do not could be a shadow, unless nearly all of each edge is brighter than any bar.
MIN_UNEVEN_EDGE_SHARE = 0.95
# 2.39:1 inside 9:16 leaves 0.235. Anything thinner is an object.
MIN_CONTENT_SHARE = 0.2
# Bars on all four sides leave this much each way (4:3 inside 16:9 inside 4:3 leaves 0.75), where
# a box on a black backdrop leaves less.
MIN_WINDOW_SHARE = 0.7


def content_box(pictures: Sequence[Pixels]) -> Box:
    """The picture inside any black bars, for one photo or for frames from across a video.

    The pictures are RGB and of one size. The box lies just inside the bars' soft edge.
    """
    if len(pictures) == 0:
        return WHOLE
    brightest = np.zeros(pictures[0].shape[:2], np.uint8)
    for picture in pictures:
        for channel in range(3):
            np.maximum(brightest, picture[..., channel], out=brightest)
    black = min(float(np.median(rim)) for side in (brightest, brightest.T) for rim in side[[0, -1]])
    if black > MAX_BAR_LEVEL:
        return WHOLE
    lit = brightest > black + BAR_NOISE
    rows, columns = _lit_span(lit), _lit_span(lit.T)
    top, bottom = _between_bars(brightest[:, columns], rows, black)
    left, right = _between_bars(brightest.T[:, rows], columns, black)
    shares = ((rows.stop - rows.start) / len(lit), (columns.stop - columns.start) / len(lit.T))
    is_object = max(shares) < 1 - MAX_OFF_CENTRE and (
        min(shares) < MIN_WINDOW_SHARE or bottom - top == 1 or right - left == 1
    )
    return WHOLE if is_object else Box(left, top, right, bottom)


def _lit_span(lit: Flags) -> slice:
    """From the first row that is not black to the last."""
    rows = np.flatnonzero(lit.mean(axis=1) > MAX_STRAY_SHARE)
    return slice(int(rows[0]), int(rows[-1]) + 1) if len(rows) else slice(0, len(lit))


def _between_bars(brightest: Pixels, span: slice, black: float) -> tuple[float, float]:
    """The span as fractions of the height if bars bound it, else the whole height."""
    height, content = len(brightest), brightest[span]
    above, below = span.start, height - span.stop
    soft = max(round(SOFT_EDGE_SHARE * height), MIN_SOFT_LINES)
    # Black on one side only may as well be the shadow under a table.
    if min(above, below) == 0 or len(content) < max(MIN_CONTENT_SHARE * height, 8 * soft):
        return 0.0, 1.0
    depth = max(4 * soft, min(RINGING_LINES + soft, height // 20))
    sides = [content[:depth], content[::-1][:depth]]
    if abs(above - below) <= MAX_OFF_CENTRE * height:
        # One edge is proof enough: the picture may be dark along the other.
        depths = _edge_depths(sides, black + BAR_NOISE, MIN_EDGE_SHARE)
    else:
        depths = _edge_depths(sides, black + MAX_BAR_LEVEL, MIN_UNEVEN_EDGE_SHARE)
        depths = depths if len(depths) == len(sides) else []
    if not depths:
        return 0.0, 1.0
    inset = max(depths) + soft
    return (above + inset) / height, 1 - (below + inset) / height


def _edge_depths(sides: list[Pixels], level: float, share: float) -> list[int]:
    """For each side that has one, the first row of which `share` is above `level`."""
    rows = (np.flatnonzero((side > level).mean(axis=1) >= share) for side in sides)
    return [int(found[0]) for found in rows if len(found)]
