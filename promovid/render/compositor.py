"""A plan's frames, in any order. Only the sources on screen, and the next to come, are open."""

from bisect import bisect_right
from collections.abc import Container
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

import cv2

from promovid.arrays import Pixels
from promovid.formats.plan import Plan, Transition
from promovid.media.convert import Size
from promovid.render.artwork import Moment
from promovid.render.canvas import BLACK, STEPS, Canvas, fill, yuv_colour
from promovid.render.layers import OpenLayer


class _OpenClip:
    """A clip, with the layers that show at one frame open. Frames count from the clip's first."""

    def __init__(self, plan: Plan, index: int, size: Size, first: int) -> None:
        self._plan, self._index, self._size = plan, index, size
        self._clip = clip = plan.clips[index]
        self._background = yuv_colour(clip.background)
        self._before, after = plan.handles(index)
        self._last = clip.frames + after - 1
        self._shown = [plan.shown_frames(index, layer) for layer in clip.layers]
        self._open: dict[int, OpenLayer] = {}
        try:
            self._layers(self._moment(max(first, -self._before)), floating=False)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for layer in self._open.values():
            layer.close()

    def draw(self, canvas: Canvas, frame: int, *, floating: bool = False) -> None:
        moment = self._moment(frame)
        layers = self._layers(moment, floating=floating)
        if not (floating or (layers and layers[0].hides_frame(frame))):
            fill(canvas.planes, self._background)
        for layer in layers:
            layer.draw(canvas.planes, moment)

    def _moment(self, frame: int) -> Moment:
        return Moment(frame, self._plan.seconds(frame), -self._before, self._last)

    def _layers(self, moment: Moment, *, floating: bool) -> list[OpenLayer]:
        for number in [n for n in self._open if moment.frame not in self._shown[n]]:
            self._open.pop(number).close()
        numbers = [
            number
            for number, layer in enumerate(self._clip.layers)
            if layer.floating == floating and moment.frame in self._shown[number]
        ]
        for number in numbers:
            if number not in self._open:
                self._open[number] = OpenLayer(self._plan, self._index, number, self._size, moment)
        return [self._open[number] for number in numbers]


class Compositor:
    """Draws any frame at any time, and frames that follow each other most quickly."""

    def __init__(self, plan: Plan, width: int, height: int) -> None:
        self._plan, self._size, self._cuts = plan, (width, height), plan.cuts
        self._spare = Canvas(width, height)
        self._opener = ThreadPoolExecutor(1)
        self._clips: dict[int, Future[_OpenClip]] = {}
        self._last = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._opener.shutdown(cancel_futures=True)
        self._keep_only(())

    def frame(self, number: int) -> Canvas:
        plan, canvas = self._plan, Canvas(*self._size)
        if not 0 <= number < self._cuts[-1]:
            raise IndexError(f"the video has no frame {number}")
        index = bisect_right(self._cuts, number) - 1
        clip, frame = plan.clips[index], number - self._cuts[index]
        before, after = plan.handles(index)
        first = index - (frame < before)
        self._keep_only(range(first, index + 2))
        self._draw(canvas, first, number)
        if (frame < before or frame >= clip.frames - after) and (
            transition := plan.clips[first + 1].transition
        ):
            self._draw(self._spare, first + 1, number)
            self._join(canvas, transition, number - self._cuts[first + 1])
        if number == self._last + 1 and index + 1 < len(plan.clips):
            self._opened(index + 1, number)  # opens while this one is encoded
        self._last = number
        if any(layer.floating for layer in clip.layers):
            self._draw(canvas, index, number, floating=True)
        rising = frame / clip.fade_in if clip.fade_in else 1
        falling = (clip.frames - 1 - frame) / clip.fade_out if clip.fade_out else 1
        if min(rising, falling) < 1:
            fill(self._spare.planes, BLACK)
            self._mix(canvas, 1 - min(rising, falling))
        return canvas

    def _draw(self, canvas: Canvas, index: int, number: int, *, floating: bool = False) -> None:
        clip = self._opened(index, number).result()
        clip.draw(canvas, number - self._cuts[index], floating=floating)

    def _opened(self, index: int, number: int) -> Future[_OpenClip]:
        if index not in self._clips:
            first = number - self._cuts[index]
            self._clips[index] = self._opener.submit(
                _OpenClip, self._plan, index, self._size, first
            )
        return self._clips[index]

    def _keep_only(self, indices: Container[int]) -> None:
        for index in [key for key in self._clips if key not in indices]:
            opened = self._clips.pop(index)
            if not opened.cancelled() and not opened.exception():
                opened.result().close()

    def _join(self, canvas: Canvas, transition: Transition, from_cut: int) -> None:
        """The canvas holds the clip that leaves, and the spare the one that comes."""
        share = 0.5 + (from_cut + 0.5) / (2 * transition.handle)
        eased = share * share * (3 - 2 * share)
        if transition.kind == "dissolve":
            self._mix(canvas, eased)
            return
        half_shift = round(eased * canvas.width / 2)
        for old, new, step in zip(canvas.planes, self._spare.planes, STEPS, strict=False):
            shift = 2 * half_shift // step
            kept = old.shape[1] - shift
            old[:, :kept] = old[:, shift:]
            old[:, kept:] = new[:, :shift]

    def _mix(self, canvas: Canvas, share: float) -> None:
        cv2.addWeighted(canvas.data, 1 - share, self._spare.data, share, 0, canvas.data)


def frame_size(plan: Plan, short_side: int | None) -> tuple[int, int]:
    """The plan's frame, reduced to `short_side` if it is larger."""
    scale = min(short_side / min(plan.width, plan.height), 1) if short_side else 1
    return 2 * round(plan.width * scale / 2), 2 * round(plan.height * scale / 2)


def pictures_at(plan: Plan, frames: list[int], *, short_side: int | None = None) -> list[Pixels]:
    """The video's sRGB pictures at these frames, without encoding it."""
    with Compositor(plan, *frame_size(plan, short_side)) as compositor:
        return [compositor.frame(number).rgb() for number in frames]
