"""Measurements taken inside a process. Each prints one JSON value."""

import gc
import io
import json
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import av
from PIL import Image

import promovid
from promovid.media.container import drain
from promovid.render import encoders
from promovid.render.compositor import Compositor
from promovid.render.video import tuning_for
from tests.measure import shake

PEERS_TUNING = encoders.Tuning("veryfast", 20)
# Frames are drawn ahead, outside the timing; this bounds the memory that takes.
AHEAD_BYTES = 2 << 30


def frames_of(plan):
    cuts = {cut for cut, clip in zip(plan.cuts, plan.clips, strict=False) if not clip.transition}
    with Compositor(plan, plan.width, plan.height) as compositor:
        for number in range(plan.frames):
            frame = av.VideoFrame.from_numpy_buffer(compositor.frame(number).data, "yuv420p")
            frame.pts, frame.pict_type = number, int(number in cuts)
            yield frame


def encode(plan, tuning):
    """The plan's frames through the encoder alone: the seconds, and the file."""
    file, seconds, frames = io.BytesIO(), 0.0, frames_of(plan)
    with av.open(file, "w", "mp4") as mp4:
        stream = encoders.add_picture_stream(mp4, plan, (plan.width, plan.height), tuning, None)
        while ready := list(islice(frames, AHEAD_BYTES // (plan.width * plan.height * 3 // 2))):
            start = time.perf_counter()
            for frame in [*ready, *([None] if ready[-1].pts == plan.frames - 1 else [])]:
                mp4.mux(stream.encode(frame))
            seconds += time.perf_counter() - start
    return seconds, file


def encoder_alone(*paths):
    return sum(
        encode(plan, tuning_for(plan, "standard"))[0] for plan in map(promovid.load_plan, paths)
    )


def quality(path):
    """VMAF and megabytes of one plan's frames, under our encoder settings and under the peers'."""
    plan = promovid.load_plan(path)
    files = [encode(plan, tuning)[1] for tuning in (tuning_for(plan, "standard"), PEERS_TUNING)]
    return [(vmaf(plan, file), len(file.getvalue()) / 1e6) for file in files]


def vmaf(plan, file):
    with tempfile.TemporaryDirectory() as folder, av.open(io.BytesIO(file.getvalue())) as mp4:
        log = Path(folder) / "vmaf.json"
        graph = av.filter.Graph()
        meter = graph.add("libvmaf", log_path=str(log), log_fmt="json", n_threads="2")
        for pad in range(2):
            source = graph.add_buffer(
                width=plan.width, height=plan.height, format="yuv420p", time_base=1 / plan.fps
            )
            source.link_to(meter, 0, pad)
        meter.link_to(graph.add("buffersink"))
        graph.configure()
        # Every seventh frame, so that no place in the pattern of B-frames is favoured.
        pairs = islice(zip(mp4.decode(video=0), frames_of(plan), strict=True), 0, None, 7)
        for number, pair in enumerate(pairs):
            for pad, frame in enumerate(pair):
                bare = av.VideoFrame.from_ndarray(frame.to_ndarray(), "yuv420p")
                bare.pts = number
                graph.vpush(bare, pad)
            list(drain(graph))
        graph.vpush(None)
        list(drain(graph))
        del graph, meter, source

        gc.collect()  # the filter writes its log when it is freed
        return json.loads(log.read_text())["pooled_metrics"]["vmaf"]["mean"]


def first_shot_shake(path):
    with av.open(path) as mp4:
        return shake(
            [frame.to_ndarray(format="rgb24") for frame in islice(mp4.decode(video=0), 10, 40)]
        )


def decode_photos(folder):
    import promovid.media.stills  # noqa: F401 (lets Pillow open HEIC)

    start = time.perf_counter()
    for path in Path(folder).iterdir():
        Image.open(path).load()
    return time.perf_counter() - start


def second_call(function, source, options):
    """An API call in a process that has made it once already."""
    for _ in range(2):
        start = time.perf_counter()
        getattr(promovid, function)(source, **json.loads(options))
    return time.perf_counter() - start


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
