"""`promovid export`."""

from pathlib import Path
from typing import Annotated

import typer

from promovid.cli import console
from promovid.cli.options import Force, Json, Quiet


def export(
    plan: Annotated[Path, typer.Argument(metavar="PLAN.json|STORY.yaml")],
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
    """Write a timeline for an editor, with its cards, stems and subtitles, or a page to review.

    Example: promovid export trailer.json -o cut.xml
    """
    from promovid.jobs.export import export_plan

    console.start(quiet=quiet)
    exported = export_plan(plan, output, force=force)
    if json:
        console.print_json(exported)
    else:
        print(*map(console.printable, [exported.output, *exported.media]), sep="\n")
