"""Shot boundaries in a simulation of television, made from real footage.

    python -m benchmarks.broadcast --seeds 201 202 203 -- clips/*.mp4

Each source is one shot, or has its shots listed in benchmarks/shot_lists. scripts/transitions draws
the programmes, as it does for training, so give footage that the network was not trained on. The
"unseen" transitions are FFmpeg's, of kinds that it was not trained on either.
"""

import argparse
import os
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.shots import our_boundaries, report, tally
from scripts.transitions.footage import Stretch, stretches
from scripts.transitions.programme import FPS, Boundary, Programme
from tests.generated_video import write_video

SIZE = (320, 180)
SHOTS = 21  # in one programme, which has one channel's logo and ticker
SHARES = {
    "cut": 35, "blended cut": 5, "dissolve": 15, "long dissolve": 8, "dip": 5, "wipe": 10,
    "slide": 3, "fly": 2, "stinger": 3, "blur": 3, "unseen": 11,
}  # fmt: skip
# The seeds take turns. Each is compressed until blocks show.
CODINGS = (
    ("libx264", {"crf": "31", "x264-params": "keyint=50:scenecut=0"}),
    ("libx264", {"crf": "28"}),
    ("mpeg2video", {"g": "12", "bf": "2", "qmin": "9", "qmax": "14"}),
)


def write_programme(path: Path, footage: list[Stretch], seed: int) -> list[Boundary]:
    programme = Programme(footage, np.random.default_rng(seed), SIZE, SHARES, SHOTS)
    codec, options = CODINGS[seed % len(CODINGS)]
    pictures = map(programme.picture, range(programme.frames))
    write_video(path, pictures, fps=FPS, codec=codec, options=options)
    return programme.boundaries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=range(201, 219))
    arguments = parser.parse_args()
    footage = [stretch for path in arguments.sources for stretch in stretches(path)]
    ours = Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PROMOVID_CACHE"] = folder
        for seed in arguments.seeds:
            film = Path(folder, f"{seed}.mkv")
            truth = write_programme(film, footage, seed)
            ours += tally(our_boundaries(film, FPS), truth)
    report("promovid", ours)


if __name__ == "__main__":
    main()
