"""A timeline's slots, recut on its beats to make room for cards, lines and included shots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal

import numpy as np

from promovid.cue import LEAD_SECONDS, TAIL_SECONDS
from promovid.planning.rhythm.flurry import QUICK_SECONDS
from promovid.planning.rhythm.montage import Timeline
from promovid.planning.trailer.fixtures import Fixture

Act = Literal["establishing", "cold open", "set-up", "turn", "climax", "peak", "button"]

# A remnant shorter than this joins its neighbour.
MIN_REMNANT_SECONDS = 0.42
LAST_BEAT_SECONDS = 2.0
# Without beats, cuts may fall this far apart.
FREE_CUT_SECONDS = 0.125
# In shares of the trailer: what moving a cut or missing the wanted length by a second costs.
NEW_CUT_COST, LENGTH_COST = 0.02, 0.05
# And what it costs to take the place of the opening shot, which lasts this long, or the flurry's.
MISPLACED_COST, OPENING_SECONDS = 0.5, 1.5
# The first line lets the picture arrive, and each lets the one before it sink in.
FIRST_LINE_SECONDS, BETWEEN_LINES_SECONDS = 0.7, 0.3
# The share of the story, before the flurry, at which its set-up gives way to its turn.
TURN_SHARE = 0.55


@dataclass(frozen=True)
class Slot:
    start_frame: int
    frames: int
    place: float = 0  # in the trailer before its title, from 0 to 1
    drive: float = 0.5  # how intense the music asks the shot to be, from 0 to 1
    fixture: Fixture | None = None
    act: Act = "set-up"

    @property
    def end_frame(self) -> int:
        return self.start_frame + self.frames

    @property
    def is_open(self) -> bool:
        """Whether the trellis is to find its shot."""
        return not (self.fixture and (self.fixture.card or self.fixture.take))


class Slotting:
    """The slots before the title, while they are recut."""

    def __init__(self, timeline: Timeline, fps: Fraction, *, max_ending_frames: int) -> None:
        self._timeline, self._fps = timeline, float(fps)
        *body, title, total = timeline.cuts
        free = np.arange(0, total, max(FREE_CUT_SECONDS * self._fps, 1)).astype(int).tolist()
        self._marks = sorted({*(timeline.beats or free), *timeline.cuts})
        self._remnant = round(MIN_REMNANT_SECONDS * self._fps)
        # Past the last beat there is only ringing or applause, and the title belongs on that beat.
        last = timeline.beats[-1] if timeline.beats else title
        if 0 < title - last <= LAST_BEAT_SECONDS * self._fps and last > self._remnant:
            title, body = last, [cut for cut in body if cut <= last - self._remnant]
        if total - title > max_ending_frames:
            least = total - max_ending_frames
            roomy = (mark for mark in self._marks if least <= mark <= total - max_ending_frames / 2)
            title = next(roomy, least)
        self.title_frame, self._story_end = title, min(timeline.flurry or title, title)
        self.slots = [Slot(start, end - start) for start, end in pairwise([*body, title])]
        self._said: list[tuple[float, float]] = []
        self._last_line_end = 0.0

    @property
    def open(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.is_open]

    def reserve(self, fixture: Fixture) -> bool:
        """Give a fixture the slot nearest its place and length, if there is one."""
        cuts = {slot.start_frame for slot in self.slots} | {self.title_frame}
        fixed = [slot for slot in self.slots if slot.fixture]
        walls = [0, self.title_frame, *(f for s in fixed for f in (s.start_frame, s.end_frame))]
        options = [
            (self._cost(fixture, start, end) + NEW_CUT_COST * len({start, end} - cuts), start, end)
            for start, end in self._places(fixture, cuts, walls)
            if not any(start < slot.end_frame and slot.start_frame < end for slot in fixed)
            and self._allows(fixture, start, end)
        ]
        if not options:
            return False
        _, start, end = min(options)
        # Before the flurry, a shot as short as its own would be a stutter.
        reaches = {
            c: QUICK_SECONDS * self._fps if c < self._story_end else self._remnant for c in cuts
        }
        clear = {c for c, reach in reaches.items() if not start - reach < c < end + reach}
        fixtures = {slot.start_frame: slot.fixture for slot in fixed} | {start: fixture}
        edges = pairwise(sorted({*clear, *walls, start, end}))
        self.slots = [Slot(a, b - a, fixture=fixtures.get(a)) for a, b in edges]
        if fixture.cue:
            self._said.append(self._heard(fixture, start, end))
            self._last_line_end = self._last_line_end if fixture.is_asked_for else self._said[-1][1]
        return True

    def open_within(self, frames: int) -> None:
        """Cut the first shot short for a take of that length, if it leaves enough of it."""
        for place, (first, second) in enumerate(pairwise(self.slots[:3])):
            if first.is_open:
                least, most = OPENING_SECONDS * self._fps, min(frames, first.frames)
                ends = [mark for mark in self._marks if least <= mark - first.start_frame <= most]
                if ends and not second.fixture:
                    shorter = replace(first, frames=ends[-1] - first.start_frame)
                    self.slots[place : place + 2] = (
                        shorter,
                        Slot(ends[-1], second.end_frame - ends[-1]),
                    )
                return

    def suit(self, lengths: Sequence[int], *, others: Sequence[int] = ()) -> bool:
        """Split slots until each can have a take of its own; `lengths` are the takes' in frames.

        `others` are the frames of slots after the title, which need takes too.
        """
        longest = sorted(lengths)
        for frames in others:
            if not (fitting := [length for length in longest if length >= frames]):
                return False
            longest.remove(fitting[0])
        while len(slots := sorted(self.open, key=lambda slot: -slot.frames)) <= len(longest):
            pairs = zip(slots, reversed(longest), strict=False)
            wanting = [place for place, (slot, has) in enumerate(pairs) if slot.frames > has]
            if not wanting:
                return True
            # The latest of the long slots goes, so that the opening stays slow.
            if not self._split(max(slots[: wanting[0] + 1], key=lambda slot: slot.start_frame)):
                break
        return False

    def finished(self, opening: Act) -> list[Slot]:
        """The slots, each with its place, its drive and its act."""
        cuts, energy = np.array(self._timeline.cuts), self._timeline.energy
        middles = (cuts[1:] + cuts[:-1]) / 2
        first = next(
            (slot for slot in self.slots if not (slot.fixture and slot.fixture.card)), None
        )
        slots = []
        for number, slot in enumerate(self.slots):
            middle = slot.start_frame + slot.frames / 2
            drive = (float(np.interp(middle, middles, energy)) + middle / self.title_frame) / 2
            act: Act = "turn" if middle > TURN_SHARE * self._story_end else "set-up"
            act = opening if slot is first else "climax" if middle > self._story_end else act
            act = "peak" if slot is self.slots[-1] and act == "climax" else act
            place = (number + 0.5) / len(self.slots)
            slots.append(replace(slot, place=place, drive=drive, act=act))
        return slots

    def _places(
        self, fixture: Fixture, cuts: set[int], walls: Sequence[int]
    ) -> Iterator[tuple[int, int]]:
        """The pairs of marks that give it a fitting length, and leave no sliver beside a wall."""
        least, _, most = (seconds * self._fps for seconds in fixture.seconds)
        marks = [
            mark
            for mark in sorted({*self._marks, *cuts})
            if mark <= self.title_frame
            and all(abs(mark - wall) >= self._remnant or mark == wall for wall in walls)
        ]
        for place, start in enumerate(marks):
            ends = marks[place + 1 : int(np.searchsorted(marks, start + most + 0.01, "right"))]
            yield from ((start, end) for end in ends if end - start >= least)

    def _allows(self, fixture: Fixture, start: int, end: int) -> bool:
        """A card needs a shot on each side. A line needs silence, and no card to be read."""
        cards = [(s.start_frame, s.end_frame) for s in self.slots if s.fixture and s.fixture.card]
        if fixture.card and fixture.card.logo:
            return start == 0 and end < self.title_frame
        if fixture.card:
            edges = {0, self.title_frame, *(frame for card in cards for frame in card)}
            return edges.isdisjoint((start, end)) and _is_clear((start, end), self._said)
        if not fixture.cue:
            return True
        first, last = self._heard(fixture, start, end)
        gap = BETWEEN_LINES_SECONDS * self._fps
        is_clear = _is_clear((min(first, start) - gap, max(last, end - gap) + gap), self._said)
        if fixture.is_asked_for:
            return is_clear and first >= 0 and last <= self.title_frame
        earliest = max(self._last_line_end, FIRST_LINE_SECONDS * self._fps)
        is_in_turn = earliest <= first and max(last, end) <= self._story_end
        return is_clear and is_in_turn and _is_clear((first + gap, last - gap), cards)

    def _cost(self, fixture: Fixture, start: int, end: int) -> float:
        first, last = self._heard(fixture, start, end) if fixture.cue else (start, end)
        whole = self._story_end if fixture.moment is None else self.title_frame
        logos = (s.end_frame for s in self.slots[:1] if s.fixture and s.fixture.card)
        opened = max(logos, default=0) + OPENING_SECONDS * self._fps
        is_misplaced = end > self._story_end or (start < opened and (fixture.take or fixture.card))
        is_reversed = any(
            slot.fixture
            and slot.fixture.moment is not None
            and fixture.moment is not None
            and (slot.fixture.moment < fixture.moment) != (slot.start_frame < start)
            for slot in self.slots
        )
        return (
            abs((first + last) / 2 / whole - fixture.place)
            + LENGTH_COST * abs((end - start) / self._fps - fixture.seconds[1])
            + MISPLACED_COST * (bool(is_misplaced) + is_reversed)
        )

    def _heard(self, fixture: Fixture, start: int, end: int) -> tuple[float, float]:
        assert fixture.cue
        first = start + fixture.line_delay((end - start) / self._fps) * self._fps
        seconds = fixture.cue.end - fixture.cue.start + TAIL_SECONDS
        return first - LEAD_SECONDS * self._fps, first + seconds * self._fps

    def _split(self, slot: Slot) -> bool:
        start, end = slot.start_frame, slot.end_frame
        marks = [m for m in self._marks if start + self._remnant <= m <= end - self._remnant]
        if not marks:
            return False
        cut = min(marks, key=lambda mark: abs(2 * mark - start - end))
        place = self.slots.index(slot)
        self.slots[place : place + 1] = [replace(slot, frames=cut - start), Slot(cut, end - cut)]
        return True


def _is_clear(span: tuple[float, float], others: Sequence[tuple[float, float]]) -> bool:
    return all(span[1] <= first or last <= span[0] for first, last in others)
