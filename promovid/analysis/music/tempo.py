"""The tempo from second to second: the best path through local autocorrelations."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid.analysis.music.onsets import CURVE_RATE, levelled, smooth
from promovid.arrays import Floats, Ints

TEMPI = np.geomspace(50, 210, 180)
WINDOW_FRAMES = 8 * CURVE_RATE  # two bars of the slowest common tempo
BLOCK_WINDOWS = 64
# A true period repeats at its multiples. The long half of a swung beat does not.
# Its half counts a little too, which tells a beat from three eighth notes.
MULTIPLES = np.array([0.5, 1, 2, 3, 4])
MULTIPLE_WEIGHTS = np.array([0.25, 1, 1, 1, 1])
# Listeners tap near this tempo, which decides between a pulse and its double (a prior).
USUAL_BPM = 108
USUAL_OCTAVES = 0.9
# Changing the tempo by an octave must be paid for by this many seconds of clear evidence.
OCTAVE_COST = 12.0
# Onsets weaker than this are the flutter of a held note, which can be perfectly periodic.
FAINT_ONSETS = 0.003
# Chance alone lines up the onsets of noise, and better in a short track.
CHANCE_CLARITY = 0.045
SHORT_TRACK_CLARITY = 0.3


@dataclass(frozen=True)
class Pulse:
    """Values for every second of a track."""

    periods: Floats  # the length of a beat, in frames of the onset curve
    clarity: Floats  # how exactly the onsets repeat at that period; at most 1


def find_pulse(
    onsets: Floats, bass_onsets: Floats | None = None, *, bpm: float | None = None
) -> Pulse | None:
    """None if the onsets repeat no better than by chance. A given `bpm` is taken on trust."""
    tempi = np.array([bpm]) if bpm else TEMPI
    clarity = _tempogram(onsets, tempi)
    if bass_onsets is not None:
        # The bass keeps time under a free melody, but one that hardly plays must not count against.
        clarity = np.maximum(clarity, (clarity + _tempogram(bass_onsets, tempi)) / 2)
    evidence = clarity * np.exp(-0.5 * (np.log2(tempi / USUAL_BPM) / USUAL_OCTAVES) ** 2)
    octaves = np.abs(np.log2(tempi[:, None] / tempi))
    path = best_path(evidence / max(evidence.max(axis=1).mean(), 1e-6), OCTAVE_COST * octaves)
    pulse = Pulse(60 * CURVE_RATE / tempi[path], clarity[np.arange(len(path)), path])
    return pulse if bpm or _has_pulse(pulse.clarity) else None


def best_path(rewards: Floats, costs: Floats) -> Ints:
    """Viterbi: the states that earn most, from `rewards[step, state]` less `costs[to, from]`."""
    origins = np.zeros(rewards.shape, np.int16)
    total = rewards[0]
    for step in range(1, len(rewards)):
        options = total - costs
        origins[step] = options.argmax(axis=1)
        total = options.max(axis=1) + rewards[step]
    path = [int(total.argmax())]
    for origin in origins[:0:-1]:
        path.append(int(origin[path[-1]]))
    return np.array(path[::-1])


def _has_pulse(clarity: Floats) -> bool:
    """Whether the clearest half minute, or all of a shorter track, is beyond chance."""
    span = min(len(clarity), 30)
    best = sliding_window_view(clarity, span).mean(axis=1).max()
    return bool(best > CHANCE_CLARITY + SHORT_TRACK_CLARITY / np.sqrt(span))


def _tempogram(onsets: Floats, tempi: Floats) -> Floats:
    """How clearly each tempo repeats around every whole second."""
    onsets = levelled(np.maximum(onsets - FAINT_ONSETS, 0), seconds=1)
    # The blur forgives a player's timing and a tempo that moves within the window.
    varying = smooth(onsets, seconds=0.012) - smooth(onsets, seconds=0.3)
    windows = sliding_window_view(np.pad(varying, WINDOW_FRAMES // 2), WINDOW_FRAMES)[::CURVE_RATE]
    taper = np.sqrt(np.hanning(WINDOW_FRAMES)).astype(np.float32)
    whole, part = np.divmod(60 * CURVE_RATE / tempi[:, None] * MULTIPLES, 1)
    lags = whole.astype(int)
    rows = []
    for first in range(0, len(windows), BLOCK_WINDOWS):
        spectrum = np.fft.rfft(windows[first : first + BLOCK_WINDOWS] * taper, 2 * WINDOW_FRAMES)
        correlation = np.fft.irfft(np.abs(spectrum) ** 2)
        comb = (1 - part) * correlation[:, lags] + part * correlation[:, lags + 1]
        rows.append(np.average(comb, 2, MULTIPLE_WEIGHTS) / (correlation[:, :1] + 1))
    return np.vstack(rows)
