"""What `--find`, `--more` and `--less` ask for: a description, or the character seen at a time."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

import numpy as np

from promovid.analysis.film.matching import MATCH, match_character, match_description
from promovid.analysis.film.search import FilmIndex, moment_at
from promovid.analysis.film.survey import Survey
from promovid.analysis.picture.perception import chance
from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.values import parse_seconds

# Frames with a character in them, even a small one or a robot, score well above this.
MIN_CHARACTER_CHANCE = 0.3
# Meant as a time, but not one: a range, a timecode, or what a spreadsheet makes of 1:07.
_NEARLY_A_TIME = re.compile(r"[\W\d]*\d:\d\d:\d\d ?[ap]m|([\W\d_]|(?<=\d) ?(h|m|min|s|secs?)\b)+")


class Query(NamedTuple):
    option: str
    subject: str | float  # a description, or a time

    def __str__(self) -> str:
        if isinstance(self.subject, str):
            return f"'{self.subject}'"
        return f"the character at {self.subject:g} s"


def parse_query(option: str, value: str) -> Query:
    text = " ".join(value.split()).lower()
    try:
        return Query(option, float(parse_seconds(text)))
    except ValueError:
        if not text or _NEARLY_A_TIME.fullmatch(text):
            raise InputError(
                f"{option}: '{value}' is neither a description nor one time. Write words, such as "
                "'a chase', or a time, such as 67 or 1:07."
            ) from None
    return Query(option, text)


def check_time(film: Path, duration: float, query: Query) -> None:
    if isinstance(query.subject, str) or query.subject < duration:
        return
    fault = f"{film}: lasts {duration:.1f} s, so {query.option} {query.subject:g} is past its end."
    if query.subject % 60 == 0 and query.subject / 60 < duration and query.subject >= 3600:
        fault += f" If a spreadsheet made hours of its minutes, write {query.subject / 60:g}."
    raise InputError(fault)


def match_film(
    film: Path, survey: Survey, index: FilmIndex, query: Query
) -> tuple[Floats, list[str]]:
    """The match of each row of the index, and what to tell the user about it."""
    if isinstance(query.subject, str):
        matches = match_description(index, query.subject) if len(index.times) else np.empty(0)
        return matches, doubts(film, query, matches)
    seen = moment_at(film, survey, query.subject)
    if not (seen and len(index.times)):
        raise InputError(
            f"{film}: is blank at {query.option} {query.subject:g}. Give a time at which the "
            "character is seen; 'promovid segment --contact-sheet' pictures the shots."
        )
    meaning = seen.meaning.astype(np.float32)
    matches = match_character(index, meaning, index.covering(query.subject))
    if chance(meaning, "character") >= MIN_CHARACTER_CHANCE:
        return matches, []
    return matches, [
        f"No character is plain to see at {query.subject:g} s, so {query.option} goes by the "
        "whole picture. Give a time at which the character is large and alone."
    ]


def doubts(source: Path, query: Query, matches: Floats) -> list[str]:
    """Notices about the matches of a description."""
    letters = (unicodedata.name(letter, "") for letter in str(query.subject) if letter.isalpha())
    if not all(name.startswith("LATIN") for name in letters):
        return [f"{query.option} reads only English, so its matches for {query} mean little."]
    if matches.max(initial=0) < MATCH:
        return [f"Nothing in {source.name} plainly matches {query}. Try other words, in English."]
    return []
