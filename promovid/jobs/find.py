"""`score --find`: the shots of a film, or the photos and clips of a folder, that match."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from promovid import progress
from promovid.analysis.film.matching import MATCH, match_description
from promovid.analysis.film.search import PictureIndex, index_film
from promovid.analysis.film.survey import survey_film
from promovid.errors import InputError
from promovid.formats.preset import gather
from promovid.jobs.product import list_product, read_product
from promovid.jobs.query import Query, check_time, doubts, match_film, parse_query
from promovid.jobs.scores import Scored
from promovid.jobs.sources import kind_of
from promovid.media.video import Video
from promovid.planning.trailer.footage import film_bounds

# Where fewer match, the nearest are listed too: a person can judge five at a glance.
MIN_LISTED = 5


def find_matches(source: Path, wanted: str, options: Mapping[str, object]) -> list[Scored]:
    """Best first."""
    query, kind = parse_query("--find", wanted), kind_of(source)
    if kind not in ("trailer", "promo"):
        raise InputError(f"{source}: is a {kind}, and --find searches footage. Give its source.")
    search = _search_film if kind == "trailer" else _search_folder
    found, notices = search(source, query, options)
    for notice in notices:
        progress.notice(notice)
    found.sort(key=lambda item: -(item.match or 0))
    return found[: max(sum((item.match or 0) >= MATCH for item in found), MIN_LISTED)]


def _search_film(
    film: Path, query: Query, options: Mapping[str, object]
) -> tuple[list[Scored], list[str]]:
    """A whole shot matches as its best moment does. `why` says what keeps that from a trailer."""
    settings = gather(film, "trailer", options).settings
    with Video(film, threads=1) as video:
        check_time(film, video.duration, query)
    survey = survey_film(film)
    index, bounds = index_film(film, survey), film_bounds(survey, settings)
    matches, notices = match_film(film, survey, index, query)
    best = {tuple(index.shots[row].tolist()): row for row in np.argsort(matches, kind="stable")}
    found = []
    for (start, end), row in sorted(best.items()):
        time = float(index.times[row])
        why = bounds.reason(tuple(index.stretches[row].tolist()))
        found.append(Scored(film, start, end, match=float(matches[row]), moment=time, why=why))
    return found, notices


def _search_folder(
    folder: Path, query: Query, options: Mapping[str, object]
) -> tuple[list[Scored], list[str]]:
    if not isinstance(query.subject, str):
        raise InputError(f"{folder}: is not a film, so it has no times. Give --find a description.")
    settings = gather(folder, "promo", options).settings
    items = read_product(folder, list_product(folder, settings, ()), settings).items
    index = PictureIndex(
        meanings=np.array([item.features.meaning for item in items]),
        motion=np.array([item.features.motion for item in items]),
        lettered=np.zeros(len(items), bool),  # a size chart is a fair thing to look for
    )
    matches = match_description(index, query.subject)
    found = [
        replace(Scored(item.source, *(item.features.window or (None, None))), match=match)
        for item, match in zip(items, matches.tolist(), strict=True)
    ]
    return found, doubts(folder, query, matches)
