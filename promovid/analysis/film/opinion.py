"""What the network makes of a run of thumbnails: transitions that the rules miss, or invent."""

from collections.abc import Iterator

import numpy as np

from promovid.analysis.film import network
from promovid.analysis.film.continuity import LONGEST_STEP_SECONDS, continuity
from promovid.analysis.film.hard_cuts import is_abrupt
from promovid.analysis.film.network import CUT, GRADUAL, WITHIN_SHOT
from promovid.analysis.film.thumbnails import CONTRAST_FLOOR, Thumbnails, runs
from promovid.arrays import Flags

# The network must be sure of one step at least. Its mistakes are in action, which a trailer can
# least afford to lose, so there it must be surer.
SURE = 0.85
SURE_IN_ACTION = 0.98
ACTION_SHARE = 0.3  # of the picture's contrast: the mean change in one step
LIKELY = 0.35  # a transition reaches as far as this chance, since a mixed frame spoils a shot
# The rules are seldom wrong, so they are overruled only below these chances.
MIN_CUT_CHANCE = 0.2
MIN_DISSOLVE_CHANCE = 0.05
# The rules see every frame and the network one in three, which in fast action can hide a cut. So
# a cut between frames with nothing in common always stands.
STARK_RESIDUAL = 0.8
STARK_LIKENESS = 0.15
# Across a step longer than it was trained on, the network neither adds nor overrules.
NO_OPINION = (0.6, 0.2, 0.2)
# A run of steps this short that holds a cut is that cut, beside some quick movement.
MAX_CUT_STEPS = 2


class Opinion:
    """Step `i` leads from sample `i - 1` to sample `i`. Samples are frames of the reel."""

    def __init__(self, reel: Thumbnails) -> None:
        self._reel, self._samples = reel, network.samples(reel.times)
        times = reel.times[self._samples]
        self._chances = network.chances(continuity(times, reel.rgb[self._samples]))
        self._chances[np.diff(times, prepend=-np.inf) > LONGEST_STEP_SECONDS] = NO_OPINION
        self._change = 1 - self._chances[:, WITHIN_SHOT]
        self._step_of = self._samples.searchsorted(np.arange(len(reel)))

    def allows_cut(self, frame: int) -> bool:
        """Only a cut amid movement is ever doubted."""
        is_likely = self._change[self._step_of[frame]] >= MIN_CUT_CHANCE
        return bool(is_likely or is_abrupt(self._reel, frame) or self._is_stark(frame))

    def may_be_mixed(self) -> Flags:
        return np.asarray(self._change[self._step_of] >= MIN_DISSOLVE_CHANCE)

    def further_cuts(self, known: list[range]) -> Iterator[int]:
        """Cuts clear of the `known` transitions, each at the largest change of its step."""
        for step in np.flatnonzero((self._change > SURE) & (self._chances[:, CUT] > LIKELY)):
            first, last = self._samples[step - 1] + 1, self._samples[step]
            if not _touching(known, first - 1, last + 1):
                yield int(first + self._reel.steps[first : last + 1].argmax())

    def further_gradual(self, known: list[range]) -> Iterator[range]:
        """Wipes, dissolves and the like, and what the `known` ones fell short of."""
        for first, stop in runs(self._chances[:, GRADUAL] > LIKELY):
            in_action = self._is_action(first - 2) or self._is_action(stop + 1)
            needed = SURE_IN_ACTION if in_action else SURE
            if self._change[first:stop].max() >= needed:
                yield from self._beyond(known, first, stop)

    def _beyond(self, known: list[range], first: int, stop: int) -> Iterator[range]:
        """What a run of steps adds to the transitions that it meets."""
        # A run that reaches an end of the reel may go on beyond it.
        start = int(self._samples[first - 1]) + (first > 1)
        end = int(self._samples[stop - 1]) + (stop == len(self._samples))
        met = _touching(known, start, end)
        mixes, cuts = [span for span in met if span], [span.start for span in met if not span]
        if met and (stop - first <= MAX_CUT_STEPS or any(map(self._is_stark, cuts))):
            return
        sure = first + np.flatnonzero(self._change[first:stop] >= SURE)
        if not mixes:
            yield range(start, end)
        elif len(mixes) == 1 and len(sure) > 1:
            # The rules place edges to the frame, so add only what is surely beyond theirs.
            yield range(self._samples[sure[0]], self._samples[sure[-1] - 1] + 1)

    def _is_action(self, step: int) -> bool:
        old, new = self._samples.take([step - 1, step], mode="clip")
        change = np.abs(self._reel.grey[old].astype(int) - self._reel.grey[new]).mean()
        return bool(change > ACTION_SHARE * (self._reel.contrast[new] + CONTRAST_FLOOR))

    def _is_stark(self, cut: int) -> bool:
        change = self._reel.change(cut - 1, cut)
        return change.residual > STARK_RESIDUAL and change.likeness < STARK_LIKENESS


def _touching(spans: list[range], start: int, stop: int) -> list[range]:
    return [span for span in spans if span.start <= stop and start <= span.stop]
