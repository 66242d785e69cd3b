"""Small videos with known shots, for tests and benchmarks."""

from fractions import Fraction

import av
import cv2
import numpy as np

SIZE = (160, 90)
FPS = 25


def scene(seed, frames, *, size=SIZE, speed=0.5):
    """A shot: a texture that differs for each seed, panned by `speed` pixels a frame."""
    rng = np.random.default_rng(seed)
    width, height = size
    wide = width + int(speed * frames) + 2
    canvas = np.zeros((height, wide, 3)) + rng.uniform(80, 170, 3)
    for cells, strength in ((3, 30), (8, 22), (20, 12)):
        shape = (cells, max(cells * wide // height, 2))
        noise = rng.normal(size=(*shape, 1)) + rng.normal(size=(*shape, 3)) / 2
        canvas += strength * cv2.resize(noise, (wide, height), interpolation=cv2.INTER_CUBIC)
    canvas = canvas.clip(0, 255).astype(np.uint8)
    shifts = (np.array([[1, 0, -speed * n], [0, 1, 0]], float) for n in range(frames))
    return [cv2.warpAffine(canvas, shift, size) for shift in shifts]


def blank(frames, *, size=SIZE, level=0):
    return [np.full((size[1], size[0], 3), level, np.uint8)] * frames


def dissolve(first, second, frames):
    """Two shots joined, with `frames` of each overlapping. With `blank`, that is a fade."""
    shares = np.linspace(0, 1, frames + 2)[1:-1]
    pairs = zip(first[-frames:], second[:frames], shares, strict=True)
    mixed = [cv2.addWeighted(a, 1 - share, b, share, 0) for a, b, share in pairs]
    return [*first[:-frames], *mixed, *second[frames:]]


def flash(pictures, at, strengths=(0.8, 0.5, 0.2)):
    """The shot, lit towards white from frame `at`."""
    lit = list(pictures)
    for index, strength in enumerate(strengths, at):
        gain = 1 + strength
        lit[index] = cv2.convertScaleAbs(lit[index], alpha=gain, beta=200 * strength)
    return lit


def write_video(path, pictures, *, fps=FPS, codec="libx264", options=None, ticks=None):
    """Encode RGB pictures; the suffix chooses the container. Returns the path.

    `options` go to the encoder. `ticks`, the pictures' times in frames, give a variable rate.
    """
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, Fraction(fps), options=_options(codec, options))
        stream.codec_context.thread_count = 1
        stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for index, picture in enumerate(pictures):
            if index == 0:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts = index if ticks is None else ticks[index]
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def _options(codec, given):
    quick = {
        "libx264": {"preset": "veryfast"},
        "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
        "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"},
    }
    return quick.get(codec, {}) | (given or {})
