"""`promovid render`, `trailer` and `plan`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from promovid.cli import console
from promovid.cli.options import Force, Json, Quiet, with_settings
from promovid.errors import InputError

if TYPE_CHECKING:
    from promovid.formats.plan import Plan
    from promovid.jobs.videos import Job

Out = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="PATH", description="A file, or a folder for several."),
]
SavePlan = Annotated[
    str | None,
    typer.Option("--save-plan", metavar="FILE", description="Also write the plan, to edit."),
]


@with_settings("promo", "trailer")
def render(
    source: Annotated[Path, typer.Argument(metavar="FOLDER|STORY.yaml|PLAN.json")],
    output: Out = None,
    save_plan: SavePlan = None,
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Make a promo from a product folder, or render a storyboard or a saved plan.

    Example: promovid render ./dress --preset clothing --title "Meadow dress" --cta "Shop now"
    """
    from promovid.jobs.sources import kind_of
    from promovid.jobs.videos import prepare_job

    console.start(quiet=quiet)
    kind = kind_of(source)
    if kind == "plan" and save_plan:
        raise InputError(f"{source}: is a saved plan already. Leave --save-plan out.")
    job = prepare_job(
        source, "promo" if kind == "trailer" else kind, settings, output=output, save_plan=save_plan
    )
    _make_videos(job, force=force, json=json)


@with_settings("trailer")
def trailer(
    film: Annotated[Path, typer.Argument(metavar="FILM|STORY.yaml")],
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
    from promovid.jobs.sources import kind_of
    from promovid.jobs.videos import prepare_job

    console.start(quiet=quiet)
    kind: Literal["storyboard", "trailer"] = (
        "storyboard" if kind_of(film) == "storyboard" else "trailer"
    )
    job = prepare_job(film, kind, settings, output=output, save_plan=save_plan, expected="trailer")
    _make_videos(job, force=force, json=json)


@with_settings("promo", "trailer")
def plan(
    source: Annotated[Path, typer.Argument(metavar="FOLDER|FILM|STORY.yaml")],
    output: Out = None,
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Decide a promo or a trailer and render nothing. Save a storyboard (.yaml) or a plan (.json).

    Example: promovid plan ./dress -o dress.yaml && promovid render dress.yaml
    """
    from promovid.files.names import STORYBOARD_SUFFIXES
    from promovid.formats.plan_file import plan_document
    from promovid.jobs.sources import kind_of
    from promovid.jobs.videos import prepare_job

    console.start(quiet=quiet)
    if output and Path(output).suffix.lower() in STORYBOARD_SUFFIXES:
        _write_storyboards(source, Path(output), settings, force=force, json=json)
        return
    job = prepare_job(source, kind_of(source), settings, output=output, renders=False)
    if json and output is None:
        documents = [plan_document(made, Path()) for made in job.make_plans()]
    else:
        outputs = job.run(force=force)
        documents = [plan_document(made.plan, made.files.paths[0].parent) for made in outputs]
    if json:
        console.print_json(documents[0] if len(documents) == 1 else {"plans": documents})
        return
    for made in outputs:
        _print_plan(made.plan, made.files.paths[0])


def _write_storyboards(
    source: Path, output: Path, settings: dict[str, Any], *, force: bool, json: bool
) -> None:
    from promovid.formats.storyboard_file import storyboard_document
    from promovid.jobs.storyboards import write_storyboards

    written = write_storyboards(source, output, settings, force=force)
    if json:
        documents = [
            storyboard_document(made.storyboard, output.parent) for made in written.values()
        ]
        console.print_json(documents[0] if len(documents) == 1 else {"storyboards": documents})
        return
    for path, made in written.items():
        _print_plan(made.plan, path)


def _make_videos(job: Job, *, force: bool, json: bool) -> None:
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


def _print_plan(plan: Plan, path: Path) -> None:
    rows = [
        (
            plan.seconds(cut),
            plan.seconds(c.frames),
            c.source and c.source.name,
            c.source_start or None,
            c.scene,
            c.why,
        )
        for c, cut in zip(plan.clips, plan.cuts, strict=False)
    ]
    title = f"{path}: {plan.width}x{plan.height}, {plan.duration:.2f} s"
    console.print_table(("at", "seconds", "source", "from", "scene", "why"), rows, title=title)
