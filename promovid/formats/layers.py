"""What a clip of a plan draws: pictures, texts and shapes.

Boxes are [left, top, right, bottom], as fractions of the frame or of the source.
"""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from promovid.files.validation import Strict
from promovid.geometry import WHOLE, Box
from promovid.values import Colour, File, Seconds, Words

MIN_BOX_SIDE, MAX_BOX_REACH = 0.001, 100
# A twentieth of a pixel in 4K: enough to keep a slow pan smooth, and short enough to read.
BOX_DECIMALS = 5
MAX_SCALE = 20
# A layer is held whole, so its box may lie only this far out, and be this many frames large.
OUTSKIRTS, MAX_BOX_AREA = Box(-3, -3, 4, 4), 16
# Several times the longest video, at the highest rate.
MAX_FRAMES = 1_000_000
# A blur ends after this many of its sigmas; and a shadow within this share of the shorter side.
SHADOW_REACH, MAX_SHADOW_REACH = 3, 0.5
PHOTO_KEYS = (
    *("source_start", "content", "crop", "crop_end", "path"),
    *("backdrop", "fill", "matte", "outline"),
)
LOGO_KEYS = ("align", "anchor", "plate")


def _tidy(box: Box) -> Box:
    if min(box.width, box.height) < MIN_BOX_SIDE or not all(abs(v) < MAX_BOX_REACH for v in box):
        raise ValueError("should be [left, top, right, bottom], as fractions from 0 to 1")
    return Box(*(round(float(edge), BOX_DECIMALS) + 0.0 for edge in box))


def _inside(box: Box) -> Box:
    if not WHOLE.contains(box, slack=0.001):
        raise ValueError("should be fractions from 0 to 1")
    return _tidy(box.intersection(WHOLE))


def _near(box: Box) -> Box:
    if not OUTSKIRTS.contains(box) or box.area > MAX_BOX_AREA:
        raise ValueError(
            f"should be fractions of the frame, from {OUTSKIRTS.left} to {OUTSKIRTS.right}, and "
            f"at most {MAX_BOX_AREA} times its area"
        )
    return box


Region = Annotated[Box, AfterValidator(_tidy), PlainSerializer(list)]
InnerRegion = Annotated[Region, AfterValidator(_inside)]
FrameCount = Annotated[int, Field(ge=1, le=MAX_FRAMES)]
FrameOffset = Annotated[int, Field(ge=-MAX_FRAMES, le=MAX_FRAMES)]
Amount = Annotated[float, Field(ge=-MAX_FRAMES, le=MAX_FRAMES)]
Share = Annotated[float, Field(ge=0, le=1)]
Shift = Annotated[float, Field(ge=-MAX_BOX_REACH, le=MAX_BOX_REACH)]
Easing = Literal["linear", "smooth", "out", "snap", "in", "back"]
Align = Literal["left", "centre", "right"]
Anchor = Literal["top", "middle", "bottom"]
Edge = Literal["left", "top", "right", "bottom"]
Role = Literal[
    "title", "hook", "price", "old_price", "badge", "saving", "code", "small_print", "cta",
    "card", "by", "caption", "text", "speech",
]  # fmt: skip


class Key(Strict):
    """A key frame. Each value moves between the keys that name it, and holds beyond them."""

    frame: Amount
    """From the layer's first frame; or, with `from_end`, from the frame after its last."""
    from_end: bool = False
    x: Shift | None = None
    """How far the layer is from its box, as a fraction of the frame's width."""
    y: Shift | None = None
    scale: Annotated[float, Field(ge=0, le=MAX_SCALE)] | None = None
    """About the middle of what the layer draws."""
    rotation: Amount | None = None
    """Degrees clockwise, about the same point."""
    opacity: Share | None = None
    reveal: Share | None = None
    """How much of it shows, from its edge `reveal_from`; of a line, from its first point."""
    push: Annotated[float, Field(ge=0, le=MAX_SCALE)] | None = None
    """Its scale about the frame's middle, as if a camera moved. No stagger delays it."""
    easing: Easing = "linear"
    """The pace at which the values come to this key."""


class Mask(Strict):
    """The part of a layer's box that shows."""

    form: Literal["rectangle", "ellipse", "arch", "burst"] = "rectangle"
    radius: Share = 0
    """Of the corners, as a fraction of the frame's shorter side."""
    stroke: Annotated[float, Field(gt=0, le=1)] | None = None
    """Leaves only an outline this thick, in the same unit."""

    @model_validator(mode="after")
    def _has_corners(self) -> Self:
        if self.radius and self.form in ("ellipse", "burst"):
            form = "an ellipse" if self.form == "ellipse" else "a burst"
            raise ValueError(f"{form} has no corners to round. Remove 'radius'")
        return self


