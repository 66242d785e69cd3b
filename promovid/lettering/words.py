"""What a text's words allow: where a line may break, and which may become capitals."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import budoux
from icu4py.breakers import LineBreaker, WordBreaker

SOFT_HYPHEN = "\u00ad"
# Priors: what a break costs, as the logarithm of the type size that is given up to avoid it.
AFTER_ARTICLE, AFTER_LINK, AFTER_NUMBER, BEFORE_DASH, AFTER_CLAUSE = 0.8, 0.28, 0.15, 0.6, -0.35
AT_HYPHEN, IN_PHRASE, IN_SENTENCE = 0.4, 0.9, 0.4
# What ends a name such as "Vitamin E" or "Ridge 22" means nothing on a line of its own.
TAG = re.compile(r"[A-Z]|[A-Z]?\d{1,2}")
# "T-shirt", "USB-C" and "km/h" are too short to be read in halves.
LEAST_HALF = 3

# In English, German, French, Spanish, Italian, Portuguese and Dutch, and a few in Slavic languages.
ARTICLES = re.compile(
    "an?|the|your|our|my|its|der|die|das|de[nms]|ein(e[nmrs]?)?|[dm]ein(e[nmrs]?)?|ihre[nmrs]?"
    "|les?|las?|une?|du|votre|vos|notre|nos|el|los?|un[ao]s?|tus?|sus?|il|gli|o|os|uma?|het|een",
    re.IGNORECASE,
)
LINKS = re.compile(
    "and|or|&|[+]|of|to|in|on|at|by|for|from|with|without|into|than|as|no|not|every|per"
    "|und|oder|mit|ohne|für|von|vom|zu[mr]?|im|am|aus|auf|bei|ab|bis|nach|über|unter"
    "|et|ou|à|aux?|de|en|pour|avec|sans|sur|dans|par|y|e|del|al|con|sin|para|por"
    "|di|d[ao]s?|dell[aeo]|nel|senza|com|sem|em|na|van|voor|met|op"
    "|[iwzv]|dla|[вксиу]|на|по|из|от|до|для|без",
    re.IGNORECASE,
)
_SIGN = "[$¢-¥֏؋৳฿₠-⃀]"
_CURRENCY = (
    f"(?:[A-Z]{{0,3}}{_SIGN}|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF"
    "|RON|BRL|MXN|ZAR|AED|SAR|SGD|HKD|KRW|THB|TL|RM|Rp|Rs|Fr|Ft|Kč|kr|zł|lei|руб|грн|лв)"  # noqa: RUF001
)
_UNIT = (
    "(?:[nµμmcdkKMGT]?(?:[gmlLWVAB]|Hz|Wh|Ah|bps|b)|mcg|[mµμ]?s|h|min|lm|lx|dB|Nm|k?cal|kJ|k?Pa"
    "|psi|bar|rpm|dpi|ppi|fps|mph|(?:fl\\.? )?oz|lbs?|ft|MP|IU|°[CF]?|[%‰])"
    "[²³]?(?:/[a-z]{1,2}[²³]?)?"
)
_WORD_UNIT = "(?i:euros?|dollars?|pounds?|inch(?:es)?|zoll|lit(?:re|er)s?|gramm?s?|watts?|volts?)"
_ABROAD = 'ש"ח|ريال|درهم|جنيه|บาท|रुपये|円|元|원'
AMOUNT = re.compile(
    rf"(?:(?<!\w){_CURRENCY}\.? ?)?\d(?:[\d.,'\u2019]| (?=\d{{3}}\b)| ?[x\u00d7] ?(?=\d))*"
    rf"(?:(?<=[.,])[-\u2013])?(?: ?(?:(?:{_CURRENCY}|{_UNIT}|{_WORD_UNIT})(?!\w)|{_ABROAD}))?"
)
# Measures and prices; codes of letters and digits; "pH", "µg" and "iPhone"; addresses; Georgian.
AS_TYPED = re.compile(
    rf"(?<=[\d¼-¾]) ?(?:{_UNIT}|{_CURRENCY})(?![\w'\u2019])|\b{_CURRENCY}\.? ?(?=\d)"
    r"|\b(?:m[glm]|mcg|[MG]?[HW][zh])\b|\b[A-Za-z]*\d[^\W\u0250-\uffff]*|\b[a-z]+[A-Z]\w*"
    r"|\u00b5\w*|\b\u03bc[a-zA-Z]\w*|\S+@\S+|\S*\w\.[a-z]{2,}/\S*|[\u10d0-\u10ff]+"
)
NUMBER = re.compile(
    r"\d+|two|three|four|five|six|zwei|drei|vier|deux|trois|dos|tres", re.IGNORECASE
)
_UNSPACED = re.compile("[\u0e00-\u0e7f\u2e80-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff00-\uffef]")
_PHRASE_MODELS = {
    "ja": budoux.load_default_japanese_parser,
    "th": budoux.load_default_thai_parser,
    "zh-hans": budoux.load_default_simplified_chinese_parser,
    "zh-hant": budoux.load_default_traditional_chinese_parser,
}


class Break(NamedTuple):
    """A line may end before this character."""

    at: int
    cost: float = 0
    ends_word: bool = True
    is_typed: bool = False


def language(text: str) -> str:
    """As far as the script tells, and as far as it matters to breaks and to the forms of Han."""
    if re.search("[\u3041-\u30fa]", text):
        return "ja"
    if re.search("[\uac00-\ud7a3]", text):
        return "ko"
    if han := "".join(re.findall("[\u4e00-\u9fff]", text)):
        sets = {"ja": "iso2022_jp", "zh-hans": "gb2312", "zh-hant": "big5"}
        fitting = (key for key in sets if han.encode(sets[key], "ignore").decode(sets[key]) == han)
        return next(fitting, "zh-hant")
    return "th" if re.search("[\u0e00-\u0e7f]", text) else "und"


def capitalised(text: str) -> str:
    """In capitals, but for what would then mean something else."""
    is_turkish = bool(re.search("[\u0131İğĞ]|[şŞ].*[çöü]|[çöü].*ş", text))
    edges = [0, *(edge for kept in AS_TYPED.finditer(text) for edge in kept.span()), len(text)]
    parts = [text[start:end] for start, end in pairwise(edges)]
    parts[::2] = [_upper(part.replace("i", "İ") if is_turkish else part) for part in parts[::2]]
    return "".join(parts)


def _upper(text: str) -> str:
    """Greek capitals lose their accent, which a diaeresis replaces where it parted two vowels."""
    plain = unicodedata.normalize("NFD", text.upper())
    plain = re.sub("([\u0391\u0395\u039f])\u0301([\u0399\u03a5])(?!\u0308)", "\\1\\2\u0308", plain)
    plain = re.sub("(?!\\b\u0397\u0301(?!\\w))([\u0391-\u03a9]\u0308?)\u0301", r"\1", plain)
    return unicodedata.normalize("NFC", plain)


def breaks(text: str) -> list[Break]:
    """Unicode's line breaks, less those that part an amount. The last is the text's end."""
    joined = {i for found in AMOUNT.finditer(text) for i in range(found.start() + 1, found.end())}
    phrases, words = _phrase_ends(text), set(_ends(WordBreaker(text, "")))
    allowed = (at for at in _ends(LineBreaker(text, "@lb=strict"))[:-1] if at not in joined)
    found = (_judged(text, at, phrases, words) for at in allowed)
    return [*filter(None, found), Break(len(text), is_typed=True)]


def _ends(pieces: Iterable[str]) -> list[int]:
    return list(accumulate(map(len, pieces)))


def _judged(text: str, at: int, phrases: set[int], words: set[int]) -> Break | None:
    before, after = text[:at], text[at:]
    if before.endswith("\n"):
        return Break(at, is_typed=True)
    if before[-1].isspace():
        is_allowed = before.rpartition("\n")[2].strip() and not TAG.fullmatch(after)
        return Break(at, _cost(before, after)) if is_allowed else None
    if before[-1] in "\u200b\u3001\u3002\uff01\uff0c\uff1f":
        return Break(at, AFTER_CLAUSE)
    if _UNSPACED.search(before[-1] + after[0]):
        if at in phrases:
            return Break(at)
        is_ending = "\u3041" <= after[0] <= "\u309f"  # hiragana, which a dictionary splits off
        return Break(at, IN_PHRASE, ends_word=False) if at in words and not is_ending else None
    if before[-1] in f"-/\u2010\u2013{SOFT_HYPHEN}":
        halves = before[-LEAST_HALF - 1 : -1] + after[:LEAST_HALF]
        is_long = len(halves) == 2 * LEAST_HALF and halves.isalpha()
        is_code = re.search(r"\d|\.\w", before.split()[-1] + re.split(r"\s", after)[0])
        return Break(at, AT_HYPHEN, ends_word=False) if is_long and not is_code else None
    # Khmer, Lao and Burmese words, as Unicode's dictionaries part them; or signs and emoji.
    return Break(at, 0 if after[0].isalpha() else AT_HYPHEN, ends_word=after[0].isalpha())


def _cost(before: str, after: str) -> float:
    word = before.split()[-1]
    if re.match("[-\u2013\u2014\u00b7\u2022|] ", after):
        return BEFORE_DASH
    if word[-1] in ".,:;!?\u2013\u2014\u060c\u0964":
        return AFTER_CLAUSE
    if ARTICLES.fullmatch(word):
        return AFTER_ARTICLE
    if LINKS.fullmatch(word):
        return AFTER_LINK
    if word.endswith("%") and re.match(r"(?i)off\b", after):
        return AFTER_LINK
    has_sentences = re.search(r"\w\w[.!?] +\w", before + after)
    return AFTER_NUMBER if NUMBER.fullmatch(word) else IN_SENTENCE * bool(has_sentences)


def _phrase_ends(text: str) -> set[int]:
    model = _phrase_model(language(text))
    return set(_ends(model.parse(text))) if model else set()


@cache
def _phrase_model(tongue: str) -> budoux.Parser | None:
    return _PHRASE_MODELS[tongue]() if tongue in _PHRASE_MODELS else None


def is_slight(word: str) -> bool:
    """Whether it is an article, a preposition or a bare sign, which nobody would stress."""
    return bool(ARTICLES.fullmatch(word) or LINKS.fullmatch(word) or re.fullmatch(r"\W", word))
