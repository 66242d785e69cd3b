"""A look: type, colour, motion and scenes, as data. Lengths are shares of the shorter side."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from promovid.errors import InputError, did_you_mean
from promovid.files.documents import read_yaml
from promovid.files.names import find_path
from promovid.files.validation import Strict, validated
from promovid.formats.dressings import Dressing
from promovid.formats.layers import (
    MAX_SCALE,
    Anchor,
    Easing,
    Edge,
    InnerRegion,
    Role,
    Shadow,
    Share,
)
from promovid.formats.layouts import Hues, Join, Layout, Moves, Scheme, Tone
from promovid.formats.scoring import Scoring
from promovid.formats.settings import Kind, Many, Move
from promovid.formats.storyboard import CLAIM, SceneName
from promovid.geometry import Box
from promovid.values import PRESETS, Colour, File

LOOKS, PLAIN = PRESETS / "looks", "plain"
# The style of captions.
SPEECH: Final = "speech"

MIN_ROW_SIDE = 0.02


def _roomy(box: Box) -> Box:
    if min(box.width, box.height) < MIN_ROW_SIDE:
        raise ValueError(f"should be at least {MIN_ROW_SIDE} wide and high")
    return box


RowBox = Annotated[InnerRegion, AfterValidator(_roomy)]
Shown = Literal["logo", Role]
Extent = Annotated[float, Field(ge=0.005, le=1)]
Pause = Annotated[float, Field(ge=0, le=5)]


class Motion(Strict):
    """Where a layer comes from as it enters, or goes to as it leaves, drifts or beats."""

    seconds: Annotated[Pause, Field(gt=0)] = 0.35
    easing: Easing = "linear"
    x: Annotated[float, Field(ge=-4, le=4)] | None = None
    y: Annotated[float, Field(ge=-4, le=4)] | None = None
    scale: Annotated[float, Field(ge=0, le=MAX_SCALE)] | None = None
    rotation: Annotated[float, Field(ge=-3600, le=3600)] | None = None
    opacity: Share | None = None
    reveal: Edge | None = None
    """The edge from which it is uncovered."""
    clipped: bool = False
    """Whether words come from behind their own edge. `x` and `y` are then in ems."""
    shake: Annotated[float, Field(ge=0, le=0.1)] = 0
    """How far it is jolted as it lands. Not for scenes with layouts."""


class Style(Moves):
    size: Extent
    """Of the type, or a logo's height."""
    font: File | None = None
    """The setting `font` wins over it."""
    weight: Literal["regular", "bold"] = "bold"
    capitals_tracking: Share = 0
    """Ems between the letters of a short text that is all capitals."""
    button: bool = False
    on_picture: Literal["plate", "shadow"] = "plate"
    """What sets the words off where they do not stand on one colour."""
    leave: str | None = None

    # The rest is for scenes with layouts or a dressing.
    least: Extent | None = None
    """The size below which it shrinks only as a last resort. By default the look's least."""
    lines: Annotated[int, Field(ge=1, le=20)] = 3
    leading: Annotated[float, Field(ge=0, le=2)] = 0.3
    capitals: bool = False
    stacked: bool = False
    struck: bool = False
    paint: Literal["ink", "emphasis"] = "ink"
    """Of the words; or, for `emphasis`, of a button's plate."""
    two_tone: bool = False
    """Whether the last line or word has the scheme's emphasis."""
    emphasis_font: File | None = None
    plate_radius: Annotated[float, Field(ge=0, le=10)] = 0.45
    plate_hugs: bool = False
    outlined: bool = False
    """Whether a line runs round it, as round a voucher."""
    stagger: Literal["line", "word"] | None = None
    sticker: Literal["ellipse", "burst"] | None = None
    """A short text stands on this form beside the product, if there is room."""
    tilt: Annotated[float, Field(ge=-45, le=45)] = 0
    glow: Shadow | None = None
    """A shadow of any colour, in ems."""
    sheen: Colour | None = None
    """With a dressing: the colour into which letters shade towards their foot."""


class SceneRow(Strict):
    """Rows without a box are stacked in one block, which is kept clear of the product."""

    shows: Shown
    otherwise: Many[Shown] = ()
    """What it shows if it has nothing of its own, and which no other row then shows."""
    optional: bool = False
    """Whether the first or the last shot leaves it out, rather than show a small product."""
    joins: Many[Shown] = ()
    """It shares a line with the row before, if that shows one of these and both fit."""
    style: str | None = None
    """By default the style named like what it shows."""
    quoted: bool = False
    """Whether its words are set in quotation marks, unless they have their own."""
    box: RowBox | None = None
    """As fractions of the safe area."""
    tall_box: RowBox | None = None
    anchor: Anchor = "middle"
    delay: Pause = 0


