"""Finding presets, and stacking them with promovid.yaml and options into a job's settings."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from pathlib import Path
from typing import Any, Literal, Self, overload

from promovid.errors import InputError
from promovid.files.documents import read_yaml
from promovid.files.names import FOLDER_FILES, is_settings_name
from promovid.files.text import UNICODE_ONLY
from promovid.files.validation import validated
from promovid.formats.settings import (
    SETTINGS,
    SPELLINGS,
    EitherSettings,
    Kind,
    PromoSettings,
    Settings,
    TrailerSettings,
    kinds_with,
)
from promovid.values import PRESETS, builtin_presets, parse_preset

Values = Mapping[str, Any]
_Layers = dict[Path, Values]

DEFAULT_PRESETS = {"promo": "default", "trailer": "trailer"}
_bundled = cache(read_yaml)


@dataclass(frozen=True)
class Request[S: Settings]:
    """The settings in force, and those given as options, which a platform may not bend."""

    settings: S
    options: S
    files: tuple[Path, ...]
    """The presets and promovid.yaml that were read."""
    own: S
    """What the user gave, and the nearest bundled preset: enough to gather `settings` again."""
    inherited_excludes: frozenset[Any] = frozenset()
    """Those that serve many products, and so may match no file of this one."""

    def readmitting(self, kept: Settings | None, is_included: Callable[[Any], bool]) -> Self:
        """What was excluded from a `kept` cut stays out, unless it is now included."""
        back = [
            entry for entry in (kept.given.get("exclude", ()) if kept else ()) if is_included(entry)
        ]
        if not back:
            return self
        still = {"exclude": tuple(e for e in self.settings.given["exclude"] if e not in back)}
        return replace(
            self,
            settings=self.settings.model_copy(update=still),
            own=self.own.model_copy(update=still),
        )


def find_preset(name: object, folder: Path, kind: Kind = "promo", named_in: object = "") -> Path:
    """A bundled preset by its name, or else a file relative to `folder`."""
    try:
        found = parse_preset(name or "default", folder)
    except ValueError as error:
        raise InputError(f"{named_in}: {error}" if named_in else str(error)) from None
    if isinstance(found, Path):
        return found
    return builtin_presets()[DEFAULT_PRESETS[kind] if found == "default" else found]


@cache
def setting_name(key: str) -> str:
    """`Music Start`, `music-start` and `music_start` are one key."""
    name = re.sub(r"[\s_-]+", "_", key.strip().lower())
    return SPELLINGS.get(name, name)


@overload
def parse_settings(
    values: Values, kind: Literal["promo"], *, folder: Path, origin: object
) -> PromoSettings: ...
@overload
def parse_settings(
    values: Values, kind: Literal["trailer"], *, folder: Path, origin: object
) -> TrailerSettings: ...
@overload
def parse_settings(
    values: Values, kind: None, *, folder: Path, origin: object
) -> EitherSettings: ...
def parse_settings(values: Values, kind: Kind | None, *, folder: Path, origin: object) -> Settings:
    """One layer of settings. Paths are relative to `folder`; a value of None is unset."""
    given = {key: value for key, value in values.items() if value is not None}
    model: type[Settings] = SETTINGS[kind] if kind else EitherSettings
    settings = validated(model, given, origin=origin, context=folder)
    if kind and settings.kind not in (None, kind):
        place = f"{origin}: " if origin else ""
        raise InputError(f"{place}kind: is {settings.kind}, but this job is a {kind}.")
    return settings


@overload
def gather(
    source: Path,
    kind: Literal["promo"],
    options: Values,
    *,
    shared: Sequence[Path] = (),
    kept: Settings | None = None,
) -> Request[PromoSettings]: ...
@overload
def gather(
    source: Path,
    kind: Literal["trailer"],
    options: Values,
    *,
    shared: Sequence[Path] = (),
    kept: Settings | None = None,
) -> Request[TrailerSettings]: ...
def gather(
    source: Path,
    kind: Kind,
    options: Values,
    *,
    shared: Sequence[Path] = (),
    kept: Settings | None = None,
) -> Request[Settings]:
    """Later wins: defaults, preset, a batch's `shared` promovid.yaml, the folder's, options.

    `kept`, the own settings of a storyboard or a plan, stands in for the folder's promovid.yaml.
    It yields to preset files of the user's that an option names.
    """
    typed = parse_settings(options, kind, folder=Path(), origin="")
    # A trailer's `encoding` is that of its subtitles.
    encoding = typed.encoding if kind == "promo" else UNICODE_ONLY
    layers = _shared_layers(shared, kind, encoding)
    layers |= {} if kept else _folder_layer(source, encoding)
    name, named_in = _preset_named(layers, typed.preset or (kept and kept.preset))
    presets = _lineage(name, named_in, kind, encoding)
    if (other := _stated_kind(presets.values())) != kind:
        raise InputError(
            f"'{name}' is a preset for a {other}, not a {kind}. See 'promovid presets'."
        )
    if named_in in shared:
        presets = {path: _shared_part(values, kind) for path, values in presets.items()}
    parsed = _parsed(presets | layers, kind)
    bundled = [path for path in presets if path.parent == PRESETS]
    users = {path: layer for path, layer in parsed.items() if path not in bundled}
    named = [users.pop(path) for path in presets if path in users and kept and typed.preset]
    own = _overlaid([*users.values(), *filter(None, [kept]), *named, typed], kind).without("preset")
    if bundled[1:]:
        own = own.model_copy(update={"preset": bundled[-1].stem})
    settings = _overlaid([*map(parsed.__getitem__, bundled), own], kind)
    near = _overlaid([*(parsed[path] for path in parsed if path.parent == source), typed], kind)
    inherited = frozenset(settings.exclude) - {*near.exclude}
    return Request(settings, typed, tuple(parsed), own, inherited)


def fitting(values: Values, kind: Kind) -> dict[str, Any]:
    """Of settings that serve both kinds of job, those for one. Unknown keys stay, to be refused."""
    fit = {name: value for name, value in values.items() if kind in (kinds_with(name) or [kind])}
    for name in fit.keys() & {"include", "exclude"}:
        entries = fit.pop(name)
        entries = entries if isinstance(entries, list | tuple) else filter(None, [entries])
        if own := tuple(each for each in entries if _is_time(name, each) == (kind == "trailer")):
            fit[name] = own
    return fit


def asked_kind(folder: Path, options: Values, *, shared: Sequence[Path] = ()) -> Kind:
    """What a folder's settings ask for, through all the presets that they extend."""
    encoding = options.get("encoding")
    layers = {path: read_layer(path, encoding) for path in shared} | _folder_layer(folder, encoding)
    return _kind_asked(layers, options, encoding) or "promo"


