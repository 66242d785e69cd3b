"""Whether the crop would hold the speaker of a two-shot, for lines whose speaker is known.

python -m benchmarks.speakers FILM 25.1-27:left 30.8-32.4:right ...
"""

import argparse
from collections import Counter
from pathlib import Path

from promovid.analysis.film.faces import boxes_of
from promovid.analysis.film.focus import Watch, find_focus
from promovid.analysis.film.speaker import speaker
from promovid.analysis.film.survey import survey_film
from promovid.values import parse_range


def side_of_speaker(focus):
    """Between the two most prominent faces."""
    places = [boxes_of(track)[0].centre[0] for track in focus.tracks[:2]]
    found = speaker(focus.mouths[:2])
    return None if found is None else "left" if places[found] == min(places) else "right"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    parser.add_argument("lines", nargs="+", metavar="START-END:SIDE")
    given = parser.parse_args()
    sides = {parse_range(span): side for span, side in (n.rsplit(":", 1) for n in given.lines)}
    watches = [Watch(span, span) for span in sides]
    verdicts = Counter()
    for watch, focus in find_focus(given.film, survey_film(given.film), watches).items():
        side = side_of_speaker(focus)
        verdicts["correct" if side == sides[watch.span] else "wrong" if side else "undecided"] += 1
    print(dict(verdicts))


if __name__ == "__main__":
    main()
