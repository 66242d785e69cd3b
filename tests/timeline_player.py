"""A simulation of an editing program: it plays a timeline that OpenTimelineIO's adapters read.

It knows nothing of the plan. Its units are those that docs/export.md states for each format.
"""

from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

import av
import cv2
import numpy as np
from opentimelineio import adapters, schema
from PIL import Image

RATE = 48_000
EDGES = ("left", "top", "right", "bottom")


def listed(value):
    """The XML adapter gives a lone element bare."""
    return [value] if hasattr(value, "keys") else list(value or [])


def decoded_sound(path):
    """Shape (2, samples), at 48 kHz."""
    with av.open(str(path)) as container:
        resampler, blocks = av.AudioResampler("fltp", "stereo", RATE), []
        for frame in [*container.decode(audio=0), None]:
            blocks += [block.to_ndarray() for block in resampler.resample(frame)]
    return np.hstack(blocks)


def decoded_picture(path, seconds):
    """RGBA from 0 to 1, with square pixels."""
    if path.suffix in (".png", ".jpg"):
        return np.asarray(Image.open(path).convert("RGBA"), np.float32) / 255
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        origin = float((stream.start_time or 0) * stream.time_base)
        container.seek(int(max(seconds - 0.5, 0) * av.time_base))
        for frame in container.decode(stream):
            if frame.time - origin > seconds + 0.002:
                break
            shown = frame
        width = round(shown.width * (stream.sample_aspect_ratio or 1))
        exact = {"interpolation": "BICUBIC", "threads": 1}
        deep = shown.reformat(width=width, format="rgba64le", **exact).to_ndarray()
    return deep.astype(np.float32) / 65535


