"""Which of the look's scenes each shot is, and so which words it carries. Nothing is invented."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from promovid.cue import Cue
from promovid.errors import did_you_mean
from promovid.formats import storyboard
from promovid.formats.look import Look, Scene, SceneRow, Shown, Style
from promovid.formats.settings import Kind
from promovid.formats.storyboard import Shot
from promovid.planning.rhythm.pacing import reading_seconds
from promovid.span import Span

# What the settings give a scene to show: words, or a logo.
Brand = Mapping[Shown, str | Path | None]
OFFER_ROLES = ("old_price", "badge", "saving", "code")
TITLES = (storyboard.TITLE, storyboard.OWN_TITLE)
# A trailer's title leaves these to the slate, if there is one.
SLATE_ROLES = ("cta", "logo")


class Wording(NamedTuple):
    """A row of a scene, with what it shows."""

    row: SceneRow
    style: Style
    content: str | Path


class Speech(NamedTuple):
    """A sentence of a synthetic voice."""

    text: str
    seconds: float
    pace: float
    words: tuple[Cue, ...]


@dataclass(frozen=True, eq=False)
class Booking:
    """A shot on its way to being a clip."""

    shot: Shot
    scene_name: str
    scene: Scene
    wordings: tuple[Wording, ...]
    running: tuple[Wording, ...] = ()
    """What it shows if it has no wordings. These take no time to read."""
    scenery: Shot | None = None
    """For a trailer's card: the shot of the film that may show faintly behind it."""
    speech: tuple[Speech, ...] = ()
    voiced: Span | None = None
    """When that starts, and when the next may, in seconds from the shot's start."""
    wanted_start: float | None = None
    """The time in the video at which a recording comes to it."""
    start_frame: int = 0
    frames: int = 0
    source_start: float = 0
    beats: tuple[int, ...] = (0,)
    """The frames of the beats within the clip, from its first frame, which counts as one."""
    strong_beats: tuple[int, ...] = ()
    """Those that are the first or the third of a bar."""

    @property
    def end_frame(self) -> int:
        return self.start_frame + self.frames

    @property
    def speech_seconds(self) -> Span:
        """When its voice or its line starts and ends, from its own start."""
        return self.voiced or self.shot.line_seconds

    @property
    def is_title(self) -> bool:
        return self.scene_name in TITLES

    @property
    def block(self) -> list[Wording]:
        """The wordings that have no box of their own."""
        return [wording for wording in self.wordings if not wording.row.box]

    @property
    def reading_seconds(self) -> float:
        return reading_seconds(e.content for e in self.wordings if isinstance(e.content, str))


def book(shots: Sequence[Shot], kind: Kind, look: Look, brand: Brand) -> list[Booking]:
    scenes, bookings = look.scenes[kind], []
    ends = _ends(shots) if kind == "promo" else {}
    has_slate = any(shot.scene == storyboard.SLATE for shot in shots)
    for number, shot in enumerate(shots):
        _check_attribution(shot)
        name = _own_scene(shot, kind)
        if name not in scenes:
            raise shot.error(f"a {kind} has no scene '{name}'. {did_you_mean(name, scenes)}")
        scene = scenes[name]
        if has_slate and name in TITLES:
            scene = scene.changed(rows=tuple(r for r in scene.rows if r.shows not in SLATE_ROLES))
        if number in ends:  # a close-up or a grid at an end is still one
            own_keys = {"picture": scene.picture} if shot.scene else {}
            name, end = ends[number], scenes[ends[number]]
            several = (
                {"layouts": (*scene.layouts, *end.layouts)} if shot.beside and end.layouts else {}
            )
            scene = end.changed(**own_keys, **several)
        own, running = (
            tuple(_wordings(shot, rows, look, brand)) for rows in (scene.rows, scene.running)
        )
        bookings.append(Booking(shot, name, scene, own, running))
    return _with_early_offer(bookings, look, brand) if kind == "promo" else _with_scenery(bookings)


def unshown(bookings: Sequence[Booking], brand: Brand) -> list[str]:
    shown = {wording.row.shows for booking in bookings for wording in booking.wordings}
    return [
        f"The {role} is not shown, since no shot has a scene with a place for it."
        for role, content in brand.items()
        if _shows(content) and role not in (*shown, "saving")
    ]


