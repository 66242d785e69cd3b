"""Between which of a track's bar lines one can jump, and how much each jump would be heard."""

from dataclasses import dataclass

import numpy as np

from promovid.analysis.music.onsets import CURVE_RATE, SAMPLE_RATE, Hearing, Samples, excerpt
from promovid.arrays import Floats, Ints
from promovid.span import Span

# Music with fewer bars is cut on its beats. Without those, lines lie up to this far apart.
MIN_LINES, FREE_LINE_SECONDS = 4, 1.0
# Each bar is heard as this many spectra, each long enough to tell semitones apart.
SLICES, WINDOW, BANDS = 8, 4096, 24
# What is this far under the track's loudest band is masked.
FLOOR_DB = -55.0
# The weight of the slice furthest from a line, against that of the nearest.
FAR_WEIGHT = 0.3
# Unrelated bars of one track differ by about this much in their bands, and 1 in their chords.
UNLIKE_DB = 12.0
# A jump is natural if what leads to the two lines is alike, or what follows them. The side that
# differs more counts this much.
WORSE_SIDE_SHARE = 0.35
# Across a jump the sound may change as much as at this share of the track's own lines.
CHANGE_QUANTILE = 0.8
# Notes are compared over two reaches round a line. They should agree this closely, and the beats to
# one step of the tracker.
RHYTHM_SECONDS, SLIP_SECONDS = (1.0, 2.5), 0.009
BEAT_SLIP_SECONDS = 0.012
MAX_LAG_FRAMES = 5
# What a jump costs for a slip that is too large by half, or for a change that is so by a quarter.
FAULT_COST = 4.0
# Each line keeps its best jumps, and those into the last bars, which lead to the ending.
KEPT_JUMPS, KEPT_LAST_LINES = 48, 8
# In a long track, a block of lines is compared only with those this near, and with the last.
BLOCK_LINES, REACH_LINES = 128, 192


@dataclass(frozen=True)
class Seams:
    lines: Floats
    """The times at which the music may be cut."""
    destinations: Ints
    """For each line, the numbers of lines that may be heard in its place."""
    costs: Floats
    """For each of those: 0 between equal bars, and about 1 between unrelated ones."""
    novelty: Floats
    """For each line: from 0 within a section to 1 where the plainest new one starts."""
    on_beats: bool


