"""A subtitle or a spoken word, and how words make phrases."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

# Subtitles come up with the first word or just after it, so the sound starts a little early.
LEAD_SECONDS, TAIL_SECONDS = 0.15, 0.1
# A longer pause than this ends a phrase.
PAUSE_SECONDS = 0.6
SENTENCE_END = re.compile(r"[.!?\u2026\u3002\uff01\uff1f\u061f\u0964]\W*$")
ABBREVIATION = re.compile(r"(Mrs?|Ms|Dr|Prof|St|Sra?|Mme|vs|[A-HJ-Z]|(\w\.)+\w)\.")
_CLAUSE_END = re.compile(r"[,;:\u3001\uff0c]\W*$")


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    """Without markup; its lines are joined by line feeds."""


def ends_sentence(word: str) -> bool:
    return bool(SENTENCE_END.search(word)) and not ABBREVIATION.fullmatch(word.strip())


def parts_sentences(word: Cue, following: Cue) -> bool:
    return ends_sentence(word.text) and not following.text.lstrip()[:1].islower()


def phrases(words: Sequence[Cue], letters: int, *, at_commas: bool = True) -> Iterator[list[Cue]]:
    """Sentences or clauses, and those over so many `letters` in parts of about equal length."""
    ends = [
        number
        for number, (word, follower) in enumerate(pairwise(words), 1)
        if parts_sentences(word, follower)
        or (at_commas and _CLAUSE_END.search(word.text))
        or follower.start - word.end > PAUSE_SECONDS
    ]
    for first, last in pairwise([0, *ends, len(words)]):
        yield from _evenly(list(words[first:last]), letters)


def spaced(words: Sequence[str]) -> str:
    """Joined by spaces, but for Chinese and Japanese, which have none."""
    joints = (
        "" if _is_unspaced(a[-1:]) and _is_unspaced(b[:1]) else " " for a, b in pairwise(words)
    )
    return "".join(joint + word for joint, word in zip(["", *joints], words, strict=False))


def _evenly(words: list[Cue], letters: int) -> Iterator[list[Cue]]:
    while words:
        widths = [*accumulate(1 + sum(1 + _is_unspaced(c) for c in word.text) for word in words)]
        aim = widths[-1] / math.ceil(widths[-1] / (letters + 1))
        fitting = (n for n, width in enumerate(widths) if width <= letters + 1)
        count = 1 + min(fitting, key=lambda n: abs(widths[n] - aim), default=0)
        yield words[:count]
        words = words[count:]


def _is_unspaced(letter: str) -> bool:
    is_wide = bool(letter) and unicodedata.east_asian_width(letter) in "WF"
    return is_wide and not unicodedata.name(letter, "").startswith("HANGUL")
