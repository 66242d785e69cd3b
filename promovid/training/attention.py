"""Fitting the attention model to gaze (Xu et al. 2015, eq. 5-8)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, Literal, get_args

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from promovid.analysis.film.stimuli import Patches, Stimuli
from promovid.arrays import Flags, Floats, Ints
from promovid.planning import attention
from promovid.planning.attention import AttentionModel, Regression, TrainingShot
from promovid.training.held_out import HeldOut, cross_validate

Source = Literal["regression", "nearest"]

FIDELITY_WEIGHT = 0.5  # mu of eq. 6
# Draws the level's slope to zero as much as this many shots without any effect would.
LEVEL_RIDGE = 10.0
GAZE_RIDGE = 0.002
GAZE_STEPS = 40
# Each takes 0.4 MB while fitting, and 387 weights need no more.
MAX_GAZE_FRAMES = 600
TYPICAL_SHOT_SECONDS = 2.0
MAX_FOLDS = 20


@dataclass(frozen=True)
class GazeFrame:
    patches: Patches
    shares: Floats  # (256,) of the viewers' time, in each patch


@dataclass(frozen=True)
class WatchedShot:
    stimuli: Stimuli
    previous: Stimuli | None
    variance: Floats  # sigma at each sample; NaN where too few viewers were fixating
    frames: tuple[GazeFrame, ...]

    @property
    def seen(self) -> Flags:
        return np.asarray(np.isfinite(self.variance))


def fit_attention(shots: Sequence[WatchedShot], source: Source) -> AttentionModel:
    model = _fit_regression(shots) if source == "regression" else _fit_nearest(shots)
    seconds = TYPICAL_SHOT_SECONDS
    openings = [s.stimuli.window(s.stimuli.times[0], s.stimuli.times[0] + seconds) for s in shots]
    losses = [attention.loss(model, o, seconds, openings[i - 1]) for i, o in enumerate(openings)]
    return model.model_copy(update={"mean_intensity": float(np.mean(losses)) / seconds})


def hold_out_attention(shots: Sequence[WatchedShot], families: Ints, source: Source) -> HeldOut:
    """Predict the log of each shot's mean fixation variance, with `source` first."""

    def predict(method: Source, kept: Flags) -> Floats:
        predicted = log_variances(fit_attention(list(compress(shots, kept)), method), shots)
        # The fit matches the mean of logs, which lies below the log of the mean.
        return np.asarray(predicted[~kept] + (observed - predicted)[kept].mean())

    observed = np.log([shot.variance[shot.seen].mean() for shot in shots])
    methods = {method: partial(predict, method) for method in (source, *get_args(Source))}
    return cross_validate(observed, methods, groups=families, folds=MAX_FOLDS)


def log_variances(model: AttentionModel, shots: Sequence[WatchedShot]) -> Floats:
    """The log of each shot's mean fixation variance, as the model predicts it."""
    variances = (attention.predicted_variance(model, s.stimuli, s.previous)[s.seen] for s in shots)
    return np.array([np.log(own.mean()) for own in variances])


def solve(
    design: Any, shots: Sequence[WatchedShot], ridge: Floats, rates: int
) -> tuple[Floats, float]:
    """Minimise eq. 6 where log lambda = design @ theta; return theta and gamma.

    The last `rates` of theta are alphas and betas, and so not negative. Each shot weighs the same.
    Gamma takes its best value (eq. 8) at every step, which is where the paper's alternation ends.
    """
    variance = np.concatenate([shot.variance[shot.seen] for shot in shots])
    weights = np.concatenate([np.full(n := shot.seen.sum(), 1 / n) for shot in shots])
    events, log_variance = variance / variance.max(), np.log(variance)
    scale = np.sqrt(weights @ design**2 + ridge + 1e-9)  # so that every step is of like size

    def log_gamma(log_intensity: Floats) -> float:
        return float(np.average(log_variance - log_intensity, weights=weights))

    def objective(scaled: Floats) -> tuple[float, Floats]:
        theta = scaled / scale
        log_intensity = design @ theta
        intensity = np.exp(np.minimum(log_intensity, 50))
        misfit = log_intensity + log_gamma(log_intensity) - log_variance
        negative_log_likelihood = intensity - events * log_intensity  # eq. 5
        value = weights @ (negative_log_likelihood + FIDELITY_WEIGHT * misfit**2)
        slope = (weights * (intensity - events + 2 * FIDELITY_WEIGHT * misfit)) @ design
        return value + ridge @ theta**2 / 2, (slope + ridge * theta) / scale

    bounds = [(None, None)] * (len(ridge) - rates) + [(0, None)] * rates
    start = np.zeros(len(ridge))
    theta = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x / scale
    return theta, float(np.exp(log_gamma(design @ theta)))


