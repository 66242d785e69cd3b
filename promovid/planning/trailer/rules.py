"""The hard rules: which takes a trailer may use at all."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from promovid.analysis.film.refine import MIN_CHARACTER_CHANCE, Take
from promovid.analysis.film.subjects import crop_merit
from promovid.analysis.picture.saliency import divergence
from promovid.formats.plan import EXCLUDED
from promovid.span import OVERLAP_SLACK, Span, free_parts, overlaps

MIN_TAKE_SECONDS = 0.6
# To the model a title over a scene is only about half likely to be text, but so is any frame of a
# flat cartoon. So a take has text when the odds are this many times those usual in its film.
TEXT_ODDS, MIN_TEXT_CHANCE, MAX_TEXT_CHANCE = 12, 0.2, 0.9
MIN_SHARPNESS = 0.5
MIN_EXPOSURE = 0.1
# The DINOv2 cosine at which two takes read as the same set-up.
LOOK_ALIKE = 0.85
# Less is enough for takes that follow each other closely, or have their colours in the same places.
SAME_SHOT_LIKENESS, SAME_SHOT_SECONDS = 0.7, 0.25
LAYOUT_WEIGHT, SAME_SET_UP = 0.6, 1.13
# After this long without a known cut, one was likelier missed.
MAX_SHOT_SECONDS = 30.0
# Across a cut, saliency moves by at least this much more than between samples.
UNCUT_DIVERGENCE = 0.04
# Where more of the takes than this have type on them, it is the film's nature, not its credits.
CAPTIONED_SHARE = 0.7

# A narrow crop magnifies motion, so a take that moves this much may not be slight at all.
MIN_CROP_MERIT, FAST_MOTION = 0.5, 0.07

# Lips move this long before and after the sound.
LIPS_SECONDS = 0.1
# A wide shot needs no character, but more empty ones than this share would be a travelogue.
# The same goes for the shots that a narrow frame leaves slight.
MAX_WEAK_SHARE = 0.2

IN_THE_ENDING = "in the end of the story (--spoiler-guard)"
TALKING = "someone is seen talking"
TWIN = "looks like the shot at"


class Leniency(IntEnum):
    """Rules yield in this order for a film that cannot keep them, such as one of landscapes."""

    NONE = 0
    SCENERY = 1
    LOOK_ALIKES = 2
    TALK = 3
    CAPTIONS = 4


CONCESSIONS = {
    Leniency.SCENERY: "Few shots show a character clearly, so the trailer uses others too.",
    Leniency.LOOK_ALIKES: "The film has few different shots, so some in the trailer look alike.",
    Leniency.TALK: "The film has few shots without speech, so some mouths may move unheard.",
    Leniency.CAPTIONS: "Most of the film has text on it, so the trailer has too.",
}


@dataclass(frozen=True)
class Bounds:
    """The parts of a film that are out of bounds."""

    story_end: float
    spoiler_start: float
    excluded: tuple[Span, ...] = ()
    title: Span | None = None  # the film's own, if it closes the trailer
    talk: tuple[Span, ...] = ()  # a mouth is shown then only if it is heard
    cuts: tuple[float, ...] = ()  # rising; empty unless nearly all of the film's are known

    @property
    def barred(self) -> list[Span]:
        return [(self.spoiler_start, np.inf), *self.excluded, *filter(None, [self.title])]

    def reason(self, span: Span) -> str | None:
        if span[1] > self.story_end + OVERLAP_SLACK and sum(span) / 2 > self.story_end:
            return "credits"
        if span[1] > self.spoiler_start + OVERLAP_SLACK:
            return IN_THE_ENDING
        if self.title and overlaps(span, self.title):
            return "the title"
        return EXCLUDED if any(overlaps(span, other) for other in self.excluded) else None

    def trimmed(self, take: Take) -> Take:
        """The part within bounds, if that holds the moment that was judged; else the whole."""
        for start, end in free_parts(take.span, self.barred):
            if start <= take.moment < end - OVERLAP_SLACK and (start, end) != take.span:
                return _part(take, (start, end))
        return take

    def quiet(self, take: Take, *, near: Span | None = None) -> Take:
        """Its longest part without talk, or the one most within `near`; else the whole."""
        if not self.shows_talk(take):
            return take
        first, last = near or take.span
        lips = [(a - LIPS_SECONDS, b + LIPS_SECONDS) for a, b in self._talk_in(take.span)]
        parts = [_part(take, span) for span in free_parts(take.span, lips)]
        parts = [part for part in parts if part.seconds >= MIN_TAKE_SECONDS]
        return max(parts, key=lambda p: min(p.end, last) - max(p.start, first), default=take)

    def shows_talk(self, take: Take) -> bool:
        return bool(self._talk_in(take.span))

    def are_of_one_shot(self, one: Take, other: Take) -> bool:
        """A camera that moves can make two stretches of a shot look unlike."""
        first, last = sorted((one.moment, other.moment))
        is_uncut = bisect(self.cuts, first) == bisect(self.cuts, last)
        return bool(self.cuts) and is_uncut and last - first < MAX_SHOT_SECONDS

    def has_room_in(self, window: Span) -> bool:
        parts = free_parts(window, self.barred)
        return any(end - start >= MIN_TAKE_SECONDS for start, end in parts)

    def _talk_in(self, span: Span) -> list[Span]:
        return [talk for talk in self.talk if overlaps(span, talk)]


def parts_outside(take: Take, spans: Sequence[Span]) -> list[Take]:
    """What is left of a take that any of the spans cut into."""
    parts = [_part(take, part) for part in free_parts(take.span, spans) if part != take.span]
    return [part for part in parts if part.seconds >= MIN_TAKE_SECONDS]


def _part(take: Take, span: Span) -> Take:
    """It starts on one of the take's samples, which are frames."""
    later = take.stimuli.times[take.stimuli.times >= span[0]]
    start = take.start if span[0] == take.start else float(min(later, default=span[1]))
    return replace(take, start=start, end=span[1])


