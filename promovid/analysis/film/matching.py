"""How well each picture of an index matches a description or a character, from 0 to 1.

SigLIP's cosines differ more between films and between texts than between right and wrong shots. So
a match is measured along the way from the film's usual pictures to its best one.
"""

import re
from collections.abc import Sequence

import numpy as np

from promovid.analysis.film.search import PictureIndex
from promovid.analysis.picture.perception import LOGIT_SCALE, examples, unit
from promovid.analysis.picture.wording import text_meaning
from promovid.arrays import Flags, Floats

# A picture matches from here up. The constants below were set by benchmarks/find.py's tuning half.
MATCH = 0.5
# The usual picture is a low one, since the subject may be in most of the film.
USUAL_PERCENTILE = 25
# The share of the way from the usual picture to the best at which matches begin.
DESCRIPTION_SHARE, CHARACTER_SHARE = 0.6, 0.4
# The log odds of a match rise by this much over the whole way.
STEEPNESS = 6.0

# The tower was trained on captions, and reads their mean better than the bare words.
PHRASINGS = ("{}", "a photo of {}.", "a film still of {}", "this is a picture of {}.")
# Some pictures are near every text, so each one's mean nearness to these scales' prompts comes off.
GENERIC_SCALES = ("aesthetics", "arousal", "text", "character", "person")
# What a film does not show seldom reaches the first of these logits. Pictures above the second
# are not taken as the usual ones, for they may all show the subject.
MIN_LOGITS, MAX_USUAL_LOGITS = 5.4, 4.0

# A still cannot tell a chase from a pose. The more a text leans from REST to ACTION, up to this
# cosine, the more the film's stillest moments lose, up to this many logits.
ACTION = ("fast action", "running and jumping", "a chase", "a fight", "violent movement")
REST = ("a still life", "a calm view", "a portrait", "an object", "a place")
ACTION_COSINE, STILLNESS_LOGITS = 0.1, 3.0

# A character's vector takes in its nearest moments, which show it in other poses. It gives up some
# of the film's mean, which holds the settings and the style.
NEIGHBOURS, NEIGHBOURS_WEIGHT, MEAN_WEIGHT = 2, 0.7, 0.5

_ASKS_FOR_TYPE = re.compile(
    r"\b(credits?|(sub|inter)?titles?|logos?|text|captions?|lettering|words|written)\b", re.I
)


def match_description(index: PictureIndex, text: str) -> Floats:
    """The tower can read, so title cards and credits count only for a text that asks for them."""
    meaning = unit(_mean([phrasing.format(text) for phrasing in PHRASINGS]))
    logits = LOGIT_SCALE * (index.meanings @ (meaning - _generic()))
    logits = logits - STILLNESS_LOGITS * _action(meaning) * _stillness(index.motion)
    usual = min(float(np.percentile(logits, USUAL_PERCENTILE)), MAX_USUAL_LOGITS)
    if not _ASKS_FOR_TYPE.search(text):
        logits = np.where(index.lettered, np.minimum(logits, usual), logits)
    way = max(float(logits.max()), MIN_LOGITS) - usual
    return _graded(logits, max(usual + DESCRIPTION_SHARE * way, MIN_LOGITS), way)


def match_character(index: PictureIndex, meaning: Floats, own: Flags) -> Floats:
    """`meaning` is of a frame that shows the character, and `own` marks the rows that hold it."""
    others = index.meanings[~own]
    nearest = others[np.argsort(-(others @ meaning))[:NEIGHBOURS]]
    sought = unit(meaning + NEIGHBOURS_WEIGHT * nearest.sum(axis=0) / NEIGHBOURS)
    sought = sought - MEAN_WEIGHT * index.meanings.mean(axis=0)
    likeness, best = index.meanings @ sought, float(meaning @ sought)
    usual = float(np.percentile(likeness, USUAL_PERCENTILE))
    likeness = np.where(index.lettered, np.minimum(likeness, usual), likeness)
    way = max(best - usual, 0.01)
    graded = _graded(likeness, usual + CHARACTER_SHARE * way, way)
    return np.where(own, 1.0, graded)


def _generic() -> Floats:
    prompts = [vectors for scale in GENERIC_SCALES for vectors in examples(scale).values()]
    return np.asarray(np.concatenate(prompts).mean(axis=0))


def _mean(texts: Sequence[str]) -> Floats:
    return np.asarray(np.mean([text_meaning(text) for text in texts], axis=0))


def _action(meaning: Floats) -> float:
    return float(np.clip(meaning @ unit(_mean(ACTION) - _mean(REST)) / ACTION_COSINE, 0, 1))


def _stillness(motion: Floats) -> Floats:
    """The share of the pictures that move more than each."""
    return np.asarray(1 - np.searchsorted(np.sort(motion), motion, "right") / len(motion))


def _graded(values: Floats, threshold: float, way: float) -> Floats:
    """The logistic function, in a form that cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(STEEPNESS * (values - threshold) / way / 2), np.float64)
