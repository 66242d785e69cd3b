"""The functions that `import promovid` offers. Keyword settings are those of a preset."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from promovid.errors import InputError
from promovid.files.atomic import write_text
from promovid.files.names import STORYBOARD_SUFFIXES
from promovid.formats.keywords import EitherOptions, Options, PromoOptions, TrailerOptions
from promovid.formats.plan import Plan
from promovid.formats.plan_file import plan_text, revalidated
from promovid.formats.settings import Kind, check_use
from promovid.jobs.guard import Guard
from promovid.jobs.sources import kind_of
from promovid.jobs.videos import Job, Output, plan_job, prepare_job

if TYPE_CHECKING:
    from promovid.jobs.scores import Scores

PathLike = Path | str


def make_promo(
    folder: PathLike,
    output: PathLike | None = None,
    *,
    save_plan: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[PromoOptions],
) -> list[Output]:
    """Render a product or its storyboard: one output for each platform, aspect and variant."""
    return _job(Path(folder), "promo", settings, output, save_plan).run(force=force)


def make_trailer(
    film: PathLike,
    output: PathLike | None = None,
    *,
    save_plan: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[TrailerOptions],
) -> list[Output]:
    """Render a film's trailer or its storyboard, as `make_promo` does."""
    return _job(Path(film), "trailer", settings, output, save_plan).run(force=force)


def make_plans(source: PathLike, **settings: Unpack[EitherOptions]) -> list[Plan]:
    """Plan a folder's promos, a film's trailers or a storyboard, and write nothing."""
    return prepare_job(Path(source), kind_of(Path(source)), settings, renders=False).make_plans()


def save_storyboard(
    source: PathLike, output: PathLike, *, force: bool = False, **settings: Unpack[EitherOptions]
) -> list[Path]:
    """Plan a folder or a film, and write its storyboard. Each variant has one."""
    from promovid.jobs.storyboards import write_storyboards

    return list(write_storyboards(Path(source), Path(output), settings, force=force))


def save_plan(plan: Plan, path: PathLike) -> None:
    """Write a plan, over any file but its own inputs and another plan that has been rated."""
    plan, path = revalidated(plan), Path(path)
    if path.suffix.lower() in STORYBOARD_SUFFIXES:
        raise InputError(f"{path}: is a storyboard's name. Give a plan one that ends in .json.")
    Guard(plan.sources(), plan.left_out(), typed=[path], force=True).check([path], plan)
    write_text(path, plan_text(plan, path.parent))


def make_video(
    plan: Plan,
    output: PathLike,
    *,
    quality: Literal["draft", "standard", "high"] = "standard",
    poster: bool = False,
    force: bool = False,
) -> Output:
    """Render a plan."""
    settings = {"quality": quality, "poster": poster}
    return plan_job(revalidated(plan), settings, output=output, name="video").run(force=force)[0]


def score(
    source: PathLike, *, find: str | float | None = None, **settings: Unpack[EitherOptions]
) -> Scores:
    """The features of a folder's items or a film's shots, or the score of a plan.

    With `find`, only those that match a description or the character at a time, best first.
    """
    from promovid.jobs import score as job

    uses = {"trailer": "score FILM", "plan": "score PLAN"}
    check_use(settings, uses.get(kind_of(Path(source)), "score"))
    return job.score(source, find=find, **settings)


def _job(
    source: Path, kind: Kind, settings: Options, output: PathLike | None, save_plan: PathLike | None
) -> Job:
    found: Literal[Kind, "storyboard"] = "storyboard" if kind_of(source) == "storyboard" else kind
    return prepare_job(source, found, settings, output=output, save_plan=save_plan, expected=kind)
