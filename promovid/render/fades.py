"""How much of a layer its fades leave."""

import cv2
import numpy as np

from promovid.arrays import Floats
from promovid.formats.layers import Fade
from promovid.media.convert import Size
from promovid.render.motion import smoothstep

# A round fade is worked out at this many points across its depth, and then enlarged.
ROUND_SAMPLES = 96


def faded(fades: tuple[Fade, ...], size: Size) -> Floats:
    """Shares from 0 to 1, in an array that broadcasts to `size`."""
    left = np.ones((1, 1), np.float32)
    for fade in fades:
        left = left * (_round(fade.depth, size) if fade.edge == "round" else _straight(fade, size))
    return left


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
