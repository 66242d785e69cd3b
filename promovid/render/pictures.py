"""A photo or a stretch of video, as its camera sees it."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from promovid.arrays import Pixels
from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.formats.layers import Picture
from promovid.geometry import WHOLE, Box
from promovid.media.convert import Planes, Size, has_alpha
from promovid.media.cutouts import Outline, read_cutout
from promovid.media.stills import Still, is_still, read_still, still_size
from promovid.media.video import TIME_SLACK, Video
from promovid.render.artwork import Artwork, Moment
from promovid.render.backdrops import blurred, extended
from promovid.render.camera import Camera
from promovid.render.canvas import resized, yuv_colour, yuv_planes
from promovid.render.plate import MAX_OVERSAMPLING, Plate
from promovid.values import to_rgb

# A source is cut down before it is converted if it is this large and the camera sees this little.
MIN_CUT_PIXELS, MAX_CUT_SHARE = 1_000_000, 0.8
# The cut lies on this grid, a step clear of what is seen, so that chroma and filters are unharmed.
CUT_STEP = 8
# A photo meets its matte at up to this size: scaled first, its old backdrop would leave a halo.
MATTED_SIDE = 4096
# Further ahead than this, seeking is likely to be quicker than decoding on.
SEEK_SECONDS = 4
KEPT_CUTOUTS = 6


def open_picture(
    layer: Picture, size: Size, backdrop: str | None, first: Moment, files: ExitStack
) -> Artwork:
    """`backdrop` is None where what lies beneath shows. `files` closes what stays open."""
    if is_still(layer.source):
        return _Photo(layer, size, backdrop)
    if layer.outline is not None:
        raise InputError(f"{layer.source}: is a video. Remove its layer's 'outline'.")
    return _Footage(layer, size, backdrop, files.enter_context(Video(layer.source)), first)


class _Framed:
    """What photos and footage share: the way from a source's planes to a plate."""

    def __init__(self, layer: Picture, size: Size, backdrop: str | None, source: Size) -> None:
        self._layer, self.size, self._is_clear = layer, size, backdrop is None
        self._ground = backdrop or "#000000"
        self._camera = Camera.of(layer, source, size)
        self._region = _region(layer, self._camera, source)
        self._matte: Pixels | None = None

    def _is_opaque(self, is_source_opaque: bool) -> bool:
        covers = self._layer.content.contains(self._camera.swept) and not self._layer.matte
        return not self._is_clear or (is_source_opaque and covers)

    def _read_matte(self, size: Size) -> None:
        """Stretched over the source, whose region is read at `size`."""
        if self._layer.matte:
            side = math.ceil(max(size[0] / self._region.width, size[1] / self._region.height))
            matte = read_still(self._layer.matte, longest_side=side, region=self._region)
            grey = np.asarray(cv2.cvtColor(matte.on((0, 0, 0)), cv2.COLOR_RGB2GRAY), np.uint8)
            self._matte = resized(grey, size, cv2.INTER_LINEAR)

    def _plate(self, planes: Planes, alpha: Pixels | None, is_opaque: bool, enlarge: int) -> Plate:
        """`planes` show the region of the source over the ground colour."""
        layer, flat = self._layer, yuv_colour(self._ground)
        content = layer.content.relative_to(self._region).intersection(WHOLE)
        camera = self._camera.relative_to(self._region)
        if not is_opaque:
            alpha = np.full_like(planes[0], 255) if alpha is None else alpha
        if (matte := self._matte) is not None:
            y, u, v = map(_matted, planes, flat, [matte] * 3)
            planes, alpha = (y, u, v), None if alpha is None else _matted(alpha, 0, matte)
        if alpha is not None and not is_opaque:
            alphas = alpha, resized(alpha, (planes[1].shape[1], planes[1].shape[0]))
            return Plate([*planes, *alphas], camera, content, self.size, (*flat, 0, 0), enlarge)
        backdrop = blurred(planes, content, self.size) if layer.fill == "blur" else flat
        if layer.fill == "blend":
            planes, extent = extended(planes, content, camera.swept, flat)
            camera, content = camera.relative_to(extent), WHOLE
        return Plate(planes, camera, content, self.size, backdrop, enlarge)


