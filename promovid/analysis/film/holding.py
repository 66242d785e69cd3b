"""Where a crop lies along a picture so that it holds its subject and halves no face.

All is along the one axis that is cropped, in shares of the picture. A place is worth what it holds
of attention and of the faces that lead, less each face that its edge cuts, less any fill it needs.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from promovid.arrays import Flags, Floats, Ints
from promovid.span import Span

STEPS = 96
# In widths of the crop that fills the frame. A tighter crop shuts out a neighbour's face. A wider
# one needs fill, and the first is wide enough that its bands look meant.
LEAST_WIDENING = 4 / 3
WIDTHS = (1, 0.8, LEAST_WIDENING, 16 / 9, 2.4)
WIDTH_COST = 1.1  # for each factor of e
# The worths below are priors, in units of all the attention.
LEAD_WORTH, CENTRED_WORTH, HALVED_COST = 6.0, 0.5, 2.0
ATTENTION_BESIDE_FACES = 0.3
# Of an edge through a peak of attention apart from the leads, which may be a face that was missed.
BYSTANDER_COST = 0.15
# Without a face, a crop widens only for a large, distinct subject: it must gain this much more
# attention than it would of a picture that draws the eye evenly.
FACELESS_WIDTHS, DISTINCT_GAIN, EVEN_ATTENTION = (1, 16 / 9), 0.15, 0.8
# A face has lost all its worth, or is as bad as halved, once this share of it is over the edge.
SPOILT_SHARE = 0.3
# A crop may shave a close-up's cheek, but a distant face's place is only known to this margin.
FACE_CORE, FACE_MARGIN = 0.95, 0.015
# A crop moves only for this gain, and leaves a straight line only for as much again.
MOVE_GAIN = 0.05
# In widths of the crop a second. Attention that moves faster has jumped to another subject.
FACE_SPEED, ATTENTION_SPEED = 1.2, 0.6
JOLT_COST = 0.5  # of a speed of one width a second


class Sight(NamedTuple):
    """One look at a shot."""

    attention: Floats  # sums to 1
    leads: Sequence[Span] = ()  # the faces to hold
    others: Sequence[tuple[Span, float]] = ()  # the rest, and from 0 to 1 how much each matters


class Hold(NamedTuple):
    width: float
    centres: tuple[float, ...]  # at each look
    worth: float
    winds: bool  # whether it leaves the straight line between its ends


def hold(sights: Sequence[Sight], share: float, step: float, widths: Sequence[float]) -> Hold:
    """The best crop, of `share` times one of `widths`.

    The looks are `step` seconds apart. With a step of 0 the crop holds still.
    """
    has_lead = bool(sights[0].leads)

    def net_worth(held: Hold) -> float:
        if has_lead:
            return held.worth - WIDTH_COST * abs(math.log(held.width / share))
        return held.worth - EVEN_ATTENTION * held.width - DISTINCT_GAIN * (held.width > share)

    return max((_held(sights, min(share * f, 1), step) for f in widths), key=net_worth)


def attention_held(attention: Floats, centres: Floats, width: float) -> Floats:
    """What lies near a crop's middle counts most, so it rests on one subject, not between two."""
    places = (np.arange(STEPS) + 0.5) / STEPS
    weights = np.interp(places, (np.arange(len(attention)) + 0.5) / len(attention), attention)
    nearness = np.clip(1 - ((centres[:, None] - places) / (0.6 * width)) ** 2, 0, None)
    return np.asarray(nearness @ weights / weights.sum())


def spoilt(sight: Sight, centres: Floats, width: float) -> Floats:
    """From 0 to 1 for each place: how badly a lead is lost, or another face halved."""
    harms = [1 - _inside(span, centres, width) for span in sight.leads]
    worst = [np.clip(harm / SPOILT_SHARE, 0, 1) for harm in harms]
    worst += [matters * _halved(span, centres, width) for span, matters in sight.others]
    return np.asarray(np.max([np.zeros(len(centres)), *worst], axis=0))


