"""The shapes of a tea dress, its dress form and a potted plant. y is up and z is the front."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d

from .floral import TILE_METRES
from .raster import Surface, unit

WAIST = 1.08
LINEN, WOOD, BRASS = (232, 219, 200), (150, 104, 66), (214, 168, 84)
LEATHER, PEARL = (158, 94, 52), (250, 240, 224)
TORSO = PchipInterpolator(  # Half width and half depth at each height.
    [1.03, 1.09, 1.18, 1.26, 1.32, 1.375, 1.41, 1.437, 1.465, 1.495, 1.56],
    np.transpose(
        [
            [0.118, 0.116, 0.136, 0.154, 0.162, 0.176, 0.168, 0.128, 0.068, 0.050, 0.046],
            [0.084, 0.083, 0.091, 0.099, 0.096, 0.085, 0.074, 0.064, 0.054, 0.048, 0.046],
        ]
    ),
)


def xyz(x, y, z):
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)


def grid(rows, columns):
    """The fraction down a surface, and the angle round it from the front."""
    return np.meshgrid(np.linspace(0, 1, rows), np.linspace(-np.pi, np.pi, columns), indexing="ij")


def torso(angle, y, ease=0.0):
    radii = TORSO(y)
    x, z = (radii[..., 0] + ease) * np.sin(angle), (radii[..., 1] + ease) * np.cos(angle)
    bust = sum(np.exp(-(((x - side) / 0.062) ** 2)) for side in (-0.068, 0.068))
    bust = 0.04 * bust * np.exp(-(((y - 1.265) / 0.062) ** 2))
    return xyz(x, y, z + bust * np.cos(angle).clip(0))


def lathe(profile, colour, *, gloss=0.5, centre=(0, 0, 0)):
    """Turn (radius, height) pairs, listed from the top, round the vertical."""
    down, angle = grid(8 * len(profile), 48)
    curve = PchipInterpolator(np.linspace(0, 1, len(profile)), profile)(down)
    radius, y = curve[..., 0], curve[..., 1]
    return Surface(xyz(radius * np.sin(angle), y, radius * np.cos(angle)) + centre, colour, gloss)


def tube(path, radius, colour, *, gloss=0.2):
    tangent = unit(np.gradient(path, axis=0))
    side = unit(np.cross(tangent, [0.02, 0.3, 1]))
    angle = np.linspace(0, 2 * np.pi, 12)[:, None]
    ring = side[:, None] * np.cos(angle) - np.cross(tangent, side)[:, None] * np.sin(angle)
    return Surface(path[:, None] + radius * ring, colour, gloss)


def cloth(points, *, apex):
    """Wrap the print on a flared piece as if cut from a circle, `apex` metres from its centre."""
    down = np.linalg.norm(np.gradient(points, axis=0), axis=-1).cumsum(axis=0)
    radius = apex + down.mean(axis=1, keepdims=True)
    across = np.linalg.norm(np.gradient(points, axis=1), axis=-1)[len(points) // 2].cumsum()
    turn = (across - across.mean()) / radius[len(points) // 2]
    uv = np.stack([radius * np.sin(turn), radius * np.cos(turn)], axis=-1)
    return Surface(points, gloss=0.04, uv=uv / TILE_METRES)


def neckline(angle):
    """The height of the bodice's edge: a deep V in front and a shallow one behind."""
    heights = np.linspace(1.2, 1.5, 1500)[:, None]
    x = abs(torso(angle, heights)[..., 0])
    edge = np.where(np.cos(angle) > 0, 1.285 + 1.9 * x, 1.37 + 0.9 * x)
    return gaussian_filter1d(heights[(heights > edge).argmax(axis=0), 0], 1)


def bodice():
    down, angle = grid(90, 261)
    top = neckline(angle[0])
    y = top + (WAIST - top) * down
    gathers = np.sin(26 * angle + 2 * np.sin(7 * angle) + 9 * y * np.sin(angle))
    points = torso(angle, y, 0.005 + 0.003 * (1 + gathers) * np.exp(-(((y - 1.14) / 0.07) ** 2)))
    points[..., 1] += 0.004
    rise = np.linalg.norm(np.gradient(points, axis=0), axis=-1)[::-1].cumsum(axis=0)[::-1]
    uv = np.stack([0.13 * angle + 0.07, -rise], axis=-1) / TILE_METRES
    return [Surface(points, gloss=0.04, uv=uv), tube(points[0], 0.0028, PEARL)]


def skirt_at(down, angle):
    phase = 19 * angle + 1.5 * np.sin(4 * angle + 1) + np.sin(7 * angle + 1.6 * down)
    folds = 0.042 * down**0.8 * np.sin(phase) * (1 + 0.3 * np.sin(5 * angle))
    gathers = 0.005 * np.sin(44 * angle + 2 * np.sin(9 * angle)) * np.exp(-4 * down)
    flare = 0.075 * (1 - np.exp(-7 * down)) + 0.18 * down + folds + gathers * np.tanh(30 * down)
    angle = angle + 0.04 * down * np.sin(2 * phase) / 2
    y = WAIST - 0.013 - 0.65 * down + 0.22 * folds * down
    return xyz((0.118 + flare) * np.sin(angle), y, (0.085 + 0.9 * flare) * np.cos(angle))


