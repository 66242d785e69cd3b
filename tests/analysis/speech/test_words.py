"""The steps around Whisper, which need no model."""

import numpy as np
import pytest

from promovid.analysis.speech import timing
from promovid.analysis.speech.lines import grouped
from promovid.analysis.speech.script import place
from promovid.analysis.speech.voice import STEP, VOICE_RATE
from promovid.analysis.speech.whisper import WINDOW_SECONDS, Rough, _with_punctuation
from promovid.analysis.speech.windows import samples_of, skipped_windows, voiced_windows
from promovid.cue import Cue


def voiced(seconds, *spans):
    times = np.arange(0, seconds, STEP / VOICE_RATE)
    return np.any([(start <= times) & (times < end) for start, end in spans], axis=0) * 1.0


def test_scattered_speech_shares_a_window_and_keeps_its_times():
    (window,) = voiced_windows(voiced(600, (10, 12), (500, 503)), origin=100)
    assert window.in_track((0.32, 1.32)) == pytest.approx((110, 111), abs=0.04)
    start, end = window.in_track((2.5, 3.5))  # across the join
    assert 599 < start < end < 601


def test_unbroken_talk_is_cut_in_its_lull_and_loses_no_sample():
    windows = voiced_windows(voiced(80, (0, 22), (22.2, 80)), origin=0)
    assert windows[0].seconds == pytest.approx(22.1, abs=0.1)
    assert max(window.seconds for window in windows) <= WINDOW_SECONDS
    track = np.arange(80 * VOICE_RATE, dtype=np.float32)
    assert np.array_equal(np.concatenate([*samples_of(windows, np.array_split(track, 37))]), track)


def test_only_a_voice_without_words_is_heard_again():
    (window,) = skipped_windows(voiced(20, (2, 4), (8, 10)), 0, [(2.1, 3), (3, 3.8)])
    assert window.in_track((0, window.seconds)) == pytest.approx((7.7, 10.3), abs=0.1)


def test_words_are_moved_out_of_a_pause(monkeypatch):
    monkeypatch.setattr(timing, "find_pauses", lambda samples: [(1.0, 2.0)])
    rough = [Rough(0.3, 0.5, 0.7), Rough(1.1, 1.2, 2.1), Rough(2.2, 2.4, 2.6)]
    assert timing.refined(rough, np.zeros(3 * VOICE_RATE)) == [(0.3, 1), (2, 2.1), (2.2, 2.6)]


def test_lines_end_at_sentences_and_long_pauses():
    texts = ["Dr.", "Lee", "paid", "$59.90.", "Then...", "she", "left", "again"]
    words = [Cue(n + 9 * (n == 7), n + 9 * (n == 7) + 0.9, text) for n, text in enumerate(texts)]
    lines = [" ".join(word.text for word in line) for line in grouped(words)]
    assert lines == ["Dr. Lee paid $59.90.", "Then... she left", "again"]


def test_talk_without_punctuation_is_still_parted():
    assert [len(line) for line in grouped([Cue(n, n + 1, "and") for n in range(40)])] == [10] * 4


def test_a_bare_sign_is_no_word():
    assert _with_punctuation([" «", " Oui", " ?", " $59.90"]) == [" « Oui ?", " $59.90"]


def test_unheard_words_stay_with_their_sentence():
    heard = [["Take", "one.", "Only", "fifty", "dollars"], ["it", "today."]]
    placed = place(["Only", "$50", "each.", "Buy", "it", "today."], heard)
    assert [word.text for word in placed if not word.is_known] == ["Take", "one."]
    assert [word.window for word in placed if word.is_known] == [0, 0, 0, 1, 1, 1]
