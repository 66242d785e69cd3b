"""Contact sheets of the first and last frame of every shot, for judging framing by eye.

python -m benchmarks.framing PRODUCTS SHEETS [--music TRACK ...]

With tracks, each product is also rendered as a draft with each track, and checked.
"""

import argparse
from itertools import pairwise
from pathlib import Path

from PIL import Image

import promovid
from promovid.formats.platforms import safe_area
from promovid.render.compositor import pictures_at

ASPECTS = ("9:16", "1:1", "16:9")
WORDS = {
    "title": "Everyday classic",
    "points": ["Light", "Made to last"],
    "price": "49.90",
    "cta": "Shop now",
}
GAP = 4


def ends(plan):
    """Each shot's first frame once its words are in, and its last."""
    frames = []
    for index, (start, end) in enumerate(pairwise(plan.cuts)):
        before, after = plan.handles(index)
        frames += [start + before + min(8, (end - start) // 3), end - after - 1]
    return pictures_at(plan, frames, short_side=144 if plan.width <= plan.height else 100)


def save_sheet(products, path):
    """Two rows a product: first frames over last frames."""
    height, width = (side + GAP for side in products[0][0].shape[:2])
    size = width * max(map(len, products)) // 2, 2 * height * len(products)
    sheet = Image.new("RGB", size, "grey")
    for row, pictures in enumerate(products):
        for number, picture in enumerate(pictures):
            sheet.paste(
                Image.fromarray(picture), (number // 2 * width, (2 * row + number % 2) * height)
            )
    sheet.save(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("products", type=Path)
    parser.add_argument("sheets", type=Path)
    parser.add_argument("--music", type=Path, nargs="*", default=[])
    given = parser.parse_args()
    given.sheets.mkdir(parents=True, exist_ok=True)
    folders = sorted(path for path in given.products.iterdir() if path.is_dir())
    for aspect in ASPECTS:
        plans = [promovid.make_plans(folder, aspect=aspect, **WORDS)[0] for folder in folders]
        clips = [clip for plan in plans for clip in plan.clips]
        texts = [text for clip in clips for text in clip.texts]
        blurred = sum(any(picture.fill == "blur" for picture in clip.pictures) for clip in clips)
        print(
            f"{aspect}: {len(clips)} shots, {blurred} over a blur; "
            f"{sum(not safe_area(None).contains(t.box) for t in texts)} of {len(texts)} unsafe"
        )
        per_sheet = 3 if aspect == "9:16" else 4
        for first in range(0, len(plans), per_sheet):
            name = f"{aspect.replace(':', 'x')}-{first // per_sheet}.png"
            save_sheet(
                [ends(plan) for plan in plans[first : first + per_sheet]], given.sheets / name
            )
    video, passed = given.sheets / "draft.mp4", 0
    for folder in folders:
        for track in given.music:
            promovid.make_promo(folder, video, music=track, quality="draft", force=True)
            failures = [rule for rule in promovid.check(video).rules if not rule.ok]
            passed += not failures
            print(*(f"{folder.name}, {track.name}: {rule}\n" for rule in failures), end="")
    print(f"{passed} of {len(folders) * len(given.music)} drafts pass `check`")


if __name__ == "__main__":
    main()
