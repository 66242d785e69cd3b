"""A film's shots in the frame: cropped to its shape, with the crop following the subject."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from promovid.analysis.film.focus import Focus, Watch
from promovid.analysis.film.subjects import HARMLESS_SHARE
from promovid.arrays import Floats
from promovid.design.cropping import Cropper, View
from promovid.design.scenes import Booking
from promovid.design.stage import Leeway, Staged, kept_apart
from promovid.design.type import Typesetter
from promovid.formats.layers import Picture, Waypoint
from promovid.formats.storyboard import Shot
from promovid.geometry import WHOLE, Box
from promovid.planning.target import Target
from promovid.span import Span, free_parts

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
    find_focus: Callable[[Path, list[Watch]], dict[Watch, Focus]]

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
            if min(_crop_shares(self.files[path], target.ratio)) < HARMLESS_SHARE:
                watches = {b: _watch(b, float(target.fps)) for b in own if _is_watched(b, target)}
                known = self.find_focus(path, list(watches.values()))
                focus |= {booking: known.get(watch) for booking, watch in watches.items()}
        return {
            booking: _staged(booking, source, self.files[source], focus.get(booking), target)
            for booking in bookings
            if (source := booking.shot.source)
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


def _staged(
    booking: Booking, source: Path, file: FilmFile, focus: Focus | None, target: Target
) -> Staged:
    picture = Picture(
        source=source, source_start=booking.source_start, content=file.content, backdrop="#000000"
    )
    shares, chosen = _crop_shares(file, target.ratio), booking.shot.focus
    is_whole = booking.scene.picture == "whole" or not (file.duration or chosen)
    point = Box.around(*chosen or file.content.centre, 0, 0).relative_to(file.content).centre
    still = Box.around(*point, *shares).moved_into(WHOLE)
    if not focus:
        is_cropped = min(shares) < 1 and not (is_whole and min(shares) <= WHOLE_SHARE)
        crop = still.within(file.content) if is_cropped else None
        return Staged([picture.checked(crop=crop, fill="blur" if is_whole else "solid")])
    fps = float(target.fps)
    spoken = _spoken(booking, fps)
    cropper = Cropper(
        focus,
        target.ratio,
        booking.frames,
        fps,
        booking.beats,
        line_end=(spoken[1] - booking.source_start) * fps if spoken else None,
        may_fill=not (target.platform and target.platform.bars_banned),
    )
    views = [View({0: still, booking.frames - 1: still})] if chosen else cropper.views()
    layers = [_layer(picture, view, booking.frames) for view in views]
    return Staged(layers, faces=cropper.faces(views))


def _layer(picture: Picture, view: View, frames: int) -> Picture:
    crops = [Waypoint(frame=n, crop=crop.within(picture.content)) for n, crop in view.crops.items()]
    first, last, path = crops[0], crops[-1], tuple(crops[1:-1])
    moves = bool(path) or first.crop != last.crop
    return picture.checked(
        box=view.box,
        start_frame=first.frame,
        frames=None if last.frame == frames - 1 else last.frame + 1 - first.frame,
        crop=first.crop,
        crop_end=last.crop if moves else None,
        path=path,
        easing="linear" if moves else picture.easing,  # the subject is moving at both cuts
        fill="solid" if picture.content.contains(first.crop) else "blur",
    )


def _window(start: float, seconds: float, stretch: float) -> Span:
    """Where to look for a shot's ends. Some shots must grow more than the rest."""
    reach = BEAT_REACH_SECONDS + 1.5 * seconds * max(stretch - 1, 0)
    return max(start - reach * (stretch > SLIGHT_STRETCH), 0), start + seconds + reach


def _crop_shares(file: FilmFile, ratio: float) -> tuple[float, float]:
    """The shares of the content's width and height that fill a frame of this ratio."""
    own = file.content.width * file.size[0] / (file.content.height * file.size[1])
    return min(ratio / own, 1), min(own / ratio, 1)


def _is_watched(booking: Booking, target: Target) -> bool:
    """A shot with a `focus` of its own is looked at only to keep captions off its faces."""
    return booking.scene.picture != "whole" and bool(
        target.caption_height or not booking.shot.focus
    )


def _watch(booking: Booking, fps: float) -> Watch:
    start = booking.source_start
    return Watch((start, start + booking.frames / fps), _spoken(booking, fps))


def _spoken(booking: Booking, fps: float) -> Span | None:
    """The part of the shot in which its line is heard in step with it."""
    shot, start = booking.shot, booking.source_start
    if not shot.line or shot.line_origin != (shot.start or 0):
        return None
    first, last = max(shot.line.start, start), min(shot.line.end, start + booking.frames / fps)
    return (first, last) if first < last else None
