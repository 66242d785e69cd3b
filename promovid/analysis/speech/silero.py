"""Silero's detector as a few matrix products, for many stretches of sound at once.

Its published graph takes one stretch at a time, in convolutions too small to run quickly. For a
whole film that would cost more than all the rest of a trailer's speech.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid.arrays import Floats
from promovid.models.registry import SILERO

# The detector takes steps of 32 ms, each with the end of the step before.
STEP, CONTEXT = 512, 64
# A step has four spectra, which the convolutions bring down to one by these strides.
FRAME, HOP, FRAMES = 256, 128, 4
STRIDES = (1, 2, 2, 1)


class _Weights(NamedTuple):
    taper: Floats
    layers: list[tuple[Floats, Floats]]
    gates: tuple[Floats, Floats]
    recurrence: Floats
    verdict: tuple[Floats, Floats]


def chances_of(stretches: Floats) -> Floats:
    """From (stretches, whole steps' samples) to (stretches, steps). Each stretch starts afresh."""
    weights = _weights()
    gates = np.stack([_gate_inputs(stretch, weights) for stretch in stretches], axis=1)
    hidden = cell = np.zeros((len(stretches), len(weights.recurrence)), np.float32)
    states = []
    for step in gates:  # an LSTM, with its gates in ONNX's order
        into, out, forget, new = np.split(step + hidden @ weights.recurrence, 4, axis=1)
        cell = _sigmoid(forget) * cell + _sigmoid(into) * np.tanh(new)
        hidden = _sigmoid(out) * np.tanh(cell)
        states.append(hidden)
    weight, bias = weights.verdict
    return _sigmoid(np.maximum(np.stack(states, axis=1), 0) @ weight + bias)


def _sigmoid(x: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * x))


def _gate_inputs(samples: Floats, weights: _Weights) -> Floats:
    steps = sliding_window_view(np.pad(samples, (CONTEXT, 0)), CONTEXT + STEP)[::STEP]
    steps = np.pad(steps, ((0, 0), (0, CONTEXT)), mode="reflect")
    frames = sliding_window_view(steps, FRAME, axis=1)[:, ::HOP]
    x = np.abs(np.fft.rfft(frames * weights.taper)).reshape(len(steps), -1)
    for weight, bias in weights.layers:
        x = np.maximum(x @ weight + bias, 0)
    return np.asarray(x @ weights.gates[0] + weights.gates[1])


@cache
def _weights() -> _Weights:
    from importlib.metadata import distribution

    import onnx

    graph = onnx.load(str(distribution(SILERO.package).locate_file(SILERO.path))).graph
    named = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    (lstm,) = (node for node in graph.node if node.op_type == "LSTM")
    inputs, recurrence, biases = (named[name][0] for name in lstm.input[1:4])
    layers, frames = [], FRAMES
    for number, stride in enumerate(STRIDES):
        kernel, bias = (named[f"encoder.conv_layers.{number}.{end}"] for end in ("weight", "bias"))
        layers.append(_as_matrix(kernel, bias, frames, stride))
        frames //= stride
    return _Weights(
        named["encoder.feature_extractor.forward_basis_buffer"][0, 0],
        layers,
        (inputs.T.copy(), biases.reshape(2, -1).sum(axis=0)),
        recurrence.T.copy(),
        (named["decoder.conv1d.weight"].ravel(), named["decoder.conv1d.bias"]),
    )


def _as_matrix(kernel: Floats, bias: Floats, frames: int, stride: int) -> tuple[Floats, Floats]:
    """A padded convolution over so few frames is one product with all of them."""
    outputs, inputs, taps = kernel.shape
    reaches = np.stack([np.eye(frames, k=tap - taps // 2)[::stride] for tap in range(taps)])
    matrix = np.einsum("tgf,oit->figo", reaches, kernel).reshape(frames * inputs, -1)
    return matrix.astype(np.float32), np.tile(bias, matrix.shape[1] // outputs)
