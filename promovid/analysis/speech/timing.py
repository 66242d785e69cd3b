"""Whisper's rough word times, corrected by the pauses that the sound really has."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from promovid.analysis.speech.silero import STEP
from promovid.analysis.speech.voice import VOICE_RATE, fresh_chances, runs
from promovid.analysis.speech.whisper import Rough
from promovid.arrays import Floats
from promovid.cue import ends_sentence
from promovid.span import Span

FRAME = STEP // 4
FRAME_SECONDS = FRAME / VOICE_RATE
# A frame is silent if a voice is unlikely in it, or it is 35 dB under the loudest sound near it.
VOICE_CHANCE, SILENT_SHARE, NEAR_FRAMES = 0.35, 10 ** (-35 / 20), 250
# A shorter silence may be the closure of a p, t or k.
MIN_PAUSE_SECONDS = 0.12
# A word that starts or ends this close to a pause touches it. A last vowel may be drawn out.
REACH_SECONDS, DRAWL_SECONDS = 0.15, 0.4
MIN_WORD_SECONDS = 0.04
# Whisper can be this late for a word that starts softly, or for a figure.
LATE_SECONDS = 0.8


def refined(rough: Sequence[Rough], samples: Floats) -> list[Span]:
    """Each word's start and end in the window, in order and without overlaps."""
    pauses = find_pauses(samples)
    spans = [_between_pauses(word, pauses) for word in rough]
    for number, (start, end) in enumerate(spans):
        before = spans[number - 1][1] if number else 0
        # No other word can have been said between a pause and the first that follows it.
        resumes = [last for _, last in pauses if max(before, start - LATE_SECONDS) <= last <= start]
        spans[number] = (resumes[-1] if resumes else start, end)
    return in_order(spans, (0, len(samples) / VOICE_RATE))


def with_their_sentences(spans: Sequence[Span], words: Sequence[str]) -> list[Span]:
    """A short first word is easily placed before the pause that its sentence follows."""
    found = list(spans)
    for n in range(1, len(spans) - 1):
        (_, before), (start, end), (after, _) = spans[n - 1 : n + 2]
        opens = ends_sentence(words[n - 1]) and words[n][-1].isalnum()
        if opens and after - end > max(start - before, LATE_SECONDS):
            found[n] = (after - REACH_SECONDS, after)
    return found


def find_pauses(samples: Floats) -> list[Span]:
    from scipy.ndimage import maximum_filter1d

    chances = fresh_chances([samples]).repeat(STEP // FRAME)
    levels = np.pad(samples, (0, -len(samples) % STEP)).reshape(-1, FRAME).std(axis=1)
    is_faint = levels <= SILENT_SHARE * maximum_filter1d(levels, NEAR_FRAMES)
    silences = np.array(runs((chances < VOICE_CHANCE) | is_faint)) * FRAME_SECONDS
    return [(start, end) for start, end in silences.tolist() if end - start >= MIN_PAUSE_SECONDS]


def _between_pauses(word: Rough, pauses: Sequence[Span]) -> Span:
    start, middle, end = word
    for first, last in pauses:
        if first <= middle <= last:
            middle = _moved_out(word, (first, last))
        if last <= middle and start < last + REACH_SECONDS:
            start = last
        elif first >= middle and end > first - DRAWL_SECONDS:
            return start, first
    return start, end


def _moved_out(word: Rough, pause: Span) -> float:
    """A word's middle, at an edge of a pause. Far from both, the detector missed the word."""
    if word.end > pause[1]:  # Whisper's starts are early, but its ends are seldom late
        return pause[1]
    before, after = word.start - pause[0], pause[1] - word.end
    if min(before, after) > REACH_SECONDS:
        return word.middle
    return pause[0] if word.middle - pause[0] < pause[1] - word.middle else pause[1]


def in_order(spans: Sequence[Span], bounds: Span) -> list[Span]:
    """Inside the bounds, each with some length, and ended before the next one starts."""
    low, high = bounds
    room = min(MIN_WORD_SECONDS, (high - low) / max(len(spans), 1))
    steps = room * np.arange(len(spans))
    latest = high - room * len(spans)
    starts = np.maximum.accumulate(np.clip([s for s, _ in spans] - steps, low, latest)) + steps
    return [
        (start, min(max(end, start + room), following))
        for (start, following), (_, end) in zip(
            pairwise([*starts.tolist(), high]), spans, strict=True
        )
    ]
