"""Fitting the Wundt curve to ratings (Liu et al. 2019, eq. 2 and 4-6).

The parameters are searched as steps from the prior, in forms that keep heights, slopes and weights
positive and the punishment after the reward. R_max is the gain from a score to a rating, which
has a closed form, so the saved curve keeps the prior's height.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.optimize import least_squares

from promovid.arrays import Flags, Floats, Ints
from promovid.planning.curve_model import CurveModel
from promovid.planning.wundt import PRIOR, Sigmoid, WundtCurve, persuasiveness, run_intensity
from promovid.training.held_out import HeldOut, cross_validate

Storyline = Sequence[Floats]
Features = tuple[bool, ...]  # which of the three count

ALL_FEATURES = (True, True, True)
FOLDS = 5
# The prior's standard deviations, in logs (memory in logits): punishment height, two slopes, the
# reward's midpoint, the gap to the punishment's, three weights, three memories.
SPREADS = np.array([0.3, 0.4, 0.4, 0.5, 0.5, 0.9, 0.9, 0.9, 0.8, 0.8, 0.8])
MAX_STEP = 4.0  # standard deviations
# Besides the prior itself, the search starts from the best of many draws from the prior.
DRAWS, DRAWN_STARTS = 48, 3
# Noise, as a share of the ratings' deviation: assumed at first, and the least that is believed.
FIRST_NOISE, LEAST_NOISE = 0.5, 0.1
EFFECTIVE_PARAMETERS = 5  # about how many the ratings determine, rather than the prior
# A bell falls at least this share of its rise, and has no second bump above the tolerance.
LEAST_FALL, BUMP_TOLERANCE = 0.2, 0.01
BELL_PENALTY = 300.0
_GRID = np.linspace(0, 1, 96)


@dataclass(frozen=True)
class Rated:
    storylines: Sequence[Storyline]
    values: Floats
    weights: Floats

    def __getitem__(self, kept: Flags) -> Rated:
        return Rated(list(compress(self.storylines, kept)), self.values[kept], self.weights[kept])

    @cached_property
    def owners(self) -> Ints:
        """The storyline of each run."""
        return np.repeat(np.arange(len(self.storylines)), [len(s) for s in self.storylines])

    @cached_property
    def runs(self) -> Floats:
        """Shape (runs, shots, 3). Zeros before a run's first shot leave its intensity as it is."""
        runs = [run for storyline in self.storylines for run in storyline]
        padded = np.zeros((len(runs), max(map(len, runs)), 3))
        for row, run in zip(padded, runs, strict=True):
            row[len(row) - len(run) :] = run
        return padded

    def scores(self, curve: WundtCurve) -> Floats:
        """Every storyline's `storyline_score` (eq. 1)."""
        each = persuasiveness(run_intensity(self.runs, curve), curve)
        return np.asarray(np.bincount(self.owners, each, len(self.storylines)), np.float64)

    def predicted(self, model: CurveModel) -> Floats:
        return model.offset + model.gain * self.scores(model.curve)


def fit_curve(rated: Rated, *, features: Features = ALL_FEATURES) -> CurveModel:
    """The most probable bell-shaped curve, given the ratings and the prior."""
    deviation = float(np.sqrt(np.cov(rated.values, aweights=rated.weights, ddof=0))) or 1.0
    roots = np.sqrt(rated.weights) / deviation

    def residuals(steps: Floats, noise: float) -> Floats:
        curve = curve_at(steps, features)
        scores = rated.scores(curve)
        offset, gain = _line(scores, rated)
        misses = roots * (offset + gain * scores - rated.values) / noise
        return np.concatenate([misses, steps, [BELL_PENALTY * _bell_fault(curve)]])

    def cost(steps: Floats, noise: float = FIRST_NOISE) -> float:
        return float(np.sum(residuals(steps, noise) ** 2))

    def descend(start: Floats, noise: float) -> Floats:
        found = least_squares(residuals, start, args=(noise,), method="lm", ftol=1e-3, x_scale=1.0)
        return np.asarray(found.x if is_bell(curve_at(found.x, features)) else start)

    draws = np.random.default_rng(0).normal(size=(DRAWS, len(SPREADS)))
    bells = [draw for draw in draws if is_bell(curve_at(draw, features))]
    starts = [np.zeros(len(SPREADS)), *sorted(bells, key=cost)[:DRAWN_STARTS]]
    best = min((descend(start, FIRST_NOISE) for start in starts), key=cost)
    count = len(rated.values)
    squares = np.sum(residuals(best, 1.0)[:count] ** 2)
    noise = float(np.clip(np.sqrt(squares / max(count - EFFECTIVE_PARAMETERS, 1)), LEAST_NOISE, 1))
    return calibrated(curve_at(descend(best, noise), features), rated)


