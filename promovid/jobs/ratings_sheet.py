"""The empty sheet that starts the loop: render variants, rate them, `fit curve`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from promovid import progress
from promovid.errors import InputError
from promovid.files.table import read_table, write_table
from promovid.plan import Plan
from promovid.plan_file import load_plan, plan_document
from promovid.values import relative_path

COLUMNS = ("source", "rating", "clicks", "impressions")
UNSEEN = {"notes": None}  # what may differ between plans of one video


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


def spare_rated_plans(sheet: Path, plans: Mapping[Path, Plan]) -> None:
    """Refuse to put another video under a name that has a result in the sheet."""
    try:
        rows = read_table(sheet, required=["source"])
    except InputError:
        return  # `fit` could not read it either
    rated = {row.get("source") for row in rows if any(map(row.get, COLUMNS[1:]))}
    for path, plan in plans.items():
        if path.exists() and relative_path(path, sheet.parent) in rated:
            old, new = (plan_document(each, path.parent) for each in (load_plan(path), plan))
            if old | UNSEEN != new | UNSEEN:
                raise InputError(
                    f"{path}: has a result in {sheet.name}, which would then stand for another "
                    "video. Give -o a new folder, or clear that row."
                )


def _unrated_sources(path: Path) -> list[str] | None:
    try:
        rows = read_table(path, required=COLUMNS)
    except InputError:
        return None
    if any(cell for row in rows for name, cell in row.cells.items() if name != "source"):
        return None
    return [row.get("source") for row in rows]
