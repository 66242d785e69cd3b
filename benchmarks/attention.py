"""How well the attention model predicts fixation variance in footage that it has not seen.

python -m benchmarks.attention GAZE_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from promovid.training.attention import hold_out_attention
from promovid.training.gaze import read_gaze
from promovid.training.held_out import HeldOut, named_groups

TARGET = 0.60


def by_video(held_out, videos):
    """One point a video, so that those with many shots do not count many times."""

    def means(values):
        return np.bincount(videos, values) / np.bincount(videos)

    predictions = {method: means(values) for method, values in held_out.predictions.items()}
    families = means(held_out.groups).round().astype(int)
    return HeldOut(means(held_out.observed), predictions, families, np.ones(len(families)))


def show(title, held_out):
    print(f"{title}: {len(held_out.observed)} rows in {len(set(held_out.groups))} groups")
    for result in held_out.results():
        rank = result.interval and "{:.2f} ({:.2f} to {:.2f})".format(
            result.spearman, *result.interval
        )
        print(f"  {result.method:11} error {result.error:.2f}  Spearman {rank}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gaze", type=Path)
    gaze = read_gaze(parser.parse_args().gaze)
    held_out = hold_out_attention(gaze.shots, gaze.families, "regression")
    show("Shots", held_out)
    show("Videos", by_video(held_out, named_groups(gaze.names)))
    print(f"Shots, {TARGET}: {'met' if held_out.results()[0].spearman >= TARGET else 'MISSED'}")


if __name__ == "__main__":
    main()
