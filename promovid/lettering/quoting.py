"""Quotation marks round a text, in the manner of its script, unless it has its own."""

import re
import unicodedata

from promovid.lettering.words import language

ENGLISH, JAPANESE, RIGHT_TO_LEFT = "\u201c\u201d", "\u300c\u300d", "\u201d\u201c"
# Any of these shows that the writer has set the marks. An apostrophe is none of them.
MARKS = re.compile(
    "[\"\u201c-\u201f\u00ab\u00bb\u2039\u203a\u300c-\u300f\u05f4]|^['\u2018\u201a].*['\u2018\u2019]\\W*$",
    re.DOTALL | re.MULTILINE,
)


def quoted(text: str) -> str:
    """Straight marks are curled. A line without words, such as a row of stars, stays outside."""
    opening, closing = _marks_for(text)
    if MARKS.search(text):
        return re.sub('"([^"]*)"', rf"{opening}\1{closing}", text)
    worded_lines = r"[^\n]*\w(?:.*\w)?[^\n]*"
    return re.sub(worded_lines, rf"{opening}\g<0>{closing}", text, count=1, flags=re.DOTALL)


def _marks_for(text: str) -> tuple[str, str]:
    directions = (d for d in map(unicodedata.bidirectional, text) if d in ("L", "R", "AL"))
    is_rtl = next(directions, "L") != "L"
    marks = RIGHT_TO_LEFT if is_rtl else JAPANESE if language(text) == "ja" else ENGLISH
    return marks[0], marks[1]
