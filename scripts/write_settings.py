"""Write docs/settings.md and the API's keyword types from the fields of the settings."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from promovid.files.atomic import write_text
from promovid.formats.offers import Offer, offers
from promovid.formats.settings import (
    SETTINGS,
    USES,
    Aspect,
    PromoSettings,
    Settings,
    TrailerSettings,
)

ROOT = Path(__file__).parent.parent
NOTE = "Written by scripts/write_settings.py from promovid/formats/settings.py. Do not edit."
INTRODUCTION = f"""<!-- {NOTE} -->
# Settings

One set of names serves [presets](presets.md), `promovid.yaml`, storyboards, [catalogue](farms.md)
columns, options and the [Python API](python-api.md). A setting of the other job is an error,
wherever it is given. The defaults are those of each job's default preset.

A TIME is seconds or HH:MM:SS, and a SHARE is a fraction or a percentage. A setting marked with
"..." takes several values: repeat its option, write a list in YAML, or put `|` between them in a
catalogue's cell. In YAML, `captions` and `focus` are mappings from a file's name to its value.
"""
KEYWORDS = f'''"""The settings as the keyword arguments of the API. None leaves a setting unset.

{NOTE}
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, TypedDict
'''
ACCEPTED = {
    float: ["float", "str"],
    Path: ["Path", "str"],
    Fraction: ["Fraction", "float", "str"],
    Aspect: ["str"],
    type(None): [],
}


def reference() -> str:
    tables: dict[str, list[str]] = {}
    for name in offers("promo") | offers("trailer"):
        mine = {kind: offers(kind)[name] for kind in SETTINGS if name in offers(kind)}
        is_alike = mine.get("promo") == mine.get("trailer")
        for kind, offer in ({"both": mine["promo"]} if is_alike else mine).items():
            tables.setdefault(offer.heading, []).append(_row(name, kind, offer))
    head = "| Setting | Option | Job | Default | Meaning |\n|---|---|---|---|---|\n"
    parts = [f"## {heading}\n\n{head}{''.join(rows)}" for heading, rows in tables.items()]
    uses = (
        f"| `{use}` | {', '.join(f'`{name}`' for name in names)} |\n"
        for use, names in USES.items()
        if 0 < len(names) < len(Settings.model_fields)
    )
    few = "## Commands that take only a few\n\n| Command | Settings |\n|---|---|\n" + "".join(uses)
    return "\n".join([INTRODUCTION, *parts, few])


def keywords() -> str:
    shared, promo, trailer = map(_types, (Settings, PromoSettings, TrailerSettings))
    classes = [
        ("Options", "TypedDict", shared),
        ("PromoOptions", "Options", {k: v for k, v in promo.items() if k not in shared}),
        ("_TrailerOnly", "Options", {k: v for k, v in trailer.items() if k not in promo}),
        (
            "TrailerOptions",
            "_TrailerOnly",
            {k: v for k, v in trailer.items() if promo.get(k, v) != v},
        ),
        ("EitherOptions", "PromoOptions, _TrailerOnly", {}),
        ("SegmentOptions", "TypedDict", {name: promo[name] for name in USES["segment"]}),
        ("CutoutOptions", "TypedDict", {name: promo[name] for name in USES["cutout"]}),
        ("CurveOptions", "TypedDict", {name: promo[name] for name in USES["fit curve"]}),
    ]
    return KEYWORDS + "".join(
        f"\n\nclass {name}({base}, total=False):\n"
        + ("".join(f"    {k}: {typed} | None\n" for k, typed in fields.items()) or "    pass\n")
        for name, base, fields in classes
    )


def _row(name: str, job: str, offer: Offer) -> str:
    usage = f"{', '.join(offer.flags)} {offer.metavar}".strip() + " ..." * offer.repeats
    cells = [f"`{name}`", f"`{usage}`" if offer.flags else "", job, offer.default, offer.meaning]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def _types(model: type[Settings]) -> dict[str, str]:
    return {name: _union(field.annotation) for name, field in model.model_fields.items()}


def _union(annotation: Any) -> str:
    members = dict.fromkeys(_accepted(annotation))
    return " | ".join(m for m in members if not (m.startswith("Literal") and "str" in members))


def _accepted(annotation: Any) -> Iterator[str]:
    """What a caller may give for a type: its Python values, and text where people type them."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        yield f"Literal{list(parts)}".replace("'", '"')
    elif origin is dict:
        yield f"Mapping[str, {_union(parts[1])}]"
    elif origin is tuple and parts[1] is ...:
        one = _union(parts[0])
        yield f"Sequence[{one}]" if one.startswith("Literal") else f"{one} | Sequence[{one}]"
    elif origin is tuple:
        number = next(_accepted(parts[0]))
        yield from (f"tuple[{number}, {number}]", "str")
    elif origin:
        for part in parts[:1] if origin is Annotated else parts:
            yield from _accepted(part)
    else:
        yield from ACCEPTED.get(annotation, [annotation.__name__])


WRITERS = {"docs/settings.md": reference, "promovid/formats/keywords.py": keywords}

if __name__ == "__main__":
    for name, write in WRITERS.items():
        write_text(ROOT / name, write())
