"""Which window each word of a known text is spoken in, judged by what was heard there."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from promovid.cue import ends_sentence
from promovid.span import Span

# What is compared: a word, or one character of a script that has no spaces.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"
UNIT = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
# If less of a text was heard, it is a translation or a paraphrase, and its matches are chance.
MIN_HEARD_SHARE = 0.4


class Placed(NamedTuple):
    window: int
    text: str
    is_known: bool


def is_spoken(word: str) -> bool:
    return bool(UNIT.search(word))


def heard_share(known: str, heard: str) -> float:
    """How much of a text is among the words that were heard."""
    units, spoken = UNIT.findall(known.casefold()), set(UNIT.findall(heard.casefold()))
    return sum(unit in spoken for unit in units) / max(len(units), 1)


def with_signs(words: Sequence[str], spoken: Sequence[Span]) -> list[Span]:
    """Spans for all the words. A dash or an emoji is an instant at the next spoken word."""
    spans, left = [], list(reversed(spoken))
    for word in words:
        instant = left[-1][0] if left else spoken[-1][1]
        spans.append(left.pop() if is_spoken(word) else (instant, instant))
    return spans


def place(known: Sequence[str], heard: Sequence[Sequence[str]]) -> list[Placed]:
    """The known words in order, and among them any others that were spoken.

    `heard` has the words of each window, and is not all empty. Without the others, the known words
    would be stretched over them.
    """
    spoken = [Placed(n, word, False) for n, words in enumerate(heard) for word in words]
    partners, others = _partners(known, spoken)
    ranked = [
        (at, Placed(spoken[at].window, f" {word}", True))
        for at, word in zip(partners, known, strict=True)
    ]
    ranked += [(at, spoken[at]) for at in others]
    return [word for _, word in sorted(ranked, key=lambda pair: pair[0])]


def _partners(known: Sequence[str], spoken: Sequence[Placed]) -> tuple[list[int], list[int]]:
    """The spoken word at which each known word starts, and the spoken words that are extra."""
    known_at, known_units = zip(*_units(known), strict=True)
    spoken_at, spoken_units = zip(*_units([word.text for word in spoken]), strict=True)
    opens = [n > 0 and ends_sentence(known[n - 1]) for n in known_at]
    windows = [spoken[n].window for n in spoken_at]
    partners: dict[int, int] = {}
    accounted: set[int] = set()
    same = 0
    matcher = SequenceMatcher(None, known_units, spoken_units, autojunk=False)
    for change, first, stop, start, end in matcher.get_opcodes():
        same += (stop - first) * (change == "equal")
        if change != "insert":
            accounted.update(spoken_at[start:end])
        if change == "delete" and start and not opens[first]:
            start = end = start - 1  # words that were not heard stay with their sentence
        knots = [(first, start), (stop, end)]
        if change == "replace":
            knots[1:1] = _common_break(range(first, stop), opens, range(start, end), windows)
        for (a, c), (b, d) in pairwise(knots):
            for unit in range(a, b):
                at = min(c + (unit - a) * (d - c) // (b - a), len(spoken_at) - 1)
                partners.setdefault(known_at[unit], spoken_at[at])
    others = set(range(len(spoken))) - accounted - set(partners.values())
    return list(partners.values()), sorted(others) * (same >= MIN_HEARD_SHARE * len(known_units))


def _common_break(
    known: range, opens: Sequence[bool], spoken: range, windows: Sequence[int]
) -> list[tuple[int, int]]:
    """Among misheard words, a new window is taken to start with a new sentence."""
    sentences = [n for n in range(known.start, min(known.stop + 1, len(opens))) if opens[n]]
    near = range(max(spoken.start, 1), min(spoken.stop + 1, len(windows)))
    breaks = [n for n in near if windows[n] != windows[n - 1]]
    return [(sentences[0], breaks[0])] if len(sentences) == len(breaks) == 1 else []


def _units(words: Sequence[str]) -> Iterator[tuple[int, str]]:
    for number, word in enumerate(words):
        for unit in UNIT.findall(word.casefold()) or [word]:
            yield number, unit
