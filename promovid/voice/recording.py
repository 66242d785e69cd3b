"""One sentence, spoken and timed."""

import re
from itertools import pairwise

import numpy as np

from promovid.arrays import Floats, Ints
from promovid.media.audio import RATE
from promovid.voice.alignment import PUNCTUATION, SILENT, word_spans
from promovid.voice.model import Voice, open_voice
from promovid.voice.silence import EDGE_SECONDS, cut_out, heard_between, levelled, quietest

# A line of up to about three words gives a listener no context. It is understood more often if it
# is said a little slower, and without the chance that can hurry one of its few sounds.
SHORT_PHONEMES = 24
SHORT_STRETCH = 1.2
# Without room before it, a first sound starts abruptly: "shop" is heard as "chop".
RUN_UP_FRAMES = 4
# The edges and a last sound's dying away take about this long at any pace, so the rest makes up.
UNPACED_FRAMES = 12
# Halvings of the search for a pace; the last ones move less than a frame.
PACE_STEPS = 24
MAX_STRETCH = 8.0
_LEADING_MARKS = re.compile(r"^(?:[\s,;:!?'\"()]|\.(?!\d))+")

Times = tuple[float, float]


def record(words: list[str], name: str, pace: float) -> tuple[Floats, list[Times | None]]:
    """The sound of words that are spelled out, and when each starts and ends, if it is heard."""
    # eSpeak would name a mark that follows no word: "exclamation".
    text = _LEADING_MARKS.sub("", " ".join(words))
    if not text or SILENT.issuperset(phonemes := open_voice(name).phonemes(text)):
        return np.zeros(0, np.float32), [None] * len(words)
    voice = open_voice(name)
    if phonemes[-1] not in PUNCTUATION:  # or it would break off as if more were to come
        phonemes += voice.known(["."])
    sound, onsets = _perform(voice, phonemes, pace)
    spans = word_spans(phonemes, [voice.phonemes(_LEADING_MARKS.sub("", word)) for word in words])
    times = _times([span for span in spans if span], phonemes, sound, onsets)
    start, end = times[0][0], times[-1][1]
    shifted = ((a - start + EDGE_SECONDS, b - start + EDGE_SECONDS) for a, b in times)
    return cut_out(sound, start, end), [next(shifted) if span else None for span in spans]


def at_pace(durations: Floats, pace: float) -> Ints:
    """Whole frames, at least one each. Dividing by the pace would fall short, as all round up."""
    wanted = (np.ceil(durations).sum() + UNPACED_FRAMES) / pace - UNPACED_FRAMES
    low, high = 0.0, MAX_STRETCH
    for _ in range(PACE_STEPS):
        scale = (low + high) / 2
        low, high = (scale, high) if np.ceil(durations * scale).sum() < wanted else (low, scale)
    return np.asarray(np.ceil(durations * high), np.int64)


def _perform(voice: Voice, phonemes: list[str], pace: float) -> tuple[Floats, Floats]:
    """The sound at our rate, and the second at which each phoneme starts and the last one ends."""
    from scipy.signal import resample_poly

    symbols = voice.symbols(phonemes)
    firsts = np.array([len(voice.symbols(phonemes[:n])) - 1 for n in range(len(phonemes) + 1)])
    is_short = len(phonemes) <= SHORT_PHONEMES
    durations = voice.durations(symbols, steady=is_short) * (SHORT_STRETCH if is_short else 1)
    durations[firsts[0] - 1] += RUN_UP_FRAMES
    frames = np.ceil(durations).astype(np.int64)
    # The silence at either end is cut off later, so it must not count towards the pace.
    speech = slice(firsts[0], firsts[-2] if phonemes[-1] in PUNCTUATION else firsts[-1])
    frames[speech] = at_pace(durations[speech], pace)
    sound = resample_poly(voice.sound(symbols, frames), RATE, voice.rate).astype(np.float32)
    seconds = np.cumulative_sum(frames, include_initial=True) * voice.frame_samples / voice.rate
    # A phoneme sets in during the blank before its symbol.
    return levelled(sound), seconds[firsts - 1]


def _times(spans: list[range], phonemes: list[str], sound: Floats, onsets: Floats) -> list[Times]:
    """Words meet, unless a pause parts them, into which their sounds may spill.

    The model starts a word's first sound on the space before it, some 0.08 s ahead of its symbol.
    """
    cuts = [0.0]
    for before, after in pairwise(spans):
        end, start = float(onsets[before.stop]), float(onsets[after.start])
        pauses = not PUNCTUATION.isdisjoint(phonemes[before.stop : after.start])
        cuts.append(quietest(sound, end, start) if pauses else end)
    return [heard_between(sound, *cut) for cut in pairwise([*cuts, len(sound) / RATE])]
