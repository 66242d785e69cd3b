"""Whisper itself, on synthetic speech. Each window costs about a second, so there are few."""

import os
import shutil
import subprocess
import sys

import av
import numpy as np
import pytest
from scipy.io import wavfile

import promovid as api
from promovid.analysis.speech import transcript, whisper, windows
from promovid.analysis.speech.transcript import align, transcribe
from promovid.media.channels import centre_foremost
from promovid.models import folder, prepare
from promovid.models.registry import WHISPER
from promovid.values import builtin_music
from tests.commands import promovid
from tests.generated_music import noise, silence
from tests.generated_video import blank, write_video

RATE = 16_000
LINES = {2.0: "Open the door.", 4.5: "This jacket is warm.", 41.0: "We leave in the morning."}
TOLERANCE = 0.15
WITHOUT_TORCH = """
import sys
sys.modules["torch"] = sys.modules["transformers"] = None
from promovid.models import runtime, whisper
print(runtime.whisper().model.is_multilingual)
"""


def ffmpeg(*arguments):
    return subprocess.check_output(["ffmpeg", "-v", "error", *map(str, arguments)])


def say(text):
    """Without silence at either end."""
    raw = ffmpeg("-f", "lavfi", "-i", f"flite=text='{text}':voice=rms", "-f", "f32le", "-")
    samples = np.frombuffer(raw, np.float32)
    first, last = np.flatnonzero(np.abs(samples) > 0.02)[[0, -1]]
    return samples[first:last]


@pytest.fixture(scope="module")
def spoken():
    if not shutil.which("ffmpeg") or b" flite " not in ffmpeg("-filters"):
        pytest.skip("needs ffmpeg with flite, to make synthetic speech")
    return {start: say(text) for start, text in LINES.items()}


@pytest.fixture(scope="module")
def spans(spoken):
    return np.array([(start, start + len(samples) / RATE) for start, samples in spoken.items()])


@pytest.fixture(scope="module")
def recording(spoken, tmp_path_factory):
    samples = np.random.default_rng(0).normal(0, 0.001, 45 * RATE).astype(np.float32)
    for start, line in spoken.items():
        samples[int(start * RATE) :][: len(line)] += line
    wavfile.write(path := tmp_path_factory.mktemp("speech") / "talk.wav", RATE, samples)
    return path


def test_lines_are_found_on_time_and_only_once(recording, spans, monkeypatch):
    lines = promovid("segment", recording, "--speech", "--json").json["lines"]
    assert [line["text"].rstrip(".,") for line in lines] == [t[:-1] for t in LINES.values()]
    found = np.array([(line["start"], line["end"]) for line in lines])
    assert found == pytest.approx(spans, abs=TOLERANCE)
    assert [word["text"] for word in lines[0]["words"]] == lines[0]["text"].split()

    monkeypatch.delattr(transcript, "Hearing")
    assert api.segment(recording, speech=True).lines[0].words[0].start == lines[0]["start"]
    table = promovid("segment", recording, "--speech").out
    assert "3 spoken lines" in table and lines[2]["text"] in table


def test_known_words_keep_their_spelling_and_clear_of_other_speech(recording, spans):
    text = "- THIS jackit\nis <warm> \N{FIRE}"
    words = align(recording, (1, 9), text)
    assert [word.text for word in words] == text.split()
    assert (words[0].start, words[-2].end) == pytest.approx(spans[1], abs=TOLERANCE)
    assert np.diff([time for word in words for time in word[:2]]).min() >= 0


def test_a_script_is_followed_across_windows(recording, spans, monkeypatch):
    monkeypatch.setattr(windows, "WINDOW_STEPS", 170)
    words = align(recording, (0, 45), " ".join(LINES.values()))
    assert [words[n].start for n in (0, 3, 7)] == pytest.approx(spans[:, 0], abs=TOLERANCE)


def test_words_after_the_sound_has_ended_share_their_span(recording):
    assert align(recording, (60, 62), "a b") == ((60, 61, "a"), (61, 62, "b"))
    assert align(recording, (0, 5), " ") == ()


def test_the_chosen_track_of_a_film_is_heard(recording, spans, tmp_path):
    film = tmp_path / "film.mkv"
    ffmpeg(
        *("-i", write_video(tmp_path / "mute.mp4", blank(5)), "-i", recording),
        *("-f", "lavfi", "-i", "anoisesrc=r=16000:a=0.02:d=8:seed=1", "-filter_complex"),
        "[1][2]amerge,pan=5.1|FC=c0|FL=c1|FR=c1[surround]",
        *("-map", "0", "-map", "2", "-map", "[surround]", "-c:v", "copy", "-c:a", "flac", film),
    )
    (line,) = transcribe(film, track="1", span=(4, 8))
    assert "jacket" in line.text and line.start == pytest.approx(spans[1, 0], abs=TOLERANCE)
    assert promovid("segment", film, "--speech", "--json").json == {"lines": []}
    assert "one of: 0" in promovid("segment", film, "--speech", "--audio-track", "2").err


def test_dialogue_favours_the_centre():
    frame = av.AudioFrame.from_ndarray(np.eye(6, dtype=np.float32), "fltp", "5.1")
    frame.sample_rate = RATE
    gains = centre_foremost(frame, None).to_ndarray().sum(axis=0)
    assert gains[2] > 4 * np.delete(gains, 2).max() > 0


def test_without_a_voice_whisper_is_not_even_opened(tmp_path, monkeypatch):
    monkeypatch.delattr(whisper, "whisper")
    silence(3).then(noise(5)).write(tmp_path / "noise.wav")
    assert transcribe(tmp_path / "noise.wav") == ()
    assert transcribe(builtin_music()["calm"], span=(0, 15)) == ()


def test_nothing_is_invented_when_the_detector_is_wrong():
    samples = np.random.default_rng(0).normal(0, 0.1, 2 * RATE).astype(np.float32)
    assert whisper.Hearing(samples).words() == []


def test_the_prepared_model_opens_offline_without_torch():
    prepare(WHISPER)
    environment = os.environ | {"PROMOVID_MODELS": str(folder()), "HF_HUB_OFFLINE": "1"}
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_TORCH], env=environment)
    assert printed.split() == [b"True"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--speech"], "has no sound"),
        (["--speech", "--bpm", "90"], "bpm: is not a setting of 'promovid segment --speech'"),
        (["--speech", "--sheet", "shots.png"], "Give one"),
        (["--audio-track", "1"], "is only for 'promovid segment --speech'"),
    ],
)
def test_what_cannot_be_done_is_an_error(options, message, tmp_path):
    result = promovid("segment", write_video(tmp_path / "mute.mp4", blank(5)), *options)
    assert (result.code, message in result.err) == (2, True), result.err
