"""The cheapest ways through a track's bars to a close, for every start and number of bars."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.analysis.music.seams import Seams
from promovid.arrays import Floats, Ints

# Priors, in the unit of a passage's merit. Any jump has a price, and so has its seam's cost.
JUMP_COST, SEAM_WEIGHT = 0.12, 0.22
# Phrases mostly last four bars, so other jumps may break one.
PHRASE_BARS, BROKEN_PHRASE_COST = 4, 0.03
# Going back by less than this sounds like a stuck record, the more so the less it is.
STUTTER_COST, STUTTER_SECONDS = 0.8, 12.0
# For a jump with no bar, or with one, left to prepare the close.
LATE_JUMP_COSTS = (0.3, 0.05)
# For each second of silence, and less for a quiet one.
QUIET_COST = 0.01


class Jump(NamedTuple):
    at: float
    """Seconds into the passage."""
    to: float
    """The time in the track that is then heard."""


@dataclass(frozen=True)
class Routes:
    """Indexed by the number of bars to play, and by the line to start from."""

    lines: Floats
    bar_seconds: float
    costs: Floats
    seconds: Floats
    """Until the close."""
    successors: Ints
    """The line that follows the first bar."""

    def jumps(self, bars: int, line: int, lead: float) -> tuple[Jump, ...]:
        """Those of a route that reaches its first line after `lead` seconds."""
        found, at = [], lead
        for left in range(bars, 0, -1):
            at += float(self.lines[line + 1] - self.lines[line])
            follower = int(self.successors[left, line])
            if follower != line + 1:
                found.append(Jump(at, float(self.lines[follower])))
            line = follower
        return tuple(found)


def routes_to(
    music: MusicFeatures, seams: Seams, closing: Floats, last_seconds: float, seconds: float
) -> Routes:
    """Routes of up to `seconds`. Each line has a cost of `closing` `last_seconds` after it."""
    lines, count = seams.lines, len(seams.lines)
    own, lengths = np.arange(count), np.r_[np.diff(lines), 0]
    energy = [music.energy_between(line, line + length) for line, length in np.c_[lines, lengths]]
    bar_costs = QUIET_COST * lengths * (1 - np.array(energy))
    bar_costs[-1] = np.inf
    jump_costs = _jump_costs(seams)
    rows = int(seconds / np.quantile(lengths[:-1], 0.25)) + 2
    costs, spans = np.empty((2, rows, count), np.float32)
    successors = np.zeros((rows, count), np.int32)
    costs[0], spans[0] = closing, last_seconds
    for bars in range(1, rows):
        options = costs[bars - 1][seams.destinations] + jump_costs
        best = options.argmin(axis=1)
        jumping = options[own, best] + sum(LATE_JUMP_COSTS[bars - 1 : bars])
        goes_to = np.where(jumping < costs[bars - 1], seams.destinations[own, best], own)
        successors[bars] = np.roll(goes_to, -1)
        costs[bars] = bar_costs + np.roll(np.minimum(jumping, costs[bars - 1]), -1)
        spans[bars] = lengths + spans[bars - 1][successors[bars]]
    return Routes(lines, float(np.median(lengths[:-1])), costs, spans, successors)


def _jump_costs(seams: Seams) -> Floats:
    skipped = seams.destinations - np.arange(len(seams.lines))[:, None]
    back = seams.lines[:, None] - seams.lines[seams.destinations]
    return np.asarray(
        JUMP_COST
        + SEAM_WEIGHT * seams.costs
        + BROKEN_PHRASE_COST * (skipped % PHRASE_BARS != 0)
        + STUTTER_COST * np.clip(1 - back / STUTTER_SECONDS, 0, 1) * (skipped < 0)
    )
