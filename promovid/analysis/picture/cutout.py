"""From a subject's coarse matte to an outline that can stand on any colour."""

import hashlib
from dataclasses import dataclass

import cv2
import numpy as np

from promovid.analysis.cache import cached
from promovid.analysis.picture.backdrop import mask_box, shrink
from promovid.analysis.picture.cutout_key import key
from promovid.analysis.picture.cutout_trace import Trace, trace
from promovid.analysis.picture.items import Item
from promovid.analysis.picture.masks import grown
from promovid.analysis.picture.sample import ANALYSIS_PIXELS, SOLID_ALPHA, WHITE
from promovid.analysis.picture.subject import Subject
from promovid.arrays import Flags, Pixels
from promovid.files.digest import file_key
from promovid.geometry import WHOLE, Box
from promovid.media.cutouts import MAX_CHARACTERS, MAX_SIDE, Outline
from promovid.media.stills import read_still

VERSION = 5
# A smaller product would be enlarged more than three times to be a video's hero.
MIN_PIXELS = 200
CONTEXT = 0.05  # of the product's length: room for loose hair, and a sample of the backdrop
GRID = 16  # a JPEG that is decoded at a fraction of its size still has whole pixels here
# A matte is right to about one cell: this share of the picture that SAM saw, or of its own pixels.
CELL_SHARE, CELL_MATTE_PIXELS = 1 / 112, 1.5
# In a scene the outline lies this many cells inside the edge, where no backdrop is mixed in.
INSET = 0.07
MIN_FOUND_SHARE = 0.75  # tyres and soles meet their own shadows, so some outline is always guessed
FAINTEST_ALPHA = 3  # of 255: a baked shadow that is cropped above this shows the crop
# A baked shadow is dark, lies clear of the product's soft edge, and is this large beside it.
SHADOW_LEVEL, SHADOW_CLEARANCE, MIN_SHADOW_SHARE = 110, 3, 0.01


@dataclass(frozen=True)
class Cutout:
    outline: str | None  # for a plan's picture; None if the photo is transparent already
    box: Box  # round all that is visible, as fractions of the source
    has_shadow: bool = False  # a transparent photo's own


@dataclass(frozen=True)
class _Verdict:
    cutout: Cutout | None
    doubt: str = ""


def find_cutout(item: Item, subject: Subject) -> Cutout | str:
    """The product alone; or why it cannot be had, in words for users."""
    if item.features.window:
        return "it is a video"
    if item.features.is_cutout:
        return cached(Cutout, (file_key(item.source), VERSION), lambda: _as_it_is(item))
    if subject.doubt:
        return subject.doubt
    matte = hashlib.sha256(subject.matte.tobytes()).hexdigest()
    known = (file_key(item.source), matte, subject.cut_sides, subject.face, VERSION)
    verdict = cached(_Verdict, known, lambda: _refined(item, subject))
    return verdict.cutout or verdict.doubt


def _as_it_is(item: Item) -> Cutout:
    still = read_still(item.source, longest_side=ANALYSIS_PIXELS)
    if still.alpha is None:
        return Cutout(None, WHOLE)
    visible, solid = still.alpha >= FAINTEST_ALPHA, still.alpha >= SOLID_ALPHA
    shadow = visible & ~grown(solid, SHADOW_CLEARANCE) & (still.rgb.max(axis=2) < SHADOW_LEVEL)
    return Cutout(None, mask_box(visible), bool(shadow.sum() > MIN_SHADOW_SHARE * solid.sum()))


def _refined(item: Item, subject: Subject) -> _Verdict:
    features, box = item.features, mask_box(subject.matte > 127)
    length = max(box.width * features.width, box.height * features.height)
    if length < MIN_PIXELS:
        return _Verdict(None, f"it is less than {MIN_PIXELS} pixels long")
    region = _region(box, CONTEXT * length, item)
    alpha, found = _traced(_close_up(item, region), region, item, subject)
    if found < MIN_FOUND_SHARE:
        return _Verdict(None, "much of its edge cannot be seen against what lies behind it")
    outline = Outline.of(region, alpha)
    if len(code := outline.code) > MAX_CHARACTERS:
        return _Verdict(None, "its outline is too ragged")
    return _Verdict(Cutout(code, mask_box(outline.steps > 0).within(region)))


def _region(box: Box, margin: float, item: Item) -> Box:
    """The box with a margin in pixels, on the grid, and clear of any bars."""
    sides = np.array((item.features.width, item.features.height) * 2)
    edges = (box * sides + margin * np.array((-1, -1, 1, 1))) // GRID + (0, 0, 1, 1)
    return Box(*(edges * GRID / sides).tolist()).intersection(item.features.content)


def _close_up(item: Item, region: Box) -> Pixels:
    width, height = item.features.width, item.features.height
    scale = MAX_SIDE / max(region.width * width, region.height * height)
    still = read_still(item.source, longest_side=int(scale * max(width, height)), region=region)
    return shrink(still.on(WHITE), MAX_SIDE)


def _traced(photo: Pixels, region: Box, item: Item, subject: Subject) -> Trace:
    shape, content = photo.shape[:2], item.features.content
    matte_pixel = shape[1] / (region.width * subject.matte.shape[1])
    cell = max(CELL_SHARE * max(shape), CELL_MATTE_PIXELS * matte_pixel)
    matte = _matte_over(region, subject, shape)
    for index, side in enumerate((matte.T, matte, matte.T[::-1], matte[::-1])):
        if subject.cut_sides[index] and region[index] == content[index]:
            side[: round(cell)] = side[: round(cell)].any(axis=0)  # a matte may stop just short
    if backdrop := item.features.backdrop:
        head = subject.face and subject.face.relative_to(region)
        return key(photo, matte, cell, backdrop.colour, head)
    return trace(photo, matte, cell, inset=INSET * cell)


def _matte_over(region: Box, subject: Subject, shape: tuple[int, ...]) -> Flags:
    rows, columns = subject.matte.shape
    x, y = region.width * columns / shape[1], region.height * rows / shape[0]
    left, top = region.left * columns + (x - 1) / 2, region.top * rows + (y - 1) / 2
    matrix, flags = np.array([[x, 0, left], [0, y, top]]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    over = cv2.warpAffine(subject.matte, matrix, shape[::-1], None, flags, cv2.BORDER_REPLICATE)
    return np.asarray(over > 127)
