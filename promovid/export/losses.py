"""What a timeline cannot carry of one plan."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations, product

from promovid.export import resolve, xmeml_filters
from promovid.export.edl import MAX_EVENTS, edl_edits, edl_fades
from promovid.export.picture_tracks import OVERLAYS
from promovid.export.placement import SLACK
from promovid.export.tracks import Event, Tracks
from promovid.export.xmeml import on_sequence_grid

MAX_LEVEL_DB = {".xml": 20 * math.log10(xmeml_filters.MAX_GAIN), ".otio": resolve.MAX_DB}


def losses(edit: Tracks, suffix: str) -> list[str]:
    own = _of_a_list(edit) if suffix == ".edl" else chain(_of_fades(edit), _of_ranges(edit, suffix))
    checks = *own, *_of_counting(edit, suffix)
    return [words for is_lost, words in checks if is_lost]


def _of_fades(edit: Tracks) -> Iterator[tuple[object, str]]:
    """A fade is one of each picture's opacity, so in it a lower one shows through a higher."""
    fading = [event for event in edit.events if event.opacity and event.placements]
    yield (
        any(_overlap(*pair) for pair in combinations(fading, 2)),
        "a clean fade of pictures that overlap (the lower shows through)",
    )


def _overlap(one: Event, other: Event) -> bool:
    if one.end_frame <= other.start_frame or other.end_frame <= one.start_frame:
        return False
    places = product(one.placements, other.placements)
    return any(a.window.intersection(b.window).area > SLACK for (_, a), (_, b) in places)


def _of_a_list(edit: Tracks) -> Iterator[tuple[object, str]]:
    """It has one track of picture, on which it can only cut and dissolve."""
    plan, shots = edit.plan, edit.picture[0].events
    upper = [track.name for track in edit.picture[1:]]
    yield any(shot.is_reframed for shot in shots), "framing and camera moves (now comments)"
    yield set(upper) - {OVERLAYS}, "layers above the first (now comments)"
    yield OVERLAYS in upper, "overlays (rendered, and named in comments)"
    handles = {shot.start_frame: shot.handle for shot in shots}
    joins = [(c.transition, handles[at]) for c, at in zip(plan.clips, plan.cuts, strict=False)]
    for kind in dict.fromkeys(join.kind for join, handle in joins if join and handle):
        yield kind != "dissolve", f"{'irises' if kind == 'iris' else f'{kind}s'} (now dissolves)"
    yield any(join and not handle for join, handle in joins), "transitions without room (now cuts)"
    yield (
        not all(_keeps_its_fades(shot, handles.get(shot.end_frame, 0)) for shot in shots),
        "fades that meet a transition or a cut",
    )


def _keeps_its_fades(shot: Event, after: int) -> bool:
    ends = (shot.opacity[0][1], shot.opacity[-1][1]) if shot.opacity else (1, 1)
    return all(level == 1 or kept for level, kept in zip(ends, edl_fades(shot, after), strict=True))


def _of_ranges(edit: Tracks, suffix: str) -> Iterator[tuple[object, str]]:
    """Values beyond what the format's parameters can be set to."""
    frame, most_db = (edit.plan.width, edit.plan.height), MAX_LEVEL_DB[suffix]
    if suffix == ".xml":
        scales = (v for e in edit.events for _, v in xmeml_filters.scale_percent(e, frame))
        yield max(scales, default=0) > xmeml_filters.MAX_SCALE_PERCENT, "a scale above 1000%"
    else:
        moves = (resolve.transform(event, frame) for event in edit.events)
        shifts = (abs(v) for m in moves for _, v in (*m.get("Pan", ()), *m.get("Tilt", ())))
        yield max(shifts, default=0) > resolve.MAX_SHIFT, "a pan or tilt beyond Resolve's range"
    yield (
        any(level > most_db for event in edit.events for _, level in event.levels_db),
        f"levels above +{most_db:.0f} dB on the muted source tracks (the stems have them)",
    )


def _of_counting(edit: Tracks, suffix: str) -> Iterator[tuple[object, str]]:
    fps = edit.plan.fps
    for media in edit.media:
        rate = fps if suffix == ".edl" else media.rate
        yield (
            media.own_rate and media.own_rate != rate,
            f"the {float(media.own_rate or 0):.5g} fps of {media.path.name} "
            f"(counted at {float(fps):.5g})",
        )
    shots = [event for track in edit.picture for event in track.events]
    yield (
        suffix == ".xml" and not all(_keeps_its_frame(shot, fps) for shot in shots),
        "a clip's start between the plan's frames (moved to one of them)",
    )
    yield (
        suffix == ".edl" and len(list(edl_edits(edit))) > MAX_EVENTS,
        f"more than {MAX_EVENTS} events, for a strict reader",
    )


def _keeps_its_frame(shot: Event, fps: Fraction) -> bool:
    return math.floor(on_sequence_grid(shot, fps).source_frame) == shot.source_frame
