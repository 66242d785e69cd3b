"""A short cartoon with its subtitles and its true shot list."""

from dataclasses import dataclass
from itertools import accumulate

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import signal

from . import cartoon, scenery
from .video import AUDIO_RATE, FPS, write_video

SIZE, CANVAS = (640, 360), (1280, 720)
FRAMINGS = {"wide": (1.3j, 4.6), "medium": (0.7j, 2.0), "close": (0.8j, 0.85)}  # Centre, height.
MOVES = {  # The camera's travel in frame heights, and its zoom, over the shot.
    "hold": (0, 1),
    "push": (0, 1.2),
    "pull": (0, 0.82),
    "pan": (0.25, 1),
    "tilt": (0.18j, 1),
    "track": (0, 1),
}
WALK_SPEED = 0.9
BLEND_FRAMES = 9  # On each side of a dissolve or fade.
CREDITS = ["THE FALLEN STAR", "The Fox . . . herself", "The Robot . . . itself"]
CREDITS += ["Story, pictures and sound", "made by a script", "A promovid sample", "THE END"]


@dataclass
class Shot:
    seconds: float
    setting: str
    framing: str = "wide"
    move: str = "hold"
    cast: str = ""
    line: str = ""
    entry: str = "cut"


SHOTS = [
    Shot(4, "glade", "wide", "tilt", "star"),
    Shot(2.5, "meadow", "medium", "push", "fox"),
    Shot(2.5, "glade", "close", "hold", "fox", "Did you see that? A star fell!"),
    Shot(3, "village", "wide", "pan"),
    Shot(2.5, "village", "close", "push", "robot", "I caught it. It is fading."),
    Shot(3, "meadow", "medium", "hold", "fox robot", "Then we take it home."),
    Shot(3, "autumn", "wide", "track", "fox robot", entry="dissolve"),
    Shot(2, "forest", "medium", "track", "fox"),
    Shot(3, "harbour", "wide", "pan", "fox robot"),
    Shot(2.5, "harbour", "close", "hold", "robot", "How far is the sky?"),
    Shot(3, "desert", "wide", "pull", "fox robot"),
    Shot(2.5, "desert", "close", "push", "fox", "Just past the next hill."),
    Shot(3, "city", "wide", "tilt"),
    Shot(2.5, "city", "medium", "track", "robot fox"),
    Shot(2, "autumn", "close", "hold", "robot"),
    Shot(3.5, "forest", "wide", "push", "fox robot"),
    Shot(2.5, "cave", "medium", "pan", "fox robot", "Stay close to me."),
    Shot(2, "glade", "medium", "track", "robot"),
    Shot(2.5, "cave", "wide", "pull", "fox"),
    Shot(2, "storm", "wide", "pan"),
    Shot(2, "storm", "close", "push", "fox", "Run!"),
    Shot(2, "desert", "medium", "track", "robot fox"),
    Shot(2, "storm", "medium", "track", "fox robot"),
    Shot(3, "cave", "close", "pull", "robot", "My light is almost gone."),
    Shot(3.5, "snow", "wide", "pan", entry="fade"),
    Shot(2.5, "snow", "close", "hold", "fox", "We did not come this far to stop."),
    Shot(2.5, "forest", "medium", "push", "robot"),
    Shot(2.5, "snow", "medium", "track", "robot fox"),
    Shot(3, "summit", "wide", "push", "fox robot"),
    Shot(2, "summit", "close", "hold", "robot", "Go on, little one."),
    Shot(3, "city", "wide", "tilt", "star"),
    Shot(2, "summit", "medium", "pull", "fox"),
    Shot(3, "dawn", "wide", "pan", "fox robot", entry="dissolve"),
    Shot(2.5, "dawn", "close", "push", "fox", "Same time tomorrow?"),
    Shot(3.5, "village", "medium", "pull", "fox robot"),
    Shot(6, "credits"),
]
EDGES = [0, *accumulate(shot.seconds for shot in SHOTS)]
SPANS = list(zip(SHOTS, EDGES, EDGES[1:], strict=False))


def paint(canvas, shapes, centre, height):
    scale = CANVAS[1] / height
    for outline, colour in shapes:
        if abs(outline[0].real - centre.real) > height + 1.5 and abs(outline[0].real) < 12:
            continue  # Out of frame. Only the sky, hills and ground start beyond 12.
        points = (np.conj(outline - centre) * scale + complex(*CANVAS) / 2) * 16
        corners = points.view(float).reshape(-1, 2).astype(np.int32)
        cv2.fillPoly(canvas, [corners], colour, cv2.LINE_AA, 4)


def actors(shot, t, walked):
    names = shot.cast.split()
    for index, name in enumerate(names):
        if name == "star":
            for lag in np.linspace(0.8, 0, 14):
                at = -2.5 + 3.2j + (t - lag) * (1.3 - 0.45j)
                yield cartoon.star(at, 0.3 * (1 - lag) ** 2, tilt=3 * t), cartoon.STARLIGHT
            continue
        at = walked + 0.9 * (index - (len(names) - 1) / 2)
        figure = {"fox": cartoon.fox, "robot": cartoon.robot}[name]
        pose = figure(t, walking=shot.move == "track", talking=bool(shot.line) and index == 0)
        yield (
            cartoon.oval(at, 0.3, 0.05),
            cartoon.blend(scenery.SETTINGS[shot.setting].ground, cartoon.INK, 0.4),
        )
        yield from cartoon.placed(pose, at)


