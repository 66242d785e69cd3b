"""Sound as float samples, addressed by seconds.

A music file counts samples from its first. A video's sound follows its timestamps, from the first
displayed frame, so that it stays in step with the picture.
"""

from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from promovid import limits
from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.media.container import (
    claimed_seconds,
    keep_only,
    notice_damage,
    notice_early_end,
    open_container,
    packets,
    picture_stream,
    seek,
    sound_streams,
    unreadable,
)
from promovid.media.video import Video

RATE = 48_000
# Decoders need a run-up after a seek, and seeks can land late.
RUN_UP_SECONDS = 1.0
# Timestamps jitter by a few milliseconds; more than this is a real gap or overlap.
GAP_SECONDS = 0.03
# Resampling in pieces of this many samples costs far less than frame by frame.
BLOCK_SAMPLES = 1 << 15


def read_mono(path: Path, *, rate: int = 22_050) -> Floats:
    """All of a track, shape (samples,)."""
    blocks: list[Floats] = []
    count = 0
    with Sound(path) as sound:
        for position, block in sound.blocks(0, rate):
            if position + block.shape[1] > limits.MAX_MUSIC_SECONDS * rate or sound.is_too_long:
                hours = limits.MAX_MUSIC_SECONDS // 3600
                raise InputError(f"{path}: is longer than {hours} hours. Give a part of it.")
            mono = (block[0] + block[1])[max(count - position, 0) :] / 2
            blocks += [np.zeros(max(position - count, 0), np.float32), mono]
            count = max(count, position) + len(mono)
    if not count:
        raise unreadable(path, "no sound decodes")
    return np.concatenate(blocks)


class Sound:
    """One open sound track. `track` is its number from 0, or its language; else the default."""

    def __init__(self, path: Path, track: str | None = None) -> None:
        self._path, self._track = path, track
        self._open()
        self._is_fresh = True
        self.is_too_long = claimed_seconds(self._container) > limits.MAX_MUSIC_SECONDS
        self._origin: float | None = None
        if picture_stream(self._container):
            with Video(path, threads=1) as video:
                self._origin = video.origin

    def __enter__(self) -> "Sound":
        return self

    def __exit__(self, *exception: object) -> None:
        self._container.close()

    def read(self, start: float, count: int) -> Floats:
        """`count` stereo samples at `RATE`, shape (2, count); silent where the track has none."""
        samples = np.zeros((2, count), np.float32)
        first = round(start * RATE)
        for position, block in self.blocks(start, RATE):
            offset = position - first
            if offset >= count:
                break
            part = block[:, max(-offset, 0) : count - offset]
            samples[:, max(offset, 0) :][:, : part.shape[1]] = part
        return samples

    def blocks(self, start: float, rate: int) -> Iterator[tuple[int, Floats]]:
        """Stereo blocks from `start` or earlier, each with the position of its first sample."""
        for (_, time), run in groupby(self._frames(start), key=lambda pair: pair[0]):
            resampler = av.AudioResampler("fltp", "stereo", rate)
            position, is_early = round(time * rate), True
            for frame in chain(_gathered(frame for _, frame in run), [None]):
                seconds = frame.samples / frame.sample_rate if frame else 0
                if is_early := is_early and time + seconds < start - GAP_SECONDS:
                    time += seconds  # counted, but not worth resampling
                    position = round(time * rate)
                    continue
                for resampled in resampler.resample(frame):
                    yield position, np.nan_to_num(resampled.to_ndarray(), posinf=0, neginf=0)
                    position += resampled.samples

    def _open(self) -> None:
        self._container = open_container(self._path)
        self._stream = _choose_track(self._path, self._container, self._track)
        keep_only(self._container, self._stream)

    def _frames(self, start: float) -> Iterator[tuple[tuple[object, float], av.AudioFrame]]:
        """Decoded frames, each with the format and start time of its unbroken run."""
        self._seek(start)
        run: tuple[object, float] = (None, 0.0)
        expected, has_failed = 0.0, False
        for packet in chain(packets(self._container, self._stream), [None]):
            try:
                frames = self._stream.codec_context.decode(packet)
            except av.FFmpegError:
                has_failed = run[0] is not None  # before that, a seek landed inside a frame
                continue
            for frame in frames:
                if has_failed:  # errors at the very end are only tags, or padding
                    notice_damage(self._path)
                    has_failed = False
                time = expected
                if self._origin is not None and frame.pts is not None and self._stream.time_base:
                    time = float(frame.pts * self._stream.time_base) - self._origin
                form = (frame.format.name, frame.layout.name, frame.sample_rate)
                if form != run[0] or abs(time - expected) > GAP_SECONDS:
                    run, expected = (form, time), time
                expected += frame.samples / frame.sample_rate
                frame.pts = None
                yield run, frame
        if self._origin is None:
            notice_early_end(self._path, self._container, self._stream, expected)

    def _seek(self, start: float) -> None:
        is_fresh, self._is_fresh = self._is_fresh, False
        early = start - RUN_UP_SECONDS
        if self._origin is not None and early > 0 and seek(self._container, self._origin + early):
            return
        if not is_fresh:
            self._container.close()
            self._open()


def _gathered(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    queue = av.AudioFifo()
    for frame in frames:
        queue.write(frame)
        if queue.samples >= BLOCK_SAMPLES and (block := queue.read()):
            yield block
    if rest := queue.read():
        yield rest


def _choose_track(path: Path, container: InputContainer, track: str | None) -> av.AudioStream:
    readable = sound_streams(container)
    if not readable:
        raise InputError(f"{path}: has no sound that can be read. Give another file.")
    if track is None:
        return readable[0]
    streams = {n: stream for n, stream in enumerate(container.streams.audio) if stream in readable}
    for number, stream in streams.items():
        if track.lower() in (str(number), stream.language):
            return stream
    known = ", ".join(f"{n} ({s.language or 'und'})" for n, s in streams.items())
    raise InputError(
        f"{path}: has no readable audio track '{track}'. Give --audio-track one of: {known}."
    )
