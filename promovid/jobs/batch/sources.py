"""What a catalogue's `source` stands for: one job, or through a pattern several."""

import glob
import os
import re
from bisect import bisect_left
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from promovid.errors import InputError
from promovid.jobs.batch.state import STATE_FOLDER
from promovid.media.folder import PHOTOS, SYSTEM_FOLDERS, TRACKS, VIDEOS, list_folder
from promovid.preset import FOLDER_FILES

_WILDCARD = re.compile(r"[*?\[]")
# A film may come with a poster and a backdrop.
PHOTOS_A_FILM = 2


class Source(NamedTuple):
    path: Path
    name: str
    only: tuple[Path, ...] = ()


class Sources:
    """Lists each folder once, since a thousand patterns may look into one folder of photos."""

    def __init__(self, base: Path, output: Path, is_written: Callable[[Path], bool]) -> None:
        self._base, self._output, self._is_written = base, output, is_written
        self._names = cache(_names)
        self._settings_files = cache(
            lambda folder: [folder / n for n in self._names(folder) if n.lower() in FOLDER_FILES]
        )

    def of_folder(self) -> list[Source]:
        """Every subfolder and film, or else every plan."""
        paths = self._matches("*")
        photos = sum(path.suffix.lower() in PHOTOS for path in paths)
        clips = sum(path.suffix.lower() in VIDEOS for path in paths)
        if photos > PHOTOS_A_FILM * clips > 0 and not any(path.is_dir() for path in paths):
            raise InputError(
                f"{self._base}: looks like one product, with its photos and clips. "
                "Use 'promovid render', or give the folder that holds the products."
            )
        return _separate(paths, VIDEOS) or _separate(paths, frozenset({".json"}))

    def of_cell(self, cell: str) -> list[Source]:
        if "://" in cell:
            raise InputError(f"'{cell}' is a URL. Download it: promovid reads only local files.")
        for text in (cell, cell.replace("\\", "/")):
            if os.path.lexists(path := self._base / text):
                return [_whole(path)]
        parts = [part.strip() for part in text.split("|") if part.strip()]
        paths = list(dict.fromkeys(path for part in parts for path in self._expanded(part)))
        photos = [path for path in paths if path.suffix.lower() in PHOTOS]
        if photos and not any(path.is_dir() for path in paths):
            only = tuple(p for p in paths if p.suffix.lower() in PHOTOS | VIDEOS | TRACKS)
            folder = Path(os.path.commonpath([path.parent for path in only]))
            stem = _WILDCARD.split(Path(parts[0]).stem)[0].strip(" ._-")
            return [Source(folder, stem or _whole(folder).name, only)]
        if found := _separate(paths, VIDEOS | {".json"}):
            return found
        raise InputError(f"'{cell}' matches no folder, photo, film or plan. Check the pattern.")

    def files(self, source: Path, only: tuple[Path, ...]) -> list[Path]:
        """The files whose coming or going changes a job."""
        if not source.is_dir():
            return []
        found = only or list_folder(source).inputs
        return [*(p for p in found if not self._is_written(p)), *self._settings_files(source)]

    def _expanded(self, text: str) -> list[Path]:
        if os.path.lexists(path := self._base / text):
            return [path]
        if not _WILDCARD.search(text):
            raise InputError(f"{path}: no such file or folder. Check the path.")
        return self._matches(text)

    def _matches(self, pattern: str) -> list[Path]:
        head, _, tail = pattern.rpartition("/")
        if _WILDCARD.search(head) or tail in ("", "**"):
            found = glob.glob(pattern, root_dir=self._base, recursive=True)  # noqa: PTH207
            paths = [self._base / name for name in sorted(found)]
        else:
            folder = (self._base / pattern).parent
            names, start = self._names(folder), _WILDCARD.split(tail)[0]
            later = islice(names, bisect_left(names, start), None)
            near = takewhile(lambda name: name.startswith(start), later)
            paths = [folder / name for name in near if fnmatchcase(name, tail)]
        return [path for path in paths if not self._is_ours_or_hidden(path)]

    def _is_ours_or_hidden(self, path: Path) -> bool:
        if path.name.startswith(".") or path.name.lower() in SYSTEM_FOLDERS:
            return True
        if path.is_dir():
            return path.resolve() == self._output or (path / STATE_FOLDER).is_dir()
        return self._is_written(path)


def _names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 (a Path for each name is ten times slower)
    except OSError as error:
        raise InputError(f"{folder}: cannot read the folder ({error.strerror}).") from error


def _separate(paths: list[Path], suffixes: frozenset[str]) -> list[Source]:
    return [_whole(path) for path in paths if path.suffix.lower() in suffixes or path.is_dir()]


def _whole(path: Path) -> Source:
    if path.is_dir():
        return Source(path, path.resolve().name if path.name == ".." else path.name)
    is_film = path.suffix.lower() not in PHOTOS | {".json"}
    return Source(path, path.stem + ("-trailer" if is_film else ""))
