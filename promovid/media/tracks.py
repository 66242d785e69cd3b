"""Which of a file's sound streams make up the track that is played.

Broadcast and editing masters keep each channel of a mix as a mono stream of its own.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.media.channels import (
    GAINS,
    UNUSED,
    Roles,
    first_mix,
    floats_of,
    guess_channel_roles,
    guess_track_roles,
    stated_roles,
)
from promovid.media.container import (
    claimed_seconds,
    open_container,
    packets,
    seek,
    sound_streams,
    tags_of,
)

# Unlabelled channels are told apart by this many half seconds, spread over the file.
PROBES, PROBE_SECONDS = 12, 0.5
SIDE_PROGRAMMES = (
    Disposition.comment
    | Disposition.dub
    | Disposition.karaoke
    | Disposition.hearing_impaired
    | Disposition.visual_impaired
    | Disposition.descriptions
)
# Where Matroska, QuickTime and MXF keep what a track is called.
NAME_TAGS = ("title", "name", "track_name", "handler_name")
ROLE_NAMES = {
    "BL": "ls|lsur|bl|sl|left surround|surround left",
    "BR": "rs|rsur|br|sr|right surround|surround right",
    "DL": "lt|left total",
    "DR": "rt|right total",
    "FL": "l|fl|left|front left|left front",
    "FR": "r|fr|right|front right|right front",
    "FC": "c|fc|cent(?:er|re)",
    "LFE": "lfe|sub|subwoofer",
}
ROLE_IN_NAME = re.compile("|".join(rf"\b(?P<{r}>{names})\b" for r, names in ROLE_NAMES.items()))


@dataclass(frozen=True)
class Part:
    """A stream, by its index in the file. Without `roles`, it plays as its own layout says."""

    index: int
    roles: Roles | None = None


@dataclass(frozen=True)
class Track:
    parts: tuple[Part, ...]
    channels: int


def choose_track(path: Path, container: InputContainer, wanted: str | None) -> Track:
    """`wanted` is a stream's number from 0, or a language; else the default track is taken.

    A number takes an unlabelled mono stream alone, which corrects a wrong guess.
    """
    stream = _named_stream(path, container, wanted)
    kin = _kin(container, stream)
    if labelled := _labelled_mix(kin, stream):
        return labelled
    if len(kin) > 1 and not (wanted or "").isdigit() and _keeps_channels_apart(container, stream):
        roles = _guess(path, tuple(other.index for other in kin), path.stat().st_mtime_ns)
        parts = [Part(s.index, (r,)) for s, r in zip(kin, roles, strict=False) if r != UNUSED]
        return Track(tuple(parts), len({part.roles for part in parts}))
    if stream.codec_context.channels > 2 and not stated_roles(stream.codec_context.layout):
        roles = _guess(path, (stream.index,), path.stat().st_mtime_ns)
        return Track((Part(stream.index, roles),), stream.codec_context.channels)
    return Track((Part(stream.index),), stream.codec_context.channels)


def _named_stream(path: Path, container: InputContainer, wanted: str | None) -> av.AudioStream:
    readable = sound_streams(container)
    if not readable:
        raise InputError(f"{path}: has no sound that can be read. Give another file.")
    if wanted is None:
        return readable[0]
    streams = {n: stream for n, stream in enumerate(container.streams.audio) if stream in readable}
    for number, stream in streams.items():
        if wanted.lower() in (str(number), stream.language):
            return stream
    known = ", ".join(f"{n} ({tags_of(s).get('language') or 'und'})" for n, s in streams.items())
    raise InputError(
        f"{path}: has no readable audio track '{wanted}'. Give --audio-track one of: {known}."
    )


def _kin(container: InputContainer, stream: av.AudioStream) -> list[av.AudioStream]:
    """The mono streams next to `stream` that nothing marks as another programme, and itself."""
    runs: list[list[av.AudioStream]] = []
    for other in (each for each in container.streams.audio if each.codec_context):
        if not (runs and _belong_together(runs[-1][-1], other)):
            runs.append([])
        runs[-1].append(other)
    return next(run for run in runs if stream in run)


def _belong_together(*pair: av.AudioStream) -> bool:
    forms = {
        (s.codec_context.sample_rate, s.codec_context.name, s.disposition & SIDE_PROGRAMMES)
        for s in pair
    }
    if len(forms) > 1 or any(stream.codec_context.channels != 1 for stream in pair):
        return False
    languages = {stream.language or "und" for stream in pair}
    if all(stated_roles(stream.codec_context.layout) not in (None, ("FC",)) for stream in pair):
        return len(languages - {"und"}) <= 1  # loudspeaker labels outweigh names
    return len(languages) == 1 and _programme(pair[0]) == _programme(pair[1])


def _programme(stream: av.AudioStream) -> list[str]:
    """What is left of its names without side and number: "Mix L" equals "Mix R", and A1 A2."""
    return [re.sub(r"[\W\d]", "", ROLE_IN_NAME.sub("", name)) for name in _names(stream)]


def _names(stream: av.AudioStream) -> list[str]:
    return [stream.metadata.get(tag, "").lower().replace("_", " ") for tag in NAME_TAGS]


def _label(stream: av.AudioStream) -> str:
    """A stream that is merely mono has the same label as a centre channel."""
    (role,) = stated_roles(stream.codec_context.layout) or ("FC",)
    named = ROLE_IN_NAME.search(", ".join(_names(stream)))
    return named.lastgroup or role if named and role == "FC" else role


def _labelled_mix(kin: Sequence[av.AudioStream], stream: av.AudioStream) -> Track | None:
    """The mix that `stream` belongs to, if the labels give any stream a side."""
    if len(kin) == 1 or all(len(set(GAINS[_label(other)])) == 1 for other in kin):
        return None
    while True:
        roles = first_mix([_label(other) for other in kin])
        if roles[:3] == ("FL", "FR", "FC") and [_label(s) for s in kin[3:4]] == ["FC"]:
            roles = roles[:2]  # a pair, then spare tracks
        mix, kin = kin[: len(roles)], kin[len(roles) :]
        if stream in mix:
            parts = [Part(s.index, (role,)) for s, role in zip(mix, roles, strict=True)]
            return Track(tuple(parts) if len(parts) > 1 else (Part(stream.index),), len(parts))


def _keeps_channels_apart(container: InputContainer, stream: av.AudioStream) -> bool:
    """MXF and QuickTime do, and cameras' MP4s with PCM. Elsewhere, streams are alternatives."""
    form, is_pcm = container.format.name, stream.codec_context.name.startswith("pcm")
    is_quicktime = container.metadata.get("major_brand", "").strip() == "qt"
    return form == "mxf" or (form.startswith("mov") and (is_pcm or is_quicktime))


@lru_cache(maxsize=64)
def _guess(path: Path, indices: tuple[int, ...], modified_ns: int) -> Roles:
    with open_container(path) as container:
        streams = [stream for stream in container.streams.audio if stream.index in indices]
        rate, first = (
            streams[0].codec_context.sample_rate,
            (container.start_time or 0) / av.time_base,
        )
        times = first + np.linspace(0, claimed_seconds(container), PROBES, endpoint=False)
        samples = np.hstack(
            [np.vstack([_probe(container, stream, time) for stream in streams]) for time in times]
        )
    return (guess_track_roles if len(streams) > 1 else guess_channel_roles)(samples, rate)


def _probe(container: InputContainer, stream: av.AudioStream, time: float) -> Floats:
    samples = np.zeros(
        (stream.codec_context.channels, round(PROBE_SECONDS * stream.codec_context.sample_rate)),
        np.float32,
    )
    rest = samples
    seek(container, time)
    for packet in packets(container, stream):
        with suppress(av.FFmpegError):
            for frame in stream.codec_context.decode(packet):
                part = floats_of(frame)[: len(rest), : rest.shape[1]]
                rest[: len(part), : part.shape[1]] = part
                rest = rest[:, part.shape[1] :]
        if not rest.size:
            break
    return samples
