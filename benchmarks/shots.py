"""Shot boundaries in real footage spliced with known transitions, beside PySceneDetect.

    python -m benchmarks.shots --seeds 101 102 103 -- film.mkv clips/*.mp4

Each source is one shot, or has its shots listed beside it in NAME_shots.txt (the first and last
frame of each). Agreement with such a list is reported too, and for the films after `--real`, with
their lists in benchmarks/shot_lists. A boundary counts as found within two frames of the
transition, once; a flash is no boundary.
"""

import argparse
import os
import tempfile
from collections import Counter
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import scenedetect

from promovid.analysis.film.shots import find_shots
from promovid.media.video import Video
from scripts.transitions.footage import LISTS, read_list
from scripts.transitions.programme import Boundary
from tests import generated_video as made

SIZE = (320, 180)
FPS = 25
PIECES = 50
PIECE_FRAMES = (70, 110)
# Keeps pieces clear of the errors in a list of shots, and of the source's own fades.
MARGIN_SECONDS = 0.3
MIN_PIECE_CONTRAST = 12
TOLERANCE_FRAMES = 2
KINDS = {"cut": 0.5, "dissolve": 0.3, "fade": 0.2}
FLASH_CHANCE = 0.3
FLASHES = ((1.0,), (0.6,), (0.7, 0.7), (0.9, 0.5, 0.2), (0.8, 0.0, 0.8))
# The seeds take turns: key frames at cuts, every two seconds regardless, and only at the start.
GOPS = ("keyint=250", "keyint=50:scenecut=0", "keyint=infinite:scenecut=0")
PEERS = ("Adaptive", "Content", "Hash", "Histogram", "Threshold")


def listed_shots(path: Path) -> list[list[int]]:
    return read_list(path.with_name(f"{path.stem}_shots.txt"))


def stretches(path: Path) -> list[tuple[Path, float, float, int]]:
    """A source's single shots that are long enough: start, end and the step between frames."""
    with Video(path) as video:
        fps, duration = float(video.fps), video.duration
    spans = [(first / fps, last / fps) for first, last in listed_shots(path)] or [(0, duration)]
    step = max(round(fps / FPS), 1)
    needed = PIECE_FRAMES[1] * step / fps + 2 * MARGIN_SECONDS
    return [(path, a + MARGIN_SECONDS, b - needed, step) for a, b in spans if b - a > needed]