class Fade(Strict):
    """A layer thins out smoothly, and is gone at an edge of its box, or at the ellipse in it."""

    edge: Edge | Literal["round"]
    depth: Annotated[float, Field(gt=0, le=1)] = 1
    """How far in the thinning reaches, as a fraction of the box or of the ellipse's radius."""


class Shadow(Strict):
    """Lengths are fractions of the frame's shorter side or, for a text, ems."""

    colour: Colour = "#000000"
    opacity: Share = 0.5
    blur: Share = 0.02
    x: Annotated[float, Field(ge=-1, le=1)] = 0
    y: Annotated[float, Field(ge=-1, le=1)] = 0

    def reach(self, sigmas: float) -> float:
        return sigmas * self.blur + max(abs(self.x), abs(self.y))


class BaseLayer(Strict):
    box: Annotated[Region, AfterValidator(_near)] = WHOLE
    """Where in the frame the layer rests. It may reach beyond the frame."""
    start_frame: FrameOffset = 0
    """From the clip's first frame. A layer is seen only during its clip."""
    frames: FrameCount | None = None
    """Null lasts to the clip's end."""
    keys: tuple[Key, ...] = ()
    confined: bool = False
    """Whether `x` and `y` stop where the layer would leave its box."""
    stepped: bool = False
    """Whether `x` and `y` move it by whole pairs of pixels, which keeps small type sharp."""
    floating: bool = False
    """Whether it stays in place, over the clip's transitions, rather than taking part in them."""
    clipped: bool = False
    """Whether it is seen only where it rests, and so slides in from behind its own edge."""
    reveal_from: Edge = "left"
    mask: Mask | None = None
    fades: tuple[Fade, ...] = ()
    shadow: Shadow | None = None
    motion: str | None = None
    """The look's motion by which it enters. Not drawn."""

    @property
    def is_resampled(self) -> bool:
        return any(key.rotation or {key.scale, key.push} - {None, 1} for key in self.keys)

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if isinstance(self, Text):
            return self
        if self.confined and not (isinstance(self, Picture) and self.logo):
            raise ValueError("only a text or a logo has room in its box. Remove 'confined'")
        if self.shadow and self.shadow.reach(SHADOW_REACH) > MAX_SHADOW_REACH:
            raise ValueError("the shadow reaches over half the frame. Lessen its blur or offset")
        return self


class Waypoint(Strict):
    frame: FrameOffset
    """From the clip's first frame."""
    crop: Region


class Picture(BaseLayer):
    """A photo or a video. What lies beneath shows through its transparency."""

    kind: Literal["picture"] = "picture"
    source: File
    source_start: Seconds = 0
    """The time in a video that is on screen at the clip's first frame."""
    content: InnerRegion = WHOLE
    """The part of the source that is picture, without baked-in bars."""
    crop: Region | None = None
    """What fills the box at the start, widened to its shape; null fits the content whole."""
    crop_end: Region | None = None
    """What fills the box at the end; null holds still."""
    path: tuple[Waypoint, ...] = ()
    """Crops that the camera passes through smoothly, on its way from `crop` to `crop_end`."""
    easing: Easing = "smooth"
    backdrop: Colour | None = None
    """The colour under transparency and beyond the content; null is clear."""
    fill: Literal["solid", "blend", "blur"] = "solid"
    """Beyond the content: the backdrop, a studio backdrop carried on, or a blurred copy."""
    matte: File | None = None
    """A grey picture that covers the source, and is white where the source shows."""
    outline: str | None = None
    """The product's outline in a photo, in compact code. Only what lies inside it shows."""
    logo: bool = False
    """Whether it is fitted whole without its empty margins, by `align` and `anchor`."""
    align: Align = "centre"
    anchor: Anchor = "middle"
    plate: Colour | None = None
    """The colour of a rounded plate behind a logo."""

    @model_validator(mode="after")
    def _uses_every_key(self) -> Self:
        for key in PHOTO_KEYS if self.logo else LOGO_KEYS:
            if getattr(self, key) != Picture.model_fields[key].default:
                sort = "is not for a logo" if self.logo else "is only for a logo"
                raise ValueError(f"'{key}' {sort}. Remove it, or change 'logo'")
        return self

    @model_validator(mode="after")
    def _moves_steadily(self) -> Self:
        if self.easing == "back":
            raise ValueError("a camera cannot overshoot its crop. Choose another 'easing'")
        if any(a.frame >= b.frame for a, b in pairwise(self.path)):
            raise ValueError("path: each 'frame' should follow the last")
        return self


