"""Fitting a taste head: ridge regression on the vectors, around the built-in score."""

import numpy as np

from promovid.arrays import Flags, Floats, Ints
from promovid.planning.taste import Scale, TasteModel
from promovid.training.held_out import HeldOut, cross_validate

FOLDS = 10
RIDGES = np.geomspace(0.01, 100, 13)
# Enlarging the built-in score and the constant all but frees them from the ridge, so that with
# few photos the head falls back on the built-in score.
BUILT_IN_GAIN, CONSTANT_GAIN = 10.0, 100.0
# Photos this alike to DINOv2 show the same thing, and are held out together.
THEME_COSINE = 0.6


def fit_taste(
    features: Floats, ratings: Floats, weights: Floats, themes: Ints, *, scale: Scale
) -> TasteModel:
    """A photo of average rating scores 0.5, and one a standard deviation above it 0.73."""
    standard = (ratings - ratings.mean()) / ratings.std()
    intercept, *slopes = _ridge(features, standard, weights, themes)
    return TasteModel(scale=scale, intercept=intercept, weights=tuple(slopes))


def hold_out_taste(features: Floats, ratings: Floats, weights: Floats, themes: Ints) -> HeldOut:
    def predict(columns: Floats, kept: Flags) -> Floats:
        fitted = _ridge(columns[kept], ratings[kept], weights[kept], themes[kept])
        return np.asarray(fitted[0] + columns[~kept] @ fitted[1:])

    methods = {
        "fitted": lambda kept: predict(features, kept),
        "built-in": lambda kept: predict(features[:, :1], kept),
    }
    return cross_validate(ratings, methods, groups=themes, folds=FOLDS, weights=weights)


def _ridge(features: Floats, ratings: Floats, weights: Floats, themes: Ints) -> Floats:
    """The intercept and slopes, with the ridge that best predicts each theme from the others."""
    gains = np.array([CONSTANT_GAIN, BUILT_IN_GAIN, *np.ones(features.shape[1] - 1)])
    roots = np.sqrt(weights)
    design = np.column_stack([np.ones(len(ratings)), features]) * gains * roots[:, None]
    target = ratings * roots
    left, singular, right = np.linalg.svd(design, full_matrices=False)
    projected = target @ left
    members = [np.flatnonzero(themes == theme) for theme in np.unique(themes)]

    def left_out_error(ridge: float) -> float:
        shrunk = left * (singular**2 / (singular**2 + ridge))
        misses = target - shrunk @ projected
        # Exact for a linear smoother H: without a group, its misses are (I - H_gg)^-1 misses_g.
        return sum(
            float(np.sum(np.linalg.solve(np.eye(len(m)) - shrunk[m] @ left[m].T, misses[m]) ** 2))
            for m in members
        )

    ridge = min(RIDGES, key=left_out_error)
    return np.asarray(gains * ((singular / (singular**2 + ridge) * projected) @ right))
