"""A plan or a storyboard as a timeline for an editor, or as a review page."""

import shlex
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from promovid import progress
from promovid.arrays import Floats
from promovid.errors import InputError, PromovidError
from promovid.files.atomic import write_text
from promovid.files.names import STORYBOARD_SUFFIXES
from promovid.files.validation import validated
from promovid.formats.plan import Plan
from promovid.formats.plan_file import load_plan, plan_text
from promovid.jobs.guard import Guard
from promovid.jobs.media_folder import check_folder, delivery, media_folder_of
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
    media: list[Path] = field(default_factory=list)
    """The movies, stems and subtitles in the folder beside a timeline."""


def export_plan(plan_file: Path | str, output: Path | str, *, force: bool = False) -> Exported:
    """Write a saved plan or a storyboard in the format that the suffix of `output` names."""
    path, output = Path(plan_file), Path(output)
    suffix = output.suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"{output}: give -o a name that ends in .otio, .edl, .xml or .html.")
    if not all(map(find_spec, FORMATS[suffix])):
        raise InputError(
            f"{output}: timelines need OpenTimelineIO. "
            'Install it from your clone of promovid: pip install ".[edit]"'
        )
    guard = Guard([path], typed=[output], force=force)
    guard.check_names([output])
    if suffix != ".html":
        check_folder(media_folder_of(output), force=force)
    plan = _designed(path) if path.suffix.lower() in STORYBOARD_SUFFIXES else load_plan(path)
    read = [path, *plan.sources(), *(plan.notes.settings.paths if plan.notes.settings else [])]
    guard = replace(guard, inputs=read, left_out=plan.left_out())
    guard.check_names([output])
    check_sources(plan)
    if suffix != ".html":
        return _hand_over(plan, path, output, guard)
    write_text(output, _page(plan, path), replace=force)
    return Exported(output, suffix[1:], [])


def _designed(storyboard: Path) -> Plan:
    from promovid.jobs.sources import kind_of
    from promovid.jobs.videos import prepare_job

    job = prepare_job(storyboard, kind_of(storyboard), {}, renders=False)
    if len(job.files) > 1:
        command = shlex.join(["promovid", "plan", str(storyboard), "-o", "plans"])
        raise InputError(
            f"{storyboard}: makes {len(job.files)} videos, and an export holds one. "
            f"Export each of the plans that this writes: {command}"
        )
    return job.make_plans()[0]


def _hand_over(plan: Plan, path: Path, output: Path, guard: Guard) -> Exported:
    from promovid.export.edl import edl_text
    from promovid.export.handover import MediaFolder, hand_over
    from promovid.export.losses import losses
    from promovid.export.media import TIMECODE_RATES
    from promovid.export.timeline import otio_text, xml_text

    suffix = output.suffix.lower()
    if suffix != ".otio" and plan.fps not in TIMECODE_RATES:
        raise InputError(
            f"{path}: {float(plan.fps):.5g} fps has no timecode, which {suffix} needs. "
            "Export .otio, or plan again with --fps 24, 25 or 30."
        )
    write = {".edl": edl_text, ".xml": xml_text}.get(suffix) or partial(
        otio_text, folder=output.parent
    )
    with delivery(output, guard) as parcel:
        folder = MediaFolder(media_folder_of(output), parcel.media, output.stem)
        edit = hand_over(plan, path.stem, folder, is_flat=suffix == ".edl")
        parcel.timeline.write_text(write(edit), encoding="utf-8", newline="")
        lost, media = losses(edit, suffix), list(parcel.destinations().values())
    if lost:
        progress.notice(f"{output}: does not carry {'; '.join(lost)}.")
    return Exported(output, suffix[1:], lost, media)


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
        with TemporaryDirectory() as folder:  # a storyboard's plan has no file yet
            saved = Path(folder, "plan.json")
            write_text(saved, plan_text(plan, saved.parent))
            runs = storyline_of(saved)
    except PromovidError as error:  # a reviewer's machine may lack the image models
        progress.notice(f"the review page has no Wundt curve: {error}")
        return None
    return (runs, curve) if runs else None
