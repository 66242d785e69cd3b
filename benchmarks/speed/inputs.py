"""Large inputs, made once from a folder of photos, a film and a track. Needs ffmpeg on PATH."""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageEnhance, ImageOps

REGRADES = ("null", "hflip,hue=h=40", "crop=iw*0.8:ih*0.8,hue=h=-50:s=1.2")
STORY_SHARE = 0.8  # of the given film: its credits would otherwise recur


def ffmpeg(*parts):
    """Strings are split on spaces; paths stay whole."""
    words = [w for part in parts for w in (part.split() if isinstance(part, str) else [part])]
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *words], check=True)


def photos_in(folder):
    return [Image.open(p).convert("RGB") for p in sorted(folder.rglob("*.jpg"))]


def six_photos(out, given):
    out.mkdir()
    for number, photo in enumerate(photos_in(given.photos)[:6]):
        photo.save(out / f"{number}.jpg", quality=92)


def many_photos(out, given):
    out.mkdir()
    photos, rng = photos_in(given.photos), np.random.default_rng(0)
    for number in range(200):
        photo = photos[number % len(photos)].rotate(rng.uniform(-8, 8), Image.Resampling.BILINEAR)
        photo = ImageOps.fit(
            photo, (1200, 1500), bleed=rng.uniform(0.08, 0.2), centering=rng.random(2)
        )
        ImageEnhance.Color(photo).enhance(rng.uniform(0.6, 1.4)).save(out / f"{number}.jpg")


def huge_photos(out, given, suffix, count):
    out.mkdir()
    pillow_heif.register_heif_opener()
    grain = Image.effect_noise((6000, 8000), 40).convert("RGB")
    options = {"enc_params": {"preset": "ultrafast"}, "quality": 50, "tile_size": 512}
    for number, photo in enumerate(photos_in(given.photos)[:count]):
        huge = Image.blend(ImageOps.fit(photo, grain.size), grain, 0.06)
        huge.save(out / f"{number}.{suffix}", **options if suffix == "heic" else {"quality": 92})


def hdr_clips(out, given):
    """HLG with a key frame each second, as phones record it."""
    out.mkdir()
    tags = "-colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67"
    for number, share in enumerate((0.1, 0.3, 0.5)):
        ffmpeg(
            f"-ss {share * seconds_of(given.film)} -t 5 -i",
            given.film,
            "-an -vf fps=30,scale=3840:2160,lutyuv=y=16+(val-16)*0.75 -pix_fmt yuv420p10le",
            f"-c:v libx265 -preset ultrafast -x265-params log-level=error -g 30 -b:v 25M {tags}",
            out / f"{number}.mov",
        )


def hour_of_music(out, given):
    ffmpeg(
        "-stream_loop -1 -i", given.music, "-t 3600 -vn -c:a libmp3lame -compression_level 9", out
    )


def longest_music(out, given):
    minute = out.with_name("minute.mp3")
    ffmpeg("-stream_loop -1 -i", given.music, "-t 60 -vn -ar 44100 -ac 2", minute)
    ffmpeg("-stream_loop -1 -i", minute, "-t 10790 -c copy", out)
    minute.unlink()


def longest_plan(out, given):
    """Small, so that its sound is what counts: music, and a stretch of the film every 30 s."""
    music, film = str((given.work / "hours.mp3").resolve()), str(given.film.resolve())
    sounds = [
        {
            "source": film,
            "source_start": n % 20,
            "start_frame": 150 * n,
            "frames": 20,
            "level_db": 0,
        }
        for n in range(60)
    ]
    plan = {"version": 2, "fps": 5, "width": 320, "height": 180}
    clips = [{"frames": 9000, "sounds": sounds}]
    out.write_text(json.dumps(plan | {"clips": clips, "music": {"source": music}}))


def feature(out, given, height, seconds):
    """Regraded encodes of the film with a fixed 2 s GOP, joined in turn until it is long enough."""
    length = STORY_SHARE * seconds_of(given.film)
    parts = [out.with_name(f"{out.stem}-{n}.mkv") for n in range(len(REGRADES))]
    for part, regrade in zip(parts, REGRADES, strict=True):
        ffmpeg(
            f"-t {length} -i",
            given.film,
            f"-vf {regrade},scale={height * 16 // 9}:{height},setsar=1",
            "-c:v libx264 -preset superfast -crf 23 -g 48 -sc_threshold 0 -c:a copy -sn",
            part,
        )
    playlist = out.with_suffix(".txt")
    turns = range(int(seconds / length) + 1)
    playlist.write_text("".join(f"file {parts[n % len(parts)].name}\n" for n in turns))
    ffmpeg("-f concat -i", playlist, f"-t {seconds} -c copy", out)
    for path in (*parts, playlist):
        path.unlink()


def long_plan(out, given):
    photos = [str(path.resolve()) for path in sorted(given.photos.rglob("*.jpg"))]
    move = {"crop": [0.1, 0.1, 0.9, 0.9], "crop_end": [0.12, 0.12, 0.88, 0.88]}
    layers = ({"kind": "picture", "source": photos[n % len(photos)], **move} for n in range(500))
    clips = [{"frames": 10, "layers": [layer]} for layer in layers]
    out.write_text(
        json.dumps({"version": 2, "fps": 30, "width": 720, "height": 720, "clips": clips})
    )


def seconds_of(path):
    probe = ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", path]
    return float(subprocess.run(probe, capture_output=True, check=True).stdout)


MAKERS = {
    "six": six_photos,
    "many": many_photos,
    "jpeg48": lambda out, given: huge_photos(out, given, "jpg", 6),
    "heic48": lambda out, given: huge_photos(out, given, "heic", 6),
    "hdr": hdr_clips,
    "hour.mp3": hour_of_music,
    "hours.mp3": longest_music,
    "half-hour.json": longest_plan,
    "film720.mkv": lambda out, given: feature(out, given, 720, 5400),
    "film1080.mkv": lambda out, given: feature(out, given, 1080, 7200),
    "long.json": long_plan,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=MAKERS)
    for option in ("work", "photos", "film", "music"):
        parser.add_argument(f"--{option}", type=Path, required=True)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    for name in given.names:
        if not (given.work / name).exists():
            unfinished = given.work / f"new-{name}"
            MAKERS[name](unfinished, given)
            unfinished.rename(given.work / name)


if __name__ == "__main__":
    main()
