"""Where a text's lines end."""

from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from icu4py.breakers import CharacterBreaker

from promovid.arrays import Floats
from promovid.lettering.shaping import Shaper
from promovid.lettering.words import is_slight

# Priors, in the unit of a break's cost. Lines a third longer and shorter than their mean cost
# as much as the third by which the type would then shrink.
RAGGEDNESS = 1.3
# An orphan is alone on a line that is well short of the mean: a word such as "it" or "from", or,
# less grave, the first or the last word.
ORPHAN, END_ORPHAN, ORPHAN_CHARACTERS, ORPHAN_SHARE = 0.4, 0.2, 2, 0.6
# Sense decides where to break more than whether to: little size is given up for it.
BETWEEN_WORDS_SHARE = 0.3
USUAL_SPACE = 0.25  # ems

Letters = tuple[int, int]


class Wrapping(NamedTuple):
    spans: tuple[Letters, ...]
    cost: float


@lru_cache(maxsize=2048)
def balanced(shaper: Shaper, count: int) -> Wrapping:
    """The most even `count` lines that break at sense. They do not depend on the box."""
    ends = [0, *(found.at for found in shaper.breaks)]
    widths, costs, orphans = _possible_lines(shaper)
    mean = max(widths[0, -1] / count, 1e-6)
    costs = costs + orphans * (widths < ORPHAN_SHARE * mean)
    uneven = costs + RAGGEDNESS * (widths / mean - 1) ** 2
    best, origins = uneven[0], []
    for _ in range(count - 1):
        totals = best[:, None] + uneven
        origins.append(totals.argmin(axis=0))
        best = totals.min(axis=0)
    chosen = [len(ends) - 1]
    for origin in reversed(origins):
        chosen.append(int(origin[chosen[-1]]))
    lines = list(pairwise([0, *reversed(chosen)]))
    spans = tuple((ends[first], ends[last]) for first, last in lines)
    shares = [BETWEEN_WORDS_SHARE if found.ends_word else 1 for found in shaper.breaks]
    return Wrapping(spans, max(float(sum(costs[a, b] * shares[b - 1] for a, b in lines)), 0))


@lru_cache(maxsize=16)
def _possible_lines(shaper: Shaper) -> tuple[Floats, Floats, Floats]:
    """From each break to each: the width, the cost of ending there, and that of an orphan."""
    text, ends = shaper.text, [0, *(found.at for found in shaper.breaks)]
    pieces = list(pairwise(ends))
    gaps = np.array([0, *(USUAL_SPACE * text[end - 1 : end].isspace() for _, end in pieces)])
    reach = np.cumsum(np.add([0, *(shaper.line(*piece).advance for piece in pieces)], gaps))
    widths = (reach - gaps)[None] - reach[:, None]
    paragraph = np.cumsum([False, *(found.is_typed for found in shaper.breaks)])
    is_line = np.triu(paragraph[:, None] == np.roll(paragraph, 1)[None], 1)
    costs = np.where(is_line, [0, *(found.cost for found in shaper.breaks)], np.inf)
    return widths, costs, np.diag([_orphan_cost(text, *piece) for piece in pieces], 1)


def _orphan_cost(text: str, start: int, end: int) -> float:
    word = text[start:end].strip()
    if text[start - 1 : start] == "\n" and end == len(text):  # it was typed so
        return 0
    is_small = len(word) <= ORPHAN_CHARACTERS or is_slight(word)
    return ORPHAN if is_small else END_ORPHAN * (not start or end == len(text))


def filled(shaper: Shaper, limit: float, *, break_over: float) -> tuple[Letters, ...]:
    """Lines as full as `limit` allows, in which only words wider than `break_over` are broken."""
    starts, last = [0], 0
    for found in (found for found in shaper.breaks if found.ends_word):
        ends = [found.at]
        if shaper.line(last, found.at).advance > break_over:
            clusters = CharacterBreaker(shaper.text[last : found.at].rstrip(), "")
            ends = list(accumulate(map(len, clusters), initial=last))[1:-1] + ends
        for end in ends:
            if last > starts[-1] and shaper.line(starts[-1], end).advance > limit:
                starts.append(last)
            last = end
        if found.is_typed:
            starts.append(last)
    return tuple(pairwise(starts))
