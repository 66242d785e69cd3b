"""What happens within a shot and is no transition. Each function adds one event, at `at`."""

import cv2
import numpy as np

from promovid.arrays import Pixels

from . import drawing as draw
from .drawing import Random, Shot, Size


def flash(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    starts = at + np.cumsum(rng.uniform(0.05, 0.5, rng.choice([1, 1, 2, 5])))
    seconds, strength = rng.uniform(0.04, 0.15), rng.uniform(0.2, 1)

    def lit(time: float) -> Pixels:
        since = time - starts[starts <= time].max(initial=-9)
        amount = strength * draw.ramp(1 - since / seconds)
        return cv2.convertScaleAbs(shot(time), alpha=1 + amount, beta=170 * amount)

    return lit


def lighting(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    """Lamps come up or go down, on all of the scene or on parts, once or over and over."""
    colour = draw.log_uniform(rng, 0.4, 2) * np.exp(rng.normal(0, rng.choice([0.03, 0.25]), 3))
    reach = 0.7 + rng.choice([0, 0.6]) * draw.clouds(rng, size, 2)
    seconds, pulses = draw.log_uniform(rng, 0.04, 2), rng.random() < 0.3

    def lit(time: float) -> Pixels:
        picture, phase = shot(time), (time - at) / seconds
        share = float(np.sin(phase / 2) ** 2) if pulses else draw.ramp(phase)
        return draw.through(picture, cv2.transform(picture, np.diag(colour)), reach * share)

    return lit


def whip_pan(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    seconds, angle = draw.log_uniform(rng, 0.3, 2.5), rng.choice([0, 0, 1.57]) + rng.normal(0, 0.2)
    way = rng.choice([-1, 1]) * rng.uniform(0.3, 1.3) * np.array([np.cos(angle), np.sin(angle)])

    def panned(time: float) -> Pixels:
        now, soon = (draw.eased((time + ahead - at) / seconds) for ahead in (0, 0.025))
        return draw.blurred(draw.moved(shot(time), *way * now), *way * (soon - now))

    return panned


def zoom(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    seconds, factor = draw.log_uniform(rng, 0.3, 3), rng.uniform(1.4, 3.5)
    way = rng.choice([-1, 1])
    return lambda time: draw.moved(
        shot(time), 0, 0, factor ** draw.eased(0.5 + way * (time - at) / seconds)
    )


def focus(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    seconds, most = draw.log_uniform(rng, 0.3, 2), rng.uniform(0.02, 0.09)
    return lambda time: draw.blurred(
        shot(time), *[most * draw.eased(1 - abs(time - at) / seconds)] * 2
    )


def passer_by(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    """Someone crosses close to the lens: a soft, ragged shape cut from the scene itself."""
    coat = draw.moved(cv2.flip(shot(0), -1), *rng.uniform(-1, 1, 2), rng.uniform(1, 4))
    coat = cv2.transform(coat, np.diag(rng.uniform(0.15, 1) * rng.uniform(0.7, 1.3, 3)))
    seconds, width = draw.log_uniform(rng, 0.4, 2.5), draw.log_uniform(rng, 0.2, 1.1)
    way, sharpness = int(rng.choice([-1, 1])), rng.uniform(5, 30)
    x, y = draw.grid(size)
    outline = x + 0.1 * draw.clouds(rng, size, 3)

    def crossed(time: float) -> Pixels:
        place = way * 2 * (time - at) / seconds * (1.3 + width)
        if abs(place) > 1.4 + width:
            return shot(time)
        mask = sharpness * (width * (1 + 0.25 * y) - abs(outline - place))
        return draw.through(shot(time), draw.moved(coat, place / 2, 0), mask)

    return crossed


def caption(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    """A lower third or a side panel slides or fades in, or out."""
    x, y = draw.grid(size)
    top = rng.uniform(0.3, 0.65)
    box = (y > top) & (y < 0.9) if rng.random() < 0.75 else (x > 0.25) & (abs(y + 0.2) < 0.5)
    art, seconds = draw.graphic(rng, size, 6), draw.log_uniform(rng, 0.05, 1)
    slides, way = rng.random() < 0.5, rng.choice([-1, 1])

    def captioned(time: float) -> Pixels:
        share = draw.ramp(0.5 + way * (time - at) / seconds)
        if slides:
            return draw.through(
                shot(time), draw.moved(art, share - 1, 0), box & (x < 2 * share - 1)
            )
        return draw.through(shot(time), art, box * share)

    return captioned


def smoke(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    cloud, seconds = draw.clouds(rng, size, 3), draw.log_uniform(rng, 0.3, 2)
    colour, drift = draw.flat(rng.integers(170, 256, 3), size), rng.normal(0, 0.4, 2)

    def veiled(time: float) -> Pixels:
        density = 0.3 + 0.3 * draw.moved(cloud, *drift * time, 1 + time / 3)
        return draw.through(shot(time), colour, density * draw.eased(1 - abs(time - at) / seconds))

    return veiled


def old_film(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    """Flicker and weave, at a low frame rate."""
    fps, jolts = rng.uniform(8, 25), rng.normal(0, rng.uniform(0.2, 1), (512, 3))

    def projected(time: float) -> Pixels:
        x, y, light = jolts[int(time * fps) % len(jolts)]
        picture = draw.moved(shot(int(time * fps) / fps), x / 150, y / 80)
        return cv2.convertScaleAbs(picture, alpha=1 + light / 10)

    return projected


def chase(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    """The scene streams past, while large things in front of it move in their own ways."""
    rush = rng.choice([-1, 1]) * draw.log_uniform(rng, 0.08, 1.2), rng.normal(0, 0.05)
    cloud, level = draw.clouds(rng, size, int(rng.integers(2, 5))), rng.uniform(-0.3, 0.8)
    if rng.random() < 0.3:
        cloud = draw.blurred(cloud, 0, 1) * 2  # trees and posts
    own, rate = rng.normal(0, rng.choice([0.15, 0.5, 1])), rng.uniform(2, 12)
    tint = np.diag(rng.uniform(0.3, 1.1) * rng.uniform(0.7, 1.3, 3))

    def chased(time: float) -> Pixels:
        picture, gone = shot(time), time + 0.5 * np.sin(time - at)
        scene = draw.blurred(draw.moved(picture, *np.multiply(rush, gone)), rush[0] / 50, 0)
        place = own * gone, 0.03 * np.sin(rate * time), 1.5 + 0.3 * np.sin(time + at)
        things = cv2.transform(draw.moved(cv2.flip(picture, -1), *place), tint)
        return draw.through(scene, things, 12 * (draw.moved(cloud, *place) - level))

    return chased


def roller(shot: Shot, at: float, rng: Random, size: Size) -> Shot:
    """Credits roll up, over the shot or over nothing."""
    page = draw.graphic(rng, (size[0], 4 * size[1]), int(rng.integers(10, 30)))
    speed, share = size[1] * rng.uniform(0.1, 0.5), rng.choice([0.5, 1])
    return lambda time: draw.mix(
        shot(time), np.roll(page, -round(speed * time), axis=0)[: size[1]], share
    )


# Those named more often are more common, or harder to tell from a transition.
EVENTS = (
    flash, flash, lighting, lighting, whip_pan, whip_pan, zoom, focus, passer_by, passer_by,
    caption, smoke, old_film, chase, chase, chase, chase, roller,
)  # fmt: skip
