"""How often speech is taken for music, and music for something else.

python -m benchmarks.speech --voices FOLDER... --music FILE...

Each folder holds recordings of speech, at any depth. They are joined into notes, which are then
spoilt in the ways that real notes are.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import av
import numpy as np
from scipy.signal import fftconvolve

from promovid.analysis.speech.content import content_of
from promovid.media.audio import mono_blocks
from tests.generated_music import RATE, noise

NOTES_PER_VOICE = 4
CODECS = {"wav": ("pcm_s16le", 0), "opus": ("libopus", 12_000), "m4a": ("aac", 32_000)}


def read(path):
    return np.concatenate(list(mono_blocks(path, rate=RATE)))


def note(rng, recordings, seconds, longest_pause=0.5):
    parts = []
    while sum(map(len, parts)) < seconds * RATE:
        pause = np.zeros(round(rng.uniform(0.1, 1) * longest_pause * RATE))
        parts += [read(rng.choice(recordings)), pause]
    return np.concatenate(parts)[: round(seconds * RATE)]


def in_room(rng, samples):
    """With half a second of reverberation."""
    echo = rng.normal(size=RATE // 2) * np.geomspace(1, 1e-3, RATE // 2)
    return fftconvolve(samples, np.r_[1.2 * np.linalg.norm(echo), echo])[: len(samples)]


def over(samples, background, decibels):
    background = np.resize(background, len(samples))
    return samples + background * samples.std() / background.std() * 10 ** (-decibels / 20)


def notes(rng, recordings, music):
    """One note of each kind: its name, its samples and its format."""
    plain, sparse = (note(rng, recordings, rng.uniform(8, 35), pause) for pause in (0.5, 6))
    room, hiss = in_room(rng, plain), noise(35, slope=1, seed=rng.integers(1000)).samples
    bed = read(rng.choice(music))
    crowd = sum(in_room(rng, note(rng, recordings, 10)) for _ in range(4))
    yield "Clean", plain, "wav"
    yield "1.5 to 7 s long", note(rng, recordings, rng.uniform(1.5, 7)), "wav"
    yield "In a room, 5 dB above noise", over(room, hiss, 5), "wav"
    yield "In a room, 8 dB above other voices", over(room, crowd, 8), "wav"
    yield "12 dB above music", over(plain, bed, 12), "wav"
    yield "With long pauses, 18 dB above music", over(in_room(rng, sparse), bed, 18), "wav"
    yield "In a room, as Opus at 12 kb/s", over(room, hiss, 18), "opus"
    yield "In a room, as AAC at 32 kb/s", over(room, hiss, 18), "m4a"


def write(path, samples):
    codec, bit_rate = CODECS[path.suffix[1:]]
    scaled = (0.7 * samples / np.abs(samples).max()).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(scaled[None], "flt", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, 48_000, layout="mono", bit_rate=bit_rate)
        file.mux([*stream.encode(frame), *stream.encode()])
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voices", type=Path, nargs="+", required=True)
    parser.add_argument("--music", type=Path, nargs="+", required=True)
    given = parser.parse_args()
    rng, taken = np.random.default_rng(0), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for voice in given.voices * NOTES_PER_VOICE:
            recordings = sorted(p for p in voice.rglob("*") if p.suffix in (".wav", ".ogg"))
            for kind, samples, suffix in notes(rng, recordings, given.music):
                path = write(Path(folder, f"{rng.integers(1 << 60)}.{suffix}"), samples)
                taken[kind] += content_of(path) == "music"
    print("| Sound | Taken as music |\n|---|--:|")
    for kind, count in taken.items():
        print(f"| Speech: {kind} | {count} of {NOTES_PER_VOICE * len(given.voices)} |")
    missed = [path.name for path in given.music if content_of(path) != "music"]
    print(f"| Music | {len(given.music) - len(missed)} of {len(given.music)} |")
    print("", *missed, sep="\n")


if __name__ == "__main__":
    main()
