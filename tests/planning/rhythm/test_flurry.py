import numpy as np
import pytest

from promovid.planning.rhythm.flurry import halves_of, quick_share, with_flurry

FPS = 25


def bars(bpm, seconds=50):
    beats = np.arange(0, seconds * FPS, 60 / bpm * FPS).round().astype(int).tolist()
    return beats[: len(beats) // 4 * 4 - 3], beats[::4]


@pytest.mark.parametrize("bpm", [60, 75, 100, 128, 150, 180])
def test_a_flurry_quickens_on_the_pulse_and_holds_its_last_shot(bpm):
    beats, cuts = bars(bpm)
    recut, start = with_flurry(cuts, beats, share=0.3, most=None, fps=FPS)
    assert 0.3 <= quick_share(recut, FPS) < 0.42
    assert set(recut) <= {*beats, *halves_of(beats), cuts[-1]} and recut[-1] == cuts[-1]
    *quick, held = np.diff(recut[recut.index(start) :]) / FPS
    assert min(quick) >= 0.19 and quick[-1] <= quick[0] + 1 / FPS and held >= 0.8
    assert [cut for cut in recut if cut < start - FPS] == [c for c in cuts if c < start - FPS]


def test_its_last_cuts_fall_between_the_beats():
    beats, cuts = bars(100)
    recut, _ = with_flurry(cuts, beats, share=0.3, most=None, fps=FPS)
    assert len(set(recut) & set(halves_of(beats))) >= 2


@pytest.mark.parametrize("spare", [0, 3])
def test_it_takes_no_more_shots_than_there_are(spare):
    beats, cuts = bars(100)
    recut, _ = with_flurry(cuts, beats, share=0.5, most=len(cuts) - 1 + spare, fps=FPS)
    assert len(recut) <= len(cuts) + spare
    assert quick_share(recut, FPS) > 0 or not spare


def test_silence_gets_a_flurry_too():
    recut, _ = with_flurry(bars(100)[1], (), share=0.3, most=None, fps=FPS)
    assert quick_share(recut, FPS) >= 0.3
