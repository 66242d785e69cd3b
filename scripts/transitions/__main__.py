"""Train promovid/data/transitions.npz, the network that finds wipes and dissolves.

    python -m scripts.transitions FOLDER

The folder holds the `FILMS`, whose shots are listed in benchmarks/shot_lists. They are the Blender
Foundation's, under CC BY 3.0: add only footage whose licence allows training.
"""

import argparse
from pathlib import Path

import numpy as np

from promovid.analysis.film.network import WEIGHTS

from .examples import as_edited, examples
from .fitting import fit
from .footage import crowded, stretches

FILMS = ("big_buck_bunny.mkv", "tears_of_steel_battle.webm", "tears_of_steel_opening.mp4")
PLAIN_SEEDS, CROWDED_SEEDS = range(1200), range(1200, 1700)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    footage = [stretch for film in FILMS for stretch in stretches(folder / film)]
    drawn = [examples(footage, np.random.default_rng(seed)) for seed in PLAIN_SEEDS]
    footage = list(map(crowded, footage))
    drawn += [examples(footage, np.random.default_rng(seed)) for seed in CROWDED_SEEDS]
    drawn += [part for film in FILMS for part in as_edited(folder / film)]
    measures, truth = map(np.concatenate, zip(*drawn, strict=True))
    np.savez(WEIGHTS, **fit(measures, truth, np.random.default_rng(0)))


if __name__ == "__main__":
    main()
