"""Photograph the dress: studio views, a styled room, details and a turning clip."""

import cv2
import numpy as np
from PIL import Image

from . import garment
from .floral import TILE_METRES, TILE_PIXELS, floral_print
from .raster import Camera, Model, draw, floor_shadow, to_display, to_linear
from .video import FPS, write_video

EMERALD, WINE = (18, 96, 90), (122, 28, 52)
PHOTO_SIZE, CLIP_SIZE = (1200, 1600), (900, 1200)
CENTRE, FULL_LENGTH = (0, 0.82, 0), 1.86


def studio(camera):
    """Seamless paper, brightest behind the dress."""
    y, x = np.mgrid[-1:1:64j, -1:1:48j].astype(np.float32)
    glow = 0.8 + 0.2 * np.exp(-((x + 0.2) ** 2 + (y + 0.15) ** 2) / 1.2)
    glow += 0.07 * (1 + np.tanh(7 * (y - 0.55))) / 2
    return cv2.resize(glow[..., None] * to_linear((246, 238, 231)), camera.size)


def plaster_wall(rng):
    """Four metres by three, with an arched niche, a skirting board and sun from a window."""
    y, x = np.mgrid[3:0:1500j, -2:2:2000j].astype(np.float32)
    arch = (np.hypot(x + 0.06, (y - 1.35).clip(0)) < 0.56).astype(np.float32)
    arch = cv2.GaussianBlur(arch, (0, 0), 0.8)
    wall = to_linear((236, 214, 194)) * (1 - arch[..., None])
    recess = cv2.GaussianBlur(np.roll(arch, (22, 34), axis=(0, 1)), (0, 0), 14)
    wall += to_linear((214, 150, 122)) * (arch * (0.6 + 0.4 * recess))[..., None]
    wall[(y < 0.1) & (arch < 0.5)] = to_linear((244, 236, 226))
    slant = y + 0.55 * x
    panes = ((x + 1.1) % 0.5 > 0.05) & (slant % 0.6 > 0.05) & (abs(slant - 1.5) < 0.9) & (x < 0.4)
    sun = cv2.GaussianBlur(panes.astype(np.float32), (0, 0), 7)
    grain = cv2.GaussianBlur(rng.normal(size=x.shape).astype(np.float32), (0, 0), 1.2)
    return wall * (0.82 + 0.24 * sun + 0.04 * grain)[..., None]


def oak_floor(rng):
    planks = np.repeat(rng.uniform(0.85, 1.08, 25), 80) * (1 - 0.4 * (np.arange(2000) % 80 < 2))
    grain = cv2.resize(rng.normal(1, 0.06, (14, 900)), (2000, 1000), interpolation=cv2.INTER_CUBIC)
    corner = 1 - 0.35 * np.exp(-np.arange(1000) / 50)[:, None]
    return ((planks * grain * corner)[..., None] * to_linear((208, 174, 136))).astype(np.float32)


def room(camera):
    rng, image = np.random.default_rng(1), studio(camera)
    back = [[-2, 0, -0.8], [2, 0, -0.8]]
    image = camera.warp(oak_floor(rng), [[-2, 0, -0.9], [2, 0, -0.9], [2, 0, 2], [-2, 0, 2]], image)
    return camera.warp(plaster_wall(rng), [[-2, 3, -0.8], [2, 3, -0.8], *back[::-1]], image)


def texture_for(tile, camera):
    """Shrink the print to the camera's resolution, so that it does not shimmer."""
    side = min(TILE_PIXELS, round(TILE_METRES * camera.size[1] / camera.field))
    return cv2.resize(to_linear(tile), (side, side), interpolation=cv2.INTER_AREA)


def photograph(models, camera, texture, *, backdrop=studio, size=PHOTO_SIZE, displacement=0):
    image = backdrop(camera)
    for model in models:
        image *= floor_shadow(model, camera)
    for model in models:
        draw(image, model, camera, texture, displacement=displacement)
    return to_display(cv2.resize(image, size, interpolation=cv2.INTER_AREA))


def turning(model, tile):
    """Four seconds of the form turning while the skirt swings behind it."""
    camera = Camera((0, 0.98, 0), 1.5, size=(1200, 1600))
    texture = texture_for(tile, camera)
    x, y, z = model.points.T
    loose = ((garment.WAIST - y).clip(0) / 0.66) ** 1.6 * (np.hypot(x, z) > 0.05) * (y > 0.3)
    for t in np.arange(4 * FPS) / FPS:
        camera.yaw_degrees = -42 * np.cos(np.pi * t / 4)
        twist = 0.16 * np.sin(2.6 * t + 3 * y)
        billow = 0.05 * np.sin(3.4 * t + 3 * np.arctan2(x, z))
        sway = loose[:, None] * garment.xyz(twist * z + billow * x, 0, billow * z - twist * x)
        yield photograph([model], camera, texture, size=CLIP_SIZE, displacement=sway)


def write_dress(folder):
    folder.mkdir(exist_ok=True)
    dress, plant = Model(garment.dress_on_form()), Model(garment.potted_plant((0.58, 0, -0.42)))
    emerald = floral_print(EMERALD)

    def save(name, camera, *, tile=emerald, models=(dress,), backdrop=studio):
        pixels = photograph(models, camera, texture_for(tile, camera), backdrop=backdrop)
        Image.fromarray(pixels).save(folder / f"{name}.jpg", quality=88, optimize=True)

    save("01_front", Camera(CENTRE, FULL_LENGTH))
    save("02_three_quarter", Camera((0, 1.0, 0), 1.42, 38))
    save("03_back", Camera(CENTRE, FULL_LENGTH, 180))
    save("04_room", Camera((0.08, 0.9, 0), 2.1, -3), models=(plant, dress), backdrop=room)
    save("05_belt", Camera((0, 1.19, 0.08), 0.5, -14))
    save("06_print", Camera((0.06, 0.72, 0.2), 0.42, 28))
    save("07_front_wine", Camera(CENTRE, FULL_LENGTH), tile=floral_print(WINE))
    write_video(folder / "08_turn.mp4", turning(dress, emerald), size=CLIP_SIZE, crf=24)
