"""How much of its box a layer shows, by its mask, its line and its fades."""

from functools import reduce

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels
from promovid.formats.layers import Fade, Layer
from promovid.geometry import Box
from promovid.media.convert import Size
from promovid.outlines import outline, polyline
from promovid.render.motion import smoothstep
from promovid.render.sprite import times

# A round fade is worked out at this many points across its depth, and then enlarged.
ROUND_SAMPLES = 96


def shown(layer: Layer, size: Size, box: Box, short_side: float, reveal: float) -> Pixels | None:
    """White where it shows; None if all of it does. A line's points lie in `box`, in pixels."""
    covers = [_faded(fade, size) for fade in layer.fades]
    if mask := layer.mask:
        stroke = (mask.stroke or 0) * short_side
        covers.append(np.asarray(outline(size, mask.form, mask.radius * short_side, stroke)))
    if layer.kind == "shape" and layer.line:
        points = np.multiply(layer.line, (box.width, box.height)) + box[:2]
        covers.append(polyline(size, points, layer.line_width * short_side, reveal))
    return reduce(times, covers) if covers else None


def _faded(fade: Fade, size: Size) -> Pixels:
    shares = _round(fade.depth, size) if fade.edge == "round" else _straight(fade, size)
    levels = cv2.convertScaleAbs(shares, alpha=255)
    return np.ascontiguousarray(np.broadcast_to(levels, size[::-1]), np.uint8)


def _straight(fade: Fade, size: Size) -> Floats:
    is_across = fade.edge in ("left", "right")
    inward = _centres(size[0] if is_across else size[1])
    ramp = _ramp((inward if fade.edge in ("left", "top") else 1 - inward) / fade.depth)
    return ramp[None] if is_across else ramp[:, None]


def _round(depth: float, size: Size) -> Floats:
    x, y = (2 * _centres(round(min(side, 2 * ROUND_SAMPLES / depth))) - 1 for side in size)
    return np.asarray(cv2.resize(_ramp((1 - np.hypot(x, y[:, None])) / depth), size), np.float32)


def _centres(count: int) -> Floats:
    return (np.arange(count, dtype=np.float32) + 0.5) / count


def _ramp(inward: Floats) -> Floats:
    return smoothstep(inward.clip(0, 1))
