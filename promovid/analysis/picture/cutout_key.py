"""Opacity in front of a plain backdrop, where each pixel tells how much of the backdrop it shows.

Pixels cannot tell a shadow from white cloth, so along either the traced matte decides.
"""

import cv2
import numpy as np

from promovid.analysis.picture.cutout_gaps import BLUR_PIXELS, NOISE_LEVELS, find_gaps
from promovid.analysis.picture.cutout_trace import Trace, trace
from promovid.analysis.picture.masks import distance_to, greatest, grown, piece_sums, resized, thick
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import WHOLE, Box
from promovid.media.cutouts import blurred, nearby

# Contrasts with the backdrop, in levels: of a reflection or white cloth; of hair that the backdrop
# shines through; of fair skin; and of the darkest part of a shadow.
PALE_LEVELS, WISP_LEVELS, LIGHT_LEVELS, SHADOW_LEVELS = 30, 55, 75, 120
# JPEG leaves ripples of this share of an edge's contrast, as far as its blocks go.
RIPPLE_SHARE, RIPPLE_PIXELS = 0.05, 8
# A pixel with less of an edge's contrast than the first is clear, and with more than the second
# opaque. Between them the product's own shading passes for coverage.
CLEAR_SHARE, OPAQUE_SHARE = 0.2, 0.75
RIM_PIXELS = BLUR_PIXELS + 1
# A shadow deepens by less than this share of itself within a third of a cell. An edge does not.
SOFT_SHARE = 0.4
GREY_SPREAD = 0.06  # a shadow dims red, green and blue alike, to within this share
# Wisps have less than this share of the contrast of the hair within this many cells.
WISP_SHARE, WISP_CELLS = 0.45, 1.5
# Where hair may be, in the sizes of a head. Below the jaw a wisp cannot be told from a pale strap.
HAIR_REACH, WISP_REACH = Box(-1, -0.5, 2, 3), Box(-1, -0.5, 2, 0.8)
STRIP_CELLS = 3  # anything shorter may be a corner that the outline has cut
MAX_GAIN = 6  # more would make edges of JPEG's noise


def key(
    photo: Pixels, matte: Flags, cell: float, colour: tuple[int, int, int], head: Box | None
) -> Trace:
    """`colour` is the backdrop's."""
    hair, crown = (_zone(head, reach, matte.shape) for reach in (HAIR_REACH, WISP_REACH))
    outside = ~grown(matte, RIPPLE_PIXELS)
    offset = _contrast(photo, np.array(colour, np.float32))
    paper = _carried(photo, outside & (offset <= NOISE_LEVELS + _grain(offset, outside)))
    contrast = _contrast(photo, paper)
    contrast = np.maximum(contrast - _grain(contrast, outside), 0)
    marked = _marked(contrast)
    dim = marked & (contrast < SHADOW_LEVELS)
    dimmed = _greyed(photo, paper, dim)
    soft = dim & (piece_sums(_gentle(contrast, cell), ~marked & ~matte) > 0)
    traced, found = trace(_stretched(photo - paper, contrast, cell), matte, cell, inset=0)
    inside = traced > 0.5
    # Beside a head there is no floor, and what is pale may be a raised hand.
    beyond = marked & ~inside & (~hair | soft & dimmed)
    shade = _shade(contrast, beyond, soft, dimmed, distance_to(inside), cell)
    gaps = find_gaps(contrast, ~marked, inside, hair, cell)
    clear = gaps | shade
    # A cable or a heel stands out from the shadow behind it, not from the clean backdrop.
    own = _contrast(photo, _carried(photo, clear)) if shade.any() else contrast
    alpha = np.minimum(_covered(own, clear, inside, cell), _wisps(contrast, clear, crown, cell))
    unkeyed = _washed_out(contrast, ~marked, gaps) & grown(~inside, RIM_PIXELS)
    pen = blurred((unkeyed | grown(shade, RIM_PIXELS)) & grown(inside, BLUR_PIXELS), 1.5)
    alpha += pen * (traced - alpha)
    return Trace(alpha * (piece_sums(alpha > CLEAR_SHARE / 2, inside) > 0), found)


def _zone(head: Box | None, reach: Box, shape: tuple[int, ...]) -> Flags:
    zone = np.zeros(shape, bool)
    if head:
        left, top, right, bottom = reach.within(head).intersection(WHOLE).pixels(*shape[::-1])
        zone[top:bottom, left:right] = True
    return zone


def _grain(contrast: Floats, outside: Flags) -> float:
    """About the most by which the bare backdrop differs from its model."""
    return 2 * float(np.median(contrast[outside][::16])) if outside.any() else 0


