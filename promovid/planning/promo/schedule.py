"""Giving each shot its frames: the music's slots, adjusted for colourway runs and short clips."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from promovid.analysis.items import Item
from promovid.planning.montage import Timeline
from promovid.planning.promo.stock import Take

# A colour must be on screen this long to register, and a run this long at most to stay quick.
MIN_COLOUR_SECONDS = 0.33
COLOURS_PER_SLOT, MAX_COLOURS = 3, 6
MIN_SHOT_SECONDS = 0.6


@dataclass(frozen=True)
class Booking:
    take: Take
    role: str
    start: int
    end: int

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


def fit_footage(bookings: list[Booking], timeline: Timeline, fps: Fraction) -> list[Booking] | Take:
    """Move cuts to other beats so that no clip outlasts its footage, or give the take that does."""
    fitted = list(bookings)
    points = timeline.beats or range(timeline.cuts[-1])
    for index in range(len(fitted)):
        booking = fitted[index]
        most = available_frames(booking.take.item, fps)
        if booking.frames <= most:
            continue
        least = min(MIN_SHOT_SECONDS * fps, most)
        ends = [cut for cut in points if least <= cut - booking.start <= most]
        starts = [cut for cut in points if least <= booking.end - cut <= most]
        before = fitted[index - 1]
        if ends and index + 1 < len(fitted):
            fitted[index] = replace(booking, end=ends[-1])
            fitted[index + 1] = replace(fitted[index + 1], start=ends[-1])
        elif (
            starts and index and starts[0] - before.start <= available_frames(before.take.item, fps)
        ):
            fitted[index - 1] = replace(before, end=starts[0])
            fitted[index] = replace(booking, start=starts[0])
        else:
            return booking.take
    return fitted
