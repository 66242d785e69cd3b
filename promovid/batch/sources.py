"""What a catalogue's `source` stands for: one job, or through a pattern several."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from promovid.batch.state import STATE_FOLDER
from promovid.errors import InputError
from promovid.files.names import STORYBOARD_SUFFIXES, WILDCARD, find_path, is_settings_name
from promovid.files.patterns import Patterns
from promovid.formats.preset import folder_file
from promovid.media.folder import PHOTOS, TRACKS, VIDEOS, list_files, list_folder

# A film may come with a poster and a backdrop.
PHOTOS_A_FILM = 2


class Source(NamedTuple):
    path: Path
    name: str
    only: tuple[Path, ...] = ()
    pattern: str = ""


class Sources:
    def __init__(self, base: Path, output: Path, is_written: Callable[[Path], bool]) -> None:
        self._base, self._output, self._is_written = base, output, is_written
        self._patterns, self._folder_file = Patterns(), cache(folder_file)
        self._files_down_to = cache(self._settings_down_to)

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
        if (path := self._named(cell)) is not None:
            return [_whole(path)]
        parts = [part.strip() for part in cell.replace("\\", "/").split("|") if part.strip()]
        paths = list(dict.fromkeys(path for part in parts for path in self._expanded(part)))
        photos = [path for path in paths if path.suffix.lower() in PHOTOS]
        if photos and not any(path.is_dir() for path in paths):
            only = tuple(p for p in paths if p.suffix.lower() in PHOTOS | VIDEOS | TRACKS)
            folder = Path(os.path.commonpath([path.parent for path in only]))
            stem = WILDCARD.split(Path(parts[0]).stem)[0].strip(" ._-")
            pattern = "|".join(Path(part).name for part in parts)
            return [Source(folder, stem or _whole(folder).name, only, pattern)]
        # Presets are YAML too, so only a cell that says so stands for storyboards.
        said = {suffix for suffix in STORYBOARD_SUFFIXES if suffix in cell.lower()}
        paths = [path for path in paths if not is_settings_name(path.name)]
        if found := _separate(paths, VIDEOS | {".json"} | said):
            return found
        raise InputError(f"'{cell}' matches no folder, photo, film or plan. Check the pattern.")

    def shared(self, source: Path) -> tuple[Path, ...]:
        """Each promovid.yaml from the catalogue's folder down to the one that holds `source`.

        The file beside a single photo is about its whole folder, and is left out.
        """
        if source == self._base:
            return ()
        return self._files_down_to(source.parent, source.suffix.lower() in PHOTOS)

    def files(self, source: Path, only: tuple[Path, ...]) -> list[Path]:
        """The files whose coming or going changes a job."""
        settings_files = list(self.shared(source))
        if not source.is_dir():
            return settings_files
        listing = list_files(only) if only else list_folder(source)
        settings_files += [*listing.settings_files, *filter(None, [self._folder_file(source)])]
        return [*(path for path in listing.media if not self._is_written(path)), *settings_files]

    def _settings_down_to(self, folder: Path, skips_last: bool) -> tuple[Path, ...]:
        is_inside = folder.is_relative_to(self._base) and ".." not in folder.parts
        parts = folder.relative_to(self._base).parts if is_inside else ()
        depths = range(max(len(parts) + 1 - skips_last, 1))
        return tuple(
            filter(None, (self._folder_file(self._base.joinpath(*parts[:n])) for n in depths))
        )

    def _named(self, text: str) -> Path | None:
        """Looking for a pattern as a name would list its folder again for each row."""
        path = self._base / text if "*" in text else find_path(self._base, text)
        return path if os.path.lexists(path) else None

    def _expanded(self, text: str) -> list[Path]:
        if (path := self._named(text)) is not None:
            return [path]
        if not WILDCARD.search(text):
            raise InputError(f"{self._base / text}: no such file or folder. Check the path.")
        return self._matches(text)

    def _matches(self, pattern: str) -> list[Path]:
        return [p for p in self._patterns.matches(self._base, pattern) if not self._is_ours(p)]

    def _is_ours(self, path: Path) -> bool:
        if path.is_dir():
            return path.resolve() == self._output or (path / STATE_FOLDER).is_dir()
        return self._is_written(path)


def _separate(paths: list[Path], suffixes: frozenset[str]) -> list[Source]:
    return [_whole(path) for path in paths if path.suffix.lower() in suffixes or path.is_dir()]


def _whole(path: Path) -> Source:
    if path.is_dir():
        return Source(path, path.resolve().name if path.name == ".." else path.name)
    is_film = path.suffix.lower() not in {*PHOTOS, *STORYBOARD_SUFFIXES, ".json"}
    return Source(path, path.stem + ("-trailer" if is_film else ""))
