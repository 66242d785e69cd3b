"""The parts of a look that make a shot an ad: tones, schemes, layouts and their decor."""

from typing import Annotated, Literal

from pydantic import Field

from promovid.files.validation import Strict
from promovid.formats.layers import Align, Edge, Mask, Shadow, Share
from promovid.formats.settings import Many
from promovid.values import Colour

Paint = Literal["ground", "ink", "emphasis", "plate", "shape", "flood"]
Edges = Annotated[Many[Edge], Field(min_length=1)]


class Tone(Strict):
    """A colour in OKLCH, whose hue is the brand's or the product's. Or one `colour`; if it has a
    `chroma` too, only until the brand's colour is given.
    """

    colour: Colour | None = None
    hue: Literal["first", "second", "cool"] = "first"
    """`cool` is the first of the two that is not brown when it is dark, or else grey."""
    lightness: Share = 0.5
    chroma: Annotated[float, Field(ge=0, le=0.4)] = 0
    vivid: Share = 0
    """How far the lightness rises to that at which the hue is purest: a dark yellow is mud."""
    brand: Literal["colour", "accent"] | None = None
    """The setting that replaces it, if that is given."""
    brand_lightness: tuple[Share, Share] = (0, 1)
    """That setting replaces it only within this range: a pale brand makes no dark ground."""
    warmth: Share = 0
    """How far a red or a yellow moves towards the hue of paper and clay."""


class Hues(Strict):
    """Degrees in OKLCH."""

    first: float = 60
    """For a product with no colour of its own."""
    turn: float = 150
    """From the first to the second, for a product of one colour."""


class Scheme(Strict):
    """The tones of one shot, by name."""

    ground: str
    ink: str
    emphasis: str
    plate: str
    shape: Annotated[Many[str], Field(min_length=1)]
    """The first on which the product stands out."""
    flood: str | None = None
    """A second ground, on which the same words can be read. By default the ground."""


class Moves(Strict):
    """Motions, by name: as it comes in, all through the shot, and on each strong beat."""

    enter: str | None = None
    drift: str | None = None
    beat: str | None = None


class Decor(Moves):
    """Something behind the picture."""

    form: Literal["disc", "ring", "burst", "arch", "card", "glow", "pattern", "flood"]
    paint: Paint = "shape"
    size: Annotated[float, Field(ge=0.05, le=4)] = 1
    """As a multiple of the picture's; or, for a pattern of the title, of its type."""
    opacity: Share = 1
    cued: bool = False
    """Whether it enters on the first strong beat, even in the first shot."""


class Places(Strict):
    """The sides on which words may stand, for each shape of frame."""

    tall: Edges = ("top",)
    square: Edges = ("top", "left")
    wide: Edges = ("left",)


class Layout(Moves):
    """Words take the room that they need on one side, and the picture takes the rest."""

    picture: Literal["cutout", "window", "bleed", "full", "grid", "lineup", "swap"]
    schemes: Annotated[Many[str], Field(min_length=1)]
    words: Places = Places()
    align: Align | None = None
    """By default words are centred above or below a picture, and flush left beside one."""
    styles: dict[str, str] = Field(default={})
    """Styles that it uses in place of the rows' own."""
    decor: tuple[Decor, ...] = ()
    mask: Mask | None = None
    shadow: Shadow | None = None
    margin: Annotated[float, Field(ge=0, le=0.25)] = 0.04
    """Round the picture, and between those of a grid."""
    fill: Annotated[float, Field(ge=0.3, le=1)] = 1
    """The share of its room that a cut-out takes."""
    melt: Annotated[float, Field(ge=0, le=0.5)] = 0
    """How far a picture that bleeds fades into the ground under the words."""
    tilt: Annotated[float, Field(ge=-45, le=45)] = 0
    """Degrees, for a cut-out that nobody wears."""
    overlap: bool = False
    """Whether a cut-out may stand a little in front of the last line of words."""
    wear: Share = 1
    """How soon it tires: at 0 it may serve shot after shot."""
    punch: Share = 0
    """The share of a camera's move that it makes in steps, on strong beats."""
    offset: Annotated[float, Field(ge=0, le=0.5)] = 0
    """The share by which a grid's pictures step aside in turn, as in a collage."""


class Join(Strict):
    """One of a look's transitions. A band or a ring has the colour `paint` of the next shot."""

    kind: Literal["cut", "dissolve", "slide", "whip", "zoom", "wipe", "iris"]
    towards: Edge = "left"
    paint: Paint | None = None
