"""One subtitle, as readers give it to planners."""

from typing import NamedTuple

# Subtitles come up with the first word or just after it, so the sound starts a little early.
LEAD_SECONDS, TAIL_SECONDS = 0.15, 0.1


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    """Without markup; its lines are joined by line feeds."""
