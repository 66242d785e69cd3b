"""Drawing one layer of a clip: a colour, a photo or a stretch of video."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from promovid.arrays import Pixels
from promovid.errors import InputError
from promovid.geometry import WHOLE, Box
from promovid.media.convert import Planes
from promovid.media.stills import is_still, read_still, still_size
from promovid.media.video import TIME_SLACK, Frame, Video
from promovid.plan import Layer
from promovid.render.camera import Camera
from promovid.render.canvas import Yuv, fill, resized, yuv_colour, yuv_planes
from promovid.render.plate import MAX_OVERSAMPLING, Plate
from promovid.values import Rgb, to_rgb

Size = tuple[int, int]

# An edge blends into the backdrop over this share of the photo, where it is within BLEND_LEVELS
# of the backdrop's colour. The product itself is further off, and stays as it is.
BLEND_SHARE = 0.06
BLEND_LEVELS = 14
BLUR_CELLS = 40
BLUR_DIMMING = 0.8


class Painter(Protocol):
    def draw(self, target: Planes, progress: float, seconds: float) -> None:
        """`progress` is the camera's, from 0 to 1; `seconds` count from the clip's first frame."""


def open_layer(
    layer: Layer, size: Size, background: str, first: float, files: ExitStack
) -> Painter:
    """Get ready to draw from `first` seconds into the clip. `files` closes what stays open."""
    backdrop = layer.backdrop or background
    if layer.source is None:
        return _Flat(yuv_colour(backdrop))
    if is_still(layer.source):
        return _Photo(layer, layer.source, size, backdrop)
    return _Footage(layer, files.enter_context(Video(layer.source)), size, backdrop, first)


class _Flat:
    def __init__(self, colour: Yuv) -> None:
        self._colour = colour

    def draw(self, target: Planes, progress: float, seconds: float) -> None:
        fill(target, self._colour)


class _Photo:
    def __init__(self, layer: Layer, source: Path, size: Size, backdrop: str) -> None:
        width, height = still_size(source)
        camera = Camera.of(layer, (width, height), size)
        needed = max(width, height) / width * size[0] / camera.tightest_width
        longest = math.ceil(needed * MAX_OVERSAMPLING)
        # A slight reduction is left to the plate, so that the photo is filtered once.
        still = read_still(
            source, longest_side=longest if 1.5 * longest < max(width, height) else None
        )
        rgb = still.on(to_rgb(backdrop))
        if layer.fill == "blend":
            rgb = _blended(rgb, layer.content, camera.swept, to_rgb(backdrop))
        planes = yuv_planes(rgb)
        self._plate = Plate(planes, camera, layer.content, size, cv2.INTER_LANCZOS4)
        self._backdrop = _backdrop(layer, planes, size, backdrop)

    def draw(self, target: Planes, progress: float, seconds: float) -> None:
        self._plate.draw(target, progress, self._backdrop)


class _Footage:
    def __init__(self, layer: Layer, video: Video, size: Size, backdrop: str, first: float) -> None:
        self._layer, self._video, self._size, self._colour = layer, video, size, backdrop
        self._camera = Camera.of(layer, (video.width, video.height), size)
        scale = min(size[0] / self._camera.tightest_width / video.width, 1)
        self._decoded_size = (
            2 * max(round(video.width * scale / 2), 1),
            2 * max(round(video.height * scale / 2), 1),
        )
        self._frames: Iterator[Frame] = video.frames(max(layer.source_start + first, 0))
        self._next = next(self._frames, None)
        if self._next is None:
            raise InputError(f"{video.path}: is damaged at {layer.source_start:g} s. Plan again.")
        self._shown = self._next
        self._plate: tuple[Plate, Yuv | Planes] | None = None

    def draw(self, target: Planes, progress: float, seconds: float) -> None:
        layer = self._layer
        while self._next and self._next.time <= layer.source_start + seconds + TIME_SLACK:
            self._shown, self._next = self._next, next(self._frames, None)
            self._plate = None
        if self._plate is None:
            planes = self._video.convert.yuv(self._shown.image, self._decoded_size)
            plate = Plate(planes, self._camera, layer.content, self._size, cv2.INTER_CUBIC)
            self._plate = plate, _backdrop(layer, planes, self._size, self._colour)
        self._plate[0].draw(target, progress, self._plate[1])


def _backdrop(layer: Layer, planes: Planes, size: Size, colour: str) -> Yuv | Planes:
    if layer.fill != "blur":
        return yuv_colour(colour)
    height, width = planes[0].shape
    cover = layer.content.narrowed(size[0] / size[1] * height / width)
    cells = tuple(max(round(BLUR_CELLS * side / max(size)), 2) for side in size)
    blurred = []
    for plane, step, black in zip(planes, (1, 2, 2), (16, 128, 128), strict=True):
        left, top, right, bottom = cover.pixels(*plane.shape[::-1])
        small = resized(plane[top : bottom + 1, left : right + 1], (cells[0], cells[1]))
        soft = cv2.GaussianBlur(small.astype(np.float32), (0, 0), 1.5)
        dimmed = np.rint((soft - black) * BLUR_DIMMING + black).astype(np.uint8)
        blurred.append(resized(dimmed, (size[0] // step, size[1] // step)))
    return blurred[0], blurred[1], blurred[2]


def _blended(rgb: Pixels, content: Box, swept: Box, backdrop: Rgb) -> Pixels:
    """Fade the edges that come into view into the backdrop, so that no seam shows."""
    rgb = rgb.copy()
    left, top, right, bottom = content.pixels(*rgb.shape[1::-1])
    inner = rgb[top:bottom, left:right]
    sideways = inner.swapaxes(0, 1)
    edges = (sideways, inner, sideways[::-1], inner[::-1])
    seen = swept.relative_to(content)
    for edge, reach, limit in zip(edges, seen.union(WHOLE), WHOLE, strict=True):
        band = edge[: round(BLEND_SHARE * len(edge))]
        if reach != limit and band.size:
            gap = np.array(backdrop, np.float32) - band
            likeness = np.clip(2 - np.abs(gap).max(axis=2, keepdims=True) / BLEND_LEVELS, 0, 1)
            nearness = np.linspace(1, 0, len(band), dtype=np.float32)[:, None, None]
            band[...] = np.rint(band + gap * likeness * nearness)
    return rgb
