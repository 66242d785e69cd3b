"""What Whisper hears in one window of sound, and roughly when it hears each word."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from promovid.analysis.speech.voice import VOICE_RATE
from promovid.arrays import Floats
from promovid.models.runtime import whisper

WINDOW_SECONDS = 30
TICKS_PER_SECOND = 50  # of the encoder's output
# The decoder has 448 positions, of which the prompt and the end take five.
MAX_TOKENS = 443
BEAMS = 5
# A few words do not tell their language, so with less certainty the one heard before is kept.
SURE_LANGUAGE = 0.7
UNSPACED_LANGUAGES = {"zh", "yue", "ja", "th", "lo", "my", "km"}
# Whisper's usual signs of failure: it doubts that there is speech, or doubts its words.
NO_SPEECH_CHANCE, MIN_LOG_CHANCE = 0.6, -1.0
# It may doubt that there is speech and still get every word, so words this sure overrule that.
SURE_LOG_CHANCE = -0.5
# Nobody talks this fast, so Whisper is caught in a loop. Mere repetition is no sign: ads repeat.
LOOP_CHARACTERS_PER_SECOND = 35
# Attention reaches a word's first letter, or a figure, this long after its sound has begun.
LETTER_LAG_SECONDS, FIGURE_LAG_SECONDS = 0.09, 0.19
# Whisper spells a grunt or a scream as one letter, over and over.
GRUNT = re.compile(r"([^\W\d])\1{4}")
# A currency's sign is said, and so belongs to the word.
WORD_PARTS = re.compile(r"([^\w$£€¥₹]*)(.*?)([^\w%€]*)", re.DOTALL)


class Rough(NamedTuple):
    """A word's times in its window. Beside a pause only `middle` can be trusted."""

    start: float
    middle: float
    end: float


class Hearing:
    """Up to `WINDOW_SECONDS` of mono samples at `VOICE_RATE`, encoded once."""

    def __init__(self, samples: Floats, language_before: str | None = None) -> None:
        from faster_whisper.tokenizer import Tokenizer

        model = whisper()
        self._model, self._seconds = model.model, len(samples) / VOICE_RATE
        padded = np.pad(samples, (0, WINDOW_SECONDS * VOICE_RATE - len(samples)))
        self._encoded = model.encode(model.feature_extractor(padded)[:, :-1])
        token, chance = self._model.detect_language(self._encoded)[0][0]
        self.sure_language = token.strip("<|>") if chance >= SURE_LANGUAGE else language_before
        self._language = self.sure_language or token.strip("<|>")
        self._tokenizer = Tokenizer(model.hf_tokenizer, True, "transcribe", self._language)

    def words(self, *, beams: int = BEAMS) -> list[str]:
        """Each with its punctuation, and the space before it if it has one. Empty if in doubt."""
        result = self._decode(beams)
        tokens = result.sequences_ids[0]
        text = self._tokenizer.decode(tokens)
        is_doubted = result.no_speech_prob > NO_SPEECH_CHANCE
        if result.scores[0] < (SURE_LOG_CHANCE if is_doubted else MIN_LOG_CHANCE):
            return []
        if len(tokens) >= MAX_TOKENS or len(text) > LOOP_CHARACTERS_PER_SECOND * self._seconds:
            return []
        if self._language in UNSPACED_LANGUAGES:
            pieces = self._tokenizer.split_tokens_on_unicode(tokens)[0]
        else:
            pieces = [f" {word}" for word in text.split()]
        return _with_punctuation([piece for piece in pieces if not GRUNT.search(piece)])

    def _decode(self, beams: int) -> Any:
        prompt = [*self._tokenizer.sot_sequence, self._tokenizer.no_timestamps]
        return self._model.generate(
            self._encoded,
            [prompt],
            beam_size=beams,
            max_length=2 * MAX_TOKENS,  # CTranslate2 keeps half for a prompt
            return_scores=True,
            return_no_speech_prob=True,
        )[0]

    def log_chances(self, words: Sequence[str]) -> list[float]:
        """How sure Whisper is of each word's letters. Its punctuation is often a toss-up."""
        parts = [part for word in words for part in self._spelt(word, None)]
        tokens = list(chain.from_iterable(parts))[:MAX_TOKENS]
        chances = np.resize(self._aligned(tokens).text_token_probs, sum(map(len, parts)))
        logs = np.split(np.log(chances + 1e-9), list(accumulate(map(len, parts))))
        return [float(each.mean()) for each in logs[1::3]]

    def times(self, words: Sequence[str]) -> list[Rough]:
        """Where the decoder attends while it is made to spell the words, letter by letter.

        Its usual tokens are mostly whole words, whose times are early and scatter more widely.
        Words too many to spell are taken in longer pieces.
        """
        # Something must take the blame for the time before the first word.
        opening = self._tokenizer.encode("...")
        for letters in (1, 2, 3, None):
            parts = [
                opening,
                *chain.from_iterable(self._spelt(word.lower(), letters) for word in words),
            ]
            if sum(map(len, parts)) <= MAX_TOKENS:
                break
        else:
            return _evenly(words, self._seconds)
        times = self._token_times(list(chain.from_iterable(parts)))
        edges = list(accumulate(map(len, parts)))
        spans = zip(words, edges[1::3], edges[2::3], strict=True)
        return [_rough(word, times[first : last + 1]) for word, first, last in spans]

    def _spelt(self, word: str, letters: int | None) -> list[list[int]]:
        """The tokens before, of and after a word's letters, taken so many at a time."""
        encode = self._tokenizer.encode
        before, core, after = WORD_PARTS.fullmatch(word).groups()  # type: ignore[union-attr]
        if not (letters and core):
            return [[], encode(before + core), encode(after)]
        pieces = [core[0], *(core[at : at + letters] for at in range(1, len(core), letters))]
        return [encode(before), list(chain.from_iterable(map(encode, pieces))), encode(after)]

    def _token_times(self, tokens: list[int]) -> Floats:
        """When each token starts, and when the last one ends."""
        indices, ticks = np.array(self._aligned(tokens).alignments).T
        firsts = np.searchsorted(indices, np.arange(len(tokens) + 1)).clip(max=len(ticks) - 1)
        return np.asarray(ticks[firsts] / TICKS_PER_SECOND)

    def _aligned(self, tokens: list[int]) -> Any:
        frames = 2 * max(int(self._seconds * TICKS_PER_SECOND), 1)
        return self._model.align(
            self._encoded, self._tokenizer.sot_sequence, [tokens], frames, median_filter_width=1
        )[0]


def _rough(word: str, times: Floats) -> Rough:
    lag = FIGURE_LAG_SECONDS if any(map(str.isdigit, word)) else LETTER_LAG_SECONDS
    start = max(times[0] - lag, 0)
    return Rough(float(start), float(times[len(times) // 2]), float(times[-1]))


def _evenly(words: Sequence[str], seconds: float) -> list[Rough]:
    """For more words than anyone could say in the time."""
    each = seconds / len(words)
    return [Rough(n * each, (n + 0.5) * each, (n + 1) * each) for n in range(len(words))]


def _with_punctuation(pieces: Sequence[str]) -> list[str]:
    """A bare sign joins the word before it, or at the start the word after it."""
    words: list[str] = []
    for piece in pieces:
        if words and not (re.search(r"\w", piece) and re.search(r"\w", words[-1])):
            words[-1] += piece
        else:
            words.append(piece)
    return [word for word in words if re.search(r"\w", word)]
