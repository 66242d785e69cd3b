"""How one clip's frame gives way to the next one's."""

import math

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels
from promovid.formats.plan import Transition
from promovid.outlines import arc, covered
from promovid.render.canvas import STEPS, Canvas, resized, yuv_colour
from promovid.render.motion import smoothstep
from promovid.render.sprite import Sprite, Stencil

# Motion is blurred over this share of a frame's time, as by a camera's shutter.
SHUTTER = 0.6
# At the cut, the clip that leaves and the one that comes are enlarged this much.
ZOOM_OUT_OF, ZOOM_INTO = 2.4, 1.8
# A zoom's blur is copies this many pixels apart, and is made at half the size if it is this long.
COPY_PIXELS, HALVED_BLUR_PIXELS = 3, 24
# The new clip follows the band or the ring by this share of the transition.
BAND_LAG = 0.16
SLANT = math.tan(math.radians(10))
HEADINGS = {"left": (-1, 0), "top": (0, -1), "right": (1, 0), "bottom": (0, 1)}


def join(old: Canvas, new: Canvas, transition: Transition, from_cut: int) -> None:
    """Draws into `old` a frame of a transition that shows both clips."""
    share, exposure = _timing(transition, from_cut)
    if transition.kind == "dissolve":
        mix(old, new, smoothstep(share))
    elif transition.kind == "slide":
        _push(old, new, transition.towards, smoothstep(share), 0)
    elif transition.kind == "whip":
        opens, closes = (_whipped(share + side * exposure / 2) for side in (-1, 1))
        _push(old, new, transition.towards, _whipped(share), closes - opens)
    else:
        _uncover(old, new, transition, share)


def zoom(canvas: Canvas, transition: Transition, from_cut: int) -> None:
    """Enlarges the one clip that a frame of a zoom shows."""
    share, exposure = _timing(transition, from_cut)
    nearness, most = 1 - abs(2 * share - 1), ZOOM_OUT_OF if from_cut < 0 else ZOOM_INTO
    least_scale, most_scale = (most ** (nearness + side * exposure) ** 3 for side in (-1, 1))
    streak = (most_scale / least_scale - 1) * math.hypot(canvas.width, canvas.height) / 2
    coarseness = 2 if streak > HALVED_BLUR_PIXELS else 1
    for plane, step in zip(canvas.planes, STEPS, strict=False):
        size = math.ceil(plane.shape[1] / coarseness), math.ceil(plane.shape[0] / coarseness)
        blurred = _enlarged(resized(plane, size), least_scale)
        # Each pass doubles the number of copies.
        for doubling in range(math.ceil(math.log2(streak / step / coarseness / COPY_PIXELS))):
            copy = _enlarged(blurred, (most_scale / least_scale) ** 0.5 ** (doubling + 1))
            cv2.addWeighted(blurred, 0.5, copy, 0.5, 0, blurred)
        cv2.resize(blurred, plane.shape[::-1], plane)


def mix(canvas: Canvas, other: Canvas, share: float) -> None:
    cv2.addWeighted(canvas.data, 1 - share, other.data, share, 0, canvas.data)


def _timing(transition: Transition, from_cut: int) -> tuple[float, float]:
    """The shares of the transition that have passed at mid-frame, and that the shutter is open."""
    frames = 2 * transition.handle
    return 0.5 + (from_cut + 0.5) / frames, SHUTTER / frames


def _whipped(share: float) -> float:
    return smoothstep(smoothstep(share))


def _push(old: Canvas, new: Canvas, towards: str, share: float, blur: float) -> None:
    """`share` and `blur` are fractions of the way."""
    heading = HEADINGS[towards][::-1]
    axis = 1 if heading[1] else 0
    is_backwards, side = heading[axis] < 0, old.planes[0].shape[axis]
    shift = 2 * round(share * side / 2)
    for leaving, coming, step in zip(old.planes, new.planes, STEPS, strict=False):
        strip = np.concatenate((leaving, coming) if is_backwards else (coming, leaving), axis)
        start = (shift if is_backwards else side - shift) // step
        reach = round(blur * side / step / 2)
        first = max(start - reach, 0)
        part = _lines(strip, axis, first, start + side // step + reach)
        if reach:
            cv2.blur(part, (2 * reach + 1, 1) if axis else (1, 2 * reach + 1), part)
        leaving[...] = _lines(part, axis, start - first, start - first + side // step)


def _lines(plane: Pixels, axis: int, start: int, end: int) -> Pixels:
    return plane[:, start:end] if axis else plane[start:end]


def _enlarged(plane: Pixels, scale: float) -> Pixels:
    height, width = plane.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 0, scale)
    warped = cv2.warpAffine(plane, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(warped, np.uint8)


def _uncover(old: Canvas, new: Canvas, transition: Transition, share: float) -> None:
    """The band runs ahead on the same curve, so it is widest where it is fastest."""
    size, lag = (old.width, old.height), BAND_LAG if transition.colour else 0

    def opening(delay: float) -> Pixels:
        done = smoothstep(min(max((share - delay) / (1 - lag), 0), 1))
        middle = np.divide(size, 2)
        if transition.kind == "iris":
            return covered(middle + arc(done * math.hypot(*middle), 0, 2), size)
        return covered(middle + _wiped(middle, transition.towards, done), size)

    if transition.colour:
        Stencil.of(yuv_colour(transition.colour), opening(0)).draw(old.planes, 1)
    Sprite.of(new.planes, opening(lag)).draw(old.planes, 1)


def _wiped(half: Floats, towards: str, done: float) -> Floats:
    """What a slanted edge has passed, clockwise about the frame's middle."""
    ahead = np.array(HEADINGS[towards])
    beside = np.array([-ahead[1], ahead[0]])
    length, breadth = abs(half @ ahead), abs(half @ beside)
    lean = SLANT * breadth
    front, back = (2 * done - 1) * (length + lean), -length - 2 * lean
    corners = [(back, -breadth), (front + lean, -breadth), (front - lean, breadth), (back, breadth)]
    return np.asarray(corners @ np.array([ahead, beside]))
