"""The plan: all that is decided about a video, and the seam between planners and the renderer.

Times in the video are whole frames. Times in a source are seconds from its first displayed frame.
Boxes are [left, top, right, bottom], as fractions of the frame or of the source.
"""

from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainSerializer, model_validator

from promovid import limits
from promovid.files.validation import Strict
from promovid.geometry import WHOLE, Box
from promovid.values import Colour, File, Rate, Seconds, Words

VERSION = 1
# Reasons in `notes.dropped` by which later commands know what the user wants kept out.
EXCLUDED, SPOILERS = "excluded", "the end of the story (--spoiler-guard)"
MIN_BOX_SIDE, MAX_BOX_REACH = 0.001, 100
# A twentieth of a pixel in 4K: enough to keep a slow pan smooth, and short enough to read.
BOX_DECIMALS = 5


def _tidy(box: Box) -> Box:
    if min(box.width, box.height) < MIN_BOX_SIDE or not all(abs(v) < MAX_BOX_REACH for v in box):
        raise ValueError("should be [left, top, right, bottom], as fractions from 0 to 1")
    return Box(*(round(float(edge), BOX_DECIMALS) + 0.0 for edge in box))


def _inside(box: Box) -> Box:
    if not WHOLE.contains(box, slack=0.001):
        raise ValueError("should be fractions from 0 to 1")
    return _tidy(box.intersection(WHOLE))


def _even(pixels: int) -> int:
    if pixels % 2:
        raise ValueError(f"should be even, as H.264 needs, not {pixels}")
    return pixels


Region = Annotated[Box, AfterValidator(_tidy), PlainSerializer(list)]
InnerRegion = Annotated[Region, AfterValidator(_inside)]
FrameNumber = Annotated[int, Field(ge=0)]
FrameCount = Annotated[int, Field(ge=1)]
Side = Annotated[
    int, Field(ge=limits.MIN_OUTPUT_SIDE, le=limits.MAX_OUTPUT_SIDE), AfterValidator(_even)
]
Envelope = tuple[tuple[float, Annotated[float, Field(ge=-120, le=40)]], ...]


class Layer(Strict):
    """One picture in one box of the frame."""

    source: File | None
    """A photo or video; null draws only the backdrop."""
    source_start: Seconds = 0
    """The time in a video that is on screen at the clip's first frame."""
    box: InnerRegion = WHOLE
    """Where in the frame the layer is drawn."""
    content: InnerRegion = WHOLE
    """The part of the source that is picture, without baked-in bars."""
    crop: Region | None = None
    """What fills the box at the start, widened to its shape; null fits the content whole."""
    crop_end: Region | None = None
    """What fills the box at the end; null holds still."""
    easing: Literal["linear", "smooth", "out"] = "smooth"
    backdrop: Colour | None = None
    """The colour under transparency and beyond the content; null is the clip's background."""
    fill: Literal["solid", "blend", "blur"] = "solid"
    """Beyond the content: the backdrop, a studio backdrop carried on, or a blurred copy."""


class Transition(Strict):
    """Centred on the cut, so each shot runs half its frames beyond its slot."""

    kind: Literal["dissolve", "slide"]
    frames: Annotated[int, Field(ge=2)]

    @property
    def handle(self) -> int:
        return self.frames // 2


class Span(Strict):
    start_frame: FrameNumber
    frames: FrameCount

    @property
    def end_frame(self) -> int:
        return self.start_frame + self.frames


class Clip(Span, Layer):
    """One slot of the timeline: a layer, and any further layers over it."""

    background: Colour = "#000000"
    """The colour of the frame outside the layers' boxes."""
    layers: tuple[Layer, ...] = ()
    transition: Transition | None = None
    """How this clip replaces the one before; null is a cut."""
    fade_in: FrameNumber = 0
    """Frames over which the picture rises from black."""
    fade_out: FrameNumber = 0
    role: str | None = None
    """The planner's name for the shot, such as opening, close-up or title. Not drawn."""
    topic: int | None = None
    """A promo's topic cluster. Not drawn."""
    loss: float | None = None
    """A trailer shot's loss of attention. Not drawn."""
    why: str | None = None
    """Why the planner chose the shot. Not drawn."""

    @property
    def pictures(self) -> tuple[Layer, ...]:
        return (self, *self.layers)


class Overlay(Span):
    box: InnerRegion
    """The overlay is made to fit this part of the frame."""
    align: Literal["left", "centre", "right"] = "centre"
    anchor: Literal["top", "middle", "bottom"] = "middle"
    enter: Literal["none", "fade", "rise"] = "fade"
    leave: Literal["none", "fade"] = "fade"


class Text(Overlay):
    text: Words
    """Drawn as typed."""
    size: Annotated[float, Field(gt=0, le=1)] = 0.07
    """The largest type size, as a fraction of the frame's shorter side."""
    weight: Literal["regular", "bold"] = "bold"
    tracking: Annotated[float, Field(ge=0, le=1)] = 0
    """Extra space between letters, in ems."""
    colour: Colour = "#ffffff"
    plate: Colour | None = None
    """The colour of a rounded plate behind the text."""
    shadow: bool = False


