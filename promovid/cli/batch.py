"""`promovid batch`."""

import logging
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from promovid.cli import console
from promovid.cli.options import Json, Quiet, with_settings
from promovid.errors import InputError, PromovidError

if TYPE_CHECKING:
    from promovid.batch import Result

STATUSES = ("rendered", "unchanged", "failed", "pending")


@with_settings("promo", "trailer")
def batch(
    catalogue: Annotated[Path, typer.Argument(metavar="SHEET|FOLDER")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", description="For the videos.")
    ],
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", metavar="N", description="Jobs at once. Default: one for each core."
        ),
    ] = None,
    timeout: Annotated[
        str, typer.Option(metavar="TIME", description="How long one attempt at a job may take.")
    ] = "1:00:00",
    retries: Annotated[
        int, typer.Option(metavar="N", description="Further attempts after a crash or a timeout.")
    ] = 1,
    shard: Annotated[
        str | None, typer.Option(metavar="K/N", description="Do only the Kth of N stable parts.")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="tcp://HOST:PORT", description="Run the jobs on a Dask cluster."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", description="List the work; do none.")
    ] = False,
    force: Annotated[
        bool,
        typer.Option("--force", "-f", description="Render all again, over any file in the way."),
    ] = False,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Render a whole catalogue, and on later runs only what changed.

    Example: promovid batch catalog.csv -o videos --platform tiktok
    """
    from promovid.batch import run_batch
    from promovid.values import parse_seconds

    def tell(result: Result) -> None:
        if result.status == "failed":
            line = f" (line {result.line})" if result.line else ""
            _say(f"failed: {result.name}{line}: {result.cause}")
        elif not quiet:
            _say(f"{result.status}: {result.name} ({result.seconds:.1f} s)")
            for notice in result.notices:
                _say(f"note: {result.name}: {notice}")

    console.start(quiet=quiet)
    # It logs pages of tracebacks for a lost scheduler, which the batch reports in a line.
    logging.getLogger("distributed.client").disabled = True
    try:
        seconds = parse_seconds(timeout)
    except ValueError as error:
        raise InputError(f"--timeout: {error}.") from None
    done = run_batch(
        catalogue,
        output,
        jobs=jobs,
        timeout=seconds,
        retries=retries,
        shard=shard,
        scheduler=scheduler,
        dry_run=dry_run,
        force=force,
        on_result=tell,
        **settings,
    )
    counts = Counter[str](result.status for result in done.results)
    if json:
        totals = {status: counts[status] for status in STATUSES}
        files = {"report": done.report, "gallery": done.gallery}
        console.print_json({"ok": done.ok, **totals, **files, "jobs": done.records})
    else:
        for result in done.results if dry_run else ():
            print(console.printable(f"{result.status}\t{result.name}\t{result.cause or ''}"))
        print(", ".join(f"{counts[s]} {s}" for s in STATUSES if counts[s]) or "no jobs")
        for path in filter(None, (done.report, done.gallery)):
            print(console.printable(path))
    if not done.ok:
        verb = "would fail" if dry_run else "failed"
        raise PromovidError(f"{counts['failed']} of {len(done.results)} jobs {verb}.")


def _say(line: str) -> None:
    print(console.printable(line), file=sys.stderr)