class Scene(Strict):
    picture: Literal["subject", "detail", "whole"] = "subject"
    camera: Move | None = None
    """By default the next of the setting `moves`."""
    easing: Easing = "smooth"
    calm: bool = False
    """Whether its words stand on one colour, and never over a photo's scenery."""
    rows: tuple[SceneRow, ...] = ()
    running: tuple[SceneRow, ...] = ()
    """Rows for a shot that has no words, as a page has a running head. It needs layouts."""
    points: bool = False
    """Whether a line leads from its words to the shot's focus. It needs layouts."""
    layouts: Many[str] = ()
    """To choose among, the best liked first. Without any, the picture itself is the ground."""
    dressing: str | None = None
    """For a trailer's scene: what stands behind its rows, and how much room they have."""
    push: Annotated[float, Field(ge=0, le=0.5)] = 0
    """How much its words grow through the shot. Not with layouts."""

    @model_validator(mode="after")
    def _has_no_idle_box(self) -> Self:
        has_box = any(row.box or row.tall_box for row in self.rows)
        if self.dressing and has_box:
            raise ValueError(
                "a dressing places the rows itself. Remove 'box', or give 'dressing: null'"
            )
        if self.layouts and has_box:
            raise ValueError(
                "layouts place the rows themselves. Remove 'box', or give 'layouts: []'"
            )
        return self


class Spacing(Strict):
    gap: Share
    least_size: Extent
    logo_width: Extent
    square_scale: Extent
    """A square frame has less room for words than a tall one."""
    stagger: Pause
    gutter: Annotated[float, Field(ge=0, le=0.1)]


class Tint(Strict):
    """Of the product's or the brand's hue."""

    lightness: Share
    saturation: Share


class Colours(Strict):
    dark: Colour
    light: Colour
    gutter: Colour
    mark: Colour
    """Of the word that is being said, in a caption."""
    card: Colour
    card_without_black: Colour
    """For platforms that refuse a black last frame."""
    panel: Tint
    neutral_panel: Tint
    behind_light: Tint
    behind_dark: Tint


class Look(Strict):
    description: str = ""
    job: Kind | None = None
    """The one that it was designed for. The other has the plain look's scenes."""
    colours: Colours
    spacing: Spacing
    shadow: Shadow
    transition_seconds: Annotated[float, Field(gt=0, le=2)]
    dip_seconds: Annotated[float, Field(ge=0, le=1)]
    """A trailer sinks to black for this long at the end of an act."""
    transitions: tuple[Join, ...] = ()
    """Taken in turn. Without any, the setting `transition` joins topics."""
    hues: Hues = Hues()
    tones: dict[str, Tone] = Field(default={})
    schemes: dict[str, Scheme] = Field(default={})
    motions: dict[str, Motion]
    styles: dict[str, Style]
    layouts: dict[str, Layout] = Field(default={})
    dressings: dict[str, Dressing] = Field(default={})
    scenes: dict[Kind, dict[SceneName, Scene]]
    sound: Scoring

    @property
    def restages(self) -> bool:
        """Whether a photo looks new when it comes back in another shot."""
        return bool(self.scenes["promo"][CLAIM].layouts)

    def named(self) -> dict[str, list[str]]:
        """The names by which its parts refer to styles, motions, layouts and the like."""
        layouts, styles = self.layouts.values(), self.styles.values()
        scenes = [scene for own in self.scenes.values() for scene in own.values()]
        rows = (row for scene in scenes for row in (*scene.rows, *scene.running))
        swaps = (name for layout in layouts for pair in layout.styles.items() for name in pair)
        movers: list[Moves] = [*styles, *layouts, *(d for one in layouts for d in one.decor)]
        moves = [name for mover in movers for name in (mover.enter, mover.drift, mover.beat)]
        for one in self.dressings.values():
            moves += [one.beat, *(name for lit in one.lights for name in (lit.enter, lit.drift))]
        paints = (
            (s.ground, s.ink, s.emphasis, s.plate, s.flood, *s.shape) for s in self.schemes.values()
        )
        return {
            "style": [*(row.style or row.shows for row in rows), *swaps, SPEECH],
            "motion": [name for name in (*moves, *(style.leave for style in styles)) if name],
            "layout": [name for scene in scenes for name in scene.layouts],
            "dressing": [scene.dressing for scene in scenes if scene.dressing],
            "scheme": [name for layout in layouts for name in layout.schemes],
            "tone": [name for own in paints for name in own if name],
        }

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for kind, names in self.named().items():
            known = getattr(self, f"{kind}s")
            for name in names:
                if name not in known:
                    raise ValueError(f"has no {kind} '{name}'. {did_you_mean(name, known)}")
        events: dict[str, tuple[Collection[str], Collection[str]]] = {
            "effect": (self.sound.used, self.sound.effects),
            "motion": (self.sound.motions, self.motions),
            "scene": (self.sound.scenes, [name for own in self.scenes.values() for name in own]),
            "transition": (self.sound.transitions, get_args(Join.model_fields["kind"].annotation)),
        }
        for kind, (used, known) in events.items():
            if unknown := next((name for name in used if name not in known), None):
                raise ValueError(
                    f"sound: has no {kind} '{unknown}'. {did_you_mean(unknown, known)}"
                )
        if any(scene.layouts for scene in self.scenes["trailer"].values()):
            raise ValueError("layouts are for a promo's scenes. Remove them from the trailer's")
        if any(scene.dressing for scene in self.scenes["promo"].values()):
            raise ValueError("a dressing is for a trailer's scenes. Remove it from the promo's")
        return self


