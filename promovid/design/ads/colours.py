"""A look's tones for one product and brand, worked out in OKLCH."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.swatches import TO_CONES, TO_OKLAB, Swatch, oklab
from promovid.design.palette import Paints, contrast
from promovid.formats.layouts import Tone
from promovid.formats.look import Look
from promovid.formats.settings import PromoSettings
from promovid.values import to_hex, to_rgb

# WCAG's 4.5 for words, with some to lose in encoding. A plate need only be seen.
WORDS_CONTRAST, PLATE_CONTRAST = 4.8, 1.15
# A colour that must move further than this to be read goes from dark to light instead, or back.
MAX_NUDGE, LIGHTEST, DARKEST = 0.14, 0.98, 0.2
GREY_CHROMA, MIN_CHROMA, MIN_HUE_GAP = 0.01, 0.03, 45
# A product is lost on a colour that is this near, in OKLab, to this share of it.
NEAR, LOST_SHARE = 0.12, 0.25
# A change of hue parts two colours more than the same step in lightness.
AXIS_WEIGHTS = (1, 1.5, 1.5)
# A dark yellow is olive and a dull one khaki, so they take warmer hues. Nobody asked for lime.
OLIVE_BELOW, KHAKI_BELOW = 0.82, 0.08
YELLOWS, LIMES, AMBER, SAND, BUTTER = (72, 122), (100, 135), 60, 80, 95
DARK_BELOW, TINT_LIGHTNESS, TINT_CHROMA = 0.68, 0.9, 0.06
DARK_PRODUCT, GLOW_LEAD = 0.45, 0.24
TANS, TAN_CHROMA, TAN_WEIGHT = (35, 90), 0.125, 0.35
FROM_OKLAB, FROM_CONES = np.linalg.inv(TO_OKLAB), np.linalg.inv(TO_CONES)


class Lch(NamedTuple):
    lightness: float
    chroma: float
    hue: float


def scheme_paints(
    look: Look, settings: PromoSettings, photos: Sequence[Sequence[Swatch]]
) -> dict[str, list[Paints]]:
    """Each scheme with each of its shapes. The first of the `photos` counts twice for the hues."""
    hues = _hues(look, settings, own_hues([*chain(*photos[:1], *photos)]))
    tones = {
        name: (tone.brand and getattr(settings, tone.brand)) or _toned(tone, hues[tone.hue])
        for name, tone in look.tones.items()
    }
    return {
        name: [
            Paints(
                tones[scheme.ground],
                settings.text_colour or tones[scheme.ink],
                tones[scheme.emphasis],
                tones[scheme.plate],
                tones[shape],
            )
            for shape in scheme.shape
        ]
        for name, scheme in look.schemes.items()
    }


def _toned(tone: Tone, hue: float) -> str:
    rise = tone.vivid * max(_purest_lightness(round(hue)) - tone.lightness, 0) if tone.vivid else 0
    return tone.colour or _colour(Lch(tone.lightness + rise, tone.chroma, hue))


def own_hues(swatches: Sequence[Swatch]) -> list[float]:
    """The most telling first: a small vivid part tells more than a large dull one."""
    colours = ((_lch(to_hex(rgb)), share) for rgb, share in swatches)
    found = [(c.hue, _telling(c, share)) for c, share in colours if c.chroma >= MIN_CHROMA]

    def support(pair: tuple[float, float]) -> tuple[float, float]:
        return sum(own for hue, own in found if _gap(hue, pair[0]) < MIN_HUE_GAP / 2), pair[1]

    return [hue for hue, _ in sorted(found, key=support, reverse=True)]


def _telling(colour: Lch, share: float) -> float:
    """Tan is the colour of skin, wood and leather trim, which go with any product."""
    is_tan = TANS[0] < colour.hue < TANS[1] and colour.chroma < TAN_CHROMA
    return colour.chroma * math.sqrt(share) * (TAN_WEIGHT if is_tan else 1)


@lru_cache(maxsize=1024)
def readable(colour: str, grounds: tuple[str, ...], least: float = WORDS_CONTRAST) -> str:
    """The colour, or the nearest of its hue that stands out from all the grounds."""

    def worst(candidate: str) -> float:
        return min(contrast(candidate, ground) for ground in grounds)

    own = _lch(colour)
    extreme = max("#000000", "#ffffff", key=worst)
    step, end = (0.02, LIGHTEST) if extreme == "#ffffff" else (-0.02, DARKEST)
    levels = [*(own.lightness + step * np.arange(1, MAX_NUDGE / abs(step))), end]
    tried = (_colour(own._replace(lightness=level)) for level in levels)
    if worst(colour) >= least:
        return colour
    return next((candidate for candidate in tried if worst(candidate) >= least), extreme)


def loses(colour: str, swatches: Sequence[Swatch]) -> bool:
    """Whether the product would sink into the colour."""
    if not swatches:
        return False
    points = oklab(np.array([to_rgb(colour), *(rgb for rgb, _ in swatches)], np.uint8))
    near = np.linalg.norm((points[1:] - points[0]) * AXIS_WEIGHTS, axis=1) < NEAR
    return bool(near @ np.array([share for _, share in swatches]) > LOST_SHARE)


def behind(colour: str, swatches: Sequence[Swatch]) -> str:
    """The colour, or the nearest of its hue on which the product stands out."""
    own = _lch(colour)
    own = own._replace(chroma=max(own.chroma, TINT_CHROMA * (own.chroma > GREY_CHROMA)))
    steps = (sign * step for step in np.arange(0.04, 0.4, 0.04) for sign in (1, -1))
    levels = (own.lightness + step for step in steps if 0.12 <= own.lightness + step <= LIGHTEST)
    tried = (_colour(own._replace(lightness=level)) for level in levels)
    return next((c for c in chain([colour], tried) if not loses(c, swatches)), colour)


def tint_for(swatches: Sequence[Swatch], like: str, all_colours: Sequence[Sequence[Swatch]]) -> str:
    """In place of a light colour, a pastel of the hue that sets one colourway apart."""
    others = [own for own in all_colours if own is not swatches]
    apart = [
        (rgb, share) for rgb, share in swatches if not all(loses(to_hex(rgb), o) for o in others)
    ]
    hues, base = own_hues(apart or swatches), _lch(like)
    if not hues or base.lightness < DARK_BELOW:  # dark tints are muddy
        return behind(like, swatches)
    return behind(_colour(Lch(max(base.lightness, TINT_LIGHTNESS), TINT_CHROMA, hues[0])), swatches)


def glowing(colour: str, swatches: Sequence[Swatch]) -> str:
    """A glow is dimmer by the product's edge, so a dark product needs a brighter one."""
    own, shares = _lch(colour), [share for _, share in swatches] or [1]
    levels = [_lch(to_hex(rgb)).lightness for rgb, _ in swatches] or [1]
    level = float(np.average(levels, weights=shares))
    is_dim = level < DARK_PRODUCT and own.lightness < level + GLOW_LEAD
    return _colour(own._replace(lightness=level + GLOW_LEAD)) if is_dim else colour


