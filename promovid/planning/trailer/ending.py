"""What follows the music's last chord: the title, a closing joke or sting, and the end slate."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from promovid.analysis.film.refine import Take
from promovid.arrays import Floats
from promovid.cue import LEAD_SECONDS, TAIL_SECONDS
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import SLATE, TITLE, Shot
from promovid.planning.rhythm.montage import Timeline
from promovid.planning.rhythm.pacing import CTA_SECONDS, title_seconds
from promovid.planning.rhythm.retime import shares, snapped
from promovid.planning.trailer.fixtures import Fixture
from promovid.planning.trailer.slots import Slot

# With more to come, the title leaves as soon as it has been read.
TITLE_SECONDS, STING_SECONDS, SLATE_SECONDS = 2.5, 1.4, 2.0
# A shorter trailer has no time for a scene after its title, or for a slate.
MIN_SECONDS_FOR_BUTTON, MIN_SECONDS_FOR_SLATE = 22.0, 14.0
# A closing line gets a moment to land, and its shot may run on to the next beat.
MAX_BUTTON_SECONDS, BREATH_SECONDS, BUTTON_SLACK_SECONDS = 3.2, 0.2, 0.6
# The whole ending takes at most this share of a trailer.
MAX_SHARE = 0.27
# A card that is squeezed to less than this cannot be read.
MIN_CARD_SECONDS = 1.1


class Ending(NamedTuple):
    """In seconds; 0 for a part that is left out."""

    title: float
    button: float = 0
    slate: float = 0

    @property
    def seconds(self) -> float:
        return sum(self)


def ending_of(
    settings: TrailerSettings, seconds: float, *, has_title: bool, line_seconds: float = 0
) -> Ending:
    """For a trailer of that length, whose closing line needs `line_seconds`."""
    has_brand, own = bool(settings.cta or settings.logo), settings.title_at
    is_full = settings.ending == "button" and seconds >= MIN_SECONDS_FOR_BUTTON
    # A slate that only repeats the title needs a scene between the two.
    has_slate = has_brand or (is_full and has_title and not own)
    if settings.ending == "title" or seconds < MIN_SECONDS_FOR_SLATE or not has_slate:
        usual = title_seconds(seconds, has_cta=bool(settings.cta))
        return Ending(min(own[1] - own[0], seconds / 2) if own else usual)
    title = min(own[1] - own[0], seconds / 4) if own else TITLE_SECONDS
    button = is_full * max(STING_SECONDS, line_seconds * (line_seconds <= MAX_BUTTON_SECONDS))
    slate = SLATE_SECONDS + CTA_SECONDS * bool(settings.cta)
    squeeze = min((MAX_SHARE * seconds - button) / (title + slate), 1)
    squeeze = max(squeeze, MIN_CARD_SECONDS / min(TITLE_SECONDS, slate))
    return Ending(title * squeeze, button, slate * squeeze)


def line_seconds(closing: Fixture | None) -> float:
    """What a button must last for that line."""
    cue = closing and closing.cue
    return cue.end - cue.start + LEAD_SECONDS + TAIL_SECONDS + BREATH_SECONDS if cue else 0


def longest_ending(ending: Ending, settings: TrailerSettings, closing: Fixture | None) -> Ending:
    """Cards can be held, but the film has only so much of its own title or of a speaker."""
    own, speaker = settings.title_at, _speaker(closing, ending)
    button = ending.button and min(
        ending.button + BUTTON_SLACK_SECONDS, speaker.seconds if speaker else math.inf
    )
    return Ending(own[1] - own[0] if own else math.inf, button, ending.slate and math.inf)


def ending_slots(
    ending: Ending, most: Ending, timeline: Timeline, start: int, closing: Fixture | None
) -> list[Slot] | None:
    """From the title's frame on. The button goes if the music leaves no room for it."""
    fps, frames = float(timeline.passage.fps), timeline.cuts[-1] - start
    marks = np.array(timeline.beats, float) - start
    if len(marks) > 1 and timeline.passage.close:
        marks = np.arange(0, frames, np.median(np.diff(marks))).round()
    for tried in (ending, ending._replace(button=0), Ending(ending.title)):
        if lengths := _lengths(tried, most, frames, marks, fps):
            break
    else:
        return None
    line = closing and replace(closing, take=_speaker(closing, ending))
    ends = (start + np.cumsum(lengths)).tolist()
    fixtures = (_card(TITLE), line, _card(SLATE))
    return [
        Slot(end - length, length, 1, 1, fixture, "button")
        for length, end, fixture in zip(lengths, ends, fixtures, strict=True)
        if length
    ]


def _card(scene: str) -> Fixture:
    return Fixture(1, (0, 0, 0), card=Shot(card="", scene=scene))


def _speaker(closing: Fixture | None, ending: Ending) -> Take | None:
    """The closing line's own take, if that shows all of it and fills the button."""
    if not (closing and closing.take and closing.cue):
        return None
    take, cue = closing.take, closing.cue
    is_whole = take.start <= cue.start - LEAD_SECONDS and cue.end + TAIL_SECONDS <= take.end
    return take if is_whole and take.seconds >= ending.button + BREATH_SECONDS else None


def _lengths(ending: Ending, most: Ending, frames: int, marks: Floats, fps: float) -> list[int]:
    """The frames of the three parts, with cuts on `marks` if they can be. Empty if none fit."""
    parts = np.flatnonzero(ending)
    wanted, longest = np.array(ending)[parts] * fps, np.floor(np.array(most)[parts] * fps + 0.01)
    least = np.ceil(np.where(parts == 1, wanted, np.minimum(wanted, MIN_CARD_SECONDS * fps)))
    least = np.minimum(least, longest) if len(parts) > 1 else np.ones(1)
    if not least.sum() <= frames <= longest.sum():
        return []
    lengths = shares(wanted, least, longest, total=frames)
    cuts = snapped(lengths, least=least, most=longest, weights=np.ones(3), marks=marks, fps=fps)
    found = np.zeros(3, int)
    found[parts] = np.diff(cuts)
    return list(found.tolist())
