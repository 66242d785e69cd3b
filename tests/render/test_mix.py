import tempfile
import tracemalloc

import av
import numpy as np
import pytest

from promovid.checks.report import check
from promovid.errors import InputError, PromovidError
from promovid.media.audio import RATE
from promovid.render.video import render_plan
from tests.commands import promovid
from tests.generated_music import RATE as TRACK_RATE
from tests.generated_music import Track, band, clicks
from tests.generated_plans import clip, plan_of
from tests.measure import onsets


def hear(folder, *clips, **more):
    """The left channel of the rendered file. A frame is 0.04 s."""
    render_plan(plan_of(*clips, size=(16, 16), fps=25, **more), folder / "out.mp4")
    with av.open(folder / "out.mp4") as mp4:
        return np.concatenate([frame.to_ndarray()[0] for frame in mp4.decode(audio=0)])


def write_tone(path, hertz, level, seconds=2.0):
    samples = level * np.sin(2 * np.pi * hertz * np.arange(seconds * TRACK_RATE) / TRACK_RATE)
    return Track(samples, (), ()).write(path)


def level_db(sound, hertz, start, end):
    part = sound[round(start * RATE) : round(end * RATE)]
    turning = np.exp(2j * np.pi * hertz * np.arange(len(part)) / RATE)
    return 20 * np.log10(2 * abs(part @ turning) / len(part))


@pytest.mark.parametrize("frames", [2, 9, 25])
def test_level_db_holds_however_short_the_sound(tmp_path, frames):
    music = {"source": write_tone(tmp_path / "music.wav", 500, 0.1)}
    beep = write_tone(tmp_path / "beep.wav", 700, 0.9)
    sounds = [{"source": beep, "start_frame": 25, "frames": frames, "level_db": -6}]
    heard = hear(tmp_path, clip(50, sounds=sounds), music=music)
    beep_db, music_db = (level_db(heard, hertz, 1.02, 1.06) for hertz in (700, 500))
    assert beep_db - music_db == pytest.approx(-6, abs=0.5)


@pytest.mark.parametrize("level", [0.01, 0.9])
def test_a_video_of_a_few_frames_is_brought_to_loudness(tmp_path, level):
    music = {"source": write_tone(tmp_path / "music.wav", 1000, level)}
    heard = hear(tmp_path, clip(9), music=music)
    # A 1 kHz tone in both channels has the loudness of its peak level (BS.1770).
    assert level_db(heard, 1000, 0.1, 0.3) == pytest.approx(-14, abs=0.6)
    rules = " ".join(rule.found for rule in check(tmp_path / "out.mp4").rules)
    assert "-14." in rules or "-13." in rules


def test_a_short_videos_music_sets_the_level_of_its_sounds(tmp_path):
    music = {"source": write_tone(tmp_path / "music.wav", 500, 0.02)}
    beep = write_tone(tmp_path / "beep.wav", 700, 0.3)
    sounds = [{"source": beep, "start_frame": 0, "frames": 8, "level_db": -6}]
    heard = hear(tmp_path, clip(8, sounds=sounds), music=music)
    beep_db, music_db = (level_db(heard, hertz, 0.1, 0.2) for hertz in (700, 500))
    assert beep_db - music_db == pytest.approx(-6, abs=0.5)


def levels_at(heard, hertz, times):
    """Relative to the first of the times."""
    levels = np.array([level_db(heard, hertz, time - 0.02, time + 0.02) for time in times])
    return levels[1:] - levels[0]


def spoken(folder, start_frame, frames=25, role="speech"):
    source = write_tone(folder / "voice.wav", 1500, 0.1, seconds=4)
    timing = {"start_frame": start_frame, "frames": frames}
    return {"source": source, "role": role, "level_db": 0, **timing}


