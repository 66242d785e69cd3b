"""Which of a film's sentences can be cut out whole, and where exactly their sound lies."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from promovid.analysis.speech.survey import VoiceSurvey
from promovid.cue import Cue, spaced
from promovid.planning.trailer.sentences import sentences_in
from promovid.span import Span

MIN_LINE_SECONDS, MAX_LINE_SECONDS = 0.6, 6.0
# Two sentences are of one breath with a shorter pause than this, and may be one line this long.
BREATH_SECONDS, MAX_PAIR_SECONDS = 0.45, 4.0
# How far from its pause a subtitle's edge may be, and a word's that Whisper timed.
SUBTITLE_REACH_SECONDS, WORD_REACH_SECONDS = 0.7, 0.25
# A subtitle keeps this far from another voice, so that its lead or its tail holds none of that.
CLEAR_OF_VOICE_SECONDS = 0.4
# Nearer its background, a voice loses words to the detector, so a line is not tightened to it.
CLEAR_EDGE_DB = 10
# Up to this length, a longer pause is likelier to be the one between two sentences.
FULL_PAUSE_SECONDS = 0.4
# A line keeps this much of its pauses, where a soft first or last sound may lie.
SOFT_EDGE_SECONDS = 0.06
# In letters a second. A voice too short for its words was partly missed by the detector.
FASTEST_PACE = 30
# Songs, moans and the words that Whisper invents for them are slower than this.
SLOWEST_PACE = 7
# A line passes all three. With less confidence than the last, words do not count as said at all.
MIN_CONFIDENCE, MIN_CHANCE, MIN_CONTRAST_DB = 0.5, 0.85, 5
GUESS_CONFIDENCE = 0.3
# The clarity of a subtitle whose voice was not found, and the share left if another touches it.
UNHEARD_CLARITY, CROWDED_SHARE, ROOM_SECONDS = 0.4, 0.6, 0.15
# Whisper learnt these from videos' ends, and gives a broken sentence a full stop like any other.
_INVENTED = re.compile(r"(?i)\b(for watching|subscribe|next video)\b")
_BROKEN_OFF = re.compile(r"(?i)(\b(the|an|and|but|or|if|because|my|your|um|uh)\W*|\.\.\.)$")
# A few words that only lead up to a sentence, such as "For a hundred years."
_LEAD_IN = re.compile(r"(For|If|When|Until|Unless|After|Before|Without|In)( [\w']+){1,3}\.")


class Quotable(NamedTuple):
    cue: Cue
    clarity: float
    """From 0 to 1."""


class Speech(NamedTuple):
    said: list[Cue]
    """Whole sentences, and the cues that are part of none."""
    lines: list[Quotable]


def from_subtitles(cues: Sequence[Cue], voices: VoiceSurvey) -> Speech:
    """A subtitle is trusted, so it stays a line where the detector finds no voice for it."""
    fitted = [_widened(cue, voices) for cue in cues]
    whole, lines = sentences_in(fitted), []
    starts, ends = sorted(cue.start for cue in fitted), sorted(cue.end for cue in fitted)
    for cue in _lines_of(whole, voices.voiced):
        is_crowded = _any_within(ends, cue.start) or _any_within(starts, cue.end)
        unheard = UNHEARD_CLARITY * (CROWDED_SHARE if is_crowded else 1)
        lines.append(Quotable(cue, max(voices.clarity(cue[:2]), unheard)))
    return Speech(_with_the_rest(whole, fitted), lines)


def from_transcript(confidences: Mapping[Cue, float], voices: VoiceSurvey) -> Speech:
    """Whisper is not trusted: a line must also sound like speech, and like its words."""
    sure = {
        _led_on(_fitted(cue, voices, WORD_REACH_SECONDS) or cue): confidence
        for cue, confidence in sorted(confidences.items())
        if confidence >= GUESS_CONFIDENCE
    }
    whole, lines = sentences_in(list(sure), has_stops=True), []
    for cue in _lines_of(whole, voices.voiced):
        confidence = min(each for part, each in sure.items() if cue.start <= part.start < cue.end)
        if confidence >= MIN_CONFIDENCE and _is_spoken(cue, voices):
            lines.append(Quotable(cue, voices.clarity(cue[:2]) * confidence))
    return Speech(_with_the_rest(whole, list(sure)), lines)


def _led_on(cue: Cue) -> Cue:
    """A lead-in gets a comma for its full stop, so that its sentence is heard with it."""
    return cue._replace(text=f"{cue.text[:-1]},") if _LEAD_IN.fullmatch(cue.text) else cue


def _any_within(times: Sequence[float], time: float) -> bool:
    return bisect_left(times, time - ROOM_SECONDS) < bisect_right(times, time + ROOM_SECONDS)


def _is_spoken(cue: Cue, voices: VoiceSurvey) -> bool:
    return (
        pace(cue) >= SLOWEST_PACE
        and voices.chance(cue[:2]) >= MIN_CHANCE
        and voices.contrast_db(cue[:2]) >= MIN_CONTRAST_DB
        and not (_INVENTED.search(cue.text) or _BROKEN_OFF.search(cue.text))
    )


def _lines_of(sentences: Sequence[Cue], voiced: Sequence[Span]) -> list[Cue]:
    """Sentences that stand alone, and pairs of one breath where one of the two does not."""

    def stands(cue: Cue) -> bool:
        is_chopped = _is_inside(cue.start, voiced) or _is_inside(cue.end, voiced)
        return MIN_LINE_SECONDS <= cue.end - cue.start <= MAX_LINE_SECONDS and not is_chopped

    pairs = [
        Cue(first.start, second.end, spaced([first.text, second.text]))
        for first, second in pairwise(sentences)
        if second.start - first.end < BREATH_SECONDS and not (stands(first) and stands(second))
        if first.end < second.end <= first.start + MAX_PAIR_SECONDS
    ]
    return sorted(filter(stands, [*sentences, *pairs]))


def _fitted(cue: Cue, voices: VoiceSurvey, reach: float) -> Cue | None:
    """With each edge moved to the likeliest pause in reach, or left where there is none."""
    voiced = voices.voiced
    first = bisect_right(voiced, cue.start - reach, key=lambda span: span[1])
    stop = bisect_left(voiced, cue.end + reach, key=lambda span: span[0])
    near = [(0.0, -math.inf), *voiced[max(first - 1, 0) : stop + 1], (math.inf, 0.0)]
    pauses = [(before[1], after[0]) for before, after in pairwise(near)]
    is_clear = voices.contrast_db(cue[:2]) >= CLEAR_EDGE_DB
    start, end = (
        _likeliest(pauses, time, reach) if is_clear or _is_inside(time, voiced) else None
        for time in cue[:2]
    )
    fitted = Cue(
        round(start[1] - _soft_edge(start), 3) if start else cue.start,
        round(end[0] + _soft_edge(end), 3) if end else cue.end,
        cue.text,
    )
    is_sound = max(fitted.start, cue.start) < min(fitted.end, cue.end)
    return fitted if is_sound and pace(fitted) <= FASTEST_PACE else None


def _widened(cue: Cue, voices: VoiceSurvey) -> Cue:
    """A subtitle shrinks only to get clear of a voice, since the detector may miss a soft word."""
    start, end, _ = _fitted(cue, voices, SUBTITLE_REACH_SECONDS) or cue
    voiced = voices.voiced
    before = bisect_right(voiced, start, key=lambda span: span[1])
    after = bisect_left(voiced, end, key=lambda span: span[0])
    earliest = voiced[before - 1][1] + CLEAR_OF_VOICE_SECONDS if before else 0
    latest = voiced[after][0] - CLEAR_OF_VOICE_SECONDS if after < len(voiced) else math.inf
    return Cue(min(start, max(cue.start, earliest)), max(end, min(cue.end, latest)), cue.text)


def _soft_edge(pause: Span) -> float:
    return min(SOFT_EDGE_SECONDS, (pause[1] - pause[0]) / 4, pause[1])


def _likeliest(pauses: Sequence[Span], time: float, reach: float) -> Span | None:
    def distance(pause: Span) -> float:
        return max(pause[0] - time, time - pause[1], 0)

    def doubt(pause: Span) -> float:
        return distance(pause) / reach - min((pause[1] - pause[0]) / FULL_PAUSE_SECONDS, 1)

    return min((pause for pause in pauses if distance(pause) <= reach), key=doubt, default=None)


def _is_inside(time: float, spans: Sequence[Span]) -> bool:
    after = bisect_left(spans, time, key=lambda span: span[0])
    return after > 0 and time < spans[after - 1][1]


def pace(cue: Cue) -> float:
    """A Chinese, Japanese or Korean character is a syllable, and so counts as three letters."""
    letters = sum(3 if east_asian_width(letter) == "W" else 1 for letter in cue.text)
    return letters / (cue.end - cue.start) if cue.end > cue.start else math.inf


def _with_the_rest(whole: Sequence[Cue], cues: Sequence[Cue]) -> list[Cue]:
    spans = sorted(cue[:2] for cue in whole)
    return sorted([*whole, *(c for c in cues if not _is_inside((c.start + c.end) / 2, spans))])
