"""One layer of a clip, ready to draw: its artwork, masked, shadowed and posed."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from operator import add

import numpy as np
from PIL import Image

from promovid.arrays import Pixels
from promovid.formats.layers import MAX_SHADOW_REACH, SHADOW_REACH, Layer
from promovid.formats.plan import MAX_LAYER_AREA, Plan
from promovid.geometry import Box
from promovid.lettering import ALIGNMENTS, measure
from promovid.media.convert import Size
from promovid.media.stills import is_still
from promovid.render.actor import Actor, Mark
from promovid.render.artwork import Artwork, Flat, Graphic, Moment
from promovid.render.canvas import STEPS, Rect
from promovid.render.masks import shown
from promovid.render.motion import AT_REST, Animation, Pose
from promovid.render.pictures import open_picture
from promovid.render.plate import MAX_OVERSAMPLING, MAX_PLATE_SCALE
from promovid.render.sprite import Sprite, Stencil
from promovid.render.wash import Washed

# A glow that thins out over this many pixels has no detail, and is prepared this much coarser.
MIN_GLOW_PIXELS, GLOW_COARSENESS = 48, 4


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
        self._shadow: Sprite | None = None
        with ExitStack() as files:
            self._art = art = self._artwork(clip.background, number == 0, first, files)
            self._rect = rect = self._resting_place()
            room = Box(*(outer - inner for outer, inner in zip(self._box, rect, strict=True)))
            self._motion = Animation(layer, clip.frames, size, room)
            self._mask = self._mask_plane(1)
            is_bare = self._zoom == 1 and self._mask is None and not layer.shadow
            self._is_solid = art.is_opaque and is_bare and rect == rect.intersection(self._frame)
            is_direct = self._is_solid and not layer.keys
            self._whole = None if is_direct else self._actor(lambda: art, Box(*rect), first)
            self._parts = self._staggered(first)
            self.close = files.pop_all().close

    def hides_frame(self, frame: int) -> bool:
        return self._is_solid and self._rect == self._frame and self._motion.at(frame) == AT_REST

    def state(self, frame: int) -> object:
        """Equal in frames in which it looks the same."""
        return frame if self._art.moves else self._poses(frame)

    def draw(self, target: Sequence[Pixels], moment: Moment) -> None:
        poses = self._poses(moment.frame)
        if self._whole is None or (self._is_solid and poses == [AT_REST]):
            self._art.draw(self._rect.view(target), moment)
            return
        for actor, pose in zip(self._parts if poses[1:] else [self._whole], poses, strict=True):
            actor.draw(target, moment, pose)

    def _poses(self, frame: int) -> list[Pose]:
        """One for each part of a staggered text; or one in all, while the parts move as a whole."""
        pose, layer = self._motion.at(frame), self._layer
        if not (self._parts[1:] and layer.kind == "text" and layer.stagger):
            return [pose]
        poses = [self._motion.at(frame, n * layer.stagger.frames) for n in range(len(self._parts))]
        x, y = (0, 0) if layer.clipped else (pose.x, pose.y)
        return [pose] if set(poses) == {Pose(x, y, opacity=pose.opacity, push=pose.push)} else poses

    def _artwork(
        self, background: str, is_lowest: bool, first: Moment, files: ExitStack
    ) -> Artwork:
        layer, box = self._layer, self._box
        if layer.kind == "text":
            return Graphic.of_text(layer, box.size, min(self._frame.size), self._zoom)
        size = box.zoomed_size(self._zoom)
        if layer.kind == "shape":
            return (
                Washed(layer.wash, layer.colour, size) if layer.wash else Flat(layer.colour, size)
            )
        if layer.logo:
            return Graphic.of_logo(layer, box.size, self._zoom)
        # Where only the background can lie beneath, it serves as a backdrop, which is quicker.
        is_grounded = is_lowest and not (layer.keys or layer.shadow or layer.floating)
        backdrop = layer.backdrop or (background if is_grounded or layer.fill != "solid" else None)
        return open_picture(layer, size, backdrop, first, files)

    def _staggered(self, first: Moment) -> list[Actor]:
        """A part is lettered when it is needed, so that only its trimmed sprite is held."""
        layer, rect = self._layer, self._rect
        if not (layer.kind == "text" and layer.stagger and layer.keys):
            return []
        setting = layer, self._box.size, min(self._frame.size)
        return [
            self._actor(
                partial(Graphic.of_text, *setting, self._zoom, part),
                Box(*map(add, own, rect[:2] * 2)),
                first,
            )
            for part, own in enumerate(measure(*setting).parts)
        ]

    def _resting_place(self) -> Rect:
        box, layer, art = self._box, self._layer, self._art
        if layer.kind == "shape" or not isinstance(art, Graphic):
            return box
        width, height = art.resting_size
        left = box.left + 2 * round(ALIGNMENTS[layer.align] * (box.size[0] - width) / 2)
        top = box.top + 2 * round(ALIGNMENTS[layer.anchor] * (box.size[1] - height) / 2)
        return Rect(left, top, left + width, top + height)

    def _mask_plane(self, reveal: float) -> Pixels | None:
        size, held = self._box.zoomed_size(self._zoom), Box(*self._box)
        exact = self._layer.box.within(Box(*self._frame)).relative_to(held).within(Box(0, 0, *size))
        whole = shown(self._layer, size, exact, self._short_side, reveal)
        if whole is None or self._rect == self._box:
            return whole
        part = Box(*self._rect).relative_to(held).pixels(*size)
        return np.asarray(Image.fromarray(whole).crop(part).resize(self._art.size))

    def _actor(self, art: Callable[[], Artwork], own: Box, first: Moment) -> Actor:
        layer, window, size = self._layer, self._frame, self._art.size
        if layer.clipped:
            reach = layer.shadow.reach(SHADOW_REACH) * self._shadow_unit if layer.shadow else 0
            rest = Rect.around(*own).grown(2 * math.ceil(reach / self._zoom / 2))
            # A text has room for its shadow within its own rectangle.
            rest = rest.intersection(self._rect) if layer.kind == "text" else rest
            window = window.intersection(rest)
        in_art = own.relative_to(Box(*self._rect)).within(Box(0, 0, *size))
        mark = Mark(size, self._rect, own, window, Box(*self._frame).centre)
        return Actor(partial(self._painted, art, in_art), mark, first, moves=self._art.moves)

    @property
    def _shadow_unit(self) -> float:
        return (isinstance(self._art, Graphic) and self._art.em) or self._short_side

    def _painted(
        self, source: Callable[[], Artwork], own: Box, moment: Moment, reveal: float
    ) -> Sprite | Stencil | None:
        layer, art = self._layer, source()
        is_drawing = reveal < 1 and layer.kind == "shape" and layer.line
        whole = self._masked(art, moment, self._mask_plane(reveal) if is_drawing else self._mask)
        if reveal < 1 and not is_drawing:
            whole = whole.revealed(own, layer.reveal_from, reveal)
        sprite = whole if art.moves else whole.trimmed()
        if not (sprite and layer.shadow):
            return sprite
        has_fixed_form = art.is_opaque and reveal == 1
        if not (shadow := self._shadow if has_fixed_form else None):
            most = MAX_SHADOW_REACH * self._short_side
            shadow = sprite.shadow(layer.shadow, self._shadow_unit, most)
            self._shadow = shadow if has_fixed_form else self._shadow
        both = sprite.inked().over(shadow)
        return both if art.moves else both.trimmed()

    def _masked(self, art: Artwork, moment: Moment, mask: Pixels | None) -> Sprite | Stencil:
        width, height = art.size
        if isinstance(art, Flat):
            alpha = np.full((height, width), 255, np.uint8) if mask is None else mask
            return Stencil.of(art.colour, alpha, GLOW_COARSENESS if self._zoom < 1 else 1)
        if isinstance(art, Graphic) and (stencil := art.stencil()):
            return stencil if mask is None else stencil.masked(mask)
        steps = STEPS[: 3 if art.is_opaque else None]
        planes = [np.empty((height // step, width // step), np.uint8) for step in steps]
        art.draw(planes, moment)
        return Sprite.of(planes, mask)


def _zoom(layer: Layer, box: Rect, size: Size) -> float:
    """How much finer than the frame a layer is prepared, to stay sharp as it grows or turns."""
    if _is_glow(layer, box):
        return 1 / GLOW_COARSENESS
    if not layer.is_resampled:
        return 1
    largest = max((key.scale for key in layer.keys if key.scale), default=1)
    largest *= max((key.push for key in layer.keys if key.push), default=1)
    is_live = layer.kind == "picture" and (
        layer.crop_end or layer.path or not is_still(layer.source)
    )
    wanted = largest * (1 if is_live else MAX_OVERSAMPLING)
    padded = box.grown(round(MAX_SHADOW_REACH * min(size)) if layer.shadow else 0)
    affordable = math.sqrt(MAX_LAYER_AREA * math.prod(size) / math.prod(padded.size))
    return max(min(wanted, affordable, MAX_PLATE_SCALE), 1)


def _is_glow(layer: Layer, box: Rect) -> bool:
    if layer.kind != "shape" or layer.mask or layer.line or layer.wash:
        return False
    depth = min((fade.depth for fade in layer.fades), default=0) * min(box.size) / 2
    return depth >= MIN_GLOW_PIXELS and any(fade.edge == "round" for fade in layer.fades)
