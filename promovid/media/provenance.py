"""What a file's header says of its origin. A file that cannot be read says nothing here."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import av
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from promovid.errors import InputError
from promovid.files.names import folded
from promovid.media.container import moving_streams, open_container, sound_streams, tags_of
from promovid.media.stills import is_still

# The comment in promovid's own videos and pictures, by which they are never taken as footage.
SIGNATURE = "Made with promovid"
CUT_FROM = "cut from"  # in a cut-out, the name of its photo
# A Live Photo's clip lasts 3 s, or a little more when shots follow closely.
MAX_LIVE_PHOTO_SECONDS = 3.5
APPLE_PAIR_TAG = "com.apple.quicktime.content.identifier"


def photo_signature(*, cut_from: str | None = None) -> dict[str, Any]:
    """Arguments for Pillow's `save` that put the signature in a JPEG or a PNG."""
    text = PngInfo()
    text.add_text("comment", SIGNATURE)
    if cut_from:
        text.add_text(CUT_FROM, _escaped(cut_from))
    return {"comment": SIGNATURE, "pnginfo": text}


def is_own_output(path: Path) -> bool:
    if is_still(path):
        return _photo_text(path, "comment") in (SIGNATURE, SIGNATURE.encode())
    return _video_header(path)[0].get("comment") == SIGNATURE


def is_lone_cutout(path: Path, pictures: Iterable[Path]) -> bool:
    """A cut-out of promovid's whose photo is not among `pictures`, and so is not shown twice."""
    name = _photo_text(path, CUT_FROM)
    namesakes = (other for other in pictures if _escaped(other.name) == name)
    return bool(name) and all(_photo_text(other, CUT_FROM) for other in namesakes)


def is_live_photo_clip(path: Path) -> bool:
    """For a file that has a photo of the same name beside it."""
    tags, seconds = _video_header(path)
    is_brief = 0 < seconds <= MAX_LIVE_PHOTO_SECONDS
    return APPLE_PAIR_TAG in tags or (is_brief and path.suffix.lower() == ".mov")


def is_sound_only(path: Path) -> bool:
    """Music is often downloaded as a .webm or an .mp4."""
    try:
        with open_container(path) as container:
            return bool(sound_streams(container)) and not moving_streams(container)
    except InputError:
        return False


def _escaped(name: str) -> str:
    return quote(folded(name), errors="surrogateescape")


def _photo_text(path: Path, key: str) -> object:
    try:
        with Image.open(path, formats=("JPEG", "PNG")) as image:
            return image.info.get(key)
    except OSError, ValueError, Image.DecompressionBombError:
        return None


def _video_header(path: Path) -> tuple[dict[str, str], float]:
    try:
        with open_container(path) as container:
            return tags_of(container), (container.duration or 0) / av.time_base
    except InputError:
        return {}, 0
