"""QuickTime movies for an editing program."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av

from promovid import cores
from promovid.errors import PromovidError
from promovid.formats.plan import Plan
from promovid.media.convert import BT709, LIMITED_RANGE
from promovid.media.provenance import SIGNATURE


class Codec(NamedTuple):
    name: str
    pixels: str
    options: dict[str, str]


# Of FFmpeg's two ProRes encoders, this one is four times as fast.
PRORES_422 = Codec("prores_aw", "yuv422p10le", {"profile": "2"})
PRORES_4444 = Codec("prores_aw", "yuva444p10le", {"profile": "4"})
# For photos, on which ProRes takes three times as long and seven times the room. Short groups
# without B-frames keep it quick to scrub.
H264 = Codec("libx264", "yuv420p", {"preset": "superfast", "crf": "14", "g": "12", "bf": "0"})


def write_movie(path: Path, plan: Plan, frames: Iterable[av.VideoFrame], codec: Codec) -> None:
    """A frame that is the very object of the one before is not compressed again, if it can be."""
    try:
        with av.open(f"file:{path.absolute()}", "w", "mov") as movie:
            movie.metadata["comment"] = SIGNATURE
            stream = _add_stream(movie, plan, codec)
            for packet in _packets(stream, frames, 1 / plan.fps):
                packet.stream, packet.duration = stream, 1
                movie.mux(packet)
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise PromovidError(f"{path.name}: encoding failed ({error.strerror}).") from error


def _add_stream(movie: av.container.OutputContainer, plan: Plan, codec: Codec) -> av.VideoStream:
    stream = movie.add_stream(codec.name, plan.fps, dict(codec.options))
    assert isinstance(stream, av.VideoStream)
    context = stream.codec_context
    context.width, context.height = plan.width, plan.height
    context.pix_fmt, context.time_base = codec.pixels, 1 / plan.fps
    context.sample_aspect_ratio = Fraction(1)
    context.colorspace = context.color_primaries = context.color_trc = BT709
    context.color_range = LIMITED_RANGE
    # With threads, ProRes would hand a frame back late, when its repeats are due already.
    context.thread_type, context.thread_count = "FRAME", cores.available() if codec is H264 else 1
    return stream


def _packets(
    stream: av.VideoStream, frames: Iterable[av.VideoFrame], time_base: Fraction
) -> Iterator[av.Packet[Any]]:
    last, stored = None, b""
    for number, frame in enumerate(frames):
        if frame is last and stream.codec_context.codec.intra_only:
            packet: av.Packet[Any] = av.Packet(stored)
            packet.pts = packet.dts = number
            packet.time_base, packet.is_keyframe = time_base, True
            yield packet
            continue
        frame.colorspace = frame.color_primaries = frame.color_trc = BT709
        last, frame.color_range, frame.pts = frame, LIMITED_RANGE, number
        for packet in stream.encode(frame):
            stored = bytes(packet)
            yield packet
    yield from stream.encode()
