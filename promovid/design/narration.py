"""What a voice says over which shot, and how fast, so that all of it is heard."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from promovid.analysis.music.tempo import best_path
from promovid.arrays import Floats
from promovid.cue import Cue
from promovid.design.scenes import OFFER_ROLES, Booking, Speech
from promovid.errors import InputError
from promovid.formats.plan import Sound
from promovid.formats.storyboard import END_CARD, HOOK, OFFER
from promovid.planning.rhythm.cuts import MIN_SLOT_SECONDS
from promovid.planning.rhythm.passage import Length

if TYPE_CHECKING:
    from promovid.voice.speaker import Utterance

# A voice comes in this long after a cut, or after the hit on a title. It leaves a pause after each
# sentence, and the video runs on after its last word.
LEAD_SECONDS, TITLE_LEAD_SECONDS, PAUSE_SECONDS, CLOSING_SECONDS = 0.1, 0.6, 0.2, 0.3
# Any faster than the last, a voice sounds like the small print on the radio.
PACES = (1.0, 1.08, 1.15)
# Cuts need about this much play in each shot to find a beat.
BEAT_SLACK_SECONDS = 0.15
# Against the music at its full level.
VOICE_DB = 1.0
# The video's own words that are worth saying, the first to be left out first.
SAID_ROLES = ("caption", "text", "card", "code", "saving", "badge", "hook", "price", "cta", "title")
# Priors for putting a sentence on a shot, against being the whole video out of place: sharing all
# the shot's words, and sharing the shot with another sentence.
SAME_WORDS_REWARD, CROWDING_COST = 1.0, 0.3
# A cut follows a recorded sentence that lies within this share of the video of its own place.
MAX_PULL_SHARE = 0.25


@dataclass(frozen=True)
class Speaker:
    name: str
    script: Sequence[str] | None
    """Sentences, or None for the video's own words."""
    speak: Callable[[str, float], Utterance]
    """Says a text at a pace."""

    @property
    def seconds(self) -> float:
        """That the script takes."""
        pause = LEAD_SECONDS + PAUSE_SECONDS + BEAT_SLACK_SECONDS
        return sum(self.speak(text, 1).seconds + pause for text in self.script or ())


@dataclass(frozen=True)
class Recording:
    path: Path
    sound_seconds: float
    """Until its last sound."""
    spoken_seconds: float
    """Until its last word. What follows may be cut off if the video cannot grow."""
    sentences: Sequence[Sequence[Cue]]

    @property
    def seconds(self) -> float:
        return self.sound_seconds + CLOSING_SECONDS

    def least_frames(self, fps: float) -> int:
        return math.ceil(round(self.spoken_seconds * fps, 1))


Voice = Speaker | Recording


class _Sentence(NamedTuple):
    shot: int
    text: str
    role: str = ""


def narrated(
    bookings: Sequence[Booking], voice: Voice, length: Length, footage: float
) -> tuple[list[Booking], list[str]]:
    """The bookings with what is said over them, and notices. `footage` is in seconds."""
    if isinstance(voice, Recording):
        return _following(bookings, voice, length.wanted), []
    room = length.seconds if length.exact else min(length.max_seconds, footage)
    sentences = (
        _scripted(bookings, voice.script) if voice.script else [*_own_words(bookings, voice.name)]
    )
    sentences = [sentence for sentence in sentences if voice.speak(sentence.text, 1).seconds]
    notices = [] if sentences else [f"{voice.name} has nothing to say. Give it a --script."]
    while True:
        for pace in PACES:
            spoken = _spoken(bookings, sentences, voice, pace)
            slack = BEAT_SLACK_SECONDS * len(sentences) * (pace < PACES[-1])
            if (needed := _seconds(spoken)) + slack <= room or not sentences:
                return spoken, notices
        if voice.script:
            raise InputError(
                f"script: needs {needed:.1f} s even at a quick pace, and the video may last "
                f"{room:.4g}. Give a shorter script, or a longer --duration and enough footage."
            )
        spare = min(reversed(sentences), key=lambda sentence: SAID_ROLES.index(sentence.role))
        sentences.remove(spare)
        notices.append(f"The video is too short for the voice to say '{spare.text}'")


def voice_sounds(placed: Sequence[Booking], voice: Voice, fps: float) -> list[tuple[Sound, ...]]:
    """For each shot. A sentence that outlasts its clips holds back the next."""
    found: list[tuple[Sound, ...]] = []
    free = 0
    for booking in placed:
        own = []
        first = booking.start_frame + round(booking.speech_seconds[0] * fps)
        for sound, seconds in _utterances(booking, voice, placed[-1].end_frame / fps):
            first, frames = max(first, free), max(math.ceil(round(seconds * fps, 1)), 1)
            timed = {"start_frame": first - booking.start_frame, "frames": frames}
            own.append(sound.model_copy(update=timed))
            end, free = first + frames, first + frames + int(PAUSE_SECONDS * fps) - 1
            if end > placed[-1].end_frame:
                raise InputError(
                    f"voice: needs {end / fps:.1f} s, and the shots last "
                    f"{placed[-1].end_frame / fps:.1f}. Give it less to say, or more footage."
                )
        found.append(tuple(own))
    return found