class Logo(Overlay):
    source: File
    plate: Colour | None = None


class Music(Strict):
    source: File
    start: Seconds = 0
    """The time in the track at the video's first frame."""
    fade_out: Seconds = 0
    gain_db: Envelope = ()
    """[seconds in the video, decibels] points, joined by straight lines."""


class Sound(Span):
    """A stretch of a file's own sound. The whole mix is then brought to -14 LUFS."""

    source: File
    source_start: Seconds = 0
    track: str | None = None
    """The track's number from 0, or its language; null is the default track."""
    level_db: Annotated[float, Field(ge=-60, le=20)] | None = None
    """Brings the stretch to this loudness relative to the music's; null leaves it as recorded."""
    gain_db: Envelope = ()
    """[seconds in this stretch, decibels] points, joined by straight lines."""


class Dropped(Strict):
    source: File
    start: float | None = None
    end: float | None = None
    why: str


class Fingerprint(Strict):
    """A file's content when the plan was made, so that a changed file is noticed."""

    source: File
    digest: str
    place: str | None = None
    """The absolute path by which music, a logo or a font was given, for when the plan has moved."""


class Revisable(Strict):
    """The settings of a trailer by which `--keep` chooses new shots and their sound."""

    spoiler_guard: Annotated[float, Field(ge=0, le=0.9)]
    opening_shot_seconds: Annotated[float, Field(gt=0, le=10)]
    film_audio: Literal["off", "dialogue", "mix"]
    audio_track: str | None = None


class Notes(Strict):
    """What the planner knew. Nothing here changes the video."""

    kind: Literal["promo", "trailer"] | None = None
    score: float | None = None
    """A promo's persuasiveness (higher is better) or a trailer's loss (lower is better)."""
    dropped: tuple[Dropped, ...] = ()
    model: dict[str, Any] | None = None
    """The parameters of the model that gave the score."""
    settings: Revisable | None = None


class Plan(Strict):
    version: Literal[1]
    fps: Rate
    width: Side
    height: Side
    music: Music | None = None
    clips: Annotated[tuple[Clip, ...], Field(min_length=1)]
    texts: tuple[Text, ...] = ()
    logos: tuple[Logo, ...] = ()
    sounds: tuple[Sound, ...] = ()
    font: File | None = None
    """A font file; null is the bundled font."""
    platform: str | None = None
    """The platform whose bit rate and container rules the file must meet."""
    fingerprints: tuple[Fingerprint, ...] = ()
    notes: Notes = Field(default_factory=Notes)

    @property
    def frames(self) -> int:
        return self.clips[-1].end_frame

    @property
    def duration(self) -> float:
        return self.seconds(self.frames)

    def seconds(self, frames: int) -> float:
        return float(Fraction(frames) / self.fps)

    def sources(self) -> list[Path]:
        """Every file that rendering reads."""
        layers = [layer for clip in self.clips for layer in clip.pictures]
        users: list[Layer | Logo | Sound | Music] = [*layers, *self.logos, *self.sounds]
        users += [self.music] if self.music else []
        paths = [*(user.source for user in users), self.font]
        return list(dict.fromkeys(path for path in paths if path))

    def left_out(self) -> list[Path]:
        """The files that the planner was given, and passed over in whole or in part."""
        return list(dict.fromkeys(entry.source for entry in self.notes.dropped))

    def handles(self, index: int) -> tuple[int, int]:
        """The frames that transitions show before and after a clip's slot."""
        before = self.clips[index].transition
        after = self.clips[index + 1].transition if index + 1 < len(self.clips) else None
        return before.handle if before else 0, after.handle if after else 0

    @model_validator(mode="after")
    def _fits_the_timeline(self) -> Self:
        if self.clips[0].transition:
            raise ValueError("clips[0] has a transition, but no clip comes before it")
        expected = 0
        for index, clip in enumerate(self.clips):
            if clip.start_frame != expected:
                raise ValueError(
                    f"clips[{index}] starts at frame {clip.start_frame}, "
                    f"which leaves a gap or an overlap. Start it at {expected}"
                )
            if max(sum(self.handles(index)), clip.fade_in + clip.fade_out) > clip.frames:
                raise ValueError(f"clips[{index}] is shorter than its transitions or fades")
            expected = clip.end_frame
        if self.frames > limits.MAX_OUTPUT_SECONDS * self.fps:
            raise ValueError(f"the video would be longer than {limits.MAX_OUTPUT_SECONDS} s")
        for name in ("texts", "logos", "sounds"):
            for index, span in enumerate(getattr(self, name)):
                if span.start_frame >= self.frames:
                    raise ValueError(f"{name}[{index}] starts after the video's last frame")
        return self
