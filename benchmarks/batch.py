"""A batch's throughput, the time to check an unchanged catalogue, and memory against its length.

python -m benchmarks.batch FOLDER [--only speed|check|memory]

FOLDER holds one product's photos, or a subfolder for each of several. Every generated product
gets copies of its own, trimmed differently, so that no analysis is shared through the cache.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from fractions import Fraction
from itertools import cycle
from pathlib import Path

import av
import psutil
from av.video.frame import PictureType
from PIL import Image, ImageOps

from promovid import cores, load_plan, prepare_models
from promovid.media.folder import PHOTOS
from promovid.render import encoders

PROMOVID = [sys.executable, "-m", "promovid"]
# Small frames, where the number of jobs matters and their cost does not.
TINY = ["--size", "90x160", "--fps", "10", "--duration", "6", "--music", "none"]
PHOTOS_A_PRODUCT = 7
ENCODER_SAMPLES = 5


def generate(folder, catalogue, count, *, longest_side=None, distinct=None):
    """Past `distinct`, products repeat the content of earlier ones in files of their own."""
    groups = [
        sorted(path for path in parent.iterdir() if path.suffix.lower() in PHOTOS)
        for parent in [folder, *sorted(path for path in folder.iterdir() if path.is_dir())]
    ]
    groups = [group[:PHOTOS_A_PRODUCT] for group in groups if len(group) >= 3]
    if not groups:
        sys.exit(f"{folder}: neither it nor a subfolder has three photos")
    for number, photos in zip(range(count), cycle(groups)):
        product = catalogue.parent / f"p{number}"
        product.mkdir(parents=True)
        if distinct and number >= distinct:
            for photo in product.with_name(f"p{number % distinct}").iterdir():
                (product / photo.name).write_bytes(photo.read_bytes())
            continue
        for index, photo in enumerate(photos):
            with Image.open(photo) as opened:
                image = ImageOps.exif_transpose(opened).convert("RGB")
            image.thumbnail((longest_side or max(image.size),) * 2)
            trimmed = image.crop((number % 20, number // 20, *image.size))
            trimmed.save(product / f"{index}.jpg", quality=92)
    rows = "".join(f"p{number},Product {number}\n" for number in range(count))
    catalogue.write_text(f"source,title\n{rows}")
    return catalogue


def environment(cache):
    return {**os.environ, "PROMOVID_CACHE": str(cache)}


def timed(arguments, cache):
    """Seconds with start-up, and what was printed."""
    started = time.perf_counter()
    command = [*PROMOVID, *arguments, "--quiet"]
    done = subprocess.run(command, env=environment(cache), check=True, stdout=subprocess.PIPE)
    return time.perf_counter() - started, done.stdout


def encoder_seconds(video, plan):
    """The time that x264 alone takes, with all cores, for this video's decoded frames."""
    with av.open(str(video)) as source:
        frames = list(source.decode(video=0))
    started = time.perf_counter()
    with av.open(os.devnull, "w", "null") as sink:
        size, tuning = (frames[0].width, frames[0].height), encoders.PHOTO_TUNINGS["standard"]
        stream = encoders.add_picture_stream(sink, plan, size, tuning, None)
        for number, frame in enumerate(frames):
            frame.pts, frame.time_base = number, 1 / Fraction(plan.fps)
            frame.pict_type = PictureType.NONE  # a decoded frame would dictate its type
            stream.encode(frame)
        stream.encode(None)
    return time.perf_counter() - started


def speed(folder, work, options):
    count = options.products
    catalogue = generate(folder, work / "catalogue.csv", count)
    loop = 0
    for number in range(count):
        video, title = work / f"loop/p{number}.mp4", f"Product {number}"
        render = ["render", work / f"p{number}", "-o", video, "--title", title]
        loop += timed([*render, "--save-plan", video.with_suffix(".json")], work / "loop-cache")[0]
    batch, _ = timed(["batch", catalogue, "-o", work / "out"], work / "batch-cache")
    videos = sorted(work.glob("loop/*.mp4"))
    plans = {video: load_plan(video.with_suffix(".json")) for video in videos}
    sample = videos[:ENCODER_SAMPLES]
    encoder = sum(encoder_seconds(video, plans[video]) for video in sample)
    encoder *= sum(plan.frames for plan in plans.values()) / sum(plans[v].frames for v in sample)
    print(f"| {count} products, empty cache | Seconds | Throughput against the loop |")
    print("|---|---|---|")
    for label, seconds in (
        ("a loop over `promovid render`", loop),
        ("`promovid batch`", batch),
        (f"the encoder alone, scaled by frames from {len(sample)} videos", encoder),
    ):
        print(f"| {label} | {seconds:.1f} | {loop / seconds:.2f}x |")


def check(folder, work, options):
    catalogue = generate(folder, work / "catalogue.csv", options.rows, longest_side=400, distinct=2)
    arguments = ["batch", catalogue, "-o", work / "out", "--json", *TINY]
    timed(arguments, work / "cache")
    runs = [timed(arguments, work / "cache") for _ in range(3)]
    assert all(json.loads(printed)["unchanged"] == options.rows for _, printed in runs)
    print("| Unchanged catalogue | Seconds with start-up, three runs |\n|---|---|")
    print(f"| {options.rows} product folders | {', '.join(f'{s:.2f}' for s, _ in runs)} |")


def peak_megabytes(arguments, cache):
    """The largest sum of resident memory over the batch and its workers."""
    command = [*PROMOVID, *arguments, "--quiet"]
    batch, peak = psutil.Popen(command, env=environment(cache), stdout=subprocess.DEVNULL), 0
    while batch.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in [batch, *batch.children()]))
        time.sleep(0.05)
    assert batch.returncode == 0
    return peak / 1e6


def memory(folder, work, options):
    print("| Jobs (distinct products, 90x160) | Peak MB, all processes | Ratio |\n|---|---|---|")
    peaks = []
    for count in options.lengths:
        catalogue = generate(folder, work / f"{count}/catalogue.csv", count, longest_side=400)
        arguments = ["batch", catalogue, "-o", work / f"{count}/out", *TINY]
        peaks.append(peak_megabytes(arguments, work / f"{count}/cache"))
        print(f"| {count} | {peaks[-1]:.0f} | {peaks[-1] / peaks[0]:.2f} |")


def main():
    parts = {part.__name__: part for part in (speed, check, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--products", type=int, default=40)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--lengths", type=int, nargs="+", default=[10, 400])
    options = parser.parse_args()
    prepare_models()
    print(f"{cores.available()} cores")
    for name in [options.only] if options.only else parts:
        print(flush=True)
        with tempfile.TemporaryDirectory() as work:
            parts[name](options.folder, Path(work), options)


if __name__ == "__main__":
    main()
