"""Where the subjects are during a shot and who talks, for frames of another shape than the film."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from promovid import progress
from promovid.analysis import cache
from promovid.analysis.film.faces import Track, boxes_of, is_present, tracks_of
from promovid.analysis.film.frame_condition import PICTURE_SIDE, inside
from promovid.analysis.film.holding import Sight, hold
from promovid.analysis.film.speaker import mouth_movement
from promovid.analysis.film.subjects import SUBJECTS_VERSION, Subjects, subjects_of
from promovid.analysis.film.survey import Survey
from promovid.analysis.picture.perception import PERCEPTION_VERSION, DinoFeatures, dino_features
from promovid.arrays import Pixels
from promovid.files.digest import file_key
from promovid.geometry import Box
from promovid.media.sampling import map_spans
from promovid.media.video import Frame, Video
from promovid.span import Span

VERSION = 12
# Each look costs one call of DINOv2. With fewer than three, one false face would lead a shot.
LOOK_SECONDS, LEAST_LOOKS, MOST_LOOKS = 0.5, 3, 16
# Lips open and close about five times a second, and a distant face needs all its pixels.
TALK_FPS, TALK_SIDE, MOST_TALK_PICTURES = 12, 1280, 60
# A slice of an engine or a robot is no longer one. A shot without a face is tried in an upright
# crop, which should keep this cosine with the whole picture.
UPRIGHT, LIKENESS = 9 / 16, 0.6


class Watch(NamedTuple):
    """A stretch of a film, and the part of it in which someone is heard."""

    span: Span
    spoken: Span | None = None


@dataclass(frozen=True)
class Focus:
    looks: tuple[Subjects, ...]  # evenly from the first frame to the last
    mouths: tuple[float, ...] = ()  # for each track, how its mouth moves while someone is heard
    needs_square: bool = False  # whether an upright crop loses what a faceless shot is of

    @property
    def tracks(self) -> list[Track]:
        return tracks_of([look.faces for look in self.looks])


def find_focus(path: Path, survey: Survey, watches: Sequence[Watch]) -> dict[Watch, Focus]:
    """For each watch that has frames."""
    common = (file_key(path), VERSION, SUBJECTS_VERSION, PERCEPTION_VERSION, survey.content)
    found = {watch: cache.load(Focus, (common, watch)) for watch in watches}
    missing = [watch for watch, focus in found.items() if focus is None]

    def examine(video: Video, span: Span, frames: Iterator[Frame]) -> None:
        own = [watch for watch in missing if watch.span == span]
        pictures, lumas = _read(video, own, frames, survey.content)
        seen = [dino_features([picture])[0] for picture in pictures]
        looks = tuple(map(subjects_of, pictures, seen))
        tracks = Focus(looks).tracks
        is_faceless = bool(looks) and not any(map(is_present, tracks))
        needs_square = is_faceless and _upright_likeness(pictures, seen, looks) < LIKENESS
        for watch in own if looks else ():
            found[watch] = Focus(looks, _mouths(tracks, watch, lumas[watch]), needs_square)
            cache.store((common, watch), found[watch])
        advance(len(own))

    if missing:
        with progress.task("Following the subject", len(missing)) as advance:
            map_spans(path, survey.index, [watch.span for watch in missing], examine)
    return {watch: focus for watch, focus in found.items() if focus}


def _read(
    video: Video, watches: Sequence[Watch], frames: Iterator[Frame], content: Box
) -> tuple[list[Pixels], dict[Watch, dict[float, Pixels]]]:
    """The pictures to look at, and each watch's grey ones by their times. All share one span."""

    def picture(frame: Frame, side: int) -> Pixels:
        return inside(video.convert.rgb(frame.image, video.size_within(side)), content)

    start, end = watches[0].span
    count = int(np.clip(round((end - start) / LOOK_SECONDS) + 1, LEAST_LOOKS, MOST_LOOKS))
    times, step = np.linspace(start, end, count)[:-1], max(round(video.fps / TALK_FPS), 1)
    pictures, last = list[Pixels](), None
    lumas: dict[Watch, dict[float, Pixels]] = {watch: {} for watch in watches}
    for number, last in enumerate(frames):
        if due := int((times <= last.time).sum()) - len(pictures):
            pictures += [picture(last, PICTURE_SIDE)] * due
        for watch, own in lumas.items() if number % step == 0 else ():
            is_heard = watch.spoken and watch.spoken[0] <= last.time < watch.spoken[1]
            if is_heard and len(own) < MOST_TALK_PICTURES:
                own[last.time] = np.asarray(
                    cv2.cvtColor(picture(last, TALK_SIDE), cv2.COLOR_RGB2GRAY)
                )
    if last:
        pictures += [picture(last, PICTURE_SIDE)] * (count - len(pictures))
    return pictures, lumas


def _upright_likeness(
    pictures: Sequence[Pixels], seen: Sequence[DinoFeatures], looks: Sequence[Subjects]
) -> float:
    """Judged on the first, the middle and the last look, in a crop that holds still."""
    sights = [Sight(look.attention.sum(axis=0)) for look in looks]
    judged, columns = sorted({0, len(looks) // 2, len(looks) - 1}), pictures[0].shape[1]
    held = hold(sights, UPRIGHT / looks[0].ratio, 0, (1,))
    left = round((held.centres[0] - held.width / 2) * columns)
    crops = (pictures[n][:, left : left + max(round(held.width * columns), 1)] for n in judged)
    embeddings = (dino_features([crop])[0].embedding for crop in crops)
    return float(np.mean([seen[n].embedding @ e for n, e in zip(judged, embeddings, strict=True)]))


def _mouths(tracks: Sequence[Track], watch: Watch, lumas: dict[float, Pixels]) -> tuple[float, ...]:
    def boxes(track: Track) -> list[Box]:
        times = np.linspace(*watch.span, len(track))
        edges = (np.interp([*lumas], times, edge) for edge in np.transpose(boxes_of(track)))
        return [Box(*box) for box in zip(*edges, strict=True)]

    return tuple(mouth_movement([*lumas.values()], boxes(track)) for track in tracks if lumas)
