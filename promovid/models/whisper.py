"""Whisper's published weights as an int8 CTranslate2 model, without torch or transformers."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

from promovid.arrays import Floats
from promovid.errors import PromovidError
from promovid.models.download import Download
from promovid.models.registry import Model

Tensors = dict[str, Floats]

HEAD_WIDTH = 64  # in every size of Whisper


def build_whisper(model: Model, download: Download) -> dict[str, bytes]:
    encoder, decoder = (_under(download.tensors, f"model.{s}") for s in ("encoder", "decoder"))
    spec = WhisperSpec(*_layers_and_heads(encoder), *_layers_and_heads(decoder))
    _fill_encoder(spec.encoder, encoder)
    _fill_decoder(spec.decoder, decoder)
    _configure(spec, json.loads(download.companions["generation_config.json"]))
    spec.register_vocabulary(_vocabulary(json.loads(download.companions["tokenizer.json"])))
    spec.validate()
    spec.optimize(quantization="int8")
    return _files(model, spec)


def _under(tensors: Tensors, module: str) -> Tensors:
    prefix = f"{module}."
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}


def _layers_and_heads(stack: Tensors) -> tuple[int, int]:
    layers = sum(name.endswith("fc1.weight") for name in stack)
    return layers, len(stack["layer_norm.weight"]) // HEAD_WIDTH


def _fill_encoder(spec: Any, tensors: Tensors) -> None:
    _fill_linear(spec.conv1, tensors, "conv1")
    _fill_linear(spec.conv2, tensors, "conv2")
    _fill_stack(spec, tensors)


def _fill_decoder(spec: Any, tensors: Tensors) -> None:
    spec.embeddings.weight = spec.projection.weight = tensors["embed_tokens.weight"]
    _fill_stack(spec, tensors)
    for number, layer in enumerate(spec.layer):
        own = _under(tensors, f"layers.{number}")
        _fill_attention(layer.attention, own, "encoder_attn", ["q"], ["k", "v"], ["out"])


def _fill_stack(spec: Any, tensors: Tensors) -> None:
    """What the encoder and the decoder have in common."""
    spec.position_encodings.encodings = tensors["embed_positions.weight"]
    _fill_norm(spec.layer_norm, tensors, "layer_norm")
    for number, layer in enumerate(spec.layer):
        own = _under(tensors, f"layers.{number}")
        _fill_attention(layer.self_attention, own, "self_attn", ["q", "k", "v"], ["out"])
        _fill_norm(layer.ffn.layer_norm, own, "final_layer_norm")
        _fill_linear(layer.ffn.linear_0, own, "fc1")
        _fill_linear(layer.ffn.linear_1, own, "fc2")


def _fill_attention(spec: Any, tensors: Tensors, name: str, *fused: list[str]) -> None:
    _fill_norm(spec.layer_norm, tensors, f"{name}_layer_norm")
    for linear, parts in zip(spec.linear, fused, strict=True):
        _fill_linear(linear, tensors, *(f"{name}.{part}_proj" for part in parts))


def _fill_linear(spec: Any, tensors: Tensors, *names: str) -> None:
    """Several layers on one input become one. Whisper's keys have no bias."""
    weights = [tensors[f"{name}.weight"] for name in names]
    no_bias = np.zeros(len(weights[0]), np.float32)
    spec.weight = np.concatenate(weights)
    spec.bias = np.concatenate([tensors.get(f"{name}.bias", no_bias) for name in names])


def _fill_norm(spec: Any, tensors: Tensors, name: str) -> None:
    spec.gamma, spec.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]


def _configure(spec: Any, generation: dict[str, Any]) -> None:
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())


def _vocabulary(tokenizer: dict[str, Any]) -> list[str]:
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    return sorted(ids, key=ids.__getitem__)


def _files(model: Model, spec: Any) -> dict[str, bytes]:
    """CTranslate2 saves only to a folder."""
    try:
        with TemporaryDirectory(prefix="promovid-") as folder:
            spec.save(folder)
            return {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    except OSError as error:
        raise PromovidError(
            f"{model.repository}: cannot be converted ({error.strerror})."
            " Set TMPDIR to a folder with 100 MB free."
        ) from error
