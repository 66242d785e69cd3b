"""Eye-tracking data: a folder with fixations.csv, videos.csv and videos/."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid import progress
from promovid.analysis.cache import cached
from promovid.analysis.film.shots import SourceShot, find_shots
from promovid.analysis.film.stimuli import (
    SAMPLE_FPS,
    SAMPLE_WIDTH,
    STIMULI_VERSION,
    TIME_SLACK,
    Patches,
    Stimuli,
    patches,
    stimuli,
)
from promovid.analysis.picture.perception import PATCH_GRID, PERCEPTION_VERSION, dino_features
from promovid.arrays import Floats, Ints
from promovid.errors import InputError, did_you_mean
from promovid.files.digest import file_key
from promovid.files.table import Row, label, read_table
from promovid.media.video import Video
from promovid.training.attention import GazeFrame, WatchedShot
from promovid.training.held_out import alike_groups, named_groups

MIN_VIEWERS = 5  # the covariance of fewer points is mostly noise
MIN_SHOT_SECONDS = 0.75  # eyes need a third of this to leave the shot before
MIN_VARIANCE = 1e-9  # all viewers within half a per cent of the picture's side
# Clips of one set or one kind (talking heads, ball games) are at least this alike to DINOv2.
FAMILY_COSINE = 0.35
LOOK_SIDE = 448
LOOKS_AT = (1 / 2, 1 / 6, 5 / 6)  # of a shot. The first makes its stimuli; all teach the gaze map.
# The fixations that belong to a frame. Eyes follow the picture late.
SECONDS_BEFORE, SECONDS_AFTER = 0.3, 0.5


@dataclass(frozen=True)
class Fixations:
    viewers: Ints
    starts: Floats  # seconds
    ends: Floats
    points: Floats  # (n, 2) x and y, from 0 to 1

    def variance(self, time: float) -> float:
        """sigma = det(cov(x, y)) (Xu et al. 2015, eq. 1), or NaN with too few viewers."""
        now = np.flatnonzero((self.starts <= time) & (time < self.ends))
        # Where one viewer's fixations overlap, the later one counts.
        latest = now[::-1][np.unique(self.viewers[now[::-1]], return_index=True)[1]]
        if len(latest) < MIN_VIEWERS:
            return math.nan
        return max(float(np.linalg.det(np.cov(self.points[latest].T))), MIN_VARIANCE)

    def dwell(self, start: float, end: float) -> Floats:
        """The seconds that viewers spent in each patch."""
        seconds = (np.minimum(self.ends, end) - np.maximum(self.starts, start)).clip(0)
        x, y = self.points.T
        return np.histogram2d(y, x, PATCH_GRID, [(0, 1), (0, 1)], weights=seconds)[0].ravel()


@dataclass(frozen=True)
class Gaze:
    shots: list[WatchedShot]
    names: list[str]  # of each shot's video
    families: Ints  # of each shot


@dataclass(frozen=True)
class _Footage:
    """One shot's measures."""

    stimuli: Stimuli
    look_times: Floats
    patches: tuple[Patches, ...]
    embedding: Floats


def read_gaze(folder: Path, *, encoding: str | None = None) -> Gaze:
    if not folder.is_dir():
        raise InputError(f"{folder}: is no folder. Give one with fixations.csv and videos.csv.")
    videos = _read_videos(_sheet(folder, "videos"), encoding)
    fixations = _read_fixations(_sheet(folder, "fixations"), videos, encoding)
    paths = {name: _video_path(folder, videos[name]) for name in fixations}
    shots, names, embeddings = [], [], {}
    with progress.task("Reading videos", len(paths)) as advance:
        for name, path in paths.items():
            if watched := list(_watched_shots(path, fixations[name])):
                shots += [shot for shot, _ in watched]
                names += [name] * len(watched)
                embeddings[name] = np.mean([embedding for _, embedding in watched], axis=0)
            else:
                progress.notice(f"{path}: left out; no shot has {MIN_VIEWERS} viewers at once.")
            advance(1)
    family = dict(zip(embeddings, _families(videos, embeddings), strict=True))
    return Gaze(shots, names, np.array([family[name] for name in names], int))


def _families(videos: dict[str, Row], embeddings: dict[str, Floats]) -> Ints:
    if len(embeddings) < 2 or any(row.get("family") for row in videos.values()):
        return named_groups(
            [label(videos[name].get("family")) or f" {name}" for name in embeddings]
        )
    return alike_groups(np.stack(list(embeddings.values())), cosine=FAMILY_COSINE)


