"""One layer of a clip, ready to draw: its artwork, masked, shadowed and posed."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from functools import reduce

import numpy as np
from PIL import Image, ImageChops

from promovid.arrays import Floats, Pixels
from promovid.formats.layers import MAX_SHADOW_REACH, SHADOW_REACH, Layer
from promovid.formats.plan import MAX_LAYER_AREA, Plan
from promovid.geometry import Box
from promovid.lettering import ALIGNMENTS
from promovid.media.convert import Size
from promovid.media.stills import is_still
from promovid.outlines import outline, polyline
from promovid.render.artwork import Artwork, Flat, Graphic, Moment
from promovid.render.canvas import STEPS, Rect
from promovid.render.fades import faded
from promovid.render.motion import AT_REST, Animation, Pose
from promovid.render.pictures import open_picture
from promovid.render.plate import MAX_OVERSAMPLING, MAX_PLATE_SCALE
from promovid.render.sprite import Sprite, at_both_sizes


class OpenLayer:
    """What does not change from frame to frame is prepared once."""

    def __init__(self, plan: Plan, index: int, number: int, size: Size, first: Moment) -> None:
        clip = plan.clips[index]
        self._layer = layer = clip.layers[number]
        self._frame, self._box = Rect(0, 0, *size), Rect.of(layer.box, *size)
        if layer.kind == "shape" and layer.line:
            self._box = self._box.grown(2 * math.ceil(layer.line_width * min(size) / 4))
        self._zoom = _zoom(layer, self._box, size)
        self._short_side = min(size) * self._zoom
        self._shadow: tuple[float, Sprite] | None = None
        self._placed: tuple[Pose, Sprite | None] | None = None
        with ExitStack() as files:
            self._art = self._artwork(clip.background, number == 0, first, files)
            self._rect = self._resting_place()
            room = Box(*(outer - inner for outer, inner in zip(self._box, self._rect, strict=True)))
            self._motion = Animation(layer, clip.frames, size, room)
            self._mask = self._mask_planes(1)
            self._window = self._seen_within()
            is_bare = self._zoom == 1 and not (self._mask or layer.shadow)
            is_bare &= self._rect == self._rect.intersection(self._frame)
            self._is_solid = self._art.is_opaque and is_bare
            is_held = not self._art.moves and (layer.keys or not self._is_solid)
            self._held = self._sprite(first, 1).trimmed() if is_held else None
            self.close = files.pop_all().close

    def hides_frame(self, frame: int) -> bool:
        return self._is_solid and self._rect == self._frame and self._motion.at(frame) == AT_REST

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        pose = self._motion.at(moment.frame)
        if self._is_solid and pose == AT_REST:
            self._art.draw(self._rect.view(target), moment)
        elif pose.opacity and pose.reveal:
            place = pose._replace(opacity=1)
            if not (self._held and self._placed and self._placed[0] == place):
                sprite = (pose.reveal == 1 and self._held) or self._sprite(moment, pose.reveal)
                self._placed = place, sprite.placed(self._matrix(pose), self._window)
            if placed := self._placed[1]:
                placed.draw(target, pose.opacity)

    def _artwork(
        self, background: str, is_lowest: bool, first: Moment, files: ExitStack
    ) -> Artwork:
        layer, box = self._layer, self._box
        if layer.kind == "text":
            return Graphic.of_text(layer, box.size, min(self._frame.size), self._zoom)
        size = box.zoomed_size(self._zoom)
        if layer.kind == "shape":
            return Flat(layer.colour, size)
        if layer.logo:
            return Graphic.of_logo(layer, box.size, self._zoom)
        # Where only the background can lie beneath, it serves as a backdrop, which is quicker.
        is_grounded = is_lowest and not (layer.keys or layer.shadow or layer.floating)
        backdrop = layer.backdrop or (background if is_grounded or layer.fill != "solid" else None)
        return open_picture(layer, size, backdrop, first, files)

    def _resting_place(self) -> Rect:
        box, layer, art = self._box, self._layer, self._art
        if layer.kind == "shape" or not isinstance(art, Graphic):
            return box
        width, height = art.resting_size
        left = box.left + 2 * round(ALIGNMENTS[layer.align] * (box.size[0] - width) / 2)
        top = box.top + 2 * round(ALIGNMENTS[layer.anchor] * (box.size[1] - height) / 2)
        return Rect(left, top, left + width, top + height)

    def _seen_within(self) -> Rect:
        layer = self._layer
        reach = layer.shadow.reach(SHADOW_REACH) if layer.shadow and layer.kind != "text" else 0
        rest = self._rect.grown(2 * math.ceil(reach * min(self._frame.size) / 2))
        return self._frame.intersection(rest) if layer.clipped else self._frame

    def _mask_planes(self, reveal: float) -> list[Pixels] | None:
        layer, size = self._layer, self._box.zoomed_size(self._zoom)
        covers = []
        if mask := layer.mask:
            radius, stroke = mask.radius * self._short_side, (mask.stroke or 0) * self._short_side
            covers.append(np.asarray(outline(size, mask.form, radius, stroke)))
        if layer.kind == "shape" and layer.line:
            frame = Box(*self._frame).relative_to(Box(*self._box))
            box = layer.box.within(frame).within(Box(0, 0, *size))
            points = np.multiply(layer.line, (box.width, box.height)) + box[:2]
            covers.append(polyline(size, points, layer.line_width * self._short_side, reveal))
        if layer.fades:
            shares = np.rint(255 * faded(layer.fades, size)).astype(np.uint8)
            covers.append(np.broadcast_to(shares, size[::-1]))
        if not covers:
            return None
        whole = reduce(ImageChops.multiply, map(Image.fromarray, covers))
        part = Box(*self._rect).relative_to(Box(*self._box)).pixels(*size)
        return at_both_sizes(np.asarray(whole.crop(part).resize(self._art.size)))

    def _sprite(self, moment: Moment, reveal: float) -> Sprite:
        art, shadow = self._art, self._layer.shadow
        steps, (width, height) = STEPS[: 3 if art.is_opaque else None], art.size
        planes = [np.empty((height // step, width // step), np.uint8) for step in steps]
        art.draw(planes, moment)
        is_line = self._layer.kind == "shape" and self._layer.line
        mask = self._mask_planes(reveal) if is_line and reveal < 1 else self._mask
        sprite = Sprite.of(planes).masked(mask) if mask else Sprite.of(planes)
        if reveal < 1 and not is_line:
            sprite = sprite.revealed(sprite.rect, self._layer.reveal_from, reveal)
        if not shadow:
            return sprite
        if not (self._shadow and self._shadow[0] == reveal and art.is_opaque):
            unit = art.em if isinstance(art, Graphic) and art.em else self._short_side
            self._shadow = reveal, sprite.shadow(shadow, unit, MAX_SHADOW_REACH * self._short_side)
        return sprite.over(self._shadow[1])

    def _matrix(self, pose: Pose) -> Floats:
        """From the artwork's pixels to the frame's."""
        angle, size = math.radians(pose.rotation), np.array(self._art.size)
        cos, sin = pose.scale * math.cos(angle), pose.scale * math.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]]) * (self._rect.size / size)
        shift = np.add(Box(*self._rect).centre, pose[:2]) - turn @ (size / 2)
        return np.vstack([np.column_stack([turn, shift]), (0, 0, 1)])


def _zoom(layer: Layer, box: Rect, size: Size) -> float:
    """How much finer than the frame a layer is prepared, to stay sharp as it grows or turns."""
    if not layer.is_resampled:
        return 1
    largest = max((key.scale for key in layer.keys if key.scale), default=1)
    is_live = layer.kind == "picture" and (
        layer.crop_end or layer.path or not is_still(layer.source)
    )
    wanted = largest * (1 if is_live else MAX_OVERSAMPLING)
    padded = box.grown(round(MAX_SHADOW_REACH * min(size)) if layer.shadow else 0)
    affordable = math.sqrt(MAX_LAYER_AREA * math.prod(size) / math.prod(padded.size))
    return max(min(wanted, affordable, MAX_PLATE_SCALE), 1)
