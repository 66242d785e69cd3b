"""An ONNX graph, written directly in the fused int8 operators that onnxruntime runs on any CPU.

Nothing is left for the optimiser to do, and the weights go in a file of their own that onnxruntime
maps instead of parsing, so a session opens quickly.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from promovid.arrays import Floats
from promovid.models.registry import Model

Built = dict[str, bytes | bytearray]

# Without VNNI, x86 adds two uint8 x int8 products in a saturating int16: 2 x 255 x 64 still fits.
WEIGHT_LIMIT = 64
LAYER_NORM_EPSILON = 1e-6
FUSED = "com.microsoft"
INLINE_BYTES = 1024  # shape inference must be able to read small constants
PAGE_BYTES = 4096


def quantise(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Integer weights and one scale for each row (output channel)."""
    scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / WEIGHT_LIMIT
    return np.rint(weight / scale[:, None]).astype(np.int8), scale


class Graph:
    """Collects nodes and weights. A value or an input is a name; an array becomes a constant."""

    def __init__(self, model: Model) -> None:
        self._weights = bytearray()
        self._model = model
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        return self._node(kind, inputs, 1, attributes)[0]

    def split(self, x: str, parts: int) -> list[str]:
        return self._node("Split", (x,), parts, {"axis": -1, "num_outputs": parts})

    def norm(self, x: str, gain: Floats, bias: Floats) -> str:
        return self.op("LayerNormalization", x, gain, bias, epsilon=LAYER_NORM_EPSILON)

    def linear(self, x: str, weight: Floats, bias: Floats) -> str:
        """x @ weight.T + bias in int8, with the range of x measured on each call."""
        integers, scale = quantise(weight)
        return self.op("DynamicQuantizeMatMul", x, integers.T, scale, "", bias, domain=FUSED)

    def float_linear(self, x: str, weight: Floats, bias: Floats) -> str:
        return self.op("Add", self.op("MatMul", x, weight.T), bias)

    def attention(self, query: str | Floats, key: str, value: str, *, heads: int) -> str:
        return self.op("MultiHeadAttention", query, key, value, num_heads=heads, domain=FUSED)

    def files(self, *outputs: str) -> Built:
        """The graph, from its model's inputs to `outputs`, and the weights that it names."""
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(t)), shape)
            for name, (t, shape) in self._model.inputs.items()
        ]
        ends = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs]
        graph = helper.make_graph(self._nodes, "promovid", inputs, ends, self._constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        whole = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return {"onnx": whole.SerializeToString(), "weights": self._weights}

    def _node(
        self,
        kind: str,
        inputs: tuple[str | NDArray[Any], ...],
        count: int,
        attributes: dict[str, Any],
    ) -> list[str]:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        outputs = [f"{kind}_{len(self._nodes)}_{index}" for index in range(count)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def _constant(self, array: NDArray[Any]) -> str:
        tensor = numpy_helper.from_array(array, f"constant_{len(self._constants)}")
        if array.nbytes > INLINE_BYTES:
            self._weights += bytes(-len(self._weights) % PAGE_BYTES)
            onnx.external_data_helper.set_external_data(
                tensor, self._model.file_name("weights"), len(self._weights), array.nbytes
            )
            self._weights += tensor.raw_data
            tensor.ClearField("raw_data")
        self._constants.append(onnx.TensorProto.FromString(tensor.SerializeToString()))
        return str(tensor.name)
