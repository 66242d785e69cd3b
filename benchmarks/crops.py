"""Sheets of the first, middle and last frame of every shot of a tall or square trailer.

python -m benchmarks.crops FILM [FILM ...] --sheets DIR [--aspect 9:16] [--duration 30]

Each film is cut twice: from a storyboard that was planned wide, and planned for the aspect.
Whether a shot shows a subject, and whether a face is halved, is judged from the sheets.
"""

import argparse
from collections import Counter
from itertools import batched, pairwise
from pathlib import Path

from PIL import Image, ImageDraw

import promovid
from promovid.geometry import WHOLE
from promovid.render.compositor import pictures_at

SHORT_SIDE, GAP, SHOTS_A_ROW, SHOTS_A_SHEET = 126, 14, 4, 20


def staging(clip):
    first, *rest = clip.pictures
    if rest:
        return "cut in two" if first.box == WHOLE else "stacked"
    return "wider" if first.fill == "blur" else "follows" if first.crop_end else "still"


def shots_of(plan):
    """The staging and the three frames of each clip that shows the film."""
    for clip, (start, end) in zip(plan.clips, pairwise(plan.cuts), strict=True):
        if clip.pictures:
            frames = [start, (start + end) // 2, end - 1 - clip.fade_out]
            yield clip, pictures_at(plan, frames, short_side=SHORT_SIDE)


def save_sheet(shots, path):
    height, width = shots[0][1][0].shape[:2]
    across, down = 3 * (width + 1) + GAP, height + GAP
    rows = [*batched(shots, SHOTS_A_ROW, strict=False)]
    sheet = Image.new("RGB", (across * SHOTS_A_ROW, down * len(rows)), "white")
    for y, row in enumerate(rows):
        for x, (clip, pictures) in enumerate(row):
            label = f"{clip.source_start:.1f} s, {clip.frames} frames, {staging(clip)}"
            ImageDraw.Draw(sheet).text((x * across, y * down + 1), label, "black")
            for n, picture in enumerate(pictures):
                sheet.paste(Image.fromarray(picture), (x * across + n * (width + 1), y * down + GAP))
    sheet.save(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", type=Path, nargs="+")
    parser.add_argument("--sheets", type=Path, required=True)
    parser.add_argument("--aspect", default="9:16")
    parser.add_argument("--duration", type=float)
    given = parser.parse_args()
    given.sheets.mkdir(parents=True, exist_ok=True)
    for film in given.films:
        story = given.sheets / f"{film.stem}.yaml"
        promovid.save_storyboard(film, story, duration=given.duration, force=True)
        for name, source in (("wide", story), ("tall", film)):
            (plan,) = promovid.make_plans(source, aspect=given.aspect, duration=given.duration)
            shots = [*shots_of(plan)]
            print(film.name, f"planned {name}:", dict(Counter(staging(c) for c, _ in shots)))
            for number, own in enumerate(batched(shots, SHOTS_A_SHEET, strict=False)):
                save_sheet(own, given.sheets / f"{film.stem}-{name}-{number}.png")


if __name__ == "__main__":
    main()
