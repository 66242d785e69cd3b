"""What each patch of a photo shows, as vectors that can be compared with a text's.

SigLIP pools its patches by attention. Sending each through the head alone keeps its place, as
MaskCLIP (Zhou et al. 2022) does for CLIP.
"""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from promovid.analysis.cache import cached
from promovid.analysis.picture.items import Item
from promovid.analysis.picture.perception import squash, unit
from promovid.analysis.picture.sample import WHITE
from promovid.arrays import Floats
from promovid.files.digest import file_key
from promovid.geometry import Box
from promovid.media.stills import Still, read_still
from promovid.models import infer
from promovid.models.registry import SIGLIP, SIGLIP_HEAD

VERSION = (1, SIGLIP.version, SIGLIP_HEAD.version)
GRID = 14
# A crop of a fifth of the photo still fills the tower's input.
DECODED_PIXELS = 1120
# The photos that are searched for one product's parts. Each may be cropped several times.
MAX_SEARCHED = 6


@dataclass(frozen=True)
class PatchMeanings:
    meaning: Floats  # (768,) of unit length, for the whole crop
    each: Floats  # (14, 14, 768) float16, each of unit length


def read_patches(photo: Item, crop: Box) -> PatchMeanings:
    key, backdrop = file_key(photo.source), photo.features.backdrop
    colour = backdrop.colour if backdrop else WHITE

    def read() -> PatchMeanings:
        picture = _decoded(photo.source, key).on(colour)
        left, top, right, bottom = crop.pixels(*picture.shape[1::-1])
        pixels = squash(picture[top : max(bottom, top + 1), left : max(right, left + 1)])
        pooled, values = infer(SIGLIP, pixels=pixels)
        each = unit(infer(SIGLIP_HEAD, values=values)[0]).reshape(GRID, GRID, -1)
        return PatchMeanings(unit(pooled[0, 0]), each.astype(np.float16))

    return cached(PatchMeanings, (key, crop, colour, VERSION), read)


@lru_cache(MAX_SEARCHED)
def _decoded(path: Path, key: str) -> Still:
    return read_still(path, longest_side=DECODED_PIXELS)
