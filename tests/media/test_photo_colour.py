"""Each file holds the same two colours, and declares their space in another way."""

import io
import struct
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms

from promovid.media.stills import read_still
from tests.generated_photos import (
    ADOBE,
    BT2020,
    DCI,
    P3,
    SRGB,
    TRUTH,
    centres,
    gamma,
    lab,
    png,
    pq_curve,
    profile,
    psd,
    stored,
    to_xyz,
)

IN_ADOBE, ADOBE_PROFILE = stored(ADOBE, gamma(2.2)), profile(ADOBE, 2.2)
DEEP_LINEAR, LINEAR_PROFILE = stored(SRGB, gamma(1), 65535), profile(SRGB, 1)
IN_PQ = stored(BT2020, pq_curve, 65535)


@pytest.fixture
def error(tmp_path):
    """By how many levels a file's colours are off."""

    def measure(data, truth=TRUTH):
        (tmp_path / "photo").write_bytes(data)
        return np.abs(centres(read_still(tmp_path / "photo").rgb) - truth).max()

    return measure


def saved(pixels, kind, **options):
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def tiff(pixels, photometric="rgb", **options):
    tifffile.imwrite(file := io.BytesIO(), pixels, photometric=photometric, **options)
    return file.getvalue()


def heic(pixels, **options):
    mode = "RGB;16" if pixels.itemsize == 2 else "RGB"
    picture = pillow_heif.from_bytes(mode, pixels.shape[1::-1], pixels.tobytes())
    picture.save(file := io.BytesIO(), quality=-1, chroma=444, matrix_coefficients=0, **options)
    return file.getvalue()


def avif(pixels, primaries, transfer):
    codes = {"primaries": primaries, "transfer": transfer}
    return imagecodecs.avif_encode(pixels >> 4, level=100, bitspersample=12, **codes)


def box(kind, content):
    return struct.pack(">I", 8 + len(content)) + kind + content


def jp2(pixels, icc):
    data = imagecodecs.jpeg2k_encode(pixels, codecformat="jp2")
    start, end = data.index(b"jp2h") - 4, data.index(b"jp2c") - 4
    size = data[start + 8 : start + 30]
    return data[:start] + box(b"jp2h", size + box(b"colr", b"\2\0\0" + icc)) + data[end:]


def bmp(pixels, *, icc=b"", corners=(0,) * 9, power=0):
    body = pixels[::-1, :, ::-1].tobytes()
    header = struct.pack("<IiiHH40x", 124, *pixels.shape[1::-1], 1, 24)
    header += (b"DEBM" if icc else bytes(4)) + struct.pack("<9i", *corners)
    header += struct.pack("<3I4xII4x", *[round(power * 65536)] * 3, 124 + len(body), len(icc))
    return b"BM" + struct.pack("<I4xI", 138 + len(body), 138) + header + body + icc


def gif(pixels, icc):
    data = saved(pixels, "GIF")
    at = 13 + 3 * 2 ** ((data[10] & 7) + 1)
    parts = (icc[start : start + 255] for start in range(0, len(icc), 255))
    blocks = b"".join(bytes([len(part)]) + part for part in parts)
    return b"GIF89a" + data[6:at] + b"\x21\xff\x0bICCRGBG1012" + blocks + b"\0" + data[at:]


def iccp(icc):
    return b"any\0\0" + zlib.compress(icc)


def whole(*numbers):
    """As PNG stores them."""
    return np.rint(np.multiply(numbers, 100_000)).astype(">u4").tobytes()


def rationals(tag, numbers):
    pairs = [part for number in numbers for part in (round(number * 10_000), 10_000)]
    return tag, "2I", len(numbers), pairs


def exif(space, index=None):
    tags = Image.Exif()
    tags[ExifTags.IFD.Exif] = {ExifTags.Base.ColorSpace: space}
    if index:
        tags[ExifTags.IFD.Exif][ExifTags.IFD.Interop] = {ExifTags.Base.InteropIndex: index}
    return tags.tobytes()


EXACT = {"quality": 100, "subsampling": 0}
WITH_PROFILE = {
    "JPEG": lambda icc: saved(IN_ADOBE, "JPEG", icc_profile=icc, **EXACT),
    "PNG": lambda icc: png(IN_ADOBE, iCCP=iccp(icc)),
    "WebP": lambda icc: saved(IN_ADOBE, "WEBP", icc_profile=icc, lossless=True),
    "TIFF": lambda icc: tiff(IN_ADOBE, iccprofile=icc),
    "AVIF": lambda icc: saved(IN_ADOBE, "AVIF", icc_profile=icc, quality=100, subsampling="4:4:4"),
    "HEIC": lambda icc: heic(IN_ADOBE, icc_profile=icc),
    "PSD": lambda icc: psd(IN_ADOBE, 3, resources={1039: icc}),
    "JPEG 2000": lambda icc: jp2(IN_ADOBE, icc),
    "BMP": lambda icc: bmp(IN_ADOBE, icc=icc),
    "GIF": lambda icc: gif(IN_ADOBE, icc),
    "JPEG XL": lambda icc: imagecodecs.jpegxl_encode_jpeg(WITH_PROFILE["JPEG"](icc)),
}


