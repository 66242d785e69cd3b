"""Search the films of find.yaml, and compare the shots that are found with its labels.

python -m benchmarks.find FILMS [--held-out]

A shot is right if most of it lies in the labelled seconds. The last four columns are the mean
favour that `--more` and `--less` give to right shots, and to the rest. A character who is pointed
at is sought in other scenes only: its shots near that time do not count.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import yaml

from promovid.analysis.film.matching import MATCH
from promovid.analysis.film.search import index_film
from promovid.analysis.film.survey import survey_film
from promovid.jobs.query import match_film, parse_query
from promovid.planning.trailer.direction import Direction, Wish
from promovid.values import parse_range

SCENE_SHARE = 0.05  # of the film, on each side of a time
COLUMNS = ("first", "average precision", "precision", "recall", " more", " rest", " less", " rest")


class Film:
    def __init__(self, path):
        self.path, self.survey = path, survey_film(path)
        self.index = index_film(path, self.survey)
        self.shots, self.shot_of_row = np.unique(self.index.shots, axis=0, return_inverse=True)

    def within(self, ranges):
        spans = [parse_range(text) for text in ranges.split()]
        seconds = sum(np.diff(self.shots.clip(*span)).ravel() for span in spans)
        return seconds > np.diff(self.shots).ravel() / 2

    def near(self, time):
        reach = SCENE_SHARE * self.survey.duration
        return (self.shots[:, 0] < time + reach) & (self.shots[:, 1] > time - reach)

    def search(self, wanted):
        """Each shot's match, and its favour under `more` and under `less`."""
        rows, _ = match_film(self.path, self.survey, self.index, parse_query("--find", str(wanted)))
        matches = np.zeros(len(self.shots))
        np.maximum.at(matches, self.shot_of_row, rows)
        spans, wishes = (self.index.stretches, self.index.shots), (Wish("", rows),)
        directions = Direction(*spans, more=wishes), Direction(*spans, less=wishes)
        return matches, np.array([[d.favour(shot) for d in directions] for shot in self.shots])

    def judge(self, wanted, right, ignored=False):
        counted = ~np.broadcast_to(ignored, right.shape)
        matches, favours, right = (each[counted] for each in (*self.search(wanted), right))
        ranked, found = right[np.argsort(-matches)], matches >= MATCH
        average = (np.cumsum(ranked) / np.arange(1, len(ranked) + 1))[ranked].mean()
        precision, recall = (found & right).sum() / max(found.sum(), 1), found[right].mean()
        means = np.c_[favours[right].mean(axis=0), favours[~right].mean(axis=0)]
        return ranked[0], average, precision, recall, *means.ravel()


def trials(film, labels, half):
    """The kind of each search, its name and its figures."""
    for text, ranges in list(labels["descriptions"].items())[half]:
        yield "descriptions", text, film.judge(text, film.within(ranges))
    for name, character in list(labels["characters"].items())[half]:
        right, doubtful = film.within(character["shown"]), film.within(character["doubtful"])
        if words := character.get("words"):
            yield "characters in words", words, film.judge(words, right, doubtful)
        for time in character["at"]:
            if (right & ~film.near(time)).any():
                ignored = doubtful | (right & film.near(time))
                yield "characters at a time", f"{name}, {time}", film.judge(time, right, ignored)


def line(name, figures):
    print(f"{name:36}", *(f"{n:{len(c)}.2f}" for c, n in zip(COLUMNS, figures, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", type=Path)
    parser.add_argument("--held-out", action="store_true", help="in place of the tuning half")
    given = parser.parse_args()
    half, kinds, refused = slice(given.held_out, None, 2), defaultdict(list), []
    print(" " * 36, *COLUMNS)
    labelled = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    for name, labels in labelled.items():
        film = Film(given.films / name)
        for kind, trial, figures in trials(film, labels, half):
            line(trial, figures)
            kinds[kind].append(figures)
        refused += [film.search(text)[0].max() < MATCH for text in labels["absent"][half]]
    print()
    for kind, rows in kinds.items():
        line(f"{len(rows)} {kind}", np.mean(rows, axis=0))
    print(f"Nothing matches {sum(refused)} of {len(refused)} things that the films do not show.")


if __name__ == "__main__":
    main()
