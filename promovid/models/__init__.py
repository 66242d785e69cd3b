"""The two image models: fetched once, stored as int8 ONNX graphs, run by onnxruntime."""

from promovid.models.registry import DINO, SIGLIP
from promovid.models.runtime import infer
from promovid.models.store import folder, prepare_models

__all__ = ["DINO", "SIGLIP", "folder", "infer", "prepare_models"]
