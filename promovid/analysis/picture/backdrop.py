"""Plain studio backdrops, and what stands in front of them."""

from dataclasses import dataclass

import cv2
import numpy as np

from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import Box, size_within

WORKING_PIXELS = 384  # a strap of a few source pixels still shows at this size
# Levels by which a pixel may differ from the backdrop: white cloth on white differs by little more.
MIN_TOLERANCE = 4.0
# A backdrop that needs more tolerance than this has a texture.
MAX_TOLERANCE = 9.0
# Paper that is lit unevenly stays within this many levels of its main colour.
MAX_SHADING = 24.0
MIN_BORDER_SHARE = 0.4
MIN_BACKDROP_SHARE = 0.12
SPECK_SHARE = 1e-4  # of the picture: dust and compression noise
# A subject that fills its box like this is a photo in a margin or between bars, if it is large.
SOLID_SHARE = 0.93
FRAMED_AREA = 0.7
# What covers this much of a side is a floor or a table.
FLOOR_SHARE = 0.85
# An outline that only touches the edge curves away from it; one that is cut is about as wide at
# the edge as it is CUT_DEPTH further in.
CUT_DEPTH = 0.025
CUT_WIDTH_RATIO = 0.75
MIN_CUT_SHARE = 0.01  # a stand's pole
SHADOW_LEVELS = 12  # what is fainter than this at the edge is a shadow fading out, not a cut

Sides = tuple[bool, bool, bool, bool]  # left, top, right, bottom


@dataclass(frozen=True)
class Backdrop:
    colour: tuple[int, int, int]  # sRGB, at the picture's edge
    cut_sides: Sides  # where something runs off it, so that it cannot be continued


def find_backdrop(picture: Pixels) -> Backdrop | None:
    """The flat or gently shaded backdrop of a studio photo; None for any other picture."""
    found = separate(picture)
    return found[0] if found else None


def separate(picture: Pixels) -> tuple[Backdrop, Flags, Floats] | None:
    """The backdrop, the pixels unlike it, and by how many levels, at most WORKING_PIXELS long."""
    small = shrink(picture, WORKING_PIXELS).astype(np.float32)
    paper = _fit_paper(small)
    if paper is None:
        return None
    colour, plain, contrast = paper
    mask = without_specks(~plain)
    if not mask.any() or mask.mean() > 1 - MIN_BACKDROP_SHARE:
        return None
    firm = mask & (_distance(small, np.array(colour, np.float32)) > SHADOW_LEVELS)
    left, top, right, bottom = sides = cut_sides(firm)
    box = mask_box(mask)
    framed = box.area > FRAMED_AREA and mask.mean() > SOLID_SHARE * box.area
    # What runs out of a corner is a scene against the sky or the dark, or a detail.
    in_corner = (left or right) and (top or bottom)
    if framed or in_corner or any(side[0].mean() > FLOOR_SHARE for side in _sides(mask)):
        return None
    return Backdrop(colour, sides), mask, contrast


def cut_sides(mask: Flags) -> Sides:
    left, top, right, bottom = map(_is_cut, _sides(mask))
    return left, top, right, bottom


def shrink(picture: Pixels, long_side: int) -> Pixels:
    size = size_within((picture.shape[1], picture.shape[0]), long_side)
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)


def mask_box(mask: Flags) -> Box:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    rows, columns = mask.shape
    return Box(left / columns, top / rows, (left + width) / columns, (top + height) / rows)


def padded(box: Box, margin: float) -> Box:
    """`box` with a margin on every side, as far as the picture goes."""
    left, top = (max(edge - margin, 0.0) for edge in box[:2])
    right, bottom = (min(edge + margin, 1.0) for edge in box[2:])
    return Box(left, top, right, bottom)


def _fit_paper(picture: Floats) -> tuple[tuple[int, int, int], Flags, Floats] | None:
    """The colour of a plain border, the pixels that match it, and how far each is from it."""
    border = np.ones(picture.shape[:2], bool)
    border[2:-2, 2:-2] = False
    samples = picture[border]
    candidates = samples[:: max(len(samples) // 64, 1)]
    support = (_distance(candidates[:, None], samples) <= MIN_TOLERANCE).sum(axis=1)
    colour = np.median(
        samples[_distance(samples, candidates[support.argmax()]) <= MIN_TOLERANCE], axis=0
    )
    offset = _distance(picture, colour)
    near = offset <= MAX_SHADING
    if near[border].mean() < MIN_BORDER_SHARE:
        return None
    tolerance = MIN_TOLERANCE
    if np.median(offset[border & near]) > 1:  # not one flat colour
        offset = _distance(picture, _shading(picture, border & near, near))
        tolerance = max(tolerance, 3 * float(np.median(offset[border & near])))
    plain = offset <= tolerance
    if tolerance > MAX_TOLERANCE or plain[border].mean() < MIN_BORDER_SHARE:
        return None
    red, green, blue = (round(level) for level in np.median(picture[border & plain], axis=0))
    return (red, green, blue), plain, offset


def _shading(picture: Floats, known: Flags, near: Flags) -> Floats:
    """A quadratic surface through the `known` pixels, refitted to all that it explains."""
    rows, columns = known.shape
    x, y = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
    terms = np.stack([np.ones_like(x), x, y, x * y, x * x, y * y], axis=-1).astype(np.float32)
    sparse = np.zeros_like(known)
    sparse[::6, ::6] = True
    chosen = known | (near & sparse)
    for limit in (MAX_SHADING / 2, MAX_TOLERANCE, MIN_TOLERANCE, MIN_TOLERANCE):
        weights = np.linalg.lstsq(terms[chosen], picture[chosen])[0]
        chosen = known | sparse
        chosen[chosen] = _distance(picture[chosen], terms[chosen] @ weights) <= limit
    return np.asarray(terms @ weights)


def _distance(colours: Floats, other: Floats) -> Floats:
    gap = np.abs(colours - other)
    return np.asarray(np.maximum(np.maximum(gap[..., 0], gap[..., 1]), gap[..., 2]))


def without_specks(mask: Flags) -> Flags:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    kept = stats[:, cv2.CC_STAT_AREA] > SPECK_SHARE * mask.size
    return np.asarray(mask & kept[np.asarray(labels, np.int32)])


def _sides(mask: Flags) -> tuple[Flags, ...]:
    """Views with the left, top, right and bottom edge as their first row."""
    return mask.T, mask, mask.T[::-1], mask[::-1]


def _is_cut(side: Flags) -> bool:
    at_edge = side[0].mean()
    inside = side[round(CUT_DEPTH * len(side))].mean()
    return bool(at_edge >= max(MIN_CUT_SHARE, CUT_WIDTH_RATIO * inside))
