"""Version 1 of the plan, and its translation. No other code knows of that version."""

from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from promovid import limits
from promovid.files.validation import Strict, validated
from promovid.formats.layers import MAX_FRAMES, Align, Anchor, InnerRegion, Region, Share
from promovid.formats.plan import Envelope, FrameNumber, Plan, Side, Transition
from promovid.geometry import WHOLE
from promovid.values import Colour, Rate, Seconds, Words, resolve_path

ENTER_SECONDS, LEAVE_SECONDS = 0.35, 0.2
RISE_SHARE = 0.025  # of the frame's shorter side
TEXT_SHADOW = {"blur": 0.12, "opacity": 0.75}
PROMO_SCENES = {
    "shot": "claim",
    "close-up": "detail",
    "colourway": "colourways",
    "closing": "end card",
}
# A planner's texts are known by their weight and size. It shrank a promo's by these factors.
ROLES = {
    "promo": {
        ("bold", 0.088): "title",
        ("regular", 0.074): "price",
        ("bold", 0.054): "cta",
        ("regular", 0.052): "caption",
    },
    "trailer": {("bold", 0.085): "card", ("bold", 0.16): "card", ("regular", 0.06): "cta"},
}
SHRINKINGS = [square * 0.92**steps for square in (1, 0.78) for steps in range(14)]
# Those that the planners used where no brand colour was given.
NEUTRALS = ("#000000", "#ffffff", "#16171a", "#232a36")
SAYS = "says: "
# An overlay is copied into each clip that it spans, which a small file could make endless.
MAX_COPIES = 20_000

Document = dict[str, Any]


def _as_written(name: Any, info: ValidationInfo) -> Any:
    resolve_path(name, info)
    return name


# Checked here, so that an error names the key as the file has it, and resolved in the new plan.
FileName = Annotated[str, AfterValidator(_as_written)]


class _Span(Strict):
    start_frame: FrameNumber
    frames: Annotated[int, Field(ge=1)]

    @property
    def end_frame(self) -> int:
        return self.start_frame + self.frames

    def seen_from(self, clip: _Span) -> Document:
        start = self.start_frame - clip.start_frame
        return {"start_frame": start, "frames": min(self.frames, MAX_FRAMES)}


class _OldLayer(Strict):
    source: FileName | None
    source_start: Seconds = 0
    box: InnerRegion = WHOLE
    content: InnerRegion = WHOLE
    crop: Region | None = None
    crop_end: Region | None = None
    easing: Literal["linear", "smooth", "out"] = "smooth"
    backdrop: Colour | None = None
    fill: Literal["solid", "blend", "blur"] = "solid"


class _OldClip(_Span, _OldLayer):
    background: Colour = "#000000"
    layers: tuple[_OldLayer, ...] = ()
    transition: Transition | None = None
    fade_in: FrameNumber = 0
    fade_out: FrameNumber = 0
    role: str | None = None
    topic: int | None = None
    loss: float | None = None
    why: str | None = None


class _Overlay(_Span):
    box: InnerRegion
    align: Align = "centre"
    anchor: Anchor = "middle"
    enter: Literal["none", "fade", "rise"] = "fade"
    leave: Literal["none", "fade"] = "fade"
    plate: Colour | None = None


class _OldText(_Overlay):
    text: Words
    size: Annotated[float, Field(gt=0, le=1)] = 0.07
    weight: Literal["regular", "bold"] = "bold"
    tracking: Share = 0
    colour: Colour = "#ffffff"
    shadow: bool = False


class _OldLogo(_Overlay):
    source: FileName


class _OldSound(_Span):
    source: FileName
    source_start: Seconds = 0
    track: str | None = None
    level_db: Annotated[float, Field(ge=-60, le=20)] | None = None
    gain_db: Envelope = ()


