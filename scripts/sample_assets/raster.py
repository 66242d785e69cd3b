"""A small 3D renderer: grid surfaces, a z-buffer and precomputed soft shadows. Units: metres."""

from dataclasses import dataclass

import cv2
import numpy as np

SHADOW_PIXELS_PER_METRE = 260
FLOOR_HALF_WIDTH, FLOOR_SAMPLES = 1.6, 200


def unit(vectors):
    vectors = np.asarray(vectors, np.float32)
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def sphere_directions(count):
    height = 1 - (2 * np.arange(count) + 1) / count
    angle, radius = np.arange(count) * np.pi * (3 - 5**0.5), np.sqrt(1 - height**2)
    return unit(np.stack([radius * np.sin(angle), height, radius * np.cos(angle)], axis=1))


LIGHTS = sphere_directions(110)


@dataclass
class Surface:
    """A grid of points (rows, columns, 3). With `uv` it wears the print, else `colour`."""

    points: np.ndarray
    colour: tuple = (255, 255, 255)
    gloss: float = 0.0
    uv: np.ndarray | None = None

    def normals(self):
        return unit(np.cross(*np.gradient(self.points, axis=(0, 1))))

    def triangles(self):
        index = np.arange(self.points[..., 0].size).reshape(self.points.shape[:2])
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
        return np.stack([a, b, c, b, d, c], axis=-1).reshape(-1, 3)

    def material(self):
        """Per vertex: linear colour, gloss, whether printed, and u, v."""
        out = np.zeros((self.points[..., 0].size, 7), np.float32)
        out[:, :3], out[:, 3] = to_linear(self.colour), self.gloss
        if self.uv is not None:
            out[:, 4], out[:, 5:] = 1, self.uv.reshape(-1, 2)
        return out


def to_linear(colour):
    return (np.asarray(colour, np.float32) / 255) ** 2.2


def to_display(linear):
    return cv2.convertScaleAbs(cv2.pow(np.maximum(linear, 0), 1 / 2.2), alpha=255)


def axes_facing(direction):
    """Columns: right, down, and away from a viewer who stands along `direction`."""
    right = unit(np.cross([0, 1, 0], direction))
    return np.stack([right, np.cross(right, direction), -direction], axis=1)


def rasterise(screen, triangles, size):
    """Return each visible fragment's flat pixel index, depth, triangle and barycentric weights."""
    a, b, c = (screen[triangles[:, corner]].T for corner in range(3))
    low = np.ceil(np.minimum(np.minimum(a, b), c)[:2]).clip(0).astype(np.int32)
    high = np.minimum(np.floor(np.maximum(np.maximum(a, b), c)[:2]) + 1, np.array(size)[:, None])
    span = (high.astype(np.int32) - low).clip(0)
    b, c = b - a, c - a
    area = b[0] * c[1] - b[1] * c[0]
    counts = span[0] * span[1] * (area != 0)
    face = np.repeat(np.arange(len(counts)), counts)
    rank = (np.arange(len(face)) - (counts.cumsum() - counts)[face]).astype(np.int32)
    y, x = np.divmod(rank, span[0][face])
    x, y = x + low[0][face], y + low[1][face]
    dx, dy = x.astype(np.float32) - a[0][face], y.astype(np.float32) - a[1][face]
    u = (dx * c[1][face] - dy * c[0][face]) / area[face]
    v = (dy * b[0][face] - dx * b[1][face]) / area[face]
    inside = np.flatnonzero((u > -1e-4) & (v > -1e-4) & (u + v < 1.0001))
    pixel, face, u, v = (values[inside] for values in (y * size[0] + x, face, u, v))
    depth = a[2][face] + u * b[2][face] + v * c[2][face]
    nearest = np.full(size[0] * size[1], np.inf, np.float32)
    np.minimum.at(nearest, pixel, depth)
    front = np.flatnonzero(depth == nearest[pixel])
    return pixel[front], depth[front], face[front], (1 - u[front] - v[front], u[front], v[front])


