"""Catalogues of hand-written plans, each of which renders in a few hundredths of a second."""

import json
import subprocess
import sys
import time

import av
import psutil
from PIL import Image

FRAMES = 10
PATIENCE_SECONDS = 120


def write_plan(path, *, frames=FRAMES, side=32):
    photo = path.with_suffix(".png")
    Image.new("RGB", (side, side), "teal").save(photo)
    clip = {"source": photo.name, "source_start": 0, "start_frame": 0, "frames": frames}
    plan = {"version": 1, "fps": "30/1", "width": side, "height": side, "clips": [clip]}
    path.write_text(json.dumps(plan))


def write_catalogue(folder, count, **plan):
    """Jobs named p0, p1 and so on."""
    folder.mkdir(exist_ok=True)
    for number in range(count):
        write_plan(folder / f"p{number}.json", **plan)
    path = folder / "catalogue.csv"
    path.write_text("source\n" + "".join(f"p{number}.json\n" for number in range(count)))
    return path


def start_batch(*arguments):
    command = [sys.executable, "-m", "promovid", "batch", *map(str, arguments)]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def frames_in(video):
    with av.open(str(video)) as container:
        return sum(1 for _ in container.decode(video=0))


def statuses(batch):
    return {result.name: result.status for result in batch.results}


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
