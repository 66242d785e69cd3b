"""What the simulation's shots, events and transitions are drawn with."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels

type Random = np.random.Generator
type Size = tuple[int, int]
type Shot = Callable[[float], Pixels]  # from the seconds since it began


@cache
def grid(size: Size) -> tuple[Floats, Floats]:
    """Each pixel's x and y, from -1 to 1."""
    x, y = np.meshgrid(*(np.linspace(-1, 1, side, dtype=np.float32) for side in size))
    return x, y


def along(angle: float, size: Size) -> Floats:
    x, y = grid(size)
    return x * float(np.cos(angle)) + y * float(np.sin(angle))


def ramp(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def eased(value: float) -> float:
    return ramp(value) ** 2 * (3 - 2 * ramp(value))


def log_uniform(rng: Random, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def mix(under: Pixels, over: Pixels, share: float) -> Pixels:
    return cv2.addWeighted(under, 1 - share, over, share, 0)


def through(under: Pixels, over: Pixels, mask: Floats) -> Pixels:
    mask = mask.clip(0, 1).astype(np.float32)
    return cv2.blendLinear(under, over, 1 - mask, mask)


def moved(picture: Pixels, x: float, y: float, zoom: float = 1) -> Pixels:
    """Shifted by shares of its size, and enlarged about its middle."""
    height, width = picture.shape[:2]
    x, y = (x + (1 - zoom) / 2) * width, (y + (1 - zoom) / 2) * height
    matrix = np.array([[zoom, 0, x], [0, zoom, y]])
    return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)


def blurred(picture: Pixels, x: float, y: float) -> Pixels:
    """Smeared over shares of its width."""
    return cv2.blur(picture, [2 * round(abs(share) * picture.shape[1] / 2) + 1 for share in (x, y)])


def flat(colour: object, size: Size) -> Pixels:
    return np.full((size[1], size[0], 3), colour, np.uint8)


def clouds(rng: Random, size: Size, cells: int) -> Floats:
    noise = rng.normal(size=(cells, 2 * cells)).astype(np.float32)
    return cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)


def graphic(rng: Random, size: Size, lines: int = 2) -> Pixels:
    """Lines of type on a flat or clouded colour."""
    colours = rng.integers(0, 256, (2, 3)) * rng.choice([0.1, 1, 1])
    cloud = 0.5 + rng.choice([0, 0.4]) * clouds(rng, size, 3)
    picture = through(flat(colours[0], size), flat(colours[1], size), cloud)
    large = cv2.resize(picture, (320, max(320 * size[1] // size[0], 1)))
    ink = (255, 255, 255) if picture.mean() < 140 else (10, 10, 40)
    for line in range(lines):
        text = "".join(rng.choice(list("ABCDEGHKMNORST  "), rng.integers(6, 20)))
        corner = int(rng.integers(10, 70)), len(large) * (line + 1) // (lines + 1) + 7
        cv2.putText(large, text, corner, cv2.FONT_HERSHEY_SIMPLEX, rng.uniform(0.5, 0.9), ink, 2)
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA)
