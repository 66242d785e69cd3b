"""The faces of people, animals and cartoon characters, read from DINOv2's patches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import mask_box
from promovid.analysis.picture.masks import pieces
from promovid.analysis.picture.perception import PATCH_GRID, DinoFeatures
from promovid.analysis.picture.wearer import head_scores
from promovid.arrays import Flags, Floats
from promovid.geometry import Box

VECTORS = Path(__file__).parents[2] / "data" / "face.npy"
FINE_GRID = 4 * PATCH_GRID  # a patch's chance is the share of it that is face, so edges lie between
# A face is where the chance is over the first, if it reaches the second somewhere.
EDGE_CHANCE, PEAK_CHANCE = 0.28, 0.4
# The same for a head in which no face is found: one in the dark, in a mask or turned away. It
# counts for less, so that a face leads over the shoulder that it is seen across.
HEAD_EDGE, HEAD_PEAK, HEAD_SURENESS = 0.45, 0.52, 0.38
# Blurred leaves and walls can look like a face, but have neither this salience nor this chance of
# being a figure.
FACE_SALIENCE, FACE_FIGURE = 0.35, 0.7
# Two faces that touch have a waist between them, at most this share of the lesser one's height.
WAIST_SHARE = 0.6
# From one look to the next a face moves at most its own size and this share of the picture.
MAX_STEP = 0.08
# A face is in a shot if it is found in this share of the looks.
PRESENT_SHARE = 0.5


@dataclass(frozen=True)
class Face:
    box: Box
    sureness: float  # from 0 to 1

    @property
    def prominence(self) -> float:
        return self.sureness * float(self.box.area**0.5)


# One face in each of several looks at a shot; None where it was not found.
Track = tuple[Face | None, ...]


def find_faces(dino: DinoFeatures, salient: Floats) -> tuple[Face, ...]:
    """The most prominent first. `salient` is the patches' `salience`."""
    chances = _chances(dino, 0)
    noticed = np.maximum(salient / FACE_SALIENCE, figure_chances(dino) / FACE_FIGURE).clip(0, 1)
    faces = faces_in(chances * noticed, EDGE_CHANCE, PEAK_CHANCE)
    for head in faces_in(head_scores(dino), HEAD_EDGE, HEAD_PEAK):
        own = [face for face in faces if head.box.intersection(face.box).area]
        whole = Face(head.box, HEAD_SURENESS * min(head.sureness, 1))
        if all(face.prominence < whole.prominence for face in own):  # at most an eye was found
            faces = [whole, *(face for face in faces if face not in own)]
    return tuple(sorted(faces, key=lambda face: -face.prominence))


def figure_chances(dino: DinoFeatures) -> Floats:
    """For each patch, the chance that it is part of someone, whose face need not show."""
    return _chances(dino, 1)


def faces_in(patches: Floats, edge: float, peak: float) -> list[Face]:
    """The regions in which the patches' scores are over `edge`, if they reach `peak`.

    A sure face spills onto the hands and neck beside it, so each ends at half its own top.
    """
    scores = np.asarray(cv2.resize(patches, (FINE_GRID, FINE_GRID)), np.float32)
    labels = pieces(scores > edge)
    parts = (part for n in range(labels.max()) for part in _parted(labels == n + 1, scores))
    tops = ((part, float(scores[part].max())) for part in parts)
    return [Face(mask_box(part & (scores > top / 2)), top) for part, top in tops if top >= peak]


def tracks_of(looks: Sequence[Sequence[Face]]) -> list[Track]:
    """Each face of a look goes on the nearest track that is free. The most prominent first."""
    tracks: list[dict[int, Face]] = []
    for number, faces in enumerate(looks):
        for face in faces:
            free = [(_step([*t.values()][-1], face), t) for t in tracks if number not in t]
            step, track = min(free, key=lambda pair: pair[0], default=(np.inf, {}))
            if step > 1:
                tracks.append(track := {})
            track[number] = face
    found = (tuple(map(track.get, range(len(looks)))) for track in tracks)
    return sorted(found, key=lambda track: -prominence(track))


def prominence(track: Track) -> float:
    return sum(face.prominence for face in track if face) / len(track)


def is_present(sightings: Sequence[object]) -> bool:
    return sum(map(bool, sightings)) >= PRESENT_SHARE * len(sightings)


def boxes_of(track: Track) -> list[Box]:
    """For every look: where the face was missed, it is taken to lie between its sightings."""
    seen = {number: face.box for number, face in enumerate(track) if face}
    edges = (np.interp(range(len(track)), [*seen], e) for e in zip(*seen.values(), strict=True))
    return [Box(*map(float, box)) for box in zip(*edges, strict=True)]


def _step(before: Face, after: Face) -> float:
    """As a share of the furthest that one face moves."""
    across, down = np.abs(np.subtract(before.box.centre, after.box.centre))
    both = Box(0, 0, *np.mean([(f.box.width, f.box.height) for f in (before, after)], axis=0))
    return float(max(across / (both.width / 2 + MAX_STEP), down / (both.height + MAX_STEP)))


def _parted(region: Flags, chances: Floats) -> Iterator[Flags]:
    heights = (region * chances).sum(axis=0)
    sides = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    waists = pieces((heights < WAIST_SHARE * sides)[None])[0]
    cuts = [int(np.where(waists == n + 1, heights, np.inf).argmin()) for n in range(waists.max())]
    columns = np.arange(len(heights))
    for left, right in pairwise([0, *cuts, len(heights)]):
        yield region & (columns >= left) & (columns < right)


def _chances(dino: DinoFeatures, row: int) -> Floats:
    vector = _vectors()[row]
    return np.asarray(1 / (1 + np.exp(-dino.patches.astype(np.float32) @ vector[:-1] - vector[-1])))


@cache
def _vectors() -> Floats:
    return np.asarray(np.load(VECTORS))
