"""Beat and downbeat F-measure (70 ms) on recordings, and false beats in noise, beside librosa.

    python -m benchmarks.beats FOLDER --peer-python /path/to/venv/bin/python

Beside each clip GENRE.NUMBER.opus (or .wav, or any other sound) lies GENRE.NUMBER.beats, with a
line for each beat: its time in seconds and its place in the bar, from 1.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid.analysis.music.features import SAMPLE_RATE, describe_music
from promovid.arrays import Floats
from promovid.media.audio import mono_blocks
from tests import generated_music as made

# No constant is chosen by its score on these.
HELD_OUT = ("country", "hiphop", "metal", "reggae")
# The usual evaluation leaves out the time that a listener needs to find the beat.
SKIPPED_SECONDS = 5
NOISE_SECONDS, NOISE_TRACKS = 30, 12
PEER = """
import json, sys, librosa, numpy
found = [librosa.beat.beat_track(y=numpy.load(path), sr=int(sys.argv[1]), units="time")[1].tolist()
         for path in sys.argv[2:]]
print(json.dumps({"name": f"librosa {librosa.__version__}", "beats": found}))
"""


@dataclass(frozen=True)
class Clip:
    kind: str
    beats: Floats
    bar_starts: Floats


def recordings(folder: Path) -> Iterator[tuple[str, made.Track]]:
    for path in sorted(folder.iterdir()):
        labels = path.with_suffix(".beats")
        if path != labels and labels.exists():
            table = np.loadtxt(labels, ndmin=2)
            samples = np.concatenate(list(mono_blocks(path, rate=SAMPLE_RATE)))
            bar_starts = table[(table[:, 1:2] == 1).any(axis=1), 0]
            yield path.name.split(".")[0], made.Track(samples, table[:, 0], bar_starts)


def noises() -> Iterator[tuple[str, made.Track]]:
    for seed in range(100, 100 + NOISE_TRACKS):
        yield "Steady noise", made.noise(NOISE_SECONDS, slope=seed % 3, seed=seed)
        yield "Notes at random times", made.chimes(NOISE_SECONDS, seed=seed)


def track_all(
    tracks: Iterable[tuple[str, made.Track]], peer: Path | None
) -> tuple[list[Clip], dict[str, list[Clip]]]:
    """The truth, and what each tracker finds. One clip's samples are in memory at a time."""
    truth, ours, paths = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for kind, track in tracks:
            music = describe_music(track.samples)
            truth.append(Clip(kind, track.beats, track.bar_starts))
            ours.append(Clip(kind, music.beats, music.bar_starts))
            if peer:
                paths.append(Path(folder, f"{len(paths)}.npy"))
                np.save(paths[-1], track.samples)
        return truth, {"promovid": ours, **(peer_clips(peer, paths, truth) if peer else {})}


def peer_clips(python: Path, paths: list[Path], truth: list[Clip]) -> dict[str, list[Clip]]:
    command = [python, "-c", PEER, str(SAMPLE_RATE), *paths]
    answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    pairs = zip(truth, answer["beats"], strict=True)
    return {answer["name"]: [Clip(clip.kind, np.array(at), np.empty(0)) for clip, at in pairs]}


def score(pairs: list[tuple[Floats, Floats]]) -> str:
    """The mean F of found against true times: without the first seconds, and (with them)."""
    labelled = [(found, true) for found, true in pairs if len(true)]
    if not labelled:
        return "no labels"
    skipped, whole = (
        np.mean([made.f_measure(a[a >= start], b[b >= start]) for a, b in labelled])
        for start in (SKIPPED_SECONDS, 0)
    )
    return f"{skipped:.3f} ({whole:.3f})"


def print_table(head: list[str], rows: Iterable[list[object]]) -> None:
    for row in (head, ["---"] + ["--:"] * (len(head) - 1), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def report_music(truth: list[Clip], found: dict[str, list[Clip]]) -> None:
    genres = {clip.kind for clip in truth}
    groups = {"All": genres, "Tuning": genres - set(HELD_OUT), "Held out": genres & set(HELD_OUT)}
    groups |= {name + " (held out)" * (name in HELD_OUT): {name} for name in sorted(genres)}
    ours, rows = found["promovid"], []
    for name, kinds in groups.items():
        if chosen := [i for i, clip in enumerate(truth) if clip.kind in kinds]:
            beats = [score([(c[i].beats, truth[i].beats) for i in chosen]) for c in found.values()]
            bars = score([(ours[i].bar_starts, truth[i].bar_starts) for i in chosen])
            rows.append(
                [name, len(chosen), *beats, bars, sum(not ours[i].beats.size for i in chosen)]
            )
    trackers = [f"Beats, {name}" for name in found]
    print_table(["Music", "Clips", *trackers, "Downbeats", "No pulse"], rows)


def report_noise(truth: list[Clip], found: dict[str, list[Clip]]) -> None:
    rows = [
        [kind, *(sum(len(c.beats) for c in clips if c.kind == kind) for clips in found.values())]
        for kind in dict.fromkeys(clip.kind for clip in truth)
    ]
    print_table([f"False beats in {NOISE_TRACKS} tracks of {NOISE_SECONDS} s", *found], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="clips, each with its .beats file")
    parser.add_argument("--peer-python", type=Path, help="a Python that has librosa")
    options = parser.parse_args()
    if not any(options.folder.glob("*.beats")):
        parser.error(f"{options.folder} holds no .beats file")
    report_music(*track_all(recordings(options.folder), options.peer_python))
    report_noise(*track_all(noises(), options.peer_python))


if __name__ == "__main__":
    main()
