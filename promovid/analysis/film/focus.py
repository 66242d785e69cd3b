"""Where the subject is during a shot, for frames narrower than the film's picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid import progress
from promovid.analysis import cache
from promovid.analysis.film.frame_condition import PICTURE_SIDE, inside
from promovid.analysis.film.survey import Survey
from promovid.analysis.picture.backdrop import mask_box, padded
from promovid.analysis.picture.evidence import core_of, salience
from promovid.analysis.picture.perception import (
    PATCH_GRID,
    PERCEPTION_VERSION,
    dino_features,
    perceive,
)
from promovid.arrays import Floats, Pixels
from promovid.files.digest import file_key
from promovid.media.sampling import map_spans
from promovid.media.video import Frame, Video
from promovid.span import Span

VERSION = 5
BACKGROUND_WEIGHT = 0.25
# Below 1, which tames the few background patches on which attention piles up.
ATTENTION_POWER = 0.75
# A second place that draws this share of the first's attention may be the real subject.
RIVAL_SHARE = 0.35
# What is left of a place's weight when nobody is in it.
NOBODY_WEIGHT = 0.1


@dataclass(frozen=True)
class Focus:
    """Over the picture inside the bars. Each map sums to 1."""

    first: Floats  # (16, 16)
    last: Floats


def find_focus(path: Path, survey: Survey, spans: Sequence[Span]) -> dict[Span, Focus]:
    """The subject at the start and at the end of each span that has frames."""
    common = (file_key(path), VERSION, PERCEPTION_VERSION, survey.content)
    found = {span: cache.load(Focus, (common, span)) for span in spans}
    missing = [span for span, focus in found.items() if focus is None]

    def examine(video: Video, span: Span, frames: Iterator[Frame]) -> Focus | None:
        advance(1)
        if (first := next(frames, None)) is None:
            return None
        ends = first, max(frames, key=lambda frame: frame.time, default=first)
        size = video.size_within(PICTURE_SIDE)
        pictures = [inside(video.convert.rgb(end.image, size), survey.content) for end in ends]
        maps = [_weights(picture) for picture in pictures]
        people = _people(pictures[0], np.sum(maps, axis=(0, 1)))
        focus = Focus(*(own * people / (own * people).sum() for own in maps))
        cache.store((common, span), focus)
        return focus

    if missing:
        with progress.task("Following the subject", len(missing)) as advance:
            found |= zip(missing, map_spans(path, survey.index, missing, examine), strict=True)
    return {span: focus for span, focus in found.items() if focus}


def _weights(picture: Pixels) -> Floats:
    """The subject's box holds the whole figure; attention gathers on its face."""
    (seen,) = dino_features([picture])
    salient = padded(mask_box(core_of(salience(seen))), 0.5 / PATCH_GRID)
    left, top, right, bottom = salient.pixels(PATCH_GRID, PATCH_GRID)
    weights = BACKGROUND_WEIGHT * seen.attention**ATTENTION_POWER
    weights[top:bottom, left:right] /= BACKGROUND_WEIGHT
    return np.asarray(weights / weights.sum())


def _people(picture: Pixels, columns: Floats) -> Floats:
    """A factor for each column. Where two places vie, such as a face and a gun, people win."""
    height, width = picture.shape[:2]
    half = min(0.3 * height / width, 0.25)  # of an upright crop
    places = (np.arange(PATCH_GRID) + 0.5) / PATCH_GRID
    apart = abs(places[:, None] - places)
    held = np.clip(1 - (apart / half) ** 2, 0, None) @ columns
    best = int(held.argmax())
    rival = int(np.argmax(held * (apart[best] > 1.4 * half)))
    if held[rival] < RIVAL_SHARE * held[best]:
        return np.ones(PATCH_GRID)
    # Attention is flat over a figure wider than the crop, so its peak may be a tail or a shoulder
    # with half the face. Only the crop beyond the peak shows that nobody is on that side.
    flank = places[best] + half * np.sign(best - rival)
    centres = np.unique(np.clip([*places[[best, rival]], flank], half, 1 - half))
    crops = [picture[:, round((x - half) * width) : round((x + half) * width)] for x in centres]
    chances = np.array([(seen.character + seen.person) / 2 for seen in perceive(crops)])
    return np.asarray((NOBODY_WEIGHT + chances[abs(centres[:, None] - places).argmin(axis=0)]) ** 2)
