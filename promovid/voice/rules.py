"""What a rule of spelling is, and how rules are applied to a sentence."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

# Parts the words that were typed. Plain spaces part those that one of them is spelled into.
GAP = "\t"
# A typed gap within a figure, as in the French "1 299".
INNER_GAP = "\u2009"

Saying = Callable[[re.Match[str], str], str | None]


class Rule(NamedTuple):
    pattern: re.Pattern[str]
    say: Saying
    """What to say for a match in a locale, or None to leave it to later rules."""


def rule(pattern: str) -> Callable[[Saying], Rule]:
    return lambda say: Rule(re.compile(pattern), say)


def apply(rules: Sequence[Rule], text: str, locale: str) -> str:
    """At each place the first rule that fits wins, and no rule reads another's words."""
    said, position = "", 0
    while position < len(text):
        for pattern, say in rules:
            if (match := pattern.match(text, position)) and (words := say(match, locale)):
                said += " " * _is_letter(said[-1:]) + _in_place_of(match, words)
                position = match.end()
                break
        else:
            said, position = said + text[position], position + 1
    return said


def _in_place_of(match: re.Match[str], words: str) -> str:
    """With as many gaps as were typed, so that each typed word keeps a share of what is said."""
    gaps = match[0].count(GAP) + match[0].count(INNER_GAP)
    shares = words.split(maxsplit=gaps) if gaps else [words]
    touches_next = _is_letter(match.string[match.end() :][:1])
    return GAP.join(shares + [""] * (gaps + 1 - len(shares))) + " " * touches_next


def _is_letter(character: str) -> bool:
    """Or a digit, or a vowel sign, with which Hindi words end."""
    return bool(character) and unicodedata.category(character)[0] in "LMN"
