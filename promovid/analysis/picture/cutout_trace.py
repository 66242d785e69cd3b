"""Redraws a coarse outline along the photo's own edges, as a retoucher does with a pen.

Each contour may move along its normals. The path that best follows an edge, parts the product's
colours from its surroundings' and bends little is found by dynamic programming.
"""

from typing import NamedTuple

import cv2
import numpy as np

from promovid.arrays import Flags, Floats, Ints, Pixels

# How far a contour may move in each round, in cells of the coarse matte. The second round starts
# from better normals, and so gets into corners.
REACHES = (1.0, 0.4)
OFFSETS = 12  # places tried on each side of the contour
POINTS_A_CELL = 6
# Colours are compared with those at these depths on both sides, this many cells along the contour.
DEPTHS, NEIGHBOURS = (1.0, 1.8), (-3, -1.5, -0.5, 0, 0.5, 1.5, 3)
THIN_DEPTH = 0.3  # cells: what is still inside a strap
# A step of this many levels counts as half an edge; and colours this close are the same.
EDGE_LEVELS, SAME_LEVELS = 14.0, 4.0
# The clarity above which an edge counts as found, and over which it comes to be trusted in full.
FOUND_CLARITY, SURE_CLARITY = 0.1, (0.2, 0.5)
# The path is smoothed over this many points where it is sure, and where it is not.
CLOSE_POINTS, CALM_POINTS = 2.0, 12.0
MAX_CALMING = 0.4  # cells: a bump is taken off, but not a strap or a corner
# Beside a full edge, which is worth 1: the cost of a cell of wrong colours, of moving by a whole
# cell, and of a turn by 45 degrees.
COLOUR_COST, MOVE_COST, TURN_COST = 1.2, 0.35, 0.35
MAX_TURN = 3  # places, from one point to the next
FINE = 3  # the path is filled this much finer than the photo


class Trace(NamedTuple):
    alpha: Floats
    found: float  # the share of the outline that lies on an edge


class _Path(NamedTuple):
    points: Floats  # x and y
    clarity: Floats  # from 0 to 1: how strong an edge is there, times how well it parts colours


