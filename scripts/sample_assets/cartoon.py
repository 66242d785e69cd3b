"""Flat shapes and the film's cast. A shape is (complex outline, RGB); y is up from the ground."""

import numpy as np

INK, CREAM, STARLIGHT = (40, 30, 44), (255, 244, 224), (255, 222, 90)


def oval(centre, width, height=None, *, tilt=0.0):
    turn = np.linspace(0, 2 * np.pi, 36, endpoint=False)
    return centre + np.exp(1j * tilt) * (
        width * np.cos(turn) + 1j * (height or width) * np.sin(turn)
    )


def box(foot, width, height):
    return foot + np.array([-0.5, 0.5, 0.5, -0.5]) * width + np.array([0, 0, 1j, 1j]) * height


def spike(foot, width, tip):
    return foot + np.array([-width / 2, width / 2, tip], complex)


def star(centre, radius, *, tilt=0.0):
    turn = tilt + np.pi / 2 + np.arange(10) * np.pi / 5
    return centre + radius * np.tile([1, 0.5], 5) * np.exp(1j * turn)


def blend(colour, other, share):
    return tuple((1 - share) * a + share * b for a, b in zip(colour, other, strict=True))


def placed(shapes, at):
    return [(at + outline, colour) for outline, colour in shapes]


def legs(t, walking, colour):
    for side in (-1, 1):
        swing = walking * side * 0.5 * np.sin(10 * t)
        yield oval(0.08 * side + 0.14 * swing + 0.13j, 0.045, 0.13, tilt=swing), colour
        yield oval(0.1 * side + 0.25 * swing + 0.025j, 0.065, 0.035), colour


def eyes(centre, t, colour):
    height = 0.006 if t % 2.3 > 2.18 else 0.042
    for side in (-0.085, 0.085):
        yield oval(centre + side, 0.028, height), colour
        yield oval(centre + side + 0.009 + 0.4j * height, 0.01, height / 4), (255, 255, 255)


def fox(t, *, walking, talking):
    fur, dark = (238, 122, 48), (112, 54, 40)
    wag, head = np.exp(1j * (2.5 + 0.2 * np.sin(5 * t))), 0.02 + 0.76j + 0.012j * np.sin(4 * t)
    yield oval(0.25j + 0.33 * wag, 0.26, 0.11, tilt=np.angle(wag)), fur
    yield oval(0.25j + 0.52 * wag, 0.1, 0.075, tilt=np.angle(wag)), CREAM
    yield from legs(t, walking, dark)
    yield oval(0.39j, 0.17, 0.23), fur
    yield oval(0.04 + 0.36j, 0.1, 0.16), CREAM
    yield oval(-0.1 + 0.4j, 0.04, 0.12, tilt=0.6 * walking * np.sin(10 * t) - 0.2), dark
    yield oval(-0.22 + 0.56j, 0.14, 0.035, tilt=0.2 * np.sin(9 * t)), (30, 130, 140)
    yield oval(0.57j, 0.17, 0.055), (36, 156, 160)
    for side in (-1, 1):
        yield spike(head + 0.13 * side + 0.08j, 0.2, 0.08 * side + 0.29j), fur
        yield spike(head + 0.14 * side + 0.12j, 0.1, 0.055 * side + 0.18j), dark
    yield oval(head, 0.24, 0.19), fur
    for side in (-1, 1):
        yield oval(head + 0.01 + 0.115 * side - 0.085j, 0.14, 0.075, tilt=0.45 * side), CREAM
    yield from eyes(head + 0.03 + 0.03j, t, INK)
    yield oval(head + 0.04 - 0.06j, 0.032, 0.022), INK
    yield oval(head + 0.035 - 0.12j, 0.032, 0.007 + 0.022 * talking * abs(np.sin(11 * t))), dark


def robot(t, *, walking, talking):
    steel, dark, glow = (176, 204, 224), (74, 96, 130), (120, 244, 232)
    head = 0.84j + 0.012j * np.sin(4 * t + 2)
    yield from legs(t + 0.3, walking, dark)
    for side in (-1, 1):
        yield oval(0.23 * side + 0.44j, 0.04, 0.15, tilt=0.3 * side + 0.2 * np.sin(5 * t)), dark
    yield box(0.6j, 0.1, 0.1), dark
    yield box(0.22j, 0.38, 0.4), steel
    yield box(-0.155 + 0.22j, 0.07, 0.4), blend(steel, dark, 0.4)
    yield oval(0.03 + 0.44j, 0.11), dark
    yield star(0.03 + 0.44j, 0.085, tilt=t), STARLIGHT
    yield box(head, 0.02, 0.3), dark
    yield oval(head + 0.32j, 0.04), (240, 80, 84)
    yield box(head - 0.06j, 0.56, 0.12), dark
    yield oval(head, 0.25, 0.19), steel
    yield oval(head + 0.02, 0.195, 0.135), (24, 36, 64)
    yield from eyes(head + 0.03 + 0.025j, t + 1, glow)
    yield oval(head + 0.03 - 0.07j, 0.05, 0.007 + 0.02 * talking * abs(np.sin(11 * t))), glow
