"""Ratings sheets: what people thought of each video or photo, and how much that is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid import progress
from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.files.table import Row, read_table
from promovid.files.validation import Strict, validated
from promovid.values import File

# Below this, cross-validation cannot tell a model from luck.
MIN_SOURCES = 8
# The share of the real differences between sources that no model is expected to explain. It keeps
# one much-seen video from outweighing all the others.
UNEXPLAINED_SHARE = 0.5
HALF_CLICK = 0.5  # added to every source, so that no clicks is a low rate and not minus infinity
MAX_RATING = 1e12
CLICKS = ("clicks", "impressions")


@dataclass(frozen=True)
class Ratings:
    """One entry a source, in the order of their paths."""

    sources: list[Path]
    rows: list[list[Row]]
    values: Floats
    weights: Floats  # by the evidence behind each value; their mean is 1
    unit: str


class _Source(Strict):
    source: File


def read_ratings(
    path: Path, *, columns: Sequence[str] = ("rating",), encoding: str | None = None
) -> Ratings:
    """The ratings are in the first of `columns` that the sheet has, unless it has clicks."""
    rows = read_table(
        path, required=["source"], aliases={"file": "source"}, encoding=encoding, drawn=()
    )
    columns = _columns(path, rows, columns)
    is_rated = len(columns) == 1
    rated: dict[Path, list[Row]] = {}
    for row in rows:
        if any(map(row.get, columns)) and not _never_shown(row, columns):
            rated.setdefault(_source(row), []).append(row)
    sources = sorted(rated)
    groups = [rated[source] for source in sources]
    values, variances = _mean_ratings(groups, columns[0]) if is_rated else _click_rates(groups)
    if len(sources) < MIN_SOURCES:
        raise InputError(
            f"{path}: has too few rows: {len(sources)} different sources have results"
            f"{f' by line {rows[-1].line}' if rows else ''}, and a fit needs {MIN_SOURCES}. "
            "Add more; 20 is a good start."
        )
    if np.ptp(values) < 1e-12:
        raise InputError(f"{path}: every source has the same result, so there is nothing to learn.")
    if unrated := len(rows) - sum(map(len, groups)):
        progress.notice(f"{path}: left out {unrated} of {len(rows)} rows, which have no result.")
    real = max(values.var() - np.median(variances), values.var() / 10)
    weights = 1 / (UNEXPLAINED_SHARE * real + variances)
    unit = "rating" if is_rated else "log click rate"
    return Ratings(sources, groups, values, weights / weights.mean(), unit)


def _columns(path: Path, rows: list[Row], choices: Sequence[str]) -> Sequence[str]:
    names = rows[0].cells if rows else choices
    rating = next((name for name in choices if name in names), choices[0])
    rated, clicked = (next((r for r in rows if r.get(c)), None) for c in (rating, "clicks"))
    if rated and clicked:
        raise clicked.error(
            f"has clicks, and line {rated.line} has a rating. Fit one kind of result at a time."
        )
    wanted = CLICKS if clicked or (rating not in names and set(CLICKS) & set(names)) else [rating]
    if missing := next((name for name in wanted if name not in names), None):
        raise InputError(
            f"{path}: the header above line {rows[0].line} has no column '{missing}', only "
            f"{', '.join(names)}. A sheet needs '{rating}', or 'clicks' and 'impressions'."
        )
    return wanted


def _never_shown(row: Row, columns: Sequence[str]) -> bool:
    return "clicks" in columns and not any(row.count(column) for column in columns)


def _source(row: Row) -> Path:
    cell = {"source": row.text("source")}
    path = validated(_Source, cell, origin=row.place, context=row.path.parent).source
    try:
        if path.is_file():
            return path.parent.resolve() / path.name
    except OSError:
        pass  # a name too long for a file
    raise row.error(f"{path}: no such file. Paths are relative to the sheet.")


def _mean_ratings(groups: list[list[Row]], column: str) -> tuple[Floats, Floats]:
    """Each source's mean, and its variance, going by how much raters disagree."""
    ratings = [np.array([_rating(row, column) for row in rows]) for rows in groups]
    counts = np.array([len(some) for some in ratings])
    disagreement = sum(some.var() * len(some) for some in ratings) / max(int((counts - 1).sum()), 1)
    return np.array([some.mean() for some in ratings]), disagreement / counts


def _rating(row: Row, column: str) -> float:
    if abs(rating := row.number(column)) > MAX_RATING:
        raise row.error(f"the rating {rating:g} is too large. Use a smaller scale.")
    return rating


def _click_rates(groups: list[list[Row]]) -> tuple[Floats, Floats]:
    """The log of each source's rate, and its variance."""
    totals = [np.sum([_clicks(row) for row in rows], axis=0, dtype=float) for rows in groups]
    clicks, impressions = np.reshape(totals, (-1, 2)).T
    if not clicks.any():
        return np.zeros(len(groups)), np.ones(len(groups))
    overall = clicks.sum() / impressions.sum()
    expected = impressions * overall + HALF_CLICK
    return np.log(overall * (clicks + HALF_CLICK) / expected), (1 - overall) / expected


def _clicks(row: Row) -> tuple[int, int]:
    clicks, impressions = row.count("clicks"), row.count("impressions")
    if clicks > impressions:
        raise row.error(f"has {clicks} clicks but {impressions} impressions. Are they swapped?")
    return clicks, impressions
