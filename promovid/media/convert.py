"""Decoded video frames to upright pictures with square pixels, in BT.709."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Literal, cast

import av
import cv2
import numpy as np
from PIL import Image

from promovid.arrays import Pixels
from promovid.media import tonemap
from promovid.media.container import drain

Size = tuple[int, int]
Planes = tuple[Pixels, Pixels, Pixels]
Target = Literal["rgb24", "rgba", "yuv420p"]

# Code points of ITU-T H.273.
BT709, BT601 = 1, 6
CONVERTIBLE_MATRICES = (1, 4, 5, 6, 7, 9)
LIMITED_RANGE = 1
# A thumbnail's pixel is the mean of this many samples each way: enough to quiet grain and aliasing.
THUMBNAIL_SAMPLES = 4


@dataclass(frozen=True)
class Orientation:
    """What a player does to the stored picture: swap its axes, then mirror it."""

    transposed: bool = False
    mirror_x: bool = False
    mirror_y: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> "Orientation":
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def size(self, width: int, height: int) -> Size:
        return (height, width) if self.transposed else (width, height)

    def apply(self, picture: Pixels) -> Pixels:
        if self.transposed:
            picture = np.asarray(cv2.transpose(picture))
        if self.mirror_x or self.mirror_y:
            axis = -1 if self.mirror_x and self.mirror_y else int(self.mirror_x)
            picture = np.asarray(cv2.flip(picture, axis))
        return picture


def planes_of(frame: av.VideoFrame) -> Planes:
    """Views of a planar 8-bit frame's Y, U and V."""
    y, u, v = (
        np.ndarray(
            (plane.height, plane.width), np.uint8, cast(bytes, plane), 0, (plane.line_size, 1)
        )
        for plane in frame.planes[:3]
    )
    return y, u, v


class Converter:
    """Converts one stream's frames, whose size and format may change along the way.

    `backdrop` is the colour that shows where frames are transparent.
    """

    def __init__(self, orientation: Orientation) -> None:
        self.backdrop = (255, 255, 255)
        self._orientation = orientation
        self._graphs: dict[tuple[object, ...], av.filter.Graph] = {}
        self._count = 0

    def rgb(self, frame: av.VideoFrame, size: Size) -> Pixels:
        """sRGB, shape (height, width, 3)."""
        return self._upright(self._convert(frame, size, "rgb24"))

    def thumbnail(self, frame: av.VideoFrame, size: Size) -> Pixels:
        """As `rgb` for a tiny size, but reading only a few of the frame's pixels."""
        return self._upright(self._convert(frame, size, "rgb24", sampled=True))

    def yuv(self, frame: av.VideoFrame, size: Size) -> Planes:
        """Limited-range BT.709 4:2:0. The planes may share the decoder's memory: do not write."""
        y, u, v = map(self._orientation.apply, planes_of(self._convert(frame, size, "yuv420p")))
        return y, u, v

    def _upright(self, rgb: av.VideoFrame) -> Pixels:
        return np.ascontiguousarray(self._orientation.apply(np.asarray(rgb.to_ndarray(), np.uint8)))

    def _convert(
        self, frame: av.VideoFrame, size: Size, target: Target, *, sampled: bool = False
    ) -> av.VideoFrame:
        if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
            frame = self._flattened(frame)
        return self._filter(frame, size, target, sampled=sampled)

    def _flattened(self, frame: av.VideoFrame) -> av.VideoFrame:
        size = self._orientation.size(frame.width, frame.height)
        picture = Image.fromarray(self._filter(frame, size, "rgba").to_ndarray())
        flat = Image.new("RGB", picture.size, self.backdrop)
        flat.paste(picture, mask=picture)
        return av.VideoFrame.from_ndarray(np.asarray(flat), "rgb24")

    def _filter(
        self, frame: av.VideoFrame, size: Size, target: Target, *, sampled: bool = False
    ) -> av.VideoFrame:
        if frame.colorspace not in CONVERTIBLE_MATRICES and not frame.format.is_rgb:
            frame.colorspace = _assumed_matrix(frame)
        key = (_description(frame), frame.color_trc, frame.color_primaries, size, target, sampled)
        if key not in self._graphs:
            self._graphs[key] = _graph(frame, self._orientation.size(*size), target, sampled)
        # The colour table's filter wants rising times, and frames come in any order.
        pts, frame.pts = frame.pts, self._count
        self._count += 1
        self._graphs[key].vpush(frame, 0)
        frame.pts = pts
        return self._graphs[key].vpull()


def deinterlaced(frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """One progressive frame for each frame, with the same timestamp."""
    for _, run in groupby(frames, _description):  # a broadcast changes size between programmes
        yield from _deinterlaced(run)


def _deinterlaced(rest: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    for first in rest:
        if not first.interlaced_frame:
            yield first
            continue
        graph = av.filter.Graph()
        graph.link_nodes(
            graph.add("buffer", _description(first)),
            graph.add("bwdif", "mode=send_frame:deint=interlaced"),
            graph.add("settb", str(first.time_base)),
            graph.add("buffersink"),
        ).configure()
        for frame in chain([first], rest, [None]):
            graph.vpush(frame)
            yield from drain(graph)


def _assumed_matrix(frame: av.VideoFrame) -> int:
    """As players do: untagged HD is BT.709, and the rest BT.601."""
    if frame.color_trc in (tonemap.PQ, tonemap.HLG):
        return tonemap.BT2020
    is_hd = frame.width >= 1280 or frame.height > 576
    return BT709 if is_hd and not frame.format.name.startswith("yuvj") else BT601


def _description(frame: av.VideoFrame) -> str:
    return (
        f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}"
        f":time_base={frame.time_base or 1}:colorspace={frame.colorspace}:range={frame.color_range}"
    )


def _graph(frame: av.VideoFrame, size: Size, target: Target, sampled: bool) -> av.filter.Graph:
    graph = av.filter.Graph()
    graph.threads = 1  # callers keep every core busy already
    width, height = size
    kernel = "area" if width * 2 < frame.width else "lanczos"
    exact = "accurate_rnd+full_chroma_int"
    resize = f"w={width}:h={height}:flags={kernel}+{exact}"
    to_bt709 = ":out_color_matrix=bt709:out_range=tv" if target == "yuv420p" else ""
    nodes = [graph.add("buffer", _description(frame))]
    if sampled and frame.width > THUMBNAIL_SAMPLES * width:
        grid = f"w={THUMBNAIL_SAMPLES * width}:h={THUMBNAIL_SAMPLES * height}:flags=neighbor"
        nodes += [graph.add("scale", grid), graph.add("format", frame.format.name)]
    if tonemap.needs_mapping(frame.color_trc, frame.color_primaries):
        # Scale first: the table costs time for each pixel. It mixes up planar RGB channels.
        nodes += [
            graph.add("scale", resize),
            graph.add("format", "rgba64le" if target == "rgba" else "rgb48le"),
        ]
        nodes += [
            graph.add("haldclut", "clut=first"),
            graph.add("scale", f"flags={exact}{to_bt709}"),
        ]
        table = av.VideoFrame.from_ndarray(
            tonemap.hald_table(frame.color_trc, frame.color_primaries), "rgb48le"
        )
        table.pts = 0
        graph.add("buffer", _description(table)).link_to(nodes[-2], 0, 1)
    else:
        table = None
        nodes.append(graph.add("scale", resize + to_bt709))
    graph.link_nodes(*nodes, graph.add("format", target), graph.add("buffersink")).configure()
    if table is not None:
        graph.vpush(table, 1)
        graph.vpush(None, 1)
    return graph
