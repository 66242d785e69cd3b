"""What containers state about their tracks, where PyAV does not pass it on."""

import struct
from pathlib import Path

import av

from promovid.media.headers import matroska, mp4, mxf
from promovid.media.headers.header import Header

READERS = {"mov": mp4.read, "matroska": matroska.read, "mxf": mxf.read}


def header_of(path: Path, stream: av.stream.Stream) -> Header:
    read = READERS.get(stream.container.format.name.partition(",")[0])
    if read is None:
        return Header()
    with path.open("rb") as file:
        try:
            return read(file, stream)
        except struct.error, ZeroDivisionError:  # players pass over a malformed field too
            return Header()
