"""A frame of a film as a card's ground: out of focus, and levelled between two known colours."""

from collections.abc import Sequence
from itertools import islice

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels
from promovid.errors import InputError
from promovid.formats.layers import Wash
from promovid.geometry import WHOLE, size_within
from promovid.media.convert import Size
from promovid.media.stills import is_still, read_still
from promovid.media.video import Video
from promovid.render.artwork import Moment
from promovid.render.canvas import BLACK, STEPS, Yuv, resized, yuv_colour, yuv_planes
from promovid.render.motion import smoothstep
from promovid.render.plate import SAMPLING

# Even the least blur leaves no finer detail than a picture of this size holds.
READ_SIDE = 640
# Black bars are darker than this. A lit part smaller than the share is a night scene instead.
BAR_LEVEL, MIN_LIT_SHARE = 20, 0.3
# Luma levels. A frame with less range is nearly blank, and its noise is not stretched.
MIN_RANGE = 40
# The percentiles of luma that become the two colours, so that one lamp does not set the scale.
LEVELS = (2, 99.5)
# Even its blacks have this share of the wash's colour, so that a night scene still gives a glow.
AMBIENT = 0.15
# Colour is dimmed less than light, or a dark wash would be grey; but never beyond this chroma.
CHROMA_GAIN, MAX_CHROMA = 2.0, 14
# The distance from the middle, in half frames, at which a vignette is deepest.
VIGNETTE_REACH = 1.3


class Washed:
    """Its luma lies between the ground's and the wash's colour's, whatever the film shows."""

    is_opaque = True

    def __init__(self, wash: Wash, ground: str, size: Size) -> None:
        self.size, self.moves, self._push = size, bool(wash.push), wash.push
        soft = _out_of_focus(_without_bars(_frame(wash)), size, wash.blur)
        graded = _graded(soft, wash, yuv_colour(ground))
        self._planes = [
            _dithered(plane, (size[0] // step, size[1] // step))
            for plane, step in zip(graded, STEPS, strict=False)
        ]

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        step = 1 / (1 + self._push * moment.progress)
        for plane, into in zip(self._planes, target, strict=True):
            size = plane.shape[::-1]
            x, y = ((side - 1) * (1 - step) / 2 for side in size)
            matrix = np.array([[step, 0, x], [0, step, y]])
            cv2.warpAffine(plane, matrix, size, into, SAMPLING, cv2.BORDER_REPLICATE)


def _frame(wash: Wash) -> Pixels:
    if is_still(wash.source):
        return read_still(wash.source, longest_side=READ_SIDE).on((0, 0, 0))
    with Video(wash.source, threads=1) as video:
        size = size_within((video.width, video.height), READ_SIDE)
        for frame in islice(video.frames(min(wash.at, video.duration)), 1):
            return video.convert.rgb(frame.image, size)
    raise InputError(f"{wash.source}: is damaged at {wash.at:g} s. Plan again.")


def _without_bars(rgb: Pixels) -> Pixels:
    left, top, width, height = cv2.boundingRect((rgb.max(axis=2) > BAR_LEVEL).astype(np.uint8))
    is_lit = min(height / rgb.shape[0], width / rgb.shape[1]) >= MIN_LIT_SHARE
    return rgb[top : top + height, left : left + width] if is_lit else rgb


def _out_of_focus(rgb: Pixels, size: Size, blur: float) -> list[Floats]:
    """Y, U and V of as much of its middle as has the shape of `size`."""
    height, width, _ = rgb.shape
    cover = WHOLE.narrowed(size[0] / size[1] * height / width)
    left, top, right, bottom = cover.pixels(width, height)
    part = np.ascontiguousarray(rgb[top : max(bottom, top + 1), left : max(right, left + 1)])
    small = size_within(size, READ_SIDE)
    planes = (resized(plane, small).astype(np.float32) for plane in yuv_planes(part))
    return [np.asarray(cv2.GaussianBlur(plane, (0, 0), blur * min(small))) for plane in planes]


def _graded(planes: list[Floats], wash: Wash, ground: Yuv) -> list[Floats]:
    luma, colour = planes[0], yuv_colour(wash.colour)
    low, high = np.percentile(luma, LEVELS).tolist()
    spread = max(high - low, MIN_RANGE)
    lit = ((luma - low) / spread).clip(0, 1)
    light = _vignette(luma.shape, wash.vignette)
    # On a pale ground it is the shadows that show, or the picture would be a negative.
    shown = lit if colour[0] >= ground[0] else 1 - lit
    share = (AMBIENT + (1 - AMBIENT) * shown) * light
    y, u, v = (start + (end - start) * share for start, end in zip(ground, colour, strict=True))
    gain = wash.saturation * CHROMA_GAIN * abs(colour[0] - ground[0]) / spread
    # Colour in what is nearly black would be a stain.
    own = [gain * (plane - BLACK[1]) * np.sqrt(shown * light) * light for plane in planes[1:]]
    kept = MAX_CHROMA / max(float(np.hypot(*own).max()), MAX_CHROMA)
    return [y, u + kept * own[0], v + kept * own[1]]


def _vignette(shape: tuple[int, ...], depth: float) -> Floats:
    y, x = (np.linspace(-1, 1, side, dtype=np.float32) for side in shape)
    outward: Floats = (np.hypot(x, y[:, None]) / VIGNETTE_REACH).clip(0, 1)
    return 1 - depth * smoothstep(outward)


def _dithered(plane: Floats, size: Size) -> Pixels:
    """Rounded up or down by chance, since a dark gradient has so few levels that they show."""
    noise = np.random.default_rng(0).random(size[::-1], np.float32) - 0.5
    whole = cv2.resize(plane.astype(np.float32), size)
    return np.asarray(cv2.convertScaleAbs(whole + noise), np.uint8)
