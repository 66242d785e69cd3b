"""Whole lines of dialogue, from subtitles: the paper's stated next step."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from promovid.analysis.film.refine import Take
from promovid.arrays import Floats
from promovid.cue import LEAD_SECONDS, TAIL_SECONDS, Cue
from promovid.planning.trailer.rules import Bounds, Leniency, flaw, look_alike
from promovid.planning.trailer.sentences import speech, whole_sentences
from promovid.planning.trailer.fixtures import Fixture
from promovid.span import Span, overlaps

SECONDS_A_LINE = 15  # of trailer
MAX_LINES = 8
# Many lines run across a cut, so several are looked at for each that is wanted.
TRIES_A_LINE = 4
MIN_LINE_SECONDS, BEST_LINE_SECONDS, MAX_LINE_SECONDS = 0.9, 2.2, 4.0
# Room for the slot to reach the next beat.
ROOM_SECONDS = 0.7
# Lines set the story up; the climax belongs to the music.
FIRST_PLACE, LAST_PLACE = 0.08, 0.68

Role = Literal["premise", "stakes", "closing"]
ROLES: tuple[Role, ...] = get_args(Role)

# A story needs its three parts, so they may overrun the time that was asked for by this share.
STORY_LINES, OVERRUN_SHARE = 3, 0.15
STORY_SECONDS = 9.0  # with this much, there are three lines however long they are
MAX_CLOSING_SECONDS = 2.5
# The cosine at which two lines say the same. Below it, likeness only costs merit.
SAME_MEANING, LIKENESS_COST = 0.75, 0.5
# Lines this near in the film are of one scene, and a trailer should range wider.
SCENE_SECONDS, SAME_SCENE_COST = 20.0, 0.1
# What a line loses for each earlier variant that has it.
USED_COST = 0.3
# Silence is better than a further line with less merit than this.
MIN_MERIT = 0.0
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


def _choose(
    allowed: Sequence[Candidate], seconds: float, used: Sequence[Candidate]
) -> dict[Candidate, Role]:
    """The story's three parts first, each leaving room for the rest, and then further stakes."""
    chosen: dict[Candidate, Role] = {}

    def fresh(room: float) -> list[Candidate]:
        room -= sum(line.seconds for line in chosen)
        return [c for c in allowed if c.seconds <= room and not _repeats(c, list(chosen))]

    def worth(line: Candidate, role: Role) -> float:
        return line.merits[role] - _overlap_cost(line, list(chosen)) - USED_COST * used.count(line)

    def take(role: Role, offered: Sequence[Candidate]) -> bool:
        if offered:
            chosen[max(offered, key=lambda line: worth(line, role))] = role
        return bool(offered)

    def least(count: int) -> float:
        return sum(sorted(line.seconds for line in fresh(math.inf))[:count])

    most = seconds * (1 + OVERRUN_SHARE)
    if seconds >= STORY_SECONDS:
        most = max(most, least(STORY_LINES))
    take("premise", fresh(most - least(2)) or fresh(most))
    if len(fresh(math.inf)) >= 2 and (fitting := fresh(most - least(1))):
        short = [line for line in fitting if line.seconds <= MAX_CLOSING_SECONDS]
        take("closing", short or [min(fitting, key=lambda line: line.seconds)])
    take("stakes", fresh(most))
    while sum(line.seconds for line in chosen) < seconds * (1 - OVERRUN_SHARE):
        if not take("stakes", [c for c in fresh(most) if c.merits["stakes"] >= MIN_MERIT]):
            break
    if len(chosen) < STORY_LINES:
        return {line: "stakes" if role == "closing" else role for line, role in chosen.items()}
    return chosen


def _repeats(line: Candidate, others: Sequence[Candidate]) -> bool:
    return any(
        overlaps(line.cue[:2], other.cue[:2]) or line.meaning @ other.meaning >= SAME_MEANING
        for other in others
    )


def _overlap_cost(line: Candidate, others: Sequence[Candidate]) -> float:
    likeness = max((float(line.meaning @ other.meaning) for other in others), default=0)
    near = sum(abs(line.cue.start - other.cue.start) < SCENE_SECONDS for other in others)
    return LIKENESS_COST * likeness + SAME_SCENE_COST * near


def line_count(seconds: float) -> int:
    return min(max(round(seconds / SECONDS_A_LINE), 1), MAX_LINES)


