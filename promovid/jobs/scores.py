"""What `score` gives."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Scored:
    """A photo, a window of a clip, a film's shot or a plan's clip. Scores run from 0 to 1."""

    source: Path | None
    start: float | None = None
    end: float | None = None
    aesthetics: float | None = None
    arousal: float | None = None
    dissimilarity: float | None = None
    topic: int | None = None
    loss: float | None = None
    match: float | None = None
    """In a search: from 0.5 up it matches. It compares the items of one search only."""
    moment: float | None = None
    """In a search: the time in the shot that matches best."""
    chosen: bool | None = None
    why: str | None = None


@dataclass(frozen=True)
class Scores:
    items: list[Scored]
    score: float | None = None
    """A promo's persuasiveness; for a folder, that of the plan that the settings give."""
    loss: float | None = None
    """A trailer's loss of attention."""
    passed_over: tuple[Scored, ...] = ()
    """Files that are not footage, and were not analysed."""
