"""What a trailer may take from the film's sound, and why it got no dialogue."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from promovid import progress
from promovid.cue import Cue
from promovid.design.sound import Soundtrack
from promovid.errors import InputError
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import Shot
from promovid.media.audio import Audio
from promovid.media.subtitles import embedded_subtitles, read_subtitles, why_no_track
from promovid.media.video import Video
from promovid.planning.trailer.dialogue import Dialogue, why_no_lines
from promovid.planning.trailer.merits import appraised
from promovid.planning.trailer.rules import Bounds
from promovid.planning.trailer.sentences import merged, sentences_in, speech
from promovid.span import Span

HOUR_SECONDS = 3600
# A subtitler's credit may follow the film's end. A greater share of the cues cannot.
STRAY_SHARE, STRAY_CUES = 0.1, 2


def read_soundtrack(film: Path, settings: TrailerSettings, *, has_sound: bool) -> Soundtrack:
    """`--music none` is silence, unless the film's sound is asked for too."""
    asked = settings.model_fields_set & {"film_audio", "subtitles"}
    if settings.audio_track is not None:
        with Audio(film, settings.audio_track):
            pass  # a wrong track is refused before any work
    is_heard = has_sound and settings.film_audio != "off" and (settings.music != "none" or asked)
    cues = []
    if isinstance(settings.subtitles, Path):
        with Video(film, threads=1) as video:
            cues = read_subtitles(
                settings.subtitles, encoding=settings.encoding, fps=float(video.fps)
            )
            cues = _in_film_time(cues, settings.subtitles, video) if cues else []
    if not is_heard:
        return Soundtrack(film, settings.audio_track, cues=cues)
    if settings.subtitles is None:
        cues = embedded_subtitles(film, settings.audio_track)
    timer = partial(_time_words, film, settings)
    return Soundtrack(film, settings.audio_track, settings.film_audio == "mix", cues, timer)


def read_dialogue(
    soundtrack: Soundtrack, settings: TrailerSettings, bounds: Bounds, *, seconds: float
) -> Dialogue:
    """From the subtitles if there are any, and else by listening."""
    from promovid.analysis.speech.transcript import transcribe

    cues = speech(soundtrack.cues)
    if not cues and soundtrack.time_words:
        lines = transcribe(soundtrack.film, track=soundtrack.track)
        cues = [Cue(line.start, line.end, line.text) for line in lines]
    talk = merged(cue[:2] for cue in cues)
    if not soundtrack.time_words or not seconds:
        return Dialogue(talk)
    whole = sentences_in(cues)
    lines_ = [cue for cue in whole if 0.7 <= cue.end - cue.start <= 6]
    return Dialogue(talk, whole, appraised(lines_, bounds))


def sound_notices(
    settings: TrailerSettings,
    soundtrack: Soundtrack,
    bounds: Bounds,
    shots: Sequence[Shot],
    *,
    has_sound: bool,
    dialogue: Dialogue | None = None,
) -> list[str]:
    """Why a film with speech got no line. Pass what `read_dialogue` gave as `dialogue`."""
    is_given = isinstance(settings.subtitles, Path)
    asked = is_given or "film_audio" in settings.model_fields_set
    if (
        settings.film_audio == "off"
        or isinstance(settings.voice, Path)
        or any(shot.line for shot in shots)
    ):
        return []
    if not has_sound or (settings.music == "none" and not asked):
        return ["The film has no sound, so the trailer has none of it."] if asked else []
    if soundtrack.cues:
        return [f"The trailer has no dialogue: {why_no_lines(soundtrack.cues, bounds)}"]
    if is_given:
        return [f"The trailer has no dialogue: the cues of {settings.subtitles} are empty."]
    if settings.subtitles is None and (cause := why_no_track(soundtrack.film)):
        return [f"The trailer has no dialogue: {cause}. Give a text file with --subtitles."]
    if asked and not soundtrack.is_mixed:
        return ["The trailer has no dialogue: that takes --subtitles, or a text track."]
    return []


def _time_words(film: Path, settings: TrailerSettings, span: Span, text: str | None) -> list[Cue]:
    """Subtitles need only a line's text, so Whisper is run for captions, or where there is none."""
    if text and not settings.burn_captions:
        return []
    from promovid.analysis.speech.transcript import align, transcribe

    track = settings.audio_track
    if text:
        return list(align(film, span, text, track=track))
    return [word for line in transcribe(film, track=track, span=span) for word in line.words]


def _in_film_time(cues: list[Cue], path: Path, film: Video) -> list[Cue]:
    """Times from the film's first frame. An editor's timeline starts at 01:00:00 or 10:00:00."""
    fps, duration, timecode = float(film.fps), film.duration, film.timecode
    hours = int(cues[len(cues) // 10].start // HOUR_SECONDS)  # a leader may have cues of its own
    starts = (0, _timecode_seconds(timecode, fps), hours * HOUR_SECONDS)
    fitting = [start for start in starts if _fit(cues, start, duration)]
    if not fitting:
        raise InputError(
            f"{path}: runs from {_clock(cues[0].start)} to {_clock(cues[-1].end)}, but "
            f"{film.path.name} ends at {_clock(duration)}. They are of another film or cut. "
            "Give this film's, or for an excerpt delete the cues outside it."
        )
    if start := fitting[0]:
        progress.notice(f"{path}: its time {_clock(start)} is taken as the start of the film.")
    shifted = (Cue(round(c.start - start, 3), round(c.end - start, 3), c.text) for c in cues)
    return [cue for cue in shifted if cue.start >= 0]


def _fit(cues: Sequence[Cue], start: float, duration: float) -> bool:
    strays = sum(not start <= cue.start < start + duration for cue in cues)
    return strays < len(cues) / 2 and strays <= max(STRAY_SHARE * len(cues), STRAY_CUES)


def _timecode_seconds(timecode: str | None, fps: float) -> float:
    if not (found := re.fullmatch(r"(\d+):(\d+):(\d+)[:;.](\d+)", timecode or "")):
        return 0
    hours, minutes, seconds, frames = map(int, found.groups())
    return hours * HOUR_SECONDS + minutes * 60 + seconds + frames / fps


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
