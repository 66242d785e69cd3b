"""Photoshop's PSD and PSB, by the merged picture that they hold beside their layers."""

import logging
import struct
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from promovid.media.stills.colour import from_profile
from promovid.media.stills.photo import Decoded, Photo, unsupported
from promovid.media.stills.samples import CHANNELS, NEUTRAL, Samples

if TYPE_CHECKING:
    from psd_tools import PSDImage

logging.getLogger("psd_tools").setLevel(logging.CRITICAL)  # of layers, which are not used

HEADER = struct.Struct(">14xIIHH")
BITMAP, GREY, INDEXED, RGB, CMYK, DUOTONE, LAB = 0, 1, 2, 3, 4, 8, 9
# A duotone's pixels are grey; its inks are in a form that Adobe does not document.
SPACES = {GREY: "L", DUOTONE: "L", RGB: "RGB", CMYK: "CMYK", LAB: "LAB"}
WHITES = {"L": (1,), "RGB": (1,), "CMYK": (0,), "LAB": (1, NEUTRAL, NEUTRAL)}
BLEND_STEPS = 64  # rounding and dither move a blend by less than one of these
TO_RGB = "In Photoshop, choose RGB Color and 8 or 16 Bits/Channel under Image > Mode."


def photo(path: Path) -> Photo:
    with path.open("rb") as file:
        height, width, bits, mode = HEADER.unpack(file.read(HEADER.size))
    if bits > 16:
        raise unsupported(path, f"a {bits}-bit (HDR) Photoshop file", TO_RGB)
    if mode not in (*SPACES, BITMAP, INDEXED):
        raise unsupported(path, "a multichannel Photoshop file", TO_RGB)
    return Photo((width, height), partial(_decode, path), is_slow=True)


def _decode(path: Path, longest_side: int) -> Decoded:
    from psd_tools import PSDImage
    from psd_tools.constants import Resource

    document = PSDImage.open(path)
    if not document.has_preview():
        remedy = "Save it with Maximize Compatibility on, or as a PNG."
        raise unsupported(path, "a Photoshop file with layers but no merged picture", remedy)
    colour = from_profile(document.image_resources.get_data(Resource.ICC_PROFILE))
    if document.color_mode not in (BITMAP, INDEXED):
        return _samples(document).decoded(colour, longest_side)
    image = document.topil(apply_icc=False)
    assert image
    clear = document.image_resources.get_data(Resource.TRANSPARENCY_INDEX)
    if clear is not None and image.mode == "P":
        image.info["transparency"] = int(clear)
    return Decoded(image.convert("RGBA"), colour)


def _samples(document: PSDImage) -> Samples:
    from psd_tools.api.utils import get_transparency_index, has_transparency

    record, space = document.low_level, SPACES[document.color_mode]
    data = record.image_data.get_data(record.header, split=False)
    assert isinstance(data, bytes)
    shape = document.channels, document.height, document.width
    planes = np.frombuffer(data, f">u{document.depth // 8}").reshape(shape)
    count, peak = CHANNELS[space], 2**document.depth - 1
    levels = np.moveaxis(~planes[:count] if space == "CMYK" else planes[:count], 0, -1)
    if len(planes) == count or not has_transparency(document):  # others are saved selections
        return Samples(levels, peak, space)
    alpha = planes[max(get_transparency_index(document), count)]
    # Photoshop blends the picture with white, and other programs do not. A blend is never darker
    # than the white that shows through it.
    darkest = planes[: 1 if space == "LAB" else count].min(axis=0)
    is_blended = (darkest >= np.maximum(~alpha, peak // BLEND_STEPS) - peak // BLEND_STEPS).all()
    return Samples(levels, peak, space, alpha, WHITES[space] if is_blended else None)
