"""`promovid segment`, `score` and `check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from promovid.cli import console
from promovid.cli.options import Force, Json, Quiet, with_settings
from promovid.errors import InputError


@with_settings("promo", use="segment")
def segment(
    source: Annotated[Path, typer.Argument(metavar="VIDEO|TRACK")],
    sheet: Annotated[
        Path | None,
        typer.Option(
            "--contact-sheet", "--sheet", metavar="FILE.png", description="Also picture each shot."
        ),
    ] = None,
    speech: Annotated[
        bool, typer.Option("--speech", description="List the spoken lines instead.")
    ] = False,
    audio_track: Annotated[
        str | None,
        typer.Option(
            metavar="N|LANGUAGE", description="With --speech: the sound track, counted from 0."
        ),
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", description="Print CSV.")] = False,
    json: Json = False,
    force: Force = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """List a video's shots, a track's beats and montage points, or spoken lines.

    Example: promovid segment film.mkv --csv --contact-sheet shots.png
    """
    from promovid.analysis.speech.transcript import Transcript
    from promovid.jobs.guard import Guard
    from promovid.jobs.segment import Rhythm
    from promovid.jobs.segment import segment as find

    console.start(quiet=quiet)
    if csv and json:
        raise InputError("--csv and --json both take stdout. Give one.")
    if sheet and speech:
        raise InputError("--contact-sheet pictures shots, and --speech lists lines. Give one.")
    if sheet:
        from promovid.export.contact_sheet import FORMATS, write_contact_sheet

        if sheet.suffix.lower() not in FORMATS:
            raise InputError(f"{sheet}: give --contact-sheet a name that ends in .png or .jpg.")
        Guard([source], typed=[sheet], force=force).check([sheet])
    options: dict[str, Any] = {"speech": speech, "audio_track": audio_track, **settings}
    found = find(source, **options)
    rows: list[tuple[object, ...]]
    if isinstance(found, Transcript):
        columns = ("line", "start", "end", "text")
        rows = [(n, line.start, line.end, line.text) for n, line in enumerate(found.lines, 1)]
        title = f"{len(rows) or 'no'} spoken line{'s' * (len(rows) != 1)}"
    elif isinstance(found, Rhythm):
        if sheet:
            raise InputError(f"{source}: has no picture for a contact sheet.")
        marks = [set(times) for times in (found.beats, found.bars, found.montage_points)]
        columns = ("time", "beat", "bar", "montage_point")
        rows = [(t, *("yes" if t in m else "" for m in marks)) for t in sorted(set().union(*marks))]
        pulse = f"{found.tempo:.1f} bpm" if found.tempo else "no pulse"
        title = f"{found.duration:.2f} s, {pulse}"
    else:
        if sheet:
            write_contact_sheet(source, found.shots, sheet, replace=force)
        columns = ("shot", "start", "end", "seconds")
        rows = [
            (n, *(round(t, 6) for t in (a, b, b - a))) for n, (a, b) in enumerate(found.shots, 1)
        ]
        title = f"{found.duration:.2f} s, {len(rows)} shots"
    if json:
        console.print_json(found)
    elif csv:
        from promovid.files.table import table_text

        print(table_text(columns, rows), end="")
    else:
        console.print_table(columns, rows, title=f"{source}: {title}")


@with_settings("promo", "trailer", use="score")
def score(
    source: Annotated[Path, typer.Argument(metavar="FOLDER|FILE|PLAN.json")],
    find: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT|TIME",
            description="List instead the shots that match a description in English, or that "
            "show the character who is seen at a time, best first.",
        ),
    ] = None,
    json: Json = False,
    quiet: Quiet = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Show each item's features and why a plan takes or drops it, or a plan's score.

    Example: promovid score ./dress --preset clothing

    Example: promovid score film.mkv --find "a chase"
    """
    from promovid.api import score as assess

    console.start(quiet=quiet)
    found = assess(source, find=find, **settings)
    if json:
        console.print_json(found)
        return
    rows = []
    for item in (*found.items, *found.passed_over):
        inside = item.source and source.is_dir() and item.source.relative_to(source)
        chosen = None if item.chosen is None else "yes" if item.chosen else "no"
        rows.append(
            vars(item) | {"source": inside or (item.source and item.source.name), "chosen": chosen}
        )
    totals = (("persuasiveness", found.score), ("loss of attention", found.loss))
    title = ": ".join(
        [str(source), *(f"{name} {total:.3f}" for name, total in totals if total is not None)]
    )
    console.print_table(
        list(rows[0]) if rows else [], [list(r.values()) for r in rows], title=title
    )


def check(
    video: Annotated[Path, typer.Argument(metavar="VIDEO")],
    platform: Annotated[
        str | None, typer.Option(metavar="NAME", description="See 'promovid presets'.")
    ] = None,
    json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Test a finished video against a platform's rules. Exits 1 if it breaks one.

    Example: promovid check dress.mp4 --platform tiktok
    """
    from promovid.checks.report import check as test

    console.start(quiet=quiet)
    report = test(video, platform)
    if json:
        console.print_json(report)
    else:
        rows = [(r.name, "ok" if r.ok else "FAILS", r.found, r.wanted) for r in report.rules]
        rows += [(rule, "not tested", "", "") for rule in report.untested]
        console.print_table(("rule", "result", "found", "wanted"), rows, title=str(video))
    raise typer.Exit(0 if report.ok else 1)
