"""Which of a user's words reach the screen, where a changed character is a wrong video."""

import re

# The settings and the words of shots that are drawn or said, as keys and as headings.
PRICES = ("price", "old_price")
# What a promo's settings say in its own scenes, whatever its shots.
BRAND_WORDS = ("title", "hook", *PRICES, "badge", "code", "small_print", "cta")
DRAWN_TEXTS = (*BRAND_WORDS, "caption", "script")
DRAWN_LISTS = ("points", "point", "cards", "card", "text")
DRAWN = (*DRAWN_TEXTS, *DRAWN_LISTS, "captions")

_PAIRS = (("(", ")"), ("\u201c", "\u201d"), ("\u201e", "\u201c"), ("\u00ab", "\u00bb"))
_OPEN_QUOTE = re.compile(r'(^|\s)"\w[^"]*$')


def splits_number(before: str, after: str) -> bool:
    """Whether a comma between the two would be that of 1,200, 19,90 or 19,-."""
    return bool(re.search(r"\d$", before) and re.match(r"\d|[-\u2013](?!\w)", after))


def splits_phrase(before: str, after: str) -> bool:
    """Whether a bracket or quotation mark that opens in one closes in the other."""
    return bool(_OPEN_QUOTE.search(before) and '"' in after) or any(
        before.rfind(opening) > before.rfind(closing)
        and after.partition(opening)[0].count(closing)
        and "\u201e" not in before.rpartition(opening)[0]  # German closes with English's opening
        for opening, closing in _PAIRS
    )
