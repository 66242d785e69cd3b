"""A plan's frames. Only the sources on screen, and the next to come, are open."""

from bisect import bisect_right
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Self

import cv2

from promovid.arrays import Pixels
from promovid.formats.plan import Logo, Plan, Text
from promovid.geometry import WHOLE
from promovid.render.canvas import Canvas, Rect, fill, yuv_colour
from promovid.render.layers import open_layer
from promovid.render.overlays import Sprite

BLACK = yuv_colour("#000000")


class _Shot:
    """One clip, open, from frame `first` of the video on."""

    def __init__(self, plan: Plan, index: int, width: int, height: int, first: int) -> None:
        self._plan, self._clip = plan, plan.clips[index]
        before, after = plan.handles(index)
        self._start = self._clip.start_frame - before
        self._steps = max(before + self._clip.frames + after - 1, 1)
        seconds = plan.seconds(max(first, self._start) - self._clip.start_frame)
        rects = [Rect.of(layer.box, width, height) for layer in self._clip.pictures]
        with ExitStack() as files:
            self._layers = [
                (rect, open_layer(layer, rect.size, self._clip.background, seconds, files))
                for rect, layer in zip(rects, self._clip.pictures, strict=True)
            ]
            self.close = files.pop_all().close

    def draw(self, canvas: Canvas, frame: int) -> None:
        clip = self._clip
        if clip.box != WHOLE:
            fill(canvas.planes, yuv_colour(clip.background))
        seconds = self._plan.seconds(frame - clip.start_frame)
        for rect, painter in self._layers:
            painter.draw(rect.view(canvas.planes), (frame - self._start) / self._steps, seconds)


class Compositor:
    """Draws frames in rising order; frames may be skipped."""

    def __init__(self, plan: Plan, width: int, height: int) -> None:
        self._plan, self._size = plan, (width, height)
        self._starts = [clip.start_frame for clip in plan.clips]
        self._spare = Canvas(width, height)
        self._opener = ThreadPoolExecutor(1)
        self._shots: dict[int, Future[_Shot]] = {}
        self._overlays: list[Text | Logo] = [*plan.logos, *plan.texts]
        self._sprites: dict[int, Sprite] = {}
        self._last = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._opener.shutdown(cancel_futures=True)
        self._close_before(len(self._starts))

    def frame(self, number: int) -> Canvas:
        plan, canvas = self._plan, Canvas(*self._size)
        index = bisect_right(self._starts, number) - 1
        clip = plan.clips[index]
        before, after = plan.handles(index)
        if number < clip.start_frame + before:
            self._transition(canvas, index, number)
        elif number >= clip.end_frame - after:
            self._transition(canvas, index + 1, number)
        else:
            self._close_before(index)
            self._shot(index, number).result().draw(canvas, number)
        if number == self._last + 1 and index + 1 < len(self._starts):
            self._shot(index + 1, number)  # opens while this one is encoded
        self._last = number
        self._draw_overlays(canvas, number)
        rising = (number - clip.start_frame) / clip.fade_in if clip.fade_in else 1
        falling = (clip.end_frame - 1 - number) / clip.fade_out if clip.fade_out else 1
        if min(rising, falling) < 1:
            fill(self._spare.planes, BLACK)
            self._mix(canvas, 1 - min(rising, falling))
        return canvas

    def _shot(self, index: int, number: int) -> Future[_Shot]:
        if index not in self._shots:
            self._shots[index] = self._opener.submit(_Shot, self._plan, index, *self._size, number)
        return self._shots[index]

    def _close_before(self, index: int) -> None:
        for old in [key for key in self._shots if key < index]:
            opened = self._shots.pop(old)
            if not opened.cancelled() and not opened.exception():
                opened.result().close()

    def _transition(self, canvas: Canvas, index: int, number: int) -> None:
        clip = self._plan.clips[index]
        assert clip.transition
        self._close_before(index - 1)
        self._shot(index - 1, number).result().draw(canvas, number)
        self._shot(index, number).result().draw(self._spare, number)
        share = 0.5 + (number - clip.start_frame + 0.5) / (2 * clip.transition.handle)
        eased = share * share * (3 - 2 * share)
        if clip.transition.kind == "dissolve":
            self._mix(canvas, eased)
            return
        half_shift = round(eased * canvas.width / 2)
        for old, new, step in zip(canvas.planes, self._spare.planes, (2, 1, 1), strict=True):
            shift = half_shift * step
            kept = old.shape[1] - shift
            old[:, :kept] = old[:, shift:]
            old[:, kept:] = new[:, :shift]

    def _mix(self, canvas: Canvas, share: float) -> None:
        cv2.addWeighted(canvas.data, 1 - share, self._spare.data, share, 0, canvas.data)

    def _draw_overlays(self, canvas: Canvas, number: int) -> None:
        for key, overlay in enumerate(self._overlays):
            if overlay.start_frame <= number < overlay.end_frame:
                if key not in self._sprites:
                    self._sprites[key] = Sprite(overlay, self._plan, *self._size)
                self._sprites[key].draw(canvas, number)
            else:
                self._sprites.pop(key, None)


def frame_size(plan: Plan, short_side: int | None) -> tuple[int, int]:
    """The plan's frame, reduced to `short_side` if it is larger."""
    scale = min(short_side / min(plan.width, plan.height), 1) if short_side else 1
    return 2 * round(plan.width * scale / 2), 2 * round(plan.height * scale / 2)


def pictures_at(plan: Plan, frames: list[int], *, short_side: int | None = None) -> list[Pixels]:
    """The video's sRGB pictures at rising frame numbers, without encoding it."""
    with Compositor(plan, *frame_size(plan, short_side)) as compositor:
        return [compositor.frame(number).rgb() for number in frames]
