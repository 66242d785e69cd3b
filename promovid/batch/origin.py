"""Whose a name in DIR is: whether a job has the source from which the name's files were made."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from promovid.batch.stamps import Stamp
from promovid.batch.state import Origin, Record, State
from promovid.batch.task import Entry, Order
from promovid.media.folder import PHOTOS, VIDEOS


def origin_of(entry: Entry, order: Order) -> Origin:
    return _origin(entry.source.resolve(), entry.pattern, str(order.catalogue), order.output)


def is_heir(
    entry: Entry,
    order: Order,
    record: Record,
    inputs: Callable[[], Mapping[str, Stamp]],
    state: State,
) -> bool:
    """Whether `entry`, which reads `inputs`, is the job of `record`, perhaps moved or changed."""
    new = origin_of(entry, order)
    old = record.origin or _reported_origin(entry, order)
    if old and old.pattern == new.pattern and (old.place == new.place or old.route == new.route):
        return True
    if old and old.catalogue == new.catalogue and entry.is_named:
        return True  # its own row was pointed at another source
    before, now = (_pictures(each, entry, state) for each in (record.inputs, inputs()))
    shared = len(before & now) / max(len(before), len(now), 1)
    # Two products may share a size chart, or every photo. A second checkout also keeps its name.
    is_namesake = old is not None and Path(old.catalogue).name == order.catalogue.name
    if old and Path(old.place).exists():
        return shared > 0.5 and is_namesake
    return shared > 0.5 or (shared == 0.5 and is_namesake)


def _origin(place: Path, pattern: str, catalogue: str, output: Path) -> Origin:
    route = Path(os.path.relpath(place, output)) if place.anchor == output.anchor else place
    return Origin(str(place), route.as_posix(), pattern, catalogue)


def _pictures(inputs: Mapping[str, Stamp], entry: Entry, state: State) -> set[str]:
    """The digests of a job's photos and videos, without a logo that many products share."""
    logo = entry.options.get("logo")
    pictures = {
        state.located(name): stamp.digest
        for name, stamp in inputs.items()
        if Path(name).suffix.lower() in PHOTOS | VIDEOS and state.located(name) != logo
    }
    inside = {digest for path, digest in pictures.items() if path.is_relative_to(entry.source)}
    return inside or set(pictures.values())


def _reported_origin(entry: Entry, order: Order) -> Origin | None:
    """Records of promovid 0.1 have no origin, but its reports give each source's whole path."""
    place = _reported_places(order.output, order.run).get(entry.name)
    return _origin(place, entry.pattern, order.catalogue.name, order.output) if place else None


@cache
def _reported_places(output: Path, run: str) -> dict[str, Path]:
    places = {}
    for report in output.glob("report*.jsonl"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            for job in map(json.loads, report.read_bytes().splitlines()):
                if job["status"] in ("rendered", "unchanged") and Path(job["source"]).is_absolute():
                    places[job["name"]] = Path(job["source"]).resolve()
    return places
