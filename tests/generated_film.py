"""A small film with known shots and credits, and image models that cost nothing."""

from collections import Counter
from itertools import accumulate, pairwise

import cv2
import numpy as np

from promovid import make_plans
from promovid.analysis.film import focus, refine, survey
from promovid.analysis.picture.perception import DinoFeatures, ModelFeatures, examples, unit
from promovid.media.video import Video
from tests import generated_video as made

FPS, SIZE = 10, (192, 108)
LENGTHS = [34, 21, 42, 17, 26, 38, 23, 15] * 3  # frames
SHOTS = [(a / FPS, b / FPS) for a, b in pairwise([0, *accumulate(LENGTHS)])]
BLACK, CAPTIONED, TWINS = 5, 10, (2, 13)
STORY_END = SHOTS[-1][1]
CREDIT_SECONDS = 14


def lettered(picture, lines, *, level=255):
    picture = picture.copy()
    for row, line in enumerate(lines):
        origin = (12, 24 + 22 * row)
        cv2.putText(picture, line, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.55, (level,) * 3, 1)
    return picture


def shot(seed, frames):
    """A texture with a grid over it, so that it is sharp."""
    pictures = made.scene(seed, frames, size=SIZE, speed=0.3)
    for picture in pictures:
        picture[seed % 20 :: 36] //= 2
    return pictures


def film_pictures():
    shots = [shot(TWINS[0] if n in TWINS else n, frames) for n, frames in enumerate(LENGTHS)]
    shots[BLACK] = made.blank(LENGTHS[BLACK], size=SIZE)
    shots[CAPTIONED] = [lettered(p // 2, ["THREE HOURS ON"]) for p in shots[CAPTIONED]]
    page = lettered(made.blank(1, size=SIZE)[0], ["CAMERA AND SOUND", "MUSIC AND COSTUMES"] * 2)
    return [*(p for pictures in shots for p in pictures), *[page] * CREDIT_SECONDS * FPS]


def write_film(path, pictures=None, **encoding):
    return made.write_video(path, pictures or film_pictures(), fps=FPS, **encoding)


def plan_all(film, **options):
    return make_plans(film, **{"music": "none", "target_seconds": 20, **options})


def plan_one(film, **options):
    return plan_all(film, **options)[0]


def texts(plan):
    return [text for clip in plan.clips for text in clip.texts]


def spans(plan):
    shots = (clip for clip in plan.clips if clip.scene in ("film", "button"))
    return [(clip.source_start, clip.source_start + plan.seconds(clip.frames)) for clip in shots]


def shot_numbers(plan):
    """The true shot of each clip. A clip that runs across a cut has none, and raises."""
    return [
        next(n for n, (a, b) in enumerate(SHOTS) if a - 0.002 <= start and end <= b + 0.002)
        for start, end in spans(plan)
    ]


def meaning(*, is_wide):
    """Of a picture in which any type is laid over the scene."""
    scale = examples("width")["high" if is_wide else "low"]
    return unit(scale.mean(axis=0) + examples("sign")["low"].mean(axis=0))


def cheap_models(patch, cache_folder):
    """Stand-ins that see colours and where the picture is reddest. Returns counts of the work."""
    counts = Counter()

    def dino_features(pictures):
        return [_dino_features(picture) for picture in pictures]

    def perceive(pictures):
        counts["perceive"] += len(pictures)
        scores = {"aesthetics": 0.5, "arousal": 0.5, "text": 0, "detail": 0, "person": 0}
        return [
            ModelFeatures(seen, meaning(is_wide=seen.embedding[0] > 0), character=1, **scores)
            for seen in dino_features(pictures)
        ]

    def decode(video, packets, decode=Video._decode):
        for frame in decode(video, packets):
            counts["decoded"] += 1
            yield frame

    patch.setenv("PROMOVID_CACHE", str(cache_folder))
    patch.setattr(refine, "perceive", perceive)
    patch.setattr(refine, "picture_meaning", lambda picture: perceive([picture])[0].meaning)
    patch.setattr(survey, "perceive", perceive)
    patch.setattr(focus, "dino_features", dino_features)
    patch.setattr(focus, "LIKENESS", -1)  # to the stand-in, no crop looks like its picture
    patch.setattr(Video, "_decode", decode)
    return counts


def _dino_features(picture):
    cells = cv2.resize(picture, (16, 8), interpolation=cv2.INTER_AREA).astype(np.float32)
    embedding = (cells - cells.mean(axis=(0, 1))).ravel() + 1e-3
    grid = cv2.resize(picture, (16, 16), interpolation=cv2.INTER_AREA).astype(np.float32)
    red = (grid[..., 0] - grid[..., 1]) > 100
    attention = (red + 0.01) / (red + 0.01).sum()
    patches = np.eye(384, dtype=np.float16)[red.astype(int)]
    return DinoFeatures(embedding / np.linalg.norm(embedding), patches, attention)
