"""`--more` and `--less` are read here, and the film is searched for them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from promovid.analysis.film.matching import MATCH
from promovid.analysis.film.search import index_film
from promovid.analysis.film.survey import Survey
from promovid.errors import InputError
from promovid.formats.settings import TrailerSettings
from promovid.jobs.query import Query, check_time, match_film, parse_query
from promovid.planning.trailer.direction import Direction, Wish
from promovid.planning.trailer.footage import film_bounds


def check_direction(film: Path, duration: float, settings: TrailerSettings) -> None:
    """Refuse at once what no search could answer."""
    more, less = _queries(settings)
    for query in (*more, *less):
        check_time(film, duration, query)
    if both := [query for query in more if query.subject in (other.subject for other in less)]:
        raise InputError(f"--more and --less both name {both[0]}. Give one of the two.")


def read_direction(film: Path, survey: Survey, settings: TrailerSettings) -> Direction:
    """Without a `more` or a `less`, nothing is read. What matches nothing has no pull."""
    more, less = _queries(settings)
    if not (more or less):
        return Direction()
    index, bounds = index_film(film, survey), film_bounds(survey, settings)
    wishes, notices = {}, []
    for query in (*more, *less):
        matches, doubts = match_film(film, survey, index, query)
        notices += doubts
        if matches.max(initial=0) >= MATCH:
            wishes[query] = Wish(str(query), matches)
    barred = [bounds.reason((start, end)) for start, end in index.stretches.tolist()]
    for query in filter(wishes.__contains__, more):
        found = wishes[query].matches
        allowed = np.where([reason is None for reason in barred], found, 0)
        wishes[query] = replace(wishes[query], matches=allowed)
        if allowed.max() < MATCH:
            row = int(found.argmax())
            notices.append(
                f"The trailer may show nothing that matches {query}. The best match is at "
                f"{index.times[row]:.1f} s: {barred[row]}."
            )
    liked, disliked = (tuple(wishes[q] for q in each if q in wishes) for each in (more, less))
    return Direction(index.stretches, index.shots, liked, disliked, tuple(notices))


def _queries(settings: TrailerSettings) -> tuple[list[Query], list[Query]]:
    more = dict.fromkeys(parse_query("--more", value) for value in settings.more)
    less = dict.fromkeys(parse_query("--less", value) for value in settings.less)
    return list(more), list(less)
