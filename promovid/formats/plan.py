"""The plan: every pixel and sample of a video, and the seam between design and the renderer.

Times in the video are whole frames, counted within each clip, so that a clip moves with all that
belongs to it. Times in a source are seconds from its first displayed frame.
"""

from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    SerializationInfo,
    ValidationInfo,
    WithJsonSchema,
    field_serializer,
    field_validator,
    model_validator,
)

from promovid import limits
from promovid.cue import Cue
from promovid.files.validation import Strict
from promovid.formats.layers import (
    Edge,
    FrameCount,
    FrameOffset,
    Layer,
    Picture,
    Region,
    Shape,
    Share,
    Text,
)
from promovid.formats.settings import SETTINGS, PromoSettings, Settings, TrailerSettings
from promovid.span import Span
from promovid.values import Colour, File, Rate, Seconds, parse_preset

VERSION: Final = 2
# Reasons in `notes.dropped` by which later commands know what the user wants kept out.
EXCLUDED, SPOILERS = "excluded", "the end of the story (--spoiler-guard)"
# Speech stays clear about 10 dB above a bed.
DUCK_DB = -12.0
DUCK_ATTACK_SECONDS, DUCK_RELEASE_SECONDS = 0.25, 0.5
# Each layer on screen is held in memory, and even a small one costs an open file or a font.
MAX_PIXELS_AT_ONCE, MIN_LAYER_PIXELS = 1e9, 1e6
# One that casts a shadow, grows or turns may be held at this many times the frame's pixels.
MAX_LAYER_AREA = 4


def _even(pixels: int) -> int:
    if pixels % 2:
        raise ValueError(f"should be even, as H.264 needs, not {pixels}")
    return pixels


FrameNumber = Annotated[int, Field(ge=0)]
Side = Annotated[
    int, Field(ge=limits.MIN_OUTPUT_SIDE, le=limits.MAX_OUTPUT_SIDE), AfterValidator(_even)
]
Envelope = tuple[tuple[float, Annotated[float, Field(ge=-120, le=40)]], ...]


class Transition(Strict):
    """Centred on the cut, so each clip runs half its frames beyond its slot."""

    kind: Literal["dissolve", "slide", "whip", "zoom", "wipe", "iris"]
    frames: Annotated[int, Field(ge=2)]
    towards: Edge = "left"
    """The way that a slide, a whip or a wipe travels."""
    colour: Colour | None = None
    """Of a band that leads a wipe, or a ring that leads an iris."""

    @property
    def handle(self) -> int:
        return self.frames // 2


