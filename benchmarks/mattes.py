"""How true the mattes are, on composites of studio products whose outline is therefore known.

python -m benchmarks.mattes SCENES SHEET PHOTO...

Each studio PHOTO is pasted on three of the pictures in the folder SCENES, which are analysed
together and then each alone; and on paper, with a simulated shadow or reflection.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from promovid.analysis.picture.backdrop import mask_box
from promovid.analysis.picture.items import analyse_file, find_subjects
from promovid.analysis.picture.masks import grown, overlap, resized
from promovid.media.stills import read_still

SIDE, TILE = 900, 200
# A clean matte has no more than this share of the product wrong, further than the slack from the
# true outline, which refining at full size mends; and its box is right to within this share.
MAX_WRONG, SLACK_PIXELS, MAX_BOX_ERROR = 0.015, 4, 0.05


def subjects(paths):
    found = find_subjects([item for path in paths for item in analyse_file(path)])
    return {item.source: subject for item, subject in found.items()}


def placed(path, rng):
    """The product's pixels and alpha, at a random size, tilt and place in a square."""
    still, subject = read_still(path, longest_side=SIDE), subjects([path])[path]
    alpha = np.clip(resized(subject.matte, still.rgb.shape) / 64 - 2.5, 0, 1)
    left, top, right, bottom = subject.box.pixels(*alpha.shape[::-1])
    scale = rng.uniform(0.4, 0.7) * SIDE / max(right - left, bottom - top)
    centre = ((left + right) / 2, (top + bottom) / 2)
    turn = cv2.getRotationMatrix2D(centre, rng.uniform(-8, 8), scale)
    turn[:, 2] += rng.uniform(0.42, 0.58, 2) * SIDE - centre
    return (cv2.warpAffine(plane, turn, (SIDE, SIDE)) for plane in (still.rgb, alpha))


def over(ground, rgb, alpha):
    return ground + (rgb - np.float32(ground)) * alpha[..., None]


def paper(rgb, alpha, kind):
    ground = np.linspace(250, 250 if kind == "reflection" else 236, SIDE)[:, None, None]
    if kind == "shadow":
        return (
            ground
            * (1 - 0.4 * cv2.GaussianBlur(np.roll(alpha, (22, 14), (0, 1)), (0, 0), 12))[..., None]
        )
    floor, rows = round(mask_box(alpha > 0.5).bottom * SIDE), np.arange(SIDE)
    mirrored = np.clip(2 * floor - rows, 0, SIDE - 1)
    fading = 0.35 * np.clip(1 - (rows - floor) / 90, 0, 1) * (rows >= floor)
    return over(ground, rgb[mirrored], alpha[mirrored] * fading[:, None])


def judged(subject, truth):
    """IoU, whether it is clean, whether it passed the gate, and whether the box holds it all."""
    mask, box = resized(subject.matte, truth.shape) > 127, mask_box(truth)
    wrong = (mask ^ truth) & ~(grown(truth, SLACK_PIXELS) & grown(~truth, SLACK_PIXELS))
    slack = MAX_BOX_ERROR * max(box.width, box.height)
    is_clean = wrong.sum() <= MAX_WRONG * truth.sum() and np.allclose(
        mask_box(mask), box, atol=slack
    )
    return overlap(mask, truth), is_clean, not subject.doubt, subject.box.contains(box, slack / 2)


def trials(photo, scenes, folder, rng):
    """For each kind of trial, composites with their subjects and their true masks."""
    truths = {}
    for kind in (*rng.choice(scenes, 3, replace=False), "shadow", "reflection"):
        rgb, alpha = placed(photo, rng)
        is_scene = isinstance(kind, Path)
        ground = resized(read_still(kind).rgb, rgb.shape) if is_scene else paper(rgb, alpha, kind)
        path = folder / f"{len(truths)}.jpg"
        Image.fromarray(np.uint8(over(ground, rgb, alpha))).save(path, quality=90)
        truths[path] = alpha > 0.5
    paths = list(truths)
    for path, subject in subjects(paths[:3]).items():
        yield "three scenes", path, subject, truths[path]
    for path, kind in zip(paths, ["one scene"] * 3 + ["shadow", "reflection"], strict=True):
        yield kind, path, subjects([path])[path], truths[path]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("sheet", type=Path, help="a PNG of the unclean mattes that passed")
    parser.add_argument("photos", type=Path, nargs="+")
    given = parser.parse_args()
    rng, results, tiles = np.random.default_rng(0), defaultdict(list), []
    for photo in given.photos:
        with tempfile.TemporaryDirectory() as folder:
            made = trials(photo, sorted(given.scenes.iterdir()), Path(folder), rng)
            for kind, path, subject, truth in made:
                results[kind].append(result := judged(subject, truth))
                if result[2] and not result[1]:
                    rgb, matte = (
                        resized(a, (TILE, TILE)) for a in (read_still(path).rgb, subject.matte)
                    )
                    tiles.append(np.vstack([rgb, over((255, 0, 200), rgb, matte / 255)]))
    for kind, rows in results.items():
        iou, clean, passed, held = np.array(rows).T
        print(
            f"{kind}: {passed.sum():.0f} of {len(rows)} pass, {passed @ clean:.0f} of them clean, "
            f"median IoU {np.median(iou[passed > 0]):.3f}; {held.sum():.0f} boxes hold the product"
        )
    if tiles:
        Image.fromarray(np.uint8(np.hstack(tiles))).save(given.sheet)


if __name__ == "__main__":
    main()
