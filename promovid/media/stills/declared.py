"""Where each format declares its colour, and which declaration wins."""

import os
import struct
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from promovid.media import colorimetry
from promovid.media.stills.boxes import box, boxes, primary_properties
from promovid.media.stills.colour import (
    DEEP_PEAK,
    Colour,
    Curve,
    Signal,
    from_chromaticities,
    from_code_points,
    from_profile,
)

SRGB = Signal(colorimetry.PRIMARIES[colorimetry.BT709])
ADOBE_RGB = from_chromaticities(
    (*colorimetry.D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06), (563 / 256,)
)
ROMM_RGB = from_chromaticities(
    (0.3457, 0.3585, 0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 1e-4), (1.8,)
)
# Values of EXIF's ColorSpace. The second is in no standard, but cameras write it.
EXIF_SRGB, EXIF_ADOBE_RGB = 1, 2
# Programs write a gamma of about 2.2 to mean sRGB, and its primaries to two or more decimals.
SRGB_GAMMA, GAMMA_SLACK, PRIMARIES_SLACK = 2.2, 0.03, 0.005
BROKEN_EXIF = (SyntaxError, ValueError, LookupError, TypeError, OSError, struct.error)
JP2_ENUMERATED, JP2_PROFILES, JP2_CODE_POINTS, JP2_ROMM_RGB = 1, (2, 3), 5, 21
BMP_HEADER_AT, BMP_V4_BYTES, BMP_V5_BYTES = 14, 108, 124
# FFmpeg writes this into a frame that it takes from ordinary video, which should match its clip.
BT709_GAMMA = 1.961


def colour_of(file: Image.Image, path: Path) -> Colour | None:
    """For a file that Pillow has opened. Its EXIF counts only if nothing else speaks."""
    match file.format:
        case "PNG":
            colour = _of_png(file.info, path)
        case "HEIF" | "AVIF":
            colour = _of_heif(file.info, path)
        case "JPEG2000":
            colour = _of_jpeg_2000(path)
        case "BMP":
            colour = _of_bmp(path)
        case "GIF":
            colour = from_profile(_gif_profile(path))
        case _:
            colour = from_profile(file.info.get("icc_profile"))
    return colour or of_tags(exif_tags(file))


def exif_tags(file: Image.Image) -> dict[int, Any]:
    """A photo with broken EXIF has none."""
    try:
        # Not PNG's own method, which decodes the picture to look for EXIF behind it.
        return flattened(Image.Image.getexif(file))
    except BROKEN_EXIF:
        return {}


def flattened(exif: Image.Exif) -> dict[int, Any]:
    """The main, EXIF and interoperability tags together."""
    tags = {}
    for name in exif:
        with suppress(*BROKEN_EXIF):
            tags[name] = exif[name]
    for directory in (ExifTags.IFD.Exif, ExifTags.IFD.Interop):
        with suppress(*BROKEN_EXIF):
            tags = exif.get_ifd(directory) | tags
    return tags


def of_tags(tags: Mapping[int, Any]) -> Colour | None:
    """By the tags of DCF 2.0 and EXIF, or the colorimetry of TIFF 6.0 (section 20)."""
    names = ExifTags.Base
    space = tags.get(names.ColorSpace)
    if space == EXIF_SRGB:
        return None
    if space == EXIF_ADOBE_RGB or str(tags.get(names.InteropIndex)).startswith("R03"):
        return ADOBE_RGB
    corners, white, gamma, table = (
        _numbers(tags.get(name))
        for name in (
            names.PrimaryChromaticities,
            names.WhitePoint,
            names.Gamma,
            names.TransferFunction,
        )
    )
    points = (*(white or colorimetry.D65), *corners) if corners else ()
    if table:
        return from_chromaticities(points, _transfer_curves(table))
    return _calibrated(points, gamma[:1])


def _numbers(value: Any) -> tuple[float, ...]:
    try:
        return () if value is None else tuple(np.ravel(np.asarray(value, float)).tolist())
    except ValueError, TypeError:
        return ()


def _transfer_curves(table: tuple[float, ...]) -> tuple[Curve, ...]:
    """One curve or three, each with a power of two of entries."""
    curves = np.reshape(table, (1 if len(table) % 3 else 3, -1)) / DEEP_PEAK
    return tuple(tuple(curve) for curve in curves.tolist())


