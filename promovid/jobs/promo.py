"""Planning a promo: list the folder, analyse it beside the music, and call the planner."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path

from promovid import progress
from promovid.analysis.music.features import analyse_music
from promovid.analysis.picture.items import Item, find_subjects
from promovid.errors import InputError
from promovid.formats.plan import Dropped, Plan
from promovid.formats.preset import Request
from promovid.formats.settings import Settings
from promovid.jobs.logo import read_mark
from promovid.jobs.models import load_curve
from promovid.jobs.music import music_path
from promovid.jobs.notices import notice_enlargements, notice_unused_backdrop
from promovid.jobs.product import Product, read_product, worker_pool
from promovid.lettering import count_lines
from promovid.media.folder import Listing
from promovid.media.fonts import find_font
from promovid.planning.promo.casting import Cast, cast_items
from promovid.planning.promo.choices import read_choices
from promovid.planning.promo.planner import plan_variants, shortlist
from promovid.planning.promo.stock import Stock
from promovid.planning.promo.supply import Brief
from promovid.planning.target import Target, targets
from promovid.planning.topics import find_topics

DEFAULT_SIZE, DEFAULT_FPS = (1080, 1920), Fraction(30)


@dataclass(frozen=True)
class Promos:
    product: Product
    topics: dict[Item, int]
    plans: list[list[Plan]]
    """For each target, its variants, best first."""


def promo_targets(request: Request) -> list[Target]:
    return targets(request, size=DEFAULT_SIZE, fps=DEFAULT_FPS)


def plan_promos(source: Path, listing: Listing, request: Request, wanted: list[Target]) -> Promos:
    settings = request.settings
    curve, mark = load_curve(settings), read_mark(settings.logo)
    track = music_path(settings, listing.tracks)
    with worker_pool() as background:
        listening = background.submit(analyse_music, track, bpm=settings.bpm) if track else None
        product = read_product(source, listing, settings)
        music = listening.result() if listening else None
    choices = read_choices(product.items, product.folder, settings)
    cast = (
        Cast(product.items) if settings.storyline == "paper" else cast_items(product.items, choices)
    )
    topics = find_topics(cast.items, settings.topics, others=product.items)
    slots = math.ceil(max(target.seconds for target in wanted) / settings.shot_seconds)
    cast = shortlist(cast, topics, choices, slots)
    recolours = [item for group in cast.colourways.values() for item in group[1:]]
    subjects = find_subjects([*cast.items, *recolours])
    subjects |= {
        item: subjects[leader] for leader, group in cast.colourways.items() for item in group
    }
    passed_over = tuple(Dropped(source=path, why=why) for path, why in product.passed_over.items())
    counter = partial(count_lines, font=find_font(settings.font))
    plans = []
    for target in wanted:
        stock = Stock(subjects, topics, choices, target)
        brief = Brief(cast, stock, choices, music, _allowed(request, target), curve, mark, counter)
        variants = plan_variants(brief, track=track, everything=product.items)
        plans.append([_noting(plan, passed_over) for plan in variants])
    notice_unused_backdrop(settings, product.items)
    notice_enlargements((plan for variants in plans for plan in variants), product.items)
    return Promos(product, topics, plans)


def _allowed(request: Request, target: Target) -> Settings:
    settings, platform = request.settings, target.platform
    if not (platform and platform.offers_banned and settings.price):
        return settings
    if request.options.price:
        raise InputError(f"{platform.name} allows no prices. Leave --price out.")
    progress.notice(f"{platform.name} allows no prices, so the price is left out.")
    return settings.model_copy(update={"price": None})


def _noting(plan: Plan, dropped: tuple[Dropped, ...]) -> Plan:
    notes = plan.notes.model_copy(update={"dropped": plan.notes.dropped + dropped})
    return plan.model_copy(update={"notes": notes})
