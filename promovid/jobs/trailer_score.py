"""How each shot of a film would fare in a trailer."""

from pathlib import Path

from promovid.analysis.film.refine import Take, refine
from promovid.analysis.film.shots import SourceShot, find_shots
from promovid.analysis.film.survey import survey_film
from promovid.formats.settings import TrailerSettings
from promovid.jobs.scores import Scored
from promovid.planning.attention import AttentionModel, loss
from promovid.planning.trailer.footage import film_bounds
from promovid.planning.trailer.planner import check_ranges
from promovid.planning.trailer.rules import Bounds, flaw, text_limit, with_text_marked
from promovid.training.shipped import load_attention

# Every shot is judged over as long a time, so that losses compare.
JUDGED_SECONDS = 2.0
# Takes are let go after this many shots, so that memory stays flat.
BATCH_SHOTS = 200


def score_film(film: Path, settings: TrailerSettings) -> list[Scored]:
    """Unlike a trailer, this reads the whole film, and runs the image models once a shot."""
    model, survey = load_attention(settings.attention), survey_film(film)
    check_ranges(film, survey.duration, settings)
    bounds = film_bounds(survey, settings)
    shots, scores = find_shots(film).shots, []
    for first in range(0, len(shots), BATCH_SHOTS):
        batch = shots[first : first + BATCH_SHOTS]
        found = refine(film, survey, [_middle(shot) for shot in batch], most=1, min_seconds=0)
        limit = text_limit([take for takes in found for take in takes])
        found = [tuple(with_text_marked(take, limit) for take in takes) for takes in found]
        scores += [_score(film, *pair, bounds, model) for pair in zip(batch, found, strict=True)]
    return scores


def _middle(shot: SourceShot) -> tuple[float, float]:
    spare = max(shot.end - shot.start - JUDGED_SECONDS, 0) / 2
    return round(shot.start + spare, 6), round(shot.end - spare, 6)


def _score(
    film: Path, shot: SourceShot, takes: tuple[Take, ...], bounds: Bounds, model: AttentionModel
) -> Scored:
    """Of the shot's middle. The loss is of a second, in which an average shot loses 1."""
    if not takes:
        return Scored(film, *shot, why="black or blank")
    (take,) = takes
    rate = loss(model, take.stimuli, JUDGED_SECONDS, None) / JUDGED_SECONDS
    why = bounds.reason(take.span) or flaw(take)
    return Scored(film, *shot, take.aesthetics, take.arousal, loss=rate, why=why)
