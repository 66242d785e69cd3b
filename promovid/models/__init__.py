"""The pinned models: fetched once, stored in int8, run by onnxruntime or CTranslate2."""

from promovid.models.runtime import infer
from promovid.models.store import folder, prepare, prepare_models

__all__ = ["folder", "infer", "prepare", "prepare_models"]
