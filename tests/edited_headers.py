"""Writing into a video's container what FFmpeg's muxers do not."""

import struct

import av

MP4_PATH = (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd")
SEGMENT, TRACKS, TRACK_ENTRY, VIDEO = 0x18538067, 0x1654AE6B, 0xAE, 0xE0


def write_planes(path, frame, *, codec="libx264", frames=2, prepare=None, form=None, **options):
    """One picture, with the header where it can grow: last in MP4, and unindexed in Matroska."""
    live = {"live": "1", "write_crc32": "0"} if path.suffix in (".mkv", ".webm") else {}
    with av.open(str(path), "w", form, container_options=live) as container:
        stream = container.add_stream(codec, 25, options=options)
        stream.codec_context.width, stream.codec_context.height = frame.width, frame.height
        stream.codec_context.pix_fmt, stream.codec_context.thread_count = frame.format.name, 1
        if prepare:
            prepare(stream)
        for frame.pts in range(frames):
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def box(kind, layout="", *values):
    content = struct.pack(f">{layout}", *values)
    return struct.pack(">I", 8 + len(content)) + kind + content


def add_box(path, added, *, to_track=False):
    """At the end of the first sample entry, or of the first track."""
    data = bytearray(path.read_bytes())
    starts = [data.rindex(b"moov") - 4]
    for kind in MP4_PATH[1 : 2 if to_track else None]:
        starts.append(data.index(kind, starts[-1]) - 4)
    starts += [] if to_track else [starts[-1] + 16]
    end = starts[-1] + int.from_bytes(data[starts[-1] :][:4])
    for start in starts:
        struct.pack_into(">I", data, start, int.from_bytes(data[start:][:4]) + len(added))
    path.write_bytes(data[:end] + added + data[end:])


def overwrite(path, marker, offset, layout, *values):
    """At `offset` from the end of the last `marker`."""
    data = bytearray(path.read_bytes())
    struct.pack_into(layout, data, data.rindex(marker) + len(marker) + offset, *values)
    path.write_bytes(data)


def element(kind, value):
    if isinstance(value, dict):
        value = b"".join(element(*pair) for pair in value.items())
    elif not isinstance(value, bytes):
        value = struct.pack(">d" if isinstance(value, float) else ">I", value)
    return kind.to_bytes(4).lstrip(b"\0") + (1 << 56 | len(value)).to_bytes(8) + value


def set_elements(path, elements, *, parents=(SEGMENT, TRACKS, TRACK_ENTRY, VIDEO)):
    """In a Matroska file's first track. A value of None removes the element."""
    path.write_bytes(_edited(path.read_bytes(), parents, elements))


def _edited(data, parents, elements):
    kept = b""
    while data:
        size_at = 9 - data[0].bit_length()
        start = size_at + 9 - data[size_at].bit_length()
        end = start + int.from_bytes(data[size_at:start]) % (1 << 7 * (start - size_at))
        kind = int.from_bytes(data[:size_at])
        if parents and kind == parents[0]:
            return (
                kept + element(kind, _edited(data[start:end], parents[1:], elements)) + data[end:]
            )
        kept += data[:end] if parents or kind not in elements else b""
        data = data[end:]
    return kept + b"".join(element(*pair) for pair in elements.items() if pair[1] is not None)
