"""Decoded video frames to upright pictures with square pixels, in BT.709."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any, Literal, cast

import av
import av.filter
import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from promovid.arrays import Pixels
from promovid.geometry import WHOLE, Box
from promovid.media import tonemap
from promovid.media.colorimetry import BT2020, HDR_TRANSFERS
from promovid.media.container import drain
from promovid.media.framing import IMX_APERTURES, DisplayGeometry, framing_filters
from promovid.media.headers.header import UNSPECIFIED, ColourTags

Size = tuple[int, int]
Planes = tuple[Pixels, Pixels, Pixels]
PixelFormat = Literal["rgb24", "rgba", "yuv420p", "yuv444p", "yuv420p10le"]

# Code points of ITU-T H.273.
BT709, BT601, YCGCO, CHROMA_DERIVED = 1, 6, 8, 12
CONVERTIBLE_MATRICES = (1, 4, 5, 6, 7, 9)
LIMITED_RANGE, FULL_RANGE = 1, 2
LAST_PRIMARIES, LAST_TRANSFER, LAST_MATRIX, RESERVED = 22, 18, 17, 3
UNSTATED_SITING = 0  # FFmpeg's AVCHROMA_LOC_UNSPECIFIED
# A thumbnail's pixel is the mean of this many samples each way: enough to quiet grain and aliasing.
THUMBNAIL_SAMPLES = 4


def planes_of(frame: av.VideoFrame) -> list[NDArray[Any]]:
    """Views of a planar frame's Y, U and V."""
    kind = np.dtype(np.uint8 if frame.format.components[0].bits == 8 else "<u2")
    return [
        np.ndarray((p.height, p.width), kind, cast(bytes, p), 0, (p.line_size, kind.itemsize))
        for p in frame.planes[:3]
    ]


def has_alpha(frame: av.VideoFrame) -> bool:
    return frame.format.has_palette or any(part.is_alpha for part in frame.format.components)


