"""Measures of how each picture follows from those round it, for the network to find transitions in.

They say how much changed, in how much of the frame, and whether motion explains it. They say
neither what is shown nor where, so that what is learnt from a few films and wipes holds for others.
After a change here, train the network again: python -m scripts.transitions
"""

from typing import NamedTuple

import cv2
import numpy as np

from promovid.analysis.film.thumbnails import GRID, HEIGHT, WIDTH
from promovid.arrays import Floats, Ints, Pixels

COLUMNS, ROWS = 8, 6  # of tiles
# Measures of tiles are given by rank. A logo or a ticker then spoils only the lowest.
RANKS = [4, 14, 24, 36, 45]
FEW_RANKS = [7, 24, 40]
REACH_SECONDS = (0.1, 0.3, 0.7, 1.5)  # from a window's middle to its ends
LONGEST_STEP_SECONDS = 0.25
COLOUR_BINS = 6  # for each channel
# Levels are of 255. Noise is added to what is divided by, or has its logarithm taken.
NOISE = 0.5
# Pictures worked on at once: so few stay in the processor's cache, which halves the time.
BATCH = 48


class _Steps(NamedTuple):
    """A row for each picture: measures of the step to it, and what its windows will need."""

    measures: Floats
    changes: Floats  # for each tile: what is added up over a window
    coarse: Pixels  # the picture, at half the size
    detail: Floats  # at half the size
    energy: Floats  # of the detail at full size, for each tile
    colours: Floats  # the root of a histogram, so that distances are Hellinger's


def continuity(times: Floats, rgb: Pixels) -> Floats:
    """Shape (pictures, measures). A row is about the step to its picture, and windows round it."""
    batches = [
        np.arange(start, min(start + BATCH, len(rgb))) for start in range(0, len(rgb), BATCH)
    ]
    # Each batch leads in with two pictures, as a step is compared with the step before.
    parts = (_steps(rgb[np.r_[batch[0] - 2, batch[0] - 1, batch].clip(0)]) for batch in batches)
    steps = _Steps(*map(np.concatenate, zip(*parts, strict=True)))
    totals = np.cumsum(steps.changes, axis=0, dtype=np.float64)
    columns = [np.diff(times, prepend=times[0]).clip(0, LONGEST_STEP_SECONDS), steps.measures]
    for reach in REACH_SECONDS:
        first, last = _ends(times, reach)
        room = np.minimum(times - times[first], times[last] - times)
        mixes = np.vstack([_mixing(steps, first[batch], batch, last[batch]) for batch in batches])
        columns += [np.minimum(room / reach, 1), mixes]
        columns += _on_the_way(totals[last] - totals[first], np.exp(mixes[:, :1]))
    return np.column_stack(columns).astype(np.float32)


def _steps(rgb: Pixels) -> _Steps:
    tall, count = rgb.reshape(-1, WIDTH, 3), len(rgb)
    grey = np.asarray(cv2.cvtColor(tall, cv2.COLOR_RGB2GRAY), np.uint8).reshape(-1, HEIGHT, WIDTH)
    before = np.maximum(np.arange(count) - 1, 0)
    moved, flow = _follow(grey[before], grey)
    unexplained = grey.astype(np.float32) - moved
    detail, colours = _detail(grey), _colours(rgb)
    energy = _tiles(np.square(detail)) + NOISE
    step = _tiles(np.abs(grey.astype(np.float32) - grey[before]))
    residual = np.minimum(_tiles(np.abs(unexplained)), step)
    broken = np.minimum(_unlikeness(detail, _detail(moved)), _unlikeness(detail, detail[before]))
    speed = _tiles(np.hypot(flow[..., 0], flow[..., 1]))
    measures = [
        _ranked(np.log(step + NOISE)),
        _ranked(np.log(residual + NOISE)),
        _ranked(np.log((residual + NOISE) / np.sqrt(energy))),
        _ranked(np.sqrt(broken)),
        _ranked(np.log(speed + 0.05)),
        _ranked(np.log(energy / energy[before])),
        np.linalg.norm(colours - colours[before], axis=1),
        *_light(_halved(grey).astype(np.float32), _halved(unexplained), before),
        *_seams(grey, unexplained),
        *_motion(flow, before),
    ]
    changes = np.stack([residual, step, np.square(broken), speed], axis=1)
    coarse = _halved(rgb).reshape(count, -1)
    parts = np.column_stack(measures), changes, coarse, _halved(detail), energy, colours
    return _Steps._make(part[2:] for part in parts)


def _follow(sources: Pixels, targets: Pixels) -> tuple[Pixels, Floats]:
    """Each source moved to match its target, and a sample of the optical flow that moved it."""
    # An eighth of the cost of the flow that confirms a cut, as every picture needs this one.
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    finder.setFinestScale(1)
    finder.setGradientDescentIterations(6)
    moved, flows = [], []
    for source, target in zip(sources, targets, strict=True):
        flow = finder.calc(target, source, None)  # type: ignore[call-overload]
        places = flow + GRID
        moved.append(cv2.remap(source, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))
        flows.append(flow[1::3, 2::4])
    return np.array(moved), np.array(flows)


def _light(grey: Floats, unexplained: Floats, before: Ints) -> list[Floats]:
    """What motion leaves unexplained repeats in a dissolve, and follows the picture in a fade."""
    picture, change = grey.reshape(len(grey), -1), unexplained.reshape(len(grey), -1)
    level, shift = picture.mean(axis=1), change.mean(axis=1)
    picture, change = picture - level[:, None], change - shift[:, None]
    return [
        level / 255,
        np.log(picture.std(axis=1) + NOISE),
        np.arcsinh(shift),
        _cosine(change, picture),
        _cosine(change, change[before]),
    ]


