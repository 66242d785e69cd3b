"""The picture descriptor of an MXF file (SMPTE ST 377-1, annex G)."""

import os
import struct
from collections.abc import Iterator
from fractions import Fraction
from typing import BinaryIO

import av

from promovid.media.headers.header import Aperture, Header

Fields = dict[int, bytes]

PARTITION_KEY, MAX_RUN_IN = bytes.fromhex("060e2b34020501010d0102010102"), 1 << 16
SET_KEY = bytes.fromhex("060e2b340253")
# How the keys end, after their version, of what follows the header and of a DCP's encryption.
ESSENCE, CRYPTOGRAPHIC_CONTEXT = bytes.fromhex("0d010301"), bytes.fromhex("0d0104010202")
STORED_HEIGHT, SAMPLED_X, SAMPLED_Y = 0x3202, 0x3206, 0x3207
DISPLAY_HEIGHT, DISPLAY_WIDTH, DISPLAY_X, DISPLAY_Y = 0x3208, 0x3209, 0x320A, 0x320B
FRAME_LAYOUT, ASPECT_RATIO = 0x320C, 0x320E
# No set that is read is longer.
SET_BYTES = 1 << 16


def read(file: BinaryIO, stream: av.stream.Stream) -> Header:
    sets = list(_sets(file))
    if any(key[8:].startswith(CRYPTOGRAPHIC_CONTEXT) for key, _ in sets):
        return Header(is_encrypted=True)
    picture = next((fields for _, fields in sets if STORED_HEIGHT in fields), {})
    if not isinstance(stream, av.VideoStream) or not stream.codec_context:
        return Header()
    aperture = _display_rectangle(picture, stream.codec_context.width, stream.codec_context.height)
    if aperture[2:] == (stream.codec_context.width, stream.codec_context.height):
        return Header()
    across, down = struct.unpack(">II", picture.get(ASPECT_RATIO, bytes(8)))
    aspect = Fraction(across * aperture.height, down * aperture.width) if across and down else None
    return Header(aperture=aperture, pixel_aspect=aspect)


def _sets(file: BinaryIO) -> Iterator[tuple[bytes, Fields]]:
    file.seek(max(file.read(MAX_RUN_IN).find(PARTITION_KEY), 0))
    while len(key := file.read(16)) == 16 and key[:4] == SET_KEY[:4] and key[8:12] != ESSENCE:
        size = int.from_bytes(file.read(1))
        size = int.from_bytes(file.read(size - 0x80)[-4:]) if size >= 0x80 else size
        if key.startswith(SET_KEY) and size <= SET_BYTES:
            yield key, dict(_fields(file.read(size)))
        else:
            file.seek(size, os.SEEK_CUR)


def _fields(content: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(content):
        tag, size = struct.unpack_from(">HH", content, at)
        at += 4 + size
        yield tag, content[at - size : at]


def _display_rectangle(picture: Fields, coded_width: int, coded_height: int) -> Aperture:
    def number(tag: int) -> int:
        return int.from_bytes(picture.get(tag, b""), signed=True)

    width, height = number(DISPLAY_WIDTH), number(DISPLAY_HEIGHT)
    if min(width, height) <= 0:
        return Aperture(0, 0, coded_width, coded_height)
    # Interlaced layouts count the lines of a field or of the frame, and writers mix them up.
    fields = 2 if number(FRAME_LAYOUT) and 2 * height <= coded_height else 1
    left, top = number(SAMPLED_X) + number(DISPLAY_X), number(SAMPLED_Y) + number(DISPLAY_Y)
    # DVCPRO HD states the width to which its picture is stretched.
    size = min(width, coded_width), min(height * fields, coded_height)
    return Aperture(max(left, 0), max(top, 0) * fields, *size)
