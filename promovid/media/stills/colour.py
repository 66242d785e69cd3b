"""What a photo's numbers mean, and their conversion to sRGB. A colour is judged by what it does."""

import io
import struct
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from promovid.arrays import Floats, Pixels
from promovid.media import colorimetry, tonemap
from promovid.media.colorimetry import HDR_TRANSFERS, Primaries

Deep = NDArray[np.uint16]
Curve = float | tuple[float, ...]
"""From a signal to light: a power, or light at even steps of the signal."""

DEEP_PEAK = 65535
# The colour spaces of ICC as Pillow's modes, and those as imagecodecs calls them.
ICC_SPACES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK", b"Lab ": "LAB"}
CMS_SPACES = {"RGB": "rgb", "L": "gray", "CMYK": "cmyk", "LAB": "lab"}
# The many profiles of sRGB differ by this much, from rounding.
SRGB_LEVELS = 1
# Where one 8-bit step grows to more levels than this, a deeper file is read at its full depth.
BANDING_LEVELS = 2
# Work in floating point goes strip by strip, which bounds its memory and is no slower.
STRIP_PIXELS = 1 << 18
KEPT_COLOURS = 16


@dataclass(frozen=True)
class Profile:
    """An ICC profile."""

    data: bytes
    space: str

    def convert(self, image: Image.Image) -> Image.Image:
        return _transform(self).apply(image)

    def convert_deep(self, levels: Deep) -> Pixels:
        from imagecodecs import CMS, cms_profile, cms_transform

        return cms_transform(
            levels[..., 0] if self.space == "L" else levels,
            self.data,
            cms_profile("srgb"),
            colorspace=CMS_SPACES[self.space],
            outcolorspace="rgb",
            outdtype=np.uint8,
            flags=CMS.FLAGS.NOOPTIMIZE,  # a precomputed table is too coarse for linear shadows
        )