def stage(shot, seed):
    """Return a function that draws the shot at a time from its start."""
    rng, setting = np.random.default_rng(seed), scenery.SETTINGS[shot.setting]
    layers, motes = scenery.layers(setting, rng), rng.uniform(0, (12, 6), (110, 2))
    (aim, field), (travel, zoom) = FRAMINGS[shot.framing], MOVES[shot.move]
    aim += field * rng.uniform(-0.25, 0.25)

    def frame_at(t):
        progress, walked = t / shot.seconds - 0.5, WALK_SPEED * t * (shot.move == "track")
        shift, height = walked + travel * field * progress, field / zoom**progress
        canvas = np.zeros((*CANVAS[::-1], 3), np.uint8)
        for depth, shapes in layers:
            paint(canvas, shapes, aim + depth * shift.real + 1j * shift.imag, height)
        drift = (motes + t * np.array([setting.fall.real, setting.fall.imag])) % (12, 6) - (5, 1)
        streak = 0.025 + 0.03 * setting.fall * np.array([0, 1, 0.5]) + [0, 0.012, 0.02j]
        weather = [(complex(*at) + streak, cartoon.CREAM) for at in drift]
        paint(canvas, [*actors(shot, t, walked), *weather], aim + shift, height)
        return cv2.resize(canvas, SIZE, interpolation=cv2.INTER_AREA)

    return frame_at


def credits_at(t):
    image = Image.new("RGB", SIZE)
    for row, text in enumerate(CREDITS):
        position = (SIZE[0] / 2, 200 + 44 * row - round(2 * FPS * t))
        ImageDraw.Draw(image).text(position, text, font=ImageFont.load_default(22), anchor="mm")
    return np.asarray(image)


def frames():
    stages = [stage(shot, seed) for seed, shot in enumerate(SHOTS[:-1])] + [credits_at]
    for index in range(round(EDGES[-1] * FPS)):
        t = index / FPS
        nearest = min(range(len(SHOTS)), key=lambda shot: abs(EDGES[shot] - t))
        progress = (t - EDGES[nearest]) * FPS / BLEND_FRAMES
        entry = SHOTS[nearest].entry if abs(progress) < 1 else "cut"
        current = np.searchsorted(EDGES, t, side="right") - 1
        if entry == "dissolve":
            old, new = (stages[shot](t - EDGES[shot]) for shot in (nearest - 1, nearest))
            yield cv2.addWeighted(old, (1 - progress) / 2, new, (1 + progress) / 2, 0)
        else:
            gain = abs(progress) if entry == "fade" else 1
            yield cv2.convertScaleAbs(stages[current](t - EDGES[current]), alpha=gain)


def ambience():
    """Wind that rises in the storm, footsteps, and a chirp a syllable in place of speech."""
    rng, parts = np.random.default_rng(0), []
    for shot in SHOTS:
        t = np.arange(round(shot.seconds * AUDIO_RATE)) / AUDIO_RATE
        band = signal.butter(2, (80, rng.uniform(400, 1100)), "bandpass", fs=AUDIO_RATE)
        wind = signal.lfilter(*band, rng.normal(size=len(t))) * (1 + 0.3 * np.sin(2 * t))
        sound = wind * (0.6 if shot.setting == "storm" else 0.08)
        if shot.move == "track":
            step = t % (np.pi / 10)
            sound += 0.2 * np.sin(700 * step) * np.exp(-40 * step)
        if shot.line:
            pitch = (520 if shot.cast.startswith("fox") else 260) * (1 + 0.15 * np.sin(7 * t))
            syllables = np.sin(11 * t) ** 2 * np.sin(np.pi * t / shot.seconds)
            sound += 0.2 * syllables * np.sin(2 * np.pi * pitch.cumsum() / AUDIO_RATE)
        parts.append(sound * np.minimum(1, np.minimum(t, t[::-1]) / 0.02))
    return np.concatenate(parts)


def subtitles():
    def stamp(seconds):
        return f"00:{seconds // 60:02.0f}:{seconds % 60:06.3f}".replace(".", ",")

    spoken = [span for span in SPANS if span[0].line]
    return "\n".join(
        f"{number}\n{stamp(start + 0.25)} --> {stamp(end - 0.25)}\n{shot.line}\n"
        for number, (shot, start, end) in enumerate(spoken, 1)
    )


def write_film(folder):
    write_video(folder / "film.mp4", frames(), size=SIZE, crf=27, sound=ambience())
    (folder / "film.srt").write_text(subtitles())
    rows = "".join(f"{start:.3f},{end:.3f}\n" for _, start, end in SPANS)
    (folder / "film_shots.csv").write_text("start,end\n" + rows)
