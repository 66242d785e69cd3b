"""The part of a look that makes a trailer's words a designed card: its ground and its lights."""

from typing import Annotated, Literal

from pydantic import Field

from promovid.files.validation import Strict
from promovid.formats.layers import Grade, Share
from promovid.values import Colour

Length = Annotated[float, Field(ge=0.001, le=2.5)]


class Light(Strict):
    """A rule, a flare or a flash, behind the words."""

    at: Literal["above", "below", "between", "frame"]
    """Above or below the first row; below it only if another follows; or over the whole frame."""
    width: Length = 0.1
    height: Length = 0.004
    soft: bool = False
    """Whether it thins out from its middle."""
    colour: Colour | None = None
    """By default the look's `mark`."""
    opacity: Share = 1
    enter: str | None = None
    drift: str | None = None


class Dressing(Strict):
    """Rows are stacked in the middle of a card, or at the foot of a picture."""

    wash: Grade | None = None
    """How a frame of the film becomes a card's ground."""
    lights: tuple[Light, ...] = ()
    width: Annotated[float, Field(ge=0.2, le=4)] = 1.6
    """The most that the rows may span."""
    height: Annotated[float, Field(ge=0.1, le=1)] = 0.8
    """The share of the safe area's height that they may take."""
    gap: Annotated[float, Field(ge=0, le=0.5)] = 0.07
    beat: str | None = None
    """A motion whose `scale` kicks the words as one on each beat."""