def text_limit(takes: Sequence[Take]) -> float:
    usual = float(np.median([take.text for take in takes if not take.lettered] or [0]))
    limit = TEXT_ODDS * usual / (1 - usual + TEXT_ODDS * usual)
    return min(max(limit, MIN_TEXT_CHANCE), MAX_TEXT_CHANCE)


def with_text_marked(take: Take, limit: float) -> Take:
    return replace(take, lettered=take.lettered or take.overlaid_text > limit)


def flaw(take: Take, leniency: Leniency = Leniency.NONE) -> str | None:
    """Why a take may not be used, whatever its place in the film."""
    if take.lettered and leniency < Leniency.CAPTIONS:
        return "text, a logo or credits"
    if take.condition.blank:
        return "black or blank"
    if take.seconds < MIN_TAKE_SECONDS:
        return "too short"
    if leniency >= Leniency.SCENERY:
        return None
    if take.condition.exposure < MIN_EXPOSURE:
        return "too dark or too bright"
    if take.condition.sharpness < MIN_SHARPNESS:
        return "blurred"
    return "no subject" if is_empty(take) and not take.is_wide else None


def is_empty(take: Take) -> bool:
    return take.character < MIN_CHARACTER_CHANCE


def is_slight(take: Take, ratio: float) -> bool:
    """Whether a frame of this ratio would show little that can be recognised."""
    return crop_merit(take.subjects, ratio) < MIN_CROP_MERIT


def look_alike(one: Take, other: Take) -> bool:
    first, second = (one, other) if one.start < other.start else (other, one)
    is_next = second.start - first.end < SAME_SHOT_SECONDS
    if is_next and _runs_on(first, second):
        return True
    likeness = float(one.embedding @ other.embedding)
    layout = float(one.condition.layout @ other.condition.layout)
    limit = SAME_SHOT_LIKENESS if is_next else LOOK_ALIKE
    return likeness >= limit or likeness + LAYOUT_WEIGHT * layout >= SAME_SET_UP


def _runs_on(first: Take, second: Take) -> bool:
    """Whether the picture changes no more from one take to the next than it does inside them."""
    around = np.r_[first.stimuli.divergences[-2:], second.stimuli.divergences[:2], 0]
    across = divergence(first.stimuli.maps[-1], second.stimuli.maps[0])
    return bool(across < UNCUT_DIVERGENCE + around.max())


def leniencies(takes: Sequence[Take]) -> Iterator[Leniency]:
    yield from (Leniency.NONE, Leniency.SCENERY, Leniency.LOOK_ALIKES, Leniency.TALK)
    if sum(take.lettered for take in takes) > CAPTIONED_SHARE * len(takes):
        yield Leniency.CAPTIONS


def sift(
    takes: Sequence[Take],
    bounds: Bounds,
    leniency: Leniency,
    taken: Sequence[Take] = (),
    ratio: float | None = None,
) -> tuple[list[Take], dict[Take, str]]:
    """The takes that may all be used together and with `taken`, and why the others may not.

    Of look-alikes the earliest in `takes` stays, so that the search has one rule left to keep.
    """
    pool: list[Take] = []
    dropped = {}
    for take in takes:
        if any(overlaps(take.span, other.span) for other in (*taken, *pool)):
            continue
        rivals = (*taken, *pool) if leniency < Leniency.LOOK_ALIKES else ()
        twin = next(
            (
                other
                for other in rivals
                if look_alike(take, other) or bounds.are_of_one_shot(take, other)
            ),
            None,
        )
        why = bounds.reason(take.span) or flaw(take, leniency)
        # In a wide shot, a mouth is hardly seen.
        allowed_from = Leniency.SCENERY if take.is_wide else Leniency.TALK
        if not why and leniency < allowed_from and bounds.shows_talk(take):
            why = TALKING
        if why or twin:
            dropped[take] = why or f"{TWIN} {twin and twin.start:.1f} s"
        else:
            pool.append(take)
    if leniency < Leniency.SCENERY:
        empty = [take for take in pool if is_empty(take)]
        dropped |= dict.fromkeys(_too_many(empty, pool), "one wide without a character too many")
    if ratio and leniency < Leniency.LOOK_ALIKES:
        slight = [take for take in pool if is_slight(take, ratio)]
        fast = [take for take in slight if take.stimuli.motion > FAST_MOTION]
        steady, rest = ([take for take in own if take not in fast] for own in (slight, pool))
        dropped |= dict.fromkeys([*fast, *_too_many(steady, rest)], "lost in so narrow a frame")
    return [take for take in pool if take not in dropped], dropped


def _too_many(weak: Sequence[Take], pool: Sequence[Take]) -> Sequence[Take]:
    """The last of the `weak` takes, which make them more than their share of the pool."""
    room = MAX_WEAK_SHARE / (1 - MAX_WEAK_SHARE) * (len(pool) - len(weak))
    return weak[max(round(room), 1) :]
