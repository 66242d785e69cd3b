"""The picture under each line: its speaker in step with it, or else any shot."""

from collections.abc import Sequence
from dataclasses import replace

from promovid.analysis.film.refine import Take
from promovid.cue import LEAD_SECONDS, TAIL_SECONDS, Cue
from promovid.planning.trailer.dialogue import Spoken
from promovid.planning.trailer.fixtures import Fixture
from promovid.planning.trailer.rules import Bounds, Leniency, flaw, look_alike
from promovid.span import Span, free_parts, overlaps

# Room for a slot to reach the next beat.
ROOM_SECONDS = 0.8
# A speaker is seen for the first of these at least. After the second the picture moves on.
MIN_SEEN_SECONDS, CUTAWAY_SECONDS = 0.8, 2.6
VOICE_OVER_SECONDS = (0.9, 1.8, 3.2)
# Speech is found only to about this, so a shorter sliver beside a line is that line's own.
SLIVER_SECONDS = 0.3


def window_of(cue: Cue) -> Span:
    end = min(cue.end, cue.start + 2 * CUTAWAY_SECONDS)
    return round(max(cue.start - ROOM_SECONDS, 0), 3), round(end + ROOM_SECONDS, 3)


def with_other_talk_barred(bounds: Bounds, cue: Cue) -> Bounds:
    """For the shots in which that line is heard."""
    others = (part for span in bounds.talk for part in free_parts(span, [cue[:2]]))
    talk = tuple((start, end) for start, end in others if end - start > SLIVER_SECONDS)
    return replace(bounds, talk=talk)


def speaker_of(cue: Cue, takes: Sequence[Take], bounds: Bounds) -> Take | None:
    """The take that shows most of the line, less any other speech, if a trailer may use it."""
    bounds = with_other_talk_barred(bounds, cue)
    parts = [bounds.quiet(bounds.trimmed(take), near=cue[:2]) for take in takes]
    seen = [
        take for take in parts if not (flaw(take, Leniency.SCENERY) or bounds.reason(take.span))
    ]
    seen = [take for take in seen if not bounds.shows_talk(take)]
    least = min(MIN_SEEN_SECONDS, cue.end - cue.start - 0.01)
    best = max(seen, key=lambda take: _shared(take, cue), default=None)
    return best if best and _shared(best, cue) >= least else None


def line_fixtures(
    lines: Sequence[Spoken],
    speakers: dict[Cue, Take | None],
    taken: Sequence[Take],
    *,
    is_choosy: bool,
) -> list[Fixture]:
    """Evenly spread over the story. One that `is_choosy` shows no set-up twice, nor a flaw."""
    total = sum(cue.end - cue.start + 1 for cue, role in lines if role != "closing") or 1
    fixtures, passed, taken = [], 0.0, list(taken)
    for cue, _ in lines:
        take = speakers.get(cue)
        is_poor = take and (flaw(take) or any(look_alike(take, other) for other in taken))
        if take and ((is_choosy and is_poor) or any(overlaps(take.span, t.span) for t in taken)):
            take = None
        taken += [take] if take else []
        seconds = cue.end - cue.start + 1
        fixtures.append(line_fixture(cue, take, (passed + seconds / 2) / total))
        passed += seconds
    return fixtures


def line_fixture(cue: Cue, take: Take | None, place: float) -> Fixture:
    if take is None:
        return Fixture(place, VOICE_OVER_SECONDS, cue=cue)
    whole = cue.end - cue.start + LEAD_SECONDS + TAIL_SECONDS
    best = min(whole, CUTAWAY_SECONDS, take.seconds)
    least = min(MIN_SEEN_SECONDS, best)
    return Fixture(place, (least, best, take.seconds), take=take, cue=cue)


def _shared(take: Take, cue: Cue) -> float:
    return min(take.end, cue.end) - max(take.start, cue.start)