@pytest.mark.parametrize(
    ("given", "depth"), [({}, -12), ({"duck_db": -20}, -20), ({"duck_db": 0}, 0)]
)
def test_music_sinks_under_speech_and_stays_down_between_close_lines(tmp_path, given, depth):
    music = {"source": write_tone(tmp_path / "music.wav", 500, 0.1, seconds=9), **given}
    lines = [spoken(tmp_path, start) for start in (-25, 25, 100)]  # from 1, 3 and 6 s
    heard = hear(tmp_path, clip(50), clip(150, sounds=lines), music=music)
    shares = {0.7: 0, 0.875: 0.5, 1.05: 1, 2.5: 1, 3.95: 1, 4.25: 0.5, 5: 0, 6.5: 1, 7.7: 0}
    wanted = depth * np.array(list(shares.values()))
    assert levels_at(heard, 500, [0.3, *shares]) == pytest.approx(wanted, abs=0.4)
    # A tone at 1.5 kHz counts as about 2 dB louder than one at 500 Hz (BS.1770).
    voice_db = level_db(heard, 1500, 1.2, 1.8) - level_db(heard, 500, 0.2, 0.6)
    assert voice_db == pytest.approx(-2, abs=0.5)


def test_a_line_within_a_longer_one_does_not_end_the_ducking(tmp_path):
    music = {"source": write_tone(tmp_path / "music.wav", 500, 0.1, seconds=5)}
    lines = [spoken(tmp_path, 25, 75), spoken(tmp_path, 30, 5)]
    heard = hear(tmp_path, clip(110, sounds=lines), music=music)
    assert levels_at(heard, 500, [0.3, 3.8]) == pytest.approx([-12], abs=0.4)


@pytest.mark.parametrize(
    ("under", "over", "depth"),
    [("music", "speech", -12), ("film", "speech", 0), ("music", "film", 0), ("music", "effect", 0)],
)
def test_only_speech_ducks_and_only_music_is_ducked(tmp_path, under, over, depth):
    bed = {"source": write_tone(tmp_path / "bed.wav", 500, 0.1), "role": under}
    heard = hear(tmp_path, clip(15), clip(50, sounds=[bed, spoken(tmp_path, 25, role=over)]))
    assert levels_at(heard, 500, [0.9, 1.75]) == pytest.approx([depth], abs=0.4)


def test_a_sound_is_cut_off_at_the_videos_start_and_outlasts_its_clip(tmp_path):
    track = clicks(4, first_beat=0.25).write(tmp_path / "clicks.wav")
    sound = {"source": track, "source_start": 0.1, "start_frame": -15, "frames": 50}
    heard = hear(tmp_path, clip(5), clip(5, sounds=[sound]), clip(65))
    assert onsets(heard, RATE) == pytest.approx([0.25, 0.75, 1.25], abs=0.002)


def test_the_gain_of_a_sound_that_is_cut_off_keeps_its_time(tmp_path):
    sound = spoken(tmp_path, -25, 75) | {"gain_db": [[1.4, 0], [1.6, -10]]}
    heard = hear(tmp_path, clip(50, sounds=[sound]))
    assert levels_at(heard, 1500, [0.2, 0.5, 1]) == pytest.approx([-5, -10], abs=0.4)


def test_passages_cross_at_equal_power(tmp_path):
    first, second = (write_tone(tmp_path / f"{n}.wav", n, 0.1, seconds=4) for n in (500, 700))
    passages = [{"at": 1.5, "start": 1, "source": second, "crossfade": 1}]
    heard = hear(tmp_path, clip(75), music={"source": first, "passages": passages})
    assert levels_at(heard, 500, [0.5, 1.25, 1.5, 1.75]) == pytest.approx([-0.7, -3, -8.3], abs=0.3)
    assert levels_at(heard, 700, [2.5, 1.75, 1.5, 1.25]) == pytest.approx([-0.7, -3, -8.3], abs=0.3)
    assert max(*levels_at(heard, 500, [0.5, 2.1]), *levels_at(heard, 700, [2.5, 0.9])) < -40


