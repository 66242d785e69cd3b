"""`fit`: a user's ratings or gaze become a model file, a plot and held-out figures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from promovid import progress
from promovid.analysis.picture.items import ItemFeatures, analyse_file
from promovid.errors import InputError
from promovid.files.atomic import write_text
from promovid.files.table import column_name, label
from promovid.files.text import UNICODE_ONLY
from promovid.formats.keywords import CurveOptions
from promovid.formats.preset import gather, parse_settings
from promovid.formats.settings import PromoSettings, check_use
from promovid.jobs.guard import Guard
from promovid.jobs.models import with_taste
from promovid.jobs.product import worker_pool
from promovid.jobs.score import storyline_of
from promovid.media.stills import is_still
from promovid.planning.attention import AttentionModel
from promovid.planning.curve_model import CurveModel
from promovid.planning.model_card import ModelCard
from promovid.planning.taste import Scale, TasteModel, taste_features
from promovid.training import attention, curve, taste
from promovid.training.charts import attention_chart, curve_chart
from promovid.training.comparisons import Comparison, paper_tables
from promovid.training.gaze import read_gaze
from promovid.training.held_out import alike_groups, named_groups
from promovid.training.model_file import save_model
from promovid.training.plot import Chart, held_out_chart, svg
from promovid.training.ratings import Ratings, read_ratings

# With fewer, holding one out leaves too little to fit on, and a bootstrap means nothing.
MIN_GROUPS = 4


@dataclass(frozen=True)
class Fit:
    model: Path
    plot: Path
    card: ModelCard
    comparisons: Sequence[Comparison] = ()


def fit_curve(
    sheet: Path,
    output: Path,
    *,
    compare: bool = False,
    credit: str | None = None,
    force: bool = False,
    **settings: Unpack[CurveOptions],
) -> Fit:
    """Fit the Wundt curve to the rated plans and videos that `sheet` lists.

    The `settings` change how a video is seen, but `encoding` is the sheet's alone.
    """
    check_use(settings, "fit curve")
    seeing = gather(sheet, "promo", {**settings, "encoding": UNICODE_ONLY}).settings
    with_taste([], seeing)  # a bad head is no fault of any row
    ratings = read_ratings(sheet, encoding=_checked(settings.get("encoding")))
    _claim(output, force=force, inputs=[sheet, *ratings.sources, *seeing.paths])
    storylines = _analyse(ratings, partial(_storyline, settings=seeing), map)
    # Copies of one storyline, such as its other aspect ratios, would give each other away.
    contents = [np.concatenate(storyline).round(4).tobytes().hex() for storyline in storylines]
    groups = named_groups(contents)
    _need_groups(sheet, len(set(contents)), "different storylines")
    rated = curve.Rated(storylines, ratings.values, ratings.weights)
    held_out = curve.hold_out_curve(rated, groups)
    model = curve.fit_curve(rated)
    tables = paper_tables(rated, ratings, groups) if compare else []
    card = held_out.card(data=sheet.name, unit=ratings.unit, credit=credit)
    charts = [
        curve_chart(model, rated, unit=ratings.unit),
        held_out_chart(held_out, rows="videos", unit=ratings.unit),
    ]
    return Fit(output, _save(model, card, charts, output, replace=force), card, tables)


def fit_taste(
    sheet: Path,
    output: Path,
    *,
    scale: Scale = "aesthetics",
    column: str | None = None,
    credit: str | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> Fit:
    """Fit a head for `scale`. The ratings are in `column`, else `rating`, else the scale's name."""
    usual = ("beauty", scale) if scale == "aesthetics" else (scale,)
    columns = [column_name(column)] if column else ["rating", *usual]
    ratings = read_ratings(sheet, columns=columns, encoding=_checked(encoding))
    _claim(output, force=force, inputs=[sheet, *ratings.sources])
    with worker_pool() as pool:
        photos = _analyse(ratings, _photo, pool.map)
    if any(rows[0].get("theme") for rows in ratings.rows):
        names = [
            label(rows[0].get("theme")).casefold() or f" {rows[0].line}" for rows in ratings.rows
        ]
        themes = named_groups(names)
    else:
        themes = alike_groups(np.stack([p.embedding for p in photos]), cosine=taste.THEME_COSINE)
    _need_groups(sheet, len(set(themes)), "themes of photos", "theme")
    data = np.stack([taste_features(photo, scale) for photo in photos]), ratings.values
    held_out = taste.hold_out_taste(*data, ratings.weights, themes)
    model = taste.fit_taste(*data, ratings.weights, themes, scale=scale)
    card = held_out.card(data=sheet.name, unit=ratings.unit, credit=credit)
    chart = held_out_chart(held_out, rows="photos", unit=ratings.unit)
    return Fit(output, _save(model, card, [chart], output, replace=force), card)


