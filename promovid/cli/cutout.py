"""`promovid cutout`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from promovid.cli import console
from promovid.cli.options import Force, Json, Quiet, with_settings


@with_settings("promo", use="cutout")
def cutout(
    source: Annotated[Path, typer.Argument(metavar="PHOTO|FOLDER")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", description="The folder for the PNGs.")
    ],
    json: Json = False,
    force: Force = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Write a transparent PNG of each photo whose product can be cut out cleanly.

    Example: promovid cutout ./dress -o cutouts
    """
    from promovid.jobs.cutout import cutout as write

    console.start(quiet=quiet)
    files = write(source, output, force=force, **settings)
    if json:
        console.print_json(files)
        return
    rows = [(file.source, file.cutout, file.why) for file in files.items]
    made = sum(file.cutout is not None for file in files.items)
    console.print_table(("source", "cutout", "why"), rows, title=f"{source}: {made} cut out")
