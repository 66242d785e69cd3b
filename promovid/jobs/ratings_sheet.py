"""The empty sheet that starts the loop: render variants, rate them, `fit curve`."""

from collections.abc import Sequence
from pathlib import Path

from promovid import progress
from promovid.errors import InputError
from promovid.files.table import read_table, write_table
from promovid.values import relative_path

COLUMNS = ("source", "rating", "clicks", "impressions")


def write_ratings_sheet(path: Path, plan_paths: Sequence[Path]) -> None:
    """List the plans after any already there. A sheet that someone has filled in is left alone."""
    listed = _unrated_sources(path) if path.exists() else []
    if listed is None:
        progress.notice(
            f"{path}: kept as it is, since it has been edited. Add any new plans to it."
        )
        return
    sources = dict.fromkeys([*listed, *(relative_path(plan, path.parent) for plan in plan_paths)])
    write_table(path, COLUMNS, [(source, None, None, None) for source in sources])


def _unrated_sources(path: Path) -> list[str] | None:
    try:
        rows = read_table(path, required=COLUMNS)
    except InputError:
        return None
    if any(cell for row in rows for name, cell in row.cells.items() if name != "source"):
        return None
    return [row.get("source") for row in rows]
