"""A storyline with a sight for each of the music's slots, for plain looks and for clips alone."""

import math
from dataclasses import dataclass

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import OFFER
from promovid.planning.promo import sights
from promovid.planning.promo.sequence import arranged, choose_middle, in_order
from promovid.planning.promo.supply import Pick, Supply
from promovid.planning.rhythm import pacing
from promovid.planning.target import Target
from promovid.planning.wundt import WundtCurve


@dataclass(frozen=True)
class Slotted:
    """No photo comes back, but for a claim or to close."""

    supply: Supply
    music: MusicFeatures | None
    settings: PromoSettings
    target: Target
    shows_offer: bool

    def storyline(self, curve: WundtCurve, rng: np.random.Generator | None) -> list[Pick]:
        """It lacks the claims for which there is no slot."""
        supply, (slots, seconds) = self.supply, self._slots()
        opening = supply.opening
        closing = supply.closing if slots > bool(opening) else None
        free = slots - bool(opening) - bool(closing)
        if not free and closing == opening and not supply.choices.last:  # or it would cut to itself
            closing = next((s for s in (*supply.wholes, *supply.views) if s != opening), closing)
        supply.check_room(free, seconds)
        choices = (supply.reserved(count) for count in range(len(supply.claims), -1, -1))
        body = self._body(next(picks for picks in choices if len(picks) <= free), free, curve, rng)
        head, tail = ([Pick.of(end)] if end else [] for end in (opening, closing))
        # A photo can be held for any time, but clips may need more shots than there are slots.
        unused = [sight for sight in supply.views if Pick(sight) not in (*body, *tail)]
        for sight in sorted(unused, key=lambda sight: -sight.item.features.seconds):
            footage = sum(pick.sight.item.features.seconds for pick in (*head, *body, *tail))
            body += [Pick(sight)] * (pacing.FOOTAGE_SHARE * footage < seconds)
        if supply.claims:
            body = arranged(body, head, tail, supply.claims, supply.subjects)
        return [*head, *self._with_offer(body), *tail]

    @property
    def _said(self) -> list[str]:
        """The words of the shots between the ends."""
        choices = self.supply.choices
        ends = (choices.first, choices.last)
        captions = (text for item, text in choices.captions.items() if item not in ends)
        return [text for text in (*self.settings.points, *captions) if text.strip()]

    def _slots(self) -> tuple[int, float]:
        """How many slots the music gives, and in how many seconds."""
        settings, pace, said = self.settings, self.settings.shot_seconds, self._said
        reserved = max(len(said), len(self.supply.reserved()))
        words = [settings.title, *said, *[None] * (reserved - len(said))]
        closing = pacing.closing_seconds(settings)
        needed = closing + sum(max(pace, pacing.reading_seconds([text])) for text in words)
        lengths = [sight.item.features.seconds for sight in self.supply.sights]
        holds = [pacing.longest_hold(settings) if math.isinf(own) else own for own in lengths]
        load = pacing.Load(needed * bool(reserved), holds, sum(lengths), bool(said), closing)
        length = load.length(self.target, settings)
        most = min(len(holds), settings.max_shots or len(holds))
        if ends := pacing.reading_seconds([settings.title, settings.price, settings.cta]):
            ends += pacing.HURRIED_SHARE * pacing.reading_seconds([settings.title])
            most = min(
                most, 2 + max(int((length.seconds - ends) / pacing.MIN_SHOT_SECONDS), reserved)
            )
        if said:
            most = min(most, 2 + reserved + max(round((length.seconds - needed) / pace), 0))
        least = min(most, reserved + 2, max(int(length.seconds / pacing.MIN_SHOT_SECONDS), 1))
        if reserved and needed > length.seconds - pace:
            return least, length.seconds
        timeline = load.timeline(self.music, length, settings, range(1, most + 1))
        slots = max(len(timeline.slots), least * bool(reserved))
        return slots, float(timeline.cuts[-1] / length.fps)

    def _body(
        self, picks: list[Pick], slots: int, curve: WundtCurve, rng: np.random.Generator | None
    ) -> list[Pick]:
        """The `picks`, and what fills the rest of the `slots`. The colours come last."""
        supply, free = self.supply, slots - len(picks)
        has_spare = slots > max(len(self._said), len(picks), 1)
        if supply.colours and (has_spare or free > len(supply.views) + len(supply.close_ups)):
            picks, free = [*picks, supply.colours], free - 1
        singles = [pick for pick in picks if not pick.beside]
        required = list(dict.fromkeys(pick.sight for pick in singles))
        # Real photos come first. Close-ups fill what is left, and give whole views some detail.
        lacks_detail = free > 2 and not any(
            sights.shows_detail(sight, supply.subjects) for sight in (*required, *supply.views)
        )
        close_ups = supply.close_ups[: max(free - len(supply.views), 2 * lacks_detail)]
        offered, count = [*required, *supply.views, *close_ups], len(required) + free
        chosen = choose_middle(
            offered, count, curve, after=supply.opening, required=required, rng=rng
        )
        return [*in_order(chosen, singles), *(pick for pick in picks if pick.beside)]

    def _with_offer(self, body: list[Pick]) -> list[Pick]:
        """It takes the first shot that no words need."""
        if not (self.shows_offer and len(body) > len(self._said)):
            return body
        captions = self.supply.choices.captions
        offer = next(pick for pick in body if not (pick.text or pick.sight.item in captions))
        return [offer._replace(scene=OFFER), *(pick for pick in body if pick is not offer)]
