"""Beat F-measure (70 ms) and offset on generated music, beside librosa.

    python -m benchmarks.beats --peer-python /path/to/venv/bin/python

The peer's environment needs librosa. The music is synthetic, so this shows behaviour on each kind
of difficulty, not accuracy on recordings.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from promovid.analysis.music.features import describe_music
from tests import generated_music as made

SECONDS = 30
PEER = """
import json, sys, librosa, numpy
found = [librosa.beat.beat_track(y=numpy.load(path), sr=int(sys.argv[1]), units="time")[1].tolist()
         for path in sys.argv[2:]]
print(json.dumps({"name": f"librosa {librosa.__version__}", "beats": found}))
"""


def generate(count: int, seed: int) -> list[tuple[str, made.Track]]:
    """`count` tracks of each kind, at tempi spread over 70 to 170 beats a minute."""
    rng = np.random.default_rng(seed)
    tracks = []
    for index in range(count):
        bpm = 70 + 100 * (index + rng.random()) / count
        other_bpm = bpm * (1.25 if bpm < 120 else 0.8)
        common = {"first_beat": rng.uniform(0.1, 0.6), "seed": rng.integers(1 << 30)}
        before = made.band(SECONDS / 2, bpm=bpm, **common)
        kinds = {
            "clicks": made.clicks(SECONDS, bpm=bpm),
            "straight": made.band(SECONDS, bpm=bpm, **common),
            "swing": made.band(SECONDS, bpm=bpm, swing=2 / 3, off_beat=0.7, **common),
            "loud off-beats": made.band(SECONDS, bpm=bpm, off_beat=1.0, **common),
            "waltz": made.band(SECONDS, bpm=bpm, beats_per_bar=3, **common),
            "gliding tempo": made.band(SECONDS, bpm=bpm, end_bpm=other_bpm, **common),
            "tempo step": before.then(made.band(SECONDS / 2, bpm=other_bpm, **common)),
            "silent gap": before.then(made.silence(6)).then(before),
            "noise": made.noise(SECONDS, slope=index % 3, seed=common["seed"]),
            "random notes": made.chimes(SECONDS, seed=common["seed"]),
        }
        tracks += kinds.items()
    return [*tracks, ("silence", made.silence(SECONDS))]


def peer_beats(python: Path, tracks: list[made.Track]) -> tuple[str, list[np.ndarray]]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{index}.npy") for index in range(len(tracks))]
        for path, track in zip(paths, tracks, strict=True):
            np.save(path, track.samples)
        command = [python, "-c", PEER, str(made.RATE), *paths]
        answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return answer["name"], [np.array(beats) for beats in answer["beats"]]


def summary(pairs: list[tuple[np.ndarray, np.ndarray]]) -> str:
    """One cell of the table, from pairs of found and true beats."""
    if not any(len(truth) for _, truth in pairs):
        return f"{np.mean([len(found) for found, _ in pairs]):.0f} false beats a track"
    late = np.concatenate([made.offsets(*pair) for pair in pairs])
    score = np.mean([made.f_measure(*pair) for pair in pairs])
    return f"F {score:.3f}" + (f", {1000 * late.mean():+.1f} ms" if len(late) else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer-python", type=Path, help="a Python that has librosa")
    parser.add_argument("--tracks", type=int, default=10, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    kinds, tracks = zip(*generate(options.tracks, options.seed), strict=True)
    results = [("promovid", [describe_music(track.samples).beats for track in tracks])]
    if options.peer_python:
        results.append(peer_beats(options.peer_python, list(tracks)))
    print("| Music |", *(f"{name} |" for name, _ in results))
    print("|---" * (len(results) + 1) + "|")
    for kind in dict.fromkeys(kinds):
        rows = [index for index, other in enumerate(kinds) if other == kind]
        cells = [summary([(found[i], tracks[i].beats) for i in rows]) for _, found in results]
        print(f"| {kind} |", *(f"{cell} |" for cell in cells))


if __name__ == "__main__":
    main()