def fit_gaze(frames: Sequence[GazeFrame]) -> Floats:
    """Weights whose softmax over a frame's patches is most like the viewers' fixations."""
    frames = frames[:: -(-len(frames) // MAX_GAZE_FRAMES)]
    patches = np.concatenate([frame.patches.values for frame in frames], dtype=np.float32)
    shares = np.stack([frame.shares for frame in frames]).astype(np.float32)
    ridge = np.full(patches.shape[1], GAZE_RIDGE)
    ridge[-3:] = 0  # the pull to the centre and DINOv2's attention

    def objective(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax((patches @ weights.astype(np.float32)).reshape(shares.shape), axis=1)
        value = -float(np.vdot(shares, logs)) / len(frames)
        slope = (np.exp(logs) - shares).ravel() @ patches / len(frames)
        return value + ridge @ weights**2 / 2, slope + ridge * weights

    start, options = np.zeros(len(ridge)), {"maxiter": GAZE_STEPS}
    return np.asarray(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)


def _fit_nearest(shots: Sequence[WatchedShot]) -> AttentionModel:
    drives = [sparse.coo_array(_drives(shot, paper=True)) for shot in shots]
    design = sparse.block_diag(drives, format="csr")
    theta, gamma = solve(design, shots, np.zeros(2 * len(shots)), rates=2 * len(shots))
    fitted = tuple(
        TrainingShot(feature=tuple(attention.shot_feature(shot.stimuli)), alpha=alpha, beta=beta)
        for shot, (alpha, beta) in zip(shots, theta.reshape(-1, 2), strict=True)
    )
    return AttentionModel(gamma=gamma, nearest=fitted)


def _fit_regression(shots: Sequence[WatchedShot]) -> AttentionModel:
    gaze = fit_gaze([frame for shot in shots for frame in shot.frames])
    scatters = np.array([attention.gaze_scatter(gaze, shot.stimuli.patches) for shot in shots])
    mean, deviation = scatters.mean(), scatters.std() + 1e-6
    levels = np.column_stack([np.ones(len(shots)), (scatters - mean) / deviation])
    design = np.hstack(
        [
            np.repeat(levels, [shot.seen.sum() for shot in shots], axis=0),
            np.vstack([_drives(shot, paper=False) for shot in shots]),
        ]
    )
    theta, gamma = solve(design, shots, np.array([0, LEVEL_RIDGE, 0, 0]), rates=2)
    level, slope, alpha, beta = theta / [1, deviation, 1, 1]
    regression = Regression(
        alpha=alpha,
        beta=beta,
        intercept=level - slope * mean,
        slope=slope,
        gaze_weights=tuple(gaze),
    )
    return AttentionModel(gamma=gamma, regression=regression)


def _drives(shot: WatchedShot, *, paper: bool) -> Floats:
    """What alpha and beta multiply in eq. 4, at each sample that has a variance."""
    times = shot.stimuli.times - shot.stimuli.times[0]
    rising = times if paper else np.minimum(times, attention.RISE_SECONDS)
    initial = attention.initial_stimulus(shot.stimuli, shot.previous, paper=paper)
    return np.asarray(np.column_stack([initial * rising, -shot.stimuli.accumulated()])[shot.seen])
