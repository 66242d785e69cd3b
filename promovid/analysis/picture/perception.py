"""What a picture looks like (DINOv2) and what it shows and evokes (SigLIP).

The two models stand in for the AlexNet, NIMA and MobileNet of Liu et al. 2019. Scores compare the
SigLIP vector with the stored vectors of the prompts in data/prompts.toml; nothing is trained.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from promovid import cores
from promovid.arrays import Floats, Pixels
from promovid.models import infer
from promovid.models.registry import DINO, INPUT_PIXELS, SIGLIP

PERCEPTION_VERSION = 5  # part of cache keys: raise it when a model, a prompt or a score changes

PROMPT_VECTORS = Path(__file__).parents[2] / "data" / "prompts.npz"
PATCH_GRID = 16
DINO_HEADS = 6
# SigLIP's own learnt factor from a cosine to a logit.
LOGIT_SCALE = 117.3
# Half of it for graded scales, so that good photos still differ instead of all reading 1.
GRADE_SCALE = LOGIT_SCALE / 2


@dataclass(frozen=True)
class DinoFeatures:
    """A picture's appearance. The grids cover the whole picture, whatever its shape."""

    embedding: Floats  # (384,) of unit length
    patches: Floats  # (16, 16, 384) float16, each of unit length
    attention: Floats  # (16, 16): where the class token looks; sums to 1


@dataclass(frozen=True)
class ModelFeatures:
    """A picture's appearance and meaning. Scores run from 0 to 1 and depend on it alone."""

    dino: DinoFeatures
    meaning: Floats  # (768,) of unit length
    aesthetics: float
    arousal: float
    text: float  # a label panel, size chart, credits or title card, not a product with print on it
    detail: float  # a close-up of a part, not the whole product
    character: float  # a person, animal or cartoon character is the subject
    person: float  # a human model is in the photo


def perceive(pictures: Sequence[Pixels]) -> list[ModelFeatures]:
    """Run both models on upright sRGB pictures (height, width, 3) of any size."""
    return _each(_perceive, pictures)


def dino_features(pictures: Sequence[Pixels]) -> list[DinoFeatures]:
    """Run DINOv2 alone, for about a quarter of the work of `perceive`."""
    return _each(_dino_features, pictures)


def picture_meaning(picture: Pixels) -> Floats:
    """Run SigLIP alone: (768,) of unit length."""
    return _meaning(squash(picture))


def scores(meaning: Floats) -> dict[str, float]:
    """The scores of a `ModelFeatures`, from its SigLIP vector."""
    grades = {name: grade(meaning, name) for name in ("aesthetics", "arousal")}
    chances = {name: chance(meaning, name) for name in ("text", "detail", "character", "person")}
    return grades | chances


def examples(scale: str) -> dict[str, Floats]:
    """The vectors of each kind that prompts.toml lists under one heading."""
    kinds = {name.partition("."): vectors for name, vectors in _prompts().items()}
    return {kind: vectors for (heading, _, kind), vectors in kinds.items() if heading == scale}


def squash(picture: Pixels, side: int = INPUT_PIXELS) -> Pixels:
    """The models' square input. A centre crop would hide the ends of a tall or wide product."""
    height, width = picture.shape[:2]
    # An axis at a time: INTER_AREA aliases unless both shrink.
    for size, before in (((width, side), height), ((side, side), width)):
        method = cv2.INTER_AREA if before > side else cv2.INTER_CUBIC
        picture = np.asarray(cv2.resize(picture, size, interpolation=method), np.uint8)
    return picture


def _each[T](analyse: Callable[[Pixels], T], pictures: Sequence[Pixels]) -> list[T]:
    if not pictures:
        return []
    # The first runs here, so that a model that cannot be fetched is tried once, and can be stopped.
    first = analyse(squash(pictures[0]))
    with ThreadPoolExecutor(cores.available()) as pool:
        return [first, *pool.map(lambda picture: analyse(squash(picture)), pictures[1:])]


def _perceive(square: Pixels) -> ModelFeatures:
    appearance, meaning = _dino_features(square), _meaning(square)
    return ModelFeatures(appearance, meaning, **scores(meaning))


def _meaning(square: Pixels) -> Floats:
    return unit(infer(SIGLIP, pixels=square)[0][0, 0])


def _dino_features(square: Pixels) -> DinoFeatures:
    tokens, queries, keys = (output[0] for output in infer(DINO, pixels=square))
    tokens = unit(tokens)
    return DinoFeatures(
        embedding=tokens[0].copy(),
        patches=tokens[1:].reshape(PATCH_GRID, PATCH_GRID, -1).astype(np.float16),
        attention=_class_attention(queries[0], keys).reshape(PATCH_GRID, PATCH_GRID),
    )


def _class_attention(query: Floats, keys: Floats) -> Floats:
    """The class token's attention to the patches in the last layer, over all heads."""
    products = (keys * query).reshape(len(keys), DINO_HEADS, -1)
    weights = _softmax(products.sum(axis=2) / products.shape[2] ** 0.5)[1:].sum(axis=1)
    return np.asarray(weights / weights.sum())


def grade(meaning: Floats, scale: str) -> float:
    """How much nearer the picture is to the first of each antonym pair, on average."""
    high, low = _cosines(meaning, scale)
    return float(_softmax(GRADE_SCALE * np.array([high.mean(), low.mean()]))[0])


def chance(meaning: Floats, scale: str) -> float:
    """The share that the `high` prompts take when all of a scale's prompts compete."""
    high, low = _cosines(meaning, scale)
    return min(float(_softmax(LOGIT_SCALE * np.concatenate([high, low]))[: len(high)].sum()), 1.0)


def _cosines(meaning: Floats, scale: str) -> tuple[Floats, Floats]:
    high, low = (_prompts()[f"{scale}.{end}"] @ meaning for end in ("high", "low"))
    return high, low


@cache
def _prompts() -> dict[str, Floats]:
    with np.load(PROMPT_VECTORS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored if name != "source"}


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=0))
    return np.asarray(weights / weights.sum(axis=0))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
