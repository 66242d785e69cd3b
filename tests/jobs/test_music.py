"""Which track is taken from a product's folder."""

import json
import shutil
from pathlib import Path

import av
import numpy as np
import pytest

from promovid.errors import InputError
from promovid.formats.settings import Settings
from promovid.jobs.music import music_path
from promovid.values import builtin_music
from tests.commands import promovid
from tests.generated_music import RATE, Track, band, chimes, noise, silence
from tests.generated_speech import talk

PHOTO = Path(__file__).parents[2] / "sample_assets" / "dress" / "01_front.jpg"
PRESETS_TRACK = builtin_music()["calm-2"]


def chosen(*tracks):
    return music_path(Settings(default_music=PRESETS_TRACK), tracks)


def mixed(voice, background, decibels):
    gain = voice.samples.std() / background.samples.std() * 10 ** (-decibels / 20)
    samples = voice.samples + gain * background.samples
    return Track(0.5 * samples / np.abs(samples).max(), np.empty(0), np.empty(0))


def planned(folder, *options):
    result = promovid("plan", folder, "-o", folder.parent / "plan.json", "--force", *options)
    assert result.code == 0, result.err
    plan = json.loads((folder.parent / "plan.json").read_text(encoding="utf-8"))
    return Path(plan["music"]["source"]).name, result.err


def test_a_voice_note_is_the_soundtrack_only_when_named(tmp_path):
    (notes := tmp_path / "dress" / "notes").mkdir(parents=True)
    shutil.copy(PHOTO, notes.parent)
    memo = talk(16).write(notes / "memo.wav")
    name, said = planned(notes.parent)
    assert "memo" not in name
    assert "memo.wav: sounds like speech" in said and "--music" in said

    band(16).write(notes.parent / "theme.wav")
    name, said = planned(notes.parent)
    assert name == "theme.wav"
    assert "theme.wav: is used as the music" in said

    assert planned(notes.parent, "--music", memo)[0] == "memo.wav"


@pytest.mark.parametrize(
    ("make", "heard"),
    [
        (lambda: talk(5, pitch=210), "speech"),
        (lambda: talk(8).shaped([0, 8], [0.01, 0.01]), "speech"),
        (lambda: mixed(talk(8), noise(8, slope=1), 10), "speech"),
        (lambda: mixed(talk(10), band(10), 15), "speech"),
        (lambda: mixed(silence(6).then(talk(3)).then(silence(6)), band(15), 15), "speech"),
        (lambda: band(90).then(talk(20)), "speech"),
        (lambda: noise(8, slope=1), "noise"),
        (lambda: silence(3).then(band(2)).then(silence(3)), "a brief sound"),
        (lambda: silence(8), "silence"),
    ],
)
def test_what_is_not_music_is_passed_over(tmp_path, caplog, make, heard):
    assert chosen(make().write(tmp_path / "sound.wav")) == PRESETS_TRACK
    assert f"sound.wav: sounds like {heard}," in caplog.text


def test_a_phones_note_is_passed_over(tmp_path):
    frame = av.AudioFrame.from_ndarray(talk(6).samples[None], "flt", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(str(tmp_path / "note.opus"), "w") as file:
        stream = file.add_stream("libopus", 16_000, layout="mono", bit_rate=12_000)
        file.mux([*stream.encode(frame), *stream.encode()])
    assert chosen(tmp_path / "note.opus") == PRESETS_TRACK


def test_music_is_taken_with_or_without_a_pulse(tmp_path):
    tracks = [band(8).write(tmp_path / "band.wav"), chimes(10).write(tmp_path / "chimes.wav")]
    for track in (*tracks, builtin_music()["drive"]):
        assert chosen(track) == track
    with pytest.raises(InputError, match=r"several tracks \(band.wav, chimes.wav\)"):
        chosen(talk(5).write(tmp_path / "memo.wav"), *tracks)


def test_real_dialogue_is_passed_over_for_a_real_song(shared_media):
    song = shared_media / "music" / "lets_go_fishin.ogg"
    assert chosen(shared_media / "films" / "elephants_dream_dialogue.mp4", song) == song
