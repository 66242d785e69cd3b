"""Photos of a product of one known colour, so that it can be found again in a video's pixels."""

import cv2
import numpy as np
from PIL import Image

PRODUCT = (20, 140, 90)
SIDE = 1200
# The product's width and height, as shares of the photo, and whether it stands in a scene.
KINDS = {"tall": (0.32, 0.84, False), "wide": (0.84, 0.4, False), "scene": (0.5, 0.56, True)}


def write_planted(folder, kind):
    """Two views of a bottle or a case, with a few spots."""
    folder.mkdir()
    width, height, is_scene = KINDS[kind]
    for number, lean in enumerate((0, 9)):
        rng = np.random.default_rng(number)
        photo = np.full((SIDE, SIDE, 3), 255, np.uint8)
        if is_scene:
            wall, table = np.array([[205, 195, 185], [150, 110, 80]]) - 20 * number
            photo = np.where(np.arange(SIDE)[:, None, None] < 0.6 * SIDE, wall, table) + photo * 0
            light = cv2.resize(
                rng.normal(0, 14, (4, 4)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC
            )
            photo = (photo + light[..., None]).clip(0, 255).astype(np.uint8)
        half = np.array([width, height]) * SIDE / 2 * (1 - 0.08 * number)
        angles = np.linspace(0, 2 * np.pi, 200)
        unit = np.column_stack([np.cos(angles), np.sin(angles)])
        points = np.sign(unit) * np.abs(unit) ** 0.45 * half
        turn = cv2.getRotationMatrix2D((0, 0), lean, 1)[:, :2]
        narrowing = np.interp(points[:, 1] / half[1], (-0.75, -0.45), (0.4, 1))
        points[:, 0] *= narrowing if height > width else 1
        cv2.fillPoly(photo, [np.rint(points @ turn + SIDE / 2).astype(int)], PRODUCT, cv2.LINE_AA)
        for x, y in rng.integers(SIDE // 2 - 110, SIDE // 2 + 110, (5, 2)).tolist():
            cv2.circle(photo, (x, y), 22, (60, 170, 120), -1, cv2.LINE_AA)
        Image.fromarray(photo).save(folder / f"{number}.jpg", quality=95)
    return folder


def product_pixels(picture):
    """Where the product shows, spots and all."""
    near = (np.abs(picture.astype(int) - PRODUCT).max(axis=2) < 10).astype(np.uint8)
    solid = cv2.morphologyEx(near, cv2.MORPH_OPEN, np.ones((3, 3)))
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(solid, outlines, -1, 1, cv2.FILLED) > 0
