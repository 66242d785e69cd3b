"""Framing, opacity and levels as the filters of Final Cut Pro 7 XML, in Premiere's units.

Each is a dictionary, which OpenTimelineIO's adapter writes as elements.
"""

from collections.abc import Iterator
from typing import Any

from promovid.export.keyframes import Keyframes
from promovid.export.tracks import Event

# The format's highest level, 12 dB, as a gain.
MAX_GAIN = 3.98109
MAX_SCALE_PERCENT = 1000

Element = dict[str, Any]


def filters(event: Event, frame: tuple[int, int], first: int) -> Iterator[Element]:
    """Key frames count as the clip's in point does, by which its first frame is `first`."""

    def parameter(name: str, keys: Keyframes[Any], most: float | None = None) -> Element:
        element: Element = {"parameterid": name.lower(), "name": name}
        element |= {} if most is None else {"valuemin": 0, "valuemax": most}
        values = [(first + at, _written(value, most)) for at, value in keys]
        element["value"] = values[0][1]
        if any(value != element["value"] for _, value in values):
            element["keyframe"] = [{"when": at, "value": value} for at, value in values]
        return element

    if scales := scale_percent(event, frame):
        motion = (
            parameter("Scale", scales, MAX_SCALE_PERCENT),
            parameter("Center", _centres(event, frame)),
        )
        yield _filter("Basic Motion", "basic", "motion", "video", *motion)
    if margins := event.margins:
        crops = (parameter(edge, _percent(keys), 100) for edge, keys in margins.items())
        yield _filter("Crop", "crop", "motion", "video", *crops)
    if event.opacity:
        opacity = parameter("opacity", _percent(event.opacity), 100)
        yield _filter("Opacity", "opacity", "motion", "video", opacity)
    if event.levels_db:
        gains = tuple((at, 10 ** (level / 20)) for at, level in event.levels_db)
        level = parameter("Level", gains, MAX_GAIN)
        yield _filter("Audio Levels", "audiolevels", "audiolevels", "audio", level)


def scale_percent(event: Event, frame: tuple[int, int]) -> Keyframes[float]:
    """At 100, a pixel of the source is one of the frame."""
    if not (event.media and (size := event.media.size)):
        return ()
    return _percent(tuple((at, p.whole.height * frame[1] / size[1]) for at, p in event.placements))


def _centres(event: Event, frame: tuple[int, int]) -> Keyframes[dict[str, float]]:
    """From the frame's middle, in the width and height of the source before it is scaled."""
    assert event.media and event.media.size
    across, down = (side / own for side, own in zip(frame, event.media.size, strict=True))
    return tuple(
        (at, {"horiz": place.shift[0] * across, "vert": place.shift[1] * down})
        for at, place in event.placements
    )


def _percent(shares: Keyframes[float]) -> Keyframes[float]:
    return tuple((at, 100 * share) for at, share in shares)


def _written(value: Any, most: float | None) -> Any:
    """Plain decimals, never with an exponent."""
    if isinstance(value, dict):
        return {name: _written(part, None) for name, part in value.items()}
    bounded = value if most is None else min(max(value, 0), most)
    return f"{round(bounded, 6) + 0.0:.6f}".rstrip("0").rstrip(".")


def _filter(name: str, code: str, kind: str, medium: str, *parameters: Element) -> Element:
    effect: Element = {"name": name, "effectid": code, "effectcategory": kind, "effecttype": kind}
    return {"effect": effect | {"mediatype": medium, "parameter": list(parameters)}}
