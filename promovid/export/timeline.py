"""An edit as an OpenTimelineIO timeline, which its adapters write as JSON or Final Cut 7 XML."""

import math
import os
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import quote

from opentimelineio import adapters, opentime, schema

from promovid.export import resolve, xmeml
from promovid.export.media import Media
from promovid.export.tracks import Event, Track, Tracks, one_line
from promovid.export.xmeml_filters import filters
from promovid.formats.plan import Plan
from promovid.geometry import Box
from promovid.media.audio import RATE

XML_ADAPTER = "fcp_xml"


def otio_text(edit: Tracks, folder: Path) -> str:
    """`folder` is the timeline's own. Rendered files are named from there, and so move with it."""
    timeline, frame = _timeline(edit), (edit.plan.width, edit.plan.height)
    timeline.metadata[resolve.NAMESPACE] = {"Resolve OTIO Meta Version": "1.0"}
    for written, track in zip(timeline.tracks, (*edit.picture, *edit.sound), strict=True):
        if track.events[0].is_stereo:
            written.metadata[resolve.NAMESPACE] = {"Audio Type": "Stereo"}
        for clip, event in zip(written.find_clips(), track.events, strict=True):
            clip.effects.extend(resolve.effects(event, frame))
            if event.media and event.media.is_rendered:
                path = event.media.path.relative_to(folder)
                clip.media_reference.target_url = quote(os.fsencode(path.as_posix()))
    return str(adapters.write_to_string(timeline, "otio_json"))


def xml_text(edit: Tracks) -> str:
    flat, frame = xmeml.flattened(edit), (edit.plan.width, edit.plan.height)
    timeline = _timeline(flat)
    for written, track in zip(timeline.tracks, (*flat.picture, *flat.sound), strict=True):
        enabled = str(track.is_enabled).upper()
        written.metadata[XML_ADAPTER] = {"enabled": enabled, "locked": "FALSE"}
        for clip, event in zip(written.find_clips(), track.events, strict=True):
            # The adapter counts a clip in the rate of its start, and editors in the sequence's.
            start, duration = clip.source_range.start_time, clip.source_range.duration
            clip.source_range = opentime.TimeRange(start.rescaled_to(duration.rate), duration)
            clip.metadata[XML_ADAPTER] = {"enabled": enabled} | _xml_details(
                event, frame, edit.plan.fps
            )
    return xmeml.with_channels_linked(adapters.write_to_string(timeline, XML_ADAPTER), edit)


def _xml_details(event: Event, frame: tuple[int, int], fps: Fraction) -> dict[str, Any]:
    details: dict[str, Any] = {"comments": {"mastercomment1": event.why}} if event.why else {}
    if event.channels:
        details["sourcetrack"] = {"mediatype": "audio", "trackindex": event.channels[0]}
    if media := event.media:
        details |= {"alphatype": "straight"} if media.has_alpha else {}
        details["duration"] = math.floor(media.frames * fps / media.rate)  # not of the cut part
        first = round(event.source_frame * fps / media.rate)
        details["filter"] = list(filters(event, frame, first))
    return details


def _timeline(edit: Tracks) -> Any:
    plan = edit.plan
    rate = {"timebase": math.ceil(plan.fps), "ntsc": str(plan.fps.denominator > 1).upper()}
    frame = {"width": plan.width, "height": plan.height}
    picture = {**frame, "rate": rate, "pixelaspectratio": "square", "fielddominance": "none"}
    formats = {
        "video": {"format": {"samplecharacteristics": picture}},
        "audio": {"format": {"samplecharacteristics": {"samplerate": RATE}}},
    }
    timeline = schema.Timeline(
        edit.name,
        global_start_time=opentime.RationalTime(0, float(plan.fps)),
        metadata={"promovid": frame, XML_ADAPTER: {"media": formats}},
    )
    for kind, tracks in (("Video", edit.picture), ("Audio", edit.sound)):
        timeline.tracks.extend([_track(track, kind, plan.fps) for track in tracks])
    # The adapter takes the sequence's length in whatever rate the stack has it.
    timeline.tracks.source_range = _range(0, plan.fps, plan.frames, plan.fps)
    timeline.tracks.markers.extend(_markers(plan))
    return timeline


