"""One job of a batch, as a worker runs it: render aside, record, and only then publish."""

import json
import os
from dataclasses import replace
from pathlib import Path

from PIL import Image

from promovid import __version__
from promovid.errors import InputError, PromovidError
from promovid.files.atomic import claim_output
from promovid.files.documents import read_yaml
from promovid.jobs.batch.stamps import ABSENT, stamp
from promovid.jobs.batch.state import PUBLISHING, Record, State, Written, head
from promovid.jobs.batch.task import Entry, Result, Task, result_of
from promovid.jobs.music import music_path
from promovid.jobs.outputs import Files
from promovid.jobs.ratings_sheet import write_ratings_sheet
from promovid.jobs.videos import Job, kind_of, prepare_job
from promovid.media.folder import VIDEOS, list_folder
from promovid.media.provenance import is_own_output
from promovid.plan import Plan
from promovid.plan_file import plan_document
from promovid.preset import FOLDER_FILES, find_preset, gather, setting_name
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
            record = _render(task, state, record, workspace, notices)
    return result_of(
        entry,
        "rendered" if record.run == order.run else "unchanged",
        outputs=tuple(file.name for file in record.outputs),
        notices=tuple(record.notices),
    )


def _render(
    task: Task, state: State, old: Record | None, workspace: Path, notices: list[str]
) -> Record:
    job = prepare(task.entry, f"{state.output}/")
    _claim(job, task, state.still_ours(old))
    # Stamped before they are read, so that an edit during the job shows next time.
    known = old.inputs if old else {}
    inputs = {state.portable(p): stamp(p, known.get(state.portable(p), ABSENT)) for p in job.inputs}
    for plan in _stage(job, state, workspace):
        inputs = {state.portable(path): stamp(path) for path in plan.sources()} | inputs
    outputs = [_sealed(workspace / path.name) for files in job.files for path in files.paths]
    name = task.entry.name
    with state.lock(PUBLISHING):
        earlier = state.still_ours(old)
        _claim(job, task, earlier)
        record = Record(task.key, task.order.run, inputs, outputs, earlier, notices)
        # The record comes first: wherever a kill lands, each file in DIR is known to be ours.
        state.write(name, record, workspace)
        for file in outputs:
            (workspace / file.name).replace(state.output / file.name)
    if job.ratings_sheet:
        write_ratings_sheet(job.ratings_sheet, [files.plan for files in job.files if files.plan])
    if isinstance(renamed := state.compare(record, task.key), Record):
        state.write(name, renamed, workspace)  # renaming changes a file's stamp
    return record


def prepare(entry: Entry, output: str) -> Job:
    source, only, options = entry.source, entry.only, entry.options
    kind = kind_of(source)
    if source.is_dir() and not only and _asks_for_trailer(entry):
        listing = list_folder(source)
        videos = [path for path in listing.pictures if path.suffix.lower() in VIDEOS]
        kind, only = "trailer", tuple(path for path in videos if not is_own_output(path))
        if len(only) != 1:
            raise InputError(f"{source}: has {len(only)} videos. For a trailer, keep one film.")
        if listing.tracks and (settings := gather(source, kind, options).settings).music is None:
            options = {**options, "music": music_path(settings, listing.tracks)}
    elif kind == "trailer" and options.get("kind") == "promo":
        kind = "promo"
    return prepare_job(source, kind, options, output=output, name=entry.name, only=only)


def _asks_for_trailer(entry: Entry) -> bool:
    """Whether a folder's row, its promovid.yaml or their preset says `kind: trailer`."""
    files = [path for path in entry.source.iterdir() if path.name.lower() in FOLDER_FILES]
    own = {setting_name(key): v for path in files for key, v in read_yaml(path).items()}
    kind = entry.options.get("kind") or own.get("kind")
    if not kind and (preset := entry.options.get("preset") or own.get("preset")):
        kind = read_yaml(find_preset(str(preset), entry.source)).get("kind")
    return str(kind).strip().lower() == "trailer"


def _claim(job: Job, task: Task, ours: list[Written]) -> None:
    names = {file.name for file in ours}
    for path in (path for files in job.files for path in files.paths):
        claim_output(path, force=True, inputs=[*job.inputs, *task.spared])
        if os.path.lexists(path) and path.name not in names and not task.order.force:
            raise InputError(
                f"{path}: exists, and is not what this job wrote. "
                "Move it away, choose another name, or replace it with --force."
            )


def _stage(job: Job, state: State, workspace: Path) -> list[Plan]:
    """Make the job's files in the workspace, under their final names."""
    aside = [
        Files(f.video and workspace / f.video.name, poster=f.poster and workspace / f.poster.name)
        for f in job.files
    ]
    plans = [made.plan for made in replace(job, files=aside, ratings_sheet=None).run()]
    job.spare_rated(plans)
    for plan, files in zip(plans, job.files, strict=True):
        if files.plan:
            text = json.dumps(plan_document(plan, state.output), indent=2)
            (workspace / files.plan.name).write_text(f"{text}\n", encoding="utf-8")
        _write_thumbnail(plan, state.thumbnail(files.paths[0].name), workspace)
    return plans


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
