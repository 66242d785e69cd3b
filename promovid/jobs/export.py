"""A saved plan as a timeline for an editor, or as a review page."""

import shlex
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from promovid import progress
from promovid.arrays import Floats
from promovid.errors import InputError, PromovidError
from promovid.files.atomic import write_text
from promovid.files.names import STORYBOARD_SUFFIXES
from promovid.files.validation import validated
from promovid.formats.plan import Plan
from promovid.formats.plan_file import load_plan
from promovid.jobs.guard import Guard
from promovid.planning.wundt import PRIOR, WundtCurve
from promovid.render.sources import check_sources

# The modules that each format needs, all from the extra `edit`.
FORMATS = {
    ".otio": ("opentimelineio",),
    ".edl": ("opentimelineio",),
    ".xml": ("opentimelineio", "otio_fcp_adapter"),
    ".html": (),
}


@dataclass(frozen=True)
class Exported:
    output: Path
    format: str
    not_carried: list[str]
    """What this plan has and the format has not."""


def export_plan(plan_file: Path | str, output: Path | str, *, force: bool = False) -> Exported:
    """Write a saved plan in the format that the suffix of `output` names."""
    path, output = Path(plan_file), Path(output)
    suffix = output.suffix.lower()
    if path.suffix.lower() in STORYBOARD_SUFFIXES:
        command = shlex.join(["promovid", "plan", str(path), "-o", str(path.with_suffix(".json"))])
        raise InputError(f"{path}: is a storyboard, and export takes a plan. First run: {command}")
    if suffix not in FORMATS:
        raise InputError(f"{output}: give -o a name that ends in .otio, .edl, .xml or .html.")
    if not all(map(find_spec, FORMATS[suffix])):
        raise InputError(
            f"{output}: timelines need OpenTimelineIO. "
            'Install it from your clone of promovid: pip install ".[edit]"'
        )
    plan = load_plan(path)
    Guard([path, *plan.sources()], plan.left_out(), typed=[output], force=force).check_names(
        [output]
    )
    check_sources(plan)
    text, lost = (_page(plan, path), []) if suffix == ".html" else _timeline(plan, path, suffix)
    write_text(output, text, replace=force)
    if lost:
        progress.notice(f"{output}: does not carry {'; '.join(lost)}.")
    return Exported(output, suffix[1:], lost)


def _timeline(plan: Plan, path: Path, suffix: str) -> tuple[str, list[str]]:
    from promovid.export.edl import edl_text
    from promovid.export.losses import losses
    from promovid.export.timeline import otio_text, xml_text
    from promovid.export.tracks import TIMECODE_RATES, tracks_of

    if suffix != ".otio" and plan.fps not in TIMECODE_RATES:
        raise InputError(
            f"{path}: {float(plan.fps):.5g} fps has no timecode, which {suffix} needs. "
            "Export .otio, or plan again with --fps 24, 25 or 30."
        )
    edit = tracks_of(plan, path.stem)
    for media in edit.media:
        if media.path.suffix.lower() == ".opus":
            progress.notice(
                f"{media.path}: is Opus, which many editors cannot read. Relink a WAV copy."
            )
    write = {".otio": otio_text, ".edl": edl_text, ".xml": xml_text}[suffix]
    return write(edit), losses(edit, suffix)


def _page(plan: Plan, path: Path) -> str:
    from promovid.analysis.music.features import analyse_music
    from promovid.export.review import review_page

    passages = plan.music.sourced_passages() if plan.music else []
    tracks = {track: analyse_music(track) for track in dict(passages)}
    return review_page(plan, path.stem, tracks=tracks, storyline=_storyline(plan, path))


def _storyline(plan: Plan, path: Path) -> tuple[list[Floats], WundtCurve] | None:
    if plan.notes.kind != "promo":
        return None
    from promovid.jobs.score import storyline_of

    model = plan.notes.model
    curve = validated(WundtCurve, model, origin=f"{path}: notes.model") if model else PRIOR
    try:
        runs = storyline_of(path)
    except PromovidError as error:  # a reviewer's machine may lack the image models
        progress.notice(f"the review page has no Wundt curve: {error}")
        return None
    return (runs, curve) if runs else None
