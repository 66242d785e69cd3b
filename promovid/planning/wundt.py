"""The Learnable Wundt Curve (Liu et al. 2019, section 4.1).

A run is the shots of one topic, in order, as rows of dissimilarity, aesthetics and arousal.
"""

from collections.abc import Iterable

import numpy as np

from promovid.arrays import Floats
from promovid.files.validation import Strict
from promovid.formats.layers import Share

FEATURES = ("dissimilarity", "aesthetics", "arousal")


class Sigmoid(Strict):
    height: float
    slope: float
    midpoint: float

    def __call__(self, stimulus: Floats) -> Floats:
        rise = np.tanh(self.slope * (stimulus - self.midpoint) / 2)
        return np.asarray(self.height * (1 + rise) / 2)


class WundtCurve(Strict):
    reward: Sigmoid
    punishment: Sigmoid
    weights: tuple[float, float, float]
    memory: tuple[Share, Share, Share]
    """The paper's lambda: how much of each feature's stimulus carries over to the next shot."""


# A prior, not a fit: the paper's ratings are not public. The weights are those of its table 2.
# A run of four good, varied shots comes near the peak.
PRIOR = WundtCurve(
    reward=Sigmoid(height=1.0, slope=4.0, midpoint=0.7),
    punishment=Sigmoid(height=1.0, slope=4.0, midpoint=2.1),
    weights=(0.45, 0.42, 0.13),
    memory=(0.6, 0.6, 0.6),
)


def persuasiveness(stimulus: Floats, curve: WundtCurve) -> Floats:
    """Reward minus punishment for a stimulus intensity (eq. 2)."""
    return curve.reward(stimulus) - curve.punishment(stimulus)


def intensity(state: Floats, curve: WundtCurve) -> Floats:
    """The weighted sum of the three features' stimuli, shape (..., 3) (eq. 4)."""
    return np.asarray(state @ np.array(curve.weights))


def advance(state: Floats, shot: Floats, curve: WundtCurve) -> Floats:
    """Each feature's stimulus after one more shot (eq. 5 and 6)."""
    return np.asarray(shot + np.array(curve.memory) * state)


def run_intensity(run: Floats, curve: WundtCurve) -> Floats:
    """The intensity at the end of a run, shape (shots, 3), or of many, shape (..., shots, 3)."""
    state: Floats = np.zeros(len(FEATURES))
    for shot in np.moveaxis(run, -2, 0):
        state = advance(state, shot, curve)
    return intensity(state, curve)


def storyline_score(runs: Iterable[Floats], curve: WundtCurve) -> float:
    """The sum of persuasiveness over a storyline's topic runs (eq. 1)."""
    return float(sum(persuasiveness(run_intensity(run, curve), curve) for run in runs))
