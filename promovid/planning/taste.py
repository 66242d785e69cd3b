"""A shop's own aesthetics or arousal score, in place of the built-in one."""

import dataclasses
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from promovid.analysis.picture.items import MOTION_BONUS, ItemFeatures
from promovid.analysis.picture.perception import scores
from promovid.arrays import Floats
from promovid.files.validation import Strict
from promovid.planning.model_card import ModelCard

Scale = Literal["aesthetics", "arousal"]

TASTE_FEATURES = 1 + 768 + 384


class TasteModel(Strict):
    """A model file: a linear head that gives the logit of a score."""

    kind: Literal["taste"] = "taste"
    version: Literal[1] = 1
    card: ModelCard | None = None
    scale: Scale
    intercept: float
    weights: Annotated[
        tuple[float, ...], Field(min_length=TASTE_FEATURES, max_length=TASTE_FEATURES)
    ]
    """On the built-in score, the SigLIP vector and the DINOv2 vector."""


def taste_features(features: ItemFeatures, scale: Scale) -> Floats:
    return np.concatenate([[scores(features.meaning)[scale]], features.meaning, features.embedding])


def apply_taste(features: ItemFeatures, head: TasteModel) -> ItemFeatures:
    """`features` with the head's score, from 0 to 1, in place of the built-in one."""
    inputs = taste_features(features, head.scale)
    score = float(1 + np.tanh((head.intercept + inputs @ np.array(head.weights)) / 2)) / 2
    if head.scale == "arousal":
        return dataclasses.replace(features, arousal=score)
    # A blurred photo still loses by it, and lively footage keeps its bonus.
    share = features.condition * (1 - MOTION_BONUS * features.motion * features.condition)
    aesthetics = features.aesthetics + share * (score - float(inputs[0]))
    return dataclasses.replace(features, aesthetics=min(max(aesthetics, 0.0), 1.0))
