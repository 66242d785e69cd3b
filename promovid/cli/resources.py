"""`promovid presets`, `looks` and `setup`."""

from pathlib import Path
from typing import Annotated

import typer

from promovid.cli import console
from promovid.cli.options import Json, Quiet


def presets(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    json: Json = False,
    quiet: Quiet = False,
) -> None:
    """List the presets and platforms, or print one preset to copy.

    Example: promovid presets clothing > mine.yaml
    """
    from promovid.files.documents import read_yaml
    from promovid.files.text import read_text
    from promovid.formats.platforms import platforms
    from promovid.formats.preset import find_preset
    from promovid.values import builtin_presets

    console.start(quiet=quiet)
    if name:
        path = find_preset(name, Path())
        console.print_json(read_yaml(path)) if json else print(read_text(path), end="")
        return
    listed = [{"name": key, **read_yaml(path)} for key, path in builtin_presets().items()]
    listed.sort(key=lambda preset: preset["kind"])
    places = [
        {"name": p.name, "aspect": str(p.aspect), "read": p.read, "source": p.source}
        for p in platforms().values()
    ]
    if json:
        console.print_json({"presets": listed, "platforms": places})
        return
    rows = [(preset["name"], preset["kind"], preset["description"]) for preset in listed]
    console.print_table(("preset", "kind", "description"), rows)
    print()
    console.print_table(
        ("platform", "aspect", "rules read", "source"), [[*p.values()] for p in places]
    )


def looks(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    json: Json = False,
    quiet: Quiet = False,
) -> None:
    """List the looks, or print one to copy.

    Example: promovid looks plain > mine.yaml
    """
    from promovid.files.text import read_text
    from promovid.formats.look import builtin_looks, find_look, load_look

    console.start(quiet=quiet)
    if name and json:
        console.print_json(load_look(name)[0].model_dump(mode="json"))
    elif name:
        print(read_text(find_look(name)), end="")
    else:
        known = {key: load_look(key)[0] for key in builtin_looks()}
        rows = [(key, look.job or "both", look.description) for key, look in known.items()]
        rows.sort(key=lambda row: row[1])
        listed = [dict(zip(("name", "job", "description"), row, strict=True)) for row in rows]
        heads = ("look", "job", "description")
        console.print_json({"looks": listed}) if json else console.print_table(heads, rows)


def setup(
    voice: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also fetch this synthetic voice. Repeat it for more."),
    ] = None,
    json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Fetch and prepare the models now, so that later runs need no network.

    Example: PROMOVID_MODELS=/srv/models promovid setup
    """
    from promovid.models import prepare_models
    from promovid.voice.store import check_voice, prepare_voice

    console.start(quiet=quiet)
    for name in voice or ():
        check_voice(name)
    # Voices first, so that a misspelt one is refused before the long downloads.
    voices = [path for name in voice or () for path in prepare_voice(name)]
    files = [*prepare_models(), *dict.fromkeys(voices)]
    console.print_json({"models": files}) if json else print(*files, sep="\n")
