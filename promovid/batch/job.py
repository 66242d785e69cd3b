"""One job of a batch, as a worker runs it: render aside, record, and only then publish."""

import os
import shutil
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from PIL import Image

from promovid import __version__, progress
from promovid.batch.origin import is_heir, origin_of
from promovid.batch.rated import kept_as_rated
from promovid.batch.stamps import ABSENT, Stamp, stamp
from promovid.batch.state import PUBLISHING, STATE_FOLDER, Origin, Record, State, Written, head
from promovid.batch.task import Entry, Result, Task, result_of
from promovid.errors import InputError, PromovidError
from promovid.files.atomic import KeptAside, publish
from promovid.formats.plan import Plan
from promovid.formats.preset import asked_kind, gather
from promovid.jobs.guard import Guard
from promovid.jobs.music import music_path
from promovid.jobs.outputs import Files
from promovid.jobs.sources import kind_of
from promovid.jobs.videos import Job, Output, prepare_job
from promovid.media.folder import VIDEOS, list_folder
from promovid.media.provenance import is_own_output
from promovid.render.compositor import pictures_at

THUMBNAIL_SHORT_SIDE = 240


def run_task(task: Task, notices: list[str]) -> Result:
    """Safe to run twice, even at once: the later run finds the work done.

    `notices` is the list that fills as the job gives them.
    """
    entry, order = task.entry, task.order
    if order.version != __version__:
        raise PromovidError(
            f"the worker has promovid {__version__}, not {order.version}. Install the same on all."
        )
    state = State(order.output, order.base)
    if not state.folder.is_dir():
        raise PromovidError(
            f"{order.output}: the worker cannot see it. Mount it at this path on every machine."
        )
    with state.workspace(entry.name) as workspace:
        record = state.read(entry.name)
        is_due = not record or (order.force and record.run != order.run)
        if not record or is_due or isinstance(state.compare(record, task.key), str):
            if record and not is_due and (kept := kept_as_rated(task, state, record)):
                state.write(entry.name, record := kept, workspace)
            else:
                record = _render(task, state, record, workspace, notices)
    return result_of(
        entry,
        "rendered" if record.run == order.run else "unchanged",
        outputs=tuple(file.name for file in record.outputs),
        notices=tuple(record.notices),
    )


def check_task(task: Task, state: State) -> None:
    """Raise what a job's settings, its files' headers and the files in DIR already show."""
    job, old = prepare(task.entry, state.output), state.read(task.entry.name)
    _check_name_is_free(task, state, old, lambda: _stamps(job, state, old))
    _guard(job, task, state, old).check_names(job.paths)


def prepare(entry: Entry, output: Path) -> Job:
    source, only, options, shared = entry.source, entry.only, entry.options, entry.shared
    kind = kind_of(source)
    if source.is_dir() and not only and asked_kind(source, options, shared=shared) == "trailer":
        listing = list_folder(source)
        videos = [path for path in listing.pictures if path.suffix.lower() in VIDEOS]
        kind, only = "trailer", tuple(path for path in videos if not is_own_output(path))
        if len(only) != 1:
            raise InputError(f"{source}: has {len(only)} videos. For a trailer, keep one film.")
        settings = gather(source, kind, options, shared=shared).settings
        if listing.tracks and settings.music is None:
            options = {**options, "default_music": music_path(settings, listing.tracks)}
    elif kind == "trailer" and options.get("kind") == "promo":
        kind = "promo"
    return prepare_job(
        source, kind, options, output=f"{output}/", name=entry.name, only=only, shared=shared
    )


def _render(
    task: Task, state: State, old: Record | None, workspace: Path, notices: list[str]
) -> Record:
    name, job = task.entry.name, prepare(task.entry, state.output)
    # Stamped before they are read, so that an edit during the job shows next time.
    inputs = _stamps(job, state, old)
    _check_name_is_free(task, state, old, lambda: inputs)
    outputs = job.planned(_guard(job, task, state, old))
    for output in outputs:
        inputs = {state.portable(path): stamp(path) for path in output.plan.sources()} | inputs
        _stage(job, output, task.order.base, state, workspace)
    paths = [path for output in outputs for path in output.files.paths]
    staged = [_sealed(workspace / path.name) for path in paths]
    with state.lock(PUBLISHING):
        guard = _guard(job, task, state, old)
        for output in outputs:
            guard.check(output.files.paths, output.plan)
        _retire([path for path in guard.owned if path not in paths], guard, state)
        origin, earlier = origin_of(task.entry, task.order), state.still_ours(old)
        if old and old.origin and old.origin.catalogue != origin.catalogue:
            _keep_copies(guard.owned, old.origin, state)
        record = Record(
            task.key, task.order.run, inputs, staged, earlier, notices, origin, __version__
        )
        # The record comes first: wherever a kill lands, each file in DIR is known to be ours.
        state.write(name, record, workspace)
        _publish(name, record, state, workspace)
    job.list_for_rating()
    if isinstance(renamed := state.compare(record, task.key), Record):
        state.write(name, renamed, workspace)  # renaming changes a file's stamp
    return record


