"""Timed words, grouped into sentences and the stretches between pauses."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from promovid.cue import Cue, parts_sentences

# A speaker's breath or comma is shorter than this.
LONG_PAUSE_SECONDS = 0.8
# Whisper sometimes leaves out all punctuation. A longer line is parted at its longest pause.
MAX_LINE_SECONDS = 12.0
# A name within a sentence follows a shorter pause than this.
BREAK_SECONDS = 0.2


def grouped(words: Sequence[Cue]) -> list[Sequence[Cue]]:
    cuts = [n for n, pair in enumerate(pairwise(words), 1) if _are_apart(*pair)]
    edges = [0, *cuts, len(words)] if words else []
    return [line for a, b in pairwise(edges) for line in _short_enough(words[a:b])]


def with_breaks(words: Sequence[Cue]) -> list[Cue]:
    """With dots after a sentence that breaks off, which Whisper runs into the next one."""
    marked = list(words)
    for number, (word, following) in enumerate(pairwise(words)):
        is_new = following.text.strip()[:2].istitle() and not re.match(r" I\b", following.text)
        if is_new and word.text[-1].isalnum() and following.start - word.end >= BREAK_SECONDS:
            marked[number] = word._replace(text=f"{word.text}...")
    return marked


def _are_apart(word: Cue, following: Cue) -> bool:
    if following.start - word.end >= LONG_PAUSE_SECONDS:
        return True
    return parts_sentences(word, following)


def _short_enough(words: Sequence[Cue]) -> Iterator[Sequence[Cue]]:
    if len(words) == 1 or words[-1].end - words[0].start <= MAX_LINE_SECONDS:
        yield words
        return
    cut = max(
        range(1, len(words)),
        key=lambda n: (round(words[n].start - words[n - 1].end, 1), min(n, len(words) - n)),
    )
    yield from _short_enough(words[:cut])
    yield from _short_enough(words[cut:])
