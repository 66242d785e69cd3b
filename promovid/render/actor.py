"""What follows a layer's keys as one: the layer, or a line or a word of a staggered text."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from promovid.arrays import Floats, Pixels
from promovid.geometry import Box
from promovid.media.convert import Size
from promovid.render.artwork import Moment
from promovid.render.canvas import Rect
from promovid.render.motion import Pose
from promovid.render.sprite import Sprite, Stencil

# What it shows at a moment, revealed so far, in the artwork's pixels.
Painter = Callable[[Moment, float], Sprite | Stencil | None]


class Mark(NamedTuple):
    """Where an actor rests. All but `art_size` are pixels of the frame."""

    art_size: Size
    art: Rect
    own: Box
    """Its own part of the artwork, about whose middle it grows and turns."""
    window: Rect
    """Where it can be seen."""
    middle: tuple[float, float]
    """The frame's."""

    def matrix(self, pose: Pose) -> Floats:
        """From the artwork's pixels to the frame's."""
        angle, pivot = math.radians(pose.rotation), np.array(self.own.centre)
        cos, sin = pose.scale * math.cos(angle), pose.scale * math.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]])
        shift = pivot + pose[:2] + turn @ (self.art[:2] - pivot)
        shift += (pose.push - 1) * (shift - self.middle)
        return np.column_stack([pose.push * turn * np.divide(self.art.size, self.art_size), shift])


class Actor:
    """Unless its artwork `moves`, it is painted and placed again only when its pose asks for it."""

    def __init__(self, paint: Painter, mark: Mark, first: Moment, *, moves: bool) -> None:
        self._paint, self._mark, self._moves = paint, mark, moves
        self._whole = None if moves else paint(first, 1)
        self._place: Pose | None = None
        self._placed: Sprite | Stencil | None = None

    def draw(self, target: Sequence[Pixels], moment: Moment, pose: Pose) -> None:
        if not (pose.opacity and pose.reveal):
            return
        place = pose._replace(opacity=1)
        if self._moves or place != self._place:
            is_new = self._moves or pose.reveal < 1
            sprite = self._paint(moment, pose.reveal) if is_new else self._whole
            self._placed = sprite and sprite.placed(self._mark.matrix(pose), self._mark.window)
            self._place = place
        if self._placed:
            self._placed.draw(target, pose.opacity)
