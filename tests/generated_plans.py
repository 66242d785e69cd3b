"""Valid plans: any, for hypothesis, and the small files that they name."""

import wave
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from PIL import Image

from promovid.formats.plan import Plan
from tests.generated_video import scene, write_video

RATES = (1, Fraction(25, 2), Fraction(24000, 1001), 25, Fraction(30000, 1001), 60, 120)
MAX_CLIPS, MAX_CLIP_FRAMES = 4, 6
# Long enough for the longest clip at 1 fps, from the latest start.
VIDEO_SECONDS, LATEST_START = 8, 2


class Files(NamedTuple):
    stills: list[Path]
    videos: list[Path]
    tracks: list[Path]


def write_track(path, seconds):
    """Soft noise, with one loud accent a second in."""
    samples = np.random.default_rng(0).normal(0, 300, round(8000 * seconds))
    samples[8000:8200] *= 20
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return path


def write_files(folder):
    """Photos of awkward shapes, one of them transparent, two videos and a track."""
    stills = [folder / name for name in ("wide.jpg", "dot.png", "thread.png", "clear.png")]
    for path, size in zip(stills, ((97, 41), (1, 1), (3, 200), (30, 30)), strict=True):
        image = Image.fromarray(scene(1, 1)[0]).resize(size)
        if path.stem == "clear":
            image.putalpha(Image.radial_gradient("L").resize(size))
        image.save(path)
    videos = [
        write_video(folder / name, scene(2, VIDEO_SECONDS * fps, size=size), fps=fps)
        for name, size, fps in (("wide.mp4", (48, 26), 10), ("tall.mkv", (16, 40), 3))
    ]
    return Files(stills, videos, [write_track(folder / "noise.wav", 3)])


def plans(files, *, words=None):
    """`words` draws texts; by default, some that the bundled font can draw."""
    words = st.text("Wij .-é\n", max_size=30) if words is None else words
    return _documents(files, words).map(Plan.model_validate)


def _some(required=None, /, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


@st.composite
def _boxes(draw, low=0, high=1000):
    """Edges are drawn in thousandths, down to the thinnest box that a plan allows."""
    left, top = (draw(st.integers(low, high - 2)) for _ in range(2))
    right, bottom = (draw(st.integers(edge + 2, high)) for edge in (left, top))
    return [edge / 1000 for edge in (left, top, right, bottom)]


_COLOURS = st.integers(0, 0xFFFFFF).map("#{:06x}".format)
_SECONDS = st.floats(0, LATEST_START)
_CROPS = _boxes() | _boxes(-1500, 2500) | _boxes(-99_000, 99_000)
_ENVELOPES = st.lists(st.tuples(st.floats(-1, 5), st.floats(-120, 40)), max_size=3)


def _layers(files):
    return _some(
        {"source": st.sampled_from([*files.stills, *files.videos, None])},
        source_start=_SECONDS,
        box=_boxes(),
        content=_boxes(),
        crop=_CROPS,
        crop_end=_CROPS,
        easing=st.sampled_from(["linear", "smooth", "out"]),
        backdrop=_COLOURS,
        fill=st.sampled_from(["solid", "blend", "blur"]),
    )


@st.composite
def _clips(draw, files, words):
    lengths = draw(st.lists(st.integers(1, MAX_CLIP_FRAMES), min_size=1, max_size=MAX_CLIPS))
    extras = _some(
        background=_COLOURS,
        layers=st.lists(_layers(files), max_size=2),
        role=words,
        why=words,
        topic=st.integers(0, 3),
        loss=st.floats(0, 9),
    )
    clips, spare = [], 0
    for index, frames in enumerate(lengths):
        clip = draw(_layers(files)) | draw(extras)
        clip |= {"start_frame": sum(lengths[:index]), "frames": frames}
        clip["fade_in"] = draw(st.integers(0, frames))
        clip["fade_out"] = draw(st.integers(0, frames - clip["fade_in"]))
        if handle := draw(st.integers(0, min(spare, frames))):
            kind, odd = draw(st.sampled_from(["dissolve", "slide"])), draw(st.integers(0, 1))
            clip["transition"] = {"kind": kind, "frames": 2 * handle + odd}
        clips.append(clip)
        spare = frames - handle
    return clips


@st.composite
def _documents(draw, files, words):
    clips = draw(_clips(files, words))
    frames = sum(clip["frames"] for clip in clips)
    span = {"start_frame": st.integers(0, frames - 1), "frames": st.integers(1, frames + 3)}
    overlay = {
        "align": st.sampled_from(["left", "centre", "right"]),
        "anchor": st.sampled_from(["top", "middle", "bottom"]),
        "enter": st.sampled_from(["none", "fade", "rise"]),
        "leave": st.sampled_from(["none", "fade"]),
        "plate": _COLOURS,
    }
    still, track = st.sampled_from(files.stills), st.sampled_from(files.tracks)
    text = _some(
        span | {"box": _boxes(), "text": words},
        **overlay,
        size=st.floats(0.001, 1),
        weight=st.sampled_from(["regular", "bold"]),
        tracking=st.floats(0, 1),
        colour=_COLOURS,
        shadow=st.booleans(),
    )
    logo = _some(span | {"box": _boxes(), "source": still}, **overlay)
    sound = _some(
        span | {"source": track},
        source_start=st.floats(0, 5),
        track=st.just("0"),
        level_db=st.floats(-60, 20),
        gain_db=_ENVELOPES,
    )
    music = _some({"source": track}, start=_SECONDS, fade_out=_SECONDS, gain_db=_ENVELOPES)
    dropped = _some({"source": still, "why": words}, start=_SECONDS, end=_SECONDS)
    side = st.integers(8, 40).map(lambda half: 2 * half)
    document = _some(
        {"fps": st.sampled_from(RATES), "width": side, "height": side},
        music=music,
        texts=st.lists(text, max_size=2),
        logos=st.lists(logo, max_size=2),
        sounds=st.lists(sound, max_size=2),
        notes=_some(
            kind=st.sampled_from(["promo", "trailer"]),
            score=st.floats(-9, 9),
            dropped=st.lists(dropped, max_size=2),
        ),
    )
    return {"version": 1, "clips": clips, **draw(document)}
