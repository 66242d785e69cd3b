import dataclasses
import tracemalloc

import av
import numpy as np
import pytest
from scipy.fft import dct, idct
from scipy.ndimage import gaussian_filter1d

from promovid.analysis.music import features as module
from promovid.analysis.music.features import CURVE_RATE, analyse_music, describe_music
from promovid.errors import InputError
from tests.generated_music import RATE, band, chimes, clicks, noise, offsets, silence


def test_saliency_is_the_papers_equation():
    samples = chimes(8).samples + noise(8, level=0.002).samples
    paper = gaussian_filter1d(idct(np.sign(dct(samples))) ** 2, 0.025 * RATE)[:: RATE // CURVE_RATE]
    ours = describe_music(samples).saliency[: len(paper)] ** 2
    assert np.corrcoef(ours, paper)[0, 1] > 0.95


def test_peaks_lie_on_the_hits_in_every_block():
    track = band(45, bpm=90, off_beat=0)
    music = describe_music(track.samples)
    assert len(offsets(music.peaks, track.beats, tolerance=0.04)) == len(track.beats)


def test_energy_and_audible_range():
    music = describe_music(
        silence(2).then(band(12).shaped([5.9, 6], [0.1, 1])).then(silence(2)).samples
    )
    assert music.duration == 16
    assert music.audible_start == pytest.approx(2.25, abs=0.02)
    assert music.audible_end == pytest.approx(14, abs=0.05)
    assert music.energy_between(9, 13) > 2 * music.energy_between(3, 7) > 0
    assert music.energy_between(-5, -1) == music.energy[0]
    assert music.energy_between(20, 30) == music.energy[-1]
    for curve in (music.energy, music.saliency):
        assert (curve.min(), curve.max()) == (0, 1)


@pytest.mark.parametrize("count", [0, 1, 224, 225, 3000, RATE])
@pytest.mark.parametrize("bpm", [None, 30, 300])
def test_a_scrap_of_sound_is_described(count, bpm):
    music = describe_music(noise(1).samples[:count], bpm=bpm)
    assert music.duration == count / RATE
    assert 0 <= music.energy_between(0, 1) <= 1


@pytest.mark.parametrize(
    "samples", [np.zeros(RATE), np.full(RATE, 0.1), noise(1, level=3e-5).samples]
)
def test_zeros_an_offset_and_dither_are_silent(samples):
    music = describe_music(samples)
    assert music.silent
    assert len(music.peaks) == 0


@pytest.mark.parametrize("bpm", [0, -1, 5000, float("nan")])
def test_an_impossible_bpm_is_refused(bpm):
    with pytest.raises(InputError, match="--bpm 30 to 300"):
        describe_music(silence(1).samples, bpm=bpm)


def test_working_memory_grows_more_slowly_than_the_samples(music_in_turn):
    peaks, sizes = [], []
    for repeats in (6, 24):
        samples = np.tile(clicks(10).samples, repeats)
        tracemalloc.start()
        describe_music(samples)
        peaks.append(tracemalloc.get_traced_memory()[1])
        sizes.append(samples.nbytes)
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < sizes[1] - sizes[0]


def test_a_file_is_analysed_once_for_each_content_and_bpm(tmp_path, monkeypatch):
    track = band(8, seed=41)
    first = analyse_music(track.write(tmp_path / "a.wav"))
    assert first.beats == pytest.approx(track.beats, abs=0.003)
    assert analyse_music(tmp_path / "a.wav", bpm=60).tempo == 60
    monkeypatch.delattr(module, "mono_blocks")
    again = analyse_music(track.write(tmp_path / "copy.wav"))
    renamed = dataclasses.replace(first, name=str(tmp_path / "copy.wav"))
    np.testing.assert_equal(dataclasses.asdict(again), dataclasses.asdict(renamed))


def test_music_inside_a_video_file(tmp_path):
    track = band(8)
    with av.open(tmp_path / "clip.mp4", "w") as file:
        video = file.add_stream("mpeg4", rate=1, width=32, height=32)
        audio = file.add_stream("aac", rate=RATE, layout="mono")
        sound = av.AudioFrame.from_ndarray(track.samples[None], format="fltp", layout="mono")
        sound.sample_rate, sound.pts = RATE, 0
        picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
        for stream, frame in ((video, picture), (audio, sound), (video, None), (audio, None)):
            file.mux(stream.encode(frame))
    assert analyse_music(tmp_path / "clip.mp4").beats == pytest.approx(track.beats, abs=0.01)
