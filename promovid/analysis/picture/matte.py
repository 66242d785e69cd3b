"""The one answer to where the product is in a picture, and whether it can be cut out by it."""

from dataclasses import dataclass

import numpy as np

from promovid.analysis.picture.backdrop import mask_box, padded
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import Box

UNCLEAR = "its outline is unclear, or part of it is hidden"
UNSURE = "it cannot be told from what lies round it"
INCOMPLETE = "a part of it would be lost"
MERGED = "a reflection or a shadow merges with it"

MARGIN = 0.005  # of the picture, round a matte's box


@dataclass(frozen=True)
class Matte:
    alpha: Pixels  # over a picture's content
    doubt: str | None = None
    missed: Box | None = None  # where there may be more of the product, which a crop must keep

    @classmethod
    def of(cls, cover: Floats | Flags, doubt: str | None = None) -> Matte:
        return cls(np.rint(cover * 255).astype(np.uint8), doubt)

    @property
    def mask(self) -> Flags:
        return self.alpha > 127

    @property
    def box(self) -> Box:
        own = mask_box(self.alpha > self.alpha.max() // 8)
        return padded(own.union(self.missed or own), MARGIN)
