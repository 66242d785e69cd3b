"""The frame as a sheet to lay out on, whose shorter side is 1, so that a square is square."""

from dataclasses import dataclass
from functools import cached_property

from promovid.formats.layers import Edge
from promovid.formats.layouts import Places
from promovid.geometry import Box
from promovid.planning.target import Target

MAX_TALL_RATIO = 0.85
# Whatever the platform, a phone's own bars and an app's caption lie beyond these shares of a
# full-screen frame.
PHONE_RATIO, PHONE_SCREEN = 0.6, Box(0, 0.11, 1, 0.82)
EDGES: tuple[Edge, ...] = ("left", "top", "right", "bottom")


@dataclass(frozen=True)
class Sheet:
    target: Target

    @cached_property
    def frame(self) -> Box:
        target = self.target
        return Box(0, 0, target.width / target.short_side, target.height / target.short_side)

    @cached_property
    def safe(self) -> Box:
        safe = self.target.safe_area
        is_phone = self.target.ratio < PHONE_RATIO
        return (safe.intersection(PHONE_SCREEN) if is_phone else safe).within(self.frame)

    @cached_property
    def centred(self) -> Box:
        """The safe area, narrowed so that what is centred in it is centred across the frame."""
        side = max(self.safe.left, self.frame.right - self.safe.right)
        return self.safe._replace(left=side, right=self.frame.right - side)

    @property
    def middle(self) -> float:
        """The height on which to centre a group, between the frame's and the safe area's."""
        return (self.frame.centre[1] + self.safe.centre[1]) / 2

    @property
    def is_tall(self) -> bool:
        return self.target.ratio < MAX_TALL_RATIO

    def sides(self, places: Places) -> tuple[Edge, ...]:
        if self.target.is_wide:
            return places.wide
        return places.tall if self.is_tall else places.square

    def fractions(self, box: Box) -> Box:
        return box.relative_to(self.frame)

    def pixels(self, box: Box) -> tuple[float, float]:
        return box.width * self.target.short_side, box.height * self.target.short_side


def opposite(side: Edge) -> Edge:
    return EDGES[EDGES.index(side) - 2]


def is_beside(side: Edge) -> bool:
    return side in ("left", "right")
