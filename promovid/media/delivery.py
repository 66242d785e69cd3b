"""Facts about how a finished file is put together, as platforms and players see it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer

from promovid.media.container import open_container, picture_stream, sound_streams
from promovid.media.headers import mp4
from promovid.media.joins import DEMUX_ERRORS

CONTAINER_BOXES = (b"moov", b"trak", b"edts")


@dataclass(frozen=True)
class Delivery:
    megabytes: float
    video_codec: str
    profile: str | None
    level: int | None
    """As the codec numbers it: 41 is level 4.1 of H.264."""
    coded_size: tuple[int, int]
    pixel_format: str | None
    audio_codec: str | None
    sample_rate: int | None
    video_kbps: float
    audio_kbps: float | None
    has_open_gop: bool
    is_fast_start: bool
    has_edit_list: bool


def inspect_delivery(path: Path, seconds: float) -> Delivery:
    size = path.stat().st_size
    with path.open("rb") as file:
        boxes = list(_boxes(file, 0, size))
    with open_container(path) as container:
        video, audio = picture_stream(container), next(iter(sound_streams(container)), None)
        assert video is not None
        sizes, has_open_gop = _scan(container, video)
        picture = video.codec_context
        return Delivery(
            megabytes=size / 1e6,
            video_codec=picture.codec.canonical_name,
            profile=video.profile,
            level=picture.level if picture.level > 0 else None,
            coded_size=(picture.width, picture.height),
            pixel_format=picture.pix_fmt,
            audio_codec=audio.codec_context.codec.canonical_name if audio else None,
            sample_rate=audio.codec_context.sample_rate if audio else None,
            video_kbps=sizes[video.index] / 125 / seconds,
            audio_kbps=sizes[audio.index] / 125 / seconds if audio else None,
            has_open_gop=has_open_gop,
            is_fast_start=b"moov" in boxes and b"mdat" not in boxes[: boxes.index(b"moov")],
            has_edit_list=b"elst" in boxes,
        )


def _scan(container: InputContainer, video: av.VideoStream) -> tuple[Counter[int], bool]:
    """The bytes of each stream, and whether a group of pictures is open."""
    sizes: Counter[int] = Counter()
    has_open_gop, key_pts = False, None
    with suppress(*DEMUX_ERRORS):  # `Video` tells of a file that breaks off
        for packet in container.demux():
            sizes[packet.stream_index] += packet.size
            if packet.stream_index == video.index and packet.pts is not None:
                key_pts = packet.pts if packet.is_keyframe else key_pts
                # A frame shown before the key frame that it follows refers across it.
                has_open_gop |= key_pts is not None and packet.pts < key_pts
    return sizes, has_open_gop


def _boxes(file: BinaryIO, start: int, end: int, depth: int = 0) -> Iterator[bytes]:
    """The types of an MP4's boxes, in order. Other containers give nothing that matters."""
    for kind, first, last in mp4.children(file, start, end):
        yield kind
        if depth < len(CONTAINER_BOXES) and kind == CONTAINER_BOXES[depth]:
            yield from _boxes(file, first, last, depth + 1)