def _publish(name: str, record: Record, state: State, workspace: Path) -> None:
    """Files that must be kept beside their names are recorded too, for a later run to retire."""
    refusals = []
    for file in record.outputs:
        try:
            publish(workspace / file.name, state.output / file.name, replace=True)
        except KeptAside as refusal:
            refusals.append(refusal)
    if refusals:
        kept = [_sealed(refusal.kept) for refusal in refusals]
        state.write(name, replace(record, earlier=[*record.earlier, *kept]), workspace)
        raise refusals[0]


def _keep_copies(paths: Collection[Path], origin: Origin, state: State) -> None:
    """Another catalogue that still exists may be last week's, or one for another market."""
    videos = [path for path in paths if path.suffix == ".mp4" and path.exists()]
    if videos and Path(origin.catalogue).exists():
        state.outdated.mkdir(exist_ok=True)
        for video in videos:
            shutil.copy2(video, state.outdated)
        progress.notice(
            f"replaced what {origin.catalogue} made, and kept it in {STATE_FOLDER}/outdated. "
            "To publish both, give each catalogue its own -o."
        )


def _stamps(job: Job, state: State, old: Record | None) -> dict[str, Stamp]:
    known = old.inputs if old else {}
    left_out = () if job.kind == "plan" else job.guard.left_out
    paths = [*job.guard.inputs, *(path for path in left_out if not is_own_output(path))]
    return {state.portable(p): stamp(p, known.get(state.portable(p), ABSENT)) for p in paths}


def _check_name_is_free(
    task: Task, state: State, old: Record | None, inputs: Callable[[], dict[str, Stamp]]
) -> None:
    entry, order = task.entry, task.order
    if order.force or not old or not (files := state.still_ours(old)):
        return
    if not is_heir(entry, order, old, inputs, state):
        source = f" ({old.origin.place})" if old.origin else ""
        raise InputError(
            f"{state.output / files[0].name}: was made from another source{source}. Give this "
            "job another name or another -o, or replace it with --force."
        )


def _guard(job: Job, task: Task, state: State, old: Record | None) -> Guard:
    return replace(
        job.guard,
        inputs=[*job.guard.inputs, *task.spared],
        owned=[state.output / file.name for file in state.still_ours(old)],
        force=task.order.force,
    )


def _retire(paths: list[Path], guard: Guard, state: State) -> None:
    """Move a job's former files, which may show an old price, from under their live names."""
    outdated = []
    for path in paths:
        try:
            guard.check([path])
            outdated.append(path)
        except InputError:
            progress.notice(f"{path.name} is out of date, and stays since it is rated or in use.")
    for path in outdated:
        try:
            state.outdated.mkdir(exist_ok=True)
            path.replace(state.outdated / path.name)
            state.thumbnail(path.name).unlink(missing_ok=True)
            progress.notice(
                f"{path.name} is out of date, and has moved to {STATE_FOLDER}/outdated."
            )
        except OSError as error:
            progress.notice(f"{path.name} is out of date, and cannot be moved ({error.strerror}).")


def _stage(job: Job, output: Output, base: Path, state: State, workspace: Path) -> None:
    """Make a video's files in the workspace, under their final names."""
    aside = Files(*(path and workspace / path.name for path in vars(output.files).values()))
    # What lies in the catalogue's folder moves with it, and its path would name a user.
    prints = tuple(
        known.model_copy(update={"place": None}) if known.source.is_relative_to(base) else known
        for known in output.plan.fingerprints
    )
    plan = output.plan.model_copy(update={"fingerprints": prints})
    job.write(plan, aside, replace=True, home=state.output)
    _write_thumbnail(output.plan, state.thumbnail(output.files.paths[0].name), workspace)


def _write_thumbnail(plan: Plan, path: Path, workspace: Path) -> None:
    frame = plan.clips[0].frames // 2
    (picture,) = pictures_at(plan, [frame], short_side=THUMBNAIL_SHORT_SIDE)
    Image.fromarray(picture).save(workspace / ".thumbnail", "JPEG", quality=80)
    path.parent.mkdir(exist_ok=True)
    (workspace / ".thumbnail").replace(path)


def _sealed(path: Path) -> Written:
    with path.open("rb+") as file:
        os.fsync(file.fileno())  # or a power cut could leave a hollow file with a good stamp
    return Written(path.name, stamp(path), head(path))
