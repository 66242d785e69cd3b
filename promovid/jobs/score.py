"""The features of a folder's items or a film's shots, and the score of a plan."""

from pathlib import Path

import numpy as np

from promovid.analysis.film.shots import find_shots
from promovid.analysis.picture.items import analyse_file, item_at
from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.files.validation import validated
from promovid.formats.plan import Clip, Plan
from promovid.formats.plan_file import load_plan
from promovid.formats.preset import gather
from promovid.formats.settings import PromoSettings
from promovid.jobs.find import find_matches
from promovid.jobs.models import load_curve, with_taste
from promovid.jobs.promo import PromoProduction
from promovid.jobs.scores import Scored, Scores
from promovid.jobs.sources import kind_of, open_production
from promovid.planning.storyline import Sight, clip_sights, topic_runs
from promovid.planning.topics import find_topics
from promovid.planning.wundt import WundtCurve, storyline_score

# Longer videos are not promos, and each shot costs model calls.
MAX_RATED_SHOTS = 120


def score(source: Path | str, *, find: str | float | None = None, **settings: object) -> Scores:
    path = Path(source)
    if find is not None:
        return Scores(find_matches(path, str(find), settings))
    kind = kind_of(path)
    if kind == "trailer":
        from promovid.jobs.trailer_score import score_film

        return Scores(score_film(path, gather(path, kind, settings).settings))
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
    shown = {
        item_at(production.items[picture.source], picture.source_start): clip.why
        for depth in (slice(1, None), slice(1))  # a shot of its own says more
        for clip in reversed(plan.clips)
        for picture in clip.pictures[depth]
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
        rows.append(
            Scored(item.source, start, end, *merits, topic=topics[item], chosen=chosen, why=why)
        )
    passed_over = (Scored(path, why=why) for path, why in production.product.passed_over.items())
    return Scores(rows, plan.notes.score, passed_over=tuple(passed_over))


def _score_plan(plan: Plan, path: Path, settings: PromoSettings) -> Scores:
    if plan.notes.kind == "trailer":
        rows = [Scored(c.source, *_times(c, plan), loss=c.loss, why=c.why) for c in plan.clips]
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
        start, end = _times(clip, plan) if sight.item.features.window else (None, None)
        rows.append(
            Scored(
                clip.source, start, end, merits[0], merits[1], novelty, sight.topic, why=clip.why
            )
        )
    return Scores(rows, round(storyline_score(runs, curve), 4))


def _times(clip: Clip, plan: Plan) -> tuple[float, float]:
    return clip.source_start, clip.source_start + plan.seconds(clip.frames)


def _sights(plan: Plan, settings: PromoSettings) -> list[tuple[Clip, Sight]]:
    sources = {clip.source for clip in plan.clips if clip.source}
    items = {source: with_taste(analyse_file(source), settings) for source in sources}
    return clip_sights(plan, items, settings.topics)
