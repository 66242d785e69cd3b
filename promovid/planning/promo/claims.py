"""Which picture shows each selling point."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from promovid.analysis.picture.items import Item, Subject


@dataclass(frozen=True)
class Placement:
    """Where a selling point belongs. Without an `item`, any picture suits it as well as another."""

    text: str
    item: Item | None = None
    point: tuple[float, float] | None = None
    """The small part that it names, as fractions of the source."""
    is_pinpointed: bool = False
    """The point is sure enough for a line to be drawn to it."""
    is_about_colours: bool = False


PlaceClaims = Callable[[Sequence[str], Sequence[Item], Mapping[Item, Subject]], list[Placement]]


def place_claims(
    points: Sequence[str],
    items: Sequence[Item],
    subjects: Mapping[Item, Subject],
    *,
    title: str | None,
) -> list[Placement]:
    """One placement for each point, in order."""
    return [Placement(text) for text in points]