def promising_lines(cues: Sequence[Cue], bounds: Bounds, count: int) -> list[Cue]:
    """The best few whole sentences from each of `count` parts of the story, best first in each."""
    parts: list[list[tuple[float, Cue]]] = [[] for _ in range(count)]
    for cue, before, after in _lines_apart(cues):
        if not bounds.reason(window_of(cue)):
            merit = (
                min(before, 1) + min(after, 1) + 0.4 * bool(re.search("[!?\uff01\uff1f]", cue.text))
            )
            merit -= 0.4 * abs(cue.end - cue.start - BEST_LINE_SECONDS)
            parts[min(int(count * cue.start / bounds.spoiler_start), count - 1)].append(
                (-merit, cue)
            )
    tries = TRIES_A_LINE * count // max(sum(map(bool, parts)), 1)
    return [cue for part in parts for _, cue in sorted(part)[:tries]]


def why_no_lines(cues: Sequence[Cue], bounds: Bounds) -> str:
    """The first rule that none of the cues pass, for a trailer that has no dialogue."""
    said, lines = speech(cues), [cue for cue, _, _ in _lines_apart(cues)]
    if all(re.search("[\u266a\u266b]|^#", cue.text) for cue in said):
        return "the subtitles hold only songs and sounds."
    if all(bounds.reason(window_of(cue)) for cue in lines or said):
        return (
            "every usable subtitle lies in the credits, the ending or an excluded range. "
            "Check the subtitles' times, or lower --spoiler-guard."
        )
    if not (whole := whole_sentences(said)):
        return "no subtitle is a whole sentence by one speaker."
    if not any(map(_has_line_length, whole)):
        return f"no whole sentence lasts from {MIN_LINE_SECONDS:g} to {MAX_LINE_SECONDS:g} s."
    if not lines:
        return "the subtitles leave no pause round any sentence, so a cut would chop words."
    return (
        "that takes a whole sentence said within one shot, and room for it. "
        "Fewer cards or a longer --duration may help."
    )


def window_of(cue: Cue) -> Span:
    return round(max(cue.start - ROOM_SECONDS, 0), 3), round(cue.end + ROOM_SECONDS, 3)


def choose_lines(
    spoken: Sequence[tuple[Cue, Take]], count: int, taken: Sequence[Take], variant: int
) -> list[Fixture]:
    """Up to `count` lines from across the story, each said within one sound shot."""
    usable = [
        (cue, take)
        for cue, take in spoken
        if take.start <= cue.start and cue.end <= take.end and not flaw(take, Leniency.SCENERY)
    ]
    usable = [pair for pair in usable if not flaw(pair[1])] or usable
    lines: list[tuple[Cue, Take]] = []
    for part in range(count):
        share = usable[part * len(usable) // count : (part + 1) * len(usable) // count]
        turn = variant % max(len(share), 1)
        rivals = [*taken, *(take for _, take in lines)]
        fresh = (p for p in share[turn:] + share[:turn] if not _clashes(p[1], rivals))
        lines += [line] if (line := next(fresh, None)) else []
    fixtures = []
    for number, (cue, take) in enumerate(sorted(lines, key=lambda line: line[0])):
        place = FIRST_PLACE + (LAST_PLACE - FIRST_PLACE) * (number + 0.5) / len(lines)
        least = cue.end - cue.start
        seconds = (least, min(least + LEAD_SECONDS + TAIL_SECONDS, take.seconds), take.seconds)
        fixtures.append(Fixture(place, seconds, take=take, cue=cue))
    return fixtures


def _clashes(take: Take, rivals: Sequence[Take]) -> bool:
    return any(
        look_alike(take, rival) or max(take.start, rival.start) < min(take.end, rival.end)
        for rival in rivals
    )


def _lines_apart(cues: Sequence[Cue]) -> Iterator[tuple[Cue, float, float]]:
    """Sentences that can be cut out, each with the seconds of pause before and after it."""
    said = speech(cues)
    whole = whole_sentences(said)
    for place, cue in enumerate(said):
        before = cue.start - said[place - 1].end if place else cue.start + 1
        after = said[place + 1].start - cue.end if place + 1 < len(said) else 1
        apart = before >= LEAD_SECONDS and after >= TAIL_SECONDS
        if apart and cue in whole and _has_line_length(cue):
            yield cue, before, after


def _has_line_length(cue: Cue) -> bool:
    return MIN_LINE_SECONDS <= cue.end - cue.start <= MAX_LINE_SECONDS
