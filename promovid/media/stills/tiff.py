"""TIFF: which of its pictures is the photo, and the layouts that Pillow lacks."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from promovid.media.orientation import EXIF_ORIENTATIONS, Orientation
from promovid.media.stills import bitmap, declared
from promovid.media.stills.colour import Colour, from_profile, needs_depth
from promovid.media.stills.photo import Decoded, Photo, camera_raw, unsupported
from promovid.media.stills.samples import CHANNELS, NEUTRAL, Samples

if TYPE_CHECKING:
    from tifffile import TiffPage

logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # of odd tags, which harm no pixel

# Values of PhotometricInterpretation.
WHITE_IS_ZERO, GREY, RGB, PALETTE, INKS, YCBCR, CIE_LAB, ICC_LAB = 0, 1, 2, 3, 5, 6, 8, 9
SPACES = {WHITE_IS_ZERO: "L", GREY: "L", RGB: "RGB", INKS: "CMYK", CIE_LAB: "LAB", ICC_LAB: "LAB"}
SENSOR_DATA = (32803, 34892)  # behind a colour filter array, or linear raw
# Of Kodak, Sony, Epson, Samsung, Nikon and Pentax.
RAW_COMPRESSIONS = (262, 65000, 32766, 32767, 32769, 32770, 32772, 34713, 65535)
# None, fax, LZW, JPEG, Deflate and PackBits.
PILLOWS_COMPRESSIONS = (1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773)
RAW_TAGS = (50706, 34310)  # DNGVersion; Leaf's data
CFA_PATTERN, INK_SET, ICC_PROFILE = 33422, 332, 34675
UNSIGNED, FLOAT = 1, 3  # values of SampleFormat
BLENDED_ALPHA, PLAIN_ALPHA, CORELS_ALPHA = 1, 2, 999  # other extra samples are saved selections
# A photo and its reduced copies come first, also in a file of thousands of pages.
MAX_PICTURES = 32


def photo(path: Path) -> Photo:
    with _main_picture(path) as page:
        size = page.imagewidth, page.imagelength
        turn = EXIF_ORIENTATIONS.get(page.tags.valueof(ExifTags.Base.Orientation), Orientation())
        colour = _colour(page)
        if _suits_pillow(page, colour):  # which turns it too
            return Photo(turn.size(*size), partial(_by_pillow, path, page.treeindex[0], colour))
        if variant := _unread_variant(page, colour):
            raise unsupported(path, variant, "Save it as an RGB TIFF of 8 or 16 bits.")
        return Photo(size, partial(_by_samples, path, colour), turn, is_slow=True)


@contextmanager
def _main_picture(path: Path) -> Iterator[TiffPage]:
    from tifffile import TiffFile

    with TiffFile(path) as file:
        pages = [page.aspage() for page in islice(file.pages, MAX_PICTURES)]
        pages += [sub.aspage() for page in pages for sub in islice(page.pages or (), MAX_PICTURES)]
        if any(_is_raw(page) for page in pages):
            raise camera_raw(path)
        if not pages:
            raise ValueError("it has no pictures")
        whole = (page for page in pages if not page.is_reduced and not page.is_mask)
        if (page := next(whole, None)) is None:
            raise unsupported(path, "only a photo's reduced preview", "Export the photo itself.")
        # Not every writer marks a preview that has the photo below it.
        below = (sub for sub in pages if sub.treeindex[0] == page.treeindex[0] and not sub.is_mask)
        yield max(page, *below, key=lambda picture: picture.imagewidth)


def _is_raw(page: TiffPage) -> bool:
    return (
        page.photometric in SENSOR_DATA
        or page.compression in RAW_COMPRESSIONS
        or any(tag in page.tags for tag in RAW_TAGS)
        or (CFA_PATTERN in page.tags and page.samplesperpixel == 1)
    )


def _colour(page: TiffPage) -> Colour | None:
    return from_profile(page.tags.valueof(ICC_PROFILE)) or declared.of_tags(_tags(page))


def _tags(page: TiffPage) -> dict[int, Any]:
    """As Pillow gives them, which it can also for pixels that it lacks."""
    exif = Image.Exif()
    with Path(page.parent.filehandle.path).open("rb") as file:
        exif.bigtiff, exif.endian = page.parent.is_bigtiff, page.parent.byteorder
        exif.load_from_fp(file, page.offset)
        return declared.flattened(exif)


def _suits_pillow(page: TiffPage, colour: Colour | None) -> bool:
    if page.is_subifd or page.sampleformat != UNSIGNED:
        return False
    if page.photometric in (PALETTE, YCBCR):
        return page.bitspersample in (1, 2, 4, 8)
    if page.compression not in PILLOWS_COMPRESSIONS:
        return False
    layout = page.photometric, page.samplesperpixel, page.bitspersample
    is_rgba = layout[:2] == (RGB, 4) and page.extrasamples == (PLAIN_ALPHA,)
    if layout == (RGB, 3, 16) or (is_rgba and page.bitspersample in (8, 16)):
        is_interleaved = page.planarconfig == 1
        return is_interleaved and (page.bitspersample == 8 or not needs_depth(colour))
    is_grey = page.photometric in (WHITE_IS_ZERO, GREY) and page.samplesperpixel == 1
    return (is_grey and page.bitspersample in (1, 2, 4, 8)) or layout == (RGB, 3, 8)


def _unread_variant(page: TiffPage, colour: Colour | None) -> str | None:
    space = SPACES.get(page.photometric)
    if space is None or page.samplesperpixel < CHANNELS[space]:
        name = getattr(page.photometric, "name", page.photometric)
        return f"a TIFF of type {name} with {page.samplesperpixel} x {page.bitspersample} bits"
    if page.photometric == INKS and page.tags.valueof(INK_SET, 1) != 1:
        return "a TIFF of other inks than CMYK"
    if page.sampleformat == FLOAT:
        # Without a profile, nothing says whether its numbers are linear light.
        is_known = space == "L" or (space == "RGB" and colour)
        return None if is_known else "a floating-point colour TIFF with no RGB profile"
    if (
        page.dtype is None
        or page.dtype.kind not in "uib"
        or not isinstance(page.bitspersample, int)
    ):
        return f"a TIFF with samples of {page.bitspersample} bits in format {page.sampleformat}"
    return None


def _by_pillow(path: Path, index: int, colour: Colour | None, longest_side: int) -> Decoded:
    with bitmap.opened(path, "TIFF") as file:
        file.seek(index)
        file.load()
        return Decoded(bitmap.reduced(file, longest_side), colour)


def _by_samples(path: Path, colour: Colour | None, longest_side: int) -> Decoded:
    with _main_picture(path) as page:
        return _samples(page).decoded(colour, longest_side)


def _is_cut_short(page: TiffPage) -> bool:
    """tifffile pads the strips and tiles that a file lacks, unless it reads them as one block."""
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=False))
    return not page.is_contiguous and max(ends, default=0) > page.parent.filehandle.size


def _samples(page: TiffPage) -> Samples:
    if _is_cut_short(page):
        raise ValueError("it breaks off")
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]  # planes, rows, columns, samples
    array = planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
    space = SPACES[page.photometric]
    bits = page.bitspersample - (array.dtype.kind == "i")
    peak = 1 if page.sampleformat == FLOAT else 2**bits - 1
    levels, extras = np.split(array, [CHANNELS[space]], axis=2)
    if page.photometric == WHITE_IS_ZERO:
        levels = peak - levels
    if space == "LAB":
        levels = _lab_levels(levels, peak, is_signed=page.photometric == CIE_LAB)
    # OpenCV, for one, writes alpha without saying so.
    kinds = page.extrasamples or (PLAIN_ALPHA,) * (space == "RGB")
    for kind, extra in zip(kinds, np.moveaxis(extras, 2, 0), strict=False):
        if kind == BLENDED_ALPHA:
            matte = (
                (0, NEUTRAL, NEUTRAL) if space == "LAB" else (page.photometric == WHITE_IS_ZERO,)
            )
            return Samples(levels, peak, space, extra, matte)
        if kind in (PLAIN_ALPHA, CORELS_ALPHA):
            return Samples(levels, peak, space, extra)
    return Samples(levels, peak, space)


def _lab_levels(stored: NDArray[Any], peak: int, *, is_signed: bool) -> NDArray[Any]:
    """On the scale of ICC version 4. At 16 bits, a unit of a or b is 257 there and 256 here."""
    if is_signed:
        stored = stored ^ np.array([0, peak // 2 + 1, peak // 2 + 1], stored.dtype)
    if peak == 255:
        return stored
    gains = np.array([1 if is_signed else 257 / 256, 257 / 256, 257 / 256], np.float32)
    return np.asarray(stored * gains)
