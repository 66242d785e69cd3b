"""MPEG streams whose clock starts again partway: joined camcorder files, broadcasts and DVDs."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.container import InputContainer

JOINABLE_FORMATS = ("mpegts", "mpeg")
# PyAV can raise IndexError at the end of a file that gained a stream partway, as a DVD's does.
DEMUX_ERRORS = (av.FFmpegError, IndexError)
# Reading the clock at this many places spares an ordinary file from being read through.
PROBES = 64
# A stream's clock has been reset if it steps back or on by more seconds than these.
MAX_STEP_BACK, MAX_STEP_ON = 0.5, 10.0


@dataclass(frozen=True)
class Joins:
    """Times are seconds on one clock, which runs on through every recording."""

    starts: list[int]  # the byte at which each recording starts
    shifts: list[float]  # what to add to its timestamps
    keys: list[tuple[float, int]]  # each key frame's time and byte
    seconds: float

    def shifted(self, packets: Iterator[av.Packet[Any]]) -> Iterator[av.Packet[Any]]:
        shift = None
        for packet in packets:
            if packet.pos is not None:
                shift = self.shifts[bisect_right(self.starts, packet.pos) - 1]
            if shift is not None:
                ticks = round(shift / packet.time_base)
                packet.pts, packet.dts = (
                    None if stamp is None else stamp + ticks for stamp in (packet.pts, packet.dts)
                )
                yield packet

    def byte_before(self, time: float) -> int:
        index = bisect_right(self.keys, (time, math.inf))
        return self.keys[index - 1][1] if index > 1 else 0


class _Stamp(NamedTuple):
    byte: int
    stream: int
    decoded: float
    shown: float
    seconds: float
    is_picture: bool
    is_key: bool


def joins_of(container: InputContainer) -> Joins | None:
    if container.format.name not in JOINABLE_FORMATS or not container.streams.video:
        return None
    status = Path(container.name.removeprefix("file:")).stat()
    return _find(container.name, container.format.name, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=64)
def _find(name: str, form: str, size: int, modified_ns: int) -> Joins | None:
    with av.open(name, format=form) as container:
        if _runs_evenly(container, size):
            return None
        container.seek(0, unsupported_byte_offset=True)
        recordings = _recordings(sorted(_stamps(container), key=lambda stamp: stamp.byte))
    if len(recordings) < 2:
        return None
    starts = [0, *(stamps[0].byte for stamps in recordings[1:])]
    shifts, keys, spans = [], [], list[tuple[float, float]]()
    for stamps in recordings:
        pictures = [stamp for stamp in stamps if stamp.is_picture] or stamps
        first = min(stamp.shown for stamp in pictures)
        shift = spans[-1][1] - first if spans else 0
        shifts.append(shift)
        keys += [(stamp.shown + shift, stamp.byte) for stamp in pictures if stamp.is_key]
        spans.append((first + shift, max(s.shown + s.seconds for s in pictures) + shift))
    return Joins(starts, shifts, keys, spans[-1][1] - spans[0][0])


def _runs_evenly(container: InputContainer, size: int) -> bool:
    times = []
    for probe in range(PROBES):
        container.seek(size * probe // PROBES, unsupported_byte_offset=True)
        if stamp := next((s for s in _stamps(container) if s.is_picture), None):
            times.append(stamp.decoded)
    steps = np.diff(times)
    if not len(steps):
        return True
    # A quiet scene takes far fewer bytes a second than a busy one.
    return bool(steps.min() > -MAX_STEP_BACK and steps.max() < MAX_STEP_ON * (1 + np.median(steps)))


def _stamps(container: InputContainer) -> Iterator[_Stamp]:
    latest: dict[
        int, int
    ] = {}  # frames that share a packet of the stream have no place of their own
    with suppress(*DEMUX_ERRORS):
        for packet in container.demux(container.streams.video[0], *container.streams.audio):
            index, tick = packet.stream_index, float(packet.time_base or 0)
            if packet.pos is not None:
                latest[index] = packet.pos
            if packet.dts is not None and index in latest:
                shown = packet.dts if packet.pts is None else packet.pts
                times = packet.dts * tick, shown * tick, (packet.duration or 0) * tick
                is_picture = container.streams[index].type == "video"
                yield _Stamp(latest[index], index, *times, is_picture, packet.is_keyframe)


def _recordings(stamps: list[_Stamp]) -> list[list[_Stamp]]:
    recordings: list[list[_Stamp]] = [[]]
    clocks: dict[int, float] = {}
    for stamp in stamps:
        step = stamp.decoded - clocks.get(stamp.stream, stamp.decoded)
        # Sound may well pause while the picture goes on.
        if (
            step < -MAX_STEP_BACK
            or stamp.decoded - max(clocks.values(), default=math.inf) > MAX_STEP_ON
        ):
            recordings.append([])
            clocks = {}
        clocks[stamp.stream] = stamp.decoded
        recordings[-1].append(stamp)
    return recordings
