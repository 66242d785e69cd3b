"""How many of a film's lines are found, whether any is chopped, and which a trailer would choose.

python -m benchmarks.dialogue --films FILM... --wordless FILE... --songs FILE...

A film is compared with FILM.truth.srt, which `benchmarks.spoken_film` writes: first by listening,
and then with that truth as subtitles whose times are loosened at random. A song is heard as if it
were in a film with speech. Set PROMOVID_CACHE to an empty folder for true CPU times.
"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.spoken_film import KINDS
from benchmarks.transcripts import matches
from promovid.analysis.speech.sampling import hear
from promovid.analysis.speech.survey import survey_voices, utterances_of
from promovid.cue import Cue
from promovid.formats.settings import TrailerSettings
from promovid.jobs.trailer_sound import read_dialogue, read_soundtrack
from promovid.media.subtitles import read_subtitles
from promovid.media.video import Video
from promovid.planning.trailer.dialogue import heard_span, spine
from promovid.planning.trailer.quotable import from_transcript
from promovid.planning.trailer.rules import Bounds

SECONDS, VARIANTS = 15, 3  # of lines: a third of a 45 s trailer
# A subtitle comes up about with its voice, and lingers.
START_ERRORS, END_ERRORS = (-0.3, 0.2), (-0.1, 0.7)
# The truth's own times are about this exact.
TOLERANCE = 0.1


def dialogue_of(film, cues=()):
    settings = TrailerSettings(subtitles="none")
    with Video(film, threads=1) as video:
        bounds = Bounds(video.duration, video.duration * (1 - settings.spoiler_guard))
    soundtrack = replace(read_soundtrack(film, settings, has_sound=True), cues=cues)
    started = time.process_time()
    dialogue = read_dialogue(soundtrack, settings, bounds, seconds=SECONDS)
    talk = sum(end - start for start, end in dialogue.talk)
    print(
        f"{film.name}, {'subtitles' if cues else 'listening'}: {len(dialogue.candidates)} lines,"
        f" {talk:.1f} s of talk, {time.process_time() - started:.1f} CPU s",
        flush=True,
    )
    return dialogue, bounds


def loosened(truth):
    rng = np.random.default_rng(0)
    starts = [cue.start + rng.uniform(*START_ERRORS) for cue in truth]
    return [
        Cue(start, min(cue.end + rng.uniform(*END_ERRORS), following), cue.text)
        for cue, start, following in zip(truth, starts, [*starts[1:], np.inf], strict=True)
    ]


def shared(one, other):
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)


def is_chopped(line, truth):
    """Whether an edge of what is heard lies in a true line of one sentence."""
    single = [cue for cue in truth if not any(mark in cue.text[:-1] for mark in ".?!")]
    edges = heard_span(line)
    return any(a + TOLERANCE < edge < b - TOLERANCE for a, b, _ in single for edge in edges)


def report(dialogue, bounds, truth):
    wanted = [word for cue in truth for word in cue.text.split()]
    found = matches(wanted, [word for cue in dialogue.said for word in cue.text.split()])
    covered = sum(shared(cue, span) for cue in truth for span in dialogue.talk)
    chopped = [line.cue.text for line in dialogue.candidates if is_chopped(line.cue, truth)]
    print(f"  {len(found)} of {len(wanted)} words")
    print(f"  talk covers {covered / sum(cue.end - cue.start for cue in truth):.1%} of the speech")
    print(f"  {len(chopped)} lines chopped", *chopped)
    kinds = Counter()
    for variant in range(VARIANTS):
        for cue, role in spine(dialogue, seconds=SECONDS, bounds=bounds, variant=variant):
            kind = KINDS.get(max(truth, key=lambda true: shared(true, cue)).text, "unlabelled")
            kinds[kind] += 1
            print(f"  {variant} {role:8} {cue.start:7.1f}  {cue.text} ({kind})")
    print(f"  chosen: {dict(kinds)}")


def sung_lines(song):
    voices = survey_voices(song)
    heard = hear(song, None, voices, list(utterances_of(voices.voiced)))
    return from_transcript({line.cue: line.confidence for line in heard}, voices).lines


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("films", "wordless", "songs"):
        parser.add_argument(f"--{name}", type=Path, nargs="+", default=[])
    given = parser.parse_args()
    for film in given.films:
        truth = read_subtitles(film.with_suffix(".truth.srt"))
        report(*dialogue_of(film), truth)
        report(*dialogue_of(film, loosened(truth)), truth)
    for film in given.wordless:
        dialogue_of(film)
    for song in given.songs:
        lines = [f"{line.cue.text} ({line.clarity:.2f})" for line in sung_lines(song)]
        print(f"{song.name}: {len(lines)} lines", *lines, flush=True)


if __name__ == "__main__":
    main()
