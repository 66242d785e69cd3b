"""`promovid export`."""

from pathlib import Path
from typing import Annotated

import typer

from promovid.cli import console
from promovid.cli.options import Force, Json, Quiet


def export(
    plan: Annotated[Path, typer.Argument(metavar="PLAN.json")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            description="A timeline (.otio, .edl, or .xml for Final Cut 7) or a review "
            "page (.html).",
        ),
    ],
    force: Force = False,
    json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Write a plan as a timeline for an editor, or as a page to review.

    Example: promovid export dress.json -o dress.html
    """
    from promovid.jobs.export import export_plan

    console.start(quiet=quiet)
    exported = export_plan(plan, output, force=force)
    if json:
        console.print_json(exported)
    else:
        print(console.printable(exported.output))
