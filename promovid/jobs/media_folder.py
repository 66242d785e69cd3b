"""A timeline and the folder beside it appear together, or not at all."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from promovid.errors import InputError, PromovidError
from promovid.files.atomic import NO_ROOM, PARTIAL_SUFFIX, already_exists, publish
from promovid.files.digest import file_digest
from promovid.jobs.guard import Guard
from promovid.media.folder import EXPORT_MANIFEST as MANIFEST


@dataclass(frozen=True)
class Parcel:
    """Where the files are written, before they take their places beside `output`."""

    root: Path
    output: Path

    @property
    def timeline(self) -> Path:
        return self.root / "timeline"

    @property
    def media(self) -> Path:
        return self.root / "media"

    def destinations(self) -> dict[Path, Path]:
        home = media_folder_of(self.output)
        return {path: home / path.relative_to(self.media) for path in _files(self.media)}


def media_folder_of(output: Path) -> Path:
    """Each format has its own, so that exporting one never changes another."""
    return output.with_name(f"{output.stem}-{output.suffix[1:].lower()}-media")


def check_folder(folder: Path, *, force: bool) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder}: is in the way of the timeline's folder. Choose another name.")
    if not force and _files(folder):
        raise already_exists([folder])


@contextmanager
def delivery(output: Path, guard: Guard) -> Iterator[Parcel]:
    # Not a temporary folder of the system's: on Windows its files would stay private to the user.
    parcel = Parcel(output.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}"), output)
    try:
        parcel.media.mkdir(parents=True)
        yield parcel
        _deliver(parcel, guard)
    except OSError as error:
        remedy = "Close any program that has its files open, or write"
        remedy = "Free some space or write" if error.errno in NO_ROOM else remedy
        raise PromovidError(
            f"{output}: cannot write ({error.strerror or error}). {remedy} elsewhere."
        ) from error
    finally:
        shutil.rmtree(parcel.root, ignore_errors=True)


def _deliver(parcel: Parcel, guard: Guard) -> None:
    """Old files step aside first, and come back if any new one cannot take its place."""
    home, moves = media_folder_of(parcel.output), parcel.destinations()
    earlier = _unchanged_exports(home) if guard.force else []
    replace(guard, owned=earlier).check_names(list(moves.values()))
    inputs = {path.resolve() for path in guard.inputs}
    stale = [path for path in earlier if path.resolve() not in inputs]
    if moves:
        digests = {path.relative_to(parcel.media).as_posix(): file_digest(path) for path in moves}
        (parcel.root / MANIFEST).write_text(json.dumps(digests, indent=1), encoding="utf-8")
        moves[parcel.root / MANIFEST] = home / MANIFEST
    moves[parcel.timeline] = parcel.output
    leaving = [home / MANIFEST, *([*stale, *moves.values()] if guard.force else [])]
    with ExitStack() as undo:
        undo.callback(_remove_empty_folders, [*moves.values()], home)
        for number, path in enumerate(leaving):
            if os.path.lexists(path):
                undo.callback(path.replace(parcel.root / f"old-{number}").replace, path)
        for draft, path in moves.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            publish(draft, path, replace=False)
            undo.callback(path.unlink)
        undo.pop_all()
    _remove_empty_folders([*stale, home / MANIFEST], home)


def _unchanged_exports(folder: Path) -> list[Path]:
    try:
        digests = dict(json.loads((folder / MANIFEST).read_text(encoding="utf-8")))
    except OSError, ValueError, TypeError:
        return []
    listed = ((path, digests.get(path.relative_to(folder).as_posix())) for path in _files(folder))
    return [path for path, digest in listed if digest and file_digest(path) == digest]


def _files(folder: Path) -> list[Path]:
    """But for what a file manager leaves behind, and the manifest."""
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in found if path.name not in (MANIFEST, ".DS_Store", "Thumbs.db"))


def _remove_empty_folders(files: list[Path], home: Path) -> None:
    """Those within `home` that held these files, the deepest first."""
    for folder in sorted({path.parent for path in files if home in path.parents}, reverse=True):
        with suppress(OSError):
            folder.rmdir()
