"""How many spoken words are found, how well they are timed, and how many are invented.

python -m benchmarks.transcripts --voices VOICE.onnx... --music FILE... --films FILE... \
    --wordless FILE...

Piper's voices read a script, and their phoneme durations give the true times. This synthetic speech
is heard clean, and with each piece of music under it. A film is compared with the subtitles beside
it (FILM.vtt), or has its lines printed. Set PROMOVID_CACHE to an empty folder after a change.
"""

import argparse
import re
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import onnxruntime
import pysubs2
from scipy.io import wavfile

from promovid.analysis.speech.transcript import align, transcribe
from promovid.cue import Cue
from promovid.media.audio import mono_blocks

RATE = 22_050  # of Piper's medium voices
TOLERANCE = 0.15
MUSIC_DB = -12
PAUSES = (0.15, 0.3, 0.6, 1.2, 4.0)
# Piper counts some silence as part of a phoneme. A true word starts and ends above this level.
AUDIBLE = 0.02
SCRIPT = """\
Meet the jacket that goes wherever you go.
It keeps out wind, rain and snow, yet weighs less than your lunch.
Two deep pockets hold your phone, your keys and your gloves.
Cold?
Never again.
Every seam is sewn by hand, then tested on a mountain.
Order before Friday, and shipping is free.
Nobody has crossed these mountains in winter.
What are you looking for?
My brother left this village seven years ago, and he never came back.
Run!
If we stay here, they will find us before morning.
I thought you were dead.
So did I.
Some doors, once opened, can never be closed.
Pour the water slowly, wait three minutes, and enjoy.
Available now, in five colors.
This summer, one small robot will change everything.""".splitlines()


def read_aloud(voice_path):
    """The script's samples, and for each sentence its words with their true times."""
    from piper_tts import PiperVoice

    onnxruntime.set_seed(0)
    voice = PiperVoice.load(voice_path, include_alignments=True)
    rng, samples, sentences = np.random.default_rng(0), np.zeros(RATE), []
    for sentence in SCRIPT:
        sound, spans = say(voice, sentence)
        times = (len(samples) + np.array(spans)) / RATE
        sentences.append([Cue(*at, w) for at, w in zip(times, sentence.split(), strict=True)])
        samples = np.concatenate([samples, sound, np.zeros(round(rng.choice(PAUSES) * RATE))])
    return samples, sentences


def say(voice, sentence):
    (phonemes,) = voice.phonemize(sentence)
    if len("".join(phonemes).split()) != len(sentence.split()):  # eSpeak ran two words together
        phonemes = list(" ".join("".join(voice.phonemize(w)[0]).strip() for w in sentence.split()))
    ids = voice.phonemes_to_ids(phonemes)
    sound, lengths = voice.phoneme_ids_to_audio(ids, include_alignments=True)
    sound = sound / np.abs(sound).max()
    edges = np.cumsum(lengths)[1::2]  # a mark opens the ids, and padding follows each
    spans = []
    for word in re.finditer(r"[^ ,.?!]+", "".join(phonemes)):
        first, last = edges[word.start()], edges[word.end()]
        heard = np.flatnonzero(np.abs(sound[first:last]) > AUDIBLE)
        spans.append(first + heard[[0, -1]] if len(heard) else (first, last))
    return sound / 2, spans


def over_music(samples, sentences, track):
    """`MUSIC_DB` compares the music's RMS level with that of the words, without their pauses."""
    music = np.concatenate(list(mono_blocks(track, rate=RATE)))
    music = np.resize(music[10 * RATE :], len(samples))
    words = [samples[int(w.start * RATE) : int(w.end * RATE)] for s in sentences for w in s]
    return samples + music * 10 ** (MUSIC_DB / 20) * np.concatenate(words).std() / music.std()


def matches(wanted, found):
    """Pairs of indices of the same words, in order."""
    plain = ([re.sub(r"\W", "", word.lower()) for word in words] for words in (wanted, found))
    blocks = SequenceMatcher(None, *plain, autojunk=False).get_matching_blocks()
    return [(a + n, b + n) for a, b, size in blocks for n in range(size)]


def words_in(path):
    return [word for line in transcribe(path) for word in line.words]


def timed_pairs(path, sentences, seconds):
    """For each way of timing, the true words beside those found."""
    truth, heard = [word for sentence in sentences for word in sentence], words_in(path)
    same = matches([w.text for w in truth], [w.text for w in heard])
    yield "transcribe", len(truth), [(truth[a], heard[b]) for a, b in same]
    whole = align(path, (0, seconds), " ".join(SCRIPT))
    yield "align, script", len(truth), list(zip(truth, whole, strict=True))
    pairs = []
    for text, words in list(zip(SCRIPT, sentences, strict=True))[::3]:
        span = (words[0].start - 0.4, words[-1].end + 0.8)  # as loose as a subtitle
        pairs += zip(words, align(path, span, text), strict=True)
    yield "align, line", len(pairs), pairs


def report(label, count, pairs):
    errors = np.abs([(b.start - a.start, b.end - a.end) for a, b in pairs])
    starts, ends = (errors <= TOLERANCE).mean(axis=0)
    print(
        f"{label}: {len(pairs)} of {count} words; within {TOLERANCE} s: starts {starts:.1%},"
        f" ends {ends:.1%}; starts off by {np.median(errors[:, 0]):.3f} s (median),"
        f" {errors[:, 0].max():.2f} s (worst)",
        flush=True,
    )


def measure_voice(voice, tracks, folder):
    samples, sentences = read_aloud(voice)
    clean = [samples]
    mixed = [over_music(samples, sentences, track) for track in tracks]
    for condition, sounds in (("clean", clean), ("over music", mixed)):
        counts, pooled = {}, {}
        for number, sound in enumerate(sounds):
            path = folder / f"{voice.stem}, {condition} {number}.wav"
            wavfile.write(path, RATE, sound.astype(np.float32))
            for way, count, pairs in timed_pairs(path, sentences, len(sound) / RATE):
                counts[way] = counts.get(way, 0) + count
                pooled.setdefault(way, []).extend(pairs)
        for way, pairs in pooled.items():
            report(f"{voice.stem}, {condition}, {way}", counts[way], pairs)


def measure_film(film):
    for line in transcribe(film):
        print(f"  {line.start:6.2f} {line.end:6.2f}  {line.text}")
    heard = [word.text for word in words_in(film)]
    if (subtitles := film.with_suffix(".vtt")).exists():
        wanted = [word for event in pysubs2.load(subtitles) for word in event.plaintext.split()]
        print(f"{film.name}: {len(matches(wanted, heard))} of {len(wanted)} subtitled words")
    print(f"{film.name}: {len(heard)} words heard", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("voices", "music", "films", "wordless"):
        parser.add_argument(f"--{name}", type=Path, nargs="+", default=[])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for voice in given.voices:
            measure_voice(voice, given.music, Path(folder))
    for film in given.films:
        measure_film(film)
    for path in given.wordless:
        words = [word.text for word in words_in(path)]
        print(f"{path.name}: {len(words)} words invented", *words, flush=True)


if __name__ == "__main__":
    main()
