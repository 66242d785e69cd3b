"""The storyline of an ad, for a look in which a photo seems new each time that it comes back."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from promovid import limits
from promovid.analysis.music.features import MusicFeatures
from promovid.analysis.picture.items import Item
from promovid.analysis.picture.sample import LIKELY_DETAIL
from promovid.formats.prices import has_offer
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import END_CARD, GRID, HOOK, MOST_BESIDE, OFFER
from promovid.planning.promo import sights
from promovid.planning.promo.casting import TEXT_PANEL, merit
from promovid.planning.promo.sequence import arranged, choose_middle, in_order
from promovid.planning.promo.supply import Pick, Rota, Supply
from promovid.planning.rhythm import pacing
from promovid.planning.storyline import Sight
from promovid.planning.target import Target
from promovid.planning.wundt import WundtCurve

# A grid needs this many views, and takes photos that have been seen only until it has them.
USUAL_GRID = 3
# A darker photo is a black hole among the others.
GRID_DIMNESS = 0.7
# A close-up is remembered better than a whole view, so it comes back only among this many shots.
LONG_AD_SHOTS = 7
# Beside a clip, which cannot grow, the other shots take up only this share of a missing one.
ABSORBED_SHARE = 0.2


@dataclass(frozen=True)
class Ad:
    """The hook, the offer, the claims, other views, a grid, the colours and the end card."""

    supply: Supply
    music: MusicFeatures | None
    settings: PromoSettings
    target: Target

    def storyline(self, curve: WundtCurve, rng: np.random.Generator | None) -> list[Pick]:
        """It lacks only the claims for which a fixed length has no shot of their own."""
        supply = self.supply
        hook, *end = map(Pick.of, supply.ends[: self._most_shots])
        picks, scenes = self._essentials()
        free = max(min(self._free(picks, scenes), self._most_shots - len(picks) - len(scenes)), 0)
        rota = Rota(supply.wholes, [*(s.item for s in supply.ends), *(p.sight.item for p in picks)])
        if supply.colours in picks:
            rota.note(supply.colours.beside)
        offer = [self._offer(rota)] if OFFER in scenes else []
        body = self._body(picks, free, rota, curve, rng)
        body += self._fillers(body, scenes, rota)
        if GRID in scenes:
            body.insert((len(body) + 1) // 2, self._grid([hook, *offer, *body, *end]))
        head = [hook, *offer]
        return [*head, *arranged(body, head, end, supply.claims, supply.subjects), *end]

    @cached_property
    def _length(self) -> float:
        """The target's seconds, as the music's bars round them."""
        timeline = pacing.ad_timeline(self.music, self.target, self.settings)
        return float(timeline.cuts[-1] / self.target.fps)

    @property
    def _pace(self) -> float:
        return pacing.ad_pace(self.settings, self.target.seconds)

    @property
    def _most_shots(self) -> int:
        return self.settings.max_shots or limits.MAX_SHOTS

    def _seconds(self, picks: Sequence[Pick], scenes: Sequence[str], least: float = 0) -> float:
        """How long these would like to last. `scenes` are the shots that have no picture yet."""
        seconds = partial(pacing.ad_seconds, settings=self.settings, seconds=self.target.seconds)
        captions = self.supply.choices.captions
        return sum(max(seconds(scene, (), 1), least) for scene in scenes) + sum(
            max(seconds(p.scene, (*p.text, captions.get(p.sight.item)), len(p.items)), least)
            for p in picks
        )

    def _lacking(self, picks: Sequence[Pick], scenes: Sequence[str]) -> int:
        """How many more shots the length needs, even if all of them linger."""
        longest = max(pacing.LINGERING_SECONDS, self._pace)
        return round((self._length - self._seconds(picks, scenes, longest)) / longest)

    def _fillers(self, body: Sequence[Pick], scenes: Sequence[str], rota: Rota) -> list[Pick]:
        """Photos for the time that short clips cannot linger, where the length is fixed."""
        windows = [pick.sight.item.features.window for pick in body]
        missing = sum(max(pacing.LINGERING_SECONDS - (w.end - w.start), 0) for w in windows if w)
        spare = self._length + missing - self._seconds(body, scenes, pacing.LINGERING_SECONDS)
        count = math.ceil(spare / max(pacing.LINGERING_SECONDS, self._pace) - ABSORBED_SHARE)
        count = min(count, self._most_shots - len(body) - len(scenes))
        sights = (
            rota.take(photo=True) for _ in range(count if any(windows) and self.target.exact else 0)
        )
        return [Pick(sight, why="comes back in another layout") for sight in sights if sight]

    def _free(self, picks: Sequence[Pick], scenes: Sequence[str]) -> int:
        """How many shots without words to add. Beside selling points, only a detail earns one."""
        supply = self.supply
        if supply.claims:
            details = sum(map(self._is_detail, supply.views))
            if len(supply.wholes) < USUAL_GRID:  # a crop can go wrong, but beats another repeat
                details += len(supply.close_ups)
            spare = self._length - self._seconds(picks, scenes, pacing.MIN_WORDS_SECONDS)
            has_close_up = any(claim.sight.region for claim in supply.claims)
            welcome = min(details, int(spare / pacing.LINGERING_SECONDS), not has_close_up)
        else:  # a photo may come back after each close-up
            spare = self._length - self._seconds(picks, scenes)
            welcome = min(round(spare / self._pace), len(supply.views) + 2 * len(supply.close_ups))
        return max(welcome, self._lacking(picks, scenes))

    def _essentials(self) -> tuple[list[Pick], list[str]]:
        """What there is time for, in the order in which it matters."""
        supply, target = self.supply, self.target
        picks, scenes = supply.reserved(0), [HOOK, END_CARD][: len(supply.ends)]
        longest = target.seconds if target.exact else target.max_seconds
        most = min(self._most_shots, int(longest / pacing.MIN_SHOT_SECONDS))
        supply.check_room(most - len(scenes), self._length)

        def fits(picks: list[Pick], scenes: list[str], seconds: float) -> bool:
            return len(picks) + len(scenes) <= most and self._seconds(picks, scenes) <= seconds

        for more in map(supply.reserved, range(1, len(supply.claims) + 1)):
            picks = more if fits(more, scenes, longest / pacing.TIGHTEST_AD_SHARE) else picks
        grown = min(
            max(self._length, pacing.BRISK_AD_SHARE * self._seconds(picks, scenes)), longest
        )
        tight, brisk = grown / pacing.TIGHTEST_AD_SHARE, self._length / pacing.BRISK_AD_SHARE
        if has_offer(self.settings) and fits(picks, [*scenes, OFFER], tight):
            scenes.append(OFFER)
        if supply.colours and fits([*picks, supply.colours], scenes, brisk):
            picks.append(supply.colours)
        shown = {*(end.item for end in supply.ends), *(i for pick in picks for i in pick.items)}
        is_new = not shown.issuperset(self._photos())
        is_wanted = is_new or not supply.claims or self._lacking(picks, scenes) > 0
        # A grid needs another shot before it.
        room = brisk if picks else self._length - self._pace / 2
        if is_wanted and fits(picks, [*scenes, GRID], room) and self._has_views():
            scenes.append(GRID)
        return picks, scenes

    def _photos(self) -> list[Item]:
        """Those that are fit for a grid. A claim's detail would be known again at once."""
        items = dict.fromkeys(sight.item for sight in self.supply.sights)
        photos = [i for i in items if not i.features.window and i.features.text < TEXT_PANEL]
        claimed = {claim.sight.item for claim in self.supply.claims}
        fresh = [i for i in photos if i not in claimed or i.features.detail <= LIKELY_DETAIL]
        return [item for item in fresh if sights.dimness(item) < GRID_DIMNESS] or photos

    def _has_views(self) -> bool:
        """A grid's panes are small, and so is what a photo needs to give one a close-up."""
        photos, subjects, side = self._photos(), self.supply.subjects, self.target.short_side // 2
        spots = sights.spots(photos, subjects, {})
        sharp = [spot for spot in spots if sights.sharp_region(spot, subjects[spot.item], side)]
        return len(photos) + len(sights.close_ups(sharp, subjects, 0, side)) >= USUAL_GRID

    def _offer(self, rota: Rota) -> Pick:
        cut_outs = {item for item, subject in self.supply.subjects.items() if subject.doubt is None}
        rota.note(claim.sight.item for claim in self.supply.claims[:1])  # which is to follow it
        sight = rota.take(cut_outs, photo=True)
        assert sight  # an ad has a photo
        return Pick(sight, OFFER, why="shows the offer early")

    def _body(
        self,
        picks: list[Pick],
        free: int,
        rota: Rota,
        curve: WundtCurve,
        rng: np.random.Generator | None,
    ) -> list[Pick]:
        """The `picks` and `free` more, of which about every other one is a detail."""
        supply, opening = self.supply, self.supply.opening
        singles = [pick for pick in picks if not pick.beside]
        photos = [sight for sight in supply.views if self._is_detail(sight)]
        wholes = [sight for sight in supply.views if sight not in photos]
        count, had = len(singles) + free, sum(self._is_detail(pick.sight) for pick in singles)
        least, most = (min(max(n - had, 0), free) for n in (count // 2, (count + 1) // 2))
        wanted = min(
            max(free - len(wholes), least, bool(supply.claims)), max(most, free == 1), free
        )
        # Real photos come before close-ups.
        offered = [*photos, *supply.close_ups[: max(wanted - len(photos), 0)]]
        details = choose_middle(offered, wanted, curve, after=opening, required=(), rng=rng)
        required = list(dict.fromkeys([*(pick.sight for pick in singles), *details]))
        slots = len(required) + free - len(details)
        chosen = choose_middle(
            [*required, *wholes], slots, curve, after=opening, required=required, rng=rng
        )
        rota.note(sight.item for sight in chosen if sight in wholes)
        body = in_order(chosen, singles)
        # In a long ad, the details and lesser views come back too, to part the whole ones.
        lesser = [s for s in (*details, *wholes) if s in chosen and s not in supply.wholes]
        again = [sight for sight in lesser if not sight.item.features.window] * count
        spare = min(most - len(lesser), count - len(body)) if count >= LONG_AD_SHOTS else 0
        body += map(Pick.of, again[: max(spare, 0)])
        returns = (rota.take(photo=True) for _ in range(count - len(body)))
        body += (Pick(sight, why="comes back in another layout") for sight in returns if sight)
        return [*body, *(pick for pick in picks if pick.beside)]

    def _is_detail(self, sight: Sight) -> bool:
        return sights.shows_detail(sight, self.supply.subjects)

    def _grid(self, others: Sequence[Pick]) -> Pick:
        """The photos that have been seen least. A whole view leads."""
        uses = Counter(item for pick in others for item in pick.items)
        subjects = self.supply.subjects
        photos = sorted(self._photos(), key=lambda item: (uses[item], -merit(item)))
        count = max(sum(not uses[item] for item in photos), USUAL_GRID)
        first, *beside = sorted(
            photos[: min(count, 1 + MOST_BESIDE[GRID])],
            key=lambda item: sights.is_detail(item, subjects[item]),
        )
        topic = next(sight.topic for sight in self.supply.sights if sight.item is first)
        return Pick(Sight(first, topic), GRID, beside=tuple(beside), why="several views at once")
