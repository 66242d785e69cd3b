"""What Final Cut Pro 7 XML needs beyond what OpenTimelineIO's adapter does."""

import math
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

from promovid.export.tracks import Event, Track, Tracks

# As editing programs write them. What is not named comes first: a track's clips.
ORDERS = {
    "sequence": "name duration rate timecode media marker",
    "track": "enabled locked outputchannelindex",
    "clipitem": "name enabled duration rate start end in out alphatype file sourcetrack filter "
    "link comments",
    "file": "name pathurl rate duration timecode media",
    "effect": "name effectid effectcategory effecttype mediatype parameter",
    "parameter": "parameterid name valuemin valuemax value keyframe",
    "keyframe": "when value",
}


def flattened(edit: Tracks) -> Tracks:
    """With a track for each channel of sound, and every start on a frame of the sequence."""
    channels = [single for track in edit.sound for single in _by_channel(track)]
    picture, sound = (
        [
            replace(track, events=[on_sequence_grid(e, edit.plan.fps) for e in track.events])
            for track in tracks
        ]
        for tracks in (edit.picture, channels)
    )
    return replace(edit, picture=picture, sound=sound)


def with_channels_linked(xml: str, edit: Tracks) -> str:
    """`xml` is that of the flattened `edit`."""
    root = ElementTree.fromstring(xml)
    _link_channels(root.findall(".//sequence/media/audio/track"), edit.sound)
    for element in root.iter():
        _tidy(element)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def on_sequence_grid(event: Event, fps: Fraction) -> Event:
    """Moved to a frame of the sequence: one that shows the same source frame, if any does."""
    if not (media := event.media) or media.rate == fps:
        return event
    step = media.rate / fps
    exact = Fraction(event.source_frame) / step
    first = math.ceil(exact)
    if (first - exact) * step >= 1:
        first = round(exact)
    if (first + event.frames) * step > media.frames:
        first = math.floor(exact)
    return replace(event, source_frame=float(first * step))


def _tidy(element: ElementTree.Element) -> None:
    """The adapter writes in the order of the alphabet, and a clip's rate and duration twice."""
    if order := ORDERS.get(element.tag, "").split():
        for tag in ("rate", "duration"):
            for repeat in element.findall(tag)[1:]:
                element.remove(repeat)
        element[:] = sorted(element, key=lambda e: order.index(e.tag) if e.tag in order else -1)


def _by_channel(track: Track) -> list[Track]:
    return [
        replace(track, events=[replace(e, channels=(e.channels[place],)) for e in track.events])
        for place in range(len(track.events[0].channels))
    ]


def _link_channels(written: list[ElementTree.Element], sound: list[Track]) -> None:
    """Linked clips are edited as one. A group of two is a stereo pair."""
    numbered = enumerate(written, 1)
    for first in (track.events[0] for track in sound):
        tracks = dict(next(numbered) for _ in first.channels)
        if len(tracks) == 1:
            continue
        rows = zip(*(track.findall("clipitem") for track in tracks.values()), strict=True)
        for place, clips in enumerate(rows, 1):
            links = [
                _link(clip, number, place, is_stereo=first.is_stereo)
                for number, clip in zip(tracks, clips, strict=True)
            ]
            for clip in clips:
                clip.extend(links)
        if first.is_stereo:
            for side, track in enumerate(tracks.values(), 1):
                ElementTree.SubElement(track, "outputchannelindex").text = str(side)


def _link(
    clip: ElementTree.Element, track: int, place: int, *, is_stereo: bool
) -> ElementTree.Element:
    link = ElementTree.Element("link")
    fields = {"linkclipref": clip.get("id"), "mediatype": "audio", "trackindex": track}
    fields |= {"clipindex": place, "groupindex": 1} if is_stereo else {"clipindex": place}
    for name, value in fields.items():
        ElementTree.SubElement(link, name).text = str(value)
    return link
