"""What is said in a plan's video, as a SubRip file."""

import re
import textwrap

from promovid.cue import Cue, phrases, spaced
from promovid.formats.plan import Plan

# Broadcasters' limits: two lines of this length, on screen for at least this long.
LINE_LETTERS, MIN_SECONDS = 42, 1.0
# SubRip has no escapes. A word joiner, which is not seen, keeps players from reading markup.
_MARKUP = re.compile(r"[<{\\&](?=\S)|--(?=>)")
WORD_JOINER = "\u2060"


def subtitle_cues(plan: Plan) -> list[Cue]:
    cues = sorted(
        Cue(group[0].start, group[-1].end, spaced([word.text for word in group]))
        for words in plan.spoken_words()
        for group in phrases(words, 2 * LINE_LETTERS - 10, at_commas=False)
    )
    limits = [*(cue.start for cue in cues[1:]), plan.duration]
    return [
        cue._replace(end=min(max(cue.end, cue.start + MIN_SECONDS), limit))
        for cue, limit in zip(cues, limits, strict=False)
    ]


def srt_text(plan: Plan) -> str:
    return "".join(
        f"{number}\n{_clock(cue.start)} --> {_clock(cue.end)}\n{_lines(cue.text)}\n\n"
        for number, cue in enumerate(subtitle_cues(plan), 1)
    )


def _lines(text: str) -> str:
    width = len(text) if len(text) <= LINE_LETTERS else min(len(text) // 2 + 8, LINE_LETTERS)
    lines = textwrap.wrap(text, width, break_on_hyphens=False, break_long_words=False)
    return _MARKUP.sub(rf"\g<0>{WORD_JOINER}", "\n".join(lines))


def _clock(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{milliseconds:03}"
