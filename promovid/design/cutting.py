"""The frames on which a row of shots is cut, given what each asks for and where the beats are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from promovid.arrays import Flags, Floats
from promovid.design.demands import Demands
from promovid.planning.rhythm.cuts import MIN_SLOT_SECONDS
from promovid.planning.rhythm.retime import shares, snapped


@dataclass(frozen=True)
class Cutter:
    """All in frames, for each shot."""

    asked: Demands
    wanted: Floats
    most: Floats
    weights: Floats
    """What it costs to miss the wanted length."""
    marks: Floats
    strong: Sequence[int]
    fps: float
    quick: Flags
    """Those of a flurry, between which a cut may fall on half a beat."""

    def cuts(self, total: int, landing: tuple[int, int] | None = None) -> list[int]:
        """`landing` is a shot and the frame on which it is to start, if the others allow it."""
        if landing:
            shot, frame = landing
            parts = (slice(shot), 0, frame), (slice(shot, None), frame, total)
            if all(self._can_fill(shots, end - start) for shots, start, end in parts):
                return [*self._between(*parts[0])[:-1], *self._between(*parts[1])]
        return self._between(slice(None), 0, total)

    def _can_fill(self, shots: slice, frames: int) -> bool:
        least = np.maximum(self.asked.speech, np.minimum(self.asked.least, self.fps))
        return bool(np.ceil(least[shots]).sum() <= frames <= self.most[shots].sum())

    def _between(self, shots: slice, start: int, end: int) -> list[int]:
        """Firm wishes yield first, then the shots' least lengths, and speech last."""
        asked, most, total = self.asked, self.most[shots], end - start
        firm, is_firm = np.minimum(asked.wishes[shots], most), asked.is_firm[shots]
        least = np.clip(np.ceil(asked.least[shots]), 1, most)
        flash = min(int(MIN_SLOT_SECONDS * self.fps), total // len(least))
        floor = np.clip(np.maximum(asked.speech[shots], flash), 1, least)
        floor = floor if floor.sum() <= total else np.ones(len(floor))
        if least.sum() > total:
            least = floor + (least - floor) * (total - floor.sum()) / (least - floor).sum()
        low, high = np.where(is_firm, firm, least), np.where(is_firm, firm, most)
        if low.sum() > total:
            low, high = least, np.maximum(low, least)
        elif high.sum() < total:
            high = most
        lengths = shares(self.wanted[shots], low, high, total=total)
        cuts = snapped(
            lengths,
            least=np.minimum(floor, lengths),
            most=most,
            weights=self.weights[shots],
            marks=self.marks - start,
            strong=[frame - start for frame in self.strong],
            fps=self.fps,
            quick=self.quick[shots],
        )
        return [start + cut for cut in cuts]


def pulled(wanted: Floats, starts: Sequence[float | None], total: int) -> Floats:
    """Lengths in the same proportions between those shots that have `starts` of their own."""
    pins = [(0, 0.0)]
    for shot, start in enumerate(starts):
        if start and pins[-1][1] < start < total:
            pins.append((shot, start))
    found = wanted.astype(float)
    for (first, start), (last, end) in pairwise([*pins, (len(wanted), total)]):
        found[first:last] *= (end - start) / wanted[first:last].sum()
    return found
