"""Storyboards on disk: YAML with one shot to a line, in which every mistake has its line."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from promovid import limits
from promovid.errors import InputError, did_you_mean
from promovid.files.documents import YamlMapping, read_yaml
from promovid.files.validation import validated
from promovid.formats.look import find_look
from promovid.formats.platforms import find_platform
from promovid.formats.preset import kind_of_preset, parse_settings, setting_name
from promovid.formats.settings import SETTINGS, SHOT_SETTINGS, Kind, Settings
from promovid.formats.storyboard import GRID, MOST_BESIDE, VERSION, Shot, Storyboard
from promovid.media.stills import is_still
from promovid.values import relative_path

SHOT_KEYS = [name for name, field in Shot.model_fields.items() if not field.exclude]
HINTS = {
    "duration": "seconds",
    "length": "seconds",
    "hold": "seconds",
    "end": "seconds",
    "file": "source",
    "photo": "source",
    "photos": "beside",
    "with": "beside",
    "title": "text",
    "point": "text",
}
HEADER = """\
# A promovid storyboard. Reorder, replace or delete shots, or give one 'text' or 'seconds'.
# Put words that have a comma in quotes. Then run: promovid render {name}
"""


def load_storyboard(path: Path) -> Storyboard:
    document = read_yaml(path)
    values = _by_name(document, path)
    if "shots" not in values:
        raise InputError(
            f"{path}: is not a storyboard: it has no 'shots'. Make one with 'promovid plan' and "
            "-o STORY.yaml or, if it is a preset, give it to --preset."
        )
    version, place = values.pop("version", (None, ""))
    if version not in (None, str(VERSION)):
        raise InputError(
            f"{place}: version: should be {VERSION}. For a later one, upgrade promovid."
        )
    given, place = values.pop("source", (None, ""))
    source = validated(Shot, {"source": given}, origin=place, context=path.parent).source
    if source and not source.exists():
        raise InputError(f"{place}: {_missing(source)}")
    entries, place = values.pop("shots")
    if not isinstance(entries, list) or not 0 < len(entries) <= limits.MAX_SHOTS:
        raise InputError(
            f"{place}: shots: should be 1 to {limits.MAX_SHOTS} lines like '- {{source: a.jpg}}'."
        )
    key = next(key for key in document if setting_name(key) == "shots")
    lines = (document.lines.get((key, n), document.lines[key]) for n in range(len(entries)))
    shots = [_shot(entry, path, line) for entry, line in zip(entries, lines, strict=True)]
    kind = _kind(values, source, shots, path.parent)
    whole = (_whole(shot, kind, source) for shot in shots)
    places = {name: place for name, (_, place) in values.items()}
    return Storyboard(source, _settings(values, kind, path.parent), tuple(whole), places)


def storyboard_document(storyboard: Storyboard, folder: Path) -> dict[str, Any]:
    """The storyboard as data for a file in `folder`."""
    settings, source = storyboard.settings, storyboard.source
    stated = settings.model_dump(mode="json", exclude_unset=True, exclude_none=True, context=folder)
    if _implied_kind(source, storyboard.shots) != storyboard.kind:
        stated = {"kind": storyboard.kind, **stated}
    shots = [
        shot.model_dump(mode="json", exclude_defaults=True, context=folder)
        for shot in storyboard.shots
    ]
    for shot, written in zip(storyboard.shots, shots, strict=True):
        written |= {"focus": list(shot.focus)} if shot.focus else {}
        written |= {"text": shot.text[0]} if len(shot.text) == 1 else {}
    named = (
        {"source": relative_path(source.resolve() if source.name in ("", "..") else source, folder)}
        if source
        else {}
    )
    return {"version": VERSION, **named, **stated, "shots": shots}


def storyboard_text(storyboard: Storyboard, path: Path) -> str:
    document = storyboard_document(storyboard, path.parent)
    shots = [f"  - {_flow(shot)}" for shot in document.pop("shots")]
    lines = [f"{key}: {_flow(value)}" for key, value in document.items()]
    return HEADER.format(name=_flow(path.name)) + "\n".join([*lines, "shots:", *shots, ""])


def _by_name(mapping: YamlMapping, path: Path) -> dict[str, tuple[Any, str]]:
    """Each value with its place, under the usual spelling of its key."""
    found: dict[str, tuple[Any, str]] = {}
    for key, value in mapping.items():
        name, place = setting_name(key), f"{path}: line {mapping.lines[key]}"
        if name in found:
            raise InputError(f"{place}: '{key}' is given twice. Keep one.")
        found[name] = value, place
    return found


def _shot(entry: Any, path: Path, line: int) -> Shot:
    place = f"{path}: line {line}"
    if not isinstance(entry, YamlMapping | str):
        raise InputError(f"{place}: should be a shot, such as '- {{source: a.jpg, text: Soft}}'.")
    given = entry.items() if isinstance(entry, YamlMapping) else [("source", entry)]
    values: dict[str, Any] = {}
    for key, value in given:
        name = key.strip().lower()
        at = f"{path}: line {entry.lines[key]}" if isinstance(entry, YamlMapping) else place
        if name not in SHOT_KEYS:
            hint = did_you_mean(HINTS.get(name, name), SHOT_KEYS)
            raise InputError(f"{at}: a shot has no key '{key}'. {hint}")
        if name in values:
            raise InputError(f"{at}: '{key}' is given twice. Keep one.")
        if value is not None:
            values[name] = getattr(
                validated(Shot, {name: value}, origin=at, context=path.parent), name
            )
            for file in values[name] if name == "beside" else [values[name]]:
                if isinstance(file, Path) and not file.is_file():
                    raise InputError(f"{at}: {_missing(file)}")
    return Shot().changed(place=place, **values)


def _whole(shot: Shot, kind: Kind, film: Path | None) -> Shot:
    """A trailer's shot need not repeat its film."""
    if kind == "trailer" and not (shot.source or shot.logo) and shot.card is None:
        start = shot.line.start if shot.start is None and shot.line else shot.start
        shot = shot.changed(source=film, start=start) if start is not None else shot
    if sum(part is not None for part in (shot.source, shot.card, shot.logo)) != 1:
        raise shot.error(
            "a shot needs just one of 'source', 'card' and 'logo'. Words on a picture are 'text'."
        )
    for name in () if shot.source else ("start", "focus"):
        if getattr(shot, name) is not None:
            raise shot.error(f"{name}: is for a shot with a 'source'. Delete it.")
    if shot.line and kind == "promo":
        raise shot.error("line: is a trailer's speech. For words on the screen, use 'text'.")
    if shot.topic is not None and kind == "trailer":
        raise shot.error("topic: is for a promo's shots. Delete it.")
    return _with_beside(shot, kind) if shot.beside else shot


