"""Whole lines of dialogue, from subtitles: the paper's stated next step."""

import re
from collections.abc import Sequence

from promovid.analysis.film.refine import Take
from promovid.cue import Cue
from promovid.planning.trailer.rules import Bounds, Leniency, flaw, look_alike
from promovid.planning.trailer.slots import Fixture
from promovid.span import Span

SECONDS_A_LINE = 15  # of trailer
MAX_LINES = 8
# Many lines run across a cut, so several are looked at for each that is wanted.
TRIES_A_LINE = 4
MIN_LINE_SECONDS, BEST_LINE_SECONDS, MAX_LINE_SECONDS = 0.9, 2.2, 4.0
MIN_LINE_CHARACTERS = 10  # of UTF-8, so that a Chinese word weighs about as much as an English one
# Subtitles come up with the first word or just after it, so the sound starts a little early.
LEAD_SECONDS, TAIL_SECONDS = 0.15, 0.1
# Room for the slot to reach the next beat.
ROOM_SECONDS = 0.7
# Lines set the story up; the climax belongs to the music.
FIRST_PLACE, LAST_PLACE = 0.08, 0.68

SENTENCE_END = re.compile(
    r"(?<!\.\.)[.!?\u3002\uff01\uff1f\u061f\u0964][\"'\u201d\u2019\u00bb\s]*$"
)
# Sound effects, songs, two speakers, a sentence carried over, and the subtitler's own credit.
NOT_A_LINE = re.compile(
    r"[\[\]()\uff08\u266a\u266b#@]|\n[-\u2013\u2014]|^(\.\.\.|\u2026)|www\.|://|\.(com|org|net)\b"
    r"|(?i:\b(subtitle[sd]?|sync(ed)?|caption(s|ed|ing)?)\b.*\bby\b)"
)


def line_count(seconds: float) -> int:
    return min(max(round(seconds / SECONDS_A_LINE), 1), MAX_LINES)


def promising_lines(cues: Sequence[Cue], bounds: Bounds, count: int) -> list[Cue]:
    """The best few whole sentences from each of `count` parts of the story, best first in each."""
    parts: list[list[tuple[float, Cue]]] = [[] for _ in range(count)]
    for place, cue in enumerate(cues):
        before = cue.start - cues[place - 1].end if place else cue.start + 1
        after = cues[place + 1].start - cue.end if place + 1 < len(cues) else 1
        carried_over = place and before < 1 and not SENTENCE_END.search(cues[place - 1].text)
        apart = before >= LEAD_SECONDS and after >= TAIL_SECONDS
        if apart and _is_whole(cue) and not carried_over and not bounds.reason(window_of(cue)):
            merit = (
                min(before, 1) + min(after, 1) + 0.4 * bool(re.search("[!?\uff01\uff1f]", cue.text))
            )
            merit -= 0.4 * abs(cue.end - cue.start - BEST_LINE_SECONDS)
            parts[min(int(count * cue.start / bounds.spoiler_start), count - 1)].append(
                (-merit, cue)
            )
    tries = TRIES_A_LINE * count // max(sum(map(bool, parts)), 1)
    return [cue for part in parts for _, cue in sorted(part)[:tries]]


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
        fixtures.append(Fixture("dialogue", place, seconds, take=take, cue=cue))
    return fixtures


def _clashes(take: Take, rivals: Sequence[Take]) -> bool:
    return any(
        look_alike(take, rival) or max(take.start, rival.start) < min(take.end, rival.end)
        for rival in rivals
    )


def _is_whole(cue: Cue) -> bool:
    return (
        MIN_LINE_SECONDS <= cue.end - cue.start <= MAX_LINE_SECONDS
        and len(cue.text.encode()) >= MIN_LINE_CHARACTERS
        and not cue.text.lstrip("-\u2013\u2014\"' ")[:1].islower()
        and bool(SENTENCE_END.search(cue.text))
        and not NOT_A_LINE.search(cue.text)
    )
