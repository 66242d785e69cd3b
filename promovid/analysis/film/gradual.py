"""Fades and dissolves. Each is given as a range of the frames that belong to no shot."""

from collections.abc import Iterator

import cv2
import numpy as np

from promovid.analysis.film.thumbnails import CONTRAST_FLOOR, Thumbnails, runs
from promovid.arrays import Flags, Floats, Ints

# Levels are of 255. A blank frame is flat, and black or white.
BLANK_RANGE = 10
BLANK_MARGIN = 28
# A quick fade can pass its blank between two frames, leaving this share of the contrast nearby.
NEARLY_BLANK_SHARE = 0.12
NEARLY_BLANK_SECONDS = 0.4
LONGEST_SECONDS = 4.0
# A fade is over where the picture grows by less than this share of its mean rate so far.
FADE_RATE_SHARE = 0.4
FADE_LOOKAHEAD_SECONDS = 0.12

# An even mix of unrelated pictures has half their mean energy, and lies midway between them. A
# frame of a moving picture has all the energy, and is 0.75 off that line (as a squared distance,
# over that between the ends).
MAX_MIX_ENERGY = 0.72
MAX_MIX_OFFSET = 0.22
MIN_END_DISTANCE = 6
MAX_END_LIKENESS = 0.45
# Motion blur lowers energy too, but only a mix shows the detail of both ends. Less of that is
# needed where nearly every tile has lost energy.
MIN_MIX_LIKENESS = 0.55
MIN_FLATTENED_LIKENESS = 0.33
MAX_FLATTENED_ENERGY = 0.8
TILE_PERCENTILE = 80
REACHES = (1, 2, 3, 4, 6, 9, 13, 19, 28, 42, 63, 94)  # frames from a window's middle to its ends

# Where the frames stop, only part of a transition may show. The picture then changes along a
# straight line, nearly everywhere, and motion explains little of it.
EDGE_SECONDS = (0.12, 0.25, 0.5, 1.0)
MAX_EDGE_OFFSET = 0.15
MIN_EDGE_SPREAD = 0.55  # median difference over mean difference
MIN_EDGE_RESIDUAL = 0.15
MAX_EDGE_STEP = 0.6  # of the whole change: more in one frame is a flash or a lamp
MIN_UNEXPLAINED_SHARE = 0.65


def find_fades(reel: Thumbnails) -> list[range]:
    """Each run of blank frames, with the fades into it and out of it."""
    return [
        range(first - _fade_frames(reel, first, -1), stop + _fade_frames(reel, stop - 1, 1))
        for first, stop in runs(_blank(reel))
    ]