def trace(photo: Pixels, mask: Flags, cell: float, *, inset: float) -> Trace:
    """`mask` is right to about `cell` pixels. The outline runs `inset` pixels inside the edge."""
    margin = round(8 * cell)  # where the product runs off the photo, so does its contour
    padded = np.pad(mask, margin, mode="edge").astype(np.uint8)
    contours, _ = cv2.findContours(padded, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    rings = [each[:, 0].astype(np.float32) - margin for each in contours if len(each) > 2 * cell]
    if not rings:
        return Trace(mask.astype(np.float32), 0)
    lab = cv2.GaussianBlur(cv2.cvtColor(photo, cv2.COLOR_RGB2Lab), (0, 0), max(cell / 20, 0.6))
    paths = [_followed(ring, np.asarray(lab), mask.astype(np.uint8), cell) for ring in rings]
    points, clarity = map(np.concatenate, zip(*paths, strict=True))
    is_seen = ((points > 0) & (points + 1 < mask.shape[::-1])).all(axis=1)
    found = np.sum(is_seen & (clarity > FOUND_CLARITY)) / max(is_seen.sum(), 1)
    return Trace(_filled([path.points for path in paths], inset, mask.shape), float(found))


def _filled(rings: list[Floats], inset: float, shape: tuple[int, ...]) -> Floats:
    inset += 0.5 / FINE  # filling takes in the pixels under the path too
    fine = np.zeros([FINE * side for side in shape], np.uint8)
    centres = (FINE * (ring - inset * _normals(ring) + 0.5) - 0.5 for ring in rings)
    cv2.fillPoly(fine, [np.rint(16 * ring).astype(np.int32) for ring in centres], 255, shift=4)
    return np.asarray(cv2.resize(fine, shape[::-1], interpolation=cv2.INTER_AREA) / np.float32(255))


def _followed(points: Floats, lab: Pixels, mask: Pixels, cell: float) -> _Path:
    for reach in REACHES:
        ring = _smoothed(_spaced(points, cell / POINTS_A_CELL), reach * POINTS_A_CELL / 2)
        points, clarity = _moved(ring, reach, lab, mask, cell)
    # Where there is no edge to follow, a calm line is the best guess.
    unsure = np.interp(_smoothed(clarity, POINTS_A_CELL / 2), SURE_CLARITY, (1, 0))
    close = _faired(points, CLOSE_POINTS)
    calming = _smoothed(unsure, 2)[:, None] * (_faired(points, CALM_POINTS) - close)
    excess = np.linalg.norm(calming, axis=1, keepdims=True) / (MAX_CALMING * cell)
    return _Path(close + calming / excess.clip(1), clarity)


def _moved(ring: Floats, reach: float, lab: Pixels, mask: Pixels, cell: float) -> _Path:
    normals, spacing = _normals(ring), reach / OFFSETS
    offsets = spacing * np.arange(-OFFSETS, OFFSETS + 1)
    places = ring[:, None] + cell * offsets[:, None] * normals[:, None]
    across = max(cell / OFFSETS, 1) * normals[:, None]
    change = _smoothed(_at(lab, places + across) - _at(lab, places - across), 1)
    edge = 1 - EDGE_LEVELS / (np.linalg.norm(change, axis=2) + EDGE_LEVELS)
    foreign = _foreign(_at(lab, places), ring, cell * normals, lab, mask)
    taken_in = (np.cumsum(foreign, axis=1) - foreign / 2) * spacing
    costs = COLOUR_COST * taken_in + MOVE_COST * offsets**2 - edge
    rows, best = np.arange(len(ring)), _cheapest(costs, TURN_COST * (spacing * POINTS_A_CELL) ** 2)
    sides = (best + side * round(THIN_DEPTH / spacing) for side in (-1, 1))
    inner, outer = (foreign[rows, side.clip(0, 2 * OFFSETS)] for side in sides)
    return _Path(places[rows, best], edge[rows, best] * ((outer - inner) / 2).clip(0))


def _foreign(seen: Floats, points: Floats, normals: Floats, lab: Pixels, mask: Pixels) -> Floats:
    """From -1 for a colour that lies inside the contour nearby, to 1 for one that lies outside."""
    distances = []
    for side, level in ((-1, 1), (1, 0)):
        nearest = np.full(seen.shape[:2], np.inf, np.float32)
        for depth in DEPTHS:
            places = points + side * depth * normals
            # In a strap or a gap, that far in is out again on the other side.
            is_beyond = _at(mask, places[:, None])[:, 0] != level
            places[is_beyond] = (points + side * THIN_DEPTH * normals)[is_beyond]
            samples = _at(lab, places[:, None])
            for along in NEIGHBOURS:
                gap = seen - np.roll(samples, round(along * POINTS_A_CELL), axis=0)
                nearest = np.minimum(nearest, np.einsum("ijk,ijk->ij", gap, gap))
        distances.append(np.sqrt(nearest) + SAME_LEVELS)
    inner, outer = distances
    return np.asarray((inner - outer) / (inner + outer))


def _cheapest(costs: Floats, turn_cost: float) -> Ints:
    """A column for each row of a ring. Running over the seam on both sides lets the ends meet."""
    count, overlap = len(costs), 4 * POINTS_A_CELL
    columns = np.arange(costs.shape[1])
    turns = np.abs(columns[:, None] - columns)
    penalty = np.where(turns > MAX_TURN, np.inf, turn_cost * turns**2)
    total, origins = np.zeros(len(columns)), []
    for row in costs[np.arange(-overlap, count + overlap) % count]:
        options = total + penalty
        origins.append(best := options.argmin(axis=1))
        total = options[columns, best] + row
    path = [int(total.argmin())]
    for best in origins[:0:-1]:
        path.append(best[path[-1]])
    return np.array(path[::-1][overlap:-overlap])


def _at(picture: Pixels, places: Floats) -> Floats:
    parts = np.array_split(places.astype(np.float32), len(places) // 30_000 + 1)  # OpenCV's limit
    seen = [
        cv2.remap(picture, p, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for p in parts
    ]
    return np.concatenate(seen).astype(np.float32)


def _spaced(ring: Floats, step: float) -> Floats:
    closed = np.vstack([ring, ring[:1]])
    along = np.append([0], np.linalg.norm(np.diff(closed, axis=0), axis=1).cumsum())
    wanted = np.linspace(0, along[-1], max(round(along[-1] / step), 8), endpoint=False)
    return np.column_stack([np.interp(wanted, along, axis) for axis in closed.T])


def _smoothed(ring: Floats, sigma: float) -> Floats:
    shifts = np.arange(-round(3 * sigma), round(3 * sigma) + 1)
    weights = np.exp(-((shifts / sigma) ** 2) / 2)
    return np.asarray(
        sum(
            w * np.roll(ring, s, axis=0)
            for s, w in zip(shifts, weights / weights.sum(), strict=True)
        )
    )


def _faired(ring: Floats, sigma: float) -> Floats:
    """Smoothed, but a curve does not shrink."""
    smooth = _smoothed(ring, sigma)
    return smooth + _smoothed(ring - smooth, sigma)


def _normals(ring: Floats) -> Floats:
    """Away from the product, which OpenCV's contours keep on their left."""
    x, y = (np.roll(ring, -2, axis=0) - np.roll(ring, 2, axis=0)).T
    return np.asarray(np.column_stack([-y, x]) / np.maximum(np.hypot(x, y), 1e-6)[:, None])
