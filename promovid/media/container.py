"""Opening sound and video files, and choosing their streams."""

import errno
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import av.filter
from av.container import InputContainer
from av.stream import Discard, Disposition

from promovid import progress
from promovid.errors import InputError, not_found
from promovid.media import foreign
from promovid.media.headers import header_of
from promovid.media.joins import DEMUX_ERRORS, joins_of

# Playlists (HLS, DASH, concat) are absent on purpose: they make FFmpeg open other files and URLs.
FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,dv,gif,apng,rm,yuv4mpegpipe,ivf,"
    "nut,wtv,gxf,dnxhd,m4v,"
    "mp3,wav,w64,flac,aac,ac3,eac3,dts,aiff,caf,amr,ape,wv,au,"
    "tta,tak,mpc,mpc8,dsf,truehd,mlp,dtshd,loas,oma,xwma,voc,sox,ircam"
)
ASF_PROTECTION = "ASF_Protection_Type"
NOT_UTF8 = re.compile("[\udc80-\udcff]")  # how PyAV gives such bytes
# Whole files miss their header's length by a frame or two.
MISSING_SECONDS = 0.5


def open_container(path: Path) -> InputContainer:
    if not path.is_file():
        raise not_found(path)
    try:
        container = av.open(
            f"file:{path.absolute()}",
            container_options={"protocol_whitelist": "file", "format_whitelist": FORMATS},
        )
    except av.FFmpegError as error:
        raise _unopened(path, error) from error
    if kind := _locked_kind(path, container):
        container.close()
        raise foreign.refusal(path, kind)
    return container


def _unopened(path: Path, error: av.FFmpegError) -> InputError:
    if isinstance(error, PermissionError):
        return InputError(f"{path}: cannot be read ({error.strerror}). Check its permissions.")
    is_off_the_list = error.errno == errno.EINVAL  # how FFmpeg refuses a format that it knows
    if kind := foreign.kind_of(path, is_off_the_list=is_off_the_list):
        return foreign.refusal(path, kind)
    return unreadable(path, "not a known format" if is_off_the_list else error.strerror)


def _locked_kind(path: Path, container: InputContainer) -> foreign.Kind | None:
    """FFmpeg opens an encrypted file as any other, and then decodes noise or nothing."""
    streams = [*container.streams.video[:1], *container.streams.audio[:1]]
    headers = [header_of(path, stream) for stream in streams]
    if ASF_PROTECTION in container.metadata or any(header.is_encrypted for header in headers):
        return foreign.ENCRYPTED
    if streams and not picture_stream(container) and not sound_streams(container):
        lacking = (h for s, h in zip(streams, headers, strict=True) if not s.codec_context)
        return next((foreign.undecodable(header.codec) for header in lacking), None)
    return None


def unreadable(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path}: cannot be read as a photo, video or sound ({cause}). "
        "It may be damaged or unfinished: save or copy it again."
    )


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    """The main moving picture, of those that can be decoded."""
    readable = [stream for stream in moving_streams(container) if stream.codec_context]
    return max(readable, key=lambda s: bool(s.disposition & Disposition.default), default=None)


def moving_streams(container: InputContainer) -> list[av.VideoStream]:
    """Whether they can be decoded or not. Cover art looks like a video stream too."""
    stills = Disposition.attached_pic | Disposition.still_image | Disposition.timed_thumbnails
    return [stream for stream in container.streams.video if not stream.disposition & stills]


def sound_streams(container: InputContainer) -> list[av.AudioStream]:
    """The tracks that can be decoded, the default first. An iPhone's spatial audio cannot be."""
    best = container.streams.best("audio")
    readable = [stream for stream in container.streams.audio if stream.codec_context]
    return sorted(readable, key=lambda stream: stream is not best)


def tags_of(owner: InputContainer | av.stream.Stream) -> dict[str, str]:
    """By lower-case name. A tag that is not UTF-8 is left out, since its encoding is unknown."""
    tags = owner.metadata.items()
    return {key.lower(): text for key, text in tags if not NOT_UTF8.search(key + text)}


def notice_damage(path: Path) -> None:
    progress.notice(
        f"{path}: is damaged in places, which are passed over. Copy it again if you can."
    )


def notice_early_end(
    path: Path, container: InputContainer, stream: av.stream.Stream, seconds: float
) -> None:
    """Tell of a stream that ends, after `seconds`, well before its header says."""
    promised = _promised_seconds(container, stream)
    if promised - seconds > MISSING_SECONDS:
        progress.notice(
            f"{path}: breaks off at {seconds:.1f} s of {promised:.1f} s, and only that part is "
            "used. Copy or download it again for the rest."
        )


def _promised_seconds(container: InputContainer, stream: av.stream.Stream) -> float:
    """0 where the header has no length, and FFmpeg's is a guess from the bit rate."""
    name, tick = container.format.name, float(stream.time_base or 0)
    if name.startswith("matroska"):
        tags = (text for key, text in stream.metadata.items() if key == "DURATION")
        if clock := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", next(tags, "")):
            end = int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])
            return end - (stream.start_time or 0) * tick
        return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0
    if name == "avi" and stream.type == "video":
        return stream.frames * tick
    # Only an MP3 with a length header also says how much to skip at its start.
    if name.startswith(("mov", "flac")) or (name == "mp3" and stream.start_time):
        return (stream.duration or 0) * tick
    return 0


def keep_only(container: InputContainer, stream: av.stream.Stream) -> None:
    """Let the demuxer pass over the other streams without reading them."""
    for other in container.streams:
        if other is not stream:
            other.discard = Discard.all


def packets(container: InputContainer, stream: av.stream.Stream) -> Iterator[av.Packet[Any]]:
    """A stream's packets, up to the end of the file or the place where it breaks off."""
    whole = (packet for packet in container.demux(stream) if packet.size)
    try:
        yield from joins.shifted(whole) if (joins := joins_of(container)) else whole
    except DEMUX_ERRORS:
        return


def claimed_seconds(container: InputContainer) -> float:
    """The length that a file states, sound included; 0 if it states none."""
    joins = joins_of(container)
    return joins.seconds if joins else (container.duration or 0) / av.time_base


def seek(container: InputContainer, time: float, stream: av.stream.Stream | None = None) -> bool:
    """Go to a key frame at or before `time` on the file's clock. False if there is no index."""
    try:
        if joins := joins_of(container):
            container.seek(joins.byte_before(time), unsupported_byte_offset=True)
        elif stream and stream.time_base:
            container.seek(int(time / stream.time_base), stream=stream)
        else:
            container.seek(int(time * av.time_base))
    except av.FFmpegError:
        return False
    return True


def drain(graph: av.filter.Graph) -> Iterator[Any]:
    """The frames that a filter graph has ready."""
    while True:
        try:
            yield graph.pull()
        except av.BlockingIOError, av.EOFError:
            return
