"""Which patches of the backdrop's colour are gaps in a product, and which are print or shine."""

import cv2
import numpy as np

from promovid.analysis.picture.masks import distance_to, greatest, piece_sums
from promovid.arrays import Flags, Floats
from promovid.media.cutouts import blurred

NOISE_LEVELS = 3.5  # a backdrop's own unevenness. White print that is photographed differs by more.
WALL_LEVELS = 4 * NOISE_LEVELS  # what is paler round a patch is white cloth, with a highlight on it
HAIR_LEVELS = 120  # only dark strands are fine enough to enclose specks of backdrop
# Within this many pixels of its wall a gap has some of the wall's colour.
BLUR_PIXELS = 2
# A gap's wall has this share of its contrast at once. A highlight's fades in.
CRISP_SHARE = 0.6
# A slit is this many cells long, this many times longer than wide, and tapers, unlike a stripe.
SLIT_CELLS, SLIT_RATIO, SLIT_FILL = 2, 5, 0.85
# How many cells inside the outline a gap can lie: a speck, one among hair, and a wide one.
SPECK_DEPTH, HAIR_DEPTH, WIDE_DEPTH = 1.2, 3, 4


class _Patches:
    """The connected pieces of a mask. Each measure has one value a piece, after a spare one."""

    def __init__(self, mask: Flags) -> None:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
        self.mask, self.labels = mask, np.asarray(labels, np.int32)
        self.area = np.asarray(stats[:, cv2.CC_STAT_AREA], np.float32)
        self.length = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
        self.room = distance_to(~mask)
        self.radius = self.most(self.room)
        self.is_wide = self.radius > BLUR_PIXELS + 0.5

    def mean(self, values: Floats | Flags, where: Flags | None = None) -> Floats:
        where = self.mask if where is None else where
        labels, count = self.labels[where], len(self.area)
        sums = np.bincount(labels, values[where], count)
        return np.asarray(sums / np.maximum(np.bincount(labels, minlength=count), 1))

    def most(self, values: Floats) -> Floats:
        found = np.full(len(self.area), -np.inf, np.float32)
        np.maximum.at(found, self.labels[self.mask], values[self.mask])
        return found

    def least(self, values: Floats) -> Floats:
        return -self.most(-values)

    def are_slits(self, cell: float) -> Flags:
        width, length = 2 * self.radius, self.length
        is_long = (length > SLIT_CELLS * cell) & (length > SLIT_RATIO * width)
        return np.asarray(is_long & (self.area < SLIT_FILL * width * length))


def find_gaps(contrast: Floats, blank: Flags, inside: Flags, hair: Flags, cell: float) -> Flags:
    """The `blank` pixels that are backdrop: all outside the outline, and the gaps `inside` it."""
    deep = distance_to(~inside)
    patches = _Patches(blank & (deep > BLUR_PIXELS))
    core = patches.mean(contrast, patches.room > patches.radius[patches.labels] * 0.7)
    level = np.where(patches.is_wide, core, patches.least(blurred(contrast, 0.6)) / 2)
    rim = patches.mask & (patches.room < BLUR_PIXELS)
    near, wall = (patches.mean(greatest(contrast, n * BLUR_PIXELS), rim) for n in (1, 3))
    is_paper, is_slit = (level < NOISE_LEVELS) & (wall > WALL_LEVELS), patches.are_slits(cell)
    cells_in = patches.least(deep) / cell
    is_shallow = cells_in < np.where(patches.is_wide, WIDE_DEPTH, SPECK_DEPTH)
    is_open = patches.least(distance_to(blank & ~patches.mask)) < BLUR_PIXELS
    # Letters and patterns come in crowds, so the patches near each other vote by their area.
    votes = np.select([is_paper & (is_slit | is_open), is_paper & is_shallow], [-1, 0], 1)
    crowds = piece_sums(distance_to(patches.mask) < cell, votes[patches.labels] * patches.mask)
    is_hole = (is_slit | is_shallow & (near > CRISP_SHARE * wall)) & (patches.mean(crowds) <= 0)
    in_hair = (patches.mean(hair) > 0.5) & (cells_in < HAIR_DEPTH) & (wall > HAIR_LEVELS)
    is_nearly = (level < 2 * NOISE_LEVELS) & (wall > WALL_LEVELS)
    is_gap = is_paper & is_hole | is_nearly & (is_open | in_hair)
    is_gap |= patches.most(deep) < 2 * BLUR_PIXELS  # slivers along the outline, and the spare
    return np.asarray(blank & is_gap[patches.labels])
