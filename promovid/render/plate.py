"""The part of a source that a camera sees, scaled once and then placed to a fraction of a pixel."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from promovid.arrays import Pixels
from promovid.geometry import WHOLE, Box
from promovid.media.convert import Size
from promovid.render.artwork import Moment
from promovid.render.camera import Camera
from promovid.render.canvas import BLACK, STEPS, Rect, fill, for_colours, resized

# Sampling between pixels softens fine detail by turns, which shimmers. A plate somewhat finer
# than the frame hides that.
MAX_OVERSAMPLING = 1.3
# A hand-written zoom can be any strength; beyond these the plate is enlarged as it is placed.
MAX_PLATE_SCALE, MAX_PLATE_PIXELS = 3.0, 80e6
SAMPLING = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class Plate:
    """`planes` show the whole source, each at a size of its own; `size` is the layer's box.

    They are Y, U and V; or those over black and then alpha at both sizes, as `backdrop` is too.
    """

    def __init__(
        self,
        planes: Sequence[Pixels],
        camera: Camera,
        content: Box,
        size: Size,
        backdrop: Sequence[int | Pixels],
        enlarge: int,
    ) -> None:
        self._camera, self._content, self._size = camera, content, size
        self._backdrop = backdrop
        self._parts: list[tuple[Pixels, Box]] = []
        seen, has_alpha = camera.swept.intersection(content), len(planes) > len(BLACK)
        if not seen.area:
            return
        if camera.moves:
            finest = max(camera.tightest_width, camera.swept.width / MAX_PLATE_SCALE)
            across = size[0] / finest
            across *= min(max(planes[0].shape[1] / across, 1), MAX_OVERSAMPLING)
            down = across * camera.start.width / camera.start.height * size[1] / size[0]
            fit = min(math.sqrt(MAX_PLATE_PIXELS / (seen.area * across * down)), 1)
            across, down = across * fit, down * fit
        else:
            self._rect = Rect.of(seen.relative_to(camera.start), *size)
        parts, regions = [], []
        for plane, step in zip(planes, STEPS, strict=False):
            if camera.moves:
                margin = 3 / min(plane.shape)  # the filter reaches a little beyond what is seen
                padded = Box.around(*seen.centre, seen.width + 2 * margin, seen.height + 2 * margin)
                part, region = _cut(plane, padded.intersection(content))
                width, height = region.width * across, region.height * down
            else:
                (part, region), (width, height) = _cut(plane, seen), self._rect.size
            wanted = math.ceil(width / step), math.ceil(height / step)
            parts.append(resized(part.astype(np.int16) if has_alpha else part, wanted, enlarge))
            regions.append(region)
        self._parts = list(zip(_without_rings(parts) if has_alpha else parts, regions, strict=True))

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        crop, backdrop = self._camera.at(moment), self._backdrop
        if not self._content.contains(crop):
            fill(target, backdrop)
        shown = self._content.relative_to(crop).intersection(WHOLE)
        if not self._parts or not shown.area:
            return
        if not self._camera.moves:
            fill(self._rect.view(target), [part for part, _ in self._parts])
            return
        width, height = self._size
        # A pixel to spare on each side lets the picture's edge fall between pixels too.
        spare = Box.around(*shown.centre, shown.width + 4 / width, shown.height + 4 / height)
        rect = Rect.of(spare.intersection(WHOLE), width, height)
        window = Box(rect.left / width, rect.top / height, rect.right / width, rect.bottom / height)
        for (part, region), into, under in zip(
            self._parts, rect.view(target), backdrop, strict=True
        ):
            matrix = _matrix(window.within(crop).relative_to(region), part, into)
            if self._content.contains(crop):
                border, level = cv2.BORDER_REPLICATE, 0
            elif isinstance(under, int):
                border, level = cv2.BORDER_CONSTANT, under
            else:
                border, level = cv2.BORDER_TRANSPARENT, 0
            cv2.warpAffine(part, matrix, into.shape[::-1], into, SAMPLING, border, (level,))


def _without_rings(planes: list[Pixels]) -> list[Pixels]:
    """A sharp filter takes alpha out of range at an edge. Colour comes back with it, or glows."""
    for plane, alpha, black in zip(planes, for_colours(planes[3:]), BLACK, strict=False):
        over = alpha > 255
        plane[over] = np.rint(black + (plane[over] - black) * (255 / alpha[over]))
        plane[alpha <= 0] = black
    return [plane.clip(0, 255).astype(np.uint8) for plane in planes]


def _cut(plane: Pixels, box: Box) -> tuple[Pixels, Box]:
    """The whole pixels nearest `box`, and exactly where they lie."""
    height, width = plane.shape
    left, top, right, bottom = box.pixels(width, height)
    left, top = min(left, width - 1), min(top, height - 1)
    right, bottom = max(right, left + 1), max(bottom, top + 1)
    region = Box(left / width, top / height, right / width, bottom / height)
    return plane[top:bottom, left:right], region


def _matrix(window: Box, source: Pixels, target: Pixels) -> cv2.typing.MatLike:
    """From the centres of the target's pixels to those of the source's."""
    step_x = window.width * source.shape[1] / target.shape[1]
    step_y = window.height * source.shape[0] / target.shape[0]
    return np.array(
        [
            [step_x, 0, window.left * source.shape[1] + (step_x - 1) / 2],
            [0, step_y, window.top * source.shape[0] + (step_y - 1) / 2],
        ]
    )
