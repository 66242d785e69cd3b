"""Padding a stream up to a platform's least bit rate, which plain pictures and silence miss."""

from fractions import Fraction
from typing import Any

import av

from promovid.media.audio import RATE

RATE_MARGIN = 1.05
AAC_PACKETS_A_SECOND = Fraction(RATE, 1024)
# The syntax of a raw data block (ISO/IEC 14496-3, 4.4.2): elements, each led by three bits.
AAC_FILL, AAC_END = "110", "111"
MIN_FILL_BYTES, MAX_FILL_BYTES = 15, 269


class RateFloor:
    """Pads H.264 or AAC packets with filler that decoders pass over."""

    def __init__(self, kbps: int, packets_a_second: Fraction) -> None:
        self._bytes_a_packet = kbps * 125 * RATE_MARGIN / packets_a_second
        self._owed = 0.0

    def padded_picture(self, packet: av.Packet[Any]) -> av.Packet[Any]:
        self._owed += self._bytes_a_packet - packet.size
        if self._owed < 1:
            return packet
        filler = b"\0\0\1\x0c" + b"\xff" * int(self._owed) + b"\x80"  # H.264 NAL unit type 12
        return self._grown(packet, bytes(packet) + filler)

    def padded_sound(self, packet: av.Packet[Any]) -> av.Packet[Any]:
        self._owed += self._bytes_a_packet - packet.size
        if self._owed < MIN_FILL_BYTES:
            return packet
        return self._grown(packet, _with_aac_fill(bytes(packet), int(self._owed)))

    def _grown(self, packet: av.Packet[Any], data: bytes) -> av.Packet[Any]:
        self._owed -= len(data) - packet.size
        larger: av.Packet[Any] = av.Packet(data)
        for name in ("stream", "time_base", "pts", "dts", "duration", "is_keyframe"):
            if (value := getattr(packet, name)) is not None:
                setattr(larger, name, value)
        return larger


def _with_aac_fill(block: bytes, count: int) -> bytes:
    """About `count` more bytes, in fill elements before the one that ends the block."""
    bits = f"{int.from_bytes(block):0{8 * len(block)}b}".rstrip("0").removesuffix(AAC_END)
    while (size := min(count, MAX_FILL_BYTES)) >= MIN_FILL_BYTES:
        bits += f"{AAC_FILL}{MIN_FILL_BYTES:04b}{size - MIN_FILL_BYTES + 1:08b}" + "0" * 8 * size
        count -= size
    bits += AAC_END
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)
