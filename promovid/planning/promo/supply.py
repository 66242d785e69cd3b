"""What a promo has to work with: its brief, and the shots that each variant may use."""

import math
from dataclasses import dataclass

from promovid.analysis.music.features import MusicFeatures
from promovid.analysis.picture.items import Item
from promovid.errors import InputError
from promovid.formats.settings import Settings
from promovid.planning.promo.casting import Cast
from promovid.planning.promo.choices import Choices
from promovid.planning.promo.schedule import (
    MIN_SHOT_SECONDS,
    available_frames,
    run_slots,
)
from promovid.planning.promo.sequence import rank_openers
from promovid.planning.promo.stock import Stock, Take
from promovid.planning.promo.words import LineCounter, Mark
from promovid.planning.target import Target
from promovid.planning.wundt import WundtCurve


@dataclass(frozen=True)
class Brief:
    """All that the variants of one promo share."""

    cast: Cast
    stock: Stock
    choices: Choices
    music: MusicFeatures | None
    settings: Settings
    curve: WundtCurve
    mark: Mark | None
    count_lines: LineCounter

    @property
    def target(self) -> Target:
        return self.stock.target

    @property
    def is_paper(self) -> bool:
        return self.settings.storyline == "paper"


@dataclass(frozen=True)
class Supply:
    opening: Take | None
    closing: Take | None
    views: list[Take]
    close_ups: list[Take]
    colours: list[Take]

    @property
    def takes(self) -> list[Take]:
        ends = [take for take in (self.opening, self.closing) if take]
        return [*ends, *self.views, *self.close_ups]

    @property
    def slots(self) -> int:
        return len(self.takes) + run_slots(len(self.colours))


def openings(brief: Brief) -> list[Take]:
    """The shots that a variant may open on, best first."""
    views = [brief.stock.views[item] for item in rank_openers(brief.cast.items, brief.stock)]
    if brief.is_paper:
        return views
    recolours = [item for group in brief.cast.colourways.values() for item in group[1:]]
    return (
        views + [brief.stock.views[i] for i in recolours] + brief.stock.close_ups(brief.cast.items)
    )


def _long_enough(brief: Brief) -> list[Item]:
    """Where there are photos to use instead, a window must last from one beat to the next."""
    items, fps = brief.cast.items, brief.target.fps
    if not (brief.music and brief.music.tempo) or all(item.features.window for item in items):
        return items
    beat = 60 / brief.music.tempo
    least = math.ceil(MIN_SHOT_SECONDS / beat) * beat * fps + 1
    return [i for i in items if available_frames(i, fps) >= least or i in brief.choices.pinned]


def gather_supply(brief: Brief, opening: Take | None) -> Supply:
    items = _long_enough(brief)
    views, choices = brief.stock.views, brief.choices
    ranked = rank_openers(items, brief.stock)
    opening = views[choices.first] if choices.first else opening
    closing = views[choices.last] if choices.last else None
    if choices.last and choices.last is choices.first and choices.last.features.window:
        raise InputError(
            f"{choices.last.source}: a clip cannot be both first and last. Pin another."
        )
    if brief.is_paper:
        return Supply(opening, closing, _others(views, items, opening, closing), [], [])
    opening = opening or views[ranked[0]]
    # Only a photo may be seen twice.
    if opening is closing and opening.item.features.window:
        opening = views[next((item for item in ranked if item is not opening.item), opening.item)]
    unused = (i for i in ranked if not (i.features.window and i is opening.item))
    closing = closing or next((views[item] for item in unused), None)
    if closing is opening and opening.item.features.window:
        closing = None
    close_ups = [take for take in brief.stock.close_ups(items) if take.spots != opening.spots]
    group: list[Item] = max(brief.cast.colourways.values(), key=len, default=[])
    # The run leads into the closing shot, whose colour it need not show.
    colours = [views[item] for item in group if views[item] not in (opening, closing)]
    middle = _others(views, items, opening, closing)
    if len(colours) == 1:  # one colour is no run: it competes for a slot like any other view
        middle, colours = list(dict.fromkeys([*middle, *colours])), []
    middle = [take for take in middle if take not in colours or take.item in choices.required]
    if closing is opening and not (middle or close_ups or colours):
        closing = None
    return Supply(opening, closing, middle, close_ups, colours)


def _others(views: dict[Item, Take], items: list[Item], *used: Take | None) -> list[Take]:
    return [views[item] for item in items if views[item] not in used]
