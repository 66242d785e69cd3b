"""What shows beyond a picture's edge: its own studio backdrop carried on, or a blurred copy."""

import math
from itertools import compress

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels
from promovid.geometry import WHOLE, Box
from promovid.media.convert import Planes, Size
from promovid.render.canvas import Yuv, resized

# An edge blends into the extension over this share of the photo, where it is within BLEND_LEVELS
# of it. The product itself is further off, and stays as it is.
BLEND_SHARE = 0.1
BLEND_LEVELS = 8
# Lighting is followed on a grid this coarse, in what lies within SHADING_LEVELS of the colour.
SHADING_CELLS, SHADING_LEVELS = 24, 20
FLAT_LEVELS = 1.5
# In widths and heights of the picture. Beyond it, the backdrop is one colour.
MAX_EXTENSION = 2.0
BLUR_CELLS = 40
BLUR_DIMMING = 0.8


def extended(planes: Planes, content: Box, seen: Box, colour: Yuv) -> tuple[Planes, Box]:
    """The content with its backdrop carried on toward `seen`, and the part of the source covered.

    A backdrop of one flat colour needs no more pixels, only edges that match that colour.
    """
    rows, columns = planes[1].shape
    left, top, right, bottom = content.pixels(columns, rows)
    width, height = max(right - left, 1), max(bottom - top, 1)
    reach = seen.relative_to(content).union(WHOLE)
    beyond = [
        min(abs(edge - limit), MAX_EXTENSION) for edge, limit in zip(reach, WHOLE, strict=True)
    ]
    step = planes[0].shape[0] // rows
    scales = (step, 1, 1)
    parts = [
        plane[top * scale :, left * scale :][: height * scale, : width * scale]
        for plane, scale in zip(planes, scales, strict=True)
    ]
    fields = [_shading(part, level) for part, level in zip(parts, colour, strict=True)]
    is_flat = all(
        np.abs(_rim(f) - level).max() < FLAT_LEVELS for f, level in zip(fields, colour, strict=True)
    )
    pads = [
        math.ceil(share * side) + 2 if share and not is_flat else 0
        for share, side in zip(beyond, (width, height) * 2, strict=True)
    ]
    y, u, v = (
        _on_ground(part, None if is_flat else field, level, [pad * scale for pad in pads], beyond)
        for part, field, level, scale in zip(parts, fields, colour, scales, strict=True)
    )
    edges = left - pads[0], top - pads[1], left + width + pads[2], top + height + pads[3]
    return (y, u, v), Box(
        *(edge / side for edge, side in zip(edges, (columns, rows) * 2, strict=True))
    )


def blurred(planes: Planes, content: Box, size: Size) -> Planes:
    height, width = planes[0].shape
    cover = content.narrowed(size[0] / size[1] * height / width)
    across, down = (max(round(BLUR_CELLS * side / max(size)), 2) for side in size)
    found = []
    for plane, step, black in zip(planes, (1, 2, 2), (16, 128, 128), strict=True):
        left, top, right, bottom = cover.pixels(*plane.shape[::-1])
        part = plane[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]
        soft = cv2.GaussianBlur(resized(part, (across, down)).astype(np.float32), (0, 0), 1.5)
        dimmed = np.rint((soft - black) * BLUR_DIMMING + black).astype(np.uint8)
        found.append(resized(dimmed, (size[0] // step, size[1] // step)))
    return found[0], found[1], found[2]


def _shading(part: Pixels, level: int) -> Floats:
    """The backdrop's level on a coarse grid, filled in where the product hides it."""
    cells = (SHADING_CELLS, SHADING_CELLS)
    sparse = part[:: max(len(part) // 200, 1), :: max(part.shape[1] // 200, 1)]
    offset = sparse.astype(np.float32) - level
    low, high = (
        cv2.resize(f(offset, np.ones((3, 3))), cells, interpolation=cv2.INTER_AREA)
        for f in (cv2.erode, cv2.dilate)
    )
    # Only smooth cells count, so that a pale product does not tint its backdrop.
    plain = ((high - low < BLEND_LEVELS / 2) & (np.abs(high) < SHADING_LEVELS)).astype(np.float32)
    total, weight = (
        cv2.GaussianBlur(grid, (0, 0), 1.0) for grid in (plain * (low + high) / 2, plain)
    )
    return np.asarray(level + total / (weight + 0.01))


def _rim(field: Floats) -> Floats:
    return np.concatenate([field[0], field[-1], field[:, 0], field[:, -1]])


def _on_ground(
    part: Pixels, field: Floats | None, level: int, pads: list[int], open_sides: list[float]
) -> Pixels:
    left, top, right, bottom = pads
    height, width = part.shape
    ground: Pixels = np.full((top + height + bottom, left + width + right), level, np.uint8)
    if field is not None:
        ground = _carried_on(
            field,
            Box(-left / width, -top / height, 1 + right / width, 1 + bottom / height),
            ground.shape,
        )
    inner = ground[top : top + height, left : left + width]
    under, inner[...] = inner.copy(), part
    sides = [(p.T, p, p.T[::-1], p[::-1]) for p in (inner, under)]
    for edge, wanted in compress(zip(*sides, strict=True), open_sides):
        depth = round(BLEND_SHARE * len(edge))
        gap = wanted[:depth] - edge[:depth].astype(np.float32)
        likeness = np.clip(2 - np.abs(gap) / BLEND_LEVELS, 0, 1)
        nearness = np.linspace(1, 0, depth, dtype=np.float32)[:, None]
        edge[:depth] = np.rint(edge[:depth] + gap * likeness * nearness)
    return ground


def _carried_on(field: Floats, extent: Box, shape: tuple[int, ...]) -> Pixels:
    """The field over `extent`: its rim goes on outward, and spreads as it goes so that it leaves no streaks."""
    margin = math.ceil((MAX_EXTENSION + 0.1) * SHADING_CELLS)
    wide = np.pad(field, margin, "edge").astype(np.float32)
    distance = cv2.distanceTransform(
        np.pad(np.zeros(field.shape, np.uint8), margin, constant_values=1), cv2.DIST_L2, 3
    )
    far = 1 - np.exp(-distance / (SHADING_CELLS / 4))
    near_field, far_field = (
        cv2.GaussianBlur(wide, (0, 0), sigma) for sigma in (1.0, SHADING_CELLS / 2)
    )
    step_x, step_y = (
        SHADING_CELLS * extent.width / shape[1],
        SHADING_CELLS * extent.height / shape[0],
    )
    origin = [margin + SHADING_CELLS * edge - 0.5 for edge in extent[:2]]
    matrix = np.array([[step_x, 0, origin[0]], [0, step_y, origin[1]]])
    mixed = near_field + (far_field - near_field) * far
    smooth = cv2.warpAffine(
        mixed,
        matrix,
        shape[::-1],
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return np.asarray(cv2.convertScaleAbs(smooth), np.uint8)
