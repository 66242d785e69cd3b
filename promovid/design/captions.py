"""What is said, drawn a few words at a time with the current word marked."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from promovid.cue import Cue, phrases, spaced
from promovid.design.type import Typesetter
from promovid.formats.layers import Emphasis, Text
from promovid.formats.look import SPEECH, Look
from promovid.formats.plan import Plan
from promovid.lettering.words import capitalised
from promovid.media.fonts import drawable

# As much as one glance takes in, and one line of a tall frame holds. A wide one holds more.
MAX_LETTERS, WIDE_LETTERS = 20, 32
# A phrase stays this long after its last word, and until the next if that comes as soon again.
HOLD_SECONDS = 0.3
# The band that captions keep to, in ems of their type, and the share of it that parts them from
# the other words.
BAND_EMS, GAP_SHARE = 2.1, 0.15


def band_height(look: Look) -> float:
    """As a share of the frame's shorter side."""
    return BAND_EMS * look.styles[SPEECH].size


def captions_of(plan: Plan, typesetter: Typesetter) -> Iterator[tuple[Text, ...]]:
    """For each clip. A caption that spans a cut is in both, and none looks like a second button."""
    states = [*_states(plan, typesetter)]
    for clip, (start, end) in zip(plan.clips, pairwise(plan.cuts), strict=True):
        buttons = {text.text.casefold() for text in clip.texts if text.role == "cta"}
        spans = ((max(first, start), min(last, end), text) for first, last, text in states)
        yield tuple(
            text.model_copy(update={"start_frame": first - start, "frames": last - first})
            for first, last, text in spans
            if first < last and text.text.casefold() not in buttons
        )


def _states(plan: Plan, typesetter: Typesetter) -> Iterator[tuple[int, int, Text]]:
    """The frames from and until which each word is the marked one."""
    most = WIDE_LETTERS if typesetter.target.is_wide else MAX_LETTERS
    groups = [group for words in plan.spoken_words() for group in phrases(words, most)]
    followers = [*(group[0].start for group in groups[1:]), float("inf")]
    for group, follower in zip(groups, followers, strict=False):
        end = group[-1].end + HOLD_SECONDS
        times = [
            *(word.start for word in group),
            follower if follower < end + HOLD_SECONDS else end,
        ]
        frames = [round(time * plan.fps) for time in times]
        for number, (first, last) in enumerate(pairwise(frames)):
            yield first, last, _text(group, number, typesetter)


def _text(group: Sequence[Cue], marked: int, typesetter: Typesetter) -> Text:
    look, band = typesetter.look, typesetter.target.caption_area
    style = look.styles[SPEECH]
    words = [drawable(capitalised(w.text) if style.capitals else w.text) for w in group]
    words[-1] = words[-1].rstrip(".,;") or words[-1]  # the caption's own end says as much
    end = len(spaced(words[: marked + 1]))
    side = max(band.left, 1 - band.right)
    return Text(
        text=spaced(words),
        role=SPEECH,
        box=band._replace(left=side, right=1 - side, top=band.top + GAP_SHARE * band.height),
        floating=True,
        font=typesetter.font or style.font,
        size=style.size,
        weight=style.weight,
        colour=look.colours.light,
        plate=look.colours.dark,
        plate_radius=style.plate_radius,
        plate_hugs=style.plate_hugs,
        leading=style.leading,
        most_lines=1,
        emphasis=Emphasis(colour=look.colours.mark, letters=(end - len(words[marked]), end)),
    )
