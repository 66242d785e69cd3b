"""Product promos and film trailers, cut to music."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from promovid.api import make_plans as make_plans
    from promovid.api import make_promo as make_promo
    from promovid.api import make_trailer as make_trailer
    from promovid.api import make_video as make_video
    from promovid.api import save_plan as save_plan
    from promovid.api import save_storyboard as save_storyboard
    from promovid.api import score as score
    from promovid.batch import run_batch as run_batch
    from promovid.checks.report import check as check
    from promovid.errors import InputError as InputError
    from promovid.errors import PromovidError as PromovidError
    from promovid.formats.plan import Plan as Plan
    from promovid.formats.plan_file import load_plan as load_plan
    from promovid.jobs.cutout import cutout as cutout
    from promovid.jobs.export import export_plan as export_plan
    from promovid.jobs.fit import fit_attention as fit_attention
    from promovid.jobs.fit import fit_curve as fit_curve
    from promovid.jobs.fit import fit_taste as fit_taste
    from promovid.jobs.segment import segment as segment
    from promovid.models import prepare_models as prepare_models

__version__ = "0.6.0"

# Imported on first use, so that `promovid --help` does not wait for NumPy.
_HOMES = {
    "models": ("prepare_models",),
    "errors": ("InputError", "PromovidError"),
    "api": (
        "make_plans",
        "make_promo",
        "make_trailer",
        "make_video",
        "save_plan",
        "save_storyboard",
        "score",
    ),
    "batch": ("run_batch",),
    "jobs.cutout": ("cutout",),
    "jobs.export": ("export_plan",),
    "jobs.fit": ("fit_attention", "fit_curve", "fit_taste"),
    "jobs.segment": ("segment",),
    "formats.plan": ("Plan",),
    "formats.plan_file": ("load_plan",),
    "checks.report": ("check",),
}


def __dir__() -> list[str]:
    return ["__version__", *(name for names in _HOMES.values() for name in names)]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"promovid.{home}"), name)
    raise AttributeError(f"module 'promovid' has no attribute '{name}'")
