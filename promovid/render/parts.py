"""Parts of a plan's picture, drawn on their own for an editor's timeline."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import av
import cv2
import numpy as np

from promovid.formats.plan import Clip, Plan
from promovid.geometry import Box
from promovid.media.convert import planes_of
from promovid.render.artwork import Moment
from promovid.render.canvas import BLACK, Canvas, Rect, fill, resized, yuv_colour
from promovid.render.compositor import Compositor
from promovid.render.layers import OpenLayer

WHITE = (235, 128, 128)
# Eight-bit levels in ten bits, and the most that ten bits hold.
DEEPER, OPAQUE = 4, 1023


@dataclass(frozen=True)
class Part:
    """Some layers of a clip, in some of its frames."""

    index: int
    frames: range
    """From the clip's first frame. They may reach into its handles."""
    layers: tuple[int, ...]
    is_grounded: bool
    """Whether the clip's background lies under the layers."""
    windows: Mapping[int, Callable[[int], Box]] = field(default_factory=dict)
    """For pictures that lie on a track below: where in the frame each shows, at a frame."""


def clip_moment(plan: Plan, index: int, frame: int) -> Moment:
    before, after = plan.handles(index)
    return Moment(frame, plan.seconds(frame), -before, plan.clips[index].frames + after - 1)


def brightness(clip: Clip, frame: int) -> float:
    """What its fades from and to black leave."""
    rising = frame / clip.fade_in if clip.fade_in else 1
    falling = (clip.frames - 1 - frame) / clip.fade_out if clip.fade_out else 1
    return max(min(rising, falling, 1), 0)


def finished_frames(plan: Plan, numbers: range) -> Iterator[av.VideoFrame]:
    """Frames of the video itself."""
    with Compositor(plan, plan.width, plan.height) as compositor:
        for number in numbers:
            yield av.VideoFrame.from_numpy_buffer(compositor.frame(number).data, "yuv420p")


def scene_frames(plan: Plan, part: Part) -> Iterator[av.VideoFrame]:
    """Opaque, and without the clip's fades. A frame that does not change is the same object."""
    last: object = None
    for moment, layers in _open_layers(plan, part):
        if (state := _state(layers, moment)) != last:
            last, canvas = state, Canvas(plan.width, plan.height)
            fill(canvas.planes, yuv_colour(plan.clips[part.index].background))
            for layer in layers.values():
                layer.draw(canvas.planes, moment)
            frame = av.VideoFrame.from_numpy_buffer(canvas.data, "yuv420p")
        yield frame


def overlay_frames(plan: Plan, part: Part) -> Iterator[av.VideoFrame]:
    """With straight alpha. The layers are drawn over black and over white, and what differs shows
    how much comes through. A fade darkens them and leaves their alpha, as the picture's does."""
    clip, size = plan.clips[part.index], (plan.width, plan.height)
    last: object = None
    for moment, layers in _open_layers(plan, part):
        windows = {
            number: Rect.of(box, *size)
            for number, window in part.windows.items()
            if (box := window(moment.frame)).area
        }
        level = brightness(clip, moment.frame)
        if (state := (_state(layers, moment), windows, level)) != last:
            last, dark, light = state, Canvas(*size), Canvas(*size)
            for canvas, clear in ((dark, BLACK), (light, WHITE)):
                fill(canvas.planes, yuv_colour(clip.background) if part.is_grounded else clear)
                for number in sorted({*layers, *windows}, key=_stacking(clip)):
                    if number in layers:
                        layers[number].draw(canvas.planes, moment)
                    if number in windows:
                        fill(windows[number].view(canvas.planes), clear)
            frame = _with_alpha(dark, light, level)
        yield frame


def _stacking(clip: Clip) -> Callable[[int], tuple[bool, int]]:
    return lambda number: (clip.layers[number].floating, number)


def _state(layers: dict[int, OpenLayer], moment: Moment) -> object:
    return [(number, layer.state(moment.frame)) for number, layer in layers.items()]


def _open_layers(plan: Plan, part: Part) -> Iterator[tuple[Moment, dict[int, OpenLayer]]]:
    """Each frame, with the layers that show in it from the bottom up."""
    clip, opened = plan.clips[part.index], dict[int, OpenLayer]()
    shown = {
        number: plan.shown_frames(part.index, clip.layers[number])
        for number in sorted(part.layers, key=_stacking(clip))
    }
    try:
        for frame in part.frames:
            moment = clip_moment(plan, part.index, frame)
            for number, frames in shown.items():
                if frame in frames and number not in opened:
                    size = plan.width, plan.height
                    opened[number] = OpenLayer(plan, part.index, number, size, moment)
                elif frame not in frames and number in opened:
                    opened.pop(number).close()
            yield moment, {number: opened[number] for number in shown if number in opened}
    finally:
        for layer in opened.values():
            layer.close()


def _with_alpha(dark: Canvas, light: Canvas, level: float) -> av.VideoFrame:
    frame = av.VideoFrame(dark.width, dark.height, "yuva444p10le")
    colours = planes_of(frame)
    alpha = np.ndarray(colours[0].shape, "<u2", frame.planes[3], 0, colours[0].strides)
    fill([*colours, alpha], [*(DEEPER * black for black in BLACK), 0])
    span = WHITE[0] - BLACK[0]
    through = cv2.subtract(light.planes[0], dark.planes[0])
    left, top, width, height = cv2.boundingRect((through < span).view(np.uint8))
    if not width:
        return frame
    rect = Rect.around(left, top, left + width, top + height)
    inked = np.s_[rect.top : rect.bottom, rect.left : rect.right]
    cover = 1 - np.minimum(through[inked], span).astype(np.float32) / span
    alpha[inked] = np.rint(OPAQUE * cover)
    for plane, over_black, black in zip(colours, rect.view(dark.planes), BLACK, strict=True):
        own_cover = resized(cover, (over_black.shape[1], over_black.shape[0]))
        ink = (over_black - np.float32(black)) / np.maximum(own_cover, 1 / span)
        ink = resized(level * ink + black, rect.size, cv2.INTER_NEAREST)
        plane[inked] = np.rint(DEEPER * ink.clip(1, 254))
    return frame