@dataclass(frozen=True)
class Signal:
    """RGB with stated primaries, and a transfer of H.273 or else a curve for each channel."""

    primaries: Primaries
    transfer: int = colorimetry.SRGB
    curves: tuple[Curve, ...] = ()
    is_narrow: bool = False  # black is 16 and white is 235, as in video
    space: str = "RGB"

    def convert(self, image: Image.Image) -> Image.Image:
        levels = np.asarray(image)
        strips = np.array_split(levels, 1 + image.width * image.height // STRIP_PIXELS)
        return Image.fromarray(np.concatenate([self.convert_deep(strip) for strip in strips]))

    def convert_deep(self, levels: NDArray[Any]) -> Pixels:
        tables = _light_tables(self, np.iinfo(levels.dtype).max + 1)
        light = np.stack([table.take(levels[..., at]) for at, table in enumerate(tables)], axis=-1)
        light = tonemap.sdr_light(light, self.transfer, self.primaries)
        return _srgb_table().take((light * DEEP_PEAK + 0.5).astype(np.uint16))


Colour = Profile | Signal


def from_profile(data: bytes | None) -> Colour | None:
    """None for a broken profile, which browsers ignore too."""
    if not data or data[16:20] not in ICC_SPACES:
        return None
    profile = Profile(data, ICC_SPACES[data[16:20]])
    try:
        # For HDR, the rest of a profile only approximates its `cicp` tag (ICC.1:2022, 9.2.17).
        if (tag := _icc_tag(data, b"cicp")[8:12]) and tag[1] in HDR_TRANSFERS:
            return from_code_points(tag[0], tag[1])
        _transform(profile)
    except OSError, IndexError, struct.error, ImageCms.PyCMSError:
        return None
    return profile


def from_code_points(primaries: int, transfer: int, *, is_narrow: bool = False) -> Signal | None:
    """None where the codes say nothing."""
    says_nothing = primaries not in colorimetry.PRIMARIES and transfer not in colorimetry.OWN_CURVES
    if says_nothing and not is_narrow:
        return None
    return Signal(colorimetry.primaries_of(primaries, transfer), transfer, is_narrow=is_narrow)


def from_chromaticities(points: tuple[float, ...], curves: tuple[Curve, ...] = ()) -> Signal | None:
    """`points` are x and y of white, red, green and blue. sRGB stands in for what is not given.

    None for numbers that describe no colours, as the zeros that some programs write.
    """
    primaries = colorimetry.PRIMARIES[colorimetry.BT709]
    if points:
        if len(points) != 8 or not all(-1 < value <= 1 for value in points) or min(points[:2]) <= 0:
            return None
        primaries = Primaries(*zip(points[::2], points[1::2], strict=True))
        if abs(np.linalg.det([(x, y, 1) for x, y in primaries[1:]])) < 1e-3:
            return None
    if not all(isinstance(curve, tuple) or 0 < curve < 10 for curve in curves):
        return None
    return Signal(primaries, curves=curves * 3 if len(curves) == 1 else curves)


def lab() -> Profile:
    return Profile(ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes(), "LAB")


def to_srgb(image: Image.Image, colour: Colour | None) -> Image.Image:
    """For an image with no alpha. Most are sRGB already, and a transform costs more than JPEG."""
    if colour and applies(colour, image.mode) and not _is_srgb(colour):
        return colour.convert(image if image.mode == colour.space else image.convert(colour.space))
    return image if image.mode == "RGB" else image.convert("RGB")


def applies(colour: Colour, space: str) -> bool:
    """Programs that convert a photo often leave its old profile in it."""
    return colour.space == space or (colour.space, space) == ("RGB", "L")


@lru_cache(KEPT_COLOURS)
def needs_depth(colour: Colour | None) -> bool:
    """Whether cutting to 8 bits before the conversion would show, as it does in linear light."""
    if colour is None or colour.space not in ("RGB", "L"):
        return False
    if isinstance(colour, Signal) and colour.transfer in HDR_TRANSFERS:
        return True
    greys = Image.frombytes("L", (256, 1), bytes(range(256))).convert(colour.space)
    steps = np.diff(np.asarray(colour.convert(greys), int), axis=1)
    return bool(np.abs(steps).max() > BANDING_LEVELS)


@lru_cache(KEPT_COLOURS)
def _is_srgb(colour: Colour) -> bool:
    if colour.space not in ("RGB", "L"):
        return False
    colours = [*product(range(0, 256, 51), repeat=3), *((grey,) * 3 for grey in range(256))]
    probe = Image.fromarray(np.array([colours], np.uint8)).convert(colour.space)
    change = np.asarray(colour.convert(probe), int) - np.asarray(probe.convert("RGB"))
    return bool(np.abs(change).max() <= SRGB_LEVELS)


@lru_cache(KEPT_COLOURS)
def _transform(profile: Profile) -> ImageCms.ImageCmsTransform:
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile.data))
    return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), profile.space, "RGB")


def _icc_tag(data: bytes, name: bytes) -> bytes:
    table = data[132 : 132 + 12 * int.from_bytes(data[128:132])]
    entries = struct.iter_unpack(">4sII", table)
    return next((data[at : at + size] for tag, at, size in entries if tag == name), b"")


@lru_cache(KEPT_COLOURS)
def _light_tables(colour: Signal, count: int) -> list[Floats]:
    """For each channel, the light of each of `count` levels."""
    signal: Floats = np.linspace(0, 1, count)
    if colour.is_narrow:
        signal = np.clip((np.arange(count) * 256 / count - 16) / 219, 0, 1)
    tables = [
        np.interp(signal, np.linspace(0, 1, len(curve)), curve)
        if isinstance(curve, tuple)
        else signal**curve
        for curve in colour.curves
    ] or [colorimetry.decoded(signal, colour.transfer)] * 3
    return [table.astype(np.float32) for table in tables]


@cache
def _srgb_table() -> Pixels:
    light = np.linspace(0, 1, DEEP_PEAK + 1)
    return np.asarray(np.rint(255 * colorimetry.srgb_encoded(light)).astype(np.uint8))
