"""A film's text subtitles: a file that pysubs2 reads, or a track inside the film."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream
from av.subtitles.subtitle import AssSubtitle

from promovid.cue import Cue
from promovid.errors import InputError
from promovid.files.text import decode, read_bytes
from promovid.media import ttml
from promovid.media.container import open_container
from promovid.media.cue_text import plain_cues
from promovid.media.joins import DEMUX_ERRORS
from promovid.media.video import Video

TEXT_CODECS = ("srt", "subrip", "ass", "ssa", "mov_text", "webvtt", "text")
PICTURE_CODECS = ("dvdsub", "pgssub", "dvbsub", "xsub")
# Blu-ray's .sup, and the .sub and .idx of a DVD.
PICTURE_FILES = re.compile(rb"PG.{8}\x16|\x00\x00\x01\xba|# VobSub index", re.S)
# A track with under this share of the fullest one's cues holds only signs and foreign speech.
PARTIAL_SHARE = 0.25
FILM_FPS = 24000 / 1001

_CLOCK = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,6}))?"
_TIMING = re.compile(rf"\s*{_CLOCK}\s*-->\s*{_CLOCK}(?![\d:])")
_CUE_NUMBER = re.compile(r"^[ \t]*\d+(?=\n+[\d:.]+ --> )", re.M)
_ASS_EVENT = re.compile(r"^[ \t]*dialogue[ \t]*:([^,\n]*, *-?\d+:.*)", re.I | re.M)
_PARTIAL_NAME = re.compile(
    r"(?<!non.)(?<!not )\b(forc(ed|[eé]s?|ée?s)|for[zç]a[dt][oi]s?|erzwungen|foreign|signs?|songs?"
    r"|[ck]omm?ent\w*|trivia)\b|\u5f3a\u5236|\u5f37\u5236|\u0444\u043e\u0440\u0441",
    re.I,
)
_FULL_NAME = re.compile(r"\b(full|dialog(ue)?|complete?)\b", re.I)
_FOR_THE_DEAF = re.compile(r"\b(sdh|cc|hearing)\b", re.I)


def read_subtitles(path: Path, *, encoding: str | None = None, fps: float = FILM_FPS) -> list[Cue]:
    """`fps` is for a file that counts frames and states no rate."""
    import pysubs2

    data = read_bytes(path)
    if PICTURE_FILES.match(data):
        raise InputError(
            f"{path}: holds picture subtitles, from a disc. Convert them to .srt with an OCR "
            "program such as Subtitle Edit."
        )
    text, kind = _regular(decode(data, path, encoding), path)
    states_rate = re.match(r"\s*\{1\}\{1\}[\d.]+\s", text)
    try:
        with warnings.catch_warnings(action="ignore"):  # of margins and layers
            text = ttml.with_clock_times(text) if kind == "ttml" else text
            rate = None if states_rate else fps
            events = pysubs2.SSAFile.from_string(text, kind, fps=rate).events
    except pysubs2.FormatAutodetectionError:
        events = []
    except (
        pysubs2.Pysubs2Error,
        ValueError,
        SyntaxError,
        KeyError,
        NotImplementedError,
        ZeroDivisionError,
    ) as error:
        raise InputError(f"{path}: cannot be read ({error}). Save it as .srt.") from error
    if not events:
        raise InputError(f"{path}: holds no subtitles. Give a .srt, .vtt or .ass file.")
    if kind == "sami":  # a cue lasts until an empty one, but pysubs2 goes by its length
        for event, following in pairwise(events):
            event.end = event.end if following.plaintext.strip() else following.start
    # In WebVTT, a note or the next cue's name may follow an empty line.
    cues = (
        Cue(e.start / 1000, e.end / 1000, e.text.partition(r"\N\N")[0] if kind == "vtt" else e.text)
        for e in events
    )
    return plain_cues(cues)


def embedded_subtitles(film: Path, audio_track: str | None = None) -> list[Cue]:
    """The film's own full text track, in the language of its sound if it has that one."""
    with open_container(film) as container:
        streams = [s for s in container.streams.subtitles if _is_text(s) and not _is_partial(s)]
        if not streams:
            return []
        with Video(film, threads=1) as video:
            origin = video.origin
        tracks = _read_tracks(container, streams, origin)
        language, most = _language(container, audio_track), max(map(len, tracks.values()))
        full = [stream for stream in streams if len(tracks[stream.index]) >= PARTIAL_SHARE * most]
        best = max(full, key=lambda s: (s.language == language, not _is_for_the_deaf(s)))
        return [cue for cue in plain_cues(tracks[best.index]) if cue.start >= 0]


