"""Whole lines of dialogue, from subtitles: the paper's stated next step."""

import re
from collections.abc import Iterator, Sequence

from promovid.analysis.film.refine import Take
from promovid.cue import LEAD_SECONDS, TAIL_SECONDS, Cue
from promovid.planning.trailer.rules import Bounds, Leniency, flaw, look_alike
from promovid.planning.trailer.sentences import speech, whole_sentences
from promovid.planning.trailer.slots import Fixture
from promovid.span import Span

SECONDS_A_LINE = 15  # of trailer
MAX_LINES = 8
# Many lines run across a cut, so several are looked at for each that is wanted.
TRIES_A_LINE = 4
MIN_LINE_SECONDS, BEST_LINE_SECONDS, MAX_LINE_SECONDS = 0.9, 2.2, 4.0
# Room for the slot to reach the next beat.
ROOM_SECONDS = 0.7
# Lines set the story up; the climax belongs to the music.
FIRST_PLACE, LAST_PLACE = 0.08, 0.68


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
