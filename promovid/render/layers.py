"""Drawing one layer of a clip: a colour, a photo or a stretch of video."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

import cv2

from promovid.errors import InputError
from promovid.formats.plan import Layer
from promovid.geometry import WHOLE, Box
from promovid.media.convert import Planes, Size
from promovid.media.stills import is_still, read_still, still_size
from promovid.media.video import TIME_SLACK, Frame, Video
from promovid.render.backdrops import blurred, extended
from promovid.render.camera import Camera
from promovid.render.canvas import Yuv, fill, yuv_colour, yuv_planes
from promovid.render.plate import MAX_OVERSAMPLING, Plate
from promovid.values import to_rgb

# A source is cut down before it is converted if it is this large and the camera sees this little.
MIN_CUT_PIXELS, MAX_CUT_SHARE = 1_000_000, 0.8
# The cut lies on this grid, a step clear of what is seen, so that chroma and filters are unharmed.
CUT_STEP = 8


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
        is_large = 1.5 * longest < max(width, height)
        region = _region(layer, camera, (width, height))
        still = read_still(source, longest_side=longest if is_large else None, region=region)
        planes = yuv_planes(still.on(to_rgb(backdrop)))
        self._plate = _plate(planes, region, layer, camera, size, backdrop, cv2.INTER_LANCZOS4)

    def draw(self, target: Planes, progress: float, seconds: float) -> None:
        self._plate.draw(target, progress)


class _Footage:
    def __init__(self, layer: Layer, video: Video, size: Size, backdrop: str, first: float) -> None:
        self._layer, self._video, self._size, self._colour = layer, video, size, backdrop
        video.convert.backdrop = to_rgb(backdrop)
        self._camera = Camera.of(layer, (video.width, video.height), size)
        scale = min(size[0] / self._camera.tightest_width / video.width, 1)
        self._region = _region(layer, self._camera, (video.width, video.height))
        self._decoded_size = (
            2 * max(round(self._region.width * video.width * scale / 2), 1),
            2 * max(round(self._region.height * video.height * scale / 2), 1),
        )
        self._frames: Iterator[Frame] = video.frames(max(layer.source_start + first, 0))
        self._next = next(self._frames, None)
        if self._next is None:
            raise InputError(f"{video.path}: is damaged at {layer.source_start:g} s. Plan again.")
        self._shown = self._next
        self._plate: Plate | None = None

    def draw(self, target: Planes, progress: float, seconds: float) -> None:
        layer = self._layer
        while self._next and self._next.time <= layer.source_start + seconds + TIME_SLACK:
            self._shown, self._next = self._next, next(self._frames, None)
            self._plate = None
        if self._plate is None:
            planes = self._video.convert.yuv(self._shown.image, self._decoded_size, self._region)
            self._plate = _plate(
                planes, self._region, layer, self._camera, self._size, self._colour, cv2.INTER_CUBIC
            )
        self._plate.draw(target, progress)


def _region(layer: Layer, camera: Camera, source: Size) -> Box:
    """The part of the source that is worth converting."""
    seen = camera.swept.intersection(layer.content)
    if (
        layer.fill != "solid"
        or source[0] * source[1] < MIN_CUT_PIXELS
        or not 0 < seen.area < MAX_CUT_SHARE
    ):
        return WHOLE
    edges = zip(seen, source * 2, (-1, -1, 2, 2), strict=True)
    cut = Box(*((edge * side // CUT_STEP + steps) * CUT_STEP / side for edge, side, steps in edges))
    return cut.intersection(WHOLE)


def _plate(
    planes: Planes, region: Box, layer: Layer, camera: Camera, size: Size, colour: str, enlarge: int
) -> Plate:
    """`planes` show `region` of the source."""
    content, flat = layer.content.relative_to(region).intersection(WHOLE), yuv_colour(colour)
    camera = camera.relative_to(region)
    backdrop = blurred(planes, content, size) if layer.fill == "blur" else flat
    if layer.fill == "blend":
        planes, extent = extended(planes, content, camera.swept, flat)
        camera, content = camera.relative_to(extent), WHOLE
    return Plate(planes, camera, content, size, backdrop, enlarge)
