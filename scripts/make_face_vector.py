"""Fit promovid/data/face.npy, which tells DINOv2's patches of a face from all others.

It is a logistic regression on collages of scikit-image's sample pictures, which are free of
copyright, and of the bundled emoji, which stand in for cartoons and animals. No film is used.
Run from the project's root: python -m scripts.make_face_vector
"""

from pathlib import Path

import cv2
import numpy as np
import uharfbuzz as hb
from PIL import Image
from skimage import data
from sklearn.linear_model import LogisticRegression

from promovid.analysis.picture.perception import PATCH_GRID, dino_features
from promovid.media.fonts import EMOJI

OUTPUT = Path(__file__).parent.parent / "promovid" / "data" / "face.npy"
# The centre and the half axes of each face, from brow to chin; model-labelled. In pixels:
PHOTOS = {
    "astronaut": (223, 120, 44, 52),
    "camera": (223, 160, 30, 34),
    "chelsea": (235, 170, 140, 125),
}
# And in hundredths of an emoji's square:
DRAWN = {
    "👩👨🧔👴👧": (50, 58, 28, 33),
    "👮👷🧕👲🧟🧛🙎": (50, 50, 19, 20),
    "🐶🐱🐭🦊🐻🐵🤖👽🐯": (50, 62, 30, 28),
    "🐰": (50, 68, 22, 22),
    "🐇🐿🐈🐁": (25, 40, 15, 14),
    "🐕🐒🦍": (30, 32, 16, 17),
    "🧸🦉": (50, 29, 18, 15),
    "🤷": (50, 42, 14, 16),
    "🧍🚶🏃": (47, 19, 7, 8),
    "🐖🐅🐢🦔": (22, 56, 15, 15),
}
THINGS = "🌳🌲🌴🌿🌻🍎🏠🏰🚗🚀🔫💡⚙🧠✋👊🦵💪👕🧥🔥☁🌍📺🎸🪨🍄⏰"
PLACES = ("coffee", "rocket", "brick", "grass", "gravel", "coins", "hubble_deep_field", "text")
COLLAGES, SIDE, EMOJI_SIDE = 500, 448, 300


def photo(name):
    return np.array(Image.fromarray(getattr(data, name)()).convert("RGBA"))


def emoji(character):
    font = hb.Font(hb.Face(hb.Blob.from_file_path(str(EMOJI))))
    raster, scale = hb.RasterPaint(), EMOJI_SIDE / (1.25 * font.face.upem)
    raster.transform = scale, 0, 0, -scale, 0, 0.77 * EMOJI_SIDE
    raster.extents = hb.RasterExtents(0, 0, EMOJI_SIDE, EMOJI_SIDE, 0)
    raster.paint_glyph(font, font.get_nominal_glyph(ord(character)))
    size = EMOJI_SIDE, EMOJI_SIDE
    return np.array(Image.frombytes("RGBA", size, raster.render().buffer, "raw", "BGRa"))


def figure(picture, ellipse, *, has_face=True):
    """Colour, opacity and face as five planes; the face's centre; and its height."""
    x, y, half_width, half_height = (round(value) for value in ellipse)
    face = np.zeros(picture.shape[:2], np.uint8)
    cv2.ellipse(face, (x, y), (half_width, half_height), 0, 0, 360, 255 * has_face, -1)
    return np.dstack([picture, face]), (x, y), 2 * half_height


def collage(kinds, places, rng):
    """A wide frame squeezed square, as the model sees it, and each patch's share of face."""
    place = places[rng.integers(len(places))][..., :3]
    top, left = rng.integers(np.array(place.shape[:2]) // 2)
    picture = np.float32(cv2.resize(place[top:, left:], (SIDE, SIDE)))
    picture = cv2.GaussianBlur(picture, (0, 0), rng.choice([0.3, 2, 8]))
    share, squeeze = np.zeros((SIDE, SIDE, 1), np.float32), rng.uniform(0.4, 1)
    for _ in range(rng.integers(1, 5)):
        kind = kinds[rng.integers(len(kinds))]
        planes, centre, height = kind[rng.integers(len(kind))]
        scale = min(SIDE * np.exp(rng.uniform(-2.3, 0)) / height, 4)
        turn = cv2.getRotationMatrix2D(centre, rng.normal(0, 12), scale)
        turn[:, 2] -= centre
        turn[0] *= rng.choice([-1, 1]) * squeeze
        turn[:, 2] += rng.uniform(0.1, (0.9, 0.7)) * SIDE
        moved = np.float32([cv2.warpAffine(p, turn, (SIDE, SIDE)) for p in cv2.split(planes)])
        colour, alpha, face = np.split(np.moveaxis(moved, 0, 2) / 255, [3, 4], axis=2)
        colour = colour ** rng.uniform(0.7, 2) * rng.uniform(0.6, 1, 3)
        picture += alpha * (255 * colour - picture)
        share += alpha * (face - share)
    picture += rng.uniform(0, 0.8) * (picture.mean(axis=2, keepdims=True) - picture)
    picture = cv2.GaussianBlur(picture * rng.uniform(0.3, 1), (0, 0), rng.uniform(0.3, 2.5))
    grid = PATCH_GRID, PATCH_GRID
    return np.uint8(picture), cv2.resize(share, grid, interpolation=cv2.INTER_AREA)


def main():
    rng, unit = np.random.default_rng(0), EMOJI_SIDE / 100
    kinds = [
        [figure(photo(name), PHOTOS[name]) for name in (*PHOTOS, "astronaut", "camera")],
        [figure(emoji(c), np.multiply(at, unit)) for row, at in DRAWN.items() for c in row],
        [figure(emoji(c), [EMOJI_SIDE / 2] * 4, has_face=False) for c in THINGS],
    ]
    places = [*map(photo, PLACES), data.stereo_motorcycle()[0]]
    pictures, shares = zip(*(collage(kinds, places, rng) for _ in range(COLLAGES)), strict=True)
    patches = np.float32([seen.patches for seen in dino_features(pictures)]).reshape(-1, 384)
    shares = np.ravel(shares)
    # Each patch counts as a face by its share, and as none by the rest.
    some = shares > 0
    fit = LogisticRegression(alpha=1, max_iter=300).fit(
        np.r_[patches, patches[some]],
        np.r_[np.zeros(len(patches)), np.ones(some.sum())],
        sample_weight=np.r_[np.clip(1 - shares, 0, 1), shares[some]],
    )
    np.save(OUTPUT, np.float32([*fit.coef_[0], *fit.intercept_]))


if __name__ == "__main__":
    main()