class _Photo(_Framed):
    def __init__(self, layer: Picture, size: Size, backdrop: str | None) -> None:
        width, height = still_size(layer.source)
        super().__init__(layer, size, backdrop, (width, height))
        needed = max(width, height) / width * size[0] / self._camera.tightest_width
        longest = max(math.ceil(needed * MAX_OVERSAMPLING), MATTED_SIDE if layer.matte else 0)
        # A slight reduction is left to the plate, so that the photo is filtered once.
        reduced = longest if 1.5 * longest < max(width, height) else None
        if layer.outline is not None:
            self._region, still = _cutout(layer, longest, max(width, height))
        else:
            still = read_still(layer.source, longest_side=reduced, region=self._region)
        planes = yuv_planes(still.on(to_rgb(self._ground)))
        self.is_opaque, self.moves = self._is_opaque(still.alpha is None), self._camera.moves
        self._read_matte((planes[0].shape[1], planes[0].shape[0]))
        self._shown = self._plate(planes, still.alpha, self.is_opaque, cv2.INTER_LANCZOS4)

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        self._shown.draw(target, moment)


class _Footage(_Framed):
    moves = True

    def __init__(
        self, layer: Picture, size: Size, backdrop: str | None, video: Video, first: Moment
    ) -> None:
        super().__init__(layer, size, backdrop, (video.width, video.height))
        self._video, video.convert.backdrop = video, to_rgb(self._ground)
        scale = 1 if layer.matte else min(size[0] / self._camera.tightest_width / video.width, 1)
        self._decoded_size = (
            2 * max(round(self._region.width * video.width * scale / 2), 1),
            2 * max(round(self._region.height * video.height * scale / 2), 1),
        )
        self._read_matte(self._decoded_size)
        self._seek(layer.source_start + first.seconds)
        self.is_opaque = self._is_opaque(not has_alpha(self._frame.image))

    def _seek(self, time: float) -> None:
        self._time = time
        self._frames = self._video.frames(max(time, 0))
        self._next = next(self._frames, None)
        if self._next is None:
            raise InputError(f"{self._video.path}: is damaged at {max(time, 0):g} s. Plan again.")
        self._frame = self._next
        self._shown: Plate | None = None

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        time = self._layer.source_start + moment.seconds
        if time < self._time or (self._next and time > self._next.time + SEEK_SECONDS):
            self._seek(time)
        self._time = time
        while self._next and self._next.time <= max(time, 0) + TIME_SLACK:
            self._frame, self._next, self._shown = self._next, next(self._frames, None), None
        if self._shown is None:
            convert, view = (
                self._video.convert,
                (self._frame.image, self._decoded_size, self._region),
            )
            alpha = None if self.is_opaque else convert.alpha(*view)
            self._shown = self._plate(convert.yuv(*view), alpha, self.is_opaque, cv2.INTER_CUBIC)
        self._shown.draw(target, moment)


def _cutout(layer: Picture, needed_side: int, full_side: int) -> tuple[Box, Still]:
    """The region that the layer's outline covers, and its pixels."""
    try:
        outline = _outline(layer.outline)
    except ValueError as error:
        raise InputError(f"{layer.source}: its 'outline' {error}. Plan again.") from None
    # One size serves all the layers that show it, unless one goes closer than the outline's pixels.
    side = min(math.ceil(needed_side / outline.photo_side) * outline.photo_side, full_side)
    return outline.region, _cut_out(layer.source, file_digest(layer.source), layer.outline, side)


_outline = lru_cache(KEPT_CUTOUTS)(Outline.parse)


@lru_cache(KEPT_CUTOUTS)
def _cut_out(path: Path, digest: str, code: str, longest_side: int) -> Still:
    return read_cutout(path, _outline(code), longest_side=longest_side)


def _matted(plane: Pixels, level: int, matte: Pixels) -> Pixels:
    """The plane where the matte is white, and the level where it is black."""
    share = resized(matte, (plane.shape[1], plane.shape[0]))
    kept = cv2.multiply(plane, share, scale=1 / 255)
    return np.asarray(cv2.addWeighted(kept, 1, share, -level / 255, level), np.uint8)


def _region(layer: Picture, camera: Camera, source: Size) -> Box:
    """The part of the source that is worth converting."""
    seen = camera.swept.intersection(layer.content)
    if (
        layer.fill != "solid"
        or layer.matte
        or source[0] * source[1] < MIN_CUT_PIXELS
        or not 0 < seen.area < MAX_CUT_SHARE
    ):
        return WHOLE
    edges = zip(seen, source * 2, (-1, -1, 2, 2), strict=True)
    cut = Box(*((edge * side // CUT_STEP + steps) * CUT_STEP / side for edge, side, steps in edges))
    return cut.intersection(WHOLE)
