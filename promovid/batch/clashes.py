"""What the jobs of one catalogue could do to each other's files, found before any work."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from promovid.batch.state import State
from promovid.batch.task import Entry
from promovid.errors import InputError
from promovid.files.names import folded

if TYPE_CHECKING:
    from promovid.jobs.videos import Job

OUTPUT_SUFFIXES = (".mp4", ".jpg", ".json")


def check_names_differ(catalogue: Path, entries: Sequence[Entry]) -> None:
    seen: dict[str, Entry] = {}
    for entry in entries:
        if (first := seen.setdefault(folded(entry.name), entry)) is not entry:
            raise _clash(catalogue, first, entry, f"are both named '{entry.name}'")


def check_outputs_differ(
    catalogue: Path, entries: Sequence[Entry], known: Mapping[str, Sequence[str]], output: Path
) -> None:
    """`mug` with variants would write `mug-v2.mp4`, as `mug-v2` would.

    `known` gives the files of the jobs that are unchanged, which need not be prepared.
    """
    names = {folded(entry.name) for entry in entries}
    related: set[str] = set()
    for name in names:
        if shorter := names & {name[:at] for at, letter in enumerate(name) if letter == "-"}:
            related |= {name, *shorter}
    writers: dict[str, Entry] = {}
    for entry in (entry for entry in entries if folded(entry.name) in related):
        files = known.get(entry.name)
        if not files:
            job = _prepared(entry, output)
            files = [path.name for path in job.paths] if job else []
        for file in files:
            if (first := writers.setdefault(folded(file), entry)) is not entry:
                raise _clash(catalogue, first, entry, f"would both write {file}")


def inputs_in_output(entries: Sequence[Entry], state: State) -> list[Path]:
    """The files in DIR that any job reads or leaves out, which no other job may replace."""
    files = state.output.iterdir() if state.output.is_dir() else ()
    foreign = [p for p in files if p.suffix.lower() in OUTPUT_SUFFIXES and not state.is_written(p)]
    inputs: set[Path] = set()
    for entry in entries if foreign else ():
        if job := _prepared(entry, state.output):
            inputs |= {*job.guard.inputs, *job.guard.left_out}
        else:
            inputs |= {*entry.only} or {entry.source}
    real = {path.resolve() for path in inputs}
    return [path for path in foreign if real & {path.resolve(), *path.parents}]


def _prepared(entry: Entry, output: Path) -> Job | None:
    """None for a job that will fail, and say why, by itself."""
    from promovid.batch.job import prepare  # an unchanged catalogue needs no decoders

    try:
        return None if entry.fault else prepare(entry, output)
    except InputError:
        return None


def _clash(catalogue: Path, first: Entry, second: Entry, what: str) -> InputError:
    if first.line != second.line:
        both, remedy = f"lines {first.line} and {second.line}", "Give each its own 'name'."
    else:
        both, remedy = f"{first.source} and {second.source}", "Rename one, or give each a row."
    return InputError(f"{catalogue}: {both} {what}. {remedy}")
