"""How a shot is cropped for a frame of another shape: whom it holds, and what of a two-shot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from promovid.analysis.film.faces import HEAD_SURENESS, Track, boxes_of, prominence
from promovid.analysis.film.focus import Focus
from promovid.analysis.film.holding import WIDTHS, hold, spoilt
from promovid.analysis.film.speaker import speaker
from promovid.analysis.film.subjects import Cropping, sights_of
from promovid.arrays import Floats, Ints
from promovid.geometry import WHOLE, Box

# A shorter shot is over before the eye could follow a pan or find a second picture.
BRIEF_SECONDS = 0.5
# Each part of a shot that is cut in two lasts this long.
PART_SECONDS = 0.8
# A face is in a shot if it is found in this share of the looks. Beside the most prominent, it
# makes a two-shot with the second share of that prominence, and may be the speaker with the third.
PRESENT_SHARE, PARTNER_SHARE, SPEAKER_SHARE = 0.5, 0.45, 0.25
# A staging is given up for the next if it is this spoilt, on average.
MAX_SPOILT = 0.2
# A crop that is less tall than the picture has its face this far down.
FACE_LEVEL = 0.42
# The black line between stacked pictures, as a share of the frame's height.
SEAM = 0.004
PANELS = Box(0, 0, 1, 0.5 - SEAM / 2), Box(0, 0.5 + SEAM / 2, 1, 1)
# A stacked picture is as wide as this many times the way from its face to the other's edge, and
# needs to be this many times as tall as its face.
PANEL_REACH, PANEL_ROOM = 1.6, 1.1


class View(NamedTuple):
    """One picture of a clip. Its crops are shares of the film's picture, and may exceed it."""

    crops: dict[int, Box]  # by the clip's frame, from the view's first to its last
    box: Box = WHOLE
    spoilt: float = 0

    def crop_at(self, frame: float) -> Box:
        edges = zip(*self.crops.values(), strict=True)
        return Box(*(float(np.interp(frame, [*self.crops], edge)) for edge in edges))


