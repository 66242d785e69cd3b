"""The colours that a product comes in: the words that say so, and a photo of each."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.swatches import LIGHTNESS_WEIGHT, SAME_COLOUR, oklab
from promovid.planning.promo.strays import setting

# From one scene to the next, the light alone moves a colour by up to this much.
SAME_COLOUR_IN_SCENES = 2 * SAME_COLOUR

# In English, German, Dutch, French, Spanish, Portuguese, Italian, Swedish, Danish and Polish.
_SEVERAL = (
    r"([2-9]|[1-9]\d\+?|two|three|four|five|six|seven|eight|nine|ten|twelve|many|more|several"
    r"|multiple|various|assorted|different|other|zwei|drei|vier|funf|sechs|sieben|acht|viele\w*"
    r"|mehrere\w*|verschiedene\w*|twee|drie|vijf|zes|meerdere|deux|trois|quatre|cinq|plusieurs"
    r"|dos|tres|cuatro|cinco|seis|vari[oa]s|due|tre|quattro|cinque|sei|diversi|tva"
    r"|fyra|fem|flera|flere|dwa|dwoch|trzy|trzech|cztery|czterech|wielu)"
)
_COLOURS = (
    r"(colou?rs|shades|hues|tints|finishes|farben|farbtonen?|farbvarianten|kleuren"
    r"|couleurs|coloris|teintes|colores|tonos|colori|tonalita|farger|farver"
    r"|kolor(y|ow|ach))"
)
_NAME = (
    r"(black|white|gr[ae]y|red|pink|orange|yellow|green|blue|navy|purple|lilac|brown|tan|beige"
    r"|cream|olive|mint|teal|coral|wine|gold|silver|schwarz|weiss|grau|rot|rosa|gelb|grun|blau"
    r"|noir|blanc|gris|rouge|rose|vert|bleu|negro|blanco|rojo|verde|azul|nero|bianco|rosso|blu)"
)
_CHOOSE = r"(choose|pick|find|choice of|range of|wahle|choisissez|elige|scegli|kies)"
_RANGE = re.compile(
    "|".join(
        [
            rf"(?<![\d.,])\b{_SEVERAL} (?!million|billion)([^\W\d]+,? ){{0,2}}{_COLOURS}\b",
            r"\b(colou?r ?ways|colou?r (options|choices)|every colou?r|farbauswahl)\b",
            r"\b(em \d+|duas|tres|quatro|cinco|varias) cores\b",  # but not a processor's 8 cores
            rf"\b{_CHOOSE} (\w+ ){{0,2}}({_COLOURS}|colou?r|shade|farbe|couleur|colore|kleur)\b",
            rf"\b{_NAME},? (or|oder|ou|o) (\w+ )?{_NAME}\b",
            rf"^(also |available |comes |now )*(in|en) {_NAME}(,| and| und| &) {_NAME}\b",
            rf"^(also|now) (available |comes )?in {_NAME}\W*$",
            r"(?<!\d)([2-9]|[1-9]\d|[二两三四五六七八九多])(色|カラー|[种種]颜?顏?色)|カラーバリエーション",
        ]
    )
)


def is_about_colours(text: str) -> bool:
    """It offers a choice, as "In drei Farben" does and "Colour-fast" does not."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return bool(_RANGE.search(unicodedata.normalize("NFC", " ".join(unaccented.split()))))


def one_of_each_colour(photos: Sequence[Item], subjects: Mapping[Item, Subject]) -> list[Item]:
    """The most colours that whole views in one kind of setting show, each by its first photo."""
    ranges: dict[int, list[Item]] = {}
    for photo in (photo for photo in photos if subjects[photo].swatches):
        known = ranges.setdefault(setting(photo), [])
        least = SAME_COLOUR if photo.features.backdrop else SAME_COLOUR_IN_SCENES
        if all(_difference(subjects[photo], subjects[other]) > least for other in known):
            known.append(photo)
    most = max(ranges.values(), key=len, default=[])
    return most if len(most) > 1 else []


def _difference(one: Subject, other: Subject) -> float:
    """How far each swatch is from the nearest of the other's, on average. Shade counts little."""
    a, b = (oklab(np.array([rgb for rgb, _ in s.swatches], np.uint8)) for s in (one, other))
    gaps = np.linalg.norm((a[:, None] - b) * (LIGHTNESS_WEIGHT, 1, 1), axis=2)
    return max(
        float(np.average(gaps.min(axis=axis), weights=[share for _, share in subject.swatches]))
        for axis, subject in ((1, one), (0, other))
    )