def _utterances(booking: Booking, voice: Voice, room: float) -> Iterator[tuple[Sound, float]]:
    if isinstance(voice, Speaker):
        for text, seconds, pace, words in booking.speech:
            said = {"voice": voice.name, "pace": pace, "text": text, "words": words}
            yield Sound(role="speech", level_db=VOICE_DB, **said), seconds
    elif booking.start_frame == 0:
        words = tuple(word for sentence in voice.sentences for word in sentence)
        sound = Sound(role="speech", level_db=VOICE_DB, source=voice.path, words=words)
        yield sound, max(min(voice.sound_seconds, room), voice.spoken_seconds)


def _own_words(bookings: Sequence[Booking], voice: str) -> Iterator[_Sentence]:
    """Each once, but for the name, which the end card says again."""
    said: set[str] = set()
    has_offer = any(booking.scene_name == OFFER for booking in bookings)
    for number, booking in enumerate(bookings):
        roles = {wording.row.shows for wording in booking.wordings}
        for row, _, content in booking.wordings if not booking.shot.line else ():
            text, is_end = " ".join(str(content).split()), booking.scene_name == END_CARD
            role = "title" if booking.is_title and row.shows == "card" else row.shows
            is_new = text not in said or (is_end and role == "title")
            waits = (role == "title" and "hook" in roles) or (
                role in OFFER_ROLES and has_offer and booking.scene_name == HOOK
            )
            if role in SAID_ROLES and is_new and not waits:
                said.add(text)
                yield _Sentence(number, _as_sentence(text, role, voice), role)


def _as_sentence(text: str, role: str, voice: str) -> str:
    """On screen, its place says what a code or a percentage is. In English a word does."""
    if voice.lower().startswith("en_"):
        text = f"Code {text}" if role == "code" and " " not in text else text
        text = re.sub(r"^[-\u2212\u2013](\d+ ?%)$", r"\1 off", text)
    return text + "." * (text[-1].isalnum() or text[-1] == "%")


def _scripted(bookings: Sequence[Booking], script: Sequence[str]) -> list[_Sentence]:
    shots = _matched(bookings, script, np.linspace(0, 1, len(script)), _places(len(bookings) - 1))
    return [_Sentence(*pair) for pair in zip(shots, script, strict=True)]


def _following(bookings: Sequence[Booking], voice: Recording, seconds: float) -> list[Booking]:
    """A recording plays unbroken, so cuts go to its sentences, and the film's lines give way."""
    found = [replace(b, shot=b.shot.changed(line=None)) if b.shot.line else b for b in bookings]
    if not voice.sentences:
        return found
    starts = np.array([sentence[0].start for sentence in voice.sentences])
    texts = [" ".join(word.text for word in sentence) for sentence in voice.sentences]
    places = _places(len(found))[:-1]
    shots = _matched(found, texts, starts / seconds, places)
    for shot, start in reversed([*zip(shots, starts.tolist(), strict=True)]):
        if shot and abs(start / seconds - places[shot]) <= MAX_PULL_SHARE:
            found[shot] = replace(found[shot], wanted_start=start)
    return found


def _places(steps: int) -> Floats:
    return np.linspace(0, 1, steps + 1)


def _matched(
    bookings: Sequence[Booking], texts: Sequence[str], wanted: Floats, places: Floats
) -> list[int]:
    """A shot for each text, in order: near its place, showing its words, and without a line."""
    shown = [_terms(" ".join(str(w.content) for w in booking.wordings)) for booking in bookings]
    shared = [[len(own & _terms(text)) / max(len(own), 1) for own in shown] for text in texts]
    rewards = SAME_WORDS_REWARD * np.sqrt(shared) - np.abs(wanted[:, None] - places)
    free = np.flatnonzero([not booking.shot.line for booking in bookings])
    if not len(free):
        raise InputError("script: every shot has a line of its own. Delete a line, or the script.")
    steps = free[:, None] - free
    costs = np.where(steps < 0, np.inf, CROWDING_COST * (steps == 0))
    return [int(shot) for shot in free[best_path(rewards[:, free], costs)]]


def _terms(text: str) -> set[str]:
    """The starts of its longer words and its figures, so that "pocket" meets "pockets"."""
    return {word[:5] for word in re.findall(r"\w{4,}|\d+", text.casefold())}


def _spoken(
    bookings: Sequence[Booking], sentences: Sequence[_Sentence], voice: Speaker, pace: float
) -> list[Booking]:
    found = list(bookings)
    for shot, text, _ in sentences:
        booking, utterance = found[shot], voice.speak(text, pace)
        lead = TITLE_LEAD_SECONDS if booking.is_title else LEAD_SECONDS
        closing = CLOSING_SECONDS * (shot == len(found) - 1)
        speech = (*booking.speech, Speech(text, utterance.seconds, pace, utterance.words))
        end = lead + sum(each.seconds + PAUSE_SECONDS for each in speech) + closing
        found[shot] = replace(booking, speech=speech, voiced=(lead, end))
    return found


def _seconds(bookings: Sequence[Booking]) -> float:
    """The least in which all is said. Shots without words can be left out."""
    return sum(b.speech_seconds[1] or MIN_SLOT_SECONDS * bool(b.wordings) for b in bookings)
