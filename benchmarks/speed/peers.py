"""The same jobs as a competent user would write them with other tools. Run in the peers' Python."""

import subprocess
import sys
from pathlib import Path

WIDTH, HEIGHT, FPS, SECONDS, ZOOM = 1080, 1920, 30, 15, 0.08
X264 = ["-crf", "20", "-pix_fmt", "yuv420p", "-movflags", "+faststart"]


def moviepy(folder, music, out):
    from moviepy import AudioFileClip, CompositeVideoClip, ImageClip, concatenate_videoclips

    photos = sorted(Path(folder).glob("*.jpg"))
    each = SECONDS / len(photos)
    shots = []
    for photo in photos:
        clip = ImageClip(str(photo), duration=each)
        clip = clip.resized(max(WIDTH / clip.w, HEIGHT / clip.h))
        clip = clip.cropped(x_center=clip.w / 2, y_center=clip.h / 2, width=WIDTH, height=HEIGHT)
        clip = clip.resized(lambda t: 1 + ZOOM * t / each).with_position("center")
        shots.append(
            CompositeVideoClip([clip], size=(WIDTH, HEIGHT), use_bgclip=False, bg_color=(0, 0, 0))
        )
    video = concatenate_videoclips(shots).with_audio(AudioFileClip(music).subclipped(0, SECONDS))
    video.write_videofile(
        out, FPS, "libx264", audio_codec="aac", preset="veryfast", ffmpeg_params=X264, logger=None
    )


def zoompan(folder, music, out, oversampling=4):
    photos = sorted(Path(folder).glob("*.jpg"))
    frames = SECONDS * FPS // len(photos)
    large = f"{WIDTH * oversampling}:{HEIGHT * oversampling}"
    shots = [
        f"[{n}]scale={large}:force_original_aspect_ratio=increase,crop={large},format=yuv420p,"
        f"zoompan=z='1+{ZOOM}*on/{frames}':x='(iw-iw/zoom)/2':y='(ih-ih/zoom)/2':d={frames}"
        f":s={WIDTH}x{HEIGHT}:fps={FPS},setsar=1[v{n}];"
        for n in range(len(photos))
    ]
    joined = "".join(f"[v{n}]" for n in range(len(photos))) + f"concat=n={len(photos)}[v]"
    command = ["ffmpeg", "-v", "error", "-y", *(w for p in (*photos, music) for w in ("-i", p))]
    command += [
        "-filter_complex",
        "".join(shots) + joined,
        "-map",
        "[v]",
        "-map",
        f"{len(photos)}:a",
    ]
    command += ["-t", str(SECONDS), "-c:v", "libx264", "-preset", "veryfast", *X264, out]
    subprocess.run(command, check=True)


def librosa(track):
    import librosa

    samples, rate = librosa.load(track)
    librosa.beat.beat_track(y=samples, sr=rate)


if __name__ == "__main__":
    {"moviepy": moviepy, "zoompan": zoompan, "librosa": librosa}[sys.argv[1]](*sys.argv[2:])
