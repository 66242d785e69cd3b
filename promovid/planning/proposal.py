"""What a planner returns."""

from typing import NamedTuple

from promovid.formats.plan import Dropped
from promovid.formats.storyboard import Shot


class Proposal(NamedTuple):
    """A storyboard's shots, what was left out of them, and what the user should hear."""

    shots: tuple[Shot, ...]
    dropped: tuple[Dropped, ...] = ()
    notices: tuple[str, ...] = ()
