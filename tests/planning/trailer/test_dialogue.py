"""Lines from planted voices and merits. No model is run."""

import numpy as np
import pytest

from promovid.analysis.speech.lines import with_breaks
from promovid.analysis.speech.sampling import promising
from promovid.analysis.speech.survey import STEP_SECONDS, VoiceSurvey
from promovid.cue import Cue
from promovid.planning.trailer.dialogue import ROLES, Candidate, Dialogue, line_at, spine
from promovid.planning.trailer.merits import appraised
from promovid.planning.trailer.quotable import Quotable, from_subtitles, from_transcript
from promovid.planning.trailer.rules import Bounds

BOUNDS = Bounds(1000, 850)


def voices(*spans, chance=0.99, background_db=-50, seconds=30):
    times = (np.arange(seconds / STEP_SECONDS) + 0.5) * STEP_SECONDS
    is_voiced = sum(((a <= times) & (times < b) for a, b in spans), np.zeros(len(times))) > 0
    return VoiceSurvey(np.where(is_voiced, chance, 0.01), np.where(is_voiced, -20, background_db))


def dialogue(*lines):
    """Each line is its start, its seconds, its text and its best role."""
    texts = [text for _, _, text, _ in lines]
    return Dialogue(
        candidates=[
            Candidate(
                Cue(start, start + seconds, text),
                {role: float(role == best) for role in ROLES},
                np.eye(len(texts))[texts.index(text)],
            )
            for start, seconds, text, best in lines
        ]
    )


def told(found, seconds, bounds=BOUNDS, variant=0):
    lines = spine(found, seconds=seconds, bounds=bounds, variant=variant)
    return [line.cue.text for line in lines]


STORY = dialogue(
    (50, 1, "Hit it.", "closing"),
    (100, 3, "We lose.", "stakes"),
    (200, 3, "Long ago.", "premise"),
    (300, 3, "We lose.", "stakes"),
    (400, 3, "They near.", "stakes"),
    (500, 3, "Tea?", None),
    (900, 3, "He did it.", "stakes"),
)


def test_a_spine_tells_the_story_in_order_without_repeats_or_spoilers():
    assert told(STORY, 10) == ["Long ago.", "We lose.", "They near.", "Hit it."]
    assert "They near." not in told(STORY, 30, Bounds(1000, 850, excluded=((402, 410),)))
    assert sorted(told(STORY, 30)) == ["Hit it.", "Long ago.", "Tea?", "They near.", "We lose."]


@pytest.mark.parametrize("seconds", [0, 1, 3, 4, 6, 7, 9, 12])
def test_a_spine_keeps_to_its_time_and_closes_only_a_whole_story(seconds):
    lines = spine(STORY, seconds=seconds, bounds=BOUNDS, variant=0)
    assert seconds - 3 < sum(cue.end - cue.start for cue, _ in lines) <= 1.15 * seconds
    assert any(role == "closing" for _, role in lines) == (len(lines) >= 3)


def test_three_long_lines_are_all_heard_and_variants_differ():
    long = dialogue(*((100 * n, 4, f"Line {n}.", "stakes") for n in range(6)))
    assert len(told(long, 9)) == 3
    assert not set(told(long, 12)) & set(told(long, 12, variant=1))


def test_the_line_at_a_moment_or_in_a_range():
    said = [Cue(10, 12, "One."), Cue(13, 17, "Two.")]
    found = [line_at(Dialogue(said=said), span) for span in [(12.1, 12.1), (11, 16), (20, 21)]]
    assert found == [*said, None]


def test_loose_subtitles_that_touch_are_parted_at_the_pause():
    cues = [Cue(9.5, 12.6, "Where is the key?"), Cue(12.6, 15.5, "I gave it away.")]
    lines = from_subtitles(cues, voices((10, 12), (12.3, 14))).lines
    np.testing.assert_allclose(
        [line.cue[:2] for line in lines], [(9.5, 12), (12.3, 15.5)], atol=0.1
    )


def test_sentences_with_no_pause_between_them_are_one_line_or_none():
    cues = [Cue(10, 11.5, "Where is the key?"), Cue(11.5, 13, "I gave it away.")]
    (line,) = from_subtitles(cues, voices((10, 13))).lines
    assert line.cue.text == "Where is the key? I gave it away."
    assert from_subtitles(cues, voices((10, 20))).lines == []


@pytest.mark.parametrize("heard", [voices(), voices((10.5, 11.5), background_db=-24)])
def test_a_subtitle_keeps_its_times_where_its_voice_is_faint(heard):
    cue = Cue(10, 12, "Where is the key?")
    assert [line.cue for line in from_subtitles([cue], heard).lines] == [cue]


@pytest.mark.parametrize(
    ("text", "confidence", "sound", "is_line"),
    [
        ("We leave in the morning.", 0.9, {}, True),
        ("We leave in the morning.", 0.4, {}, False),
        ("We leave in the morning.", 0.9, {"chance": 0.7}, False),
        ("We leave in the morning.", 0.9, {"background_db": -23}, False),
        ("We leave in the morning", 0.9, {}, False),
        ("I only wanted to, um.", 0.9, {}, False),
        ("For a hundred years.", 0.9, {}, False),
        ("Thanks for watching!", 0.9, {}, False),
        ("Oh, yeah.", 0.9, {}, False),
    ],
)
def test_what_whisper_hears_must_be_a_clear_whole_sentence(text, confidence, sound, is_line):
    found = from_transcript({Cue(10, 12, text): confidence}, voices((10, 12), **sound))
    assert bool(found.lines) == is_line


def test_a_sentence_that_breaks_off_is_not_run_into_the_next():
    words = [Cue(0, 1, " Ask"), Cue(1, 2, " Ann"), Cue(2.5, 3, " I"), Cue(3.5, 4, " Sorry.")]
    assert "".join(word.text for word in with_breaks(words)) == " Ask Ann I... Sorry."


def test_doubtful_voices_alone_are_not_speech():
    assert voices((10, 12), chance=0.9).utterances == []
    found = voices((10, 12), (12.3, 13), (20, 21)).utterances
    np.testing.assert_allclose(found, [(10, 13), (20, 21)], atol=0.04)


def test_a_bounded_amount_is_heard_from_across_the_film():
    heard = voices(*((start, start + 2) for start in range(0, 600, 4)), seconds=600)
    chosen = promising(heard, heard.utterances, windows=2)
    assert 30 < sum(end - start for start, end in chosen) < 60
    assert {start // 60 for start, _ in chosen} == set(range(10))


def test_another_language_goes_by_form_clarity_and_the_synopsis():
    texts = ["Der Drache wohnt im Berg.", "Die Suppe steht am Herd.", "Mein Fahrrad ist kaputt."]
    lines = [Quotable(Cue(10 * n, 10 * n + 2, t), 0.8 - n / 10) for n, t in enumerate(texts)]

    def best(*synopsis):
        found = appraised(lines, pytest.fail, talk=[], story_seconds=1000, synopsis=synopsis)
        return max(found, key=lambda line: line.merits["stakes"]).cue.text

    assert (best(), best("Ein Junge sucht sein Fahrrad.")) == (texts[0], texts[2])
