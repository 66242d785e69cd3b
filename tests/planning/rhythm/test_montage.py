from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.analysis.music.features import (
    CURVE_RATE,
    MusicFeatures,
    analyse_music,
    describe_music,
)
from promovid.errors import InputError
from promovid.planning.rhythm.choice import Playing, caveat
from promovid.planning.rhythm.montage import montage_points, promo_timeline, trailer_timeline
from promovid.planning.rhythm.passage import Length
from promovid.planning.rhythm.uncut import fade_seconds
from tests.generated_music import band, chimes, noise, silence

NTSC = Fraction(30000, 1001)
RATES = st.sampled_from([Fraction(24000, 1001), Fraction(25), NTSC, Fraction(60)])
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def planted(seconds, *, bpm=120, energy=((0,), (1,)), accents=(), seed=0):
    """An analysis without the sound. Peaks lie between the beats."""
    rng = np.random.default_rng(seed)
    beats = np.arange(0.25, seconds, 60 / bpm)
    beat_saliency = rng.uniform(0.3, 0.6, len(beats))
    beat_saliency[np.isin(beats, accents)] = 1
    times = np.arange(int(seconds * CURVE_RATE) + 1) / CURVE_RATE
    saliency = np.zeros(len(times))
    saliency[(beats * CURVE_RATE).astype(int)] = beat_saliency
    return MusicFeatures(
        duration=seconds,
        tempo=bpm,
        beats=beats,
        bar_starts=beats[::4],
        beat_saliency=beat_saliency,
        peaks=beats[:-1] + 30 / bpm,
        peak_saliency=rng.random(len(beats[:-1])),
        saliency=saliency,
        energy=np.interp(times, *energy),
        audible_start=0.25,
        audible_end=seconds,
    )


def asked(seconds, options):
    """The length among the options, and the rest of them."""
    own = {name: options.pop(name) for name in Length.__dataclass_fields__ if name in options}
    return Length(**{"fps": Fraction(30), "seconds": seconds, "exact": False} | own)


def uncut(options):
    """Edited music has tests of its own."""
    return Playing(options.pop("music_start", None), options.pop("rank", 0), is_uncut=True)


def promo(music, **options):
    length, playing = asked(15, options), uncut(options)
    return promo_timeline(music, length, **{"shot_seconds": 1.8, "playing": playing} | options)


def trailer(music, **options):
    pace = {"opening_shot_seconds": 3.0, "climax_shot_seconds": 0.8, "title_seconds": 3.5}
    length, playing = asked(60, options), uncut(options)
    return trailer_timeline(music, length, playing=playing, **pace | options)


def lengths(timeline, fps=30):
    return np.diff(timeline.cuts) / float(fps)


def frames_off(timeline, marks, fps=30):
    """How far the worst cut is from one of these times."""
    frames = (marks - timeline.passage.start) * float(fps)
    return np.abs(np.subtract.outer(timeline.cuts[1:-1], frames)).min(axis=1).max(initial=0)


def assert_trailer_pace(timeline):
    shots = lengths(timeline)[:-1]
    assert 1.3 <= shots.mean() <= 2.5
    assert shots.std() >= 0.6
    assert shots.min() >= 0.35


@seeded
@given(
    make=st.sampled_from([promo, trailer]),
    bpm=st.none() | st.floats(50, 210),
    fps=RATES,
    seconds=st.floats(0.05, 50),
    exact=st.booleans(),
    max_slots=st.none() | st.integers(1, 12),
    montage=st.sampled_from(["beats", "peaks", "even"]),
    rank=st.integers(0, 9),
)
def test_slots_tile_the_timeline(make, bpm, **options):
    timeline = make(bpm and planted(60, bpm=bpm), **options)
    fps, total = options["fps"], timeline.cuts[-1]
    covered = [frame for start, count in timeline.slots for frame in range(start, start + count)]
    assert covered == list(range(total))
    assert len(timeline.slots) == 1 or lengths(timeline, fps).min() >= 0.34
    assert len(timeline.energy) == len(timeline.slots) <= (options["max_slots"] or total)
    assert all(0 <= energy <= 1 for energy in timeline.energy)
    assert timeline.passage.start + (total - 0.5) / fps <= 60
    assert not bpm or 0 < fade_seconds(planted(60, bpm=bpm), timeline.passage) < total / fps
    if options["exact"]:
        assert total == round(options["seconds"] * fps)


