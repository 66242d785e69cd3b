"""Files' names as people type them, and as systems allow and keep them."""

import os
import re
import sys
import unicodedata
from fnmatch import fnmatchcase
from pathlib import Path

FOLDER_FILES = ("promovid.yaml", "promovid.yml")
STORYBOARD_SUFFIXES = (".yaml", ".yml")
_SETTINGS_NAME = re.compile(r"\.?promovid\.ya?ml(\.(txt|rtf|ya?ml))?", re.IGNORECASE)
WILDCARD = re.compile(r"[*?\[]")
# What operating systems and network drives keep among a user's folders: bins, snapshots, previews.
SYSTEM_FOLDERS = frozenset(
    {"__macosx", "$recycle.bin", "system volume information", "found.000"}
    | {"lost+found", "network trash folder", "temporary items", "thevolumesettingsfolder"}
    | {"#recycle", "#snapshot", "@eadir", "@tmp", "@sharebin", "@synoresource", "~snapshot"}
    | {"@recycle", "@recently-snapshot", "@__thumb", "@transcode"}
)
# Windows XP writes it in capitals. In any other case it may be a product.
OLD_WINDOWS_BIN = "RECYCLER"
MAX_NAME_LENGTH = 255
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*]|^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)|[. ]$', re.IGNORECASE
)


def folded(name: str) -> str:
    """Names that some file systems take for one are one here."""
    return unicodedata.normalize("NFC", name).casefold()


def is_settings_name(name: str) -> bool:
    """promovid.yaml, or what was meant as it: editors add an ending that file managers hide."""
    return bool(_SETTINGS_NAME.fullmatch(name))


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in SYSTEM_FOLDERS or name == OLD_WINDOWS_BIN


def system_fault(name: str) -> str | None:
    """Why this system would refuse to give a file the name."""
    if sys.platform == "win32" and (found := _NOT_ON_WINDOWS.search(name)):
        return f"Windows does not allow '{found[0]}' in the name '{name}'. Choose another name."
    counts_bytes = sys.platform not in ("win32", "darwin")
    if len(os.fsencode(name) if counts_bytes else name) > MAX_NAME_LENGTH:
        return f"the name '{name}' is too long for a file. Choose a shorter one."
    return None


def find_path(folder: Path, text: str) -> Path:
    """The file that `text` names from `folder`, whatever its slashes, case and Unicode form.

    If there is none, or several differ only so, it is the path as typed.
    """
    text = os.path.expanduser(text)  # noqa: PTH111 (Path's raises for a name like ~a.jpg)
    if os.path.lexists(typed := folder / text):
        return typed
    path = folder
    for part in Path(text.replace("\\", "/")).parts:
        if os.path.lexists(path / part):
            path /= part
        elif len(alike := [n for n in _names(path) if folded(n) == folded(part)]) == 1:
            path /= alike[0]
        else:
            return typed
    return path


def fits(name: str, pattern: str, *, sets: bool) -> bool:
    """Both are `folded`. Without `sets`, brackets stand for themselves, as in `Lamp [new] *`."""
    return fnmatchcase(name, pattern if sets else pattern.replace("[", "[[]"))


def _names(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError, ValueError:
        return []


def matches(name: str, path: Path, folder: Path) -> bool:
    """Whether `name` is the file's name, stem, path or subfolder, or a pattern for one of them."""
    relative = path.relative_to(folder)
    forms = [relative, Path(relative.name), Path(relative.stem), *relative.parents[:-1]]
    inner = [folded(form.as_posix()) for form in forms]
    whole = [folded(form.as_posix()) for form in (path, path.absolute())]
    wanted = folded(name.strip().replace("\\", "/").removeprefix("./").rstrip("/"))
    return wanted in (*inner, *whole) or (
        bool({"*", "?"} & set(wanted))
        and any(fits(text, wanted, sets=sets) for text in inner for sets in (False, True))
    )
