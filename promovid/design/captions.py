"""What is said, drawn a few words at a time with the current word marked."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from promovid.cue import Cue, phrases, spaced
from promovid.design.type import Typesetter
from promovid.formats.layers import Emphasis, Shadow, Stroke, Text
from promovid.formats.look import SPEECH, Look
from promovid.formats.plan import Clip, Plan
from promovid.formats.settings import Settings, TrailerSettings
from promovid.geometry import Box
from promovid.lettering.words import capitalised
from promovid.media.fonts import drawable
from promovid.planning.target import Target

# As much as one glance takes in, and one line of a tall frame holds. A wide one holds more.
MAX_LETTERS, WIDE_LETTERS = 20, 32
# A phrase stays this long after its last word, and until the next if that comes as soon again.
HOLD_SECONDS = 0.3
# The band that captions keep to, in ems of their type, and the share of it that parts them from
# the other words.
BAND_EMS, GAP_SHARE = 2.1, 0.15
# A tall or square trailer is watched on a phone, often without sound. Its captions are this much
# larger and have fewer letters, and an outline sets them off, since a plate would hide the film.
FEED_SCALE, FEED_LETTERS, FEED_STROKE = 1.4, 16, 0.075
FEED_SHADOW = Shadow(opacity=0.6, blur=0.16, y=0.06)
# Where their middle may lie, best first, as shares of the frame's height: in the lower third, at
# the foot, between stacked pictures, or at the top. A square frame has them at the foot first.
FEED_LEVELS, SQUARE_RATIO = (0.74, 1, 0.62, 0.5, 0.38, 0.25, 0), 0.9
# Round a face, as a share of the frame, for its chin and for its movement between two looks.
FACE_CLEARANCE = 0.02


def is_for_feeds(settings: Settings, target: Target) -> bool:
    return isinstance(settings, TrailerSettings) and not target.is_wide


def draws_captions(settings: Settings, target: Target) -> bool:
    is_said = "burn_captions" in settings.model_fields_set
    return settings.burn_captions or (not is_said and is_for_feeds(settings, target))


def band_height(look: Look, *, for_feeds: bool = False) -> float:
    """As a share of the frame's shorter side."""
    return BAND_EMS * look.styles[SPEECH].size * (FEED_SCALE if for_feeds else 1)


def captions_of(
    plan: Plan,
    typesetter: Typesetter,
    faces: Sequence[Sequence[Box]] = (),
    *,
    for_feeds: bool = False,
) -> Iterator[tuple[Text, ...]]:
    """For each clip. A caption that spans a cut is in both, and none looks like a second button.

    Those `for_feeds` keep clear of each clip's `faces`.
    """
    target = typesetter.target
    most = FEED_LETTERS if for_feeds else WIDE_LETTERS if target.is_wide else MAX_LETTERS
    states = [*_states(plan, typesetter, most)]
    for number, (clip, (start, end)) in enumerate(
        zip(plan.clips, pairwise(plan.cuts), strict=True)
    ):
        buttons = {text.text.casefold() for text in clip.texts if text.role == "cta"}
        spans = ((max(first, start), min(last, end), text) for first, last, text in states)
        texts = tuple(
            text.model_copy(update={"start_frame": first - start, "frames": last - first})
            for first, last, text in spans
            if first < last and text.text.casefold() not in buttons
        )
        if for_feeds and texts:
            box = _clear_place(texts[0].box, clip, faces[number], target)
            texts = tuple(_enlarged(text, box, typesetter.look) for text in texts)
        yield texts


def _clear_place(foot: Box, clip: Clip, faces: Sequence[Box], target: Target) -> Box:
    """The first place that covers no face, or else the one that covers least of them.

    Other words leave only the foot free, so a clip that has any keeps its captions there.
    """
    if any(layer.kind != "picture" or layer.logo for layer in clip.layers):
        return foot
    room = foot._replace(top=target.safe_area.top)
    levels = FEED_LEVELS if target.ratio < SQUARE_RATIO else (1, *FEED_LEVELS)
    places = (foot.moved(0, level - foot.centre[1]).moved_into(room) for level in levels)
    kept = [face.grown(FACE_CLEARANCE) for face in faces]
    return min(places, key=lambda box: round(sum(box.intersection(f).area for f in kept), 4))


def _enlarged(text: Text, box: Box, look: Look) -> Text:
    stroke = Stroke(colour=look.colours.dark, width=FEED_STROKE)
    size = round(FEED_SCALE * text.size, 4)
    return text.checked(box=box, size=size, plate=None, stroke=stroke, shadow=FEED_SHADOW)


def _states(plan: Plan, typesetter: Typesetter, most: int) -> Iterator[tuple[int, int, Text]]:
    """The frames from and until which each word is the marked one."""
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
