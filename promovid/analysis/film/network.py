"""A small temporal convolutional network that tells transitions from what happens within shots.

It reads `continuity`'s measures. scripts/transitions trains it on simulated programmes.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from promovid.arrays import Floats, Ints

WEIGHTS = Path(__file__).parents[2] / "data" / "transitions.npz"
# It sees one frame in this time: enough to follow motion, at a third of the cost of every frame.
SAMPLE_SECONDS = 0.12
DILATIONS = (1, 2, 4, 8, 1)
# What a step from one sample to the next can be, in the order of the network's outputs.
WITHIN_SHOT, CUT, GRADUAL = range(3)
MAX_DEVIATIONS = 5  # a measure further than this from its usual value says no more

type Weights = Mapping[str, Floats]


def samples(times: Floats) -> Ints:
    """The frames that the network sees: the first in each period, and the last of all."""
    periods = np.floor(times / SAMPLE_SECONDS + 1e-3)
    return np.union1d(np.unique(periods, return_index=True)[1], [len(times) - 1])


def chances(measures: Floats) -> Floats:
    """For each sample, how likely each kind of step to it is: shape (samples, 3)."""
    weights = _trained()
    return softmax(layers(weights, standardised(weights, measures))[-1] @ weights["out"])


def standardised(weights: Weights, measures: Floats) -> Floats:
    scores = (measures - weights["mean"]) / weights["deviation"]
    return np.asarray(scores.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS))


def layers(weights: Weights, inputs: Floats) -> list[Floats]:
    """Each layer's output. Time is the last axis but one."""
    outputs = [np.maximum(inputs @ weights["in"] + weights["in bias"], 0)]
    for number, dilation in enumerate(DILATIONS):
        change = with_neighbours(outputs[-1], dilation) @ weights[f"{number}"]
        outputs.append(outputs[-1] + np.maximum(change + weights[f"{number} bias"], 0))
    return outputs


def with_neighbours(values: Floats, distance: int) -> Floats:
    """Each row between the rows `distance` before and after it, which are zero beyond the ends."""
    earlier, later = np.zeros_like(values), np.zeros_like(values)
    earlier[..., distance:, :] = values[..., :-distance, :]
    later[..., :-distance, :] = values[..., distance:, :]
    return np.concatenate([earlier, values, later], axis=-1)


def softmax(scores: Floats) -> Floats:
    # SciPy has one, but importing it takes longer than finding the shots of a short clip.
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


@cache
def _trained() -> Weights:
    with np.load(WEIGHTS) as stored:
        return dict(stored)