@seeded
@given(
    bpm=st.floats(50, 210),
    fps=RATES,
    seconds=st.floats(9, 40),
    shot_seconds=st.floats(0.5, 5),
    max_slots=st.none() | st.integers(2, 12),
    closing_seconds=st.floats(0, 3),
    exact=st.booleans(),
)
def test_a_promo_keeps_its_rules(bpm, **options):
    music, fps = planted(60, bpm=bpm), options["fps"]
    timeline = promo(music, **options)
    assert timeline.passage.start in music.bar_starts
    assert frames_off(timeline, music.beats, fps) <= 0.5 + 1e-9
    assert set(timeline.cuts[:-1]) <= set(timeline.beats) >= set(timeline.bars)
    assert lengths(timeline, fps)[0] < 3
    assert lengths(timeline, fps)[-1] >= 0.79 * options["closing_seconds"]
    music_ends = timeline.passage.start + timeline.cuts[-1] / fps > 59.95
    assert options["exact"] or timeline.cuts[-1] in timeline.bars or music_ends


def test_two_hundred_cuts_do_not_drift():
    music = planted(300, bpm=127.3)
    timeline = promo(music, fps=NTSC, seconds=280, exact=True, shot_seconds=1)
    assert len(timeline.cuts) > 200
    assert frames_off(timeline, music.beats, NTSC) <= 0.5


def test_cuts_in_generated_music_are_on_its_true_beats():
    track = band(30, bpm=100, end_bpm=120).shaped([9, 9.1], [0.15, 1])
    timeline = promo(describe_music(track.samples))
    assert timeline.passage.start > 9
    assert np.abs(track.bar_starts - timeline.passage.start).min() < 0.005
    assert frames_off(timeline, track.beats) < 0.6


def test_the_most_salient_beats_are_cut_on():
    accents = np.arange(1.25, 30, 2)
    timeline = promo(planted(30, accents=accents), music_start=0.25, seconds=28, shot_seconds=1.8)
    assert frames_off(timeline, accents) < 0.5


@pytest.mark.parametrize(
    ("limits", "frames"), [({}, 480), ({"max_seconds": 15.5}, 420), ({"min_seconds": 16.5}, 540)]
)
def test_length_is_the_nearest_whole_bars_within_limits(limits, frames):
    timeline = promo(planted(60), seconds=15.2, **limits)
    assert timeline.cuts[-1] == frames
    assert fade_seconds(planted(60), timeline.passage) == pytest.approx(2)


def test_an_exact_length_fades_from_the_last_bar_line():
    assert fade_seconds(planted(60), promo(planted(60), exact=True).passage) == pytest.approx(1)


def test_few_slots_are_held_longer():
    shots = lengths(promo(planted(60), seconds=16, max_slots=5))
    assert len(shots) == 5
    assert shots.max() <= 4


def test_the_papers_even_slots():
    timeline = promo(planted(60, bpm=97), seconds=12, shot_seconds=1.5, montage="even")
    assert timeline.cuts == tuple(range(0, 361, 45))


@pytest.mark.parametrize("count", [1, 3, 14, 25])
def test_a_given_number_of_slots_lies_on_beats(count):
    timeline = promo(planted(60), min_slots=count, max_slots=count)
    assert len(timeline.slots) == count
    assert set(timeline.cuts) <= {0, *timeline.beats}


def test_even_slots_keep_the_hook_and_the_end_card():
    shots = lengths(promo(None, seconds=18, max_slots=4, closing_seconds=5))
    assert (len(shots), shots[-1]) == (4, 5)
    assert shots[0] < 3


def test_silent_music_gets_even_slots_and_a_notice():
    music = describe_music(silence(16).samples)
    timeline = promo(music, shot_seconds=1.5)
    assert timeline.cuts == promo(None, shot_seconds=1.5).cuts == tuple(range(0, 451, 45))
    assert "silent" in caveat(music, asked(15, {}), timeline.passage, None)


def test_bare_peaks_on_request_or_without_a_pulse():
    music, pulseless = planted(60), describe_music(chimes(20).samples)
    assert frames_off(promo(music, montage="peaks"), music.peaks) <= 0.5 + 1e-9
    timeline = promo(pulseless)
    assert len(timeline.slots) > 5
    assert frames_off(timeline, pulseless.peaks) <= 0.5
    assert set(timeline.cuts[1:-1]) <= set(timeline.beats)


