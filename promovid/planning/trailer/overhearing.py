"""Lines that a finished row of shots has room for."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from promovid.cue import Cue
from promovid.formats.storyboard import TITLE, Line, Shot
from promovid.limits import MAX_TEXT_CHARACTERS
from promovid.planning.trailer.dialogue import Dialogue, heard_span
from promovid.planning.trailer.footage import MOMENT_SECONDS
from promovid.planning.trailer.rules import Bounds
from promovid.span import Span, overlaps

# Two lines' own leads and tails lie in this, which keeps them apart.
APART_SECONDS = 0.25


def line_of(cue: Cue) -> Line:
    text = " ".join(cue.text.split())[:MAX_TEXT_CHARACTERS]
    return Line(start=cue.start, end=cue.end, text=text or None)


def with_talk_heard(shots: Sequence[Shot], dialogue: Dialogue, bounds: Bounds) -> list[Shot]:
    """Where a shot has to show talk, its line is heard, if that can be whole and alone."""
    found, starts = list(shots), _starts(shots)
    title = next(start for shot, start in zip(shots, starts, strict=True) if shot.scene == TITLE)
    for number, shot in enumerate(shots):
        cues = (line.cue for line in dialogue.candidates if overlaps(line.cue[:2], shot.span))
        for cue in cues if shot.source and not (shot.line or shot.scene) else ():
            voiced = shot.changed(line=line_of(cue))
            start, end = _heard(voiced, starts[number])
            others = [(s, at) for s, at in zip(found, starts, strict=True) if s.line]
            is_alone = not any(
                overlaps((start - APART_SECONDS, end + APART_SECONDS), _heard(other, at))
                or overlaps(cue[:2], _heard(other, other.line_origin))
                for other, at in others
            )
            if is_alone and start >= 0 and end <= title and not bounds.reason(heard_span(cue)):
                found[number] = voiced.changed(why=f"says: {cue.text}")
                break
    return found


def with_room_for_new_lines(shots: Sequence[Shot], old: Sequence[Shot]) -> Iterator[Shot]:
    """An earlier line yields to an included one that it would talk over, or that repeats it."""
    heard = [_heard(shot, start) for shot, start in zip(shots, _starts(shots), strict=True)]
    new = [n for n, shot in enumerate(shots) if shot.line and shot.line != old[n].line]
    for number, shot in enumerate(shots):
        is_in_the_way = any(
            overlaps(heard[number], heard[n])
            or overlaps(_heard(shot, shot.line_origin), _heard(shots[n], shots[n].line_origin))
            for n in new
        )
        yield shot.changed(line=None) if is_in_the_way and number not in new else shot


def lines_in_the_way(shots: Sequence[Shot], number: int, cue: Cue | None) -> int:
    """How many would go if that shot gave its place to another, which has this line."""
    starts = _starts(shots)
    span = starts[number], starts[number] + (cue.end - cue.start if cue else 0)
    return sum(
        n == number or overlaps(span, _heard(shot, starts[n]))
        for n, shot in enumerate(shots)
        if shot.line
    )


def _starts(shots: Sequence[Shot]) -> list[float]:
    return list(accumulate((shot.seconds or MOMENT_SECONDS for shot in shots[:-1]), initial=0.0))


def _heard(shot: Shot, start: float) -> Span:
    """Its line's times, on a clock on which the shot starts then."""
    first, last = shot.line_seconds
    return start + first, start + last
