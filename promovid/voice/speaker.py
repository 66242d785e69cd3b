"""Text becomes speech, with the time of each word. The same arguments give the same samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, batched, pairwise

import numpy as np

from promovid.analysis.cache import cached
from promovid.arrays import Floats
from promovid.cue import Cue
from promovid.errors import InputError
from promovid.media.audio import RATE
from promovid.voice.letters import check_script
from promovid.voice.recording import record
from promovid.voice.sentences import sentences
from promovid.voice.silence import EDGE_SECONDS
from promovid.voice.spelling import spell_out
from promovid.voice.store import REVISION, check_voice, folded

# Raise it when the same words would sound different.
VERSION = 1
# Faster than this, phonemes would need less than the one frame that each must have.
MIN_PACE, MAX_PACE = 0.5, 2.0
SENTENCE_PAUSE_SECONDS = 0.3
# The model's memory grows with the square of a sentence's length.
MAX_SENTENCE_WORDS = 60


@dataclass(frozen=True)
class Utterance:
    samples: Floats
    """Mono float32, at `promovid.media.audio.RATE`."""
    words: tuple[Cue, ...]
    """One for each word as it was typed. One that is not heard, such as an emoji, takes no time."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def speak(text: str, voice: str, *, pace: float = 1) -> Utterance:
    """A sentence or a few, in 1 / `pace` of the time that the voice would take."""
    from importlib.metadata import version

    check_voice(voice)
    if not MIN_PACE <= pace <= MAX_PACE:
        raise InputError(f"pace: should be from {MIN_PACE:g} to {MAX_PACE:g}, not {pace:g}.")
    name, typed = folded(voice), text.split()
    check_script(text, name.partition("_")[0], voice)
    spoken = [spell_out(words, name.partition("-")[0]) for words in _passages(text)]
    key = (VERSION, REVISION, version("piper-tts"), name, typed, spoken, float(pace))
    return cached(Utterance, key, lambda: _utter(typed, spoken, name, pace))


def _passages(text: str) -> Iterator[list[str]]:
    """The words, sentence by sentence. Sentences with no space between them stay together."""
    words = text.split()
    ends = set(accumulate(len("".join(sentence.split())) for sentence in sentences(text)))
    cuts = [n for n, letters in enumerate(accumulate(map(len, words)), 1) if letters in ends]
    for start, stop in pairwise([0, *cuts]):
        yield from map(list, batched(words[start:stop], MAX_SENTENCE_WORDS, strict=False))


def _utter(typed: list[str], spoken: list[list[str]], name: str, pace: float) -> Utterance:
    samples, spans = np.zeros(0, np.float32), []
    pause = np.zeros(round((SENTENCE_PAUSE_SECONDS / pace - 2 * EDGE_SECONDS) * RATE), np.float32)
    for words in spoken:
        sound, times = record(words, name, pace)
        if len(samples) and len(sound):
            samples = np.concatenate([samples, pause])
        offset = len(samples) / RATE
        spans += [time and (offset + time[0], offset + time[1]) for time in times]
        samples = np.concatenate([samples, sound])
    cues, end = [], 0.0
    for word, span in zip(typed, spans, strict=True):
        start, end = span or (end, end)
        cues.append(Cue(round(start, 3), round(end, 3), word))
    return Utterance(samples, tuple(cues))