def mixed(under: str, over: str, opacity: float) -> str:
    return to_hex(np.array(to_rgb(under)) * (1 - opacity) + np.array(to_rgb(over)) * opacity)


def _hues(look: Look, settings: PromoSettings, own: Sequence[float]) -> dict[str, float]:
    """A brand of one colour gets no second hue that it did not ask for."""
    brand, accent = (
        own_hues([(to_rgb(colour), 1)] if colour else [])
        for colour in (settings.colour, settings.accent)
    )
    first = [*brand, *accent, *own, look.hues.first][0]
    others = [hue for hue in own if _gap(hue, first) >= MIN_HUE_GAP]
    second = [*others, first + look.hues.turn][0] % 360
    second = BUTTER if look.hues.turn and LIMES[0] < second < LIMES[1] else second
    return {"first": first, "second": [*accent, *brand, second][0]}


def _gap(hue: float, other: float) -> float:
    return abs((hue - other + 180) % 360 - 180)


def _lch(colour: str) -> Lch:
    lightness, a, b = oklab(np.array(to_rgb(colour), np.uint8)).tolist()
    return Lch(lightness, math.hypot(a, b), math.degrees(math.atan2(b, a)) % 360)


def _colour(wanted: Lch) -> str:
    hue = wanted.hue
    if YELLOWS[0] < hue < YELLOWS[1]:
        is_khaki = wanted.chroma < KHAKI_BELOW
        hue = AMBER if wanted.lightness < OLIVE_BELOW else min(hue, SAND) if is_khaki else hue
    return _in_gamut(wanted._replace(hue=hue))


def _in_gamut(wanted: Lch) -> str:
    """With as much of its chroma as sRGB can show."""
    chromas = np.linspace(wanted.chroma, 0, 32)
    angle = math.radians(wanted.hue)
    lightness = np.full_like(chromas, min(max(wanted.lightness, 0), 1))
    lab = np.column_stack([lightness, chromas * math.cos(angle), chromas * math.sin(angle)])
    linear = (lab @ FROM_OKLAB.T) ** 3 @ FROM_CONES.T
    best = linear[(np.abs(linear - 0.5) <= 0.501).all(axis=1).argmax()].clip(0, 1)
    return to_hex(
        255 * np.where(best <= 0.0031308, 12.92 * best, 1.055 * best ** (1 / 2.4) - 0.055)
    )


@lru_cache(maxsize=16)
def _purest_lightness(hue: int) -> float:
    tried = (_lch(_in_gamut(Lch(level, 0.33, hue))) for level in np.arange(0.45, 0.96, 0.05))
    return max(tried, key=lambda colour: colour.chroma).lightness