def builtin_looks() -> dict[str, Path]:
    return {path.stem: path for path in sorted(LOOKS.glob("*.yaml"))}


def find_look(choice: Path | str, folder: Path = Path()) -> Path:
    """A bundled look by its name, or else a file relative to `folder`."""
    known, name = builtin_looks(), str(choice)
    if name.strip().lower() in known:
        return known[name.strip().lower()]
    if (path := find_path(folder, name)).is_file():
        return path
    if Path(name).suffix:
        raise InputError(f"{folder / name}: no such look file. Check the path.")
    raise InputError(f"there is no look '{name}'. {did_you_mean(name, known)}")


def load_look(choice: Path | str) -> tuple[Look, list[Path]]:
    """The look, and the files that it was read from. Every look extends `plain` in the end."""
    path = find_look(choice)
    return _bundled(path) if path.parent == LOOKS else _load(path, [])


@cache
def _bundled(path: Path) -> tuple[Look, list[Path]]:
    return _load(path, [])


def _load(path: Path, children: list[Path]) -> tuple[Look, list[Path]]:
    if any(path.samefile(child) for child in children):
        raise InputError(f"{children[-1]}: extends {path.name}, which leads back to it.")
    values = read_yaml(path, has_words=False)
    base, files = {}, list[Path]()
    if path != find_look(PLAIN):
        try:
            parent = find_look(str(values.pop("extends", None) or PLAIN), path.parent)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        look, files = _load(parent, [*children, path])
        base = look.model_dump(mode="json", context=path.parent)
    if base:
        _check_changed_layouts(values.get("layouts"), base["layouts"], path)
    look = validated(Look, _merged(base, values), origin=path, context=path.parent)
    for kind, used in look.named().items() if base else ():
        inherited = base[f"{kind}s"]
        for name in sorted(getattr(look, f"{kind}s").keys() - {*used, *inherited}):
            hint = did_you_mean(name, inherited) if inherited else "Use it, or check 'extends'."
            raise InputError(f"{path}: nothing uses the {kind} '{name}'. {hint}")
    return look, [*files, path]


def _check_changed_layouts(given: Any, inherited: dict[str, Any], path: Path) -> None:
    """A misspelt name would otherwise be a new layout that lacks its keys."""
    for name, own in given.items() if isinstance(given, dict) else ():
        if name not in inherited and isinstance(own, dict) and "picture" not in own:
            hint = did_you_mean(name, inherited)
            raise InputError(f"{path}: there is no layout '{name}' to change. {hint}")


def _merged(base: Any, later: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(later, dict):
        return later
    known = {re.sub(r"[ _-]", "", key): key for key in base}  # "End_Card" is the "end card"
    later = {known.get(re.sub(r"[ _-]", "", key.lower()), key): v for key, v in later.items()}
    return base | {key: _merged(base.get(key), value) for key, value in later.items()}
