"""Colours for panels, plates and words: the brand's where given, else taken from the product."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import WHITE
from promovid.formats.settings import Settings
from promovid.values import to_hex, to_rgb

DARK, LIGHT = "#16171a", "#ffffff"
# WCAG's least contrast for large text. A colour that the user chose is kept down to the second.
READABLE, VISIBLE = 3.0, 1.8
# White looks better than black on a mid colour, even where black has more contrast.
LIGHT_FROM = 3.6
# Lightness and saturation for the product's hue.
PANEL, NEUTRAL_PANEL = (0.17, 0.4), (0.17, 0.12)
BEHIND_LIGHT, BEHIND_DARK = (0.66, 0.3), (0.95, 0.2)
MIDDLE_SHARE = 0.7  # of the product's box, whose corners are background
HUE_BINS = 18
# A product with less colour than this (saturation times value, on average) is neutral.
MIN_COLOURFULNESS = 0.04
NEUTRAL_HUE = 0.6
# Skin, wood and cardboard are round every product, and orange makes a muddy brown panel.
SKIN_BINS, SKIN_WEIGHT = slice(0, 3), 0.25


@dataclass(frozen=True)
class Palette:
    accent: str
    """Panels and plates."""
    cutout_backdrop: str
    text: str | None
    is_branded: bool

    def ink(self, ground: str) -> str:
        """The colour for words on a ground."""
        if self.text and contrast(self.text, ground) >= VISIBLE:
            return self.text
        if self.is_branded and contrast(self.accent, ground) >= READABLE:
            return self.accent
        return readable_on(ground)

    def button(self, ground: str) -> str:
        return self.accent if contrast(self.accent, ground) >= VISIBLE else readable_on(ground)


def choose_palette(
    items: Sequence[Item], hero: Item, subject: Subject, settings: Settings
) -> Palette:
    hue, colourfulness = _main_hue(hero, subject)
    is_colourful = colourfulness >= MIN_COLOURFULNESS
    hue = hue if is_colourful else NEUTRAL_HUE
    accent = settings.colour or _hls(hue, *(PANEL if is_colourful else NEUTRAL_PANEL))
    cutouts = [item.features.backdrop for item in items if item.features.is_cutout]
    is_light = any(backdrop and backdrop.colour != WHITE for backdrop in cutouts)
    tint = colorsys.rgb_to_hls(*(channel / 255 for channel in to_rgb(accent)))[0]
    backdrop = _hls(tint, *(BEHIND_LIGHT if is_light else BEHIND_DARK))
    return Palette(
        accent, settings.backdrop or backdrop, settings.text_colour, bool(settings.colour)
    )


def readable_on(ground: str) -> str:
    return LIGHT if contrast(LIGHT, ground) >= LIGHT_FROM else DARK


def contrast(one: str, other: str) -> float:
    """The WCAG contrast ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    levels = np.array(to_rgb(colour)) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return float(linear @ (0.2126, 0.7152, 0.0722))


def _hls(hue: float, lightness: float, saturation: float) -> str:
    return to_hex(255 * np.array(colorsys.hls_to_rgb(hue, lightness, saturation)))


def _main_hue(item: Item, subject: Subject) -> tuple[float, float]:
    thumbnail = item.features.thumbnail
    middle = subject.box.relative_to(item.features.content).scaled(MIDDLE_SHARE)
    left, top, right, bottom = (max(edge, 0) for edge in middle.pixels(*thumbnail.shape[:2]))
    hsv = cv2.cvtColor(thumbnail, cv2.COLOR_RGB2HSV_FULL)[top : bottom + 1, left : right + 1] / 256
    weights = hsv[..., 1] * hsv[..., 2]
    mass = np.histogram(hsv[..., 0], HUE_BINS, (0, 1), weights=weights)[0] / max(weights.size, 1)
    mass[SKIN_BINS] *= SKIN_WEIGHT
    return (int(mass.argmax()) + 0.5) / HUE_BINS, float(mass.sum())
