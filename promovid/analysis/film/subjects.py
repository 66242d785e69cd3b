"""What a frame of a film shows that a crop must keep, and how well a crop can keep it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from promovid.analysis.film.faces import Face, Track, boxes_of, find_faces, tracks_of
from promovid.analysis.film.holding import WIDTHS, Sight, attention_held, hold, spoilt
from promovid.analysis.picture.backdrop import mask_box, padded
from promovid.analysis.picture.evidence import core_of, salience
from promovid.analysis.picture.perception import PATCH_GRID, DinoFeatures, ModelFeatures
from promovid.analysis.picture.wearer import HEAD, head_scores
from promovid.arrays import Floats, Pixels
from promovid.geometry import Box
from promovid.span import Span

SUBJECTS_VERSION = 1  # part of cache keys
BACKGROUND_WEIGHT = 0.25
# Below 1, which tames the few background patches on which attention piles up.
ATTENTION_POWER = 0.75
# A head that is masked or turned away still draws this many times the attention of a gun.
HEAD_WEIGHT = 4
# A crop that keeps the first share of the picture loses nothing; at the second it may lose all.
HARMLESS_SHARE, RISKY_SHARE = 0.85, 0.5
# A face of this prominence, a tenth of the picture each way, is noticed when it is cut.
NOTICED_PROMINENCE = 0.08
# Priors for `crop_merit`: how surely a crop shows something recognisable if it has no face, and
# how much more if it has a character; the attention that it should hold; and the price of fill.
FACELESS_MERIT, CHARACTER_MERIT, ENOUGH_ATTENTION, FILLED_MERIT = 0.5, 0.35, 0.55, 0.85


@dataclass(frozen=True, eq=False)
class Subjects:
    """Of the picture inside the bars."""

    ratio: float  # its width over its height
    faces: tuple[Face, ...]
    attention: Floats  # (16, 16); sums to 1
    character: float = 0  # the chance that its subject is one, where that is known


class Cropping(NamedTuple):
    """What a frame leaves of a picture that fills it."""

    axis: int  # 0 if the sides are lost, 1 if the top and the bottom are
    share: float

    @classmethod
    def of(cls, picture_ratio: float, frame_ratio: float) -> Cropping:
        share = frame_ratio / picture_ratio
        return cls(int(share > 1), min(share, 1 / share))

    def span(self, box: Box) -> Span:
        return box[self.axis], box[self.axis + 2]


def find_subjects(picture: Pixels, seen: ModelFeatures) -> Subjects:
    return subjects_of(picture, seen.dino, seen.character)


def subjects_of(picture: Pixels, dino: DinoFeatures, character: float = 0) -> Subjects:
    salient = salience(dino)
    ratio = picture.shape[1] / picture.shape[0]
    return Subjects(ratio, find_faces(dino, salient), _attention(dino, salient), character)


def crop_merit(subjects: Subjects, ratio: float) -> float:
    """From 0 to 1: how surely a frame of this ratio shows a subject, with no face halved."""
    cropping = Cropping.of(subjects.ratio, ratio)
    if cropping.share >= HARMLESS_SHARE:
        return 1.0
    tracks = tracks_of([subjects.faces])
    (sight,) = sights_of([subjects], cropping, tracks, tracks[:1])
    held = hold([sight], cropping.share, 0, WIDTHS)
    centres = np.array(held.centres)
    attended = attention_held(sight.attention, centres, held.width)[0] / ENOUGH_ATTENTION
    merit = (FACELESS_MERIT + CHARACTER_MERIT * subjects.character) * min(attended, 1)
    if tracks:
        merit += (1 - merit) * _noticed(subjects.faces[0])
    merit *= 1 - spoilt(sight, centres, held.width)[0]
    merit *= FILLED_MERIT if held.width > cropping.share else 1
    risk = np.interp(cropping.share, (RISKY_SHARE, HARMLESS_SHARE), (1, 0))
    return float(1 - risk * (1 - merit))


def sights_of(
    looks: Sequence[Subjects], cropping: Cropping, tracks: Sequence[Track], leads: Sequence[Track]
) -> list[Sight]:
    """The looks along the cropped axis, for a crop that is to hold `leads`."""
    places = [boxes_of(track) for track in leads]
    rest = [track for track in tracks if track not in leads]
    return [
        Sight(
            look.attention.sum(axis=cropping.axis),
            [cropping.span(boxes[number]) for boxes in places],
            [(cropping.span(f.box), _noticed(f)) for track in rest if (f := track[number])],
        )
        for number, look in enumerate(looks)
    ]


def _noticed(face: Face) -> float:
    return min(face.prominence / NOTICED_PROMINENCE, 1)


def _attention(dino: DinoFeatures, salient: Floats) -> Floats:
    """The subject's box holds the whole figure; attention gathers on its head."""
    figure = padded(mask_box(core_of(salient)), 0.5 / PATCH_GRID)
    left, top, right, bottom = figure.pixels(PATCH_GRID, PATCH_GRID)
    weights = BACKGROUND_WEIGHT * dino.attention**ATTENTION_POWER
    weights[top:bottom, left:right] /= BACKGROUND_WEIGHT
    weights *= np.interp(head_scores(dino), (HEAD / 2, HEAD), (1, HEAD_WEIGHT))
    return np.asarray(weights / weights.sum())
