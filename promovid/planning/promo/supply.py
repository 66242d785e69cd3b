"""What one variant of a promo is made from."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from promovid.analysis.picture.items import Item
from promovid.errors import InputError
from promovid.formats.storyboard import DETAIL
from promovid.planning.promo.casting import Choices
from promovid.planning.promo.sights import Subjects
from promovid.planning.storyline import Sight

# In units of appeal: a view comes back only after the others that are nearly as good have shown.
RETURN_COST = 0.5
WORN_USES = 3  # the hook, the end card and one shot between


class Pick(NamedTuple):
    """A sight that is chosen for a shot, and how it is to be shown."""

    sight: Sight
    scene: str | None = None
    text: tuple[str, ...] = ()
    beside: tuple[Item, ...] = ()
    why: str | None = None

    @classmethod
    def of(cls, sight: Sight) -> Pick:
        if sight.region:
            return cls(sight, DETAIL, why="a close-up on sharp detail")
        return cls(sight)

    @property
    def items(self) -> tuple[Item, ...]:
        return self.sight.item, *self.beside

    @property
    def is_whole(self) -> bool:
        """Whether it shows one item, and all of it."""
        return not (self.sight.region or self.beside)


class Rota:
    """The good views of the whole product, given out in turn. Only a photo may be seen twice."""

    def __init__(self, appeals: Mapping[Sight, float], shown: Iterable[Item]) -> None:
        self._appeals, self._uses = appeals, Counter(shown)

    def note(self, shown: Iterable[Item]) -> None:
        self._uses.update(shown)

    @property
    def is_worn_out(self) -> bool:
        return all(self._uses[sight.item] >= WORN_USES for sight in self._appeals)

    def take(self, liked: Collection[Item] = (), *, photo: bool = False) -> Sight | None:
        """One of the `liked`, if there is any."""

        def worth(sight: Sight) -> tuple[bool, float]:
            return sight.item in liked, self._appeals[sight] - RETURN_COST * self._uses[sight.item]

        free = (
            sight
            for sight in self._appeals
            if not (sight.item.features.window and (photo or self._uses[sight.item]))
        )
        best = max(free, key=worth, default=None)
        self.note([best.item] if best else [])
        return best


@dataclass(frozen=True)
class Supply:
    opening: Sight | None
    closing: Sight | None
    required: list[Pick]
    """The files that were included or captioned."""
    claims: list[Pick]
    """Those that carry the selling points, in the user's order."""
    colours: Pick | None
    """The colourways, unless they are among the claims."""
    views: list[Sight]
    """Photos and windows that have no place yet."""
    close_ups: list[Sight]
    wholes: dict[Sight, float]
    """The good views of the whole product, and their appeal."""
    choices: Choices
    subjects: Subjects

    @property
    def ends(self) -> list[Sight]:
        return [*filter(None, [self.opening, self.closing])]

    @property
    def sights(self) -> list[Sight]:
        """One for each shot that could be made without a repeat that nobody asked for."""
        picks = (*self.reserved(), *filter(None, [self.colours]))
        return [*self.ends, *(pick.sight for pick in picks), *self.views, *self.close_ups]

    def reserved(self, claims: int | None = None) -> list[Pick]:
        """The first so many claims, and the required files that those do not show."""
        said = self.claims[:claims]
        shown = {claim.sight.item for claim in said if claim.is_whole}
        return [*(pick for pick in self.required if pick.sight.item not in shown), *said]

    def check_room(self, shots: int, seconds: float) -> None:
        """`shots` are the most that can come between the ends."""
        if len(self.required) > max(shots, 0):
            raise InputError(
                f"{len(self.required)} included or captioned files do not fit between the opening "
                f"and the closing shot of {seconds:.1f} s. Give a longer --duration, or name fewer."
            )
