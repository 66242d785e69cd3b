"""What a stretch of one shot offers the eye: the inputs of the attention model."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from promovid.analysis.picture.perception import PATCH_GRID, DinoFeatures
from promovid.analysis.picture.saliency import divergence, entropy, saliency_map
from promovid.arrays import Floats, Pixels

STIMULI_VERSION = 2  # part of cache keys: raise it, and refit the models, when a measure changes
SAMPLE_FPS = 8
SAMPLE_WIDTH = 128
# One size for every shape of picture, so that motion compares between films.
GREY_SIZE = (SAMPLE_WIDTH, 72)
TIME_SLACK = 0.002


@dataclass(frozen=True, eq=False)
class Patches:
    """One frame's DINOv2 patches. The windows of a stretch share one, and what is made of it."""

    values: Floats  # (256, 387) float16: the vector, x^2 and y^2 from the centre, log attention


@dataclass(frozen=True, eq=False)
class Stimuli:
    """Samples of one shot. A change is since the sample before, as if 1 / SAMPLE_FPS s earlier."""

    times: Floats  # (n,) seconds, on the caller's clock
    maps: Floats  # (n, 24, 32) saliency
    changes: Floats  # (n - 1, 2) mean change of grey level, from 0 to 1; KL divergence
    patches: Patches

    def window(self, start: float, end: float) -> Stimuli:
        """The samples from `start` up to `end`, or the nearest one if none lies between."""
        first, stop = np.searchsorted(self.times, (start - TIME_SLACK, end - TIME_SLACK)).tolist()
        first = min(first, len(self.times) - 1)
        stop = max(stop, first + 1)
        kept = slice(first, stop)
        changes = self.changes[first : stop - 1]
        return Stimuli(self.times[kept], self.maps[kept], changes, self.patches)

    @property
    def motion(self) -> float:
        """Mean change of grey level in 1 / SAMPLE_FPS s: 0.002 when still, 0.1 in a fast pan."""
        return float(self.changes[:, 0].mean()) if len(self.changes) else 0.0

    @cached_property
    def entropy(self) -> float:
        """Of the first saliency map: H of eq. 4 for a shot that follows no other."""
        return entropy(self.maps[0])

    @property
    def divergences(self) -> Floats:
        return self.changes[:, 1]

    def accumulated(self) -> Floats:
        """D(t) of eq. 4 at each sample."""
        steps = self.divergences * np.diff(self.times) * SAMPLE_FPS
        return np.concatenate([[0.0], np.cumsum(steps)])


def stimuli(times: Floats, frames: Sequence[Pixels], dino: DinoFeatures) -> Stimuli:
    """Measure RGB frames about SAMPLE_WIDTH wide, taken at rising `times` near SAMPLE_FPS.

    `dino` is of any one frame of the stretch, best its middle.
    """
    times = np.asarray(times, np.float64)
    maps = [saliency_map(frame) for frame in frames]
    greys = [_grey(frame) for frame in frames]
    changes = [
        (float(cv2.absdiff(greys[a], greys[b]).mean()), divergence(maps[a], maps[b]))
        for a, b in itertools.pairwise(range(len(frames)))
    ]
    samples_apart = np.maximum(np.diff(times), TIME_SLACK)[:, None] * SAMPLE_FPS
    rates = np.reshape(changes, (-1, 2)) / samples_apart
    return Stimuli(times, np.stack(maps), rates, patches(dino))


def patches(dino: DinoFeatures) -> Patches:
    cells = PATCH_GRID**2
    from_centre = (np.indices((PATCH_GRID, PATCH_GRID)).reshape(2, cells).T + 0.5) / PATCH_GRID
    attention = np.log(dino.attention.reshape(cells, 1) * cells + 0.1)
    columns = [dino.patches.reshape(cells, -1), (2 * from_centre[:, ::-1] - 1) ** 2, attention]
    return Patches(np.hstack(columns).astype(np.float16))


def _grey(frame: Pixels) -> Floats:
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.resize(grey, GREY_SIZE, interpolation=cv2.INTER_AREA) / 255, np.float32)
