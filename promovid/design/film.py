"""Cropping a film's picture to a frame of another shape, and following the subject in it."""

from fractions import Fraction

import numpy as np

from promovid.analysis.film.focus import Focus
from promovid.arrays import Floats
from promovid.formats.plan import Clip
from promovid.geometry import WHOLE, Box

# A crop that keeps this much of the picture stays in the middle.
FOLLOW_BELOW_SHARE = 0.85
# In widths of the crop. A smaller move is a wobble; a faster one is a jump to another subject.
MIN_MOVE, MAX_MOVE_A_SECOND = 0.15, 0.45
STEPS = 128


def crop_shares(content: Box, size: tuple[int, ...], ratio: float) -> tuple[float, float]:
    """The shares of the content's width and height that fill a frame of this ratio."""
    own = content.width * size[0] / (content.height * size[1])
    return min(ratio / own, 1), min(own / ratio, 1)


def centre_crop(content: Box, shares: tuple[float, float]) -> Box | None:
    return None if min(shares) == 1 else Box.around(0.5, 0.5, *shares).within(content)


def focus_span(clip: Clip, fps: Fraction) -> tuple[float, float]:
    seconds = float(clip.frames / fps)
    return round(clip.source_start + 0.15 * seconds, 3), round(
        clip.source_start + 0.85 * seconds, 3
    )


def followed(clip: Clip, fps: Fraction, shares: tuple[float, float], focus: Focus | None) -> Clip:
    """The clip with a crop that holds its subject, or pans with it."""
    axis = int(shares[1] < shares[0])
    share = shares[axis]
    if focus is None:
        return clip
    profiles = [weights.sum(axis=axis) for weights in (focus.first, focus.last)]
    first, last = (_best_centre(profile, share) for profile in profiles)
    move = abs(last - first) / share
    if not MIN_MOVE <= move <= MAX_MOVE_A_SECOND * clip.frames / fps:
        first = last = _best_centre(np.sum(profiles, axis=0), share)

    def crop(centre: float) -> Box:
        x, y = (0.5, centre) if axis else (centre, 0.5)
        return Box.around(x, y, *shares).intersection(WHOLE).within(clip.content)

    moved = {"crop": crop(first), "crop_end": None if first == last else crop(last)}
    return Clip.model_validate(dict(clip) | moved)


def _best_centre(profile: Floats, share: float) -> float:
    """Where a crop holds most of the weight near its middle: on one subject, not between two."""
    cells = (np.arange(len(profile)) + 0.5) / len(profile)
    places = (np.arange(STEPS) + 0.5) / STEPS
    weights = np.interp(places, cells, profile)
    held = np.clip(1 - ((places[:, None] - places) / (0.6 * share)) ** 2, 0, None) @ weights
    return float(np.clip(places[held.argmax()], share / 2, 1 - share / 2))