class Model:
    """Surfaces joined into one mesh, with the light that each vertex gets from each direction."""

    def __init__(self, surfaces):
        starts = np.cumsum([0] + [s.points[..., 0].size for s in surfaces[:-1]])
        self.points = np.vstack([s.points.reshape(-1, 3) for s in surfaces]).astype(np.float32)
        self.normals = np.vstack([s.normals().reshape(-1, 3) for s in surfaces])
        self.material = np.vstack([s.material() for s in surfaces])
        pairs = zip(surfaces, starts, strict=True)
        self.triangles = np.vstack([s.triangles() + start for s, start in pairs])
        x, z = np.meshgrid(*[np.linspace(-FLOOR_HALF_WIDTH, FLOOR_HALF_WIDTH, FLOOR_SAMPLES)] * 2)
        floor = np.stack([x, 0 * x, z], axis=-1).reshape(-1, 3)
        probes = np.vstack([self.points + 0.004 * self.normals, floor])
        lit = np.stack([self.reached(probes, light) for light in LIGHTS], axis=1)
        self.transfer = lit[: -len(floor)] * (self.normals @ LIGHTS.T).clip(0)
        self.floor_transfer = lit[-len(floor) :] * LIGHTS[:, 1].clip(0)

    def reached(self, probes, light):
        """How much of a distant light reaches each probe, by a shadow map."""
        axes = axes_facing(light) * SHADOW_PIXELS_PER_METRE
        screen = self.points @ axes
        origin = screen.min(axis=0) - 2
        screen, probes = screen - origin, probes @ axes - origin
        width, height = screen.max(axis=0)[:2].astype(int) + 4
        pixel, depth, _, _ = rasterise(screen, self.triangles, (width, height))
        depths = np.full(width * height, np.inf, np.float32)
        depths[pixel] = depth
        x, y = probes[:, :2].round().clip(0, (width - 1, height - 1)).astype(int).T
        return (1.3 - 0.35 * (probes[:, 2] - depths[y * width + x])).clip(0, 1).astype(np.float32)


@dataclass
class Camera:
    """Looks at `target`, where the frame is `field` metres tall."""

    target: tuple
    field: float
    yaw_degrees: float = 0
    size: tuple = (2400, 3200)
    distance: float = 4.2

    @property
    def axes(self):
        yaw = np.radians(self.yaw_degrees)
        return axes_facing(unit([np.sin(yaw), 0.13, np.cos(yaw)]))

    def project(self, points):
        view = (points - self.target) @ self.axes
        scale = self.size[1] / self.field / (1 + view[:, 2:] / self.distance)
        xy = view[:, :2] * scale + np.array(self.size) / 2
        return np.hstack([xy, view[:, 2:]]).astype(np.float32)

    def warp(self, image, corners, background):
        """Paint an image on a flat quad, whose corners run clockwise from its top left."""
        height, width = image.shape[:2]
        source = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
        screen = self.project(np.float32(corners))[:, :2].copy()
        matrix = cv2.getPerspectiveTransform(source, screen)
        return cv2.warpPerspective(
            image, matrix, self.size, background, borderMode=cv2.BORDER_TRANSPARENT
        )


def studio_lights(camera):
    """The power of each light: a softbox upper left, a rim behind right, and fill."""
    seen = LIGHTS @ camera.axes
    key = np.exp(7 * (seen @ unit([-0.9, -0.5, -0.55]) - 1))
    rim = np.exp(7 * (seen @ unit([0.9, -0.3, 0.4]) - 1))
    fill = 1 - 0.45 * seen[:, 1]
    return 1.1 * key / key.sum() + 0.4 * rim / rim.sum() + 1.25 * fill / fill.sum()


def floor_shadow(model, camera):
    power = studio_lights(camera)
    lit = model.floor_transfer @ power / (LIGHTS[:, 1].clip(0) @ power)
    shade = cv2.GaussianBlur(1 - lit.reshape(FLOOR_SAMPLES, -1), (0, 0), 3)
    edge = np.hanning(FLOOR_SAMPLES) ** 0.8
    lit = (1 - shade * np.outer(edge, edge)).astype(np.float32)
    corners = FLOOR_HALF_WIDTH * np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]])
    return camera.warp(lit, corners, np.ones(camera.size[::-1], np.float32))[..., None]


def sample(texture, uv):
    """Read a repeating texture; `uv` is in tiles."""
    rows = np.resize(uv % 1 * len(texture), (len(uv) // 1024 + 1, 1024, 2))
    colours = cv2.remap(texture, rows, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return colours.reshape(-1, 3)[: len(uv)]


def draw(image, model, camera, texture, *, displacement=0):
    """Draw the model over a linear image, in place."""
    normals, material = model.normals @ camera.axes, model.material
    direct = model.transfer @ studio_lights(camera)
    light = (direct + 0.04)[:, None] * np.float32([1.06, 1.03, 1])
    shine = np.exp(28 * (normals @ unit([-0.42, -0.3, -0.86]) - 1))
    sheen = 0.035 * (1 - np.abs(normals[:, 2])) ** 2
    gloss = material[:, 3:4] * shine[:, None] * (0.25 + material[:, :3]) + sheen[:, None]
    vertices = np.hstack([material[:, :3] * light, gloss * light, material[:, 4:]])
    screen = camera.project(model.points + displacement)
    pixel, _, face, weights = rasterise(screen, model.triangles, camera.size)
    corners = model.triangles[face].T
    at = sum(w[:, None] * vertices.take(c, axis=0) for w, c in zip(weights, corners, strict=True))
    printed = np.where(at[:, 6:7] > 0.5, sample(texture, at[:, 7:]), 1)
    image.reshape(-1, 3)[pixel] = at[:, :3] * printed + at[:, 3:6]
