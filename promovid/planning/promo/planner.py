"""WundtBackpack, from a product's items to the shots of a promo's variants."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.analysis.picture.items import Item, Subject
from promovid.errors import InputError
from promovid.formats.plan import Dropped
from promovid.formats.prices import has_offer
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import CALLOUT, COLOURWAYS, DETAIL, PINNED, Shot
from promovid.planning.promo import casting, points, sequence, sights
from promovid.planning.promo.ad import Ad
from promovid.planning.promo.claims import PlaceClaims, Placement
from promovid.planning.promo.slotted import Slotted
from promovid.planning.promo.strays import ReadTitle
from promovid.planning.promo.supply import RETURN_COST, Pick, Rota, Supply
from promovid.planning.proposal import Proposal
from promovid.planning.rhythm import pacing
from promovid.planning.storyline import Sight
from promovid.planning.target import Target
from promovid.planning.topics import find_topics
from promovid.planning.wundt import WundtCurve

# A clip's shot starts this far into its window if it can, which leaves room for a transition.
HANDLE_SECONDS = 0.15
# In units of appeal: an ad ends on another view than its hook's if one is within this of the best.
NEARLY_AS_GOOD = 0.35
# With fewer photos than this, an ad needs its close-ups even if they are a little soft.
FEW_PHOTOS = 2
# A shorter window of a clip leaves no time to read a selling point.
MIN_CLAIM_SECONDS = pacing.MIN_WORDS_SECONDS + HANDLE_SECONDS


@dataclass(frozen=True)
class Product:
    folder: Path
    items: list[Item]
    passed_over: dict[Path, str]
    """Pictures that were not analysed, each with the reason."""
    read_title: ReadTitle | None = None


class PromoPlanner:
    """It knows a video's length and resolution, but not its shape.

    `is_designed` is for a look that stages each shot anew, so that a photo may come back.
    """

    def __init__(
        self,
        product: Product,
        music: MusicFeatures | None,
        settings: PromoSettings,
        target: Target,
        curve: WundtCurve,
        find_subjects: Callable[[list[Item]], sights.Subjects],
        place_claims: PlaceClaims,
        *,
        is_designed: bool = False,
        has_cutout: Callable[[Item, Subject], bool] = lambda _, subject: not subject.doubt,
    ) -> None:
        self._product, self._music, self._settings = product, music, settings
        self._target, self._curve, self._place_claims = target, curve, place_claims
        self._has_cutout = has_cutout
        self._is_paper = settings.storyline == "paper"
        self._is_designed = is_designed and not self._is_paper
        items = product.items
        self._choices = choices = casting.read_choices(items, product.folder, settings)
        title = product.read_title
        cast = casting.Cast(items) if self._is_paper else casting.cast_items(items, choices, title)
        self.topics = topics = find_topics(cast.items, settings.topics, others=items)
        slots = math.ceil(target.seconds / settings.shot_seconds)
        self._cast = cast = casting.shortlist(cast, topics, choices, slots)
        self._colours = next(iter(cast.colourways.values()), [])[: pacing.MAX_COLOURS]
        self._subjects = subjects = find_subjects([*cast.items, *self._colours[1:]])
        self._views = {item: Sight(item, topics[item]) for item in subjects}
        self._appeals = sequence.appeals(
            [*cast.items, *self._colours[1:]], subjects, cuts_out=self._is_designed
        )
        self._is_ad = self._is_designed and not all(item.features.window for item in cast.items)
        details = [topics[item] for item in subjects if sights.is_detail(item, subjects[item])]
        self._detail_topic = max(details, default=max(topics.values()) + 1)
        self._close_ups = [] if self._is_paper else self._find_close_ups()
        self._points = [point for point in settings.points if point.strip()]

    def variants(self) -> list[Proposal]:
        """`settings.variants` storylines that open on different shots."""
        count = self._settings.variants
        openings = [*self._openings(), *self._close_ups]
        if count > len(openings) and not self._choices.first:
            raise InputError(
                f"{self._product.folder}: gives only {len(openings)} different opening "
                f"shots, too few for {count} variants. Ask for fewer, or add photos."
            )
        placements = self._placements()
        found = []
        used: list[Sight] = []
        for variant in range(count):
            opening = next((sight for sight in openings if sight not in used), None)
            supply = self._supply(None if self._is_paper and not variant else opening, placements)
            storyline = self._storyline(supply, variant)
            used += [storyline[0].sight, *([opening] if opening and variant else [])]
            found.append(self._proposal(storyline, supply))
        return found

    def _openings(self) -> list[Sight]:
        """An ad opens on its best colour, and on a cut-out if a view of that standing has one."""
        ranked = list(self._appeals)
        if self._is_designed:
            best = [item for item in ranked if self._standing(item) == self._standing(ranked[0])]
            hero = next((i for i in best if self._has_cutout(i, self._subjects[i])), ranked[0])
            ranked.sort(key=lambda item: item is not hero)
        else:
            ranked.sort(key=lambda item: item in self._colours[1:])
        return [self._views[item] for item in ranked]

    def _standing(self, item: Item) -> tuple[bool, bool]:
        return sequence.standing(item, self._subjects[item])

    def _find_close_ups(self) -> list[Sight]:
        subjects, side = self._subjects, self._target.short_side
        spots = sights.spots(self._cast.items, subjects, self._choices.focus)
        if self._is_designed:
            is_needed = len(subjects) < FEW_PHOTOS
            least = round(side * sights.SHARP_ENLARGEMENT / sights.MAX_ENLARGEMENT)
            spots = [
                spot
                for spot in spots
                if sights.sharp_region(spot, subjects[spot.item], least if is_needed else side)
            ]
        return sights.close_ups(spots, subjects, self._detail_topic, side)

    def _placements(self) -> list[Placement]:
        if self._is_paper or not self._points:
            return []
        items = [item for item in self._cast.items if item.features.seconds >= MIN_CLAIM_SECONDS]
        return self._place_claims(self._points, items, self._subjects) if items else []

    def _ends(self, opening: Sight | None, items: list[Item]) -> tuple[Sight | None, Sight | None]:
        views, choices = self._views, self._choices
        opening = views[choices.first] if choices.first else opening
        closing = views[choices.last] if choices.last else None
        if choices.last and choices.last is choices.first and choices.last.features.window:
            raise InputError(
                f"{choices.last.source}: a clip cannot be both first and last. Pin another."
            )
        if self._is_paper:
            return opening, closing
        items = [*items, *self._colours] if self._is_designed else items
        ranked = [views[item] for item in self._appeals if item in items]
        opening = opening or ranked[0]
        # Only a photo may be seen twice.
        if opening == closing and opening.item.features.window:
            opening = next((sight for sight in ranked if sight != closing), opening)
        free = [s for s in ranked if not (s.item.features.window and s.item is opening.item)]
        if self._is_designed and free:
            least = self._standing(free[0].item), self._appeals[free[0].item] - NEARLY_AS_GOOD
            good = [s for s in free if (self._standing(s.item), self._appeals[s.item]) >= least]
            free = sorted(good, key=lambda sight: sight.item is opening.item)
        closing = closing or next(iter(free), None)
        return opening, None if closing == opening and opening.item.features.window else closing

    def _supply(self, opening: Sight | None, placements: Sequence[Placement]) -> Supply:
        items = self._long_enough()
        opening, closing = self._ends(opening, items)
        ends, wholes = [*filter(None, [opening, closing])], self._wholes()
        middle = [self._views[item] for item in items if self._views[item] not in ends]
        claims = self._claims(placements, ends, wholes)
        required = [Pick(sight) for sight in middle if sight.item in self._choices.required]
        taken = {*self._choices.required, *(c.sight.item for c in claims if c.is_whole)}
        views = [sight for sight in middle if sight.item not in taken]
        shown = [*ends, *(claim.sight for claim in claims)]
        close_ups = [s for s in self._close_ups if not any(sights.is_same(s, o) for o in shown)]
        colours = None if any(claim.beside for claim in claims) else self._colourways(self._colours)
        has_body = required or claims or colours or views or close_ups
        if closing == opening and not (has_body or self._is_paper or self._is_ad):
            closing = None
        picks = required, claims, colours
        return Supply(
            opening, closing, *picks, views, close_ups, wholes, self._choices, self._subjects
        )

    def _wholes(self) -> dict[Sight, float]:
        """The photos of the best standing, and beside them the clips that show the product.

        A look that cannot restage a photo takes a back view sooner than the front over and over.
        """
        photos = [item for item in self._appeals if not item.features.window]
        depth = 2 if self._is_designed else 1

        def is_good(item: Item) -> bool:
            if item.features.window:
                return not sights.is_detail(item, self._subjects[item])
            return self._standing(item)[:depth] == self._standing(photos[0])[:depth]

        return {
            self._views[item]: appeal - RETURN_COST * (not self._standing(item)[1])
            for item, appeal in self._appeals.items()
            if photos and item.features.seconds >= MIN_CLAIM_SECONDS and is_good(item)
        }

    def _colourways(self, colours: Sequence[Item]) -> Pick | None:
        if not colours:
            return None
        first, *others = colours
        why = "the product in each of its colours"
        return Pick(self._views[first], COLOURWAYS, beside=tuple(others), why=why)

    def _claims(
        self, placements: Sequence[Placement], ends: list[Sight], wholes: dict[Sight, float]
    ) -> list[Pick]:
        """Points that one sight shows share its shot, unless an ad can restage it.

        With clips alone, some may have none.
        """
        scenes = points.scenes_for(placements, self._subjects, self._target.short_side)
        placed = [self._showing(*pair, ends) for pair in zip(placements, scenes, strict=True)]
        seen = [*ends, *(pick.sight for pick in placed if pick and not pick.beside)]
        rota = Rota(wholes, [*(sight.item for sight in seen), *self._choices.captions])
        claims: dict[Pick | int, Pick] = {}
        close_ups = [s for s in self._close_ups if not any(sights.is_same(s, o) for o in seen)]
        for number, (placement, pick) in enumerate(zip(placements, placed, strict=True)):
            if pick:
                is_restaged = self._is_ad and not (pick.beside or pick.sight.item.features.window)
                key = number if is_restaged else pick
                claims[key] = pick._replace(text=(*claims.get(key, pick).text, placement.text))
            elif self._is_ad and placement.is_unseen and rota.is_worn_out and close_ups:
                claims[number] = Pick.of(close_ups.pop(0))._replace(text=(placement.text,))
            elif sight := rota.take():
                claims[number] = Pick(
                    sight, text=(placement.text,), why="a good view for its words"
                )
        return list(claims.values())

    def _showing(self, placement: Placement, scene: str | None, ends: list[Sight]) -> Pick | None:
        item, point = placement.item, placement.point
        is_colours = placement.is_about_colours
        if is_colours and (colours := casting.colour_range(self._cast, self._subjects)):
            return self._colourways(colours)
        if not item or (item.features.window and self._views[item] in ends):
            return None
        sight, why = self._views[item], "shows what its words say"
        if point and scene == DETAIL:
            spot, side = sights.Spot(item, point), self._target.short_side
            region = sights.close_up_region(spot, self._subjects[item], side)
            return Pick(Sight(item, self._detail_topic, region, point), DETAIL, why=why)
        aim = self._choices.focus.get(item.source) or placement.aim if placement.aim else None
        return Pick(sight._replace(point=point if scene == CALLOUT else aim), scene, why=why)

    def _long_enough(self) -> list[Item]:
        """Where there are photos to use instead, a window must last from one beat to the next."""
        items, music = self._cast.items, self._music
        if not (music and music.tempo) or all(item.features.window for item in items):
            return items
        beat = 60 / music.tempo
        shortest = pacing.MIN_AD_PACE if self._is_ad else pacing.MIN_SHOT_SECONDS
        least = math.ceil(shortest / beat) * beat + 1 / self._target.fps
        return [i for i in items if i.features.seconds >= least or i in self._choices.pinned]

    def _storyline(self, supply: Supply, variant: int) -> list[Pick]:
        choices, seed = self._choices, self._settings.seed
        rng = np.random.default_rng([seed, variant]) if seed or variant else None
        settings = self._settings.model_copy(update={"seed": seed + variant})
        parts = supply, self._music, settings, self._target
        teller = (
            Ad(*parts)
            if self._is_ad
            else Slotted(*parts, self._is_designed and has_offer(settings))
        )
        picks = teller.storyline(self._curve, rng)
        movable = range(bool(variant or choices.first), len(picks) - bool(choices.last))
        return sequence.in_filmed_order(picks, movable)

    def _proposal(self, storyline: list[Pick], supply: Supply) -> Proposal:
        shots = self._shots(storyline, supply)
        said = Counter(text for shot in shots for text in shot.text)
        if rest := list((Counter(self._points) - said).elements()):  # they share shots
            wholes = {
                number
                for number, (sight, *_) in enumerate(storyline)
                if self._is_paper or not sights.is_detail(sight.item, self._subjects[sight.item])
            }
            shots = points.spread(shots, rest, wholes)
        return Proposal(shots, self._dropped(storyline), tuple(self._cast.notices))

    def _shots(self, storyline: list[Pick], supply: Supply) -> tuple[Shot, ...]:
        choices, shots = self._choices, []
        captions = dict(choices.captions)
        for index, pick in enumerate(storyline):
            sight, item = pick.sight, pick.sight.item
            scores = "aesthetics {:.2f}, arousal {:.2f}".format(*sight.merits)
            reasons = {
                PINNED: item in choices.pinned and not pick.why,
                pick.why: pick.why,
                f"opens on a strong view ({scores})": supply.opening and not index,
                "closes on the best view of the product": sight == supply.closing,
                f"in the most persuasive run of topic {sight.topic} ({scores})": True,
            }
            shot = Shot(
                source=item.source,
                beside=tuple(other.source for other in pick.beside),
                start=self._start(item),
                scene=pick.scene,
                focus=sight.point or choices.focus.get(item.source),
                topic=sight.topic,
                text=pick.text,
                caption=captions.pop(item, None) if pick.scene in (None, CALLOUT) else None,
                why=next(why for why, holds in reasons.items() if holds),
            )
            shots.append(shot)
        return tuple(shots)

    def _start(self, item: Item) -> float | None:
        """Centred on a window's best frame, as far as the window allows."""
        if not (window := item.features.window):
            return None
        hold = pacing.longest_hold(self._settings)
        centred = min(item.features.best_time - hold / 2, window.end - hold - HANDLE_SECONDS)
        has_room = item.features.seconds > hold + HANDLE_SECONDS
        return round(max(centred, window.start + HANDLE_SECONDS * has_room), 3)

    def _dropped(self, storyline: Sequence[Pick]) -> tuple[Dropped, ...]:
        shown = {item for pick in storyline for item in pick.items}
        usual = "the storyline scores higher without it, in the slots that the music gives"
        colours = next(iter(self._cast.colourways.values()), [])
        reasons = dict.fromkeys(colours, "no time for this colour") | self._cast.dropped
        analysed = (
            Dropped(
                source=item.source,
                start=item.features.window and round(item.features.window.start, 3),
                end=item.features.window and round(item.features.window.end, 3),
                why=reasons.get(item, usual),
            )
            for item in self._product.items
            if item not in shown
        )
        passed_over = self._product.passed_over.items()
        return *analysed, *(Dropped(source=path, why=why) for path, why in passed_over)
