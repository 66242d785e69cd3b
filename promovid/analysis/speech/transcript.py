"""The words spoken in a file, and when. Times are seconds in the file."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from promovid import progress
from promovid.analysis.cache import cached
from promovid.analysis.speech.lines import grouped
from promovid.analysis.speech.script import Placed, is_spoken, place, with_signs
from promovid.analysis.speech.timing import in_order, refined, with_their_sentences
from promovid.analysis.speech.voice import VOICE_RATE, fresh_chances, levelled
from promovid.analysis.speech.whisper import Hearing
from promovid.analysis.speech.windows import (
    Window,
    samples_of,
    skipped_windows,
    voiced_windows,
    whole_windows,
)
from promovid.arrays import Floats
from promovid.cue import Cue
from promovid.files.digest import file_key
from promovid.media.audio import Audio
from promovid.span import Span

VERSION = 2
DECIMALS = 3
FIGURE_SECONDS = 1.0


@dataclass(frozen=True)
class SpokenLine:
    start: float
    end: float
    text: str
    words: tuple[Cue, ...]


@dataclass(frozen=True)
class Transcript:
    lines: tuple[SpokenLine, ...]


@dataclass(frozen=True)
class _Alignment:
    words: tuple[Cue, ...]


@dataclass(frozen=True)
class _Excerpt:
    path: Path
    track: str | None
    start: float
    end: float

    @classmethod
    def of(cls, path: Path, track: str | None, span: Span) -> _Excerpt:
        return cls(path, track, max(0.0, float(span[0])), float(span[1]))

    @property
    def key(self) -> tuple[object, ...]:
        return file_key(self.path), self.track, self.start, self.end, VERSION

    def blocks(self) -> Iterator[Floats]:
        left = (self.end - self.start) * VOICE_RATE
        with Audio(self.path, self.track, dialogue=True) as sound:
            for block in sound.blocks(self.start, VOICE_RATE):
                if left < 1:
                    return
                yield block.mean(axis=0)[: int(min(left, block.shape[1]))]
                left -= block.shape[1]


def transcribe(
    path: Path, *, track: str | None = None, span: Span | None = None
) -> tuple[SpokenLine, ...]:
    """One line for each sentence or stretch between pauses, in the language that is spoken."""
    excerpt = _Excerpt.of(path, track, span or (0, math.inf))
    return cached(Transcript, excerpt.key, lambda: _transcribe(excerpt)).lines


def align(path: Path, span: Span, text: str, *, track: str | None = None) -> tuple[Cue, ...]:
    """A cue for each whitespace-separated word of `text`, as typed, in order and inside `span`."""
    if not (words := text.split()):
        return ()
    excerpt = _Excerpt.of(path, track, span)
    return cached(_Alignment, (*excerpt.key, words), lambda: _align(excerpt, words)).words


def _transcribe(excerpt: _Excerpt) -> Transcript:
    chances = _chances(excerpt)
    words = _words(excerpt, voiced_windows(chances, excerpt.start))
    # Whisper may skip a sentence, above all a repeated one, or fail on a whole window.
    skipped = skipped_windows(chances, excerpt.start, [_reach(word) for word in words])
    words += _words(excerpt, skipped)
    return Transcript(tuple(map(spoken_line, grouped(sorted(words, key=lambda word: word.start)))))


def _reach(word: Cue) -> Span:
    """A figure takes longer to say than Whisper allows, and must not be heard a second time."""
    slack = FIGURE_SECONDS * any(map(str.isdigit, word.text))
    return word.start - slack, word.end + slack


def _words(excerpt: _Excerpt, windows: Sequence[Window]) -> list[Cue]:
    words: list[Cue] = []
    for window, samples, hearing in _hearings(excerpt, windows, "Transcribing"):
        if texts := hearing.words():
            words += timed_words(texts, window, samples, hearing)
    return words


def _align(excerpt: _Excerpt, words: Sequence[str]) -> _Alignment:
    bounds = (excerpt.start, max(excerpt.start, excerpt.end))
    spoken = [word for word in words if is_spoken(word)]
    windows = _windows_to_align(excerpt)
    if spoken and windows:
        spans = with_signs(words, _spans_of(spoken, excerpt, windows))
    else:  # there are only signs, or the sound has ended
        spans = list(pairwise(np.linspace(*bounds, len(words) + 1)))
    times = np.round(in_order(spans, bounds), DECIMALS).clip(*bounds).tolist()
    return _Alignment(tuple(Cue(a, b, word) for (a, b), word in zip(times, words, strict=True)))


def _windows_to_align(excerpt: _Excerpt) -> list[Window]:
    """The words are known to be there, so the detector is heeded only where it saves a window."""
    chances = _chances(excerpt)
    whole = whole_windows(chances, excerpt.start)
    return whole if len(whole) == 1 else voiced_windows(chances, excerpt.start) or whole


def _spans_of(words: Sequence[str], excerpt: _Excerpt, windows: Sequence[Window]) -> list[Span]:
    # One window stays encoded. More are encoded twice, so that memory does not grow with them.
    held = list(_hearings(excerpt, windows, "Listening to")) if len(windows) == 1 else []
    heard = [hearing.words() for *_, hearing in held or _hearings(excerpt, windows, "Transcribing")]
    placed = place(words, heard) if any(heard) else _spread(words, len(windows))
    spans: list[Span] = []
    for number, hearing in enumerate(held or _hearings(excerpt, windows, "Timing the words of")):
        if own := [word for word in placed if word.window == number]:
            timed = _timed([word.text for word in own], *hearing)
            spans += [span for span, word in zip(timed, own, strict=True) if word.is_known]
    return spans


def _spread(words: Sequence[str], windows: int) -> list[Placed]:
    return [Placed(n * windows // len(words), f" {word}", True) for n, word in enumerate(words)]


def _chances(excerpt: _Excerpt) -> Floats:
    with Audio(excerpt.path, excerpt.track) as sound:
        seconds = max(min(excerpt.end, sound.claimed_seconds) - excerpt.start, 0)

    def reported(advance: progress.Advance) -> Iterator[Floats]:
        for block in excerpt.blocks():
            yield block
            advance(len(block) / VOICE_RATE)

    with progress.task(f"Finding speech in {excerpt.path.name}", seconds) as advance:
        return fresh_chances(reported(advance))


def _hearings(
    excerpt: _Excerpt, windows: Sequence[Window], doing: str
) -> Iterator[tuple[Window, Floats, Hearing]]:
    if not windows:
        return
    language = None
    with progress.task(f"{doing} {excerpt.path.name}", len(windows)) as advance:
        for window, samples in zip(windows, samples_of(windows, excerpt.blocks()), strict=True):
            hearing = Hearing(levelled(samples), language)
            language = hearing.sure_language
            yield window, samples, hearing
            advance(1)


def timed_words(
    texts: Sequence[str], window: Window, samples: Floats, hearing: Hearing
) -> list[Cue]:
    return list(map(_cue, _timed(texts, window, samples, hearing), texts))


def _timed(texts: Sequence[str], window: Window, samples: Floats, hearing: Hearing) -> list[Span]:
    spans = [window.in_track(span) for span in refined(hearing.times(texts), samples)]
    return with_their_sentences(spans, texts)


def _cue(span: Span, text: str) -> Cue:
    return Cue(round(span[0], DECIMALS), round(span[1], DECIMALS), text)


def spoken_line(words: Sequence[Cue]) -> SpokenLine:
    """The words come with the space before them, in the languages that have one."""
    text = "".join(word.text for word in words).strip()
    bare = tuple(word._replace(text=word.text.strip()) for word in words)
    return SpokenLine(words[0].start, words[-1].end, text, bare)
