"""Transitions. Each function picks one of its kind: two pictures and a progress give a third."""

from collections.abc import Callable
from fractions import Fraction

import av
import cv2
import numpy as np

from promovid.arrays import Floats, Pixels

from . import drawing as draw
from .drawing import Random, Size

type Effect = Callable[[Pixels, Pixels, float], Pixels]

# FFmpeg's own transitions, of shapes that are not drawn below. They are never trained on.
UNSEEN = (
    "radial", "hlslice", "vuslice", "pixelize", "squeezeh", "squeezev", "zoomin", "circlecrop",
    "hlwind", "dissolve", "fadegrays", "distance",
)  # fmt: skip


def dissolve(rng: Random, size: Size) -> Effect:
    def in_light(a: Pixels, b: Pixels, share: float) -> Pixels:
        light = (
            np.square(a, dtype=np.float32) * (1 - share) + np.square(b, dtype=np.float32) * share
        )
        return np.sqrt(light).astype(np.uint8)

    def additive(a: Pixels, b: Pixels, share: float) -> Pixels:
        return cv2.addWeighted(a, (1 - share) ** 0.6, b, share**0.6, 0)

    return rng.choice([draw.mix, in_light, additive], p=[0.75, 0.15, 0.1])


def dip(rng: Random, size: Size) -> Effect:
    """Through black, white or a colour, which it need not quite reach."""
    colour = draw.flat([0, 255, 255, rng.integers(0, 256, 3)][rng.integers(4)], size)
    depth, burns = rng.uniform(0.85, 1.4), colour.min() == 255 and rng.random() < 0.5

    def effect(a: Pixels, b: Pixels, share: float) -> Pixels:
        picture = draw.mix(a, b, draw.ramp(6 * share - 2.5))
        amount = draw.ramp(depth * (1 - abs(2 * share - 1)))
        if burns:
            return cv2.convertScaleAbs(picture, alpha=1 + 3 * amount, beta=130 * amount)
        return draw.mix(picture, colour, amount)

    return effect


def wipe(rng: Random, size: Size) -> Effect:
    order = _wipe_order(rng, size)
    order = (order - order.min()) / np.ptp(order)
    order = 1 - order if rng.random() < 0.5 else order
    soft = float(rng.choice([0.005, draw.log_uniform(rng, 0.03, 0.7)]))
    border, paint = float(rng.choice([0, 0, rng.uniform(0.01, 0.1)])), draw.graphic(rng, size, 0)

    def effect(a: Pixels, b: Pixels, share: float) -> Pixels:
        passed = share * (1 + soft + border) - order
        under = draw.through(a, paint, passed / soft) if border else a
        return draw.through(under, b, (passed - border) / soft)

    return effect


def _wipe_order(rng: Random, size: Size) -> Floats:
    """When each pixel changes: an edge, barn doors, an iris, a box, a diamond or blots."""
    x, y = draw.grid(size)
    x, y = x - float(rng.choice([0, 0, -1, 1])), y - float(rng.choice([0, 0, -1, 1]))
    line = draw.along(rng.choice([0, 0, np.pi / 2, rng.uniform(0, np.pi)]), size)
    shapes = [line, line, line, abs(line), np.hypot(x, y * 0.6), np.maximum(abs(x), abs(y))]
    shapes += [abs(x) + abs(y), draw.clouds(rng, size, int(rng.integers(2, 8)))]
    return shapes[rng.integers(len(shapes))]


def slide(rng: Random, size: Size) -> Effect:
    """One picture pushes the other out, covers it, or is drawn off it."""
    dx, dy = [(1, 0), (-1, 0), (1, 0), (-1, 0), (0, 1), (0, -1)][rng.integers(6)]
    old_moves, new_moves = [(1, 1), (0, 1), (1, 0)][rng.integers(3)]
    x, y = draw.grid(size)

    def effect(a: Pixels, b: Pixels, share: float) -> Pixels:
        out, back = old_moves * share, new_moves * (share - 1)
        a, b = draw.moved(a, dx * out, dy * out), draw.moved(b, dx * back, dy * back)
        return draw.through(a, b, dx * x + dy * y < 2 * share - 1)

    return effect


def fly(rng: Random, size: Size) -> Effect:
    """One picture grows from a point, perhaps turning, or shrinks to one."""
    start, turn = rng.uniform(0, 1, 2) * size, rng.choice([0, 0, rng.uniform(-180, 180)])
    middle, shrinks = np.divide(size, 2), rng.random() < 0.5

    def effect(a: Pixels, b: Pixels, share: float) -> Pixels:
        under, over, scale = (b, a, 1 - share) if shrinks else (a, b, share)
        matrix = cv2.getRotationMatrix2D(middle, turn * (1 - scale), max(scale, 0.01))
        matrix[:, 2] += (start - middle) * (1 - scale)
        return cv2.warpAffine(over, matrix, size, under.copy(), borderMode=cv2.BORDER_TRANSPARENT)

    return effect


def stinger(rng: Random, size: Size) -> Effect:
    """A graphic sweeps across, and the shot changes behind it."""
    art, width = draw.graphic(rng, size), rng.uniform(0.3, 2)
    line = draw.along(rng.uniform(-0.5, 0.5), size)
    line, way = line / line.max(), int(rng.choice([-1, 1]))

    def effect(a: Pixels, b: Pixels, share: float) -> Pixels:
        behind = (2 * share - 1) * (1 + width) - way * line
        band = draw.moved(art, way * (share - 0.5), 0)
        return draw.through(draw.through(a, b, behind > 0), band, 20 * (width - abs(behind)))

    return effect


def blur(rng: Random, size: Size) -> Effect:
    """A dissolve under a blur, a zoom or both."""
    smear, zoom = rng.uniform(0.03, 0.2), rng.choice([0, rng.uniform(0.3, 2)])
    upright, pace = rng.choice([0, 1]), rng.uniform(1, 4)

    def effect(a: Pixels, b: Pixels, share: float) -> Pixels:
        a, b = draw.moved(a, 0, 0, 1 + zoom * share), draw.moved(b, 0, 0, 1 + zoom * (1 - share))
        amount = smear * (1 - abs(2 * share - 1))
        mixed = draw.mix(a, b, draw.ramp(0.5 + pace * (share - 0.5)))
        return draw.blurred(mixed, amount, amount * upright)

    return effect


def unseen(rng: Random, size: Size) -> Effect:
    name, tick = str(rng.choice(UNSEEN)), Fraction(1, 1000)

    def effect(a: Pixels, b: Pixels, share: float) -> Pixels:
        graph = av.filter.Graph()
        graph.threads = 1
        form = f"video_size={size[0]}x{size[1]}:pix_fmt=rgb24:time_base={tick}:frame_rate=1000"
        inputs = [graph.add("buffer", form) for _ in range(2)]
        fade = graph.add("xfade", f"transition={name}:duration=1")
        for index, source in enumerate(inputs):
            source.link_to(fade, 0, index)
        fade.link_to(sink := graph.add("buffersink"))
        graph.configure()
        for ticks in (0, max(round(share / tick), 1)):
            for source, picture in zip(inputs, (a, b), strict=True):
                frame = av.VideoFrame.from_ndarray(picture, "rgb24")
                frame.pts, frame.time_base = ticks, tick
                source.push(frame)
        sink.pull()
        return sink.pull().to_ndarray(format="rgb24")

    return effect


def blend(rng: Random, size: Size) -> Effect:
    """A cut between the two fields of a frame, or blended by a change of frame rate."""
    share = float(rng.choice([0.5, rng.uniform(0.2, 0.8)]))
    return lambda a, b, _: draw.mix(a, b, share)
