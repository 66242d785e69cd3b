"""The settings as people meet them: in options, catalogue columns and the reference."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic.fields import FieldInfo

from promovid.formats.preset import find_preset, read_layer
from promovid.formats.settings import SETTINGS, Kind, usage_of


class Offer(NamedTuple):
    heading: str
    flags: tuple[str, ...]
    """Its option's spellings, if it has an option."""
    metavar: str
    """Empty for a switch."""
    meaning: str
    default: str
    repeats: bool
    is_figure: bool


@cache
def offers(kind: Kind) -> dict[str, Offer]:
    preset = read_layer(find_preset("default", Path(), kind), None)
    return {
        name: _offer(name, field, preset.get(name, field.default))
        for name, field in SETTINGS[kind].model_fields.items()
    }


def _offer(name: str, field: FieldInfo, default: Any) -> Offer:
    usage, leaves = usage_of(field), list(_leaves(field.annotation))
    repeats = isinstance(field.default, tuple | dict)
    names = (*usage.spellings, name) if repeats else (name, *usage.spellings)
    is_offered = usage.metavar is not None
    if usage.metavar == "SHARE" and isinstance(default, float):
        default = f"{default:.0%}"
    return Offer(
        usage.heading,
        tuple(f"--{each.replace('_', '-')}" for each in names if is_offered),
        usage.metavar or "|".join(leaf for leaf in leaves if isinstance(leaf, str)),
        field.description or "",
        _shown(default) if is_offered else "",
        repeats,
        leaves in ([float], [Fraction]),
    )


def _leaves(annotation: Any) -> Iterator[object]:
    """The plain types and the choices that a type is made of."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        yield from parts
    elif origin:
        for part in parts[:1] if origin is Annotated else parts:
            yield from _leaves(part)
    elif annotation is not type(None):
        yield annotation


def _shown(default: Any) -> str:
    if isinstance(default, list | tuple | dict):
        return ", ".join(default)
    return "" if default is None or default is False else str(default)
