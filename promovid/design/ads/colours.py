"""A look's tones for one product and brand, worked out in OKLCH."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from promovid.analysis.picture.swatches import TO_CONES, TO_OKLAB, Swatch, oklab
from promovid.design.palette import Paints, contrast
from promovid.formats.layouts import Tone
from promovid.formats.look import Look
from promovid.formats.settings import PromoSettings
from promovid.values import to_hex, to_rgb

# WCAG's 4.5, with some to lose in encoding.
WORDS_CONTRAST = 5.0
# A colour that must move further than this to be read goes from dark to light instead, or back.
MAX_NUDGE, LIGHTEST, DARKEST = 0.14, 0.98, 0.2
GREY_CHROMA, MIN_CHROMA, MIN_HUE_GAP = 0.01, 0.03, 45
# A product is lost on a colour that is this near, in OKLab, to this share of it.
NEAR, LOST_SHARE = 0.12, 0.25
# It also sinks into a colour of its own hue, unless that is much lighter or darker.
AKIN_CHROMA, AKIN_HUES, AKIN_LIGHTNESS = 0.06, 30, 0.3
# A change of hue parts two colours more than the same step in lightness.
AXIS_WEIGHTS = (1, 1.5, 1.5)
# A dark yellow is olive and a dull one khaki, so they take warmer hues. Nobody asked for lime.
OLIVE_BELOW, KHAKI_BELOW = 0.82, 0.08
YELLOWS, LIMES, AMBER, SAND, BUTTER = (72, 122), (100, 135), 60, 80, 95
# Greens and cyans glare at a chroma that suits the other hues.
NEONS, NEON_CHROMA = (135, 225), 0.095
MUD_BELOW = 0.82  # the lightness under which a warm tint is cardboard
CLAY, WARM_REACH = 65, 80
MAIN_SWATCHES = 3
DARK_BELOW, TINT_LIGHTNESS, TINT_CHROMA = 0.68, 0.92, 0.06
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
    tones = {name: _toned(tone, hues[tone.hue], settings) for name, tone in look.tones.items()}
    return {
        name: [
            Paints(
                tones[scheme.ground],
                settings.text_colour or tones[scheme.ink],
                tones[scheme.emphasis],
                tones[scheme.plate],
                tones[shape],
                tones[scheme.flood or scheme.ground],
            )
            for shape in scheme.shape
        ]
        for name, scheme in look.schemes.items()
    }


def _toned(tone: Tone, hue: float | None, settings: PromoSettings) -> str:
    """`hue` is None for a brand that is black, white or grey."""
    given: str | None = tone.brand and getattr(settings, tone.brand)
    if (
        given
        and tone.brand_lightness[0] <= round(_lch(given).lightness, 3) <= tone.brand_lightness[1]
    ):
        return given
    if tone.colour and not (settings.colour and tone.chroma):
        return tone.colour
    if hue is None:
        return _colour(Lch(tone.lightness, 0, 0))
    if _gap(hue, CLAY) < WARM_REACH:
        hue = (hue + tone.warmth * ((CLAY - hue + 180) % 360 - 180)) % 360
    rise = tone.vivid * max(_purest_lightness(round(hue)) - tone.lightness, 0) if tone.vivid else 0
    if NEONS[0] < hue < NEONS[1]:
        return _colour(Lch(tone.lightness + rise / 2, min(tone.chroma, NEON_CHROMA), hue))
    return _colour(Lch(tone.lightness + rise, tone.chroma, hue))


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
def readable(colour: str, grounds: tuple[str, ...]) -> str:
    """The colour, or the nearest of its hue that stands out from all the grounds."""

    def worst(candidate: str) -> float:
        return min(contrast(candidate, ground) for ground in grounds)

    own = _lch(colour)
    extreme = max("#000000", "#ffffff", key=worst)
    step, end = (0.02, LIGHTEST) if extreme == "#ffffff" else (-0.02, DARKEST)
    levels = [*(own.lightness + step * np.arange(1, MAX_NUDGE / abs(step))), end]
    tried = (_colour(own._replace(lightness=level)) for level in levels)
    return next((c for c in chain([colour], tried) if worst(c) >= WORDS_CONTRAST), extreme)


def distance(one: str, other: str) -> float:
    first, second = oklab(np.array([to_rgb(one), to_rgb(other)], np.uint8))
    return float(np.linalg.norm((first - second) * AXIS_WEIGHTS))


def loses(colour: str, swatches: Sequence[Swatch]) -> bool:
    """Whether the product would sink into the colour."""
    return sum(share for rgb, share in swatches if _is_near(colour, to_hex(rgb))) > LOST_SHARE


@lru_cache(maxsize=4096)
def _is_near(ground: str, dye: str) -> bool:
    one, other = _lch(ground), _lch(dye)
    is_akin = min(one.chroma, other.chroma) > AKIN_CHROMA and _gap(one.hue, other.hue) < AKIN_HUES
    is_level = abs(one.lightness - other.lightness) < AKIN_LIGHTNESS
    return (is_akin and is_level) or distance(ground, dye) < NEAR


def behind(colour: str, swatches: Sequence[Swatch]) -> str:
    """The colour, or the nearest of its hue on which the product stands out."""
    own = _lch(colour)
    own = own._replace(chroma=max(own.chroma, TINT_CHROMA * (own.chroma > GREY_CHROMA)))
    steps = (sign * step for step in np.arange(0.04, 0.7, 0.04) for sign in (1, -1))
    levels = (own.lightness + step for step in steps if 0.12 <= own.lightness + step <= LIGHTEST)
    shades = [own._replace(lightness=level) for level in levels]
    if _is_warm(own.hue):  # in the dark it would be brown, so it gives up its hue
        pale = [shade for shade in shades if shade.lightness >= MUD_BELOW]
        shades = [*pale, *(Lch(level, GREY_CHROMA, own.hue) for level in (LIGHTEST, DARKEST))]
    tried = map(_colour, shades)
    return next((c for c in chain([colour], tried) if not loses(c, swatches)), colour)


def dyes(colourways: Sequence[Sequence[Swatch]]) -> list[str]:
    """For each, the colour that sets it apart from the others."""

    def apart(swatch: Swatch, own: Sequence[Swatch]) -> float:
        others = (other for other in colourways if other and other is not own)
        gaps = [
            min(distance(to_hex(swatch[0]), to_hex(rgb)) for rgb, _ in o[:MAIN_SWATCHES])
            for o in others
        ]
        return swatch[1] * (sum(gaps) + 0.01)

    return [
        to_hex(max(own, key=partial(apart, own=own))[0]) if own else "#ffffff" for own in colourways
    ]


def tints_for(colourways: Sequence[Sequence[Swatch]], like: str) -> list[str]:
    """A pastel of each one's dye; or one colour for all, if `like` is dark or a pastel fails."""
    own = [_lch(dye) for dye in dyes(colourways)]
    tints = [_colour(Lch(TINT_LIGHTNESS, min(dye.chroma, TINT_CHROMA), dye.hue)) for dye in own]
    if _lch(like).lightness < DARK_BELOW or any(map(loses, tints, colourways)):
        return [behind(like, max(colourways, key=partial(loses, like)))] * len(tints)
    return tints


