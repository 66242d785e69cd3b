"""How the one H.264 and the one AAC encode are set up."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

import av
import numpy as np

from promovid import cores
from promovid.arrays import Floats
from promovid.media.audio import RATE
from promovid.media.convert import BT709, LIMITED_RANGE
from promovid.media.loudness import audio_frames, decibels, gain, true_peaks
from promovid.plan import Plan
from promovid.platforms import Platform

MAX_TRUE_PEAK_DB = -1.0
AAC_BITS_PER_SECOND = 192_000
AAC_DELAY_SAMPLES = 1024
KEY_FRAME_SECONDS = 4
# A platform that asks for this many bits gets them as picture quality before it gets padding.
GENEROUS_KBPS, GENEROUS_STEPS = 4000, 4
RATE_MARGIN = 1.05

# Slow moves over a photo are predicted almost perfectly, so searching harder buys nothing. More
# than three B-frames are smaller still, but their rounded motion shakes.
SLOW_MOVES = "b-adapt=0:bframes=3:weightp=0:partitions=none:aq-mode=0:no-deblock=1"


@dataclass(frozen=True)
class Tuning:
    preset: str
    quantiser: float
    parameters: str = ""
    rate_control: str = "crf"
    """A constant "qp" spares x264 its look ahead, which photos do not need."""


DRAFT = Tuning("superfast", 28, SLOW_MOVES, "qp")
PHOTO_TUNINGS = {
    "draft": DRAFT,
    "standard": Tuning("superfast", 23, SLOW_MOVES, "qp"),
    "high": Tuning("faster", 17),
}
FOOTAGE_TUNINGS = {
    "draft": DRAFT,
    "standard": Tuning("veryfast", 20),
    "high": Tuning("faster", 17),
}


def add_picture_stream(
    container: av.container.OutputContainer,
    plan: Plan,
    size: tuple[int, int],
    tuning: Tuning,
    platform: Platform | None,
) -> av.VideoStream:
    quantiser, rate_control = tuning.quantiser, tuning.rate_control
    parameters = [tuning.parameters, "scenecut=0", f"keyint={round(KEY_FRAME_SECONDS * plan.fps)}"]
    if platform:
        if (platform.min_video_kbps or platform.advised_video_kbps or 0) >= GENEROUS_KBPS:
            quantiser -= GENEROUS_STEPS
        by_size = platform.max_megabytes and platform.max_megabytes * 8000 / (plan.duration + 1)
        if limits := [kbps for kbps in (platform.max_video_kbps, by_size) if kbps]:
            rate_control = "crf"  # a constant quantiser would ignore the limit
            kbps = round(0.9 * min(limits))
            parameters += [f"vbv-maxrate={kbps}", f"vbv-bufsize={kbps // 4}"]
    options = {"preset": tuning.preset, "profile": "high", "forced-idr": "1"}
    options[rate_control] = f"{quantiser:g}"
    options["x264-params"] = ":".join(filter(None, parameters))
    stream = container.add_stream("libx264", plan.fps, options)
    assert isinstance(stream, av.VideoStream)
    codec = stream.codec_context
    codec.width, codec.height = size
    codec.pix_fmt, codec.time_base = "yuv420p", 1 / plan.fps
    codec.sample_aspect_ratio = Fraction(1)
    codec.colorspace = codec.color_primaries = codec.color_trc = BT709
    codec.color_range = LIMITED_RANGE
    codec.thread_type = "FRAME"
    codec.thread_count = min(2 * cores.available(), 16)  # x264's threads wait on each other
    return stream


class RateFloor:
    """Pads the picture up to a platform's least bit rate, which a plain backdrop never needs."""

    def __init__(self, kbps: int | None, fps: Fraction) -> None:
        self._bytes_per_frame = (kbps or 0) * 125 * RATE_MARGIN / fps
        self._owed = 0.0

    def padded(self, packet: "av.Packet[Any]") -> "av.Packet[Any]":
        self._owed += self._bytes_per_frame - packet.size
        if self._owed < 1:
            return packet
        filler = b"\0\0\1\x0c" + b"\xff" * int(self._owed) + b"\x80"  # H.264 NAL unit type 12
        self._owed -= len(filler)
        larger: av.Packet[Any] = av.Packet(bytes(packet) + filler)
        for name in ("stream", "time_base", "pts", "dts", "duration", "is_keyframe"):
            setattr(larger, name, getattr(packet, name))
        return larger


def add_sound_stream(container: av.container.OutputContainer) -> av.AudioStream:
    stream = container.add_stream("aac", RATE, layout="stereo")
    _set_up_aac(stream.codec_context)
    return stream


def encode_sound(samples: Floats) -> "list[av.Packet[Any]]":
    """AAC packets from time zero whose decoded true peak is within the limit."""
    # Without an edit list, players play the encoder's delay. It takes the place of the first 21 ms.
    samples = samples[:, min(AAC_DELAY_SAMPLES, samples.shape[1] - 1) :].copy()
    ramp = np.linspace(0, 1, min(RATE // 200, samples.shape[1]), dtype=np.float32)
    samples[:, : len(ramp)] *= ramp
    while True:
        encoder = av.CodecContext.create("aac", "w")
        _set_up_aac(encoder)
        packets = [
            p for frame in chain(audio_frames(samples), [None]) for p in encoder.encode(frame)
        ]
        decoder = av.CodecContext.create("aac", "r")
        decoder.extradata = encoder.extradata
        heard = np.hstack([frame.to_ndarray() for p in packets for frame in decoder.decode(p)])
        excess_db = decibels(float(true_peaks(heard.astype(np.float32)).max())) - MAX_TRUE_PEAK_DB
        if excess_db <= -0.05:
            break
        samples *= gain(-excess_db - 0.2)
    for packet in packets:
        packet.pts = packet.dts = (packet.pts or 0) + AAC_DELAY_SAMPLES
    return packets


def _set_up_aac(codec: av.AudioCodecContext) -> None:
    codec.sample_rate, codec.layout, codec.format = RATE, "stereo", "fltp"
    codec.bit_rate, codec.time_base = AAC_BITS_PER_SECOND, Fraction(1, RATE)
    # At this bit rate the fast coder sounds the same. Noise substitution would move the peaks.
    codec.options = {"aac_coder": "fast", "aac_pns": "0"}
