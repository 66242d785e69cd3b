"""A film's shots in the frame: cropped to its shape, with the crop following the subject."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from promovid.analysis.film.focus import Focus
from promovid.arrays import Floats
from promovid.design.scenes import Booking
from promovid.design.stage import Leeway, Staged, kept_apart
from promovid.design.type import Typesetter
from promovid.formats.layers import Picture
from promovid.formats.storyboard import Shot
from promovid.geometry import WHOLE, Box
from promovid.planning.target import Target
from promovid.planning.trailer.shortlist import free_parts
from promovid.span import Span

# A crop that keeps this much of the picture stays in the middle.
FOLLOW_BELOW_SHARE = 0.85
# In widths of the crop. A smaller move is a wobble; a faster one is a jump to another subject.
MIN_MOVE, MAX_MOVE_A_SECOND = 0.15, 0.45
STEPS = 128
# A picture that is to show whole may still lose this little, rather than get bars.
WHOLE_SHARE = 0.95
# A shot's end is looked for this far beyond its wish, which covers the next beat.
BEAT_REACH_SECONDS, WINDOW_SLACK_SECONDS = 1.0, 0.2
# A trailer that grows by less than this share finds the time after its shots' starts.
SLIGHT_STRETCH = 1.05
# The longest that a shot without a wish is likely to get.
USUAL_SECONDS = 4.0


class FilmFile(NamedTuple):
    """A file that a trailer shows."""

    size: tuple[int, ...]
    content: Box
    duration: float | None
    """None for a photo."""


@dataclass(frozen=True)
class FilmStager:
    files: Mapping[Path, FilmFile]
    barred: Mapping[Path, Sequence[Span]]
    shots_around: Callable[[Path, dict[float, Span]], dict[float, Span]]
    find_focus: Callable[[Path, list[Span]], dict[Span, Focus]]

    def longest(self, shot: Shot) -> float:
        """It runs into what is barred only as far as its wish says."""
        if not (shot.source and (duration := self.files[shot.source].duration)):
            return math.inf
        start, wished = shot.span
        return min(max(self._free(shot.source, start)[1], wished), duration) - start

    def leeways(
        self, bookings: Sequence[Booking], claims: Floats, stretch: float
    ) -> list[Leeway | None]:
        """A shot may grow within the film's own."""
        claimed, found = dict(zip(bookings, claims, strict=True)), {}
        for path, own in self._videos(bookings).items():
            starts = {booking: booking.shot.start or 0 for booking in own}
            windows = {
                at: _window(at, max(claimed[b], b.shot.seconds or USUAL_SECONDS), stretch)
                for b, at in starts.items()
            }
            shots = self.shots_around(path, windows)
            for booking, start in starts.items():
                first, last = shots.get(start, (start, windows[start][1]))
                limit = start + self.longest(booking.shot)
                earliest = min(max(first, self._free(path, start)[0]), start)
                cut = last if last < windows[start][1] - WINDOW_SLACK_SECONDS else math.inf
                found[booking] = Leeway(
                    earliest, min(max(last, start + claimed[booking]), limit), limit, cut
                )
        return kept_apart(bookings, claims, [found.get(booking) for booking in bookings])

    def stage(self, bookings: Sequence[Booking], typesetter: Typesetter) -> dict[Booking, Staged]:
        target, focus = typesetter.target, dict[Booking, Focus | None]()
        for path, own in self._videos(bookings).items():
            if min(_crop_shares(self.files[path], target.ratio)) < FOLLOW_BELOW_SHARE:
                cropped = (b for b in own if b.scene.picture != "whole" and not b.shot.focus)
                spans = {booking: _focus_span(booking, float(target.fps)) for booking in cropped}
                known = self.find_focus(path, list(spans.values()))
                focus |= {booking: known.get(span) for booking, span in spans.items()}
        return {
            booking: Staged(
                [self._picture(booking, booking.shot.source, focus.get(booking), target)]
            )
            for booking in bookings
            if booking.shot.source
        }

    def _free(self, path: Path, time: float) -> Span:
        """The stretch round a time in which nothing is barred, but for what the time lies in."""
        barred = [span for span in self.barred.get(path, ()) if not span[0] <= time < span[1]]
        return next(part for part in free_parts((0, math.inf), barred) if part[1] > time)

    def _videos(self, bookings: Sequence[Booking]) -> dict[Path, list[Booking]]:
        paths = (path for path, file in self.files.items() if file.duration)
        return {
            path: [booking for booking in bookings if booking.shot.source == path] for path in paths
        }

    def _picture(
        self, booking: Booking, source: Path, focus: Focus | None, target: Target
    ) -> Picture:
        file = self.files[source]
        shares, content = _crop_shares(file, target.ratio), file.content
        is_whole = booking.scene.picture == "whole" or not (file.duration or booking.shot.focus)
        point = Box.around(*booking.shot.focus or content.centre, 0, 0).relative_to(content)
        first = last = point.centre
        if focus:
            first, last = _followed(focus, shares, float(booking.frames / target.fps))
        start, end = (
            Box.around(*at, *shares).moved_into(WHOLE).within(content) for at in (first, last)
        )
        is_cropped = min(shares) < 1 and not (is_whole and min(shares) <= WHOLE_SHARE)
        return Picture(
            source=source,
            source_start=booking.source_start,
            content=content,
            crop=start if is_cropped else None,
            crop_end=None if start == end else end,
            backdrop="#000000",
            fill="blur" if is_whole else "solid",
        )


def _window(start: float, seconds: float, stretch: float) -> Span:
    """Where to look for a shot's ends. Some shots must grow more than the rest."""
    reach = BEAT_REACH_SECONDS + 1.5 * seconds * max(stretch - 1, 0)
    return max(start - reach * (stretch > SLIGHT_STRETCH), 0), start + seconds + reach


def _crop_shares(file: FilmFile, ratio: float) -> tuple[float, float]:
    """The shares of the content's width and height that fill a frame of this ratio."""
    own = file.content.width * file.size[0] / (file.content.height * file.size[1])
    return min(ratio / own, 1), min(own / ratio, 1)


def _focus_span(booking: Booking, fps: float) -> Span:
    first, last = (booking.source_start + share * booking.frames / fps for share in (0.15, 0.85))
    return round(first, 3), round(last, 3)


def _followed(
    focus: Focus, shares: tuple[float, float], seconds: float
) -> list[tuple[float, float]]:
    """The middle of a crop that holds the subject or pans with it, at its start and its end."""
    axis = int(shares[1] < shares[0])
    share = shares[axis]
    profiles = [weights.sum(axis=axis) for weights in (focus.first, focus.last)]
    first, last = (_best_centre(profile, share) for profile in profiles)
    if not MIN_MOVE <= abs(last - first) / share <= MAX_MOVE_A_SECOND * seconds:
        first = last = _best_centre(np.sum(profiles, axis=0), share)
    return [(0.5, centre) if axis else (centre, 0.5) for centre in (first, last)]


def _best_centre(profile: Floats, share: float) -> float:
    """Where a crop holds most of the weight near its middle: on one subject, not between two."""
    cells = (np.arange(len(profile)) + 0.5) / len(profile)
    places = (np.arange(STEPS) + 0.5) / STEPS
    weights = np.interp(places, cells, profile)
    held = np.clip(1 - ((places[:, None] - places) / (0.6 * share)) ** 2, 0, None) @ weights
    return float(np.clip(places[held.argmax()], share / 2, 1 - share / 2))
