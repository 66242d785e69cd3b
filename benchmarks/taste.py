"""How well the aesthetics and arousal scores agree with people's ratings.

python -m benchmarks.taste RATINGS.csv    (columns file, theme, arousal, beauty)

Photos of one theme look alike, so the interval resamples whole themes.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from promovid.analysis.picture.condition import measure_condition
from promovid.analysis.picture.perception import perceive
from promovid.media.stills import read_still

TARGETS = {"arousal": 0.52, "beauty": 0.72}
RESAMPLES = 2000


def measure(path):
    still = read_still(path, longest_side=768)
    picture = still.on((255, 255, 255))
    (seen,) = perceive([picture])
    quality = measure_condition(picture, source_size=(still.width, still.height))
    return seen.arousal, seen.aesthetics, seen.aesthetics * quality.factor


def spearman_interval(scores, ratings, themes):
    """The 95% bootstrap interval."""
    groups = [np.flatnonzero(themes == theme) for theme in np.unique(themes)]
    draws = np.random.default_rng(0).integers(len(groups), size=(RESAMPLES, len(groups)))
    samples = (np.concatenate([groups[index] for index in draw]) for draw in draws)
    found = [spearmanr(scores[rows], ratings[rows]).statistic for rows in samples]
    return np.percentile(found, [2.5, 97.5])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path)
    sheet = parser.parse_args().ratings
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    themes = np.array([row["theme"] for row in rows])
    arousal, aesthetics, merit = np.array([measure(sheet.parent / row["file"]) for row in rows]).T
    print(f"{len(rows)} photos of {len(set(themes))} themes; Spearman with its 95% interval")
    for name, scores, column in (
        ("arousal", arousal, "arousal"),
        ("aesthetics", aesthetics, "beauty"),
        ("aesthetics x condition", merit, "beauty"),
    ):
        ratings = np.array([float(row[column]) for row in rows])
        found = spearmanr(scores, ratings).statistic
        low, high = spearman_interval(scores, ratings, themes)
        verdict = "met" if found >= TARGETS[column] else "MISSED"
        print(f"{name:23} {found:.3f} ({low:.2f} to {high:.2f})  {TARGETS[column]}: {verdict}")


if __name__ == "__main__":
    main()