def calibrated(curve: WundtCurve, rated: Rated) -> CurveModel:
    """`curve` as it is, with the line that takes its scores to the ratings' scale."""
    offset, gain = _line(rated.scores(curve), rated)
    return CurveModel(curve=curve, offset=offset, gain=gain)


def hold_out_curve(rated: Rated, groups: Ints) -> HeldOut:
    methods = {
        "fitted": lambda kept: rated[~kept].predicted(fit_curve(rated[kept])),
        "prior": lambda kept: rated[~kept].predicted(calibrated(PRIOR, rated[kept])),
    }
    return cross_validate(rated.values, methods, groups=groups, folds=FOLDS, weights=rated.weights)


def curve_at(steps: Floats, features: Features = ALL_FEATURES) -> WundtCurve:
    """The curve that lies `steps` standard deviations from the prior."""
    factors = np.exp(steps.clip(-MAX_STEP, MAX_STEP) * SPREADS)
    height, reward_slope, punishment_slope, midpoint, gap = factors[:5].tolist()
    reward, punishment = PRIOR.reward, PRIOR.punishment
    midpoint *= reward.midpoint
    weights = factors[5:8] * PRIOR.weights * features
    odds = factors[8:] * PRIOR.memory / (1 - np.array(PRIOR.memory))
    return WundtCurve(
        reward=Sigmoid(height=reward.height, slope=reward.slope * reward_slope, midpoint=midpoint),
        punishment=Sigmoid(
            height=punishment.height * height,
            slope=punishment.slope * punishment_slope,
            midpoint=midpoint + (punishment.midpoint - reward.midpoint) * gap,
        ),
        weights=tuple((weights / weights.sum()).tolist()),
        memory=tuple((odds / (1 + odds)).tolist()),
    )


def intensities(curve: WundtCurve) -> Floats:
    """From no stimulus to where the punishment is all but complete."""
    return _GRID * (curve.punishment.midpoint + 5 / curve.punishment.slope)


def is_bell(curve: WundtCurve) -> bool:
    return _bell_fault(curve) <= BUMP_TOLERANCE


def _bell_fault(curve: WundtCurve) -> float:
    """Zero for a curve that only rises and then only falls, each by a fair amount."""
    values = persuasiveness(intensities(curve), curve)
    rise, fall = values.max() - values[0], values.max() - values[-1]
    travel = np.abs(np.diff(values)).sum()
    lacking = max(LEAST_FALL * rise - fall, 0) + max(LEAST_FALL * fall - rise, 0)
    return float(((travel - rise - fall) / 2 + lacking) / max(rise, fall, 1e-9))


def _line(scores: Floats, rated: Rated) -> tuple[float, float]:
    """Weighted least squares, but a higher score may never mean a lower rating."""
    shares = rated.weights / rated.weights.sum()
    mean_score, mean_value = shares @ scores, shares @ rated.values
    centred = scores - mean_score
    gain = max((shares * centred) @ (rated.values - mean_value) / (shares @ centred**2 + 1e-6), 0)
    return float(mean_value - gain * mean_score), float(gain)
