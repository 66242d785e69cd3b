"""A plan's picture as tracks: the user's own files where that can be, and movies for the rest."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import av
import numpy as np

from promovid.export.division import BLACK, Division, Shot, divide
from promovid.export.keyframes import Keyframes, key_places
from promovid.export.media import Media
from promovid.export.placement import keyed
from promovid.export.tracks import Event, Track, one_line
from promovid.formats.plan import Clip, Plan
from promovid.render.movies import H264, PRORES_422, PRORES_4444, Codec
from promovid.render.parts import Part, brightness, finished_frames, overlay_frames, scene_frames

OVERLAYS, TRANSITIONS = "Overlays", "Transitions"
# Less than a level of an 8-bit picture.
OPACITY_STEP = 0.002
MAX_SCENE_LETTERS = 20


@dataclass(frozen=True)
class Movie:
    """One that is yet to be drawn."""

    media: Media
    codec: Codec
    frames: Callable[[], Iterator[av.VideoFrame]]


class PictureTracks:
    """`place` gives the path for a movie's name. A flat timeline shows only its lowest track."""

    def __init__(
        self,
        plan: Plan,
        media: Callable[[Path], Media],
        place: Callable[[str], Path],
        *,
        is_flat: bool,
    ) -> None:
        self._plan, self._place, self._cuts = plan, place, plan.cuts
        self.movies: list[Movie] = []
        self._levels: list[list[Event]] = [[]]
        self._named: dict[str, list[Event]] = {OVERLAYS: [], TRANSITIONS: []}
        divisions = [divide(plan, n, media, is_flat=is_flat) for n in range(len(plan.clips))]
        for index, division in enumerate(divisions):
            self._add_clip(index, division)
            if index and plan.clips[index].transition:
                self._add_transition(index, divisions[index - 1 : index + 1], is_flat=is_flat)

    @property
    def tracks(self) -> list[Track]:
        pictures = [Track(f"V{n}", events) for n, events in enumerate(self._levels, 1)]
        return pictures + [Track(name, events) for name, events in self._named.items() if events]

    def _add_clip(self, index: int, division: Division) -> None:
        clip, cut = self._plan.clips[index], self._cuts[index]
        rest = [number for number in range(len(clip.layers)) if number not in division.shots]
        floating = [number for number in rest if clip.layers[number].floating]
        if division.shots:
            shots = (self._shot(index, shot) for shot in division.shots.values())
            levels = _stacked([event for event in shots if event.frames > 0])
        else:
            levels = [[self._scene(index, tuple(n for n in rest if n not in floating))]]
        self._levels += [[] for _ in range(len(levels) - len(self._levels))]
        levels[0] = _without_gaps(levels[0], cut, cut + clip.frames)
        for track, events in zip(self._levels, levels, strict=False):
            track += [
                replace(e, why=one_line(clip.why or ""), opacity=_fades(clip, cut, e))
                for e in events
            ]
        self._add_overlay(index, rest if division.shots else floating, division)

    def _shot(self, index: int, shot: Shot) -> Event:
        plan, file = self._plan, shot.media
        first, end = max(min(shot.path), 0), min(max(shot.path) + 1, plan.clips[index].frames)
        seconds = shot.layer.source_start + plan.seconds(first)
        return Event(
            one_line(file.path.name),
            file,
            file.frame_at(seconds) if file.own_rate else plan.handles(index)[0],
            self._cuts[index] + first,
            end - first,
            placements=keyed(shot.path, (plan.width, plan.height), first),
        )

    def _scene(self, index: int, layers: tuple[int, ...]) -> Event:
        plan, clip = self._plan, self._plan.clips[index]
        (before, after), slot = plan.handles(index), (self._cuts[index], clip.frames)
        if not layers and clip.background == BLACK:
            return Event("black", None, 0, *slot)
        part = Part(index, range(-before, clip.frames + after), layers, is_grounded=True)
        scene = "-".join(re.findall(r"[a-z0-9]+", clip.scene or ""))[:MAX_SCENE_LETTERS]
        name = scene or ("scene" if clip.pictures else "card")
        draw = partial(scene_frames, plan, part)
        media = self._movie(index, name, len(part.frames), self._opaque_codec(clip), draw)
        return Event(_title(clip, media), media, before, *slot)

    def _add_overlay(self, index: int, layers: list[int], division: Division) -> None:
        plan, clip = self._plan, self._plan.clips[index]
        shown = [plan.shown_frames(index, clip.layers[number]) for number in layers]
        windows = {}
        if division.is_surrounded:
            shown, windows = [range(clip.frames)], {n: s.window for n, s in division.shots.items()}
            # A picture draws its own surround: its backdrop, or a blurred copy of itself.
            layers = [*layers, *(n for n, shot in division.shots.items() if shot.has_surround)]
        first = max(min((frames.start for frames in shown), default=0), 0)
        end = min(max((frames.stop for frames in shown), default=0), clip.frames)
        if first < end:
            part = Part(index, range(first, end), tuple(layers), division.is_surrounded, windows)
            draw = partial(overlay_frames, plan, part)
            media = self._movie(index, "overlay", end - first, PRORES_4444, draw)
            slot = self._cuts[index] + first, end - first
            self._named[OVERLAYS].append(Event(_title(clip, media), media, 0, *slot))

    def _add_transition(self, index: int, sides: list[Division], *, is_flat: bool) -> None:
        """A dissolve on the lowest track and, unless that says it all, a movie over it."""
        plan, cut, lowest = self._plan, self._cuts[index], self._levels[0]
        old, new = plan.clips[index - 1 : index + 1]
        assert new.transition
        handle = new.transition.handle
        place = next(n for n, event in enumerate(lowest) if event.start_frame == cut)
        if has_room := self._has_room(lowest[place - 1], lowest[place], handle):
            lowest[place] = replace(lowest[place], handle=handle)
        is_plain = new.transition.kind == "dissolve" and not (old.fade_out or new.fade_in)
        is_plain &= all(self._is_single(n, side) for n, side in enumerate(sides, index - 1))
        if not (is_flat or (has_room and is_plain)):
            draw = partial(finished_frames, plan, range(cut - handle, cut + handle))
            codec = self._opaque_codec(old, new)
            media = self._movie(index, f"{new.transition.kind}-in", 2 * handle, codec, draw)
            event = Event(new.transition.kind, media, 0, cut - handle, 2 * handle)
            self._named[TRANSITIONS].append(event)

    def _has_room(self, old: Event, new: Event, handle: int) -> bool:
        """The renderer holds a video's first or last frame through a transition. Editors refuse."""
        for event, reach in ((old, old.frames + handle), (new, -handle)):
            if file := event.media:
                edge = event.source_frame + reach * file.rate / self._plan.fps
                if not 0 <= edge <= file.frames:
                    return False
        return old.frames - old.handle >= handle <= new.frames

    def _is_single(self, index: int, division: Division) -> bool:
        """Whether all of a clip that takes part in a transition is one event."""
        clip = self._plan.clips[index]
        if not division.shots:
            return True
        lowest, *others = (layer for layer in clip.layers if not layer.floating)
        is_timed = lowest.start_frame or lowest.frames
        return not (others or is_timed or division.is_surrounded)

    def _opaque_codec(self, *clips: Clip) -> Codec:
        is_trailer = self._plan.notes.kind == "trailer"
        return H264 if any(clip.pictures for clip in clips) and not is_trailer else PRORES_422

    def _movie(
        self,
        index: int,
        name: str,
        frames: int,
        codec: Codec,
        draw: Callable[[], Iterator[av.VideoFrame]],
    ) -> Media:
        plan, path = self._plan, self._place(f"{index + 1:02}-{name}.mov")
        size, is_clear = (plan.width, plan.height), codec is PRORES_4444
        media = Media(path, plan.fps, frames, size, plan.fps, has_alpha=is_clear, is_rendered=True)
        self.movies.append(Movie(media, codec, draw))
        return media