def _held(sights: Sequence[Sight], width: float, step: float) -> Hold:
    centres = np.linspace(width / 2, 1 - width / 2, STEPS)
    worths = np.array([_worth(sight, centres, width) for sight in sights])
    # Bystanders move a crop, but are not worth any fill.
    asides = BYSTANDER_COST * np.array([_bystanders(sight, centres, width) for sight in sights])
    worths -= asides
    looks = np.arange(len(sights))
    routes = [np.full(len(sights), worths.sum(axis=0).argmax())]
    if step and len(sights) > 1:
        speeds = abs(centres[:, None] - centres) / width / step
        most = FACE_SPEED if sights[0].leads else ATTENTION_SPEED
        routes.append(_straight(worths, speeds / (len(sights) - 1) <= most))
        if sights[0].leads:
            routes.append(_winding(worths, np.where(speeds <= most, speeds, np.inf)))
    gains = [worths[looks, route].mean() - n * MOVE_GAIN for n, route in enumerate(routes)]
    best = int(np.argmax(gains))
    places = centres[routes[best]]
    if best == 1:  # without the steps of the grid
        places = np.linspace(places[0], places[-1], len(places))
    worth = float(gains[best] + asides[looks, routes[best]].mean())
    return Hold(width, tuple(places.tolist()), worth, winds=best == 2)


def _straight(worths: Floats, is_allowed: Flags) -> Ints:
    """The best route at an even speed, among the allowed pairs of ends."""
    firsts, lasts = np.nonzero(is_allowed)
    routes = np.rint(np.linspace(firsts, lasts, len(worths))).astype(int)
    return np.asarray(routes[:, np.take_along_axis(worths, routes, axis=1).sum(axis=0).argmax()])


def _winding(worths: Floats, speeds: Floats) -> Ints:
    """The best route of all, by Viterbi's algorithm."""
    totals, origins = worths[0], []
    for worth in worths[1:]:
        reached = totals - JOLT_COST * speeds**2
        origins.append(reached.argmax(axis=1))
        totals = worth + reached.max(axis=1)
    route = [totals.argmax()]
    for origin in reversed(origins):
        route.append(origin[route[-1]])
    return np.array(route[::-1])


def _worth(sight: Sight, centres: Floats, width: float) -> Floats:
    worth = attention_held(sight.attention, centres, width)
    if sight.leads:
        middle = (np.min(sight.leads) + np.max(sight.leads)) / 2
        lost = np.mean([1 - _inside(span, centres, width) for span in sight.leads], axis=0)
        worth = ATTENTION_BESIDE_FACES * worth - LEAD_WORTH * lost
        worth -= CENTRED_WORTH * np.minimum((2 * (centres - middle) / width) ** 2, 1)
    for span, matters in sight.others:
        worth -= HALVED_COST * matters * _halved(span, centres, width)
    return worth


def _bystanders(sight: Sight, centres: Floats, width: float) -> Floats:
    """The attention on a crop's two edges, beyond its mean and in units of that."""
    if not sight.leads:
        return np.zeros(len(centres))
    count = len(sight.attention)
    cells, excess = (np.arange(count) + 0.5) / count, np.clip(count * sight.attention - 1, 0, 2)
    for low, high in sight.leads:  # a figure's shoulders are twice as wide as its face
        excess[abs(cells - (low + high) / 2) < high - low] = 0
    edges = centres - width / 2, centres + width / 2
    return np.asarray(np.interp(edges, cells, excess, left=0, right=0).sum(axis=0))


def _halved(span: Span, centres: Floats, width: float) -> Floats:
    inside = _inside(span, centres, width)
    return np.asarray(np.clip(np.minimum(inside, 1 - inside) / SPOILT_SHARE, 0, 1))


def _inside(span: Span, centres: Floats, width: float) -> Floats:
    """The share of a face that each place shows."""
    reach = FACE_CORE * (span[1] - span[0]) / 2 + FACE_MARGIN
    low, high = np.clip(np.mean(span) + np.array([-reach, reach]), 0, 1)
    shown = np.minimum(centres + width / 2, high) - np.maximum(centres - width / 2, low)
    return np.asarray(np.clip(shown / (high - low), 0, 1))
