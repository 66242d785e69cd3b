"""A job from start to finish: name its files, refuse early, plan, and render."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from promovid.errors import InputError
from promovid.files.atomic import claim_output
from promovid.files.digest import file_digest
from promovid.jobs.outputs import Files, name_files
from promovid.plan import Fingerprint, Plan
from promovid.plan_file import load_plan, save_plan
from promovid.planning.target import Target
from promovid.preset import Request, gather, parse_settings
from promovid.render.fonts import check_glyphs, find_font
from promovid.render.video import render_plan, render_poster
from promovid.settings import Settings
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
    inputs: list[Path]
    """Every file that the job may read."""
    files: list[Files]
    make_plans: Callable[[], list[Plan]]
    """Gives one plan for each entry of `files`."""
    ratings_sheet: Path | None = None

    def run(self, *, force: bool = False) -> list[Output]:
        for path in (path for files in self.files for path in files.paths):
            claim_output(path, force=force, inputs=self.inputs)
        plans = self.make_plans()
        self.spare_rated(plans)
        outputs = [Output(*pair) for pair in zip(plans, self.files, strict=True)]
        for output in outputs:
            plan, files = output.plan, output.files
            if files.video:
                render_plan(plan, files.video, quality=self.settings.quality, replace=force)
            if files.poster:
                render_poster(plan, files.poster)
            if files.plan:
                save_plan(plan, files.plan)
        if self.ratings_sheet:
            from promovid.jobs.ratings_sheet import write_ratings_sheet

            write_ratings_sheet(self.ratings_sheet, [f.plan for f in self.files if f.plan])
        return outputs

    def spare_rated(self, plans: Sequence[Plan]) -> None:
        if self.ratings_sheet and self.ratings_sheet.exists():
            from promovid.jobs.ratings_sheet import spare_rated_plans

            named = zip(self.files, plans, strict=True)
            spare_rated_plans(self.ratings_sheet, {f.plan: plan for f, plan in named if f.plan})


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
) -> Job:
    """`options` are settings, with None for those not given; `name` replaces the source's.

    `only` narrows a folder to some of its files: a promo's footage, or a trailer's one film.
    """
    if kind == "plan":
        return plan_job(
            load_plan(source), options, output=output, name=name or source.stem, path=source
        )
    request = gather(source, kind, options)
    settings = request.settings
    if kind == "promo":
        targets, footage, plan_all = _prepare_promo(source, request, only)
    else:
        targets, footage, plan_all = _prepare_trailer(only[0] if only else source, request)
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
    named = [v for _, value in settings for v in (value if isinstance(value, tuple) else [value])]
    inputs = [
        *footage,
        *request.files,
        *(path for path in (*named, font) if isinstance(path, Path)),
    ]
    sheet = files[0].paths[0].with_name(f"{name}-ratings.csv") if is_rated else None

    def make_plans() -> list[Plan]:
        return [_sealed(plan, font) for variants in plan_all() for plan in variants]

    return Job(kind, settings, list(dict.fromkeys(inputs)), files, make_plans, sheet)


def plan_job(
    plan: Plan,
    options: Mapping[str, Any],
    *,
    output: Path | str | None,
    name: str,
    path: Path | None = None,
) -> Job:
    for key, value in options.items():
        if value is not None and key not in RENDER_OPTIONS:
            raise InputError(
                f"{path or 'the plan'}: --{key.replace('_', '-')} changes planning, and a saved "
                "plan is decided already. Edit the plan, or plan again from its source."
            )
    settings = parse_settings(options, folder=Path(), origin="")
    files = name_files(
        [name], output, renders=True, save_plan=None, plans_beside=False, poster=settings.poster
    )
    return Job(
        "plan", settings, [*([path] if path else []), *plan.sources()], files, lambda: [plan]
    )


_Prepared = tuple[list[Target], list[Path], Callable[[], list[list[Plan]]]]


def _prepare_promo(source: Path, request: Request, only: Sequence[Path]) -> _Prepared:
    from promovid.jobs.product import list_product
    from promovid.jobs.promo import plan_promos, promo_targets

    targets, listing = promo_targets(request), list_product(source, request.settings, only)
    return targets, listing.inputs, lambda: plan_promos(source, listing, request, targets).plans


def _prepare_trailer(film: Path, request: Request) -> _Prepared:
    from promovid.jobs.trailer import plan_trailers, trailer_targets

    if film.is_dir():
        raise InputError(f"{film}: is a folder. Give a film, or use 'promovid render' for a promo.")
    targets = trailer_targets(film, request)
    return targets, [film], lambda: plan_trailers(film, request, targets)


def _name(source: Path) -> str:
    if not source.is_dir():
        return source.stem
    return source.name if source.name not in ("", "..") else source.resolve().name or "promo"


def _sealed(plan: Plan, font: Path | None) -> Plan:
    """With its font, and with what its files held, so that a later change is noticed."""
    plan = plan.model_copy(update={"font": font if plan.texts else None})
    own = [path for path in plan.sources() if path.parent != BUILTIN_MUSIC]
    prints = tuple(Fingerprint(source=path, digest=file_digest(path)) for path in own)
    return plan.model_copy(update={"fingerprints": prints})
