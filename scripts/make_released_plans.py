"""Write tests/data/released/plans with release 0.1.0: its plans, and how it rendered them.

Usage: python scripts/make_released_plans.py --released DIR, where DIR holds commit cc6367e.
"""

import argparse
import json
import re
import sys
from pathlib import Path

import av
import numpy as np

FOLDER = Path(__file__).parent.parent / "tests/data/released/plans"
ASSETS = "../../../../sample_assets"
# Every so many samples of the mix are kept. A prime, so that no tone falls between them.
SAMPLE_STEP = 97


def planned(name, source, **settings):
    from promovid import make_plans, save_plan

    (plan,) = make_plans(assets(source), fps=10, logo=assets("logo.png"), **settings)
    save_plan(plan, FOLDER / f"{name}.json")


def assets(name):
    return (FOLDER / ASSETS / name).resolve()


def written(name, plan):
    text = json.dumps(plan, indent=1).replace('"sample_assets', f'"{ASSETS}')
    (FOLDER / f"{name}.json").write_text(text + "\n")


def span(start, frames, **more):
    return {"start_frame": start, "frames": frames, **more}


def by_hand():
    """Words across a slide and a dissolve, transparent layers, shadows, fades and edited gain."""
    logo, film = "sample_assets/logo.png", "sample_assets/film.mp4"
    panes = [
        {"source": logo, "box": [0.05, 0.05, 0.5, 0.5], "backdrop": "#f0d080"},
        {"source": logo, "box": [0.5, 0.5, 0.95, 0.95]},
        {"source": None, "box": [0.6, 0.1, 0.9, 0.3], "backdrop": "crimson"},
    ]
    first = {"source": "sample_assets/dress/04_room.jpg", "crop": [0.1, 0.2, 0.9, 0.6]}
    slide, dissolve = ({"kind": kind, "frames": 8} for kind in ("slide", "dissolve"))
    clips = [
        span(0, 20, **first, layers=panes, background="#203050", fade_in=5),
        span(20, 20, source=film, source_start=12, fill="blur", transition=slide),
        span(40, 20, source=None, backdrop="#c8c0b0", transition=dissolve, fade_out=6),
    ]
    texts = [
        span(8, 60, text="Across", box=[0, 0.3, 1, 0.8], size=0.3, enter="rise", shadow=True),
        span(2, 7, text="Brief", box=[0, 0.6, 1, 1], size=0.25, enter="rise", plate="navy"),
        span(26, 8, text="On top", box=[0, 0.3, 1, 0.8], size=0.3, colour="red", enter="none"),
    ]
    return {
        "version": 1,
        "fps": 25,
        "width": 128,
        "height": 96,
        "music": {"source": "builtin:calm", "start": 4, "gain_db": [[0.5, 0], [1, -6]]},
        "clips": clips,
        "texts": texts,
        "logos": [span(10, 40, source=logo, box=[0, 0, 0.5, 0.4], plate="white", anchor="top")],
        "sounds": [span(10, 80, source=film, source_start=10, level_db=0)],
    }


def record(path):
    from promovid.plan_file import load_plan

    from promovid.render.compositor import Compositor
    from promovid.render.mix import mix

    plan = load_plan(path)
    np.save(path.with_suffix(".npy"), mix(plan)[:, ::SAMPLE_STEP].astype(np.float16))
    size = plan.width, plan.height
    with av.open(path.with_suffix(".mp4"), "w") as mp4, Compositor(plan, *size) as compositor:
        stream = mp4.add_stream("libx264", plan.fps, {"qp": "9", "preset": "veryslow"})
        stream.codec_context.width, stream.codec_context.height = size
        for number in range(plan.frames):
            frame = av.VideoFrame.from_ndarray(compositor.frame(number).data, "yuv420p")
            mp4.mux(stream.encode(frame))
        mp4.mux(stream.encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--released", type=Path, required=True)
    released = parser.parse_args().released
    sys.path.insert(0, str(released))
    FOLDER.mkdir(exist_ok=True)
    planned("promo", "dress", preset=assets("brand.yaml"), duration=12, size="72x128")
    words = {"title": "The Film", "cards": ["One day"], "subtitles": assets("film.srt")}
    planned("trailer", "film.mp4", **words, duration=30, size="96x54", film_audio="mix")
    page = (released / "docs/plan-format.md").read_text(encoding="utf-8")
    example = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    written("example", example | {"width": 72, "height": 90})
    written("by-hand", by_hand())
    for path in FOLDER.glob("*.json"):
        record(path)
