"""Photos as upright sRGB pixels."""

import io
import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageFilter, UnidentifiedImageError

from promovid import limits
from promovid.arrays import Pixels
from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.geometry import WHOLE, Box, size_within
from promovid.media import tonemap
from promovid.media.container import unreadable
from promovid.media.orientation import EXIF_ORIENTATIONS, Orientation

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = limits.MAX_PHOTO_PIXELS
# Size has its own error here, and a photo with broken EXIF is still a photo.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", module=r"PIL\.(Tiff|Jpeg)ImagePlugin")

# EPS is absent on purpose: Pillow hands it to Ghostscript, which runs it.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF", "JPEG2000", "PSD")
# Above this a decoded photo takes over 200 MB, so threads take turns.
HUGE_PIXELS = 50_000_000
STRIP_ROWS = 64
# These decode many times slower than JPEG, and only at full size. So the last few are kept, at up
# to a 12-megapixel camera's size, for the shots that follow their analysis.
SLOW_FORMATS, KEPT_PHOTOS, KEPT_SIDE = ("HEIF", "AVIF", "JPEG2000"), 6, 4096
# A HEIF or AVIF file describes its pictures before their data.
HEADER_BYTES = 1 << 16
JPEG_END = b"\xff\xd9"

_huge_photo = threading.Lock()


@dataclass(frozen=True)
class Still:
    """`rgb` and `alpha` may be a reduced copy; `width` and `height` are the file's, upright."""

    rgb: Pixels
    alpha: Pixels | None
    width: int
    height: int

    def on(self, backdrop: tuple[int, int, int]) -> Pixels:
        if self.alpha is None:
            return self.rgb
        flat = Image.new("RGB", self.alpha.shape[::-1], backdrop)
        flat.paste(Image.fromarray(self.rgb), mask=Image.fromarray(self.alpha))
        return np.asarray(flat)


def is_still(path: Path) -> bool:
    """By content, since extensions lie. An animated GIF is a video."""
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return False
        with Image.open(path, formats=FORMATS) as image:
            return image.format != "GIF" or not getattr(image, "is_animated", False)
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError, SyntaxError):
        return False


def still_size(path: Path) -> tuple[int, int]:
    with _opened(path) as image:
        return _upright_size(image)


def read_still(path: Path, *, longest_side: int | None = None, region: Box = WHOLE) -> Still:
    """Decode a region of a photo, at the scale that leaves the whole at most `longest_side`."""
    with _opened(path) as file:
        width, height = _upright_size(file)
        file.draft(None, size_within(file.size, longest_side or max(file.size)))
        turn, profile = _orientation(file), file.info.get("icc_profile")
        with _huge_photo if file.width * file.height > HUGE_PIXELS else nullcontext():
            image = _decoded(file, path, longest_side)
        scale = min((longest_side or math.inf) / max(image.size), 1)
        if region != WHOLE:
            image = image.crop(turn.stored(region).pixels(*image.size))
        if scale < 1:
            size = size_within(image.size, round(scale * max(image.size)))
            image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2.0)
        alpha = (
            turn.apply(np.asarray(image.getchannel("A"))) if image.mode in ("RGBA", "LA") else None
        )
        image = _to_srgb(image, profile)
        if file.format in ("HEIF", "AVIF") and not profile:
            image = _from_code_points(image, path)
        rgb = turn.apply(np.asarray(image))
    return Still(rgb, None if alpha is None or alpha.min() == 255 else alpha, width, height)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    megapixels = limits.MAX_PHOTO_PIXELS // 10**6
    too_large = InputError(f"{path}: has more than {megapixels} megapixels. Scale it down.")
    try:
        with Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > limits.MAX_PHOTO_PIXELS:
                raise too_large
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except UnidentifiedImageError as error:
        raise unreadable(path, "not a known photo format") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise unreadable(path, error) from error


