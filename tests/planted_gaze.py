"""Made-up footage for the attention model, which needs no image model."""

import cv2
import numpy as np

from promovid.analysis.film.stimuli import SAMPLE_FPS, stimuli
from promovid.analysis.picture.perception import DinoFeatures


def subject_look(side):
    """A picture whose subject is a square of `side` patches."""
    patches = np.zeros((16, 16, 384), np.float16)
    patches[:side, :side, 0] = 1
    return DinoFeatures(np.eye(384)[0], patches, np.full((16, 16), 1 / 256))


def spot(x, y, *, clutter=0, seed=0):
    grain = np.random.default_rng(seed).integers(0, clutter + 1, (72, 128, 1))
    picture = np.repeat(40 + grain, 3, axis=2).astype(np.uint8)
    centre = round(x * 128 * 16), round(y * 72 * 16)
    return cv2.circle(picture, centre, 7 * 16, (250, 200, 90), -1, cv2.LINE_AA, shift=4)


def moving_spot(*, speed, start=0.3, seconds=2, fps=SAMPLE_FPS, side=4, **picture):
    times = np.arange(0, seconds, 1 / fps)
    return stimuli(
        times, [spot(start + speed * t, 0.5, **picture) for t in times], subject_look(side)
    )
