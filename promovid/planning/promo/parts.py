"""Where on a photo the part lies that a selling point names."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from promovid.analysis.picture.details import CLOSE_UP_SPAN
from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.patches import GRID, PatchMeanings
from promovid.arrays import Floats
from promovid.geometry import Box

ReadPatches = Callable[[Item, Box], PatchMeanings]
Point = tuple[float, float]

MARGIN = 1.1
# The tower's input is square, and a crop that is squeezed more than this misleads it.
MAX_SQUEEZE = 1.5
DISTANT_SHARE = 0.1
CELLS = 4 * GRID  # along a side of a crop, when a point is chosen in it
BLUR_PATCHES = 0.7  # one patch alone is often noise
ON_PRODUCT = 0.12  # a strap covers little of its patch
# A part reaches as far as its peak stays above this share of its height.
PEAK_SHARE = 0.65
# Cosines. Words for a part that is not there still lift some patch above the rest by up to about
# the first, and to about the second.
STANDS_OUT, MIN_COSINE = 0.035, 0.05


class FoundPart(NamedTuple):
    point: Point  # as fractions of the source
    match: float  # of a close-up there
    is_pinpointed: bool


class _Heat(NamedTuple):
    """How like a text each patch of a crop is."""

    crop: Box
    cosines: Floats
    top: float  # of the product's patches
    contrast: float  # of the top above their median

    def heights(self, box: Box) -> Floats:
        """For each cell of a box: 0 at the median and 1 at the top."""
        shares = 1 + (self.cosines - self.top) / max(self.contrast, 1e-6)
        return _cells(shares, box.relative_to(self.crop))


class PartFinder:
    """Looks at the whole product in one photo, and then more closely where a text points."""

    def __init__(self, photo: Item, subject: Subject, read_patches: ReadPatches) -> None:
        self._content, self._read = photo.features.content, partial(read_patches, photo)
        self._matte = _without_face(subject)
        self.is_distant = subject.box.area < DISTANT_SHARE * photo.features.content.area
        self._size = np.array([photo.features.width, photo.features.height])
        sides = self._size * (subject.box.width, subject.box.height)
        self._side = max(math.sqrt(sides.prod()), 1)
        overall = MARGIN * np.maximum(sides, sides[::-1] / MAX_SQUEEZE)
        self._overall = self._crop(subject.box.centre, overall)
        self._patches = self._read(self._overall)

    def best_patch(self, text: Floats) -> float:
        return self._heat(self._patches, self._overall, text).top

    def likeliest(self, text: Floats) -> Point:
        """The place that is most like the text, however little."""
        far = self._heat(self._patches, self._overall, text)
        return self._peak(far.heights(far.crop), far.crop)[0]

    def find(self, text: Floats) -> FoundPart | None:
        """A small part stands out from the rest, and is no less like the text from closer by."""
        far = self._heat(self._patches, self._overall, text)
        crop = self._crop(self.likeliest(text), np.full(2, CLOSE_UP_SPAN * self._side))
        patches = self._read(crop)
        near = self._heat(patches, crop, text)
        if near.top < max(far.top, MIN_COSINE) or (near.contrast + far.contrast) / 2 < STANDS_OUT:
            return None
        point, agreement = self._peak(np.minimum(far.heights(crop), near.heights(crop)), crop)
        is_sure = min(far.contrast, near.contrast) >= STANDS_OUT and agreement > PEAK_SHARE
        return FoundPart(point, (near.top + float(patches.meaning @ text)) / 2, is_sure)

    def apart(self, one: Point, other: Point) -> float:
        """In the product's mean sides."""
        return math.hypot(*np.subtract(one, other) * self._size) / self._side

    def _crop(self, centre: Point, pixels: Floats) -> Box:
        box = Box.around(*centre, *np.maximum(pixels / self._size, 1 / CELLS))
        inside = box.moved_into(self._content).intersection(self._content)
        return Box(*(round(float(edge), 3) for edge in inside))

    def _heat(self, patches: PatchMeanings, crop: Box, text: Floats) -> _Heat:
        cover = cv2.resize(_cells(self._matte, crop), (GRID, GRID), interpolation=cv2.INTER_AREA)
        cosines = patches.each.astype(np.float32) @ text
        cosines = np.asarray(cv2.GaussianBlur(cosines, (0, 0), BLUR_PATCHES), np.float32)
        own = cosines[cover >= min(ON_PRODUCT, cover.max())]
        return _Heat(crop, cosines, float(own.max()), float(own.max() - np.median(own)))

    def _peak(self, heights: Floats, crop: Box) -> tuple[Point, float]:
        """The middle of the highest stretch of the product, and the height there."""
        cover = _cells(self._matte, crop)
        own = np.where(cover >= cover.max() / 2, heights, -np.inf)
        _, labels = cv2.connectedComponents((own >= own.max() + PEAK_SHARE - 1).astype(np.uint8))
        cells = np.argwhere(labels == labels.flat[own.argmax()])
        row, column = cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()]
        x, y, *_ = Box.around((column + 0.5) / CELLS, (row + 0.5) / CELLS, 0, 0).within(crop)
        return (round(float(x), 3), round(float(y), 3)), float(heights[row, column])


def _cells(plane: Floats, box: Box) -> Floats:
    """A box of a plane, in fractions of it, resampled to CELLS by CELLS."""
    steps = (np.arange(CELLS) + 0.5) / CELLS
    xs = (box.left + steps * box.width) * plane.shape[1] - 0.5
    ys = (box.top + steps * box.height) * plane.shape[0] - 0.5
    x, y = np.meshgrid(xs.astype(np.float32), ys.astype(np.float32))
    return np.asarray(cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def _without_face(subject: Subject) -> Floats:
    """The matte, from 0 to 1."""
    matte = subject.matte.astype(np.float32) / 255
    if subject.face:
        left, top, right, bottom = np.maximum(subject.face.pixels(*matte.shape[::-1]), 0)
        matte[top:bottom, left:right] = 0
    return np.asarray(matte)
