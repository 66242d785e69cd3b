"""`--more` and `--less` are read here, and the film is searched for them."""

from pathlib import Path

import numpy as np

from promovid.analysis.film.matching import MATCH, match_character, match_description
from promovid.analysis.film.search import FilmIndex, index_film
from promovid.analysis.film.survey import Survey
from promovid.errors import InputError
from promovid.formats.settings import TrailerSettings
from promovid.planning.trailer.direction import Direction, Wish
from promovid.values import parse_seconds

# A description, or the time at which a character is seen.
Subject = str | float


def check_direction(film: Path, duration: float, settings: TrailerSettings) -> None:
    """Refuse at once what no search could answer."""
    more, less = _subjects(settings)
    for option, subjects in (("--more", more), ("--less", less)):
        if late := [s for s in subjects if isinstance(s, float) and s >= duration]:
            raise InputError(
                f"{film}: lasts {duration:.1f} s, so {option} {late[0]:g} is past its end."
            )
    if both := [subject for subject in more if subject in less]:
        raise InputError(f"--more and --less both name {_named(both[0])}. Give one of the two.")


def read_direction(film: Path, survey: Survey, settings: TrailerSettings) -> Direction:
    """Without a `more` or a `less`, nothing is read."""
    subjects = _subjects(settings)
    if not any(subjects):
        return Direction()
    index = index_film(film, survey)
    if not len(index):
        return Direction()
    more, less = (tuple(_wish(index, subject) for subject in each) for each in subjects)
    notices = tuple(
        f"Nothing in {film.name} plainly matches {wish.subject}. Try other words, in English."
        for wish in (*more, *less)
        if wish.matches.max() < MATCH
    )
    return Direction(index.stretches, index.shots, more, less, notices)


def _subjects(settings: TrailerSettings) -> tuple[list[Subject], list[Subject]]:
    more = dict.fromkeys(_subject("--more", value) for value in settings.more)
    less = dict.fromkeys(_subject("--less", value) for value in settings.less)
    return list(more), list(less)


def _subject(option: str, value: str) -> Subject:
    if not value.strip():
        raise InputError(f"{option}: is empty. Give a description, such as 'a chase', or a time.")
    try:
        return float(parse_seconds(value))
    except ValueError:
        return " ".join(value.lower().split())


def _wish(index: FilmIndex, subject: Subject) -> Wish:
    if isinstance(subject, str):
        return Wish(_named(subject), match_description(index, subject))
    nearest = np.abs(index.stretches - subject).sum(axis=1) - np.diff(index.stretches).ravel()
    return Wish(_named(subject), match_character(index, index.meanings[nearest.argmin()]))


def _named(subject: Subject) -> str:
    return f"'{subject}'" if isinstance(subject, str) else f"the character at {subject:g} s"
