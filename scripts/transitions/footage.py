"""Real footage, held in memory as stretches that have no transition in them."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from promovid.analysis.picture.bars import content_box
from promovid.arrays import Pixels
from promovid.media.video import Video

SIZE = (256, 144)
LISTS = Path(__file__).parents[2] / "benchmarks" / "shot_lists"
MIN_FRAMES = 16
MAX_CROWDED_FRAMES = 400
MARGIN_FRAMES = 2  # a list may be this far out
MIN_CONTRAST = 8  # of 255: less is a card or a blank


class Stretch(NamedTuple):
    pictures: Pixels
    fps: float
    motion: float  # one more than the mean change in three frames, of 255


def read_list(listing: Path) -> list[list[int]]:
    """The first and last frame of each shot, or nothing if there is no such list."""
    return np.loadtxt(listing, int, ndmin=2).tolist() if listing.exists() else []


def stretches(path: Path) -> list[Stretch]:
    """The shots of a video that has a list in `LISTS`. Any other video is taken to be one shot."""
    with Video(path, threads=1) as video:
        step = max(round(video.fps / 25), 1)
        frames = islice(video.frames(), 0, None, step)
        pictures = np.array([video.convert.rgb(frame.image, SIZE) for frame in frames])
        fps = float(video.fps / step)
    left, top, right, bottom = content_box(list(pictures[::50])).pixels(*SIZE)
    pictures = pictures[:, top:bottom, left:right]
    listed = read_list(LISTS / f"{path.stem}.txt") or [[0, len(pictures) * step]]
    shots = (pictures[a // step + MARGIN_FRAMES : b // step - MARGIN_FRAMES] for a, b in listed)
    return [
        Stretch(shot, fps, _motion(shot))
        for shot in shots
        if len(shot) >= MIN_FRAMES and shot[len(shot) // 2].std() > MIN_CONTRAST
    ]


def crowded(stretch: Stretch) -> Stretch:
    """Four views in one, sharpened. Live wide shots have far more fine detail than animation."""
    half = stretch.pictures[:, ::2, ::2][:MAX_CROWDED_FRAMES]
    sharp = np.array([cv2.addWeighted(p, 1.8, cv2.blur(p, (5, 5)), -0.8, 0) for p in half])
    wide = np.concatenate([sharp, sharp[::-1, :, ::-1]], axis=2)
    return stretch._replace(pictures=np.concatenate([wide[::-1, ::-1], wide], axis=1))


def _motion(pictures: Pixels) -> float:
    return 1 + float(np.abs(np.diff(pictures[::3, ::8, ::8].astype(float), axis=0)).mean())
