"""Layouts that retouchers and cameras write: each is read rightly, or refused by its name."""

import io

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from promovid.errors import InputError
from promovid.media.stills import is_still, read_still, still_size
from tests.commands import promovid, write_plan
from tests.generated_photos import TRUTH, centres, psd, stored

RGB = stored()
INKS = np.dstack([255 - RGB, np.zeros_like(RGB[..., 0])])
HALF = np.full_like(RGB[..., :1], 128)
INDEXED, CMYK = 2, 4
RAW = "camera raw files are not supported"


def tiff(*pictures):
    """Each picture is its pixels and its options."""
    with tifffile.TiffWriter(file := io.BytesIO()) as writer:
        for pixels, options in pictures:
            writer.write(pixels, **{"photometric": "rgb", "metadata": None, **options})
    return file.getvalue()


def with_alpha(levels, matte=None):
    blend = levels if matte is None else matte + (levels - float(matte)) * 128 / 255
    return np.dstack([np.rint(blend).astype(np.uint8), HALF])


def deep(pixels):
    return pixels.astype(np.uint16) * 257


def saved(kind):
    Image.fromarray(RGB).save(file := io.BytesIO(), kind)
    return file.getvalue()


def inked(pixels, extra, **options):
    return tiff((pixels, {"photometric": "separated", "extrasamples": [extra], **options}))