def pieces(footage: list, rng: np.random.Generator):
    """Endless pieces of footage, each stretch in turn."""
    while True:
        for index in rng.permutation(len(footage)):
            path, earliest, latest, step = footage[index]
            count = rng.integers(*PIECE_FRAMES)
            with Video(path, threads=1) as video:
                frames = video.frames(earliest + rng.random() * max(latest - earliest, 0))
                chosen = islice(frames, 0, count * step, step)
                piece = [video.convert.rgb(frame.image, SIZE) for frame in chosen]
            if min(picture.std() for picture in piece) > MIN_PIECE_CONTRAST:
                if rng.random() < FLASH_CHANCE:
                    strengths = FLASHES[rng.integers(len(FLASHES))]
                    piece = made.flash(piece, len(piece) // 2, strengths)
                yield piece


def splice(footage: list, seed: int, truth: list[Boundary]):
    """The pictures of one film. Its boundaries are added to `truth` on the way."""
    rng = np.random.default_rng(seed)
    supply = pieces(footage, rng)
    held, written = next(supply), 0
    for piece in islice(supply, PIECES - 1):
        kind = str(rng.choice(list(KINDS), p=list(KINDS.values())))
        if kind == "cut":
            overlap, after, joined = 0, len(piece), held + piece
        elif kind == "dissolve":
            overlap = int(rng.integers(6, 31))
            after, joined = len(piece) - overlap, made.dissolve(held, piece, overlap)
        else:
            overlap, rest = int(rng.integers(5, 26)), int(rng.integers(1, 13))
            blank = made.blank(2 * overlap + rest, size=SIZE, level=255 * (rng.random() < 0.2))
            after = len(piece) - overlap
            joined = made.dissolve(made.dissolve(held, blank, overlap), piece, overlap)
        truth.append(Boundary(written + len(held) - overlap, written + len(joined) - after, kind))
        yield from joined[:-after]
        held, written = joined[-after:], written + len(joined) - after
    yield from held


def our_boundaries(path: Path, fps: float) -> list[Boundary]:
    shots = find_shots(path).shots
    return [Boundary(round(a.end * fps), round(b.start * fps)) for a, b in pairwise(shots)]


def peer_boundaries(path: Path, name: str) -> list[Boundary]:
    scenes = scenedetect.detect(str(path), getattr(scenedetect, f"{name}Detector")())
    return [Boundary(start.frame_num, start.frame_num) for start, _ in scenes[1:]]


def matches(found: list[Boundary], truth: list[Boundary]) -> list[tuple[Boundary, Boundary]]:
    """Pairs of a found and a true boundary, each used once."""
    pairs, left = [], list(found)
    for true in truth:
        first, last = true.start - TOLERANCE_FRAMES, true.end + TOLERANCE_FRAMES
        if near := [ours for ours in left if ours.start <= last and ours.end >= first]:
            left.remove(near[0])
            pairs.append((near[0], true))
    return pairs


def tally(found: list[Boundary], truth: list[Boundary]) -> Counter:
    counts = Counter(found=len(found), true=len(truth))
    counts.update(f"true {true.kind}" for true in truth)
    for ours, true in matches(found, truth):
        counts.update(["hit", f"hit {true.kind}"])
        if true.kind == "cut":
            counts["exact"] += ours[:2] == true[:2]
        else:
            counts["edge error"] += abs(ours.start - true.start) + abs(ours.end - true.end)
            counts["edges"] += 2
    return counts


def report(name: str, counts: Counter) -> None:
    f1 = 2 * counts["hit"] / (counts["found"] + counts["true"])
    kinds = sorted(key.removeprefix("true ") for key in counts if key.startswith("true "))
    recalls = "  ".join(f"{k} {counts[f'hit {k}']}/{counts[f'true {k}']}" for k in kinds)
    print(
        f"{name:10} F1 {f1:.3f}  false {counts['found'] - counts['hit']:3}  {recalls}  "
        f"exact cuts {counts['exact']}  "
        f"gradual edges off by {counts['edge error'] / max(counts['edges'], 1):.1f} frames"
    )


def write_film(path: Path, footage: list, seed: int) -> list[Boundary]:
    truth: list[Boundary] = []
    options = {"x264-params": GOPS[seed % len(GOPS)]}
    made.write_video(path, splice(footage, seed, truth), fps=FPS, options=options)
    return truth


def report_agreement(path: Path, shots: list[list[int]]) -> None:
    with Video(path) as video:
        fps = float(video.fps)
    truth = [
        Boundary(last + 1, first, "cut" if first == last + 1 else "gradual")
        for (_, last), (first, _) in pairwise(shots)
    ]
    print(f"\nAgreement with the list of shots of {path.name}")
    report("promovid", tally(our_boundaries(path, fps), truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[101, 102, 103])
    parser.add_argument("--real", nargs="+", type=Path, default=[])
    arguments = parser.parse_args()
    footage = [stretch for path in arguments.sources for stretch in stretches(path)]
    totals = {name: Counter() for name in ("promovid", *PEERS)}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PROMOVID_CACHE"] = folder
        for seed in arguments.seeds:
            film = Path(folder, f"{seed}.mp4")
            truth = write_film(film, footage, seed)
            totals["promovid"] += tally(our_boundaries(film, FPS), truth)
            for name in PEERS:
                totals[name] += tally(peer_boundaries(film, name), truth)
        print(f"{len(footage)} stretches of footage, PySceneDetect {scenedetect.__version__}")
        for name, counts in totals.items():
            report(name, counts)
        for path in filter(listed_shots, arguments.sources):
            report_agreement(path, listed_shots(path))
        for path in arguments.real:
            report_agreement(path, read_list(LISTS / f"{path.stem}.txt"))


if __name__ == "__main__":
    main()