class Sound(Strict):
    """A file's sound or a voice. It hangs on a clip, and may start before it or outlast it."""

    role: Literal["music", "speech", "film", "effect"] = "film"
    """Music and effects are ducked under speech."""
    source: File | None = None
    voice: str | None = None
    """In place of a source, the voice that says `text`."""
    pace: Annotated[float, Field(ge=0.5, le=2)] = 1
    """Of the voice."""
    source_start: Seconds = 0
    start_frame: FrameOffset = 0
    """From the clip's first frame."""
    frames: FrameCount | None = None
    """Null lasts to the clip's end."""
    track: str | None = None
    """The track's number from 0, or its language; null is the default track."""
    level_db: Annotated[float, Field(ge=-60, le=20)] | None = None
    """Brings the stretch to this loudness relative to the music's; null leaves it as recorded."""
    gain_db: Envelope = ()
    """[seconds in this stretch, decibels] points, joined by straight lines."""
    text: Annotated[str, Field(max_length=limits.MAX_SCRIPT_CHARACTERS)] | None = None
    """What is said. Not drawn."""
    words: tuple[Cue, ...] = ()
    """[start, end, word] in seconds of this stretch, for the subtitles."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if bool(self.source) == bool(self.voice) or (self.voice and not self.text):
            raise ValueError("needs either a 'source', or a 'voice' and a 'text'")
        return self


class Clip(Strict):
    """A length, and a stack of layers from the bottom up."""

    frames: Annotated[int, Field(ge=1)]
    background: Colour = "#000000"
    layers: tuple[Layer, ...] = ()
    sounds: tuple[Sound, ...] = ()
    transition: Transition | None = None
    """How this clip replaces the one before; null is a cut."""
    fade_in: FrameNumber = 0
    """Frames over which the picture rises from black."""
    fade_out: FrameNumber = 0
    scene: str | None = None
    """The look's scene that it was designed as. Not drawn."""
    topic: int | None = None
    """A promo's topic cluster. Not drawn."""
    focus: tuple[Share, Share] | None = None
    """The shot's focus point. Not drawn."""
    close_up: Region | None = None
    """The part of the source by which a close-up is scored. Not drawn."""
    loss: float | None = None
    """A trailer shot's loss of attention. Not drawn."""
    why: str | None = None
    """Why the planner chose the shot. Not drawn."""

    @property
    def pictures(self) -> list[Picture]:
        """Its photos and videos, without logos."""
        return [layer for layer in self.layers if layer.kind == "picture" and not layer.logo]

    @property
    def texts(self) -> list[Text]:
        return [layer for layer in self.layers if layer.kind == "text"]

    @property
    def words(self) -> list[str]:
        """What it gives to read, each text once and without patterns or captions."""
        return list(
            dict.fromkeys(
                text.text for text in self.texts if not text.tiled and text.role != "speech"
            )
        )

    @property
    def source(self) -> Path | None:
        """The file of its lowest picture; None for a card."""
        return next((picture.source for picture in self.pictures), None)

    @property
    def source_start(self) -> float:
        return next((picture.source_start for picture in self.pictures), 0)


class MusicPassage(Strict):
    """Where the music goes on from another place."""

    at: Seconds
    """The time in the video at which it takes over."""
    start: Seconds
    """The time in the track that is then heard."""
    source: File | None = None
    """Null is the first passage's track."""
    crossfade: Seconds = 0.02
    """Seconds, centred on `at`."""


class Stop(Strict):
    """The music falls silent, while its track runs on."""

    at: Seconds
    until: Seconds | None = None
    """Null is the end."""
    ring: Annotated[float, Field(ge=0, le=10)] = 0
    """The seconds in which the echo of its last moment dies away."""

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.until is not None and self.until <= self.at:
            raise ValueError("'until' should be later than 'at'")
        return self


class Music(Strict):
    """A first passage, and those that follow it."""

    source: File
    start: Seconds = 0
    """The time in the track at the video's first frame."""
    passages: tuple[MusicPassage, ...] = ()
    stops: tuple[Stop, ...] = ()
    fade_out: Seconds = 0
    gain_db: Envelope = ()
    """[seconds in the video, decibels] points, joined by straight lines."""
    duck_db: Annotated[float, Field(ge=-60, le=0)] = DUCK_DB
    """How far the music sinks under speech."""
    duck_release: Annotated[float, Field(gt=0, le=10)] = DUCK_RELEASE_SECONDS
    """The seconds that it takes to come back."""

    def sourced_passages(self) -> list[tuple[Path, MusicPassage]]:
        """Every passage, the first included, with its track."""
        first = MusicPassage(at=0, start=self.start, crossfade=0)
        return [(passage.source or self.source, passage) for passage in (first, *self.passages)]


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


