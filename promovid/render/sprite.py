"""Pictures with transparency, in the form that is quickest to move and to blend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self, get_args

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels
from promovid.formats.layers import SHADOW_REACH, Edge, Shadow
from promovid.geometry import Box
from promovid.render.canvas import BLACK, STEPS, Rect, Yuv, for_colours, resized, yuv_colour

# A shadow is blurred at a size at which its sigma is about this many pixels.
BLUR_PIXELS = 3
# Sampling between four pixels aliases in a stronger reduction than this.
MAX_REDUCTION = 2
SAMPLING = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


@dataclass(frozen=True)
class _Sheet:
    """Planes that cover a rectangle. The last ones say how much of what lies beneath shows."""

    planes: Sequence[Pixels]
    rect: Rect
    # Each plane's level where there is nothing.
    EMPTY: ClassVar[tuple[int, ...]]

    @property
    def clear(self) -> Pixels:
        return self.planes[self.EMPTY.index(255)]

    def shadow(self, shadow: Shadow, unit: float, most: float) -> Sprite:
        """Its shadow alone, whose lengths are in `unit` pixels, reaching `most` pixels at most."""
        sigma = shadow.blur * unit
        x, y = (round(min(max(shift * unit, -most), most)) for shift in (shadow.x, shadow.y))
        margin = 2 * math.ceil(min(SHADOW_REACH * sigma + max(abs(x), abs(y)), most) / 2)
        alpha = np.pad(~self.clear, ((margin + y, margin - y), (margin + x, margin - x)))
        if sigma:
            height, width = alpha.shape
            step = max(int(sigma / BLUR_PIXELS), 1)
            size = math.ceil(width / step), math.ceil(height / step)
            small = resized(_reduced(alpha, 1 / step), size)
            soft = cv2.GaussianBlur(small, (0, 0), sigma / step, borderType=cv2.BORDER_CONSTANT)
            alpha = resized(_pixels(soft), (width, height), cv2.INTER_LINEAR)
        stencil = Stencil.of(yuv_colour(shadow.colour), _dimmed(alpha, shadow.opacity))
        return replace(stencil, rect=self.rect.grown(margin)).inked()

    def trimmed(self) -> Self | None:
        """Without its empty margins; None if that leaves nothing."""
        left, top, width, height = cv2.boundingRect(~self.clear)
        used = Rect.around(left, top, left + width, top + height)
        kept = self.cropped(used.moved(self.rect.left, self.rect.top))
        return kept and replace(kept, planes=[plane.copy() for plane in kept.planes])

    def cropped(self, within: Rect) -> Self | None:
        rect = self.rect.intersection(within)
        if min(rect.size) <= 0:
            return None
        planes = rect.moved(-self.rect.left, -self.rect.top).view(self.planes)
        return replace(self, planes=planes, rect=rect)

    def revealed(self, within: Box, edge: Edge, share: float) -> Self:
        """Only `share` of the way across `within` from one edge, to a fraction of a pixel."""
        side = get_args(Edge).index(edge)
        axis, inward = side % 2, 1 if side < 2 else -1
        front = within[side] + inward * share * (within[axis + 2] - within[axis])
        centres = np.arange(self.rect[axis], self.rect[axis + 2]) + 0.5
        ramp = np.rint(255 * (0.5 + inward * (front - centres)).clip(0, 1)).astype(np.uint8)
        mask = np.broadcast_to(ramp[:, None] if axis else ramp, self.clear.shape)
        return self.masked(np.ascontiguousarray(mask))

    def masked(self, mask: Pixels) -> Self:
        """`mask` is what shows."""
        shares = at_both_sizes(mask)
        planes = [
            ~times(~plane, shares[step - 1]) if empty else times(plane, shares[step - 1])
            for plane, step, empty in zip(self.planes, STEPS, self.EMPTY, strict=False)
        ]
        return replace(self, planes=planes)

    def placed(self, matrix: Floats, within: Rect) -> Self | None:
        """Moved by a 2 by 3 matrix, to a fraction of a pixel; None if it misses `within`."""
        shift = np.rint(matrix[:, 2] / 2) * 2
        if np.abs(matrix - np.column_stack([np.eye(2), shift])).max() < 1e-6:
            return replace(self, rect=self.rect.moved(*shift.astype(int).tolist())).cropped(within)
        left, top, right, bottom = self.rect.grown(2)
        x, y = (matrix @ [[left, right, left, right], [top, top, bottom, bottom], [1] * 4]).tolist()
        rect = Rect.around(min(x), min(y), max(x), max(y)).grown(2).intersection(within)
        scale = math.hypot(*matrix[:, 0])
        if min(rect.size) <= 0 or scale * max(self.rect.size) < 1:
            return None
        back = np.asarray(cv2.invertAffineTransform(matrix), float)
        return replace(self, planes=self._sampled(back, scale, rect), rect=rect)

    def _sampled(self, back: Floats, scale: float, rect: Rect, coarseness: int = 1) -> list[Pixels]:
        """Its planes over `rect` of the frame, from whose pixels `back` leads to its own."""
        planes = []
        for plane, step, empty in zip(self.planes, STEPS, self.EMPTY, strict=False):
            fine = _reduced(plane, scale)
            size = [math.ceil(side / step / coarseness) for side in rect.size]
            between = _to_pixels(self.rect, fine.shape[::-1]) @ np.vstack([back, (0, 0, 1)])
            between = between @ _from_pixels(rect, size)
            warped = cv2.warpAffine(fine, between, size, flags=SAMPLING, borderValue=(empty,))
            planes.append(_pixels(warped))
        return planes


@dataclass(frozen=True)
class Sprite(_Sheet):
    """`planes` are premultiplied Y, U and V, then how much shows through, at both their sizes."""

    EMPTY = (0, 0, 0, 255, 255)

    @classmethod
    def of(cls, planes: Sequence[Pixels], mask: Pixels | None) -> Sprite:
        """From Y, U and V as they look over black, then alpha at both sizes if they have any."""
        ink, rect = planes[:3], Rect(0, 0, *planes[0].shape[::-1])
        if len(planes) > len(ink):
            clear = [~alpha for alpha in planes[3:]]
            ink = [
                _pixels(cv2.addWeighted(plane, 1, part, -black / 255, 0))
                for plane, part, black in zip(ink, for_colours(clear), BLACK, strict=True)
            ]
            return (
                cls([*ink, *clear], rect)
                if mask is None
                else cls([*ink, *clear], rect).masked(mask)
            )
        if mask is None:
            return cls([*ink, *(np.zeros(plane.shape, np.uint8) for plane in ink[:2])], rect)
        shares = at_both_sizes(mask)
        return cls([*map(times, ink, for_colours(shares)), *(~share for share in shares)], rect)

    def over(self, under: Sprite) -> Sprite:
        """Both as one sprite. `under` is at least as large."""
        planes = [plane.copy() for plane in under.planes]
        parts = self.rect.moved(-under.rect.left, -under.rect.top).view(planes)
        Sprite(self.planes, Rect(0, 0, *self.rect.size)).draw(parts[:3], 1)
        for into, clear in zip(parts[3:], self.planes[3:], strict=True):
            cv2.multiply(into, clear, into, 1 / 255)
        return Sprite(planes, under.rect)

    def inked(self) -> Sprite:
        return self

    def draw(self, target: Sequence[Pixels], opacity: float) -> None:
        """Blend into Y, U and V, which hold its whole rectangle."""
        parts = self.rect.view(target), self.planes, for_colours(self.planes[3:])
        for into, ink, clear in zip(*parts, strict=False):
            under = times(into, clear)
            if opacity == 1:
                cv2.add(under, ink, into)
            else:
                cv2.addWeighted(cv2.add(under, ink, under), opacity, into, 1 - opacity, 0, into)


@dataclass(frozen=True)
class Stencil(_Sheet):
    """One colour, so that its only plane is how much shows through.

    Its blend is rounded once. A sprite's is rounded twice, which leaves rings in a dark glow.
    """

    colour: Yuv
    coarseness: int = 1
    """A soft one is moved at this fraction of the frame's size, and then enlarged."""
    EMPTY = (255,)

    @classmethod
    def of(cls, colour: Yuv, alpha: Pixels, coarseness: int = 1) -> Stencil:
        return cls([~alpha], Rect(0, 0, *alpha.shape[::-1]), colour, coarseness)

    @cached_property
    def _clears(self) -> list[Pixels]:
        return at_both_sizes(self.clear)

    def inked(self) -> Sprite:
        alphas = for_colours([~clear for clear in self._clears])
        ink = map(_dimmed, alphas, (level / 255 for level in self.colour))
        return Sprite([*ink, *self._clears], self.rect)

    def draw(self, target: Sequence[Pixels], opacity: float) -> None:
        """Blend into Y, U and V, which hold its whole rectangle."""
        clears = self._clears if opacity == 1 else [~_dimmed(~c, opacity) for c in self._clears]
        parts = self.rect.view(target), for_colours(clears), self.colour
        for into, clear, level in zip(*parts, strict=True):
            # The difference may wrap round below 0, and the sum then wraps back.
            mixed = np.subtract(into, level, dtype=np.uint16)
            mixed *= clear
            mixed += 255 * level
            cv2.convertScaleAbs(mixed, into, 1 / 255)

    def _sampled(self, back: Floats, scale: float, rect: Rect, coarseness: int = 1) -> list[Pixels]:
        (clear,) = super()._sampled(back, scale, rect, self.coarseness)
        return [resized(clear, rect.size, cv2.INTER_LINEAR)]