def _sheet(folder: Path, name: str) -> Path:
    kinds = [folder / f"{name}.{ending}" for ending in ("csv", "xlsx", "ods", "xls", "xlsb")]
    return next((path for path in kinds if path.is_file()), kinds[0])


def _read_videos(path: Path, encoding: str | None) -> dict[str, Row]:
    videos: dict[str, Row] = {}
    for row in read_table(path, required=("video", "width", "height"), encoding=encoding, drawn=()):
        name = label(row.text("video"))
        if name in videos:
            raise row.error(f"'{name}' is on line {videos[name].line} too. Keep one.")
        if not row.count("width") or not row.count("height"):
            raise row.error("'width' and 'height' should be the pixels that x and y refer to.")
        videos[name] = row
    return videos


def _read_fixations(
    path: Path, videos: dict[str, Row], encoding: str | None
) -> dict[str, Fixations]:
    numbers = ("start_ms", "duration_ms", "x", "y")
    rows: dict[str, list[Row]] = {}
    for row in read_table(
        path, required=("subject", "video", *numbers), encoding=encoding, drawn=()
    ):
        name = label(row.text("video"))
        if name not in videos:
            raise row.error(f"videos.csv does not list '{name}'. {did_you_mean(name, videos)}")
        rows.setdefault(name, []).append(row)
    fixations = {}
    for name in sorted(rows):
        viewers = named_groups([label(row.text("subject")) for row in rows[name]])
        table = np.array([[row.number(column) for column in numbers] for row in rows[name]])
        starts, lengths = table[:, :2].T / 1000
        points = table[:, 2:] / [videos[name].count("width"), videos[name].count("height")]
        on_screen = ((points >= 0) & (points <= 1)).all(axis=1)
        if on_screen.mean() < 0.5 or table[:, 2:].max() <= 1:
            raise videos[name].error(
                f"the fixations on '{name}' do not fit this size. "
                "Give x and y in its pixels, from the top left."
            )
        kept = np.lexsort((viewers, starts))
        kept = kept[on_screen[kept]]
        fixations[name] = Fixations(
            viewers[kept], starts[kept], (starts + lengths)[kept], points[kept]
        )
    return fixations


def _video_path(folder: Path, row: Row) -> Path:
    name, home = label(row.text("video")), folder / "videos"
    found = [path for path in home.glob("*") if name in map(label, (path.name, path.stem))]
    if len(found) != 1:
        raise row.error(
            f"{home} has {len(found) or 'no'} files named '{name}'. "
            "Put the video there, or give its whole file name."
        )
    return found[0]


def _watched_shots(path: Path, fixations: Fixations) -> Iterator[tuple[WatchedShot, Floats]]:
    previous = None
    for shot in find_shots(path).shots:
        if shot.end - shot.start < MIN_SHOT_SECONDS:
            continue
        footage = _footage(path, shot)
        variance = np.array([fixations.variance(time) for time in footage.stimuli.times])
        dwells = [
            fixations.dwell(max(t - SECONDS_BEFORE, shot.start), min(t + SECONDS_AFTER, shot.end))
            for t in footage.look_times
        ]
        frames = tuple(
            GazeFrame(frame, dwell / dwell.sum())
            for frame, dwell in zip(footage.patches, dwells, strict=True)
            if dwell.any()
        )
        if frames and np.isfinite(variance).any():
            yield WatchedShot(footage.stimuli, previous, variance, frames), footage.embedding
        previous = footage.stimuli


def _footage(path: Path, shot: SourceShot) -> _Footage:
    key = (file_key(path), *map(float, shot), STIMULI_VERSION, PERCEPTION_VERSION)
    return cached(_Footage, key, lambda: _read_footage(path, shot))


def _read_footage(path: Path, shot: SourceShot) -> _Footage:
    look_times = shot.start + np.array(LOOKS_AT) * (shot.end - shot.start)
    with Video(path) as video:
        times: list[float] = []
        frames, due = [], 0
        for frame in video.frames(*shot):
            if (sample := int((frame.time - shot.start + TIME_SLACK) * SAMPLE_FPS)) >= due:
                times.append(frame.time)
                frames.append(video.convert.rgb(frame.image, video.size_within(SAMPLE_WIDTH)))
                due = sample + 1
        images = [next(video.frames(time)).image for time in look_times]
        size = video.size_within(LOOK_SIDE)
        dinos = dino_features([video.convert.rgb(image, size) for image in images])
    embedding = np.mean([one.embedding for one in dinos], axis=0)
    measured = stimuli(np.array(times), frames, dinos[0])
    return _Footage(measured, look_times, tuple(map(patches, dinos)), embedding)
