"""Rules for what has digits in it: prices, measures, ratings, years."""

import re
from decimal import Decimal

from promovid.voice import money, units, wording
from promovid.voice.money import AMOUNT, CURRENCY
from promovid.voice.rules import GAP, INNER_GAP, rule
from promovid.voice.units import UNIT
from promovid.voice.wording import FIGURE, language, read_figure, words

# Not within a code (SAVE20) or a longer figure.
START = r"(?<!\w)(?<!\d[.,:/])"
END = r"(?!\w|[.,:/]\d)"
DASH = r"\s?[-\u2013\u2014~]\s?"
TIMES = r"\s?[xX\u00d7*]\s?"
# The dot of "16 oz. jar" ends nothing.
INNER_DOT = r"(?:\.(?=\s))?"
FRACTIONS = {"2": "half", "3": "third", "4": "quarter", "8": "eighth"}
_DETERMINER = re.compile(r"\b(?:an?|the|our|your|this|one|each|every)\s$", re.I)
# After a measure, any other word is taken for the thing measured.
_THING = re.compile(
    r"\s(?!(?:of|and|or|in|on|at|to|for|from|with|per|an?|is|are|each|by|when|x|long|wide|tall|high"
    r"|deep|thick|\w+er than|lighter|more|less|only|left|ago|away|free|max|flat)\b)[a-z]",
    re.I,
)
_SUM = rf"(?:({CURRENCY})\s?)?({AMOUNT})(?:\s?({CURRENCY})(?![^\W\d]|\s?\d))?"


@rule(rf"{START}({CURRENCY})\s?({FIGURE})([kKmMB]|bn|\s(?:thousand|[mb]illion))\b")
def large_sum(match: re.Match[str], locale: str) -> str | None:
    amount = read_figure(match[2], locale)
    if amount is None or language(locale) != "en":
        return None
    return money.large_sum(amount, match[3].strip(), match[1], locale)


@rule(rf"{START}{_SUM}{DASH}{_SUM}{END}(?!\s?%)")
def price_range(match: re.Match[str], locale: str) -> str | None:
    sign = match[1] or match[3] or match[4] or match[6]
    low, high = (money.read_amount(match[group], locale) for group in (2, 5))
    is_aside = GAP in match[0] and bool(match[1] or match[3]) != bool(match[4] or match[6])
    if not (sign and words(locale).to) or low is None or high is None or low >= high:
        return None
    if is_aside and not (match[6] and not match[3]):  # as in "$5 - 10 left"
        return None
    first = money.price(low, sign, locale) if low % 1 else wording.figure(low, locale)
    return f"{first} {words(locale).to} {money.price(high, sign, locale)}"


@rule(rf"{START}(?:({CURRENCY})\s?({AMOUNT})(?:\s?({money.CODES}))?)(?!\w|[.,:]\d)")
def price_after_sign(match: re.Match[str], locale: str) -> str | None:
    return _price(match, match[2], match[3] or match[1], locale)


@rule(rf"{START}({AMOUNT})\s?({CURRENCY})(?:(?<=€)(\d\d)\b|(?!\w))")
def price_before_sign(match: re.Match[str], locale: str) -> str | None:
    return _price(match, f"{match[1]}.{match[3]}" if match[3] else match[1], match[2], locale)


@rule(r"(?<![\w.,])(\d\d?)(?:¢|p\b)")
def small_change(match: re.Match[str], locale: str) -> str | None:
    sign = "£" if match[0].endswith("p") else "$"
    return _price(match, f"0.{match[1]:0>2}", sign, locale) if language(locale) == "en" else None


@rule(rf"/\s?(?:(\d+)\s?({UNIT})|([^\W\d]+))(?!\w){INNER_DOT}")
def rate(match: re.Match[str], locale: str) -> str | None:
    """The rest of "$9/mo" or "2 €/100 g"."""
    before = match.string[: match.start()]
    is_price = re.search(rf"(?:(?:{CURRENCY})\s?{AMOUNT}|\d\s?(?:{CURRENCY}))\s?$", before)
    if match[1]:
        link, said = wording.per("gram", locale).split()[:1], _measure(match, 2, match[1], locale)
        return " ".join([*link, said]) if is_price and said else None
    if not (is_price or re.search(rf"\d\s?(?:{UNIT})?\s?$", before)):
        return None
    if unit := units.RATES.get(match[3].lower()):
        return wording.per(unit, locale)
    return f"per {match[3]}" if is_price and language(locale) == "en" else None


@rule(rf"{START}(?:(\d\d?)\s+)?([1-7])/([2348])(?:\s?({UNIT}){INNER_DOT})?{END}")
def fraction(match: re.Match[str], locale: str) -> str | None:
    whole, count, name = match[1], int(match[2]), FRACTIONS[match[3]]
    if count >= int(match[3]):
        return None
    if language(locale) != "en":
        amount = round(int(whole or 0) + Decimal(count) / int(match[3]), 2)
        typed = wording.figure(amount, locale)
        return _measure(match, 4, typed, locale) if match[4] else typed
    plural = "" if match[4] and not whole else "s"  # "3 quarter inch"
    said = f"{count} {name}{plural}" if count > 1 else f"a {name}" if whole else f"one {name}"
    said = f"{whole} and {said}" if whole else said.replace("one half", "half")
    unit = match[4] and _measure(match, 4, "2" if whole else "1", locale)
    return f"{said} {unit.partition(' ')[2]}" if unit else said


