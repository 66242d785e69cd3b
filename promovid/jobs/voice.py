"""A job's voice-over: the recording or the speaker that its settings name."""

import math
import re
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from promovid import limits, progress
from promovid.analysis.music.features import audible_frames
from promovid.analysis.music.onsets import CURVE_RATE, SAMPLE_RATE
from promovid.design.narration import Recording, Speaker, Voice
from promovid.errors import InputError
from promovid.files.text import read_text
from promovid.formats.plan import Plan
from promovid.formats.settings import Settings
from promovid.media.audio import Audio, mono_blocks
from promovid.media.spool import Spool
from promovid.planning.target import Target

# A recording in which less of a script is heard says something else.
SAID_SHARE = 0.3
# A last word may go on for this long after Whisper's end of it.
LAST_WORD_SECONDS = 0.5


def check_voice(settings: Settings) -> None:
    """Refuse what can be refused before anything is heard."""
    if isinstance(voice := settings.voice, Path):
        with Audio(voice) as sound:
            if sound.claimed_seconds > limits.MAX_OUTPUT_SECONDS:
                raise InputError(
                    f"{voice}: is longer than any video, which may last "
                    f"{limits.MAX_OUTPUT_SECONDS} s. Give a part of it."
                )
    elif voice is None and _script(settings):
        raise InputError(
            "script: needs a voice to say it. Give --voice, such as en_US-kristin-medium."
        )
    elif voice and settings.has_voice:
        from promovid.voice import store

        store.check_voice(voice)


def read_voice(settings: Settings) -> Voice | None:
    voice = settings.voice
    if not (voice and settings.has_voice):
        return None
    if isinstance(voice, Path):
        return _recording(voice, _script(settings))
    from promovid.voice.speaker import speak

    say = cache(lambda text, pace: speak(text, voice, pace=pace))
    return Speaker(voice, _script(settings) or None, say)


def is_said_in(plan: Plan, voice: Voice | None) -> bool:
    """Whether a plan has this voice's script, which may have changed in its file."""
    said = [sound.text for sound, _, _ in plan.timed_sounds() if sound.voice]
    return not isinstance(voice, Speaker) or not voice.script or said == [*voice.script]


def with_room_for(voice: Voice | None, target: Target) -> Target:
    """A length that is not exact grows to hold a script or a recording."""
    if not voice:
        return target
    needed = float(math.ceil(voice.seconds * target.fps) / target.fps)
    room = target.seconds if target.exact else target.max_seconds
    if isinstance(voice, Recording):
        if voice.least_frames(float(target.fps)) > round(room * target.fps):
            raise InputError(
                f"{voice.path}: speaks for {voice.spoken_seconds:.1f} s, and would be cut off in a "
                f"video of {room:.4g}. Give a longer --duration, or a shorter recording."
            )
        target = replace(target, min_seconds=max(target.min_seconds, min(needed, room)))
    return replace(target, seconds=min(max(target.seconds, needed), room))


def _script(settings: Settings) -> list[str]:
    if not (script := settings.script):
        return []
    from promovid.voice.sentences import sentences

    text = read_text(script, encoding=settings.encoding) if isinstance(script, Path) else script
    if len(text) > limits.MAX_SCRIPT_CHARACTERS:
        raise InputError(f"script: is longer than {limits.MAX_SCRIPT_CHARACTERS} characters.")
    # A line that goes on in a small letter was only wrapped.
    return sentences(re.sub(r"(?<=[\w,;]) *\r?\n *(?=(\w))", _unwrapped, text))


def _unwrapped(line_end: re.Match[str]) -> str:
    return " " if line_end[1].islower() else "\n"


def _recording(path: Path, script: list[str]) -> Recording:
    """A script says how its words are spelt, where Whisper would guess."""
    from promovid.analysis.speech.script import heard_share
    from promovid.analysis.speech.transcript import align, transcribe

    with Spool() as samples:
        samples.extend(mono_blocks(path, rate=SAMPLE_RATE))
        heard = np.flatnonzero(audible_frames(samples))
    if not len(heard):
        raise InputError(f"{path}: is silent. Give --voice a recording of speech.")
    seconds = float(heard[-1] + 1) / CURVE_RATE
    lines = transcribe(path)
    sentences = [line.words for line in lines]
    if (
        script
        and lines
        and heard_share(" ".join(script), " ".join(x.text for x in lines)) < SAID_SHARE
    ):
        progress.notice(
            f"{path}: does not say the script, so its words are taken as they are heard."
        )
    elif script:
        words = align(path, (0, seconds), " ".join(script))
        edges = accumulate((len(sentence.split()) for sentence in script), initial=0)
        sentences = [own for first, last in pairwise(edges) if (own := words[first:last])]
    elif not lines:
        progress.notice(f"{path}: no words are heard in it, so the video has no subtitles.")
    ends = [sentence[-1].end for sentence in (*sentences, *(line.words for line in lines))]
    spoken = min(max(ends, default=seconds) + LAST_WORD_SECONDS, seconds)
    return Recording(path, seconds, spoken, sentences)
