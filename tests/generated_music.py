"""Music whose beats are known to the sample.

track = band(20, bpm=110)
path = track.write(tmp_path / "band.wav")
track.beats, track.bar_starts  # seconds
"""

import dataclasses
import wave
from dataclasses import dataclass

import numpy as np

RATE = 22050
# Am, F, C, G as MIDI notes: the chord changes on every downbeat.
CHORDS = ((57, 60, 64), (53, 57, 60), (60, 64, 67), (55, 59, 62))


@dataclass(frozen=True)
class Track:
    samples: np.ndarray
    beats: np.ndarray
    bar_starts: np.ndarray

    def write(self, path):
        """Save as a 16-bit mono WAV file and return its path."""
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(np.round(self.samples * 32767).astype("<i2").tobytes())
        return path

    def shaped(self, times, gains):
        """The same music with its gain drawn through these points."""
        gain = np.interp(np.arange(len(self.samples)) / RATE, times, gains)
        return dataclasses.replace(self, samples=(self.samples * gain).astype(np.float32))

    def ended(self):
        """Up to its last bar line, and then a final chord that rings out."""
        end = self.bar_starts[-1]
        samples = np.r_[self.samples[: round(end * RATE)], silence(3).samples]
        for pitch in (45, *CHORDS[0]):
            _add(samples, end, 0.2 * _note(pitch, 0.4))
        return Track(samples, self.beats[self.beats <= end], self.bar_starts)

    def then(self, other):
        offset = len(self.samples) / RATE
        return Track(
            np.r_[self.samples, other.samples],
            np.r_[self.beats, other.beats + offset],
            np.r_[self.bar_starts, other.bar_starts + offset],
        )


def silence(seconds):
    return Track(np.zeros(round(seconds * RATE), np.float32), np.empty(0), np.empty(0))


def noise(seconds, *, slope=0.0, level=0.1, seed=0):
    """Steady noise: white at slope 0, pink at 1, brown at 2."""
    count = round(seconds * RATE)
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=count))
    hertz = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 20)
    samples = np.fft.irfft(spectrum / hertz ** (slope / 2), count)
    return Track((level * samples / samples.std()).astype(np.float32), np.empty(0), np.empty(0))


def chimes(seconds, *, seed=0):
    """Notes at random times: accents without a pulse."""
    rng = np.random.default_rng(seed)
    samples = silence(seconds).samples
    for time in np.cumsum(0.1 + rng.exponential(0.5, round(seconds * 10))):
        _add(samples, time, rng.uniform(0.1, 0.3) * _note(rng.integers(60, 90), 0.25))
    return Track(samples, np.empty(0), np.empty(0))


def clicks(seconds, *, bpm=120.0, first_beat=0.25):
    """A metronome whose every fourth click is louder."""
    samples = silence(seconds).samples
    beats = _beat_times(seconds, bpm, bpm, first_beat)
    for count, time in enumerate(beats):
        _add(samples, time, (0.45 if count % 4 else 0.6) * _note(84, 0.008))
    return Track(samples, beats, beats[::4])


def band(
    seconds,
    *,
    bpm=120.0,
    end_bpm=None,
    swing=0.5,
    off_beat=0.3,
    beats_per_bar=4,
    first_beat=0.25,
    seed=0,
):
    """Drums, bass and chords.

    The tempo glides to `end_bpm`. A hi-hat and a chord fall `swing` of the way to the next beat,
    with loudness `off_beat` (at 1 the chord is louder than the one on the downbeat).
    """
    rng = np.random.default_rng(seed)
    samples = silence(seconds).samples
    beats = _beat_times(seconds, bpm, end_bpm or bpm, first_beat)
    for count, (time, gap) in enumerate(zip(beats, np.gradient(beats), strict=True)):
        bar, place = divmod(count, beats_per_bar)
        notes = CHORDS[bar % len(CHORDS)]
        chord = sum(_note(note, 0.15) for note in notes) / 3
        drum = _snare(rng) if place % 2 else _kick()
        hit = rng.uniform(0.8, 1.0)
        _add(samples, time, hit * (0.5 if place == 0 else 0.35) * drum)
        _add(samples, time, hit * 0.2 * _note(notes[0] - 12, 0.15))
        _add(samples, time, (0.2 if place == 0 else 0.1) * chord)
        _add(samples, time, 0.04 * _hat(rng))
        _add(samples, time + swing * gap, hit * off_beat * 0.15 * _hat(rng))
        _add(samples, time + swing * gap, hit * off_beat * 0.25 * chord)
    return Track(0.8 * samples / np.abs(samples).max(), beats, beats[::beats_per_bar])


def f_measure(found, truth, *, tolerance=0.07):
    """The usual beat F-measure: each true beat can be matched once."""
    if len(found) == 0 or len(truth) == 0:
        return float(len(found) == len(truth))
    return 2 * len(offsets(found, truth, tolerance=tolerance)) / (len(found) + len(truth))


def offsets(found, truth, *, tolerance=0.07):
    """How late, in seconds, the nearest found beat is for each true beat that has one."""
    if len(found) == 0 or len(truth) == 0:
        return np.empty(0)
    late = np.subtract.outer(found, truth)
    nearest = late[np.abs(late).argmin(axis=0), np.arange(len(truth))]
    return nearest[np.abs(nearest) <= tolerance]


def _beat_times(seconds, bpm, end_bpm, first_beat):
    times = [first_beat]
    while times[-1] < seconds - 0.05:
        times.append(times[-1] + 60 / np.interp(times[-1], [0, seconds], [bpm, end_bpm]))
    return np.round(np.array(times[:-1]) * RATE) / RATE


def _add(samples, time, sound):
    part = samples[round(time * RATE) :][: len(sound)]
    part += sound[: len(part)]


def _decay(seconds):
    time = np.arange(round(6 * seconds * RATE), dtype=np.float32) / RATE
    return time, np.exp(-time / seconds)


def _note(midi, decay_seconds):
    time, envelope = _decay(decay_seconds)
    phase = float(2 * np.pi * 440 * 2 ** ((midi - 69) / 12)) * time
    return envelope * (np.sin(phase) + 0.4 * np.sin(2 * phase) + 0.2 * np.sin(3 * phase))


def _kick():
    time, envelope = _decay(0.06)
    return envelope * np.sin(2 * np.pi * (50 * time + 2.5 * (1 - np.exp(-time / 0.025))))


def _snare(rng):
    time, envelope = _decay(0.035)
    return envelope * (0.3 * rng.normal(size=len(time)) + 0.5 * np.sin(2 * np.pi * 190 * time))


def _hat(rng):
    time, envelope = _decay(0.015)
    return envelope * np.diff(rng.normal(size=len(time) + 1)) / 2