class Converter:
    """Converts one stream's frames, whose size and format may change along the way.

    `backdrop` is the colour that shows where frames are transparent.
    """

    def __init__(self, framing: DisplayGeometry) -> None:
        self.backdrop = (255, 255, 255)
        self.size = framing.size
        self._framing, self._orientation = framing, framing.orientation
        self._graphs: dict[tuple[object, ...], av.filter.Graph] = {}
        self._count = 0

    def rgb(self, frame: av.VideoFrame, size: Size) -> Pixels:
        """sRGB, shape (height, width, 3)."""
        return self._upright(self._filter(self._shown(frame), size, "rgb24"))

    def thumbnail(self, frame: av.VideoFrame, size: Size) -> Pixels:
        """As `rgb` for a tiny size, but reading only a few of the frame's pixels."""
        return self._upright(self._filter(self._shown(frame), size, "rgb24", sampled=True))

    def yuv(self, frame: av.VideoFrame, size: Size, region: Box = WHOLE) -> Planes:
        """A region in limited-range BT.709 4:2:0. Do not write: it may be the decoder's memory."""
        frame = self._shown(frame)
        if tonemap.needs_mapping(frame.color_trc, frame.color_primaries):
            planes = self._mapped(self._filter(frame, size, "yuv420p10le", region=region))
        else:
            planes = planes_of(self._filter(frame, size, "yuv420p", region=region))
        y, u, v = map(self._orientation.apply, planes)
        return y, u, v

    def alpha(self, frame: av.VideoFrame, size: Size, region: Box = WHOLE) -> Pixels | None:
        """How opaque each pixel of `yuv` was before it met the backdrop."""
        if not has_alpha(frame):
            return None
        rgba = self._filter(self._framed(frame), size, "rgba", region=region)
        return np.ascontiguousarray(self._upright(rgba)[..., 3])

    def _mapped(self, frame: av.VideoFrame) -> list[Pixels]:
        """Tone mapping for a quarter of the work: the colour table runs at the size of the chroma.

        Luma follows the curve of a grey at full size, corrected by what the table makes of it.
        """
        y, u, v = planes_of(frame)
        rows, columns = u.shape
        coarse = np.asarray(cv2.resize(y, (columns, rows), interpolation=cv2.INTER_AREA), np.uint16)
        small = av.VideoFrame(columns, rows, "yuv444p10le")
        for tag in ("colorspace", "color_range", "color_trc", "color_primaries"):
            setattr(small, tag, getattr(frame, tag))
        for plane, levels in zip(planes_of(small), (coarse, u, v), strict=True):
            plane[...] = levels
        luma, *chroma = planes_of(
            self._filter(small, self._orientation.size(columns, rows), "yuv444p")
        )
        curve = tonemap.grey_curve(frame.color_trc, frame.color_primaries)
        correction = cv2.resize(luma - curve.take(coarse, mode="clip"), y.shape[::-1])
        return [
            np.asarray(cv2.add(curve.take(y, mode="clip"), correction, dtype=cv2.CV_8U), np.uint8),
            *chroma,
        ]

    def _upright(self, rgb: av.VideoFrame) -> Pixels:
        return np.ascontiguousarray(self._orientation.apply(np.asarray(rgb.to_ndarray(), np.uint8)))

    def _shown(self, frame: av.VideoFrame) -> av.VideoFrame:
        return self._opaque(self._framed(frame))

    def _framed(self, frame: av.VideoFrame) -> av.VideoFrame:
        """The part that a player shows, with a matrix that FFmpeg's scaler knows."""
        filters = framing_filters(self._framing, frame)
        if frame.colorspace == YCGCO and not frame.format.is_rgb:
            filters = _from_ycgco(frame) + filters
        elif frame.colorspace not in CONVERTIBLE_MATRICES and not frame.format.is_rgb:
            frame.colorspace = _assumed_matrix(frame)
        if not filters:
            return frame
        key = (_description(frame), *filters)
        if key not in self._graphs:
            self._graphs[key] = _chain(frame, filters)
        return _through(self._graphs[key], frame)

    def _opaque(self, frame: av.VideoFrame) -> av.VideoFrame:
        if not has_alpha(frame):
            return frame
        size = self._orientation.size(frame.width, frame.height)
        picture = Image.fromarray(self._filter(frame, size, "rgba").to_ndarray())
        flat = Image.new("RGB", picture.size, self.backdrop)
        flat.paste(picture, mask=picture)
        return av.VideoFrame.from_ndarray(np.asarray(flat), "rgb24")

    def _filter(
        self,
        frame: av.VideoFrame,
        size: Size,
        target: PixelFormat,
        *,
        sampled: bool = False,
        region: Box = WHOLE,
    ) -> av.VideoFrame:
        key = (
            _description(frame),
            frame.color_trc,
            frame.color_primaries,
            size,
            target,
            sampled,
            region,
        )
        if key not in self._graphs:
            self._graphs[key] = _graph(
                frame,
                self._orientation.stored(region),
                self._orientation.size(*size),
                target,
                sampled,
            )
        # The colour table's filter wants rising times, and frames come in any order.
        pts, frame.pts = frame.pts, self._count
        self._count += 1
        filtered = _through(self._graphs[key], frame)
        frame.pts = pts
        return filtered


def _through(graph: av.filter.Graph, frame: av.VideoFrame) -> av.VideoFrame:
    """FFmpeg's scaler refuses some curves, though it applies none, so it is not told of them.

    Nor of where the chroma sits: it would keep that, and the renderer takes chroma to be centred.
    """
    transfer, frame.color_trc = frame.color_trc, UNSPECIFIED
    frame.chroma_location = UNSTATED_SITING
    graph.vpush(frame, 0)
    filtered = graph.vpull()
    frame.color_trc = filtered.color_trc = transfer
    filtered.color_primaries = frame.color_primaries
    return filtered