PREVIEW = np.zeros((8, 16, 3), np.uint8), {"subfiletype": 1}
PREVIEW_ABOVE = PREVIEW[0], {"subfiletype": 1, "subifds": 1}
PALETTE = np.resize(TRUTH[0], (256, 3)).T.astype(np.uint8).tobytes()
# The file, and the alpha that it holds.
READ = {
    "CMYK TIFF with alpha": (inked(with_alpha(INKS), 2, compression="lzw"), 128),
    "deep CMYK TIFF, blended": (inked(deep(with_alpha(INKS, 0)), 1), 128),
    "CMYK TIFF in planes": (inked(np.moveaxis(with_alpha(INKS), 2, 0), 2, planarconfig=2), 128),
    "tiled TIFF": (inked(with_alpha(INKS), 2, tile=(16, 16)), 128),
    "CMYK TIFF with a selection": (inked(with_alpha(INKS), 0), None),
    "TIFF with a selection, then alpha": (
        tiff((np.dstack([RGB, HALF // 2, HALF]), {"extrasamples": [0, 2]})),
        128,
    ),
    "TIFF packed as JPEG 2000": (tiff((RGB, {"compression": "jpeg2000"})), None),
    "12-bit TIFF": (tiff((deep(RGB) >> 4, {"bitspersample": 12})), None),
    "32-bit TIFF": (tiff((RGB.astype(np.uint32) * 0x01010101, {})), None),
    "TIFF after its preview": (tiff(PREVIEW, (RGB, {})), None),
    "TIFF below its preview": (tiff(PREVIEW_ABOVE, (RGB, {})), None),
    "TIFF below an unmarked preview": (tiff((PREVIEW[0], {"subifds": 1}), (RGB, {})), None),
    "deep PSD": (psd(deep(RGB), 3), None),
    "PSB": (psd(RGB, 3, version=2), None),
    "PSD blended with white": (psd(with_alpha(RGB, 255), 3), 128),
    "PSD that is not blended": (psd(with_alpha(RGB), 3), 128),
    "PSD with a selection": (psd(with_alpha(RGB), 3, resources={1053: b"\0\0\0\7"}), None),
    "deep CMYK PSD with alpha": (psd(deep(with_alpha(255 - INKS, 255)), CMYK), 128),
    "indexed PSD": (psd(np.uint8(RGB[..., :1] < 50), INDEXED, palette=PALETTE), None),
    "JPEG XL": (imagecodecs.jpegxl_encode(RGB, lossless=True), None),
    "animated JPEG XL": (imagecodecs.jpegxl_encode(np.stack([RGB, ~RGB]), lossless=True), None),
    "JPEG XL in boxes, with alpha": (
        imagecodecs.jpegxl_encode(with_alpha(RGB), lossless=True, usecontainer=True),
        128,
    ),
}


@pytest.mark.parametrize("case", READ)
def test_a_layout_gives_its_colours_and_alpha(tmp_path, case):
    data, alpha = READ[case]
    (path := tmp_path / "photo").write_bytes(data)
    assert is_still(path)
    assert still_size(path) == (64, 32)
    for longest_side in (None, 10):
        still = read_still(path, longest_side=longest_side)
        assert np.abs(centres(still.rgb) - TRUTH).max() <= 3
        assert (None if still.alpha is None else still.alpha[0, 0]) == alpha


def test_a_tiff_that_pillow_lacks_is_turned_upright(tmp_path):
    (path := tmp_path / "a.tif").write_bytes(inked(with_alpha(INKS), 2, extratags=[(274, 3, 1, 6)]))
    assert is_still(path)
    assert read_still(path).rgb[[0, 63], 31].tolist() == TRUTH[0].tolist()


@pytest.mark.parametrize("size", [(64, 64), (48, 40), (301, 17), (600, 900), (9000, 3)])
@pytest.mark.parametrize("orientation", [1, 3, 6])
def test_a_jpeg_xl_s_header_gives_its_upright_size(tmp_path, size, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.new("RGB", size).save(jpeg := io.BytesIO(), "JPEG", exif=exif)
    (path := tmp_path / "a.jxl").write_bytes(imagecodecs.jpegxl_encode_jpeg(jpeg.getvalue()))
    assert is_still(path)
    upright = size[::-1] if orientation == 6 else size
    assert still_size(path) == read_still(path).rgb.shape[1::-1] == upright


def with_tag(data, tag, value):
    """For values that tifffile would act on."""
    with tifffile.TiffFile(file := io.BytesIO(data), mode="r+") as parsed:
        parsed.pages[0].pages[0].tags[tag].overwrite(value)
    return file.getvalue()


SENSOR = deep(RGB[..., 0]), {"photometric": "minisblack"}
UNMARKED_PREVIEW = RGB, {"subifds": 1}
JPEG = saved("JPEG")
REFUSED = {
    "DNG": (tiff((RGB, {"extratags": [(50706, "B", 4, (1, 4, 0, 0))]})), RAW),
    "NEF": (with_tag(tiff(PREVIEW_ABOVE, SENSOR), 262, 32803), RAW),
    "SRW": (with_tag(tiff(UNMARKED_PREVIEW, SENSOR), 259, 32770), RAW),
    "CR2": (b"II*\0\x10\0\0\0CR\2\0" + bytes(40) + JPEG, RAW),
    "CR3": (b"\0\0\0\x18ftypcrx \0\0\0\1crx isom" + JPEG, RAW),
    "RAF": (b"FUJIFILMCCD-RAW 0201" + JPEG, RAW),
    "ORF": (b"IIRO" + saved("TIFF")[4:], RAW),
    "RW2": (b"IIU\0" + saved("TIFF")[4:], RAW),
    "a preview alone": (tiff(PREVIEW), "reduced preview"),
    "float TIFF": (tiff((np.float32(RGB / 255), {})), "floating-point colour TIFF"),
    "32-bit PSD": (psd(np.float32(RGB / 255), 3), "32-bit (HDR) Photoshop file"),
    "multichannel PSD": (psd(RGB, 7), "multichannel"),
    "PSD of layers only": (
        psd(RGB, 3, resources={1057: b"\0\0\0\1\0" + bytes(8) + b"\0\0\0\1"}),
        "Maximize Compatibility",
    ),
    "12-bit JPEG": (imagecodecs.jpeg8_encode(deep(RGB) >> 4, bitspersample=12), "12-bit"),
    "BMP that holds a PNG": (saved("BMP")[:30] + b"\5" + saved("BMP")[31:], "variant of BMP"),
    "PDF": (saved("PDF"), "PDF"),
    "EPS": (saved("EPS"), "EPS"),
    "ICO": (saved("ICO"), "ICO"),
    "TGA": (saved("TGA"), "TGA"),
    "PPM": (saved("PPM"), "PPM"),
    "EXR": (b"v/1\1\2\0\0\0channels\0", "OpenEXR"),
    "XCF": (b"gimp xcf v011\0", "GIMP"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_is_not_read_is_named_and_never_called_damaged(tmp_path, case):
    data, words = REFUSED[case]
    (path := tmp_path / "renamed.jpg").write_bytes(data)
    with pytest.raises(InputError) as refusal:
        read_still(path)
    assert words in str(refusal.value).removeprefix(str(path))
    assert "damaged" not in str(refusal.value)
    assert is_still(path)


@pytest.mark.parametrize("case", ["NEF", "PDF"])
def test_every_way_to_give_a_picture_names_the_cause(tmp_path, case):
    data, words = REFUSED[case]
    (folder := tmp_path / "in").mkdir()
    (path := folder / "b.tif").write_bytes(data)
    Image.fromarray(RGB).save(tmp_path / "good.png")
    plan = write_plan(tmp_path / "a.json", [{"source": path, "frames": 1}])
    for given in ([path], [folder], [plan], [tmp_path / "good.png", "--logo", path]):
        result = promovid("render", *given, "-o", tmp_path / "out.mp4")
        assert (result.code, words in result.err, "damaged" in result.err) == (2, True, False)


def test_a_folder_s_raw_files_can_be_done_without(tmp_path):
    Image.fromarray(RGB).save(tmp_path / "a.jpg")
    for name, case in (("a.nef", "NEF"), ("b.dng", "DNG")):
        (tmp_path / name).write_bytes(REFUSED[case][0])
    result = promovid("score", tmp_path, "--skip-unreadable", "--music", "none", "--json")
    assert [item["source"][-5:] for item in result.json["items"]] == ["a.jpg"]
    assert f"b.dng: {RAW}" in result.err
    assert "a.nef:" not in result.err


@pytest.mark.parametrize(
    "case", ["deep PSD", "CMYK TIFF with alpha", "CMYK TIFF in planes", "tiled TIFF", "JPEG XL"]
)
@pytest.mark.parametrize("share", [0.05, 0.5, 0.9])
def test_part_of_such_a_file_is_an_error(tmp_path, case, share):
    data = READ[case][0]
    (tmp_path / "a").write_bytes(data[: int(share * len(data))])
    with pytest.raises(InputError, match="cannot be read"):
        read_still(tmp_path / "a")
