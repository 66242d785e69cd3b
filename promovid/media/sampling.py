"""Reading a little of a long video: its packets' sizes, and chosen stretches of its frames."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid import cores
from promovid.arrays import Floats, Ints
from promovid.media.video import TIME_SLACK, Frame, Video
from promovid.span import Span


@dataclass(frozen=True)
class PacketIndex:
    """What is known of a video without decoding it, in display order."""

    times: Floats
    sizes: Ints  # bytes
    keys: Floats  # the times at which decoding can start

    def key_before(self, time: float) -> float:
        place = int(np.searchsorted(self.keys, time + TIME_SLACK))
        return float(self.keys[place - 1]) if place else 0.0


def index_packets(video: Video) -> PacketIndex:
    """Moves the video's read position."""
    table = video.packet_table(guess_times=True)
    order = np.argsort(table.times, kind="stable")
    shown = order[table.times[order] > -TIME_SLACK]
    times = table.times[shown].clip(0)
    return PacketIndex(times, table.sizes[shown].astype(np.int32), times[table.is_key[shown]])


def map_spans[T](
    path: Path,
    index: PacketIndex,
    spans: Sequence[Span],
    work: Callable[[Video, Span, Iterator[Frame]], T],
) -> list[T]:
    """`work` on the frames that appear in each span, on all cores, with results in order.

    Spans that share a key frame are read in one pass, so a very long GOP is decoded only once.
    """
    runs = _runs(index, spans)
    workers = max(min(cores.available(), len(runs)), 1)
    results: dict[Span, T] = {}
    own, stopped = threading.local(), threading.Event()

    def read(run: list[Span]) -> None:
        if not hasattr(own, "video"):
            own.video = videos.enter_context(Video(path, threads=cores.available() // workers))
        reader = _Reader(own.video.frames(run[0][0], run[-1][1]), stopped)
        for span in run:
            results[span] = work(own.video, span, reader.within(span))

    with ExitStack() as videos, ThreadPoolExecutor(workers) as pool:
        try:
            list(pool.map(read, runs))
        except BaseException:
            stopped.set()
            raise
    return [results[span] for span in spans]


class Stopped(Exception):
    """Raised inside `work` when another span has failed, so that no half result is kept."""


class _Reader:
    """Shares one pass over frames among spans that follow each other."""

    def __init__(self, frames: Iterator[Frame], stopped: threading.Event) -> None:
        self._frames, self._stopped = frames, stopped
        self._waiting: Frame | None = None

    def within(self, span: Span) -> Iterator[Frame]:
        while frame := self._waiting or next(self._frames, None):
            if self._stopped.is_set():
                raise Stopped
            self._waiting = frame if frame.time >= span[1] - TIME_SLACK else None
            if self._waiting:
                return
            if frame.time >= span[0] - TIME_SLACK:
                yield frame


def _runs(index: PacketIndex, spans: Sequence[Span]) -> list[list[Span]]:
    runs: list[list[Span]] = []
    for span in sorted(set(spans)):
        reached = runs[-1][-1][1] if runs else -1.0
        if index.key_before(span[0]) < reached - TIME_SLACK <= span[0]:
            runs[-1].append(span)
        else:
            runs.append([span])
    return runs
