"""Photos as upright sRGB pixels."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from promovid import limits
from promovid.arrays import Pixels
from promovid.errors import InputError
from promovid.media.container import unreadable

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = limits.MAX_PHOTO_PIXELS

# EPS is absent on purpose: Pillow hands it to Ghostscript, which runs it.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF", "JPEG2000", "PSD")
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
FIRST_SIDEWAYS = 5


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
        with Image.open(path, formats=FORMATS) as image:
            return image.format != "GIF" or not getattr(image, "is_animated", False)
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError, SyntaxError):
        return False


def still_size(path: Path) -> tuple[int, int]:
    with _opened(path) as image:
        return _upright_size(image)


def read_still(path: Path, *, longest_side: int | None = None) -> Still:
    """Decode a photo, reduced to `longest_side` if it is larger."""
    with _opened(path) as file:
        width, height = _upright_size(file)
        scale = min(1.0, (longest_side or max(file.size)) / max(file.size))
        file.draft(None, _scaled(file.size, scale))
        file.load()
        # Asked after loading, because some decoders turn the picture themselves.
        turn = UPRIGHT.get(_orientation(file))
        image = _eight_bit(file)
        if longest_side and max(image.size) > longest_side:
            size = _scaled(image.size, longest_side / max(image.size))
            image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2.0)
        if turn is not None:
            image = image.transpose(turn)
        alpha = np.asarray(image.getchannel("A")) if image.mode in ("RGBA", "LA") else None
        rgb = np.asarray(_to_srgb(image, file.info.get("icc_profile")))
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


def _orientation(image: Image.Image) -> int:
    found = image.getexif().get(ExifTags.Base.Orientation)
    return found if found in UPRIGHT else 1


def _upright_size(image: Image.Image) -> tuple[int, int]:
    # Pillow reports a TIFF's size upright already.
    sideways = image.format != "TIFF" and _orientation(image) >= FIRST_SIDEWAYS
    return (image.height, image.width) if sideways else image.size


def _scaled(size: tuple[int, int], scale: float) -> tuple[int, int]:
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode == "LA" or not image.has_transparency_data:
        return image if image.mode in ("RGB", "L", "LA", "CMYK") else image.convert("RGB")
    return image.convert("RGBA")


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
