import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

from promovid.errors import InputError
from promovid.media.audio import RATE
from promovid.voice import speaker
from promovid.voice.speaker import speak

VOICE = "en_US-kristin-medium"
TEXT = "Only $59.90 🔥 for a shirt. New"


def level_db(utterance, start, end):
    part = utterance.samples[round(start * RATE) : round(end * RATE)]
    return 10 * np.log10(np.mean(part**2) / np.mean(utterance.samples**2) + 1e-12)


def hiss_share(utterance, start, end):
    part = utterance.samples[round(start * RATE) : round(end * RATE)]
    power = np.abs(np.fft.rfft(part * np.hanning(len(part)))) ** 2
    return power[np.fft.rfftfreq(len(part), 1 / RATE) > 2000].sum() / power.sum()


def test_each_typed_word_has_its_time():
    said = speak(TEXT, VOICE)
    assert said.samples.dtype == np.float32 and said.samples.ndim == 1
    assert [word.text for word in said.words] == TEXT.split()
    assert all(a.start <= a.end <= b.start for a, b in pairwise(said.words))
    _, price, emoji, _, article, shirt, new = said.words
    assert price.end - price.start > 1 and emoji.start == emoji.end and article.start < article.end
    assert hiss_share(said, shirt.start - 0.08, shirt.start - 0.04) < 0.2  # still the vowel
    assert hiss_share(said, shirt.start + 0.03, shirt.start + 0.07) > 0.8  # the "sh"
    assert level_db(said, shirt.end, new.start) < -30 < level_db(said, new.start, new.start + 0.05)


def test_the_ends_hold_a_little_silence_and_no_more():
    said = speak(TEXT, VOICE)
    assert said.words[0].start == pytest.approx(0.03, abs=0.002)
    assert said.seconds - said.words[-1].end == pytest.approx(0.03, abs=0.002)
    assert level_db(said, 0, 0.03) < -30 < level_db(said, 0.03, 0.1)
    assert level_db(said, said.seconds - 0.03, said.seconds) < -30


def test_pace_is_exact():
    ratio = speak(TEXT, VOICE).seconds / speak(TEXT, VOICE, pace=1.15).seconds
    assert ratio == pytest.approx(1.15, rel=0.02)


def test_the_samples_are_the_same_from_the_cache_and_from_any_thread(monkeypatch):
    first = speak("Shop now.", VOICE)
    again = [speak("Shop now.", VOICE.upper())]
    monkeypatch.setattr(speaker, "cached", lambda kind, key, compute: compute())
    with ThreadPoolExecutor() as pool:
        again += pool.map(lambda text: speak(text, VOICE), ["New.", "Shop now.", "Shop now."])
    del again[1]
    for other in again:
        assert np.array_equal(other.samples, first.samples) and other.words == first.words


@pytest.mark.parametrize("text", ["", "🔥 👍🏽", "... !", "[[]] \udcff"])
def test_nothing_to_say_gives_no_samples(text):
    said = speak(text, VOICE)
    assert said.seconds == 0 and len(said.words) == len(text.split())


def test_brackets_are_no_phonemes():
    assert np.array_equal(speak("Shop [[now]]", VOICE).samples, speak("Shop now", VOICE).samples)


def test_another_script_and_an_impossible_pace_are_refused():
    with pytest.raises(InputError, match=r"cannot read 'こんにちは'.*Japanese"):
        speak("Say こんにちは", VOICE)
    with pytest.raises(InputError, match="pace"):
        speak("New.", VOICE, pace=0)


def test_importing_loads_neither_piper_nor_a_runtime():
    code = "import sys, promovid.voice.speaker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"piper_tts", "onnx", "onnxruntime", "scipy", "huggingface_hub"} & set(loaded)
