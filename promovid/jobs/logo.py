"""What a planner needs to know of a logo."""

from pathlib import Path

from promovid.analysis.view import opaque_colour
from promovid.media.stills import read_still
from promovid.planning.promo.words import Mark
from promovid.values import to_hex

# Enough for a mean colour.
PIXELS = 256


def read_mark(logo: Path | None) -> Mark | None:
    if logo is None:
        return None
    still = read_still(logo, longest_side=PIXELS)
    return Mark(logo, None if still.alpha is None else to_hex(opaque_colour(still)))