class _OldPlan(Strict):
    version: Literal[1]
    fps: Rate
    width: Side
    height: Side
    music: Document | None = None
    clips: Annotated[tuple[_OldClip, ...], Field(min_length=1)]
    texts: tuple[_OldText, ...] = ()
    logos: tuple[_OldLogo, ...] = ()
    sounds: tuple[_OldSound, ...] = ()
    font: FileName | None = None
    platform: str | None = None
    fingerprints: Any = ()
    notes: Document = Field(default_factory=dict)

    def spanned(self, start: int, end: int) -> range:
        """The numbers of the clips that these frames fall in."""
        first, last = (
            bisect_right(self.clips, frame, key=lambda clip: clip.start_frame)
            for frame in (start, end - 1)
        )
        return range(first - 1, last)

    @model_validator(mode="after")
    def _fits_the_timeline(self) -> Self:
        end = copies = 0
        for index, clip in enumerate(self.clips):
            if clip.start_frame != end:
                raise ValueError(
                    f"clips[{index}] starts at frame {clip.start_frame}, "
                    f"which leaves a gap or an overlap. Start it at {end}"
                )
            end = clip.end_frame
        for name in ("texts", "logos", "sounds"):
            for index, span in enumerate(getattr(self, name)):
                if span.start_frame >= end:
                    raise ValueError(f"{name}[{index}] starts after the video's last frame")
                copies += len(self.spanned(span.start_frame, span.end_frame))
        if copies > MAX_COPIES:
            raise ValueError("has too many texts, logos and sounds over its clips. Remove some")
        return self


def upgraded(document: Document, path: Path) -> Plan:
    """The version 2 plan that looks and sounds as this version 1 document, read from `path`."""
    old = validated(_OldPlan, document, origin=path)
    clips = [_clip(clip, old.notes.get("kind")) for clip in old.clips]
    for overlay in (*old.logos, *old.texts):
        layer = _overlay(overlay, old)
        for index in old.spanned(overlay.start_frame, overlay.end_frame):
            layers = clips[index]["layers"]
            floats = _meets_transition(overlay, old, index) or (
                layers and layers[-1].get("floating")
            )
            layers.append(layer | overlay.seen_from(old.clips[index]) | {"floating": bool(floats)})
    for sound in old.sounds:
        middle = sound.start_frame + sound.frames // 2
        (index,) = old.spanned(middle, middle + 1)
        clips[index]["sounds"].append(_sound(sound, old.clips[index]))
    kept = _taken(old, ("fps", "width", "height", "music", "platform", "fingerprints"))
    notes = old.notes | {"settings": _settings(old)}
    new = {**kept, "version": 2, "clips": clips, "notes": notes}
    return _ducked_once(validated(Plan, new, origin=path, context=path.parent))


def _settings(old: _OldPlan) -> Any:
    """A trailer noted a few. The brand's colours can only be read from what it shows."""
    kind, noted = old.notes.get("kind"), old.notes.get("settings")
    words = [text for text in old.texts if _role(text, old)]
    if kind == "promo":
        noted = {"look": "plain"}  # the only one that there was
        colours = {"colour": [c for text in words for c in (text.plate, text.colour)]}
        colours["colour"] += [old.clips[-1].background] if words else []
    elif kind == "trailer" and isinstance(noted, dict | None):
        cards = [clip.background for clip in old.clips if clip.source is None]
        colours = {"colour": [*cards], "text_colour": [text.colour for text in words]}
    else:
        return noted if kind == "trailer" else None
    brand = {name: c for name, own in colours.items() for c in own[::-1] if c and c not in NEUTRALS}
    return (noted or {}) | brand or None


def _role(text: _OldText, old: _OldPlan) -> str | None:
    roles = ROLES.get(str(old.notes.get("kind")), {}).items()
    shrunk = (
        (role, weight, size * factor) for factor in SHRINKINGS for (weight, size), role in roles
    )
    return next(
        (r for r, weight, size in shrunk if (weight, round(size, 4)) == (text.weight, text.size)),
        None,
    )


def _taken(part: Strict, keys: Iterable[str]) -> Document:
    return {key: getattr(part, key) for key in keys}


