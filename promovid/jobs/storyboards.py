"""Writing a job's storyboards."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from promovid.errors import InputError
from promovid.files.atomic import write_text
from promovid.files.names import STORYBOARD_SUFFIXES, is_settings_name
from promovid.formats.storyboard_file import storyboard_text
from promovid.jobs.guard import Guard
from promovid.jobs.outputs import stems_of
from promovid.jobs.production import Made
from promovid.jobs.sources import kind_of, open_production


def write_storyboards(
    source: Path, output: Path, options: Mapping[str, Any], *, force: bool
) -> dict[Path, Made]:
    """One serves every frame. Variants, and platforms of another length, each get their own."""
    if output.suffix.lower() not in STORYBOARD_SUFFIXES or is_settings_name(output.name):
        raise InputError(f"{output}: give a storyboard a name such as story.yaml.")
    production = open_production(source, kind_of(source), options)
    firsts = [targets[0] for targets in production.served()]
    labels = [t.platform.name if t.platform and len(firsts) > 1 else "" for t in firsts]
    paths = [
        output.with_stem(s) for s in stems_of(output.stem, labels, production.settings.variants)
    ]
    Guard(production.inputs, list(production.listing.passed_over), paths, force=force).check_names(
        paths
    )
    made = production.make()
    written = dict(
        zip(paths, (variant for target in firsts for variant in made[target]), strict=True)
    )
    for path, variant in written.items():
        write_text(path, storyboard_text(variant.storyboard, path), replace=force)
    return written
