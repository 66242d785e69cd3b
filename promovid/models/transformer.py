"""DINOv2 (Oquab et al. 2023) and SigLIP's two towers (Zhai et al. 2023) as graphs.

All are pre-norm transformers of twelve layers, so they share all but their ends. A graph
takes one picture: int8 ranges are measured over the whole input, and would leak across a batch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
import onnx

from promovid.arrays import Floats
from promovid.models.download import Download
from promovid.models.graph import FUSED, Built, Graph
from promovid.models.registry import INPUT_PIXELS, Model

Tensors = dict[str, Floats]
Affine = tuple[Floats, Floats]  # weight and bias
Linear = Callable[[str, Floats, Floats], str]

LAYERS = 12
HEAD_WIDTH = 64
BLOCK_WIDTH = 128
INT8_LIMIT = 127
IN_INT8 = {"accuracy_level": 4}
IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_DEVIATION = (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Mlp:
    norm: Affine
    expansion: Affine
    contraction: Affine
    activation: str


@dataclass(frozen=True)
class Block:
    attention_norm: Affine
    query_key_value: Affine
    projection: Affine
    mlp: Mlp


def build_dino(model: Model, download: Download) -> Built:
    graph, tensors = Graph(model), download.tensors
    projection = _affine(tensors, "embeddings.patch_embeddings.projection")
    positions = tensors["embeddings.position_embeddings"][0]
    grid = _resample_positions(positions[1:], INPUT_PIXELS // projection[0].shape[-1])
    patches = _embed(graph, projection, grid, IMAGENET_MEAN, IMAGENET_DEVIATION)
    x = graph.op("Concat", tensors["embeddings.cls_token"] + positions[0], patches, axis=1)
    for index in range(LAYERS):
        # Patches of a plain backdrop differ only by position, which int8 rounds away in the first
        # layer: their cosine to the reference falls from 0.99 to 0.75.
        linear = graph.linear if index else graph.float_linear
        x, query, key = _encode(graph, linear, x, _dino_layer(tensors, f"encoder.layer.{index}"))
    return graph.files(graph.norm(x, *_affine(tensors, "layernorm")), query, key)


def build_siglip(model: Model, download: Download) -> Built:
    graph = Graph(model)
    tensors = {name.removeprefix("vision_model."): a for name, a in download.tensors.items()}
    projection = _affine(tensors, "embeddings.patch_embedding")
    positions = tensors["embeddings.position_embedding.weight"]
    x = _embed(graph, projection, positions, (0.5,) * 3, (0.5,) * 3)
    x = _siglip_encoder(graph, graph.linear, x, tensors)
    return graph.files(_pool(graph, graph.norm(x, *_affine(tensors, "post_layernorm")), tensors))


def build_siglip_head(model: Model, download: Download) -> Built:
    graph = Graph(model)
    tensors = {name.removeprefix("vision_model."): a for name, a in download.tensors.items()}
    return graph.files(_project(graph, partial(_blockwise_linear, graph), "values", tensors))


def build_siglip_text(model: Model, download: Download) -> Built:
    graph = Graph(model)
    tensors = {name.removeprefix("text_model."): a for name, a in download.tensors.items()}
    # The table is mapped from its file, so only the rows that are looked up take memory.
    table = tensors["embeddings.token_embedding.weight"]
    scale = np.abs(table).max(axis=1, keepdims=True) / INT8_LIMIT
    rows = graph.op("Gather", np.rint(table / scale).astype(np.int8), "tokens")
    x = graph.op("Cast", rows, to=onnx.TensorProto.FLOAT)
    x = graph.op("Mul", x, graph.op("Gather", scale, "tokens"))
    x = graph.op("Add", x, tensors["embeddings.position_embedding.weight"][None])
    linear = partial(_blockwise_linear, graph)
    x = _siglip_encoder(graph, linear, x, tensors)
    last = graph.op("Gather", x, np.array(-1), axis=1)
    last = graph.norm(last, *_affine(tensors, "final_layer_norm"))
    return graph.files(linear(last, *_affine(tensors, "head")))


def _blockwise_linear(graph: Graph, x: str, weight: Floats, bias: Floats) -> str:
    """Like `Graph.linear`, with a range for each run of inputs and not one for them all.

    A few of the text tower's activations dwarf the rest. With one range, its cosine to the
    reference is 0.97 and not 0.999, which is as much as a selling point adds to a title.
    """
    outputs, inputs = weight.shape
    blocks = weight.reshape(outputs, -1, BLOCK_WIDTH)
    scale = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / INT8_LIMIT
    integers = (np.rint(blocks / scale[..., None]) + INT8_LIMIT + 1).astype(np.uint8)
    layout = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK_WIDTH}
    return graph.op(
        "MatMulNBits", x, integers, scale, "", "", bias, **layout, **IN_INT8, domain=FUSED
    )


def _siglip_encoder(graph: Graph, linear: Linear, x: str, tensors: Tensors) -> str:
    for index in range(LAYERS):
        x, _, _ = _encode(graph, linear, x, _siglip_layer(tensors, f"encoder.layers.{index}"))
    return x


def _dino_layer(tensors: Tensors, name: str) -> Block:
    def scaled(linear: str, layer_scale: str) -> Affine:
        weight, bias = _affine(tensors, f"{name}.{linear}")
        scale = tensors[f"{name}.{layer_scale}.lambda1"]
        return weight * scale[:, None], bias * scale

    parts = [f"{name}.attention.attention.{part}" for part in ("query", "key", "value")]
    return Block(
        attention_norm=_affine(tensors, f"{name}.norm1"),
        query_key_value=_affine(tensors, *parts),
        projection=scaled("attention.output.dense", "layer_scale1"),
        mlp=Mlp(
            norm=_affine(tensors, f"{name}.norm2"),
            expansion=_affine(tensors, f"{name}.mlp.fc1"),
            contraction=scaled("mlp.fc2", "layer_scale2"),
            activation="Gelu",
        ),
    )


def _siglip_layer(tensors: Tensors, name: str) -> Block:
    return Block(
        attention_norm=_affine(tensors, f"{name}.layer_norm1"),
        query_key_value=_affine(tensors, *(f"{name}.self_attn.{part}_proj" for part in "qkv")),
        projection=_affine(tensors, f"{name}.self_attn.out_proj"),
        mlp=_siglip_mlp(tensors, name, "layer_norm2"),
    )


def _siglip_mlp(tensors: Tensors, name: str, norm: str) -> Mlp:
    return Mlp(
        norm=_affine(tensors, f"{name}.{norm}"),
        expansion=_affine(tensors, f"{name}.mlp.fc1"),
        contraction=_affine(tensors, f"{name}.mlp.fc2"),
        activation="FastGelu",  # the tanh approximation
    )


def _affine(tensors: Tensors, *names: str) -> Affine:
    """The weight and bias of one module, or of several that read the same input, stacked."""
    return (
        np.concatenate([tensors[f"{name}.weight"] for name in names]),
        np.concatenate([tensors[f"{name}.bias"] for name in names]),
    )


def _resample_positions(positions: Floats, side: int) -> Floats:
    """DINOv2 was trained on a finer grid; this is the bicubic resampling of its reference code."""
    trained = round(len(positions) ** 0.5)
    planes = [
        cv2.resize(plane.reshape(trained, trained), (side, side), interpolation=cv2.INTER_CUBIC)
        for plane in np.ascontiguousarray(positions.T)
    ]
    return np.stack(planes, axis=-1).reshape(side * side, -1).astype(np.float32)


def _embed(
    graph: Graph,
    projection: Affine,
    positions: Floats,
    mean: tuple[float, ...],
    deviation: tuple[float, ...],
) -> str:
    """Pixels to patch tokens, in float: it is under 1% of the work, and errors here grow."""
    weight, bias = projection
    width, _, patch, _ = weight.shape
    side = INPUT_PIXELS // patch
    x = graph.op("Reshape", "pixels", np.array([side, patch, side, patch * 3], np.int64))
    x = graph.op("Transpose", x, perm=[0, 2, 1, 3])
    x = graph.op("Reshape", x, np.array([1, side * side, -1], np.int64))
    x = graph.op("Cast", x, to=onnx.TensorProto.FLOAT)
    # The normalisation of the pixels is folded into the weights.
    weight = weight.transpose(2, 3, 1, 0) / np.array(deviation)[:, None]
    offset = positions + bias - np.einsum("yxcw,c->w", weight, mean)
    x = graph.op("MatMul", x, (weight.reshape(-1, width) / 255).astype(np.float32))
    return graph.op("Add", x, offset.astype(np.float32))


def _encode(graph: Graph, linear: Linear, x: str, layer: Block) -> tuple[str, str, str]:
    """One layer's output, queries and keys."""
    normed = graph.norm(x, *layer.attention_norm)
    query, key, value = graph.split(linear(normed, *layer.query_key_value), 3)
    mixed = graph.attention(query, key, value, heads=len(layer.projection[1]) // HEAD_WIDTH)
    x = graph.op("Add", x, linear(mixed, *layer.projection))
    return _feed_forward(graph, linear, x, layer.mlp), query, key


def _feed_forward(graph: Graph, linear: Linear, x: str, mlp: Mlp) -> str:
    hidden = linear(graph.norm(x, *mlp.norm), *mlp.expansion)
    hidden = graph.op(mlp.activation, hidden, domain=FUSED)
    return graph.op("Add", x, linear(hidden, *mlp.contraction))


def _pool(graph: Graph, tokens: str, tensors: Tensors) -> str:
    """SigLIP's head: one learnt query attends to all the tokens."""
    weight, bias = tensors["head.attention.in_proj_weight"], tensors["head.attention.in_proj_bias"]
    width = weight.shape[1]
    query = tensors["head.probe"] @ weight[:width].T + bias[:width]
    key, value = graph.split(graph.linear(tokens, weight[width:], bias[width:]), 2)
    pooled = graph.attention(query, key, value, heads=width // HEAD_WIDTH)
    return _project(graph, graph.linear, pooled, tensors)


def _project(graph: Graph, linear: Linear, pooled: str, tensors: Tensors) -> str:
    pooled = linear(pooled, *_affine(tensors, "head.attention.out_proj"))
    return _feed_forward(graph, linear, pooled, _siglip_mlp(tensors, "head", "layernorm"))
