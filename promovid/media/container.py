"""Opening sound and video files, and choosing their streams."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Discard, Disposition

from promovid.errors import InputError

# Playlists (HLS, DASH, concat) are absent on purpose: they make FFmpeg open other files and URLs.
FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,dv,gif,apng,rm,yuv4mpegpipe,ivf,"
    "mp3,wav,w64,flac,aac,ac3,eac3,dts,aiff,caf,amr,ape,wv,au"
)


def open_container(path: Path) -> InputContainer:
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the path.")
    try:
        return av.open(
            f"file:{path.absolute()}",
            metadata_errors="replace",
            container_options={"protocol_whitelist": "file", "format_whitelist": FORMATS},
        )
    except av.FFmpegError as error:
        raise unreadable(path, error.strerror) from error


def unreadable(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path}: cannot be read as a photo, video or sound ({cause}). "
        "It may be damaged or unfinished: save or copy it again."
    )


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    """The main moving picture. Cover art looks like a video stream too."""
    stills = Disposition.attached_pic | Disposition.still_image | Disposition.timed_thumbnails
    moving = [s for s in container.streams.video if not s.disposition & stills and s.codec_context]
    return max(moving, key=lambda s: bool(s.disposition & Disposition.default), default=None)


def keep_only(container: InputContainer, stream: av.stream.Stream) -> None:
    """Let the demuxer pass over the other streams without reading them."""
    for other in container.streams:
        if other is not stream:
            other.discard = Discard.all


def packets(container: InputContainer, stream: av.stream.Stream) -> "Iterator[av.Packet[Any]]":
    """A stream's packets, up to the end of the file or the place where it breaks off."""
    try:
        for packet in container.demux(stream):
            if packet.size:
                yield packet
    except av.FFmpegError:
        return


def drain(graph: av.filter.Graph) -> Iterator[Any]:
    """The frames that a filter graph has ready."""
    while True:
        try:
            yield graph.pull()
        except (av.BlockingIOError, av.EOFError):
            return
