"""How many frames each shot asks for, how few it can do with, and which shots must give way."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from promovid.arrays import Flags, Floats
from promovid.design.scenes import Booking
from promovid.formats.settings import Settings, TrailerSettings
from promovid.formats.storyboard import ASKED, END_CARD, PINNED
from promovid.planning.rhythm import pacing
from promovid.planning.rhythm.cuts import MIN_SLOT_SECONDS
from promovid.planning.rhythm.passage import Passage

# Rather than be squeezed to less than this share of its wish, a shot is left out.
MIN_WISH_SHARE = 0.35
# A wish shorter than this share of a beat asks for a cut between beats.
SHORT_WISH_SHARE = 0.75
# A promo's shot is held this long for its sentence, which then runs on over the next.
MAX_SPOKEN_HOLD_SECONDS = 4.5


class Demands(NamedTuple):
    """In frames, for each shot."""

    wishes: Floats
    """0 where the music is to decide."""
    speech: Floats
    """What it must last for a line, a sentence or the final chord to be heard whole."""
    least: Floats
    most: Floats

    @property
    def is_firm(self) -> Flags:
        """Where only some shots have a wish, the others make room for them."""
        return np.asarray((self.wishes > 0) & (not self.wishes.all()))

    def ringing(self, passage: Passage) -> Demands:
        """The last shot holds the music's close, unless it has a wish to be shorter."""
        ring = np.zeros(len(self.least))
        ring[-1] = min(passage.frames - (passage.close_frame or passage.frames), self.most[-1])
        ring[-1] *= not 0 < self.wishes[-1] < ring[-1]
        return self._replace(
            speech=np.maximum(self.speech, ring), least=np.maximum(self.least, ring)
        )


def whole_frames(seconds: Floats | float, fps: float) -> Floats:
    """Those that fit, allowing for times that were rounded to milliseconds."""
    return np.asarray(np.maximum(np.floor((seconds + 0.0015) * fps), 1))


def demands(
    bookings: Sequence[Booking],
    longest: Floats,
    reading: Floats,
    settings: Settings,
    fps: float,
    beat: float,
) -> Demands:
    """`longest` and `reading` are the seconds that the shots' files hold and their words need.

    `beat` is in frames, or 0.
    """
    seconds = np.array([booking.shot.seconds or 0 for booking in bookings], float)
    is_trailer, most = isinstance(settings, TrailerSettings), whole_frames(longest, fps)
    if isinstance(settings, TrailerSettings):
        seconds = np.where(seconds > 0, seconds, _trailer_pace(bookings, settings))
    holds = seconds if is_trailer else np.minimum(longest, MAX_SPOKEN_HOLD_SECONDS)
    speech = _speech_seconds(bookings, holds, longest)
    seconds = np.where(seconds > 0, np.maximum(seconds, speech), 0)
    wishes = np.where(seconds > 0, np.clip(np.round(seconds * fps), 1, most), 0)
    speech = np.minimum(np.ceil(speech * fps), np.where(wishes > 0, wishes, most))
    reading = reading * [1 if b.scene_name == END_CARD else pacing.HURRIED_SHARE for b in bookings]
    seeing = [pacing.seeing_seconds(len(booking.shot.pictures)) for booking in bookings]
    reading = np.maximum(reading, pacing.HURRIED_SHARE * np.array(seeing))
    least = np.maximum(MIN_WISH_SHARE * wishes, fps * np.maximum(reading, MIN_SLOT_SECONDS))
    least = np.where(wishes > 0, np.minimum(least, wishes), least)
    if beat:
        beats = np.maximum(np.maximum(np.round(least / beat), 1), np.ceil(speech / beat))
        least = np.where((wishes > 0) & (wishes < SHORT_WISH_SHARE * beat), least, beats * beat)
    return Demands(wishes, speech, np.maximum(np.minimum(least, most), speech), most)


def excess(bookings: Sequence[Booking], asked: Demands, frames: float) -> list[Booking]:
    """Shots to leave out: bare pictures, evenly spread, and a line if the rest still cannot fit.

    The first shot, the last, and those with words or that were asked for stay.
    """
    least = np.where(asked.is_firm, np.maximum(asked.wishes, asked.least), asked.least)
    free = [
        number
        for number, booking in enumerate(bookings[1:-1], 1)
        if not (booking.wordings or booking.speech or asked.is_firm[number])
        and booking.shot.why not in (ASKED, PINNED)
    ]
    spoken = [number for number in free if bookings[number].shot.line]
    bare = [number for number in free if not bookings[number].shot.line]
    over = least.sum() - frames
    if spoken and over > least[bare].sum():
        return [bookings[spoken[-1]]]
    count = min(math.ceil(over / least[bare].mean()), len(bare)) if bare else 0
    return [bookings[bare[int((n + 0.5) * len(bare) / count)]] for n in range(count)]


def line_runs(bookings: Sequence[Booking]) -> Iterator[tuple[slice, float, Booking]]:
    """The shots from each line's up to the next line's, the seconds that they must last, and whose
    line needs that. A line that starts before its shot needs room in the run before.
    """
    spoken = [
        number for number, booking in enumerate(bookings) if booking.shot.line or booking.speech
    ]
    for first, last in pairwise([0, *spoken, len(bookings)]):
        own = bookings[first].speech_seconds[1] if first < last else 0
        lead = max(-bookings[last].speech_seconds[0], 0) if last < len(bookings) else 0
        if first < last and own + lead:
            yield slice(first, last), own + lead, bookings[first if own else last]


def _speech_seconds(bookings: Sequence[Booking], holds: Floats, longest: Floats) -> Floats:
    """Each shot's part of its run's speech: all of it for the first, if that `holds` it.

    What a voice has left to say when a run's footage ends falls to the next run.
    """
    speech, left = np.zeros(len(bookings)), 0.0
    for run, needed, speaker in line_runs(bookings):
        needed += left
        own = holds[run] if holds[run][0] < needed else np.eye(1, len(holds[run]))[0]
        if speaker.speech:
            own = own * (np.cumsum(own) - own < needed)
        speech[run] = needed * own / own.sum()
        left = np.maximum(speech[run] - longest[run], 0).sum() * bool(speaker.speech)
    return speech


def _trailer_pace(bookings: Sequence[Booking], settings: TrailerSettings) -> list[float]:
    paces = np.linspace(settings.opening_shot_seconds, settings.climax_shot_seconds, len(bookings))
    title = pacing.title_seconds(math.inf, has_cta=bool(settings.cta))
    return [
        title if b.is_title else max(pace, b.reading_seconds, b.shot.line_seconds[1])
        for b, pace in zip(bookings, paces, strict=True)
    ]
