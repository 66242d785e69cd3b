"""Loss of attention as a self-correcting point process (Xu et al. 2015).

The equations are reconstructed from the paper's prose; docs/model-cards.md sets them out.
"""

from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from promovid.analysis.film.stimuli import Patches, Stimuli
from promovid.analysis.picture.perception import PATCH_GRID
from promovid.analysis.picture.saliency import divergence, scatter
from promovid.arrays import Floats
from promovid.files.validation import Strict
from promovid.planning.model_card import ModelCard

SHOT_FEATURE_LENGTH = 64  # eq. 11
PATCH_FEATURES = 387
# Fixation variance rises for about this long after a cut, and then levels off.
RISE_SECONDS = 3.0
# Footage unlike any that was fitted must not overflow.
MAX_EXPONENT = 16.0
STEP_SECONDS = 1 / 32  # of the integral


class Parameters(NamedTuple):
    """One shot's process. The paper's has level 1 and rises without end."""

    alpha: float
    beta: float
    log_level: float = 0.0
    rise_seconds: float = np.inf


class TrainingShot(Strict):
    feature: Annotated[tuple[float, ...], Field(max_length=SHOT_FEATURE_LENGTH)]
    alpha: NonNegativeFloat
    beta: NonNegativeFloat


class Regression(Strict):
    """One alpha and beta for all shots, and a level from how widely viewers should look."""

    alpha: NonNegativeFloat
    beta: NonNegativeFloat
    intercept: float
    slope: float
    """log level = intercept + slope x `gaze_scatter`."""
    gaze_weights: Annotated[
        tuple[float, ...], Field(min_length=PATCH_FEATURES, max_length=PATCH_FEATURES)
    ]
    """From a patch to the log of its share of fixations."""


class AttentionModel(Strict):
    """A model file. It holds either `regression` or, for the paper's method, `nearest`."""

    kind: Literal["attention"] = "attention"
    version: Literal[1] = 1
    card: ModelCard | None = None
    gamma: PositiveFloat
    """Fixation variance for an intensity of 1 (eq. 8)."""
    mean_intensity: PositiveFloat = 1.0
    """Over the first seconds of the training shots, after a cut: the unit of `loss`."""
    regression: Regression | None = None
    nearest: tuple[TrainingShot, ...] = ()

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.nearest) == (self.regression is not None):
            raise ValueError("should hold either 'regression' or 'nearest'")
        return self

    def __hash__(self) -> int:
        return hash(self.gamma)  # the caches below must not hash every weight at every call


def intensity(shot: Parameters, initial: float, times: Floats, accumulated: Floats) -> Floats:
    """lambda(t) = level exp(alpha H min(t, rise) - beta D(t)) (eq. 3 and 4)."""
    rise = shot.alpha * initial * np.minimum(times, shot.rise_seconds)
    exponent = shot.log_level + rise - shot.beta * accumulated
    return np.asarray(np.exp(np.clip(exponent, -MAX_EXPONENT, MAX_EXPONENT)))


def loss(
    model: AttentionModel, stimuli: Stimuli, seconds: float, previous: Stimuli | None
) -> float:
    """The integral of lambda over a shot's first `seconds` (eq. 9), given the cut from `previous`.

    An average shot loses 1 a second. Work is remembered for each `Stimuli` object, so a search
    should make a window once and reuse it.
    """
    shot, times, accumulated = _process(model, stimuli)
    starts = np.arange(0, seconds, STEP_SECONDS)
    steps = starts + STEP_SECONDS / 2
    initial = initial_stimulus(stimuli, previous, paper=bool(model.nearest))
    values = intensity(shot, initial, steps, np.interp(steps, times, accumulated))
    return float(values @ np.minimum(seconds - starts, STEP_SECONDS)) / model.mean_intensity


def predicted_variance(model: AttentionModel, stimuli: Stimuli, previous: Stimuli | None) -> Floats:
    """gamma lambda at each sample, which the fit draws towards the fixation variance."""
    shot, times, accumulated = _process(model, stimuli)
    initial = initial_stimulus(stimuli, previous, paper=bool(model.nearest))
    return model.gamma * intensity(shot, initial, times, accumulated)


def initial_stimulus(stimuli: Stimuli, previous: Stimuli | None, *, paper: bool) -> float:
    """H of eq. 4: the first map's entropy or, after a cut, the KL divergence across it.

    The one is some twenty times the other, so no single alpha suits both. Outside the paper's
    method the divergence is added to the entropy.
    """
    if previous is None:
        return stimuli.entropy
    across = divergence(previous.maps[-1], stimuli.maps[0])
    return across if paper else stimuli.entropy + across


def shot_feature(stimuli: Stimuli) -> Floats:
    """[H, KL_1, KL_2, ...] cut to 64 (eq. 11). H is the entropy, so no cut changes the match."""
    return np.concatenate([[stimuli.entropy], stimuli.divergences])[:SHOT_FEATURE_LENGTH]


def gaze_scatter(weights: Floats, patches: Patches) -> float:
    """Log det(cov) of the fixations that `weights` predict for a frame (eq. 1)."""
    logits = patches.values.astype(np.float32) @ weights.astype(np.float32)
    shares = np.exp(logits - logits.max()).reshape(PATCH_GRID, PATCH_GRID)
    return scatter(shares / shares.sum())


@lru_cache(maxsize=1024)
def _process(model: AttentionModel, stimuli: Stimuli) -> tuple[Parameters, Floats, Floats]:
    return _parameters(model, stimuli), stimuli.times - stimuli.times[0], stimuli.accumulated()


def _parameters(model: AttentionModel, stimuli: Stimuli) -> Parameters:
    if fitted := model.regression:
        log_level = fitted.intercept + fitted.slope * _gaze_scatter(model, stimuli.patches)
        return Parameters(fitted.alpha, fitted.beta, log_level, RISE_SECONDS)
    distances = np.linalg.norm(_training_features(model) - _padded(shot_feature(stimuli)), axis=1)
    match = model.nearest[int(distances.argmin())]
    return Parameters(match.alpha, match.beta)


@lru_cache(maxsize=256)
def _gaze_scatter(model: AttentionModel, patches: Patches) -> float:
    assert model.regression
    return gaze_scatter(np.array(model.regression.gaze_weights), patches)


@lru_cache(maxsize=2)
def _training_features(model: AttentionModel) -> Floats:
    return np.stack([_padded(np.array(shot.feature)) for shot in model.nearest])


def _padded(feature: Floats) -> Floats:
    return np.concatenate([feature, np.zeros(SHOT_FEATURE_LENGTH - len(feature))])
