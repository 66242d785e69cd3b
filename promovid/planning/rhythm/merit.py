"""How well a passage suits a promo or a trailer."""

from collections.abc import Callable

import numpy as np

from promovid.analysis.music.features import CURVE_RATE, MusicFeatures
from promovid.planning.rhythm.passage import Passage

# Priors for a promo, beside a weight of 1 for its mean energy: the first seconds decide whether a
# viewer stays.
OPENING_SECONDS, OPENING_WEIGHT, ENTRY_WEIGHT, FIRST_ACCENT_WEIGHT = 2.0, 0.5, 0.3, 0.1
# Priors for a trailer: the rise, and the seconds before the title, matter more than the level.
PEAK_SECONDS, PEAK_WEIGHT, RISE_WEIGHT, CLIMAX_WEIGHT = 3.0, 0.7, 0.7, 0.3
SAG_COST, TITLE_ACCENT_WEIGHT = 0.5, 0.2

# Merit lost by missing the length by all of it, and by a passage that is all lull.
LENGTH_COST, LULL_COST = 0.5, 2.0
LULL_ENERGY = 0.1
# Among equals the earlier passage wins: a theme's first statement is its plainest.
LATENESS_COST = 0.02

Merit = Callable[[MusicFeatures, Passage], float]


def strength(music: MusicFeatures, passage: Passage) -> float:
    """A promo's merit: energy throughout and at once, best where a new section enters."""
    opening = music.energy_between(passage.start, passage.start + OPENING_SECONDS)
    entry = opening - music.energy_between(passage.start - OPENING_SECONDS, passage.start)
    return (
        music.energy_between(passage.start, passage.end)
        + OPENING_WEIGHT * opening
        + ENTRY_WEIGHT * max(entry, 0)
        + FIRST_ACCENT_WEIGHT * _accent(music, passage.start - 0.05, passage.start + 0.1)
    )


def build_up(music: MusicFeatures, passage: Passage, *, title_seconds: float) -> float:
    """A trailer's merit: energy that rises to a peak, and an accent there for the title."""
    title = max(passage.end - title_seconds, passage.start + passage.seconds / 2)
    third = (title - passage.start) / 3
    opening, middle, climax = (
        music.energy_between(title - back * third, title - (back - 1) * third) for back in (3, 2, 1)
    )
    peak = music.energy_between(title - PEAK_SECONDS, title + 0.5)
    sag = max(opening - middle, 0) + max(middle - climax, 0)
    accent = _accent(music, title - 0.5, title + 0.5)
    return (
        RISE_WEIGHT * (climax - opening)
        + CLIMAX_WEIGHT * climax
        + PEAK_WEIGHT * peak
        - SAG_COST * sag
        + TITLE_ACCENT_WEIGHT * accent
    )


def flaws(music: MusicFeatures, passage: Passage, seconds: float, duration: float) -> float:
    """Merit lost to a length other than `seconds`, to lulls, and to a late start in `duration`."""
    end = passage.start + passage.close.at if passage.close else passage.end
    energy = music.energy[round(passage.start * CURVE_RATE) : round(end * CURVE_RATE) + 1]
    return float(
        LENGTH_COST * abs(passage.seconds / seconds - 1)
        + LULL_COST * np.count_nonzero(energy < LULL_ENERGY) / max(len(energy), 1)
        + LATENESS_COST * passage.start / duration
    )


def _accent(music: MusicFeatures, start: float, end: float) -> float:
    span = music.saliency[max(round(start * CURVE_RATE), 0) : max(round(end * CURVE_RATE), 0)]
    return float(span.max(initial=0))
