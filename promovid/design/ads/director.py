"""Which of its scene's layouts and schemes each shot gets: what suits it, and is not yet worn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from promovid.analysis.picture.cutout import Cutout
from promovid.analysis.picture.items import Item
from promovid.arrays import Floats
from promovid.design.ads import colours
from promovid.design.ads.animation import Animator
from promovid.design.ads.block import BlockSetter
from promovid.design.ads.drafts import Draft, Drafter
from promovid.design.ads.photos import melts_into
from promovid.design.ads.sheet import Sheet
from promovid.design.ads.stack import Stack
from promovid.design.ads.stickers import with_sticker
from promovid.design.ads.views import View
from promovid.design.follow import usual_box
from promovid.design.palette import Paints
from promovid.design.product import ProductStager
from promovid.design.scenes import Booking, Wording
from promovid.design.stage import Leeway, Staged
from promovid.design.type import Typesetter
from promovid.formats.layers import Text
from promovid.formats.layouts import Layout
from promovid.formats.storyboard import END_CARD, GRID, HOOK, Shot
from promovid.geometry import Box
from promovid.planning.promo.sights import Spot, close_up_region, spots

# In a draft's merit: each place down a scene's list, each earlier use of a layout, that use being
# the last shot's, and showing a picture again in the same way.
RANK_COST, USE_COST, ECHO_COST, REPEAT_COST = 0.14, 0.16, 0.5, 0.35
DROP_COST = 5  # for leaving out the photos beside a shot's own
CLUTTER_COST = 1  # for a grid of close-ups under words that speak of one picture
# What a layout gains by showing a photo in the way that suits it; and a poor photo's aesthetics.
APT, SCENE_APT, POOR_PHOTO = 0.5, 0.9, 0.25
# A longer name makes no pattern.
MAX_PATTERN_LETTERS = 32
SPARE_CLOSE_UPS = 4


class _Choice(NamedTuple):
    layout_name: str
    draft: Draft
    ground: str


class _History(NamedTuple):
    used: list[_Choice]
    near: list[_Choice]
    """Those of the shots on either side."""


@dataclass(frozen=True)
class Director:
    """The stager of shots whose scenes have layouts. `plain` stages the others."""

    plain: ProductStager
    cutouts: Mapping[Item, Cutout]

    def longest(self, shot: Shot) -> float:
        return self.plain.longest(shot)

    def leeways(
        self, bookings: Sequence[Booking], claims: Floats, stretch: float
    ) -> list[Leeway | None]:
        return self.plain.leeways(bookings, claims, stretch)

    def stage(self, bookings: Sequence[Booking], typesetter: Typesetter) -> dict[Booking, Staged]:
        staged = self.plain.stage([b for b in bookings if not b.scene.layouts], typesetter)
        look, settings, sheet = typesetter.look, self.plain.settings, Sheet(typesetter.target)
        setter = BlockSetter(sheet, look.spacing, typesetter.font)
        photos = [self.plain.subjects[item].swatches for item in self.plain.items.values()]
        schemes = colours.scheme_paints(look, settings, photos)
        pattern, chosen = self._pattern(typesetter), dict[int, _Choice]()
        # The hook and the end card choose first, and the others keep unlike them.
        for number, booking in sorted(enumerate(bookings), key=lambda pair: not _is_hero(pair[1])):
            if not booking.scene.layouts:
                continue
            drafter = Drafter(sheet, setter, self._views(booking, sheet), _is_hero(booking))
            near = [chosen[n] for n in (number - 1, number + 1) if n in chosen]
            history = _History(
                [] if drafter.is_hero and booking.wordings else [*chosen.values()], near
            )
            name, draft = self._drafted(booking, drafter, typesetter, history)
            paints = self._painted(draft, schemes, history)
            chosen[number] = _Choice(name, draft, paints.ground)
            animator = Animator(look, sheet.target, booking)
            staged[booking] = Staged(
                Stack(draft, paints, animator, settings, typesetter.palette, pattern).layers(),
                paints.ground,
                paints=paints,
                topic=self.plain.topics.get(booking.shot),
                close_up=_close_up(drafter.views, sheet),
            )
        return staged

    def _views(self, booking: Booking, sheet: Sheet) -> list[View]:
        """The shot's own, those beside it, and then close-ups that can stand in for any."""
        shot, subjects = booking.shot, self.plain.subjects
        if not shot.source:
            return []
        items = [self.plain.items[shot], *(self.plain.files[path] for path in shot.beside)]
        views = {item: View(item, subjects[item], self.cutouts.get(item)) for item in items}
        own, others = views[items[0]], [*views.values()][1:]
        if track := own.subject.track:
            start, fps = booking.source_start, float(sheet.target.fps)
            box = usual_box(track, source_start=start, frames=booking.frames, fps=fps)
            own = replace(own, subject=replace(own.subject, box=box))
        points = spots(items, subjects, {})
        closer = [replace(views[s.item], focus=s.point, is_close_up=True) for s in points]
        if booking.scene.picture == "detail" and own.is_whole:
            focus = shot.focus or next((v.focus for v in closer if v.item is own.item), None)
            own = replace(own, focus=focus, is_close_up=bool(focus))
        else:
            own = replace(own, focus=shot.focus)
        # Part of a body looks like an accident beside the whole of it.
        spare = [v for v in closer if v.focus != own.focus and not (v.is_worn and others)]
        most = 1 if own.subject.label and not others else SPARE_CLOSE_UPS  # each would be the label
        return [own, *others, *(replace(view, is_spare=True) for view in spare[:most])]

    def _drafted(
        self, booking: Booking, drafter: Drafter, typesetter: Typesetter, history: _History
    ) -> tuple[str, Draft]:
        look, names = typesetter.look, booking.scene.layouts
        found, is_whole = {}, any(view.is_whole for view in drafter.views[:1])
        # The product's name leaves room for a grid only in a tall frame, and none for close-ups.
        has_room = booking.scene_name != GRID or (drafter.sheet.is_tall and booking.shot.beside)
        said = booking.wordings or (booking.running if is_whole and has_room else ())
        for name in names if drafter.views else ():
            layout = look.layouts[name]
            wordings = _styled(said, layout, typesetter)
            if draft := _with_its_sticker(drafter, layout, wordings):
                found[name] = draft
        if found:
            merits = self._merits(found, names, drafter, history)
            return max(found.items(), key=lambda pair: merits[pair[0]])
        if drafter.views and drafter.views[0].is_close_up:  # the photo is too small for one
            whole = [replace(drafter.views[0], is_close_up=False), *drafter.views[1:]]
            return self._drafted(booking, replace(drafter, views=whole), typesetter, history)
        layout = look.layouts[names[0]]
        return names[0], drafter.last_resort(layout, _styled(booking.wordings, layout, typesetter))

    def _merits(
        self,
        drafts: dict[str, Draft],
        names: Sequence[str],
        drafter: Drafter,
        history: _History,
    ) -> dict[str, float]:
        own = drafter.views[0]
        seen = [
            one.is_cutout
            for choice in history.used
            for one in choice.draft.placed[:1]
            if one.view.item is own.item and one.view.is_whole and own.is_whole
        ]
        shown = sum(not view.is_spare for view in drafter.views)
        uses = [choice.layout_name for choice in history.used]
        return {
            name: drafter.merit(draft)
            - RANK_COST * names.index(name)
            - draft.layout.wear * USE_COST * uses.count(name)
            - draft.layout.wear
            * ECHO_COST
            * any(name == choice.layout_name for choice in history.near)
            - REPEAT_COST * (draft.placed[0].is_cutout in seen)
            - DROP_COST * (shown > 1 and len(draft.placed) == 1)
            - CLUTTER_COST * (shown == 1 and len(draft.placed) > 1 and bool(draft.block.rows))
            + _aptness(draft, drafter.is_hero)
            for name, draft in drafts.items()
        }

    def _painted(self, draft: Draft, schemes: dict[str, list[Paints]], history: _History) -> Paints:
        """No colour that the product sinks into; and, if it can be, not a neighbour's ground."""
        is_lit = any(decor.form == "glow" and decor.opacity == 1 for decor in draft.layout.decor)
        placed = [one for one in draft.placed if not one.cell]
        cutouts = [one.view for one in placed if one.is_cutout]
        grounded = [] if is_lit else cutouts
        papered = [one.view for one in placed if one.view.cutout]
        grounds, near = ([choice.ground for choice in own] for own in history)

        def cost(paints: Paints) -> tuple[bool, bool, int, bool]:
            return (
                any(colours.loses(paints.ground, view.subject.swatches) for view in grounded),
                paints.ground in near,
                grounds.count(paints.ground),
                any(colours.loses(paints.shape, view.subject.swatches) for view in papered),
            )

        offered = [own for name in draft.layout.schemes for own in schemes[name]]
        if draft.layout.melt:
            return next(
                (paints for paints in offered if melts_into(paints.ground, draft)), offered[0]
            )
        paints = min(offered, key=cost)
        if any(colours.loses(paints.flood, view.subject.swatches) for view in grounded):
            paints = paints._replace(flood=paints.ground)
        backdrop = self.plain.settings.backdrop
        if backdrop and any(view.item.features.is_cutout for view in cutouts):
            return paints._replace(ground=backdrop, flood=backdrop)
        swatches = grounded[0].subject.swatches if grounded else ()
        return paints._replace(ground=colours.behind(paints.ground, swatches))

    def _pattern(self, typesetter: Typesetter) -> Text | None:
        title, style = (self.plain.settings.title or "").strip(), typesetter.look.styles["hook"]
        if not 0 < len(title) <= MAX_PATTERN_LETTERS:
            return None
        font = typesetter.font or style.font
        return Text(
            text=title, font=font, size=0.25, capitals=style.capitals, leading=0.14, tiled=True
        )


