"""A script's sentences, by Unicode's rules and a list of abbreviations."""

import re

from icu4py.breakers import SentenceBreaker

# These lead on to a name or a figure, so the capital or digit that follows starts no sentence.
_LEADS_ON = re.compile(
    r"(?<![\w.'\u2019])(?:Dr|Mrs?|Ms|Mme|Mlle|Prof|Sra?|St|Mt|[Vv]s|e\.g|i\.e|[Ff]eat|[Aa]pprox"
    r"|[Ii]n[ck]l|[Ee]xcl|zzgl|bzw|ca|z|z\. ?B|[A-Z]\.[A-Z])\.\s+$"
)
_LEADS_TO_FIGURE = re.compile(
    r"\b(?:no|nr|vol|art|ref|est|max|min|reg|rs|fr|gr|jan|feb|aug|sept?|oct|nov|dec)\.\s+$", re.I
)
_MEASURE_OF_A_THING = re.compile(
    r"\b(?:an?|the|our|this|each|one) \d\S* ?(?:fl\.? )?(?:oz|lbs?|in|ft|qt)\.\s+$", re.I
)
_LIST_NUMBER = re.compile(r"\s*\d{1,2}\.\s+")
_DAY = re.compile(r"\b\d{1,2}\.\s+$")
_GERMAN_MONTH = re.compile(
    r"(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|(?:Sept|Nov|Dez)ember|Oktober)\b"
)
# Unicode's rules see no sentence start in "iPhone", "shop now" or "30% off". We do,
# after what looks like a whole word.
_BEFORE_NO_CAPITAL = re.compile(r"(?<=\S\w\. )(?=[a-z]|[-#$£€]?\d)")
_SHORTENED = re.compile(
    r"(?<![^\W\d])(?:[^\W\daeiouy]+|[^\W\d]{1,2}|etc|min|max|sec|gal|inc|ltr|env|evtl|usw)\.\s+$",
    re.I,
)
# What a byte that is not UTF-8 becomes in an argument. ICU refuses it.
_BROKEN = re.compile("[\ud800-\udfff]")


def sentences(text: str) -> list[str]:
    """Split at sentence ends and line breaks. No word is lost."""
    lines = _BROKEN.sub("\ufffd", text).splitlines()
    return [sentence for line in lines for sentence in _in_line(line)]


def _in_line(line: str) -> list[str]:
    found: list[str] = []
    for part in _BEFORE_NO_CAPITAL.split(line):
        for piece in SentenceBreaker(part, "en"):
            if found and _continues(found[-1], piece):
                found[-1] += piece
            else:
                found.append(piece)
    return [sentence.strip() for sentence in found if sentence.strip()]


def _continues(before: str, piece: str) -> bool:
    return bool(
        (before[-1].isascii() and not before[-1].isspace())  # as in example.com/?page=2
        or not any(map(str.isalnum, piece))
        or _LEADS_ON.search(before)
        or (_SHORTENED.search(before) and piece[0].islower())
        or _MEASURE_OF_A_THING.search(before)
        or _LIST_NUMBER.fullmatch(before)
        or (_LEADS_TO_FIGURE.search(before) and piece.lstrip("#$£€")[:1].isdigit())
        or (_DAY.search(before) and _GERMAN_MONTH.match(piece))
    )
