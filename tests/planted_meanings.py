"""Stand-ins for SigLIP's vectors, in which each of a few words has an axis of its own."""

import re

import numpy as np

from promovid.analysis.film import matching
from promovid.analysis.picture.perception import unit

WORDS = ("rabbit", "bird", "meadow", "wood", "chase", "red", "green", "blue")


def planted(words):
    """As with the real vectors, most of a picture's is common to all pictures."""
    return unit(_axes(words) + 4 * np.eye(1, 768, 766)[0])


def plant_words(patch):
    patch.setattr(matching, "text_meaning", _text_meaning)
    patch.setattr(matching, "examples", lambda scale: {"high": _text_meaning("")[None]})


def _text_meaning(text):
    return unit(_axes(text) + np.eye(1, 768, 767)[0])


def _axes(text):
    found = [WORDS.index(word) for word in re.findall(r"\w+", text) if word in WORDS]
    return np.bincount(np.array(found, int), minlength=768).astype(np.float32)
