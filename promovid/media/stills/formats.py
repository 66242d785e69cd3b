"""Telling a picture's format from its first bytes."""

import re
from pathlib import Path

from promovid.errors import InputError, not_found
from promovid.media.folder import RAW_PHOTOS
from promovid.media.stills.photo import camera_raw, unsupported
from promovid.media.stills.svg import is_svg

HEAD_BYTES = 256
CAMERA_RAW = "camera raw"
# Raw files that are shaped as a TIFF are told by their tags, in tiff.py.
RAW_SIGNATURE = (
    rb"II\*\0....(CR\x02|IIII)|MM\0\*....MMMM|....ftypcrx |II....HEAPCCDR"  # Canon, Phase One
    rb"|FUJIFILM|IIR[OS]|MMOR|IIU\0|\0MRM|FOVb"  # Fujifilm, Olympus, Panasonic, Minolta, Sigma
)
# These are never handed to a decoder. Pillow would give EPS to Ghostscript, which runs it.
UNREAD_ARTWORK = {
    "a PDF or Illustrator file": rb"%PDF-",
    "an EPS or PostScript file": rb"%!PS|\xc5\xd0\xd3\xc6",
    "a CorelDRAW file": rb"RIFF....CDR|PK\x03\x04.{26}mimetype[^P]*corel\.",
    "an InDesign file": rb"\x06\x06\xed\xf5\xd8\x1d",
    "an Affinity file": rb"\0\xffKA",
    "a Windows metafile (WMF or EMF)": rb"\xd7\xcd\xc6\x9a|\x01\0\0\0.{36} EMF",
    "an icon file (ICO or ICNS)": rb"\0\0\x01\0[\x01-\x40]\0|icns",
}
UNREAD_PHOTOS = {
    "a GIMP file (XCF)": rb"gimp xcf",
    "a Krita or OpenRaster file": rb"PK\x03\x04.{26}mimetype(application/x-krita|image/openraster)",
    "a Paint.NET file": rb"PDN3",
    "a PaintShop Pro file": rb"Paint Shop Pro",
    "an OpenEXR picture": rb"v/1\x01",
    "a Radiance HDR picture": rb"#\?(RADIANCE|RGBE)",
    "a DPX or Cineon picture": rb"SDPX|XPDS|\x80\x2a\x5f\xd7",
    "a JPEG XR picture": rb"II\xbc",
    "a JPEG-LS picture": rb"\xff\xd8\xff\xf7",
    "a PNG that Xcode has packed for iOS": rb"\x89PNG.{8}CgBI",
    "a Netpbm picture (PBM, PGM, PPM, PAM or PFM)": rb"P[1-7Ff]\s+[#\dW]",
    "a DDS texture": rb"DDS \x7c",
    "a QOI picture": rb"qoif",
    "a PCX picture": rb"\x0a[\0\x02-\x05]\x01[\x01\x02\x04\x08]",
    "an SGI picture": rb"\x01\xda[\0\x01][\x01\x02]",
    "a Sun raster picture": rb"\x59\xa6\x6a\x95",
    "a FITS picture": rb"SIMPLE  =",
    "a DICOM picture": rb".{128}DICM",
    # It has no signature: these are its possible types, palettes and depths.
    "a TGA picture": (
        rb".(\0[\x02\x03\x0a\x0b]\0{4}|\x01[\x01\x09]\0\0..).{9}[\x08\x0f\x10\x18\x20]"
    ),
}
# Under Pillow's names, where it is the decoder.
READ = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "WEBP": rb"RIFF....WEBP",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1(....){1,6}avi[fs])",
    "HEIF": rb"....ftyp(he[iv][cxms]|m[is]f[123]|avci|vvic|j2ki|jpeg)",
    "JPEG2000": rb"\0\0\0\x0cjP  .{8}ftypjp|\xff\x4f\xff\x51",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "PSD": rb"8BPS",
}
SIGNATURES = {CAMERA_RAW: RAW_SIGNATURE, **UNREAD_ARTWORK, **UNREAD_PHOTOS, **READ}
ARTWORK = (*UNREAD_ARTWORK, "SVG")


def format_of(path: Path) -> str | None:
    """None for what is no picture."""
    if not path.is_file():  # opening a pipe would wait for ever
        return None
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    found = (name for name, start in SIGNATURES.items() if re.match(start, head, re.DOTALL))
    name = next(found, None) or ("SVG" if is_svg(path) else None)
    # Each maker has its own container or tags, so here the extension is evidence too.
    is_named_raw = path.suffix.lower() in RAW_PHOTOS and name in ("TIFF", None)
    return CAMERA_RAW if is_named_raw else name


def readable_format(path: Path) -> str:
    if not path.is_file():
        raise not_found(path)
    name = format_of(path)
    if name is None:
        raise InputError(
            f"{path}: cannot be read as a photo (not a known photo format). "
            "Give a JPEG, PNG, HEIC, WebP, TIFF or SVG file."
        )
    if name == CAMERA_RAW:
        raise camera_raw(path)
    if name in UNREAD_ARTWORK:
        raise unsupported(path, name, "Export it as a PNG or an SVG.")
    if name in UNREAD_PHOTOS:
        raise unsupported(path, name)
    return name
