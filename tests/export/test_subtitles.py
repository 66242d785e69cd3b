import pysubs2

from promovid.cue import Cue, phrases, spaced
from promovid.export.subtitles import WORD_JOINER, srt_text
from tests.generated_plans import clip, plan_of


def subtitles(**sound):
    speech = {"role": "speech", "source": "a.wav", "start_frame": 25, "frames": 100, **sound}
    return pysubs2.SSAFile.from_string(
        srt_text(plan_of(clip(25), clip(150, sounds=[speech]), fps=25))
    )


def test_each_sentence_is_a_cue_at_its_time_in_the_video():
    words = [(0.1, 0.3, "Go."), (0.6, 0.9, "Buy"), (0.9, 2, "it!")]
    cues = [(cue.start, cue.end, cue.text) for cue in subtitles(words=words)]
    assert cues == [(2100, 2600, "Go."), (2600, 4000, "Buy it!")]


def test_an_abbreviation_ends_no_cue():
    assert len(subtitles(text="Dr. Lee loves it, e.g. at 5 p.m. daily.")) == 1


def test_markup_stays_text():
    typed = r"<i>1 --> 2</i> {\an8} &amp; a\Nb"
    (cue,) = subtitles(text=typed)
    assert cue.plaintext.replace(WORD_JOINER, "").count("<i>1 --> 2</i>") == 1
    assert cue.text.replace(WORD_JOINER, "") == typed


def test_phrases_are_even_and_lose_no_word():
    words = [
        Cue(n, n + 1, w)
        for n, w in enumerate(["one", "two", "six", "ten", "ace", "big", "end,", "so"])
    ]
    assert [len(phrase) for phrase in phrases(words, 20)] == [4, 3, 1]
    assert spaced(["\u65b0\u4f5c", "\u3067\u3059", "OK", "go"]) == "\u65b0\u4f5c\u3067\u3059 OK go"
