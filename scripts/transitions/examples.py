"""What the network learns from: measures of simulated programmes, and the truth of each step."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path

import cv2
import numpy as np

from promovid.analysis.film import network
from promovid.analysis.film.continuity import continuity
from promovid.analysis.film.shots import thumbnail_size
from promovid.analysis.film.thumbnails import HEIGHT, WIDTH, Thumbnails
from promovid.arrays import Floats, Ints
from promovid.media.video import Video

from .drawing import Random
from .footage import LISTS, Stretch, read_list
from .programme import FPS, Boundary, Programme

SIZE = (2 * WIDTH, 2 * HEIGHT)
SHARES = {
    "cut": 30, "blended cut": 4, "dissolve": 22, "long dissolve": 10, "dip": 6, "wipe": 14,
    "slide": 3, "fly": 3, "stinger": 4, "blur": 4,
}  # fmt: skip
STEPS = 96  # in one example
# A trailer's shortlist is read in windows of a few seconds, where measures see less on each side.
WINDOWED_CHANCE = 0.25
WINDOW_STEPS = (16, 24, 32, 48)
MAX_NOISE = 1.5  # of 255, in a thumbnail


def examples(footage: Sequence[Stretch], rng: Random) -> tuple[Floats, Ints]:
    """From one programme. Shapes: (examples, `STEPS`, measures) and (examples, `STEPS`)."""
    programme = Programme(footage, rng, SIZE, SHARES, shots=11)
    frames = _decoded(programme.frames, rng)
    frames = frames[network.samples(frames / FPS)]
    frames = frames[len(frames) % STEPS :]
    if not len(frames):
        return examples(footage, rng)
    noise = rng.normal(0, rng.uniform(0, MAX_NOISE), (16, HEIGHT, WIDTH, 1)).astype(np.float32)
    pictures = (programme.picture(frame) for frame in frames.tolist())
    rgb = np.array([cv2.resize(p, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for p in pictures])
    rgb = (rgb + noise[rng.integers(len(noise), size=len(rgb))]).round().clip(0, 255)
    length = rng.choice(WINDOW_STEPS) if rng.random() < WINDOWED_CHANCE else len(frames)
    windows = np.arange(len(frames)).reshape(-1, length)
    measures = np.vstack([continuity(frames[w] / FPS, rgb[w].astype(np.uint8)) for w in windows])
    truth = np.concatenate([_truth(programme.boundaries, frames[window]) for window in windows])
    return measures.reshape(-1, STEPS, measures.shape[1]), truth.reshape(-1, STEPS)


def as_edited(path: Path) -> Iterator[tuple[Floats, Ints]]:
    """From a film as it is, with its own cuts: forwards and backwards, sampled at three phases."""
    with Video(path, threads=1, rough=True) as video:
        size, fps = thumbnail_size(video), float(video.fps)
        pictures = [video.convert.thumbnail(frame.image, size) for frame in video.frames()]
    rgb = Thumbnails(range(len(pictures)), pictures).rgb
    shots = np.array(read_list(LISTS / f"{path.stem}.txt"))
    ways = (rgb, shots), (rgb[::-1], len(rgb) - 1 - shots[::-1, ::-1])
    for (film, listed), phase in product(ways, range(3)):
        boundaries = [
            Boundary(last + 1, first, "cut" if first == last + 1 else "dissolve")
            for (_, last), (first, _) in pairwise(listed.tolist())
        ]
        frames = np.arange(listed[0, 0] + phase, listed[-1, 1], 3)
        frames = frames[len(frames) % STEPS :]
        measures = continuity(frames / fps, film[frames]).reshape(len(frames) // STEPS, STEPS, -1)
        yield measures, _truth(boundaries, frames).reshape(-1, STEPS)


def _decoded(count: int, rng: Random) -> Ints:
    """Every frame, or what is left when runs of B-frames are spared."""
    gaps = [(1,), (1, 2, 3, 4), (1, 2, 4, 4, 4), (1, 3, 3, 3)][rng.integers(4)]
    frames = np.cumsum(rng.choice(gaps, count))
    return frames[frames < count]


def _truth(boundaries: Sequence[Boundary], frames: Ints) -> Ints:
    truth = np.full(len(frames), network.WITHIN_SHOT)
    for start, end, kind in boundaries:
        holds = (frames[1:] >= start) & (frames[:-1] < end)
        truth[1:][holds] = network.CUT if kind.endswith("cut") else network.GRADUAL
    return truth
