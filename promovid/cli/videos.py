"""`promovid render`, `trailer` and `plan`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from promovid.cli import console
from promovid.cli.options import Force, Json, Quiet, with_settings
from promovid.errors import InputError

if TYPE_CHECKING:
    from promovid.jobs.videos import Job, Output

Out = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="PATH", help="A file, or a folder for several."),
]
SavePlan = Annotated[
    str | None, typer.Option("--save-plan", metavar="FILE", help="Also write the plan, to edit.")
]


@with_settings("promo", "trailer")
def render(
    source: Annotated[Path, typer.Argument(metavar="FOLDER|PLAN.json")],
    output: Out = None,
    save_plan: SavePlan = None,
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Make a promo from a product folder, or render a saved plan.

    Example: promovid render ./dress --preset clothing --title "Meadow dress" --cta "Shop now"
    """
    from promovid.jobs.videos import kind_of, prepare_job

    console.start(quiet=quiet)
    is_plan = kind_of(source) == "plan"
    if is_plan and save_plan:
        raise InputError(f"{source}: is a saved plan already. Leave --save-plan out.")
    job = prepare_job(
        source, "plan" if is_plan else "promo", settings, output=output, save_plan=save_plan
    )
    _make_videos(job, force=force, json=json)


@with_settings("trailer")
def trailer(
    film: Annotated[Path, typer.Argument(metavar="FILM")],
    output: Out = None,
    save_plan: SavePlan = None,
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Make a trailer from a film.

    Example: promovid trailer film.mkv --music theme.mp3 --title "The Long Way"
    """
    from promovid.jobs.videos import prepare_job

    console.start(quiet=quiet)
    job = prepare_job(film, "trailer", settings, output=output, save_plan=save_plan)
    _make_videos(job, force=force, json=json)


@with_settings("promo", "trailer")
def plan(
    source: Annotated[Path, typer.Argument(metavar="FOLDER|FILM")],
    output: Out = None,
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Decide a promo or a trailer and save the plan; render nothing.

    Example: promovid plan ./dress -o dress.json && promovid render dress.json
    """
    from promovid.formats.plan_file import plan_document
    from promovid.jobs.videos import kind_of, prepare_job

    console.start(quiet=quiet)
    kind = kind_of(source)
    if kind == "plan":
        raise InputError(f"{source}: is a plan already. Give a product folder or a film.")
    job = prepare_job(source, kind, settings, output=output, renders=False)
    if json and output is None:
        documents = [plan_document(made, Path()) for made in job.make_plans()]
    else:
        outputs = job.run(force=force)
        documents = [plan_document(made.plan, made.files.paths[0].parent) for made in outputs]
    if json:
        console.print_json(documents[0] if len(documents) == 1 else {"plans": documents})
        return
    for made in outputs:
        _print_plan(made)


def _make_videos(job: "Job", *, force: bool, json: bool) -> None:
    gc.freeze()  # the renderer's collections need not walk the imports
    outputs = job.run(force=force)
    if not json:
        print(*(console.printable(path) for made in outputs for path in made.files.paths), sep="\n")
        return
    described = [
        {
            **vars(made.files),
            "duration": made.plan.duration,
            "shots": len(made.plan.clips),
            "score": made.plan.notes.score,
        }
        for made in outputs
    ]
    console.print_json({"outputs": described})


def _print_plan(made: "Output") -> None:
    plan = made.plan
    rows = [
        (
            plan.seconds(c.start_frame),
            plan.seconds(c.frames),
            c.source and c.source.name,
            c.source_start or None,
            c.role,
            c.why,
        )
        for c in plan.clips
    ]
    title = f"{made.files.plan}: {plan.width}x{plan.height}, {plan.duration:.2f} s"
    console.print_table(("at", "seconds", "source", "from", "role", "why"), rows, title=title)
