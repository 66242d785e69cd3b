import pytest

from promovid.analysis.music.features import analyse_music, describe_music
from promovid.values import builtin_music
from tests.generated_music import band, noise, silence

SONG = band(20, bpm=110)


@pytest.mark.parametrize("after", [silence(0), silence(5), noise(4, slope=1, level=0.01)])
def test_the_final_chord_is_found_whatever_follows_it(after):
    ending = describe_music(SONG.ended().then(after).samples).ending
    assert ending.chord == pytest.approx(SONG.bar_starts[-1], abs=0.02)
    assert 0.8 < ending.ring_seconds < 3


@pytest.mark.parametrize(
    "track", [SONG, SONG.shaped([12, 20], [1, 0]), noise(8)], ids=["excerpt", "fade", "noise"]
)
def test_music_that_breaks_off_or_fades_has_no_ending(track):
    assert describe_music(track.samples).ending is None


@pytest.mark.parametrize("name", ["bright-2", "calm-2", "drive-2", "warm-2", "epic", "elegy"])
def test_bundled_tracks_end_on_a_downbeat(name):
    music = analyse_music(builtin_music()[name])
    assert music.ending.chord == pytest.approx(music.bar_starts[-1], abs=0.02)
    assert music.duration - music.ending.chord < 5
