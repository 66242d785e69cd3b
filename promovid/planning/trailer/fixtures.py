"""What a trailer must hold besides the trellis's shots: cards, quotes, a logo, lines, includes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from promovid.analysis.film.refine import Take
from promovid.cue import LEAD_SECONDS, Cue
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import QUOTE, Shot
from promovid.planning.rhythm.pacing import GLANCE_SECONDS, reading_seconds

LOGO_SECONDS = (1.0, 1.5, 2.4)
# In a shorter trailer the logo shows only at the end.
MIN_SECONDS_FOR_LOGO = 20.0
# Between a quotation and its source. The last one counts, since a quotation may hold dashes.
_ATTRIBUTION = re.compile(r"(.*\S)(?:\s*(?:--|\u2014)\s*|\s+[-\u2013|]\s+)(\S.*)", re.DOTALL)


@dataclass(frozen=True)
class Fixture:
    """Something with a slot of its own. A line without a take is heard over any shot."""

    place: float  # where it belongs, from 0 to 1
    seconds: tuple[float, float, float]  # least, best, most
    card: Shot | None = None
    take: Take | None = None
    cue: Cue | None = None
    moment: float | None = None  # a time in the take that the user asked for

    @property
    def is_asked_for(self) -> bool:
        return self.card is not None or self.moment is not None

    def film_start(self, seconds: float) -> float:
        """Of the part of its take that is centred on its line or its moment."""
        take, cue = self.take, self.cue
        assert take
        start = (self.moment or sum(take.span) / 2) - seconds / 2
        if cue:
            start = cue.start - max((seconds - cue.end + cue.start) / 2, LEAD_SECONDS)
        if self.moment is not None:
            start = min(max(start, self.moment - 0.9 * seconds), self.moment)
        return round(max(min(start, take.end - seconds), take.start), 6)

    def line_delay(self, seconds: float) -> float:
        """From the start of a slot of that length to the line's first word."""
        if not (self.take and self.cue):
            return 0
        start = self.film_start(seconds)
        is_shown = self.cue.start < start + seconds and start < self.cue.end
        return self.cue.start - start if is_shown else 0


def card_fixtures(settings: TrailerSettings) -> list[Fixture]:
    """Taglines and quotations take turns, evenly spread over the story."""
    taglines = (Shot(card=words) for words in settings.cards)
    turns = chain.from_iterable(zip_longest(taglines, map(quotation, settings.quotes)))
    cards, fixtures = [card for card in turns if card], []
    for number, card in enumerate(cards):
        least = reading_seconds(card.words) or GLANCE_SECONDS
        seconds = (least, least + 0.3, least + 1.6)
        fixtures.append(Fixture((number + 1) / (len(cards) + 0.6), seconds, card=card))
    return fixtures


def logo_fixtures(logo: Path | None, seconds: float) -> Sequence[Fixture]:
    has_time = logo and seconds >= MIN_SECONDS_FOR_LOGO
    return [Fixture(0, LOGO_SECONDS, card=Shot(logo=logo))] if has_time else []


def quotation(typed: str) -> Shot:
    found = _ATTRIBUTION.fullmatch(typed.strip())
    return Shot(card=found[1], by=found[2]) if found else Shot(card=typed, scene=QUOTE)