def _clip(clip: _OldClip, kind: object) -> Document:
    if kind == "trailer":
        scene: str | None = clip.role if clip.role in ("card", "title") else "film"
    elif kind == "promo" and clip.role == "opening":
        scene = "hook"
    else:
        scene = PROMO_SCENES.get(clip.role or "", clip.role)
    layers = [_layer(layer, clip.background) for layer in (clip, *clip.layers)]
    is_card = clip.source is None and clip.box == WHOLE
    return _taken(clip, ("frames", "transition", "fade_in", "fade_out", "topic", "loss", "why")) | {
        "background": layers.pop(0)["colour"] if is_card else clip.background,
        "layers": layers,
        "sounds": [],
        "scene": scene,
        "focus": clip.crop.scaled(0).moved_into(WHOLE).centre
        if clip.crop and clip.role == "close-up"
        else None,
        "close_up": clip.crop if clip.role == "close-up" else None,
    }


def _layer(layer: _OldLayer, background: str) -> Document:
    backdrop = layer.backdrop or background
    if layer.source is None:
        return {"kind": "shape", "box": layer.box, "colour": backdrop}
    return _taken(layer, _OldLayer.model_fields) | {"kind": "picture", "backdrop": backdrop}


def _overlay(overlay: _Overlay, old: _OldPlan) -> Document:
    rises = overlay.enter == "rise"
    layer = {key: value for key, value in overlay if key not in ("enter", "leave")}
    layer |= {"keys": _keys(overlay, old), "confined": rises, "stepped": rises}
    if not isinstance(overlay, _OldText):
        return layer | {"kind": "picture", "logo": True}
    shadow = TEXT_SHADOW if overlay.shadow and not overlay.plate else None
    return layer | {"kind": "text", "role": _role(overlay, old), "font": old.font, "shadow": shadow}


def _keys(overlay: _Overlay, old: _OldPlan) -> list[Document]:
    entering, leaving = (round(s * float(old.fps), 5) for s in (ENTER_SECONDS, LEAVE_SECONDS))
    rise = round(RISE_SHARE * min(old.width, old.height) / old.height, 9)
    low, high = ({"y": rise}, {"y": 0}) if overlay.enter == "rise" else ({}, {})
    enter: list[Document] = [
        {"frame": -1, "opacity": 0, **low},
        {"frame": round(entering - 1, 5), "opacity": 1, "easing": "snap", **high},
    ]
    leave: list[Document] = [
        {"frame": -leaving, "from_end": True, "opacity": 1},
        {"frame": 0, "from_end": True, "opacity": 0},
    ]
    if "none" in (overlay.enter, overlay.leave) or overlay.frames + 1 > entering + leaving:
        return enter * (overlay.enter != "none") + leave * (overlay.leave != "none")
    # It leaves before it has entered, and each frame has the fainter of the two.
    keys = [key | {"opacity": None} for key in enter if low]
    for frame in range(overlay.frames):
        entered = 1 - max(1 - (frame + 1) / entering, 0) ** 3
        opacity = min(entered, (overlay.frames - frame) / leaving)
        keys.append({"frame": frame, "opacity": round(opacity, 4)})
    return keys


def _meets_transition(overlay: _Overlay, old: _OldPlan, index: int) -> bool:
    return any(
        overlay.start_frame < clip.start_frame + clip.transition.handle
        and overlay.end_frame > clip.start_frame - clip.transition.handle
        for clip in old.clips[index : index + 2]
        if clip.transition
    )


def _sound(sound: _OldSound, clip: _OldClip) -> Document:
    heard = dict(sound) | sound.seen_from(clip)
    if clip.role != "dialogue" or sound.level_db != 0:
        return heard
    text = clip.why.removeprefix(SAYS) if clip.why and clip.why.startswith(SAYS) else None
    return heard | {"role": "speech", "text": text and text[: limits.MAX_TEXT_CHARACTERS]}


def _ducked_once(plan: Plan) -> Plan:
    """Ducking was written into the music's gain. The mixer takes over unless that was edited."""
    if not plan.music:
        return plan
    change = {"gain_db": ()} if plan.music.gain_db == plan.ducking() else {"duck_db": 0.0}
    return plan.model_copy(update={"music": plan.music.model_copy(update=change)})
