"""A simulated television programme: real footage, joined by transitions that are known."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels

from . import drawing as draw
from . import effects
from .drawing import Random, Shot, Size
from .events import EVENTS
from .footage import Stretch

FPS = 25
EVENT_CHANCE = 0.5
CARD_CHANCE = 0.05
SHORT_SHOT_CHANCE = 0.1
# The next shot is another view of the same scene, as from a studio's second camera.
SAME_SCENE_CHANCE = 0.15
# The camera pans to another part of the scene, so that a shot ends with nothing that it began with.
SWEEP_CHANCE = 0.12


class Kind(NamedTuple):
    effect: Callable[[Random, Size], effects.Effect]
    shortest: int  # frames
    longest: int


KINDS = {
    "cut": Kind(effects.blend, 0, 0),
    "blended cut": Kind(effects.blend, 1, 1),
    "dissolve": Kind(effects.dissolve, 3, 30),
    "long dissolve": Kind(effects.dissolve, 30, 100),
    "dip": Kind(effects.dip, 6, 40),
    "wipe": Kind(effects.wipe, 6, 50),
    "slide": Kind(effects.slide, 6, 35),
    "fly": Kind(effects.fly, 8, 35),
    "stinger": Kind(effects.stinger, 10, 40),
    "blur": Kind(effects.blur, 6, 30),
    "unseen": Kind(effects.unseen, 8, 40),
}


class Boundary(NamedTuple):
    """The frame after one shot's last, and the next shot's first: the same at a cut."""

    start: int
    end: int
    kind: str = ""


class Programme:
    """Draws any of its frames. `shares` says how common each of the `KINDS` is."""

    def __init__(
        self,
        footage: Sequence[Stretch],
        rng: Random,
        size: Size,
        shares: Mapping[str, float],
        shots: int,
    ) -> None:
        self._rng, self._size = rng, size
        chances = np.divide(list(shares.values()), sum(shares.values()))
        self.boundaries: list[Boundary] = []
        self.frames = self._shot_frames()
        for name in rng.choice(list(shares), shots - 1, p=chances).tolist():
            _, shortest, longest = KINDS[name]
            end = self.frames + (longest and round(draw.log_uniform(rng, shortest, longest)))
            self.boundaries.append(Boundary(self.frames, end, name))
            self.frames = end + self._shot_frames()
        self._starts = [0, *(boundary.start for boundary in self.boundaries)]
        self._effects = [(KINDS[b.kind].effect(rng, size), self._pace()) for b in self.boundaries]
        self._shots = self._cast(footage)
        self._dress = _channel(rng, size)

    def picture(self, frame: int) -> Pixels:
        index = bisect_right(self._starts, frame) - 1
        picture = self._shots[index]((frame - self._starts[index]) / FPS)
        if index and frame < self.boundaries[index - 1].end:
            (start, end, _), (effect, pace) = self.boundaries[index - 1], self._effects[index - 1]
            old = self._shots[index - 1]((frame - self._starts[index - 1]) / FPS)
            picture = effect(old, picture, pace((frame - start + 1) / (end - start + 1)))
        return self._dress(picture, frame / FPS)

    def _shot_frames(self) -> int:
        limits = (6, 20) if self._rng.random() < SHORT_SHOT_CHANCE else (25, 130)
        return int(self._rng.integers(*limits))

    def _pace(self) -> Callable[[float], float]:
        power = draw.log_uniform(self._rng, 0.6, 1.7)
        return self._rng.choice([float, float, draw.eased, lambda share: share**power])

    def _cast(self, footage: Sequence[Stretch]) -> list[Shot]:
        rng, shots = self._rng, []
        # Action is scarce, and it is what can be taken for a transition.
        chances = np.sqrt([min(len(stretch.pictures), 400) * stretch.motion for stretch in footage])
        order = rng.choice(len(footage), len(self._starts), p=chances / chances.sum())
        stops = [*self._starts[1:], self.frames]
        grade, previous, side = _grade(rng), -1, 1
        for index, start, stop in zip(order.tolist(), self._starts, stops, strict=True):
            # Neighbours in a film are often of one scene, and then share their grade too.
            if previous >= 0 and (index == previous or rng.random() < SAME_SCENE_CHANCE):
                index = (previous + int(rng.integers(2))) % len(footage)
            else:
                grade = _grade(rng)
            side = -side if index == previous else int(rng.choice([-1, 1]))
            shot = _filmed(footage[index], rng, self._size, grade, side, index == previous)
            if rng.random() < CARD_CHANCE:
                shot = _card(rng, self._size)
            elif rng.random() < EVENT_CHANCE:
                shot = rng.choice(EVENTS)(shot, rng.uniform(0, stop - start) / FPS, rng, self._size)
            shots.append(shot)
            previous = index
        return shots


def _grade(rng: Random) -> Floats:
    """A colour matrix: some shots are dark, flat or black and white."""
    saturation = rng.choice([0, rng.uniform(0.4, 1.2)], p=[0.1, 0.9])
    gain = rng.choice([rng.uniform(0.25, 0.6), rng.uniform(0.7, 1.2)], p=[0.2, 0.8])
    colours = saturation * np.eye(3) + (1 - saturation) / 3
    return np.c_[gain * colours, np.full(3, rng.choice([0, rng.uniform(-20, 30) * gain]))]


def _filmed(
    stretch: Stretch, rng: Random, size: Size, grade: Floats, side: int, is_close: bool
) -> Shot:
    """The stretch, played to and fro, through a camera that may drift, zoom and shake."""
    count, height, width, _ = stretch.pictures.shape
    first = rng.uniform(0, count)
    speed = stretch.fps * rng.choice([0, 1, 1.5, 2.5], p=[0.08, 0.62, 0.18, 0.12])
    zoom = rng.uniform(1.3, 2.4) if is_close else rng.choice([1, rng.uniform(1, 1.7)])
    centre = rng.uniform(-0.5, 0.5, 2) * (1 - 1 / zoom)
    *drift, growth = rng.normal(0, [1, 0.4, 0.6]) * rng.choice([0, 0, 0.04, 0.12])
    shake, rates = rng.choice([0, 0, 0, 0.004, 0.015]), rng.uniform(1, 12, (2, 3))
    sweep, at, seconds = np.zeros(2), rng.uniform(0, 2), draw.log_uniform(rng, 0.4, 4)
    if rng.random() < SWEEP_CHANCE:
        zoom, centre = rng.uniform(2.2, 3.2), np.zeros(2)
        sweep = rng.choice([-1, 1], 2) * rng.permutation([0.7, rng.uniform(0, 0.3)])

    def shot(time: float) -> Pixels:
        index = int(abs((first + speed * time) % (2 * count - 2) - count + 1))
        scale = np.divide(size, (width, height)) * zoom * np.exp(growth * min(time, 5)) * (side, 1)
        aim = 0.5 + centre + np.multiply(drift, time) + shake * np.sin(rates * time).sum(axis=1)
        aim += sweep * (draw.eased((time - at) / seconds) - 0.5)
        matrix = np.c_[np.diag(scale), np.divide(size, 2) - scale * aim * (width, height)]
        seen = cv2.warpAffine(stretch.pictures[index], matrix, size, borderMode=cv2.BORDER_REFLECT)
        return cv2.transform(seen, grade)

    return shot


def _card(rng: Random, size: Size) -> Shot:
    art, growth = draw.graphic(rng, size, int(rng.integers(1, 4))), rng.choice([0, 0.04])
    return lambda time: draw.moved(art, 0, 0, 1 + growth * time)


def _channel(rng: Random, size: Size) -> Callable[[Pixels, float], Pixels]:
    """What stays through every transition: a logo, a ticker, a lower third, a surround."""
    x, y = draw.grid(size)
    parts = [(abs(x - 0.75) < 0.12) & (abs(y + 0.75) < 0.12), (y > 0.5) & (abs(x) < 0.85)]
    parts.append(np.maximum(abs(x), abs(y)) > 0.8)
    shown = rng.random(3) < (0.6, 0.2, 0.08)
    mask = np.any(np.array(parts) & shown[:, None, None], axis=0).astype(np.uint8)
    art, rows = draw.graphic(rng, size, 6), size[1] // 10
    ticker = draw.graphic(rng, (size[0], rows), 1) if rng.random() < 0.25 else None

    def dress(picture: Pixels, time: float) -> Pixels:
        picture = cv2.copyTo(art, mask, picture.copy())
        if ticker is not None:
            picture[-rows:] = np.roll(ticker, -round(time * size[0] / 6), axis=1)
        return picture

    return dress