class Emphasis(Strict):
    """How a text's last line differs; or its last word, if it has one line of several words."""

    colour: Colour | None = None
    font: File | None = None
    letters: tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=0)]] | None = None
    """The characters, from and until, that have the colour in their place."""


class Stagger(Strict):
    """Each line or word follows the keys on its own, this many frames after the one before."""

    by: Literal["line", "word"] = "line"
    frames: Annotated[float, Field(ge=0, le=1000)]


class Stroke(Strict):
    colour: Colour = "#000000"
    width: Annotated[float, Field(gt=0, le=0.5)] = 0.08
    """Outside the letters, in ems."""


class Text(BaseLayer):
    """Words, wrapped and shrunk to fit the box."""

    kind: Literal["text"] = "text"
    text: Words
    """Drawn as typed."""
    role: Role | None = None
    """The setting or the key of a shot that it shows. Not drawn."""
    font: File | None = None
    """A font file; null is the bundled font."""
    size: Annotated[float, Field(gt=0, le=1)] = 0.07
    """The largest type size, as a fraction of the frame's shorter side."""
    weight: Literal["regular", "bold"] = "bold"
    tracking: Share = 0
    """Extra space between letters, in ems."""
    colour: Colour = "#ffffff"
    align: Align = "centre"
    anchor: Anchor = "middle"
    plate: Colour | None = None
    """The colour of a rounded plate behind the text."""
    plate_radius: Annotated[float, Field(ge=0, le=10)] = 0.45
    """In ems; a large one makes a pill."""
    plate_hugs: bool = False
    """Whether the plate follows each line's width, as an app's own captions do."""
    capitals: bool = False
    leading: Annotated[float, Field(ge=0, le=2)] | None = None
    """Ems from a line's baseline to the top of the next one's capitals, and more where marks
    would touch. With it the text is trimmed to its ink. Null sets lines 1.2 ems apart."""
    most_lines: Annotated[int, Field(ge=1, le=100)] | None = None
    """It shrinks rather than take more lines, as long as it stays above `least_size`."""
    least_size: Share = 0
    stacked: bool = False
    """Whether each line is sized on its own to span the box, as on a poster, up to `size`."""
    tiled: bool = False
    """Whether it is repeated at `size` in staggered rows that fill the box, as a pattern."""
    struck: bool = False
    quoted: bool = False
    """Whether it is set in quotation marks, unless it has its own."""
    sheen: Colour | None = None
    """The colour into which each line's letters shade towards their foot."""
    stroke: Stroke | None = None
    emphasis: Emphasis | None = None
    stagger: Stagger | None = None


class Grade(Strict):
    """How a picture becomes a ground for words."""

    colour: Colour
    """What its lightest part becomes; or its darkest, if this is darker than the ground."""
    blur: Annotated[float, Field(ge=0.002, le=0.3)] = 0.04
    """As a fraction of the shorter side."""
    saturation: Share = 1
    """How much it keeps of the picture's own colour."""
    vignette: Share = 0
    """How far it sinks into the ground towards the corners."""
    push: Share = 0
    """How much it grows through the clip."""


class Wash(Grade):
    """One frame of a video, or a photo, that fills a shape. It is no shot of the clip."""

    source: File
    at: Seconds = 0


class Shape(BaseLayer):
    """The box, or the part of it that the mask or the line leaves, in one colour."""

    kind: Literal["shape"] = "shape"
    colour: Colour
    wash: Wash | None = None
    """A picture that shows faintly in that colour."""
    line: tuple[tuple[Share, Share], ...] = ()
    """Points to join, as fractions of the box."""
    line_width: Annotated[float, Field(gt=0, le=1)] = 0.004
    """As a fraction of the frame's shorter side."""

    @model_validator(mode="after")
    def _has_two_ends(self) -> Self:
        if len(self.line) == 1:
            raise ValueError("a line needs two points or more. Add one to 'line'")
        return self


def _of_a_kind(layer: Any) -> Any:
    if isinstance(layer, dict) and layer.get("kind") not in ("picture", "text", "shape"):
        raise ValueError("needs a 'kind', which is 'picture', 'text' or 'shape'")
    return layer


Layer = Annotated[Picture | Text | Shape, Field(discriminator="kind"), BeforeValidator(_of_a_kind)]
