"""A film's text subtitles: a SubRip, WebVTT or ASS file, or a track inside the film."""

import html
import re
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.subtitles.subtitle import AssSubtitle

from promovid.cue import Cue
from promovid.errors import InputError
from promovid.files.text import read_text
from promovid.media.container import keep_only, open_container, packets
from promovid.media.video import Video

TEXT_CODECS = ("srt", "subrip", "ass", "ssa", "mov_text", "webvtt", "text")
CLOCK = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,6}))?"
TIMING = re.compile(rf"\s*{CLOCK}\s*-->\s*{CLOCK}(?!\d)")
ASS_EVENT = re.compile(rf"\s*dialogue\s*:[^,]*,\s*{CLOCK}\s*,\s*{CLOCK}\s*,(?:[^,]*,){{6}}", re.I)
MARKUP = re.compile(r"</?[A-Za-z\d][^<>]*>|\{[^{}]*\}")


def read_subtitles(path: Path) -> list[Cue]:
    lines = read_text(path).splitlines()
    cues = []
    for number, line in enumerate(lines):
        if found := ASS_EVENT.match(line):
            cues.append(_cue(*_times(found), line[found.end() :]))
        elif found := TIMING.match(line):
            cues.append(_cue(*_times(found), _text_from(lines, number + 1)))
        elif "-->" in line and re.match(r"\s*\d", line):
            raise InputError(
                f"{path}: line {number + 1} has a time that cannot be read. "
                "Write it like 00:01:02,500 --> 00:01:04,000."
            )
    if not cues:
        raise InputError(f"{path}: holds no subtitles. Give a .srt, .vtt or .ass file.")
    return sorted({cue for cue in cues if cue.text and cue.end > cue.start})


def embedded_subtitles(film: Path, audio_track: str | None = None) -> list[Cue]:
    """The film's own text track, in the language of its sound if it has that one."""
    with open_container(film) as container:
        stream = _text_stream(container, audio_track)
        if stream is None or not stream.time_base:
            return []
        with Video(film, threads=1) as video:
            origin = video.origin
        keep_only(container, stream)
        cues = []
        for packet in packets(container, stream):
            if packet.pts is not None and packet.duration:
                start = float(packet.pts * stream.time_base) - origin
                end = start + float(packet.duration * stream.time_base)
                cues.append(_cue(round(start, 3), round(end, 3), _decode(stream, packet)))
    return sorted({cue for cue in cues if cue.text and cue.start >= 0})


def _text_stream(container: InputContainer, track: str | None) -> av.stream.Stream | None:
    sounds = enumerate(container.streams.audio)
    named = (s for number, s in sounds if (track or "").lower() in (str(number), s.language))
    sound = next(named, None) or container.streams.best("audio")
    partial = Disposition.forced | Disposition.comment
    texts = [
        stream
        for stream in container.streams.subtitles
        if stream.codec_context and stream.codec_context.name in TEXT_CODECS
        if not stream.disposition & partial
    ]
    return max(texts, key=lambda s: bool(sound and s.language == sound.language), default=None)


def _decode(stream: av.stream.Stream, packet: "av.Packet[av.stream.Stream]") -> str:
    """FFmpeg gives each kind of text as an ASS event, whose ninth field is the words."""
    try:
        events = [event.ass for event in packet.decode() if isinstance(event, AssSubtitle)]
    except av.FFmpegError:
        return ""
    return "\n".join(event.decode(errors="replace").split(",", 8)[-1] for event in events)


def _text_from(lines: list[str], first: int) -> str:
    """All up to the next cue's number. People drop the empty line between cues, or double it."""
    stop = next((n for n in range(first, len(lines)) if TIMING.match(lines[n])), len(lines))
    text = "\n".join(line.strip() for line in lines[first:stop]).strip()
    if lines[0].startswith("WEBVTT"):
        return text.partition("\n\n")[0]  # a note or the next cue's name may follow
    return re.sub(r"(^|\n)\d+$", "", text) if stop < len(lines) else text


def _times(found: re.Match[str]) -> tuple[float, float]:
    start, end = (
        round(int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{part or 0}"), 6)
        for hours, minutes, seconds, part in (found.groups()[:4], found.groups()[4:])
    )
    return start, end


def _cue(start: float, end: float, marked_up: str) -> Cue:
    text = html.unescape(re.sub(r"\\[Nn]", "\n", MARKUP.sub("", marked_up)).replace("\\h", " "))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return Cue(start, end, "\n".join(line for line in lines if line))
