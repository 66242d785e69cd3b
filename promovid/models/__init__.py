"""The pinned models: fetched once, stored as int8 ONNX graphs, run by onnxruntime."""

from promovid.models.runtime import infer
from promovid.models.store import folder, prepare, prepare_models

__all__ = ["folder", "infer", "prepare", "prepare_models"]
