"""A video's pictures, addressed by seconds from its first displayed frame."""

import math
from collections.abc import Container, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import av
import numpy as np

from promovid import cores, limits
from promovid.arrays import Flags, Floats, Ints
from promovid.errors import InputError
from promovid.geometry import size_within
from promovid.media import foreign
from promovid.media.container import (
    claimed_seconds,
    keep_only,
    moving_streams,
    notice_damage,
    notice_early_end,
    open_container,
    packets,
    picture_stream,
    seek,
    sound_streams,
    tags_of,
    unreadable,
)
from promovid.media.convert import Converter, Size, deinterlaced, retag
from promovid.media.framing import framing_of
from promovid.media.headers import header_of
from promovid.media.rate import FALLBACK_FPS, real_rate
from promovid.media.ratios import fraction
from promovid.media.viewing import special_kind

# Matroska rounds timestamps to a millisecond, and so do people who write plans.
TIME_SLACK = 0.0011
FIRST_REWIND_SECONDS = 1.0
# No interlaced video has more frames a second. A higher rate may count its fields.
MAX_INTERLACED_FPS = 31
# FFmpeg's own VP8 and VP9 decoders drop a WebM's transparency.
ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}


class Frame(NamedTuple):
    time: float
    image: av.VideoFrame


class PacketTable(NamedTuple):
    """A video's compressed frames, in the order of decoding. A missing time is NaN."""

    times: Floats
    sizes: Ints
    is_key: Flags