def _orientation(image: Image.Image) -> Orientation:
    if image.format == "TIFF":
        return Orientation()  # Pillow turns it, and reports its size upright
    try:
        # Not PNG's own method, which decodes the picture to look for EXIF behind it.
        found = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, struct.error):
        return Orientation()
    return EXIF_ORIENTATIONS.get(found or 1, Orientation())


def _upright_size(image: Image.Image) -> tuple[int, int]:
    return _orientation(image).size(*image.size)


def _decoded(file: Image.Image, path: Path, longest_side: int | None) -> Image.Image:
    side = max(file.size)
    factor = math.ceil(side / KEPT_SIDE)
    if file.format in SLOW_FORMATS and min(longest_side or side, side) <= side / factor:
        return _kept(path, file_digest(path), factor)
    return _reduced(_loaded(file, path), longest_side)


@lru_cache(KEPT_PHOTOS)
def _kept(path: Path, digest: str, factor: int) -> Image.Image:
    with _opened(path) as file:
        return _eight_bit(file).reduce(factor)


def _loaded(file: Image.Image, path: Path) -> Image.Image:
    try:
        file.load()
    except OSError:
        if file.format != "JPEG":
            raise
        # If it lacks only its end marker, what is put before the marker changes no pixel.
        data = path.read_bytes()
        one, other = (
            Image.open(io.BytesIO(data + filler * 64 + JPEG_END)) for filler in (b"\0", b"\xaa")
        )
        if one.tobytes() != other.tobytes():
            raise
        return one
    return file


def _reduced(file: Image.Image, longest_side: int | None) -> Image.Image:
    """A huge photo is reduced strip by strip, since each conversion of it whole is another copy."""
    factor = max(file.size) // (2 * longest_side) if longest_side else 1
    if factor < 2 or file.width * file.height <= HUGE_PIXELS:
        return _eight_bit(file)
    rows = STRIP_ROWS * factor
    strips = [
        _eight_bit(file.crop((0, top, file.width, min(top + rows, file.height)))).reduce(factor)
        for top in range(0, file.height, rows)
    ]
    file.close()
    image = Image.new(strips[0].mode, (strips[0].width, sum(strip.height for strip in strips)))
    for index, strip in enumerate(strips):
        image.paste(strip, (0, index * STRIP_ROWS))
    return image


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode == "F":
        levels = np.nan_to_num(np.asarray(image)).clip(0, 1) * 255
        return Image.fromarray(np.rint(levels).astype(np.uint8))
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode == "LA" or not image.has_transparency_data:
        return image if image.mode in ("RGB", "L", "LA", "CMYK") else image.convert("RGB")
    return image if image.mode == "RGBA" else image.convert("RGBA")


def _from_code_points(image: Image.Image, path: Path) -> Image.Image:
    """Wide-gamut or HDR colour that is named by an `nclx` box, which Pillow does not report."""
    with path.open("rb") as file:
        box = file.read(HEADER_BYTES).partition(b"colrnclx")[2]
    primaries, transfer = int.from_bytes(box[:2]), int.from_bytes(box[2:4])
    if not tonemap.needs_mapping(transfer, primaries):
        return image
    table = tonemap.hald_table(transfer, primaries).reshape(-1, 3) / 65535
    return image.filter(ImageFilter.Color3DLUT(tonemap.HALD_LEVEL**2, table.astype(np.float32)))


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.mode in ("RGBA", "LA"):
        image = image.convert(image.mode[:-1])
    if profile:
        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            # Most photos are sRGB already, and the transform costs more than decoding them.
            if not (source.profile.profile_description or "").startswith("sRGB"):
                srgb = ImageCms.createProfile("sRGB")
                image = ImageCms.profileToProfile(image, source, srgb, outputMode="RGB") or image
        except (OSError, ImageCms.PyCMSError):
            pass  # browsers ignore a broken profile too
    return image if image.mode == "RGB" else image.convert("RGB")
