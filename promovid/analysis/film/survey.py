"""A whole film at a glance, from its packets' sizes and a few hundred key frames."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from promovid import progress
from promovid.analysis.cache import cached
from promovid.analysis.film.credits import TAIL_SHARE, find_story_end
from promovid.analysis.film.frame_condition import (
    PICTURE_SIDE,
    FrameCondition,
    frame_condition,
    inside,
)
from promovid.analysis.film.lettering import is_in_scene
from promovid.analysis.picture.bars import content_box
from promovid.analysis.picture.perception import PERCEPTION_VERSION, perceive, squash
from promovid.arrays import Floats, Pixels
from promovid.files.digest import file_key
from promovid.geometry import Box
from promovid.media.sampling import PacketIndex, index_packets, map_spans
from promovid.media.video import Frame, Video
from promovid.span import Span

VERSION = 7
MAX_PROBES = 240
MIN_PROBE_SPACING_SECONDS = 2.0
# Probes ask in turn for a shot this long, since a trailer needs both long shots and short ones.
ROOM_SECONDS = (4.5, 1.5, 2.5)
# Where key frames are rarer than this, frames between them are decoded too.
MIN_PROBES = 40
# Bars are measured to the pixel, so on a few large pictures.
BAR_PROBES, BAR_SIDE = 12, 1920
# A frame that costs this many times the dearest of those before it shows something new.
SPIKE_RATIO, SPIKE_FRAMES = 3.0, 8
# This many lines of type are credits. Otherwise the model decides, and must be surer where no line
# was found, since a flat cartoon looks like a title card to it.
PAGE_LINES, CREDIT_CHANCES = 3, (0.9, 0.1)


@dataclass(frozen=True)
class Probe:
    time: float
    condition: FrameCondition


@dataclass(frozen=True)
class Survey:
    duration: float
    story_end: float  # where the credits start
    size: tuple[int, ...]  # as displayed, with any bars
    content: Box  # the picture inside the bars
    index: PacketIndex
    scene_keys: Floats  # key frames off the encoder's regular grid: nearly always cuts
    spikes: Floats  # other frames that are probably cuts
    probes: tuple[Probe, ...]


def survey_film(path: Path) -> Survey:
    return cached(Survey, (file_key(path), VERSION, PERCEPTION_VERSION), lambda: _survey(path))


def _survey(path: Path) -> Survey:
    with Video(path, threads=1) as video:
        duration, index, size = video.duration, index_packets(video), (video.width, video.height)
    scene_keys, spikes = _scene_keys(index), _spikes(index)
    times = _probe_times(index, duration, np.union1d(scene_keys, spikes))
    for_bars = times[np.linspace(0, 0.8 * (len(times) - 1), BAR_PROBES).astype(int)]
    with progress.task("Surveying the film", len(times)) as advance:
        content = content_box(
            list(_probe(path, index, for_bars, BAR_SIDE, lambda p, _: p).values())
        )

        def measure(picture: Pixels, time: float) -> tuple[FrameCondition, Pixels | None]:
            advance(1)
            picture = inside(picture, content)
            return frame_condition(picture), squash(picture) if time > duration * (
                1 - TAIL_SHARE
            ) else None

        seen = _probe(path, index, times, PICTURE_SIDE, measure)
    tail = {t: (g, p) for t, (g, p) in seen.items() if p is not None and (g.lines or not g.blank)}

    def is_credit(time: float) -> bool:
        found, picture = tail[time]
        (perceived,) = perceive([picture])
        is_page = found.lines >= PAGE_LINES or perceived.text > CREDIT_CHANCES[bool(found.lines)]
        return is_page and not is_in_scene(perceived.meaning)

    story_end = find_story_end(list(tail), is_credit, duration)
    probes = tuple(Probe(time, found) for time, (found, _) in seen.items())
    return Survey(duration, story_end, size, content, index, scene_keys, spikes, probes)


def _probe[T](
    path: Path, index: PacketIndex, times: Floats, side: int, use: Callable[[Pixels, float], T]
) -> dict[float, T]:
    """`use` on the picture at each time, but for those that damage hides."""

    def first(video: Video, span: Span, frames: Iterator[Frame]) -> T | None:
        frame = next(frames, None)
        return frame and use(video.convert.rgb(frame.image, video.size_within(side)), span[0])

    spans = [(time, time + 0.25) for time in np.unique(times).tolist()]
    found = zip(spans, map_spans(path, index, spans, first), strict=True)
    return {span[0]: value for span, value in found if value is not None}


def _probe_times(index: PacketIndex, duration: float, cuts: Floats) -> Floats:
    """In each stretch of the film, the first key frame with room to run before a likely cut."""
    spacing = max(duration / MAX_PROBES, MIN_PROBE_SPACING_SECONDS)
    keys = np.union1d(index.keys, [0.0])
    room = np.r_[cuts, duration][np.searchsorted(cuts, keys, "right")] - keys
    enough = np.take(ROOM_SECONDS, (keys // spacing).astype(int), mode="wrap")
    order = np.lexsort((keys, -np.minimum(room, enough), keys // spacing))
    times = keys[order[np.unique((keys // spacing)[order], return_index=True)[1]]]
    widest = max(duration / MIN_PROBES, spacing)
    grid = np.arange(0, duration, widest)
    grid = grid[~np.isin(np.arange(len(grid)), times // widest)]
    return np.union1d(times, grid)


def _scene_keys(index: PacketIndex) -> Floats:
    keys = index.keys
    if len(keys) < 3:
        return np.empty(0)
    # In packets, which unlike times are not rounded.
    places = np.searchsorted(index.times, keys)
    regular = int(np.percentile(np.diff(places), 95, method="higher"))
    due = np.isin(places - regular, np.r_[places - 1, places, places + 1])
    return np.asarray(keys[1:][~due[1:]])


def _spikes(index: PacketIndex) -> Floats:
    between = ~np.isin(index.times, index.keys)
    times, sizes = index.times[between], index.sizes[between].astype(np.float32)
    if len(sizes) <= SPIKE_FRAMES:
        return np.empty(0)
    window = np.ones((SPIKE_FRAMES, 1), np.uint8)
    before = cv2.dilate(sizes[:, None], window, anchor=(0, SPIKE_FRAMES - 1))[:-1, 0]
    # A cut costs about as much as a key frame; a twitch in a still shot does not.
    key_size = np.median(index.sizes[~between]) if len(index.keys) else 0
    return np.asarray(times[1:][(sizes[1:] > SPIKE_RATIO * before) & (sizes[1:] > key_size / 3)])
