"""Results to stdout; progress and notices to stderr, with no escape codes off a terminal."""

import dataclasses
import json
import logging
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from promovid import progress

# Off a terminal a table is not wrapped, so that each row stays one line for grep.
UNWRAPPED_WIDTH = 10_000


def start(*, quiet: bool) -> None:
    """Call first in every command."""
    log = logging.getLogger("promovid")
    log.handlers, log.propagate = [logging.NullHandler() if quiet else _Notices()], False
    if not quiet and sys.stderr.isatty():
        progress.report_to(_Bars().task)


@contextmanager
def restored() -> Iterator[None]:
    """Undo `start` afterwards, for a program that runs commands in its own process."""
    log = logging.getLogger("promovid")
    before = log.handlers, log.propagate
    try:
        yield
    finally:
        log.handlers, log.propagate = before
        progress.report_to(progress.silent)


def printable(text: object) -> str:
    """A file's name may hold control characters, which a terminal would obey, or odd bytes."""
    unprintable = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
    return re.sub(unprintable, lambda found: repr(found[0])[1:-1], str(text))


def print_json(document: Any) -> None:
    print(json.dumps(_plain(document), indent=2, allow_nan=False))


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], *, title: str = ""
) -> None:
    """Columns in which every cell is None are left out."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = list(rows)
    used = [i for i in range(len(columns)) if not cells or any(row[i] is not None for row in cells)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index in used:
        is_number = any(isinstance(row[index], int | float) for row in cells)
        table.add_column(columns[index], justify="right" if is_number else "left", overflow="fold")
    for row in cells:
        table.add_row(*(Text(_cell(row[index])) for index in used))
    is_terminal = sys.stdout.isatty()
    console = Console(force_terminal=is_terminal, width=None if is_terminal else UNWRAPPED_WIDTH)
    if title:
        console.print(Text(printable(title), "bold"))
    console.print(table)


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else printable(value)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {f.name: _plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if hasattr(value, "_asdict") or isinstance(value, dict):
        pairs = value if isinstance(value, dict) else value._asdict()
        return {key: _plain(item) for key, item in pairs.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return round(value, 6)
    return value if value is None or isinstance(value, int | str) else str(value)


class _Notices(logging.Handler):
    """Each notice once, though every variant and aspect may raise it."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            print(f"note: {printable(message)}", file=sys.stderr)


class _Bars:
    """One display for all tasks, which may overlap and come from several threads."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
        )
        self._display: Progress = Progress(*columns, console=Console(stderr=True), transient=True)
        self._lock = threading.Lock()

    @contextmanager
    def task(self, label: str, total: float) -> Iterator[progress.Advance]:
        with self._lock:
            task = self._display.add_task(printable(label), total=total)
            self._display.start()
        try:
            yield lambda amount: self._display.advance(task, amount)
        finally:
            with self._lock:
                self._display.remove_task(task)
                if not self._display.tasks:
                    self._display.stop()
