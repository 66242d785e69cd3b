"""Thumbnails of a whole video, for less than it costs to decode it.

Frames that no other frame needs are left out, except where packet sizes hint at a change. Nothing
is deblocked, and runs of whole GOPs are decoded side by side.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby, pairwise

import numpy as np

from promovid import cores
from promovid.arrays import Flags, Floats, Pixels
from promovid.media.convert import Size
from promovid.media.video import PacketTable, Video

Thumbnail = tuple[float, Pixels]

# Long enough that opening the file and seeking cost little.
PART_SECONDS = 20
# A part waits in memory for its turn. Longer GOPs than this are streamed by one decoder.
MAX_PART_FRAMES = 3000
# Each decoder holds its reference frames: some 40 MB at 1080p.
MAX_DECODERS = 8
# Below this rate no frame is spared: motion between the rest would look like a cut.
MIN_SPARING_FPS = 20
MAX_SPARED_RUN = 3
# In a longer GOP, going back for one frame costs more than sparing saves.
MAX_SPARING_GOP_FRAMES = 600
# A predicted frame that spans a cut is far larger than the last few. Decoding its B-frames at once
# costs a frame or two, where going back for them costs half a GOP.
SIZE_JUMP = 2.0
SIZES_COMPARED = 3


class Skim:
    """Reads `video`, which should be `rough`, and opens its file again for each part."""

    def __init__(self, video: Video, size: Size) -> None:
        self._video, self._size = video, size
        table = video.packet_table()
        keys = table.times[table.is_key]
        # Where times are missing or start again, they do not name frames: read straight through.
        if not (np.isfinite(table.times).all() and (np.diff(keys) > 0).all()):
            table = PacketTable(table.times[:0], table.sizes[:0], table.is_key[:0])
        self._times = np.sort(table.times)
        self._keys = table.times[table.is_key]
        can_spare = len(table.times) > 0 and video.fps >= MIN_SPARING_FPS
        self._spare = set(table.times[spare_packets(table)].tolist() if can_spare else ())

    def thumbnails(self) -> Iterator[Thumbnail]:
        """In order of time, and the same for any number of cores."""
        starts = _part_starts(self._keys)
        lengths = np.diff(np.searchsorted(self._times, [*starts, math.inf]))
        decoders = min(cores.available(), MAX_DECODERS)
        if decoders == 1 or len(starts) < decoders or lengths.max() > MAX_PART_FRAMES:
            yield from self._read(self._video, 0, math.inf)
            return
        with ThreadPoolExecutor(decoders) as pool:
            waiting: deque[Future[list[Thumbnail]]] = deque()
            try:
                for start, end in pairwise([*starts, math.inf]):
                    waiting.append(pool.submit(self._read_part, start, end))
                    if len(waiting) > 2 * decoders:
                        yield from waiting.popleft().result()
                while waiting:
                    yield from waiting.popleft().result()
            finally:
                pool.shutdown(cancel_futures=True)

    def time_after(self, time: float) -> float:
        """When the next frame appears, whether it was decoded or not."""
        index = np.searchsorted(self._times, time, "right")
        return float(self._times[index]) if index < len(self._times) else math.inf

    def in_full(self, spans: Iterable[tuple[float, float]]) -> Iterator[list[Thumbnail]]:
        """Every frame of each span, ends included. The spans of one GOP share a pass over it."""
        for _, group in groupby(spans, lambda span: np.searchsorted(self._keys, span[0], "right")):
            gop = list(group)
            start, end = gop[0][0], self.time_after(gop[-1][1])
            wanted = {time for span in gop for time in self._times_within(*span)}
            frames = self._video.frames(start, end, spare=self._spare - wanted)
            found = {
                frame.time: self._video.convert.thumbnail(frame.image, self._size)
                for frame in frames
                if frame.time in wanted
            }
            for span in gop:
                yield [(time, found[time]) for time in self._times_within(*span) if time in found]

    def _times_within(self, first: float, last: float) -> list[float]:
        start, stop = self._times.searchsorted(first), self._times.searchsorted(last, "right")
        return list(map(float, self._times[start:stop]))

    def _read_part(self, start: float, end: float) -> list[Thumbnail]:
        with Video(self._video.path, threads=1, rough=True) as video:
            # After damage, the frame on screen at `start` can be one of the previous part.
            return [pair for pair in self._read(video, start, end) if start <= pair[0] < end]

    def _read(self, video: Video, start: float, end: float) -> Iterator[Thumbnail]:
        for frame in video.frames(start, end, spare=self._spare):
            yield frame.time, video.convert.thumbnail(frame.image, self._size)


def spare_packets(table: PacketTable) -> Flags:
    """The packets to leave out if the codec can: B-frames, or every other intra-only frame."""
    index = np.arange(len(table.times))
    if table.is_key.all():
        return np.asarray((index % 2 == 1) & (index < len(index) - 1))
    # An anchor is shown after all that was decoded before it; its B-frames come next in the file.
    is_anchor = table.times >= np.maximum.accumulate(table.times)
    anchors = np.flatnonzero(is_anchor)
    followers = np.diff(anchors, append=len(index)) - 1
    sizes = np.add.reduceat(table.sizes, anchors)
    padded = np.pad(sizes, (SIZES_COMPARED, 0))
    usual = np.median(np.lib.stride_tricks.sliding_window_view(padded, SIZES_COMPARED)[:-1], axis=1)
    in_full = table.is_key[anchors] | (sizes > SIZE_JUMP * usual)
    gops = np.cumsum(table.is_key)
    in_full |= np.bincount(gops)[gops[anchors]] > MAX_SPARING_GOP_FRAMES
    place = index - np.repeat(anchors, followers + 1)
    is_rest = place % (MAX_SPARED_RUN + 1) != 0
    return np.asarray(is_rest & ~np.repeat(in_full, followers + 1) & (table.times > 0))


def _part_starts(keys: Floats) -> list[float]:
    starts = [0.0]
    for key in keys.tolist():
        if key >= starts[-1] + PART_SECONDS:
            starts.append(key)
    return starts