@pytest.mark.parametrize("middle", [silence(12), noise(12, level=0.02)])
def test_the_pace_holds_through_a_gap_in_the_beats(middle):
    music = describe_music(band(8).then(middle).then(band(8)).samples)
    assert lengths(promo(music, seconds=27, exact=True)).max() < 4.5


def test_takes_differ_clearly_and_wrap():
    music = planted(40)
    starts = [promo(music, rank=take).passage.start for take in range(12)]
    count = len(set(starts))
    assert 3 <= count <= 6
    assert np.diff(sorted(set(starts))).min() >= 4
    assert starts[count:] == starts[:-count]


def test_music_start_is_honoured():
    music = planted(60)
    timeline = promo(music, music_start=7.123)
    assert timeline.passage.start == 7.123
    assert frames_off(timeline, music.beats) <= 0.5
    assert timeline.cuts[-1] in timeline.bars


@pytest.mark.parametrize("make", [promo, trailer])
def test_short_music_ends_the_video(make):
    timeline = make(planted(8))
    assert timeline.passage.start + timeline.cuts[-1] / 30 == pytest.approx(8, abs=1 / 30)
    assert "too short" in caveat(planted(8), asked(15, {}), timeline.passage, None)


@pytest.mark.parametrize("make", [promo, trailer])
def test_music_under_two_seconds_is_refused_unless_the_video_is_as_short(make):
    with pytest.raises(InputError, match=r"needs 2 s\. Use longer music or --music none"):
        make(planted(1.5))
    assert make(planted(1.5), seconds=1, exact=True).cuts[-1] == 30


def test_silence_before_the_music_makes_up_an_exact_length():
    timeline = promo(planted(15), exact=True)
    assert (timeline.passage.start, timeline.cuts[-1]) == (0, 450)
    assert caveat(planted(15), asked(15, {"exact": True}), timeline.passage, None) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exact": True}, "lasts 8.00 s, but the video needs 15 s"),
        ({"min_seconds": 10}, "needs 10 s"),
        ({"exact": True, "seconds": 5, "music_start": 4}, "earlier --music-start"),
        ({"music_start": 6.5}, "lasts 1.50 s from 6.5 s on, but the video needs 2 s"),
        ({"music_start": 8}, "cannot start at 8 s"),
        ({"music_start": -1}, "cannot start at -1 s"),
    ],
)
def test_impossible_requests_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        promo(planted(8), **options)


def test_a_trailer_takes_the_build_and_lands_its_title_on_the_accent():
    energy = ((0, 30, 31, 50, 108, 111, 112), (0.8, 0.8, 0.25, 0.25, 1, 1, 0.3))
    timeline = trailer(planted(180, energy=energy, accents=[108.25]))
    assert timeline.passage.start + timeline.cuts[-2] / 30 == pytest.approx(108.25)
    shots = lengths(timeline)
    assert shots[:4].mean() > 2.5 * shots[-9:-1].mean()
    assert timeline.energy[0] < 0.1 < 0.9 < timeline.energy[-2]


@seeded
@given(
    bpm=st.floats(55, 200),
    levels=st.lists(st.floats(0.15, 1), min_size=1, max_size=8),
    seed=st.integers(0, 99),
)
def test_a_trailers_pace_varies_on_any_track(bpm, levels, seed):
    music = planted(75, bpm=bpm, energy=(np.linspace(0, 75, len(levels)), levels), seed=seed)
    timeline = trailer(music)
    assert_trailer_pace(timeline)
    assert frames_off(timeline, music.beats) <= 0.5 + 1e-9
    assert 2.7 < lengths(timeline)[-1] < 5.7


def test_a_trailer_without_music_still_quickens():
    assert_trailer_pace(trailer(None))


@pytest.mark.parametrize("name", ["battle_epic", "hungarian_dance_5"])
def test_a_trailer_on_a_recording(shared_media, name):
    music = analyse_music(shared_media / "music" / f"{name}.ogg")
    timeline = trailer(music)
    assert_trailer_pace(timeline)
    assert frames_off(timeline, music.beats) <= 0.5


@pytest.mark.parametrize("montage", ["beats", "peaks"])
def test_montage_points_keep_the_pace(montage):
    music = planted(120)
    points = montage_points(music, montage=montage)
    assert np.isin(points, getattr(music, montage)).all()
    assert np.diff(points).mean() == pytest.approx(1.8, rel=0.15)


def test_silence_has_no_montage_points():
    assert len(montage_points(describe_music(silence(6).samples))) == 0