@pytest.mark.parametrize("kind", WITH_PROFILE)
def test_a_profile_counts_in_every_format_whatever_its_name(error, kind):
    assert error(WITH_PROFILE[kind](ADOBE_PROFILE)) <= 5


def test_a_profile_that_does_what_srgb_does_is_not_applied(tmp_path, monkeypatch):
    sizes = []
    apply = ImageCms.ImageCmsTransform.apply
    monkeypatch.setattr(
        ImageCms.ImageCmsTransform,
        "apply",
        lambda self, image, *rest: sizes.append(image.size) or apply(self, image, *rest),
    )
    for points, is_applied in ((SRGB, False), (P3, True)):
        (tmp_path / "a.png").write_bytes(png(stored(), iCCP=iccp(profile(points, name="c2"))))
        read_still(tmp_path / "a.png")
        assert ((64, 32) in sizes) == is_applied


DEEP = {
    "PNG": lambda: png(DEEP_LINEAR, iCCP=iccp(LINEAR_PROFILE)),
    "PNG, gAMA": lambda: png(DEEP_LINEAR, gAMA=whole(1)),
    "TIFF": lambda: tiff(DEEP_LINEAR, iccprofile=LINEAR_PROFILE, compression="lzw"),
    "float TIFF": lambda: tiff(np.float32(DEEP_LINEAR / 65535), iccprofile=LINEAR_PROFILE),
    "PSD": lambda: psd(DEEP_LINEAR, 3, resources={1039: LINEAR_PROFILE}),
    "JPEG 2000": lambda: jp2(DEEP_LINEAR, LINEAR_PROFILE),
    "JPEG XL": lambda: imagecodecs.jpegxl_encode(DEEP_LINEAR, lossless=True, transfer=8),
    "AVIF": lambda: avif(DEEP_LINEAR, 1, 8),
    "HEIC": lambda: heic(DEEP_LINEAR, color_primaries=1, transfer_characteristics=8),
}


@pytest.mark.parametrize("kind", DEEP)
def test_deep_linear_light_keeps_its_shadows(error, kind):
    assert error(DEEP[kind]()) <= 1 + (kind == "HEIC")  # which has 10 bits


def test_a_grey_profile_counts(error):
    grey = png(DEEP_LINEAR[..., 1], iCCP=iccp(profile(power=1, space=b"GRAY")))
    assert error(grey, TRUTH[..., 1:2]) <= 1


NARROW = np.rint(16 + 219 * (stored() / 255)).astype(np.uint8)
ADOBE_CHUNKS = {"gAMA": whole(1 / 2.2), "cHRM": whole(*ADOBE)}
PQ_PROFILE = profile(BT2020, 2.4, cicp=b"cicp" + bytes([0, 0, 0, 0, 9, 16, 0, 1]))
PNGS = {
    "cICP": (stored(P3), {"cICP": bytes([12, 13, 0, 1])}),
    "cICP, PQ": (IN_PQ, {"cICP": bytes([9, 16, 0, 1])}),
    "cICP, cinema": (
        stored(DCI, lambda v: (v * 48 / 52.37) ** (1 / 2.6)),
        {"cICP": b"\x0b\x11\0\1"},
    ),
    "cICP, narrow": (NARROW, {"cICP": bytes([1, 13, 0, 0])}),
    "cICP, narrow and deep": (NARROW.astype(np.uint16) << 8, {"cICP": bytes([1, 13, 0, 0])}),
    "cICP over iCCP": (stored(P3), {"iCCP": iccp(ADOBE_PROFILE), "cICP": bytes([12, 13, 0, 1])}),
    "iCCP over empty cICP": (IN_ADOBE, {"cICP": b"\2\2\0\1", "iCCP": iccp(ADOBE_PROFILE)}),
    "iCCP over sRGB": (IN_ADOBE, {"sRGB": b"\0", "iCCP": iccp(ADOBE_PROFILE)}),
    "iCCP with cicp": (IN_PQ, {"iCCP": iccp(PQ_PROFILE)}),
    "sRGB over cHRM": (stored(), {"sRGB": b"\0", **ADOBE_CHUNKS}),
    "cHRM and gAMA": (IN_ADOBE, ADOBE_CHUNKS),
    "cHRM over broken iCCP": (IN_ADOBE, {"iCCP": iccp(ADOBE_PROFILE[:200]), **ADOBE_CHUNKS}),
    "gAMA": (stored(SRGB, gamma(1.8)), {"gAMA": whole(1 / 1.8)}),
    "gAMA that means sRGB": (stored(), {"gAMA": whole(1 / 2.2), "cHRM": whole(*SRGB)}),
    "zeros": (stored(), {"gAMA": whole(0), "cHRM": whole(*[0] * 8)}),
    "a profile of megabytes": (IN_ADOBE, {"iCCP": iccp(profile(ADOBE, 2.2, targ=bytes(2 << 20)))}),
}


