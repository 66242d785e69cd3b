"""The characters that a voice is given: letters that it can read, and no pictures or commands."""

import re
import unicodedata

from promovid.errors import InputError

# As Unicode's names for letters begin. Every voice also reads Latin, in which brands are written.
SCRIPTS = {
    "ARABIC": "ar fa ur", "ARMENIAN": "hy", "BENGALI": "bn", "CJK": "ja zh",
    "CYRILLIC": "bg kk ru sr uk uz", "DEVANAGARI": "hi mr ne", "GEORGIAN": "ka", "GREEK": "el",
    "GUJARATI": "gu", "HANGUL": "ko", "HEBREW": "he", "HIRAGANA": "ja", "KANNADA": "kn",
    "KATAKANA": "ja", "MALAYALAM": "ml", "SINHALA": "si", "TAMIL": "ta", "TELUGU": "te",
    "THAI": "th",
}  # fmt: skip
SCRIPT_NAMES = dict.fromkeys(("HIRAGANA", "KATAKANA"), "Japanese") | {"CJK": "Chinese or Japanese"}
SIGNS_AMONG_LETTERS = "ªºµ\u03bc\u03a9"
# Their plain forms would mean something else: 2 for a square, or two primes for inches.
KEPT_AS_TYPED = "ªº²³\u2033°\u200c"
# Marks of ownership, what joins or modifies emoji, and soft hyphens.
_UNSEEN = re.compile("[™℠®©\u2139\u20e3\ufe00-\ufe0f\u00ad\u200d\u2060]")
# Piper takes [[this]] for phonemes, and eSpeak would name the others.
_MARKUP = str.maketrans(dict.fromkeys("[]{}<>_\\^`", " ") | dict.fromkeys("|•", ","))
_STARS = str.maketrans("\u2b50\u2606\u00b4", "★★'")
_SPOKEN_SYMBOLS = "★℃℉№"


def plain(word: str) -> str:
    """Without emoji, markup and control characters, and with fancy letters as ordinary ones."""
    bare = _UNSEEN.sub("", word).translate(_STARS)
    return unicodedata.normalize("NFC", "".join(map(_plain, bare))).translate(_MARKUP).strip()


def check_script(text: str, language: str, voice: str) -> None:
    """eSpeak would say "Chinese letter" for each one, or spell the word out."""
    known = {"LATIN", *(script for script, users in SCRIPTS.items() if language in users.split())}
    for word in text.split():
        if foreign := [script for script in _scripts(plain(word)) if script not in known]:
            script = SCRIPT_NAMES.get(foreign[0], foreign[0].title())
            raise InputError(
                f"{voice}: cannot read {word[:30]!r}, which is in {script} script. "
                "Choose a voice of that language, or write it as it sounds in Latin letters."
            )


def _scripts(word: str) -> list[str]:
    return [
        unicodedata.name(letter, "UNKNOWN").split()[0]
        for letter in word
        if unicodedata.category(letter) in ("Lu", "Ll", "Lo") and letter not in SIGNS_AMONG_LETTERS
    ]


def _plain(character: str) -> str:
    if character in KEPT_AS_TYPED:
        return character
    kind = unicodedata.category(character)
    if character not in _SPOKEN_SYMBOLS and (kind[0] == "C" or kind in ("So", "Sk")):
        return " "
    if "ARROW" in unicodedata.name(character, ""):
        return " "
    simple = unicodedata.normalize("NFKC", character)
    # Or 1½ would become eleven halves.
    return " " + simple.replace("\u2044", "/") if "\u2044" in simple[1:] else simple
