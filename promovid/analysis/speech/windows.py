"""The stretches of a track that hold a voice, packed into Whisper's windows.

A window costs the same however little it holds, and Whisper invents words where there are none.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from promovid.analysis.speech.silero import STEP
from promovid.analysis.speech.voice import VOICE_RATE, runs
from promovid.analysis.speech.whisper import WINDOW_SECONDS
from promovid.arrays import Flags, Floats
from promovid.span import Span

# A voice reaches the first chance somewhere, and lasts while it stays above the second.
SURE_CHANCE, LASTING_CHANCE = 0.5, 0.2
# The detector misses soft starts and ends, so a third of a second is kept on each side.
MARGIN_STEPS = 10
MARGIN_SECONDS = MARGIN_STEPS * STEP / VOICE_RATE
WINDOW_STEPS = WINDOW_SECONDS * VOICE_RATE // STEP
# Unbroken talk is cut where a voice is least likely over this many steps: not inside a word.
LULL_STEPS = 5
# A second hearing is worth its cost for 0.6 s of a plain voice, clear of the words already heard.
PLAIN_CHANCE, PLAIN_STEPS, WORD_MARGIN_STEPS = 0.8, 19, 3
SHORT_WINDOW_STEPS = WINDOW_STEPS // 4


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
        number = int(np.searchsorted(lengths.cumsum()[:-1], np.mean(span)))
        start, end = self.origin + self.stretches[number].start / VOICE_RATE + inside[:, number]
        return float(start), float(end)


def voiced_windows(chances: Floats, origin: float) -> list[Window]:
    return _packed(_voiced(chances), chances, origin, WINDOW_STEPS)


def windows_round(utterances: Sequence[slice], chances: Floats) -> list[Window]:
    """For some of a track's utterances, given in steps from its start."""
    kept = np.zeros(len(chances), bool)
    for steps in utterances:
        kept[max(steps.start - MARGIN_STEPS, 0) : steps.stop + MARGIN_STEPS] = True
    return _packed(kept, chances, 0, WINDOW_STEPS)


def skipped_windows(chances: Floats, origin: float, words: Sequence[Span]) -> list[Window]:
    """Where a voice is plain though none of the words is there, in shorter windows."""
    left = _voiced(chances)
    for span in words:
        first, last = (round((time - origin) * VOICE_RATE / STEP) for time in span)
        left[max(first - WORD_MARGIN_STEPS, 0) : last + WORD_MARGIN_STEPS] = False
    for first, stop in runs(left):
        left[first:stop] = (chances[first:stop] > PLAIN_CHANCE).sum() >= PLAIN_STEPS
    return _packed(left, chances, origin, SHORT_WINDOW_STEPS)


def whole_windows(chances: Floats, origin: float) -> list[Window]:
    """All of the sound, whether or not a voice was detected."""
    parts = _short_enough(range(len(chances)), chances, WINDOW_STEPS)
    return [Window(origin, (_in_samples(part),)) for part in parts if part]


def samples_of(windows: Sequence[Window], blocks: Iterable[Floats]) -> Iterator[Floats]:
    """Each window's sound, from one reading of the track."""
    source, position = iter(blocks), 0
    block: Floats = np.zeros(0, np.float32)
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


def _voiced(chances: Floats) -> Flags:
    kept = np.zeros(len(chances), bool)
    for first, stop in runs(chances > LASTING_CHANCE):
        if chances[first:stop].max() > SURE_CHANCE:
            kept[max(first - MARGIN_STEPS, 0) : stop + MARGIN_STEPS] = True
    return kept


def _packed(kept: Flags, chances: Floats, origin: float, room: int) -> list[Window]:
    packs: list[list[range]] = []
    for run in runs(kept):
        for part in _short_enough(range(*run), chances, room):
            if not packs or sum(map(len, packs[-1])) + len(part) > room:
                packs.append([])
            packs[-1].append(part)
    return [Window(origin, tuple(map(_in_samples, pack))) for pack in packs]


def _short_enough(steps: range, chances: Floats, room: int) -> Iterator[range]:
    while len(steps) > room:
        choices = steps[room // 2 : room]
        lulls = np.convolve(chances[choices.start : choices.stop], np.ones(LULL_STEPS), "valid")
        cut = choices[int(lulls.argmin()) + LULL_STEPS // 2]
        yield range(steps.start, cut)
        steps = range(cut, steps.stop)
    yield steps


def _in_samples(steps: range) -> range:
    return range(steps.start * STEP, steps.stop * STEP)