def _title(clip: Clip, media: Media) -> str:
    return one_line(" / ".join(clip.words) or media.path.name)


def _stacked(events: list[Event]) -> list[list[Event]]:
    """Each on the lowest track that is above all that it overlaps."""
    levels: list[list[Event]] = [[]]
    for event in events:
        under = (
            number
            for number, track in enumerate(levels)
            if any(
                e.start_frame < event.end_frame and event.start_frame < e.end_frame for e in track
            )
        )
        level = max(under, default=-1) + 1
        levels += [[]] * (level == len(levels))
        levels[level].append(event)
    return [sorted(track, key=lambda event: event.start_frame) for track in levels]


def _without_gaps(events: list[Event], start: int, end: int) -> list[Event]:
    ends = [start, *(event.end_frame for event in events)]
    starts = [*(event.start_frame for event in events), end]
    gaps = (Event("black", None, 0, a, b - a) for a, b in zip(ends, starts, strict=True) if a < b)
    return sorted([*events, *gaps], key=lambda event: event.start_frame)


def _fades(clip: Clip, cut: int, event: Event) -> Keyframes[float]:
    """Black lies under the lowest track, so a fade to black is one of opacity."""
    first = event.start_frame - cut
    levels = np.array([brightness(clip, first + frame) for frame in range(event.frames)], float)
    if levels.min() == 1 or not event.media:
        return ()
    return tuple((n, float(levels[n])) for n in key_places(levels[:, None] / OPACITY_STEP))
