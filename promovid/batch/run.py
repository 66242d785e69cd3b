"""A batch from start to finish: read the catalogue, find what changed, hand it out, report."""

import math
import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from promovid import __version__, progress
from promovid.batch.catalogue import parse_shard, read_catalogue, shard_of
from promovid.batch.clashes import check_outputs_differ, inputs_in_output
from promovid.batch.farm import check_address, run_on_farm
from promovid.batch.origin import is_heir, origin_of
from promovid.batch.privacy import shown_result
from promovid.batch.report import name_summaries
from promovid.batch.sources import Sources
from promovid.batch.state import State
from promovid.batch.task import Entry, Order, Result, Task, result_of
from promovid.batch.workers import run_here
from promovid.errors import InputError, PromovidError
from promovid.files.names import folded
from promovid.formats.keywords import EitherOptions

# Far longer than a trailer of a feature film takes, so that only a hang meets it.
DEFAULT_TIMEOUT_SECONDS = 3600
MAX_TIMEOUT_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Batch:
    results: list[Result]
    """In the catalogue's order."""
    base: Path
    """The catalogue's folder."""
    report: Path | None = None
    gallery: Path | None = None

    @property
    def ok(self) -> bool:
        return all(result.status != "failed" for result in self.results)

    @property
    def records(self) -> list[Result]:
        """The results as the report gives them, with paths from the catalogue's folder."""
        return [shown_result(result, self.base) for result in self.results]


def run_batch(
    catalogue: Path | str,
    output: Path | str,
    *,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT_SECONDS,
    retries: int = 1,
    shard: str | None = None,
    scheduler: str | None = None,
    dry_run: bool = False,
    force: bool = False,
    on_result: Callable[[Result], None] = lambda result: None,
    **settings: Unpack[EitherOptions],
) -> Batch:
    """Render what has changed in a CSV catalogue or a folder of products.

    A job that fails is a result. Only a fault of the whole batch raises.
    `on_result` hears of each job that is rendered or fails, as it does.
    """
    _check_bounds(jobs, timeout, retries)
    if scheduler is not None:
        check_address(scheduler)
    catalogue, output = Path(catalogue), Path(output)
    if output.is_file():
        raise InputError(f"{output}: is a file. Give -o a folder.")
    part = None if shard is None else parse_shard(shard)
    base = (catalogue if catalogue.is_dir() else catalogue.parent).resolve()
    run = os.urandom(8).hex()
    order = Order(
        run, __version__, catalogue.resolve(), base, output.resolve(), force, timeout, retries
    )
    state = State(order.output, base)
    sources = Sources(base, order.output, state.is_written)
    entries = read_catalogue(catalogue, sources, settings)
    summaries = name_summaries(output, part)
    summaries.check(force=force, catalogue=catalogue)
    spared = inputs_in_output(entries, state) if force else []

    results, tasks = {}, []
    for entry in entries:
        if part and shard_of(entry.name, part[1]) != part[0]:
            continue
        results[entry.name], key = _check(entry, order, state, sources, dry_run=dry_run)
        if results[entry.name].status == "pending":
            near = tuple(
                path for path in spared if folded(path.name).startswith(folded(entry.name))
            )
            tasks.append(Task(entry, order, key, near))
    if tasks:
        known = {name: result.outputs for name, result in results.items()}
        check_outputs_differ(catalogue, entries, known, order.output)
    if dry_run:
        return Batch(list((results | _refusals(tasks, state)).values()), base)

    def note(result: Result) -> None:
        cause = results[result.name].cause if result.status == "rendered" else result.cause
        results[result.name] = replace(result, cause=cause)
        on_result(results[result.name])

    for result in results.values():
        if result.status == "failed":
            on_result(result)
    try:
        state.folder.mkdir(parents=True, exist_ok=True)
        state.sweep()
        try:
            _hand_out(tasks, jobs, scheduler, note)
        finally:
            state.sweep()
            summaries.write(
                Batch(list(results.values()), base).records, state, order.catalogue.name
            )
    except OSError as error:
        raise PromovidError(
            f"{error.filename or output}: {error.strerror or error}. "
            "Check the space and the permissions, and run the batch again."
        ) from error
    return Batch(list(results.values()), base, summaries.report, summaries.gallery)


def _check_bounds(jobs: int | None, timeout: float, retries: int) -> None:
    for option, value, least, most in (
        ("jobs", 1 if jobs is None else jobs, 1, math.inf),
        ("timeout", timeout, 0.001, MAX_TIMEOUT_SECONDS),
        ("retries", retries, 0, 10),
    ):
        if not least <= value <= most:
            wanted = f"{least} or more" if most == math.inf else f"from {least} to {most}"
            raise InputError(f"--{option} should be {wanted}, not {value:g}.")


def _check(
    entry: Entry, order: Order, state: State, sources: Sources, *, dry_run: bool
) -> tuple[Result, str]:
    """Where a job stands before any work, and its key."""
    if entry.fault:
        return result_of(entry, "failed", cause=entry.fault), ""
    try:
        key = state.key(entry, sources.files(entry.source, entry.only))
    except InputError as error:
        return result_of(entry, "failed", cause=str(error)), ""
    record = state.read(entry.name)
    if order.force or not record:
        return result_of(entry, "pending", cause="--force" if record else "new"), key
    found = state.compare(record, key)
    if isinstance(found, str):
        return result_of(entry, "pending", cause=found), key
    origin = origin_of(entry, order)
    if origin != record.origin and is_heir(entry, order, record, lambda: record.inputs, state):
        found = replace(found, origin=origin)
    if found != record and not dry_run:
        state.refresh(entry.name, record, found)
    outputs = tuple(file.name for file in record.outputs)
    return result_of(entry, "unchanged", outputs=outputs, notices=tuple(record.notices)), key


def _refusals(tasks: Sequence[Task], state: State) -> dict[str, Result]:
    refused = {}
    for task in tasks:
        from promovid.batch.job import check_task  # an unchanged catalogue needs no decoders

        try:
            check_task(task, state)
        except InputError as error:
            refused[task.entry.name] = result_of(task.entry, "failed", cause=str(error))
    return refused


def _hand_out(
    tasks: Sequence[Task], jobs: int | None, scheduler: str | None, note: Callable[[Result], None]
) -> None:
    if not tasks:
        return
    results = run_on_farm(tasks, jobs, scheduler) if scheduler else run_here(tasks, jobs)
    with closing(results), progress.task("Rendering", len(tasks)) as advance:
        for result in results:
            note(result)
            advance(1)
