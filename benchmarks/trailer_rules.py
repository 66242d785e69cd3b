"""Checks trailers of a film against its known shots, text and credits, once for each track.

    python -m benchmarks.trailer_rules big_buck_bunny.mkv music/*.ogg --shots shots.txt \\
        --text 20.5-23.1 --text 25-30 --credits 489.9 --sheets out/

`--shots` lists the first and last frame of each shot. `--sheets` draws each trailer's shots above
random picks that keep the same hard rules. `--render` also finds the cuts in the finished file.
"""

import argparse
import tempfile
from functools import partial
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from promovid import make_plans
from promovid.analysis.film.refine import refine
from promovid.analysis.film.shots import find_shots
from promovid.analysis.film.survey import survey_film
from promovid.analysis.music.features import analyse_music
from promovid.formats.plan import Plan
from promovid.formats.preset import gather
from promovid.formats.settings import TrailerSettings
from promovid.media.video import Video
from promovid.planning.trailer.costs import fits
from promovid.planning.trailer.footage import Film, film_bounds, gather_footage
from promovid.planning.trailer.rules import Leniency, sift
from promovid.render.video import render_plan
from promovid.span import overlaps
from promovid.values import parse_range
from tests.measure import cuts_in_track

TILE_WIDTH, COLUMNS = 160, 12


def spans_of(plan: Plan) -> list[tuple[float, float]]:
    shots = (clip for clip in plan.clips if clip.source)
    return [(clip.source_start, clip.source_start + plan.seconds(clip.frames)) for clip in shots]


def faults(plan: Plan, arguments: argparse.Namespace, guard: float) -> dict[str, int]:
    spans, fps = spans_of(plan), float(plan.fps)
    frames = [(round(start * fps), round(end * fps) - 1) for start, end in spans]
    shots = np.loadtxt(arguments.shots, int)
    homes = [np.flatnonzero((shots[:, 0] <= a) & (b <= shots[:, 1])) for a, b in frames]
    whole = [int(home[0]) for home in homes if len(home)]
    return {
        "footage twice": sum(overlaps(*pair) for pair in combinations(spans, 2)),
        "one shot twice": len(whole) - len(set(whole)),
        "across a cut": len(spans) - len(whole),
        "text": sum(overlaps(span, text) for span in spans for text in arguments.text),
        "spoiler or credits": sum(end > arguments.credits * (1 - guard) for _, end in spans),
    }


def rendered_cuts(plan: Plan) -> np.ndarray:
    """Near each planned cut, the time at which the rendered picture changes most."""
    with tempfile.TemporaryDirectory() as folder:
        render_plan(plan, Path(folder) / "trailer.mp4", quality="draft")
        with Video(Path(folder) / "trailer.mp4") as video:
            small = np.array([video.convert.rgb(f.image, (32, 18)) for f in video.frames()], float)
    change = np.r_[0, abs(np.diff(small, axis=0)).mean(axis=(1, 2, 3))]
    starts = (cut - 3 for cut in plan.cuts[1:-1])
    return np.array([plan.seconds(int(n + change[n : n + 7].argmax())) for n in starts])


def random_times(film: Path, plan: Plan, settings: TrailerSettings, seed: int) -> list[float]:
    survey, rng = survey_film(film), np.random.default_rng(seed)
    known = Film(film, survey, partial(refine, film, survey), lambda: find_shots(film).shots)
    takes = gather_footage(known, settings, seconds=settings.target_seconds).takes
    bounds = film_bounds(survey, settings)
    pool = sift([takes[n] for n in rng.permutation(len(takes))], bounds, Leniency.NONE)[0]
    times = []
    for clip in (clip for clip in plan.clips if clip.source):
        take = next((take for take in pool if fits(take, clip.frames, plan.fps)), pool[0])
        pool.remove(take)
        half = min(plan.seconds(clip.frames), take.seconds) / 2
        times.append(rng.uniform(take.start + half - 1e-6, take.end - half))
    return times


def sheet(film: Path, times: list[float]) -> np.ndarray:
    with Video(film) as video:
        size = video.size_within(TILE_WIDTH)
        tiles = [video.convert.rgb(next(video.frames(time)).image, size) for time in times]
    tiles += [0 * tiles[0]] * (-len(tiles) % COLUMNS)
    rows = [np.hstack(tiles[first : first + COLUMNS]) for first in range(0, len(tiles), COLUMNS)]
    return np.pad(np.vstack(rows), ((0, 12), (0, 0), (0, 0)), constant_values=255)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    parser.add_argument("tracks", type=Path, nargs="+")
    parser.add_argument("--shots", type=Path, required=True)
    parser.add_argument("--text", type=parse_range, action="append", default=[])
    parser.add_argument("--credits", type=float, required=True)
    parser.add_argument("--sheets", type=Path)
    parser.add_argument("--render", action="store_true")
    arguments = parser.parse_args()
    film, settings = arguments.film, gather(arguments.film, "trailer", {}).settings
    print("| Track | Seconds | Shots | Mean s | SD s | Off the half beat, frames | Faults |")
    print("|---|---|---|---|---|---|---|")
    for seed, track in enumerate(arguments.tracks):
        (plan,) = make_plans(film, music=track)
        assert plan.music
        spans = np.array(spans_of(plan))
        cuts = np.array([plan.seconds(cut) for cut in plan.cuts[1:-1]])
        cuts = cuts_in_track(plan, rendered_cuts(plan) if arguments.render else cuts)
        beats = analyse_music(track).beats
        marks = np.r_[beats, (beats[1:] + beats[:-1]) / 2]
        played = cuts[: [clip.scene for clip in plan.clips].index("title")]
        off = abs(played[:, None] - marks).min(axis=1).max() * float(plan.fps)
        found = faults(plan, arguments, settings.spoiler_guard)
        broken = ", ".join(f"{name}: {count}" for name, count in found.items() if count) or "none"
        lengths = np.diff(spans)
        print(
            f"| {track.stem} | {plan.duration:.1f} | {len(spans)} | {lengths.mean():.2f} "
            f"| {lengths.std():.2f} | {off:.2f} | {broken} |"
        )
        if arguments.sheets:
            picks = spans.mean(axis=1).tolist(), random_times(film, plan, settings, seed)
            arguments.sheets.mkdir(parents=True, exist_ok=True)
            both = np.vstack([sheet(film, times) for times in picks])
            cv2.imwrite(str(arguments.sheets / f"{track.stem}.png"), both[..., ::-1])


if __name__ == "__main__":
    main()
