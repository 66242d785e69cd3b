"""A trailer's spine: whole lines that give a premise, raise the stakes and close it."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from promovid.arrays import Floats
from promovid.cue import LEAD_SECONDS, TAIL_SECONDS, Cue
from promovid.planning.trailer.rules import Bounds
from promovid.span import Span, overlaps

Role = Literal["premise", "stakes", "closing"]
ROLES: tuple[Role, ...] = get_args(Role)

# The lines may miss the time that was asked for by this share.
OVERRUN_SHARE = 0.15
# Given this long, a story has its three parts even if the film has only long lines.
STORY_LINES, STORY_SECONDS = 3, 9.0
MAX_CLOSING_SECONDS = 2.0
# The cosine at which two lines say the same. Below it, likeness only costs merit.
SAME_MEANING, LIKENESS_COST = 0.75, 0.5
# Lines this near in the film are of one scene, and a trailer should range wider.
SCENE_SECONDS, SAME_SCENE_COST = 20.0, 0.1
# What a line loses for each earlier variant that has it.
USED_COST = 0.3
# Silence is better than a further line with less merit than this.
MIN_MERIT = -0.1
# A moment typed by hand may miss its line by this much.
MOMENT_SLACK_SECONDS = 0.3


class Spoken(NamedTuple):
    cue: Cue
    role: Role


@dataclass(frozen=True, eq=False)
class Candidate:
    """A whole line that can be cut out of the film."""

    cue: Cue
    merits: Mapping[Role, float]
    meaning: Floats
    """A unit vector, which is near those of lines that say the same."""

    @property
    def seconds(self) -> float:
        return self.cue.end - self.cue.start

    @cached_property
    def wording(self) -> str:
        """Its bare words, with a space on each side."""
        return f" {' '.join(re.findall(r'\w+', self.cue.text.casefold()))} "


@dataclass(frozen=True)
class Dialogue:
    talk: Sequence[Span] = ()
    """Whenever anyone speaks, also where the words are not known. Sorted and disjoint."""
    said: Sequence[Cue] = ()
    """All the speech whose words are known, as whole as it could be made, in order."""
    candidates: Sequence[Candidate] = ()


def spine(dialogue: Dialogue, *, seconds: float, bounds: Bounds, variant: int) -> list[Spoken]:
    """Lines that last about `seconds` in all: a premise, stakes in order, and a closing one."""
    allowed = [line for line in dialogue.candidates if not bounds.reason(heard_span(line.cue))]
    used: list[Candidate] = []
    for _ in range(variant + 1):
        chosen = _choose(allowed, seconds, used)
        used += chosen
    lines = [Spoken(line.cue, role) for line, role in chosen.items()]
    return sorted(lines, key=lambda line: (ROLES.index(line.role), line.cue))


def line_at(dialogue: Dialogue, span: Span) -> Cue | None:
    """The line that fills most of a range, or is said at a moment."""

    def shared(cue: Cue) -> float:
        return min(cue.end, span[1]) - max(cue.start, span[0])

    def rank(cue: Cue) -> tuple[float, float]:
        return shared(cue), cue.start - cue.end

    best = max(dialogue.said, key=rank, default=None)
    return best if best and shared(best) >= -MOMENT_SLACK_SECONDS else None


def heard_span(cue: Cue) -> Span:
    return max(cue.start - LEAD_SECONDS, 0), cue.end + TAIL_SECONDS


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch made one."""
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and start <= found[-1][1]:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return found


def _choose(
    allowed: Sequence[Candidate], seconds: float, used: Sequence[Candidate]
) -> dict[Candidate, Role]:
    """The story's three parts first, each leaving room for the rest, and then further stakes."""
    chosen: dict[Candidate, Role] = {}
    most = seconds * (1 + OVERRUN_SHARE)

    def fresh(room: float) -> list[Candidate]:
        room -= sum(line.seconds for line in chosen)
        return [c for c in allowed if c.seconds <= room and not _repeats(c, list(chosen))]

    def worth(line: Candidate, role: Role) -> float:
        return line.merits[role] - _overlap_cost(line, list(chosen)) - USED_COST * used.count(line)

    def take(role: Role, offered: Sequence[Candidate]) -> bool:
        if offered:
            chosen[max(offered, key=lambda line: worth(line, role))] = role
        return bool(offered)

    def shortest(count: int) -> list[Candidate]:
        return sorted(fresh(math.inf), key=lambda line: line.seconds)[:count]

    def fitting(still_to_come: int) -> list[Candidate]:
        spared = sum(line.seconds for line in shortest(still_to_come))
        return fresh(most - spared) or (shortest(1) if seconds >= STORY_SECONDS else fresh(most))

    take("premise", fitting(2))
    if len(shortest(2)) == 2:
        take("closing", [c for c in fitting(1) if c.seconds <= MAX_CLOSING_SECONDS] or fitting(1))
    take("stakes", fitting(0))
    while sum(line.seconds for line in chosen) < seconds * (1 - OVERRUN_SHARE):
        if not take("stakes", [c for c in fresh(most) if c.merits["stakes"] >= MIN_MERIT]):
            break
    if len(chosen) < STORY_LINES:
        return {line: "stakes" if role == "closing" else role for line, role in chosen.items()}
    return chosen


def _repeats(line: Candidate, others: Sequence[Candidate]) -> bool:
    return any(
        overlaps(line.cue[:2], other.cue[:2])
        or line.meaning @ other.meaning >= SAME_MEANING
        or line.wording in other.wording
        or other.wording in line.wording
        for other in others
    )


def _overlap_cost(line: Candidate, others: Sequence[Candidate]) -> float:
    likeness = max((float(line.meaning @ other.meaning) for other in others), default=0)
    near = sum(abs(line.cue.start - other.cue.start) < SCENE_SECONDS for other in others)
    return LIKENESS_COST * likeness + SAME_SCENE_COST * near