class Video:
    """An open video file. `width` and `height` are as displayed: upright, with square pixels.

    `frames` gives decoded frames, and `convert` makes pictures of those that are wanted.
    A `rough` video's frames are neither deblocked nor deinterlaced: they do for thumbnails.
    """

    def __init__(self, path: Path, *, threads: int | None = None, rough: bool = False) -> None:
        self.path = path
        self._rough, self._is_damaged, self._is_unsupported = rough, False, False
        self._threads = threads or cores.available()
        self._decoder_name: str | None = None
        self._open()
        try:
            self._describe()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    @cached_property
    def convert(self) -> Converter:
        """Video that needs a special player is refused only here, so its sound still serves."""
        if self._special_kind:
            raise foreign.refusal(self.path, self._special_kind)
        return Converter(self._framing)

    @property
    def width(self) -> int:
        return self.convert.size[0]

    @property
    def height(self) -> int:
        return self.convert.size[1]

    @cached_property
    def fps(self) -> Fraction:
        """The rate that the file states, or an ordinary one near the real one if that is false."""
        with open_container(self.path) as container:
            stream = container.streams[self._stream_index]
            keep_only(container, stream)
            stamps = (packet.dts for packet in packets(container, stream))
            times = (math.nan if stamp is None else self._span(stamp) for stamp in stamps)
            rate = real_rate(self._stated_fps, times, float(self._tick))
        may_count_fields = self._is_interlaced and rate > MAX_INTERLACED_FPS
        return rate / 2 if may_count_fields and self._frame_seconds() * rate > 1.5 else rate

    def size_within(self, longest_side: int) -> Size:
        return size_within((self.width, self.height), longest_side)

    @cached_property
    def duration(self) -> float:
        """Where the picture really ends: headers lack it, count the sound, or outlive a download.

        It moves the read position, so ask before `frames`.
        """
        claimed = claimed_seconds(self._container)
        for start in (claimed - FIRST_REWIND_SECONDS, 0):
            self._seek(start)
            ends = [
                self._seconds(stamp) + (self._span(packet.duration) or float(1 / self.fps))
                for packet in packets(self._container, self._stream)
                if (stamp := _any_stamp(packet)) is not None
            ]
            if ends:
                notice_early_end(self.path, self._container, self._stream, max(ends))
                return round(max(ends), 6)
        raise unreadable(self.path, "its frames have no times")

    def packet_table(self, *, guess_times: bool = False) -> PacketTable:
        """Reads the whole file, decodes nothing, and moves the read position.

        With `guess_times`, the time of decoding stands in for a missing time of display.
        """
        self._seek(0)
        rows: Any = np.fromiter(
            (
                (math.nan if stamp is None else self._seconds(stamp), p.size, p.is_keyframe)
                for p in packets(self._container, self._stream)
                for stamp in [_any_stamp(p) if guess_times else p.pts]
            ),
            np.dtype((float, 3)),
        )
        return PacketTable(rows[:, 0], rows[:, 1].astype(int), rows[:, 2] > 0)

    def frames(
        self, start: float = 0, end: float = math.inf, *, spare: Container[float] = ()
    ) -> Iterator[Frame]:
        """The frame on screen at `start`, then each that appears before `end`.

        A frame whose time in `packet_table` is in `spare` is left out, unless others are decoded
        from it. Name key frames only where every frame is one.
        """
        rewind = 0.0
        while True:
            self._seek(start - rewind)
            images = self._decoded(needed_from=start, spare=spare)
            frames = self._timed(images if self._rough else deinterlaced(images))
            shown = next(frames, None)
            # A seek can land late, in MPEG-TS or an open GOP.
            if rewind >= start or (shown and shown.time <= start + TIME_SLACK):
                break
            rewind = rewind * 2 or FIRST_REWIND_SECONDS
        if shown is None:
            return
        for frame in frames:
            if frame.time > start + TIME_SLACK:
                frames = chain([frame], frames)
                break
            shown = frame
        yield shown
        for frame in frames:
            if frame.time >= end - TIME_SLACK:
                return
            yield frame

    def _open(self) -> None:
        self._container = open_container(self.path)
        stream = picture_stream(self._container)
        if stream is None:
            with self._container:
                for moving in moving_streams(self._container):
                    kind = foreign.undecodable(header_of(self.path, moving).codec)
                    raise foreign.refusal(self.path, kind)
            raise InputError(f"{self.path}: has no picture. Give a video file.")
        self._stream, self._stream_index = stream, stream.index
        self._tick = fraction(stream.time_base)
        keep_only(self._container, stream)
        self._codec = self._decoder()
        # AVI stores no display times, and those that FFmpeg makes up for H.264 are out of order.
        self._is_unstamped = (
            self._container.format.name == "avi"
            and self._codec.name in ("h264", "hevc")
            and self._codec.has_b_frames
        )
        self._at_start = True

    def _decoder(self) -> av.VideoCodecContext:
        codec = self._stream.codec_context
        if self._decoder_name:
            codec = cast(av.VideoCodecContext, av.CodecContext.create(self._decoder_name, "r"))
        codec.flags |= av.codec.context.Flags.unaligned  # or a crop at the left is not applied
        codec.thread_type = "AUTO"
        codec.thread_count = self._threads
        if self._rough:
            codec.options["skip_loop_filter"] = "all"
        return codec

    def _describe(self) -> None:
        stream, container = self._stream, self._container
        if stream.codec_context.width * stream.codec_context.height > limits.MAX_VIDEO_PIXELS:
            raise InputError(f"{self.path}: is larger than 8K. Scale it down.")
        if claimed_seconds(container) > limits.MAX_SOURCE_SECONDS:
            hours = limits.MAX_SOURCE_SECONDS // 3600
            raise InputError(f"{self.path}: is longer than {hours} hours. Give a part of it.")
        self._stated_fps = fraction(stream.guessed_rate or stream.average_rate or FALLBACK_FPS)
        self._header = header_of(self.path, stream)
        self.tags = tags_of(container)
        tags = (*map(tags_of, container.streams), self.tags)
        self.timecode = next((each["timecode"] for each in tags if "timecode" in each), None)
        self.has_sound = bool(sound_streams(container))
        self._lag: int | None = None
        first = next(self._decoded(), None)
        if first is None and self._is_unsupported:
            variant = f"{self._codec.name} {self._codec.profile or ''}".strip()
            raise foreign.refusal(self.path, foreign.undecodable(variant))
        if first is None:
            raise unreadable(self.path, "no frame decodes")
        self._is_interlaced, self.origin = first.interlaced_frame, self._span(first.pts)
        self._framing = framing_of(first, stream, self._header)
        self._special_kind = special_kind(first, stream, self._header)
        # Only now: a decoder of our own knows nothing of what the container states.
        self._decoder_name = _alpha_decoder(stream)
        if self._decoder_name:
            self._codec = self._decoder()

    def _frame_seconds(self) -> float:
        """How long the first frames last once they are decoded, and their fields woven."""
        with Video(self.path, threads=1, rough=True) as again:
            again._seek(0)
            times = [self._span(image.pts) for image in islice(again._decoded(), 4)]
        return float(np.median(np.diff(times))) if len(times) > 1 else 0

    def _span(self, ticks: int | None) -> float:
        return (ticks or 0) * self._tick.numerator / self._tick.denominator

    def _seconds(self, ticks: int) -> float:
        return round(self._span(ticks) - self.origin, 6)

    def _seek(self, seconds: float) -> None:
        if seconds > 0 and seek(self._container, seconds + self.origin + TIME_SLACK, self._stream):
            self._codec.flush_buffers()
        elif not self._at_start:  # a seek to zero can skip frames that an edit list relies on
            self.close()
            self._open()
        self._at_start = False

    def _decoded(
        self, needed_from: float = 0, spare: Container[float] = ()
    ) -> Iterator[av.VideoFrame]:
        """Decode from the read position, passing over damage and over frames that nothing needs."""
        self._at_start = False
        if self._is_unstamped:
            return self._restamped(self._decode(packets(self._container, self._stream)))
        return self._decode(self._needed(needed_from, spare))

    def _needed(self, needed_from: float, spare: Container[float]) -> Iterator[av.Packet[Any]]:
        """The packets to decode, with the decoder told for each whether it may skip it."""
        codec = self._codec
        codec.skip_frame = "DEFAULT"
        newest_early = -math.inf
        for packet in packets(self._container, self._stream):
            if (needed_from > 0 or spare) and packet.pts is not None:
                time = self._seconds(packet.pts)
                if time in spare and packet.is_keyframe:
                    continue
                # A frame that is replaced before `needed_from` matters only as a reference.
                codec.skip_frame = "NONREF" if time < newest_early or time in spare else "DEFAULT"
                if time <= needed_from:
                    newest_early = max(newest_early, time)
            yield packet

    def _decode(self, coded: Iterator[av.Packet[Any]]) -> Iterator[av.VideoFrame]:
        has_begun = False  # until then, errors come from where a seek landed
        for packet in chain(coded, [None]):
            try:
                frames = self._codec.decode(packet)
            except av.FFmpegError as error:
                self._is_unsupported |= isinstance(error, av.PatchWelcomeError)
                self._report(has_begun)
                continue
            for frame in frames:
                self._report(has_begun and frame.is_corrupt)
                has_begun = True
                frame.time_base = self._stream.time_base
                retag(frame, self._header.colour)
                yield frame

    def _report(self, is_damaged: bool) -> None:
        if is_damaged and not self._is_damaged:
            self._is_damaged = True
            notice_damage(self.path)

    def _restamped(self, images: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
        """Time each frame by the packet that released it, which is a fixed number later."""
        previous = None
        for image in images:
            if image.dts is not None:
                self._lag = (image.pts or 0) - image.dts if self._lag is None else self._lag
                image.pts = image.dts + self._lag
            elif previous is not None:
                image.pts = previous + round(1 / (self._stated_fps * self._tick))
            previous = image.pts
            yield image

    def _timed(self, images: Iterator[av.VideoFrame]) -> Iterator[Frame]:
        time = -math.inf
        for image in images:
            stamped = -math.inf if image.pts is None else self._seconds(image.pts)
            # A missing or backward timestamp still belongs to the next frame.
            time = stamped if stamped > time else max(time + float(1 / self.fps), 0)
            yield Frame(round(time, 6), image)


def _any_stamp(packet: av.Packet[Any]) -> int | None:
    return packet.dts if packet.pts is None else packet.pts


def _alpha_decoder(stream: av.VideoStream) -> str | None:
    has_alpha = any(
        key.lower() == "alpha_mode" and on == "1" for key, on in stream.metadata.items()
    )
    return ALPHA_DECODERS.get(stream.codec_context.name) if has_alpha else None