def deinterlaced(frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """One progressive frame for each frame, with the same timestamp."""
    for _, run in groupby(frames, _description):  # a broadcast changes size between programmes
        yield from _deinterlaced(run)


def _deinterlaced(rest: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    for first in rest:
        if not first.interlaced_frame:
            yield first
            continue
        graph = _chain(
            first, [("bwdif", "mode=send_frame:deint=interlaced"), ("settb", str(first.time_base))]
        )
        for frame in chain([first], rest, [None]):
            graph.vpush(frame)
            yield from drain(graph)


def retag(frame: av.VideoFrame, stated: ColourTags) -> None:
    """The container's tags come before the codec's (ISO/IEC 14496-12, 12.1.5).

    Writers state limited range by default, so only full range counts as a statement.
    """
    if _is_stated(stated.primaries, LAST_PRIMARIES):
        frame.color_primaries = stated.primaries
    if _is_stated(stated.transfer, LAST_TRANSFER):
        frame.color_trc = stated.transfer
    if _is_stated(stated.matrix, LAST_MATRIX) and not frame.format.is_rgb:
        frame.colorspace = stated.matrix
    if stated.is_full_range:
        frame.color_range = FULL_RANGE


def _is_stated(code: int, last: int) -> bool:
    return 0 < code <= last and code not in (UNSPECIFIED, RESERVED)


def _chain(frame: av.VideoFrame, filters: list[tuple[str, str]]) -> av.filter.Graph:
    graph = av.filter.Graph()
    nodes = [graph.add(*node) for node in [("buffer", _description(frame)), *filters]]
    graph.link_nodes(*nodes, graph.add("buffersink")).configure()
    return graph


def _from_ycgco(frame: av.VideoFrame) -> list[tuple[str, str]]:
    """Only the matrix changes, whatever the primaries and the transfer are."""
    levels = "pc" if frame.color_range == FULL_RANGE else "tv"
    return [
        ("setparams", "colorspace=bt709"),  # the scaler would refuse the frame
        ("scale", "2*ceil(iw/2):2*ceil(ih/2)"),  # and the next filter an odd size
        ("colorspace", f"iall=bt709:ispace=ycgco:irange={levels}:all=bt709:range={levels}"),
    ]


def _assumed_matrix(frame: av.VideoFrame) -> int:
    """As players do: untagged HD is BT.709, and the rest BT.601."""
    if frame.color_trc in HDR_TRANSFERS:
        return BT2020
    if frame.colorspace == CHROMA_DERIVED:  # the other primaries give nearly BT.709's
        return BT2020 if frame.color_primaries == BT2020 else BT709
    is_imx = (frame.width, frame.height) in IMX_APERTURES
    is_hd = frame.width >= 1280 or (frame.height > 576 and not is_imx)
    return BT709 if is_hd and not frame.format.name.startswith("yuvj") else BT601


def _description(frame: av.VideoFrame) -> str:
    return (
        f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}"
        f":time_base={frame.time_base or 1}:colorspace={frame.colorspace}:range={frame.color_range}"
    )


def _graph(
    frame: av.VideoFrame, region: Box, size: Size, target: PixelFormat, sampled: bool
) -> av.filter.Graph:
    graph = av.filter.Graph()
    graph.threads = 1  # callers keep every core busy already
    width, height = size
    left, top, right, bottom = region.pixels(frame.width, frame.height)
    kernel = "area" if width * 2 < right - left else "lanczos"
    exact = "accurate_rnd+full_chroma_int"
    resize = f"w={width}:h={height}:flags={kernel}+{exact}"
    to_bt709 = ":out_color_matrix=bt709:out_range=tv" if target in ("yuv420p", "yuv444p") else ""
    nodes = [graph.add("buffer", _description(frame))]
    if region != WHOLE:
        nodes.append(graph.add("crop", f"{right - left}:{bottom - top}:{left}:{top}"))
    if sampled and frame.width > THUMBNAIL_SAMPLES * width:
        grid = f"w={THUMBNAIL_SAMPLES * width}:h={THUMBNAIL_SAMPLES * height}:flags=neighbor"
        nodes += [graph.add("scale", grid), graph.add("format", frame.format.name)]
    table = None
    if target == "yuv420p10le":  # only scaled, to be mapped afterwards
        nodes.append(graph.add("scale", f"w={width}:h={height}:flags={kernel}:out_range=tv"))
    elif tonemap.needs_mapping(frame.color_trc, frame.color_primaries):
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
        nodes.append(graph.add("scale", resize + to_bt709))
    graph.link_nodes(*nodes, graph.add("format", target), graph.add("buffersink")).configure()
    if table is not None:
        graph.vpush(table, 1)
        graph.vpush(None, 1)
    return graph