class Notes(Strict):
    """What the planner knew. Nothing here changes the video."""

    kind: Literal["promo", "trailer"] | None = None
    score: float | None = None
    """A promo's persuasiveness (higher is better) or a trailer's loss (lower is better)."""
    dropped: tuple[Dropped, ...] = ()
    model: dict[str, Any] | None = None
    """The parameters of the model that gave the score."""
    settings: Annotated[
        PromoSettings | TrailerSettings | None, WithJsonSchema({"type": ["object", "null"]})
    ] = None
    """Those that the user gave, which `--keep` inherits."""

    @field_validator("settings", mode="plain")
    @classmethod
    def _of_its_kind(cls, given: Any, info: ValidationInfo) -> Settings | None:
        if given is None:
            return None
        if not info.data.get("kind"):
            raise ValueError("need 'kind' beside them, to say which job they are for")
        model = SETTINGS[info.data["kind"]]
        if isinstance(given, dict) and isinstance(preset := given.get("preset"), str | Path):
            folder = Path(info.context or "")
            try:
                parse_preset(preset, folder)
            except ValueError:  # a preset that is gone matters only to planning again
                rest = model.model_validate(given | {"preset": None}, context=info.context)
                return rest.model_copy(update={"preset": folder / preset})
        return model.model_validate(given, context=info.context)

    @field_serializer("settings")
    def _as_given(self, settings: Settings | None, info: SerializationInfo) -> Any:
        """A given value that equals its default is kept, since it still overrides a preset."""
        return settings and settings.model_dump(
            mode=info.mode, exclude_unset=True, context=info.context
        )


