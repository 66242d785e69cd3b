"""What a layer shows before its mask, shadow and keys; here, a colour, a text or a logo."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np
from PIL import Image

from promovid.arrays import Pixels
from promovid.formats.layers import Picture, Text
from promovid.lettering import letter, plate
from promovid.media.convert import Size
from promovid.media.stills import read_still
from promovid.render.canvas import Rect, fill, resized, yuv_colour, yuv_planes
from promovid.render.sprite import Stencil

LOGO_PADDING = 0.16  # of the height of a logo's plate
PAPER_LEVELS = 20  # how far compression moves a logo's plain ground


class Moment(NamedTuple):
    """All count from the clip's first frame. It is shown from `first` to `last`, with handles."""

    frame: int
    seconds: float
    first: int
    last: int

    @property
    def progress(self) -> float:
        return (self.frame - self.first) / max(self.last - self.first, 1)


class Artwork(Protocol):
    size: Size
    is_opaque: bool
    moves: bool

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        """Fill Y, U and V. Unless it is opaque, that is over black, and alpha at both sizes too."""


class Flat:
    is_opaque, moves = True, False

    def __init__(self, colour: str, size: Size) -> None:
        self.colour, self.size = yuv_colour(colour), size

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        fill(target, self.colour)


class Graphic:
    """A text or a logo, which takes only as much of its box as it needs, `zoom` times enlarged."""

    is_opaque, moves = False, False

    def __init__(self, image: Image.Image, zoom: float, em: float | None = None) -> None:
        rest = Rect.around(0, 0, *(max(round(side / zoom), 1) for side in image.size))
        self.resting_size, self.size, self.em = rest.size, rest.zoomed_size(zoom), em
        self._image = image.crop((0, 0, *self.size))

    @classmethod
    def of_text(
        cls, text: Text, box: Size, short_side: int, zoom: float, part: int | None = None
    ) -> Graphic:
        image, em = letter(text, box, short_side, zoom, part)
        return cls(image, zoom, em)

    @classmethod
    def of_logo(cls, logo: Picture, box: Size, zoom: float) -> Graphic:
        size = int(box[0] * zoom), int(box[1] * zoom)
        return cls(_logo(logo.source, size, logo.plate), zoom)

    def stencil(self) -> Stencil | None:
        """None unless all its ink is of one colour."""
        rgba = np.asarray(self._image)
        alpha = np.ascontiguousarray(rgba[..., 3])
        *colour, _ = rgba.reshape(-1, 4)[alpha.argmax()].tolist()
        if cv2.subtract(alpha, cv2.inRange(rgba, (*colour, 0), (*colour, 255))).any():
            return None
        return Stencil.of(yuv_colour("#{:02x}{:02x}{:02x}".format(*colour)), alpha)

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        rgba = np.asarray(self._image.convert("RGBa"))
        planes = (*yuv_planes(np.ascontiguousarray(rgba[..., :3])), *[rgba[..., 3]] * 2)
        for into, plane in zip(target, planes, strict=True):
            into[...] = resized(plane, (into.shape[1], into.shape[0]))


def _logo(source: Path, box: tuple[int, int], plate_colour: str | None) -> Image.Image:
    still = read_still(source, longest_side=4 * max(box))
    image = Image.fromarray(still.rgb).convert("RGBA")
    if still.alpha is not None:
        image.putalpha(Image.fromarray(still.alpha))
        image = image.crop(image.getbbox())  # clear margins would make the logo look small
    else:
        image = image.crop(_printed_box(still.rgb))
    pad = round(LOGO_PADDING * min(box)) if plate_colour else 0
    scale = min((box[0] - 2 * pad) / image.width, (box[1] - 2 * pad) / image.height)
    size = max(int(image.width * scale), 1), max(int(image.height * scale), 1)
    image = image.resize(size, Image.Resampling.LANCZOS)
    if not plate_colour:
        return image
    under = plate((size[0] + 2 * pad, size[1] + 2 * pad), plate_colour, 1.2 * pad)
    under.alpha_composite(image, (pad, pad))
    return under


def _printed_box(rgb: Pixels) -> tuple[int, int, int, int]:
    """What differs from the corner's colour, with as much margin as a plate would have."""
    printed = np.abs(rgb.astype(np.int16) - rgb[0, 0]).max(axis=2) > PAPER_LEVELS
    left, top, width, height = cv2.boundingRect(printed.astype(np.uint8))
    rows, columns = printed.shape
    pad = round(LOGO_PADDING * min(width, height)) if width else max(rows, columns)
    right, bottom = min(left + width + pad, columns), min(top + height + pad, rows)
    return max(left - pad, 0), max(top - pad, 0), right, bottom
