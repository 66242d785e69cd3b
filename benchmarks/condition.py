"""How often a damaged copy of a product photo ranks below its original.

python -m benchmarks.condition FOLDER    (searched for photos at any depth)
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import shrink
from promovid.analysis.picture.condition import measure_condition
from promovid.analysis.picture.perception import perceive
from promovid.media.stills import is_still, read_still

COPY_PIXELS = 768


def blurred(picture, share):
    return cv2.GaussianBlur(picture, (0, 0), share * max(picture.shape))


DAMAGE = {
    "blur, 0.25% of the side": lambda picture: blurred(picture, 0.0025),
    "blur, 1% of the side": lambda picture: blurred(picture, 0.01),
    "dark, x0.5": lambda picture: cv2.convertScaleAbs(picture, alpha=0.5),
    "dark, x0.25": lambda picture: cv2.convertScaleAbs(picture, alpha=0.25),
    "blown, x1.8": lambda picture: cv2.convertScaleAbs(picture, alpha=1.8),
    "blown, x3": lambda picture: cv2.convertScaleAbs(picture, alpha=3),
    "washed out, +110": lambda picture: cv2.convertScaleAbs(picture, beta=110),
    "tiny, 200 px": lambda picture: shrink(picture, 200),
}


def merits(pictures):
    copies = [shrink(picture, COPY_PIXELS) for picture in pictures]
    return [
        seen.aesthetics * measure_condition(copy, source_size=picture.shape[1::-1]).factor
        for picture, copy, seen in zip(pictures, copies, perceive(copies), strict=True)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    paths = [path for path in sorted(parser.parse_args().folder.rglob("*.*")) if is_still(path)]
    below = []
    for path in paths:
        picture = read_still(path).on((255, 255, 255))
        original, *copies = merits([picture, *(damage(picture) for damage in DAMAGE.values())])
        below.append(np.less(copies, original))
    for name, count in zip(DAMAGE, np.sum(below, axis=0), strict=True):
        print(f"{name:26} {count} of {len(paths)}")
    print(f"{'all':26} {np.mean(below):.1%}")


if __name__ == "__main__":
    main()
