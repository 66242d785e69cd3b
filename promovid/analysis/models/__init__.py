"""The two image models: fetched once, stored as int8 ONNX graphs, run by onnxruntime."""

from promovid.analysis.models.catalogue import DINO, SIGLIP
from promovid.analysis.models.runtime import infer
from promovid.analysis.models.store import folder, prepare_models

__all__ = ["DINO", "SIGLIP", "folder", "infer", "prepare_models"]
