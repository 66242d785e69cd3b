"""`promovid fit curve|taste|attention`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from promovid.cli import console
from promovid.cli.options import Command, Force, Json, Quiet, with_settings

if TYPE_CHECKING:
    from promovid.jobs.fit import Fit
    from promovid.planning.model_card import HeldOutScore

app = typer.Typer(
    description="Learn a model from your own ratings or gaze data.", no_args_is_help=True
)

Output = Annotated[
    Path,
    typer.Option(
        "--output",
        "-o",
        metavar="MODEL.json",
        description="The model file. Its plot goes beside it.",
    ),
]
Credit = Annotated[
    str | None, typer.Option(description="Whom the data is by, to record in the model.")
]


@app.command(cls=Command)
@with_settings("promo", use="fit curve")
def curve(
    sheet: Annotated[
        Path,
        typer.Argument(
            metavar="RATINGS.csv",
            description="Columns: source (a plan or a video), and rating or clicks and "
            "impressions.",
        ),
    ],
    output: Output = Path("curve.json"),
    compare: Annotated[
        bool, typer.Option("--compare", description="Add the paper's tables 2, 3 and 4.")
    ] = False,
    credit: Credit = None,
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Learn the Wundt curve from rated videos.

    Example: promovid fit curve ratings.csv -o dresses.json
    """
    from promovid.jobs.fit import fit_curve

    console.start(quiet=quiet)
    fit = fit_curve(sheet, output, compare=compare, credit=credit, force=force, **settings)
    _show(fit, rows="videos", key="curve", json=json)


@app.command(cls=Command)
@with_settings("promo", use="fit")
def taste(
    sheet: Annotated[
        Path,
        typer.Argument(
            metavar="PHOTOS.csv",
            description="Columns: source, rating (or clicks and impressions), and "
            "optionally theme.",
        ),
    ],
    output: Output = Path("taste.json"),
    scale: Annotated[
        Literal["aesthetics", "arousal"],
        typer.Option(description="The score that the model replaces."),
    ] = "aesthetics",
    column: Annotated[
        str | None, typer.Option(description="The column of ratings, if it has another name.")
    ] = None,
    credit: Credit = None,
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Learn your own aesthetics or arousal score from rated photos.

    Example: promovid fit taste photos.csv --scale arousal -o lively.json
    """
    from promovid.jobs.fit import fit_taste

    console.start(quiet=quiet)
    fit = fit_taste(
        sheet, output, scale=scale, column=column, credit=credit, force=force, **settings
    )
    _show(fit, rows="photos", key="taste", json=json)


@app.command(cls=Command)
@with_settings("promo", use="fit")
def attention(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="GAZE_FOLDER", description="Holds fixations.csv, videos.csv and videos/."
        ),
    ],
    output: Output = Path("attention.json"),
    method: Annotated[
        Literal["regression", "nearest"],
        typer.Option(
            description="Where a shot's parameters come from; nearest is the paper's way."
        ),
    ] = "regression",
    credit: Credit = None,
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Learn the trailer's attention model from eye-tracking data.

    Example: promovid fit attention gaze/ -o viewers.json
    """
    from promovid.jobs.fit import fit_attention

    console.start(quiet=quiet)
    fit = fit_attention(folder, output, source=method, credit=credit, force=force, **settings)
    _show(fit, rows="shots", key="attention", json=json)


def _show(fit: Fit, *, rows: str, key: str, json: bool) -> None:
    card = fit.card
    if json:
        tables = [table.model_dump() for table in fit.comparisons]
        files = {"model": fit.model, "plot": fit.plot}
        console.print_json({**files, **card.model_dump(), "comparisons": tables})
        return
    title = f"{card.rows} {rows} in {card.groups} groups, held out in turn (error: RMS {card.unit})"
    _print_results(title, card.held_out)
    for table in fit.comparisons:
        _print_results(table.title, table.held_out)
        if table.weights:
            print(
                "Weights:", ", ".join(f"{name} {w:.2f}" for name, w in table.weights.items()), "\n"
            )
    print(console.printable(f"Wrote {fit.model} and {fit.plot}."))
    baselines = [result.method for result in card.held_out[1:] if card.gain or not result.beaten]
    if card.gain:
        use = f"Use it with --{key}, or as '{key}:' in a preset."
        print(f"The fit beats {' and '.join(baselines)}. {use}")
    else:
        print(
            f"No gain: the fit does not beat {' or '.join(baselines)} by more than chance. "
            "Collect more results before you use it."
        )


def _print_results(title: str, results: Iterable[HeldOutScore]) -> None:
    rows = [
        (r.method, r.error, r.spearman, r.interval and "{:.2f} to {:.2f}".format(*r.interval))
        for r in results
    ]
    console.print_table(("method", "error", "Spearman", "95% interval"), rows, title=title)
    print()
