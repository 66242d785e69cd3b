"""The stretches of a track that hold a voice, packed into Whisper's windows.

A window costs the same however little it holds, and Whisper invents words where there are none.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from promovid.analysis.speech.voice import STEP, VOICE_RATE, runs
from promovid.analysis.speech.whisper import WINDOW_SECONDS
from promovid.arrays import Floats
from promovid.span import Span

# A voice reaches the first chance somewhere, and lasts while it stays above the second.
SURE_CHANCE, LASTING_CHANCE = 0.5, 0.2
# The detector misses soft starts and ends, so a third of a second is kept on each side.
MARGIN_STEPS = 10
WINDOW_STEPS = WINDOW_SECONDS * VOICE_RATE // STEP
# Unbroken talk is cut where a voice is least likely over this many steps: not inside a word.
LULL_STEPS = 5


@dataclass(frozen=True)
class Window:
    """Stretches of a track, end to end. They are counted in samples from `origin` seconds."""

    origin: float
    stretches: tuple[range, ...]

    @property
    def seconds(self) -> float:
        return sum(map(len, self.stretches)) / VOICE_RATE

    def in_track(self, span: Span) -> Span:
        """The track's times for the window's. They keep to the stretch that has most of them."""
        lengths = np.array([len(stretch) for stretch in self.stretches]) / VOICE_RATE
        inside = np.clip(np.subtract.outer(span, lengths.cumsum() - lengths), 0, lengths)
        number = min(np.searchsorted(lengths.cumsum(), np.mean(span)), len(lengths) - 1)
        start, end = self.origin + self.stretches[number].start / VOICE_RATE + inside[:, number]
        return float(start), float(end)


def voiced_windows(chances: Floats, origin: float) -> list[Window]:
    packs: list[list[range]] = []
    for steps in _voiced(chances):
        for part in _short_enough(steps, chances):
            if not packs or sum(map(len, packs[-1])) + len(part) > WINDOW_STEPS:
                packs.append([])
            packs[-1].append(part)
    return [Window(origin, tuple(map(_in_samples, pack))) for pack in packs]


def whole_windows(chances: Floats, origin: float) -> list[Window]:
    """All of the sound, whether or not a voice was detected."""
    parts = _short_enough(range(len(chances)), chances)
    return [Window(origin, (_in_samples(part),)) for part in parts if part]


def samples_of(windows: Sequence[Window], blocks: Iterable[Floats]) -> Iterator[Floats]:
    """Each window's sound, from one reading of the track."""
    source, position, block = iter(blocks), 0, np.zeros(0, np.float32)
    for window in windows:
        pieces = []
        for stretch in window.stretches:
            while True:
                piece = block[max(stretch.start - position, 0) : stretch.stop - position]
                pieces.append(piece.copy())  # even an empty view would keep its block alive
                if position + len(block) >= stretch.stop or (new := next(source, None)) is None:
                    break
                position, block = position + len(block), new
        yield np.concatenate(pieces)


def _voiced(chances: Floats) -> list[range]:
    kept = np.zeros(len(chances), bool)
    for first, stop in runs(chances > LASTING_CHANCE):
        if chances[first:stop].max() > SURE_CHANCE:
            kept[max(first - MARGIN_STEPS, 0) : stop + MARGIN_STEPS] = True
    return [range(*run) for run in runs(kept)]


def _short_enough(steps: range, chances: Floats) -> Iterator[range]:
    while len(steps) > WINDOW_STEPS:
        choices = steps[WINDOW_STEPS // 2 : WINDOW_STEPS]
        lulls = np.convolve(chances[choices.start : choices.stop], np.ones(LULL_STEPS), "valid")
        cut = choices[int(lulls.argmin()) + LULL_STEPS // 2]
        yield range(steps.start, cut)
        steps = range(cut, steps.stop)
    yield steps


def _in_samples(steps: range) -> range:
    return range(steps.start * STEP, steps.stop * STEP)