def _calibrated(points: tuple[float, ...], gammas: tuple[float, ...]) -> Colour | None:
    colour = from_chromaticities(points, gammas) if points or gammas else None
    if (
        colour
        and np.allclose(colour.primaries, SRGB.primaries, atol=PRIMARIES_SLACK)
        and any(np.allclose(gammas, usual, atol=GAMMA_SLACK) for usual in (SRGB_GAMMA, BT709_GAMMA))
    ):
        return SRGB
    return colour


def _of_png(info: Mapping[Any, Any], path: Path) -> Colour | None:
    """cICP, then iCCP, then sRGB, then cHRM with gAMA (PNG, third edition, 4.3)."""
    match tuple(_png_chunk(path, b"cICP")):
        case (primaries, transfer, 0, is_full):
            if colour := from_code_points(primaries, transfer, is_narrow=not is_full):
                return colour
    gammas = (1 / info["gamma"],) if info.get("gamma") else ()
    points = info.get("chromaticity", ())
    return (
        from_profile(info.get("icc_profile"))
        or (SRGB if "srgb" in info else None)
        or _calibrated(points, gammas)
        or _calibrated((), gammas)
    )


def _png_chunk(path: Path, name: bytes) -> bytes:
    """One that Pillow does not report, from before the pixels."""
    with path.open("rb") as file:
        file.seek(8)
        while len(head := file.read(8)) == 8 and head[4:] != b"IDAT":
            if head[4:] == name:
                return file.read(int.from_bytes(head[:4]))
            file.seek(int.from_bytes(head[:4]) + 4, os.SEEK_CUR)
    return b""


def _of_heif(info: Mapping[Any, Any], path: Path) -> Colour | None:
    """A profile wins over code points, except for HDR, which it can only approximate."""
    properties = primary_properties(memoryview(path.read_bytes()))
    stated = [(bytes(data[:4]), data[4:]) for kind, data in properties if kind == b"colr"]
    profile = next((bytes(data) for kind, data in stated if kind in (b"prof", b"rICC")), None)
    codes = (struct.unpack_from(">HH", data) for kind, data in stated if kind == b"nclx")
    signal = from_code_points(*next(codes, (0, 0)))
    if signal and signal.transfer in colorimetry.HDR_TRANSFERS:
        return signal
    return from_profile(profile or info.get("icc_profile")) or signal


def _of_jpeg_2000(path: Path) -> Colour | None:
    header = box(memoryview(path.read_bytes()), b"jp2h")
    for method, data in ((data[0], data[3:]) for kind, data in boxes(header) if kind == b"colr"):
        if method in JP2_PROFILES:
            return from_profile(bytes(data))
        if method == JP2_CODE_POINTS:
            return from_code_points(*struct.unpack_from(">HH", data))
        if method == JP2_ENUMERATED:
            return ROMM_RGB if int.from_bytes(data[:4]) == JP2_ROMM_RGB else None
    return None


def _of_bmp(path: Path) -> Colour | None:
    """By BITMAPV5HEADER. A profile that is only linked is another file, and is not opened."""
    with path.open("rb") as file:
        file.seek(BMP_HEADER_AT)
        header = file.read(BMP_V5_BYTES)
        size, kind = int.from_bytes(header[:4], "little"), header[56:60]
        if size == BMP_V5_BYTES and kind == b"DEBM":
            at, length = struct.unpack_from("<II", header, 112)
            file.seek(BMP_HEADER_AT + at)
            return from_profile(file.read(min(length, path.stat().st_size)))
    if size < BMP_V4_BYTES or kind != bytes(4):
        return None
    corners = np.frombuffer(header, "<i4", 9, 60).reshape(3, 3) / 2**30
    gammas = np.frombuffer(header, "<u4", 3, 96) / 2**16
    if not (corners.sum(axis=1) > 0).all() or not gammas.all():
        return None
    # The corners are XYZ by the standard, but x, y and z as most programs write them.
    white = (*colorimetry.D65, 1 - sum(colorimetry.D65))
    xyz = np.vstack([white if np.allclose(corners.sum(1), 1, 0.01) else corners.sum(0), corners])
    points = xyz[:, :2] / xyz.sum(axis=1, keepdims=True)
    return _calibrated(_numbers(points), _numbers(gammas))


def _gif_profile(path: Path) -> bytes:
    """From its application extension, in blocks that each start with their length (ICC.1, B.6)."""
    rest = memoryview(path.read_bytes().partition(b"\x21\xff\x0bICCRGBG1012")[2])
    blocks = []
    while rest and rest[0]:
        blocks.append(rest[1 : 1 + rest[0]])
        rest = rest[1 + rest[0] :]
    return b"".join(blocks)
