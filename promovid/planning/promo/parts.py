"""Where on a photo the part lies that a selling point names."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.patches import GRID, Patches
from promovid.arrays import Floats
from promovid.geometry import Box

ReadPatches = Callable[[Item, Box], Patches]
Point = tuple[float, float]

MARGIN = 1.1
# The tower's input is square, and a crop that is squeezed more than this misleads it.
MAX_SQUEEZE = 1.5
# The second look spans this share of the product's mean side, as a close-up does.
CLOSER_SPAN = 0.45
BLUR_PATCHES = 0.7  # one patch alone is often noise
HOT_SHARE = 0.35  # of a peak's height, from its top
ON_PRODUCT = 30  # of 255: a strap covers little of its patch
# Cosines. Words for a part that is not there still lift some patch by up to about this much.
STANDS_OUT = 0.038
# A line is drawn only to a patch this like the words, found twice within this share of the side.
SURE_COSINE, SAME_PLACE = 0.05, 0.1


class Part(NamedTuple):
    point: Point  # as fractions of the source
    match: float  # of a close-up there
    is_pinpointed: bool


class _Peak(NamedTuple):
    """The patch of the product that is most like a text."""

    point: Point
    cosine: float
    contrast: float  # above the product's median patch
    whole: float  # the cosine of the crop as one picture


class PartFinder:
    """Looks at the whole product in one photo, and then more closely where a text points."""

    def __init__(self, photo: Item, subject: Subject, read_patches: ReadPatches) -> None:
        self._features, self._subject = photo.features, subject
        self._read = partial(read_patches, photo)
        self._size = np.array([photo.features.width, photo.features.height])
        sides = self._size * (subject.box.width, subject.box.height)
        self._side = max(math.sqrt(sides.prod()), 1)
        self._overall = self._crop(
            subject.box.centre, MARGIN * np.maximum(sides, sides[::-1] / MAX_SQUEEZE)
        )
        self._patches = self._read(self._overall)

    def best_patch(self, text: Floats) -> float:
        return self._peak(self._patches, self._overall, text).cosine

    def find(self, text: Floats) -> Part | None:
        """A small part stands out from the rest, and is no less like the text from closer by."""
        first = self._peak(self._patches, self._overall, text)
        if first.contrast < STANDS_OUT:
            return None
        crop = self._crop(first.point, np.full(2, CLOSER_SPAN * self._side))
        second = self._peak(self._read(crop), crop, text)
        if second.cosine < first.cosine:
            return None
        is_sure = (
            second.cosine >= SURE_COSINE
            and second.contrast >= STANDS_OUT
            and self.apart(first.point, second.point) <= SAME_PLACE
        )
        return Part(second.point, (second.cosine + second.whole) / 2, is_sure)

    def apart(self, one: Point, other: Point) -> float:
        """In the product's mean sides."""
        return math.hypot(*np.subtract(one, other) * self._size) / self._side

    def _crop(self, centre: Point, pixels: Floats) -> Box:
        content = self._features.content
        box = Box.around(*centre, *pixels / self._size).moved_into(content).intersection(content)
        return Box(*(round(float(edge), 3) for edge in box))

    def _peak(self, patches: Patches, crop: Box, text: Floats) -> _Peak:
        cover = _cover(self._subject, crop)
        on = cv2.resize(cover, (GRID, GRID), interpolation=cv2.INTER_AREA) > ON_PRODUCT
        on |= not on.any()
        heat = cv2.GaussianBlur(patches.each.astype(np.float32) @ text, (0, 0), BLUR_PATCHES)
        top, usual = float(heat[on].max()), float(np.median(heat[on]))
        column, row = _middle_of_peak(heat, cover, HOT_SHARE * (top - usual))
        x, y, *_ = (round(float(at), 3) for at in Box.around(column, row, 0, 0).within(crop))
        return _Peak((x, y), top, top - usual, float(patches.meaning @ text))


def _middle_of_peak(heat: Floats, cover: Floats, depth: float) -> Point:
    """The cell nearest the middle of the hottest stretch of the product: a cap, not its corner."""
    # Any cell of the product beats every cell beside it.
    fine = cv2.resize(heat, cover.shape, interpolation=cv2.INTER_CUBIC) + (cover > 127)
    labels = cv2.connectedComponents((fine >= fine.max() - depth).astype(np.uint8))[1]
    cells = np.argwhere(labels == labels.flat[fine.argmax()])
    row, column = cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()]
    return (column + 0.5) / len(fine), (row + 0.5) / len(fine)


def _cover(subject: Subject, crop: Box) -> Floats:
    """The matte within the crop, four cells to a patch's side, without the wearer's head."""
    matte = subject.matte.copy()
    if subject.face:
        left, top, right, bottom = np.maximum(subject.face.pixels(*matte.shape[::-1]), 0)
        matte[top:bottom, left:right] = 0
    left, top, right, bottom = crop.pixels(*matte.shape[::-1])
    top, left = min(top, matte.shape[0] - 1), min(left, matte.shape[1] - 1)
    part = matte[top : max(bottom, top + 1), left : max(right, left + 1)].astype(np.float32)
    return np.asarray(cv2.resize(part, (4 * GRID, 4 * GRID), interpolation=cv2.INTER_AREA))
