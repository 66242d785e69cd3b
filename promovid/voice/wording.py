"""A language's words for figures and units: ICU's, and the few that ICU lacks."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from icu4py.messageformat import MessageFormat

from promovid.voice.rules import INNER_GAP

FIGURE = rf"\d+(?:[.,'\u2019{INNER_GAP}]\d+)*"


class Words(NamedTuple):
    """Left empty, a word's sign is left to eSpeak."""

    to: str = ""
    by: str = ""
    times: str = ""
    out_of: str = ""
    number: str = ""
    dot: str = ""
    cents: str = ""
    mah: str = ""


_WORDS = {
    "en": "to,by,times,out of,number,dot,cents,milliamp hours",
    "de": "bis,mal,mal,von,Nummer,Punkt,Cent,Milliamperestunden",
    "es": "a,por,veces,de,número,punto,céntimos,miliamperios hora",
    "fr": "à,par,fois,sur,numéro,point,centimes,milliampères-heures",
    "it": "a,per,volte,su,numero,punto,centesimi,milliampere ora",
    "nl": "tot,bij,keer,van de,nummer,punt,cent,milliampère-uur",
    "pt": "a,por,vezes,de,número,ponto,centavos,miliamperes-hora",
}
# Before a noun, eSpeak would say the 1 of counting ("eins Euro").
_ONE = {"de": ("ein", "eine"), "es": ("un", "una"), "it": ("un", "una"), "fr": ("un", "une")}
_FEMININE = re.compile(r"Stunde|Minute|Sekunde|Unze|h?ora|heure|minute|seconde|libra|livre")


def language(locale: str) -> str:
    return locale.partition("_")[0]


def words(locale: str) -> Words:
    return Words(*_WORDS.get(language(locale), "").split(","))


def read_figure(figure: str, locale: str) -> Decimal | None:
    """Either mark may set off decimals. Only where both readings fit does the language decide."""
    bare = re.sub(rf"['\u2019{INNER_GAP}]", "", figure)
    parts = re.split(r"([.,])", bare)
    whole, decimals = bare, ""
    if len(parts) > 1 and parts[1::2].count(parts[-2]) == 1:
        could_group = len(parts) == 3 and len(parts[2]) == 3 and 0 < int(parts[0]) < 1000
        if not could_group or parts[1] == _icu("number", locale, 0.5)[1]:
            whole, decimals = "".join(parts[:-2]), parts[-1]
    if not re.fullmatch(r"\d{1,15}|\d{1,3}(?:[.,]\d{2,3}){0,3}[.,]\d{3}", whole):
        return None
    return Decimal(re.sub(r"\D", "", whole) + "." + decimals)


def groups_with_spaces(locale: str) -> bool:
    return _icu("number", locale, 100_000)[3].isspace()


def figure(amount: Decimal, locale: str) -> str:
    """In the form that eSpeak reads rightly in that language."""
    return _number("", amount, locale)


def counted(amount: Decimal, skeleton: str, locale: str) -> str:
    """Such as "500 milliliters", for ICU's skeleton "unit/milliliter"."""
    said = _number(f"{skeleton} unit-width-full-name", amount, locale)
    if said.startswith("1 ") and (ones := _ONE.get(language(locale))):
        return ones[bool(_FEMININE.match(said[2:]))] + said[1:]
    return said


def per(unit: str, locale: str) -> str:
    """Such as "per month". Empty in languages that do not put it after the thing."""
    bare, rate = (counted(Decimal(2), f"unit/gram{x}", locale) for x in ("", f"-per-{unit}"))
    return rate.removeprefix(bare).strip() if rate.startswith(f"{bare} ") else ""


def cardinal(number: int, locale: str) -> str:
    return _icu("spellout", locale, number)


def year(number: int, locale: str) -> str:
    return _icu("spellout,%spellout-numbering-year", locale, number).replace("\u00ad", "")


def _number(skeleton: str, amount: Decimal, locale: str) -> str:
    said = _icu(f"number,::{skeleton} .###### group-off latin", locale, amount)
    return " ".join(said.split())


def _icu(style: str, locale: str, number: Decimal | float) -> str:
    return _format(style, locale).format({"n": number})


@cache
def _format(style: str, locale: str) -> MessageFormat:
    return MessageFormat(f"{{n,{style}}}", locale)
