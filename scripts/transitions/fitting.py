"""Gradient descent on the network's cross-entropy, by AdamW (Loshchilov and Hutter 2019)."""

import numpy as np

from promovid.analysis.film import network
from promovid.analysis.film.network import DILATIONS, Weights
from promovid.arrays import Floats, Ints

from .drawing import Random

CHANNELS = 48
EPOCHS = 16
BATCH = 16
RATE = 3e-3
DECAY = 0.1
# Noise on the standardised measures, so that nothing rests on the simulation's exact values.
JITTER = 0.2


def fit(measures: Floats, truth: Ints, rng: Random) -> dict[str, Floats]:
    rows = measures.reshape(-1, measures.shape[-1])
    scale = {"mean": rows.mean(axis=0, dtype=float), "deviation": rows.std(axis=0, dtype=float)}
    scale = {name: values.astype(np.float32) for name, values in scale.items()}
    inputs, weights = network.standardised(scale, measures), initial(rows.shape[1], rng)
    moments = {name: np.zeros((2, *values.shape), np.float32) for name, values in weights.items()}
    noise = rng.normal(0, JITTER, (64 * BATCH, *inputs.shape[1:])).astype(np.float32)
    updates = EPOCHS * len(inputs) // BATCH
    for update in range(updates):
        batch = rng.integers(len(inputs), size=BATCH)
        jittered = inputs[batch] + noise[rng.integers(len(noise), size=BATCH)]
        # The slow start stands in for Adam's correction of its first moments.
        rate = RATE * min(update / 300, 1) * (1 - update / updates)
        for name, slope in gradients(weights, jittered, truth[batch]).items():
            mean, square = moments[name]
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weights[name] -= rate * (mean / (np.sqrt(square) + 1e-8) + DECAY * weights[name])
    return weights | scale


def initial(measures: int, rng: Random) -> dict[str, Floats]:
    shapes = {"in": (measures, CHANNELS), "out": (CHANNELS, 3)}
    shapes |= {f"{number}": (3 * CHANNELS, CHANNELS) for number in range(len(DILATIONS))}
    weights = {name: rng.normal(0, 0.5 / shape[0] ** 0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name} bias": np.zeros(CHANNELS) for name in shapes if name != "out"}
    return {name: values.astype(np.float32) for name, values in weights.items()}


def gradients(weights: Weights, inputs: Floats, truth: Ints) -> dict[str, Floats]:
    """Of the mean cross-entropy, by back-propagation through `network.layers`."""
    outputs = network.layers(weights, inputs)
    chances = network.softmax(outputs[-1] @ weights["out"])
    error = (chances - np.eye(3, dtype=chances.dtype)[truth]) / truth.size
    slopes, back = {"out": _summed_products(outputs[-1], error)}, error @ weights["out"].T
    for number, dilation in reversed(list(enumerate(DILATIONS))):
        active = back * (outputs[number + 1] > outputs[number])
        seen = network.with_neighbours(outputs[number], dilation)
        slopes[f"{number}"] = _summed_products(seen, active)
        slopes[f"{number} bias"] = active.sum(axis=(0, 1))
        earlier, same, later = np.split(active @ weights[f"{number}"].T, 3, axis=-1)
        back = back + same
        back[:, :-dilation] += earlier[:, dilation:]
        back[:, dilation:] += later[:, :-dilation]
    active = back * (outputs[0] > 0)
    return slopes | {"in": _summed_products(inputs, active), "in bias": active.sum(axis=(0, 1))}


def _summed_products(inputs: Floats, errors: Floats) -> Floats:
    return inputs.reshape(-1, inputs.shape[-1]).T @ errors.reshape(-1, errors.shape[-1])