def _carried(photo: Pixels, known: Flags) -> Floats:
    """A backdrop is smooth, so a quarter of the size is enough."""
    shape = tuple(side // 4 + 1 for side in known.shape)
    whole = resized(known, shape) > 0.99
    return resized(nearby(resized(photo, shape), whole.astype(np.float32)), known.shape)


def _contrast(photo: Pixels, backdrop: Floats) -> Floats:
    """In levels. Colour counts for half, as JPEG keeps it less well than brightness."""
    change = photo - backdrop
    red, green, blue = cv2.split(np.abs(change))
    brightness = np.abs(cv2.cvtColor(change, cv2.COLOR_RGB2GRAY))
    return np.asarray(np.maximum(brightness, np.maximum(np.maximum(red, green), blue) / 2))


def _stretched(change: Floats, contrast: Floats, cell: float) -> Pixels:
    """A picture in which white on white has a clear edge, but a shadow beside a colour has none."""
    strongest = cv2.blur(greatest(contrast, round(cell)), (round(cell),) * 2)
    gain = np.clip(SHADOW_LEVELS / (strongest + 1), 0.7, MAX_GAIN)
    return np.asarray(np.clip(190 + gain[..., None] * change, 0, 255), np.uint8)


def _marked(contrast: Floats) -> Flags:
    """What is not of the backdrop's colour."""
    floor = NOISE_LEVELS + RIPPLE_SHARE * greatest(contrast, RIPPLE_PIXELS)
    fringe = contrast < CLEAR_SHARE / 2 * greatest(contrast, BLUR_PIXELS)
    return np.asarray((blurred(contrast, 0.7) > floor) & ~fringe)


def _gentle(contrast: Floats, cell: float) -> Flags:
    """Where there is no edge."""
    reach = max(round(cell / 6), BLUR_PIXELS)
    smooth = blurred(contrast, reach / 3)
    high, low = greatest(smooth, reach), -greatest(-smooth, reach)
    return np.asarray(high - low < np.minimum(1.5 * NOISE_LEVELS + SOFT_SHARE * high, PALE_LEVELS))


def _greyed(photo: Pixels, paper: Floats, among: Flags) -> Flags:
    """The pixels that have the backdrop's hue."""
    red, green, blue = (photo[among] / np.maximum(paper[among], 1)).T
    greyed = among.copy()
    greyed[among] = np.maximum(abs(red - green), abs(blue - green)) < GREY_SPREAD
    return greyed


def _shade(
    contrast: Floats, beyond: Flags, soft: Flags, dimmed: Flags, away: Floats, cell: float
) -> Flags:
    """What lies `beyond` the outline, but for the thin, sharp parts that a matte cannot hold."""
    shade = beyond & (soft | (contrast < PALE_LEVELS)) | thick(beyond, round(cell))
    shade = piece_sums(shade, thick(shade, BLUR_PIXELS) & (soft | (away > cell))) > 0
    # A pale strip along the outline would come out in dashes.
    strip = thick(beyond & dimmed & (contrast < LIGHT_LEVELS) & (away < cell), 1)
    shade |= piece_sums(strip, strip) > STRIP_CELLS * cell * RIM_PIXELS
    # A shadow is steep where the product meets the floor.
    contact = beyond & dimmed & (distance_to(shade) < cell) & (away < 1.5 * cell)
    return np.asarray(shade | contact)


def _washed_out(contrast: Floats, blank: Flags, gaps: Flags) -> Flags:
    """Where the product is too like the backdrop for its pixels to give a smooth edge."""
    is_pale = greatest(contrast, RIM_PIXELS + 1) < PALE_LEVELS
    return is_pale & grown(gaps, 2 * RIM_PIXELS) | thick(blank & ~gaps, BLUR_PIXELS)


def _covered(contrast: Floats, clear: Flags, inside: Flags, cell: float) -> Floats:
    """Along the rim, each pixel's contrast as a share of the product's beside it."""
    core = distance_to(clear | ~inside)
    solid = np.maximum(core - BLUR_PIXELS, distance_to(clear) - max(cell / 2, RIM_PIXELS))
    # A strand that is finer than a pixel never has its full colour, but a thicker one nearby does.
    strands = OPAQUE_SHARE * greatest(contrast, 2 * BLUR_PIXELS) * (core < RIM_PIXELS)
    full = np.maximum(np.maximum(greatest(contrast, BLUR_PIXELS), strands), NOISE_LEVELS)
    share = (contrast / full - CLEAR_SHARE) / (OPAQUE_SHARE - CLEAR_SHARE)
    return np.asarray(np.clip(np.maximum(share * ~clear, solid), 0, 1))


def _wisps(contrast: Floats, clear: Flags, hair: Flags, cell: float) -> Floats | float:
    """The most that is opaque: loose hair is pale from the backdrop, well inside its outline."""
    if not hair.any():
        return 1
    smooth, away = blurred(contrast, 1.5), distance_to(clear) / cell
    dense = np.clip(WISP_SHARE * greatest(smooth, round(WISP_CELLS * cell)), 1, WISP_LEVELS)
    light = thick((contrast < LIGHT_LEVELS) & ~clear, RIM_PIXELS)
    # Skin and collars are light too, but broad.
    broad = piece_sums(light, (away > WISP_CELLS) & thick(light, round(cell / 2))) > 0
    thin = hair & (smooth < dense) & ~clear & ~grown(broad, 2 * RIM_PIXELS) & (away < WISP_CELLS)
    wisps = grown(piece_sums(thin, grown(clear, 1)) > 0, 1)
    return np.where(wisps, np.clip((contrast / dense - CLEAR_SHARE) / (1 - CLEAR_SHARE), 0, 1), 1)