@pytest.mark.parametrize("crossfade", [0, 0.02, 0.2])
def test_a_passage_is_at_its_start_when_it_takes_over(tmp_path, crossfade):
    track = clicks(4, first_beat=0.25).write(tmp_path / "clicks.wav")
    passages = [{"at": 1, "start": 0.05, "crossfade": crossfade}]
    heard = hear(tmp_path, clip(50), music={"source": track, "passages": passages})
    assert onsets(heard, RATE) == pytest.approx([0.25, 0.75, 1.2, 1.7], abs=0.002)


def test_a_passage_beyond_its_track_is_refused(tmp_path):
    music = {
        "source": write_tone(tmp_path / "a.wav", 500, 0.1),
        "passages": [{"at": 1, "start": 9}],
    }
    with pytest.raises(InputError, match=r"a\.wav: ends before 9 s"):
        hear(tmp_path, clip(50), music=music)


@pytest.fixture
def spilling(monkeypatch, tmp_path):
    """Makes a few seconds count as long sound. Gives the folder for temporary files."""
    monkeypatch.setattr("promovid.media.spool.MEMORY_BYTES", 1 << 16)
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def long_plan(folder, seconds):
    track = band(4).write(folder / "band.wav")
    sounds = [{"source": track, "start_frame": 0, "frames": seconds, "level_db": -6}]
    return plan_of(clip(seconds, sounds=sounds), music={"source": track}, fps=1, size=(16, 16))


def peak_bytes(work, *arguments):
    tracemalloc.start()
    work(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def segment(track):
    assert promovid("segment", track).code == 0


def test_a_long_mix_is_never_held_in_memory(tmp_path):
    short, long = (
        peak_bytes(render_plan, long_plan(tmp_path, seconds), tmp_path / f"{seconds}.mp4")
        for seconds in (2, 200)
    )
    assert long - short < 1.2 * 8 * RATE * 200  # one copy of it, until it moves to disk


def test_a_long_track_is_never_held_in_memory(tmp_path, spilling, music_in_turn):
    samples = band(10).samples
    short, long = (
        peak_bytes(segment, Track(np.tile(samples, n), (), ()).write(tmp_path / f"{n}.wav"))
        for n in (3, 18)
    )
    assert long - short < 15 * samples.nbytes / 2
    assert not list(spilling.iterdir())


def test_a_mix_on_disk_sounds_the_same_and_leaves_nothing(tmp_path, request):
    def rendered(name):
        render_plan(long_plan(tmp_path, 3), tmp_path / name)
        with av.open(str(tmp_path / name)) as mp4:
            return [bytes(packet) for packet in mp4.demux(audio=0)]

    in_memory = rendered("a.mp4")
    temporary = request.getfixturevalue("spilling")
    assert rendered("b.mp4") == in_memory
    assert not list(temporary.iterdir())


def test_no_room_for_long_sound_names_the_folder(tmp_path, spilling):
    spilling.rmdir()
    with pytest.raises(PromovidError, match="temporary: cannot hold a long sound"):
        render_plan(long_plan(tmp_path, 3), tmp_path / "out.mp4")


def test_stopped_music_rings_out_and_comes_back(tmp_path):
    stops = [{"at": 1, "until": 2, "ring": 0.6}, {"at": 3, "ring": 2.5}]
    music = {"source": band(6).write(tmp_path / "music.wav"), "stops": stops}
    heard = hear(tmp_path, clip(125), music=music)
    before, pause, after, ring, late = (
        20 * np.log10(heard[round(start * RATE) :][: RATE // 2].std() + 1e-9)
        for start in (0.4, 1.45, 2.1, 3.05, 4.2)
    )
    assert pause < before - 35
    assert after == pytest.approx(before, abs=4)
    assert late + 15 < ring < before - 3 < ring + 20
