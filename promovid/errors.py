"""The two ways in which a job fails. Messages name the file, the cause and the remedy."""

import difflib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class PromovidError(Exception):
    """The job failed through no fault of its input, such as a full disk."""

    exit_code = 1


class InputError(PromovidError):
    """The usage or an input is wrong."""

    exit_code = 2


def not_found(path: Path, kind: str = "file") -> InputError:
    """For a path that pathlib does not find, which may only be in a folder that is locked."""
    with suppress(OSError, ValueError):
        try:
            path.stat()
        except PermissionError as error:
            return InputError(f"{path}: cannot be read ({error.strerror}). Check its permissions.")
    return InputError(f"{path}: no such {kind}. Check the path.")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists them all when none is near."""
    options = sorted(choices)
    if near := difflib.get_close_matches(word.lower(), options, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(options)}."


def describe(error: Exception) -> str:
    """A message for an error that is not a PromovidError."""
    if isinstance(error, MemoryError):
        return "out of memory. Close other programs, or scale the largest photos down."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"unexpected {type(error).__name__}: {error}. Set PROMOVID_DEBUG=1 for the traceback."
