"""The seller's own choices among the files: pins, captions and focus points."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from promovid.analysis.picture.items import Item
from promovid.errors import InputError, did_you_mean
from promovid.files.names import fits, folded
from promovid.formats.settings import Settings


@dataclass(frozen=True)
class Choices:
    first: Item | None
    last: Item | None
    required: tuple[Item, ...]
    captions: dict[Item, str]
    focus: dict[Path, tuple[float, float]]

    @property
    def pinned(self) -> list[Item]:
        return list(dict.fromkeys(item for item in (self.first, self.last, *self.required) if item))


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


def read_choices(items: Sequence[Item], folder: Path, settings: Settings) -> Choices:
    """A name stands for a photo, or for a clip's best window."""
    best: dict[Path, Item] = {}
    for item in items:
        if item.features.aesthetics >= best.setdefault(item.source, item).features.aesthetics:
            best[item.source] = item

    def named(name: str, key: str) -> list[Item]:
        found = [item for path, item in best.items() if matches(name, path, folder)]
        if not found:
            hint = did_you_mean(name, [path.name for path in best][:30])
            raise InputError(f"{folder}: {key}: no usable file is called '{name}'. {hint}")
        return found

    def one(name: str | None, key: str) -> Item | None:
        found = named(name, key) if name else []
        if len(found) > 1:
            paths = " and ".join(item.source.relative_to(folder).as_posix() for item in found[:2])
            raise InputError(f"{folder}: {key}: '{name}' could be {paths}. Give the whole path.")
        return found[0] if found else None

    captions = {
        i: text for name, text in settings.captions.items() for i in named(name, "captions")
    }
    included = [item for name in settings.include for item in named(name, "include")]
    return Choices(
        first=one(settings.first, "first"),
        last=one(settings.last, "last"),
        required=tuple(dict.fromkeys([*included, *captions])),
        captions=captions,
        focus={i.source: at for name, at in settings.focus.items() for i in named(name, "focus")},
    )
