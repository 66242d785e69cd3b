import numpy as np
import pytest

from promovid.analysis.music.features import analyse_music, describe_music
from promovid.values import builtin_music
from tests.generated_music import RATE, band, chimes, clicks, f_measure, noise, offsets, silence


@pytest.mark.parametrize("bpm", [48, 60, 97, 128, 174, 200])
def test_clicks_are_found_without_bias(bpm):
    track = clicks(12, bpm=bpm)
    music = describe_music(track.samples)
    assert music.beats == pytest.approx(track.beats, abs=0.002)
    assert music.tempo == pytest.approx(bpm, rel=0.002)


@pytest.mark.parametrize(
    "style",
    [
        {"bpm": 76},
        {"bpm": 150},
        {"bpm": 112, "swing": 2 / 3, "off_beat": 0.8},
        {"bpm": 100, "off_beat": 1.0},
        {"bpm": 152, "off_beat": 1.0},
        {"bpm": 96, "end_bpm": 126},
        {"bpm": 132, "beats_per_bar": 3},
        {"bpm": 120, "first_beat": 0.0},
    ],
    ids=str,
)
def test_beats_and_bars_of_a_band(style):
    track = band(20, **style)
    music = describe_music(track.samples)
    assert f_measure(music.beats, track.beats) > 0.97
    assert np.abs(offsets(music.beats, track.beats)).mean() < 0.003
    assert f_measure(music.bar_starts, track.bar_starts) > 0.9


def test_follows_a_sudden_change_of_tempo():
    track = band(14, bpm=100).then(band(14, bpm=135))
    assert f_measure(describe_music(track.samples).beats, track.beats) > 0.93


def test_a_gliding_tempo_is_not_straightened():
    track = band(20, bpm=105, end_bpm=125)
    assert describe_music(track.samples).beats == pytest.approx(track.beats, abs=0.003)


def test_a_stray_attack_does_not_move_a_steady_beat():
    track = band(12)
    samples = track.samples.copy()
    for time in track.beats[3::5] - 0.022:
        samples[round(time * RATE) :][:200] += noise(1, level=0.3).samples[:200]
    assert describe_music(samples).beats == pytest.approx(track.beats, abs=0.003)


def test_a_section_of_loud_off_beats_does_not_turn_the_beat_around():
    track = band(36)
    hiss = noise(36, level=0.4)
    time = np.arange(len(hiss.samples)) / RATE
    bursts = np.exp(-(time % 0.5) / 0.03) * (time > 12) * (time < 26)
    music = describe_music((track.samples + hiss.samples * bursts).astype(np.float32))
    assert f_measure(music.beats, track.beats) > 0.97


def test_legato_notes_have_a_pulse():
    rng = np.random.default_rng(0)
    notes = 64 + np.cumsum(rng.choice([-2, -1, 1, 2], 30))
    phase = 2 * np.pi * np.cumsum(np.repeat(440 * 2 ** ((notes - 69) / 12), RATE // 2)) / RATE
    tune = sum(np.sin(n * phase) / n for n in range(1, 6)) / 8
    swells = np.interp(np.arange(len(tune)) / RATE, [0, 0.5, 0.52, 14, 14.5], [0, 0, 1, 1, 1])
    music = describe_music((tune * swells + noise(15, slope=2, level=0.01).samples).astype("f"))
    assert f_measure(music.beats, np.arange(1, 30) / 2) > 0.9


@pytest.mark.parametrize(
    ("name", "bpm", "bars"),
    [("bright", 120, 32), ("drive", 128, 32), ("warm", 96, 24), ("calm", 84, 20)],
)
def test_the_built_in_tracks_are_exact_from_first_beat_to_final_chord(name, bpm, bars):
    music = analyse_music(builtin_music()[name])
    beats = np.arange(4 * bars + 1) * 60 / bpm
    assert music.beats == pytest.approx(beats, abs=0.002)
    assert music.bar_starts == pytest.approx(beats[::4], abs=0.002)


def test_a_real_track_keeps_one_phase_through_its_sections(shared_media):
    bars = analyse_music(shared_media / "music" / "war_of_freedom.ogg").bar_starts
    assert np.diff(bars[bars > 15]) == pytest.approx(4 * 60 / 140, abs=0.03)


def test_bars_are_found_after_an_upbeat():
    track = band(20)
    music = describe_music(track.samples[RATE:])
    assert f_measure(music.bar_starts + 1, track.bar_starts[1:]) == 1


def test_a_quiet_recording_has_the_same_beats():
    track = band(12)
    assert describe_music(track.samples / 300).beats == pytest.approx(track.beats, abs=0.003)


@pytest.mark.parametrize(
    "make",
    [
        lambda: silence(10).samples,
        lambda: noise(4).samples,
        lambda: noise(20, slope=1).samples,
        lambda: noise(20, slope=2).samples,
        lambda: chimes(20).samples,
        lambda: np.sin(np.arange(10 * RATE) * 2 * np.pi * 443 / RATE).astype(np.float32),
    ],
    ids=["silence", "white", "pink", "brown", "random notes", "held tone"],
)
def test_no_beats_without_a_pulse(make):
    music = describe_music(make())
    assert (music.tempo, len(music.beats), len(music.bar_starts)) == (None, 0, 0)


def test_no_beats_in_a_silent_intro_gap_or_tail():
    track = silence(3).then(band(10)).then(silence(3)).then(band(10)).then(silence(3))
    assert describe_music(track.samples).beats == pytest.approx(track.beats, abs=0.003)


def test_no_beats_in_noise_around_the_music():
    hiss = noise(8, slope=1, level=0.03)
    track = hiss.then(band(12)).then(hiss)
    assert f_measure(describe_music(track.samples).beats, track.beats) > 0.97


def test_bpm_overrides_the_estimate():
    track = clicks(12, bpm=140)
    music = describe_music(track.samples, bpm=70)
    assert music.tempo == 70
    assert music.beats == pytest.approx(track.beats[::2], abs=0.003)


def test_bpm_gives_silence_no_beats():
    assert describe_music(silence(5).samples, bpm=120).tempo is None
