"""The part of a stored video frame that a player shows, and its shape and angle."""

import math
from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np

from promovid.geometry import WHOLE, Box
from promovid.media.headers.header import Aperture, Header
from promovid.media.orientation import Orientation
from promovid.media.ratios import fraction

Matrix = tuple[float, float, float, float]

# IMX stores the lines of the vertical blanking interval above the picture.
IMX_APERTURES = {(720, 608): Aperture(0, 32, 720, 576), (720, 512): Aperture(0, 26, 720, 486)}
# As in FFmpeg, a turn this close to a right angle is one.
MIN_TILT_DEGREES = 1.0
# A matrix's fixed-point terms scale the two axes a little differently.
MIN_STRETCH = 0.01
# No format has pixels this much wider than high, or higher than wide: the header is wrong.
MAX_WIDENING = 16


@dataclass(frozen=True)
class DisplayGeometry:
    """In the order in which a player does them: crop, make the pixels square, turn."""

    crop: Box
    square_size: tuple[int, int]
    tilt: float
    """Radians clockwise. The picture turns inside its own frame, as in FFmpeg."""
    orientation: Orientation

    @property
    def size(self) -> tuple[int, int]:
        return self.orientation.size(*self.square_size)


def framing_of(first: av.VideoFrame, stream: av.VideoStream, header: Header) -> DisplayGeometry:
    aperture = _inside(header.aperture, first)
    aspect = header.pixel_aspect or fraction(stream.sample_aspect_ratio) or Fraction(1)
    imx = IMX_APERTURES.get((first.width, first.height))
    if imx and _is_imx(first, stream) and aperture.height == first.height:
        aperture = aperture._replace(top=imx.top, height=imx.height)
        aspect *= Fraction(imx.height, first.height)  # the stated shape is the picture's alone
    left, top, width, height = aperture
    crop = Box(left, top, left + width, top + height).relative_to(
        Box(0, 0, first.width, first.height)
    )
    a, b, c, d = matrix = _display_matrix(first)
    stretch = math.hypot(a, b) / math.hypot(c, d)
    # A remuxer keeps a matrix that stretches, and states the same again as the pixels' aspect.
    if min(abs(stretch - 1), abs(stretch / aspect - 1)) < MIN_STRETCH:
        stretch = 1
    widening = aspect * stretch if 1 / MAX_WIDENING <= aspect * stretch <= MAX_WIDENING else 1
    return DisplayGeometry(crop, (max(round(width * widening), 1), height), *_turn(matrix))


def framing_filters(framing: DisplayGeometry, frame: av.VideoFrame) -> list[tuple[str, str]]:
    """FFmpeg's filters for the crop and the tilt: none, for most videos."""
    filters = []
    if framing.crop != WHOLE:
        left, top, right, bottom = framing.crop.pixels(frame.width, frame.height)
        filters += [("crop", f"{right - left or 1}:{bottom - top or 1}:{left}:{top}:exact=1")]
    if framing.tilt:
        filters += [("scale", "{}:{}".format(*framing.square_size)), ("rotate", f"{framing.tilt}")]
    return filters


def _inside(aperture: Aperture | None, frame: av.VideoFrame) -> Aperture:
    """The decoder may have cropped the same lines already, as from 1088 to 1080."""
    left, top, width, height = aperture or (0, 0, frame.width, frame.height)
    width, height = min(width, frame.width), min(height, frame.height)
    return Aperture(min(left, frame.width - width), min(top, frame.height - height), width, height)


def _is_imx(frame: av.VideoFrame, stream: av.VideoStream) -> bool:
    return stream.codec_context.name == "mpeg2video" and frame.format.name == "yuv422p"


def _display_matrix(frame: av.VideoFrame) -> Matrix:
    """A stored point (x, y) is shown at (ax + cy, bx + dy)."""
    if stated := frame.side_data.get("DISPLAYMATRIX"):
        a, b, _, c, d = np.frombuffer(bytes(stated), np.int32)[:5].tolist()
        if a * d != b * c:
            return a, b, c, d
    return 1, 0, 0, 1


def _turn(matrix: Matrix) -> tuple[float, Orientation]:
    a, b, c, d = matrix
    is_mirrored = a * d < b * c
    angle = math.atan2(b, -a if is_mirrored else a)
    if abs(math.remainder(math.degrees(angle), 90)) > MIN_TILT_DEGREES:
        return angle, Orientation(mirror_x=is_mirrored)
    if abs(b) > abs(a):
        return 0, Orientation(True, c < 0, b < 0)
    return 0, Orientation(False, a < 0, d < 0)