@dataclass(frozen=True)
class Cropper:
    """For one shot."""

    focus: Focus
    ratio: float  # of the frame
    frames: int
    fps: float
    beats: Sequence[int] = ()
    line_end: float | None = None  # the frame at which a line that it shows is over
    may_fill: bool = True

    def views(self) -> list[View]:
        """The first staging that is not spoilt, or else the least spoilt."""
        tried = []
        for views in self._stagings():
            tried.append((max(view.spoilt for view in views), views))
            if tried[-1][0] <= MAX_SPOILT:
                break
        return min(tried, key=lambda pair: pair[0])[1]

    def faces(self, views: Sequence[View]) -> list[Box]:
        """Every place in the frame at which these views show a face."""
        shown = (
            face.box.relative_to(view.crop_at(frame)).intersection(WHOLE).within(view.box)
            for view in views
            for frame, look in zip(self._look_frames, self.focus.looks, strict=True)
            for face in look.faces
            if min(view.crops) - self._step < frame < max(view.crops) + self._step
        )
        return [box for box in shown if box.area]

    def _stagings(self) -> Iterator[list[View]]:
        talker = self._talker()
        lead = talker or next(iter(self._present), None)
        if lead and (partner := self._partner(lead)):
            yield [self._view([lead, partner], widths=(1,))]
            if self._cropping.axis == 0 and self.frames >= BRIEF_SECONDS * self.fps:
                yield from self._two_shots(lead, partner, is_talking=bool(talker))
        yield [self._view([lead] if lead else [])]

    def _two_shots(self, lead: Track, partner: Track, *, is_talking: bool) -> Iterator[list[View]]:
        """A speaker is held to the line's end. If it is not known who speaks, both stay in view."""
        is_heard = self.line_end is not None
        if (is_talking or not is_heard) and (cut := self._cut()):
            yield [
                self._view([lead], part=(0, cut - 1)),
                self._view([partner], part=(cut, self.frames - 1)),
            ]
        if is_talking:
            yield [self._view([lead])]
        if stack := self._stack(lead, partner):
            yield stack
        yield [self._view([lead, partner])]

    def _cut(self) -> int | None:
        """The beat nearest the middle that leaves two long enough parts, and the line whole."""
        least = PART_SECONDS * self.fps
        first, last = max(least, self.line_end or 0), self.frames - least
        beats = (beat for beat in self.beats if first <= beat <= last)
        return min(beats, key=lambda beat: abs(beat - self.frames / 2), default=None)

    def _stack(self, *pair: Track) -> list[View]:
        """The one on the left goes on top. Both are enlarged alike, until each is alone."""
        tracks = sorted(pair, key=lambda track: boxes_of(track)[0].centre[0])
        left, right = (np.median(boxes_of(track), axis=0) for track in tracks)
        gap = right[0] - left[2] + min(left[2] - left[0], right[2] - right[0]) / 2
        full = self._cropping.share / PANELS[0].height  # the width that goes with the whole height
        tallest = max(left[3] - left[1], right[3] - right[1])
        width = max(PANEL_REACH * gap, min(WIDTHS) * self._cropping.share)
        width = min(max(width, PANEL_ROOM * tallest * full), full, 1)
        if width < tallest * full or width > 2 * PANEL_REACH * gap:
            return []
        return [
            self._view([track], share=width, widths=(1,), box=panel)
            for track, panel in zip(tracks, PANELS, strict=True)
        ]

    def _view(
        self,
        leads: Sequence[Track],
        *,
        part: tuple[int, int] | None = None,
        share: float | None = None,
        widths: Sequence[float] = WIDTHS,
        box: Box = WHOLE,
    ) -> View:
        first, last = part or (0, self.frames - 1)
        frames, cropping = self._look_frames, self._cropping
        looks = np.flatnonzero((frames > first - self._step) & (frames < last + self._step))
        every = sights_of(self.focus.looks, cropping, self._tracks, leads)
        sights = [every[look] for look in looks]
        step = self._step / self.fps if self.frames >= BRIEF_SECONDS * self.fps else 0
        allowed = [width for width in widths if self.may_fill or width <= 1]
        held = hold(sights, share or cropping.share, step, allowed)
        across = held.width / cropping.share * box.height  # along the other axis
        level = self._level(leads, looks, across)
        inner = np.rint(frames[looks][1:-1]).astype(int).tolist() if held.winds else []
        crops = {}
        for frame in (first, *inner, last):
            centre = float(np.interp(frame, frames[looks], held.centres))
            crop = Box.around(centre, level, held.width, across)
            crops[frame] = Box(*(crop[n] for n in (1, 0, 3, 2))) if cropping.axis else crop
        harms = [
            spoilt(sight, np.array([centre]), held.width)
            for sight, centre in zip(sights, held.centres, strict=True)
        ]
        return View(crops, box, float(np.mean(harms)))

    def _level(self, leads: Sequence[Track], looks: Ints, across: float) -> float:
        """The middle of a crop of this size along the axis that would otherwise show whole."""
        if across >= 1 or not leads:
            return 0.5
        axis = 1 - self._cropping.axis
        face = np.mean([boxes_of(lead)[look].centre[axis] for lead in leads for look in looks])
        return float(np.clip(face + axis * (0.5 - FACE_LEVEL) * across, across / 2, 1 - across / 2))

    def _talker(self) -> Track | None:
        mouths = dict(zip(self._tracks, self.focus.mouths, strict=False))
        faces = [track for track in self._faces(SPEAKER_SHARE) if track in mouths]
        found = speaker([mouths[track] for track in faces])
        return None if found is None else faces[found]

    def _partner(self, lead: Track) -> Track | None:
        """Another face that is there with it, rather than the same one found again."""
        others = (track for track in self._faces(PARTNER_SHARE) if track != lead)
        return next(
            (t for t in others if _is_present([*map(all, zip(t, lead, strict=True))])), None
        )

    def _faces(self, share: float) -> list[Track]:
        """Those present that have this share of the greatest prominence, and are not mere heads."""
        return [
            track
            for track in self._present
            if prominence(track) >= share * prominence(self._present[0])
            and any(face and face.sureness > HEAD_SURENESS for face in track)
        ]

    @cached_property
    def _tracks(self) -> list[Track]:
        return self.focus.tracks

    @cached_property
    def _present(self) -> list[Track]:
        return [track for track in self._tracks if _is_present(track)]

    @cached_property
    def _cropping(self) -> Cropping:
        return Cropping.of(self.focus.looks[0].ratio, self.ratio)

    @property
    def _step(self) -> float:
        """Frames from one look to the next."""
        return max(self.frames - 1, 1) / (len(self.focus.looks) - 1)

    @property
    def _look_frames(self) -> Floats:
        return self._step * np.arange(len(self.focus.looks))


def _is_present(sightings: Sequence[object]) -> bool:
    return sum(map(bool, sightings)) >= PRESENT_SHARE * len(sightings)
