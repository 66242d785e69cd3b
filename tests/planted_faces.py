"""Looks at a widescreen shot whose faces are known."""

import numpy as np

from promovid.analysis.film.faces import Face
from promovid.analysis.film.subjects import Subjects
from promovid.geometry import Box

RATIO = 2.4


def face(x, width=0.08, y=0.3):
    return Face(Box.around(x, y, width, min(RATIO * width, 2 * y)), 0.9)


def look(*faces, ratio=RATIO):
    return Subjects(ratio, faces, np.full((16, 16), 1 / 256))
