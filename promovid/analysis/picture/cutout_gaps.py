"""Which patches of the backdrop's colour are gaps in a product, and which are print or shine."""

import cv2
import numpy as np

from promovid.analysis.picture.masks import distance_to, greatest, grown, piece_sums
from promovid.arrays import Flags, Floats, Ints
from promovid.media.cutouts import blurred

NOISE_LEVELS = 3.5  # a backdrop's own unevenness. White print that is photographed differs by more.
# With more than this share of its wall this pale, a patch is a highlight on something white.
MAX_WHITE_SHARE, WHITE_LEVELS = 0.1, 24
HAIR_LEVELS = 120  # only dark strands are fine enough to enclose specks of backdrop
# Within this many pixels of its wall a gap has some of the wall's colour.
BLUR_PIXELS = 2
CORE_SHARE = 0.7  # of its radius: further from its wall, a wide patch has its own colour
# A gap's wall has this share of its contrast at once. A highlight's fades in.
CRISP_SHARE = 0.6
# A slit is this many cells long, this many times longer than wide, and tapers, unlike a stripe.
SLIT_CELLS, SLIT_RATIO, SLIT_FILL = 2, 5, 0.85
# How many cells inside the outline a gap can lie: a speck, a corner that the outline has cut, one
# among hair, and a wide or long one.
SPECK_DEPTH, NOTCH_DEPTH, HAIR_DEPTH, WIDE_DEPTH = 1.2, 1.5, 3, 5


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
        return self._means(self.labels, values, self.mask if where is None else where)

    def most(self, values: Floats) -> Floats:
        found = np.full(len(self.area), -np.inf, np.float32)
        np.maximum.at(found, self.labels[self.mask], values[self.mask])
        return found

    def round_about(self, values: Floats | Flags, pixels: int) -> Floats:
        """The mean over the ring that lies so many pixels outside each piece."""
        owners = greatest(self.labels.astype(np.float32), pixels).astype(np.int32)
        return self._means(owners, values, (owners > 0) & ~grown(self.mask, pixels - 1))

    def _means(self, labels: Ints, values: Floats | Flags, where: Flags) -> Floats:
        sums = np.bincount(labels[where], values[where], len(self.area))
        return np.asarray(sums / np.bincount(labels[where], minlength=len(self.area)).clip(1))

    def least(self, values: Floats) -> Floats:
        return -self.most(-values)

    def are_slits(self, cell: float) -> Flags:
        width, length = 2 * self.radius, self.length
        is_long = (length > SLIT_CELLS * cell) & (length > SLIT_RATIO * width)
        return np.asarray(is_long & (self.area < SLIT_FILL * width * length))


def find_gaps(contrast: Floats, blank: Flags, inside: Flags, hair: Flags, cell: float) -> Flags:
    """The `blank` pixels that are backdrop: all outside the outline, and the gaps `inside` it."""
    deep = distance_to(~inside) / cell
    patches = _Patches(blank & (deep * cell > BLUR_PIXELS))
    core = patches.mean(contrast, patches.room > CORE_SHARE * patches.radius[patches.labels])
    level = np.where(patches.is_wide, core, patches.least(blurred(contrast, 0.6)) / 2)
    is_paper, is_nearly_paper = level < NOISE_LEVELS, level < 2 * NOISE_LEVELS
    rim = patches.mask & (patches.room < BLUR_PIXELS)
    near, wall = (patches.mean(greatest(contrast, n * BLUR_PIXELS), rim) for n in (1, 3))
    white = patches.round_about((contrast < WHITE_LEVELS) & ~blank, BLUR_PIXELS + 1)
    is_crisp = (near > CRISP_SHARE * wall) & (white < MAX_WHITE_SHARE)
    is_open = patches.least(distance_to(blank & ~patches.mask)) < BLUR_PIXELS
    is_notch = is_open & (patches.most(deep) < NOTCH_DEPTH) & (white < 2 * MAX_WHITE_SHARE)
    is_slit, cells_in = patches.are_slits(cell), patches.least(deep)
    is_shallow = cells_in < np.where(patches.is_wide | is_slit, WIDE_DEPTH, SPECK_DEPTH)
    # Letters and patterns come in crowds, so the patches near each other vote by their area.
    is_hole = is_paper & is_crisp & is_shallow
    votes = np.select([is_hole & (is_slit | is_open), is_hole], [-1, 0], 1)
    crowds = piece_sums(distance_to(patches.mask) < cell, votes[patches.labels] * patches.mask)
    in_hair = (patches.mean(hair) > 0.5) & (cells_in < HAIR_DEPTH) & (wall > HAIR_LEVELS)
    is_gap = is_hole & (patches.mean(crowds) <= 0)
    is_gap |= is_paper & is_notch | is_nearly_paper & (is_open & is_crisp | in_hair)
    is_gap[0] = True
    return np.asarray(blank & is_gap[patches.labels])