class Player:
    def __init__(self, path, size):
        self.path, self.size, self.is_xml = path, size, path.suffix == ".xml"
        adapter = "fcp_xml" if self.is_xml else "otio_json"
        self.timeline = adapters.read_from_string(path.read_text(encoding="utf-8"), adapter)
        self.fps = self.timeline.global_start_time.rate
        self._sound = cache(decoded_sound)

    def file(self, clip):
        url = getattr(clip.media_reference, "target_url", None)
        return url and self.path.parent / Path(unquote(urlparse(url).path))

    def span(self, item):
        place = item.range_in_parent()
        ends = place.start_time, place.end_time_exclusive()
        return [round(end.to_seconds() * self.fps) for end in ends]

    def start_seconds(self, clip):
        origin = clip.media_reference.available_range.start_time
        return clip.source_range.start_time.to_seconds() - origin.to_seconds()

    def value(self, clip, name, frames, usual, axis=None):
        """A parameter at frames from the clip's first."""

        def number(value):
            return float(value[axis] if axis else value)

        for effect in clip.effects:
            if self.is_xml:
                first = round(self.start_seconds(clip) * self.fps)
                for p in listed(effect.metadata["fcp_xml"]["parameter"]):
                    if p["parameterid"] == name:
                        keys = listed(p.get("keyframe")) or [{"when": 0, "value": p["value"]}]
                        times = [int(key["when"]) - first for key in keys]
                        return np.interp(frames, times, [number(key["value"]) for key in keys])
                continue
            for p in effect.metadata["Resolve_OTIO"]["Parameters"]:
                if p["Parameter ID"] == name:
                    keys = sorted((int(at), key["Value"]) for at, key in p["Key Frames"].items())
                    return np.interp(
                        frames, *zip(*keys or [(0, p["Parameter Value"])], strict=True)
                    )
        return usual

    def corners(self, clip, frame, source):
        """Where the source's top left and bottom right land, in the frame's pixels."""
        source, size = np.array(source), np.array(self.size)
        if self.is_xml:
            shown = source * self.value(clip, "scale", frame, 100) / 100
            shift = source * [self.value(clip, "center", frame, 0, a) for a in ("horiz", "vert")]
        else:
            fitted = source * (size / source).min()
            shown = fitted * [self.value(clip, f"transformationZoom{a}", frame, 1) for a in "XY"]
            moves = [self.value(clip, f"transformation{a}", frame, 0) for a in ("Pan", "Tilt")]
            shift = fitted * moves * (1, -1)
        return np.array([(size - shown) / 2 + shift, (size + shown) / 2 + shift])

    def margins(self, clip, frame):
        if self.is_xml:
            return np.array([self.value(clip, edge, frame, 0) / 100 for edge in EDGES])
        return np.array([self.value(clip, f"crop{edge.title()}", frame, 0) for edge in EDGES])

    def picture(self, frame):
        """RGB from 0 to 255."""
        under = np.zeros((*self.size[::-1], 3), np.float32)
        for track in self.timeline.video_tracks():
            items = list(track)
            there = [n for n, item in enumerate(items) if frame in range(*self.span(item))]
            joins = [n for n in there if isinstance(items[n], schema.Transition)]
            if joins:
                start, end = self.span(items[joins[0]])
                old, new = (self._over(under, items[joins[0] + side], frame) for side in (-1, 1))
                under = old + (new - old) * (frame + 0.5 - start) / (end - start)
            elif there:
                under = self._over(under, items[there[0]], frame)
        return 255 * under

    def _over(self, under, clip, frame):
        if not (isinstance(clip, schema.Clip) and self.file(clip)):
            return under
        frame -= self.span(clip)[0]
        image = decoded_picture(self.file(clip), self.start_seconds(clip) + frame / self.fps)
        source = image.shape[1::-1]
        first, last = self.corners(clip, frame, source)
        if (reduction := (last - first)[0] / source[0]) < 0.8:
            image = cv2.resize(
                image, None, fx=reduction, fy=reduction, interpolation=cv2.INTER_AREA
            )
        scale = (last - first) / image.shape[1::-1]
        matrix = np.column_stack([np.diag(scale), first + (scale - 1) / 2])
        placed = cv2.warpAffine(image, matrix, self.size, borderMode=cv2.BORDER_REPLICATE)
        margins = self.margins(clip, frame).reshape(2, 2) * (last - first)
        low, high = first + margins[0], last - margins[1]
        x, y = (np.arange(side) + 0.5 for side in self.size)
        inside = np.outer((low[1] < y) & (y < high[1]), (low[0] < x) & (x < high[0]))
        alpha = placed[..., 3:] * inside[..., None] * self.value(clip, "opacity", frame, 100) / 100
        return under + (placed[..., :3] - under) * alpha

    def is_enabled(self, item):
        return item.metadata["fcp_xml"]["enabled"] == "TRUE" if self.is_xml else item.enabled

    def sound(self, *, muted=False):
        """Of the tracks that play; or of the others, as if they were switched on instead."""
        total = np.zeros((2, round(self.timeline.duration().to_seconds() * RATE)))
        for track in self.timeline.audio_tracks():
            for clip in track.find_clips() if self.is_enabled(track) != muted else ():
                assert self.is_enabled(clip) != muted
                start, end = (round(frame / self.fps * RATE) for frame in self.span(clip))
                first = round(self.start_seconds(clip) * RATE)
                samples = self._sound(self.file(clip))[:, first : first + end - start]
                frames = np.arange(samples.shape[1]) / RATE * self.fps
                if self.is_xml:
                    gain = self.value(clip, "level", frames, 1)
                else:
                    gain = 10 ** (self.value(clip, "volume", frames, 0) / 20)
                side = track.metadata.get("fcp_xml", {}).get("outputchannelindex")
                rows = slice(int(side) - 1, int(side)) if side else slice(None)
                total[rows, start : start + len(frames)] += (samples * gain)[rows]
        return total


def residual_db(found, wanted):
    """The power of the difference, relative to that of `wanted`."""
    count = min(found.shape[1], wanted.shape[1])
    error = np.mean((found[:, :count] - wanted[:, :count]) ** 2)
    return 10 * np.log10(max(error, 1e-30) / np.mean(wanted**2))
