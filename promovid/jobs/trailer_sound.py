"""What a trailer may take from the film's sound, and why it got no dialogue."""

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from promovid import limits, progress
from promovid.analysis.speech.meaning import meanings
from promovid.analysis.speech.sampling import hear, promising
from promovid.analysis.speech.survey import VoiceSurvey, survey_voices
from promovid.cue import Cue
from promovid.design.sound import Soundtrack
from promovid.errors import InputError
from promovid.files.text import read_text
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import Shot
from promovid.media.audio import Audio
from promovid.media.subtitles import embedded_subtitles, read_subtitles, why_no_track
from promovid.media.video import Video
from promovid.planning.trailer.dialogue import Dialogue, heard_span, merged
from promovid.planning.trailer.merits import appraised
from promovid.planning.trailer.quotable import (
    MAX_LINE_SECONDS,
    MIN_LINE_SECONDS,
    from_subtitles,
    from_transcript,
)
from promovid.planning.trailer.rules import Bounds
from promovid.planning.trailer.sentences import sentences_in, speech
from promovid.span import Span, overlaps

HOUR_SECONDS = 3600
# A subtitler's credit may follow the film's end. A greater share of the cues cannot.
STRAY_SHARE, STRAY_CUES = 0.1, 2
# Whisper hears one window of 30 s for so many seconds of lines that are wanted.
SECONDS_A_WINDOW, MIN_WINDOWS, MAX_WINDOWS = 5, 4, 12
# An included sentence may go on after a pause.
INCLUDE_REACH_SECONDS = 2.0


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
            # Where nothing is heard, a wrong file does no harm.
            with nullcontext() if is_heard else suppress(InputError):
                cues = _in_film_time(cues, settings.subtitles, video) if cues else []
    elif settings.subtitles is None:
        cues = embedded_subtitles(film, settings.audio_track)
    if not is_heard:
        return Soundtrack(film, settings.audio_track, cues=cues)
    timer = partial(_time_words, film, settings)
    return Soundtrack(film, settings.audio_track, settings.film_audio == "mix", cues, timer)


def read_dialogue(
    soundtrack: Soundtrack, settings: TrailerSettings, bounds: Bounds, *, seconds: float
) -> Dialogue:
    """From the subtitles if there are any, and else by listening. `seconds` is as for `spine`."""
    synopsis, cues = _synopsis(settings), speech(soundtrack.cues)
    # Only a film that is heard has its words timed. A recording would talk over its lines.
    is_heard = soundtrack.time_words is not None and not isinstance(settings.voice, Path)
    if (cues and not is_heard) or not _has_sound(soundtrack.film):
        return Dialogue(merged(cue[:2] for cue in cues))
    voices = survey_voices(soundtrack.film, soundtrack.track)
    if not is_heard:
        return Dialogue(voices.utterances)
    if cues:
        said, lines = from_subtitles(cues, voices)
    else:
        said, lines = from_transcript(
            _listen(soundtrack, voices, settings, bounds, seconds), voices
        )
    # Without words to bear it out, a doubtful voice is taken for a laugh or a cry.
    heard_talk = [u for u in voices.utterances if (said and not cues) or voices.is_plain(u)]
    talk = merged([*heard_talk, *(cue[:2] for cue in said)])
    candidates = appraised(
        lines, meanings, talk=talk, story_seconds=bounds.story_end, synopsis=synopsis
    )
    return Dialogue(talk, said, candidates)


def _listen(
    soundtrack: Soundtrack,
    voices: VoiceSurvey,
    settings: TrailerSettings,
    bounds: Bounds,
    seconds: float,
) -> dict[Cue, float]:
    """What is included is heard apart, so that the rest is still found in the cache."""
    allowed = [span for span in voices.utterances if not bounds.reason(span)]
    windows = min(max(round(seconds / SECONDS_A_WINDOW), MIN_WINDOWS), MAX_WINDOWS)
    chosen = promising(voices, allowed, windows=windows) if seconds else []
    included: set[Span] = set()
    for start, end in settings.include:
        reach = start - INCLUDE_REACH_SECONDS, end + INCLUDE_REACH_SECONDS
        near = [span for span in voices.utterances if overlaps(span, reach)]
        included.update(promising(voices, near, windows=1))
    return {
        line.cue: line.confidence
        for spans in (chosen, sorted(included.difference(chosen)))
        for line in hear(soundtrack.film, soundtrack.track, voices, spans)
    }


def _synopsis(settings: TrailerSettings) -> list[str]:
    if not (given := settings.synopsis):
        return []
    from promovid.voice.sentences import sentences

    text = read_text(given, encoding=settings.encoding) if isinstance(given, Path) else given
    if len(text) > limits.MAX_SCRIPT_CHARACTERS:
        raise InputError(
            f"synopsis: is longer than {limits.MAX_SCRIPT_CHARACTERS} characters. "
            "Give a paragraph or two."
        )
    return sentences(" ".join(text.split()))


def _has_sound(film: Path) -> bool:
    with Video(film, threads=1) as video:
        return video.has_sound


def sound_notices(
    settings: TrailerSettings,
    soundtrack: Soundtrack,
    bounds: Bounds,
    shots: Sequence[Shot],
    *,
    has_sound: bool,
    dialogue: Dialogue,
) -> list[str]:
    """Why the trailer has no line. `dialogue` is what `read_dialogue` gave.

    Nothing is said of a film without speech or subtitles, unless its sound was asked for.
    """
    is_given = isinstance(settings.subtitles, Path)
    asked = is_given or bool(settings.model_fields_set & {"film_audio", "synopsis"})
    if (
        settings.film_audio == "off"
        or isinstance(settings.voice, Path)
        or any(shot.line for shot in shots)
    ):
        return []
    if not has_sound:
        return ["The film has no sound, so the trailer has none of it."] if asked else []
    if not soundtrack.time_words:
        return []
    if soundtrack.cues or dialogue.talk:
        cause = _why_no_line(dialogue, soundtrack.cues, bounds)
    elif is_given:
        cause = f"the cues of {settings.subtitles} are empty, and no speech was heard."
    elif settings.subtitles is None and (track := why_no_track(soundtrack.film)):
        cause = f"{track}, and no speech was heard. Give a text file with --subtitles."
    elif asked and not soundtrack.is_mixed:
        cause = "no speech was heard in the film. If it has some, give --subtitles."
    else:
        return []
    return [f"The trailer has no dialogue: {cause}"]


def _why_no_line(dialogue: Dialogue, cues: Sequence[Cue], bounds: Bounds) -> str:
    """The first rule that nothing passes."""
    said = speech(cues)
    if cues and all(re.search("[\u266a\u266b]|^#", cue.text) for cue in said):
        return "the subtitles hold only songs and sounds."
    spans = [heard_span(line.cue) for line in dialogue.candidates] or dialogue.talk
    if all(map(bounds.reason, spans)):
        check = "Check the subtitles' times, or lower" if cues else "Lower"
        return (
            "every usable line lies in the credits, the ending or an excluded range. "
            f"{check} --spoiler-guard."
        )
    if dialogue.candidates:
        return "there is no room for a line. Fewer cards or a longer --duration may help."
    if not cues:
        return "voices were heard, but no whole sentence clearly. Give --subtitles."
    if not sentences_in(said):
        return "no subtitle is a whole sentence by one speaker."
    return (
        f"no whole sentence lasts from {MIN_LINE_SECONDS:g} to {MAX_LINE_SECONDS:g} s "
        "between two pauses."
    )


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
