"""A card's colours. The look's own give way to the user's, and the wash gives way to the words."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from promovid.design.ads.colours import WORDS_CONTRAST, mixed, readable
from promovid.design.palette import Palette, contrast
from promovid.formats.layers import Grade, Shadow

BLACK, WHITE = "#000000", "#ffffff"
# Under words on a picture. It leaves white words their contrast even on a white sky.
SCRIM_OPACITY = 0.62
# On the user's own colour, a wash goes at most this far towards black or white.
OWN_COLOUR_WASH = 0.35
# It goes away from the words' colour, unless the ground has less contrast than this with that end.
MIN_WASH_ROOM = 1.6


@dataclass(frozen=True)
class CardInks:
    palette: Palette
    ground: str | None
    """None under a picture."""
    wanted: Grade | None

    @property
    def has_own_ground(self) -> bool:
        colours = self.palette.colours
        return self.ground not in (None, colours.card, colours.card_without_black)

    @property
    def is_as_designed(self) -> bool:
        """Whether the look's accents suit, as they may not beside a colour that the user chose."""
        return not (self.has_own_ground or self.palette.text)

    @cached_property
    def ink(self) -> str:
        palette = self.palette
        if not self.ground:
            return readable(palette.text or palette.colours.light, self._grounds_of_scrim)
        ink = palette.ink(self.ground)
        return ink if palette.text else readable(ink, (self.ground,))

    @cached_property
    def wash(self) -> Grade | None:
        """As strong as it can be without taking contrast that the words need."""
        if not (self.wanted and (ground := self.ground)):
            return None
        wanted = self.wanted
        if self.has_own_ground:
            away = max(BLACK, WHITE, key=lambda end: contrast(end, self.ink))
            has_room = contrast(away, ground) >= MIN_WASH_ROOM
            end = away if has_room else WHITE if away == BLACK else BLACK
            wanted = wanted.changed(colour=mixed(ground, end, OWN_COLOUR_WASH), saturation=0)
        least = min(WORDS_CONTRAST, contrast(self.ink, ground))
        tried = (mixed(ground, wanted.colour, share) for share in np.linspace(1, 0, 11).tolist())
        return wanted.changed(colour=next(c for c in tried if contrast(self.ink, c) >= least))

    def accent(self, colour: str | None = None) -> str:
        """For words: the colour or else the look's mark, made readable."""
        if not self.is_as_designed:
            return self.ink
        return readable(colour or self.palette.colours.mark, self._grounds)

    def light(self, colour: str | None) -> str:
        return (colour or self.palette.colours.mark) if self.is_as_designed else self.ink

    def glow(self, shadow: Shadow) -> Shadow:
        """Among the user's colours it is unseen, but keeps its room so that no line moves."""
        return shadow if self.is_as_designed else shadow.changed(opacity=0)

    def logo_plate(self, logo: Path) -> str | None:
        """A plate is an eyesore, so a logo is judged on a wash's middle tone, not its extreme."""
        ground = self.ground
        middle = mixed(ground, self.wash.colour, 0.5) if ground and self.wash else ground
        return self.palette.logo_plate(logo, ground) or self.palette.logo_plate(logo, middle)

    def on(self, plate: str) -> str:
        """For words on a plate."""
        colours = self.palette.colours
        tried = (self.ground or colours.dark, colours.dark, colours.light, BLACK)
        return next((c for c in tried if contrast(c, plate) >= WORDS_CONTRAST), WHITE)

    @property
    def _grounds(self) -> tuple[str, ...]:
        if not self.ground:
            return self._grounds_of_scrim
        return (self.ground, self.wash.colour) if self.wash else (self.ground,)

    @property
    def _grounds_of_scrim(self) -> tuple[str, ...]:
        return BLACK, mixed(WHITE, BLACK, SCRIM_OPACITY)
