"""Partial files whose writers were killed."""

import time
from contextlib import suppress
from pathlib import Path

from promovid.files.atomic import PARTIAL_SUFFIX

# The writer may be on another machine, so only its silence shows that it is gone.
SILENT_SECONDS = 3600


def discard_abandoned(folder: Path) -> None:
    for path in folder.glob(f".*{PARTIAL_SUFFIX}"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > SILENT_SECONDS:
                path.unlink()