def fit_attention(
    folder: Path,
    output: Path,
    *,
    source: attention.Source = "regression",
    credit: str | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> Fit:
    """Fit the attention model to a folder with fixations.csv, videos.csv and videos/."""
    _claim(output, force=force, inputs=[*folder.glob("*.csv"), *folder.glob("videos/*")])
    gaze = read_gaze(folder, encoding=_checked(encoding))
    _need_groups(folder / "videos.csv", len(set(gaze.families)), "families of videos", "family")
    held_out = attention.hold_out_attention(gaze.shots, gaze.families, source)
    model = attention.fit_attention(gaze.shots, source)
    data = f"{folder.resolve().name} ({len(set(gaze.names))} videos)"
    card = held_out.card(data=data, unit="log fixation variance", credit=credit)
    charts = [
        attention_chart(model, gaze.shots),
        held_out_chart(held_out, rows="shots", unit=card.unit),
    ]
    return Fit(output, _save(model, card, charts, output, replace=force), card)


def _claim(output: Path, *, force: bool, inputs: Sequence[Path]) -> None:
    if output.suffix.lower() != ".json":
        raise InputError(f"{output}: a model file's name should end in .json.")
    files = [output, output.with_suffix(".svg")]
    Guard(inputs, typed=files, force=force).check(files)


def _analyse[T](
    ratings: Ratings, analyse: Callable[[Path], T], each: Callable[..., Iterable[Any]]
) -> list[T]:
    """An error names the row of its source."""

    def one(index: int) -> T:
        try:
            return analyse(ratings.sources[index])
        except InputError as error:
            raise ratings.rows[index][0].error(str(error)) from error

    found = []
    with progress.task("Analysing", len(ratings.sources)) as advance:
        for result in each(one, range(len(ratings.sources))):
            found.append(result)
            advance(1)
    return found


def _storyline(path: Path, settings: PromoSettings) -> curve.Storyline:
    if is_still(path):
        raise InputError(f"{path}: is a photo. Rate photos with 'promovid fit taste'.")
    if not (runs := storyline_of(path, settings)):
        raise InputError(f"{path}: shows no photo or clip. Delete the row.")
    return runs


def _checked(encoding: str | None) -> str | None:
    return parse_settings({"encoding": encoding}, "promo", folder=Path(), origin="").encoding


def _photo(path: Path) -> ItemFeatures:
    if not is_still(path):
        raise InputError(f"{path}: is no photo. Rate videos with 'promovid fit curve'.")
    return analyse_file(path)[0].features


def _need_groups(sheet: Path, count: int, what: str, column: str | None = None) -> None:
    if count < MIN_GROUPS:
        remedy = f", or tell them apart in a '{column}' column" if column else ""
        raise InputError(
            f"{sheet}: has {count} {what}, and checking a fit needs {MIN_GROUPS}. Add more{remedy}."
        )


def _save(
    model: CurveModel | TasteModel | AttentionModel,
    card: ModelCard,
    charts: list[Chart],
    output: Path,
    *,
    replace: bool,
) -> Path:
    plot, drawing = output.with_suffix(".svg"), svg(charts)
    save_model(model.model_copy(update={"card": card}), output, replace=replace)
    write_text(plot, drawing, replace=replace)
    return plot
