"""Valid plans: short ways to write one, any for hypothesis, and the small files that they name."""

import wave
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from PIL import Image

from promovid.files.validation import validated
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


def plan_of(*clips, size=(320, 240), fps=30, **more):
    document = {"version": 2, "fps": fps, "width": size[0], "height": size[1], "clips": clips}
    return validated(Plan, document | more, origin="p.json")


def clip(frames, *layers, **more):
    return {"frames": frames, "layers": layers, **more}


def picture(source, **more):
    return {"kind": "picture", "source": source, **more}


def text(words, **more):
    return {"kind": "text", "text": words, **more}


def shape(colour, **more):
    return {"kind": "shape", "colour": colour, **more}


def write_photo(path, pixels):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path)
    return path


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
_SHARES = st.floats(0, 1)
_EASINGS = st.sampled_from(["linear", "smooth", "out", "snap", "in"])
_EDGES = st.sampled_from(["left", "top", "right", "bottom"])
_KEYS = _some(
    {"frame": st.floats(-MAX_CLIP_FRAMES, MAX_CLIP_FRAMES)},
    from_end=st.booleans(),
    x=st.floats(-1, 1) | st.floats(-100, 100),
    y=st.floats(-1, 1),
    scale=st.floats(0, 2) | st.floats(0, 20),
    rotation=st.floats(-400, 400),
    opacity=_SHARES,
    reveal=_SHARES,
    easing=_EASINGS | st.just("back"),
)
_MASKS = _some(
    form=st.sampled_from(["rectangle", "arch"]), radius=_SHARES, stroke=st.floats(1e-6, 1)
)
_MASKS |= _some({"form": st.sampled_from(["ellipse", "burst"])}, stroke=st.floats(1e-6, 1))
_FADES = _some({"edge": _EDGES | st.just("round")}, depth=st.floats(1e-6, 1))
_PATHS = st.dictionaries(st.integers(-3, 9), _CROPS, max_size=3).map(
    lambda crops: [{"frame": frame, "crop": crops[frame]} for frame in sorted(crops)]
)
_TRANSITIONS = _some(
    {"kind": st.sampled_from(["dissolve", "slide", "whip", "zoom", "wipe", "iris"])},
    towards=_EDGES,
    colour=_COLOURS,
)


def _shadows(most):
    shift = st.floats(-most, most)
    return _some(colour=_COLOURS, opacity=_SHARES, blur=st.floats(0, most), x=shift, y=shift)


@st.composite
def _spans(draw, frames):
    """Some part of it lies in a clip of this length."""
    start = draw(st.integers(-3, frames - 1))
    lengths = st.integers(max(1 - start, 1), frames + 6)
    return draw(st.just({}) | _some({"start_frame": st.just(start)}, frames=lengths))


def _layers(files, words):
    still = st.sampled_from(files.stills)
    common = {
        "box": _boxes() | _boxes(-1500, 2500),
        "keys": st.lists(_KEYS, max_size=3),
        "stepped": st.booleans(),
        "floating": st.booleans(),
        "clipped": st.booleans(),
        "reveal_from": _EDGES,
        "mask": _MASKS,
        "fades": st.lists(_FADES, max_size=2),
        "shadow": _shadows(0.12),
    }
    fitted = common | {
        "align": st.sampled_from(["left", "centre", "right"]),
        "anchor": st.sampled_from(["top", "middle", "bottom"]),
        "plate": _COLOURS,
        "confined": st.booleans(),
    }
    photos = _some(
        {"kind": st.just("picture"), "source": st.sampled_from([*files.stills, *files.videos])},
        **common,
        source_start=_SECONDS,
        content=_boxes(),
        crop=_CROPS,
        crop_end=_CROPS,
        path=_PATHS,
        easing=_EASINGS,
        backdrop=_COLOURS,
        fill=st.sampled_from(["solid", "blend", "blur"]),
        matte=still,
    )
    texts = _some(
        {"kind": st.just("text"), "text": words},
        **fitted | {"shadow": _shadows(1)},
        size=st.floats(0.001, 1),
        weight=st.sampled_from(["regular", "bold"]),
        tracking=_SHARES,
        colour=_COLOURS,
        plate_radius=st.floats(0, 10),
        plate_hugs=st.booleans(),
        capitals=st.booleans(),
        leading=st.floats(0, 2),
        most_lines=st.integers(1, 3),
        least_size=_SHARES,
        stacked=st.booleans(),
        tiled=st.booleans(),
        struck=st.booleans(),
        stroke=_some(colour=_COLOURS, width=st.floats(1e-6, 0.5)),
        emphasis=_some(colour=_COLOURS),
        stagger=_some({"frames": st.floats(0, 3)}, by=st.sampled_from(["line", "word"])),
    )
    logos = _some({"kind": st.just("picture"), "logo": st.just(True), "source": still}, **fitted)
    shapes = _some(
        {"kind": st.just("shape"), "colour": _COLOURS},
        **common,
        line=st.lists(st.tuples(_SHARES, _SHARES), min_size=2, max_size=4),
        line_width=st.floats(1e-6, 1),
    )
    return photos | texts | logos | shapes


@st.composite
def _clips(draw, files, words):
    lengths = draw(st.lists(st.integers(1, MAX_CLIP_FRAMES), min_size=1, max_size=MAX_CLIPS))
    extras = _some(
        background=_COLOURS, scene=words, why=words, topic=st.integers(0, 3), loss=st.floats(0, 9)
    )
    sounds = _some(
        {"source": st.sampled_from(files.tracks)},
        role=st.sampled_from(["music", "speech", "film", "effect"]),
        source_start=st.floats(0, 5),
        track=st.just("0"),
        level_db=st.floats(-60, 20),
        gain_db=_ENVELOPES,
    )
    clips, spare = [], 0
    for frames in lengths:
        made = draw(extras) | {"frames": frames, "fade_in": draw(st.integers(0, frames))}
        made["fade_out"] = draw(st.integers(0, frames - made["fade_in"]))
        for name, parts, most in (("layers", _layers(files, words), 3), ("sounds", sounds, 1)):
            drawn = draw(st.lists(parts, max_size=most))
            made[name] = [part | draw(_spans(frames)) for part in drawn]
        if handle := draw(st.integers(0, min(spare, frames))):
            odd = draw(st.integers(0, 1))
            made["transition"] = draw(_TRANSITIONS) | {"frames": 2 * handle + odd}
        clips.append(made)
        spare = frames - handle
    return clips


@st.composite
def _documents(draw, files, words):
    clips = draw(_clips(files, words))
    least_seconds = sum(made["frames"] for made in clips) / max(RATES)
    still, track = st.sampled_from(files.stills), st.sampled_from(files.tracks)
    passage = _some(
        {"at": st.floats(1e-6, 0.9 * least_seconds), "start": _SECONDS},
        source=track,
        crossfade=_SECONDS,
    )
    music = _some(
        {"source": track},
        start=_SECONDS,
        passages=st.lists(passage, max_size=1),
        fade_out=_SECONDS,
        gain_db=_ENVELOPES,
        duck_db=st.floats(-60, 0),
    )
    dropped = _some({"source": still, "why": words}, start=_SECONDS, end=_SECONDS)
    side = st.integers(8, 40).map(lambda half: 2 * half)
    document = _some(
        {"fps": st.sampled_from(RATES), "width": side, "height": side},
        music=music,
        notes=_some(
            kind=st.sampled_from(["promo", "trailer"]),
            score=st.floats(-9, 9),
            dropped=st.lists(dropped, max_size=2),
        ),
    )
    return {"version": 2, "clips": clips, **draw(document)}
