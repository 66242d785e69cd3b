"""SAM 2.1's image encoder and mask decoder (Ravi et al. 2024) as graphs, without its video memory.

Pictures and features are (1, rows, columns, channels) throughout.
"""

from typing import NamedTuple

import cv2
import numpy as np
import onnx

from promovid.arrays import Floats, Ints
from promovid.models.download import Download
from promovid.models.graph import FUSED, Built, Graph
from promovid.models.registry import SAM_CELLS, SAM_PIXELS, Model
from promovid.models.transformer import IMAGENET_DEVIATION, IMAGENET_MEAN

HEAD_WIDTH = 96
# Each stage's blocks, by the side of their windows. The first block of a later stage halves the
# grid, and a window of 0 is all of it.
STAGES = ((8,), (8, 4), (4, 14, 0, 14, 0, 14, 0), (14, 7))
DECODER_HEADS = 8
DECODER_LAYERS = 2
MASKS = 4
TOKEN_GRID = SAM_CELLS // 4


class Attended(NamedTuple):
    """Tokens, and the same with their positions added."""

    plain: str
    placed: str


class Network:
    """A graph whose layers are named as in the published weights."""

    def __init__(self, model: Model, download: Download) -> None:
        self.graph, self.tensors = Graph(model), download.tensors
        self.op = self.graph.op

    def affine(self, name: str) -> tuple[Floats, Floats]:
        return self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]

    def linear(self, x: str, name: str, *, exact: bool = False) -> str:
        weight, bias = self.affine(name)
        multiply = self.graph.float_linear if exact else self.graph.linear
        return multiply(x, weight.reshape(len(weight), -1), bias)

    def norm(self, x: str, name: str) -> str:
        return self.graph.norm(x, *self.affine(name))

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=FUSED)

    def add(self, x: str, other: str | Floats) -> str:
        return self.op("Add", x, other)

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, _integers(*shape))

    def windows(self, x: str, side: int, window: int) -> str:
        """A grid as (windows, tokens, channels)."""
        count = side // window
        x = self.op("Transpose", self.reshape(x, count, window, count, -1), perm=[0, 2, 1, 3])
        return self.reshape(x, count * count, window * window, -1)

    def grid(self, windows: str, side: int, window: int) -> str:
        count = side // window
        x = self.op("Transpose", self.reshape(windows, count, count, window, -1), perm=[0, 2, 1, 3])
        return self.reshape(x, 1, side, side, -1)


def build_encoder(model: Model, download: Download) -> Built:
    net = Network(model, download)
    x, side, index, ends = _embed(net), SAM_CELLS, 0, []
    for stage, windows in enumerate(STAGES):
        for position, window in enumerate(windows):
            name, halves = f"vision_encoder.backbone.blocks.{index}", stage > 0 and position == 0
            x = _block(net, x, name, side, window or side, halves=halves)
            side, index = side // (1 + halves), index + 1
        ends.append(x)
    top = net.linear(ends[3], "vision_encoder.neck.convs.0")
    top = net.op("Resize", top, "", np.array([1, 2, 2, 1], np.float32), mode="nearest")
    coarse = net.add(net.linear(ends[2], "vision_encoder.neck.convs.1"), top)
    coarse = net.add(coarse, net.tensors["no_memory_embedding"])
    return net.graph.files(_skip(net, ends[0], 0), _skip(net, ends[1], 1), coarse)


def build_decoder(model: Model, download: Download) -> Built:
    net = Network(model, download)
    centres = (np.arange(TOKEN_GRID) + 0.5) / TOKEN_GRID
    places = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(1, -1, 2).astype(np.float32)
    positions, prompt = _positions(net, places), _prompt(net)
    picture = net.add(net.reshape("coarse", 1, TOKEN_GRID**2, -1), _hint(net))
    tokens, picture = _two_way(net, prompt, picture, positions)
    x = _doubled(net, picture, "mask_decoder.upscale_conv1", TOKEN_GRID)
    x = net.gelu(net.norm(net.add(x, "middle"), "mask_decoder.upscale_layer_norm"))
    x = net.gelu(net.add(_doubled(net, x, "mask_decoder.upscale_conv2", 2 * TOKEN_GRID), "fine"))
    # The first token scores the object's presence, which only a video needs.
    heads = ["iou_prediction_head", *(f"output_hypernetworks_mlps.{n}" for n in range(MASKS))]
    quality, *filters = (_head(net, tokens, 1 + n, name) for n, name in enumerate(heads))
    cells = net.reshape(x, SAM_CELLS**2, -1)
    logits = net.op("Gemm", net.op("Concat", *filters, axis=0), cells, transB=1)
    return net.graph.files(
        net.reshape(logits, MASKS, SAM_CELLS, SAM_CELLS),
        net.reshape(net.op("Sigmoid", quality), MASKS),
    )