def _seams(grey: Pixels, unexplained: Floats) -> list[Floats]:
    """A wipe or a slide has a straight edge right across the frame, and the change is along it."""
    picture, change = grey.astype(np.float32), np.abs(unexplained)
    across, down = (np.sqrt(np.abs(np.diff(picture, axis=axis))) for axis in (2, 1))
    columns = (np.einsum("nyx->nx", values) / HEIGHT for values in (across, change))
    rows = (np.einsum("nyx->ny", values) / WIDTH for values in (down, change))
    return [
        np.log((lines.max(axis=1) + NOISE) / (lines.mean(axis=1) + NOISE))
        for lines in (*columns, *rows)
    ]


def _motion(flow: Floats, before: Ints) -> list[Floats]:
    """True motion is smooth across the frame, and goes on as it began."""
    rows = flow.reshape(len(flow), -1)
    roughness = np.abs(np.diff(flow, axis=1)).reshape(len(flow), -1).mean(axis=1)
    return [np.log(roughness + 0.01), _cosine(rows, rows[before])]


def _mixing(steps: _Steps, first: Ints, middle: Ints, last: Ints) -> Floats:
    """How the ends of windows differ (the first measure), and what the middles have of each."""
    pairs = (first, last), (first, middle), (middle, last)
    gaps = np.array([cv2.absdiff(steps.coarse[a], steps.coarse[b]) for a, b in pairs], np.float32)
    whole, early, late = np.einsum("pnv->pn", gaps) / gaps.shape[2] + NOISE
    across, come, left = np.vecdot(gaps, gaps) / gaps.shape[2] + NOISE
    share = (across + come - left) / (2 * across)
    energy, colours = steps.energy, steps.colours
    measures = [
        np.log(whole),
        share.clip(-1, 2),
        # A dissolve's middle lies on the line between its ends. A wipe's pixels equal one or other.
        np.log(np.maximum(come / across - share**2, 0) + 0.01),
        np.log((np.minimum(gaps[1], gaps[2]).mean(axis=1) + NOISE) / whole),
        np.log((early + late) / whole),
        _ranked(np.log(2 * energy[middle] / (energy[first] + energy[last])), FEW_RANKS),
        _ranked(_unlikeness(steps.detail[first], steps.detail[last]), FEW_RANKS),
        *(np.linalg.norm(colours[a] - colours[b], axis=1) for a, b in pairs),
    ]
    return np.column_stack(measures)


def _on_the_way(totals: Floats, distance: Floats) -> list[Floats]:
    """A transition breaks every tile at some time, where a pan carries each one along."""
    residual, step, broken, speed = np.abs(totals.swapaxes(0, 1)).astype(np.float32)
    return [
        np.log((_ranked(residual, FEW_RANKS) + NOISE) / distance),
        _ranked((residual + NOISE) / (step + NOISE), FEW_RANKS),
        np.log(_ranked(broken, FEW_RANKS) + 0.003),
        np.log(speed.mean(axis=1) + 0.1),
    ]


def _ends(times: Floats, reach: float) -> tuple[Ints, Ints]:
    first = np.searchsorted(times, times - reach + 1e-3, "right") - 1
    return first.clip(0), np.searchsorted(times, times + reach - 1e-3).clip(None, len(times) - 1)


def _unlikeness(old: Floats, new: Floats) -> Floats:
    """For each tile: 0 if its detail is the same, and about 1 if it is unrelated."""
    return np.asarray(_tiles(np.square(old - new)) / (_tiles(old * old + new * new) + 2 * NOISE))


def _detail(grey: Pixels) -> Floats:
    return grey.astype(np.float32) - np.array([cv2.blur(picture, (5, 5)) for picture in grey])


def _colours(rgb: Pixels) -> Floats:
    bins = [COLOUR_BINS] * 3
    counts = [cv2.calcHist([one], [0, 1, 2], None, bins, [0, 256] * 3).ravel() for one in rgb]
    return np.asarray(np.sqrt(np.array(counts) / (WIDTH * HEIGHT)))


def _halved[T: (Pixels, Floats)](pictures: T) -> T:
    tall = pictures.reshape(-1, *pictures.shape[2:])
    half = cv2.resize(tall, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(half, pictures.dtype).reshape(len(pictures), -1, *half.shape[1:])


def _tiles(values: Floats) -> Floats:
    """Each tile's mean. Products of matrices are quicker at this than any resizing."""
    count, height, width = values.shape
    columns = np.eye(COLUMNS, dtype=np.float32).repeat(width // COLUMNS, axis=0)
    rows = np.eye(ROWS, dtype=np.float32).repeat(height // ROWS, axis=1)
    sums = rows @ values @ columns
    return np.asarray(sums.reshape(count, -1) * (COLUMNS * ROWS / (height * width)))


def _ranked(tiles: Floats, ranks: list[int] = RANKS) -> Floats:
    return np.sort(tiles, axis=1)[:, ranks]


def _cosine(first: Floats, second: Floats) -> Floats:
    lengths = np.sqrt(np.vecdot(first, first) * np.vecdot(second, second))
    return np.asarray(np.vecdot(first, second) / (lengths + 1))
