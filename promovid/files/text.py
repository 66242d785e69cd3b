"""The one place where a user's file becomes text."""

import codecs
from pathlib import Path

import webencodings

from promovid import limits
from promovid.errors import InputError, not_found

# The `encoding` of a file that the option does not reach, so that no message offers it.
UNICODE_ONLY = "unicode only"
# Python's names for encodings that the web knows by another.
_WEB_NAMES = {"utf-8-sig": "utf-8", "utf-16-le": "utf-16le", "utf-16-be": "utf-16be"}


def read_text(
    path: Path, *, encoding: str | None = UNICODE_ONLY, max_bytes: int = limits.MAX_TEXT_FILE_BYTES
) -> str:
    return decode(read_bytes(path, max_bytes), path, encoding)


def read_bytes(path: Path, max_bytes: int = limits.MAX_TEXT_FILE_BYTES) -> bytes:
    try:
        if not path.is_file():
            raise not_found(path)
        if path.stat().st_size > max_bytes:
            raise InputError(
                f"{path}: is larger than {max_bytes >> 20} MB, the limit for its kind."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read ({error.strerror}).") from error


def decode(data: bytes, path: Path, encoding: str | None, *, save_as: str = "UTF-8") -> str:
    """A byte-order mark decides, else `encoding`, else it is UTF-8: guesses misread short files."""
    codec = _codec("utf-8" if encoding in (None, UNICODE_ONLY) else encoding)
    try:
        text: str = webencodings.decode(data, codec, "strict")[0]
    except UnicodeDecodeError as error:
        if error.encoding.startswith("utf-16"):
            raise InputError(f"{path}: is not whole UTF-16 text. Save it as {save_as}.") from error
        if _is_wide(data.decode("latin-1")):
            raise _not_text(path, save_as) from error
        line = len(error.object[: error.start + 1].splitlines())
        name = "utf-8" if error.encoding == "utf-8" else codec.name
        option = ", or name its encoding, such as --encoding windows-1252"
        raise InputError(
            f"{path}: line {line} is not {name.upper()} text. "
            f"Save it as {save_as}{'' if encoding == UNICODE_ONLY else option}."
        ) from error
    if _is_wide(text):
        raise _not_text(path, save_as)
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def parse_encoding(name: object) -> str:
    try:
        return UNICODE_ONLY if name == UNICODE_ONLY else str(_codec(str(name)).name)
    except LookupError, ValueError:
        raise ValueError(
            f"'{name}' is not an encoding. Write one such as windows-1252, shift_jis or gbk"
        ) from None


def _codec(label: str) -> webencodings.Encoding:
    """The web's meaning of a name comes first: what people call Latin-1 has a euro sign."""
    if found := webencodings.lookup(label):
        return found
    "".encode(label)  # Python also has codecs that are not for text
    name = codecs.lookup(label).name
    found = webencodings.lookup(_WEB_NAMES.get(name, name))
    return found or webencodings.Encoding(name, codecs.lookup(name))


def _is_wide(text: str) -> bool:
    """Misread wide text has a NUL at every line's end. An export leaves a stray one, or padding."""
    return text.rstrip("\0").count("\0") >= max(text.count("\n"), 1)


def _not_text(path: Path, save_as: str) -> InputError:
    return InputError(
        f"{path}: is UTF-32, or UTF-16 without a byte-order mark, or not text. "
        f"Save it as {save_as}."
    )