def glowing(colour: str, swatches: Sequence[Swatch]) -> str:
    """A glow is dimmer by the product's edge, so a dark product needs a brighter one."""
    own, shares = _lch(colour), [share for _, share in swatches] or [1]
    levels = [_lch(to_hex(rgb)).lightness for rgb, _ in swatches] or [1]
    level = float(np.average(levels, weights=shares))
    is_dim = level < DARK_PRODUCT and own.lightness < level + GLOW_LEAD
    return _colour(own._replace(lightness=level + GLOW_LEAD)) if is_dim else colour


def mixed(under: str, over: str, opacity: float) -> str:
    return to_hex(np.array(to_rgb(under)) * (1 - opacity) + np.array(to_rgb(over)) * opacity)


def _hues(look: Look, settings: PromoSettings, own: Sequence[float]) -> dict[str, float | None]:
    """A brand gets no hue that it did not ask for."""
    brand, accent = (
        [None if _lch(colour).chroma < GREY_CHROMA else _lch(colour).hue] if colour else []
        for colour in (settings.colour, settings.accent)
    )
    first = [*own, look.hues.first][0]
    others = [hue for hue in own if _gap(hue, first) >= MIN_HUE_GAP]
    second = [*others, first + look.hues.turn][0] % 360
    second = BUTTER if look.hues.turn and LIMES[0] < second < LIMES[1] else second
    hues = {"first": [*brand, first][0], "second": [*accent, *brand, second][0]}
    cool = (hue for hue in hues.values() if hue is None or not _is_warm(hue))
    return hues | {"cool": next(cool, None)}


def _is_warm(hue: float) -> bool:
    return TANS[0] < hue < YELLOWS[1]


def _gap(hue: float, other: float) -> float:
    return abs((hue - other + 180) % 360 - 180)


@lru_cache(maxsize=4096)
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
    tried = (_lch(_in_gamut(Lch(level, 0.33, hue))) for level in np.arange(0.46, 0.97, 0.02))
    return max(tried, key=lambda colour: colour.chroma).lightness
