"""Sets finished trailers beside what editors' trailers do, once for each track.

    python -m benchmarks.trailer_shape FILM builtin:epic music/*.ogg [--truth TRUTH.srt]

`--truth` has the real times of the film's speech, as `benchmarks.spoken_film` writes them. The
trailer is made without it. Sound and scale are measured in the rendered file. Needs ffmpeg.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid import make_plans
from promovid.analysis.film.refine import WIDE
from promovid.analysis.picture.perception import grade, perceive
from promovid.analysis.speech.voice import runs
from promovid.formats.plan import Plan
from promovid.media.audio import Audio
from promovid.media.subtitles import read_subtitles
from promovid.media.video import Video
from promovid.render.video import render_plan

RATE, STEP_SECONDS = 16_000, 0.1
DROP_DB, DROP_STEPS, BEFORE_STEPS = 12, 4, 20
# The true times are those of a voice's whole clip, which starts and ends softly.
SLACK_SECONDS = 0.12
EDITORS = {
    "Speech": "21 to 55%",
    "Drops": "1 to 5",
    "Range, LU": "9 to 18",
    "Rise at the title, dB": "a peak, hit or stop",
    "Under 0.75 s": "18 to 56%",
    "Wide": "40 to 55%",
    "After the title": "a scene, end cards",
    "Whole lines": "",
    "Chopped": "",
    "Unheard talk": "",
}


def levels_db(video: Path) -> np.ndarray:
    with Audio(video) as sound:
        samples = np.concatenate([block.mean(axis=0) for block in sound.blocks(0, RATE)])
    step = round(STEP_SECONDS * RATE)
    powers = (samples[: len(samples) // step * step].reshape(-1, step) ** 2).mean(axis=1)
    return 10 * np.log10(powers + 1e-10)


def drops(levels: np.ndarray) -> int:
    """Stretches that lie well under the two seconds before, but for the one that ends the video."""
    windows = sliding_window_view(levels, BEFORE_STEPS + DROP_STEPS)
    before, during = np.split(10 ** (windows / 10), [BEFORE_STEPS], axis=1)
    is_drop = 10 * np.log10(before.mean(axis=1) / during.mean(axis=1)) >= DROP_DB
    return sum(end < len(is_drop) for _, end in runs(is_drop))


def loudness_range(video: Path) -> float:
    command = ["ffmpeg", "-nostdin", "-i", video, "-vn", "-af", "ebur128", "-f", "null", "-"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return float(re.findall(r"LRA:\s+([\d.]+) LU", log)[-1])


def wide_share(plan: Plan, video: Path) -> float:
    shots = [(cut, clip) for cut, clip in zip(plan.cuts, plan.clips, strict=False) if clip.source]
    with Video(video) as film:
        frames = (next(film.frames(plan.seconds(cut + c.frames // 2))) for cut, c in shots)
        pictures = [film.convert.rgb(f.image, film.size_within(640)).copy() for f in frames]
    return float(np.mean([grade(seen.meaning, "width") > WIDE for seen in perceive(pictures)]))


def speech_figures(plan: Plan, truth: list) -> tuple[float, int, int, int]:
    """The share of time with speech; lines that are whole, and chopped; shots of unheard talk."""
    heard = [
        (sound.source_start, sound.source_start + plan.seconds(end - start), plan.seconds(start))
        for sound, start, end in plan.timed_sounds()
        if sound.role in ("speech", "film")
    ]
    seconds, whole, chopped, unheard = 0.0, 0, 0, 0
    for cue in truth:
        for first, last, _ in heard:
            if (shared := min(last, cue.end) - max(first, cue.start)) > SLACK_SECONDS:
                is_whole = first - SLACK_SECONDS <= cue.start and cue.end <= last + SLACK_SECONDS
                seconds, whole, chopped = (
                    seconds + shared,
                    whole + is_whole,
                    chopped + (not is_whole),
                )
    for cut, clip in zip(plan.cuts, plan.clips, strict=False):
        start, end = clip.source_start, clip.source_start + plan.seconds(clip.frames)
        in_step = [(a, b) for a, b, at in heard if abs(a - at - start + plan.seconds(cut)) < 0.05]
        seen = ((max(start, cue.start), min(end, cue.end)) for cue in truth if clip.source)
        unheard += any(
            last - first > SLACK_SECONDS and not any(a < last and first < b for a, b in in_step)
            for first, last in seen
        )
    return seconds / plan.duration, whole, chopped, unheard


def figures(plan: Plan, video: Path, truth: list) -> list[str]:
    levels, scenes = levels_db(video), [clip.scene for clip in plan.clips]
    title = scenes.index("title")
    step = round(plan.seconds(plan.cuts[title]) / STEP_SECONDS)
    lengths = np.array([plan.seconds(clip.frames) for clip in plan.clips if clip.source])
    speech, *counts = speech_figures(plan, truth)
    return [
        f"{speech:.0%}" if truth else "",
        str(drops(levels)),
        f"{loudness_range(video):.1f}",
        f"{levels[step : step + 3].max() - levels[step - 3 : step - 1].mean():.0f}",
        f"{np.mean(lengths < 0.75):.0%}",
        f"{wide_share(plan, video):.0%}",
        ", ".join(scenes[title + 1 :]) or "nothing",
        *(str(count) if truth else "" for count in counts),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    parser.add_argument("tracks", nargs="+")
    parser.add_argument("--truth", type=Path)
    parser.add_argument("--duration")
    arguments = parser.parse_args()
    truth = read_subtitles(arguments.truth) if arguments.truth else []
    print(f"| Track | {' | '.join(EDITORS)} |\n{'|---' * (len(EDITORS) + 1)}|")
    print(f"| Editors | {' | '.join(EDITORS.values())} |")
    for track in arguments.tracks:
        (plan,) = make_plans(arguments.film, music=track, duration=arguments.duration)
        with tempfile.TemporaryDirectory() as folder:
            render_plan(plan, video := Path(folder) / "trailer.mp4", quality="draft")
            row = " | ".join(figures(plan, video, truth))
        print(f"| {Path(track).stem} | {row} |", flush=True)


if __name__ == "__main__":
    main()