def find_seams(
    samples: Samples, hearing: Hearing, beats: Floats, bar_starts: Floats, played: Span
) -> Seams:
    """`played` runs from the first sound to the final chord, or to the last sound."""
    lines, on_beats = _lines(beats, bar_starts, played)
    bands, chords = _bars(samples, lines)
    weights = np.linspace(FAR_WEIGHT, 1, SLICES)[:, None] / (SLICES * (1 + FAR_WEIGHT) / 2)
    sides = [
        (bands[bars] * np.sqrt(weight), chords[bars] * np.sqrt(weight))
        for bars, weight in ((slice(-1), weights), (slice(1, None), weights[::-1]))
    ]
    lasts, firsts = bands[:-1, -1], bands[1:, 0]
    usual_change = np.quantile(np.linalg.norm(lasts - firsts, axis=1), CHANGE_QUANTILE) + 1e-3
    # Onsets hear every note alike, and the rise in loudness hears the strong ones.
    swell = np.maximum(np.gradient(hearing.loudness), 0)
    attacks = [*((hearing.onsets, reach) for reach in RHYTHM_SECONDS), (swell, RHYTHM_SECONDS[1])]
    kept: list[tuple[Ints, Floats]] = []
    for first in range(0, len(lines), BLOCK_LINES):
        own, numbers = slice(first, first + BLOCK_LINES), np.arange(len(lines))
        is_near = np.abs(numbers - first - BLOCK_LINES // 2) < REACH_LINES
        others = numbers[is_near | (numbers >= len(lines) - BLOCK_LINES // 2)]
        better, worse = np.sort([_unlikeness(*side, own, others) for side in sides], axis=0)
        costs = (1 - WORSE_SIDE_SHARE) * better + WORSE_SIDE_SHARE * worse
        excess = 4 * (_distances(lasts[own], firsts[others]) / usual_change - 1)
        costs += FAULT_COST * np.clip(excess, 0, 2)
        if on_beats:
            notes = [
                _note_slips(curve, lines[own], lines[others], reach) for curve, reach in attacks
            ]
            beat = _beat_slips(beats, lines, own, others) / BEAT_SLIP_SECONDS
            excess = 2 * (np.maximum(np.max(notes, axis=0) / SLIP_SECONDS, beat) - 1)
            costs += FAULT_COST * np.clip(excess, 0, 3)
        kept.append(_best(costs, others))
    destinations, costs = (np.concatenate(parts) for parts in zip(*kept, strict=True))
    return Seams(lines, destinations, costs.astype(np.float32), _novelty(bands), on_beats)


def _lines(beats: Floats, bar_starts: Floats, played: Span) -> tuple[Floats, bool]:
    start, end = played
    for marks in (bar_starts, beats):
        if len(lines := marks[marks <= end + 0.05]) >= MIN_LINES:
            return lines, True
    count = max(int((end - start) / FREE_LINE_SECONDS), MIN_LINES)
    return np.linspace(start, end, count + 1)[:-1], False


def _bars(samples: Samples, lines: Floats) -> tuple[Floats, Floats]:
    """Band levels and chords of the slices of each bar, from the one before the first line."""
    usual = np.median(np.diff(lines))
    edges = np.r_[lines[0] - usual, lines, lines[-1] + usual] * SAMPLE_RATE
    starts = np.linspace(edges[:-1], edges[1:] - WINDOW, SLICES, axis=1).astype(int)
    hertz = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
    band = np.digitize(hertz, np.geomspace(50, 10_000, BANDS + 1)) - 1
    semitone = np.round(12 * np.log2(np.maximum(hertz, 1) / 440)) % 12
    semitone[(hertz < 100) | (hertz > 2000)] = -1
    in_band, in_pitch = (
        (numbers[:, None] == np.arange(count)).astype(np.float32)
        for numbers, count in ((band, BANDS), (semitone, 12))
    )
    taper = np.hanning(WINDOW).astype(np.float32)
    powers, chords = np.empty((len(starts), SLICES, BANDS)), np.empty((len(starts), SLICES, 12))
    for bar, own in enumerate(starts):
        slices = np.stack([excerpt(samples, start, start + WINDOW) for start in own])
        spectra = np.abs(np.fft.rfft(slices * taper))
        powers[bar], chords[bar] = np.square(spectra) @ in_band, spectra @ in_pitch
    chords -= chords.mean(axis=2, keepdims=True)
    chords /= np.linalg.norm(chords, axis=2, keepdims=True) + 1e-9
    return 10 * np.log10(powers + powers.max() * 10 ** (FLOOR_DB / 10) + 1e-12), chords


def _novelty(bands: Floats) -> Floats:
    """How the two bars after each line differ from the two before. The first line is all new."""
    bars = np.pad(bands.mean(axis=1), ((1, 1), (0, 0)), mode="edge")
    pairs = bars[1:] + bars[:-1]
    change = np.linalg.norm(pairs[2:] - pairs[:-2], axis=1)
    usual, plain = np.quantile(change[1:], [0.5, 0.9])
    return np.asarray(np.r_[1, np.clip((change[1:] - usual) / (plain - usual + 1e-6), 0, 1)])


def _unlikeness(bands: Floats, chords: Floats, own: slice, others: Ints) -> Floats:
    timbre = _distances(bands[own], bands[others]) / (UNLIKE_DB * np.sqrt(BANDS))
    return np.asarray((timbre + _distances(chords[own], chords[others]) ** 2 / 2) / 1.5)


def _distances(some: Floats, others: Floats) -> Floats:
    """Between each of `some` and each of `others`."""
    rows, columns = some.reshape(len(some), -1), others.reshape(len(others), -1)
    squares = np.square(rows).sum(axis=1)[:, None] + np.square(columns).sum(axis=1)
    return np.asarray(np.sqrt(np.maximum(squares - 2 * rows @ columns.T, 0)))


def _note_slips(onsets: Floats, lines: Floats, others: Floats, seconds: float) -> Floats:
    """By how many seconds the notes round two lines must be shifted to agree best."""
    reach = round(seconds * CURVE_RATE)
    steps = np.arange(-reach - MAX_LAG_FRAMES, reach + MAX_LAG_FRAMES + 1)
    own, around = (_read(onsets, times[:, None] * CURVE_RATE + steps) for times in (lines, others))
    middle = own[:, MAX_LAG_FRAMES:-MAX_LAG_FRAMES] * np.hanning(2 * reach + 1)
    lags = range(2 * MAX_LAG_FRAMES + 1)
    fits = np.array([middle @ around[:, lag : lag + 2 * reach + 1].T for lag in lags])
    best = np.clip(fits.argmax(axis=0), 1, len(fits) - 2)
    left, top, right = (np.take_along_axis(fits, best[None] + step, 0)[0] for step in (-1, 0, 1))
    between = np.clip((right - left) / (2 * np.maximum(2 * top - left - right, 1e-9)), -1, 1)
    return np.asarray(np.abs(best + between - MAX_LAG_FRAMES) / CURVE_RATE)


def _read(curve: Floats, places: Floats) -> Floats:
    """Between its points, without copying a long curve as `np.interp` would."""
    whole, part = np.divmod(places, 1)
    before, after = (curve.take(whole.astype(int) + step, mode="clip") for step in (0, 1))
    return np.asarray(
        (before + part * (after - before)) * (places >= 0) * (places <= len(curve) - 1)
    )


def _beat_slips(beats: Floats, lines: Floats, own: slice, others: Ints) -> Floats:
    """How far the beats before and after two lines differ in length."""
    gaps, numbers = np.diff(beats), np.searchsorted(beats, lines)
    sides = (gaps.take(numbers + step, mode="clip") for step in (-1, 0))
    return np.asarray(np.max([np.abs(side[own, None] - side[others]) for side in sides], axis=0))


def _best(costs: Floats, others: Ints) -> tuple[Ints, Floats]:
    favoured = costs.copy()
    favoured[:, -KEPT_LAST_LINES:] = -1
    chosen = np.argsort(favoured, axis=1, kind="stable")[:, : KEPT_JUMPS + KEPT_LAST_LINES]
    return others[chosen], np.take_along_axis(costs, chosen, axis=1)
