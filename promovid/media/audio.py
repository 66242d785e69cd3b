"""Sound as float samples, addressed by seconds.

A music file counts samples from its first. A video's sound follows its timestamps, from the first
displayed frame, so that it stays in step with the picture.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, groupby, repeat
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from promovid import limits
from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.media.channels import centre_foremost, downmixed
from promovid.media.container import (
    claimed_seconds,
    keep_only,
    notice_damage,
    notice_early_end,
    open_container,
    packets,
    picture_stream,
    seek,
    unreadable,
)
from promovid.media.tracks import Part, choose_track
from promovid.media.video import Video

RATE = 48_000
# Decoders need a run-up after a seek, and seeks can land late.
RUN_UP_SECONDS = 1.0
# Timestamps jitter by a few milliseconds; more than this is a real gap or overlap.
GAP_SECONDS = 0.03
# Resampling in pieces of this many samples costs far less than frame by frame.
BLOCK_SAMPLES = 1 << 15


def mono_blocks(path: Path, *, rate: int) -> Iterator[Floats]:
    """All of a track, in pieces of shape (samples,)."""
    count = 0
    with Audio(path) as sound:
        for left, right in sound.blocks(0, rate):
            count += len(left)
            if max(count / rate, sound.claimed_seconds) > limits.MAX_MUSIC_SECONDS:
                hours = limits.MAX_MUSIC_SECONDS // 3600
                raise InputError(f"{path}: is longer than {hours} hours. Give a part of it.")
            yield (left + right) / 2
    if not count:
        raise unreadable(path, "no sound decodes")


def mono_excerpts(path: Path, *, rate: int, count: int, seconds: float) -> list[Floats]:
    """Up to `count` excerpts spread over a track, without decoding the rest. All of a short one."""
    length, excerpts = round(seconds * rate), []
    with Audio(path, by_timestamps=True) as sound:
        step = max((sound.claimed_seconds - seconds) / (count - 1), seconds)
        for number in range(count):
            stereo = np.hstack([_silence(0), *_first(length, sound.blocks(number * step, rate))])
            excerpts.append(stereo.mean(axis=0))
    return [excerpt for excerpt in excerpts if len(excerpt)]


class Audio:
    """One open sound track. `track` is its number from 0, or its language; else the default.

    `by_timestamps` lets a music file be sought in as a video is, which is quick but less exact.
    `dialogue` favours the centre of a surround mix, for a listener who wants only the words.
    """

    def __init__(
        self,
        path: Path,
        track: str | None = None,
        *,
        by_timestamps: bool = False,
        dialogue: bool = False,
    ) -> None:
        with ExitStack() as on_failure:
            container = on_failure.enter_context(open_container(path))
            chosen = choose_track(path, container, track)
            self.claimed_seconds = claimed_seconds(container)
            origin = (container.start_time or 0) / av.time_base if by_timestamps else None
            if picture_stream(container):
                with Video(path, threads=1) as video:
                    origin = video.origin
            on_failure.pop_all()
        first, *others = chosen.parts
        self._readers = [_Reader(path, first, origin, dialogue, container)]
        self._readers += [_Reader(path, part, origin, dialogue) for part in others]

    def __enter__(self) -> Audio:
        return self

    def __exit__(self, *exception: object) -> None:
        for reader in self._readers:
            reader.close()

    def stretch(self, start: float, count: int, *, rate: int = RATE) -> Iterator[Floats]:
        """`count` stereo samples, in blocks; silent where the track has none."""
        return _first(count, chain(self.blocks(start, rate), map(_silence, repeat(BLOCK_SAMPLES))))

    def blocks(self, start: float, rate: int) -> Iterator[Floats]:
        """Stereo blocks that follow each other from `start` to the track's end."""
        parts = [_gapless(each.blocks(start, rate), round(start * rate)) for each in self._readers]
        return parts[0] if len(parts) == 1 else _summed(parts)


