"""Tagline cards and the title card."""

from collections.abc import Sequence

from promovid.formats.plan import Logo, Text
from promovid.formats.settings import Settings
from promovid.geometry import Box
from promovid.planning.promo.palette import VISIBLE, contrast, readable_on
from promovid.planning.promo.words import Mark
from promovid.planning.target import Target
from promovid.planning.trailer.slots import Fixture, Slot
from promovid.planning.trailer.titles import is_file_name, is_makeshift, title_in_name, title_in_tag

TITLE_SECONDS, CTA_SECONDS = 3.2, 0.8
# A card is read at about this speed, after a moment to notice it.
CHARACTERS_A_SECOND, NOTICE_SECONDS = 17, 0.8
MAX_CARD_SECONDS = 6.0
# Some platforms refuse a video whose last frame is black.
BLACK, SLATE = "#000000", "#232a36"
# Capitals are set with air between them, as on a poster.
CAPITALS_TRACKING, MAX_TRACKED_CHARACTERS = 0.12, 40


def film_title(tag: str | None, stem: str, folder: str = "") -> str:
    """The title tag, else the file's name, else its folder's. Empty if none names a film."""
    tag = (tag or "").strip()
    tagged = title_in_name(tag) if tag == stem or is_file_name(tag) else title_in_tag(tag)
    named = title_in_name(stem) or title_in_name(folder)
    return (named or tagged) if is_makeshift(tag, stem) else (tagged or named)


def title_seconds(settings: Settings, seconds: float) -> float:
    if settings.title_at:
        return min(settings.title_at[1] - settings.title_at[0], seconds / 2)
    return min(TITLE_SECONDS + CTA_SECONDS * bool(settings.cta), max(seconds / 5, 1))


def card_fixtures(cards: Sequence[str]) -> list[Fixture]:
    fixtures = []
    for number, words in enumerate(cards):
        least = min(NOTICE_SECONDS + len(words) / CHARACTERS_A_SECOND, MAX_CARD_SECONDS)
        place = (number + 1) / (len(cards) + 1)
        fixtures.append(Fixture("card", place, (least, least + 0.3, least + 1.6), words=words))
    return fixtures


def card_colours(settings: Settings, target: Target) -> tuple[str, str]:
    """Of the card, and of its text."""
    bans_black = target.platform and target.platform.bars_banned
    background = settings.colour or (SLATE if bans_black else BLACK)
    chosen = settings.text_colour
    if chosen and contrast(chosen, background) >= VISIBLE:
        return background, chosen
    return background, readable_on(background)


def colour_notices(settings: Settings, target: Target) -> list[str]:
    background, ink = card_colours(settings, target)
    if settings.text_colour in (None, ink) or (settings.title_at and not settings.cards):
        return []
    return [
        f"--text-colour {settings.text_colour} would be lost on the {background} cards, so their "
        f"words are {ink}. Give another --text-colour or --colour."
    ]


def tagline(words: str, slot: Slot, settings: Settings, target: Target) -> Text:
    return Text(
        text=words,
        start_frame=slot.start_frame,
        frames=slot.frames,
        box=Box(0.06, 0.25, 0.94, 0.75).within(_stage(target)),
        size=0.085,
        tracking=_tracking(words),
        colour=card_colours(settings, target)[1],
        enter="none",
    )


def title_overlays(
    title: str, mark: Mark | None, slot: Slot, settings: Settings, target: Target
) -> tuple[list[Text], list[Logo]]:
    """The title lands with its accent; the call to action and the logo follow it."""
    stage, (background, colour) = _stage(target), card_colours(settings, target)
    delay = min(round(0.6 * target.fps), slot.frames // 4)
    later = Slot(slot.start_frame + delay, slot.frames - delay)
    is_tall, over_film = target.ratio < 1, settings.title_at is not None
    if over_film:
        colour = settings.text_colour or colour
    below = 0.62 if is_tall and not over_film else 0.72 + 0.04 * over_film

    def text(words: str, when: Slot, box: Box, **style: object) -> Text:
        placed = {"start_frame": when.start_frame, "frames": when.frames, "box": box.within(stage)}
        common = {"text": words, "colour": colour, "leave": "none", "shadow": over_film}
        return Text.model_validate(placed | common | {"tracking": _tracking(words)} | style)

    texts, logos = [], []
    if title.strip() and not over_film:
        box = Box(0.04, 1.02 - below, 0.96, below - 0.02)
        texts.append(text(title, slot, box, size=0.16, enter="none"))
    if settings.cta:
        box = Box(0.1, below, 0.9, below + 0.11)
        texts.append(text(settings.cta, later, box, size=0.06, weight="regular", anchor="top"))
    if mark:
        box = Box(0.35, below + 0.13, 0.65, min(below + 0.25, 1)).within(stage)
        span = {"start_frame": later.start_frame, "frames": later.frames}
        plate = mark.plate_on(None if over_film else background)
        logos.append(Logo(source=mark.source, box=box, plate=plate, leave="none", **span))
    return texts, logos


def _stage(target: Target) -> Box:
    """The safe area, narrowed so that what is centred in it is centred across the frame."""
    safe = target.safe_area
    side = max(safe.left, 1 - safe.right)
    return Box(side, safe.top, 1 - side, safe.bottom)


def _tracking(words: str) -> float:
    return CAPITALS_TRACKING if words.isupper() and len(words) <= MAX_TRACKED_CHARACTERS else 0
