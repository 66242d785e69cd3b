from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.analysis.music.features import describe_music
from promovid.planning.rhythm.choice import Aim, Playing, choose_passage
from promovid.planning.rhythm.montage import trailer_timeline
from promovid.planning.rhythm.passage import Length
from tests.generated_music import band, chimes, noise

FPS, BPM = Fraction(30), 112
SONG = band(40, bpm=BPM)
TRACKS = {
    "song": SONG.ended(),
    "excerpt": band(20, bpm=BPM),
    "two bars": band(4.5, bpm=BPM),
    "no pulse": chimes(12),
    "one second": noise(1),
}


@cache
def heard(name):
    return describe_music(TRACKS[name].samples)


def edit(name, seconds, *, exact=True, **playing):
    length = Length(FPS, seconds, exact)
    return choose_passage(heard(name), length, Aim.of_promo(seconds), Playing(**playing), "bars")


def places(passage):
    """For each jump, the times in the track that it leaves and enters; and that of the close."""
    origin, found = passage.start, []
    for at, to in passage.jumps:
        found.append((origin + at, to))
        origin = to - at
    return found, origin + passage.close.at


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(name=st.sampled_from([*TRACKS]), seconds=st.floats(4, 200), rank=st.integers(0, 5))
def test_any_track_fits_any_length(name, seconds, rank):
    passage = edit(name, seconds, rank=rank)
    jumps, close = places(passage)
    assert passage.frames == round(seconds * FPS)
    assert 0.38 < passage.seconds - passage.close.at < 3.5
    assert max([close, *(left for left, _ in jumps)]) <= heard(name).duration


@pytest.mark.parametrize("seconds", [6, 15, 30, 60, 90])
def test_jumps_keep_the_beat_and_the_chords_and_reach_the_tracks_own_ending(seconds):
    passage = edit("song", seconds, start=float(SONG.bar_starts[0]))
    jumps, close = places(passage)
    assert passage.start == SONG.bar_starts[0]
    assert passage.close.is_own
    assert close == pytest.approx(SONG.bar_starts[-1], abs=0.02)
    bars = np.array([(to - left) * BPM / 240 for left, to in jumps])
    assert len(bars)
    assert np.abs(bars - bars.round()).max() * 240 / BPM < 0.005
    gaps = np.diff(passage.heard(heard("song")).beats)
    assert np.abs(gaps - 60 / BPM).max() < 0.015


def test_a_length_that_may_bend_skips_whole_progressions():
    jumps, _ = places(edit("song", 21, exact=False, start=float(SONG.bar_starts[0])))
    assert [round((to - left) * BPM / 240) % 4 for left, to in jumps] == [0]


def test_a_track_without_an_ending_stops_on_a_downbeat():
    passage = edit("excerpt", 11)
    assert not passage.close.is_own
    assert np.abs(TRACKS["excerpt"].bar_starts - places(passage)[1]).min() < 0.01


def test_a_start_in_the_final_chord_still_fills_the_length():
    start = heard("song").ending.chord + 0.5
    passage = edit("song", 15, start=start)
    assert (passage.start, passage.frames, passage.close.is_own) == (start, 450, True)


def test_uncut_music_is_one_stretch():
    passage = edit("song", 15, is_uncut=True)
    assert (passage.jumps, passage.close) == ((), None)


def test_variants_start_apart():
    assert np.diff(sorted(edit("song", 12, rank=rank).start for rank in range(3))).min() >= 4


@pytest.mark.parametrize("seconds", [20, 60])
def test_a_trailers_title_comes_with_the_final_chord(seconds):
    pace = {"opening_shot_seconds": 3, "climax_shot_seconds": 0.8, "title_seconds": 3.2}
    timeline = trailer_timeline(heard("song"), Length(FPS, seconds, True), **pace)
    assert timeline.passage.close.is_own
    assert timeline.cuts[-2] == timeline.passage.close_frame
    assert 2.7 < (timeline.cuts[-1] - timeline.cuts[-2]) / FPS < 4.2
    assert set(timeline.cuts[1:-1]) <= set(timeline.beats)
