"""Ranks, without scipy.stats, whose import takes longer than a plan or a fit."""

import numpy as np

from promovid.arrays import Floats


def ranks(values: Floats) -> Floats:
    """Each value's place among them all, from 0 to 1. Equal values share a place."""
    ordered = np.sort(values)
    places = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return np.asarray(places / (2 * max(len(values), 1)))
