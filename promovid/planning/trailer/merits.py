"""How well each line would serve as a trailer's premise, its stakes or its close.

The weights are a prior. They are not fitted to any editor's choices.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from promovid.analysis.speech.meaning import is_english, spellings
from promovid.arrays import Floats
from promovid.cue import Cue
from promovid.planning.trailer.dialogue import ROLES, Candidate
from promovid.planning.trailer.line_examples import EXAMPLES
from promovid.planning.trailer.quotable import Quotable, pace
from promovid.span import Span

Embed = Callable[[Sequence[str]], Floats]

RIDGE = 1.0
# From a line's likeness to premise, stakes, closing and filler (rows) to each role's merit. A line
# that raises the stakes is better spent on that than on the close.
CONTRASTS = np.array([[1, 0, 0], [0, 1, -0.3], [0, 0, 1.3], [-1, -1, -1]])
# By role: the best length in bytes of UTF-8, which evens out scripts, and the best place in the
# story. Twice or half the length, and the whole story's distance, cost so much.
BEST_BYTES, LENGTH_COST = np.array([55, 38, 17]), np.array([0.2, 0.15, 0.3])
BEST_PLACE, PLACE_COST = np.array([0, 0.6, 0.8]), np.array([0.5, 0.15, 0.15])
# Where the meaning cannot be read, a cry or a question stands for it.
UNREAD_MERIT, CRY_MERIT = 0.25, np.array([0, 0.15, 0.15])
CLARITY_WEIGHT = 0.8
# For each share of its words that a line repeats, and of its time that a slow speaker leaves empty.
REPETITION_COST, SLOWNESS_COST, BRISK_PACE = 0.8, 0.5, 12
# An answer that a silence follows is a scene's last word, as a punch line is.
LAST_WORD_MERIT, ANSWER_SECONDS, SILENCE_SECONDS = np.array([0, 0, 0.3]), 2.5, 4.0
OWN_SECONDS = 0.3  # talk this near a line may be its own
# For each standard deviation by which a line is nearer the film's other lines, or the synopsis.
CENTRALITY_WEIGHT = np.array([0.06, 0.04, 0])
SYNOPSIS_WEIGHT = np.array([0.3, 0.3, 0.12])
MIN_SPREAD = 0.05  # of cosines; less is noise
_CRIES = re.compile("[!?\uff01\uff1f\u061f]")


def appraised(
    lines: Sequence[Quotable],
    embed: Embed,
    *,
    talk: Sequence[Span],
    story_seconds: float,
    synopsis: Sequence[str] = (),
) -> list[Candidate]:
    """`embed` reads English, and is not called for another language. `synopsis` is sentences."""
    if not lines:
        return []
    texts = [line.cue.text for line in lines]
    if is_english(texts):
        vectors = embed(texts)
        merits = _role_merits(vectors, embed)
    else:
        embed, vectors = spellings, spellings(texts)
        merits = UNREAD_MERIT + np.outer([bool(_CRIES.search(text)) for text in texts], CRY_MERIT)
    merits += [_form_merits(line.cue, story_seconds) for line in lines]
    merits += np.outer([_is_last_word(line.cue, talk) for line in lines], LAST_WORD_MERIT)
    clarities = np.array([[line.clarity] for line in lines])
    merits += CLARITY_WEIGHT * (clarities - np.median(clarities))
    merits += np.outer(_standard(vectors @ vectors.mean(axis=0)), CENTRALITY_WEIGHT)
    if synopsis:
        merits += np.outer(_standard((vectors @ embed(synopsis).T).max(axis=1)), SYNOPSIS_WEIGHT)
    return [
        Candidate(line.cue, dict(zip(ROLES, row, strict=True)), vector)
        for line, row, vector in zip(lines, merits.tolist(), vectors, strict=True)
    ]


def _role_merits(vectors: Floats, embed: Embed) -> Floats:
    """How much more a line is like each role's examples than like filler, by ridge regression.

    The nearest example would match a line's subject. This finds what a role's examples share.
    """
    kinds = [EXAMPLES[kind] for kind in (*ROLES, "filler")]
    examples = embed(list(chain.from_iterable(kinds)))
    labels = np.eye(len(kinds)).repeat(list(map(len, kinds)), axis=0)
    centre = examples.mean(axis=0)
    spread = examples - centre
    weights = spread.T @ np.linalg.solve(spread @ spread.T + RIDGE * np.eye(len(spread)), labels)
    shares = (vectors - centre) @ weights + 1 / len(kinds)
    return np.asarray(shares @ CONTRASTS)


def _form_merits(cue: Cue, story_seconds: float) -> Floats:
    misfit = np.abs(np.log2(len(cue.text.encode()) / BEST_BYTES))
    distance = np.abs(min(cue.start / story_seconds, 1) - BEST_PLACE)
    words = [word.strip(".,!?") for word in cue.text.casefold().split()]
    dullness = REPETITION_COST * (1 - len(set(words)) / len(words))
    dullness += SLOWNESS_COST * max(1 - pace(cue) / BRISK_PACE, 0)
    return np.asarray(-LENGTH_COST * misfit - PLACE_COST * distance - dullness)


def _is_last_word(cue: Cue, talk: Sequence[Span]) -> bool:
    def is_spoken(start: float, end: float) -> bool:
        before = bisect_left(talk, end, key=lambda span: span[0])
        return before > 0 and talk[before - 1][1] > start

    is_answer = is_spoken(cue.start - ANSWER_SECONDS, cue.start - OWN_SECONDS)
    return is_answer and not is_spoken(cue.end + OWN_SECONDS, cue.end + SILENCE_SECONDS)


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / max(float(values.std()), MIN_SPREAD))