class _Reader:
    """One stream, as stereo. `origin` is the first picture's time, if the file has pictures."""

    def __init__(
        self,
        path: Path,
        part: Part,
        origin: float | None,
        dialogue: bool,
        container: InputContainer | None = None,
    ) -> None:
        self._path, self._part, self._origin = path, part, origin
        self._downmixed = centre_foremost if dialogue else downmixed
        self._unread = container
        self._opened = ExitStack()
        if container:
            self._opened.enter_context(container)

    def close(self) -> None:
        self._opened.close()

    def blocks(self, start: float, rate: int) -> Iterator[tuple[int, Floats]]:
        """Blocks from `start` or earlier, each with the position of its first sample."""
        for (_, time), run in groupby(self._frames(start), key=lambda pair: pair[0]):
            resampler = av.AudioResampler("fltp", "stereo", rate)
            position, is_early = round(time * rate), True
            for frame in chain(_gathered(frame for _, frame in run), [None]):
                seconds = frame.samples / frame.sample_rate if frame else 0
                if is_early := is_early and time + seconds < start - GAP_SECONDS:
                    time += seconds  # counted, but not worth resampling
                    position = round(time * rate)
                    continue
                stereo = frame and self._downmixed(frame, self._part.roles)
                for resampled in resampler.resample(stereo):
                    samples = np.asarray(resampled.to_ndarray(), np.float32)
                    yield position, np.nan_to_num(samples, posinf=0, neginf=0)
                    position += resampled.samples

    def _frames(self, start: float) -> Iterator[tuple[tuple[object, float], av.AudioFrame]]:
        """Decoded frames, each with the format and start time of its unbroken run."""
        container, stream = self._opened_at(start - RUN_UP_SECONDS)
        run: tuple[object, float] = (None, 0.0)
        expected, has_failed = 0.0, False
        tick = float(stream.time_base or 0)  # a fraction would cost half as much as decoding
        for packet in chain(packets(container, stream), [None]):
            try:
                frames = stream.codec_context.decode(packet)
            except av.FFmpegError:
                # A joined MP3 has a tag inside it, and at first a seek may land in a frame.
                is_tag = packet is not None and b"ID3" in bytes(packet)
                has_failed = run[0] is not None and not is_tag
                continue
            for frame in frames:
                if has_failed:  # errors at the very end are only tags, or padding
                    notice_damage(self._path)
                    has_failed = False
                time = expected
                if self._origin is not None and frame.pts is not None and tick:
                    time = frame.pts * tick - self._origin
                form = (frame.format.name, frame.layout.name, frame.sample_rate)
                if form != run[0] or abs(time - expected) > GAP_SECONDS:
                    run, expected = (form, time), time
                expected += frame.samples / frame.sample_rate
                frame.pts = None
                yield run, frame
        if self._origin is None:
            notice_early_end(self._path, container, stream, expected)

    def _opened_at(self, time: float) -> tuple[InputContainer, av.AudioStream]:
        """A container that has not passed `time`, opened anew if it has been read."""
        container, self._unread = self._unread, None
        if not container:
            self.close()
            container = self._opened.enter_context(open_container(self._path))
        stream = next(s for s in container.streams.audio if s.index == self._part.index)
        keep_only(container, stream)
        if self._origin is not None and time > 0:
            seek(container, self._origin + time)
        return container, stream


def _gathered(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    queue = av.AudioFifo()
    for frame in frames:
        queue.write(frame)
        if queue.samples >= BLOCK_SAMPLES and (block := queue.read()):
            yield block
    if rest := queue.read():
        yield rest


def _gapless(blocks: Iterator[tuple[int, Floats]], position: int) -> Iterator[Floats]:
    """From `position` on, with silence in the gaps and without the overlaps."""
    for first, block in blocks:
        for silent in range(position, first, BLOCK_SAMPLES):
            yield _silence(min(first - silent, BLOCK_SAMPLES))
        if (new := block[:, max(position - first, 0) :]).size:
            yield new
        position = max(position, first + block.shape[1])


def _summed(parts: list[Iterator[Floats]]) -> Iterator[Floats]:
    """Streams played together, though their blocks and their lengths differ."""
    held = {part: _silence(0) for part in parts}
    while True:
        held = {part: rest if rest.size else next(part, rest) for part, rest in held.items()}
        if not (sounding := [block for block in held.values() if block.size]):
            return
        count = min(block.shape[1] for block in sounding)
        yield np.sum([block[:, :count] for block in sounding], axis=0)
        held = {part: block[:, count:] for part, block in held.items()}


def _first(count: int, blocks: Iterator[Floats]) -> Iterator[Floats]:
    """The first `count` samples of `blocks`."""
    while count > 0 and (block := next(blocks, None)) is not None:
        yield block[:, :count]
        count -= block.shape[1]


def _silence(count: int) -> Floats:
    return np.zeros((2, count), np.float32)
