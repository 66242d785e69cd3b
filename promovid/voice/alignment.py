"""Which of a sentence's phonemes belong to which word.

Spaces do not tell: eSpeak joins words ("for a") and splits others ("iPhone", "59"). So each word is
also read alone, and the two readings are matched by the fewest edits.
"""

from collections.abc import Sequence

import numpy as np

PUNCTUATION = frozenset(".,;:!?")
SILENT = PUNCTUATION | {" "}
VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɞɤɨɪɯɵɶʉʊʌʏᵻ")  # noqa: RUF001
STRESS_AND_LENGTH = frozenset("ˈˌːˑ")


def word_spans(sentence: Sequence[str], words: Sequence[Sequence[str]]) -> list[range]:
    """Each word's phonemes in the sentence. A word that is not heard has none."""
    apart = [(phoneme, index) for index, word in enumerate(words) for phoneme in (*word, " ")]
    partners = _partners([*sentence, " "], [phoneme for phoneme, _ in apart])[:-1]
    owned: list[list[int]] = [[] for _ in words]
    for position, (phoneme, partner) in enumerate(zip(sentence, partners, strict=True)):
        if phoneme not in SILENT:
            owned[apart[partner][1]].append(position)
    return [range(own[0], own[-1] + 1) if own else range(0) for own in owned]


def _swap_cost(a: str, b: str) -> int:
    """A vowel may stand for a vowel. Across kinds, it is cheaper to drop one and add the other."""
    if any((a in kind) != (b in kind) for kind in (SILENT, VOWELS, STRESS_AND_LENGTH)):
        return 3
    return int(a != b)


def _partners(heard: Sequence[str], expected: Sequence[str]) -> list[int]:
    """For each phoneme heard, the one that it stands for or, if it is extra, stands before."""
    swaps = np.array([[_swap_cost(a, b) for b in expected] for a in heard])
    steps = np.arange(len(expected) + 1)
    edits = np.add.outer(np.arange(len(heard) + 1), steps)
    for row, swap in enumerate(swaps, 1):
        edits[row, 1:] = np.minimum(edits[row - 1, 1:] + 1, edits[row - 1, :-1] + swap)
        edits[row] = np.minimum.accumulate(edits[row] - steps) + steps
    partners, row, column = [], len(heard), len(expected)
    while row:
        if column and edits[row, column] == edits[row - 1, column - 1] + swaps[row - 1, column - 1]:
            row, column = row - 1, column - 1
        elif column and edits[row, column] == edits[row, column - 1] + 1:
            column -= 1
            continue
        else:
            row -= 1
        partners.append(min(column, len(expected) - 1))
    return partners[::-1]
