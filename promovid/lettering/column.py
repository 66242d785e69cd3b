"""A text in given lines: how they are spaced and padded, and how large a box lets them be."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from promovid.formats.layers import Text
from promovid.lettering.breaking import Letters
from promovid.lettering.shaping import Shaper
from promovid.lettering.words import is_slight

# Lengths are ems. Without `leading`, a line takes this much above and below its baseline.
ABOVE, BELOW = 0.96, 0.24
BARE_PADDING, PLATE_PADDING, HUG_PADDING = (0.04, 0.06), (0.6, 0.28), (0.36, 0.08)
# With `leading`, a plate reaches this far above the capitals and below the baseline.
PLATE_DEPTH, HUG_DEPTH = 0.44, 0.3
# The least space between two lines' marks, and between a mark and a plate's edge.
CLEARANCE, PLATE_CLEARANCE = 0.04, 0.12
# Scripts without capitals fill their lines from edge to edge, and need more.
CASELESS_CLEARANCE = 0.14
STRIKE_OVERHANG = 0.08
# The room kept for a shadow, in sigmas of its blur. Beyond that it can hardly be seen.
SHADOW_ROOM = 2
# In a stack, a line is at most this many times as large as another.
MAX_STACK_RATIO = 2.2
HALVINGS = 16

Ems = Sequence[float]


class Column:
    """`ems` are the pixels of each line's type. The smallest sets all paddings and gaps."""

    def __init__(self, text: Text, shaper: Shaper, spans: tuple[Letters, ...]) -> None:
        self.text, self.shaper, self.spans = text, shaper, spans
        self.lines = [shaper.line(*span) for span in spans]
        self.room = text.shadow.reach(SHADOW_ROOM) if text.shadow else 0
        self.stroke = text.stroke.width if text.stroke else 0
        self.hugs = bool(text.plate and text.plate_hugs)
        self.padding = self._padding()
        inks, cap = [line.ink for line in self.lines], shaper.cap_height
        if text.leading is None:
            beside, over = BARE_PADDING  # ink may stand in the padding, but not beyond it
            over *= not shaper.is_caseless
            self.lefts = [min(ink.left + beside, 0) for ink in inks]
            rights = [max(line.ink.right - beside, line.advance) for line in self.lines]
            self._above = [max(-ink.top - over, ABOVE) for ink in inks]
            self._below = [max(ink.bottom - over, BELOW) for ink in inks]
        else:
            self.lefts, rights = [ink.left for ink in inks], [ink.right for ink in inks]
            self._above, self._below = [-ink.top for ink in inks], [ink.bottom for ink in inks]
        self.widths = [max(b - a, 1e-6) for a, b in zip(self.lefts, rights, strict=True)]
        self._marks = max(max(self._below), max(self._above) - cap) + self.stroke
        if text.leading is not None and text.plate:  # the capitals are centred, not the ink
            depth = max(HUG_DEPTH if self.hugs else PLATE_DEPTH, self._marks + PLATE_CLEARANCE)
            self._above[0], self._below[-1] = cap + depth, depth

    def _padding(self) -> tuple[float, float]:
        text, room = self.text, self.room
        stroke, strike = self.stroke, STRIKE_OVERHANG * text.struck
        if text.plate:
            across, down = HUG_PADDING if self.hugs else PLATE_PADDING
            return across + stroke + room, (down + stroke) * (text.leading is None) + room
        across, down = BARE_PADDING if text.leading is None else (0, 0)
        return max(across, room) + stroke + strike, max(down, room) + stroke

    @property
    def pitch(self) -> float:
        """Ems from the first line's baseline to that of the same line set below it."""
        return Column(self.text, self.shaper, self.spans[:1] * 2)._steps([1, 1])[0]

    def baselines(self, ems: Ems) -> list[float]:
        first = self.padding[1] * min(ems) + self._above[0] * ems[0]
        return list(accumulate(self._steps(ems), initial=first))

    def _steps(self, ems: Ems) -> list[float]:
        """From each baseline to the next."""
        text, cap, least = self.text, self.shaper.cap_height, min(ems)
        pairs = list(pairwise(range(len(ems))))
        steps = [self._below[a] * ems[a] + self._above[b] * ems[b] for a, b in pairs]
        if text.leading is None:
            return steps
        gap = text.leading * least
        clearance = self.stroke + (CASELESS_CLEARANCE if self.shaper.is_caseless else CLEARANCE)
        if self.hugs:  # two plates meet halfway
            gap = max(gap, 2 * (self._marks + CLEARANCE) * max(ems))
        steps = [
            max(step + clearance * least, gap + cap * ems[b])
            for step, (_, b) in zip(steps, pairs, strict=True)
        ]
        return steps if text.stacked else [max(steps) for _ in steps]

    def size(self, ems: Ems) -> tuple[float, float]:
        across, down = (share * min(ems) for share in self.padding)
        widest = max(width * em for width, em in zip(self.widths, ems, strict=True))
        return widest + 2 * across, self.baselines(ems)[-1] + self._below[-1] * ems[-1] + down

    def largest(self, box: tuple[int, int], most: float, least: float) -> list[float]:
        """The ems that fill the box, up to `most`. A stack evens out to stay above `least`."""
        widest = max(self.widths)
        spanning = box[0] / (widest + 2 * self.padding[0])
        if not self.text.stacked:
            height = self.size([1] * len(self.lines))[1]
            return [min(most, spanning, box[1] / max(height, 1e-6))] * len(self.lines)
        ratios = [
            min(widest / width, MAX_STACK_RATIO if _deserves_size(line.text) else 1)
            for width, line in zip(self.widths, self.lines, strict=True)
        ]

        def ems(em: float) -> list[float]:
            floor = min(least, em * max(ratios))
            return [min(most, spanning * ratio, max(em * ratio, floor)) for ratio in ratios]

        low, high = 0.0, spanning
        if self.size(ems(high))[1] <= box[1]:
            return ems(high)
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if self.size(ems(middle))[1] <= box[1] else (low, middle)
        return ems(low or high)


def _deserves_size(line: str) -> bool:
    return not all(is_slight(word) for word in line.split())
