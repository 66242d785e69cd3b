"""The words of a bounded part of a film's speech: the clearest, from across the story."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from promovid import progress
from promovid.analysis.cache import cached
from promovid.analysis.speech.lines import grouped, with_breaks
from promovid.analysis.speech.survey import VoiceSurvey
from promovid.analysis.speech.transcript import spoken_line, timed_words
from promovid.analysis.speech.voice import VOICE_RATE, levelled
from promovid.analysis.speech.whisper import WINDOW_SECONDS, Hearing
from promovid.analysis.speech.windows import MARGIN_SECONDS, Window, windows_round
from promovid.arrays import Floats
from promovid.cue import Cue
from promovid.files.digest import file_key
from promovid.media.audio import Audio
from promovid.span import Span

VERSION = 1
# Utterances do not fill a window to its end.
FILLED_SHARE = 0.9
STORY_PARTS = 10
# An utterance is likeliest to be a whole line at about this length. Twice or half costs so much.
BEST_SECONDS, LENGTH_COST = 2.5, 0.1
BEAMS = 2
# One misheard word spoils a caption, so the least likely one counts for this much.
WORST_WORD_SHARE = 0.2


@dataclass(frozen=True)
class HeardLine:
    cue: Cue
    confidence: float
    """From 0 to 1, by the chances that Whisper gives its words."""


@dataclass(frozen=True)
class _Heard:
    lines: tuple[HeardLine, ...]


def promising(voices: VoiceSurvey, utterances: Sequence[Span], *, windows: int) -> list[Span]:
    """As many as fill the windows. The parts of the story take turns to give their best."""

    def doubt(span: Span) -> float:
        misfit = abs(math.log2((span[1] - span[0]) / BEST_SECONDS))
        return LENGTH_COST * misfit - voices.clarity(span)

    parts = [
        sorted((utterances[n] for n in part), key=doubt)
        for part in np.array_split(range(len(utterances)), STORY_PARTS)
    ]
    chosen, room = [], windows * WINDOW_SECONDS * FILLED_SHARE
    for start, end in filter(None, chain.from_iterable(zip_longest(*parts))):
        if (needed := end - start + 2 * MARGIN_SECONDS) <= room:
            chosen.append((start, end))
            room -= needed
    return sorted(chosen)


def hear(
    path: Path, track: str | None, voices: VoiceSurvey, utterances: Sequence[Span]
) -> list[HeardLine]:
    """Sentences and the stretches between pauses. Only the utterances themselves are decoded."""
    if not utterances:
        return []
    windows = windows_round(list(map(voices.steps, utterances)), voices.chances)
    key = file_key(path), track, windows, VERSION
    return list(cached(_Heard, key, lambda: _hear(path, track, windows)).lines)


def _hear(path: Path, track: str | None, windows: Sequence[Window]) -> _Heard:
    chances: dict[Cue, float] = {}
    language = None
    with (
        Audio(path, track, dialogue=True) as sound,
        progress.task(f"Transcribing {path.name}", len(windows)) as advance,
    ):
        for window in windows:
            samples = np.concatenate([levelled(_read(sound, each)) for each in window.stretches])
            hearing = Hearing(samples, language)
            language = hearing.sure_language
            if texts := hearing.words(beams=BEAMS):
                words = with_breaks(timed_words(texts, window, samples, hearing))
                chances.update(zip(words, hearing.log_chances(texts), strict=True))
            advance(1)
    return _Heard(tuple(_line(words, chances) for words in grouped(list(chances))))


def _read(sound: Audio, stretch: range) -> Floats:
    blocks = sound.stretch(stretch.start / VOICE_RATE, len(stretch), rate=VOICE_RATE)
    return np.asarray(np.hstack(list(blocks)).mean(axis=0))


def _line(words: Sequence[Cue], log_chances: dict[Cue, float]) -> HeardLine:
    line = spoken_line(words)
    logs = [log_chances[word] for word in words]
    confidence = math.exp((1 - WORST_WORD_SHARE) * np.mean(logs) + WORST_WORD_SHARE * min(logs))
    return HeardLine(Cue(line.start, line.end, line.text), confidence)