def _markers(plan: Plan) -> list[Any]:
    """One for each text. Words that run on over a cut are a layer of each clip, with one start."""
    spans: dict[tuple[str, Box, int], tuple[int, int]] = {}
    for index, (cut, end) in enumerate(pairwise(plan.cuts)):
        texts = plan.clips[index].texts
        for text in (text for text in texts if not text.tiled and text.role != "speech"):
            shown = plan.shown_frames(index, text)
            first, stop = (min(max(cut + frame, cut), end) for frame in (shown.start, shown.stop))
            key = text.text, text.box, cut + text.start_frame
            spans[key] = spans.get(key, (first,))[0], stop
    return [
        schema.Marker(one_line(words), _range(first, plan.fps, stop - first, plan.fps))
        for (words, _, _), (first, stop) in spans.items()
    ]


def _track(track: Track, kind: str, fps: Fraction) -> Any:
    written, end = schema.Track(track.name, kind=kind), 0
    written.enabled = track.is_enabled
    for event in track.events:
        if event.start_frame > end:
            written.append(schema.Gap(source_range=_range(0, fps, event.start_frame - end, fps)))
        if event.handle:
            handle = opentime.RationalTime(event.handle, float(fps))
            dissolve = schema.TransitionTypes.SMPTE_Dissolve
            written.append(schema.Transition("Cross Dissolve", dissolve, handle, handle))
        written.append(_clip(event, track, fps))
        end = event.end_frame
    return written


def _clip(event: Event, track: Track, fps: Fraction) -> Any:
    media = event.media
    first, rate = (media.origin + event.source_frame, media.rate) if media else (event.handle, fps)
    clip = schema.Clip(
        event.name,
        _file(media) if media else _black(),
        _range(first, rate, event.frames, fps),
        {"promovid": _notes(event, track)},
    )
    clip.enabled = track.is_enabled  # as well as its track, which a reader may not heed
    return clip


def _notes(event: Event, track: Track) -> dict[str, Any]:
    """For any reader of OpenTimelineIO."""
    # The XML adapter would write clips that are alike as one, in the place of the first.
    notes: dict[str, Any] = {"track": track.name, "start_frame": event.start_frame}
    known = {
        "channels": list(event.channels),
        "framing": [
            {"frame": at, "source_in_frame": list(place.whole), "crop": list(place.kept)}
            for at, place in event.placements
        ],
        "opacity": [list(key) for key in event.opacity],
        "levels_db": [list(key) for key in event.levels_db],
    }
    return notes | {"why": event.why} | {name: value for name, value in known.items() if value}


def _file(media: Media) -> Any:
    streams: dict[str, Any] = {"audio": {"channelcount": media.channels}} if media.channels else {}
    if media.size:
        streams["video"] = {
            "samplecharacteristics": {"width": media.size[0], "height": media.size[1]}
        }
    timecode = {"displayformat": "DF" if media.drop_frame else "NDF"}
    reference = schema.ExternalReference(
        media.url,
        _range(media.origin, media.rate, media.frames, media.rate),
        {XML_ADAPTER: {"media": streams, "timecode": timecode}},
    )
    reference.name = one_line(media.path.name)
    return reference


def _black() -> Any:
    value = {"alpha": 255, "red": 0, "green": 0, "blue": 0}
    matte = {
        "effectcategory": "Matte",
        "effecttype": "generator",
        "mediatype": "video",
        "parameter": {"parameterid": "fillcolor", "name": "Color", "value": value},
    }
    return schema.GeneratorReference(
        "Color", "Color", parameters={"colour": "#000000"}, metadata={XML_ADAPTER: matte}
    )


def _range(first: float, rate: Fraction, frames: int, frames_rate: Fraction) -> Any:
    return opentime.TimeRange(
        opentime.RationalTime(first, float(rate)), opentime.RationalTime(frames, float(frames_rate))
    )
