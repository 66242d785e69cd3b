"""The features of a folder's items or a film's shots, and the score of a plan."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid.analysis.film.shots import find_shots
from promovid.analysis.picture.items import Item, analyse_file
from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.files.validation import validated
from promovid.formats.plan import Clip, Plan
from promovid.formats.plan_file import load_plan
from promovid.formats.preset import Request, gather
from promovid.formats.settings import Settings
from promovid.jobs.models import load_curve, with_taste
from promovid.jobs.product import list_product
from promovid.jobs.promo import plan_promos, promo_targets
from promovid.jobs.videos import kind_of
from promovid.planning.storyline import Sight, topic_runs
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
    request = gather(path, "promo", settings)
    return _score_plan(path, request.settings) if kind == "plan" else _score_folder(path, request)


def storyline_of(path: Path, settings: Settings | None = None) -> list[Floats]:
    """The topic runs of a plan file, or of any finished video, for `storyline_score`."""
    settings = settings or Settings()
    if kind_of(path) == "plan":
        return topic_runs([scene for _, scene in _scenes(load_plan(path), settings)])
    shots = list(find_shots(path).shots)
    if not 0 < len(shots) <= MAX_RATED_SHOTS:
        raise InputError(f"{path}: has {len(shots)} shots, and a promo has 1 to {MAX_RATED_SHOTS}.")
    items = with_taste(analyse_file(path, shots), settings)
    topics = find_topics(items, settings.topics)
    return topic_runs([Sight(item, topics[item]) for item in items])


def _score_folder(folder: Path, request: Request) -> Scores:
    listing = list_product(folder, request.settings, optional=request.inherited_excludes)
    promos = plan_promos(folder, listing, request, promo_targets(request)[:1])
    plan, items = promos.plans[0][0], promos.product.items
    by_source: dict[Path | None, list[Item]] = {}
    for item in items:
        by_source.setdefault(item.source, []).append(item)
    shown = {_item_at(clip, by_source[clip.source]): clip.why for clip in reversed(plan.clips)}
    dropped = {(entry.source, entry.start): entry.why for entry in plan.notes.dropped}
    rows = []
    for item in items:
        start, end = (
            (round(t, 3) for t in item.features.window) if item.features.window else (None, None)
        )
        why = shown.get(item) or dropped.get((item.source, start))
        chosen = (item.source, start) not in dropped
        merits = item.features.aesthetics, item.features.arousal
        topic = promos.topics[item]
        rows.append(
            Scored(
                item.source,
                start,
                end,
                *merits,
                topic=topic,
                chosen=chosen,
                why=why or "beside another photo",
            )
        )
    passed_over = (Scored(path, why=why) for path, why in promos.product.passed_over.items())
    return Scores(rows, plan.notes.score, passed_over=tuple(passed_over))


def _score_plan(path: Path, settings: Settings) -> Scores:
    plan = load_plan(path)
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
        return Scores(rows, loss=sum(clip.loss or 0 for clip in plan.clips))
    curve = load_curve(settings)
    if plan.notes.model and not settings.curve:
        curve = validated(WundtCurve, plan.notes.model, origin=f"{path}: notes.model")
    scenes = _scenes(plan, settings)
    runs = topic_runs([scene for _, scene in scenes])
    rows = []
    for (clip, scene), (novelty, *merits) in zip(
        scenes, np.vstack([np.empty((0, 3)), *runs]).tolist(), strict=True
    ):
        times = (clip.source_start, clip.source_start + plan.seconds(clip.frames))
        start, end = times if scene.item.features.window else (None, None)
        rows.append(
            Scored(
                clip.source, start, end, merits[0], merits[1], novelty, scene.topic, why=clip.why
            )
        )
    return Scores(rows, round(storyline_score(runs, curve), 4))


def _score_film(film: Path, request: Request) -> Scores:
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


def _scenes(plan: Plan, settings: Settings) -> list[tuple[Clip, Sight]]:
    """Topics are the plan's own where every clip has one; else the clips are clustered."""
    clips = [(clip, clip.source) for clip in plan.clips if clip.source]
    analysed = {
        source: with_taste(analyse_file(source), settings) for source in {s for _, s in clips}
    }
    shown = [(clip, _item_at(clip, analysed[source])) for clip, source in clips]
    if any(clip.topic is None for clip, _ in shown):
        topics = find_topics(list(dict.fromkeys(item for _, item in shown)), settings.topics)
        return [(clip, Sight.of(clip, item, topics[item])) for clip, item in shown]
    return [(clip, Sight.of(clip, item, clip.topic or 0)) for clip, item in shown]


def _item_at(clip: Clip, items: list[Item]) -> Item:
    """The photo, or the window in which the clip starts."""
    time = clip.source_start + 0.001
    begun = [
        item for item in items if not item.features.window or item.features.window.start <= time
    ]
    return begun[-1] if begun else items[0]
