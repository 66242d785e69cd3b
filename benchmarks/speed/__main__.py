"""Time whole commands beside their peers and floors, in one run, and print a Markdown table."""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
WORDS = ["--title", "Everyday classic", "--point", "Light", "--point", "Made to last"]
WORDS += ["--price", "49.90", "--cta", "Shop now", "--logo", ROOT / "sample_assets" / "logo.png"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Bench:
    def __init__(self, given):
        self.given, self.music, self.film = given, given.music.resolve(), given.film.resolve()
        self.scratch = given.work.resolve() / "scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        self.cache = self.scratch / "cache"
        self.environment = os.environ | {"PROMOVID_CACHE": str(self.cache), "PYTHONPATH": str(ROOT)}

    def input(self, name):
        options = [
            f"--{key}={getattr(self.given, key)}" for key in ("work", "photos", "film", "music")
        ]
        subprocess.run(
            [sys.executable, "-m", "benchmarks.speed.inputs", name, *options], check=True
        )
        return self.given.work.resolve() / name

    def run(self, *command, repeats=1, cold=False):
        """The median of `repeats` runs. `cold` empties the analysis cache before each."""
        costs = []
        for _ in range(repeats):
            if cold:
                shutil.rmtree(self.cache, ignore_errors=True)
            start = time.perf_counter()
            child = subprocess.Popen(
                command, cwd=self.scratch, env=self.environment, stdout=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"failed: {command}")
            costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 1024))
        return median_high(costs)

    def ours(self, *arguments, **how):
        return self.run(sys.executable, "-m", "promovid", *arguments, **how)

    def render(self, source, *options, **how):
        files = ("-o", "out.mp4", "--save-plan", "out.json", "--force", "--quiet")
        return self.ours(
            "render", source, "--music", self.music, "--duration", "15", *files, *options, **how
        )

    def peer(self, *arguments):
        return self.run(
            self.given.peer_python.absolute(), Path(__file__).with_name("peers.py"), *arguments
        )

    def decode(self, path, *options):
        return self.run("ffmpeg", "-v", "fatal", "-i", path, *options, "-f", "null", "-").seconds

    def probe(self, *arguments):
        command = [sys.executable, "-m", "benchmarks.speed.probes", *arguments]
        done = subprocess.run(
            command, cwd=self.scratch, env=self.environment, stdout=subprocess.PIPE, check=True
        )
        return json.loads(done.stdout)

    def encoder(self):
        return self.probe("encoder_alone", "out.json")


def row(name, cost, peers=None, floor=None):
    seconds, megabytes = cost if isinstance(cost, Cost) else (cost, None)
    faster = "; ".join(
        f"{s / seconds:.1f}x {peer} ({s:.1f} s)" for peer, s in (peers or {}).items()
    )
    share = f"{seconds / floor[1]:.2f}x {floor[0]} ({floor[1]:.1f} s)" if floor else ""
    memory = f"{megabytes:.0f}" if megabytes else ""
    print(f"| {name} | {seconds:.2f} | {memory} | {faster} | {share} |", flush=True)


def in_turns(*jobs, rounds=5):
    """Each job's median. Taking turns spreads a shared machine's slow minutes over all of them."""
    results = [[job() for job in jobs] for _ in range(rounds)]
    return [median_high(costs) for costs in zip(*results, strict=True)]


def promo(b):
    six = b.input("six")
    options = json.dumps(
        {"music": str(b.music), "duration": 15, "output": "api.mp4", "force": True}
    )
    moviepy, zoompan, plain, cold, warm, api, encoding = in_turns(
        lambda: b.peer("moviepy", six, b.music, "moviepy.mp4").seconds,
        lambda: b.peer("zoompan", six, b.music, "zoompan.mp4").seconds,
        lambda: b.render(six, "--look", "plain", cold=True),
        lambda: b.render(six, cold=True),
        lambda: b.render(six),
        lambda: b.probe("second_call", "make_promo", six, options),
        b.encoder,
    )
    peers, floor = {"moviepy": moviepy, "zoompan": zoompan}, ("encoding", encoding)
    row("Promo, 6 photos, cold", cold, peers, floor)
    row("Promo in the look `plain`, cold", plain, peers)
    row("Promo, warm", warm, peers, floor)
    row("Promo, warm, through the API", api, peers, floor)
    (ours, our_size), (theirs, their_size) = b.probe("quality", "out.json")
    b.render(six, "--look", "plain")  # whose first shot is a camera move, like the peers'
    shakes = [
        f"{name} {b.probe('first_shot_shake', f'{name}.mp4'):.2f}" for name in ("out", *peers)
    ]
    return (
        f"The promo's frames score VMAF {ours:.1f} in {our_size:.1f} MB as promovid encodes "
        f"them, and {theirs:.1f} in {their_size:.1f} MB with the peers' settings. "
        f"Shake in the first shot, px/frame^2: {', '.join(shakes).replace('out', 'promovid')}."
    )


