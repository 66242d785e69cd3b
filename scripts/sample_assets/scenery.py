"""The film's settings, each drawn as layers at different depths."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .cartoon import CREAM, INK, STARLIGHT, blend, box, oval, spike, star


def tree(rng, colour):
    yield spike(0, 0.24, 2j), (96, 62, 48)
    for size in np.linspace(0.5, 0.1, 16):
        centre = 1.65j + complex(rng.uniform(-0.6, 0.6), rng.uniform(-0.4, 0.5))
        yield oval(centre, size), blend(colour, CREAM, rng.uniform(0, 0.55 - size))


def pine(rng, colour):
    yield box(0, 0.16, 0.6), (80, 54, 48)
    for tier in range(5):
        foot, width = 0.4j * (tier + 1), (1.4 - 0.23 * tier) * rng.uniform(0.9, 1.1)
        yield spike(foot, width, 0.75j), colour
        yield spike(foot + width / 4, width / 2, 0.75j - width / 4), blend(colour, CREAM, 0.3)


def cactus(rng, colour):
    for centre, height in [
        (0.8j, 0.85),
        (-0.32 + 1j * rng.uniform(0.9, 1.1), 0.3),
        (0.32 + 1j, 0.3),
    ]:
        yield box(centre / 2 + 0.25j, abs(centre.real) + 0.01, 0.13), colour
        yield oval(centre, 0.08 + height / 9, height), colour
        yield oval(centre + 0.03, 0.025, height * 0.85), blend(colour, CREAM, 0.35)


def house(rng, colour):
    floors, wall = rng.integers(2, 6), blend(colour, rng.uniform(60, 255, 3), 0.3)
    yield box(0, 1.15, 0.5 * floors + 0.2), wall
    yield spike(0.5j * floors + 0.2j, 1.4, 0.5j), blend(wall, (110, 30, 40), 0.6)
    for floor in range(floors):
        for x in (-0.35, 0, 0.35):
            yield box(x + 0.5j * floor + 0.22j, 0.2, 0.3), STARLIGHT if rng.random() < 0.6 else INK


def crystals(rng, colour):
    for _ in range(5):
        foot, tip = rng.uniform(-0.4, 0.4), complex(rng.uniform(-0.7, 0.7), rng.uniform(0.7, 2.3))
        yield spike(foot, 0.4, tip), blend(colour, INK, rng.uniform(0, 0.5))
        yield spike(foot + 0.1, 0.2, tip - 0.1), blend(colour, CREAM, 0.5)


def toadstool(rng, colour):
    yield oval(0.6j, 0.15, 0.7), CREAM
    yield oval(1.3j, 0.75, 0.6)[:19], colour
    for x in np.linspace(-0.5, 0.5, 5):
        yield oval(x + 1j * rng.uniform(1.38, 1.58), rng.uniform(0.04, 0.09)), CREAM


def boat(rng, colour):
    yield np.array([-0.5, 0.5, 0.8 + 0.3j, -0.7 + 0.3j]), (110, 60, 44)
    yield spike(0.38 + 0.38j, 0.7, -0.35 + 1.5j), CREAM
    yield spike(-0.3 + 0.38j, 0.55, 0.27 + 1j * rng.uniform(1, 1.4)), colour


@dataclass
class Setting:
    sky: tuple
    horizon: tuple
    ground: tuple
    prop: Callable
    prop_colour: tuple
    peaks: float = 0.6  # Height of the far hills.
    night: bool = False
    fall: complex = 0.2 - 0.15j  # Velocity of the snow, rain or dust.


SETTINGS = {
    "meadow": Setting((70, 150, 230), (214, 238, 240), (110, 176, 70), tree, (52, 136, 66)),
    "village": Setting((240, 160, 120), (255, 232, 170), (176, 140, 110), house, (240, 214, 180)),
    "forest": Setting((20, 76, 76), (150, 204, 150), (40, 86, 54), pine, (18, 84, 62)),
    "desert": Setting((232, 104, 60), (255, 214, 120), (226, 164, 84), cactus, (62, 124, 84)),
    "harbour": Setting((40, 170, 210), (224, 248, 240), (238, 216, 164), boat, (226, 66, 60), 0.1),
    "city": Setting((14, 14, 52), (110, 62, 130), (48, 46, 78), house, (40, 44, 100), night=True),
    "cave": Setting((22, 8, 40), (92, 30, 120), (56, 30, 84), crystals, (70, 214, 226), 2.4),
    "autumn": Setting((150, 196, 206), (252, 238, 200), (170, 104, 44), tree, (214, 76, 30)),
    "storm": Setting(
        (30, 36, 48), (112, 126, 136), (52, 66, 66), pine, (26, 40, 48), 1.5, fall=-2 - 5j
    ),
    "snow": Setting(
        (112, 150, 214), (236, 238, 252), (228, 236, 250), pine, (60, 106, 134), 2, fall=0.3 - 0.7j
    ),
    "glade": Setting(
        (8, 36, 70), (30, 140, 140), (20, 70, 84), toadstool, (232, 64, 96), night=True
    ),
    "summit": Setting(
        (10, 16, 70), (70, 100, 200), (150, 166, 220), crystals, (170, 180, 250), 1.6, night=True
    ),
    "dawn": Setting((140, 110, 200), (255, 196, 170), (124, 150, 96), tree, (240, 140, 176), 1.2),
}


def sky(setting, rng):
    for y in np.arange(-1, 7, 0.06):
        yield box(1j * y, 30, 0.1), blend(setting.horizon, setting.sky, np.clip(y / 3, 0, 1))
    yield oval(rng.uniform(-3, 3) + 2.5j, 0.35), blend(setting.horizon, CREAM, 0.85)
    for x, y in rng.uniform((-8, 1.2), (8, 5), (260 if setting.night else 16, 2)):
        if setting.night:
            yield star(x + 1j * y, rng.uniform(0.01, 0.04)), CREAM
        else:
            for puff in (-0.3, 0.1j, 0.35):
                yield oval(x + 1j * y + puff, 0.35, 0.12), blend(setting.horizon, setting.sky, 0.1)


def hills(setting, rng):
    x = np.linspace(-12, 12, 240)
    for scale, haze in [(1, 0.65), (0.55, 0.4)]:
        ridge = sum(abs(np.sin(k * x / 2 + rng.uniform(0, 6))) / k for k in (1, 2.3, 5, 11))
        outline = np.r_[x + 1j * (0.4 + 0.7 * scale * setting.peaks * ridge), 12 - 4j, -12 - 4j]
        yield outline, blend(blend(setting.sky, setting.ground, 0.4), setting.horizon, haze - 0.2)


def props(setting, rng, *, count, scale, foot, haze):
    for x in np.linspace(-9, 9, count) + rng.uniform(-0.4, 0.4, count):
        size = scale * rng.uniform(0.75, 1.2)
        for outline, colour in setting.prop(rng, setting.prop_colour):
            yield x + 1j * foot + size * outline, blend(colour, setting.horizon, haze)


def ground(setting, rng):
    yield box(-4j, 30, 4.22), setting.ground
    for x, y in rng.uniform((-7, -1.6), (7, 0.2), (800, 2)):
        size, accent = 0.03 - 0.03 * y, [INK, CREAM, setting.prop_colour][rng.integers(3)]
        tuft = spike(x + 1j * y, size, size * complex(rng.normal(), 3))
        pebble = oval(x + 1j * y, 2 * size, size / 2)[::3]
        yield tuft if rng.random() < 0.5 else pebble, blend(setting.ground, accent, 0.3)


def layers(setting, rng):
    """(Share of the camera's move that the layer follows, shapes), from back to front."""
    return [
        (0.1, list(sky(setting, rng))),
        (0.3, list(hills(setting, rng))),
        (0.6, list(props(setting, rng, count=24, scale=0.45, foot=0.2, haze=0.4))),
        (0.85, list(props(setting, rng, count=11, scale=0.95, foot=0.15, haze=0.06))),
        (1.0, list(ground(setting, rng))),
    ]
