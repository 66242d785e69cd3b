"""Giving each shot its frames: the music's slots, adjusted for colourways, clips and words."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from promovid.analysis.picture.items import Item
from promovid.arrays import Floats, Ints
from promovid.planning.promo.stock import Take
from promovid.planning.promo.words import Line
from promovid.planning.rhythm.montage import Timeline

# A colour must be on screen this long to register, and a run this long at most to stay quick.
MIN_COLOUR_SECONDS = 0.33
COLOURS_PER_SLOT, MAX_COLOURS = 3, 6
MIN_SHOT_SECONDS = 0.5
# A cut that must move looks this far for a beat. It falls between two beats, or on none, only if
# the footage leaves no other way: a shot twice as long as wanted costs about 0.5.
SEARCH_SECONDS = 2.5
HALF_BEAT_COST, OFF_BEAT_COST = 10.0, 30.0


@dataclass(frozen=True)
class Booking:
    take: Take
    role: str
    start: int
    end: int
    lines: tuple[Line, ...] = ()

    @property
    def frames(self) -> int:
        return self.end - self.start


def run_slots(colours: int) -> int:
    return -(-min(colours, MAX_COLOURS) // COLOURS_PER_SLOT)


def book_run(
    colours: list[Take], start: int, end: int, timeline: Timeline, fps: Fraction
) -> list[Booking]:
    """A colourway run: as many colours as there is time for, changing on beats."""
    least = MIN_COLOUR_SECONDS * fps
    points = [beat for beat in timeline.beats if start < beat < end]
    count = min(len(colours), MAX_COLOURS, max(int((end - start) / least), 1))
    while True:
        cuts = np.linspace(start, end, count + 1).round().astype(int).tolist()
        if timeline.beats:
            grid = np.array([start, *points, end])
            cuts = [int(grid[np.abs(grid - cut).argmin()]) for cut in cuts]
        if count == 1 or min(np.diff(cuts)) >= least:
            break
        count -= 1
    return [Booking(t, "colourway", a, b) for t, a, b in zip(colours, cuts, cuts[1:], strict=False)]


def available_frames(item: Item, fps: Fraction) -> float:
    window = item.features.window
    return int((window.end - window.start) * fps + 0.01) if window else float("inf")


def retimed(
    bookings: list[Booking], wanted: Floats, timeline: Timeline, fps: Fraction
) -> list[Booking]:
    """Shots as near the `wanted` proportions as beats and footage allow. The footage suffices."""
    most = np.array([available_frames(booking.take.item, fps) for booking in bookings])
    lengths = _shares(wanted, most, timeline.cuts[-1])
    least = np.minimum(lengths, float(MIN_SHOT_SECONDS * fps))
    beats = np.array(timeline.beats, int)
    halves = (beats[1:] + beats[:-1]) // 2
    before: Ints = np.array([0])
    totals: Floats = np.zeros(1)
    steps = []
    for index, aim in enumerate(np.cumsum(lengths)):
        reach = SEARCH_SECONDS * fps if index + 1 < len(bookings) else -1
        near = [points[np.abs(points - aim) <= float(reach)] for points in (beats, halves)]
        cuts = np.concatenate([*near, [aim]])
        prices = np.repeat([0, HALF_BEAT_COST, OFF_BEAT_COST], [*map(len, near), 1])
        spans = cuts[:, None] - before
        costs = totals + np.log(np.maximum(spans, 1) / lengths[index]) ** 2
        costs[(spans < least[index]) | (spans > most[index])] = np.inf
        steps.append((cuts, costs.argmin(axis=1)))
        before, totals = cuts, costs.min(axis=1) + prices
    ends, choice = [], 0
    for cuts, origins in reversed(steps):
        ends.append(int(cuts[choice]))
        choice = int(origins[choice])
    edges = pairwise([0, *reversed(ends)])
    return [
        replace(b, start=start, end=end) for b, (start, end) in zip(bookings, edges, strict=True)
    ]


def _shares(wanted: Floats, most: Floats, total: int) -> Ints:
    """Whole frames that sum to `total`, in proportion but for those held to their `most`."""
    is_full = np.zeros(len(wanted), bool)
    shares = most
    while not is_full.all():
        scale = (total - most[is_full].sum()) / wanted[~is_full].sum()
        shares = np.where(is_full, most, scale * wanted)
        if (shares <= most).all():
            break
        is_full |= shares > most
    return np.asarray(np.diff(np.floor(np.cumsum(shares) + 0.5), prepend=0), int)
