"""A job from start to finish: name its files, refuse early, plan, and render."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from promovid import progress
from promovid.errors import InputError
from promovid.export.subtitles import srt_text
from promovid.files.atomic import write_text
from promovid.formats.plan import Plan
from promovid.formats.plan_file import load_plan, plan_text
from promovid.formats.preset import parse_settings, stacked
from promovid.formats.settings import Kind, PromoSettings, Settings
from promovid.jobs.guard import Guard
from promovid.jobs.outputs import SUBTITLES, Files, name_files, stems_of
from promovid.jobs.sources import SourceKind, open_production
from promovid.render.video import render_plan, render_poster

# All else is decided in a saved plan already.
RENDER_OPTIONS = ("quality", "poster")


@dataclass(frozen=True)
class Output:
    plan: Plan
    files: Files


@dataclass(frozen=True)
class Job:
    """Everything about a job that is known without analysing anything."""

    kind: SourceKind
    settings: Settings
    guard: Guard
    """Knows every file that the job may read, and those that it leaves out."""
    files: list[Files]
    make_plans: Callable[[], list[Plan]]
    """Gives one plan for each entry of `files`."""
    ratings_sheet: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for files in self.files for path in files.paths]

    def run(self, *, force: bool = False) -> list[Output]:
        outputs = self.planned(replace(self.guard, force=force))
        for output in outputs:
            self.write(output.plan, output.files, replace=force)
        self.list_for_rating()
        return outputs

    def planned(self, guard: Guard) -> list[Output]:
        """Each plan with its files, all of which `guard` allows."""
        guard.check_names(self.paths)
        outputs = [_output(*pair) for pair in zip(self.make_plans(), self.files, strict=True)]
        for output in outputs:
            guard.check(output.files.paths, output.plan)
        return outputs

    def write(self, plan: Plan, files: Files, *, replace: bool, home: Path | None = None) -> None:
        """`home` is the folder to which the files will be moved, if they are."""
        if files.video:
            render_plan(plan, files.video, quality=self.settings.quality, replace=replace)
        if files.subtitles:
            write_text(files.subtitles, srt_text(plan), replace=replace)
        elif files.video and (stale := files.video.with_suffix(SUBTITLES)).exists():
            progress.notice(f"{stale}: is left as it was, though {files.video.name} has no speech.")
        if files.poster:
            render_poster(plan, files.poster, replace=replace)
        if files.plan:
            write_text(files.plan, plan_text(plan, home or files.plan.parent), replace=replace)

    def list_for_rating(self) -> None:
        if self.ratings_sheet:
            from promovid.jobs.ratings_sheet import write_ratings_sheet

            write_ratings_sheet(self.ratings_sheet, [f.plan for f in self.files if f.plan])


def prepare_job(
    source: Path,
    kind: SourceKind,
    options: Mapping[str, Any],
    *,
    output: Path | str | None = None,
    name: str | None = None,
    renders: bool = True,
    save_plan: Path | str | None = None,
    only: Sequence[Path] = (),
    shared: Sequence[Path] = (),
    expected: Kind | None = None,
) -> Job:
    """`options` are settings, with None for those not given; `name` replaces the source's."""
    if kind == "plan" and renders:
        plan, name = load_plan(source), name or source.stem
        return plan_job(plan, options, output=output, name=name, path=source, shared=shared)
    production = open_production(source, kind, options, only=only, shared=shared, expected=expected)
    settings = production.settings
    name = name or _name(source) + ("-trailer" if kind == "trailer" else "")
    stems = stems_of(name, [target.label for target in production.targets], settings.variants)
    is_rated = renders and isinstance(settings, PromoSettings) and settings.variants > 1
    files = name_files(
        stems,
        output,
        renders=renders,
        save_plan=save_plan,
        plans_beside=is_rated,
        poster=settings.poster,
    )
    guard = Guard(
        production.inputs, list(production.listing.passed_over), _typed(output, save_plan)
    )
    sheet = files[0].paths[0].with_name(f"{name}-ratings.csv") if is_rated else None

    def make_plans() -> list[Plan]:
        return [made.plan for variants in production.make().values() for made in variants]

    return Job(kind, settings, guard, files, make_plans, sheet)


def plan_job(
    plan: Plan,
    options: Mapping[str, Any],
    *,
    output: Path | str | None,
    name: str,
    path: Path | None = None,
    shared: Sequence[Path] = (),
) -> Job:
    for key, value in options.items():
        if value is not None and key not in RENDER_OPTIONS:
            raise InputError(
                f"{path or 'the plan'}: --{key.replace('_', '-')} changes planning, and a saved "
                "plan is decided already. Edit the plan, or give its source and --keep with it."
            )
    settings = stacked(shared).overlaid(parse_settings(options, None, folder=Path(), origin=""))
    files = name_files(
        [name], output, renders=True, save_plan=None, plans_beside=False, poster=settings.poster
    )
    read = [*filter(None, [path]), *plan.sources(), *shared]
    read += plan.notes.settings.paths if plan.notes.settings else []  # such as the film's subtitles
    return Job(
        "plan", settings, Guard(read, plan.left_out(), _typed(output)), files, lambda: [plan]
    )


def _output(plan: Plan, files: Files) -> Output:
    if files.video and plan.spoken_words():
        files = replace(files, subtitles=files.video.with_suffix(SUBTITLES))
    return Output(plan, files)


def _typed(*outputs: Path | str | None) -> list[Path]:
    return [Path(output) for output in outputs if output]


def _name(source: Path) -> str:
    if not source.is_dir():
        return source.stem
    return source.name if source.name not in ("", "..") else source.resolve().name or "promo"
