"""What it costs to put a take in a slot, and to follow one take with another (eq. 12).

The paper's cost is the loss of attention alone, which favours credits and empty frames. The other
weights are a prior, set by looking at trailers; each multiplies a measure that runs from 0 to 1.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from promovid.analysis.film.refine import Take
from promovid.analysis.film.stimuli import Stimuli
from promovid.arrays import Floats
from promovid.planning.attention import AttentionModel, loss
from promovid.planning.ranks import ranks
from promovid.planning.trailer.slots import Slot
from promovid.span import OVERLAP_SLACK

# Of the log of the loss a second, which is 0 for an average shot.
LOSS_WEIGHT, MAX_LOG_LOSS = 0.6, 1.5
BEAUTY_WEIGHT = 0.6
CAST_WEIGHT = 1.0
CHARACTER_WEIGHT = 1.0
CONDITION_WEIGHT = 0.8
ENERGY_WEIGHT = 1.0
# A trailer that follows the story loosely reads as one, and draws on all of it.
ORDER_WEIGHT = 1.6
# Neighbours that are more alike than this start to look like a jump cut.
NEIGHBOUR_LIKENESS, NEIGHBOUR_WEIGHT = 0.45, 2.5
# An action shown after its result, within one scene.
BACKWARD_SECONDS, BACKWARD_COST = 20.0, 0.3
USUAL_SHOT_SECONDS = 2.0
# With less motion than this, a shot is a still picture.
STILL_MOTION, STILL_COST = 0.004, 0.4
# The likeness to this many takes from elsewhere in the film says how often a character recurs.
CAST_NEIGHBOURS, ELSEWHERE_SHARE = 4, 0.03


@dataclass(frozen=True)
class Excerpt:
    """The part of a take that fills a slot."""

    take: Take
    start: float
    seconds: float
    stimuli: Stimuli

    @classmethod
    def of(cls, take: Take, start: float, seconds: float) -> Excerpt:
        return cls(take, start, seconds, take.stimuli.window(start, start + seconds))


class Judge:
    """The costs of one film's takes. Ranks are among all of them."""

    def __init__(self, takes: Sequence[Take], model: AttentionModel, fps: Fraction) -> None:
        self.model, self._fps = model, fps
        self._excerpts: dict[tuple[Take, int], Excerpt] = {}
        self._motions = np.sort([take.stimuli.motion for take in takes])
        losses = [loss(model, take.stimuli, USUAL_SHOT_SECONDS, None) for take in takes]
        self._usual_loss = float(np.median(losses or [0])) / USUAL_SHOT_SECONDS
        self._cast = _ranked(takes, _recurrence(takes))
        self._beauty = _ranked(takes, np.array([take.aesthetics for take in takes]))
        self._arousal = _ranked(takes, np.array([take.arousal for take in takes]))

    def appeal(self, take: Take) -> float:
        """What a take is worth in any slot."""
        return (
            BEAUTY_WEIGHT * self._beauty[take]
            + CAST_WEIGHT * self._cast[take]
            + CHARACTER_WEIGHT * take.character
            + CONDITION_WEIGHT * take.condition.sharpness * take.condition.exposure
        )

    def excerpt(self, take: Take, frames: int) -> Excerpt:
        """The part that holds attention best, among those that show the moment that was judged."""
        if (take, frames) not in self._excerpts:
            seconds = float(frames / self._fps)
            starts = np.r_[take.start, take.stimuli.times]
            starts = starts[(starts >= take.start) & (starts + seconds <= take.end + OVERLAP_SLACK)]
            leads = (0.5, 0.25, 0.75)
            near = (starts[abs(starts - take.moment + lead * seconds).argmin()] for lead in leads)
            options = [Excerpt.of(take, float(start), seconds) for start in dict.fromkeys(near)]
            self._excerpts[take, frames] = min(options, key=self._dullness)
        return self._excerpts[take, frames]

    def costs(self, takes: Sequence[Take], slots: Sequence[Slot]) -> Floats:
        """Shape (slots, takes); infinite where the take is too short."""
        costs = np.full((len(slots), len(takes)), np.inf)
        places = ranks(np.array([take.start for take in takes]))
        for row, slot in enumerate(slots):
            for column, take in enumerate(takes):
                if fits(take, slot.frames, self._fps):
                    excerpt = self.excerpt(take, slot.frames)
                    costs[row, column] = (
                        self._dullness(excerpt)
                        - self.appeal(take)
                        + ENERGY_WEIGHT * abs(self.intensity(excerpt) - slot.drive)
                        + ORDER_WEIGHT * abs(places[column] - slot.place)
                    )
        return costs

    def cut_cost(self, before: Excerpt, after: Excerpt) -> float:
        """What the cut adds: its effect on the loss, and how poorly the two shots join."""
        likeness = float(before.take.embedding @ after.take.embedding)
        return (
            self._loss_cost(after, before)
            - self._loss_cost(after, None)
            + NEIGHBOUR_WEIGHT * max(likeness - NEIGHBOUR_LIKENESS, 0)
            + BACKWARD_COST * (0 < before.start - after.start < BACKWARD_SECONDS)
        )

    def loss(self, excerpt: Excerpt, before: Excerpt | None) -> float:
        return loss(
            self.model, excerpt.stimuli, excerpt.seconds, before.stimuli if before else None
        )

    def intensity(self, excerpt: Excerpt) -> float:
        motion = np.searchsorted(self._motions, excerpt.stimuli.motion) / len(self._motions)
        return float(0.6 * motion + 0.4 * self._arousal[excerpt.take])

    def why(self, excerpt: Excerpt, slot: Slot) -> str:
        take, intensity = excerpt.take, self.intensity(excerpt)
        merits = {
            "a recurring character": self._cast[take] > 0.5 and take.character > 0.5,
            "among the best-looking shots": self._beauty[take] > 0.7,
            "holds attention better than most": self.loss(excerpt, None)
            < self._usual_loss * excerpt.seconds,
            "action for loud music": min(intensity, slot.drive) > 0.6,
            "calm for quiet music": max(intensity, slot.drive) < 0.4,
        }
        return "; ".join(merit for merit in merits if merits[merit]) or "best fit of those left"

    def _dullness(self, excerpt: Excerpt) -> float:
        stillness = max(1 - excerpt.stimuli.motion / STILL_MOTION, 0)
        return self._loss_cost(excerpt, None) + STILL_COST * stillness

    def _loss_cost(self, excerpt: Excerpt, before: Excerpt | None) -> float:
        log_rate = math.log(max(self.loss(excerpt, before) / excerpt.seconds, 1e-9))
        return LOSS_WEIGHT * MAX_LOG_LOSS * math.tanh(log_rate / MAX_LOG_LOSS)


def fits(take: Take, frames: int, fps: Fraction) -> bool:
    return frames <= (take.seconds + OVERLAP_SLACK / 2) * fps


def _recurrence(takes: Sequence[Take]) -> Floats:
    """How like characters seen elsewhere in the film each take is."""
    if not takes:
        return np.empty(0)
    vectors = np.array([take.embedding for take in takes])
    starts, chances = np.array([(take.start, take.character) for take in takes]).T
    elsewhere = abs(starts[:, None] - starts) > ELSEWHERE_SHARE * np.ptp(starts)
    likeness = np.sort(vectors @ vectors.T * chances * elsewhere, axis=1)
    return np.asarray(likeness[:, -CAST_NEIGHBOURS:].mean(axis=1) * chances)


def _ranked(takes: Sequence[Take], values: Floats) -> dict[Take, float]:
    return dict(zip(takes, ranks(values).tolist(), strict=True))
