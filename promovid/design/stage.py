"""What the designer asks of those who know a job's pictures: a product's, or a film's."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from promovid.design.scenes import Booking
from promovid.design.type import Typesetter
from promovid.formats.layers import Picture
from promovid.geometry import Box


class Leeway(NamedTuple):
    """How much of a video a shot may use, in seconds of the source."""

    earliest: float
    end: float
    limit: float
    """Beyond `end` it runs over the video's own cuts."""


class Staged(NamedTuple):
    """A shot's pictures, and the place that they leave for its words."""

    pictures: Sequence[Picture]
    background: str = "#000000"
    words_area: Box | None = None
    ground: str | None = None
    """The one colour behind the words; None if a picture is."""
    has_panel: bool = False
    topic: int | None = None
    close_up: Box | None = None


class Stager(Protocol):
    def leeways(self, bookings: Sequence[Booking], stretch: float) -> list[Leeway | None]:
        """None for all but videos. The shots are to last `stretch` times their wishes."""

    def overruns(self, booking: Booking, seconds: float) -> bool:
        """Whether a shot of that length would pass the end of its file."""

    def stage(self, bookings: Sequence[Booking], typesetter: Typesetter) -> dict[Booking, Staged]:
        """For each booking that has a source."""
