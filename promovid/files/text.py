"""The one place where a user's file becomes text."""

from pathlib import Path

from promovid import limits
from promovid.errors import InputError


def read_text(path: Path, *, max_bytes: int = limits.MAX_TEXT_FILE_BYTES) -> str:
    try:
        if not path.is_file():
            raise InputError(f"{path}: no such file. Check the path.")
        if path.stat().st_size > max_bytes:
            raise InputError(
                f"{path}: is larger than {max_bytes >> 20} MB, the limit for its kind."
            )
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}: line {line} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot read ({error.strerror}).") from error
