"""Where a picture lies in the frame, in an editing program's terms: scale, shift and crop."""

from typing import NamedTuple

import numpy as np

from promovid.export.keyframes import Keyframes, key_places
from promovid.formats.layers import Picture
from promovid.formats.plan import Plan
from promovid.geometry import WHOLE, Box
from promovid.render.camera import Camera
from promovid.render.canvas import Rect
from promovid.render.motion import Animation
from promovid.render.parts import clip_moment

# How far straight lines between key frames may stray from an eased move.
MAX_STRAY_PIXELS = 0.5
# As a share of the frame, this much comes from the rounding of a plan's boxes.
SLACK = 2e-3


class Placement(NamedTuple):
    whole: Box
    """Where all of the source would lie, as fractions of the frame."""
    kept: Box
    """The part of the source that is not cropped away. The frame's own edges crop nothing, so
    that an editor can move the picture."""

    @property
    def window(self) -> Box:
        """The part of the frame that it fills."""
        return self.kept.within(self.whole).intersection(WHOLE)

    @property
    def is_fitted(self) -> bool:
        misses = *self.shift, max(self.whole.width, self.whole.height) - 1
        return max(map(abs, misses)) < SLACK and self.kept.contains(WHOLE, SLACK)

    @property
    def shift(self) -> tuple[float, float]:
        """Of the source's middle from the frame's, rightwards and downwards, in frames' sizes."""
        x, y = self.whole.centre
        return x - 0.5, y - 0.5

    @property
    def margins(self) -> dict[str, float]:
        """The share of the source that is cropped from each edge."""
        left, top, right, bottom = self.kept
        return {"left": left, "right": 1 - right, "top": top, "bottom": 1 - bottom}


def can_be_placed(layer: Picture) -> bool:
    """Whether scale, shift and crop say all that is done to it."""
    effects = layer.mask, layer.fades, layer.shadow, layer.matte, layer.outline
    is_posed = any(
        key.rotation or key.scale == 0 or {key.opacity, key.reveal} - {None, 1}
        for key in layer.keys
    )
    is_clipped = layer.clipped and layer.keys
    return not (any(effects) or is_posed or is_clipped or layer.logo or layer.floating)


def placements(
    plan: Plan, index: int, layer: Picture, source: tuple[int, int]
) -> dict[int, Placement]:
    """For each frame of the clip in which the layer shows."""
    size = plan.width, plan.height
    rest = Rect.of(layer.box, *size)
    camera = Camera.of(layer, source, rest.size)
    motion = Animation(layer, plan.clips[index].frames, size, WHOLE)

    def at(frame: int) -> Placement:
        pose, crop = motion.at(frame), camera.at(clip_moment(plan, index, frame))
        box = Box(*rest).scaled(pose.scale).moved(pose.x, pose.y).relative_to(Box(0, 0, *size))
        is_inside = box.left > 0, box.top > 0, box.right < 1, box.bottom < 1
        limits = Box(*np.where(is_inside, crop, layer.content).tolist())
        return Placement(WHOLE.relative_to(crop).within(box), layer.content.intersection(limits))

    return {frame: at(frame) for frame in plan.shown_frames(index, layer)}


def keyed(path: dict[int, Placement], size: tuple[int, int], first: int) -> Keyframes[Placement]:
    """The key frames of a path, counted from the frame `first`."""
    steps = list(path.items())
    wholes, crops = np.array(list(path.values())).swapaxes(0, 1)
    largest = (wholes[:, 2:] - wholes[:, :2]).max(axis=0)
    pixels = np.hstack([wholes, crops * np.tile(largest, 2)]) * np.tile(size, 4)
    return tuple((steps[n][0] - first, steps[n][1]) for n in key_places(pixels / MAX_STRAY_PIXELS))
