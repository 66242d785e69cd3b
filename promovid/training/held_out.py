"""Cross-validation by groups, and figures with their intervals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from promovid.arrays import Flags, Floats, Ints
from promovid.planning.model_card import HeldOutScore, ModelCard
from promovid.planning.ranks import ranks

RESAMPLES = 1000
# A gain is claimed only when the model is ahead in this share of the resamples.
GAIN_CONFIDENCE = 0.95
LEAST_GAIN = 0.001  # of the error: rounding is no gain


@dataclass(frozen=True)
class HeldOut:
    """Each row's observed value, and what each method predicted without the row's group."""

    observed: Floats
    predictions: Mapping[str, Floats]  # the model first, then its baselines
    groups: Ints
    weights: Floats

    def card(self, *, data: str, unit: str, credit: str | None = None) -> ModelCard:
        results = self.results()
        return ModelCard(
            data=data,
            credit=credit,
            rows=len(self.observed),
            groups=len(np.unique(self.groups)),
            unit=unit,
            held_out=results,
            gain=all(baseline.beaten for baseline in results[1:]),
        )

    def results(self) -> tuple[HeldOutScore, ...]:
        samples = list(self._samples())
        errors = np.array([[self._error(m, rows) for rows in samples] for m in self.predictions])
        ahead = (errors[0] < errors[1:] * (1 - LEAST_GAIN)).mean(axis=1) >= GAIN_CONFIDENCE
        verdicts = zip(self.predictions, [None, *ahead.tolist()], strict=True)
        return tuple(self._result(method, samples, beaten) for method, beaten in verdicts)

    def _result(self, method: str, samples: list[Ints], beaten: bool | None) -> HeldOutScore:
        error = self._error(method, np.arange(len(self.observed)))
        predicted = self.predictions[method]
        # A constant differs between folds, but that is no ranking.
        if np.abs(predicted - self.predictions["constant"]).max() < 1e-9 * np.ptp(self.observed):
            return HeldOutScore(method=method, error=error, beaten=beaten)
        resampled = [spearman(predicted[rows], self.observed[rows]) for rows in samples]
        low, high = np.percentile(resampled, [2.5, 97.5])
        rank = spearman(predicted, self.observed)
        return HeldOutScore(
            method=method, error=error, spearman=rank, interval=(low, high), beaten=beaten
        )

    def _error(self, method: str, rows: Ints) -> float:
        misses = self.predictions[method][rows] - self.observed[rows]
        return float(np.sqrt(self.weights[rows] @ misses**2 / self.weights[rows].sum()))

    def _samples(self) -> Iterator[Ints]:
        members = [np.flatnonzero(self.groups == group) for group in np.unique(self.groups)]
        for draw in np.random.default_rng(0).integers(len(members), size=(RESAMPLES, len(members))):
            yield np.concatenate([members[group] for group in draw])


def cross_validate(
    observed: Floats,
    methods: Mapping[str, Callable[[Flags], Floats]],
    *,
    groups: Ints,
    folds: int,
    weights: Floats | None = None,
) -> HeldOut:
    """A method fits on the flagged rows and predicts the others. A constant joins the methods."""
    evidence = np.ones(len(observed)) if weights is None else weights
    predictions = {method: np.empty(len(observed)) for method in (*methods, "constant")}
    order = np.random.default_rng(0).permutation(groups.max() + 1)
    fold_of_row = order[groups] % folds
    for fold in np.unique(fold_of_row):
        kept = fold_of_row != fold
        for method, predict in methods.items():
            predictions[method][~kept] = predict(kept)
        predictions["constant"][~kept] = np.average(observed[kept], weights=evidence[kept])
    return HeldOut(observed, predictions, groups, evidence)


def spearman(first: Floats, second: Floats) -> float:
    """Rank correlation; 0 where either side is constant."""
    centred = np.array([ranks(first), ranks(second)]) - 0.5
    return float(centred[0] @ centred[1] / (np.prod(np.linalg.norm(centred, axis=1)) or 1))


def named_groups(names: Sequence[str]) -> Ints:
    return np.unique(names, return_inverse=True)[1]


def alike_groups(embeddings: Floats, *, cosine: float) -> Ints:
    """Groups whose members are, on average, at least that alike."""
    from scipy.cluster.hierarchy import fcluster, linkage

    tree = linkage(embeddings, "average", metric="cosine")
    return np.asarray(fcluster(tree, 1 - cosine, "distance") - 1)
