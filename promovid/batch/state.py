"""What a batch remembers in DIR/.promovid: a record, a lock and a workspace for each job.

No file is shared between jobs, so shards and machines can share DIR.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path, PurePath
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

import promovid
from promovid.batch.stamps import ABSENT, Stamp, stamp
from promovid.batch.task import Entry
from promovid.files.abandoned import discard_abandoned

STATE_FOLDER = ".promovid"
# Enough of an MP4's index to tell our video, cut short or damaged, from any other.
HEAD_BYTES = 1024
# Bundled presets and tracks are remembered from here, wherever promovid is installed.
INSTALLATION, INSTALLED = Path(promovid.__file__).parent.parent, "//promovid/"
# No job's name starts with a dot.
PUBLISHING = ".publishing"


class Written(NamedTuple):
    """A file that a job put in DIR."""

    name: str
    stamp: Stamp
    head: str


class Origin(NamedTuple):
    """The source from which a job's files were made."""

    place: str
    route: str
    """The way to it from DIR, which holds when both are moved."""
    pattern: str
    catalogue: str


@dataclass(frozen=True)
class Record:
    key: str
    run: str
    inputs: dict[str, Stamp]
    outputs: list[Written]
    earlier: list[Written]
    """Former outputs that may still be in DIR, as when a run was killed while it replaced them."""
    notices: list[str]
    origin: Origin | None = None
    version: str | None = None
    """The one in `key`. The first two did not record it."""


class State:
    def __init__(self, output: Path, base: Path) -> None:
        self.output, self.folder = output, output / STATE_FOLDER
        self.outdated = self.folder / "outdated"
        self._roots = [
            (base.as_posix().rstrip("/") + "/", ""),
            (f"{INSTALLATION.as_posix()}/", INSTALLED),
        ]
        self._is_output_folder = cache(lambda folder: folder.resolve() == output)

    def key(self, entry: Entry, files: Iterable[Path], version: str | None = None) -> str:
        facts = [version or promovid.__version__, entry.source, entry.options, list(files)]
        return hashlib.sha256(json.dumps(facts, default=self.portable).encode()).hexdigest()[:32]

    def portable(self, path: object) -> str:
        """Relative to the catalogue if possible, so that a fresh checkout elsewhere is the same."""
        text = f"{path.as_posix() if isinstance(path, PurePath) else path}/"
        found = (mark + text.removeprefix(r) for r, mark in self._roots if text.startswith(r))
        return next(found, text)[:-1]

    def located(self, portable: str) -> Path:
        root, mark = self._roots[portable.startswith(INSTALLED)]
        return Path(root, portable.removeprefix(mark))

    def read(self, name: str) -> Record | None:
        try:
            data = json.loads(self._record_path(name).read_bytes())
            data["inputs"] = {path: Stamp(*known) for path, known in data["inputs"].items()}
            for part in ("outputs", "earlier"):
                data[part] = [Written(file, Stamp(*s), head) for file, s, head in data[part]]
            data["origin"] = data.get("origin") and Origin(*data["origin"])
            return Record(**data)
        except OSError, ValueError, TypeError, KeyError, AttributeError:
            return None

    def write(self, name: str, record: Record, workspace: Path) -> None:
        staged, path = workspace / ".record", self._record_path(name)
        staged.write_text(json.dumps(vars(record)), encoding="utf-8")
        path.parent.mkdir(exist_ok=True)
        staged.replace(path)

    def compare(self, record: Record, key: str) -> str | Record:
        """What has changed since the record or, if nothing has, the record with today's stamps."""
        if record.key != key:
            return "its settings, its list of files or promovid's version changed"
        inputs, outputs = {}, []
        for path, known in record.inputs.items():
            inputs[path] = stamp(self.located(path), known)
            if inputs[path].digest != known.digest:
                return f"{path.removeprefix(INSTALLED)} changed"
        for file in record.outputs:
            now = stamp(self.output / file.name, file.stamp)
            if now.digest != file.stamp.digest:
                return f"{file.name} is {'missing' if now == ABSENT else 'not as it was written'}"
            outputs.append(file._replace(stamp=now))
        return replace(record, inputs=inputs, outputs=outputs)

    def refresh(self, name: str, old: Record, new: Record) -> None:
        """Keep new stamps of the same content, unless the job is busy or DIR is read-only."""
        with suppress(OSError), self.workspace(name, wait=False) as workspace:
            if self.read(name) == old:
                self.write(name, new, workspace)

    def still_ours(self, record: Record | None) -> list[Written]:
        """The job's files in DIR that nobody has replaced or edited. Damage is not an edit."""
        files = [*record.outputs, *record.earlier] if record else []
        return list({file.name: file for file in files if self._is_ours(file)}.values())

    def is_written(self, path: Path) -> bool:
        """Whether a batch wrote this file, which is then nobody's source."""
        return self._is_output_folder(path.parent) and path.name in self._written

    def thumbnail(self, video: str) -> Path:
        return self.folder / "thumbnails" / f"{video}.jpg"

    def lock(self, name: str) -> BaseFileLock:
        (self.folder / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "locks" / name)

    @contextmanager
    def workspace(self, name: str, *, wait: bool = True) -> Iterator[Path]:
        """An empty folder, held under the job's lock, which the system frees if its holder dies."""
        folder = self.folder / "work" / name
        with self.lock(name).acquire(blocking=wait):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def sweep(self) -> None:
        """Remove what killed jobs left. A live job's lock keeps its workspace."""
        for folder in list(self.folder.glob("work/*")):
            with suppress(OSError), self.workspace(folder.name, wait=False):
                pass
        discard_abandoned(self.output)

    def _record_path(self, name: str) -> Path:
        return self.folder / "jobs" / f"{name}.state"

    def _is_ours(self, file: Written) -> bool:
        path = self.output / file.name
        now = stamp(path, file.stamp)
        if now.digest == file.stamp.digest or now.size == 0:
            return True
        if now == ABSENT or path.suffix != ".mp4" or not file.head.startswith(head(path)):
            return False
        # Another video of the same frame and length can start with the same bytes.
        return now.size == file.stamp.size or _is_cut_short(path, now.size)

    @cached_property
    def _written(self) -> set[str]:
        records = (self.read(path.stem) for path in self.folder.glob("jobs/*.state"))
        return {file.name for record in records for file in self.still_ours(record)}


def _is_cut_short(mp4: Path, size: int) -> bool:
    end, kind = 0, b""
    with mp4.open("rb") as file:
        while len(box := file.read(16)) == 16:
            length, kind = int.from_bytes(box[:4]), box[4:8]
            end += max(int.from_bytes(box[8:]) if length == 1 else length, 8)
            file.seek(min(end, size))
    return end != size or kind != b"mdat"


def head(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES).hex()
