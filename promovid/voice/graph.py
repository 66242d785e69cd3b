"""A published Piper graph, cut in two and freed of chance.

The graph (VITS) guesses how long each symbol lasts, rounds that up to whole frames, and makes the
sound. Cutting it at the rounding lets the caller read and set the durations. Each half draws random
numbers from a generator that remembers earlier runs, so both are given their noise as an input.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper


def halves(path: Path) -> tuple[bytes, bytes]:
    """The graph that gives durations, and the one that takes them as `frames` and gives sound.

    Both take `noise`, of shape (1, channels, steps), and use as much of it as they need.
    """
    model = onnx.load(path)
    graph = model.graph
    (rounding,) = (node for node in graph.node if node.op_type == "Ceil")
    rounding.op_type = "Identity"
    durations, rounding.input[0] = rounding.input[0], "frames"
    graph.input.extend(map(_floats, ("frames", "noise")))
    graph.initializer.append(numpy_helper.from_array(np.zeros(3, np.int64), "origin"))
    nodes = [new for node in graph.node for new in _without_chance(node)]
    return _part(model, nodes, durations), _part(model, nodes, graph.output[0].name)


def _without_chance(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    if node.op_type != "RandomNormalLike":
        return [node]
    shape = f"{node.output[0]}/shape"
    return [
        helper.make_node("Shape", node.input, [shape]),
        helper.make_node("Slice", ["noise", "origin", shape], node.output),
    ]


def _part(model: onnx.ModelProto, nodes: list[onnx.NodeProto], output: str) -> bytes:
    """All that `output` depends on."""
    needed, kept = {output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    inputs = [value for value in model.graph.input if value.name in needed]
    weights = [value for value in model.graph.initializer if value.name in needed]
    graph = helper.make_graph(kept[::-1], "part", inputs, [_floats(output)], weights)
    part = helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
    return bytes(part.SerializeToString())


def _floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