def skirt():
    points = skirt_at(*grid(70, 640))
    return [cloth(points, apex=0.36), tube(points[-1], 0.0022, PEARL)]


def sleeve(side):
    """A flutter sleeve: a rippled bell that hangs from the shoulder."""
    down, angle = grid(36, 150)
    ripple = 0.011 * down**1.5 * np.sin(9 * angle + np.sin(3 * angle) + side)
    radius = 0.056 * np.sqrt(1 - (1 - np.minimum(2.4 * down, 1)) ** 2) + 0.016 * down + ripple
    out = 0.122 + 0.088 * down**0.7 + 0.82 * radius * np.sin(angle)
    y = 1.446 - 0.175 * down**1.25 + 0.3 * radius * np.sin(angle) * down
    points = xyz(side * out, y, side * 1.1 * radius * np.cos(angle))
    return [cloth(points, apex=0.1), tube(points[-1], 0.002, PEARL)]


def belt():
    down, angle = grid(16, 160)
    strap = torso(angle, WAIST + 0.02 - 0.036 * down, 0.009 + 0.005 * np.sin(np.pi * down) ** 0.3)
    parts = [Surface(strap, LEATHER, 0.35)]
    for y in (WAIST + 0.015, WAIST - 0.011):
        for start in np.arange(-np.pi, np.pi, 0.06):
            stitch = torso(start + np.linspace(0, 0.038, 2), np.full(2, y), 0.0138)
            parts.append(tube(stitch, 0.0005, LINEN))
    turn = np.linspace(0, 2 * np.pi, 80)
    frame = xyz(0.027 * np.cos(turn), WAIST + 0.002 + 0.023 * np.sin(turn), 0.103)
    prong = xyz(np.linspace(-0.027, 0.029, 8), WAIST + 0.002, np.linspace(0.102, 0.109, 8))
    return [*parts, tube(frame, 0.0036, BRASS, gloss=2.5), tube(prong, 0.002, BRASS, gloss=2.5)]


def button(angle, y):
    profile = [(0, 0.004), (0.004, 0.0035), (0.0058, 0.005), (0.0075, 0.003), (0.0075, -0.003)]
    disc = lathe(profile, PEARL, gloss=0.6)
    facing = np.cos(angle)
    disc.points = disc.points[..., [0, 2, 1]] * (1, -facing, facing) + torso(angle, y, 0.011)
    return disc


def dress_form():
    down, angle = grid(110, 120)
    cap = [(0, 1.625), (0.015, 1.616), (0.017, 1.6), (0.008, 1.582), (0.02, 1.574), (0.047, 1.568)]
    foot = [(0.013, 0.1), (0.022, 0.085), (0.02, 0.05), (0.05, 0.034), (0.15, 0.026), (0.17, 0.018)]
    return [
        Surface(torso(angle, 1.56 - 0.4 * down), LINEN),
        lathe([*cap, (0.048, 1.555)], WOOD),
        lathe([(0.012, y) for y in (0.7, 0.5, 0.3, 0.09)], BRASS, gloss=2),
        lathe([*foot, (0.172, 0)], WOOD),
    ]


def dress_on_form():
    buttons = [button(0.0, y) for y in np.linspace(1.13, 1.268, 5)]
    buttons += [button(np.pi, y) for y in (1.35, 1.32)]
    return [*dress_form(), *bodice(), *skirt(), *sleeve(1), *sleeve(-1), *belt(), *buttons]


def leaf(base, direction, rng):
    along, across = np.meshgrid(np.linspace(0, 1, 10), np.linspace(-1, 1, 5), indexing="ij")
    half_width = 0.017 * across * (np.sin(np.pi * along).clip(0) ** 0.7 + 0.02)
    side = unit(np.cross([rng.normal(0, 0.5), 0.4, 1], direction))
    points = base + 0.1 * along[..., None] * direction + half_width[..., None] * side
    points[..., 2] += 0.4 * abs(half_width) - 0.02 * along**2
    return Surface(points, np.array([104, 134, 92]) * rng.uniform(0.75, 1.2), 0.2)


def potted_plant(centre):
    rng, t = np.random.default_rng(2), np.linspace(0, 1, 22)
    vase = [(0.04, 0.46), (0.052, 0.46), (0.045, 0.4), (0.115, 0.29), (0.12, 0.16), (0.07, 0)]
    parts = [lathe(vase, (240, 232, 220), gloss=0.3, centre=centre)]
    for lean, height in [(-0.2, 0.55), (-0.1, 0.9), (0.04, 1.0), (0.15, 0.75), (0.2, 0.45)]:
        stem = xyz(lean * t**1.6, 0.4 + height * t, rng.normal(0, 0.08) * t) + centre
        parts.append(tube(stem, 0.003, WOOD))
        for index, node in enumerate(stem[6:]):
            direction = unit([(-1) ** index * rng.uniform(0.5, 1.3), rng.uniform(0.4, 1), 0])
            parts.append(leaf(node, direction, rng))
    return parts