def kind_of_preset(name: Path | str, folder: Path, encoding: str | None = None) -> Kind | None:
    """None if no file in its lineage says."""
    return _kind_asked({}, {"preset": name}, encoding, folder)


def stacked(files: Sequence[Path]) -> EitherSettings:
    """What these files themselves say, without their presets."""
    layers = _parsed({path: read_layer(path, UNICODE_ONLY) for path in files}, None)
    return reduce(EitherSettings.overlaid, layers.values(), EitherSettings())


def folder_file(folder: Path) -> Path | None:
    """A folder's promovid.yaml."""
    files = [folder / name for name in sorted(os.listdir(folder)) if is_settings_name(name)]  # noqa: PTH208
    own = [path for path in files if path.name.lower() in FOLDER_FILES]
    if len(own) > 1:
        raise InputError(f"{folder}: has both {own[0].name} and {own[1].name}. Keep one.")
    if files and not own:
        raise InputError(f"{files[0]}: would not be read. Rename it promovid.yaml, as plain text.")
    return own[0] if own else None


def _folder_layer(source: Path, encoding: str | None) -> _Layers:
    own = folder_file(source) if source.is_dir() else None
    return {own: read_layer(own, encoding)} if own else {}


def _shared_layers(shared: Sequence[Path], kind: Kind, encoding: str | None) -> _Layers:
    """The settings of a shop's promos are not for a film among them."""
    layers = {path: read_layer(path, encoding) for path in shared}
    return {
        path: _shared_part(values, kind)
        for path, values in layers.items()
        if _kind_asked({path: values}, {}, encoding) in (None, kind)
    }


def _shared_part(values: Values, kind: Kind) -> Values:
    """A promo keeps every exclude, since 2023-2024 may be a folder and need not match."""
    if values.get("kind"):
        return values
    return fitting(values, kind) | ({"exclude": values.get("exclude")} if kind == "promo" else {})


def _preset_named(layers: _Layers, option: object) -> tuple[object, Path | None]:
    """The name of the preset in force, and the file that gives it."""
    named = [(values["preset"], path) for path, values in layers.items() if values.get("preset")]
    return (option, None) if option or not named else named[-1]


def _kind_asked(
    layers: _Layers, options: Values, encoding: str | None, folder: Path = Path()
) -> Kind | None:
    name, named_in = _preset_named(layers, options.get("preset"))
    _, *presets = _lineage(name, named_in, "promo", encoding, folder).values()
    return _stated_kind([*presets, *layers.values(), options])


def _stated_kind(layers: Iterable[Values]) -> Kind | None:
    stated = [str(values.get("kind")).strip().lower() for values in layers]
    return next((kind for word in reversed(stated) for kind in SETTINGS if kind == word), None)


def _is_time(name: str, entry: object) -> bool:
    try:
        return bool(parse_settings({name: [entry]}, "trailer", folder=Path(), origin=""))
    except InputError:
        return False


def _parsed(layers: _Layers, kind: Kind | None) -> dict[Path, Settings]:
    return {
        path: parse_settings(values, kind, folder=path.parent, origin=path)
        for path, values in layers.items()
    }


def _overlaid(layers: Iterable[Settings], kind: Kind) -> PromoSettings | TrailerSettings:
    return reduce(lambda earlier, later: earlier.overlaid(later), layers, SETTINGS[kind]())


def _lineage(
    name: object, named_in: Path | None, kind: Kind, encoding: str | None, folder: Path = Path()
) -> _Layers:
    """A preset after those that it extends. All descend from the default for their kind."""
    root = find_preset("default", folder, kind)
    path = find_preset(name, named_in.parent if named_in else folder, kind, named_in)
    chain: _Layers = {path: read_layer(path, encoding)}
    while path != root:
        child = path
        path = find_preset(chain[child].get("preset"), child.parent, kind, child)
        if any(path.samefile(seen) for seen in chain):
            raise InputError(f"{child}: extends {path.name}, which leads back to it.")
        chain[path] = read_layer(path, encoding)
    return dict(reversed(chain.items()))


def read_layer(path: Path, encoding: str | None) -> Values:
    """A file's settings, as text."""
    values: dict[str, Any] = {}
    typed = _bundled(path) if path.parent == PRESETS else read_yaml(path, encoding=encoding)
    for key, value in typed.items():
        if setting_name(key) in values:
            raise InputError(f"{path}: '{key}' is given twice. Keep one.")
        values[setting_name(key)] = value
    return values
