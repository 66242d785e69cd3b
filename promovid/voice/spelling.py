"""A sentence as people say it. Most plain figures stay, for eSpeak reads them in every language."""

import re

from promovid.voice import figures, names
from promovid.voice.letters import plain
from promovid.voice.rules import GAP, INNER_GAP, apply
from promovid.voice.wording import cardinal, groups_with_spaces, language

_SPACED_THOUSANDS = re.compile(rf"(?<![\d.,])\d{{1,3}}(?:{GAP}\d{{3}})+(?!\d)")
# eSpeak runs "one hundred and" into one word, which the voices then swallow.
_HUNDREDS = re.compile(r"(?<![\w./])(?<!\d[-,:])[1-9]\d{2,8}(?!\w|[-.,:/]\d)")


def spell_out(words: list[str], locale: str) -> list[str]:
    """What to say for each typed word of a sentence, which may be nothing."""
    text = GAP.join(map(plain, words))
    if groups_with_spaces(locale):
        text = _SPACED_THOUSANDS.sub(lambda match: match[0].replace(GAP, INNER_GAP), text)
    said = apply((*figures.RULES, *names.RULES), text, locale)
    if language(locale) == "en":
        said = _HUNDREDS.sub(lambda match: cardinal(int(match[0]), locale), said)
    return [" ".join(word.split()) for word in said.replace(INNER_GAP, GAP).split(GAP)]
