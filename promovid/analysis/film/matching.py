"""How well each moment of a film's index matches a description or a character, from 0 to 1."""

import re
from collections.abc import Iterable

import numpy as np

from promovid.analysis.film.search import FilmIndex
from promovid.analysis.picture.perception import LOGIT_SCALE, unit
from promovid.analysis.picture.wording import text_meaning
from promovid.arrays import Floats

# A moment matches from here up.
MATCH = 0.5
PHRASINGS = ("{}", "a photo of {}.", "a film still of {}", "this is a picture of {}.")
ANYTHING = ("something", "a scene", "a person", "an animal", "a place", "an object")
_ASKS_FOR_TYPE = re.compile(
    r"\b(credits?|(sub|inter)?titles?|logos?|text|captions?|lettering|words|written)\b", re.I
)


def match_description(index: FilmIndex, text: str) -> Floats:
    logits = LOGIT_SCALE * index.meanings @ (_described([text]) - _described(ANYTHING))
    if not _ASKS_FOR_TYPE.search(text):
        logits = np.where(index.lettered, np.minimum(logits, 0), logits)
    low = min(np.percentile(logits, 25), 2)
    return _logistic(logits - max(low + 0.6 * (logits.max() - low), 3))


def match_character(index: FilmIndex, meaning: Floats) -> Floats:
    likeness = index.meanings @ meaning
    return _logistic((likeness - np.percentile(likeness, 75)) / likeness.std().clip(0.01) * 3)


def _described(texts: Iterable[str]) -> Floats:
    each = [unit(np.mean([text_meaning(p.format(t)) for p in PHRASINGS], axis=0)) for t in texts]
    return np.asarray(np.mean(each, axis=0))


def _logistic(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-logits.astype(np.float64))))
