"""A timeline's slots, recut on its beats to make room for cards and for shots of a set length."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from promovid.analysis.film.refine import Take
from promovid.cue import Cue
from promovid.planning.rhythm.montage import Timeline
from promovid.planning.rhythm.pacing import GLANCE_SECONDS, reading_seconds

# A remnant shorter than this joins its neighbour.
MIN_REMNANT_SECONDS = 0.5
LAST_BEAT_SECONDS = 2.0
# Without beats, cuts may fall this far apart.
FREE_CUT_SECONDS = 0.125
# In shares of the trailer: what moving a cut or missing the wanted length by a second costs.
NEW_CUT_COST, LENGTH_COST = 0.04, 0.05


@dataclass(frozen=True)
class Fixture:
    """Something that must be in the trailer: a card's words, or a take, perhaps with its line."""

    place: float  # where it belongs, from 0 to 1
    seconds: tuple[float, float, float]  # least, best, most
    words: str | None = None
    take: Take | None = None
    cue: Cue | None = None
    moment: float | None = None  # a time in the take that must be shown


@dataclass(frozen=True)
class Slot:
    start_frame: int
    frames: int
    place: float = 0  # in the trailer before its title, from 0 to 1
    drive: float = 0.5  # how intense the music asks the shot to be, from 0 to 1
    fixture: Fixture | None = None

    @property
    def end_frame(self) -> int:
        return self.start_frame + self.frames


def card_fixtures(cards: Sequence[str]) -> list[Fixture]:
    fixtures = []
    for number, words in enumerate(cards):
        least, place = reading_seconds([words]) or GLANCE_SECONDS, (number + 1) / (len(cards) + 1)
        fixtures.append(Fixture(place, (least, least + 0.3, least + 1.6), words=words))
    return fixtures


class Slotting:
    """The slots before the title, while they are recut."""

    def __init__(self, timeline: Timeline, fps: Fraction, *, max_title_frames: int) -> None:
        self._timeline, self._fps = timeline, float(fps)
        *body, title, total = timeline.cuts
        free = np.arange(0, total, max(FREE_CUT_SECONDS * self._fps, 1)).astype(int).tolist()
        self._marks = sorted({*(timeline.beats or free), *timeline.cuts})
        self._remnant = round(MIN_REMNANT_SECONDS * self._fps)
        # Past the last beat there is only ringing or applause, and the title belongs on that beat.
        last = timeline.beats[-1] if timeline.beats else title
        if 0 < title - last <= LAST_BEAT_SECONDS * self._fps and last > self._remnant:
            title, body = last, [cut for cut in body if cut <= last - self._remnant]
        if total - title > max_title_frames:
            least = total - max_title_frames
            roomy = (mark for mark in self._marks if least <= mark <= total - max_title_frames / 2)
            title = next(roomy, least)
        self.title_frame = title
        self.slots = [Slot(start, end - start) for start, end in pairwise([*body, title])]

    @property
    def free(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.fixture is None]

    def reserve(self, fixture: Fixture) -> bool:
        """Give a fixture the slot nearest its place and length, and not next to a card."""
        least, best, most = (seconds * self._fps for seconds in fixture.seconds)
        cuts = {slot.start_frame for slot in self.slots} | {self.title_frame}
        fixed = [slot for slot in self.slots if slot.fixture]
        walls = [0, self.title_frame, *(f for s in fixed for f in (s.start_frame, s.end_frame))]
        # A card or a line needs a shot on each side; an included shot may stand anywhere.
        touching = () if fixture.words or fixture.cue else (0,)
        marks = [
            mark
            for mark in sorted({*self._marks, *cuts})
            if mark <= self.title_frame
            and all(abs(mark - wall) >= self._remnant or mark - wall in touching for wall in walls)
        ]
        options = [
            (
                abs((start + end) / 2 / self.title_frame - fixture.place)
                + LENGTH_COST * abs(end - start - best) / self._fps
                + NEW_CUT_COST * ((start not in cuts) + (end not in cuts)),
                start,
                end,
            )
            for place, start in enumerate(marks)
            for end in marks[place + 1 : int(np.searchsorted(marks, start + most + 0.01, "right"))]
            if end - start >= least
            and not any(start < slot.end_frame and slot.start_frame < end for slot in fixed)
        ]
        if not options:
            return False
        _, start, end = min(options)
        clear = {c for c in cuts if not start - self._remnant < c < end + self._remnant}
        fixtures = {slot.start_frame: slot.fixture for slot in fixed} | {start: fixture}
        edges = pairwise(sorted({*clear, *walls, start, end}))
        self.slots = [Slot(a, b - a, fixture=fixtures.get(a)) for a, b in edges]
        return True

    def suit(self, lengths: Sequence[int]) -> bool:
        """Split slots until each can have a take of its own; `lengths` are the takes' in frames."""
        longest = sorted(lengths, reverse=True)
        while len(free := sorted(self.free, key=lambda slot: -slot.frames)) <= len(longest):
            pairs = zip(free, longest, strict=False)
            wanting = [place for place, (slot, has) in enumerate(pairs) if slot.frames > has]
            if not wanting:
                return True
            # The latest of the long slots goes, so that the opening stays slow.
            if not self._split(max(free[: wanting[0] + 1], key=lambda slot: slot.start_frame)):
                break
        return False

    def finished(self) -> list[Slot]:
        """The slots, each with its place and drive."""
        cuts, energy = np.array(self._timeline.cuts), self._timeline.energy
        middles = (cuts[1:] + cuts[:-1]) / 2
        slots = []
        for number, slot in enumerate(self.slots):
            middle = slot.start_frame + slot.frames / 2
            drive = (float(np.interp(middle, middles, energy)) + middle / self.title_frame) / 2
            slots.append(replace(slot, place=(number + 0.5) / len(self.slots), drive=drive))
        return slots

    def _split(self, slot: Slot) -> bool:
        start, end = slot.start_frame, slot.end_frame
        marks = [m for m in self._marks if start + self._remnant <= m <= end - self._remnant]
        if not marks:
            return False
        cut = min(marks, key=lambda mark: abs(2 * mark - start - end))
        place = self.slots.index(slot)
        self.slots[place : place + 1] = [Slot(start, cut - start), Slot(cut, end - cut)]
        return True
