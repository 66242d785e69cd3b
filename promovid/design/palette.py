"""Colours for panels, plates and words: the brand's where given, else taken from the product."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import WHITE
from promovid.formats.look import Colours, Tint
from promovid.formats.settings import PromoSettings, Settings
from promovid.planning.target import Target
from promovid.values import to_hex, to_rgb

# WCAG's least contrast for large text. A colour that the user chose is kept down to the second.
READABLE, VISIBLE = 3.0, 1.8
# White looks better than black on a mid colour, even where black has more contrast.
LIGHT_FROM = 3.6
MIDDLE_SHARE = 0.7  # of the product's box, whose corners are background
HUE_BINS = 18
# A product with less colour than this (saturation times value, on average) is neutral.
MIN_COLOURFULNESS = 0.04
NEUTRAL_HUE = 0.6
# Skin, wood and cardboard are round every product, and orange makes a muddy brown panel.
SKIN_BINS, SKIN_WEIGHT = slice(0, 3), 0.25


# For each logo, the dark and the light colour along its outline, if it has transparency.
LogoInks = Mapping[Path, tuple[str, ...]]


class Paints(NamedTuple):
    """The colours of one of a look's schemes."""

    ground: str
    ink: str
    emphasis: str
    plate: str
    shape: str
    flood: str


@dataclass(frozen=True)
class Palette:
    colours: Colours
    accent: str
    """Panels, plates and cards."""
    text: str | None
    logo_inks: LogoInks
    is_branded: bool = False
    cutout_backdrop: str | None = None

    def ink(self, ground: str) -> str:
        """The colour for words on a ground."""
        if self.text and contrast(self.text, ground) >= VISIBLE:
            return self.text
        if self.is_branded and contrast(self.accent, ground) >= READABLE:
            return self.accent
        return self._readable_on(ground)

    def button(self, ground: str) -> str:
        return (
            self.accent if contrast(self.accent, ground) >= VISIBLE else self._readable_on(ground)
        )

    def logo_plate(self, logo: Path, ground: str | None) -> str | None:
        """The colour to put behind a logo where a part would be lost. None is a picture."""
        inks = self.logo_inks[logo]

        def visibility(colour: str) -> float:
            return min(contrast(ink, colour) for ink in inks)

        if not inks or (ground and visibility(ground) >= VISIBLE):
            return None
        plate = max(self.colours.light, self.colours.dark, key=visibility)
        return None if ground and visibility(ground) >= visibility(plate) else plate

    def _readable_on(self, ground: str) -> str:
        light, dark = self.colours.light, self.colours.dark
        is_light = contrast(light, ground) >= min(LIGHT_FROM, contrast(dark, ground))
        return light if is_light else dark


def product_palette(
    subjects: Mapping[Item, Subject],
    hero: Item | None,
    settings: PromoSettings,
    colours: Colours,
    inks: LogoInks,
) -> Palette:
    hue, colourfulness = _main_hue(hero, subjects[hero]) if hero else (0, 0)
    is_colourful = colourfulness >= MIN_COLOURFULNESS
    own = (
        _tinted(hue, colours.panel) if is_colourful else _tinted(NEUTRAL_HUE, colours.neutral_panel)
    )
    accent = settings.colour or own
    cutouts = [item.features.backdrop for item in subjects if item.features.is_cutout]
    is_light = any(backdrop and backdrop.colour != WHITE for backdrop in cutouts)
    tint = colorsys.rgb_to_hls(*(channel / 255 for channel in to_rgb(accent)))[0]
    backdrop = settings.backdrop or _tinted(
        tint, colours.behind_light if is_light else colours.behind_dark
    )
    return Palette(colours, accent, settings.text_colour, inks, bool(settings.colour), backdrop)


def film_palette(settings: Settings, target: Target, colours: Colours, inks: LogoInks) -> Palette:
    bans_black = target.platform and target.platform.bars_banned
    card = settings.colour or (colours.card_without_black if bans_black else colours.card)
    return Palette(colours, card, settings.text_colour, inks)


def contrast(one: str, other: str) -> float:
    """The WCAG contrast ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    levels = np.array(to_rgb(colour)) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return float(linear @ (0.2126, 0.7152, 0.0722))


def _tinted(hue: float, tint: Tint) -> str:
    return to_hex(255 * np.array(colorsys.hls_to_rgb(hue, tint.lightness, tint.saturation)))


def _main_hue(item: Item, subject: Subject) -> tuple[float, float]:
    thumbnail = item.features.thumbnail
    middle = subject.box.relative_to(item.features.content).scaled(MIDDLE_SHARE)
    left, top, right, bottom = (max(edge, 0) for edge in middle.pixels(*thumbnail.shape[:2]))
    hsv = cv2.cvtColor(thumbnail, cv2.COLOR_RGB2HSV_FULL)[top : bottom + 1, left : right + 1] / 256
    weights = hsv[..., 1] * hsv[..., 2]
    mass = np.histogram(hsv[..., 0], HUE_BINS, (0, 1), weights=weights)[0] / max(weights.size, 1)
    mass[SKIN_BINS] *= SKIN_WEIGHT
    return (int(mass.argmax()) + 0.5) / HUE_BINS, float(mass.sum())
