"""WundtBackpack, from a product's items to the shots of a promo's variants."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.analysis.picture.items import Item
from promovid.errors import InputError
from promovid.formats.plan import Dropped
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import COLOURWAYS, DETAIL, PINNED, Shot
from promovid.planning.promo import casting, sights
from promovid.planning.promo.sequence import choose_middle, in_filmed_order, rank_openers
from promovid.planning.proposal import Proposal
from promovid.planning.rhythm import pacing
from promovid.planning.storyline import Sight
from promovid.planning.target import Target
from promovid.planning.topics import find_topics
from promovid.planning.wundt import WundtCurve

# A clip's shot starts this far into its window if it can, which leaves room for a transition.
HANDLE_SECONDS = 0.15


@dataclass(frozen=True)
class Product:
    folder: Path
    items: list[Item]
    passed_over: dict[Path, str]
    """Pictures that were not analysed, each with the reason."""


@dataclass(frozen=True)
class _Supply:
    """The sights that one variant may use."""

    opening: Sight | None
    closing: Sight | None
    views: list[Sight]
    close_ups: list[Sight]
    colours: list[Sight]

    @property
    def singles(self) -> list[Sight]:
        """Those that take a slot each."""
        return [
            *filter(None, [self.opening]),
            *self.views,
            *self.close_ups,
            *filter(None, [self.closing]),
        ]


class PromoPlanner:
    """It knows a video's length and resolution, but not its shape."""

    def __init__(
        self,
        product: Product,
        music: MusicFeatures | None,
        settings: PromoSettings,
        target: Target,
        curve: WundtCurve,
        find_subjects: Callable[[list[Item]], sights.Subjects],
    ) -> None:
        self._product, self._music, self._settings = product, music, settings
        self._target, self._curve = target, curve
        self._is_paper = settings.storyline == "paper"
        items = product.items
        self._choices = choices = casting.read_choices(items, product.folder, settings)
        cast = casting.Cast(items) if self._is_paper else casting.cast_items(items, choices)
        self.topics = topics = find_topics(cast.items, settings.topics, others=items)
        slots = math.ceil(target.seconds / settings.shot_seconds)
        self._cast = casting.shortlist(cast, topics, choices, slots)
        self._colours = next(iter(self._cast.colourways.values()), [])
        self._subjects = subjects = find_subjects([*self._cast.items, *self._colours[1:]])
        self._views = {item: Sight(item, topics[item]) for item in subjects}
        details = [topics[item] for item in subjects if sights.is_detail(item, subjects[item])]
        spots = [] if self._is_paper else sights.spots(self._cast.items, subjects, choices.focus)
        topic = max(details, default=max(topics.values()) + 1)
        self._close_ups = sights.close_ups(spots, subjects, topic, target.short_side)

    def variants(self) -> list[Proposal]:
        """`settings.variants` storylines that open on different shots."""
        count = self._settings.variants
        views = [*rank_openers(self._cast.items, self._subjects), *self._colours[1:]]
        openings = [*(self._views[item] for item in views), *self._close_ups]
        if count > len(openings) and not self._choices.first:
            raise InputError(
                f"{self._product.folder}: gives only {len(openings)} different opening "
                f"shots, too few for {count} variants. Ask for fewer, or add photos."
            )
        found = []
        used: list[Sight] = []
        for variant in range(count):
            opening = next((sight for sight in openings if sight not in used), None)
            supply = self._supply(None if self._is_paper and not variant else opening)
            storyline, run = self._storyline(supply, variant)
            used += [storyline[0], *([opening] if opening and variant else [])]
            found.append(Proposal(self._shots(storyline, run, supply), self._dropped(storyline)))
        return found

    def _supply(self, opening: Sight | None) -> _Supply:
        items, views, choices = self._long_enough(), self._views, self._choices
        ranked = [views[item] for item in rank_openers(items, self._subjects)]
        opening = views[choices.first] if choices.first else opening
        closing = views[choices.last] if choices.last else None
        if choices.last and choices.last is choices.first and choices.last.features.window:
            raise InputError(
                f"{choices.last.source}: a clip cannot be both first and last. Pin another."
            )
        if not self._is_paper:
            opening = opening or ranked[0]
            # Only a photo may be seen twice.
            if opening == closing and opening.item.features.window:
                opening = next((sight for sight in ranked if sight != closing), opening)
            free = [s for s in ranked if not (s.item.features.window and s.item is opening.item)]
            closing = closing or next(iter(free), None)
            closing = None if closing == opening and opening.item.features.window else closing
        ends = (opening, closing)
        middle = [views[item] for item in items if views[item] not in ends]
        close_ups = [sight for sight in self._close_ups if sight != opening]
        # The run leads into the closing shot, whose colour it need not show.
        colours = [views[i] for i in self._colours if views[i] not in ends][: pacing.MAX_COLOURS]
        if len(colours) == 1:  # one colour is no run: it competes for a slot like any other view
            middle, colours = list(dict.fromkeys([*middle, *colours])), []
        middle = [s for s in middle if s not in colours or s.item in choices.required]
        if closing == opening and not (middle or close_ups or colours or self._is_paper):
            closing = None
        return _Supply(opening, closing, middle, close_ups, colours)

    def _long_enough(self) -> list[Item]:
        """Where there are photos to use instead, a window must last from one beat to the next."""
        items, music = self._cast.items, self._music
        if not (music and music.tempo) or all(item.features.window for item in items):
            return items
        beat = 60 / music.tempo
        least = math.ceil(pacing.MIN_SHOT_SECONDS / beat) * beat + 1 / self._target.fps
        return [i for i in items if i.features.seconds >= least or i in self._choices.pinned]

    def _slots(self, supply: _Supply, said: Sequence[str], variant: int) -> tuple[int, float]:
        """How many slots the music gives, and in how many seconds."""
        settings, pace = self._settings, self._settings.shot_seconds
        reserved = max(len(said), len(self._choices.required))
        words = [settings.title, *said, *[None] * (reserved - len(said))]
        closing = pacing.closing_seconds(settings)
        needed = closing + sum(max(pace, pacing.reading_seconds([text])) for text in words)
        lengths = [sight.item.features.seconds for sight in supply.singles]
        lengths += [math.inf] * pacing.run_slots(len(supply.colours))
        holds = [pacing.longest_hold(settings) if math.isinf(own) else own for own in lengths]
        load = pacing.Load(needed * bool(reserved), holds, sum(lengths), bool(said), closing)
        length = load.length(self._target, settings)
        most = min(len(holds), settings.max_shots or len(holds))
        if ends := pacing.reading_seconds([settings.title, settings.price, settings.cta]):
            ends += pacing.HURRIED_SHARE * pacing.reading_seconds([settings.title])
            most = min(
                most, 2 + max(int((length.seconds - ends) / pacing.MIN_SHOT_SECONDS), reserved)
            )
        if said:
            most = min(most, 2 + reserved + max(round((length.seconds - needed) / pace), 0))
        if reserved and needed > length.seconds - pace:
            fitting = max(int(length.seconds / pacing.MIN_SHOT_SECONDS), 1)
            return min(most, reserved + 2, fitting), length.seconds
        seeded = settings.model_copy(update={"seed": settings.seed + variant})
        timeline = load.timeline(self._music, length, seeded, range(1, most + 1))
        return len(timeline.slots), float(timeline.cuts[-1] / length.fps)

    def _storyline(self, supply: _Supply, variant: int) -> tuple[list[Sight], range]:
        """The sights in order, and the places of the colourway run among them."""
        choices, seed = self._choices, self._settings.seed
        ends = (choices.first, choices.last)
        said = [*self._settings.points, *(t for i, t in choices.captions.items() if i not in ends)]
        said = [text for text in said if text.strip()]
        slots, seconds = self._slots(supply, said, variant)
        opening = supply.opening
        closing = supply.closing if slots > bool(opening) else None
        free = slots - bool(opening) - bool(closing)
        if not free and closing == opening and not choices.last:  # or it would cut to itself
            others = rank_openers([sight.item for sight in supply.views], self._subjects)
            closing = self._views[others[0]] if others else closing
        required = [sight for sight in supply.views if sight.item in choices.required]
        if len(required) > free:
            raise InputError(
                f"{len(required)} included or captioned files do not fit between the opening and "
                f"the closing shot of {seconds:.1f} s. Give a longer --duration, or name fewer."
            )
        spare = len(supply.views) + len(supply.close_ups)
        affordable = max(min(free - max(len(required), len(said)), free // 2), free - spare, 0)
        colours = supply.colours[: affordable * pacing.COLOURS_A_SLOT]
        free -= pacing.run_slots(len(colours))
        # Real photos come first. Close-ups fill what is left, and give whole views some detail.
        lacks_detail = free > len(required) + 2 and not any(
            sights.is_detail(sight.item, self._subjects[sight.item]) for sight in supply.views
        )
        close_ups = supply.close_ups[: max(free - len(supply.views), 2 * lacks_detail)]
        rng = np.random.default_rng([seed, variant]) if seed or variant else None
        offered = [*supply.views, *close_ups]
        body = choose_middle(offered, free, self._curve, after=opening, required=required, rng=rng)
        body, tail = [*filter(None, [opening]), *body], [*colours, *filter(None, [closing])]
        # A photo can be held for any time, but clips may need more shots than there are slots.
        unused = [sight for sight in supply.singles if sight not in (*body, *tail)]
        for sight in sorted(unused, key=lambda sight: -sight.item.features.seconds):
            footage = sum(shown.item.features.seconds for shown in (*body, *tail))
            body += [sight] * (pacing.FOOTAGE_SHARE * footage < seconds)
        movable = range(bool(variant or choices.first), len(body + tail) - bool(choices.last))
        return in_filmed_order(body + tail, movable), range(len(body), len(body) + len(colours))

    def _shots(self, storyline: list[Sight], run: range, supply: _Supply) -> tuple[Shot, ...]:
        choices, shots = self._choices, []
        captions = dict(choices.captions)
        for index, sight in enumerate(storyline):
            item, features = sight.item, sight.item.features
            scores = f"aesthetics {features.aesthetics:.2f}, arousal {features.arousal:.2f}"
            reasons = {
                "a close-up on sharp detail": sight.point,
                PINNED: item in choices.pinned,
                "one of the same photo's colours": index in run,
                f"opens on a strong view ({scores})": supply.opening and not index,
                "closes on the best view of the product": sight == supply.closing,
                f"in the most persuasive run of topic {sight.topic} ({scores})": True,
            }
            shot = Shot(
                source=item.source,
                start=self._start(item),
                scene=DETAIL if sight.point else COLOURWAYS if index in run else None,
                focus=sight.point or choices.focus.get(item.source),
                topic=sight.topic,
                caption=None if sight.point else captions.pop(item, None),
                why=next(why for why, holds in reasons.items() if holds),
            )
            shots.append(shot)
        return with_points(shots, self._settings.points)

    def _start(self, item: Item) -> float | None:
        """Centred on a window's best frame, as far as the window allows."""
        if not (window := item.features.window):
            return None
        hold = pacing.longest_hold(self._settings)
        centred = min(item.features.best_time - hold / 2, window.end - hold - HANDLE_SECONDS)
        has_room = item.features.seconds > hold + HANDLE_SECONDS
        return round(max(centred, window.start + HANDLE_SECONDS * has_room), 3)

    def _dropped(self, storyline: Sequence[Sight]) -> tuple[Dropped, ...]:
        shown = {sight.item for sight in storyline}
        usual = "the storyline scores higher without it, in the slots that the music gives"
        reasons = dict.fromkeys(self._colours, "no time in the colourway run") | self._cast.dropped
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


def with_points(shots: Sequence[Shot], points: Sequence[str]) -> tuple[Shot, ...]:
    """The selling points, spread over the shots between the first and the last."""
    points = [point for point in points if point.strip()]
    middle = [n for n, s in enumerate(shots[1:-1], 1) if s.source and s.scene != COLOURWAYS]
    free = [number for number in middle if not shots[number].caption] or middle or [0]
    places = [free[number * len(free) // len(points)] for number in range(len(points))]
    said = list(zip(places, points, strict=True))
    texts = [tuple(point for at, point in said if at == number) for number in range(len(shots))]
    return tuple(
        shot if shot.text == text else shot.changed(text=text)
        for shot, text in zip(shots, texts, strict=True)
    )


def revise(shots: Sequence[Shot], struck: set[int], fresh: Proposal, wanted: set[Path]) -> Proposal:
    """The `struck` shots get other pictures from a `fresh` proposal, and `wanted` files join.

    Texts and wishes stay in their places. A caption goes with the picture that it describes.
    """

    def uses(shot: Shot) -> tuple[int, int]:
        same = [other for other in revised if other.source == shot.source]
        return sum((s.scene, s.start) == (shot.scene, shot.start) for s in same), len(same)

    revised = list(shots)
    pictures = [shot.changed(text=(), caption=None) for shot in fresh.shots]
    for number in sorted(struck):
        old = shots[number]
        near = [shot.source for shot in revised[max(number - 1, 0) : number + 2]]
        new = min(pictures, key=lambda s: (s.source in near, uses(s), s.source not in wanted))
        scene = new.scene if new.scene == DETAIL else old.scene if old.scene != DETAIL else None
        seconds = old.seconds if new.start is None else None  # a clip may not last as long
        revised[number] = new.changed(text=old.text, scene=scene, seconds=seconds)
    for shot in pictures:
        if shot.source in wanted and not shot.scene and not uses(shot)[1]:
            revised.insert(max(len(revised) - 1, 1), shot)
    shown = {shot.source for shot in revised}
    dropped = (entry for entry in fresh.dropped if entry.source not in shown)
    return Proposal(tuple(revised), tuple(dropped))