def _with_beside(shot: Shot, kind: Kind) -> Shot:
    """Several photos are a grid, unless they are said to be colours."""
    scene = shot.scene or GRID
    if kind == "trailer" or not shot.source or scene not in MOST_BESIDE:
        raise shot.error(
            "beside: is for a promo's shot with a 'source', whose scene is grid or colourways."
        )
    if len(shot.beside) > MOST_BESIDE[scene]:
        raise shot.error(
            f"beside: the scene {scene} has room for {MOST_BESIDE[scene]} more photos, not "
            f"{len(shot.beside)}. Move the rest to another shot."
        )
    if video := next((file for file in shot.beside if not is_still(file)), None):
        raise shot.error(f"beside: {video.name} is not a photo. Give it a shot of its own.")
    return shot.changed(scene=scene)


def _missing(path: Path) -> str:
    if path.is_dir():
        return f"{path}: is a folder. Name one photo or video."
    names = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
    hint = did_you_mean(path.name, names)
    remedy = hint if hint.endswith("?") else "Paths are relative to the storyboard."
    return f"{path}: no such file. {remedy}"


def _kind(
    values: dict[str, tuple[Any, str]], source: Path | None, shots: list[Shot], folder: Path
) -> Kind:
    def stated(name: str) -> Settings:
        value, place = values.get(name, (None, ""))
        return parse_settings({name: value}, None, folder=folder, origin=place)

    preset = stated("preset").preset
    of_preset = None if source or not preset else kind_of_preset(preset, Path())
    return stated("kind").kind or of_preset or _implied_kind(source, shots)


def _implied_kind(source: Path | None, shots: Sequence[Shot]) -> Kind:
    """A film makes a trailer. Without a `source`, the shots must all be of one."""
    files = {source} if source else {file for shot in shots for file in shot.pictures}
    is_film = len(files) == 1 and not any(p.is_dir() or is_still(p) for p in files)
    return "trailer" if is_film else "promo"


def _settings(values: dict[str, tuple[Any, str]], kind: Kind, folder: Path) -> Settings:
    """Each is checked alone, so that an error has its line."""
    given: dict[str, Any] = {}
    for name, (value, place) in values.items():
        if name in SHOT_SETTINGS:
            raise InputError(
                f"{place}: {name}: is not for a storyboard, whose shots say it. Edit those."
            )
        settings = parse_settings({name: value}, kind, folder=folder, origin=place)
        try:
            _check_names(settings, kind)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        given |= settings.given
    return SETTINGS[kind]().model_copy(update=given)


def _check_names(settings: Settings, kind: Kind) -> None:
    """What would otherwise be missed only later, when its line is no longer known."""
    find_look(settings.look)
    for name in settings.platform:
        find_platform(name)
    if settings.preset and kind_of_preset(settings.preset, Path()) not in (None, kind):
        raise InputError(
            f"'{settings.preset}' is not a preset for a {kind}. See 'promovid presets'."
        )
    for file in settings.paths:
        if not file.is_file():
            raise InputError(_missing(file))


def _flow(value: Any) -> str:
    """YAML that our reader and any other take for just this value."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if not isinstance(value, str):
        return (
            f"{value:f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value).lower()
        )
    if re.fullmatch(r"[\w$./][\w$./ %+-]*(?<! )", value) and yaml.safe_load(f"[{value}]") == [
        value
    ]:
        return value
    return '"' + "".join(_escaped(letter) for letter in value) + '"'


def _escaped(letter: str) -> str:
    if letter in '"\\':
        return "\\" + letter
    return (
        letter
        if letter.isprintable()
        else f"\\u{ord(letter):04x}"
        if letter <= "\uffff"
        else f"\\U{ord(letter):08x}"
    )
