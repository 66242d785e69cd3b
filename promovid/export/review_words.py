"""What the review page says of a shot's words: those that are read, and those that are heard."""

from collections.abc import Iterator

from promovid.cue import spaced
from promovid.export.html import Markup, tag
from promovid.formats.plan import Clip, Plan

# A line that reaches less far into another shot has only its breath there.
MIN_RUN_OVER_SECONDS = 0.3


def words_read(clip: Clip) -> Iterator[Markup]:
    """Its words; a quote's source is named, and not quoted."""
    sources = {text.text for text in clip.texts if text.role == "by"}
    for words in clip.words:
        yield (
            tag("cite", f"\u2014 {words}", dir="auto")
            if words in sources
            else tag("q", words, dir="auto")
        )


def words_heard(plan: Plan, index: int) -> Iterator[Markup]:
    """A line is given in full at the shot that it hangs on, and recalled where it runs over."""
    (start, end), sounds = plan.cuts[index : index + 2], plan.clips[index].sounds
    for sound, first, last in plan.timed_sounds():
        if sound.role != "speech":
            continue
        if any(sound is own for own in sounds):
            speaker = "Voice" if sound.voice else "Line"
            times = "\u2013".join(clock(plan.seconds(max(frame, 0))) for frame in (first, last))
            said = sound.text or spaced([word.text for word in sound.words])
            label = tag("span", f"{speaker}, {times}", class_="muted small")
            yield tag("p", label, said and tag("span", said, dir="auto"), class_="line")
        elif plan.seconds(min(last, end) - max(first, start)) > MIN_RUN_OVER_SECONDS:
            words = "The line runs on." if first < start else "The next line starts here."
            yield tag("p", words, class_="line muted small")
    if any(sound.role == "film" and sound.source == plan.clips[index].source for sound in sounds):
        yield tag("p", "With the film's own sound.", class_="muted small")


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"
