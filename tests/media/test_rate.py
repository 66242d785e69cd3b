"""The rate of videos that state none, or a false one."""

from fractions import Fraction

import av
import numpy as np
import pytest

from promovid.media.video import Video
from tests.edited_headers import SEGMENT, TRACK_ENTRY, TRACKS, set_elements

NTSC = Fraction(30000, 1001)
DEFAULT_DURATION = 0x23E383


def write_times(path, times, stated, *, codec="libx264", **options):
    tick = Fraction(1, 90000)
    live = {"live": "1", "write_crc32": "0"} if path.suffix == ".webm" else {}
    with av.open(str(path), "w", container_options=live) as container:
        stream = container.add_stream(codec, stated, options=options)
        stream.codec_context.width, stream.codec_context.height, stream.codec_context.time_base = (
            32,
            32,
            tick,
        )
        for time in times:
            frame = av.VideoFrame.from_ndarray(np.zeros((48, 32), np.uint8), "yuv420p")
            frame.pts, frame.time_base = round(time / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def uneven(fps, count=150):
    return (np.arange(count) + np.random.default_rng(0).uniform(0, 0.8, count)) / fps


def rate_of(path):
    with Video(path) as video:
        return video.fps


@pytest.mark.parametrize(("real", "ordinary"), [(23.2, 24), (29.3, 30), (14.6, 15), (57, 60)])
def test_a_browser_states_no_rate(tmp_path, real, ordinary):
    path = write_times(tmp_path / "a.webm", uneven(real), 1000, codec="libvpx")
    set_elements(path, {DEFAULT_DURATION: None}, parents=(SEGMENT, TRACKS, TRACK_ENTRY))
    assert rate_of(path) == ordinary


@pytest.mark.parametrize(
    ("name", "times", "stated", "ordinary"),
    [
        ("phone.mp4", uneven(29.6), 30, 30),
        ("clock.ts", uneven(25), 90000, 25),
        ("clock.mkv", np.arange(150) / NTSC, 1000, NTSC),
        ("fields.mkv", np.arange(150) / 25, 50, 25),
        ("one-early-frame.mp4", sorted([1 / 120, *np.arange(150) / 30]), 120, 30),
        ("idle-screen.mkv", [*range(40), *(40 + uneven(30))], 1000, 30),
        ("still-screen.mkv", uneven(0.5, 20), 1000, 25),
        ("pulldown.mkv", np.cumsum([3, 2] * 75) / (2 * NTSC), NTSC, Fraction(24000, 1001)),
    ],
)
def test_a_false_rate_gives_way_to_an_ordinary_one(tmp_path, name, times, stated, ordinary):
    assert rate_of(write_times(tmp_path / name, times, stated)) == ordinary


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
@pytest.mark.parametrize("fps", [Fraction(1, 2), Fraction(25, 2), 18, Fraction(59, 2), NTSC, 240])
def test_a_fixed_rate_stays_though_a_frame_is_dropped(tmp_path, suffix, fps):
    times = np.delete(np.arange(100), 90) / fps
    path = write_times(tmp_path / f"a{suffix}", times, fps)
    with av.open(str(path)) as container:
        assert rate_of(path) == container.streams.video[0].guessed_rate


def test_fields_in_packets_of_their_own_are_not_frames(tmp_path):
    source = write_times(tmp_path / "a.mp4", np.arange(40) / 25, 25, flags="+ildct", bf="0")
    with av.open(str(source)) as frames, av.open(str(tmp_path / "a.mkv"), "w") as fields:
        stream = fields.add_stream_from_template(frames.streams[0])
        stream.codec_context.framerate = Fraction(50)
        for number, first in enumerate(packet for packet in frames.demux() if packet.size):
            second = av.Packet(b"\0\0\0\3\x0c\xff\x80")  # filler: it too gives no frame
            for field, packet in enumerate((first, second), 2 * number):
                packet.stream, packet.time_base = stream, Fraction(1, 50)
                packet.pts = packet.dts = field
                fields.mux(packet)
    assert rate_of(tmp_path / "a.mkv") == 25
