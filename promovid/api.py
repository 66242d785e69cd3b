"""The functions that `import promovid` offers. Keyword settings are those of a preset."""

from pathlib import Path

from promovid.errors import InputError
from promovid.files.atomic import write_text
from promovid.formats.plan import Plan
from promovid.formats.plan_file import plan_text
from promovid.jobs.guard import Guard
from promovid.jobs.videos import Output, kind_of, plan_job, prepare_job

PathLike = Path | str


def make_promo(
    folder: PathLike,
    output: PathLike | None = None,
    *,
    save_plan: PathLike | None = None,
    force: bool = False,
    **settings: object,
) -> list[Output]:
    """Render a product's promo: one output for each platform, aspect and variant."""
    job = prepare_job(Path(folder), "promo", settings, output=output, save_plan=save_plan)
    return job.run(force=force)


def make_trailer(
    film: PathLike,
    output: PathLike | None = None,
    *,
    save_plan: PathLike | None = None,
    force: bool = False,
    **settings: object,
) -> list[Output]:
    """Render a film's trailer: one output for each platform, aspect and variant."""
    job = prepare_job(Path(film), "trailer", settings, output=output, save_plan=save_plan)
    return job.run(force=force)


def make_plans(source: PathLike, **settings: object) -> list[Plan]:
    """Plan a folder's promos or a film's trailers, and write nothing."""
    kind = kind_of(Path(source))
    if kind == "plan":
        raise InputError(f"{source}: is a plan already. Give a product folder or a film.")
    return prepare_job(Path(source), kind, settings, renders=False).make_plans()


def save_plan(plan: Plan, path: PathLike) -> None:
    """Write a plan, over any file but its own inputs and another plan that has been rated."""
    path = Path(path)
    Guard(plan.sources(), plan.left_out(), typed=[path], force=True).check([path], plan)
    write_text(path, plan_text(plan, path.parent))


def make_video(
    plan: Plan,
    output: PathLike,
    *,
    quality: str = "standard",
    poster: bool = False,
    force: bool = False,
) -> Output:
    """Render a plan."""
    job = plan_job(plan, {"quality": quality, "poster": poster}, output=output, name="video")
    return job.run(force=force)[0]
