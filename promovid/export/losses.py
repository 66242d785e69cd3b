"""What a timeline cannot carry of one plan."""

import math
from collections.abc import Iterator
from fractions import Fraction

from promovid.export.edl import MAX_EVENTS, edl_events, edl_sound
from promovid.export.tracks import BLACK, Event, Tracks
from promovid.export.xmeml import on_sequence_grid
from promovid.geometry import WHOLE

# Less than this is lost in the rounding of a plan's times.
MIN_SHIFT_SECONDS = 0.001
PICTURE_EFFECTS = {
    "keys": "key frames",
    "mask": "masks",
    "fades": "soft edges",
    "matte": "mattes",
    "outline": "cut-outs (now whole photos)",
    "shadow": "shadows",
}


def losses(edit: Tracks, suffix: str) -> list[str]:
    checks = _of_layers, _of_picture, _of_sound, _of_counting
    return [words for check in checks for is_lost, words in check(edit, suffix) if is_lost]


def _of_layers(edit: Tracks, suffix: str) -> Iterator[tuple[object, str]]:
    """Texts, logos and shapes are lost whole, so only pictures are looked into."""
    plan = edit.plan
    layers = [layer for clip in plan.clips for layer in clip.layers]
    pictures = [picture for clip in plan.clips for picture in clip.pictures]
    boxes = {box for p in pictures for box in (p.crop, p.crop_end, p.box, p.content)}
    yield boxes - {None, WHOLE} or any(p.path for p in pictures), "framing and camera moves"
    yield (
        any(p.backdrop not in (None, BLACK) or p.fill != "solid" for p in pictures)
        or any(clip.pictures and clip.background != BLACK for clip in plan.clips),
        "backdrops",
    )
    for key, words in PICTURE_EFFECTS.items():
        yield any(getattr(picture, key) for picture in pictures), words
    yield (
        any(
            p.start_frame > 0 or (p.frames and p.start_frame + p.frames < clip.frames)
            for clip in plan.clips
            for p in clip.pictures
        ),
        "layers' own times (each fills its clip)",
    )
    yield any(layer.kind == "shape" for layer in layers), "shapes"
    markers = "" if suffix == ".edl" else " (markers hold their words)"
    yield any(layer.kind == "text" for layer in layers), f"texts{markers}"
    yield any(layer.kind == "picture" and layer.logo for layer in layers), "logos"


def _of_picture(edit: Tracks, suffix: str) -> Iterator[tuple[object, str]]:
    plan, shots, is_edl = edit.plan, edit.picture[0], suffix == ".edl"
    yield any(clip.fade_in or clip.fade_out for clip in plan.clips), "fades from and to black"
    joins = [(c.transition, s) for c, s in zip(plan.clips, shots, strict=True) if c.transition]
    for kind in dict.fromkeys(transition.kind for transition, shot in joins if shot.handle):
        yield kind != "dissolve", f"{'irises' if kind == 'iris' else f'{kind}s'} (now dissolves)"
    yield any(not s.handle for _, s in joins), "transitions past a video's ends (now cuts)"
    edges = {shot.start_frame for shot in shots if shot.handle}
    upper = [event for track in edit.picture[1:] for event in track]
    yield is_edl and upper, "layers above the first"
    yield (
        not is_edl and any({event.start_frame, event.end_frame} & edges for event in upper),
        "transitions of layers above the first (now cuts)",
    )
    yield is_edl and any(not s.media and s.colour != BLACK for s in shots), "cards' colours"


def _of_sound(edit: Tracks, suffix: str) -> Iterator[tuple[object, str]]:
    plan = edit.plan
    yield edit.sound, "the sound's levels and fades"
    yield plan.music and plan.music.stops, "the music's stops"
    yield any(sound.voice for sound, _, _ in plan.timed_sounds()), "the synthetic voice"
    heard = [event.channels for track in edit.sound for event in track]
    is_other_track = any(channels[0] > 1 for channels in heard)
    yield suffix != ".xml" and is_other_track, "the choice of a file's sound track"
    yield (
        any(len(channels) > 2 for channels in heard),
        "a sound's channels after the second" if suffix == ".edl" else "the mix down to stereo",
    )
    yield suffix == ".edl" and len(edl_sound(edit)) < len(edit.sound), "sound beyond four channels"
    starts = [event.source_frame for track in edit.sound for event in track]
    shift = max((abs(start - round(start)) for start in starts), default=0) / float(plan.fps)
    yield (
        suffix != ".otio" and shift >= MIN_SHIFT_SECONDS,
        f"a sound's start between frames (moved by {1000 * shift:.0f} ms)",
    )


def _of_counting(edit: Tracks, suffix: str) -> Iterator[tuple[object, str]]:
    fps = edit.plan.fps
    for media in edit.media:
        rate = fps if suffix == ".edl" else media.rate
        yield (
            media.own_rate and media.own_rate != rate,
            f"the {float(media.own_rate or 0):.5g} fps of {media.path.name} "
            f"(counted at {float(fps):.5g})",
        )
    shots = [event for track in edit.picture for event in track]
    yield (
        suffix == ".xml" and not all(_keeps_its_frame(shot, fps) for shot in shots),
        "a clip's start between the plan's frames (moved to one of them)",
    )
    yield (
        suffix == ".edl" and len(list(edl_events(edit))) > MAX_EVENTS,
        f"more than {MAX_EVENTS} events, for a strict reader",
    )


def _keeps_its_frame(shot: Event, fps: Fraction) -> bool:
    return math.floor(on_sequence_grid(shot, fps).source_frame) == shot.source_frame
