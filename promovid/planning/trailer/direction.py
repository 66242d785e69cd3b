"""What a person asked to see more or less of, as a pull on each part of the film."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

import numpy as np

from promovid.analysis.film.matching import MATCH
from promovid.arrays import Floats
from promovid.span import Span, overlaps

WINDOW_SECONDS = 4.5
# A wish's pull rises from 0 to 1 between these matches, so that most of a film has none. A `less`
# starts lower: to pass over a good shot costs little, and to show the unwanted thing is a fault.
MORE_MATCHES, LESS_MATCHES = (0.35, 0.65), (0.2, 0.5)


@dataclass(frozen=True, eq=False)
class Wish:
    subject: str  # as it follows "matches", such as "'a chase'"
    matches: Floats  # of each stretch, from 0 to 1


def _no_spans() -> Floats:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Direction:
    """`Direction()` is no direction."""

    stretches: Floats = field(default_factory=_no_spans)  # (n, 2): parts of shots, in order
    shots: Floats = field(default_factory=_no_spans)  # (n, 2): the shot of each
    more: tuple[Wish, ...] = ()
    less: tuple[Wish, ...] = ()
    notices: tuple[str, ...] = ()

    def favour(self, span: Span) -> float:
        """Up to 1 where the footage plainly matches a `more`, and down to -1 for a `less`.

        Where it matches both, the `less` wins: a chase with the rabbit in it is still the rabbit.
        """
        liked, disliked = (
            max((self._pull(wish, span, rise) for wish in wishes), default=0.0)
            for wishes, rise in ((self.more, MORE_MATCHES), (self.less, LESS_MATCHES))
        )
        return liked * (1 - disliked) - disliked

    def wanted(self, count: int) -> list[Span]:
        """Windows round the best matches, each in one shot. The `more`s take turns."""
        taken: list[Span] = []
        turns = zip_longest(*(self._windows(wish, taken) for wish in self.more))
        return list(islice(filter(None, chain.from_iterable(turns)), max(count, 0)))

    def why(self, span: Span) -> str | None:
        """The `more` that the footage matches best, if it is favoured."""
        if self.favour(span) < MATCH:
            return None
        best = max(self.more, key=lambda wish: self._pull(wish, span, (0, 1)))
        return f"matches {best.subject}"

    def _pull(self, wish: Wish, span: Span, rise: tuple[float, float]) -> float:
        """The mean over the stretches that the span covers. A moment counts as a frame or so."""
        start, end = span[0], max(span[1], span[0] + 0.01)
        first = int(np.searchsorted(self.stretches[:, 1], start, "right"))
        rows = slice(first, int(np.searchsorted(self.stretches[:, 0], end)))
        seconds = np.diff(self.stretches[rows].clip(start, end)).ravel()
        if not seconds.any():
            return 0.0
        pulls = np.interp(wish.matches[rows], rise, (0, 1))
        return float(np.average(pulls, weights=seconds))

    def _windows(self, wish: Wish, taken: list[Span]) -> Iterator[Span]:
        """Adds each to `taken`. Every shot that matches has a window before any has a second."""
        rows = [
            row for row in np.argsort(-wish.matches, kind="stable") if wish.matches[row] >= MATCH
        ]
        best_of_shot = {self.shots[row, 0]: row for row in reversed(rows)}
        for row in sorted(rows, key=lambda row: best_of_shot[self.shots[row, 0]] != row):
            window, stretch = self._window(row), tuple(self.stretches[row].tolist())
            if self.favour(stretch) > 0 and not any(overlaps(window, old) for old in taken):
                taken.append(window)
                yield window

    def _window(self, row: int) -> Span:
        first, last = self.shots[row].tolist()
        centred = float(self.stretches[row].mean()) - WINDOW_SECONDS / 2
        start = max(min(centred, last - WINDOW_SECONDS), first)
        return start, min(start + WINDOW_SECONDS, last)