def find_dissolves(
    reel: Thumbnails, cuts: list[int], fades: list[range], suspect: Flags
) -> list[range]:
    """Even mixes of two pictures, round `suspect` frames and between the cuts and the fades."""
    taken = np.zeros(len(reel), bool)
    for fade in fades:
        taken[fade.start : fade.stop] = True
    found = []
    doubted: set[tuple[int, int]] = set()
    for _, middle, reach in sorted(_mixes(reel, np.flatnonzero(suspect))):
        room = _room(middle, cuts, taken)
        first, last = middle - reach, middle + reach
        if first not in room or last not in room or (middle, reach) in doubted:
            continue
        if not _is_mix(reel, first, middle, last):
            # Windows that nearly coincide with this one would fare no better.
            doubted.update(
                (middle + shift, reach) for shift in range(-(reach // 3), reach // 3 + 1)
            )
        else:
            margin = reach + 2
            span = range(max(first - margin, room.start), min(last + margin + 1, room.stop))
            found.append(dissolve := _fit_ramp(reel, span, middle))
            taken[dissolve.start : dissolve.stop] = True
    return found


def unfinished(reel: Thumbnails, clean: range, *, at_end: bool) -> range:
    """The frames at one end of a clean stretch that are part of a transition beyond it."""
    inward = np.array(clean[::-1] if at_end else clean)
    seconds = np.abs(reel.times[inward] - reel.times[inward[0]])
    inward, seconds = inward[seconds < LONGEST_SECONDS], seconds[seconds < LONGEST_SECONDS]
    for depth in np.unique(np.searchsorted(seconds, EDGE_SECONDS).clip(2, None)).tolist():
        if depth < len(inward) and _is_mixing(reel, *inward[[0, depth // 2, depth]].tolist()):
            moves = reel.coarse[inward] - reel.coarse[inward[0]]
            progress = np.vecdot(moves, moves[depth])
            if np.diff(progress[1 : depth + 1]).max() < MAX_EDGE_STEP * progress[depth]:
                spoilt = inward[: _ramp_frames(seconds, progress) + 1]
                return range(spoilt.min(), spoilt.max() + 1)
    return range(0)


def _is_mixing(reel: Thumbnails, edge: int, middle: int, inner: int) -> bool:
    if _offset(*(reel.coarse[[i]] for i in (edge, middle, inner)))[0] > MAX_EDGE_OFFSET:
        return False
    differences = np.asarray(cv2.absdiff(reel.rgb[edge], reel.rgb[inner]))
    contrast = reel.contrast[[edge, inner]].mean() + CONTRAST_FLOOR
    return bool(
        np.median(differences) > MIN_EDGE_SPREAD * differences.mean()
        and reel.change(inner, edge).residual
        > max(MIN_EDGE_RESIDUAL, MIN_UNEXPLAINED_SHARE * differences.mean() / contrast)
    )


def _blank(reel: Thumbnails) -> Flags:
    grey = reel.grey.reshape(len(reel), -1)
    darkest, brightest = grey.min(axis=1), grey.max(axis=1)
    is_extreme = (brightest < BLANK_MARGIN) | (darkest > 255 - BLANK_MARGIN)
    blank = is_extreme & (brightest - darkest < BLANK_RANGE)
    for index in np.flatnonzero(is_extreme & ~blank).tolist():
        nearby = reel.contrast[reel.around(index, NEARLY_BLANK_SECONDS)]
        blank[index] = reel.contrast[index] < NEARLY_BLANK_SHARE * nearby.max()
    return np.asarray(blank)


def _fade_frames(reel: Thumbnails, blank: int, direction: int) -> int:
    """How many frames on one side of a blank frame are faded."""
    near = reel.around(blank, LONGEST_SECONDS)
    away = np.arange(blank, near.stop if direction > 0 else near.start - 1, direction)
    distance = np.abs(reel.coarse[away] - reel.coarse[blank].mean()).mean(axis=1)
    return _ramp_frames(np.abs(reel.times[away] - reel.times[blank]), distance)


def _ramp_frames(seconds: Floats, level: Floats) -> int:
    """How many values after the first lie below the top of the rise that it starts."""
    for index in range(1, len(level) - 1):
        later = max(int(seconds.searchsorted(seconds[index] + FADE_LOOKAHEAD_SECONDS)), index + 1)
        ahead = np.array([index + 1, min(later, len(level) - 1)])
        rates = (level[ahead] - level[index]) / (seconds[ahead] - seconds[index])
        mean_rate = (level[index] - level[0]) / (seconds[index] - seconds[0])
        if rates.max() <= max(FADE_RATE_SHARE * mean_rate, 0):
            return index - 1
    return len(level) - 1 if len(level) > 2 else 0


def _mixes(reel: Thumbnails, suspects: Ints) -> Iterator[tuple[float, int, int]]:
    """Frames that look like a mix of two others: a score (low is good), the frame, its reach."""
    for reach in REACHES:
        at = suspects[(suspects >= reach) & (suspects < len(reel) - reach)]
        at = at[reel.times[at + reach] - reel.times[at - reach] <= LONGEST_SECONDS]
        if not len(at):
            break
        energy = reel.tile_energy
        kept = np.median(2 * energy[at] / (energy[at - reach] + energy[at + reach]), axis=1)
        at, kept = at[kept < MAX_MIX_ENERGY], kept[kept < MAX_MIX_ENERGY]
        offsets = _offset(*(reel.coarse[at + shift] for shift in (-reach, 0, reach)))
        for middle, share, offset in zip(at.tolist(), kept.tolist(), offsets.tolist(), strict=True):
            if offset < MAX_MIX_OFFSET:
                yield max(share, 0.5) + 2 * offset, middle, reach


def _is_mix(reel: Thumbnails, first: int, middle: int, last: int) -> bool:
    mixed = np.asarray(cv2.addWeighted(reel.rgb[first], 0.5, reel.rgb[last], 0.5, 0), np.uint8)
    energy = reel.tile_energy
    kept = np.percentile(2 * energy[middle] / (energy[first] + energy[last]), TILE_PERCENTILE)
    needed = MIN_FLATTENED_LIKENESS if kept < MAX_FLATTENED_ENERGY else MIN_MIX_LIKENESS
    return (
        reel.compare(mixed, reel.rgb[middle]).likeness > needed
        and reel.change(first, last).likeness < MAX_END_LIKENESS
    )


def _offset(firsts: Floats, middles: Floats, lasts: Floats) -> Floats:
    """How far each middle picture is from a fairly even mix of its ends; infinite if they agree."""
    line, arm = lasts - firsts, middles - firsts
    length = np.vecdot(line, line) + 1
    share = (np.vecdot(arm, line) / length).clip(0.3, 0.7)
    off = arm - share[:, None] * line
    is_apart = length > MIN_END_DISTANCE**2 * line.shape[1]
    return np.asarray(np.where(is_apart, np.vecdot(off, off) / length, np.inf))


def _room(index: int, cuts: list[int], taken: Flags) -> range:
    """The frames round one that no known transition parts from it."""
    spoilt = np.flatnonzero(taken)
    starts = [cut for cut in cuts if cut <= index] + (spoilt[spoilt <= index][-1:] + 1).tolist()
    stops = [cut for cut in cuts if cut > index] + spoilt[spoilt >= index][:1].tolist()
    return range(max(starts, default=0), min(stops, default=len(taken)))


def _fit_ramp(reel: Thumbnails, span: range, middle: int) -> range:
    """The even mix round `middle` that best explains the span's progress and loss of energy."""
    times, pictures = reel.times[span] - reel.times[middle], reel.coarse[span]
    line = pictures[-1] - pictures[0]
    progress = np.vecdot(pictures - pictures[0], line) / (np.vecdot(line, line) + 1)
    energy = reel.tile_energy[span]
    energy = (2 * energy / (energy[0] + energy[-1])).mean(axis=1)
    starts, ends = (grid.ravel() for grid in np.meshgrid(times[times < 0], times[times > 0]))
    share = ((times - starts[:, None]) / (ends - starts)[:, None]).clip(0, 1)
    # Motion alone makes some steady progress.
    drift = np.broadcast_to(times, share.shape)
    errors = _unexplained(progress, 1 - share, share, drift * (share == 0), drift * (share == 1))
    errors += _unexplained(energy, (1 - share) ** 2, share**2)
    start, end = times.searchsorted([starts[errors.argmin()], ends[errors.argmin()]])
    # A ramp that fills the span may go on beyond it.
    return range(span.start + start + (start > 0), span.start + end + (end == len(span) - 1))


def _unexplained(curve: Floats, *terms: Floats) -> Floats:
    """The squared error of a least-squares fit of `curve`, for each row of the terms."""
    basis = np.stack(terms, axis=1)
    gram = basis @ basis.mT + 1e-6 * np.eye(len(terms))
    moments = basis @ curve
    weights = np.linalg.solve(gram, moments[..., None])[..., 0]
    return np.asarray(np.vecdot(curve, curve) - np.vecdot(weights, moments))
