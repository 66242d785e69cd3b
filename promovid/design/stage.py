"""What the designer asks of those who know a job's pictures: a product's, or a film's."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from promovid.arrays import Floats
from promovid.design.palette import Paints
from promovid.design.scenes import Booking
from promovid.design.type import Typesetter
from promovid.formats.layers import Layer
from promovid.formats.storyboard import Shot
from promovid.geometry import Box
from promovid.planning.rhythm.pacing import MIN_SHOT_SECONDS


class Leeway(NamedTuple):
    """How much of a video a shot may use, in seconds of the source."""

    earliest: float
    end: float
    limit: float
    """As far as it may go, if it must run over the video's own cuts."""
    cut: float = math.inf
    """The first of those."""


class Staged(NamedTuple):
    """A shot's pictures, and the place that they leave for its words."""

    layers: Sequence[Layer]
    background: str = "#000000"
    words_area: Box | None = None
    ground: str | None = None
    """The one colour behind the words; None if a picture is."""
    has_panel: bool = False
    topic: int | None = None
    close_up: Box | None = None
    paints: Paints | None = None
    """Those of a shot with a layout, whose words are among its layers already."""
    faces: Sequence[Box] = ()
    """Where in the frame any are seen during the shot, which captions keep clear of."""


class Stager(Protocol):
    def longest(self, shot: Shot) -> float:
        """The most seconds that its file can give it."""

    def leeways(
        self, bookings: Sequence[Booking], claims: Floats, stretch: float
    ) -> list[Leeway | None]:
        """None for all but videos. A shot may last the seconds that it `claims`, whatever it shows.

        All are to last about `stretch` times their wishes.
        """

    def stage(self, bookings: Sequence[Booking], typesetter: Typesetter) -> dict[Booking, Staged]:
        """For each booking that has a source."""


def kept_apart(
    bookings: Sequence[Booking], claims: Floats, leeways: Sequence[Leeway | None]
) -> list[Leeway | None]:
    """So that no footage shows twice unasked. Of two shots, the earlier gets what lies between."""
    found = list(leeways)
    places = sorted(
        (str(b.shot.source), b.shot.start or 0, n) for n, b in enumerate(bookings) if found[n]
    )
    for (file, start, one), (same, next_start, other) in pairwise(places):
        first, second = found[one], found[other]
        claimed = start + (claims[one] or MIN_SHOT_SECONDS)
        if first and second and file == same and claimed <= next_start + 0.01:
            end = min(first.end, max(next_start, claimed))
            earliest = max(second.earliest, min(end, next_start))
            found[one] = first._replace(end=end, limit=max(min(first.limit, earliest), end))
            found[other] = second._replace(earliest=earliest)
    return found
