"""Which face is talking: the one whose mouth moves apart from the rest of it."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from promovid.arrays import Pixels
from promovid.geometry import WHOLE, Box

FACE_PIXELS = 64
# The rows and columns of a face's box in which its mouth lies, however the head is turned.
MOUTH = slice(32, 62), slice(10, 54)
# The lips are about this share of that part.
LIPS_PERCENTILE = 90
# The speaker's mouth moves this many times as much as any other, and by this share of its face.
CLEAR_LEAD, LEAST_MOVEMENT = 1.5, 0.004


def mouth_movement(lumas: Sequence[Pixels], boxes: Sequence[Box]) -> float:
    """The usual up and down from one picture to the next, as a share of the face's height."""
    pairs = zip(pairwise(lumas), boxes, strict=False)
    moves = [_movement(_face(one, box), _face(other, box)) for (one, other), box in pairs]
    return float(np.median(moves)) if moves else 0.0


def speaker(movements: Sequence[float]) -> int | None:
    """None if no mouth stands out, as when the voice is off screen or both talk."""
    *_, second, most = 0.0, 0.0, *sorted(movements)
    return movements.index(most) if most > max(CLEAR_LEAD * second, LEAST_MOVEMENT) else None


def _face(luma: Pixels, box: Box) -> Pixels:
    left, top, right, bottom = box.intersection(WHOLE).pixels(*luma.shape[::-1])
    face = luma[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]
    face = np.asarray(cv2.resize(face, (FACE_PIXELS,) * 2, interpolation=cv2.INTER_AREA))
    return np.asarray(cv2.normalize(face, face, 0, 255, cv2.NORM_MINMAX))


def _movement(before: Pixels, after: Pixels) -> float:
    """What is left of the flow at the mouth, once the head's own shift and turn are taken out."""
    flow = cv2.calcOpticalFlowFarneback(before, after, np.empty(0), 0.5, 3, 7, 3, 5, 1.1, 0)
    down = flow[..., 1]
    terms = np.dstack([*np.indices(down.shape), np.ones(down.shape)])
    inner = slice(8, -8), slice(12, -12)
    rigid = np.linalg.lstsq(terms[inner].reshape(-1, 3), down[inner].ravel())[0]
    return float(np.percentile(abs(down - terms @ rigid)[MOUTH], LIPS_PERCENTILE)) / FACE_PIXELS
