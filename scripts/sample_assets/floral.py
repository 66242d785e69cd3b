"""A seamless floral print on woven cloth."""

import cv2
import numpy as np

TILE_METRES, TILE_PIXELS = 0.3, 2048
BLOOMS = [
    ((226, 120, 116), (253, 216, 204)),
    ((232, 190, 150), (255, 248, 234)),
    ((208, 84, 84), (248, 168, 150)),
]
LEAVES = [((62, 120, 100), (150, 188, 150)), ((96, 140, 104), (190, 206, 156))]
GOLD = (238, 186, 84)


def fill(tile, outline, colour):
    """Fill a polygon of complex points, wrapping round the tile's edges."""
    points = np.stack([outline.real, outline.imag], axis=1)
    first, last = points.min(axis=0) // TILE_PIXELS, points.max(axis=0) // TILE_PIXELS
    for shift in {(x, y) for x in (first[0], last[0]) for y in (first[1], last[1])}:
        moved = (points - np.array(shift) * TILE_PIXELS) * 16
        cv2.fillPoly(tile, [moved.astype(np.int32)], [float(c) for c in colour], cv2.LINE_AA, 4)


def dot(tile, centre, radius, colour):
    fill(tile, centre + radius * np.exp(1j * np.linspace(0, 2 * np.pi, 16)), colour)


def blade(tile, base, reach, colours, *, width, pointed=False):
    """A petal or leaf: outlined, darker towards its base, and veined."""
    t = np.linspace(0, 2 * np.pi, 60)
    along = (1 - np.cos(t)) / 2
    taper = abs(np.sin(t)) * (1.2 - 0.5 * along) if pointed else 0.45 + 0.8 * along
    shape = along * (1 + 0.025 * np.sin(11 * t)) + 1j * (width * np.sin(t) * taper + along**2 / 9)
    dark, light = np.array(colours)
    fill(tile, base + reach * shape * (1 + 3 / abs(reach)), dark * 0.88)
    for depth in np.linspace(0, 1, 9):
        fill(tile, base + reach * shape * (1 - 0.65 * depth), light + (dark - light) * depth)
    for turn in [0.08] if pointed else [-0.2, 0.05, 0.3]:
        fill(tile, base + reach * np.exp(1j * turn) * np.array([0, 0.4 + 0.012j, 0.8]), dark)


def sprig(tile, base, reach, colours):
    stem = base + reach * np.linspace(0, 1, 9) * np.exp(0.45j * np.linspace(0, 1, 9))
    fill(tile, np.r_[stem + 3j * reach / abs(reach), stem[::-1]], colours[1])
    for node, turn in zip(stem[3:], [0.9, -0.6, 1.0, -0.5, 1.2, 0.3], strict=True):
        blade(tile, node, 0.36 * reach * np.exp(1j * turn), colours, width=0.21, pointed=True)


def bloom(tile, centre, radius, colours, rng, *, rings):
    for ring in range(rings):
        count, start = 5 + rings - ring - 1, rng.uniform(0, 6)
        for angle in start + np.arange(count) * 2 * np.pi / count:
            reach = radius * 0.74**ring * rng.uniform(0.9, 1.05) * np.exp(1j * angle)
            blade(tile, centre, reach, colours, width=0.38)
    dot(tile, centre, 0.13 * radius, (128, 66, 48))
    for seed in range(22):
        dot(tile, centre + 0.04 * radius * seed**0.5 * np.exp(2.4j * seed), 0.022 * radius, GOLD)


def scatter(rng, count, taken):
    """Add points to `taken`, each the farthest of many candidates from the rest."""
    for _ in range(count):
        candidates = rng.random((200, 2))
        gaps = (candidates[:, None] - np.array(taken) + 0.5) % 1 - 0.5
        taken.append(candidates[np.linalg.norm(gaps, axis=2).min(axis=1).argmax()])
    return [complex(*point) * TILE_PIXELS for point in taken[-count:]]


def floral_print(ground):
    rng, taken = np.random.default_rng(4), [np.zeros(2)]
    tile = np.full((TILE_PIXELS, TILE_PIXELS, 3), ground, np.uint8)
    large, small = [0j, *scatter(rng, 8, taken)], scatter(rng, 26, taken)
    for centre in large:
        for index, angle in enumerate(rng.uniform(0, 6) + np.array([0, 2.0, 3.9])):
            sprig(tile, centre, rng.uniform(210, 290) * np.exp(1j * angle), LEAVES[index % 2])
    for centre in scatter(rng, 70, taken):
        for angle in rng.uniform(0, 6) + np.array([0, 2.1, 4.2]):
            dot(tile, centre + 13 * np.exp(1j * angle), 7, BLOOMS[1][1])
    for index, centre in enumerate(small):
        bloom(tile, centre, rng.uniform(40, 66), BLOOMS[index % 2], rng, rings=1)
    for index, centre in enumerate(large):
        bloom(tile, centre, rng.uniform(135, 180), BLOOMS[index % 3], rng, rings=4)
    thread = np.sin(np.arange(TILE_PIXELS) * np.pi / 4 + 0.4)
    slubs = cv2.blur(rng.normal(size=tile.shape[:2]), (25, 2))
    weave = 1 + 0.05 * np.outer(thread, thread) + 0.07 * (slubs + slubs.T)
    return (tile * weave[..., None]).clip(0, 255).astype(np.uint8)