@pytest.mark.parametrize("case", PNGS)
def test_a_png_s_chunks_count_in_their_order(error, case):
    pixels, chunks = PNGS[case]
    assert error(png(pixels, **chunks)) <= 2


@pytest.mark.parametrize("pixels", [stored(peak=65535), stored(peak=65535)[..., 0]])
def test_a_deep_png_s_clear_colour_is_clear(tmp_path, pixels):
    (tmp_path / "a.png").write_bytes(png(pixels, tRNS=np.asarray(pixels[0, 0], ">u2").tobytes()))
    alpha = read_still(tmp_path / "a.png").alpha
    assert alpha is not None and alpha[0, [0, -1]].tolist() == [0, 255]


@pytest.mark.parametrize(
    ("pixels", "options"),
    [
        (IN_ADOBE, {"exif": exif(0xFFFF, "R03")}),
        (IN_ADOBE, {"exif": exif(2)}),
        (stored(), {"exif": exif(0xFFFF)}),
        (stored(), {"exif": exif(1, "R03")}),
        (stored(P3), {"exif": exif(0xFFFF, "R03"), "icc_profile": profile(P3, name="P3")}),
    ],
    ids=["DCF", "by number", "uncalibrated", "converted since", "a profile wins"],
)
def test_a_camera_declares_adobe_rgb_in_exif(error, pixels, options):
    assert error(saved(pixels, "JPEG", **options, **EXACT)) <= 3


def test_hdr_code_points_win_over_a_profile(error):
    options = {"icc_profile": profile(BT2020, 2.4, name="SDR"), "subsampling": "4:4:4"}
    data = saved(stored(BT2020, pq_curve), "AVIF", quality=100, **options)
    head, mark, rest = data.partition(b"colrnclx")
    assert error(head + mark + struct.pack(">HH", 9, 16) + rest[4:]) <= 12  # 8 bits are coarse


def test_a_tiled_picture_s_code_points_count(error):
    codes = {"color_primaries": 11, "transfer_characteristics": 13}
    assert error(heic(stored(DCI).repeat(4, axis=0).repeat(4, axis=1), tile_size=64, **codes)) <= 2


def test_only_the_main_picture_s_code_points_count(error):
    file = pillow_heif.from_bytes("RGB", (64, 32), stored(BT2020).tobytes())
    main = file.add_frombytes("RGB", (64, 32), stored(P3).tobytes())
    for picture, primaries in ((file[0], 9), (main, 12)):
        codes = {"color_primaries": primaries, "transfer_characteristics": 13}
        picture.info["nclx_profile"] = {**codes, "matrix_coefficients": 0, "full_range_flag": 1}
    file.save(data := io.BytesIO(), quality=-1, chroma=444, primary_index=1)
    assert data.getvalue().count(b"colrnclx") == 2
    assert error(data.getvalue()) <= 2


def test_a_tiff_s_colorimetry_tags_count(error):
    curve = np.rint(np.linspace(0, 1, 256) ** 1.8 * 65535).astype(int).tolist()
    tags = [rationals(318, DCI[:2]), rationals(319, DCI[2:]), (301, "H", 768, curve * 3)]
    assert error(tiff(stored(DCI, gamma(1.8)), extratags=tags)) <= 2


def test_lab_is_read_at_16_bits(error):
    signed = np.rint(lab() * (655.35, 256, 256)).astype(int).astype(np.uint16)
    assert error(tiff(signed, "cielab")) <= 1
    shifted = np.rint((lab() + np.array([0, 128, 128])) * (655.35, 257, 257)).astype(np.uint16)
    assert error(psd(shifted, 9)) <= 1


def test_a_calibrated_bmp_s_corners_count(error):
    corners = np.rint(to_xyz(ADOBE).T.ravel() * 2**30).astype(int)
    assert error(bmp(IN_ADOBE, corners=corners, power=2.2)) <= 2
