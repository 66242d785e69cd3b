"""Facts about how a finished file is put together, as platforms see it."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from promovid.media.container import open_container, picture_stream

CONTAINER_BOXES = (b"moov", b"trak", b"edts")


@dataclass(frozen=True)
class Delivery:
    megabytes: float
    codecs: str
    video_kbps: float
    audio_kbps: float | None
    has_open_gop: bool
    is_fast_start: bool
    has_edit_list: bool


def inspect_delivery(path: Path, seconds: float) -> Delivery:
    sizes: dict[int, int] = {}
    has_open_gop, key_pts = False, None
    with open_container(path) as container:
        video = picture_stream(container)
        audio = container.streams.best("audio")
        assert video is not None
        for packet in container.demux():
            sizes[packet.stream_index] = sizes.get(packet.stream_index, 0) + packet.size
            if packet.stream_index == video.index and packet.pts is not None:
                key_pts = packet.pts if packet.is_keyframe else key_pts
                # A frame shown before the key frame that it follows refers across it.
                has_open_gop |= key_pts is not None and packet.pts < key_pts
        codecs = f"{video.codec_context.name} {video.profile or ''}".strip()
        if audio and audio.codec_context:
            codecs += f", {audio.codec_context.name} {getattr(audio, 'sample_rate', 0)} Hz"
        video_bytes, audio_bytes = sizes[video.index], audio and sizes.get(audio.index, 0)
    size = path.stat().st_size
    with path.open("rb") as file:
        boxes = list(_boxes(file, size))
    return Delivery(
        megabytes=size / 1e6,
        codecs=codecs,
        video_kbps=video_bytes / 125 / seconds,
        audio_kbps=audio_bytes / 125 / seconds if isinstance(audio_bytes, int) else None,
        has_open_gop=has_open_gop,
        is_fast_start=b"moov" in boxes and b"mdat" not in boxes[: boxes.index(b"moov")],
        has_edit_list=b"elst" in boxes,
    )


def _boxes(file: BinaryIO, end: int, depth: int = 0) -> Iterator[bytes]:
    """The types of an MP4's boxes, in order. Other containers give nothing that matters."""
    while (start := file.tell()) + 16 <= end:
        size, kind, long_size = struct.unpack(">I4sQ", file.read(16))
        size, header = (long_size, 16) if size == 1 else (size or end - start, 8)
        if size < header:
            return
        yield kind
        if depth < len(CONTAINER_BOXES) and kind == CONTAINER_BOXES[depth]:
            file.seek(start + header)
            yield from _boxes(file, min(start + size, end), depth + 1)
        file.seek(min(start + size, end))
