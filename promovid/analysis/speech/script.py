"""Which window each word of a known text is spoken in, judged by what was heard there."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from promovid.analysis.speech.lines import ends_sentence

# What is compared: a word, or one character of a script that has no spaces.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"
UNIT = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
# If less of a text was heard, it is a translation or a paraphrase, and its matches are chance.
MIN_HEARD_SHARE = 0.4


class Placed(NamedTuple):
    window: int
    text: str
    is_known: bool


def place(known: Sequence[str], heard: Sequence[Sequence[str]]) -> list[Placed]:
    """The known words in order, and among them any others that were spoken.

    `heard` has the words of each window, and is not all empty. Without the others, the known words
    would be stretched over them.
    """
    spoken = [Placed(n, word, False) for n, words in enumerate(heard) for word in words]
    partners, others = _partners(known, [word.text for word in spoken])
    ranked = [
        (at, Placed(spoken[at].window, f" {word}", True))
        for at, word in zip(partners, known, strict=True)
    ]
    ranked += [(at, spoken[at]) for at in others]
    return [word for _, word in sorted(ranked, key=lambda pair: pair[0])]


def _partners(known: Sequence[str], spoken: Sequence[str]) -> tuple[list[int], list[int]]:
    """The spoken word at which each known word starts, and the spoken words that are extra."""
    known_at, known_units = zip(*_units(known), strict=True)
    spoken_at, spoken_units = zip(*_units(spoken), strict=True)
    partners: dict[int, int] = {}
    accounted, same = set(), 0
    matcher = SequenceMatcher(None, known_units, spoken_units, autojunk=False)
    for change, first, stop, start, end in matcher.get_opcodes():
        same += (stop - first) * (change == "equal")
        if change != "insert":
            accounted.update(spoken_at[start:end])
        if change == "delete" and start and not ends_sentence(known[known_at[first - 1]]):
            start = end = start - 1  # words that were not heard stay with their sentence
        for unit in range(first, stop):
            at = start + (unit - first) * (end - start) // (stop - first)
            partners.setdefault(known_at[unit], spoken_at[min(at, len(spoken_at) - 1)])
    others = set(range(len(spoken))) - accounted - set(partners.values())
    return list(partners.values()), sorted(others) * (same >= MIN_HEARD_SHARE * len(known_units))


def _units(words: Sequence[str]) -> Iterator[tuple[int, str]]:
    for number, word in enumerate(words):
        for unit in UNIT.findall(word.casefold()) or [word]:
            yield number, unit
