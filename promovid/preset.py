"""Finding presets, and stacking them with promovid.yaml and options into one `Settings`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from promovid.errors import InputError, did_you_mean
from promovid.files.documents import read_yaml
from promovid.files.validation import validated
from promovid.settings import Settings

_PACKAGE = Path(__file__).parent
# Inside the package in a wheel, beside it in a checkout.
PRESETS = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent / "presets"
FOLDER_FILES = ("promovid.yaml", "promovid.yml")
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


def builtin_presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PRESETS.glob("*.yaml"))}


def find_preset(name: str, folder: Path, kind: str = "promo") -> Path:
    """A bundled preset by its name, or else a file relative to `folder`."""
    known = builtin_presets()
    word = name.strip().lower()
    word = DEFAULT_PRESETS[kind] if word == "default" else word
    if word in known:
        return known[word]
    if (folder / name).is_file():
        return folder / name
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


def gather(source: Path, kind: str, options: Mapping[str, Any]) -> Request:
    """Later wins: defaults, preset, the product folder's promovid.yaml, options."""
    given = parse_settings(options, folder=Path(), origin="")
    names = sorted(source.iterdir()) if source.is_dir() else []
    own = [path for path in names if path.name.lower() in FOLDER_FILES]
    if len(own) > 1:
        raise InputError(f"{source}: has both {own[0].name} and {own[1].name}. Keep one.")
    # Notepad and TextEdit add the ending, and the file manager hides it.
    misnamed = [path for path in names if path.stem.lower() in FOLDER_FILES]
    if not own and (text := next((p for p in misnamed if p.suffix in (".txt", ".rtf")), None)):
        raise InputError(f"{text}: would not be read. Rename it {text.stem}, saved as plain text.")
    layers = {path: _read(path) for path in own}
    name, folder = options.get("preset"), Path()
    if not name and own:
        name, folder = layers[own[0]].get("preset"), source
    named_in = None if options.get("preset") or not own else own[0]
    layers = _lineage(_named_preset(name, folder, kind, named_in), kind) | layers
    settings = Settings()
    for path, values in layers.items():
        settings = settings.overlaid(parse_settings(values, folder=path.parent, origin=path))
    if settings.kind not in (None, kind):
        raise InputError(
            f"'{name}' is a preset for a {settings.kind}, not a {kind}. See 'promovid presets'."
        )
    return Request(settings.overlaid(given), given, tuple(layers))


def _named_preset(name: object, folder: Path, kind: str, named_in: Path | None) -> Path:
    try:
        return find_preset(str(name or "default"), folder, kind)
    except InputError as error:
        raise InputError(f"{named_in}: {error}" if named_in else str(error)) from None


def _lineage(path: Path, kind: str) -> dict[Path, dict[str, Any]]:
    """A preset after those that it extends. All descend from the default for their kind."""
    root = builtin_presets()[DEFAULT_PRESETS[kind]]
    chain = {path: _read(path)}
    while path != root:
        child = path
        path = _named_preset(chain[child].get("preset"), child.parent, kind, child)
        if any(path.samefile(seen) for seen in chain):
            raise InputError(f"{child}: extends {path.name}, which leads back to it.")
        chain[path] = _read(path)
    return dict(reversed(chain.items()))


def _read(path: Path) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in read_yaml(path).items():
        if setting_name(key) in values:
            raise InputError(f"{path}: '{key}' is given twice. Keep one.")
        values[setting_name(key)] = value
    return values
