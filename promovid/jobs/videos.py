"""A job from start to finish: name its files, refuse early, plan, and render."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from promovid import progress
from promovid.errors import InputError
from promovid.files.atomic import write_text
from promovid.files.digest import file_digest
from promovid.files.names import FOLDER_FILES
from promovid.formats.plan import Fingerprint, Plan
from promovid.formats.plan_file import load_plan, plan_text
from promovid.formats.preset import Request, gather, parse_settings, stacked
from promovid.formats.settings import ONLY_FOR, Settings
from promovid.jobs.guard import Guard
from promovid.jobs.outputs import Files, name_files
from promovid.media.folder import Listing
from promovid.media.fonts import check_glyphs, find_font
from promovid.planning.target import Target
from promovid.render.video import render_plan, render_poster
from promovid.values import BUILTIN_MUSIC

Kind = Literal["promo", "trailer", "plan"]

# All else is decided in a saved plan already.
RENDER_OPTIONS = ("quality", "poster")


@dataclass(frozen=True)
class Output:
    plan: Plan
    files: Files


@dataclass(frozen=True)
class Job:
    """Everything about a job that is known without analysing anything."""

    kind: Kind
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
        outputs = [Output(*pair) for pair in zip(self.make_plans(), self.files, strict=True)]
        for output in outputs:
            guard.check(output.files.paths, output.plan)
        return outputs

    def write(self, plan: Plan, files: Files, *, replace: bool, home: Path | None = None) -> None:
        """`home` is the folder to which the files will be moved, if they are."""
        if files.video:
            render_plan(plan, files.video, quality=self.settings.quality, replace=replace)
        if files.poster:
            render_poster(plan, files.poster, replace=replace)
        if files.plan:
            write_text(files.plan, plan_text(plan, home or files.plan.parent), replace=replace)

    def list_for_rating(self) -> None:
        if self.ratings_sheet:
            from promovid.jobs.ratings_sheet import write_ratings_sheet

            write_ratings_sheet(self.ratings_sheet, [f.plan for f in self.files if f.plan])


def kind_of(source: Path) -> Kind:
    """A folder or a photo makes a promo, a JSON file is a plan, and any other file is a film."""
    from promovid.media.stills import is_still

    if not source.exists():
        raise InputError(f"{source}: no such file or folder. Check the path.")
    if source.is_file() and source.suffix.lower() == ".json":
        return "plan"
    return "promo" if source.is_dir() or is_still(source) else "trailer"


def prepare_job(
    source: Path,
    kind: Kind,
    options: Mapping[str, Any],
    *,
    output: Path | str | None = None,
    name: str | None = None,
    renders: bool = True,
    save_plan: Path | str | None = None,
    only: Sequence[Path] = (),
    shared: Sequence[Path] = (),
) -> Job:
    """`options` are settings, with None for those not given; `name` replaces the source's.

    `only` narrows a folder to some of its files: a promo's footage, or a trailer's one film.
    `shared` are the promovid.yaml files above a batch's job.
    """
    if kind == "plan":
        plan, name = load_plan(source), name or source.stem
        return plan_job(plan, options, output=output, name=name, path=source, shared=shared)
    request = gather(source, kind, options, shared=shared)
    settings = request.settings
    _notice_unread(source, kind, request)
    if kind == "promo":
        targets, listing, plan_all = _prepare_promo(source, request, only)
    else:
        targets, listing, plan_all = _prepare_trailer(only[0] if only else source, request)
    font = find_font(settings.font)
    words = [settings.title, settings.price, settings.cta, *settings.points, *settings.cards]
    check_glyphs([*words, *settings.captions.values()], font)
    name = name or _name(source) + ("-trailer" if kind == "trailer" else "")
    numbers = [f"v{n + 1}" for n in range(settings.variants)] if settings.variants > 1 else [""]
    stems = ["-".join(filter(None, (name, t.label, number))) for t in targets for number in numbers]
    is_rated = renders and kind == "promo" and settings.variants > 1
    files = name_files(
        stems,
        output,
        renders=renders,
        save_plan=save_plan,
        plans_beside=is_rated,
        poster=settings.poster,
    )
    read = [
        *listing.pictures,
        *listing.tracks,
        *request.files,
        *settings.paths,
        *filter(None, [font]),
    ]
    guard = Guard(list(dict.fromkeys(read)), list(listing.passed_over), _typed(output, save_plan))
    sheet = files[0].paths[0].with_name(f"{name}-ratings.csv") if is_rated else None

    def make_plans() -> list[Plan]:
        return [_sealed(plan, font, settings) for variants in plan_all() for plan in variants]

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
                "plan is decided already. Edit the plan, or plan again from its source."
            )
    settings = stacked(shared).overlaid(parse_settings(options, folder=Path(), origin=""))
    files = name_files(
        [name], output, renders=True, save_plan=None, plans_beside=False, poster=settings.poster
    )
    read = [*filter(None, [path]), *plan.sources(), *shared]
    return Job(
        "plan", settings, Guard(read, plan.left_out(), _typed(output)), files, lambda: [plan]
    )


def _typed(*outputs: Path | str | None) -> list[Path]:
    return [Path(output) for output in outputs if output]


def _notice_unread(source: Path, kind: str, request: Request) -> None:
    for other, names in ONLY_FOR.items():
        for name in names if other != kind else ():
            if name in request.given:
                progress.notice(f"{name} has no effect on a {kind}: it is a setting for {other}s.")
    for name in ("bpm", "music_start") if request.options.music == "none" else ():
        if name in request.options.model_fields_set:
            progress.notice(f"{name} has no effect without music.")
    beside = [source.with_name(name) for name in FOLDER_FILES] if source.is_file() else []
    for path in beside:
        if path.is_file() and not any(path.samefile(read) for read in request.files):
            progress.notice(f"{path}: is not read for one file. To use it, add --preset {path}.")


_Prepared = tuple[list[Target], Listing, Callable[[], list[list[Plan]]]]


def _prepare_promo(source: Path, request: Request, only: Sequence[Path]) -> _Prepared:
    from promovid.jobs.product import list_product
    from promovid.jobs.promo import plan_promos, promo_targets

    targets, settings = promo_targets(request), request.settings
    # A folder's own excludes may name files that a pattern has not chosen.
    optional = (
        {*settings.exclude} - {*request.options.exclude} if only else request.inherited_excludes
    )
    listing = list_product(source, settings, only, optional=optional)
    return targets, listing, lambda: plan_promos(source, listing, request, targets).plans


def _prepare_trailer(film: Path, request: Request) -> _Prepared:
    from promovid.jobs.trailer import plan_trailers, trailer_targets

    if film.is_dir():
        raise InputError(f"{film}: is a folder. Give a film, or use 'promovid render' for a promo.")
    targets = trailer_targets(film, request)
    return targets, Listing([film]), lambda: plan_trailers(film, request, targets)


def _name(source: Path) -> str:
    if not source.is_dir():
        return source.stem
    return source.name if source.name not in ("", "..") else source.resolve().name or "promo"


def _sealed(plan: Plan, font: Path | None, settings: Settings) -> Plan:
    """With its font, and with what its files held, so that a later change is noticed."""
    plan = plan.model_copy(update={"font": font if plan.texts else None})
    own = [path for path in plan.sources() if path.parent != BUILTIN_MUSIC]
    brand = (settings.music, settings.default_music, settings.logo, font)
    places = {path: str(path) for path in brand if isinstance(path, Path) and path.is_absolute()}
    prints = tuple(Fingerprint(source=p, digest=file_digest(p), place=places.get(p)) for p in own)
    return plan.model_copy(update={"fingerprints": prints})
