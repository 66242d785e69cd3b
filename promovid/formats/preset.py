"""Finding presets, and stacking them with promovid.yaml and options into one `Settings`."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from promovid.errors import InputError, did_you_mean
from promovid.files.documents import read_yaml
from promovid.files.names import FOLDER_FILES, find_path, is_settings_name
from promovid.files.text import UNICODE_ONLY
from promovid.files.validation import validated
from promovid.formats.settings import Settings

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, beside it in a checkout.
PRESETS = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent / "presets"
DEFAULT_PRESETS = {"promo": "default", "trailer": "trailer"}
SPELLINGS = {"color": "colour", "text_color": "text_colour", "point": "points", "card": "cards"}
SPELLINGS |= {"extends": "preset"}


@dataclass(frozen=True)
class Request:
    """The settings in force, and those given as options, which a platform may not bend."""

    settings: Settings
    options: Settings
    files: tuple[Path, ...]
    """The presets and promovid.yaml that were read."""
    given: frozenset[str] = frozenset()
    """The settings that the user gave, as options or in files of their own."""
    inherited_excludes: frozenset[str] = frozenset()
    """Those that serve many products, and so may match no file of this one."""


def builtin_presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PRESETS.glob("*.yaml"))}


def find_preset(name: str, folder: Path, kind: str = "promo") -> Path:
    """A bundled preset by its name, or else a file relative to `folder`."""
    known = builtin_presets()
    word = name.strip().lower()
    word = DEFAULT_PRESETS[kind] if word == "default" else word
    if word in known:
        return known[word]
    if (path := find_path(folder, name)).is_file():
        return path
    if Path(name).suffix:
        raise InputError(f"{folder / name}: no such preset file. Check the path.")
    raise InputError(f"there is no preset '{name}'. {did_you_mean(name, known)}")


def setting_name(key: str) -> str:
    """`Music Start`, `music-start` and `music_start` are one key."""
    name = re.sub(r"[\s_-]+", "_", key.strip().lower())
    return SPELLINGS.get(name, name)


def parse_settings(values: Mapping[str, Any], *, folder: Path, origin: object) -> Settings:
    """One layer of settings, without `preset`. Paths are relative to `folder`; None is unset."""
    given = {key: value for key, value in values.items() if value is not None and key != "preset"}
    return validated(Settings, given, origin=origin, context=folder)


def gather(
    source: Path, kind: str, options: Mapping[str, Any], *, shared: Sequence[Path] = ()
) -> Request:
    """Later wins: defaults, preset, a batch's `shared` promovid.yaml, the folder's, options."""
    typed = parse_settings(options, folder=Path(), origin="")
    # A trailer's `encoding` is that of its subtitles.
    encoding = typed.encoding if kind == "promo" else UNICODE_ONLY
    # The settings of a shop's promos are not for a film among them.
    shared = [path for path in shared if _stated_kind(path, encoding) in (None, kind)]
    name, layers = _layers(source, kind, options, shared, encoding)
    parsed = _parsed(layers)
    settings = _overlaid(parsed.values())
    if settings.kind not in (None, kind):
        raise InputError(
            f"'{name}' is a preset for a {settings.kind}, not a {kind}. See 'promovid presets'."
        )
    own = _overlaid(layer for path, layer in parsed.items() if path.parent != PRESETS)
    given = frozenset(own.model_fields_set | typed.model_fields_set)
    near = _overlaid(layer for path, layer in parsed.items() if path.parent == source)
    inherited = frozenset(settings.exclude) - {*near.exclude, *typed.exclude}
    return Request(settings.overlaid(typed), typed, tuple(layers), given, inherited)


def asked_kind(folder: Path, options: Mapping[str, Any], *, shared: Sequence[Path] = ()) -> str:
    """What a folder's settings ask for, through all the presets that they extend."""
    _, layers = _layers(folder, "promo", options, shared, options.get("encoding"))
    return options.get("kind") or _stack(layers).kind or "promo"


def stacked(files: Sequence[Path]) -> Settings:
    """What these files themselves say, without their presets."""
    return _stack({path: _read(path, UNICODE_ONLY) for path in files})


def folder_file(folder: Path) -> Path | None:
    """A folder's promovid.yaml."""
    files = [folder / name for name in sorted(os.listdir(folder)) if is_settings_name(name)]  # noqa: PTH208
    own = [path for path in files if path.name.lower() in FOLDER_FILES]
    if len(own) > 1:
        raise InputError(f"{folder}: has both {own[0].name} and {own[1].name}. Keep one.")
    if files and not own:
        raise InputError(f"{files[0]}: would not be read. Rename it promovid.yaml, as plain text.")
    return own[0] if own else None


_Layers = dict[Path, dict[str, Any]]


def _layers(
    source: Path,
    kind: str,
    options: Mapping[str, Any],
    shared: Sequence[Path],
    encoding: str | None,
) -> tuple[object, _Layers]:
    """The name of the preset in force, and every file's values, the weakest first."""
    own = folder_file(source) if source.is_dir() else None
    layers = {path: _read(path, encoding) for path in (*shared, *filter(None, [own]))}
    name, named_in = options.get("preset"), None
    for path in reversed(layers):
        if not name and (name := layers[path].get("preset")):
            named_in = path
    preset = _named_preset(name, named_in.parent if named_in else Path(), kind, named_in)
    return name, _lineage(preset, kind, encoding) | layers


def _stated_kind(path: Path, encoding: str | None) -> str | None:
    values = _read(path, encoding)
    is_stated = values.get("kind") or values.get("preset") not in (None, "default")
    return _stack(_lineage(path, "promo", encoding)).kind if is_stated else None


def _stack(layers: _Layers) -> Settings:
    return _overlaid(_parsed(layers).values())


def _parsed(layers: _Layers) -> dict[Path, Settings]:
    return {
        path: parse_settings(values, folder=path.parent, origin=path)
        for path, values in layers.items()
    }


def _overlaid(layers: Iterable[Settings]) -> Settings:
    return reduce(Settings.overlaid, layers, Settings())


def _named_preset(name: object, folder: Path, kind: str, named_in: Path | None) -> Path:
    try:
        return find_preset(str(name or "default"), folder, kind)
    except InputError as error:
        raise InputError(f"{named_in}: {error}" if named_in else str(error)) from None


def _lineage(path: Path, kind: str, encoding: str | None) -> _Layers:
    """A preset after those that it extends. All descend from the default for their kind."""
    root = builtin_presets()[DEFAULT_PRESETS[kind]]
    chain = {path: _read(path, encoding)}
    while path != root:
        child = path
        path = _named_preset(chain[child].get("preset"), child.parent, kind, child)
        if any(path.samefile(seen) for seen in chain):
            raise InputError(f"{child}: extends {path.name}, which leads back to it.")
        chain[path] = _read(path, encoding)
    return dict(reversed(chain.items()))


def _read(path: Path, encoding: str | None) -> dict[str, Any]:
    values: dict[str, Any] = {}
    encoding = UNICODE_ONLY if path.parent == PRESETS else encoding
    for key, value in read_yaml(path, encoding=encoding).items():
        if setting_name(key) in values:
            raise InputError(f"{path}: '{key}' is given twice. Keep one.")
        values[setting_name(key)] = value
    return values
