"""The whole sentences in subtitles, by the conventions of the file that they are in."""

import re
from collections.abc import Sequence

from promovid.cue import Cue, spaced

# No sentence is carried over a longer pause.
BREAK_SECONDS = 1.0
# Where no full stops are written, a pause must stand for one. A breath is shorter than this.
STOP_SECONDS = 0.4
# A file with fewer cues that are all in capitals holds signs, and not speech.
MIN_CAPTIONS = 5

_DOTS = r"(\.\.\.|\u2026)"
_CLOSERS = "[\"'\u201c\u201d\u2019\u00ab\u00bb\u203a\u300d\u300f\\s]*$"
# Latin, Chinese, Indic, Urdu, Armenian, Ethiopic, Burmese and Khmer.
_STOPS = ".\u3002\uff0e\uff61\u0964\u0965\u06d4\u0589\u1362\u104b\u17d4"
_FULL_STOP = re.compile(rf"(?<!\.\.)[{_STOPS}]{_CLOSERS}")
# The Greek question mark is typed as a semicolon.
_ASKS_OR_CRIES = re.compile(f"([!?\uff01\uff1f\u061f\u037e]|[\u0370-\u03ff];){_CLOSERS}")
_GOES_ON = re.compile(
    rf"([-,;:\u060c\u3001\uff0c\uff1a\uff1b\u2013-\u2015\u2026\u22ef\u2192\u27a1]|\.\.\.){_CLOSERS}"
)
# What subtitles for the deaf add: [a door slams], (softly), ANN: and >> for a new speaker.
_DESCRIPTION = re.compile(r"\[[^\]]*\]:?|\([^)]*\):?|\uff08[^\uff09]*\uff09|\u3010[^\u3011]*\u3011")
_SPEAKER = r"(?:>>|[A-Z][A-Z #\d.']+:(?!\d))"
# Songs, two speakers, a sentence carried over, and the subtitler's own credit.
_NOT_A_LINE = re.compile(
    rf"[\[\]()\uff08\u266a\u266b#@]|\n([-\u2013\u2014]|{_SPEAKER})|^(\.\.\.|\u2026)"
    r"|www\.|://|\.(com|org|net)\b|\u5b57\u5e55|\u7ffb\u8bd1[:\uff1a]|\uc790\ub9c9"
    r"|(?i:\b(subtitle[sd]?|sync(ed)?|caption(s|ed|ing)?|translat(ed|ion))\b.*\bby\b)"
)


def speech(cues: Sequence[Cue]) -> list[Cue]:
    """Without descriptions of sounds and speakers, and without the cues that hold no more."""
    said = []
    for cue in cues:
        text = re.sub(rf"^\s*{_SPEAKER}", "", _DESCRIPTION.sub("", cue.text))
        if re.search("[\\w\u266a\u266b]", text):
            said.append(cue._replace(text=text.strip()))
    return said


def sentences_in(said: Sequence[Cue], *, has_stops: bool = False) -> list[Cue]:
    """The whole sentences, in order. One that runs over several cues becomes one cue.

    `has_stops` says that full stops are written, which is otherwise judged from the cues.
    """
    ended, has_capitals = _endings(said, has_stops=has_stops)
    found, first = [], 0
    for place, cue in enumerate(said):
        following = said[place + 1] if place + 1 < len(said) else None
        if ended[place] or not following or _breaks_off(cue, following):
            parts, first = said[first : place + 1], place + 1
            if ended[place] and not (has_capitals and _starts_small(parts[0])):
                found += _joined(parts)
    return found


def _breaks_off(cue: Cue, following: Cue) -> bool:
    """After a long pause, or after dots where the next cue starts anew with a capital."""
    is_new = following.text[0].isupper() and not re.match(r"I\b", following.text)
    trails = bool(re.search(rf"({_DOTS}|[-\u2014])$", cue.text))
    return following.start - cue.end >= BREAK_SECONDS or (trails and is_new)


def _joined(parts: Sequence[Cue]) -> list[Cue]:
    """Without the dots that carry a sentence from cue to cue. Nothing if it is no line."""
    texts = [parts[0].text, *(re.sub(rf"^{_DOTS}\s*", "", part.text) for part in parts[1:])]
    texts[:-1] = (re.sub(rf"\s*{_DOTS}$", "", text) for text in texts[:-1])
    if _NOT_A_LINE.search("\n".join(texts)):
        return []
    return [Cue(parts[0].start, parts[-1].end, spaced(" ".join(texts).split()))]


def _endings(said: Sequence[Cue], *, has_stops: bool) -> tuple[list[bool], bool]:
    """Whether each cue ends a sentence, and whether sentences start with capitals.

    Chinese, Japanese and Thai subtitles, and many typed by hand, have no full stops.
    """
    statements = [cue.text for cue in said if not _ASKS_OR_CRIES.search(cue.text)]
    stops = sum(bool(_FULL_STOP.search(text)) for text in statements)
    has_stops |= stops >= sum(not _GOES_ON.search(text) for text in statements) / 2
    has_capitals = has_stops or 2 * sum(_starts_small(cue) for cue in said) <= len(said)
    is_captioned = len(said) >= MIN_CAPTIONS and 2 * sum(c.text.isupper() for c in said) > len(said)

    def ends(cue: Cue, following: Cue | None) -> bool:
        if _FULL_STOP.search(cue.text) or _ASKS_OR_CRIES.search(cue.text):
            return True
        if has_stops or _GOES_ON.search(cue.text) or (cue.text.isupper() and not is_captioned):
            return False
        pause = following.start - cue.end if following else BREAK_SECONDS
        goes_on = has_capitals and following and _starts_small(following)
        return pause >= (BREAK_SECONDS if goes_on else STOP_SECONDS)

    return [ends(*pair) for pair in zip(said, [*said[1:], None], strict=False)], has_capitals


def _starts_small(cue: Cue) -> bool:
    """Georgian has only what Unicode calls small letters."""
    first = cue.text.lstrip("-\u2013\u2014\"' ")[:1]
    return first.islower() and first.title() != first
