"""What design needs to know of a logo."""

from pathlib import Path

import cv2
import numpy as np

from promovid.analysis.picture.sample import SOLID_ALPHA
from promovid.media.stills import read_still
from promovid.values import to_hex

PIXELS = 384
# Only the outline meets the ground. A colour on less of it than this share may be lost.
MIN_INK_SHARE = 0.15


def logo_inks(logo: Path) -> tuple[str, ...]:
    """The dark and the light colour along its outline, if it has transparency."""
    still = read_still(logo, longest_side=PIXELS)
    if still.alpha is None:
        return ()
    solid = (still.alpha >= min(SOLID_ALPHA, int(still.alpha.max()))).astype(np.uint8)
    outline = still.rgb[solid > cv2.erode(solid, np.ones((5, 5)), borderValue=0)]
    by_level = outline[np.argsort(cv2.cvtColor(outline[None], cv2.COLOR_RGB2GRAY)[0])]
    rank = int(MIN_INK_SHARE * len(by_level))
    return tuple(to_hex(by_level[at].tolist()) for at in (rank, -1 - rank))