@rule(rf"{START}({FIGURE})\s?({UNIT})?{TIMES}(?={FIGURE})")
def dimension(match: re.Match[str], locale: str) -> str | None:
    """All but the last of "40x60 cm"."""
    is_pack = re.match(rf"{FIGURE}\s?(?:m?[lL]|k?g|oz)\b", match.string[match.end() :])
    link = words(locale).times if is_pack and language(locale) == "en" else words(locale).by
    first = _measure(match, 2, match[1], locale, may_describe=False) if match[2] else match[1]
    return f"{first} {link or '\u00d7'} " if first else None


@rule(rf"(?:{START}|(?<=[\dm\"\u201d\u2033][xX]))({FIGURE})[-\s]?({UNIT})(?!\w){INNER_DOT}")
def measure(match: re.Match[str], locale: str) -> str | None:
    before = match.string[: match.start()]
    in_quotes = re.search(r"""(?:(?<![^\s(])"|[\u201c\u201e])[^"\u201d]*$""", before)
    if in_quotes and match[2] in '"\u201d':
        return None
    return _measure(match, 2, match[1], locale)


@rule(rf"{START}(\d)['\u2019\u2032]\s?(\d\d?)[\"\u201d\u2033]")
def height(match: re.Match[str], locale: str) -> str | None:
    return f"{match[1]} foot {match[2]}" if language(locale) == "en" else None


@rule(rf"{START}(\d\d?):(00|0\d)(?![\d:])")
def clock(match: re.Match[str], locale: str) -> str | None:
    if language(locale) != "en":
        return None
    return match[1] if match[2] == "00" else f"{match[1]} oh {match[2][1]}"


@rule(rf"{START}24/7(?:/365)?{END}")
def always(match: re.Match[str], locale: str) -> str:
    return match[0].replace("/", " ")


@rule(rf"{START}({FIGURE})\s?/\s?(5|10|100){END}")
def rating(match: re.Match[str], locale: str) -> str | None:
    score, link = read_figure(match[1], locale), words(locale).out_of
    if score is None or score > int(match[2]) or not link:
        return None
    return f"{wording.figure(score, locale)} {link} {match[2]}"


@rule(rf"{START}(?:({FIGURE})[xX\u00d7]|[x\u00d7](\d+)){END}")
def multiple(match: re.Match[str], locale: str) -> str | None:
    if not (times := words(locale).times):
        return None
    return f"{match[1]} {times}" if match[1] else f"{times} {match[2]}"


@rule(r"(?<!\w)(?:#|N[or]\.\s?|no\.\s?|[Nn][°º]\s?)(?=\d)")
def number(match: re.Match[str], locale: str) -> str:
    return words(locale).number


@rule(rf"{START}(\d+)-(for|in|to)-(\d+){END}")
def deal(match: re.Match[str], locale: str) -> str:
    return " ".join(match.groups())


@rule(rf"{START}(?<!-)({FIGURE})(?:[-\u2013]|\s\u2013\s)(?=({FIGURE})(?![-\d]))")
def span(match: re.Match[str], locale: str) -> str | None:
    """The first half of "3-5 days". A telephone number such as 555-1234 is no span."""
    low, high = (read_figure(match[group], locale) for group in (1, 2))
    if low is None or high is None or low >= high or re.match(r"\d{3}-\d{4}", match[0] + match[2]):
        return None
    return words(locale).to and f"{_year(match[1], locale) or match[1]} {words(locale).to} "


@rule(rf"{START}(?:((?:19|20)\d\d)|(?:19|')?([2-9]0)'?s){END}")
def year(match: re.Match[str], locale: str) -> str | None:
    if match[1] or language(locale) != "en":
        return _year(match[0], locale)
    return wording.year(int(re.sub(r"\D", "", match[0])), locale).removesuffix("y") + "ies"


@rule(rf"(?:{START}|(?<=\d[xX]))\d+(?:[.,'\u2019{INNER_GAP}]\d+)+{END}")
def foreign_figure(match: re.Match[str], locale: str) -> str | None:
    """A figure with another language's marks, such as 4.8 for a German voice."""
    amount = read_figure(match[0], locale)
    if amount is None or (language(locale) == "en" and re.fullmatch(r"\d+\.\d+", match[0])):
        return None
    is_date = match.string.startswith(".", match.end()) and "." in match[0]
    return None if is_date else wording.figure(amount, locale)


def _year(typed: str, locale: str) -> str | None:
    is_year = re.fullmatch(r"(?:19|20)\d\d", typed) and language(locale) == "en"
    return wording.year(int(typed), locale) if is_year else None


def _price(match: re.Match[str], typed: str, sign: str, locale: str) -> str | None:
    amount = money.read_amount(typed, locale)
    singular = _describes(match, locale) and _DETERMINER.search(match.string[: match.start()])
    return None if amount is None else money.price(amount, sign, locale, singular=bool(singular))


def _measure(
    match: re.Match[str], group: int, typed: str, locale: str, *, may_describe: bool = True
) -> str | None:
    amount, unit = read_figure(typed, locale), units.unit_at(match.string, *match.span(group))
    singular = may_describe and _describes(match, locale)
    return None if amount is None else units.measure(amount, unit, locale, singular=singular)


def _describes(match: re.Match[str], locale: str) -> bool:
    return language(locale) == "en" and bool(_THING.match(match.string, match.end()))


RULES = (
    large_sum, price_range, price_after_sign, price_before_sign, small_change, rate, fraction,
    height, dimension, measure, clock, always, rating, multiple, number, deal, span, year,
    foreign_figure,
)  # fmt: skip
