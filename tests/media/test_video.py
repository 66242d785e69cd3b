"""What phones, recorders and rips write, as commands see it. Each frame carries its number."""

import os
import struct
from fractions import Fraction

import av
import numpy as np
import pytest

from promovid.media.audio import GAP_SECONDS, RATE
from tests.commands import promovid, render
from tests.measure import barcode, onsets

SHOTS = ((200, 40, 40), (20, 40, 90), (200, 240, 220))
RED = SHOTS[0]


def numbered(number, size=(320, 180)):
    """Three shots of 25 frames, each with a patch of its colour at the top left."""
    width, height = size
    picture = np.full((height, width, 3), 60 * (number // 25 + 1), np.uint8)
    picture[: height // 2, : width // 2] = SHOTS[number // 25]
    bits = (number >> np.arange(width) * 8 // width) & 1
    picture[height * 7 // 8 :] = 255 * bits[:, None]
    return picture


def write(
    path,
    numbers=range(75),
    *,
    codec="libx264",
    pix_fmt="yuv420p",
    draw=numbered,
    tracks=(),
    fps=25,
    first_pts=0,
    prepare=lambda stream: None,
    **options,
):
    """`tracks` are (codec, rate, layout), each with a beep at every whole second."""
    flags = {"movflags": "faststart"} if path.suffix in (".mp4", ".mov") else {}
    with av.open(str(path), "w", container_options=flags) as container:
        stream = container.add_stream(codec, fps, options=options)
        stream.codec_context.height, stream.codec_context.width, channels = draw(0).shape
        (
            stream.codec_context.pix_fmt,
            stream.codec_context.thread_count,
            stream.codec_context.bit_rate,
        ) = pix_fmt, 1, 3_000_000
        sounds = [container.add_stream(name, rate, layout=layout) for name, rate, layout in tracks]
        prepare(stream)
        for number in numbers:
            frame = av.VideoFrame.from_ndarray(draw(number), "rgba" if channels == 4 else "rgb24")
            frame.pts = number - numbers[0] + first_pts
            container.mux(stream.encode(frame))
            for sound in sounds:
                count = sound.codec_context.rate // 25
                beep = np.sin(np.arange(count, dtype=np.float32) / 7) * (number in (25, 50)) / 2
                samples = av.AudioFrame.from_ndarray(beep[None], "flt", "mono")
                samples.rate, samples.pts = sound.codec_context.rate, frame.pts * count
                container.mux(sound.encode(samples))
        for each in (stream, *sounds):
            container.mux(each.encode())
    return path


def joined(path, first, second):
    path.write_bytes(first.read_bytes() + second.read_bytes())
    return path


def shown(path, times, **clip):
    clips = [{"source": path, "source_start": time, "frames": 1, **clip} for time in times]
    return render(path.parent, clips)[0]


def heard(path, start, frames):
    sounds = [{"source": path, "source_start": start, "start_frame": 0, "frames": frames}]
    _, sound = render(path.parent, [{"source": None, "frames": frames}], sounds=sounds)
    return start + onsets(sound, RATE)


def cuts(path):
    result = promovid("segment", path, "--json")
    assert not result.err
    return [shot["start"] for shot in result.json["shots"][1:]]


def assert_frames_are_exact(path, fps=25):
    numbers = [0, 1, 2, 13, 24, 25, 38, 50, 73, 74]
    frames = shown(path, [number / fps for number in numbers])
    assert [barcode(frame) for frame in frames] == numbers
    assert frames[0][45, 80] == pytest.approx(RED, abs=5)
    assert cuts(path) == pytest.approx([25 / fps, 50 / fps], abs=0.002)


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("b-frames.avi", {"bf": "3", "g": "20"}),
        ("xvid.avi", {"codec": "mpeg4", "bf": "2"}),
        ("odd.mp4", {"pix_fmt": "yuv444p", "draw": lambda n: numbered(n, (321, 181))}),
        ("screen.mkv", {"codec": "libx264rgb", "pix_fmt": "rgb24"}),
        ("screen.mov", {"codec": "qtrle", "pix_fmt": "rgb24"}),
        ("camera.avi", {"codec": "mjpeg", "pix_fmt": "yuvj420p"}),
    ],
)
def test_the_frame_at_a_time_is_that_frame(tmp_path, name, how):
    assert_frames_are_exact(write(tmp_path / name, **how))


def test_an_anamorphic_dvd_with_soft_pulldown(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(32, 27)

    how = {"codec": "mpeg2video", "fps": Fraction(30000, 1001), "prepare": widen, "g": "12"}
    raw = write(
        tmp_path / "a.m2v", draw=lambda n: numbered(n, (720, 480)), flags="+ildct+ilme", **how
    )
    data, at, count = bytearray(raw.read_bytes()), 0, 0
    while at := data.find(b"\0\0\1\xb5", at) + 1:
        if data[at + 3] >> 4 == 8:  # a picture coding extension: show 3, 2, 3, 2 fields
            data[at + 6] = data[at + 6] & 0x7D | (0x82, 0x00, 0x02, 0x80)[count % 4]
            data[at + 7] |= 0x80
            count += 1
    raw.write_bytes(data)
    with av.open(str(raw)) as source, av.open(str(tmp_path / "a.vob"), "w", "vob") as disc:
        stream = disc.add_stream_from_template(source.streams[0])
        for number, packet in enumerate(p for p in source.demux() if p.size):
            packet.stream, packet.time_base = stream, Fraction(1001, 60000)
            packet.pts = packet.dts = (5 * number + 1) // 2
            disc.mux(packet)
    frames = shown(tmp_path / "a.vob", [(n + 0.5) * 1.001 / 24 for n in (0, 7, 25, 49, 70)])
    assert [barcode(frame) for frame in frames] == [0, 7, 25, 49, 70]
    assert cuts(tmp_path / "a.vob") == pytest.approx([1.043, 2.085], abs=0.01)


def test_a_screen_recording_holds_its_frames(tmp_path):
    path = write(tmp_path / "a.mp4", [0, 1, 25, 50, 74])
    assert [barcode(frame) for frame in shown(path, [0.9, 1, 1.99, 2.5])] == [1, 25, 25, 50]
    assert cuts(path) == [1, 2]


def test_slow_motion_plays_at_the_speed_it_was_shot(tmp_path):
    path = write(tmp_path / "a.mov", fps=240)
    frames, _ = render(tmp_path, [{"source": path, "frames": 5}], fps=30)
    assert [barcode(frame) for frame in frames] == [0, 8, 16, 24, 32]


@pytest.mark.parametrize("how", [{}, {"codec": "mpeg2video", "flags": "+ildct+ilme"}])
def test_size_and_sound_format_change_midway(tmp_path, how):
    first = write(
        tmp_path / "1.ts", range(38), first_pts=25, tracks=[("mp2", 48000, "stereo")], **how
    )
    second = write(
        tmp_path / "2.ts",
        range(38, 75),
        first_pts=63,
        draw=lambda n: numbered(n, (640, 360)),
        tracks=[("mp2", 32000, "mono")],
        **how,
    )
    path = joined(tmp_path / "a.ts", first, second)
    frames, _ = render(tmp_path, [{"source": path, "source_start": 1.2, "frames": 25}])
    numbers = [barcode(frame) for frame in frames]
    del numbers[7]  # FFmpeg's MPEG-2 decoder drops the last frame of the old size
    assert numbers == [*range(30, 37), *range(38, 55)]
    assert heard(path, 0, 70) == pytest.approx([1, 2], abs=0.03)


@pytest.mark.parametrize(
    ("suffix", "codec", "first_pts"),
    [
        (".ts", "libx264", (25, 25)),
        (".ts", "libx264", (9000, 25)),
        (".ts", "libx264", (25, 9000)),
        (".vob", "mpeg2video", (25, 25)),
    ],
)
def test_joined_recordings_play_one_after_the_other(tmp_path, suffix, codec, first_pts):
    how = {"codec": codec, "tracks": [("mp2", 48000, "stereo")], "g": "10"}
    parts = (
        write(tmp_path / f"{numbers[0]}{suffix}", numbers, first_pts=pts, **how)
        for numbers, pts in zip((range(38), range(38, 75)), first_pts, strict=True)
    )
    path = joined(tmp_path / f"a{suffix}", *parts)
    assert_frames_are_exact(path)
    assert heard(path, 0, 70) == pytest.approx([1, 2], abs=GAP_SECONDS)
    assert heard(path, 1.8, 25) == pytest.approx([2], abs=GAP_SECONDS)


@pytest.mark.parametrize(
    ("degrees", "flips", "patch"),
    [(0, {"hflip": True}, (45, 240)), (0, {"vflip": True}, (135, 80))],
)
def test_a_mirrored_clip_is_shown_mirrored(tmp_path, degrees, flips, patch):
    def mirror(stream):
        stream.set_display_rotation(degrees, **flips)

    (frame,) = shown(write(tmp_path / "a.mov", range(3), prepare=mirror), [0])
    assert frame[patch] == pytest.approx(RED, abs=5)


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("a.mov", "prores_ks", "yuva444p10le"),
        ("a.mov", "qtrle", "argb"),
        ("a.webm", "libvpx-vp9", "yuva420p"),
    ],
)
def test_transparency_shows_the_backdrop(tmp_path, name, codec, pix_fmt):
    alpha = np.tile(np.uint8(255) * (np.arange(320) < 160), (180, 1))
    how = {"codec": codec, "pix_fmt": pix_fmt, "draw": lambda n: np.dstack([numbered(n), alpha])}
    for frame in shown(write(tmp_path / name, range(4), **how), [0, 0.1], backdrop="#0080ff"):
        assert frame[45, 80] == pytest.approx(RED, abs=5)
        assert frame[45, 240] == pytest.approx((0, 128, 255), abs=5)


def test_display_p3_becomes_srgb(tmp_path):
    def tag(stream):
        stream.codec_context.color_primaries, stream.codec_context.color_trc = 12, 13

    red_in_p3 = np.full((180, 320, 3), (184, 56, 49), np.uint8)
    (frame,) = shown(
        write(tmp_path / "a.mov", range(3), draw=lambda n: red_in_p3, prepare=tag), [0]
    )
    assert frame[45, 80] == pytest.approx(RED, abs=5)


def test_a_track_that_nothing_decodes_gives_way_to_the_next(tmp_path):
    path = write(tmp_path / "a.mov", tracks=[("alac", 48000, "stereo"), ("aac", 48000, "stereo")])
    path.write_bytes(path.read_bytes().replace(b"alac", b"apac"))  # an iPhone's spatial audio
    assert heard(path, 0, 70) == pytest.approx([1, 2], abs=0.004)


def test_a_stream_may_appear_late_in_the_file(tmp_path):
    how = {"codec": "mpeg2video", "draw": lambda n: numbered(min(n, 74), (64, 36))}
    first = write(tmp_path / "1.vob", range(250), **how)
    second = write(tmp_path / "2.vob", range(250, 260), tracks=[("mp2", 48000, "mono")], **how)
    result = promovid("segment", joined(tmp_path / "a.vob", first, second), "--json")
    assert result.json["duration"] == pytest.approx(10.4, abs=0.05)


def test_a_name_that_is_not_utf8(tmp_path):
    path = write(tmp_path / "a.mp4").rename(tmp_path / os.fsdecode(b"caf\xe9.mp4"))
    assert_frames_are_exact(path)
    assert "caf\\udce9.mp4" in promovid("segment", path).out


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_film_that_breaks_off_is_used_that_far(tmp_path, name):
    path = write(tmp_path / name, codec="mjpeg", pix_fmt="yuvj420p")
    os.truncate(path, path.stat().st_size // 2)
    result = promovid("segment", path, "--json")
    assert result.json["duration"] == pytest.approx(1.5, abs=0.2)
    assert f"{name}: breaks off at 1." in result.err


def test_a_film_damaged_midway_is_right_on_both_sides(tmp_path):
    path = write(tmp_path / "a.mp4", g="25")
    with av.open(str(path)) as container:
        places = [packet.pos for packet in container.demux() if packet.size][33:36]
    with path.open("r+b") as file:
        for place in places:
            file.seek(place)
            file.write(struct.pack(">I", 1 << 30))
    assert [barcode(frame) for frame in shown(path, [0.4, 2.4])] == [10, 60]
    assert promovid("segment", path).err.count("a.mp4: is damaged in places") == 1


@pytest.mark.parametrize("name", ["a.mp3", "a.flac"])
def test_a_track_that_breaks_off_is_used_that_far(tmp_path, name):
    path = tmp_path / name
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, (1, 4 * RATE)).astype(np.float32)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(path.suffix[1:], RATE, layout="mono")
        samples = av.AudioFrame.from_ndarray(noise, "flt", "mono")
        samples.rate, samples.pts = RATE, 0
        container.mux([*stream.encode(samples), *stream.encode()])
    os.truncate(path, path.stat().st_size // 2)
    result = promovid("segment", path, "--json")
    assert result.json["duration"] == pytest.approx(2, abs=0.2)
    assert f"{name}: breaks off at" in result.err
