"""How long work reports itself, without knowing who listens."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[float], None]
Reporter = Callable[[str, float], AbstractContextManager[Advance]]

_log = logging.getLogger("promovid")


@contextmanager
def silent(label: str, total: float) -> Iterator[Advance]:
    yield lambda amount: None


_reporter: Reporter = silent


def report_to(reporter: Reporter) -> None:
    global _reporter
    _reporter = reporter


def task(label: str, total: float) -> AbstractContextManager[Advance]:
    """Open a progress bar; call the value that it yields with each amount done."""
    return _reporter(label, total)


def notice(message: str) -> None:
    """Tell the user something that changed the result but did not stop the job."""
    _log.warning("%s", message)