def undressed(clip):
    layers = [each for each in clip["layers"] if each["kind"] == "picture" and not each.get("logo")]
    return clip | {"layers": layers, "transition": None}


def extras(b):
    six = b.input("six")
    row("Draft, cold", b.render(six, "--quality", "draft", cold=True, repeats=3))
    row("Draft, warm", b.render(six, "--quality", "draft", repeats=3))
    b.render(six, *WORDS)
    plan = json.loads((b.scratch / "out.json").read_text())
    bare = plan | {"clips": [undressed(clip) for clip in plan["clips"]]}
    (b.scratch / "bare.json").write_text(json.dumps(bare))
    plain, dressed = (b.ours("render", name, "-f", repeats=5) for name in ("bare.json", "out.json"))
    row(
        "A plan with text, logo and transitions", dressed, floor=("the same without", plain.seconds)
    )
    row("`check`", b.ours("check", "out.mp4", "--platform", "tiktok"))
    for suffix in ("otio", "html"):
        row(f"`export` to .{suffix}", b.ours("export", "out.json", "-o", f"out.{suffix}", "-fq"))
    row("`score` of a plan, warm", b.ours("score", "out.json"))
    row("`--help`", b.ours("--help", repeats=5))
    row("`presets`", b.ours("presets", repeats=3))
    row("`setup`, with the models present", b.ours("setup", repeats=3))


def storyboard(b):
    six = b.input("six")
    b.ours("plan", six, "--music", b.music, "--duration", "15", *WORDS, "-o", "story.yaml", "-f")
    source, story = in_turns(
        lambda: b.render(six, *WORDS).seconds, lambda: b.render("story.yaml"), rounds=3
    )
    row("A storyboard, warm", story, floor=("its source", source))


def variants(b):
    six = b.input("six")
    first = b.render(six, cold=True).seconds
    options = (
        "--music",
        b.music,
        "--duration",
        "15",
        "--variants",
        "6",
        "--aspect",
        "9:16,1:1,16:9",
    )
    cost = b.ours("render", six, *options, "-o", "variants", "-fq", cold=True)
    floor = b.probe("encoder_alone", *sorted((b.scratch / "variants").glob("*.json")))
    row("6 variants in 3 aspects, cold", cost, floor=("encoding", floor))
    row(
        "Each further variant",
        (cost.seconds - first) / 17,
        floor=("encoding", (floor - b.encoder()) / 17),
    )
    b.ours("plan", six, "--variants", "5", "--aspect", "9:16,4:5,1:1,16:9", "-o", "rated", "-f")
    rated = [f"{p},{n * 7 % 5}\n" for n, p in enumerate(sorted((b.scratch / "rated").iterdir()))]
    (b.scratch / "ratings.csv").write_text("source,rating\n" + "".join(rated))
    row(
        "`fit curve`, 20 plans, warm",
        b.ours("fit", "curve", "ratings.csv", "-o", "curve.json", "-fq"),
    )


def large(b):
    for name, label in (("jpeg48", "JPEG"), ("heic48", "HEIC")):
        cost = b.render(b.input(name), cold=True)
        floor = b.encoder() + b.probe("decode_photos", b.input(name))
        row(f"Promo, six 48-megapixel {label}s, cold", cost, floor=("decoding and encoding", floor))
    clips = b.input("hdr")
    cost = b.ours("render", clips, "-o", "out.mp4", "--save-plan", "out.json", "-fq", cold=True)
    floor = b.encoder() + sum(b.decode(clip) for clip in clips.iterdir())
    row("Promo, three 5 s 4K HEVC HDR clips, cold", cost, floor=("decoding and encoding", floor))
    row(
        "Promo at 2160x3840, warm",
        b.render(b.input("six"), "--size", "2160x3840", repeats=2),
        floor=("encoding", b.encoder()),
    )
    plan = b.input("long.json")
    row(
        "A plan of 500 clips",
        b.ours("render", plan, "-f"),
        floor=("encoding", b.probe("encoder_alone", plan)),
    )