def _integers(*values: int) -> Ints:
    return np.array(values, np.int64)


def _embed(net: Network) -> str:
    name = "vision_encoder.backbone"
    x = net.op("Cast", "pixels", to=onnx.TensorProto.FLOAT)
    x = net.op("Transpose", net.reshape(x, 1, SAM_PIXELS, SAM_PIXELS, 3), perm=[0, 3, 1, 2])
    x = net.op("Sub", x, 255 * np.array(IMAGENET_MEAN, np.float32)[:, None, None])
    weight, bias = net.affine(f"{name}.patch_embed.projection")
    weight = weight / (255 * np.array(IMAGENET_DEVIATION, np.float32)[:, None, None])
    x = net.op("Conv", x, weight, bias, strides=[4, 4], pads=[3] * 4)
    size, tiles = (SAM_CELLS, SAM_CELLS), SAM_CELLS // STAGES[0][0]
    planes = net.tensors[f"{name}.pos_embed"][0]
    positions = np.stack([cv2.resize(p, size, interpolation=cv2.INTER_CUBIC) for p in planes])
    positions += np.tile(net.tensors[f"{name}.pos_embed_window"][0], (tiles, tiles))
    return net.op("Transpose", net.add(x, positions), perm=[0, 2, 3, 1])


def _block(net: Network, x: str, name: str, side: int, window: int, *, halves: bool) -> str:
    normed = net.norm(x, f"{name}.layer_norm1")
    mixed = net.linear(net.windows(normed, side, window), f"{name}.attn.qkv")
    query, key, value = net.graph.split(mixed, 3)
    width = len(net.tensors[f"{name}.attn.proj.bias"])
    if halves:
        x = _pooled(net, net.linear(normed, f"{name}.proj"), side, width)
        query = net.reshape(_pooled(net, query, window, width), -1, window**2 // 4, width)
        side, window = side // 2, window // 2
    mixed = net.graph.attention(query, key, value, heads=width // HEAD_WIDTH)
    x = net.add(x, net.linear(net.grid(mixed, side, window), f"{name}.attn.proj"))
    hidden = net.gelu(net.linear(net.norm(x, f"{name}.layer_norm2"), f"{name}.mlp.proj_in"))
    return net.add(x, net.linear(hidden, f"{name}.mlp.proj_out"))


def _pooled(net: Network, x: str, side: int, width: int) -> str:
    """The greatest of every two by two tokens, in grids of that side."""
    for run in (width, side // 2 * width):
        x = net.op("Max", *net.graph.split(net.reshape(x, -1, 2 * run), 2))
    return net.reshape(x, -1, side // 2, side // 2, width)


def _skip(net: Network, x: str, level: int) -> str:
    """Fine features for the decoder. Its own projection follows the neck's, so the two are one."""
    first, offset = net.affine(f"vision_encoder.neck.convs.{3 - level}")
    second, bias = net.affine(f"mask_decoder.conv_s{level}")
    first, second = first[..., 0, 0], second[..., 0, 0]
    return net.graph.float_linear(x, second @ first, second @ offset + bias)


def _positions(net: Network, places: str | Floats) -> str:
    """Random Fourier features of (x, y), each from 0 to 1."""
    waves = 2 * np.pi * net.tensors["prompt_encoder.shared_embedding.positional_embedding"]
    phases = net.op("Sub", net.op("MatMul", places, 2 * waves), waves.sum(axis=0))
    return net.op("Concat", net.op("Sin", phases), net.op("Cos", phases), axis=-1)


def _prompt(net: Network) -> str:
    """The output tokens, the points, and the padding point that closes every prompt."""
    kinds = net.op("Gather", net.tensors["prompt_encoder.point_embed.weight"], "kinds")
    points = net.add(_positions(net, "points"), kinds)
    names = ("obj_score_token", "iou_token", "mask_tokens")
    outputs = np.concatenate([net.tensors[f"mask_decoder.{name}.weight"] for name in names])
    padding = net.tensors["prompt_encoder.not_a_point_embed.weight"]
    return net.op("Unsqueeze", net.op("Concat", outputs, points, padding, axis=0), _integers(0))


def _hint(net: Network) -> str:
    """An earlier mask's logits as features. All zeros stand for no mask."""
    name = "prompt_encoder.mask_embed"
    x, side = "hint", SAM_CELLS
    for layer in (1, 2):
        weight, bias = net.affine(f"{name}.conv{layer}")
        weight = weight.transpose(0, 2, 3, 1).reshape(len(weight), -1)
        x = net.reshape(net.windows(x, side, 2), 1, side**2 // 4, -1)
        x = net.norm(net.graph.float_linear(x, weight, bias), f"{name}.layer_norm{layer}")
        x, side = net.gelu(x), side // 2
    is_given = net.op("Cast", net.op("ReduceL1", "hint"), to=onnx.TensorProto.BOOL)
    absent = net.tensors["prompt_encoder.no_mask_embed.weight"]
    return net.op("Where", is_given, net.linear(x, f"{name}.conv3", exact=True), absent)


def _two_way(net: Network, prompt: str, picture: str, positions: str) -> tuple[str, str]:
    """The prompt's tokens and the picture's, after each has attended to the other."""

    def attend(name: str, asking: Attended, asked: Attended) -> str:
        inputs = zip("qkv", (asking.placed, asked.placed, asked.plain), strict=True)
        query, key, value = (net.linear(x, f"{name}.{part}_proj") for part, x in inputs)
        mixed = net.graph.attention(query, key, value, heads=DECODER_HEADS)
        return net.linear(mixed, f"{name}.o_proj")

    def updated(old: Attended, change: str, norm: str, places: str) -> Attended:
        new = net.norm(net.add(old.plain, change), norm)
        return Attended(new, net.add(new, places))

    tokens, seen = Attended(prompt, prompt), Attended(picture, net.add(picture, positions))
    for index in range(DECODER_LAYERS):
        name = f"mask_decoder.transformer.layers.{index}"
        change = attend(f"{name}.self_attn", tokens, tokens)
        if index == 0:  # which replaces the tokens, and does not add to them
            change = net.op("Sub", change, prompt)
        tokens = updated(tokens, change, f"{name}.layer_norm1", prompt)
        change = attend(f"{name}.cross_attn_token_to_image", tokens, seen)
        tokens = updated(tokens, change, f"{name}.layer_norm2", prompt)
        hidden = net.op("Relu", net.linear(tokens.plain, f"{name}.mlp.proj_in"))
        change = net.linear(hidden, f"{name}.mlp.proj_out")
        tokens = updated(tokens, change, f"{name}.layer_norm3", prompt)
        change = attend(f"{name}.cross_attn_image_to_token", seen, tokens)
        seen = updated(seen, change, f"{name}.layer_norm4", positions)
    name = "mask_decoder.transformer"
    change = attend(f"{name}.final_attn_token_to_image", tokens, seen)
    return net.norm(net.add(tokens.plain, change), f"{name}.layer_norm_final_attn"), seen.plain


def _doubled(net: Network, x: str, name: str, side: int) -> str:
    """A transposed convolution in which each token becomes two by two."""
    weight, bias = net.affine(name)
    weight = weight.transpose(2, 3, 1, 0).reshape(-1, len(weight))
    return net.grid(net.graph.linear(x, weight, np.tile(bias, 4)), 2 * side, 2)


def _head(net: Network, tokens: str, index: int, name: str) -> str:
    x = net.op("Gather", tokens, np.array(index, np.int64), axis=1)
    for layer in ("proj_in", "layers.0"):
        x = net.op("Relu", net.linear(x, f"mask_decoder.{name}.{layer}"))
    return net.linear(x, f"mask_decoder.{name}.proj_out")