def _with_early_offer(bookings: list[Booking], look: Look, brand: Brand) -> list[Booking]:
    """If only the last shot would tell of an offer, the first says its heart too."""
    early = {wording.row.shows for booking in bookings[:-1] for wording in booking.wordings}
    if len(bookings) < 2 or not early.isdisjoint(OFFER_ROLES):
        return bookings
    first, heart = bookings[0], {"old_price", "price"} if brand.get("old_price") else {"code"}
    offer = _wordings(first.shot, look.scenes["promo"][storyboard.OFFER].rows, look, brand)
    told = (wording for wording in offer if wording.row.shows in heart)
    return [replace(first, wordings=(*first.wordings, *told)), *bookings[1:]]


def _with_scenery(bookings: list[Booking]) -> list[Booking]:
    """A card foreshadows the next shot. The title and the slate go back to where the film began."""
    shots = {n: b.shot for n, b in enumerate(bookings) if b.shot.source and not b.is_title}

    def scenery(number: int, booking: Booking) -> Shot | None:
        is_closing = booking.is_title or booking.scene_name == storyboard.SLATE
        later = [shot for n, shot in shots.items() if n > number and not is_closing]
        return next(iter(later or shots.values()), None)

    return [
        b if b.shot.source else replace(b, scenery=scenery(n, b)) for n, b in enumerate(bookings)
    ]


def _check_attribution(shot: Shot) -> None:
    if shot.by and not _shows(shot.card):
        raise shot.error(
            "by: names the source of a quote, and needs the quote's words as 'card', as in "
            "{card: A triumph, by: The Herald}. For words on a picture, use 'text'."
        )


def _own_scene(shot: Shot, kind: Kind) -> str:
    if shot.by and not shot.scene and kind == "trailer":
        return storyboard.QUOTE
    if shot.scene == storyboard.TITLE and shot.source and kind == "trailer":
        return storyboard.OWN_TITLE
    usual = storyboard.CLAIM if kind == "promo" else storyboard.FILM
    return shot.scene or (
        usual if shot.source else storyboard.LOGO if shot.logo else storyboard.CARD
    )


def _ends(shots: Sequence[Shot]) -> dict[int, str]:
    """However a promo is reordered, it opens on its hook and closes on its end card."""
    firsts = [number for number, shot in enumerate(shots) if shot.source]
    lasts = [number for number, shot in enumerate(shots) if not shot.logo]
    ends: dict[int, str] = {}
    for numbers, name in ((firsts[:1], storyboard.HOOK), (lasts[-1:], storyboard.END_CARD)):
        if all(shot.scene != name for shot in shots):
            free = (
                None,
                storyboard.DETAIL,
                storyboard.CALLOUT,
                storyboard.COLOURWAYS,
                storyboard.GRID,
            )
            ends |= {number: name for number in numbers if shots[number].scene in free}
    return ends


def _wordings(shot: Shot, rows: Sequence[SceneRow], look: Look, brand: Brand) -> Iterator[Wording]:
    """A shot's own words always show, after the scene's rows if it has none for them."""
    stated: dict[Shown, Sequence[str | Path | None]] = {
        "logo": [shot.logo],
        "card": [shot.card],
        "by": [shot.by],
        "text": shot.text,
        "caption": [shot.caption],
    }
    own = {
        role: given for role, contents in stated.items() if (given := [*filter(_shows, contents)])
    }
    rows = _said_once(
        [_filled(row, {*own, *filter(lambda r: _shows(brand[r]), brand)}) for row in rows], brand
    )
    placed = {row.shows for row in rows}
    for row in (*rows, *(SceneRow(shows=role) for role in own if role not in placed)):
        contents = own.get(row.shows) or [brand.get(row.shows)]
        if row.box and len(contents) > 1:
            contents = ["\n".join(map(str, contents))]
        style = look.styles[row.style or row.shows]
        yield from (
            Wording(row, style, content) for content in contents if content and _shows(content)
        )


def _said_once(rows: Sequence[SceneRow], brand: Brand) -> list[SceneRow]:
    """The first row that may borrow words has them, and no other row repeats them."""
    borrowers = [row for row in rows if row.otherwise and brand.get(row.shows)]
    owners = {brand[row.shows]: row for row in reversed(borrowers)}
    return [row for row in rows if owners.get(brand.get(row.shows), row) is row]


def _filled(row: SceneRow, given: Collection[Shown]) -> SceneRow:
    """The row as it is, or showing in its own style the first thing that there is to show."""
    role = next((role for role in (row.shows, *row.otherwise) if role in given), row.shows)
    borrowing = {"shows": role, "style": row.style or row.shows}
    return row if role == row.shows else row.model_copy(update=borrowing)


def _shows(content: str | Path | None) -> bool:
    return bool(content and str(content).strip())
