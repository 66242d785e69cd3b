"""Whether a picture is technically sound: faults that the image models barely notice."""

from dataclasses import dataclass

import cv2
import numpy as np

from promovid.arrays import Floats, Pixels

TILE_PIXELS = 32
REBLUR_PIXELS = 2.0
# Tiles with less than this share of the strongest tiles' edge energy hold noise, not edges.
EDGE_SHARE = 0.1
# One crisp region is enough, so a shallow depth of field costs nothing.
CRISP_PERCENTILE = 96

# Each curve lists measurements, then their scores; it is linear between them and flat outside.
# The Gaussian sigma of the crispest edges, in pixels. A clean step measures about 0.7; fine lines
# and texture, which any sharp photo has, measure less.
BLUR_CURVE = ((0.3, 0.75, 1.2, 2.0, 4.0), (1.0, 0.83, 0.42, 0.2, 0.0))
# The level of the highlights: a moody still life has some, an underexposed photo has none.
HIGHLIGHT_CURVE = ((20, 100, 170, 235), (0.0, 0.35, 0.9, 1.0))
# The level of the deepest shadows, which a white product may well lack.
SHADOW_CURVE = ((40, 120, 225, 252), (1.0, 0.92, 0.85, 0.0))
# The share of the subject that is burnt out, and that is lost in black.
BURNT_CURVE = ((0.01, 0.1, 0.5), (1.0, 0.7, 0.25))
CRUSHED_CURVE = ((0.1, 0.6, 1.0), (1.0, 0.85, 0.5))
# The side of a square of the same area, in pixels.
SIZE_CURVE = ((50, 300, 700, 1400), (0.0, 0.45, 0.9, 1.0))

EXTREME_SHARE = 0.002  # highlights and shadows must be more than a few stray pixels
CLIPPED_LEVEL = 253
PALE_LEVEL = 245  # a white backdrop, with its compression noise, stays above this
CRUSHED_LEVEL = 8
BAR_EDGE_PIXELS = 3  # resampling smears a bar this far into the picture
# Below this luma a clipped channel is a saturated colour, not overexposure.
BURNT_LUMA = 150
# Red or blue alone also clips in a vivid sky or garment; green, most of the luma, seldom does.
VIVID_WEIGHT = 0.2
MAX_RAGGED_SHARE = 0.08  # small print and lace are ragged too, so this cue alone costs little
# Even the worst fault leaves this much, so that other merits still order faulty pictures.
WORST_FACTOR = 0.1


@dataclass(frozen=True)
class Condition:
    """Each measure runs from 0 (useless) to 1 (sound)."""

    sharpness: float
    exposure: float
    resolution: float

    @property
    def factor(self) -> float:
        """What to multiply aesthetics by."""
        measures = np.array([self.sharpness, self.exposure, self.resolution])
        return float(np.prod(WORST_FACTOR + (1 - WORST_FACTOR) * measures))


def measure_condition(picture: Pixels, *, source_size: tuple[int, int]) -> Condition:
    """Judge an RGB copy, at most about 768 px long, of a file whose true size is `source_size`."""
    luma = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)
    lit = _between_bars(luma.max(axis=1)), _between_bars(luma.max(axis=0))
    picture, luma = picture[lit], luma[lit]
    return Condition(
        sharpness=_score(_blur_pixels(luma), BLUR_CURVE),
        exposure=_exposure(picture, luma),
        resolution=_score((source_size[0] * source_size[1]) ** 0.5, SIZE_CURVE),
    )


def _between_bars(peaks: Pixels) -> slice:
    """The rows or columns inside any black bars, whose crisp edge would hide a blur."""
    lit = np.flatnonzero(peaks > CRUSHED_LEVEL)
    if not TILE_PIXELS <= len(lit) < len(peaks):
        return slice(None)
    return slice(lit[0] + BAR_EDGE_PIXELS, lit[-1] + 1 - BAR_EDGE_PIXELS)


def _score(measurement: float, curve: tuple[tuple[float, ...], ...]) -> float:
    return float(np.interp(measurement, curve[0], curve[1]))


def _blur_pixels(luma: Pixels) -> float:
    """The width of the crispest edges, whatever their contrast.

    The gradient energy of an edge of width s goes as 1 / s, so blurring it again by r divides the
    energy by sqrt(1 + r^2 / s^2), which gives s.
    """
    plane = luma.astype(np.float32)
    before = _edge_energy(plane)
    after = _edge_energy(np.asarray(cv2.GaussianBlur(plane, (0, 0), REBLUR_PIXELS)))
    edged = after > max(EDGE_SHARE * float(np.percentile(after, 99)), 1e-3)
    if not edged.any():
        return np.inf
    ratio = float(np.percentile(before[edged] / after[edged], CRISP_PERCENTILE))
    return float(REBLUR_PIXELS / max(ratio**2 - 1, 1e-6) ** 0.5)


def _edge_energy(plane: Floats) -> Floats:
    """The mean squared gradient around each tile."""
    across, down = (cv2.Sobel(plane, cv2.CV_32F, dx, 1 - dx) for dx in (1, 0))
    tiles = [max(side // TILE_PIXELS, 1) for side in plane.shape[::-1]]
    energy = cv2.resize(across * across + down * down, tiles, interpolation=cv2.INTER_AREA)
    # Pooled with its neighbours, because blurring moves energy over a tile's border.
    return np.asarray(cv2.blur(energy, (2, 2)))


def _exposure(picture: Pixels, luma: Pixels) -> float:
    red, green, blue = picture[::2, ::2].transpose(2, 0, 1)
    brightest = np.maximum(np.maximum(red, green), blue)
    darkest = np.minimum(np.minimum(red, green), blue)
    # Pure white is as likely a backdrop as a fault; burning shows in colours on their way to it.
    subject = darkest < PALE_LEVEL
    clipped = subject & (brightest >= CLIPPED_LEVEL) & (luma[::2, ::2] > BURNT_LUMA)
    burnt = np.where(green[clipped] >= CLIPPED_LEVEL, 1, VIVID_WEIGHT).sum()
    area = max(int(np.count_nonzero(subject)), 1)
    burnt += min(_ragged_white(darkest), MAX_RAGGED_SHARE * area)
    return (
        _score(_level(brightest, 1 - EXTREME_SHARE), HIGHLIGHT_CURVE)
        * _score(_level(darkest, EXTREME_SHARE), SHADOW_CURVE)
        * _score(float(burnt / area), BURNT_CURVE)
        * _score(float(np.count_nonzero(brightest <= CRUSHED_LEVEL) / area), CRUSHED_CURVE)
    )


def _ragged_white(darkest: Pixels) -> int:
    """The pure white pixels in specks and fringes: a burnt texture, not a backdrop."""
    pale = (darkest >= PALE_LEVEL).astype(np.uint8)
    fringes = cv2.morphologyEx(pale, cv2.MORPH_TOPHAT, np.ones((5, 5)))
    return int(np.count_nonzero(darkest[fringes > 0] >= CLIPPED_LEVEL))


def _level(plane: Pixels, share: float) -> int:
    """The level that `share` of the pixels do not exceed."""
    return int(np.searchsorted(np.bincount(plane.ravel()).cumsum(), share * plane.size))
