"""Paths for pages that are passed on: relative to the catalogue, and naming no user or client."""

import os
import re
from dataclasses import replace
from pathlib import Path, PurePath

from promovid.batch.task import Result

# From a root, a drive or a server to the last slash before a colon. No folder ends in a space.
_FOLDERS = re.compile(
    r"(?<![^\s'\"(])(?:file:/*)?(?:[A-Za-z]:)?[/\\]{1,2}(?:[^/\\:\n]*[^/\\:\s][/\\])+"
)
ELSEWHERE = ".../"


def shown_result(result: Result, base: Path) -> Result:
    folder = result.source.parent

    def shown(text: str) -> str:
        if ":" in str(folder) and not folder.is_relative_to(base):  # the pattern stops at a colon
            text = text.replace(f"{folder}{os.sep}", _shown_folder(str(folder), base))
        return _shown_text(text, base)

    return replace(
        result,
        source=Path(shown(str(result.source))),
        cause=result.cause and shown(result.cause),
        notices=tuple(map(shown, result.notices)),
    )


def _shown_text(text: str, base: Path) -> str:
    if base != base.parent:
        start, end = r"(?<![^\s'\"(])", r"(?![^\s:'\",)])"
        text = re.sub(start + re.escape(f"{base}{os.sep}"), "", text)
        text = re.sub(start + re.escape(str(base)) + end, ".", text)
    return _FOLDERS.sub(lambda found: _shown_folder(found[0], base), text)


def _shown_folder(text: str, base: Path) -> str:
    """With its closing slash. The way to a folder beyond the catalogue's neighbours is left out."""
    folder = PurePath(os.path.normpath(text))
    if folder.is_relative_to(base):
        return "".join(f"{part}/" for part in folder.relative_to(base).parts)
    # Directly below a root, or below /home, the neighbours are other users.
    if len(base.parts) > 3 and folder.is_relative_to(base.parent):
        return "".join(f"{part}/" for part in ("..", *folder.relative_to(base.parent).parts))
    return ELSEWHERE