def at_both_sizes(plane: Pixels) -> list[Pixels]:
    return [plane, resized(plane, (plane.shape[1] // 2, plane.shape[0] // 2))]


def times(plane: Pixels, share: Pixels) -> Pixels:
    return _pixels(cv2.multiply(plane, share, scale=1 / 255))


def _dimmed(plane: Pixels, share: float) -> Pixels:
    return _pixels(cv2.convertScaleAbs(plane, alpha=share))


def _pixels(result: cv2.typing.MatLike) -> Pixels:
    return np.asarray(result, np.uint8)


def _reduced(plane: Pixels, scale: float) -> Pixels:
    """Halved until what is left of the reduction is slight."""
    while scale * MAX_REDUCTION < 1 - 1e-6:
        height, width = (math.ceil(side / 2) for side in plane.shape)
        plane, scale = _pixels(cv2.resize(plane, (width, height))), 2 * scale
    return plane


def _from_pixels(rect: Rect, size: Sequence[int]) -> Floats:
    """From the centres of the pixels of a plane that covers `rect`, to the places they show."""
    x, y = rect.size[0] / size[0], rect.size[1] / size[1]
    return np.array([[x, 0, rect.left + x / 2], [0, y, rect.top + y / 2], [0, 0, 1]])


def _to_pixels(rect: Rect, size: Sequence[int]) -> Floats:
    return np.asarray(cv2.invertAffineTransform(_from_pixels(rect, size)[:2]), float)