def _is_hero(booking: Booking) -> bool:
    return booking.scene_name in (HOOK, END_CARD)


def _close_up(views: Sequence[View], sheet: Sheet) -> Box | None:
    if not (views and views[0].is_close_up and (focus := views[0].focus)):
        return None
    return close_up_region(Spot(views[0].item, focus), views[0].subject, sheet.target.short_side)


def _aptness(draft: Draft, is_hero: bool) -> float:
    """A studio's product is best cut out. A good photo of it in a scene is worth seeing whole."""
    first = draft.placed[0]
    if first.view.is_studio and first.view.is_whole and first.box == draft.room.sheet.frame:
        return -APT * (not draft.block.rows)  # bare paper shows nothing of the look
    if (is_hero and not first.view.is_studio) or not (first.view.cutout and first.view.is_whole):
        return 0
    wants_cutout = first.view.is_studio or first.view.item.features.aesthetics < POOR_PHOTO
    return (APT if wants_cutout else SCENE_APT) * (first.is_cutout == wants_cutout)


def _styled(wordings: Sequence[Wording], layout: Layout, typesetter: Typesetter) -> list[Wording]:
    """In the layout's styles. Words that stand straight on a picture get a plate."""
    found = []
    for row, style, content in wordings:
        name = layout.styles.get(row.style or row.shows)
        style = typesetter.look.styles[name] if name else style
        if layout.picture == "full":
            style = style.model_copy(update={"button": True})
        found.append(Wording(row, style, content))
    return found


def _with_its_sticker(drafter: Drafter, layout: Layout, wordings: list[Wording]) -> Draft | None:
    """A sticker that finds no room is a row like any other."""
    if sticker := next(
        (w for w in wordings if w.style.sticker and isinstance(w.content, str)), None
    ):
        draft = drafter.best(layout, [wording for wording in wordings if wording is not sticker])
        bare = sticker._replace(style=sticker.style.model_copy(update={"button": False}))
        if not draft or (draft := with_sticker(draft, bare, drafter.setter)):
            return draft
    return drafter.best(layout, wordings)
