"""Frames in the encoder's own form: limited-range BT.709, planar 4:2:0."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from promovid.arrays import Pixels
from promovid.geometry import Box
from promovid.media.convert import Planes
from promovid.values import to_rgb

_LUMA = np.array([0.2126, 0.7152, 0.0722])
_BLUE, _RED = np.eye(3)[2] - _LUMA, np.eye(3)[0] - _LUMA
_MATRIX = np.array([219 * _LUMA, 112 * _BLUE / _BLUE[2], 112 * _RED / _RED[0]]) / 255
_OFFSET = np.array([16.0, 128.0, 128.0])
RGB_TO_YUV = np.column_stack([_MATRIX, _OFFSET])
YUV_TO_RGB = np.column_stack([np.linalg.inv(_MATRIX), -np.linalg.solve(_MATRIX, _OFFSET)])

# Area averaging prevents aliasing, but blurs more than it must on a reduction this slight.
SLIGHT_REDUCTION = 0.8

Yuv = tuple[int, int, int]
BLACK: Yuv = (16, 128, 128)
# Luma pixels to a pixel of each plane: Y, U and V, then any transparency at both their sizes.
STEPS = (1, 2, 2, 1, 2)


class Rect(NamedTuple):
    """Luma pixels. Every edge is even, so that chroma lines up."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, box: Box, width: int, height: int) -> Rect:
        left, top, right, bottom = box.pixels(width // 2, height // 2)
        # A box thinner than a pair of pixels is widened inwards at the far edges.
        left, top = left - (left == right == width // 2), top - (top == bottom == height // 2)
        return cls(2 * left, 2 * top, 2 * max(right, left + 1), 2 * max(bottom, top + 1))

    @classmethod
    def around(cls, left: float, top: float, right: float, bottom: float) -> Rect:
        low, high = map(math.floor, (left / 2, top / 2)), map(math.ceil, (right / 2, bottom / 2))
        return cls(*(2 * half for half in (*low, *high)))

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    def zoomed_size(self, zoom: float) -> tuple[int, int]:
        return Rect.around(0, 0, self.size[0] * zoom, self.size[1] * zoom).size

    def moved(self, x: int, y: int) -> Rect:
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, margin: int) -> Rect:
        return Rect(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def intersection(self, other: Rect) -> Rect:
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def view(self, planes: Sequence[Pixels]) -> list[Pixels]:
        left, top, right, bottom = self
        return [
            plane[top // step : bottom // step, left // step : right // step]
            for plane, step in zip(planes, STEPS, strict=False)
        ]


class Canvas:
    """One frame. `data` is all three planes in one block, and `planes` are views of it."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.data: Pixels = np.empty((height * 3 // 2, width), np.uint8)
        u, v = self.data[height:].reshape(2, height // 2, width // 2)
        self.planes: Planes = (self.data[:height], u, v)

    def rgb(self) -> Pixels:
        full = [resized(plane, (self.width, self.height)) for plane in self.planes]
        return np.asarray(cv2.transform(cv2.merge(full), YUV_TO_RGB), np.uint8)


def yuv_colour(colour: str) -> Yuv:
    y, u, v = np.rint(RGB_TO_YUV @ (*to_rgb(colour), 1)).astype(int).tolist()
    return y, u, v


def yuv_planes(rgb: Pixels) -> Planes:
    """Three planes of full size: chroma is halved only when it is scaled into a frame."""
    y, u, v = (np.asarray(p, np.uint8) for p in cv2.split(cv2.transform(rgb, RGB_TO_YUV)))
    return y, u, v


def fill(planes: Sequence[Pixels], content: Sequence[int | Pixels]) -> None:
    for index, plane in enumerate(planes):
        plane[...] = content[index]


def for_colours(both_sizes: Sequence[Pixels]) -> Sequence[Pixels]:
    """The transparency that goes with each of Y, U and V."""
    return (*both_sizes, both_sizes[1])


def resized(plane: Pixels, size: tuple[int, int], enlarge: int = cv2.INTER_CUBIC) -> Pixels:
    if size == plane.shape[::-1]:
        return plane
    method = cv2.INTER_AREA if size[0] < SLIGHT_REDUCTION * plane.shape[1] else enlarge
    return np.asarray(cv2.resize(plane, size, interpolation=method), plane.dtype)
