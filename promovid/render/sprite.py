"""Pictures with transparency, in the form that is quickest to move and to blend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels
from promovid.formats.layers import SHADOW_REACH, Edge, Shadow
from promovid.render.canvas import BLACK, STEPS, Rect, for_colours, resized, yuv_colour

# A sprite's planes where there is nothing.
EMPTY = (0, 0, 0, 255, 255)
# A shadow is blurred at a size at which its sigma is about this many pixels.
BLUR_PIXELS = 3
# Sampling between four pixels aliases in a stronger reduction than this.
MAX_REDUCTION = 2


@dataclass(frozen=True)
class Sprite:
    """`planes` are premultiplied Y, U and V, then how much shows through, at both their sizes."""

    planes: Sequence[Pixels]
    rect: Rect

    @classmethod
    def of(cls, planes: Sequence[Pixels]) -> "Sprite":
        """From Y, U and V as they look over black, then alpha at both sizes if they have any."""
        ink, (height, width) = planes[:3], planes[0].shape
        if len(planes) == len(ink):
            clear = [np.zeros(plane.shape, np.uint8) for plane in planes[:2]]
        else:
            clear = [~alpha for alpha in planes[3:]]
            ink = [
                _pixels(cv2.addWeighted(plane, 1, part, -black / 255, 0))
                for plane, part, black in zip(ink, for_colours(clear), BLACK, strict=True)
            ]
        return cls([*ink, *clear], Rect(0, 0, width, height))

    def masked(self, mask: Sequence[Pixels]) -> "Sprite":
        """`mask` is what shows, at both sizes."""
        ink = map(_times, self.planes[:3], for_colours(mask))
        clear = (~_times(~plane, part) for plane, part in zip(self.planes[3:], mask, strict=True))
        return Sprite([*ink, *clear], self.rect)

    def shadow(self, shadow: Shadow, unit: float, most: float) -> "Sprite":
        """Its shadow alone, whose lengths are in `unit` pixels, reaching `most` pixels at most."""
        sigma = shadow.blur * unit
        x, y = (round(min(max(shift * unit, -most), most)) for shift in (shadow.x, shadow.y))
        margin = 2 * math.ceil(min(SHADOW_REACH * sigma + max(abs(x), abs(y)), most) / 2)
        alpha = np.pad(~self.planes[3], ((margin + y, margin - y), (margin + x, margin - x)))
        if sigma:
            height, width = alpha.shape
            step = max(int(sigma / BLUR_PIXELS), 1)
            small = resized(alpha, (math.ceil(width / step), math.ceil(height / step)))
            soft = cv2.GaussianBlur(small, (0, 0), sigma / step, borderType=cv2.BORDER_CONSTANT)
            alpha = resized(_pixels(soft), (width, height), cv2.INTER_LINEAR)
        alphas = at_both_sizes(_dimmed(alpha, shadow.opacity))
        levels = (level / 255 for level in yuv_colour(shadow.colour))
        ink = map(_dimmed, for_colours(alphas), levels)
        return Sprite([*ink, *(~part for part in alphas)], self.rect.grown(margin))

    def over(self, under: "Sprite") -> "Sprite":
        """Both as one sprite. `under` is at least as large."""
        planes = [plane.copy() for plane in under.planes]
        parts = self.rect.moved(-under.rect.left, -under.rect.top).view(planes)
        Sprite(self.planes, Rect(0, 0, *self.rect.size)).draw(parts[:3], 1)
        for into, clear in zip(parts[3:], self.planes[3:], strict=True):
            cv2.multiply(into, clear, into, 1 / 255)
        return Sprite(planes, under.rect)

    def trimmed(self) -> "Sprite":
        """Without its empty margins."""
        left, top, width, height = cv2.boundingRect(~self.planes[3])
        used = Rect.around(left, top, left + width, top + height)
        return Sprite(used.view(self.planes), used.moved(self.rect.left, self.rect.top))

    def revealed(self, within: Rect, edge: Edge, share: float) -> "Sprite":
        """Only `share` of the way across `within` from one edge, to a fraction of a pixel."""
        side = get_args(Edge).index(edge)
        axis, inward = side % 2, 1 if side < 2 else -1
        front = within[side] + inward * share * within.size[axis]
        centres = np.arange(self.rect[axis], self.rect[axis + 2]) + 0.5
        ramp = np.rint(255 * (0.5 + inward * (front - centres)).clip(0, 1)).astype(np.uint8)
        mask = np.broadcast_to(ramp[:, None] if axis else ramp, self.planes[0].shape)
        return self.masked(at_both_sizes(np.ascontiguousarray(mask)))

    def cropped(self, within: Rect) -> "Sprite | None":
        rect = self.rect.intersection(within)
        if min(rect.size) <= 0:
            return None
        return Sprite(rect.moved(-self.rect.left, -self.rect.top).view(self.planes), rect)

    def placed(self, matrix: Floats, frame: Rect) -> "Sprite | None":
        """Moved by a 3 by 3 matrix, to a fraction of a pixel; None if it misses the frame."""
        if not min(self.rect.size):
            return None
        shift = np.rint(matrix[:2, 2] / 2) * 2
        if np.abs(matrix[:2] - np.column_stack([np.eye(2), shift])).max() < 1e-6:
            return Sprite(self.planes, self.rect.moved(*shift.astype(int).tolist())).cropped(frame)
        left, top, right, bottom = self.rect.grown(2)
        x, y, _ = matrix @ [[left, right, left, right], [top, top, bottom, bottom], [1] * 4]
        rect = Rect.around(x.min(), y.min(), x.max(), y.max()).grown(2).intersection(frame)
        scale = math.hypot(*matrix[:2, 0])
        if min(rect.size) <= 0 or scale * max(self.rect.size) < 1:
            return None
        back, planes = np.linalg.inv(matrix), []
        for plane, step, empty in zip(self.planes, STEPS, EMPTY, strict=True):
            fine = _reduced(plane, scale)
            size = rect.size[0] // step, rect.size[1] // step
            between = np.linalg.solve(_grid(self.rect, fine.shape[::-1]), back @ _grid(rect, size))
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            warped = cv2.warpAffine(fine, between[:2], size, flags=flags, borderValue=(empty,))
            planes.append(_pixels(warped))
        return Sprite(planes, rect)

    def draw(self, target: Sequence[Pixels], opacity: float) -> None:
        """Blend into Y, U and V, touching only the rectangle that it covers."""
        rect = self.rect.intersection(Rect(0, 0, *target[0].shape[::-1]))
        if min(rect.size) <= 0:
            return
        parts = rect.moved(-self.rect.left, -self.rect.top).view(self.planes)
        for into, ink, clear in zip(rect.view(target), parts, for_colours(parts[3:]), strict=False):
            under = _times(into, clear)
            if opacity == 1:
                cv2.add(under, ink, into)
            else:
                cv2.addWeighted(cv2.add(under, ink, under), opacity, into, 1 - opacity, 0, into)


def at_both_sizes(plane: Pixels) -> list[Pixels]:
    return [plane, resized(plane, (plane.shape[1] // 2, plane.shape[0] // 2))]


def _times(plane: Pixels, share: Pixels) -> Pixels:
    return _pixels(cv2.multiply(plane, share, scale=1 / 255))


def _dimmed(plane: Pixels, share: float) -> Pixels:
    return _pixels(cv2.convertScaleAbs(plane, alpha=share))


def _pixels(result: cv2.typing.MatLike) -> Pixels:
    return np.asarray(result, np.uint8)


def _reduced(plane: Pixels, scale: float) -> Pixels:
    halvings = max(math.ceil(-math.log2(scale * MAX_REDUCTION) - 1e-6), 0)
    height, width = (math.ceil(side / 2**halvings) for side in plane.shape)
    return resized(plane, (width, height))


def _grid(rect: Rect, size: tuple[int, ...]) -> Floats:
    """From the centres of the pixels of a plane that covers `rect`, to the places they show."""
    x, y = rect.size[0] / size[0], rect.size[1] / size[1]
    return np.array([[x, 0, rect.left + x / 2], [0, y, rect.top + y / 2], [0, 0, 1]])
