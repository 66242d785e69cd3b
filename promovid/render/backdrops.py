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
BLEND_LEVELS = 15
# Lighting is followed on a grid this coarse, in what lies within SHADING_LEVELS of the colour.
SHADING_CELLS, SHADING_LEVELS, RIM_CELLS = 24, 20, 3
SMOOTH_LEVELS, FLAT_LEVELS = 8, 1.5
# A backdrop this bright was burnt out or cut out: what is darker in it is a shadow, not lighting.
PURE_WHITE = 233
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
    left, top = min(left, columns - 1), min(top, rows - 1)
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
    fields, is_flat = _shading(parts, colour, beyond)
    is_flat |= colour[0] >= PURE_WHITE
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


def _shading(
    parts: list[Pixels], colour: Yuv, open_sides: list[float]
) -> tuple[list[Floats], bool]:
    """Each plane's backdrop level on a coarse grid, and whether it is flat along the open sides."""
    samples, cells = (4 * SHADING_CELLS,) * 2, (SHADING_CELLS,) * 2
    small = [cv2.resize(part, samples, interpolation=cv2.INTER_NEAREST) for part in parts]
    blocks = (np.dstack(small) - np.array(colour, np.float32)).reshape(cells[0], 4, cells[1], 4, 3)
    offset = blocks.mean(axis=(1, 3))
    strength = np.abs(offset).max(axis=2)
    # Only smooth cells by an open edge count, so that a pale product does not tint its backdrop.
    plain = (np.ptp(blocks, axis=(1, 3)).max(axis=2) <= SMOOTH_LEVELS) & (strength < SHADING_LEVELS)
    rim = np.zeros(cells, bool)
    for side in compress((rim.T, rim, rim.T[::-1], rim[::-1]), open_sides):
        side[:RIM_CELLS] = True
    plain &= rim
    weight = cv2.GaussianBlur(plain.astype(np.float32), (0, 0), 1.5) + 0.005
    totals = cv2.GaussianBlur(offset * plain[..., None], (0, 0), 1.5)
    fields = [np.asarray(level + totals[..., i] / weight) for i, level in enumerate(colour)]
    return fields, not plain.any() or bool(np.quantile(strength[plain], 0.85) < FLAT_LEVELS)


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
    """The field over `extent`. Its rim goes on outward, spreading so as to leave no streaks."""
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
