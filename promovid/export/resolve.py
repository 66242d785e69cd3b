"""Framing, opacity and levels as DaVinci Resolve writes them in OpenTimelineIO.

The format has no terms of its own for them. Resolve refuses a whole number where it expects a
decimal one, and counts key frames from a clip's first frame on the timeline.
"""

from typing import Any

from opentimelineio import schema

from promovid.export.keyframes import Keyframes
from promovid.export.tracks import Event

NAMESPACE = "Resolve_OTIO"
# Resolve's numbers for its effects.
TYPES = {
    "Composite": 1,
    "Transform": 2,
    "Cropping": 3,
    "Retime and Scaling": 22,
    "Fairlight Clip Volume and Fades": 62,
}
# The clip is fitted into the frame before it is zoomed, whatever the project's own setting.
FITTED = {
    "Parameter ID": "scale",
    "Parameter Value": 2,
    "Default Parameter Value": 0,
    "Variant Type": "UInt",
    "Key Frames": {},
}
MIN_DB, MAX_DB = -100.0, 30.0
MAX_SHIFT = 4.0


def effects(event: Event, frame: tuple[int, int]) -> list[Any]:
    found = _framing(event, frame)
    if event.opacity:
        percent = tuple((at, 100 * share) for at, share in event.opacity)
        found.append(_effect("Composite", _parameter("opacity", percent, 100, 0, 100)))
    if event.levels_db:
        volume = _parameter("volume", event.levels_db, 0, MIN_DB, MAX_DB)
        found.append(_effect("Fairlight Clip Volume and Fades", volume))
    return found


def transform(event: Event, frame: tuple[int, int]) -> dict[str, Keyframes[float]]:
    """Zoom counts from the fitted picture, and pan and tilt in its width and height, upwards."""
    if not (event.placements and event.media and event.media.size):
        return {}
    width, height = (own / side for own, side in zip(event.media.size, frame, strict=True))
    width, height = width / max(width, height), height / max(width, height)
    zoom = tuple((at, place.whole.width / width) for at, place in event.placements)
    return {
        "ZoomX": zoom,
        "ZoomY": zoom,
        "Pan": tuple((at, place.shift[0] / width) for at, place in event.placements),
        "Tilt": tuple((at, -place.shift[1] / height) for at, place in event.placements),
    }


def _framing(event: Event, frame: tuple[int, int]) -> list[Any]:
    if not (moves := transform(event, frame)):
        return []
    zoom, shift = (1, 0, 100), (0, -MAX_SHIFT, MAX_SHIFT)
    parameters = (
        _parameter(f"transformation{name}", keys, *(zoom if "Zoom" in name else shift))
        for name, keys in moves.items()
    )
    found = [_effect("Transform", *parameters), _effect("Retime and Scaling", FITTED)]
    if margins := event.margins:
        crops = (_parameter(f"crop{e.title()}", keys, 0, 0, 1) for e, keys in margins.items())
        found.insert(1, _effect("Cropping", *crops))
    return found


def _effect(name: str, *parameters: dict[str, Any]) -> Any:
    details = {"Effect Name": name, "Name": name, "Type": TYPES[name], "Display Type": 1}
    details |= {"Enabled": True, "Parameters": list(parameters)}
    return schema.Effect("", "Resolve Effect", {NAMESPACE: details})


def _parameter(
    name: str, keys: Keyframes[float], usual: float, least: float, most: float
) -> dict[str, Any]:
    values = {str(at): round(min(max(value, least), most), 6) + 0.0 for at, value in keys}
    moving = values if len(set(values.values())) > 1 else {}
    return {
        "Parameter ID": name,
        "Parameter Value": next(iter(values.values())),
        "Default Parameter Value": float(usual),
        "Variant Type": "Double",
        "minValue": float(least),
        "maxValue": float(most),
        "Key Frames": {at: {"Value": v, "Variant Type": "Double"} for at, v in moving.items()},
    }
