"""Which pictures of a clip an editing program can show from their own files."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from promovid.export.media import Media
from promovid.export.placement import SLACK, Placement, can_be_placed, placements
from promovid.formats.layers import Picture
from promovid.formats.plan import Plan
from promovid.geometry import WHOLE, Box

BLACK = "#000000"
# Premiere and Resolve both read these, and not HEIC, AVIF, SVG and the like.
COMMON_PHOTOS = (".jpg", ".jpeg", ".png", ".tif", ".tiff")


@dataclass(frozen=True)
class Shot:
    """A picture that stays the user's own file."""

    layer: Picture
    media: Media
    path: dict[int, Placement]
    """By the frames of its clip."""

    @property
    def has_surround(self) -> bool:
        return self.layer.fill != "solid" or self.layer.backdrop is not None

    @property
    def fills_its_box(self) -> bool:
        box = self.layer.box.intersection(WHOLE)
        return all(place.window.contains(box, SLACK) for place in self.path.values())

    def window(self, frame: int) -> Box:
        return self.path[frame].window if frame in self.path else Box(0, 0, 0, 0)


@dataclass(frozen=True)
class Division:
    shots: dict[int, Shot]
    """By their layers' numbers. Without any, the clip is drawn whole."""
    is_surrounded: bool = False
    """Whether something but black shows round them, and has to be drawn."""


def divide(plan: Plan, index: int, media: Callable[[Path], Media], *, is_flat: bool) -> Division:
    """Footage stays wherever it can. A photo stays if its scene needs nothing drawn under it.

    A flat timeline shows only one track, so there a photo stays only if it is all of its clip.
    """
    clip, shots = plan.clips[index], {}
    for number, layer in enumerate(clip.layers):
        if layer.kind == "picture" and can_be_placed(layer):
            file = media(layer.source)
            is_read = file.own_rate or file.path.suffix.lower() in COMMON_PHOTOS
            if file.size and is_read and not file.has_alpha:
                shots[number] = Shot(layer, file, placements(plan, index, layer, file.size))
    if not shots:
        return Division({})
    shots = {
        number: _until_hidden(shot, [above for n, above in shots.items() if n > number])
        for number, shot in shots.items()
    }
    is_surrounded = _is_surrounded(plan, index, shots)
    has_footage = any(shot.media.own_rate for shot in shots.values())
    if has_footage or not (is_surrounded or (is_flat and len(clip.layers) > 1)):
        return Division(shots, is_surrounded)
    return Division({})


def _until_hidden(shot: Shot, above: list[Shot]) -> Shot:
    """A picture that another takes over from ends there, so that the two share a track."""
    seen = (f for f in shot.path if not any(o.window(f).contains(WHOLE, SLACK) for o in above))
    last = max(seen, default=max(shot.path))
    return replace(shot, path={frame: at for frame, at in shot.path.items() if frame <= last})


def _is_surrounded(plan: Plan, index: int, shots: dict[int, Shot]) -> bool:
    clip, (before, after) = plan.clips[index], plan.handles(index)
    if any(n not in shots and not clip.layers[n].floating for n in range(max(shots))):
        return True
    beneath = list(shots.values())
    if any(_hides(shot, beneath[:place]) for place, shot in enumerate(beneath)):
        return True
    frames = range(-before, clip.frames + after)
    if all(_is_covered([shot.window(frame) for shot in shots.values()]) for frame in frames):
        return False
    return clip.background != BLACK or any(
        (shot.layer.fill != "solid" or shot.layer.backdrop not in (None, BLACK))
        and not shot.fills_its_box
        for shot in shots.values()
    )


def _hides(shot: Shot, lower: list[Shot]) -> bool:
    """Whether its backdrop lies over another picture."""
    meets = any(shot.layer.box.intersection(other.layer.box).area > SLACK for other in lower)
    return meets and shot.has_surround and not shot.fills_its_box


def _is_covered(windows: list[Box]) -> bool:
    """By one picture, or by several that lie edge to edge."""
    overlap = sum(a.intersection(b).area for n, a in enumerate(windows) for b in windows[:n])
    areas = [window.area for window in windows]
    return max(*areas, sum(areas) - overlap) > 1 - SLACK
