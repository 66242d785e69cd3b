"""Fit promovid/data/head.npy, which tells DINOv2's patches of a head from all others.

It is a ridge regression on crops of scikit-image's sample pictures, which are free of copyright.
Two of them show a person. Run from the project's root: python -m scripts.make_head_vector
"""

from pathlib import Path

import cv2
import numpy as np
from skimage import data
from sklearn.linear_model import Ridge

from promovid.analysis.picture.perception import PATCH_GRID, dino_features

OUTPUT = Path(__file__).parent.parent / "promovid" / "data" / "head.npy"
# The centre and the half axes of each head with its hair, in pixels; model-labelled.
HEADS = {"astronaut": ((226, 98), (68, 82)), "camera": ((218, 125), (52, 62))}
OTHERS = ("coffee", "rocket", "brick", "grass", "gravel", "coins", "chelsea")
CROPS_OF_HEADS, CROPS_OF_OTHERS = 60, 4


def crops(name, count, rng):
    """Pictures at many scales and shapes, with the share of each patch that is head."""
    picture = getattr(data, name)()
    picture = picture if picture.ndim == 3 else np.dstack([picture] * 3)
    head = np.zeros(picture.shape[:2], np.float32)
    centre = np.array(picture.shape[1::-1]) / 2
    if name in HEADS:
        centre, axes = HEADS[name]
        cv2.ellipse(head, centre, axes, 0, 0, 360, 1, -1)
    for _ in range(count):
        turn = cv2.getRotationMatrix2D(centre, rng.uniform(-20, 20), np.exp(rng.uniform(-1, 0.7)))
        turn[:, 2] -= centre
        turn[0] *= rng.choice([-1, 1]) * rng.uniform(0.7, 1.5)
        turn[:, 2] += rng.uniform((100, 30), (348, 260))
        ground = (int(rng.choice([255, rng.integers(255)])),) * 3
        share = cv2.warpAffine(head, turn, (448, 448))
        yield (
            cv2.warpAffine(picture, turn, (448, 448), borderValue=ground),
            cv2.resize(share, (PATCH_GRID, PATCH_GRID), interpolation=cv2.INTER_AREA),
        )


def main():
    rng = np.random.default_rng(0)
    counts = dict.fromkeys(HEADS, CROPS_OF_HEADS) | dict.fromkeys(OTHERS, CROPS_OF_OTHERS)
    examples = [crop for name, count in counts.items() for crop in crops(name, count, rng)]
    pictures, shares = zip(*examples, strict=True)
    patches = np.float32([seen.patches for seen in dino_features(pictures)])
    fit = Ridge(alpha=30).fit(patches.reshape(-1, patches.shape[-1]), np.ravel(shares))
    np.save(OUTPUT, np.float32([*fit.coef_, fit.intercept_]))


if __name__ == "__main__":
    main()
