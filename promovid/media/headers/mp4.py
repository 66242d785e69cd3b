"""A track's header in MP4 and QuickTime files (ISO/IEC 14496-12)."""

import os
import struct
from collections.abc import Iterator
from fractions import Fraction
from typing import BinaryIO

import av

from promovid.media.headers.header import Aperture, ColourTags, Header
from promovid.media.ratios import fraction

Boxes = dict[bytes, bytes]
ExactSize = tuple[Fraction, Fraction]

PARENTS = (b"tapt", b"mdia", b"minf", b"stbl")
ENCRYPTED = (b"encv", b"enca", b"drmi", b"drms", b"aavd")
# No field that is read lies further into its box.
FIELD_BYTES = 128
# The sample description's count, and the fixed fields of a visual sample entry.
COUNT_BYTES, VISUAL_BYTES = 8, 78
# A track's size may be rounded, or count 1088 lines for 1080, without meaning another shape.
MIN_STRETCH = 0.01


def read(file: BinaryIO, stream: av.stream.Stream) -> Header:
    whole = children(file, 0, file.seek(0, os.SEEK_END))
    movie = next(((start, end) for kind, start, end in whole if kind == b"moov"), (0, 0))
    tracks = (dict(_leaves(file, *at)) for kind, *at in children(file, *movie) if kind == b"trak")
    boxes = next((track for track in tracks if _track_id(track) == stream.id), {})
    codec = boxes.get(b"codec", b"")
    if not isinstance(stream, av.VideoStream) or not stream.codec_context or not codec:
        return Header(codec.decode("latin-1").strip(), codec in ENCRYPTED)
    stored = struct.unpack_from(">HH", boxes[b"entry"], 24)
    aperture = _aperture(boxes[b"clap"], *stored) if b"clap" in boxes else None
    return Header(
        is_encrypted=codec in ENCRYPTED,
        aperture=aperture,
        pixel_aspect=_pixel_aspect(boxes, stored, aperture)
        or fraction(stream.codec_context.sample_aspect_ratio)
        or Fraction(1),
        colour=_colour(boxes),
        dolby_vision=boxes.get(b"dvcC") or boxes.get(b"dvvC") or boxes.get(b"dvwC", b""),
    )


def children(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each box's type, and where its content starts and ends."""
    while start + 8 <= end:
        file.seek(start)
        size, kind, long_size = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        size, lead = (long_size, 16) if size == 1 else (size or end - start, 8)
        if size < lead:
            return
        yield kind, start + lead, min(start + size, end)
        start += size


def _leaves(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, bytes]]:
    """The start of each box in a track. Its first sample entry comes as `codec` and `entry`."""
    waiting = list(children(file, start, end))
    while waiting:
        kind, start, end = waiting.pop()
        if kind in PARENTS:
            waiting += children(file, start, end)
        elif kind == b"stsd" and (entry := next(children(file, start + COUNT_BYTES, end), None)):
            codec, start, end = entry
            yield b"codec", codec
            waiting += [(b"entry", start, end), *children(file, start + VISUAL_BYTES, end)]
        else:
            file.seek(start)
            content = file.read(min(end - start, FIELD_BYTES))
            yield content[:4] if kind == b"colr" else kind, content  # there is one of each type


def _track_id(boxes: Boxes) -> int:
    header = boxes.get(b"tkhd", b"")
    return int.from_bytes(header[20:24] if header.startswith(b"\1") else header[12:16])


def _aperture(clap: bytes, stored_width: int, stored_height: int) -> Aperture | None:
    """The box gives a size, and how far its centre lies from the picture's."""
    terms = struct.unpack_from(">8i", clap)
    if not all(terms[1::2]):
        return None
    width, height, right, down = map(Fraction, terms[::2], terms[1::2])
    left, top = (stored_width - width) / 2 + right, (stored_height - height) / 2 + down
    is_inside = 0 <= left <= stored_width - width and 0 <= top <= stored_height - height
    if not is_inside or min(width, height) < 1:
        return None
    return Aperture(int(left), int(top), round(width), round(height))


def _pixel_aspect(
    boxes: Boxes, stored: tuple[int, int], aperture: Aperture | None
) -> Fraction | None:
    """The first statement that pixels are not square. Writers fill the others with defaults."""
    across, down = struct.unpack_from(">II", boxes.get(b"pasp", bytes(8)))
    if across and down and across != down:
        return Fraction(across, down)
    clean = aperture[2:] if aperture else stored
    for width, height in _display_sizes(boxes):
        # Some writers give the size after a quarter turn.
        if width and height and not {(width, height), (height, width)} & {stored, clean}:
            aspect = width / height * clean[1] / clean[0]
            if abs(aspect - 1) > MIN_STRETCH:
                return aspect
    return Fraction(1) if across and down else None


def _display_sizes(boxes: Boxes) -> Iterator[ExactSize]:
    """QuickTime's clean aperture dimensions, then the track's."""
    for kind in (b"clef", b"tkhd"):
        if kind in boxes:
            width, height = struct.unpack(">II", boxes[kind][-8:])
            yield Fraction(width, 1 << 16), Fraction(height, 1 << 16)


def _colour(boxes: Boxes) -> ColourTags:
    if nclx := boxes.get(b"nclx"):
        primaries, transfer, matrix, flags = struct.unpack_from(">HHHB", nclx.ljust(11, b"\0"), 4)
        return ColourTags(primaries, transfer, matrix, flags >= 0x80)
    if nclc := boxes.get(b"nclc"):
        return ColourTags(*struct.unpack_from(">HHH", nclc, 4))
    return ColourTags()
