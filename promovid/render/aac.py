"""The one AAC encode."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from typing import Any

import av
import numpy as np

from promovid.arrays import Floats
from promovid.media.audio import RATE
from promovid.media.loudness import audio_frames, decibels, gain, true_peaks
from promovid.media.spool import Spool
from promovid.render.master import dip

MAX_TRUE_PEAK_DB = -1.0
# AAC can overshoot far on one consonant, which is not worth the loudness of the whole video.
SLIGHT_EXCESS_DB, MAX_DIPS = 0.2, 3
AAC_BITS_PER_SECOND = 192_000
AAC_DELAY_SAMPLES = 1024
# Peaks are found far faster in a second of packets than in each one.
DECODED_PACKETS = 48


def add_sound_stream(container: av.container.OutputContainer) -> av.AudioStream:
    stream = container.add_stream("aac", RATE, layout="stereo")
    _set_up_aac(stream.codec_context)
    return stream


def encode_sound(samples: Spool) -> list[av.Packet[Any]]:
    """AAC packets from time zero that decode within the peak limit. May alter `samples`."""
    gain_db, dips = 0.0, 0
    while True:
        encoder = av.CodecContext.create("aac", "w")
        _set_up_aac(encoder)
        frames = audio_frames(block * gain(gain_db) for block in _after_delay(samples))
        packets = [p for frame in chain(frames, [None]) for p in encoder.encode(frame)]
        peaks = true_peaks(_decoded(packets, encoder.extradata))
        if (excess_db := decibels(float(peaks.max())) - MAX_TRUE_PEAK_DB) <= -0.05:
            break
        if excess_db > SLIGHT_EXCESS_DB and dips < MAX_DIPS:
            dip(samples, peaks)
            dips += 1
        else:
            gain_db -= excess_db + 0.2
    for packet in packets:
        packet.pts = packet.dts = (packet.pts or 0) + AAC_DELAY_SAMPLES
    return packets


def _after_delay(samples: Spool) -> Iterator[Floats]:
    """Without an edit list, players play the encoder's delay in place of the first 21 ms."""
    blocks = samples.blocks(min(AAC_DELAY_SAMPLES, len(samples) - 1))
    first = next(blocks)
    ramp = np.linspace(0, 1, min(RATE // 200, first.shape[1]), dtype=np.float32)
    first[:, : len(ramp)] *= ramp
    return chain([first], blocks)


def _decoded(packets: list[av.Packet[Any]], extradata: bytes | None) -> Iterator[Floats]:
    decoder = av.CodecContext.create("aac", "r")
    decoder.extradata = extradata
    for first in range(0, len(packets), DECODED_PACKETS):
        some = packets[first : first + DECODED_PACKETS]
        yield np.hstack([frame.to_ndarray() for p in some for frame in decoder.decode(p)])


def _set_up_aac(codec: av.AudioCodecContext) -> None:
    codec.sample_rate, codec.layout, codec.format = RATE, "stereo", "fltp"
    codec.bit_rate, codec.time_base = AAC_BITS_PER_SECOND, Fraction(1, RATE)
    # At this bit rate the fast coder sounds the same. Noise substitution would move the peaks.
    codec.options = {"aac_coder": "fast", "aac_pns": "0"}
