"""An edit as an OpenTimelineIO timeline, which its adapters write as JSON or Final Cut 7 XML."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any

from opentimelineio import adapters, opentime, schema

from promovid.export import xmeml
from promovid.export.tracks import Event, Media, Tracks, one_line
from promovid.formats.plan import Plan
from promovid.geometry import Box
from promovid.values import to_rgb

XML_ADAPTER = "fcp_xml"


def otio_text(edit: Tracks) -> str:
    return str(adapters.write_to_string(_timeline(edit), "otio_json"))


def xml_text(edit: Tracks) -> str:
    timeline = _timeline(xmeml.flattened(edit))
    # The adapter counts a clip in the rate of its start, and editors count in the sequence's.
    for clip in timeline.find_clips():
        start, duration = clip.source_range.start_time, clip.source_range.duration
        clip.source_range = opentime.TimeRange(start.rescaled_to(duration.rate), duration)
    return xmeml.with_channels_linked(adapters.write_to_string(timeline, XML_ADAPTER), edit)


def _timeline(edit: Tracks) -> Any:
    plan = edit.plan
    rate = {"timebase": math.ceil(plan.fps), "ntsc": str(plan.fps.denominator > 1).upper()}
    frame = {"width": plan.width, "height": plan.height}
    picture = {**frame, "rate": rate, "pixelaspectratio": "square", "fielddominance": "none"}
    timeline = schema.Timeline(
        edit.name,
        global_start_time=opentime.RationalTime(0, float(plan.fps)),
        metadata={
            "promovid": frame,
            XML_ADAPTER: {"media": {"video": {"format": {"samplecharacteristics": picture}}}},
        },
    )
    for kind, tracks in (("Video", edit.picture), ("Audio", edit.sound)):
        for number, events in enumerate(tracks, 1):
            timeline.tracks.append(_track(f"{kind[0]}{number}", kind, events, plan.fps))
    # The adapter takes the sequence's length in whatever rate the stack has it.
    timeline.tracks.source_range = _range(0, plan.fps, plan.frames, plan.fps)
    timeline.tracks.markers.extend(_markers(plan))
    return timeline


def _markers(plan: Plan) -> list[Any]:
    """One for each text. Words that run on over a cut are a layer of each clip, with one start."""
    spans: dict[tuple[str, Box, int], tuple[int, int]] = {}
    for index, (cut, end) in enumerate(pairwise(plan.cuts)):
        for text in (text for text in plan.clips[index].texts if not text.tiled):
            shown = plan.shown_frames(index, text)
            first, stop = (min(max(cut + frame, cut), end) for frame in (shown.start, shown.stop))
            key = text.text, text.box, cut + text.start_frame
            spans[key] = spans.get(key, (first,))[0], stop
    return [
        schema.Marker(one_line(words), _range(first, plan.fps, stop - first, plan.fps))
        for (words, _, _), (first, stop) in spans.items()
    ]


def _track(name: str, kind: str, events: list[Event], fps: Fraction) -> Any:
    track, end = schema.Track(name, kind=kind), 0
    for event in events:
        if event.start_frame > end:
            track.append(schema.Gap(source_range=_range(0, fps, event.start_frame - end, fps)))
        if event.handle:
            handle = opentime.RationalTime(event.handle, float(fps))
            dissolve = schema.TransitionTypes.SMPTE_Dissolve
            track.append(schema.Transition("Cross Dissolve", dissolve, handle, handle))
        track.append(_clip(event, name, fps))
        end = event.end_frame
    return track


def _clip(event: Event, track: str, fps: Fraction) -> Any:
    media = event.media
    first, rate = (media.origin + event.source_frame, media.rate) if media else (event.handle, fps)
    details: dict[str, Any] = {"comments": {"mastercomment1": event.why}} if event.why else {}
    if len(event.channels) == 1:
        details["sourcetrack"] = {"mediatype": "audio", "trackindex": event.channels[0]}
    # The XML adapter would write clips that are alike as one, in the place of the first.
    place = {"track": track, "start_frame": event.start_frame, "why": event.why}
    place |= {"channels": list(event.channels)} if event.channels else {}
    return schema.Clip(
        event.name,
        _file(media) if media else _card(event.colour),
        _range(first, rate, event.frames, fps),
        {"promovid": place, XML_ADAPTER: details},
    )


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


def _card(colour: str) -> Any:
    value = dict(zip(("alpha", "red", "green", "blue"), (255, *to_rgb(colour)), strict=True))
    matte = {
        "effectcategory": "Matte",
        "effecttype": "generator",
        "mediatype": "video",
        "parameter": {"parameterid": "fillcolor", "name": "Color", "value": value},
    }
    return schema.GeneratorReference(
        "Color", "Color", parameters={"colour": colour}, metadata={XML_ADAPTER: matte}
    )


def _range(first: float, rate: Fraction, frames: int, frames_rate: Fraction) -> Any:
    return opentime.TimeRange(
        opentime.RationalTime(first, float(rate)), opentime.RationalTime(frames, float(frames_rate))
    )
