"""Rounded rectangles, ellipses, arches, bursts and lines, as grey pictures, white inside."""

import math
from itertools import pairwise

import numpy as np
from PIL import Image, ImageChops

from promovid.arrays import Floats, Pixels

# A row of pixels is sampled at this many heights; across, the covered share is exact.
SUB_ROWS = 8
# An arc's chords stray from it by no more than this many pixels.
MAX_CHORD_ERROR = 0.02
# A burst's notches lie at this share of its radius: deep enough to read, and leaving room for type.
BURST_POINTS, BURST_NOTCH = 16, 0.86


def outline(
    size: tuple[int, int], form: str, radius: float, stroke: float | None = None
) -> Image.Image:
    """The form that fills `size`, or a line along its inside. Lengths are pixels."""
    whole = filled(size, form, radius, 0)
    return ImageChops.subtract(whole, filled(size, form, radius, stroke)) if stroke else whole


def filled(size: tuple[int, int], form: str, radius: float, inset: float) -> Image.Image:
    """The form that fills `size`, less `inset` pixels all round."""
    middle = np.divide(size, 2)
    if (half := middle - inset).min() <= 0:
        return Image.new("L", size)
    return Image.fromarray(covered(middle + _polygon(form, half, radius - inset), size))


def polyline(size: tuple[int, int], points: Floats, width: float, share: float = 1) -> Pixels:
    """The first `share` of the way through points, with round ends and joins."""
    cover = np.zeros(size[::-1], np.uint8)
    left = share * np.hypot(*np.diff(points, axis=0).T).sum()
    for start, end in pairwise(points):
        length, heading = math.dist(start, end), math.atan2(*(end - start)[::-1]) / math.pi
        tip = start + (end - start) * (left / length if left < length else 1)
        ends = ((tip, heading - 0.5), (start, heading + 0.5))
        capsule = np.vstack([point + arc(width / 2, turn, turn + 1) for point, turn in ends])
        x, y = np.maximum(capsule.min(axis=0), 0).astype(int)
        right, bottom = np.ceil(capsule.max(axis=0)).astype(int)
        part = cover[y:bottom, x:right]
        np.maximum(part, covered(capsule - (x, y), (part.shape[1], part.shape[0])), out=part)
        if (left := left - length) < 0:
            break
    return cover


def _polygon(form: str, half: Floats, radius: float) -> Floats:
    """Clockwise about (0, 0), reaching `half` each way."""
    if form == "ellipse":
        return arc(half, 0, 2)
    if form == "burst":
        angles = np.arange(2 * BURST_POINTS) * math.pi / BURST_POINTS
        reach = np.tile([1, BURST_NOTCH], BURST_POINTS)
        return np.asarray(half * (reach * [np.cos(angles), np.sin(angles)]).T)
    corner = min(max(radius, 0), *half)
    corners = [
        (half - corner) * side + arc(corner, turn / 2, (turn + 1) / 2)
        for turn, side in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1)))
    ]
    if form == "arch":
        rise = min(half[0], 2 * half[1] - corner)
        corners[2:] = [arc(np.array([half[0], rise]), 1, 2) + np.array([0, rise - half[1]])]
    return np.vstack(corners)


def arc(radii: float | Floats, start: float, end: float) -> Floats:
    """Points clockwise about (0, 0). Angles are half turns from the right."""
    chords = (end - start) * math.pi * math.sqrt(np.max(radii) / (8 * MAX_CHORD_ERROR))
    angles = math.pi * np.linspace(start, end, math.ceil(chords) + 2)
    return np.asarray(radii * np.column_stack([np.cos(angles), np.sin(angles)]))


def covered(polygon: Floats, size: tuple[int, int]) -> Pixels:
    """What a clockwise polygon covers. An edge adds to all that is right of it, or takes away."""
    width, height = size
    (x, y), (next_x, next_y) = polygon.T, np.roll(polygon, -1, axis=0).T
    first, last = (np.rint(v.clip(0, height) * SUB_ROWS).astype(int) for v in (y, next_y))
    counts = np.abs(last - first)
    edge = np.repeat(np.arange(len(x)), counts)
    row = np.arange(len(edge)) + (np.minimum(first, last) - counts.cumsum() + counts)[edge]
    along = ((row + 0.5) / SUB_ROWS - y[edge]) / (next_y - y)[edge]
    column, beyond = np.divmod(x[edge] + along * (next_x - x)[edge], 1)
    places = row // SUB_ROWS * width + np.clip([column, column + 1], 0, width).astype(int)
    changes = np.sign(first - last)[edge] * np.array([1 - beyond, beyond]) * 255 / SUB_ROWS
    # The level changes only at the edges, so the pixels between them are filled as runs.
    order = np.argsort(places, axis=None)
    levels = np.rint(np.append([0], changes.flat[order].cumsum())).clip(0, 255).astype(np.uint8)
    runs = np.diff(places.flat[order], prepend=0, append=width * height)
    return np.repeat(levels, runs).reshape(height, width)
