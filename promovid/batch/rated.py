"""Rated videos after an upgrade. Their job is due again, and may not replace them."""

from dataclasses import replace

from promovid import __version__
from promovid.batch.sources import Sources
from promovid.batch.stamps import stamp
from promovid.batch.state import INSTALLATION, Record, State
from promovid.batch.task import Task
from promovid.jobs.ratings_sheet import find_ratings

BUNDLED_FOLDERS = (INSTALLATION / "promovid", INSTALLATION / "presets")
KEPT = (
    "kept as an earlier promovid made it, since it has been rated. "
    "To render it anew, give the job another name or another -o."
)


def kept_as_rated(task: Task, state: State, old: Record) -> Record | None:
    """The record brought up to date, if a file is rated and nothing but promovid has changed."""
    if old.key not in _earlier_keys(task, state, old):
        return None
    paths = {name: state.located(name) for name in old.inputs}
    bundled = {n: stamp(p) for n, p in paths.items() if any(map(p.is_relative_to, BUNDLED_FOLDERS))}
    found = state.compare(replace(old, key=task.key, inputs=old.inputs | bundled), task.key)
    ratings = (rating for file in old.outputs for rating in find_ratings(state.output / file.name))
    if isinstance(found, str) or not any(ratings):
        return None
    return replace(found, version=__version__, notices=list(dict.fromkeys([*old.notices, KEPT])))


def _earlier_keys(task: Task, state: State, old: Record) -> list[str]:
    """The keys that the promovid of `old` may have given the job as it now stands."""
    entry = task.entry
    files = Sources(task.order.base, state.output, state.is_written).files(entry.source, entry.only)
    if old.version:
        return [state.key(entry, files, old.version)]
    # The first two versions sorted the options, with the preset last. If a row gave a size or an
    # aspect, they listed both. The first listed no file twice.
    keys, options = [], dict(entry.options)
    preset = {"preset": options.pop("preset", None)}
    for given in (options, {"size": None, "aspect": ()} | options):
        early = replace(entry, options=dict(sorted(given.items())) | preset)
        keys += [state.key(early, dict.fromkeys(files), "0.1.0"), state.key(early, files, "0.2.0")]
    return keys
