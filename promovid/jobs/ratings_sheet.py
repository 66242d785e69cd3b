"""The sheet of the loop: render variants, rate them, `fit curve`. And what it says is rated."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from promovid import progress
from promovid.errors import InputError
from promovid.files.names import find_path, folded
from promovid.files.table import Row, read_table, write_table
from promovid.formats.plan import Plan
from promovid.formats.plan_file import load_plan, plan_digest
from promovid.jobs.outputs import VIDEO_SUFFIXES
from promovid.values import relative_path

COLUMNS = ("source", "rating", "clicks", "impressions")
RESULTS = COLUMNS[1:]
# Users save the sheet again under other names and types. Office's lock files start with ~$.
TEXT_SHEET, WORKBOOK = r"\.(csv|tsv|txt)", r"\.(xls[xmb]?|ods|numbers)"
SHEET = re.compile(rf"(?![.~]).*({TEXT_SHEET}|{WORKBOOK})", re.IGNORECASE)
RATINGS_WORD = re.compile(r"[-_ ]?((?<![a-z])rating|Rating|RATING)")
HEADER_BYTES = 4096


class Rating(NamedTuple):
    """A result in `sheet`, and the plan and the videos for which it stands."""

    sheet: Path
    plans: list[Path]
    videos: list[Path]

    def stands_for(self, plan: Plan) -> bool:
        """A video that names its plan is the better witness, since a plan's file may be edited."""
        from promovid.render.video import rendered_plan_digest

        known = [digest for video in self.videos if (digest := rendered_plan_digest(video))]
        known = known or [plan_digest(load_plan(path)) for path in self.plans]
        return set(known) == {plan_digest(plan)}


def write_ratings_sheet(path: Path, plan_paths: Sequence[Path]) -> None:
    """List the plans after any already there. A sheet that someone has filled in is left alone."""
    listed = _unrated_sources(path) if path.exists() else []
    if listed is None:
        progress.notice(
            f"{path}: kept as it is, since it has been edited. Add any new plans to it."
        )
        return
    present = [source for source in listed if find_path(path.parent, source).exists()]
    sources = dict.fromkeys([*present, *(relative_path(plan, path.parent) for plan in plan_paths)])
    if list(sources) != listed:
        write_table(path, COLUMNS, [(source, None, None, None) for source in sources])


def find_ratings(path: Path) -> Iterator[Rating]:
    """The results for a video, its plan or its poster, in sheets beside it or one folder up.

    A sheet that may hold one and cannot be read is an error.
    """
    folder, stem = path.parent.resolve(), folded(path.stem)
    for sheet in (*_sheets(folder), *_sheets(folder.parent)):
        try:
            status = sheet.stat()
            rated = _rated(sheet, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        except (InputError, OSError) as error:
            if _may_name(sheet, path.stem):
                raise InputError(
                    f"{path}: may have been rated, so it is not replaced. Save {sheet.name} as "
                    f"CSV UTF-8 with its 'source' column, or give -o a new folder. ({error})"
                ) from error
            continue
        for source in rated.get(stem, ()):
            plans, videos = _beside(source, [".json"]), _beside(source, VIDEO_SUFFIXES)
            # With --save-plan, the plan lies elsewhere and its video beside the sheet.
            videos = videos or _beside(sheet.with_name(source.name), VIDEO_SUFFIXES)
            if folder in (file.parent for file in (*plans, *videos)):
                yield Rating(sheet, plans, videos)


def _sheets(folder: Path) -> list[Path]:
    names = os.listdir(folder) if os.access(folder, os.R_OK) else []  # noqa: PTH208 (slower)
    sheets = [folder / name for name in names if SHEET.fullmatch(name)]
    return [sheet for sheet in sheets if RATINGS_WORD.search(sheet.name) or _has_results(sheet)]


def _has_results(sheet: Path) -> bool:
    with suppress(OSError):
        if sheet.is_file():
            head = _letters(sheet, HEADER_BYTES).lower()
            return "source" in head and any(re.search(rf"\b{name}\b", head) for name in RESULTS)
    return False


@lru_cache(maxsize=4096)  # each job of a batch consults every product's sheet
def _rated(sheet: Path, stamp: tuple[int, int, int]) -> dict[str, list[Path]]:
    """The files whose rows have anything filled in, by their stems."""
    rated: dict[str, list[Path]] = {}
    for row in read_table(sheet, required=["source"], aliases={"file": "source"}, drawn=()):
        if _is_filled_in(row) and row.get("source"):
            source = find_path(sheet.parent, row.get("source"))
            if not source.parent.is_dir() or "\\" in source.name:  # a path of another machine
                source = find_path(sheet.parent, PureWindowsPath(source).name)
            rated.setdefault(folded(source.stem), []).append(source.parent.resolve() / source.name)
    return rated


def _may_name(sheet: Path, stem: str) -> bool:
    """Whether a sheet that cannot be read could have a row for the file."""
    product = folded(RATINGS_WORD.split(sheet.name)[0])
    if product and folded(stem).startswith(product):
        return True
    if re.fullmatch(WORKBOOK, sheet.suffix.lower()):  # its words are compressed
        return bool(re.search(r"-v\d+$", stem))
    try:
        return stem.encode("ascii", "ignore").decode() + "." in _letters(sheet)
    except OSError:
        return True


def _letters(sheet: Path, count: int = -1) -> str:
    """The ASCII characters of a text, which are there in order whatever its encoding."""
    with sheet.open("rb") as file:
        return file.read(count).decode("ascii", "ignore").replace("\0", "")


def _beside(path: Path, suffixes: Sequence[str]) -> list[Path]:
    return [file for suffix in suffixes if (file := path.with_suffix(suffix)).is_file()]


def _is_filled_in(row: Row) -> bool:
    return any(cell for name, cell in row.cells.items() if name != "source")


def _unrated_sources(path: Path) -> list[str] | None:
    try:
        rows = read_table(path, required=COLUMNS, drawn=())
    except InputError:
        return None
    return None if any(map(_is_filled_in, rows)) else [row.get("source") for row in rows]
