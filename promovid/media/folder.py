"""What a product folder holds: pictures, tracks, and much that is neither."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from promovid import limits
from promovid.errors import InputError
from promovid.files.names import FOLDER_FILES, is_hidden, is_settings_name


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


PHOTOS = _suffixes(
    "jpg jpeg jpe jfif png webp heic heif hif avif tif tiff bmp gif jp2 mpo psd psb jxl"
)
# Not readable, but plainly meant as photos: passing over them in silence would lose shots.
RAW_PHOTOS = _suffixes("dng cr2 cr3 nef arw raf orf rw2 pef srw")
VIDEOS = _suffixes("mp4 m4v mov mkv webm avi mts m2ts ts mpg mpeg vob wmv flv 3gp ogv mxf dv")
TRACKS = _suffixes("mp3 m4a aac wav flac ogg oga opus aif aiff wma caf mka")
# Lists what an export wrote, with digests, so that the next one removes nothing else.
EXPORT_MANIFEST = ".promovid-export.json"
OWN_OUTPUT, ORIGINAL_OF = "made by promovid", "the original of "


@dataclass
class Listing:
    pictures: list[Path] = field(default_factory=list)
    """Photos and videos, in the order of their names."""
    tracks: list[Path] = field(default_factory=list)
    passed_over: dict[Path, str] = field(default_factory=dict)
    """Pictures that are not footage, each with the reason."""
    settings_files: list[Path] = field(default_factory=list)
    """Every promovid.yaml, at any depth."""

    @property
    def media(self) -> list[Path]:
        return [*self.pictures, *self.tracks, *self.passed_over]


def list_folder(folder: Path) -> Listing:
    listing = Listing()
    pictures = []
    for path in _walk(folder, set()):
        if path.suffix.lower() in TRACKS:
            listing.tracks.append(path)
        elif is_settings_name(path.name):
            listing.settings_files.append(path)
        elif path.suffix.lower() in PHOTOS | RAW_PHOTOS | VIDEOS or _is_unnamed_photo(path):
            pictures.append(path)
            if len(pictures) > limits.MAX_ITEMS:
                raise InputError(
                    f"{folder}: has more than {limits.MAX_ITEMS} photos and clips. "
                    "Give the folder of one product."
                )
    photos = {_stem(path): path for path in pictures if path.suffix.lower() in PHOTOS}
    for path in pictures:
        if path.suffix.lower() in RAW_PHOTOS and _stem(path) in photos:
            listing.passed_over[path] = f"the raw file of {photos[_stem(path)].name}"
        else:
            listing.pictures.append(path)
    return listing


def list_files(paths: Sequence[Path]) -> Listing:
    """Files that were picked from their folders."""
    tracks = [path for path in paths if path.suffix.lower() in TRACKS]
    folders = dict.fromkeys(path.parent for path in paths)
    settings_files = [p for f in folders for name in FOLDER_FILES if (p := f / name).is_file()]
    return Listing([path for path in paths if path not in tracks], tracks, {}, settings_files)


def _is_unnamed_photo(path: Path) -> bool:
    """Downloads come as `image`, `front.1200` or `a.jpg_800x800`. `a.jpg.part` is not a photo.

    Editors and ExifTool leave backups as `a.jpg~` and `a.jpg_original`.
    """
    if path.suffix[1:].isalpha() or path.name.endswith("~") or path.suffix.endswith("_original"):
        return False
    from promovid.media.stills import is_photograph  # a batch lists folders without decoders

    return is_photograph(path)


def _stem(path: Path) -> tuple[Path, str]:
    return path.parent, path.stem.lower()


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Every file below a folder, through links, but no folder twice or above, and none hidden."""
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir(), key=_natural)
    except OSError as error:
        raise InputError(f"{folder}: cannot read the folder ({error.strerror}).") from error
    if folder / EXPORT_MANIFEST in entries:  # a timeline's stems and cards are not the product's
        return
    for path in entries:
        if is_hidden(path.name):
            continue
        if os.path.isdir(path):  # noqa: PTH112 (Path's raises on a link that cannot be followed)
            if path.resolve() not in folder.resolve().parents:  # that holds other products too
                yield from _walk(path, seen)
        elif os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113
            yield path  # a broken link is reported later; a pipe would wait for ever


def _natural(path: Path) -> tuple[list[int | str], str]:
    """photo2 before photo10."""
    parts = re.split(r"([0-9]+)", path.name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
