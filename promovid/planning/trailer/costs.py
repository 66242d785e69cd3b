"""What it costs to put a take in a slot, and to follow one take with another (eq. 12).

The paper's cost is the loss of attention alone, which favours credits and empty frames. The other
weights are a prior, set by looking at trailers; each multiplies a measure that runs from 0 to 1.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from promovid.analysis.film.refine import Take
from promovid.analysis.film.stimuli import Stimuli
from promovid.analysis.film.subjects import crop_merit
from promovid.analysis.picture.perception import chance
from promovid.arrays import Floats
from promovid.planning.attention import AttentionModel, loss
from promovid.planning.ranks import ranks
from promovid.planning.rhythm.flurry import QUICK_SECONDS
from promovid.planning.trailer.direction import Direction
from promovid.planning.trailer.rules import is_empty
from promovid.planning.trailer.slots import Act, Slot
from promovid.span import OVERLAP_SLACK

# Of the log of the loss a second, which is 0 for an average shot.
LOSS_WEIGHT, MAX_LOG_LOSS = 0.6, 1.5
BEAUTY_WEIGHT = 0.6
CAST_WEIGHT = 1.0
CHARACTER_WEIGHT = 1.0
EMPTY_COST = 0.8
CONDITION_WEIGHT = 0.8
# Of --more and --less, and of what a narrow frame will show.
DIRECTION_WEIGHT, CROP_WEIGHT = 3.0, 2.5
# Neighbours that are more alike than this start to look like a jump cut.
NEIGHBOUR_LIKENESS, NEIGHBOUR_WEIGHT = 0.45, 2.5
# An effect shown before its cause: anywhere within one scene, which is taken to last this long or
# this share of a short film; and from one shot to the next, whatever their scenes.
SCENE_SECONDS, SCENE_SHARE, REVERSAL_COST, BACKWARD_COST = 25.0, 0.12, 2.0, 0.6
# Beyond this share of the story, a shot that is out of its place costs more and more.
FAR_APART = 0.25
# A shot that comes this soon after another in the film answers it.
REACTION_SECONDS, REACTION_REWARD = 3.0, 1.3
# Two wide shots in a row, or two close ones, are duller than a change of scale.
SAME_SCALE_COST = 0.25
# A flash of action lies this near the frame that was judged, so that it shows the same subject.
PEAK_REACH_SECONDS = 1.0
USUAL_SHOT_SECONDS = 2.0
# With less motion than this, a shot is a still picture.
STILL_MOTION, STILL_COST = 0.004, 0.4
# The likeness to this many takes from elsewhere in the film says how often a character recurs.
CAST_NEIGHBOURS, ELSEWHERE_SHARE = 4, 0.03


class Wants(NamedTuple):
    """What an act asks of its shots, as weights."""

    order: float = 0
    """A place in the film like its own in the trailer, so that the trailer reads as the story."""
    character: float = 1
    energy: float = 1
    """As much action as the music has."""
    action: float = 0
    width: float = 0
    expression: float = 0


WANTS: dict[Act, Wants] = {
    "establishing": Wants(order=2.5, character=0, width=3),
    "cold open": Wants(energy=0, action=2.5),
    "set-up": Wants(order=3),
    "turn": Wants(order=3),
    "climax": Wants(order=0.7, character=1.3, energy=0, action=2.5, width=-0.6),
    "peak": Wants(order=0.3, character=2, energy=0, action=1.5, width=-2, expression=2),
    "button": Wants(character=2, energy=0, width=-2, expression=3.5),
}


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

    def __init__(
        self,
        takes: Sequence[Take],
        model: AttentionModel,
        fps: Fraction,
        *,
        direction: Direction,
        ratio: float,
    ) -> None:
        """`ratio` is the width of the narrowest frame that the shots are for, over its height."""
        self.model, self._fps, self._direction = model, fps, direction
        last = max((take.end for take in takes), default=0)
        self._scene_seconds = min(SCENE_SECONDS, SCENE_SHARE * last)
        self.ratio = ratio
        self._wished = {
            take: DIRECTION_WEIGHT * direction.favour(take.span)
            + CROP_WEIGHT * (crop_merit(take.subjects, ratio) - 1)
            for take in takes
        }
        expressions = [chance(take.meaning, "expression") for take in takes]
        self._expression = _ranked(takes, np.array(expressions))
        widths = _ranked(takes, np.array([take.width for take in takes]))
        self._width = {take: (rank + take.is_wide) / 2 for take, rank in widths.items()}
        self._excerpts: dict[tuple[Take, int], Excerpt] = {}
        self._motions = np.sort([take.stimuli.motion for take in takes])
        losses = [loss(model, take.stimuli, USUAL_SHOT_SECONDS, None) for take in takes]
        self._usual_loss = float(np.median(losses or [0])) / USUAL_SHOT_SECONDS
        self._cast = _ranked(takes, _recurrence(takes))
        self._beauty = _ranked(takes, np.array([take.aesthetics for take in takes]))
        self._arousal = _ranked(takes, np.array([take.arousal for take in takes]))

    def appeal(self, take: Take, character: float = 1) -> float:
        """What a take is worth in any slot."""
        return (
            BEAUTY_WEIGHT * self._beauty[take]
            + character * (CAST_WEIGHT * self._cast[take] + CHARACTER_WEIGHT * take.character)
            + self._wished[take]
            + CONDITION_WEIGHT * take.condition.sharpness * take.condition.exposure
        )

    def establishing(self, takes: Sequence[Take]) -> Take | None:
        """The wide shot that would open the trailer best, whatever its length."""
        wants, places = WANTS["establishing"], ranks(np.array([take.start for take in takes]))
        merits = {
            take: self.appeal(take, 0) + wants.width * self._width[take] - _astray(wants, place)
            for take, place in zip(takes, places.tolist(), strict=True)
            if take.is_wide and take.seconds >= USUAL_SHOT_SECONDS
        }
        return max(merits, key=merits.__getitem__, default=None)

    def excerpt(self, take: Take, frames: int) -> Excerpt:
        """The part that holds attention best, among those that show the moment that was judged.

        For a flash, it is the peak of the action near that moment.
        """
        if (take, frames) not in self._excerpts:
            seconds = float(frames / self._fps)
            starts = np.r_[take.start, take.stimuli.times]
            starts = starts[(starts >= take.start) & (starts + seconds <= take.end + OVERLAP_SLACK)]
            leads = (0.5, 0.25, 0.75)
            near = (starts[abs(starts - take.moment + lead * seconds).argmin()] for lead in leads)
            options = [Excerpt.of(take, float(start), seconds) for start in dict.fromkeys(near)]
            best = min(options, key=self._dullness)
            if seconds < QUICK_SECONDS:
                close = starts[abs(starts - best.start) <= PEAK_REACH_SECONDS]
                options = [Excerpt.of(take, start, seconds) for start in close.tolist()]
                best = max(options, key=lambda option: option.stimuli.motion)
            self._excerpts[take, frames] = best
        return self._excerpts[take, frames]

    def costs(self, takes: Sequence[Take], slots: Sequence[Slot]) -> Floats:
        """Shape (slots, takes); infinite where the take is too short."""
        costs = np.full((len(slots), len(takes)), np.inf)
        places = ranks(np.array([take.start for take in takes]))
        for row, slot in enumerate(slots):
            for column, take in enumerate(takes):
                if fits(take, slot.frames, self._fps):
                    astray = _astray(WANTS[slot.act], abs(places[column] - slot.place))
                    costs[row, column] = self._cost(self.excerpt(take, slot.frames), slot) + astray
        return costs

    def cut_cost(self, before: Excerpt, after: Excerpt) -> float:
        """What the cut adds: its effect on the loss, and how well the two shots join."""
        likeness = float(before.take.embedding @ after.take.embedding)
        return (
            self._loss_cost(after, before)
            - self._loss_cost(after, None)
            + NEIGHBOUR_WEIGHT * max(likeness - NEIGHBOUR_LIKENESS, 0)
            + SAME_SCALE_COST * (before.take.is_wide == after.take.is_wide)
            + BACKWARD_COST * (after.start < before.start)
            - REACTION_REWARD * self._reaction(after, before)
        )

    def reversals(self, earlier: Sequence[Take], later: Sequence[Take]) -> Floats:
        """Shape (earlier, later): the cost of showing the two in that order."""
        gaps = np.subtract.outer([take.start for take in earlier], [take.start for take in later])
        return np.asarray(REVERSAL_COST * ((gaps > 0) & (gaps < self._scene_seconds)))

    def loss(self, excerpt: Excerpt, before: Excerpt | None) -> float:
        return loss(
            self.model, excerpt.stimuli, excerpt.seconds, before.stimuli if before else None
        )

    def intensity(self, excerpt: Excerpt) -> float:
        motion = np.searchsorted(self._motions, excerpt.stimuli.motion) / len(self._motions)
        return float(0.6 * motion + 0.4 * self._arousal[excerpt.take])

    def why(self, excerpt: Excerpt, slot: Slot, before: Excerpt | None) -> str:
        take, intensity = excerpt.take, self.intensity(excerpt)
        wish = self._direction.why(take.span)
        merits = {
            wish or "": wish,
            "answers the shot before": before and self._reaction(excerpt, before) > 0.5,
            "a wide shot": take.is_wide,
            "a recurring character": self._cast[take] > 0.5 and take.character > 0.5,
            "among the best-looking shots": self._beauty[take] > 0.7,
            "holds attention better than most": self.loss(excerpt, None)
            < self._usual_loss * excerpt.seconds,
            "action for loud music": min(intensity, slot.drive) > 0.6,
            "calm for quiet music": max(intensity, slot.drive) < 0.4,
        }
        reasons = "; ".join(merit for merit in merits if merits[merit])
        return f"{slot.act}: {reasons or 'best fit of those left'}"

    def _cost(self, excerpt: Excerpt, slot: Slot) -> float:
        take, wants, intensity = excerpt.take, WANTS[slot.act], self.intensity(excerpt)
        return (
            self._dullness(excerpt)
            - self.appeal(take, wants.character)
            + wants.energy * abs(intensity - slot.drive)
            + wants.character * EMPTY_COST * is_empty(take)
            - wants.action * intensity
            - wants.width * self._width[take]
            - wants.expression * self._expression[take]
        )

    def _reaction(self, after: Excerpt, before: Excerpt) -> float:
        """From 0 to 1, how surely a character answers an action."""
        follows = -OVERLAP_SLACK <= after.take.start - before.take.end <= REACTION_SECONDS
        return follows * self.intensity(before) * after.take.character

    def _dullness(self, excerpt: Excerpt) -> float:
        stillness = max(1 - excerpt.stimuli.motion / STILL_MOTION, 0)
        return self._loss_cost(excerpt, None) + STILL_COST * stillness

    def _loss_cost(self, excerpt: Excerpt, before: Excerpt | None) -> float:
        log_rate = math.log(max(self.loss(excerpt, before) / excerpt.seconds, 1e-9))
        return LOSS_WEIGHT * MAX_LOG_LOSS * math.tanh(log_rate / MAX_LOG_LOSS)


def fits(take: Take, frames: int, fps: Fraction) -> bool:
    return frames <= (take.seconds + OVERLAP_SLACK / 2) * fps


def _astray(wants: Wants, apart: float) -> float:
    """For a take whose place in the film is that far from its slot's in the trailer."""
    return wants.order * apart * (1 + apart / FAR_APART)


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
