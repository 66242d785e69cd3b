"""A plan's frames, in any order. Only the sources on screen, and the next to come, are open."""

from bisect import bisect_right
from collections.abc import Container
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import takewhile
from operator import eq
from typing import Self

from promovid.arrays import Pixels
from promovid.formats.plan import Plan
from promovid.media.convert import Size
from promovid.render import transitions
from promovid.render.artwork import Moment
from promovid.render.canvas import BLACK, Canvas, fill, yuv_colour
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
        self._ground = Canvas(*size)
        # The layers that the ground holds, and those of the last frame, each with its state.
        self._still: list[tuple[OpenLayer, object]] = []
        self._drawn = self._still
        try:
            self._layers(self._moment(max(first, -self._before)), floating=False)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for layer in self._open.values():
            layer.close()

    def draw(self, canvas: Canvas, frame: int) -> None:
        """The layers at the bottom of the stack that stand still are kept as one picture."""
        moment = self._moment(frame)
        layers = self._layers(moment, floating=False)
        states = [(layer, layer.state(frame)) for layer in layers]
        still = len(list(takewhile(bool, map(eq, states, self._drawn))))
        kept = len(self._still) if self._still == states[: len(self._still)] else 0
        if kept:
            canvas.data[...] = self._ground.data
        elif not (layers and layers[0].hides_frame(frame)):
            fill(canvas.planes, self._background)
        for count, layer in enumerate(layers[kept:], kept + 1):
            layer.draw(canvas.planes, moment)
            if count == still:
                self._still, self._ground.data[...] = states[:still], canvas.data
        self._drawn = states

    def draw_floating(self, canvas: Canvas, frame: int) -> None:
        moment = self._moment(frame)
        for layer in self._layers(moment, floating=True):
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
        is_joined = frame < before or frame >= clip.frames - after
        transition = plan.clips[first + 1].transition if is_joined else None
        if transition and transition.kind != "zoom":
            self._draw(canvas, first, number)
            self._draw(self._spare, first + 1, number)
            transitions.join(canvas, self._spare, transition, number - self._cuts[first + 1])
        else:
            self._draw(canvas, index, number)
            if transition:
                transitions.zoom(canvas, transition, number - self._cuts[first + 1])
        if number == self._last + 1 and index + 1 < len(plan.clips):
            self._opened(index + 1, number)  # opens while this one is encoded
        self._last = number
        if any(layer.floating for layer in clip.layers):
            self._opened(index, number).result().draw_floating(canvas, frame)
        rising = frame / clip.fade_in if clip.fade_in else 1
        falling = (clip.frames - 1 - frame) / clip.fade_out if clip.fade_out else 1
        if min(rising, falling) < 1:
            fill(self._spare.planes, BLACK)
            transitions.mix(canvas, self._spare, 1 - min(rising, falling))
        return canvas

    def _draw(self, canvas: Canvas, index: int, number: int) -> None:
        self._opened(index, number).result().draw(canvas, number - self._cuts[index])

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


def frame_size(plan: Plan, short_side: int | None) -> tuple[int, int]:
    """The plan's frame, reduced to `short_side` if it is larger."""
    scale = min(short_side / min(plan.width, plan.height), 1) if short_side else 1
    return 2 * round(plan.width * scale / 2), 2 * round(plan.height * scale / 2)


def pictures_at(plan: Plan, frames: list[int], *, short_side: int | None = None) -> list[Pixels]:
    """The video's sRGB pictures at these frames, without encoding it."""
    with Compositor(plan, *frame_size(plan, short_side)) as compositor:
        return [compositor.frame(number).rgb() for number in frames]