class Plan(Strict):
    version: Literal[2]
    fps: Rate
    width: Side
    height: Side
    music: Music | None = None
    clips: Annotated[tuple[Clip, ...], Field(min_length=1)]
    platform: str | None = None
    """The platform whose bit rate and container rules the file must meet."""
    fingerprints: tuple[Fingerprint, ...] = ()
    notes: Notes = Field(default_factory=Notes)

    @property
    def cuts(self) -> list[int]:
        """The frame at which each clip starts, and then the video's length."""
        return [0, *accumulate(clip.frames for clip in self.clips)]

    @property
    def frames(self) -> int:
        return sum(clip.frames for clip in self.clips)

    @property
    def duration(self) -> float:
        return self.seconds(self.frames)

    def seconds(self, frames: int) -> float:
        return float(Fraction(frames) / self.fps)

    def timed_sounds(self) -> list[tuple[Sound, int, int]]:
        """Each sound, with the frames of the video at which it starts and ends."""
        return [
            (sound, first, first + sound.frames if sound.frames else cut + clip.frames)
            for clip, cut in zip(self.clips, self.cuts, strict=False)
            for sound in clip.sounds
            for first in [cut + sound.start_frame]
        ]

    def speech(self) -> list[Span]:
        """When someone speaks, in order."""
        spans = ((a, b) for sound, a, b in self.timed_sounds() if sound.role == "speech")
        return sorted((self.seconds(start), self.seconds(end)) for start, end in spans)

    def spoken_words(self) -> list[list[Cue]]:
        """Those of each speech, in the video's time. Words without times share their sound's."""
        found = []
        for sound, first, last in sorted(self.timed_sounds(), key=lambda timed: timed[1]):
            start, end = self.seconds(first), min(self.seconds(last), self.duration)
            texts = (sound.text or "").split()
            words = [Cue(start + a, start + b, word) for a, b, word in sound.words]
            if [word.text for word in words] != texts and ((texts and not words) or sound.voice):
                step = (end - start) / len(texts)
                words = [
                    Cue(start + n * step, start + (n + 1) * step, t) for n, t in enumerate(texts)
                ]
            heard = [
                Cue(max(a, 0), min(b, end), word.strip())
                for a, b, word in words
                if word.strip() and b >= 0 and a < end
            ]
            found += [heard] * bool(heard and sound.role == "speech")
        return found

    def ducking(self) -> Envelope:
        """The music's gain: down under speech, and staying down between lines that come close."""
        depth = self.music.duck_db if self.music else DUCK_DB
        release = self.music.duck_release if self.music else DUCK_RELEASE_SECONDS
        spans: list[list[float]] = []
        for start, end in self.speech() if depth else ():
            if spans and start - spans[-1][1] < 2 * (DUCK_ATTACK_SECONDS + release):
                spans[-1][1] = max(spans[-1][1], end)
            else:
                spans.append([start, end])
        return tuple(
            (round(time, 3), level)
            for start, end in spans
            for time, level in (
                (start - DUCK_ATTACK_SECONDS, 0.0),
                (start, depth),
                (end, depth),
                (end + release, 0.0),
            )
        )

    def sources(self) -> list[Path]:
        """Every file that rendering reads."""
        passages = [self.music, *self.music.passages] if self.music else []
        parts = [part for clip in self.clips for part in (*clip.layers, *clip.sounds)]
        stresses = [text.emphasis for clip in self.clips for text in clip.texts if text.emphasis]
        washes = [part.wash for part in parts if isinstance(part, Shape) and part.wash]
        values = (value for part in (*parts, *stresses, *washes, *passages) for _, value in part)
        return list(dict.fromkeys(value for value in values if isinstance(value, Path)))

    def left_out(self) -> list[Path]:
        """The files that the planner was given, and passed over in whole or in part."""
        return list(dict.fromkeys(entry.source for entry in self.notes.dropped))

    def handles(self, index: int) -> tuple[int, int]:
        """The frames that transitions show before and after a clip's slot."""
        before = self.clips[index].transition
        after = self.clips[index + 1].transition if index + 1 < len(self.clips) else None
        return before.handle if before else 0, after.handle if after else 0

    def shown_frames(self, index: int, layer: Layer) -> range:
        """The frames of a clip in which its layer shows. They reach into the clip's handles."""
        frames = self.clips[index].frames
        before, after = (0, 0) if layer.floating else self.handles(index)
        if layer.frames is None:
            return range(max(layer.start_frame or -before, -before), frames + after)
        end = layer.start_frame + layer.frames
        return range(max(layer.start_frame, -before), min(end, frames + after))

    @model_validator(mode="after")
    def _fits_the_timeline(self) -> Self:
        if self.clips[0].transition:
            raise ValueError("clips[0] has a transition, but no clip comes before it")
        for index, clip in enumerate(self.clips):
            if max(sum(self.handles(index)), clip.fade_in + clip.fade_out) > clip.frames:
                raise ValueError(f"clips[{index}] is shorter than its transitions or fades")
            self._check_layers(index)
        frames = self.frames
        if frames > limits.MAX_OUTPUT_SECONDS * self.fps:
            raise ValueError(f"the video would be longer than {limits.MAX_OUTPUT_SECONDS} s")
        places = (
            f"clips[{index}].sounds[{number}]"
            for index, clip in enumerate(self.clips)
            for number in range(len(clip.sounds))
        )
        for place, (_, start, end) in zip(places, self.timed_sounds(), strict=True):
            if max(start, 0) >= min(end, frames):
                raise ValueError(f"{place} would never be heard. Change its 'start_frame'")
        changes = [passage.at for passage in self.music.passages] if self.music else []
        if any(a >= b for a, b in pairwise([0, *changes, self.duration])):
            raise ValueError("music.passages: each 'at' should follow the last, within the video")
        return self

    def _check_layers(self, index: int) -> None:
        changes = []
        for number, layer in enumerate(self.clips[index].layers):
            if not (shown := self.shown_frames(index, layer)):
                raise ValueError(
                    f"clips[{index}].layers[{number}] lies outside its clip, and would never be "
                    "seen. Change its 'start_frame'"
                )
            area = layer.box.area
            if layer.shadow or layer.is_resampled:
                area = max(MAX_LAYER_AREA, (layer.box.width + 1) * (layer.box.height + 1))
            pixels = max(area * self.width * self.height, MIN_LAYER_PIXELS)
            changes += [(shown.start, pixels), (shown.stop, -pixels)]
        if max(accumulate(pixels for _, pixels in sorted(changes)), default=0) > MAX_PIXELS_AT_ONCE:
            raise ValueError(f"clips[{index}] shows too many layers at once. Remove some")
