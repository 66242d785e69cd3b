"""Rules for what is made of letters: addresses, sizes, capitals, abbreviations."""

import re

from promovid.voice.rules import rule
from promovid.voice.wording import language, words

SIZE = r"(?:[2-6]X[SL]|X{0,4}[SL]|M)"
# eSpeak reads these as words.
INITIALS = (
    r"O?LED|UPF|ANC|UAE|VIP|FAQ|ABS|EVA|UHD|ECG|UV[AB]|AHA|AA|APR|IPX?(?=\d)"
    r"|SUV|DIY|CEO|SEO|POV|SOS|ROI"  # and so would the rule for capitals
)
# eSpeak spells out most short words in capitals: NEW, OFF. Those shaped like NEW or NEU are words
# in any language, and the English ones of other shapes are listed.
SHORT_WORD = (
    r"[B-DF-HJ-NP-TV-Z][AEIOU][A-Z]|ACE|ACT|AGE|AGO|AID|AIM|AIR|ALE|APP|ARM|ART|ASH|ASK|CRY|DRY"
    r"|EAR|EAT|ECO|EGG|END|ERA|EVE|EYE|FLY|FRY|ICE|ICY|INK|IVY|OAK|OAT|ODD|OFF|OIL|OLD|OUT|OWL"
    r"|OWN|PRO|SHE|SHY|SKI|SKY|SPA|SPY|TRY|BYE|DYE|GYM|IF|OH|TO"
)
# Words or initials, by whether their neighbours are in capitals too.
SHOUTED = "IT|US|AM"
MONTHS = {
    "Jan": "January", "Feb": "February", "Aug": "August", "Sep": "September", "Oct": "October",
    "Nov": "November", "Dec": "December",
}  # fmt: skip
ENGLISH = {
    "w/o": "without", "w/": "with", "vs": "versus", "approx": "approximately", "incl": "including",
    "excl": "excluding", "pcs": "pieces", "pk": "pack", "ea": "each", "feat.": "featuring",
}  # fmt: skip


@rule(r"(?<![\w.])(?:https?://)?((?:[^\W_][\w-]*\.)+(?:[a-z]{2,}|COM|NET|ORG))\b(/[\w/-]*)?")
def address(match: re.Match[str], locale: str) -> str | None:
    if not (dot := words(locale).dot):
        return match[1] + (match[2] or "")
    *names, ending = match[1].lower().split(".")
    if len(ending) == 2 and ending not in ("co", "me"):
        ending = "-".join(ending.upper())
    return f" {dot} ".join([*names, ending]) + (match[2] or "").rstrip("/")


@rule(rf"(?<![\w'\u2019])({SIZE})\s?[-\u2013\u2014]\s?({SIZE})\b")
def sizes(match: re.Match[str], locale: str) -> str | None:
    return words(locale).to and f"{match[1]} {words(locale).to} {match[2]}"


@rule(rf"(?<=[SML])/(?={SIZE}\b)")
def between_sizes(match: re.Match[str], locale: str) -> str:
    return ", "


@rule(rf"\b({INITIALS})(s?)(?![^\W\d])")
def initials(match: re.Match[str], locale: str) -> str:
    if language(locale) != "en":
        return match[0]
    return "-".join(match[1]).replace("O-L", "oh L") + "'s" * len(match[2])


@rule(rf"(?<![^\W\d])(?:{SHORT_WORD})(?![^\W\d])")
def capitals(match: re.Match[str], locale: str) -> str:
    return match[0].lower()


@rule(r"(?i)\b(vitamin|type|grade|class|plan|series|size)\s(?-i:A)\b")
def letter_a(match: re.Match[str], locale: str) -> str | None:
    """eSpeak would take it for the article."""
    is_shouted = match[1].isupper() and match[1] != "VITAMIN"
    return f"{match[1]} eigh" if language(locale) == "en" and not is_shouted else None


@rule(rf"\b({'|'.join(MONTHS)})t?\b\.?(?=\s\d)")
def month(match: re.Match[str], locale: str) -> str | None:
    return MONTHS[match[1]] if language(locale) == "en" else None


@rule(r"\b(Dr|Mrs?|Ms|Prof|St|Mt|Sra?|Mme)\.(?=\s)")
def title(match: re.Match[str], locale: str) -> str:
    """eSpeak would end the sentence at the dot."""
    is_saint = match[1] == "St" and language(locale) == "en"
    return "Saint" if is_saint else match[1]


@rule(rf"\b(?:{SHOUTED})\b")
def shouted(match: re.Match[str], locale: str) -> str | None:
    before, after = match.string[: match.start()].split(), match.string[match.end() :].split()
    neighbours = " ".join(before[-1:] + after[:1])
    are_initials = bool(before and re.fullmatch(r"THE|[\d:]+", before[-1]))  # THE US, 9 AM
    return match[0].lower() if neighbours.isupper() and not are_initials else None


@rule(r"(?i)(?<![^\W\d])(w/o\b|w/|feat\.|(?:vs|approx|incl|excl|pcs|pk|ea)\b)(?:\.(?=\s))?")
def abbreviation(match: re.Match[str], locale: str) -> str | None:
    is_name = match[1] in ("EA", "PK")
    return ENGLISH[match[1].lower()] if language(locale) == "en" and not is_name else None


@rule(r"(?<=\d)\s?★+")
def stars(match: re.Match[str], locale: str) -> str | None:
    return "stars" if language(locale) == "en" else None


@rule(r"(?<=\s)[-\u2013\u2014]+(?=\s)|(?<=[^\W\d])\u2014|\.{3}(?=\s\S)")
def pause(match: re.Match[str], locale: str) -> str:
    """eSpeak passes over these, and the phrases on either side run together."""
    return ", "


@rule(r"[*~#★]+")
def unspoken(match: re.Match[str], locale: str) -> str:
    """Emphasis, footnotes and hashtags."""
    return " "


RULES = (
    address, sizes, between_sizes, initials, capitals, letter_a, month, title, shouted,
    abbreviation, stars, pause, unspoken,
)  # fmt: skip
