"""Following a product through a clip's window, between the few frames that have a matte."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import cv2
import numpy as np

from promovid.analysis.film.frame_condition import inside
from promovid.analysis.film.shots import SourceShot
from promovid.analysis.picture.backdrop import WORKING_PIXELS, mask_box
from promovid.analysis.picture.masks import resized
from promovid.analysis.picture.studio import studio_matte
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import WHOLE, Box
from promovid.media.video import Video

TimedBoxes = tuple[tuple[float, Box], ...]

STEP_SECONDS = 0.25
FLOWS_A_STEP = 2  # optical flow loses what moves far between two frames
FLOW_PIXELS = 192
FLOW_CELLS = 48
MAX_GROWTH = 1.1  # between two frames; more is a failed fit


@dataclass(frozen=True)
class Flow:
    times: tuple[float, ...]
    steps: Floats  # (times - 1, cells, cells, 2): where each cell moves, in cells


@dataclass(frozen=True)
class StudioTrack:
    boxes: TimedBoxes


def studio_track(path: Path, window: SourceShot, content: Box) -> StudioTrack:
    """On a plain backdrop, each frame's own pixels say where the product is."""
    frames = _frames(path, window, content, STEP_SECONDS, WORKING_PIXELS)
    mattes = ((time, studio_matte(picture, quick=True)) for time, picture in frames)
    return StudioTrack(tuple((time, matte.box) for time, matte in mattes if not matte.doubt))


def measure_flow(path: Path, window: SourceShot, content: Box) -> Flow:
    frames = dict(_frames(path, window, content, STEP_SECONDS / FLOWS_A_STEP, FLOW_PIXELS))
    size, cells = (FLOW_PIXELS, FLOW_PIXELS), (FLOW_CELLS, FLOW_CELLS)
    greys = [cv2.resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), size) for rgb in frames.values()]
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    steps = [cv2.resize(finder.calc(*pair, np.empty(0)), cells) for pair in pairwise(greys)]
    return Flow(tuple(frames), (np.array(steps) * FLOW_CELLS / FLOW_PIXELS).astype(np.float16))


def follow(flow: Flow, mattes: Sequence[tuple[float, Flags]]) -> TimedBoxes:
    """Each matte is carried forwards and backwards, and counts most near its own time."""
    times = np.array(flow.times)
    paths, weights = [], []
    for time, mask in mattes:
        start, steps = int(abs(times - time).argmin()), flow.steps.astype(np.float32)
        before = list(_carried(mask, -steps[:start][::-1]))
        paths.append([*before[::-1], mask_box(mask), *_carried(mask, steps[start:])])
        weights.append(1 / (abs(times - time) + STEP_SECONDS) ** 2)
    boxes = np.einsum("mt,mte->te", weights / np.sum(weights, axis=0), paths)
    shown = sorted({*range(0, len(times), FLOWS_A_STEP), len(times) - 1})
    return tuple((flow.times[index], Box(*boxes[index].tolist())) for index in shown)


def _frames(
    path: Path, window: SourceShot, content: Box, step: float, side: int
) -> Iterator[tuple[float, Pixels]]:
    """A frame for each step, and the last."""
    with Video(path, threads=1, rough=True) as video:
        due, size = window.start, video.size_within(side)
        for frame, following in pairwise(chain(video.frames(*window), [None])):
            if frame and (not following or following.time > due + 0.001):
                time = max(frame.time, window.start)
                due += step * max((time - due) // step + 1, 1)
                yield time, inside(video.convert.rgb(frame.image, size), content)


def _carried(mask: Flags, steps: Floats) -> Iterator[Box]:
    """The mask's box after each step, moved and scaled as most of its points are."""
    cover = resized(mask, (FLOW_CELLS, FLOW_CELLS))
    points = np.argwhere(cover >= 0.75 * cover.max())[:, ::-1] + 0.5
    corners = np.reshape(mask_box(mask), (2, 2)) * FLOW_CELLS
    for step in steps:
        columns, rows = np.clip(points.astype(int), 0, FLOW_CELLS - 1).T
        moves, centre = step[rows, columns], points.mean(axis=0)
        shift, arms = np.median(moves, axis=0), points - centre
        spreading = ((moves - shift) * arms).sum(axis=1) / ((arms**2).sum(axis=1) + 1)
        scale = np.clip(1 + np.median(spreading), 1 / MAX_GROWTH, MAX_GROWTH)
        points, corners = ((xy - centre) * scale + centre + shift for xy in (points, corners))
        box = Box(*(corners.ravel() / FLOW_CELLS))
        yield box.moved_into(WHOLE).intersection(WHOLE)