def many(b):
    folder = b.input("many")
    row("`plan`, 200 photos, cold", b.ours("plan", folder, "-f", cold=True))
    row("`plan`, 200 photos, warm", b.ours("plan", folder, "-f", repeats=3))
    row("`make_plans`, 200 photos, warm", b.probe("second_call", "make_plans", folder, "{}"))


def music(b):
    b.peer("librosa", b.music)  # numba compiles on the first run
    for name, track in (("a track", b.music), ("an hour of music", b.input("hour.mp3"))):
        peers = {"librosa": b.peer("librosa", track).seconds}
        row(
            f"`segment`, {name}",
            b.ours("segment", track, "--json", cold=True),
            peers,
            ("decoding", b.decode(track, "-vn")),
        )


def memory(b):
    six, track, plan = (b.input(name) for name in ("six", "hours.mp3", "half-hour.json"))
    promo = ("render", six, "--music", track, "-o", "out.mp4", "-fq", "--duration")
    for name, command in {
        "Promo of 15 s, 3 hours of music": (*promo, "15"),
        "`segment`, 3 hours of music": ("segment", track, "--json"),
        "A plan of 30 minutes": ("render", plan, "-o", "out.mp4", "-fq"),
        "`export` of it to .otio": ("export", plan, "-o", "out.otio", "-fq"),
        "`export` of it to .html": ("export", plan, "-o", "out.html", "-fq"),
        "Promo of 30 minutes": (*promo, "1800"),
    }.items():
        row(f"{name}, cold", b.ours(*command, cold=True))


def shots(b):
    detect = ("-m", "scenedetect", "-q", "-i", b.film, "detect-adaptive")
    peer, cost, decoding = in_turns(
        lambda: b.run(b.given.peer_python.absolute(), *detect).seconds,
        lambda: b.ours("segment", b.film, "--json", cold=True),
        lambda: b.decode(b.film, "-an"),
        rounds=3,
    )
    row("`segment`, the film", cost, {"PySceneDetect": peer}, ("decoding", decoding))
    trailer(b, "the film", b.film)


def trailer(b, name, film, decoding=None):
    floor = decoding or ("decoding", b.decode(film, "-an"))
    for state in ("cold", "warm"):
        cost = b.ours(
            "trailer", film, "--music", b.music, "-o", "out.mp4", "-fq", cold=state == "cold"
        )
        row(f"Trailer, {name}, {state}", cost, floor=floor)


def film720(b):
    trailer(b, "90 minutes at 720p", b.input("film720.mkv"))


def film1080(b):
    film = b.input("film1080.mkv")
    fifth = b.decode(film, "-an", "-t", "1440")  # the rest repeats it
    trailer(b, "2 hours at 1080p", film, ("decoding, from its first fifth", 5 * fifth))


CASES = {
    case.__name__: case
    for case in (
        *(promo, extras, storyboard, variants, large, many),
        *(music, memory, shots, film720, film1080),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"default: all of {', '.join(CASES)}")
    parser.add_argument("--peer-python", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "bench")
    parser.add_argument("--photos", type=Path, default=ROOT / "sample_assets" / "dress")
    parser.add_argument("--film", type=Path, default=ROOT / "sample_assets" / "film.mp4")
    parser.add_argument("--music", type=Path, default=ROOT / "promovid/data/music/drive.opus")
    given = parser.parse_args()
    bench = Bench(given)
    compileall.compile_dir(ROOT / "promovid", quiet=1)  # as pip does on installing
    bench.ours("setup")
    print("| Job | Seconds | Peak MB | Speed against peers | Time against the floor |")
    print("|---|--:|--:|---|---|")
    remarks = [CASES[name](bench) for name in given.cases or CASES]
    print("", *filter(None, remarks), sep="\n")


main()
