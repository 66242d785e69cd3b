"""The commands, in the order in which help lists them."""

from typing import Annotated

import typer

from promovid import __version__
from promovid.cli import batch, cutout, export, fit, inspection, resources, videos
from promovid.cli.options import Command

app = typer.Typer(
    description="Product promos and film trailers, cut to music.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"promovid {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, description="Show the version."
        ),
    ] = False,
) -> None:
    pass


for command in (
    videos.render,
    videos.trailer,
    videos.plan,
    cutout.cutout,
    inspection.segment,
    inspection.score,
    inspection.check,
    export.export,
    batch.batch,
    resources.presets,
    resources.looks,
    resources.setup,
):
    app.command(cls=Command)(command)
app.add_typer(fit.app, name="fit")