def why_no_track(film: Path) -> str | None:
    """Why a film's subtitles give no cues. None if it has no subtitles at all."""
    with open_container(film) as container:
        streams = container.streams.subtitles
        if any(_is_text(stream) and not _is_partial(stream) for stream in streams):
            return "the film's text track is empty"
        if any(_codec(stream) in PICTURE_CODECS for stream in streams):
            return "the film has picture subtitles, which are not read"
        if any(map(_is_text, streams)):
            return "the film has only forced subtitles or a commentary"
        return "the film's subtitles are of a kind that is not read" if streams else None


def _regular(text: str, path: Path) -> tuple[str, str | None]:
    """The text, and its format where pysubs2 would not know it or would pass over its cues."""
    if events := _ASS_EVENT.findall(text):  # alone, since a fault in a style would stop pysubs2
        return "\n".join(f"Dialogue:{event}" for event in events), "ass"
    if text.lstrip().startswith("<") and ttml.is_ttml(text):
        return text, "ttml"
    if re.search("<sami", text, re.I):
        return text, "sami"
    if "-->" not in text or text.lstrip().startswith("<"):
        return text, None
    kind = "vtt" if text.lstrip().upper().startswith("WEBVTT") else "srt"
    lines = (_regular_line(line, f"{path}: line {n}") for n, line in enumerate(text.split("\n"), 1))
    return _unnumbered("\n".join(lines)), kind


def _unnumbered(text: str) -> str:
    """pysubs2 takes a cue's number for words, unless it has a blank line above and none below.

    Where the first cue has no number, a number before a time is what is said.
    """
    first = _CUE_NUMBER.search(text)
    return _CUE_NUMBER.sub("", text) if first and " --> " not in text[: first.start()] else text


def _regular_line(line: str, place: str) -> str:
    """pysubs2 takes a time without hours or milliseconds for words, and two in a text for a cue."""
    if found := _TIMING.match(line):
        return " --> ".join(
            f"{int(hours or 0):02}:{minutes:0>2}:{seconds:0>2}.{(part or '')[:3]:0<3}"
            for hours, minutes, seconds, part in (found.groups()[:4], found.groups()[4:])
        )
    if "-->" in line and re.match(r"\s*\d", line):
        raise InputError(
            f"{place} has a time that cannot be read. Write it like 00:01:02,500 --> 00:01:04,000."
        )
    return re.sub(f"<{_CLOCK}>", "", line).rstrip()


def _read_tracks(
    container: InputContainer, streams: Sequence[Stream], origin: float
) -> dict[int, list[Cue]]:
    """All in one pass, since each would read the whole file."""
    tracks: dict[int, list[Cue]] = {stream.index: [] for stream in streams}
    for other in container.streams:
        other.discard = Discard.default if other.index in tracks else Discard.all
    with suppress(*DEMUX_ERRORS):  # a film that breaks off
        for packet in container.demux(*streams):
            if packet.pts is not None and packet.duration and (text := _decode(packet)):
                start = float(packet.pts * packet.time_base) - origin
                end = start + float(packet.duration * packet.time_base)
                tracks[packet.stream_index].append(Cue(round(start, 3), round(end, 3), text))
    return tracks


def _decode(packet: av.Packet[Stream]) -> str:
    """FFmpeg gives each kind of text as an ASS event, whose ninth field is the words."""
    try:
        events = [event.ass for event in packet.decode() if isinstance(event, AssSubtitle)]
    except av.FFmpegError:
        return ""
    return "\n".join(event.decode(errors="replace").split(",", 8)[-1] for event in events)


def _language(container: InputContainer, track: str | None) -> str | None:
    sounds = enumerate(container.streams.audio)
    named = (s for number, s in sounds if (track or "").lower() in (str(number), s.language))
    sound = next(named, None) or container.streams.best("audio")
    return sound.language if sound else None


def _codec(stream: Stream) -> str | None:
    return stream.codec_context.name if stream.codec_context else None


def _is_text(stream: Stream) -> bool:
    return _codec(stream) in TEXT_CODECS and bool(stream.time_base)


def _is_partial(stream: Stream) -> bool:
    is_named_so = _PARTIAL_NAME.search(_name(stream)) and not _FULL_NAME.search(_name(stream))
    return bool(is_named_so or stream.disposition & (Disposition.forced | Disposition.comment))


def _is_for_the_deaf(stream: Stream) -> bool:
    is_marked = stream.disposition & Disposition.hearing_impaired
    return bool(is_marked or _FOR_THE_DEAF.search(_name(stream)))


def _name(stream: Stream) -> str:
    keys = ("title", "name", "handler_name")
    names = (value for key, value in stream.metadata.items() if key.lower() in keys)
    return " ".join(names).replace("_", " ")
