"""One subtitle, as readers give it to planners."""

from typing import NamedTuple


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    """Without markup; its lines are joined by line feeds."""
