"""The features of a folder's items or a film's shots, and the score of a plan."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid.analysis.film.shots import find_shots
from promovid.analysis.picture.items import Item, analyse_file, item_at
from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.files.validation import validated
from promovid.formats.plan import Clip, Plan
from promovid.formats.plan_file import load_plan
from promovid.formats.preset import Request, gather
from promovid.formats.settings import PromoSettings, TrailerSettings
from promovid.jobs.models import load_curve, with_taste
from promovid.jobs.promo import PromoProduction
from promovid.jobs.sources import kind_of, open_production
from promovid.planning.storyline import Sight, clip_sights, topic_runs
from promovid.planning.topics import find_topics
from promovid.planning.wundt import WundtCurve, storyline_score

# Longer videos are not promos, and each shot costs model calls.
MAX_RATED_SHOTS = 120


@dataclass(frozen=True)
class Scored:
    """A photo, a window of a clip, a film's shot or a plan's clip. Scores run from 0 to 1."""

    source: Path | None
    start: float | None = None
    end: float | None = None
    aesthetics: float | None = None
    arousal: float | None = None
    dissimilarity: float | None = None
    topic: int | None = None
    loss: float | None = None
    chosen: bool | None = None
    why: str | None = None


@dataclass(frozen=True)
class Scores:
    items: list[Scored]
    score: float | None = None
    """A promo's persuasiveness; for a folder, that of the plan that the settings give."""
    loss: float | None = None
    """A trailer's loss of attention."""
    passed_over: tuple[Scored, ...] = ()
    """Files that are not footage, and were not analysed."""


def score(source: Path | str, **settings: object) -> Scores:
    path = Path(source)
    kind = kind_of(path)
    if kind == "trailer":
        return _score_film(path, gather(path, kind, settings))
    if kind == "plan":
        return _score_plan(load_plan(path), path, gather(path, "promo", settings).settings)
    production = open_production(path, kind, settings)
    del production.targets[1:]
    ((best, *_),) = production.make().values()
    if kind == "promo" and isinstance(production, PromoProduction):
        return _score_folder(production, best.plan)
    return _score_plan(best.plan, path, production.settings)


def storyline_of(path: Path, settings: PromoSettings | None = None) -> list[Floats]:
    """The topic runs of a plan file, or of any finished video, for `storyline_score`."""
    settings = settings or PromoSettings()
    if kind_of(path) == "plan":
        return topic_runs([sight for _, sight in _sights(load_plan(path), settings)])
    shots = list(find_shots(path).shots)
    if not 0 < len(shots) <= MAX_RATED_SHOTS:
        raise InputError(f"{path}: has {len(shots)} shots, and a promo has 1 to {MAX_RATED_SHOTS}.")
    items = with_taste(analyse_file(path, shots), settings)
    topics = find_topics(items, settings.topics)
    return topic_runs([Sight(item, topics[item]) for item in items])


def _score_folder(production: PromoProduction, plan: Plan) -> Scores:
    items = production.product.items
    topics = production.planner(production.settings, production.targets[0]).topics
    by_source: dict[Path | None, list[Item]] = {}
    for item in items:
        by_source.setdefault(item.source, []).append(item)
    shown = {
        item_at(by_source[c.source], c.source_start): c.why
        for c in reversed(plan.clips)
        if c.source in by_source
    }
    dropped = {(entry.source, entry.start): entry.why for entry in plan.notes.dropped}
    rows = []
    for item in items:
        start, end = (
            (round(t, 3) for t in item.features.window) if item.features.window else (None, None)
        )
        why = shown.get(item) or dropped.get((item.source, start))
        chosen = (item.source, start) not in dropped
        merits = item.features.aesthetics, item.features.arousal
        topic = topics[item]
        rows.append(
            Scored(
                item.source,
                start,
                end,
                *merits,
                topic=topic,
                chosen=chosen,
                why=why,
            )
        )
    passed_over = (Scored(path, why=why) for path, why in production.product.passed_over.items())
    return Scores(rows, plan.notes.score, passed_over=tuple(passed_over))


def _score_plan(plan: Plan, path: Path, settings: PromoSettings) -> Scores:
    if plan.notes.kind == "trailer":
        rows = [
            Scored(
                c.source,
                c.source_start,
                c.source_start + plan.seconds(c.frames),
                loss=c.loss,
                why=c.why,
            )
            for c in plan.clips
        ]
        losses = [clip.loss for clip in plan.clips if clip.loss is not None]
        return Scores(rows, loss=sum(losses) if losses else None)
    curve = load_curve(settings)
    if plan.notes.model and not settings.curve:
        curve = validated(WundtCurve, plan.notes.model, origin=f"{path}: notes.model")
    sights = _sights(plan, settings)
    runs = topic_runs([sight for _, sight in sights])
    rows = []
    for (clip, sight), (novelty, *merits) in zip(
        sights, np.vstack([np.empty((0, 3)), *runs]).tolist(), strict=True
    ):
        times = (clip.source_start, clip.source_start + plan.seconds(clip.frames))
        start, end = times if sight.item.features.window else (None, None)
        rows.append(
            Scored(
                clip.source, start, end, merits[0], merits[1], novelty, sight.topic, why=clip.why
            )
        )
    return Scores(rows, round(storyline_score(runs, curve), 4))


def _score_film(film: Path, request: Request[TrailerSettings]) -> Scores:
    from promovid.jobs.trailer_score import score_film

    return Scores(
        [
            Scored(
                film,
                shot.start,
                shot.end,
                shot.aesthetics,
                shot.arousal,
                loss=shot.loss,
                why=shot.barred,
            )
            for shot in score_film(film, request)
        ]
    )


def _sights(plan: Plan, settings: PromoSettings) -> list[tuple[Clip, Sight]]:
    sources = {clip.source for clip in plan.clips if clip.source}
    items = {source: with_taste(analyse_file(source), settings) for source in sources}
    return clip_sights(plan, items, settings.topics)
