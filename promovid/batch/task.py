"""What is sent to a worker, and what comes back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Status = Literal["rendered", "unchanged", "failed", "pending"]


@dataclass(frozen=True)
class Entry:
    """One job of a catalogue. Its paths are absolute, since a worker may start anywhere."""

    name: str
    source: Path
    line: int | None
    options: dict[str, Any]
    only: tuple[Path, ...] = ()
    """The files of the folder `source` that a pattern chose."""
    fault: str | None = None
    """Why its row cannot be run."""
    pattern: str = ""
    """The file names that chose `only`, as typed."""
    is_named: bool = False
    """Whether its row gives the name."""
    shared: tuple[Path, ...] = ()
    """The promovid.yaml files of the folders above its source, the catalogue's first."""


@dataclass(frozen=True)
class Order:
    """What all tasks of one run share."""

    run: str
    """Tells this run from all others."""
    version: str
    catalogue: Path
    base: Path
    """The catalogue's folder."""
    output: Path
    force: bool
    timeout: float
    retries: int


@dataclass(frozen=True)
class Task:
    entry: Entry
    order: Order
    key: str
    """Changes with the settings, the version and the names of the source's files."""
    spared: tuple[Path, ...] = ()
    """Other jobs' inputs, which not even `force` may replace."""


@dataclass(frozen=True)
class Result:
    """One line of the report."""

    name: str
    status: Status
    source: Path
    line: int | None
    cause: str | None = None
    """Why the job failed, or why it had to be rendered."""
    seconds: float = 0
    attempts: int = 0
    outputs: tuple[str, ...] = ()
    """File names in the output folder."""
    notices: tuple[str, ...] = ()


def result_of(entry: Entry, status: Status, **details: Any) -> Result:
    return Result(entry.name, status, entry.source, entry.line, **details)
