"""Which parts of a product deserve a close-up."""

from functools import reduce

import cv2
import numpy as np

from promovid.analysis.film.lettering import lines_of_type
from promovid.analysis.picture.backdrop import mask_box, padded
from promovid.analysis.picture.masks import depth, grown, thick
from promovid.analysis.picture.perception import PATCH_GRID, DinoFeatures
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import WHOLE, Box

DETAILS_VERSION = 3  # part of cache keys
# The neighbourhood that is judged, and the least distance between points, as shares of the
# subject's mean side.
DETAIL_WINDOW = 0.05
DETAIL_SPACING = 0.3
CLOSE_UP_SPAN = 0.45  # the side of a close-up
FRAMING_REACH = 0.2  # about what a close-up shows round its point
# Likewise the widest gap that counts as narrow, and the distance to keep from one.
GAP_WIDTH = 0.08
GAP_CLEARANCE = 0.3
GAP_WEIGHT = 0.15  # a logo beside a gap still wins; a crease does not
# A point with less than this share of the best one's score shows nothing worth a shot.
MIN_DETAIL_SHARE = 0.3
MIN_DETAIL_LEVELS = 0.2
WEAVE_LEVELS = 2.0  # plain cloth and noise have less contrast than this
OUTLINE_PIXELS = 5
LABEL_MARGIN = 0.03  # short words beside the lines that are found
OWN = 0.5  # the weight from which a pixel is the product's
# The product fills this much of a close-up, and its middle is this near the close-up's, in spans.
MIN_FILL, MAX_OFF_CENTRE = 0.45, 0.12
# Between its darkest and its lightest twentieth. White cloth has less, and looks like a blank.
MIN_RANGE_LEVELS = 50
# A frame is longer than a square, so a head this many spans from the middle may be cut or just
# left out.
HEAD_REACH = 1.0


def detail_points(
    picture: Pixels, figure: Flags, weight: Floats, count: int
) -> list[tuple[float, float]]:
    """Up to `count` centres (x, y) for close-ups, best first; fewer if the product is plain.

    `weight` says how much each pixel of the figure is the product, and not its wearer.
    """
    rows, columns = figure.shape
    side = max((mask_box(figure).area * rows * columns) ** 0.5, 1.0)
    inside = depth(figure)
    # The outline is sharp but no detail, unless the product is all outline, as a chain is.
    rim = min(OUTLINE_PIXELS, float(np.median(inside[figure])) - 1) if figure.any() else 0
    on_product = (weight * (weight > OWN) * (inside > rim)).astype(np.float32)
    score = _blur(_fine_detail(picture) * on_product, DETAIL_WINDOW * side) * on_product
    if weight[figure].min(initial=1) < 1:
        score = score * _clearance(figure, side)
    floor = max(MIN_DETAIL_SHARE * float(score.max()), MIN_DETAIL_LEVELS)
    points: list[tuple[float, float]] = []
    y, x = np.ogrid[:rows, :columns]
    while len(points) < count and score.max() > floor:
        row, column = divmod(int(score.argmax()), columns)
        distance = np.hypot(x - column, y - row) / side
        # A detail at the product's edge is framed from further in, or the shot is half scenery.
        near = cv2.moments(on_product * (distance <= FRAMING_REACH))
        points.append(
            ((near["m10"] / near["m00"] + 0.5) / columns, (near["m01"] / near["m00"] + 0.5) / rows)
        )
        score[distance <= DETAIL_SPACING] = 0
    return points


def is_worth_seeing(
    point: tuple[float, float], picture: Pixels, figure: Flags, head: Box | None
) -> bool:
    """Whether a close-up there is full of product that has contrast, and beheads nobody."""
    rows, columns = figure.shape
    box = mask_box(figure)
    span = CLOSE_UP_SPAN * (box.area * rows * columns) ** 0.5
    crop = Box.around(*point, span / columns, span / rows).moved_into(box).intersection(WHOLE)
    if head and not crop.contains(head) and crop.scaled(2 * HEAD_REACH).intersection(head).area:
        return False
    left, top, right, bottom = crop.pixels(columns, rows)
    own, colours = figure[top:bottom, left:right], picture[top:bottom, left:right]
    if not own.size or own.mean() < MIN_FILL:
        return False
    off_centre = (np.argwhere(own).mean(axis=0) + 0.5) / own.shape - 0.5
    darkest, lightest = np.percentile(colours[own], (5, 95), axis=0)
    is_centred = np.hypot(*off_centre) <= MAX_OFF_CENTRE
    return bool(is_centred and (lightest - darkest).max() >= MIN_RANGE_LEVELS)


def find_label(picture: Pixels, figure: Flags) -> Box | None:
    """Round the lines of print on the product."""
    rows, columns = figure.shape
    lines = lines_of_type(np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8))
    own = [b for b in lines if figure[int(b.centre[1] * rows), int(b.centre[0] * columns)]]
    return padded(reduce(Box.union, own), LABEL_MARGIN) if own else None


def with_label(points: list[tuple[float, float]], label: Box | None) -> list[tuple[float, float]]:
    """All the points on a label give way to one at its middle, since it is shown whole."""
    on_it = label and label.grown(LABEL_MARGIN)
    moved = (on_it.centre if on_it and on_it.contains(Box(*at, *at)) else at for at in points)
    return list(dict.fromkeys(moved))


def texture_at(dino: DinoFeatures, x: float, y: float) -> Floats:
    column, row = int(x * PATCH_GRID), int(y * PATCH_GRID)
    around = dino.patches[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    mean = around.mean(axis=(0, 1), dtype=np.float32)
    return np.asarray(mean / np.linalg.norm(mean))


def _blur(plane: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(plane.astype(np.float32), (0, 0), sigma))


def _fine_detail(picture: Pixels) -> Floats:
    """Contrast in two directions at once, in levels a pixel: a fold or a hem has it only in one."""
    luma = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    corners = np.sqrt(np.maximum(cv2.cornerMinEigenVal(luma, 5), 0)) / 2
    return np.asarray(np.maximum(corners - WEAVE_LEVELS, 0))


def _clearance(figure: Flags, side: float) -> Floats:
    """Low beside a narrow gap and 1 far from any: creases gather at a crotch or an armpit."""
    slivers = ~figure & ~thick(~figure, round(GAP_WIDTH * side / 2))
    gaps = grown(cv2.blur(slivers.astype(np.float32), (3, 3)) > 0.6, 1)
    distance = cv2.distanceTransform((~gaps).astype(np.uint8), cv2.DIST_L2, 3)
    return np.asarray(
        np.interp(distance, (side * GAP_CLEARANCE / 2, side * GAP_CLEARANCE), (GAP_WEIGHT, 1))
    )
